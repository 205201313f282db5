"""The d20 test: attacks, saves, checks, passive tests and contests."""

import pytest

from tests.table import Table, duel
from tracker.model.creature import Creature
from tracker.model.events import GroupChecked
from tracker.model.ruleset import Naturals


@pytest.mark.parametrize(("face", "hit"), [(6, False), (7, True)])
def test_meeting_the_target_succeeds(face, hit):
    assert duel().do(f"attack o1 rolled {face} 1").test.success is hit


@pytest.mark.parametrize(
    ("level", "bonus"), [(1, 2), (4, 2), (5, 3), (8, 3), (9, 4), (12, 4), (13, 5), (16, 5), (17, 6), (20, 6)]
)
@pytest.mark.parametrize(("rules", "save"), [("d20", "dex"), ("dodge", "reflex")])
def test_proficiency_follows_the_level(rules, save, level, bonus):
    table = Table(rules, f"add Ana pc ac 10 hp 9 level {level} prof {save}", f"save ana {save} 10 rolled 10")
    assert table.test.total == 10 + bonus


@pytest.mark.parametrize(("score", "modifier"), [(1, -5), (8, -1), (9, -1), (10, 0), (11, 0), (17, 3)])
def test_a_score_gives_half_its_distance_from_ten_rounded_down(score, modifier):
    assert (
        Table("d20", f"add Ana pc ac 9 hp 9 wis {score}", "check ana wis rolled 10").test.total
        == 10 + modifier
    )


@pytest.mark.parametrize(
    ("rules", "fields", "melee", "ranged"),
    [("d20", "str 18 dex 12", 4, 1), ("dodge", "strength 4 agility 9 perception 1", 4, 1)],
)
def test_melee_and_ranged_take_their_attributes(rules, fields, melee, ranged):
    table = Table(rules, f"add Ana pc ac 9 hp 9 {fields}, Oaf ac 9 hp 99")
    table.do("action ana axe melee 1", "action ana dart ranged 1", "action ana chair melee 1 untrained")
    totals = [
        table.do(f"attack o1 with {name} by ana rolled 10").test.total for name in ("axe", "dart", "chair")
    ]
    assert totals == [12 + melee, 12 + ranged, 10 + melee]


def test_an_action_may_name_another_attribute():
    table = duel(ana="str 8 dex 18").do(
        "action ana rapier melee 1d8 using dex", "attack o1 with rapier rolled 10"
    )
    assert table.test.total == 16


@pytest.mark.parametrize(("save", "total"), [("reflex", 11), ("fortitude", 12), ("sense", 13)])
def test_dodge_has_three_saves(save, total):
    table = Table("dodge", "add Ana pc dodge 9 hp 9 agility 1 endurance 2 intelligence 3")
    assert table.do(f"save ana {save} 10 rolled 10").test.total == total
    table.refuses("save ana dex 10", "not a save")


@pytest.mark.parametrize(
    ("mods", "natural", "dice"),
    [("adv", 16, 2), ("dis", 4, 2), ("adv adv", 16, 2), ("adv dis", 4, 1), ("adv adv dis", 4, 1)],
)
def test_advantage_neither_stacks_nor_outweighs(mods, natural, dice):
    test = duel().do(f"save ana dex 10 {mods} rolled 4 16").test
    assert (test.natural, len(test.faces)) == (natural, dice)


def test_any_of_both_cancel_across_sources():
    table = duel().do("cond o1 blinded", "cond o1 restrained", "cond ana poisoned", "attack o1 rolled 3 19")
    assert table.test.faces == (3,)


def test_circumstances_add_up():
    assert duel().do("attack o1 +2 -1 +1d4 rolled 10 3 1").test.total == 10 + 5 + 2 - 1 + 3


@pytest.mark.parametrize(
    ("fields", "mods", "bonus"),
    [
        ("prof stealth", "prof", 3),
        ("", "prof", 3),
        ("expert stealth", "expert", 6),
        ("prof stealth", "expert expert", 6),
        ("", "expert", 0),
        ("half stealth", "", 1),
        ("half stealth", "halfprof", 1),
        ("half stealth prof stealth", "", 1),
        ("half stealth", "prof", 3),
    ],
)
def test_proficiency_is_added_doubled_and_halved_once(fields, mods, bonus):
    table = Table("d20", f"add Ana pc ac 9 hp 9 level 5 {fields}", f"check ana stealth 10 {mods} rolled 10")
    assert table.test.total == 10 + bonus


