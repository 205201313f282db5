"""What somebody can end, what holds for one turn or one target, and clauses that are only shown."""

import pytest
from click.testing import CliRunner

from tests.library.test_monster_rules import against, effects, old
from tracker.cli.bestiary import command as bestiary


@pytest.mark.parametrize(
    ("rules", "name", "use"),
    [
        ("srd-5.2", "pseudodragon", "use sting on ana rolled 2"),
        ("srd-5.1", "brass dragon wyrmling", "use sleep breath on ana rolled 2"),
        ("srd-5.1", "couatl", "attack ana with bite rolled 15 1 1"),
    ],
)
def test_a_friend_may_wake_a_sleeper(rules, name, use):
    table = against(name, use, "next", "next", rules=rules)
    assert "unconscious" in effects(table, "ana")
    assert "unconscious" not in effects(table.do("accept ana"), "ana")


def test_putting_out_a_fire_leaves_one_prone_only_by_the_later_rules():
    commands = "magmin", "attack ana success", "next", "accept ana"
    assert effects(against(*commands), "ana") == {"prone"}
    assert effects(old(*commands), "ana") == set()


@pytest.mark.parametrize(
    ("name", "use"),
    [
        ("stirge", "attack ana success"),
        ("giant spider", "use web on ana rolled 1"),
        ("roper", "attack ana with tentacle success"),
    ],
)
def test_what_can_be_pulled_off_or_cut_is_offered_to_end(name, use):
    assert effects(against(name, use, "next", "accept ana"), "ana") == set()


def test_a_charmer_may_end_its_charm_on_its_turn():
    table = old("dryad", "use fey charm on ana rolled 1", "next", "next", "next", "accept ana")
    assert effects(table, "ana") == set()


def test_a_grick_has_one_target_and_its_advantage_is_on_both_attacks():
    table = old("grick", "use multiattack on ana,bo adv rolled 15 15")
    assert [bool(test.advantage) for test in table.tests] == [True, True]
    assert (table["bo"].hp, effects(table, "ana")) == (200, set())
    assert len(table.do("use multiattack on ana rolled 1").tests) == 1


def test_an_assassin_who_arrives_late_has_a_first_turn_too():
    table = old("wolf", "next", "next", "next", "add assassin init 15", "next")
    assert table.do("attack ana assassinate").tests[0].advantage
    assert not table.do("next", "attack ana by a1 assassinate").tests[0].advantage


def test_corrosion_is_offered_on_a_ranged_attack():
    table = against(
        "rust monster", "action bo dart ranged +5 1d4 piercing", "use antennae on bo weapon rolled 2"
    )
    assert table.do("attack r1 with dart by bo rolled 10").tests[0].total == 15
    assert table.do("accept bo").tests[0].total == 14


def test_a_deva_leaves_no_body_in_any_form():
    assert effects(against("deva", "use shapechange into wolf", "d1 -300"), "d1") == {"No body"}


def test_one_who_dodges_a_leap_with_no_room_falls():
    table = old("bulette", "use deadly leap on ana rolled 19")
    assert effects(table, "ana") == set()
    assert effects(table.do("accept ana"), "ana") == {"prone"}


@pytest.mark.parametrize(
    ("rules", "name", "words"),
    [
        ("srd-5.2", "adult red dragon", "18,000 XP, 20,000 in its lair"),
        ("srd-5.2", "kraken", "Fling: 2× Tentacle; Fling"),
        ("srd-5.1", "imp", "gear is invisible"),
        ("srd-5.1", "spirit naga", "at full hp"),
        ("srd-5.1", "basilisk", "Other magic"),
        ("srd-5.1", "flesh golem", "attacks an object, a smaller one"),
        ("srd-5.1", "unicorn", "whom it sees"),
        ("srd-5.1", "tarrasque", "as if the spell came from there"),
        ("srd-5.2", "giant frog", "stays inside"),
        ("srd-5.2", "kraken", "mid-air"),
        ("srd-5.2", "gelatinous cube", "carries the engulfed along"),
        ("srd-5.2", "vampire", "late it is destroyed"),
        ("srd-5.1", "nalfeshnee", "it uses Horror Nimbus, if it can"),
        ("srd-5.1", "cloaker", "Its half is rounded down"),
        ("srd-5.1", "cloaker", "Anyone may try"),
        ("srd-5.1", "dryad", "within 5 ft. of the other"),
        ("srd-5.1", "ghost", "Leave Body is a bonus action"),
        ("srd-5.2", "giant octopus", "cube is around it"),
        ("srd-5.2", "animated rug of smothering", "rounded down"),
        ("srd-5.2", "drider", "Cast with Wis"),
        ("srd-5.2", "ice devil", "Cast with Int"),
        ("srd-5.1", "lion", "its bite attack"),
        ("srd-5.1", "gorgon", "its hooves attack"),
        ("srd-5.1", "invisible stalker", "they have set it"),
    ],
)
def test_a_stat_block_has_its_lesser_clauses(rules, name, words):
    assert words in CliRunner().invoke(bestiary, ["--rules", rules, name]).output


