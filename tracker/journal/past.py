"""The entries that a correction resolves again, as they were played."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.model import commands as c
from tracker.model import events as e
from tracker.model.entry import Entry
from tracker.model.state import Combatant, State


class Old(NamedTuple):
    entry: Entry
    before: State
    after: State

    @property
    def passes_the_turn(self) -> bool:
        return self.is_new or any(type(event) is e.TurnStarted for event in self.entry.events)

    @property
    def is_new(self) -> bool:
        """It is a `next` that was never played."""
        return not self.entry.id


def joined_in(olds: Sequence[Old]) -> list[Combatant]:
    return [event.combatant for old in olds for event in old.entry.events if type(event) is e.CreatureJoined]


def waves_in(olds: Sequence[Old]) -> dict[int, int]:
    """For each creature that came from the reserves, and its lair, the round that it was meant for."""
    waves: dict[int, int] = {}
    for old in olds:
        reserves = old.before.reserves
        arriving: list[int] = []
        for event in old.entry.events if reserves else ():
            if type(event) is e.ReservesChanged:
                waiting = {recruit.wave for recruit in event.reserves}
                gone = [recruit for recruit in reserves if event.arriving and recruit.wave not in waiting]
                arriving = [recruit.wave or 0 for recruit in reversed(gone) for _ in range(recruit.count)]
                reserves = event.reserves
            elif type(event) is e.CreatureJoined:
                if (who := event.combatant).owner in waves:
                    waves[who.id] = waves[who.owner or 0]
                elif arriving:
                    waves[who.id] = arriving.pop()
    return waves


def with_turns_shifted(olds: Sequence[Old], forgotten: Old | None = None) -> list[Old]:
    """Without the `next` that they open with, or with a `forgotten` one before them.

    Each turn then begins one `next` later or sooner than it did, and keeps its own dice and amendments.
    """
    turns = [old for old in olds if old.passes_the_turn]
    if not all(isinstance(old.entry.command, c.NextTurn) for old in turns):
        raise Refused(
            "A turn since then was passed by something other than next, so the turns cannot be shifted. "
            "Use undo, or back N first COMMAND."
        )
    if forgotten is None:
        shifted, olds = iter(turns), olds[1:]
    else:
        if turns and forgotten.entry.command != turns[0].entry.command:
            raise Refused("A group's turn and a single one cannot change places. Use undo.")
        first, *others = [*turns, forgotten._replace(entry=replace(forgotten.entry, inserted=False))]
        shifted = iter([first._replace(entry=replace(first.entry, inserted=True)), *others])
        olds = [forgotten, *olds]
    return [next(shifted) if old.passes_the_turn else old for old in olds]
