"""Rolling a d20 test, with the amendments that bear on it."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import asdict, replace

from tracker.dice import Roll, parse
from tracker.errors import Refused
from tracker.model.commands import NO_MODS, Adjust, Mods, Overrule, ResistLegendarily
from tracker.model.events import Decision, Term, Tested
from tracker.model.state import LEGENDARY_RESISTANCE
from tracker.rules.actions.resources import spend
from tracker.rules.context import Context
from tracker.rules.d20.setup import BY_THE_GM, D20Test, save_test, verdict
from tracker.rules.effects.lifecycle import end_effects

D20S = {0: parse("1d20"), 1: parse("2d20kh1"), -1: parse("2d20kl1")}  # by `D20Test.edge`


class RolledTest(Struct, gc=False):
    """A test whose d20 is on the table. An area throws all its d20s before any other die."""

    test: D20Test
    key: str
    roll: Roll | None


def adjusted(fight: Context, key: str, mods: Mods) -> Mods:
    """The command's circumstances, with what the GM has added to this test since."""
    if fight.amendments:
        for amendment in fight.amended(Adjust, key):
            mods = merged(mods, amendment.mods)
    return mods


def merged(first: Mods, second: Mods) -> Mods:
    given = {name: value for name, value in asdict(second).items() if value != getattr(NO_MODS, name)}
    given["bonuses"] = first.bonuses + second.bonuses
    given["options"] = tuple(dict.fromkeys(first.options + second.options))
    return replace(first, **given)


def throw(fight: Context, test: D20Test, key: str) -> RolledTest:
    if test.fails_by or test.ruling is not None:
        return RolledTest(test, key, None)
    dice = D20S[test.edge if test.advantage or test.disadvantage else 0]
    return RolledTest(test, key, fight.dice.roll(dice, key, test.who))


def judge(fight: Context, thrown: RolledTest) -> Tested:
    """Roll the bonus dice and give the verdict. The caller emits it."""
    test, key, roll = thrown.test, thrown.key, thrown.roll
    decision: Decision | None = None
    natural = total = None
    success: bool | None
    note = ""
    if roll is None:
        success, critical, fumble = bool(test.ruling), bool(test.ruling and test.critical_by), False
        decision, note = ("automatic", test.fails_by) if test.ruling is None else ("ruled", "")
        test.terms = test.advantage = test.disadvantage = ()
    else:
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
        success, critical, fumble = verdict(test, natural, total)
    if critical and test.critical_by:
        note = test.critical_by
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
    for bonus in adjusted(fight, key, NO_MODS).bonuses:
        test.add_bonus(BY_THE_GM, bonus)


def conclude(fight: Context, tested: Tested, critical_by: str = "") -> Tested:
    """Let the GM's word replace the verdict, and log the test."""
    legendary = False
    for amendment in fight.amendments:
        if amendment.key != tested.key:
            continue
        if isinstance(amendment, Overrule):
            tested = _forced(tested, amendment.success, "overruled", critical_by)
            if amendment.setback is not None:
                tested = replace(tested, decision="setback", note=amendment.setback)
        elif isinstance(amendment, ResistLegendarily) and not tested.success:
            if tested.kind != "save":
                raise Refused("Legendary Resistance works only on a failed save.")
            tested, legendary = _forced(tested, True, "legendary", ""), True
    fight.events.append(tested)
    if legendary and tested.who:
        spend(fight, tested.who, LEGENDARY_RESISTANCE)
    if fight.state.effects_made and tested.kind != "passive":
        use_up(fight, tested)
    return tested


def use_up(fight: Context, test: Tested | D20Test, bonuses: Iterable[str] = ()) -> None:
    """End the effects that were good for one test, if this was it. `bonuses` are those not yet rolled."""
    for who, attacked in ((test.who, False), (test.against if test.kind == "attack" else None, True)):
        for effect in fight.state.creatures[who].effects if who else ():
            for modifier in effect.modifiers:
                if who and modifier.once and ("attacked" in modifier.on) == attacked:
                    sources = (term.source for term in test.terms)
                    if effect.name in (*test.advantage, *test.disadvantage, *sources, *bonuses):
                        end_effects(fight, who, effect.__eq__, "used")


def _forced(tested: Tested, success: bool, decision: Decision, critical_by: str) -> Tested:
    critical = success and (tested.critical or bool(critical_by))
    return replace(
        tested,
        success=success,
        critical=critical,
        fumble=tested.fumble and not success,
        decision=decision,
        note=critical_by if critical else "",
    )


def make_test(fight: Context, test: D20Test, key: str) -> Tested:
    return conclude(fight, judge(fight, throw(fight, test, key)), test.critical_by)


def make_save(
    fight: Context, step: str, who: int, save: str, dc: int, cause: str, *, magical: bool = False
) -> bool:
    """A save that the rules call for by themselves."""
    key = f"{step}/{who}/{cause} save"
    test = save_test(
        fight.rules, fight[who], save, dc, adjusted(fight, key, NO_MODS), magical=magical, cause=cause
    )
    return bool(make_test(fight, test, key).success)
