"""Rolling a d20 test, with the amendments that bear on it."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from tracker.dice import Roll, RollNeeded, parse
from tracker.errors import Refused
from tracker.model.amendments import Adjust, Overrule, ResistLegendarily
from tracker.model.commands import NO_MODS, Mods
from tracker.model.events import Decision, Term, Tested
from tracker.model.state import LEGENDARY_RESISTANCE, Combatant
from tracker.rules.actions.resources import spend, use_traits
from tracker.rules.context import Arguments, Context
from tracker.rules.d20.setup import BY_THE_GM, D20Test, changed, verdict
from tracker.rules.effects.lifecycle import use_up
from tracker.rules.elements.index import index_of
from tracker.rules.elements.remembering import remember
from tracker.rules.elements.situation import Board, Occasion

_D20 = parse("1d20")


class RolledTest(Struct, gc=False):
    """A test whose d20 is on the table. An area throws all its d20s before any other die."""

    test: D20Test
    key: str
    roll: Roll | None
    occasion: Occasion  # its own, which `conclude` completes with the result


def adjusted(fight: Context, key: str, mods: Mods) -> Mods:
    """The command's circumstances, with what the GM has added to this test since."""
    if fight.amendments:
        for amendment in fight.amended(Adjust, key):
            mods = merged(mods, amendment.mods)
    return mods


def merged(first: Mods, second: Mods) -> Mods:
    given = {
        name: value
        for name in Mods.__struct_fields__
        if (value := getattr(second, name)) != getattr(NO_MODS, name)
    }
    given["bonuses"] = first.bonuses + second.bonuses
    given["options"] = tuple(dict.fromkeys(first.options + second.options))
    return replace(first, **given)


def own_test(
    set_up: Callable[[Board, Combatant, *Arguments], D20Test], board: Board, who: Combatant, *more: *Arguments
) -> D20Test:
    """A test in which no other creature has a part, as it is remembered for like creatures."""
    known, key = index_of(board.rules, who).known, (set_up, more)
    test: D20Test = known.get(key) or remember(board, known, key, set_up, board, who, *more)
    return replace(test, who=who.id)


def throw(fight: Context, test: D20Test, key: str, occasion: Occasion) -> RolledTest:
    if fight.boosted:
        fight.end_boosts()
    if test.fails_by or test.ruling is not None or fight.chances:
        return RolledTest(test, key, None, occasion)
    try:
        is_bare = not (test.advantage or test.disadvantage or test.reroll or test.least)
        roll = fight.dice.roll(_D20 if is_bare else test.d20, key, test.who)
    except RollNeeded as needed:
        needed.target, needed.modifier = test.target, sum(term.value for term in test.terms)
        raise
    return RolledTest(test, key, _again(fight, test, key, roll) if test.again else roll, occasion)


def _again(fight: Context, test: D20Test, key: str, first: Roll) -> Roll:
    """The lower die is rolled anew."""
    new = fight.roll("1d20", f"{key.partition('/')[0]}.again", test.who, "roll", test.again)
    if len(first.faces) != 2 or not new.faces:
        return new
    faces = max(first.faces), new.total
    return Roll(first.dice, faces, max(faces) if test.edge > 0 else min(faces))


def judge(fight: Context, thrown: RolledTest) -> Tested:
    """Roll the bonus dice and give the verdict. `conclude` logs it."""
    test, roll = thrown.test, thrown.roll
    if roll is None or test.dice or not roll.faces:
        return _judged(fight, thrown)
    if (like := test.results.get(roll.total)) is None:
        like = test.results[roll.total] = _judged(fight, thrown)
    return replace(like, key=thrown.key, who=test.who, against=test.against, faces=roll.faces)


