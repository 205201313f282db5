"""Putting the records that survived back into one history.

A lost entry becomes a secret note with the same id, so every other record keeps its ids and its place.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from tracker.journal.stand_ins import creatures_lacking, legible_creatures, lost_place, lost_round, stand_in
from tracker.journal.timeline import Timeline
from tracker.model import events as e
from tracker.model.apply import apply
from tracker.model.commands import WriteNote
from tracker.model.entry import Entry, Header, HeadMoved
from tracker.model.state import Combatant, State
from tracker.rules.turns.victory import is_finished

LOST_NOTE = "An entry was lost here, when the journal was damaged."
_MAX_GAP = 100_000  # entries. An id further on than this is not of this fight


class Survivor(NamedTuple):
    line: int
    record: Entry | HeadMoved
    remains: bytes = b""  # what could not be read between the last survivor and this one


class Gap(NamedTuple):
    """Entries that are known by their ids to be missing."""

    before_line: int
    ids: range
    round: int


class Rebuilding:
    """`timeline` is the result. The lists say what was done to get it."""

    def __init__(
        self, header: Header, survivors: Sequence[Survivor], owed: dict[int, list[e.Event]] | None = None
    ) -> None:
        """`owed` is that of an earlier run, which is how a lost entry learns what later ones need of it."""
        self.timeline = Timeline(header)
        self.owed: dict[int, list[e.Event]] = {}  # by the id of the lost entry; 0 is the header
        self.gaps: list[Gap] = []
        self.missing_moves: list[int] = []  # lines before which an undo or a redo is missing
        self.repeated: list[int] = []  # lines, as are the next three
        self.misplaced: list[int] = []
        self.left_out: list[int] = []
        self.trimmed: list[int] = []
        self.legible: list[Combatant] = []
        self.stand_ins: list[Combatant] = []
        self.reordered = False
        self._given = owed or {}
        self._lost: set[int] = set()
        self._entries: dict[int, Survivor] = {}
        for survivor in survivors:
            if isinstance(survivor.record, Entry):
                self._entries.setdefault(survivor.record.id, survivor)
        self._seen_to_join = {
            event.combatant.id
            for survivor in survivors
            if isinstance(survivor.record, Entry)
            for entry in (*survivor.record.rebuilt, survivor.record)
            for event in entry.events
            if isinstance(event, e.CreatureJoined)
        }
        self._remains = b""
        repeats = _repeats(survivors)
        for index, survivor in enumerate(survivors):
            self._remains += survivor.remains
            if index in repeats:
                self.repeated.append(survivor.line)
                continue
            try:
                self._take(survivor)
            except LookupError:
                self.left_out.append(survivor.line)

    def _take(self, survivor: Survivor) -> None:
        record, timeline = survivor.record, self.timeline
        if isinstance(record, Entry):
            if self._entries[record.id] is not survivor:
                raise LookupError(record.id)
            if record.id > len(timeline.entries):  # or else it was out of order, and has been fetched
                self._fill(record.id - len(record.rebuilt) - 1, survivor.line)
                self._add_entry(record, survivor.line)
        elif isinstance(record, HeadMoved):
            self._fill(record.to, survivor.line)
            newest = len(timeline.entries) + 1
            undoes_a_lost_entry = (record.by, record.to) == ("undo", timeline.head) and survivor.remains
            if undoes_a_lost_entry and newest not in self._entries:
                self._fill(newest, survivor.line)
            if record.to == (timeline.undo_target if record.by == "undo" else timeline.redo_target):
                state = timeline.state_after(record.to)
                timeline.add(
                    replace(record, round=state.round, finished=is_finished(state), title=state.title)
                )
            elif record.to == timeline.head and record in timeline.records[-64:]:
                self.repeated.append(survivor.line)
            else:
                self._steer(record.to, record.time)
                self.missing_moves.append(survivor.line)
        else:
            timeline.add(record)

    def _fill(self, last_id: int, line: int) -> None:
        """Make sure of every entry up to this one."""
        timeline = self.timeline
        missing = range(len(timeline.entries) + 1, last_id + 1)
        if len(missing) > _MAX_GAP:
            raise LookupError(last_id)
        for entry_id in missing:
            if (found := self._entries.get(entry_id)) and isinstance(found.record, Entry):
                self.misplaced.append(found.line)
                self._add_entry(found.record, found.line)
                continue
            state = timeline.state
            if self.gaps and self.gaps[-1].ids.stop == entry_id:
                self.gaps[-1] = self.gaps[-1]._replace(ids=range(self.gaps[-1].ids.start, entry_id + 1))
            else:
                self.gaps.append(Gap(line, range(entry_id, entry_id + 1), state.round))
            self._lost.add(entry_id)
            needed = self._given.get(entry_id, [])
            arrivals = self._arrivals(state, entry_id, needed, every=len(missing) == 1)
            others = [event for event in needed if not isinstance(event, e.CreatureJoined)]
            events = (e.Noted(LOST_NOTE), *arrivals, *others)
            time = timeline.records[-1].time if timeline.records else timeline.header.began
            note = Entry(entry_id, timeline.head, time, WriteNote(LOST_NOTE), events, secret=True)
            self._store(note, apply(state, events))
        if missing:
            self._remains = b""

    def _arrivals(self, state: State, entry_id: int, needed: Sequence[e.Event], every: bool) -> list[e.Event]:
        """Those whom a lost entry added. With `every`, all that are legible, even if nothing needs them."""
        legible = legible_creatures(self._remains)
        ids = [event.combatant.id for event in needed if isinstance(event, e.CreatureJoined)]
        last = max([0, *ids, *(legible if every else ())])
        later = range(max(state.creatures, default=0) + 1, last + 1)
        joining = [who for who in later if who in ids or who in legible or who not in self._seen_to_join]
        self.legible += [legible[who] for who in joining if who in legible]
        return [e.CreatureJoined(legible.get(who) or self._stand_in(who, entry_id)) for who in joining]

    def _stand_in(self, who: int, entry_id: int) -> Combatant:
        records = (survivor.record for later, survivor in self._entries.items() if later >= entry_id)
        self.stand_ins.append(
            stand_in(
                who,
                (
                    entry
                    for record in records
                    if isinstance(record, Entry)
                    for entry in (*record.rebuilt, record)
                ),
            )
        )
        return self.stand_ins[-1]

    def _add_entry(self, entry: Entry, line: int) -> None:
        timeline = self.timeline
        reached = entry.amends or entry.parent
        if reached != timeline.head:
            self.missing_moves.append(line)
            try:
                self._steer(reached, entry.time)
            except LookupError:  # its parent still gives it the right state
                entry = replace(entry, amends=None)
        state = timeline.state_after((entry.rebuilt[0] if entry.rebuilt else entry).parent)
        rebuilt = []
        for corrected in entry.rebuilt:
            corrected, state = self._fitted(corrected, state, line)
            rebuilt.append(corrected)
        entry, state = self._fitted(entry, state, line)
        self._store(replace(entry, rebuilt=tuple(rebuilt)), state)

    def _fitted(self, entry: Entry, state: State, line: int) -> tuple[Entry, State]:
        """With whatever it needs of the entries that were lost, and the state after it."""
        timeline = self.timeline
        events: list[e.Event] = []

        def supply(lacking: Sequence[e.Event], owed: bool = True) -> None:
            nonlocal state
            state = apply(state, lacking)
            events.extend(lacking)
            if lacking and owed:
                latest_loss = next((past.id for past in reversed(timeline.line) if past.id in self._lost), 0)
                self.owed.setdefault(latest_loss, []).extend(lacking)

        supply(lost_round(state, entry))
        for event in entry.events:
            absent = creatures_lacking(state, event, self._seen_to_join)
            supply([e.CreatureJoined(self._stand_in(who, entry.id)) for who in absent])
            if moves := lost_place(state, event):
                self.reordered = True
                supply(moves, owed=False)
            again = isinstance(event, e.CreatureJoined) and event.combatant.id in state.creatures
            try:
                supply([event], owed=False)
            except (LookupError, ValueError):
                self.trimmed.append(line)
            if again:  # the undo of its id's last holder was lost, and it must not have two places
                supply([e.OrderChanged(((state.places[-1], len(state.places)),))], owed=False)
        return replace(entry, events=tuple(events)), state

    def _store(self, entry: Entry, after: State) -> None:
        self.timeline.add(replace(entry, round=after.round, finished=is_finished(after), title=after.title))

    def _move(self, target: int, by: Literal["undo", "redo"], time: float) -> None:
        state = self.timeline.state_after(target)
        self.timeline.add(HeadMoved(target, by, time, state.round, is_finished(state), state.title))

    def _steer(self, target: int, time: float) -> None:
        """Undo or redo as far as an entry, or raise `LookupError` with the head where it was."""
        timeline, start = self.timeline, self.timeline.head
        way_back = list(self._undo_targets(target))
        if start == target or target in way_back:
            for step in way_back:
                self._move(step, "undo", time)
            return
        while timeline.head != target and timeline.redo_target is not None:
            self._move(timeline.redo_target, "redo", time)
        if timeline.head != target:
            self._steer(start, time)
            raise LookupError(target)

    def _undo_targets(self, lowest: int) -> Iterator[int]:
        at = self.timeline.head
        while at > lowest:
            entry = self.timeline.entries[at]
            at = entry.amends or entry.parent
            yield at


def _repeats(survivors: Sequence[Survivor]) -> set[int]:
    """The indexes of copies. Two undos can be alike by right, so one is a copy only beside a copied entry."""
    records = [survivor.record for survivor in survivors]
    first: dict[int, int] = {}
    copies: set[int] = set()
    for index, record in enumerate(records):
        if not isinstance(record, Entry) or index in copies:
            continue
        distance = index - first.setdefault(record.id, index)
        if distance and record == records[index - distance]:
            copies.update(_copied_stretch(records, index, distance))
    return copies


def _copied_stretch(records: Sequence[object], index: int, distance: int) -> range:
    """All around this one that is as it was so many records before."""
    start, stop = index, index + 1
    while stop < len(records) and records[stop] == records[stop - distance]:
        stop += 1
    while start > distance and records[start - 1] == records[start - 1 - distance]:
        start -= 1
    # Lines that were written twice in a row come in whole copies. An undo beyond those is a real one.
    while stop - start > distance and (stop - start) % distance and not isinstance(records[stop - 1], Entry):
        stop -= 1
    return range(start, stop)
