"""What each creature and side did in a fight. Undone and amended results do not count."""

from bisect import bisect_right
from collections.abc import Iterable
from math import sqrt
from typing import Literal

from msgspec import Struct, field

from tracker.journal.timeline import Timeline
from tracker.model import events as e
from tracker.model.entry import Entry
from tracker.model.state import Side, State

BREAK = 15 * 60  # seconds without an entry, past which the table was not playing
FAIR_MEAN = 10.5
_FAIR_SPREAD = sqrt((20**2 - 1) / 12)

Team = Literal["party", "foes"]
Curve = list[tuple[int, int]]
"""Hit points: each step at which they changed, with the new figure."""


class Tally(Struct):
    dealt: int = 0  # after the target's defences, as the log shows it
    taken: int = 0
    healing: int = 0  # that it gave
    healed: int = 0  # that it regained
    attacks: int = 0
    hits: int = 0
    criticals: int = 0
    kills: int = 0
    saves: int = 0
    saves_made: int = 0
    turns: int = 0  # of those that were timed
    seconds: float = 0
    faces: list[int] = field(default_factory=lambda: [0] * 20)  # how often each fell, dropped dice included

    def count_test(self, kind: str, faces: Iterable[int], success: bool | None, critical: bool) -> None:
        for face in faces:
            self.faces[face - 1] += 1
        if kind == "attack":
            self.attacks += 1
            self.hits += bool(success)
            self.criticals += critical
        elif kind == "save":
            self.saves += 1
            self.saves_made += bool(success)

    def add(self, other: "Tally") -> None:
        for name in self.__struct_fields__[:-1]:
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.faces = [own + more for own, more in zip(self.faces, other.faces, strict=True)]

    @property
    def d20s(self) -> int:
        return sum(self.faces)

    @property
    def mean(self) -> float | None:
        return (
            sum(face * count for face, count in enumerate(self.faces, 1)) / self.d20s if self.d20s else None
        )

    @property
    def luck(self) -> float:
        """How many standard errors the d20s' mean lies above that of fair dice."""
        return 0 if self.mean is None else (self.mean - FAIR_MEAN) * sqrt(self.d20s) / _FAIR_SPREAD


class Entrant(Struct):
    label: str
    name: str
    side: Side
    tally: Tally = field(default_factory=Tally)
    hit_points: Curve = []


class Statistics(Struct):
    steps: int  # the curves run from step 0, the start, to this
    rounds: list[tuple[int, int]]  # the step at which each round began, and its number
    creatures: list[Entrant]
    sides: dict[Team, Tally]
    hit_points: dict[Team, Curve]

    @property
    def everyone(self) -> Tally:
        return _sum(self.sides.values())


def team_of(side: Side) -> Team:
    return "party" if side in ("party", "ally") else "foes"


def value_at(curve: Curve, step: int) -> int:
    index = bisect_right(curve, step, key=lambda point: point[0])
    return curve[index - 1][1] if index else 0


def plot(curve: Curve, step: int, value: int) -> None:
    if not curve or curve[-1][1] != value:
        curve.append((step, value))


def gather(steps: int, rounds: list[tuple[int, int]], creatures: Iterable[Entrant]) -> Statistics:
    """Add up the sides. A creature counts for the side that it ended on."""
    entrants = sorted(creatures, key=lambda entrant: team_of(entrant.side) != "party")
    teams: dict[Team, list[Entrant]] = {}
    for entrant in entrants:
        teams.setdefault(team_of(entrant.side), []).append(entrant)
    sides = {team: _sum(member.tally for member in members) for team, members in teams.items()}
    curves = {team: _summed(member.hit_points for member in members) for team, members in teams.items()}
    return Statistics(
        steps, rounds, entrants, sides, {team: curve for team, curve in curves.items() if curve}
    )


def _sum(tallies: Iterable[Tally]) -> Tally:
    total = Tally()
    for tally in tallies:
        total.add(tally)
    return total


def _summed(curves: Iterable[Curve]) -> Curve:
    changes: dict[int, int] = {}
    for curve in curves:
        last = 0
        for step, value in curve:
            changes[step], last = changes.get(step, 0) + value - last, value
    summed: Curve = []
    total = 0
    for step in sorted(changes):
        total += changes[step]
        plot(summed, step, total)
    return summed


_MOVE_HIT_POINTS = (e.DamageTaken, e.Healed, e.MaxHpChanged, e.StatusChanged, e.CreatureLeft)


def statistics(timeline: Timeline, depth: int | None = None) -> Statistics:
    """Of the whole fight, or of its first `depth` entries. A step is an entry."""
    line = timeline.line[:depth]
    count = _Count(timeline.state_at(len(line)))
    start = timeline.header.start
    count.plot(start, 0, start.creatures)
    rounds = [(0, start.round)] if start.round else []
    turn, last, timed = start.turn, timeline.header.began, False
    for step, entry in enumerate(line, 1):
        moved = []
        for event in entry.events:
            count.event(event)
            if isinstance(event, _MOVE_HIT_POINTS):
                moved.append(event.who)
            elif type(event) is e.CreatureJoined:
                moved.append(event.combatant.id)
            elif type(event) is e.RoundStarted:
                rounds.append((step, event.round))
        if moved:
            count.plot(timeline.state_at(step), step, moved)
        now = _first_made(timeline, entry)
        if turn is not None and 0 <= now - last <= BREAK:
            tally = count.tally(turn)
            tally.seconds, tally.turns, timed = (
                round(tally.seconds + now - last, 1),
                tally.turns + (not timed),
                True,
            )
        last = now
        for event in entry.events:
            if type(event) is e.TurnStarted:
                turn, timed = event.who, event.resumed
            elif type(event) is e.FightEnded:
                turn = None
    return gather(len(line), rounds, count.entrants.values())


def _first_made(timeline: Timeline, entry: Entry) -> float:
    while entry.amends:
        entry = timeline.entries[entry.amends]
    return entry.time


class _Count:
    def __init__(self, end: State) -> None:
        fighters = [creature for creature in end.creatures.values() if not creature.owner]
        self.entrants = {
            fighter.id: Entrant(fighter.label, fighter.name, fighter.side) for fighter in fighters
        }
        # What a lair does is its owner's doing.
        self._tallies = {
            who: self.entrants[creature.owner or who].tally for who, creature in end.creatures.items()
        }
        self._nobody = Tally()

    def tally(self, who: int | None) -> Tally:
        return self._tallies.get(who or 0, self._nobody)

    def plot(self, state: State, step: int, moved: Iterable[int]) -> None:
        for who in moved:
            if entrant := self.entrants.get(who):
                creature = state.creatures[who]
                plot(entrant.hit_points, step, 0 if creature.left else creature.hp)

    def event(self, event: e.Event) -> None:
        if type(event) is e.Tested:
            self.tally(event.who).count_test(event.kind, event.faces, event.success, event.critical)
        elif type(event) is e.DamageTaken and not event.set:
            self.tally(event.who).taken += event.amount
            if event.source != event.who:
                self.tally(event.source).dealt += event.amount
        elif type(event) is e.Healed and not event.set:
            self.tally(event.who).healed += event.amount
            self.tally(event.source).healing += event.amount
        elif type(event) is e.StatusChanged and event.status == "dead" and event.by != event.who:
            self.tally(event.by).kills += 1