def test_a_glabrezu_casts_only_in_place_of_its_fists():
    assert "Spellcasting" not in old("glabrezu", "use multiattack on ana").log


def test_a_companion_of_a_teleport_may_leave_a_grapple():
    table = old("unicorn", "cond ana grappled by bo", "use teleport on ana")
    assert "not affected" not in table.log
    assert "grappled" not in effects(table.do("accept ana"), "ana")


@pytest.mark.parametrize(("rules", "action"), [("srd-5.1", "enslave"), ("srd-5.2", "dominate mind")])
def test_an_aboleths_thrall_is_offered_the_days_save(rules, action):
    table = against("aboleth", f"use {action} on ana rolled 1", "rest long", rules=rules)
    assert "charmed" in effects(table, "ana")
    assert "charmed" not in effects(table.do("accept ana rolled 20"), "ana")


def test_an_archmage_has_used_its_mind_blank():
    assert "before the fight" in against("archmage", "cast mind blank on a1").log


def test_what_is_attached_may_let_go():
    table = against("darkmantle", "attack ana success", "next", "next", "next", "accept ana")
    assert effects(table, "ana") == set()


def test_a_current_may_clear_ink():
    table = old("octopus", "use ink cloud on ana", "next", "next", "next", "accept o1")
    assert effects(table, "ana") == set()


@pytest.mark.parametrize(("name", "remains"), [("mummy", "Dust"), ("gibbering mouther", "No body")])
def test_massive_damage_is_a_drop_to_0_too(name, remains):
    assert effects(against(name, "add Cy pc ac 10 hp 1", "attack cy success"), "cy") == {remains}
    assert effects(against(name, "add Cy pc ac 10 hp 1", "dying cy", "attack cy success"), "cy") == set()


def test_a_djinni_in_fog_may_lose_its_whirlwind():
    table = old("djinni", "use create whirlwind on ana rolled 1", "cast fog cloud on d1 by bo")
    assert "restrained" in effects(table, "ana")
    assert effects(table.do("accept d1"), "ana") == set()


def test_a_pit_fiends_second_fireball_may_go_elsewhere():
    table = against(
        "pit fiend", "use hellfire on ana one", "cast fireball on bo rolled 1 1 1 1 1 1 1 1 1 1 1"
    )
    assert (table["bo"].hp, effects(table, "p1")) == (190, set())


@pytest.mark.parametrize("rules", ["srd-5.1", "srd-5.2"])
def test_a_guardian_stores_its_wearers_spell_unharmed(rules):
    table = against("shield guardian", "use amulet on ana", "cast magic missile on s1 by ana", rules=rules)
    assert table["s1"].hp < 142
    assert (table.do("accept s1")["s1"].hp, effects(table, "s1")) == (142, {"stored spell"})
    assert effects(table.do("cast magic missile on bo by s1"), "s1") == set()


def test_a_treant_may_send_a_tree_back_on_its_turn():
    table = old("treant", "use animate trees one", "init a1 1", *["next"] * 4)
    assert "A1: Animate Trees ends" in table.do("accept a1").log


def test_a_kraken_swallows_only_whom_it_holds():
    assert "Swallow:" not in CliRunner().invoke(bestiary, ["--rules", "srd-5.1", "kraken"]).output
    assert effects(old("kraken", "use bite on ana success"), "ana") == set()
    table = old("kraken", "use tentacle on ana success", "use bite on ana success")
    assert "swallowed" in effects(table, "ana")


def test_a_vampire_may_dismiss_a_beast_on_its_turn():
    table = old("vampire", "use children of the night wolves rolled 1", "next", "next", "next rolled 1 1 1")
    for _ in range(6):  # three wolves have joined the three who were there
        table.do("next")
    assert "W1: calling wolves ends" in table.do("accept w1").log
