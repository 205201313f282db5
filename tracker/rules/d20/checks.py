"""Checks by one creature or a group, passive tests and contests."""

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.model.commands import Attempt, CallCheck, Contest, Overrule
from tracker.model.events import GroupChecked, Tested
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.rules.context import Context
from tracker.rules.d20 import stat_bonuses
from tracker.rules.d20.rolling import RolledTest, adjusted, conclude, judge, throw
from tracker.rules.d20.setup import D20Test, check_test, check_typed_dc, passive_terms


def _set_up(fight: Context, who: int, attempt: Attempt) -> tuple[Attempt, str]:
    """The attempt with what the GM has added since, and its key."""
    key = f"check/{who}/{attempt.skill or attempt.attribute} check"
    return replace(attempt, mods=adjusted(fight, key, attempt.mods)), key


def call_check(fight: Context, command: CallCheck) -> None:
    check_typed_dc(fight.rules, command.dc)
    tests = []
    for who in fight.living(command.targets):
        attempt, key = _set_up(fight, who, command.attempt)
        tests.append((check_test(fight.rules, fight[who], attempt, command.dc), key))
    if command.passive:
        results = [conclude(fight, _passive(fight, *each)) for each in tests]
    else:
        throws = [throw(fight, *each) for each in tests]
        results = [conclude(fight, judge(fight, each)) for each in throws]
    if len(results) > 1 and command.dc is not None and not command.passive:
        passed = sum(bool(each.success) for each in results)
        fight.emit(GroupChecked(passed, len(results), group_succeeds(passed, len(results))))


def group_succeeds(passed: int, of: int) -> bool:
    return 2 * passed >= of


def _passive(fight: Context, test: D20Test, key: str) -> Tested:
    test.kind = "passive"
    if test.fails_by or test.ruling is not None:
        return judge(fight, RolledTest(test, key, None))
    terms = passive_terms(fight.rules, test)
    total = stat_bonuses.total(terms)
    success = None if test.target is None else total >= test.target
    return Tested(
        key,
        test.who,
        "passive",
        test.name,
        (),
        None,
        terms,
        total,
        test.target,
        success,
        advantage=test.advantage,
        disadvantage=test.disadvantage,
    )


def contest(fight: Context, command: Contest) -> None:
    rules = fight.rules
    if command.first == command.second:
        raise Refused("A contest takes two creatures.")
    sides = [(command.first, command.first_attempt), (command.second, command.second_attempt)]
    throws = []
    for (who, attempt), rival in zip(sides, (command.second, command.first), strict=True):
        fight.living([who])
        attempt, key = _set_up(fight, who, attempt)
        test = contest_test(rules, fight[who], attempt)
        test.against = rival
        throws.append(throw(fight, test, key))
    results = [judge(fight, each) for each in throws]
    ranks = [_rank(fight, each) for each in results]
    narrowly = ranks[0] == ranks[1]
    if narrowly:
        ranks = [(each,) for each in tie_breakers(rules, fight.state, command)]
    for tested, own, rival_rank in zip(results, ranks, ranks[::-1], strict=True):
        tested = replace(tested, success=None if own == rival_rank else own > rival_rank)
        if narrowly and tested.success:
            tested = replace(tested, decision="setback", note="won the tie")
        conclude(fight, tested)


def contest_test(rules: RuleSet, who: Combatant, attempt: Attempt) -> D20Test:
    test = check_test(rules, who, attempt, None)
    if rules.contest_naturals == "nothing":
        test.naturals = "nothing"
    return test


def tie_breakers(rules: RuleSet, state: State, command: Contest) -> list[int]:
    """What each side has to settle a tie with."""
    if rules.contest_tie != "higher_attribute":
        return [0, 0]
    sides = [(command.first, command.first_attempt), (command.second, command.second_attempt)]
    return [
        stat_bonuses.attribute_modifier(
            rules, state.creatures[who].creature, stat_bonuses.check_attribute(rules, attempt)
        )
        for who, attempt in sides
    ]


def contest_rank(
    rules: RuleSet, total: int | None, success: bool | None, critical: bool, fumble: bool
) -> tuple[int, ...]:
    """A result without dice comes first, then a natural 20 or 1 where it decides, then the total."""
    decides = rules.contest_naturals == rules.naturals.check == "decides"
    return 0 if total is not None else 1 if success else -1, critical - fumble if decides else 0, total or 0


def _rank(fight: Context, tested: Tested) -> tuple[int, ...]:
    """The GM's latest word comes before all else."""
    word, *rest = contest_rank(fight.rules, tested.total, tested.success, tested.critical, tested.fumble)
    for index, amendment in enumerate(fight.amendments, 2):
        if isinstance(amendment, Overrule) and amendment.key == tested.key:
            word = index if amendment.success else -index
    return word, *rest
