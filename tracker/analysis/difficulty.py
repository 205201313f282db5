"""How hard an encounter is: by the rule set's XP budgets or, where those cannot say, by a forecast."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Side
from tracker.rules.turns.victory import worth

if TYPE_CHECKING:
    from tracker.analysis.forecast.tally import Tally


class Difficulty(NamedTuple):
    xp: int
    budgets: dict[str, int]  # the party's, by grade
    unrated: int  # foes that have no XP

    @property
    def grade(self) -> str:
        """The lowest whose budget the foes do not go over."""
        within = (grade for grade, budget in self.budgets.items() if self.xp <= budget)
        return next(within, f"beyond {[*self.budgets][-1]}")


def difficulty(rules: RuleSet, members: Iterable[tuple[Creature, Side]]) -> Difficulty | None:
    """None without budgets, a party, or a foe that is worth XP. Allies count for neither side."""
    members = list(members)
    levels = [max(creature.level, 1) for creature, side in members if side == "party"]
    prices = [worth(rules, creature, levels) for creature, side in members if side == "foe"]
    if not (rules.xp_budgets and levels and any(prices)):
        return None
    budgets = {
        grade: sum(by_level[min(level, len(by_level)) - 1] for level in levels)
        + rules.xp_offsets.get(grade, 0)
        for grade, by_level in rules.xp_budgets.items()
    }
    return Difficulty(sum(prices), budgets, prices.count(0))


def forecast_grade(tally: "Tally") -> str:
    """By how often the party fails to win, and how often one of it drops."""
    lost, dropped = 1 - tally.party_wins / tally.fights, tally.anyone_drops / tally.fights
    if lost >= 0.25:
        return "deadly"
    if lost >= 0.05 or dropped >= 0.6:
        return "high"
    return "moderate" if dropped >= 0.2 else "low"
