"""Reading and rewriting every step of an action, however deep it lies."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from tracker.model import element as el
from tracker.model.action import Action, AddEffect, Alternative, Step, Summon, walk, with_branches

Change = Callable[[Step], Step]


def every_step(action: Action) -> Iterator[Step]:
    return walk((*action.steps, *(step for way in action.alternatives for step in way.steps)))


def all_steps(action: Action) -> list[Step]:
    """At its own level, with those of its triggers, its lent actions and what it summons."""
    found: list[Step] = []

    def note(step: Step) -> Step:
        found.append(step)
        return step

    with_steps_changed(replace(action, upcast=None), note)
    return found


def with_steps_changed(action: Action, change: Change) -> Action:
    """Those of its higher slots too, and those of the triggers and actions that its effects give."""
    gain = action.upcast
    if gain and gain.steps:
        gain = replace(
            gain, steps=_changed(gain.steps, change), alternatives=_ways(gain.alternatives, change)
        )
    return replace(
        action,
        steps=_changed(action.steps, change),
        alternatives=_ways(action.alternatives, change),
        upcast=gain,
        triggers=tuple(
            replace(trigger, steps=_changed(trigger.steps, change)) for trigger in action.triggers
        ),
    )


def _ways(ways: tuple[Alternative, ...], change: Change) -> tuple[Alternative, ...]:
    return tuple(replace(way, steps=_changed(way.steps, change)) for way in ways)


def _changed(steps: tuple[Step, ...], change: Change) -> tuple[Step, ...]:
    changed = []
    for step in map(change, steps):
        if isinstance(step, AddEffect) and step.elements:
            step = replace(step, elements=tuple(_element(element, change) for element in step.elements))
        elif isinstance(step, Summon) and step.stat_block:
            actions = tuple(with_steps_changed(action, change) for action in step.stat_block.actions)
            step = replace(step, stat_block=replace(step.stat_block, actions=actions))
        changed.append(with_branches(step, lambda inner: _changed(inner, change)))
    return tuple(changed)


def _element(element: el.Element, change: Change) -> el.Element:
    if isinstance(element, el.Trigger):
        return replace(element, steps=_changed(element.steps, change))
    if isinstance(element, el.Area):
        return replace(element, inside=tuple(_element(inner, change) for inner in element.inside))
    if isinstance(element, el.Grant):
        return replace(
            element, actions=tuple(with_steps_changed(action, change) for action in element.actions)
        )
    return element
