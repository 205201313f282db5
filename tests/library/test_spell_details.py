"""What spells do to particular rolls, shapes and wards. Everyone has DC 15."""

import pytest

from tests.library.test_spell_interplay import fight
from tests.library.test_spell_limits import EDITIONS, ROUND, offered


@EDITIONS
def test_a_ward_against_evil_helps_a_save_that_damage_brings(rules):
    table = fight(rules, "add imp", "cast dominate person on bo by i1 dc 15 failure")
    table.do("cast protection from evil and good on bo", "bo -1 rolled 1")
    assert offered(table) == ["Protection from Evil and Good"]


@EDITIONS
def test_a_fire_shield_asks_before_it_burns_one_whose_weapon_floats(rules):
    table = fight(rules, "cast fire shield by o1", "cast spiritual weapon on o1 success")
    assert (table["ana"].hp, offered(table)) == (60, ["Fire Shield"])


def test_the_old_hand_covers_against_one_creature():
    table = fight("srd-5.1", "cast arcane hand on o1 interpose")
    assert [table.do(f"attack ana by {who} rolled 1").test.target for who in ("o1", "bo")] == [12, 10]


@EDITIONS
def test_a_critical_hit_does_not_double_a_penalty(rules):
    table = fight(rules, "cast enlarge/reduce on bo reduce failure", "attack o1 by bo rolled 20 6 6 4")
    assert table["o1"].hp == 200 - (6 + 6 + 2 - 4)


@EDITIONS
def test_evasion_helps_against_two_rays(rules):
    table = fight(rules, "add Rog ac 10 hp 200 evasion", "cast prismatic spray on r1 success rolled 8 1 2")
    assert table["r1"].hp == 200


def test_the_old_harm_spares_a_death_ward():
    table = fight("srd-5.1", "cast death ward on bo", "cast harm on bo failure rolled" + " 6" * 14)
    assert (table["bo"].hp, "Death Ward" in table.has("bo")) == (1, True)


def test_a_miss_on_an_old_double_splashes_nobody():
    assert fight("srd-5.1", "cast mirror image by o1", "cast acid arrow on o1 rolled 18 1")["o1"].hp == 200


def test_the_healed_may_stand_with_a_reaction():
    table = fight("srd-5.2", "cond bo prone", "cast power word heal on bo", "accept bo")
    assert (table.has("bo"), table["bo"].spent) == ([], {"reaction": 1})


@EDITIONS
def test_a_changed_caster_keeps_its_own_spells(rules):
    table = fight(rules, "learn bo shield", "cast shapechange by bo into wolf")
    assert "Shield" in table["bo"].creature.actions_by_name


@pytest.mark.parametrize(("shape", "action"), [("adult red dragon", "Tail Attack"), ("mage", "Fireball")])
def test_an_old_shape_brings_no_legendary_actions_or_spellcasting(shape, action):
    assert action not in fight("srd-5.1", f"cast shapechange into {shape}")["ana"].creature.actions_by_name


def test_the_old_sanctuary_is_offered_against_a_spell_with_no_roll():
    assert offered(fight("srd-5.1", "cast sanctuary on bo", "cast maze on bo by o1")) == ["Sanctuary"]


@EDITIONS
def test_a_blow_of_the_enchanted_club_is_no_spell(rules):
    table = fight(rules, "cast shillelagh idle", "cast globe of invulnerability by o1")
    assert table.do("use shillelagh on o1").tests


@EDITIONS
def test_a_simulacrum_can_be_dispelled(rules):
    assert fight(rules, "cast simulacrum on bo", "cast dispel magic on c1 slot 9").state.creatures[4].left


def test_choosing_a_resistance_brings_no_second_dragon():
    assert len(fight("srd-5.2", "cast summon dragon", "use summon dragon").state.creatures) == 4


@EDITIONS
def test_a_bond_is_with_another_and_ends_when_its_caster_falls(rules):
    assert fight(rules, "cast warding bond on ana").has("ana") == []
    assert fight(rules, "cast warding bond on bo", "dying ana").has("bo") == []


@EDITIONS
def test_an_aura_does_not_get_out_of_a_sphere(rules):
    table = fight(rules, "cast spirit guardians idle by bo", "enter o1 spirit guardians")
    hp = table.do("cast resilient sphere on bo willing")["o1"].hp
    assert table.do("next", "next")["o1"].hp == hp


@EDITIONS
def test_the_caster_goes_along_unnamed(rules):
    assert fight(rules, "cast teleport on bo false rolled 5 1 1 1 2 2 2")["ana"].hp == 54
    assert "Cloud form" in fight(rules, "cast wind walk on bo").has("ana")
    assert "unconscious" in fight(rules, "cast astral projection on bo").has("ana")


@EDITIONS
def test_a_possessed_body_has_the_casters_side_and_mind_until_it_leaves(rules):
    table = fight(rules, "cast magic jar on o1 failure", "save o1 wis 10 rolled 10")
    assert (table["o1"].side, table.test.total) == ("ally", 14)
    assert table.do("use return to the vessel by o1")["o1"].side == "foe"


@EDITIONS
def test_the_late_storm_scatters_fog_and_meets_one_who_walks_in(rules):
    table = fight(rules, "cast storm of vengeance on o1", "cast fog cloud on o1 by bo", *ROUND * 4)
    assert table["bo"].concentrating is None
    assert "Freezing gale" in table.do("enter bo storm of vengeance").has("bo")


