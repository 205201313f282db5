"""A fight's history in memory: the tree of entries, the head, and the state at any point."""

from itertools import islice

from tracker.errors import Refused
from tracker.model.apply import apply
from tracker.model.entry import Entry, Header, HeadMoved
from tracker.model.requests import Correct
from tracker.model.ruleset import RuleSet
from tracker.model.state import State

_STRIDE = 32  # entries between remembered states: little memory, and any jump under a millisecond


class Timeline:
    """`line` is the entries that count now, oldest first: none that was undone or amended."""

    def __init__(self, header: Header) -> None:
        self.header = header
        self.records: list[Entry | HeadMoved] = []  # every line after the header, as written
        self.entries: dict[int, Entry] = {}
        self.line: list[Entry] = []
        self._depths = {0: 0}
        self._undone: list[int] = []
        self._remembered = [header.start]
        self._latest = (0, header.start)

    @property
    def rules(self) -> RuleSet:
        return self.header.rules

    @property
    def title(self) -> str:
        return self.state.title or self.header.title

    @property
    def head(self) -> int:
        return self.line[-1].id if self.line else 0

    @property
    def state(self) -> State:
        return self.state_at(len(self.line))

    @property
    def undo_target(self) -> int | None:
        return (self.line[-1].amends or self.line[-1].parent) if self.line else None

    @property
    def redo_target(self) -> int | None:
        return self._undone[-1] if self._undone else None

    def counted_back(self, count: int) -> Entry | None:
        """1 is the latest. A correction, like an amendment, is not an entry of its own."""
        played = (entry for entry in reversed(self.line) if type(entry.command) is not Correct)
        return next(islice(played, count - 1, None), None)

    def depth_of(self, entry_id: int) -> int:
        """How many entries of the line come before this one."""
        depth = self._depths.get(entry_id, 0) - 1
        if not 0 <= depth < len(self.line) or self.line[depth].id != entry_id:
            raise Refused("That entry no longer counts. Look, and try again.")
        return depth

    def state_at(self, depth: int) -> State:
        """The state after the first `depth` entries of the line."""
        at, state = self._latest
        nearest = min(depth // _STRIDE, len(self._remembered) - 1)
        if not nearest * _STRIDE <= at <= depth:
            at, state = nearest * _STRIDE, self._remembered[nearest]
        for entry in self.line[at:depth]:
            state = apply(state, entry.events)
            at += 1
            if at == len(self._remembered) * _STRIDE:
                self._remembered.append(state)
        self._latest = (at, state)
        return state

    def state_after(self, entry_id: int) -> State:
        """The state after any entry, whether or not it is on the line."""
        depth, branch = self._fork(entry_id)
        return apply(self.state_at(depth), (event for entry in branch for event in entry.events))

    def add(self, record: Entry | HeadMoved) -> None:
        """Raises `LookupError`, with nothing changed, if the record does not follow from the others."""
        line = self.line
        if type(record) is Entry:
            if record.amends and record.amends != self.head:
                raise LookupError(record.id)
            entries, parent = (
                (*record.rebuilt, record),
                (record.rebuilt[0] if record.rebuilt else record).parent,
            )
            depth = self._depths[parent]
            for number, entry in enumerate(entries, len(self.entries) + 1):
                if entry.id != number or (entry is not entries[0] and entry.parent != number - 1):
                    raise LookupError(entry.id)
            if depth != len(line) or (line and line[-1].id != parent):
                self._move_to(parent)
            for entry in entries:
                line.append(entry)
                self.entries[entry.id], self._depths[entry.id] = entry, len(line)
            self._undone.clear()
        elif type(record) is HeadMoved:
            if record.to != (self.undo_target if record.by == "undo" else self.redo_target):
                raise LookupError(record.to)
            if record.by == "undo":
                self._undone.append(self.head)
            else:
                self._undone.pop()
            self._move_to(record.to)
        self.records.append(record)

    def _fork(self, entry_id: int) -> tuple[int, list[Entry]]:
        """The depth at which the way to an entry leaves the line, and the entries from there on."""
        branch: list[Entry] = []
        while (depth := self._depths[entry_id]) and (
            depth > len(self.line) or self.line[depth - 1].id != entry_id
        ):
            branch.append(self.entries[entry_id])
            entry_id = branch[-1].parent
        return depth, branch[::-1]

    def _move_to(self, entry_id: int) -> None:
        depth, branch = self._fork(entry_id)
        self.line[depth:] = branch
        del self._remembered[depth // _STRIDE + 1 :]
        if self._latest[0] > depth:
            self._latest = (0, self.header.start)
