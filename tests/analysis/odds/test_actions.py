"""Exact odds against every way that the real resolver's dice can fall."""

import pytest
from msgspec.structs import replace

from tests.analysis.odds.enumeration import outcomes
from tests.table import Table
from tracker.analysis.odds.actions import action_outlook, save_outlook
from tracker.analysis.odds.d20_chances import contest_chances, group_chance, prospect
from tracker.commands import parse
from tracker.model import events as e
from tracker.model.action import Action, AddEffect, Attack, Damage, DamagePart, Duration, Save, Upcast, Use
from tracker.model.commands import CallSave, Mods, UseAction
from tracker.model.creature import Creature, Trait
from tracker.model.element import Modifier
from tracker.model.state import Recruit
from tracker.rules.d20.setup import check_test
from tracker.rules.elements.situation import Board

CUT, BURN = DamagePart("1d2+1", "slashing"), DamagePart("1d3", "fire")
BLESSED = Modifier("bonus", on=("attack",), amount="1d2")
GLOW = AddEffect("glow", elements=(Modifier("advantage", on=("attacked",), once=True),))
HERO = Creature(
    "Ana",
    15,
    30,
    slots=(1, 1),
    actions=(
        Action("sword", (Attack(5, damage=(CUT, BURN)),)),
        Action("knife", (Attack(5, damage=(CUT,)),)),
        Action("feeble", (Attack(5, damage=(DamagePart("1d4-2"), DamagePart("2", when="advantage"))),)),
        Action("twice", (Use("knife", 2),)),
        Action("trip", (Attack(5, damage=(DamagePart("1"),), hit=(AddEffect("prone"),)),)),
        Action("trip and stab", (Use("trip"), Use("knife"))),
        Action("rays", (Attack(5, damage=(DamagePart("2"),), times=2, hit=(GLOW,)),)),
        Action("sting", (Attack(5, damage=(CUT,), hit=(Save("con", 12, (BURN,), half=True),)),)),
        Action("graze", (Attack(5, damage=(CUT,), miss=(Damage((DamagePart("1"),)),)),)),
        Action(
            "blast",
            (Save("dex", 13, (DamagePart("2d3", "fire"),), True),),
            area=True,
            level=1,
            upcast=Upcast("1d3"),
        ),
        Action("darts", (Damage((BURN,), times=2),), level=1, upcast=Upcast(times=1)),
        Action("hold", (Save("wis", 11, failure=(AddEffect("paralyzed", Duration(1)),)),)),
        Action("hold and stab", (Use("hold"), Use("knife"))),
        Action("huge", (Attack(5, damage=(DamagePart("1000d1000"),)),)),
    ),
    traits=(
        Trait("sneak", optional=True, elements=(Modifier("damage", amount="2"),)),
        Trait("smite", optional=True, slot=1, upcast="1d2", elements=(Modifier("damage", amount="1d2"),)),
    ),
)


def table_with(*commands, rules="srd-5.2", hero=HERO, house=None, count=1, side="party", **oaf):
    foe = Creature(**{"name": "Oaf", "defence": 13, "hp": 5} | oaf)
    return Table(rules, *commands, recruits=[Recruit(hero, side=side), Recruit(foe, count)], **house or {})


def agrees(table, command, *, drops=True):
    rules, state = table.session.rules, table.state
    outlook = (save_outlook if isinstance(command, CallSave) else action_outlook)(rules, state, command)
    targets = set(command.targets)
    sturdy = {who: replace(each, hp=999, max_hp=999) for who, each in state.creatures.items()}
    damage, swings = 0, {}
    for chance, (events, _) in outcomes(rules, replace(state, creatures=sturdy), command):
        damage += chance * sum(each.amount for each in events if isinstance(each, e.DamageTaken))
        tests = [each for each in events if isinstance(each, e.Tested)]
        attacks = [each for each in tests if each.kind == "attack"]
        for index, each in enumerate(attacks or tests[:1]):
            hit, critical = swings.get(index, (0, 0))
            swings[index] = hit + chance * each.success, critical + chance * (each.critical and each.success)
    assert outlook.damage == pytest.approx(damage)
    assert [each[:2] for each in outlook.attacks or outlook.saves[:1]] == [
        pytest.approx(each) for each in swings.values()
    ]
    if drops:
        falls = sum(
            chance * sum(after.creatures[who].is_down for who in targets)
            for chance, (_, after) in outcomes(rules, state, command)
        )
        assert outlook.drops == pytest.approx(falls)
    else:
        assert outlook.drops is None or outlook.uncounted


def use(name, *targets, slot=None, **mods):
    return UseAction((1,), name, targets or (2,), Mods(**mods), slot)


@pytest.mark.parametrize("name", [each.name for each in HERO.actions if each.name != "huge"])
def test_each_shape_of_action(name):
    agrees(table_with(hp=4), use(name))


@pytest.mark.parametrize("mode", ["twice_the_dice", "dice_times_two", "maximum_plus_roll", "total_times_two"])
@pytest.mark.parametrize("damage", ["rolled", "average"])
def test_critical_modes(mode, damage):
    house = {"critical_damage": mode, "critical_range": 18, "monster_damage": damage}
    agrees(table_with(hp=7, resist=("fire",), house=house, side="ally"), use("sword"))


