"""How much of an ability a creature is spared when it is immune to one of the ability's traits."""

from tracker.importers.pathfinder.block import Ability, pathfinder
from tracker.importers.pathfinder.pieces import Steps
from tracker.importers.pathfinder.subjects import limited
from tracker.model import action as a


def sparing_traits(ability: Ability, steps: Steps) -> tuple[str, ...]:
    """Those that its steps must ask about, since the action's qualities do not do it for them."""
    return _partial_traits(ability, steps) or own_types(ability, steps)


def own_types(ability: Ability, steps: Steps) -> tuple[str, ...]:
    """Immunity to fire is immunity to the whole of a fire effect, unless that deals other damage too.

    Persistent damage does not count as other, and the living are not spared by vitality.
    """
    parts = [part for step in a.walk(steps) for part in getattr(step, "damage", ())]
    kinds = {part.type for part in parts if not part.persistent} or {part.type for part in parts}
    is_complex = any(isinstance(step, a.Attack | a.Affliction) for step in a.walk(steps))
    own = kinds.intersection(ability.traits) - {"vitality", *pathfinder().qualities}
    return tuple(own) if len(kinds) == 1 and not is_complex else ()


def _partial_traits(ability: Ability, steps: Steps) -> tuple[str, ...]:
    """Those whose immunity spares only from a part: it also deals other damage, or leaves a cloud."""
    direct = [step for step in steps if isinstance(step, a.Save | a.Damage)]
    kinds = {part.type for step in a.walk(direct) for part in getattr(step, "damage", ())}
    variants = [step for step in steps if isinstance(step, a.Affliction)]
    if len(variants) > 1:
        kinds |= {part.type for step in a.walk(variants) for part in getattr(step, "damage", ())}
    is_cloud = any(isinstance(step, a.Enter) for step in steps) and "mist" in ability.text.lower()
    return tuple(
        trait
        for trait in ("poison", "mental")
        if trait in ability.traits
        and (is_cloud or any(kind != trait and (trait in kinds or kind in ability.traits) for kind in kinds))
    )


def sparing(step: a.Step, traits: tuple[str, ...]) -> a.Step:
    """Its conditions are taken to be of those traits."""
    when = tuple(f"not other immune {trait}" for trait in traits)
    is_hurtful = isinstance(step, a.Save) and any(getattr(one, "damage", ()) for one in a.walk((step,)))
    if isinstance(step, a.Affliction) and step.when:
        kinds = {part.type for one in a.walk((step,)) for part in getattr(one, "damage", ())}
        if kinds and kinds.isdisjoint(traits):  # it is what the others get in its place
            return step
    burns_otherwise = isinstance(step, a.Damage) and all(
        part.persistent and part.type not in traits for part in step.damage
    )
    if (isinstance(step, a.AddEffect | a.Affliction | a.Save) and not is_hurtful) or burns_otherwise:
        return limited(step, when) if getattr(step, "to", "target") == "target" else step
    return a.with_branches(step, lambda steps: tuple(sparing(one, traits) for one in steps))


def heeding_traits(step: a.Step, ability: Ability) -> a.Step:
    """Vitality heals none whom void spares, and no healing effect mends a construct."""
    if not (isinstance(step, a.Heal) and step.to == "target"):
        return step
    spared = {
        "vitality": "not other immune void",
        "void": "other immune void",
        "healing": "not other is construct",
    }
    return limited(step, tuple(clause for trait, clause in spared.items() if trait in ability.traits))