def test_a_stat_block_may_state_its_bonus_or_its_totals():
    imp = Creature(
        "Imp",
        9,
        9,
        proficiency=5,
        attributes={"dex": 20},
        proficient=("con",),
        saves={"dex": 1},
        skills={"stealth": 7},
    )
    table = Table(recruits=[imp])
    commands = ("save i1 con 10", "save i1 dex 10 prof", "check i1 stealth 10 expert")
    assert [table.do(f"{each} rolled 10").test.total for each in commands] == [15, 11, 17]


@pytest.mark.parametrize("rules", ["d20", "dodge", "srd-5.1", "srd-5.2"])
def test_a_natural_20_hits_and_a_natural_1_misses(rules):
    table = duel(rules)
    assert (table.do("attack o1 -20 rolled 20 1 1").test.success, table.test.critical) == (True, True)
    assert (table.do("attack o1 +20 rolled 1").test.success, table.test.fumble) == (False, True)


@pytest.mark.parametrize(
    ("rules", "command", "decides", "named"),
    [
        ("d20", "save ana dex", True, True),
        ("d20", "check ana dex", True, True),
        ("dodge", "save ana reflex", True, True),
        ("dodge", "check ana agility", False, True),
        ("srd-5.1", "save ana dex", False, False),
        ("srd-5.2", "check ana dex", False, False),
    ],
)
def test_naturals_on_checks(rules, command, decides, named):
    table = duel(rules)
    high = table.do(f"{command} 25 rolled 20").test
    low = table.do(f"{command} 5 +9 rolled 1").test
    assert (high.success, low.success) == (decides, not decides)
    assert (high.critical, low.fumble) == (named, named)


@pytest.mark.parametrize(
    ("mode", "damage"),
    [
        ("twice_the_dice", 2 + 5 + 3),
        ("dice_times_two", 7),
        ("maximum_plus_roll", 13),
        ("total_times_two", 10),
    ],
)
def test_critical_damage_house_rules(mode, damage):
    assert duel(critical_damage=mode).do("attack o1 rolled 20 2 5")["o1"].hp == 60 - damage


def test_a_critical_doubles_every_die_and_no_flat_bonus():
    table = duel().do(
        "action ana torch +5 1d4+2 bludgeoning + 1d6 fire", "attack o1 with torch rolled 20 1 2 3 4"
    )
    assert table["o1"].hp == 60 - (1 + 2 + 2) - (3 + 4)


def test_a_wider_critical_range_must_still_hit():
    table = duel(critical_range=19)
    assert table.do("attack o1 rolled 19 1 1").test.critical
    assert not table.do("attack o1 -15 rolled 19").test.critical


def test_passive_tests():
    table = Table("d20", "add Ana pc ac 9 hp 9 wis 14 prof perception")
    totals = [
        table.do(f"passive ana perception {mods}").test.total for mods in ("", "adv", "dis", "adv dis", "+1")
    ]
    assert totals == [14, 19, 9, 14, 15]
    assert (table.test.natural, table.test.success, table.entry.dice) == (None, None, {})
    assert table.do("cond ana poisoned", "passive ana perception 10").test.success is False


def test_a_contest_goes_to_the_higher_total_whatever_the_natural():
    table = duel("d20", ana="str 20").do("contest ana athletics o1 dex rolled 16 20")
    assert [each.success for each in table.tests] == [True, False]


def test_both_tie_rules():
    tie = "contest ana str o1 dex rolled 10 12"
    assert [each.success for each in duel(ana="str 14").do(tie).tests] == [None, None]
    table = duel(ana="str 14", contest_tie="higher_attribute").do(tie)
    assert [(each.success, each.decision) for each in table.tests] == [(True, "setback"), (False, None)]
    table.do("contest ana dex o1 dex rolled 9 9")
    assert [each.success for each in table.tests] == [None, None]


def test_each_side_of_a_contest_has_its_own_mods():
    table = duel(ana="int 16").do("contest ana athletics using int adv o1 stealth +2 rolled 3 9 9")
    assert [each.total for each in table.tests] == [12, 11]


@pytest.mark.parametrize(
    ("name", "dc"),
    [
        ("very easy", 5),
        ("easy", 10),
        ("medium", 15),
        ("hard", 20),
        ("very hard", 25),
        ("near impossible", 30),
    ],
)
def test_difficulty_names_stand_for_a_dc_anywhere(name, dc):
    table = duel("d20")
    assert table.do(f"check ana str {name}").test.target == dc
    assert table.do(f"save ana str {name}").test.target == dc
    assert table.do(f"cond ana charmed save wis {name}")["ana"].effects[0].dc == dc


def test_d20_refuses_a_typed_dc_out_of_range_and_others_do_not():
    for command in ("check ana str 4", "save ana str 31", "passive ana str 40", "cond ana prone save str 2"):
        duel("d20").refuses(command, "5 to 30")
        assert duel("srd-5.2").do(command).entry.events


