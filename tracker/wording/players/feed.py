"""The players' view of a fight, for the live screen and for recaps.

It is made of its own types, filled from the allow-list in `sight`. It has no title, ids, entry numbers
or times, and an entry that the players would not notice adds no step.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from tracker.journal.timeline import Timeline
from tracker.model import events as e
from tracker.model.apply import apply
from tracker.model.base import Record
from tracker.model.entry import Entry
from tracker.model.state import State
from tracker.wording.lines import Line
from tracker.wording.players.allow_list import AllowList, Seen, Vitals
from tracker.wording.players.late_secrets import LateSecrets
from tracker.wording.players.log import HEALTH_ROLES, Deed, PublicLog
from tracker.wording.words import label_order

__all__ = ["HEALTH_ROLES", "Deed", "PlayersFeed", "PlayersView", "Seen", "Step", "Vitals"]

_REORDERING = (e.CreatureJoined, e.CreatureLeft, e.OrderChanged, e.DetailsChanged)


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


class _Clock(NamedTuple):
    """The round and the turn as the players see them. It stands still while someone unseen acts."""

    round: int
    turn: int | None
    early: bool = False  # that turn has not really begun, but there was no other to show


class _Mark(NamedTuple):
    """Where the feed stood after an entry, for going back to it."""

    entry: int
    clock: _Clock
    steps: int
    lines: int


class PlayersFeed:
    """Follows a timeline. Call `update` when it has moved; then `view`, `log` and `steps` are current."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._veils = LateSecrets(timeline)
        self._marks: list[_Mark] = []  # for the start, and for each entry of the line
        self.steps: list[Step] = []
        self.log: list[Line] = []  # the lines of all the steps
        self.update()

    def update(self) -> int:
        """Catch up, working only on the entries that changed. Returns how many lines of `log` were kept."""
        line, marks = self._timeline.line, self._marks
        depth = min(len(marks) - 1, len(line))
        while depth > 0 and marks[depth].entry != line[depth - 1].id:
            depth -= 1
        del marks[min(depth, self._veils.follow(max(depth, 0))) + 1 :]
        if not marks:
            start = self._sight(self._timeline.header.start, 0)
            marks.append(_Mark(0, _settled(_Clock(0, None), start), 0, 0))
        kept = marks[-1].lines
        del self.steps[marks[-1].steps :], self.log[kept:]
        for depth in range(len(marks), len(line) + 1):
            clock = self._take(line[depth - 1], depth, marks[-1].clock)
            marks.append(_Mark(line[depth - 1].id, clock, len(self.steps), len(self.log)))
        self.view = self.view_at(len(marks) - 1)
        return kept

    def view_at(self, depth: int) -> PlayersView:
        """After the first `depth` entries of the timeline's line."""
        sight, clock = self._sight(self._timeline.state_at(depth), depth), self._marks[depth].clock
        _, following = next(islice(sight.turns_to_come(), clock.early, None), (0, None))
        upcoming = _label(sight, following) if clock.round else None
        return PlayersView(clock.round, _label(sight, clock.turn), upcoming, tuple(sight.order()))

    def _sight(self, state: State, depth: int) -> AllowList:
        return AllowList(self._timeline.rules, state, self._veils.at(depth))

    def _take(self, entry: Entry, depth: int, clock: _Clock) -> _Clock:
        before = self._sight(self._timeline.state_at(depth - 1), depth - 1)
        for events in _stretches(entry.events):
            whole = len(events) == len(entry.events)
            state = self._timeline.state_at(depth) if whole else apply(before.state, events)
            after = self._sight(state, depth)
            # Until its next stretch starts a turn, the entry has left the turn undecided.
            decided = events[-1] is entry.events[-1]
            clock = self._step(before, after, events, entry.secret, clock, decided)
            before = after
        return clock

    def _step(
        self,
        before: AllowList,
        after: AllowList,
        events: Sequence[e.Event],
        secret: bool,
        clock: _Clock,
        decided: bool,
    ) -> _Clock:
        log = PublicLog(before, after)
        now = _settled(clock, after) if decided else clock
        if now.round != clock.round:
            log.rows.add((f"Round {now.round}", "heading"))
        if now[:2] != clock[:2] and now.turn is not None:
            log.rows.add(log.label(now.turn), ("'s turn", "heading"))
        if not secret:
            log.tell_events(events)
        changes = _changes(before, after, events)
        log.tell_changes(changes)
        order = None
        if any(isinstance(event, _REORDERING) for event in events):
            old, new = ([each.label for each in sight.order()] for sight in (before, after))
            order = None if old == new else tuple(new)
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
            self.steps.append(Step(tuple(lines), now.round, turn, changed, order, tuple(log.deeds), unmasked))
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


def _changes(
    before: AllowList, after: AllowList, events: Sequence[e.Event]
) -> list[tuple[int, Seen | None, Seen | None]]:
    """Each creature that the players see otherwise than before, in the order of their labels."""
    old, new = before.state.creatures, after.state.creatures
    if any(type(event) is e.DetailsChanged for event in events):  # its lair and its effects may show too
        touched = set(new)
    elif old is new:
        return []
    else:
        touched = {who for who, each in new.items() if old.get(who) is not each}
    changes = [(who, was, now) for who in touched if (was := before.seen(who)) != (now := after.seen(who))]
    return sorted(changes, key=lambda change: [label_order(each.label) for each in change[1:] if each])
