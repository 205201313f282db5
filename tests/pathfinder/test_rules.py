"""The rule set `pf2e`. Each expected figure is worked out from the game's rules."""

import pytest

from tests.analysis.odds.enumeration import outcomes
from tests.table import Table
from tracker.analysis.difficulty import difficulty
from tracker.analysis.odds.actions import action_outlook
from tracker.commands import parse
from tracker.formats.rule_sets import load_rules, read_rule_set, write_rule_set
from tracker.model.creature import Creature
from tracker.model.events import DamageTaken
from tracker.rules.elements.pools import remaining
from tracker.wording.effects import effect_name


def duel(ana="", brute="", sword="1d8+4 slashing"):
    """Ana, of level 3, has the first turn."""
    return Table(
        "pf2e",
        f"add Ana pc ac 18 hp 30 init 20 level 3 {ana}, Brute ac 15 hp 90 init 5 {brute}",
        f"action ana Sword +9 {sword}",
        "action b1 Club +8 1d6+2 bludgeoning",
        "start",
    )


def bears(table, label):
    return [effect_name(effect) for effect in table[label].effects]


def actions_left(table, label):
    return remaining(table.session.rules, table[label], "actions")


def test_it_is_written_as_it_is_read():
    rules = load_rules("pf2e")
    assert read_rule_set(write_rule_set(rules)) == rules


@pytest.mark.parametrize(
    ("mods", "face", "degree", "hp"),
    [
        ("", 16, "critical success", 76),
        ("", 15, "success", 83),
        ("", 5, "failure", 90),
        ("-6", 2, "critical failure", 90),
        ("-15", 20, "success", 83),
        ("-24", 20, "failure", 90),
        ("+15", 1, "success", 83),
    ],
)
def test_four_degrees(mods, face, degree, hp):
    table = duel().do(f"attack b1 {mods} rolled {face} 3")
    assert (table.test.degree, table["b1"].hp) == (degree, hp)


def test_later_attacks_are_worse_in_its_own_turn_only():
    table = duel().do("action ana Knife +9 1d4 piercing agile")
    totals = [
        table.do(f"attack b1 with {name} rolled 2").test.total
        for name in ("sword", "knife", "sword", "knife")
    ]
    assert totals == [11, 7, 1, 3]
    assert [table.do("attack ana by b1 rolled 2").test.total for _ in range(2)] == [10, 10]
    assert table.do("next", "next", "attack b1 rolled 2").test.total == 11


def test_an_announced_hit_and_a_maneuver_count_as_attacks():
    table = duel("athletics 7", "reflex 4").do("b1 12 5", "use trip on b1 rolled 12")
    assert (table.test.total, table.test.target, bears(table, "b1")) == (14, 14, ["prone"])
    assert table.do("attack b1 rolled 2").test.total == 1
    assert actions_left(table, "ana") == 0


def test_actions_are_counted_and_more_are_allowed():
    table = duel().do("action ana Slam +9 1d4 actions 2", "use stride", "use slam on b1")
    assert actions_left(table, "ana") == 0
    assert "1 more than the actions" in table.do("attack b1").log
    assert actions_left(table.do("next", "next"), "ana") == 3


@pytest.mark.parametrize(
    ("conditions", "left", "after"),
    [
        (["slowed 1"], 2, ["slowed 1"]),
        (["quickened"], 4, ["quickened"]),
        (["stunned 1"], 2, []),
        (["stunned 4"], 0, ["stunned 1"]),
        (["stunned 1", "slowed 2"], 1, ["slowed 2"]),
        (["stunned 2", "slowed 1", "quickened"], 2, ["slowed 1", "quickened"]),
    ],
)
def test_conditions_change_the_actions_of_a_turn(conditions, left, after):
    table = duel().do(*(f"cond b1 {condition}" for condition in conditions), "next")
    assert (actions_left(table, "b1"), bears(table, "b1")) == (left, after)


@pytest.mark.parametrize(
    ("sword", "faces", "lost"),
    [
        ("1d6+4 piercing deadly d8", "16 3 5", 2 * 7 + 5),
        ("1d6+4 piercing deadly d8", "10 3", 7),
        ("1d6+4 piercing fatal d10", "16 9 10", 2 * 13 + 10),
        ("1d4-3 piercing", "10 1", 1),
    ],
)
def test_weapon_traits_on_damage(sword, faces, lost):
    assert duel(sword=sword).do(f"attack b1 rolled {faces}")["b1"].hp == 90 - lost