def _judged(fight: Context, thrown: RolledTest) -> Tested:
    test, key, roll = thrown.test, thrown.key, thrown.roll
    decision: Decision | None = None
    natural = total = None
    note = ""
    if roll is not None:
        if roll.faces:
            natural = roll.total
        else:
            decision = "announced"
            _keep_only_amendments(fight, test, key)
        if test.dice:
            _roll_bonuses(fight, test, key)
        total = roll.total
        for term in test.terms:
            total += term.value
        if test.least_total is not None and total < test.least_total:
            test.terms += (Term("least total", test.least_total - total),)
            total = test.least_total
        result = verdict(test, natural, total)
        is_shifted = test.naturals == "shifts" and natural in (1, 20) and result != verdict(test, None, total)
        if test.changes:
            result, note = changed(test, result)
        if is_shifted:
            note = ", ".join(filter(None, (f"natural {natural}", note)))
    elif test.ruling is None and not test.fails_by and fight.chances:
        result = fight.chances.verdict(test, thrown.occasion)
    else:
        if fight.chances:
            fight.chances.verdict(test, thrown.occasion)
        decision = "automatic" if test.ruling is None else "ruled"
        result, note = changed(test, (True, False, False)) if test.ruling else ((False, False, False), "")
        note = test.fails_by if test.ruling is None else note
        test.terms = ()
        if not (test.kind == "attack" and test.ruling):  # a hit may do more for having had advantage
            test.advantage = test.disadvantage = ()
    success, critical, fumble = result
    return Tested(
        key,
        test.who,
        test.kind,
        test.name,
        roll.faces if roll else (),
        natural,
        test.terms,
        total,
        test.target,
        success,
        critical,
        fumble,
        test.against,
        test.advantage,
        test.disadvantage,
        test.target_terms,
        decision,
        test.cause,
        note,
    )


def _roll_bonuses(fight: Context, test: D20Test, key: str) -> None:
    causes: list[str] = []
    for cause, dice in test.dice:
        bonus_key = f"{key} bonus#{cause}{causes.count(cause)}"
        causes.append(cause)
        bonus = fight.dice.roll(parse(dice), bonus_key, test.who)
        test.terms += (Term(cause, bonus.total, bonus, bonus_key),)


def _keep_only_amendments(fight: Context, test: D20Test, key: str) -> None:
    """An announced total already has every modifier that was known when it was rolled."""
    test.terms = test.dice = ()
    for cause, amount in test.unknown:
        if cause != test.again:  # the total is that of the new roll
            test.add_bonus(cause, amount)
    for bonus in adjusted(fight, key, NO_MODS).bonuses:
        test.add_bonus(BY_THE_GM, bonus)


def conclude(fight: Context, thrown: RolledTest, tested: Tested | None = None) -> Tested:
    """Let the GM's word replace the verdict, and log the test. `tested` is that verdict, if it is known."""
    test, occasion, legendary = thrown.test, thrown.occasion, False
    tested = tested or judge(fight, thrown)
    if fight.amendments:
        tested, legendary = _amended(fight, test, tested)
    occasion.test = tested
    occasion.critical = tested.critical and tested.success is True
    fight.emit(tested, occasion)
    if legendary and tested.who:
        spend(fight, tested.who, LEGENDARY_RESISTANCE)
    if test.used and tested.kind != "passive" and tested.decision != "ruled":
        for bearer, borne in test.used:
            if tested.decision != "automatic" or borne.cause == test.fails_by:
                use_up(fight, bearer, (borne,))
    return tested


def _amended(fight: Context, test: D20Test, tested: Tested) -> tuple[Tested, bool]:
    """The verdict that stands, and whether it takes a Legendary Resistance."""
    legendary = False
    for amendment in fight.amendments:
        if amendment.key != tested.key:
            continue
        if isinstance(amendment, Overrule):
            tested = _forced(tested, test, amendment.success, "overruled")
            if amendment.setback is not None:
                tested = replace(tested, decision="setback", note=amendment.setback)
        elif isinstance(amendment, ResistLegendarily) and not tested.success:
            if tested.kind != "save":
                raise Refused("Legendary Resistance works only on a failed save.")
            tested, legendary = _forced(tested, test, True, "legendary"), True
        elif isinstance(amendment, Adjust) and test.who and test.kind != "attack":
            use_traits(fight, fight[test.who], amendment.mods.options, None, hit=True)
    return tested, legendary


def _forced(tested: Tested, test: D20Test, success: bool, decision: Decision) -> Tested:
    """The GM's word says whether it succeeds. How well is still up to the dice and the elements."""
    critical, note = success and tested.critical, ""
    if success:
        (still, raised, _), cause = changed(test, (True, False, False))
        critical, note = (True, cause) if still and raised else (critical, "")
    return replace(
        tested,
        success=success,
        critical=critical,
        fumble=tested.fumble and not success,
        decision=decision,
        note=note,
    )