@pytest.mark.parametrize(
    "mods",
    [
        {"advantage": True},
        {"disadvantage": True, "bonuses": ("1d4", "-2")},
        {"cover": "half cover"},
        {"critical": True},
        {"ruling": True},
        {"ruling": False},
    ],
)
def test_what_the_gm_adds(mods):
    agrees(table_with(hp=2), use("feeble", **mods))


@pytest.mark.parametrize("rules", ["d20", "srd-5.1"])
@pytest.mark.parametrize(
    "command", ["cond o1 paralyzed", "cond ana poisoned", "temp o1 2", "cond o1 petrified"]
)
def test_what_the_creatures_bear(rules, command):
    agrees(table_with(command, rules=rules, hero=replace(HERO, elements=(BLESSED,))), use("sting"))


@pytest.mark.parametrize("defence", [1, 24, 40])
def test_naturals_decide_and_targets_are_kept_in_range(defence):
    agrees(table_with(rules="d20", defence=defence), use("sword"))


@pytest.mark.parametrize("field", ["resist", "immune", "vulnerable"])
def test_defences_round_for_each_type(field):
    agrees(table_with(**{field: ("fire",)}), use("sword"))
    agrees(table_with(hp=3, **{field: ("fire",)}), use("blast"))


def test_an_optional_trait_counts_once_on_the_first_hit():
    agrees(table_with(hp=7), use("twice", options=("sneak",)))
    agrees(table_with(hp=7), use("knife", options=("smite",), slot=2))


@pytest.mark.parametrize("name", ["blast", "darts"])
def test_upcasting_by_choice_and_for_want_of_a_lower_slot(name):
    agrees(table_with(), use(name, slot=2))
    agrees(table_with("use darts on o1 by ana", "heal o1 9", hp=7), use(name))


def test_an_area_with_evasion_and_unlike_targets():
    agrees(table_with("damage o2 3", count=2, elements=(Modifier("evasion"),)), use("blast", 2, 3))
    agrees(table_with(count=2), CallSave((2, 3), "dex", 12, (DamagePart("2d4"),)))


def test_swings_at_several_targets_have_no_chance_of_dropping():
    agrees(table_with("cond o2 prone", count=2), use("twice", 2, 3), drops=False)


def test_undead_fortitude_leaves_the_drop_unsaid():
    agrees(
        table_with(elements=(Modifier("fortitude", only=("con",), amount="5"),)), use("knife"), drops=False
    )


@pytest.mark.parametrize(
    ("table", "name"),
    [
        (lambda: table_with(), "huge"),
        (lambda: table_with(elements=(Modifier("resist", when="bloodied"),)), "twice"),
    ],
)
def test_only_the_first_test_is_given_when_the_rest_is_out_of_reach(table, name):
    table = table()
    outlook = action_outlook(table.session.rules, table.state, use(name))
    assert ([each.success for each in outlook.attacks], outlook.damage, outlook.drops) == (
        [pytest.approx(0.65)],
        None,
        None,
    )


@pytest.mark.parametrize(
    ("rules", "house"),
    [("srd-5.2", {}), ("d20", {"contest_naturals": "decides"}), ("d20", {"contest_tie": "higher_attribute"})],
)
def test_contests(rules, house):
    table = table_with(rules=rules, house=house, attributes={"str": 16})
    command = parse("contest ana athletics adv +1d2 o1 athletics", table.scene).command
    results = {True: 0, None: 0, False: 0}
    for chance, (events, _) in outcomes(table.session.rules, table.state, command):
        results[events[0].success] += chance
    assert contest_chances(Board(table.session.rules, table.state), command) == pytest.approx(
        [results[True], results[False]]
    )


def test_a_group_check():
    table = table_with(rules="d20", attributes={"str": 16})
    rules, command = table.session.rules, parse("check ana,o1 athletics 15", table.scene).command
    chances = [
        prospect(check_test(Board(rules), each, command.attempt, 15)).success
        for each in table.state.fighters()
    ]
    passes = sum(
        chance for chance, (events, _) in outcomes(rules, table.state, command) if events[-1].success
    )
    assert group_chance(chances) == pytest.approx(passes) == 1 - 0.7 * 0.55


def test_a_crowd_of_like_creatures_is_worked_out_and_one_of_unlike_creatures_is_not():
    table = table_with(count=300)
    rules, everyone = table.session.rules, range(2, 302)
    one, crowd = (action_outlook(rules, table.state, use("blast", *who)) for who in ([2], everyone))
    assert (crowd.damage, crowd.drops) == pytest.approx((300 * one.damage, 300 * one.drops))
    table.do(*(f"temp o{number} {number}" for number in range(1, 14)))
    assert action_outlook(rules, table.state, use("blast", *everyone)).damage is None
    assert action_outlook(rules, table.state, use("blast", *everyone), drops=False).damage == crowd.damage