def test_bursting_dice_are_one_damage_and_stop_at_the_modifier():
    table = fight("srd-5.2", "add Iggle ac 10 hp 99 resist fire")
    assert table.do("cast sorcerous burst on i1 rolled 15 8 1 3")["i1"].hp == 99 - (8 + 1 + 3) // 2
    assert table.do("cast sorcerous burst on o1 rolled 15" + " 8" * 9)["o1"].hp == 200 - 8 * (2 + 4)


@EDITIONS
def test_two_castings_of_a_spell_do_not_combine(rules):
    assert fight(rules, "cast mage armor on bo", "cast mage armor on bo by o1 shield").defence("bo") == 13
    table = fight(rules, "cast sanctuary on o1", "cast sanctuary on o1 by bo dc 12")
    assert len(table.do("attack o1 rolled 20 10").tests) == 2


def test_enfeeblement_goes_by_the_ability_behind_a_stated_bonus():
    table = fight("srd-5.1", "add goblin, stone giant", "cast ray of enfeeblement on g1 success")
    assert table.do("attack o1 by g1 rolled 15 6")["o1"].hp == 200 - 8
    table.do("cast ray of enfeeblement on s1 success", "attack o1 with rock by s1 rolled 15 1 1 1 1 20")
    assert table["o1"].hp == 192 - (4 + 6) // 2


def test_the_new_enfeeblement_weakens_every_roll_of_damage():
    table = fight("srd-5.2", "cast moonbeam idle by bo", "cast ray of enfeeblement on bo failure")
    assert table.do("enter o1 moonbeam rolled 1 10 10 8")["o1"].hp == 200 - 12
    assert table.do("cast magic missile on o1 by bo rolled 4 1 4 1 4 1")["o1"].hp == 188 - 3 * 4


def test_the_casters_side_of_an_old_contest_is_a_check_of_its_own():
    table = fight("srd-5.1", "cond ana poisoned", "cast telekinesis on o1 rolled 20 5 9")
    assert (table.tests[0].total, table.has("o1")) == (9, [])  # a tie changes nothing
    table = fight("srd-5.1", "cast detect thoughts on o1 probe failure", "next")
    assert "Probed" in table.do("accept o1 rolled 14 10").has("o1")


@EDITIONS
def test_a_wall_of_force_keeps_out_an_aura_that_was_there_first(rules):
    table = fight(rules, "cast spirit guardians idle by bo", "enter o1 spirit guardians")
    hp = table.do("cast wall of force on o1")["o1"].hp
    assert table.do("next", "next")["o1"].hp == hp


def test_one_who_has_the_breath_can_still_cast_it():
    table = fight("srd-5.2", "cast dragon's breath on ana", "cast dragon's breath on bo cold")
    assert (table.has("ana"), table.has("bo")) == ([], ["Dragon's Breath"])


def test_the_old_harm_leaves_a_changed_shape_one_hit_point():
    table = fight("srd-5.1", "cast polymorph on o1 into wolf failure", "cast harm on o1 by bo success")
    assert (table["o1"].shown_hp, table["o1"].hp) == (1, 200)


@EDITIONS
def test_one_that_falls_like_a_feather_lands_on_its_feet(rules):
    table = fight(rules, "cast feather fall on bo", "cast reverse gravity on bo by o1 failure")
    assert (table.do("use fall on bo by o1 points 50", "accept bo")["bo"].hp, table.has("bo")) == (40, [])


@EDITIONS
def test_a_shape_is_set_aside_in_antimagic(rules):
    table = fight(rules, "cast polymorph on bo into wolf willing", "bo -3", "cast antimagic field by o1")
    assert (table.do("enter bo antimagic field")["bo"].creature.type, table["bo"].shown_hp) == ("", 40)
    table.do("leave bo antimagic field")
    assert (table["bo"].creature.defence > 10, table["bo"].temp_hp) == (True, 8)


def test_a_magic_weapon_is_mundane_against_one_in_antimagic():
    table = fight("srd-5.1", "add werewolf", "action bo Brand +5 4 slashing magical")
    hp = table.do("cast antimagic field", "enter w1 antimagic field")["w1"].hp
    assert table.do("attack w1 with brand by bo success")["w1"].hp == hp


@pytest.mark.parametrize("cast", ["chromatic orb on o1 fire", "fire shield warm", "hex on o1 strength"])
def test_the_usual_way_can_be_named(cast):
    usual, named = (fight("srd-5.2", f"cast {words}") for words in (cast.rpartition(" ")[0], cast))
    assert usual.state == named.state


@EDITIONS
def test_each_eater_takes_a_berry(rules):
    table = fight(rules, "cast goodberry idle", "use goodberry on bo,o1")
    assert [effect.level for effect in table["ana"].effects if effect.name == "Berries"] == [8]


@EDITIONS
def test_of_two_like_areas_only_the_stronger_strikes(rules):
    table = fight(rules, "cast flaming sphere on o1 slot 3", "cast flaming sphere on o1 by bo", "next")
    assert len(table.do("next").tests) == 1
    assert "3d6" in table.log


@EDITIONS
def test_each_kept_globe_can_be_thrown(rules):
    table = fight(rules, *["cast freezing sphere kept"] * 2, "use throw the globe on o1")
    assert (table.has("ana"), table.do("use throw the globe on o1").has("ana")) == (["Freezing Sphere"], [])
