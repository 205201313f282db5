"""A spell as it is when cast: with a higher slot, or acting again while it lasts."""

import re
from functools import lru_cache

from msgspec.structs import replace

from tracker.dice import parse
from tracker.dice.notation import added
from tracker.model import action as a
from tracker.model.element import Grant
from tracker.model.state import Combatant, Effect
from tracker.rules.actions.resources import AGAIN, slot_for, uses_slot
from tracker.rules.effects.binding import with_figures
from tracker.rules.elements.predicate import read_formula, worked_out

UPCAST = re.compile(r"\{(upcast[^{}\"]{0,100})\}")


def as_cast(who: Combatant, action: a.Action, slot: int | None) -> tuple[a.Action, int | None]:
    """The action with the slot that was asked for, or else the lowest left, and that slot.

    While its user bears its `again` effect and names no slot, it acts again at no cost, at the level it was
    cast.
    """
    if slot is None and (effect := acts_again(who, action)):
        return _again(upcast(action, effect.slot), effect.slot), None
    if action.level and who.effects and (waiver := _waiver(who, slot or action.level)):
        action = upcast(action, slot)
        held = action.concentration and not waiver.unheld
        kind = "trait" if waiver.stored and not held else action.kind
        return replace(action, kind=kind, at_will=True, or_slot=False, uses=None, concentration=held), slot
    if action.level and uses_slot(who, action, slot):
        slot = slot_for(who, action.level, slot)
    return upcast(action, slot), slot


def _waiver(who: Combatant, level: int) -> Grant | None:
    for effect in who.effects:
        for element in effect.elements:
            if type(element) is Grant and element.waives >= level:
                return element
    return None


def acts_again(who: Combatant, action: a.Action) -> Effect | None:
    for effect in reversed(who.effects):
        if effect.again and action.name in (effect.name, effect.spell):  # a monster may rename it
            return effect
    return None


@lru_cache(maxsize=256)
def _again(action: a.Action, slot: int | None) -> a.Action:
    def unmarked(steps: tuple[a.Step, ...]) -> tuple[a.Step, ...]:
        return tuple(step for step in steps if not (isinstance(step, a.AddEffect) and step.again))

    # A way of a cantrip that makes no attack is a new casting, which costs nothing either.
    ways = tuple(
        replace(way, steps=unmarked(way.steps)) if action.level or a.Attack in map(type, way.steps) else way
        for way in action.alternatives
    )
    free = replace(
        action,
        kind=action.again_kind or action.kind,
        level=action.level and (slot or action.level),
        own_level=action.own_level or action.level or 0,
        tags=(*action.tags, AGAIN),
        at_will=True,
        or_slot=False,
        upcast=None,
        uses=None,
        recharge=None,
        pool="",
        concentration=False,
    )
    return replace(free, steps=unmarked(action.steps), alternatives=ways)


def upcast(action: a.Action, slot: int | None) -> a.Action:
    levels = slot - action.level if slot and action.level else 0
    return _upcast(action, levels) if levels > 0 and action.upcast else action


@lru_cache(maxsize=256)
def _upcast(action: a.Action, levels: int) -> a.Action:
    gain = action.upcast or a.Upcast()
    if gain.steps:
        grown = replace(
            action, steps=gain.steps, alternatives=gain.alternatives, text=gain.text or action.text
        )
        action = replace(at_upcast(replace(grown, upcast=None), levels), upcast=gain)
    if gain.rounds:
        action = _lengthened(action, gain.rounds[0], gain.rounds[min(levels, len(gain.rounds) - 1)] or None)
    return replace(
        action,
        concentration=action.concentration and not 0 < gain.unheld <= levels,
        steps=_raised(action.steps, gain, levels),
        alternatives=tuple(
            replace(way, steps=_raised(way.steps, gain, levels)) for way in action.alternatives
        ),
        targets=action.targets + levels * gain.targets,
    )


def _lengthened(action: a.Action, usual: int, rounds: int | None) -> a.Action:
    def longer(steps: tuple[a.Step, ...]) -> tuple[a.Step, ...]:
        return tuple(
            replace(step, duration=replace(step.duration, rounds=rounds))
            if isinstance(step, a.AddEffect) and step.duration.rounds == usual
            else a.with_branches(step, longer)
            for step in steps
        )

    ways = tuple(replace(way, steps=longer(way.steps)) for way in action.alternatives)
    return replace(action, steps=longer(action.steps), alternatives=ways, lasts=action.lasts and rounds)


def at_upcast(action: a.Action, levels: int) -> a.Action:
    """With `{upcast}` filled in, in its amounts and its notes alike."""
    return with_figures(
        action, a.Action, UPCAST, lambda found: str(worked_out(read_formula(found[1]), levels))
    )


def _raised(steps: tuple[a.Step, ...], gain: a.Upcast, levels: int) -> tuple[a.Step, ...]:
    """Only the first step that has dice grows."""

    def more(dice: str) -> str:
        if "{" in dice:
            return f"{dice}+{added(parse('0'), parse(gain.dice or '0'), levels).text}"
        return added(parse(dice), parse(gain.dice or "0"), levels).text

    for index, step in enumerate(steps):
        if isinstance(step, a.Heal | a.TempHp):
            step = replace(step, dice=more(step.dice))
        elif isinstance(step, a.Attack | a.Save | a.Damage) and step.damage:
            first, *others = step.damage
            step = replace(step, damage=(replace(first, dice=more(first.dice)), *others))
            if not isinstance(step, a.Save):
                step = replace(step, times=step.times + levels * gain.times)
        else:
            continue
        return (*steps[:index], step, *steps[index + 1 :])
    return steps
