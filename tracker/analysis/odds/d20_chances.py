"""The chances of a d20 test, and of a contest."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from tracker.analysis.odds.distributions import WITHIN_A_KEY, Chances, Unknowable, chances_of, summed
from tracker.dice import parse
from tracker.model.commands import Contest
from tracker.model.events import TestKind
from tracker.model.ruleset import Natural, RuleSet
from tracker.model.state import State
from tracker.rules.d20 import stat_bonuses
from tracker.rules.d20.checks import contest_rank, contest_test, group_succeeds, tie_breakers
from tracker.rules.d20.rolling import D20S
from tracker.rules.d20.setup import D20Test, verdict

Certainty = Literal["always", "never", "unless 1", "only 20"]


class D20Chances(NamedTuple):
    """How a test is likely to go for whoever rolls it. `success` includes `critical`."""

    success: float
    critical: float = 0.0
    certainty: Certainty | None = None


def prospect(test: D20Test) -> D20Chances:
    if test.fails_by or test.ruling is not None:
        return (
            D20Chances(1.0, bool(test.critical_by), "always")
            if test.ruling
            else D20Chances(0.0, 0.0, "never")
        )
    needed = None if test.target is None else test.target - stat_bonuses.total(test.terms)
    return _prospect(
        test.kind, test.naturals, test.critical_from, test.critical_by, needed, test.edge, test.dice
    )


@lru_cache(maxsize=1024)
def _prospect(
    kind: TestKind,
    naturals: Natural,
    critical_from: int,
    critical_by: str,
    needed: int | None,
    edge: int,
    dice: tuple[tuple[str, str], ...],
) -> D20Chances:
    test = D20Test(None, kind, "", (), needed, naturals, None, critical_from, critical_by=critical_by)
    successes = criticals = 0.0
    succeeds_on: set[int] = set()
    fails_on: set[int] = set()
    for natural, total, chance in _throws(edge, dice):
        success, critical, _ = verdict(test, natural, total)
        (succeeds_on if success else fails_on).add(natural)
        if success:
            successes += chance
            criticals += chance * critical
    if not fails_on:
        return D20Chances(1.0, criticals, "always")
    if not succeeds_on:
        return D20Chances(0.0, 0.0, "never")
    return D20Chances(
        successes, criticals, "unless 1" if fails_on == {1} else "only 20" if succeeds_on == {20} else None
    )


def _throws(edge: int, dice: tuple[tuple[str, str], ...]) -> list[tuple[int, int, float]]:
    """Each kept die, with the total of all the dice and the chance of both."""
    bonuses = chances_of(*(parse(each) for _, each in dice))
    if 60 * len(bonuses) > WITHIN_A_KEY:
        raise Unknowable("The bonus dice have too many results.")
    return [
        (natural, natural + bonus, chance * its_chance)
        for natural, chance in chances_of(D20S[edge]).items()
        for bonus, its_chance in bonuses.items()
    ]


def group_chance(chances: Sequence[float]) -> float:
    """That a group check succeeds, from the chance of each member."""
    passing: Chances = {0: 1.0}
    for chance in chances:
        passing = summed(passing, {passed: p for passed, p in ((1, chance), (0, 1 - chance)) if p})
    enough = [chance for passed, chance in passing.items() if group_succeeds(passed, len(chances))]
    return 1.0 if len(enough) == len(passing) else sum(enough)


def contest_chances(rules: RuleSet, state: State, command: Contest) -> tuple[float, float, float]:
    """That the first wins, that it is a tie, and that the second wins."""
    first = _ranks(rules, contest_test(rules, state.creatures[command.first], command.first_attempt))
    second = _ranks(rules, contest_test(rules, state.creatures[command.second], command.second_attempt))
    own, rival = tie_breakers(rules, state, command)
    results = [0.0, 0.0, 0.0]
    for rank, chance in first.items():
        for other, its_chance in second.items():
            ours, theirs = (rank, own), (other, rival)
            results[0 if ours > theirs else 1 if ours == theirs else 2] += chance * its_chance
    return results[0], results[1], results[2]


def _ranks(rules: RuleSet, test: D20Test) -> dict[tuple[int, ...], float]:
    if test.fails_by or test.ruling is not None:
        return {contest_rank(rules, None, bool(test.ruling), False, False): 1.0}
    ranks: dict[tuple[int, ...], float] = {}
    flat = stat_bonuses.total(test.terms)
    for natural, total, chance in _throws(test.edge, test.dice):
        rank = contest_rank(rules, total + flat, *verdict(test, natural, total + flat))
        ranks[rank] = ranks.get(rank, 0.0) + chance
    return ranks
