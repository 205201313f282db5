"""The chances of a d20 test, and of a contest."""

from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import Literal, NamedTuple

from tracker.analysis.odds.distributions import WITHIN_A_KEY, Chances, Unknowable, chances_of, summed
from tracker.dice import Expression, parse
from tracker.model.base import MAX_STAT
from tracker.model.commands import Contest
from tracker.model.element import Degree
from tracker.model.events import TestKind
from tracker.model.ruleset import Natural, RuleSet
from tracker.rules.d20 import stat_bonuses
from tracker.rules.d20.checks import contest_rank, contest_test, group_succeeds, tie_breakers
from tracker.rules.d20.setup import D20Test, Verdict, changed, verdict
from tracker.rules.elements.situation import Board

Certainty = Literal["always", "never", "unless 1", "only 20"]


class D20Chances(NamedTuple):
    """How a test is likely to go for whoever rolls it. `success` includes `critical`."""

    success: float
    critical: float = 0.0
    certainty: Certainty | None = None


class _Shape(NamedTuple):
    """All of a test that its chances hang on."""

    kind: TestKind
    naturals: Natural
    critical_from: int
    margin: int | None
    changes: tuple[tuple[str, Degree], ...]
    needed: int | None
    d20: Expression
    dice: tuple[tuple[str, str], ...]


def prospect(test: D20Test) -> D20Chances:
    return _reckoned(test)[1]


def verdict_chances(test: D20Test) -> Sequence[tuple[Verdict, float]]:
    return _reckoned(test)[0]


def _reckoned(test: D20Test) -> tuple[Sequence[tuple[Verdict, float]], D20Chances]:
    if test.ruling:
        result, _ = changed(test, (True, False, False))
        return [(result, 1.0)], D20Chances(1.0, result[1], "always")
    if test.fails_by or test.ruling is not None:
        return [((False, False, False), 1.0)], D20Chances(0.0, 0.0, "never")
    needed = None if test.target is None else test.target - stat_bonuses.total(test.terms)
    if needed is not None and test.least_total is not None and test.least_total >= (test.target or 0):
        if test.margin:
            raise Unknowable("The total is raised.")
        needed = -MAX_STAT  # any total will do
    return _rolled(
        _Shape(
            test.kind,
            test.naturals,
            test.critical_from,
            test.margin,
            test.changes,
            needed,
            test.d20,
            test.dice,
        )
    )


@lru_cache(maxsize=1024)
def _rolled(shape: _Shape) -> tuple[Sequence[tuple[Verdict, float]], D20Chances]:
    test = D20Test(
        None,
        shape.kind,
        "",
        (),
        shape.needed,
        shape.naturals,
        None,
        shape.critical_from,
        shape.margin,
        changes=shape.changes,
    )
    results: dict[Verdict, float] = {}
    succeeds_on: set[int] = set()
    fails_on: set[int] = set()
    for natural, total, chance in _throws(shape.d20, shape.dice):
        result, _ = changed(test, verdict(test, natural, total))
        results[result] = results.get(result, 0.0) + chance
        (succeeds_on if result[0] else fails_on).add(natural)
    successes = sum(chance for (success, _, _), chance in results.items() if success)
    criticals = sum(chance for (success, critical, _), chance in results.items() if success and critical)
    if not (fails_on and succeeds_on):
        odds = D20Chances(1.0, criticals, "always") if succeeds_on else D20Chances(0.0, 0.0, "never")
    else:
        odds = D20Chances(
            successes,
            criticals,
            "unless 1" if fails_on == {1} else "only 20" if succeeds_on == {20} else None,
        )
    return list(results.items()), odds


def _throws(d20: Expression, dice: tuple[tuple[str, str], ...]) -> list[tuple[int, int, float]]:
    """Each kept die, with the total of all the dice and the chance of both."""
    bonuses = chances_of(*(parse(text) for _, text in dice))
    if 60 * len(bonuses) > WITHIN_A_KEY:
        raise Unknowable("The bonus dice have too many results.")
    return [
        (natural, natural + bonus, chance * its_chance)
        for natural, chance in chances_of(d20).items()
        for bonus, its_chance in bonuses.items()
    ]


def group_chance(chances: Sequence[float]) -> float:
    """That a group check succeeds, from the chance of each member."""
    passing: Chances = {0: 1.0}
    for chance in chances:
        passing = summed(passing, {passed: p for passed, p in ((1, chance), (0, 1 - chance)) if p})
    enough = [chance for passed, chance in passing.items() if group_succeeds(passed, len(chances))]
    return 1.0 if len(enough) == len(passing) else sum(enough)


def contest_chances(board: Board, command: Contest) -> list[float]:
    """The chance that each contestant wins. What is left of 1 is a tie."""
    standings = [
        {
            (rank, breaker): chance
            for rank, chance in _ranks(
                board.rules, contest_test(board, board.state.creatures[who], attempt)
            ).items()
        }
        for (who, attempt), breaker in zip(command.contestants, tie_breakers(board, command), strict=True)
    ]

    def beats_all(own: object, standing: tuple[tuple[int, ...], int]) -> float:
        rivals = (rival for rival in standings if rival is not own)
        return prod(sum(chance for other, chance in rival.items() if other < standing) for rival in rivals)

    return [sum(chance * beats_all(own, standing) for standing, chance in own.items()) for own in standings]


def _ranks(rules: RuleSet, test: D20Test) -> dict[tuple[int, ...], float]:
    if test.fails_by or test.ruling is not None:
        return {contest_rank(rules, total=None, success=bool(test.ruling), critical=False, fumble=False): 1.0}
    ranks: dict[tuple[int, ...], float] = {}
    flat = stat_bonuses.total(test.terms)
    for natural, total, chance in _throws(test.d20, test.dice):
        rank = contest_rank(rules, total + flat, *verdict(test, natural, total + flat))
        ranks[rank] = ranks.get(rank, 0.0) + chance
    return ranks
