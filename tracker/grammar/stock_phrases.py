"""Turning the stock phrases of a stat block into typed fields, so that nothing later reads prose."""

import re

from msgspec.structs import replace

from tracker.model import action as a
from tracker.model.creature import Creature, Trait
from tracker.model.element import Trigger
from tracker.model.predicate import Combination

ESCAPE = re.compile(r"^escape DC ([0-9]{1,3}|\{dc\})(?:[,;] |$)")
_NEEDS_CONDITION = re.compile(r"(?:^|, )([a-z]+(?: or [a-z]+)*) only$")  # a range: "5 ft., prone only"
_FOLLOWS_HIT = re.compile(r"after a\b[^.]* hit", re.IGNORECASE)
_NEEDS_FRIEND = re.compile(r"\b(ally|allies|friend)\b|^pack tactics", re.IGNORECASE)
_ENDS_ON_DAMAGE = re.compile(r"(?:wakes|ends) on damage|damage ends it")
_WHEN_DAMAGED = Trigger(("damaged",), (a.RemoveEffect(),))


def typed_creature(creature: Creature) -> Creature:
    return replace(
        creature,
        actions=tuple(map(typed_action, creature.actions)),
        traits=tuple(map(_typed_trait, creature.traits)),
    )


def _typed_trait(trait: Trait) -> Trait:
    return (
        replace(trait, needs_ally=True)
        if trait.optional and _NEEDS_FRIEND.search(f"{trait.name} {trait.text}")
        else trait
    )


def typed_action(action: a.Action) -> a.Action:
    ways = (
        replace(
            way, steps=_typed_steps(way.steps), when=("bloodied",) if way.name == "bloodied" else way.when
        )
        for way in action.alternatives
    )
    if needed := _NEEDS_CONDITION.search(action.range):
        action = replace(
            action, needs=(Combination(any=tuple(f"other has {name}" for name in needed[1].split(" or "))),)
        )
    follows_hit = action.follows_hit or bool(_FOLLOWS_HIT.match(action.text))
    return replace(
        action, steps=_typed_steps(action.steps), alternatives=tuple(ways), follows_hit=follows_hit
    )


def _typed_steps(steps: tuple[a.Step, ...]) -> tuple[a.Step, ...]:
    """Effects that are given together and last as long end together."""
    fragile = [
        step.duration for step in steps if isinstance(step, a.AddEffect) and _ENDS_ON_DAMAGE.search(step.note)
    ]
    typed = []
    for step in steps:
        if isinstance(step, a.AddEffect):
            if step.duration in fragile and _WHEN_DAMAGED not in step.elements:
                step = replace(step, elements=(*step.elements, _WHEN_DAMAGED))
            if found := ESCAPE.match(step.note):
                step = replace(
                    step, escape=int(found[1]) if found[1].isdecimal() else 0, note=step.note[found.end() :]
                )
        typed.append(a.with_branches(step, _typed_steps))
    return tuple(typed)