def test_forceful_sweep_and_backswing():
    table = duel(sword="2d4 slashing forceful sweep").do("add Cur ac 1 hp 50 init 1")
    assert table.do("attack b1 rolled 10 1 1")["b1"].hp == 88
    assert (table.do("attack b1 rolled 12 1 1").test.total, table["b1"].hp) == (16, 84)
    assert (table.do("attack c1 rolled 5 1 1").test.total, table["c1"].hp) == (5, 44)
    table = duel(sword="1d10 bludgeoning backswing").do("attack b1 rolled 2", "attack b1 rolled 10 1")
    assert table.test.total == 15


def test_of_a_type_the_worst_penalty_and_the_best_bonus_count():
    table = duel().do("cond b1 frightened 2", "cond b1 clumsy 1", "cond b1 prone", "cond b1 grabbed")
    assert table.defence("b1") == 11
    table.do("effect b1 ward +1 status ac", "effect b1 aura +2 status ac", "cond b1 shield raised")
    assert table.do("attack b1 cover").test.target == 15


def test_a_condition_keeps_each_value_for_its_own_time():
    table = duel().do("cond b1 clumsy 1 3r", "cond b1 clumsy 3 1r", "cond b1 clumsy 2 2r")
    assert [table.defence("b1"), *(table.do("next", "next").defence("b1") for _ in range(3))] == [
        12,
        13,
        14,
        15,
    ]


def test_flanking_lasts_for_one_roll_and_counts_for_damage():
    table = duel(sword="1d8 slashing backstabber").do("attack b1 flanked rolled 4 3")
    assert (table.test.target, table["b1"].hp, table.defence("b1")) == (13, 86, 15)


def test_drained_takes_hit_points_with_the_maximum():
    table = duel().do("ana -5", "cond ana drained 2")
    assert (table["ana"].hp, table["ana"].max_hp) == (19, 24)
    assert (table.do("cond ana drained 1")["ana"].hp, table["ana"].max_hp) == (19, 27)
    assert table.do("ana -18", "cond ana drained 2")["ana"].status == "dying"


@pytest.mark.parametrize(
    ("condition", "dc"), [("b1 concealed", 5), ("b1 invisible", 11), ("ana blinded", 11)]
)
def test_what_is_hard_to_see_needs_a_flat_check(condition, dc):
    table = duel().do(f"cond {condition}", f"attack b1 rolled {dc - 1}")
    assert [(test.name, test.target) for test in table.tests] == [("flat", dc)]
    assert table.do(f"attack b1 rolled {dc} 12 1").tests[1].total == 16  # the lost attack has counted


def test_nothing_changes_a_flat_check():
    assert duel().do("cond ana frightened 3", "check ana flat 11 rolled 11").test.success


def test_persistent_damage():
    table = duel(sword="1d8 slashing + 1d4 persistent bleed", brute="weak bleed 2").do(
        "attack b1 rolled 16 3"
    )
    assert (table["b1"].hp, bears(table, "b1")) == (84, ["persistent bleed"])
    assert table.do("b1 -3 persistent bleed", "next", "next rolled 3 14")["b1"].hp == 76  # twice 1d4 stays
    assert (table.do("next", "next rolled 1 15")["b1"].hp, bears(table, "b1")) == (72, [])


@pytest.mark.parametrize(
    ("fields", "damage", "lost"),
    [
        ("resist physical 5 except silvered", "8 slashing", 3),
        ("resist physical 5 except silvered", "8 slashing silvered", 8),
        ("resist all 5 except force", "8 slashing + 6 fire + 4 force", 8),
        ("weak holy 5", "8 slashing + 2 fire holy", 15),
        ("weak cold-iron 5 weak slashing 3", "8 slashing cold-iron", 13),
        ("weak fire 5 resist fire 10", "8 fire", 3),
        ("resist piercing 5", "3 piercing + 4 precision", 2),
        ("immune precision", "3 piercing + 4 precision", 3),
        ("hardness 5", "3 piercing + 4 fire", 2),
    ],
)
def test_weakness_and_resistance(fields, damage, lost):
    assert duel(brute=fields).do(f"b1 -{damage}")["b1"].hp == 90 - lost


