"""Slowed or stunned, gained as a turn starts. Actions are regained last, so that very turn is the shorter."""

from collections.abc import Iterator

from msgspec.structs import replace

from tracker.importers.pathfinder.block import pathfinder
from tracker.importers.pathfinder.subjects import limited
from tracker.model import action as a
from tracker.model.element import Trigger

AFTER_REGAINING = 4  # the order of such a trigger: the conditions that were there have been paid for
_ENDS_WITH_THE_TURN = Trigger(("turn_end",), (a.RemoveEffect(),), says="")


def paid_at_once(steps: tuple[a.Step, ...]) -> tuple[a.Step, ...]:
    """The same steps, if none of them costs the target actions."""
    return tuple(new for step in steps for new in _paid(a.with_branches(step, paid_at_once)))


def _paid(step: a.Step) -> Iterator[a.Step]:
    if not (isinstance(step, a.AddEffect) and step.to == "target" and isinstance(step.level, int)):
        yield step
    elif step.name == "slowed":
        yield from _losses(step, step.level)
        is_brief = step.duration == a.Duration(1)  # or the next turn would pay for it again
        yield replace(step, elements=(*step.elements, *(_ENDS_WITH_THE_TURN,) * is_brief))
    elif step.name == "stunned" and step.duration == a.Duration():
        yield from _losses(step, step.level)
        if (left := step.level - pathfinder().actions_a_turn) > 0:
            yield replace(step, level=left)
    else:
        yield step


def _losses(effect: a.AddEffect, level: int) -> Iterator[a.Step]:
    """One action at a time, but none that another such condition has taken already."""
    most = pathfinder().actions_a_turn
    for lost in range(1, min(level, most) + 1):
        when = (f"other value slowed < {lost}", f"other count actions > {most - lost}")
        says = f"{effect.name} {level}, paid at once" * (lost == 1 and effect.name == "stunned")
        loss = a.Count("actions", "-1", "target", when=(*when, f"not other immune {effect.name}"), says=says)
        yield limited(loss, effect.when)
