"""The players' view of a fight, for the live screen and for recaps.

It is made of its own types, filled from the `AllowList`. It has no title, ids, entry numbers
or times, and an entry that the players would not notice adds no step.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from tracker.journal.timeline import Timeline
from tracker.model import events as e
from tracker.model.apply import apply
from tracker.model.base import Record
from tracker.model.entry import Entry
from tracker.model.state import Beaten, State
from tracker.rules.public_identity import PublicIdentities
from tracker.wording.lines import Line
from tracker.wording.players.allow_list import AllowList, Seen, Vitals
from tracker.wording.players.effects import PublicEffects
from tracker.wording.players.history import History
from tracker.wording.players.log import HEALTH_ROLES, Deed, PublicLog
from tracker.wording.words import label_order

__all__ = ["HEALTH_ROLES", "Deed", "PlayersFeed", "PlayersView", "Seen", "Step", "Vitals"]

_Change = tuple[int, Seen | None, Seen | None]


class PlayersView(Record):
    """The players' list at one moment. `turn` and `next` are labels in `order`."""

    round: int
    turn: str | None
    next: str | None
    order: tuple[Seen, ...]


class Step(Record):
    """Something that the players noticed, and how it left their list."""

    lines: tuple[Line, ...]
    round: int
    turn: str | None
    changed: tuple[Seen, ...] = ()
    order: tuple[str, ...] | None = None  # the labels, if they are not as before
    deeds: tuple[Deed, ...] = ()
    unmasked: tuple[tuple[str, str], ...] = ()  # each old label, with the new
    beaten: tuple[tuple[str, Beaten], ...] = ()  # the label of each who fled or surrendered
    said: tuple[str, ...] = ()  # by the GM
    rested: bool = False


class _Clock(NamedTuple):
    """The round and the turn as the players see them. It stands still while someone unseen acts."""

    round: int
    turn: int | None
    early: bool = False  # that turn has not really begun, but there was no other to show


class _Mark(NamedTuple):
    """Where the feed stood after an entry, for going back to it."""

    clock: _Clock
    order: tuple[str, ...]
    steps: int
    lines: int


