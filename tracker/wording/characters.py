"""A character's classes, and what a change to them brings."""

from tracker.model.creature import Build, Creature, classes_words
from tracker.wording.words import listed


def gains_words(before: Creature, after: Creature) -> str:
    """Such as `Fighter 5, 44 HP. Gains Extra Attack.`"""
    old, new = (
        dict.fromkeys(part.name for parts in (creature.actions, creature.traits) for part in parts)
        for creature in (before, after)
    )
    changes = {
        "Gains": [name for name in new if name not in old],
        "Loses": [name for name in old if name not in new],
    }
    figures = ", ".join(filter(None, (classes_words((after.build or Build()).classes), f"{after.hp} HP")))
    return " ".join(
        (f"{figures}.", *(f"{verb} {listed(names)}." for verb, names in changes.items() if names))
    )
