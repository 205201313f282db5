"""Fights added up, in whole numbers, so that the order of adding changes nothing."""

from math import sqrt
from typing import NamedTuple

from msgspec import Struct

from tracker.model.state import Side

_Z = 1.96  # margins hold 95% of the time


class Estimate(NamedTuple):
    value: float
    margin: float


class Fate(Struct, array_like=True):
    """What became of one creature, over the fights that it took part in."""

    label: str
    name: str
    side: Side
    fights: int = 0
    down: int = 0  # at any time
    dead: int = 0
    hp: int = 0
    hp_squared: int = 0
    max_hp: int = 0

    def add(self, other: "Fate") -> None:
        for field in ("fights", "down", "dead", "hp", "hp_squared", "max_hp"):
            setattr(self, field, getattr(self, field) + getattr(other, field))

    @property
    def hp_left(self) -> Estimate:
        return mean_of(self.hp, self.hp_squared, self.fights)


class Tally(Struct):
    fights: int = 0
    attacks: int = 0  # attack rolls; one that is resolved again for a reaction counts once
    party_wins: int = 0
    foes_win: int = 0
    stalemates: int = 0
    anyone_drops: int = 0  # of the party
    anyone_dies: int = 0
    all_drop: int = 0
    all_die: int = 0
    rounds: dict[int, int] = {}  # -> the fights that took so many
    fates: dict[int, Fate] = {}  # by id
    used: set[tuple[str, str]] = set()  # the names of a creature and of an action that it took
    began: float = 0.0  # when its first fight began and its last ended, by the clock
    ended: float = 0.0

    def add(self, other: "Tally") -> None:
        if not other.fights:
            return
        self.began = min(self.began, other.began) if self.fights else other.began
        self.ended = max(self.ended, other.ended)
        for field in self.__struct_fields__:
            if type(count := getattr(other, field)) is int:
                setattr(self, field, getattr(self, field) + count)
        for rounds, count in other.rounds.items():
            self.rounds[rounds] = self.rounds.get(rounds, 0) + count
        for who, fate in other.fates.items():
            self.fates.setdefault(who, Fate(fate.label, fate.name, fate.side)).add(fate)
        self.used |= other.used

    @property
    def seconds(self) -> float:
        return self.ended - self.began

    @property
    def mean_rounds(self) -> Estimate:
        total, squares = (
            sum(rounds**power * count for rounds, count in self.rounds.items()) for power in (1, 2)
        )
        return mean_of(total, squares, self.fights)


def share_of(count: int, fights: int) -> Estimate:
    """The margin reaches the farther end of Wilson's interval, so it is not 0 for what has never happened."""
    share, weight = count / fights, _Z**2 / fights
    centre = (share + weight / 2) / (1 + weight)
    reach = sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return Estimate(share, abs(centre - share) + reach)


def mean_of(total: int, squares: int, count: int) -> Estimate:
    variance = (count * squares - total**2) / (count * max(count - 1, 1))
    return Estimate(total / count, _Z * sqrt(variance / count))
