"""Reading and rewriting every step of an action, however deep it lies."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from tracker.model.action import Action, Attack, Save, Step, branches

Change = Callable[[Step], Step]


def every_step(action: Action) -> Iterator[Step]:
    waiting = [*action.steps, *(step for each in action.alternatives for step in each.steps)]
    for step in waiting:
        waiting += branches(step)
        yield step


def with_steps_changed(action: Action, change: Change) -> Action:
    alternatives = tuple(replace(each, steps=_changed(each.steps, change)) for each in action.alternatives)
    return replace(action, steps=_changed(action.steps, change), alternatives=alternatives)


def _changed(steps: tuple[Step, ...], change: Change) -> tuple[Step, ...]:
    return tuple(_with_branches_changed(change(step), change) for step in steps)


def _with_branches_changed(step: Step, change: Change) -> Step:
    if isinstance(step, Attack):
        return replace(step, hit=_changed(step.hit, change), miss=_changed(step.miss, change))
    if isinstance(step, Save):
        return replace(step, failure=_changed(step.failure, change), success=_changed(step.success, change))
    return step