def test_a_basic_save_halves_or_doubles_persistent_damage():
    table = duel().do(
        "save ana,b1 reflex 15 6 persistent fire basic rolled 15 2", "next rolled 2", "next rolled 2"
    )
    assert (table["ana"].hp, table["b1"].hp) == (27, 78)


def test_an_immunity_to_a_trait_needs_no_save():
    table = duel(brute="immune fear").do("save b1 will 30 fear frightened 2")
    assert (table.tests, bears(table, "b1")) == ([], [])


@pytest.mark.parametrize(("level", "degree"), [(3, "failure"), (4, "success")])
def test_incapacitation_spares_those_of_a_higher_level(level, degree):
    table = duel(brute=f"level {level}").do("action ana Stun save will 15 incapacitation stunned")
    assert table.do("use stun on b1 rolled 10").test.degree == degree


def test_dying_rises_falls_and_leaves_a_wound():
    table = duel().do("next", "attack ana rolled 20 6", "damage ana 14 crit")
    assert "dying 2" in bears(table, "ana")
    assert (table.do("next rolled 12").test.target, table.test.degree) == (12, "success")
    table.do("next", "next rolled 11")
    assert (table["ana"].status, bears(table, "ana")) == ("stable", ["unconscious", "prone", "wounded 1"])
    assert "dying 2" in bears(table.do("ana -1"), "ana")
    assert bears(table.do("ana +5"), "ana") == ["prone", "wounded 2"]
    assert "dying 3" in bears(table.do("ana -5"), "ana")
    assert table.do("ana -1")["ana"].status == "dead"
    assert (table.do("revive ana")["ana"].status, "dying" in table.has("ana")) == ("up", False)


@pytest.mark.parametrize(("face", "status"), [(1, "dead"), (5, "dying"), (20, "stable")])
def test_a_critical_recovery_check_moves_two(face, status):
    assert duel().do("next", "cond ana dying 2", f"next rolled {face}")["ana"].status == status


def test_the_dying_move_to_just_before_the_turn_that_dropped_them():
    table = duel().do("add Cy pc ac 15 hp 9 init 1, Imp ac 10 hp 5 init 3", "next", "cy -9")
    assert table.order == "Ana Cy B1 I1"
    assert table.turns(3) == "I1 Ana Cy"


def test_doomed_massive_damage_and_nonlethal():
    assert duel().do("cond ana doomed 3", "ana -30")["ana"].status == "dead"
    assert duel().do("cond ana doomed 4")["ana"].status == "dead"
    assert [duel().do(f"ana -{amount}")["ana"].status for amount in (59, 60)] == ["dying", "dead"]
    assert duel(sword="90 bludgeoning nonlethal").do("attack b1 rolled 10")["b1"].status == "stable"


def test_hero_points():
    table = duel().do("cond ana hero points 3", "attack b1 rolled 2", "accept ana hero rolled 12 3")
    assert (table["b1"].hp, bears(table, "ana")) == (83, ["hero points 2"])
    table.do("next", "ana -30", "next rolled 2", "accept ana heroic")
    assert (table["ana"].status, bears(table, "ana")) == ("stable", ["unconscious", "prone"])


def test_regeneration_keeps_it_from_dying_until_it_is_stopped():
    table = duel(brute="regeneration 10 except fire").do("b1 -90", *["b1 -1"] * 4)
    assert "dying 3" in bears(table, "b1")
    assert (table.do("next")["b1"].hp, table["b1"].status) == (10, "up")
    assert table.do("next", "b1 -10 fire", "b1 -1", "b1 -1")["b1"].status == "dead"


def test_a_shield_is_raised_blocks_and_breaks():
    table = duel("shield-block 5 shield-hp 10").do("use raise", "next")
    assert table.do("ana 20 12 slashing", "react ana shield")["ana"].hp == 23
    assert (remaining(table.session.rules, table["ana"], "shield"), table.defence("ana")) == (3, 18)


def test_initiative():
    table = Table(
        "pf2e", "add Ana pc ac 1 hp 1 perception 5 stealth 9, Imp ac 1 hp 1 perception 2", "start rolled 7 10"
    )
    assert table.order == "I1 Ana"  # a foe wins a tie
    assert table.do("init ana roll stealth rolled 7")["ana"].initiative == 16


