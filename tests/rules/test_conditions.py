"""Conditions, made-up effects and how long they last."""

import pytest

from tests.table import Table, duel

EDITIONS = ["srd-5.1", "srd-5.2"]


def edge(test):
    return bool(test.advantage) - bool(test.disadvantage)


@pytest.mark.parametrize("rules", [*EDITIONS, "d20", "dodge"])
@pytest.mark.parametrize(
    ("condition", "attacking", "in_melee", "at_range"),
    [
        ("blinded", -1, 1, 1),
        ("charmed", 0, 0, 0),
        ("deafened", 0, 0, 0),
        ("frightened", -1, 0, 0),
        ("invisible", 1, -1, -1),
        ("poisoned", -1, 0, 0),
        ("prone", -1, 1, -1),
        ("restrained", -1, 1, 1),
        ("dodging", 0, -1, -1),
        ("incapacitated", None, 0, 0),
        ("paralyzed", None, 1, 1),
        ("petrified", None, 1, 1),
        ("stunned", None, 1, 1),
        ("unconscious", None, 1, 0),  # at range, its being prone cancels the advantage
    ],
)
def test_conditions_on_attacks(rules, condition, attacking, in_melee, at_range):
    table = duel(rules).do(f"cond o1 {condition}")
    assert edge(table.do("attack o1 with sword").test) == in_melee
    assert edge(table.do("attack o1 with bow").test) == at_range
    if attacking is None:
        table.refuses("attack ana by o1", f"O1 is {condition}")
    else:
        assert edge(table.do("attack ana by o1").test) == attacking


def test_the_log_names_the_cause():
    assert "disadvantage: poisoned" in duel().do("cond ana poisoned", "attack o1").log


def test_near_and_far_overrule_the_reach():
    table = duel().do("cond o1 prone")
    assert edge(table.do("attack o1 with bow near").test) == 1
    assert edge(table.do("attack o1 with sword far").test) == -1


@pytest.mark.parametrize("condition", ["paralyzed", "unconscious"])
def test_a_near_hit_on_the_helpless_is_critical(condition):
    table = duel().do(f"cond o1 {condition}")
    assert table.do("attack o1 rolled 10 10 1 1").test.critical
    assert not table.do("attack o1 rolled 2 2").test.critical
    assert not table.do("attack o1 with bow +9").test.critical or table.test.natural == 20


@pytest.mark.parametrize("condition", ["paralyzed", "petrified", "stunned", "unconscious"])
@pytest.mark.parametrize(
    ("rules", "fails", "rolls"),
    [("srd-5.1", ["str", "dex"], "con"), ("dodge", ["reflex"], "fortitude"), ("dodge", ["reflex"], "sense")],
)
def test_the_helpless_fail_some_saves_without_a_die(condition, rules, fails, rolls):
    table = duel(rules).do(f"cond o1 {condition}")
    for save in fails:
        assert (table.do(f"save o1 {save} 5").test.success, table.entry.dice) == (False, {})
    assert table.do(f"save o1 {rolls} 5 rolled 10").test.success


@pytest.mark.parametrize(
    ("condition", "command", "expected"),
    [
        ("poisoned", "check o1 stealth", -1),
        ("frightened", "check o1 str", -1),
        ("poisoned", "save o1 con 10", 0),
        ("restrained", "save o1 dex 10", -1),
        ("restrained", "save o1 str 10", 0),
        ("dodging", "save o1 dex 10", 1),
    ],
)
def test_conditions_on_checks_and_saves(condition, command, expected):
    assert edge(duel().do(f"cond o1 {condition}", command).test) == expected


def test_the_grappled_attack_others_at_disadvantage_only_in_2024():
    for rules, expected in (("srd-5.1", 0), ("srd-5.2", -1)):
        table = duel(rules).do("add Bo pc ac 9 hp 99", "cond o1 grappled")
        assert edge(table.do("attack ana by o1").test) == 0
        assert edge(table.do("attack bo by o1").test) == expected


def test_the_petrified_resist_everything():
    table = duel().do("cond o1 petrified", "damage o1 9", "damage o1 9 fire", "cond o1 poisoned")
    assert (table["o1"].hp, table.has("o1")) == (52, ["petrified"])


