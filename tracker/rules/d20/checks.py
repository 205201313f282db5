"""Checks by one creature or a group, passive tests and contests."""

from collections.abc import Sequence

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.model.action import FLAT, Action
from tracker.model.amendments import Overrule
from tracker.model.commands import NO_MODS, Attempt, CallCheck, Contest, Escape, Mods
from tracker.model.events import GroupChecked, Tested
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant
from tracker.rules.actions.economy import count_attack, take_actions
from tracker.rules.context import Context
from tracker.rules.d20 import stat_bonuses
from tracker.rules.d20.rolling import RolledTest, adjusted, conclude, judge, throw
from tracker.rules.d20.setup import D20Test, check_occasion, check_test, check_typed_dc, passive_terms
from tracker.rules.effects.lifecycle import end_effects
from tracker.rules.elements.situation import Board, Occasion


def _set_up(
    fight: Context,
    who: int,
    attempt: Attempt,
    path: str = "check",
    *,
    rolled: bool = True,
    action: Action | None = None,
) -> tuple[Attempt, str, Occasion]:
    """The attempt with what the GM has added since, its key, and its occasion."""
    key = f"{path}/{who}/{attempt.skill or attempt.attribute} check"
    occasion = replace(check_occasion(fight.rules, attempt), path=path)
    if action:
        occasion.action, occasion.qualities = action, action.qualities
    if rolled:
        fight.interrupt("before_test", who, None, occasion)
    return replace(attempt, mods=adjusted(fight, key, attempt.mods)), key, occasion


def call_check(fight: Context, command: CallCheck) -> None:
    check_typed_dc(fight.rules, command.dc)
    throws = []
    for who in fight.living(command.targets):
        attempt, key, occasion = _set_up(fight, who, command.attempt, rolled=not command.passive)
        test = check_test(fight, fight[who], attempt, command.dc)
        throws.append(
            RolledTest(test, key, None, occasion) if command.passive else throw(fight, test, key, occasion)
        )
    results = [
        conclude(fight, thrown, _passive(fight, thrown) if command.passive else None) for thrown in throws
    ]
    if len(results) > 1 and command.dc is not None and not command.passive:
        passed = sum(bool(tested.success) for tested in results)
        fight.emit(GroupChecked(passed, len(results), group_succeeds(passed, len(results))))


def make_check(
    fight: Context,
    who: int,
    names: Sequence[str],
    dc: int | None,
    path: str,
    *,
    cause: str,
    action: Action | None = None,
    mods: Mods = NO_MODS,
    against: int | None = None,
    is_attack: bool = False,
    graded: bool = False,
) -> Occasion:
    """With the best of these skills and attributes. A flat check has four degrees only if it is `graded`.

    Of another game's words, the rule set's way to escape stands in.
    """
    rules = fight.rules
    words = [rules.borrowed_attributes.get(name, name) for name in names]
    known = [word for word in words if word in rules.skills or word in rules.attributes]

    def worth(attempt: Attempt) -> int:
        occasion = replace(check_occasion(rules, attempt), action=action)
        return stat_bonuses.total(passive_terms(rules, check_test(fight, fight[who], attempt, dc, occasion)))

    attempts = [
        Attempt(word, "", mods) if word in rules.skills else Attempt("", word, mods)
        for word in known or rules.escape_skills or (rules.melee,)
    ]
    best = Attempt(FLAT) if FLAT in names else max(attempts, key=worth)
    attempt, key, occasion = _set_up(fight, who, best, path, action=action)
    occasion.is_attack = is_attack
    test = check_test(fight, fight[who], attempt, dc, occasion, fight[against] if against else None)
    test.cause = cause
    if graded:
        test.naturals, test.margin = rules.naturals.check, rules.critical_margin
    conclude(fight, throw(fight, test, key, occasion))
    if is_attack:
        count_attack(fight, who, against, occasion)
    return occasion


def escape(fight: Context, command: Escape) -> None:
    (who,) = fight.living([command.who])
    holds = [
        effect
        for effect in fight[who].effects
        if effect.escape is not None and command.name in ("", effect.name)
    ]
    if not holds:
        raise Refused(f"Nothing with an escape DC holds {fight[who].label}. Use check, and then clear.")
    hold = holds[0]
    (checker,) = fight.living([command.by or who])
    tested = make_check(
        fight,
        checker,
        hold.escape_with,
        hold.escape or 0,
        "check",
        cause=f"to escape {hold.name}" if checker == who else f"to free {fight[who].label}",
        action=Action("escape", tags=() if checker == who else (f"freeing the {hold.name.lower()}",)),
        mods=command.mods,
        is_attack=bool(fight.rules.actions_a_turn),
    ).test
    take_actions(fight, checker, 1)
    if tested and tested.success:
        end_effects(fight, who, hold.__eq__, "escaped")


def group_succeeds(passed: int, of: int) -> bool:
    return 2 * passed >= of


def _passive(fight: Context, thrown: RolledTest) -> Tested:
    test = thrown.test
    test.kind = "passive"
    if test.fails_by or test.ruling is not None:
        return judge(fight, thrown)
    terms = passive_terms(fight.rules, test)
    total = stat_bonuses.total(terms)
    return Tested(
        key=thrown.key,
        who=test.who,
        kind="passive",
        name=test.name,
        faces=(),
        natural=None,
        terms=terms,
        total=total,
        target=test.target,
        success=None if test.target is None else total >= test.target,
        advantage=test.advantage,
        disadvantage=test.disadvantage,
    )


def contest(fight: Context, command: Contest) -> None:
    """The highest wins. Those who tie for it neither win nor lose."""
    contestants = [who for who, _ in command.contestants]
    if len(contestants) < 2 or len(set(contestants)) < len(contestants):
        raise Refused("A contest takes two or more creatures, each once.")
    throws = []
    for who, attempt in command.contestants:
        fight.living([who])
        attempt, key, occasion = _set_up(fight, who, attempt)
        test = contest_test(fight, fight[who], attempt)
        if len(contestants) == 2:
            test.against = sum(contestants) - who
        throws.append(throw(fight, test, key, occasion))
    results = [judge(fight, thrown) for thrown in throws]
    ranks = [_rank(fight, tested) for tested in results]
    standings = list(zip(ranks, tie_breakers(fight, command), strict=True))
    best = max(standings)
    shared, narrowly = standings.count(best) > 1, ranks.count(best[0]) > 1
    for thrown, tested, standing in zip(throws, results, standings, strict=True):
        tested = replace(
            tested, success=None if standing == best and shared else standing == best, contest=True
        )
        if narrowly and tested.success:
            tested = replace(tested, decision="setback", note="won the tie")
        conclude(fight, thrown, tested)


def contest_test(board: Board, who: Combatant, attempt: Attempt) -> D20Test:
    test = check_test(board, who, attempt, None)
    if board.rules.contest_naturals == "nothing":
        test.naturals = "nothing"
    return test


def tie_breakers(board: Board, command: Contest) -> Sequence[int]:
    """What each has to settle a tie with."""
    rules = board.rules
    if rules.contest_tie != "higher_attribute":
        return [0] * len(command.contestants)
    return [
        stat_bonuses.attribute_modifier(
            rules, board.state.creatures[who].creature, stat_bonuses.check_attribute(rules, attempt)
        )
        for who, attempt in command.contestants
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