class PlayersFeed:
    """Follows a timeline. Call `update` when it has moved; then `view`, `log` and `steps` are current."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._identities = PublicIdentities(timeline.header.start)
        self._effects = PublicEffects()
        self._rows: History[int, Seen | None] = History(None)
        self._labels: History[int, str] = History("")  # of the rows, apart so that listing them is quick
        self._order: tuple[str, ...] = ()
        self._marks: list[_Mark] = []  # for the start, and for each entry of the line
        self.steps: list[Step] = []
        self.log: list[Line] = []  # the lines of all the steps
        self.update()

    def update(self) -> int:
        """Catch up, working only on the entries that changed. Returns how many lines of `log` were kept."""
        line, marks = self._timeline.line, self._marks
        del marks[self._identities.follow(line) + 1 :]
        for history in (self._rows, self._labels, self._effects):
            history.rewind(len(marks) - 1)
        if not marks:
            self._begin()
        kept, self._order = marks[-1].lines, marks[-1].order
        del self.steps[marks[-1].steps :], self.log[kept:]
        for depth in range(len(marks), len(line) + 1):
            clock = self._take(line[depth - 1], depth, marks[-1].clock)
            marks.append(_Mark(clock, self._order, len(self.steps), len(self.log)))
        self.view = self.view_at(len(marks) - 1)
        return kept

    def at_head(self) -> tuple[AllowList, PublicEffects]:
        """What the players know now, for the allow-lists that build on it."""
        return self._sight(self._timeline.state, len(self._marks) - 1), self._effects

    def view_at(self, depth: int) -> PlayersView:
        """After the first `depth` entries of the timeline's line."""
        sight, clock = self._sight(self._timeline.state_at(depth), depth), self._marks[depth].clock
        _, following = next(islice(sight.turns_to_come(), clock.early, None), (0, None))
        upcoming = _label(sight, following) if clock.round else None
        rows = tuple(row for who in sight.state.places if (row := self._rows.at(who, depth)))
        return PlayersView(clock.round, _label(sight, clock.turn), upcoming, rows)

    def _sight(self, state: State, depth: int) -> AllowList:
        return AllowList(self._timeline.rules, state, self._identities, depth)

    def _begin(self) -> None:
        sight = self._sight(self._timeline.header.start, 0)
        for creature in sight.state.creatures.values():
            for effect in creature.effects:
                self._effects.read(e.EffectAdded(creature.id, effect), sight, None)
        self._redraw(sight, sight.state.creatures)
        self._marks.append(_Mark(_settled(_Clock(0, None), sight), self._listed(sight), 0, 0))

    def _listed(self, sight: AllowList) -> tuple[str, ...]:
        return tuple(filter(None, map(self._labels.latest.get, sight.state.places)))

    def _redraw(self, sight: AllowList, creatures: Iterable[int]) -> list[_Change]:
        """Those of them that the players see otherwise than before, in the order of their labels."""
        changes = []
        for who in creatures:
            old = self._rows[who]
            new = sight.seen(who, self._effects.shown[who], self._effects.is_knocked_out(who))
            # Tuples of unlike lengths are still compared name by name.
            if (old and new and len(old.conditions) != len(new.conditions)) or old != new:
                changes.append((who, old, new))
                self._rows.set(who, sight.depth, new)
                self._labels.set(who, sight.depth, new.label if new else "")
        return sorted(changes, key=lambda change: [label_order(row.label) for row in change[1:] if row])

    def _touched_by(self, events: Iterable[e.Event]) -> set[int]:
        touched = set()
        for event in events:
            who = event.combatant.id if type(event) is e.CreatureJoined else getattr(event, "who", None)
            if type(who) is int:
                touched.add(who)
                touched.update(self._identities.lairs.get(who, ()))
        return touched

    def _take(self, entry: Entry, depth: int, clock: _Clock) -> _Clock:
        before = self._sight(self._timeline.state_at(depth - 1), depth - 1)
        for events in _stretches(entry.events):
            whole = len(events) == len(entry.events)
            state = self._timeline.state_at(depth) if whole else apply(before.state, events)
            after = self._sight(state, depth)
            # Until its next stretch starts a turn, the entry has left the turn undecided.
            decided = events[-1] is entry.events[-1]
            clock = self._step(before, after, events, entry, clock, decided)
            before = after
        return clock

    def _step(
        self,
        before: AllowList,
        after: AllowList,
        events: Sequence[e.Event],
        entry: Entry,
        clock: _Clock,
        decided: bool,
    ) -> _Clock:
        log = PublicLog(before, after, self._effects)
        now = _settled(clock, after) if decided else clock
        if now.round != clock.round:
            log.rows.add((f"Round {now.round}", "heading"))
        if now[:2] != clock[:2] and now.turn is not None:
            log.rows.add(log.label(now.turn), ("'s turn", "heading"))
        self._effects.touched.clear()
        for event in events:
            self._effects.read(event, after, entry)
            if not entry.secret:
                log.tell_event(event)
        changes = self._redraw(after, self._touched_by(events))
        log.tell_changes(changes)
        log.gather_misses()
        order = None
        relabelled = any(not (old and new and old.label == new.label) for _, old, new in changes)
        moved = any(type(event) is e.OrderChanged for event in events)
        if (relabelled or moved) and (listed := self._listed(after)) != self._order:
            order = self._order = listed
        if order and not changes:
            log.rows.add(("The order changes" if clock.round else "Initiative is set", "dim"))
        if after.state.ended and not before.state.ended:
            log.rows.add(("The fight is over", "heading"))
        if lines := log.rows.lines():
            changed = tuple(new for _, _, new in changes if new)
            unmasked = tuple(
                (old.label, new.label) for _, old, new in changes if old and new and old.label != new.label
            )
            turn = _label(after, now.turn)
            beaten = tuple(
                (old.label, log.beaten[who]) for who, old, _ in changes if old and who in log.beaten
            )
            told = tuple(log.deeds), unmasked, beaten, tuple(log.said), log.rested
            self.steps.append(Step(tuple(lines), now.round, turn, changed, order, *told))
            self.log += lines
        return now


def _label(sight: AllowList, who: int | None) -> str | None:
    found = sight.known(who)
    return found.public_label if found and not found.left else None


def _stretches(events: Sequence[e.Event]) -> Iterator[Sequence[e.Event]]:
    """Cut where a round or a turn starts, so that steps fall alike with or without a hidden turn there."""
    cuts = [at for at, event in enumerate(events) if isinstance(event, e.RoundStarted | e.TurnStarted)]
    return (events[start:end] for start, end in pairwise([0, *cuts, len(events)]) if start < end)


def _settled(clock: _Clock, sight: AllowList) -> _Clock:
    state = sight.state
    if state.turn is None:
        return _Clock(state.round, None)
    if sight.is_seen_to_act(state.turn):
        return _Clock(state.round, state.turn)
    if clock.turn is not None and not state.creatures[clock.turn].left:
        return clock
    coming = next(sight.turns_to_come(), None)
    return _Clock(*coming, True) if coming else _Clock(state.round, None)