def test_d20_brings_derived_targets_into_range():
    table = Table(
        "d20", "add Ana pc ac 29 hp 200, Ooze ac 2 hp 9", "action o1 slam +1 1", "action ana jab +0 1"
    )
    assert table.do("attack o1 by ana rolled 4").test.target == 5
    assert "5–30" in table.log
    assert table.do("attack ana by o1 cover").test.target == 30
    assert table.do("concentrate ana web", "damage ana 80").test.target == 30


def test_a_ruling_rolls_nothing():
    table = duel().do("check ana stealth 25 success")
    assert (table.test.success, table.test.decision, table.entry.dice) == (True, "ruled", {})
    assert table.do("save o1 dex 2 10 fire failure")["o1"].hp == 50


def test_failing_forward_keeps_the_die_and_the_note():
    table = duel().do("check ana athletics 20 rolled 3", "forward ana the rope frays")
    assert (table.test.success, table.test.natural, table.test.note) == (True, 3, "the rope frays")


def test_a_group_check_needs_half():
    table = Table("d20", "add 4 Pawn ac 9 hp 9")
    assert table.do("check p* stealth 12 rolled 12 13 2 3").entry.events[-1] == GroupChecked(2, 4, True)
    assert table.do("check p* stealth 12 rolled 12 4 2 3").entry.events[-1] == GroupChecked(1, 4, False)


def test_dodge_skills_have_any_name_and_come_from_an_origin():
    table = Table("dodge", "add Ana pc dodge 9 hp 9 strength 3 agility 1 origin sailor prof juggling")
    assert table.do("check ana climbing rolled 10").test.total == 15
    assert table.do("check ana climbing using agility rolled 10").test.total == 13
    assert table.do("check ana juggling 12 using agility rolled 10").test.total == 13
    assert table.do("check ana yodelling 12 using strength rolled 10").test.total == 13
    table.refuses("check ana yodelling 12", "using")


def test_typed_faces_go_to_d20s_then_dice_as_written_and_the_log_shows_the_rest():
    table = Table("d20", "add 2 Pawn ac 9 hp 30", "save p* dex 12 2d6 fire half +1d4 rolled 10 9 6 5 2 1 4")
    assert [each.total for each in table.tests] == [12, 10]
    assert (table["p1"].hp, table["p2"].hp, table.entry.events[-1].unused) == (25, 19, (4,))
    assert len(table.do("damage p1 2d6 rolled 1").entry.events[-1].rolled) == 1


def test_announced_and_rolled_saves_mix():
    table = Table("d20", "add 3 Pawn ac 9 hp 30 dex 14", "save p* dex 12 rolled =11 ? 11")
    assert [(each.total, each.natural) for each in table.tests[::2]] == [(11, None), (13, 11)]
    assert table.tests[1].total == table.tests[1].natural + 2


def test_an_origin_and_training_grant_proficiency_once_and_dodge_has_passives_and_contests():
    table = duel("dodge", ana="strength 1 origin sailor prof climbing", oaf="agility 2")
    assert table.do("passive ana climbing").test.total == 13
    table.do("contest ana climbing o1 agility rolled 10 10")
    assert [(each.total, each.success) for each in table.tests] == [(13, True), (12, False)]


def test_a_mistyped_skill_is_not_taken_for_a_new_one():
    duel("dodge").refuses("check ana climbnig 10 using strength", 'Did you mean "climbing"')
    duel("dodge").refuses("add Bo pc dodge 9 hp 9 prof reflx", 'Did you mean "reflex"')
    duel("dodge").refuses("add Bo pc dodge 9 hp 9 prof reflex, Grunt dodge 3", "Grunt")


def test_our_assumptions_are_settings():
    table = duel(ana="level 5 half stealth", half_proficiency="up")
    assert table.do("check ana stealth rolled 10").test.total == 12
    table = duel("d20", ana="str 30", contest_naturals="decides").do("contest ana str o1 str rolled 19 20")
    assert [each.success for each in table.tests] == [False, True]
    assert duel(naturals=Naturals(attack="nothing")).do("attack o1 +20 rolled 1").test.success


@pytest.mark.parametrize(
    "command", ["action o1 zap save dex 40 1d6", "cast fireball on o1 dc 45", "add Bo pc ac 9 hp 9 dc 2"]
)
def test_d20_bounds_a_dc_wherever_it_is_typed(command):
    duel("d20").refuses(command, "5 to 30")


def test_a_signed_attribute_is_a_modifier():
    assert duel(ana="str +3 dex -1")["ana"].creature.attributes == {"str": 16, "dex": 8}