VIPER = """
[[creature]]
name = "Ana"
pc = true
ac = 10
hp = 50
init = 5

[[creature]]
name = "Viper"
ac = 10
hp = 5
init = 9

[[creature.action]]
name = "Breath"
save = "reflex 15"
damage = "2 fire"
basic = true
cooldown = "1d4"

[[creature.action]]
name = "Venom"

[[creature.action.steps]]
step = "affliction"
name = "Venom"
save = "fortitude"
dc = 15
rounds = 6
virulent = VIRULENT
stages = [
  { steps = [{ step = "damage", damage = "1 poison" }] },
  { steps = [
    { step = "damage", damage = "3 poison" },
    { step = "condition", name = "clumsy", level = 2, during = "Venom" },
  ] },
]
"""


def test_an_affliction_goes_by_stages():
    table = Table.of_toml(VIPER.replace("VIRULENT", "false"), "start", rules="pf2e")
    assert bears(table.do("use venom on ana rolled 15"), "ana") == []
    assert (bears(table.do("use venom on ana rolled 14"), "ana"), table["ana"].hp) == (["Venom 1"], 49)
    assert (bears(table.do("use venom on ana rolled 14"), "ana"), table["ana"].hp) == (
        ["Venom 2", "clumsy 2"],
        46,
    )
    assert (bears(table.do("next", "next rolled 15"), "ana"), table["ana"].hp) == (["Venom 1"], 45)
    assert bears(table.do("next", "next rolled 15"), "ana") == []


def test_a_virulent_one_takes_two_successes_and_ends_at_its_limit():
    table = Table.of_toml(
        VIPER.replace("VIRULENT", "true"), "start", "use venom on ana rolled 5", rules="pf2e"
    )
    stages = [bears(table.do("next", f"next rolled {face}"), "ana")[:1] for face in (15, 15, 10, 10, 10, 10)]
    assert stages == [["Venom 2"], ["Venom 1"], ["Venom 2"], ["Venom 2"], ["Venom 2"], []]


def test_an_action_comes_back_after_its_rounds():
    table = Table.of_toml(
        VIPER.replace("VIRULENT", "false"), "start", "use breath on ana rolled 10 2", rules="pf2e"
    )
    table.do("next", "next").refuses("use breath on ana", "recharged")
    table.do("next", "next", "use breath on ana")


@pytest.mark.parametrize(
    ("members", "foes", "xp", "grade"),
    [
        (4, [3, 3], 80, "moderate"),
        (4, [5, -1, -1], 100, "severe"),
        (5, [4, 1], 80, "low"),
        (4, [8], 240, "beyond extreme"),
    ],
)
def test_the_encounter_budget(members, foes, xp, grade):
    party = [(Creature("Hero", 10, 10, level=3), "party")] * members
    rated = difficulty(
        load_rules("pf2e"), party + [(Creature("Foe", 10, 10, level=level), "foe") for level in foes]
    )
    assert (rated.xp, rated.grade) == (xp, grade)


@pytest.mark.parametrize("setup", ["cond b1 concealed", "attack b1 rolled 2", "cond ana enfeebled 3"])
def test_the_odds_agree_with_enumeration(setup):
    table = duel(sword="1d2 piercing deadly d2 fatal d3", brute="weak piercing 1").do(setup)
    rules, command = table.session.rules, parse("attack b1", table.scene).command
    damage = sum(
        chance * sum(event.amount for event in events if isinstance(event, DamageTaken))
        for chance, (events, _) in outcomes(rules, table.state, command)
    )
    outlook = action_outlook(rules, table.state, command)
    assert (outlook.damage, outlook.uncounted) == (pytest.approx(damage), [])


def test_the_odds_say_that_they_leave_out_persistent_damage():
    table = duel(sword="1d8 slashing + 1d4 persistent bleed")
    command = parse("attack b1", table.scene).command
    assert action_outlook(table.session.rules, table.state, command).uncounted == ["persistent bleed"]


def test_a_maneuver_has_odds():
    table = duel(ana="athletics 8", brute="fort 5")  # +8 against DC 15
    outlook = action_outlook(
        table.session.rules, table.state, parse("use grapple on b1", table.scene).command
    )
    assert [odds.success for odds in outlook.checks] == [pytest.approx(0.7)]


@pytest.mark.parametrize(("hit", "lost"), [("b1 24 12", 12), ("b1 25 12", 24), ("b1 25 12 crit", 12)])
def test_announced_damage_is_doubled_unless_the_player_knew(hit, lost):
    assert duel().do(hit)["b1"].hp == 90 - lost
