"""How hard an encounter is by the XP budgets of SRD 5.2. SRD 5.1 has no such table."""

from collections.abc import Iterable
from typing import NamedTuple

from tracker.model.creature import Creature
from tracker.model.state import Side

GRADES = ("low", "moderate", "high")

# For one character of each level from 1 up, by grade.
_BUDGETS = (
    (50, 75, 100),
    (100, 150, 200),
    (150, 225, 400),
    (250, 375, 500),
    (500, 750, 1_100),
    (600, 1_000, 1_400),
    (750, 1_300, 1_700),
    (1_000, 1_700, 2_100),
    (1_300, 2_000, 2_600),
    (1_600, 2_300, 3_100),
    (1_900, 2_900, 4_100),
    (2_200, 3_700, 4_700),
    (2_600, 4_200, 5_400),
    (2_900, 4_900, 6_200),
    (3_300, 5_400, 7_800),
    (3_800, 6_100, 9_800),
    (4_500, 7_200, 11_700),
    (5_000, 8_700, 14_200),
    (5_500, 10_700, 17_200),
    (6_400, 13_200, 22_000),
)


class Difficulty(NamedTuple):
    xp: int
    budgets: tuple[int, ...]  # the party's, by grade
    unrated: int  # foes that have no XP

    @property
    def grade(self) -> str:
        """The lowest whose budget the foes do not go over."""
        within = (grade for grade, budget in zip(GRADES, self.budgets, strict=True) if self.xp <= budget)
        return next(within, "beyond high")


def difficulty(members: Iterable[tuple[Creature, Side]]) -> Difficulty | None:
    """None without a party, or without a foe that is worth XP. Allies count for neither side."""
    members = list(members)
    levels = [min(max(each.level, 1), len(_BUDGETS)) for each, side in members if side == "party"]
    worth = [each.xp for each, side in members if side == "foe"]
    if not (levels and any(worth)):
        return None
    budgets = tuple(map(sum, zip(*(_BUDGETS[level - 1] for level in levels), strict=True)))
    return Difficulty(sum(worth), budgets, worth.count(0))
