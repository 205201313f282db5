"""What an action needs if its user must see."""

from tracker.model.creature import Creature
from tracker.model.predicate import Combination, When


def sight_of(creature: Creature, *, of_the_other: bool) -> When:
    """A sense counts at any range, as there is no map. Without `of_the_other`, it looks at a place."""
    senses = creature.senses.lower()
    if "blindsight" in senses:
        return ()
    has_truesight = "truesight" in senses
    pierces_darkness = has_truesight or any(trait.name == "Devil's Sight" for trait in creature.traits)
    areas = ("fog cloud",) if pierces_darkness or "magical darkness" in senses else ("fog cloud", "darkness")
    needs: When = ("not blinded", *(f"not within {area}" for area in areas))
    if not of_the_other:
        return needs
    needs += tuple(f"not other within {area}" for area in areas)
    if has_truesight:
        return needs
    shown = (
        "other tagged outlined",
        *("tagged see invisible",) * ("See Invisibility" in creature.actions_by_name),
    )
    unseen = "other invisible", "other trait invisibility"
    return (*needs, *(Combination(any=(f"not {way}", *shown)) for way in unseen))
