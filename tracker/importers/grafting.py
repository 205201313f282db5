"""A changed copy of a bundled monster keeps our workings for each trait and action that it did not change.

Many of ours run more than the reader can make of their prose, which a change to the hit points or a
transcriber's slip must not cost.
"""

from collections import Counter
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from tracker.errors import Refused
from tracker.importers.bundled import Likeness, passage_key
from tracker.importers.statblock import Reading
from tracker.importers.statblock.ledger import is_follow_up
from tracker.model.action import Action, Step, Use
from tracker.model.creature import Trait
from tracker.model.ruleset import RuleSet
from tracker.rules.validation import check_creature

Part = TypeVar("Part", bound=Trait | Action)


def _worded(part: Part, text: str) -> Part:
    return replace(part, text=text)


def _names_the_same(ours: Action, own: Action | None, like: Likeness) -> bool:
    """A multiattack with the same counts may still be of other attacks."""
    routines = [_uses(steps) for steps in (ours.steps, *(other.steps for other in ours.alternatives))]
    if any(passage_key(name) in like.dropped for routine in routines for name in routine):
        return False
    read = _uses(own.steps) if own else None
    return not read or any(read <= routine for routine in routines) or not any(routines)


def _uses(steps: tuple[Step, ...]) -> Counter[str]:
    return sum((Counter({step.action: step.times}) for step in steps if isinstance(step, Use)), Counter())


def with_our_workings(reading: Reading, like: Likeness, rules: RuleSet) -> Reading:
    own, ours = reading.creature, like.ours
    every: tuple[Trait | Action, ...] = (*ours.traits, *ours.actions)
    taken = {
        part.name: part
        for part in every
        if passage_key(part.name.removeprefix("Legendary ")) in like.unchanged
        if not isinstance(part, Action) or _names_the_same(part, own.actions_by_name.get(part.name), like)
    }
    mentions = msgspec.json.encode(list(taken.values())).decode().lower()

    def grafted(read: tuple[Part, ...], bundled: tuple[Part, ...]) -> tuple[Part, ...]:
        same = {part.name: part for part in bundled if part.name in taken}
        parts: list[Part] = [
            _worded(same[part.name], part.text) if part.name in same else part for part in read
        ]
        names = {part.name for part in read}
        # A passage can need more parts than its own, such as the action that ends it.
        helpers: list[Part] = [
            part
            for part in bundled
            if part.name not in names and getattr(part, "level", None) is None
            if part.name in taken or like.only_adds or part.name.lower() in mentions
        ]
        return (*parts, *helpers)

    needed = tuple(
        action for action in own.actions if action.name in taken or not is_follow_up(action, taken)
    )
    traits, actions = grafted(own.traits, ours.traits), grafted(needed, ours.actions)
    mentions = msgspec.json.encode((traits, actions)).decode().lower()
    forms = {form.name: form for form in own.forms}
    forms |= {
        form.name: form
        for form in ours.forms
        if f'"{form.name.lower()}"' in mentions and form.name not in forms
    }
    creature = replace(own, traits=traits, actions=actions, forms=tuple(forms.values()))
    try:
        check_creature(rules, creature)
    except Refused:  # one of ours needs a part that was changed
        return reading

    def of_the_rest(lines: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(line for line in lines if line.partition(":")[0] not in taken)

    lines = (reading.left, reading.doubts, reading.trait_doubts, reading.provisos)
    return Reading(creature, *map(of_the_rest, lines))