def test_dodging_ends_at_the_next_turn_and_needs_the_wits_for_it():
    table = duel().do("cond ana dodging", "next")
    assert table.has("ana") == ["dodging"]
    assert edge(table.do("cond ana incapacitated", "attack ana").test) == 0
    assert table.do("next").has("ana") == ["incapacitated"]


def test_cover():
    table = duel().do("cond o1 half cover")
    assert (table.defence("o1"), table.do("save o1 dex 10 rolled 5").test.total) == (14, 7)
    assert table.do("attack o1 three cover").test.target == 17
    assert table.do("cond o1 three").defence("o1") == 17
    assert table.do("attack ana by o1 cover").test.target == 17
    assert table.has("ana") == []


def test_condition_immunity():
    assert duel(oaf="immune poisoned").do("cond o1 poisoned").has("o1") == []


def test_exhaustion_in_2024():
    table = duel().do("cond ana exhaustion", "cond ana exhaustion", "cond ana exhaustion")
    totals = [
        table.do(f"{each} rolled 10").test.total for each in ("check ana str", "save ana str 9", "attack o1")
    ]
    assert totals == [4, 4, 9]
    assert table.do("cond ana exhaustion 1", "check ana str rolled 10").test.total == 8
    assert table.do("rest long").has("ana") == []
    assert table.do("cond ana exhaustion 6")["ana"].status == "dead"


def test_exhaustion_in_2014():
    table = duel("srd-5.1").do("cond ana exhaustion 2")
    assert (edge(table.do("check ana str").test), edge(table.do("attack o1").test)) == (-1, 0)
    assert edge(table.do("cond ana exhaustion", "save ana str 9").test) == -1
    assert (table.do("cond ana exhaustion")["ana"].max_hp, table["ana"].hp) == (15, 15)
    assert (table.do("cond ana exhaustion 3")["ana"].max_hp, table["ana"].hp) == (30, 15)


def test_made_up_effects():
    table = duel().do("effect ana bless +1d4 to attacks and saves", "effect o1 ward +2 ac resist fire")
    assert table.do("attack o1 rolled 5 3").test.total == 13
    assert (table.test.target, table.do("check ana str rolled 5").test.total) == (14, 5)
    assert table.do("damage o1 9 fire")["o1"].hp == 56


def test_an_effect_on_all_tests_reaches_all_three_kinds():
    table = duel().do("effect ana hex -1 tests")
    totals = [
        table.do(f"{each} rolled 10").test.total for each in ("check ana str", "save ana str 9", "attack o1")
    ]
    assert totals == [9, 9, 14]


def test_the_same_effect_twice_counts_once_and_the_longer_holds():
    table = duel().do("effect ana ward +2 ac 3r", "effect ana ward +2 ac 1r")
    assert table.defence("ana") == 17
    table.turns(4)
    assert table.defence("ana") == 17
    table.turns(2)
    assert table.defence("ana") == 15


@pytest.mark.parametrize("bearer", ["ana", "o1"])
def test_damage_and_regeneration_work_once_for_each_round(bearer):
    table = duel().do(f"effect {bearer} burning ongoing 4 fire 2r", f"effect {bearer} mending regen 1 2r")
    table.turns(8)
    assert table[bearer].max_hp - table[bearer].hp == 2 * (4 - 1)


def test_a_quoted_name_is_a_tag_and_an_unknown_one_is_refused():
    table = duel().do('cond o1 "Marked by Ana"')
    assert table.has("o1") == ["Marked by Ana"]
    assert table.do("clear o1 marked").has("o1") == []
    table.refuses("cond o1 cursed", "quotes")


def trio():
    return Table(
        "d20", "add Ana pc ac 9 hp 9 init 30, Bo pc ac 9 hp 9 init 20, Oaf ac 9 hp 9 init 10", "start"
    )


def turns_until_gone(table, label="ana"):
    for count in range(1, 20):
        if not table.do("next").has(label):
            return count
    return None


