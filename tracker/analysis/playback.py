"""A recorded fight as a row of entries to move along. It rolls nothing, words nothing and writes nothing."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from tracker.journal.timeline import Timeline
from tracker.model import events as e
from tracker.model.apply import apply
from tracker.model.entry import Entry, HeadMoved
from tracker.model.state import Combatant, State

Unit = Literal["entry", "turn", "round", "highlight"]
Fate = Literal["undone", "replaced"]  # of an entry that does not count; an amendment replaces one
Kind = Literal["critical", "down", "death"]

_STRIDE = 32  # undone entries between remembered states

_NAMING = ("who", "source", "against", "by", "after", "targets")
_ID_FIELDS = {
    kind: [name for name in _NAMING if name in kind.__struct_fields__] for kind in get_args(e.Event)
}


class Highlight(NamedTuple):
    place: int
    kind: Kind


def involved(entry: Entry) -> set[int]:
    """Everyone who did something in it, or to whom something was done."""
    found: set[int] = set()
    for event in entry.events:
        for name in _ID_FIELDS[type(event)]:
            value = getattr(event, name)
            if type(value) is int:
                found.add(value)
            elif value:
                found.update(value)
        if type(event) is e.CreatureJoined:
            found.add(event.combatant.id)
        elif type(event) is e.EffectAdded and event.effect.source:
            found.add(event.effect.source)
    return found


class Reel:
    """A place is a count of `entries`: 0 is the start of the fight, and `at` is the place being looked at.

    `stops` are the places of the entries that the filter lets through, and `listed` those entries.
    """

    def __init__(self, timeline: Timeline, *, undone: bool = False) -> None:
        # A copy, since a live fight may go on in another terminal. The entries and states are shared.
        self.timeline = copy(timeline)
        vars(self.timeline).update({name: copy(value) for name, value in vars(timeline).items()})
        self.end = self.timeline.state
        self.shows_undone = undone
        self.only: Combatant | None = None
        self.at = 0
        self._depths = {0: 0} | {entry.id: depth for depth, entry in enumerate(self.timeline.line, 1)}
        self._aside: dict[int, State] = {}  # after some of the entries that do not count
        self._seen = (0, timeline.header.start)
        self._arrange()

    # The moment

    @property
    def entry(self) -> Entry | None:
        return self.entries[self.at - 1] if self.at else None

    @property
    def state(self) -> State:
        wanted = self.entry.id if self.entry else 0
        if self._seen[0] != wanted:
            self._seen = wanted, self.state_after(wanted)
        return self._seen[1]

    @property
    def depth(self) -> int:
        """How many of the entries so far count."""
        latest = self.entry.id if self.entry else 0
        return bisect_right(self.timeline.line, latest, key=lambda entry: entry.id)

    @property
    def listed_so_far(self) -> int:
        return bisect_right(self.stops, self.at)

    def state_after(self, entry_id: int) -> State:
        """As the timeline's, but as quick deep in a long run of undone entries as anywhere else."""
        branch: list[Entry] = []
        while entry_id not in self._depths and entry_id not in self._aside:
            branch.append(self.timeline.entries[entry_id])
            entry_id = branch[-1].parent
        state = self._aside.get(entry_id) or self.timeline.state_at(self._depths[entry_id])
        for count, entry in enumerate(reversed(branch), 1):
            state = apply(state, entry.events)
            if count % _STRIDE == 0:
                self._aside[entry.id] = state
        return state

    def naming(self, entry: Entry) -> State:
        """A state with the entry's creatures: the id of one whose joining was undone is given out again."""
        return self.end if entry.id in self._depths else self.state_after(entry.id)

    def fate(self, entry: Entry | None) -> Fate | None:
        if entry is None or entry.id in self._depths:
            return None
        return "replaced" if entry.id in self._replaced else "undone"

    @cached_property
    def _replaced(self) -> set[int]:
        """Undoing an amendment brings back what it replaced, and redoing it replaces that again."""
        replaced: set[int] = set()
        head = 0
        for record in self.timeline.records:
            if not isinstance(record, HeadMoved):
                replaced.update(self._stretch(record.amends, record))
            elif record.by == "redo":
                replaced.update(self._stretch((redone := self.timeline.entries[record.to]).amends, redone))
            else:
                replaced.difference_update(self._stretch(record.to, self.timeline.entries[head]))
            head = record.to if isinstance(record, HeadMoved) else record.id
        return replaced

    def _stretch(self, last: int | None, replacement: Entry) -> Iterator[int]:
        """From that entry back to where its replacement forks off: one for an amendment, or many."""
        fork = (replacement.rebuilt[0] if replacement.rebuilt else replacement).parent
        while last and last > fork:
            yield last
            last = self.timeline.entries[last].parent

    # Moving

    def go(self, place: int) -> None:
        self.at = max(0, min(place, len(self.entries)))

    def step(self, unit: Unit, step: int) -> bool:
        """To the next one or the one before, and past the last to that end. Says whether it moved."""
        places, before = self._places[unit], self.at
        index = bisect_right(places, self.at) if step > 0 else bisect_left(places, self.at) - 1
        if 0 <= index < len(places):
            self.at = places[index]
        elif unit != "highlight":
            self.go(step * len(self.entries))
        return self.at != before

    # What is shown

    def show_undone(self, shown: bool) -> None:
        """The moment stays, or if it is one that goes out of sight, the last before it that counts."""
        self.at = (self.entry.id if self.entry else 0) if shown else self.depth
        self.shows_undone = shown
        if self.only and not (shown or _is_in(self.only, self.end)):
            self.only = None
        self._arrange()

    def keep_to(self, who: Combatant | None) -> None:
        self.only = who
        self._arrange()

    def _arrange(self) -> None:
        self.entries = list(self.timeline.entries.values()) if self.shows_undone else self.timeline.line
        self.stops: Sequence[int] = range(1, len(self.entries) + 1)
        self.listed = self.entries
        if only := self.only:
            self.stops = [place for place in self.stops if self._involves(self.entries[place - 1], only)]
            self.listed = [self.entries[place - 1] for place in self.stops]
        self._find_landmarks()

    def _involves(self, entry: Entry, who: Combatant) -> bool:
        return who.id in self._casts[entry.id - 1] and _is_in(who, self.naming(entry))

    @cached_property
    def _casts(self) -> list[tuple[int, ...]]:
        return [tuple(involved(entry)) for entry in self.timeline.entries.values()]

    def _find_landmarks(self) -> None:
        """Among the entries that count. With a filter, turns and highlights are only that creature's."""
        only = None if self.only is None else self.only.id if _is_in(self.only, self.end) else 0
        begun = self.timeline.header.start.round
        self.rounds = {begun: 0} if begun else {}  # the place at which each began
        self.highlights: list[Highlight] = []
        turns = []
        for depth, entry in enumerate(self.timeline.line, 1):
            place = entry.id if self.shows_undone else depth
            for event in entry.events:
                if type(event) is e.Tested:
                    if event.critical and only in (None, event.who, event.against):
                        self.highlights.append(Highlight(place, "critical"))
                elif type(event) is e.TurnStarted:
                    if only in (None, event.who):
                        turns.append(place)
                elif type(event) is e.StatusChanged:
                    if (kind := _fall(event)) and only in (None, event.who, event.by):
                        self.highlights.append(Highlight(place, kind))
                elif type(event) is e.RoundStarted:
                    self.rounds[event.round] = place
        self._places: dict[Unit, Sequence[int]] = {
            "entry": self.stops,
            "turn": turns,
            "round": list(self.rounds.values()),
            "highlight": [highlight.place for highlight in self.highlights],
        }


def _is_in(who: Combatant, state: State) -> bool:
    return who.id in state.creatures and state.creatures[who.id].label == who.label


def _fall(change: e.StatusChanged) -> Kind | None:
    if change.status == "dead":
        return "death"
    return "down" if change.status == "dying" or change.cause == "knocked out" else None
