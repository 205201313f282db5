"""What bundled monsters keep in another shape, and what is left when their holds end."""

import pytest

from tests.library.test_monster_rules import against, effects, old

EDITIONS = ("srd-5.1", "srd-5.2")


@pytest.mark.parametrize("name", ["deva", "couatl", "adult gold dragon"])
def test_it_keeps_its_speech_and_gains_no_class_spells(name):
    table = old(name, "use change shape into priest")
    changed = table[f"{name[0]}1"]
    assert changed.creature.languages == changed.true_form.languages
    assert "Guiding Bolt" not in changed.creature.actions_by_name


def test_a_deva_keeps_its_own_routine_and_watchfulness():
    worn = old("deva", "use change shape into brown bear")["d1"].creature
    assert worn.actions_by_name["Multiattack"].steps[0].action == "Mace"
    assert "Brown Bear Multiattack" in worn.actions_by_name
    assert worn.senses == "passive Perception 19"


def test_a_kept_weapon_goes_by_the_new_strength():
    table = old("deva", "use change shape into commoner", "attack ana with mace rolled 10 6 1 1 1 1")
    assert table["ana"].hp == 190


def test_one_who_becomes_immune_is_no_longer_afraid():
    table = old("adult green dragon", "use frightful on ana failure", "use frightful on ana success")
    assert effects(table, "ana") == {"immune to frightful presence"}


def test_a_dispelled_mage_armor_does_not_follow_a_dragon_out_of_that_form():
    table = against("adult silver dragon", "cast shapechange into mage")
    table.do("cast dispel magic on a1 by ana slot 9", "hit a1 18 5 by ana")
    assert table["a1"].hp == 216


def test_a_second_shapechange_replaces_the_first():
    table = against("adult silver dragon", "cast shapechange into wolf", "cast shapechange into commoner")
    assert [effect.name for effect in table["a1"].effects] == ["Shapechange"]


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_darkmantles_darkness_fails_in_antimagic(rules):
    table = against("darkmantle", "use darkness aura on ana", rules=rules)
    assert not table.do("cast antimagic field on d1,ana by bo", "attack ana").test.advantage


@pytest.mark.parametrize("rules", EDITIONS)
def test_pulling_the_last_victim_out_of_a_cube_burns(rules):
    table = against("gelatinous cube", "use engulf on ana failure", "escape ana by bo success", rules=rules)
    table.do("accept g1")
    assert table["bo"].hp < table["bo"].max_hp
    assert not effects(table, "ana")


def test_breaking_free_of_a_whirlwind_leaves_it():
    table = old("djinni", "use create whirlwind on ana rolled 1", "escape ana success")
    assert not effects(table, "ana")
    assert "restrained" in effects(table.do("enter ana create whirlwind rolled 1"), "ana")


def test_a_feast_cures_the_aboleths_slime():
    table = old("aboleth", "attack bo with tentacle rolled 19 1 1 1", "rest short")
    assert "slimy" not in effects(table.do("cast heroes' feast on bo by ana"), "bo")


@pytest.mark.parametrize("hp", [3, 10])  # killed by the damage, and by the loss of its maximum
def test_the_night_hag_keeps_the_soul_of_one_that_her_haunting_kills(hp):
    table = against("night hag", f"add Cy pc ac 10 hp {hp}", "use etherealness")
    table.do("use nightmare haunting on cy failure", "clear cy nightmare rolled 4 4 4")
    assert "Trapped soul" in effects(table, "cy")


def test_frigid_air_goes_with_its_wall():
    table = old("ice devil", "use wall of ice idle", "use frigid air on ana")
    assert "may use" not in table.log
    assert "may use" in table.do("cond i1 stunned", "use frigid air on ana").log


@pytest.mark.parametrize(("name", "action"), [("lich", "deathly teleport"), ("solar", "radiant teleport")])
def test_an_area_that_moves_its_user_needs_nobody_in_it(name, action):
    assert "teleport" in against(name, "next", f"use {action} by {name[0]}1 idle").log


def test_a_stirge_counts_afresh_after_its_victim_dies():
    drink = ("next", "next", "next rolled 4")
    table = old("stirge", "attack bo success", *drink, "kill bo", "attack ana success", *drink[1:])
    assert "attached" in effects(table, "ana")


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_staked_vampire_is_in_its_resting_place_and_does_not_escape(rules):
    table = against("vampire", "cond v1 paralyzed", "use staked", "damage v1 300 fire", rules=rules)
    assert table["v1"].status == "dead"


def test_a_vampire_that_cannot_change_shape_is_destroyed():
    table = against("vampire", "use shape-shift bat", "cast moonbeam on v1 by ana failure", "v1 -300 fire")
    assert table["v1"].status == "dead"


def test_a_caught_rock_still_burns():
    table = old("stone giant", "hit s1 20 10 bludgeoning + 5 fire far by ana", "accept s1 rolled 15")
    assert table["s1"].hp == 121


@pytest.mark.parametrize(("damage", "told"), [(5, True), (25, False)])
def test_a_missile_that_is_wholly_deflected_may_be_redirected(damage, told):
    table = against("stone giant", f"hit s1 20 {damage} piercing far by ana", "accept s1")
    assert ("Redirect Force" in table.log) == told


def test_death_ward_comes_before_a_werewolfs_curse():
    table = against("werewolf", "attack bo with bite rolled 19 1 1 1", "cast death ward on bo by ana")
    assert table.do(f"damage bo {table['bo'].hp}")["bo"].hp == 1


def test_a_wisp_that_shows_itself_stops_concentrating():
    assert not against("will-o'-wisp", "use vanish", "attack ana", "damage w1 4 force").tests


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_corpse_has_one_spirit_to_raise(rules):
    table = against("wraith", "kill bo", "use create specter on bo", rules=rules)
    assert "may use" not in table.log
    assert "may use" in table.do("use create specter on bo").log


@pytest.mark.parametrize(("slot", "burnt"), [(4, False), (7, True)])
def test_a_rakshasa_ignores_a_lesser_spell_that_answers_its_attack(slot, burnt):
    table = old("rakshasa", f"cast fire shield by ana slot {slot}", "attack ana success")
    assert (table["r1"].hp < 110) == burnt


def test_one_in_the_tarrasques_jaws_is_warned_against_teleporting():
    table = against("tarrasque", "attack ana with bite success", "cast misty step by ana")
    assert "cannot teleport" in table.log


@pytest.mark.parametrize("rules", EDITIONS)
@pytest.mark.parametrize(("damage", "wearer", "guardian"), [(1, 0, 1), (3, 1, 2)])
def test_a_shield_guardian_takes_the_greater_half(rules, damage, wearer, guardian):
    table = against("shield guardian", "use amulet on ana", f"ana -{damage} fire", rules=rules)
    assert (200 - table["ana"].hp, 142 - table["s1"].hp) == (wearer, guardian)
