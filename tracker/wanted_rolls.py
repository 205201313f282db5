"""All the rolls that a command is sure to ask for, so that several people can be asked at once.

A session asks for one roll at a time, and what it asks next may hang on the answer: a save against poison
comes only after a hit. So the command is tried twice, with every missing die at its worst and at its best.
What both trials want is wanted whatever is answered.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple

from tracker.errors import Refused
from tracker.model.entry import Entry
from tracker.model.requests import Redo, Request, Undo
from tracker.rules.resolve import Paused
from tracker.session import Answers, Session

MOST_WANTED = 32  # at once; each costs one more resolving of the command


class Wanted(NamedTuple):
    rolls: list[Paused]  # in the command's order, and only the first of each creature
    entries: list[Entry]  # the ways that it went, which say what the rolls are for


def wanted_rolls(session: Session, request: Request, answers: Answers, asking: Collection[int]) -> Wanted:
    """The rolls of the creatures in `asking` that have no answer yet. Nothing is written."""
    if isinstance(request.command, Undo | Redo):
        return Wanted([], [])
    worst = _trial(session, request, answers, asking, face=lambda sides: 1)
    if len(worst.rolls) < 2:
        return worst
    best = _trial(session, request, answers, asking, face=lambda sides: sides)
    sure = {(roll.key, roll.expression.text) for roll in best.rolls}
    firsts: dict[int, Paused] = {}
    for roll in worst.rolls:
        firsts.setdefault(roll.roller, roll)
    rolls = [roll for roll in firsts.values() if (roll.key, roll.expression.text) in sure]
    return Wanted(rolls, worst.entries + best.entries)


def _trial(
    session: Session, request: Request, answers: Answers, asking: Collection[int], face: Callable[[int], int]
) -> Wanted:
    supposed = dict(answers)
    rolls: list[Paused] = []
    while True:
        try:
            entry = session.trial(request, supposed, asking if len(rolls) < MOST_WANTED else ())
            return Wanted(rolls, [entry])
        except Paused as roll:
            rolls.append(roll)
            pools = roll.expression.pools
            supposed[roll.key] = tuple(face(pool.sides) for pool in pools for _ in range(pool.count))
        except Refused:  # if the real dice lead here too, submitting will say why
            return Wanted(rolls, [])