@pytest.mark.parametrize(
    ("duration", "turns"),
    [
        ("1r", 3),
        ("2r", 6),
        ("until start oaf", 1),
        ("until end oaf", 2),
        ("until start bo", 3),
        ("until end bo", 4),
        ("until start ana", 2),
        ("1r until end bo", 3),
        ("", None),
    ],
)
def test_durations_from_the_second_turn(duration, turns):
    assert turns_until_gone(trio().do("next", f"cond ana charmed {duration}")) == turns


@pytest.mark.parametrize("fate", ["kill bo", "remove bo"])
@pytest.mark.parametrize("edge", ["start", "end"])
def test_an_effect_ends_at_the_place_of_one_who_has_gone(fate, edge):
    table = trio().do("next", "next", f"cond ana charmed until {edge} bo", fate)
    assert turns_until_gone(table) == 2


def test_rounds_given_before_the_start_count_from_round_one():
    table = Table("d20", "add Ana pc ac 9 hp 9 init 9, Oaf ac 9 hp 9 init 1", "cond ana charmed 1r", "start")
    assert turns_until_gone(table) == 2


def test_a_save_ends_it_at_the_end_of_the_bearers_own_turns():
    table = duel().do("cond o1 poisoned save con 13")
    assert table.do("next").tests == []
    assert table.do("next rolled 12").has("o1") == ["poisoned"]
    assert table.do("next", "next rolled 13").has("o1") == []


def test_next_takes_the_ending_turns_dice_and_then_the_starting_turns():
    table = duel().do("next", "cond o1 poisoned save con 13", "damage ana 30", "next rolled 14 3")
    assert [(each.name, each.natural) for each in table.tests] == [("con", 14), ("death", 3)]


@pytest.mark.parametrize("rules", ["srd-5.2", "d20", "dodge"])
def test_a_passing_level_leaves_the_lasting_ones(rules):
    table = duel(rules).do("cond o1 exhaustion 2", "cond o1 exhaustion 1r", "cond o1 exhaustion")
    assert table.do("attack ana by o1 rolled 10").test.total == 14 - 8
    assert table.do("next", "next", "attack ana by o1 rolled 10").test.total == 14 - 6


def test_exhaustion_kills_at_6_in_2014_too():
    assert duel("srd-5.1").do("cond ana exhaustion 6")["ana"].status == "dead"


def test_an_effect_that_runs_out_leaves_the_concentration_that_the_gm_declared():
    table = duel().do("concentrate ana wards", "cond o1 poisoned 1r from ana", "next", "next")
    assert (table.has("o1"), table["ana"].concentrating) == ([], "wards")


def test_like_effects_do_not_stack_whatever_their_letter_case():
    assert duel().do("effect ana ward +2 ac", "effect ana WARD +2 ac").defence("ana") == 17


@pytest.mark.parametrize(
    ("rules", "condition", "expected"),
    [
        ("srd-5.2", "invisible", 18),
        ("srd-5.2", "incapacitated", 4),
        ("srd-5.1", "invisible", 9),
        ("srd-5.1", "poisoned", 4),
        ("srd-5.1", "exhaustion", 4),
        ("d20", "surprised", 4),
        ("dodge", "surprised", 4),
    ],
)
def test_conditions_on_initiative(rules, condition, expected):
    faces = {18: "9 18", 4: "9 4", 9: "9 18"}[expected]
    table = Table(rules, "add Oaf ac 9 hp 9", f"cond o1 {condition}", f"start rolled {faces}")
    assert table["o1"].initiative == expected


@pytest.mark.parametrize(("rules", "taken"), [("srd-5.1", 0), ("srd-5.2", 4)])
def test_poison_against_the_petrified(rules, taken):
    assert duel(rules).do("cond o1 petrified", "damage o1 9 poison")["o1"].hp == 60 - taken


def test_the_surprised_have_no_reaction_in_2014():
    duel("srd-5.1").do("surprise o1", "attack o1 rolled 15 1").refuses("react o1 +9", "surprised")


@pytest.mark.parametrize(("change", "turns"), [("kill bo", 2), ("remove bo", 2), ("move bo before ana", 1)])
def test_rounds_end_at_the_place_of_the_turn_in_which_they_began(change, turns):
    assert turns_until_gone(trio().do("next", "cond ana charmed 1r", "next", change)) == turns
