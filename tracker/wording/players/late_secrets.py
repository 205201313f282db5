"""Secrets that the GM makes only after a creature has joined, and that must cover its past too.

Adding a vampire and then giving it an alias must not leave its name in the players' log.
"""

from typing import NamedTuple

from tracker.journal.timeline import Timeline
from tracker.model import events as e
from tracker.model.state import State
from tracker.wording.players.allow_list import Veil


class _Cover(NamedTuple):
    who: int
    first: int  # the depths of the line that it covers
    until: int  # that of the entry which made it
    veil: Veil


class LateSecrets:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._covers: list[_Cover] = []  # oldest first
        self._freed: list[tuple[int, str]] = []  # labels that were given up in plain sight, and when
        self._since: dict[
            int, list[int]
        ] = {}  # creature -> the depths at which it joined or changed its name

    def at(self, depth: int) -> dict[int, Veil]:
        veils: dict[int, Veil] = {}
        if self._covers and depth < self._covers[-1].until:
            for cover in self._covers:
                if cover.first <= depth < cover.until:
                    hidden = cover.veil.hidden or (cover.who in veils and veils[cover.who].hidden)
                    veils[cover.who] = cover.veil._replace(hidden=hidden)
        return veils

    def follow(self, kept: int) -> int:
        """Read the line after its first `kept` entries. Returns the last depth whose veils are unchanged."""
        line = self._timeline.line
        unchanged = len(line)
        while self._covers and self._covers[-1].until > kept:
            unchanged = min(unchanged, self._covers.pop().first - 1)
        self._freed = [each for each in self._freed if each[0] <= kept]
        for depths in self._since.values():
            while depths and depths[-1] > kept:
                depths.pop()
        for depth in range(kept + 1, len(line) + 1):
            for event in line[depth - 1].events:
                if type(event) is e.CreatureJoined:
                    self._since[event.combatant.id] = [depth]
                elif type(event) is e.DetailsChanged and (cover := self._cover(event.who, depth)):
                    self._covers.append(cover)
                    unchanged = min(unchanged, cover.first - 1)
        return unchanged

    def _cover(self, who: int, depth: int) -> _Cover | None:
        before = self._timeline.state_at(depth - 1)
        old, new = before.creatures[who], self._timeline.state_at(depth).creatures[who]
        depths = self._since.setdefault(who, [])
        hides = new.hidden and not old.hidden and not self._was_met(who, depth, before)
        disguises = new.alias != old.alias and new.alias and not (old.alias and before.round)
        renumbers = (
            not before.round and old.alias == new.alias and old.public_label not in ("", new.public_label)
        )
        if hides or disguises or renumbers:
            # The label may have been another's in the past that is being covered.
            label = new.public_label + "b" * any(freed == new.public_label != "" for _, freed in self._freed)
            return _Cover(who, depths[-1] if depths else 0, depth, Veil(hides, new.alias, label))
        if new.alias != old.alias:  # unmasked in front of the players, who knew it by the old name until now
            depths.append(depth)
            self._freed.append((depth, old.public_label))
        return None

    def _was_met(self, who: int, depth: int, state: State) -> bool:
        """Whether it has had a part in the fight, or has stood in the players' list for a whole round."""
        if not state.round:
            return False
        for at in range(depth - 2, -1, -1):
            entry = self._timeline.line[at]
            if not entry.round:
                return False
            if entry.round < state.round - 1:
                return True
            if any(type(event) is e.CreatureJoined and event.combatant.id == who for event in entry.events):
                return False
            if any(_involves(event, who) for event in entry.events):
                return True
        return bool(self._timeline.header.start.round)


def _involves(event: e.Event, who: int) -> bool:
    if isinstance(event, e.Tested):
        return event.kind != "initiative" and who in (event.who, event.against)
    return isinstance(event, e.ActionUsed | e.DamageTaken | e.DetailsChanged) and event.who == who
