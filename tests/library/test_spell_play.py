"""What spells do over several turns. Ana has DC 15 and +7 to hit; the others have no modifiers."""

import pytest

from tests.table import Table


def fight(rules="srd-5.2", *commands):
    return Table(
        rules,
        "add Ana pc ac 10 hp 60 level 5 wis 18 init 20, Oaf ac 10 hp 90 init 10, Bo pc ac 10 hp 20 init 5",
        "start",
        *commands,
    )


ROUND = ("next", "next", "next")


@pytest.mark.parametrize(("second", "borne"), [(2, {"unconscious", "prone"}), (18, set())])
def test_sleep_has_two_stages(second, borne):
    table = fight("srd-5.2", "cast sleep on o1 rolled 2", "next")
    assert table.has("o1") == ["incapacitated"]
    assert set(table.do(f"next rolled {second}").has("o1")) == borne
    assert "unconscious" not in table.do("o1 -1").has("o1")
    assert table["ana"].concentrating is None


def test_the_old_sleep_takes_the_weakest_first_and_no_undead():
    table = Table("srd-5.1", "add Ana pc ac 10 hp 9 wis 18, 2 goblin, skeleton, ogre")
    table.do("cast sleep on g1,g2,s1,o1 by ana rolled 8 8 8 8 8")
    assert ["unconscious" in table.has(who) for who in ("g1", "g2", "s1", "o1")] == [True, True, False, False]


@pytest.mark.parametrize("rules", ["srd-5.1", "srd-5.2"])
def test_three_failures_turn_flesh_to_stone_and_a_full_minute_keeps_it(rules):
    table = fight(rules, "cast flesh to stone on o1 rolled 2")
    for face in (2, 18, 2, 2):
        assert "restrained" in table.has("o1")
        table.do("next", f"next rolled {face}", "next")
    assert "petrified" in table.has("o1") and "restrained" not in table.has("o1")
    assert table.do(*ROUND * 6).has("o1") == ["petrified"]
    assert table["ana"].concentrating is None


def test_three_successes_free_the_flesh():
    table = fight("srd-5.2", "cast flesh to stone on o1 rolled 2", *("next", "next rolled 18", "next") * 3)
    assert (table.has("o1"), table["ana"].concentrating) == ([], None)


@pytest.mark.parametrize(("rules", "left"), [("srd-5.1", "Lethargy"), ("srd-5.2", "incapacitated")])
def test_haste_costs_a_turn_as_it_ends(rules, left):
    table = fight(rules, "cast haste on bo", "clear ana concentration", "next", "next")
    assert table.has("bo") == [left]
    assert table.do("next").has("bo") == []


def test_death_ward_stops_one_drop_or_one_word():
    table = fight("srd-5.2", "cast death ward on bo", "bo -100")
    assert (table["bo"].hp, table.has("bo")) == (1, [])
    table.do("cast death ward on o1", "cast power word kill on o1")
    assert (table["o1"].hp, table.has("o1")) == (90, [])
    assert table.do("cast power word kill on o1")["o1"].status == "dead"


def test_disintegrate_leaves_nobody_dying():
    assert (
        fight("srd-5.2", "maxhp bo +25", "cast disintegrate on bo rolled 2" + " 1" * 10)["bo"].status
        == "dead"
    )


def test_fire_shield_burns_only_a_melee_hitter():
    table = fight("srd-5.2", "cast fire shield", "action o1 Axe +5 1 slashing")
    assert table.do("attack ana by o1 rolled 15 3 4")["o1"].hp == 83
    assert table.do("attack ana by o1 rolled 2", "attack ana by o1 far rolled 15")["o1"].hp == 83


def test_a_warding_bond_shares_the_halved_damage_until_its_caster_drops():
    table = fight("srd-5.2", "cast warding bond on bo", "bo -11 fire")
    assert (table["bo"].hp, table["ana"].hp) == (15, 55)
    assert table.do("ana -55").has("bo") == []


def test_the_old_guardians_strike_as_a_turn_starts_and_not_as_they_come():
    table = fight("srd-5.1", "cast spirit guardians on o1 slot 4")
    assert table["o1"].hp == 90
    assert table.do("next rolled 2 1 1 1 1")["o1"].hp == 86


def test_web_holds_until_an_escape_and_lets_go_of_whoever_leaves():
    table = fight("srd-5.2", "cast web on o1", "next rolled 2")
    assert "restrained" in table.do("escape o1 rolled 14").has("o1")
    assert table.do("escape o1 rolled 15").has("o1") == ["Web"]
    assert table.do("enter bo web rolled 2", "leave bo web").has("bo") == []


def test_the_old_polymorph_has_the_beasts_hit_points():
    table = fight("srd-5.1", "cast polymorph on o1 into wolf failure", "o1 -6", "heal o1 4")
    assert (table["o1"].hp, table["o1"].temp_hp) == (90, 9)
    assert (table.do("o1 -12")["o1"].hp, table["o1"].creature.defence) == (87, 10)
    table.do("cast polymorph on o1 into wolf failure", "cast sleep on o1 rolled 3 3 3 3 3")
    assert "unconscious" in table.has("o1")


def test_a_summoned_dragon_acts_next_at_its_slots_strength_and_leaves_with_the_spell():
    table = fight("srd-5.2", "cast summon dragon slot 6 cold", "next")
    dragon = table.state.creatures[table.state.turn]
    assert (dragon.name, dragon.hp, dragon.creature.defence) == ("Draconic Spirit", 60, 20)
    table.do("use multiattack on o1 rolled 10 1 10 1 10 1 2 1 1")
    assert table["o1"].hp == 90 - 3 * 11 - 2
    assert len(table.do("clear ana concentration").state.fighters()) == 3


def test_a_loosed_elemental_turns_on_the_party():
    table = fight("srd-5.1", "cast conjure elemental into fire elemental")
    assert table["f1"].side == "ally"
    assert table.do("clear ana concentration")["f1"].side == "foe"


@pytest.mark.parametrize("spell", ["hex", "hunter's mark"])
def test_a_mark_moves_without_a_slot(spell):
    table = fight("srd-5.2", "add mage", f'cast "{spell}" on o1 by m1 slot 3', "kill o1")
    spent = table["m1"].spent
    table.do(
        f'cast "{spell}" on bo by m1', "action m1 Jab +5 1 piercing", "attack bo with jab by m1 rolled 15 6"
    )
    assert (table["bo"].hp, table["m1"].spent, table["m1"].concentration_ends.round) == (13, spent, 4801)


def test_mirror_images_take_hits_until_they_are_gone():
    table = fight("srd-5.2", "cast mirror image", "action o1 Axe +5 5 slashing")
    for dice in ("1 1 3", "6 1", "3"):
        table.do(f"attack ana by o1 rolled 15 {dice}")
    assert (table["ana"].hp, table.has("ana")) == (60, [])


def test_an_old_mirror_image_has_its_own_defence():
    table = Table("srd-5.1", "add Ana pc ac 18 hp 60 dex 14, Oaf ac 10 hp 9", "cast mirror image by ana")
    table.do("action o1 Axe +0 5 slashing")
    for faces, hp, doubles in (("6 11", 60, 3), ("6 12", 60, 2), ("7 18", 55, 2)):
        table.do(f"attack ana by o1 rolled {faces}")
        assert (table["ana"].hp, [effect.level for effect in table["ana"].effects]) == (hp, [doubles])


def test_sanctuary_turns_attacks_but_not_areas_or_help():
    table = fight("srd-5.2", "cast sanctuary on bo", "action o1 Axe +5 5 slashing")
    assert table.do("attack bo by o1 rolled 15 2")["bo"].hp == 20
    assert table.do("cast burning hands on bo by o1 dc 15 rolled 2 1 1 1")["bo"].hp == 17
    assert table.do("cast cure wounds on bo rolled 1 1")["bo"].hp == 20
    assert table.do("cast mending by bo").has("bo") == []


def test_dispel_magic_ends_spells_but_not_what_an_instant_left():
    table = fight(
        "srd-5.2", "cast befuddlement on o1 failure", "cast bane on o1 failure", "cast dispel magic on o1"
    )
    assert table.has("o1") == ["Befuddlement"]
    assert table.do("cast heal on o1").has("o1") == []


def test_shield_stops_every_dart():
    table = fight("srd-5.2", "learn o1 shield", "cast magic missile on o1", "react o1 shield")
    assert table["o1"].hp == 90


def test_a_smite_is_offered_on_a_hit_and_doubles_with_it():
    table = fight("srd-5.2", "add zombie", "learn ana divine smite", "action ana Mace +5 1 bludgeoning")
    table.do(
        "maxhp z1 +85", "attack z1 with mace rolled 20", "accept ana divine smite slot 2 rolled" + " 1" * 8
    )
    assert table["z1"].hp == 100 - 1 - 8


def test_the_raised_recover_over_four_nights():
    table = fight("srd-5.2", "cond bo poisoned", "kill bo", "cast raise dead on bo")
    assert (table["bo"].hp, table.has("bo")) == (1, ["Back from death"])
    assert table.do("rest long bo")["bo"].effects[0].level == 3
    assert table.do(*["rest long bo"] * 3, "cast raise dead on bo").has("bo") == []


def test_barkskin_is_a_floor_and_not_a_bonus():
    table = fight("srd-5.2", "cast barkskin on bo", "cast shield of faith on bo")
    assert table.do("hit bo 17 3 by o1", "hit bo 16 3 by o1")["bo"].hp == 17


def test_silence_stops_spoken_spells_only_inside():
    table = fight("srd-5.2", "cast silence on bo")
    assert "deafened" in table.has("bo")
    table.refuses("cast light by bo", "cannot speak a spell")
    assert table.do("cast minor illusion by bo", "leave bo silence", "cast mending by bo").has("bo") == []


def test_an_antimagic_field_suppresses_and_shuts_out():
    table = fight("srd-5.2", "cast hold person on o1 by bo dc 15 failure", "cast antimagic field on o1")
    table.do("action o1 Axe +5 5 slashing", "attack bo by o1 rolled 15", "cast magic missile on o1 by bo")
    assert (table["bo"].hp, table["o1"].hp) == (15, 90)


def test_faerie_fire_undoes_invisibility():
    table = fight(
        "srd-5.2", "cond o1 invisible", "cast faerie fire on o1 failure", "action bo Jab +0 5 piercing"
    )
    assert table.do("attack o1 by bo rolled 2 15")["o1"].hp == 85


def test_a_chromatic_orb_leaps_on_like_dice_once_for_each_slot_level():
    table = fight("srd-5.2", "cast chromatic orb on o1 rolled 15 2 2 3")
    assert "Chromatic Orb" in table.has("ana")
    assert "Chromatic Orb" not in table.do("cast chromatic orb on bo rolled 15 2 2 3").has("ana")


def test_a_sorcerous_burst_grows_by_no_more_dice_than_the_modifier():
    table = fight("srd-5.2", "cast sorcerous burst on o1 rolled 15" + " 8" * 6)
    assert table["o1"].hp == 90 - 6 * 8


def test_a_guardian_leaves_after_sixty_points():
    table = fight("srd-5.2", "cast guardian of faith on o1", *("next rolled 2", "next", "next") * 3)
    assert (table["o1"].hp, table.has("o1"), table.has("ana")) == (30, [], [])


def test_a_higher_curse_needs_no_concentration_and_can_be_removed():
    table = fight("srd-5.1", "cast bestow curse on o1 slot 5 failure")
    assert (table.has("o1"), table["ana"].concentrating) == (["Bestow Curse"], None)
    assert table.do("cast remove curse on o1").has("o1") == []


def test_a_contagion_outlives_a_cure_unless_a_save_is_made():
    table = fight("srd-5.2", "cast contagion on o1 wisdom failure")
    assert "poisoned" in table.do("cast lesser restoration on o1 rolled 2").has("o1")
    assert table.do("cast lesser restoration on o1 rolled 18").has("o1") == []


def test_ice_knife_pierces_one_and_bursts_on_all():
    table = fight("srd-5.2", "cast ice knife on o1,bo rolled 15 5 2 2 1 1")
    assert (table["o1"].hp, table["bo"].hp) == (83, 18)


def test_the_slain_rise_from_a_finger_of_death():
    table = fight("srd-5.2", "o1 -80", "cast finger of death on o1", "next", "next")
    assert table["z1"].side == "ally"


def test_a_held_fireball_grows():
    table = fight("srd-5.2", "cast delayed blast fireball held", *ROUND * 2)
    table.do("use detonate on o1 rolled 2" + " 1" * 14)
    assert (table["o1"].hp, table.has("ana"), table["ana"].concentrating) == (76, [], None)


def test_mass_heal_runs_out():
    table = fight("srd-5.2", "maxhp o1 +700", "o1 -690", "bo -15", "cast mass heal on o1,bo")
    assert (table["o1"].hp, table["bo"].hp) == (790, 15)


def test_a_banished_fiend_stays_away_after_the_minute():
    table = fight("srd-5.2", "add imp init 1", "cast banishment on o1,i1 slot 5 failure", *["next"] * 40)
    assert [(who.name, who.effects) for who in table.state.fighters()] == [
        ("Ana", ()),
        ("Oaf", ()),
        ("Bo", ()),
    ]


def test_a_days_feast_outlasts_one_night_and_aid_does_not():
    table = fight("srd-5.2", 'cast "heroes\' feast" on bo rolled 3 4', "cast aid on bo")
    assert (table["bo"].hp, table["bo"].max_hp) == (32, 32)
    assert (table.do("rest long bo")["bo"].hp, table.has("bo")) == (27, ["Heroes' Feast"])
    assert table.do("rest long bo")["bo"].max_hp == 20


def test_a_stored_spell_takes_no_slot():
    table = fight("srd-5.2", "add mage", "cast contingency by m1").do("use release by m1")
    table.do("use fireball on o1 by m1")
    assert not table["m1"].spent and not table.has("m1")


def test_true_strike_goes_by_the_casting_ability_once():
    table = fight("srd-5.2", "action ana Club +2 1d4 bludgeoning", "cast true strike radiant")
    table.do("attack o1 with club rolled 4 1 1")
    assert (table.test.total, table["o1"].hp, table.has("ana")) == (10, 84, [])
    assert "bludgeoning" not in table.log


def test_the_banished_are_out_of_their_casters_reach_too():
    table = fight("srd-5.2", "cast banishment on o1 failure", "cast magic missile on o1")
    assert table["o1"].hp == 90


def test_a_hound_bites_only_when_it_is_used_again():
    table = fight("srd-5.2", "cast faithful hound on o1")
    assert (table["o1"].hp, table.do("cast faithful hound on o1 rolled 2 1 1 1 1")["o1"].hp) == (90, 86)


def test_two_prismatic_rays_take_one_save():
    table = fight("srd-5.2", "cast prismatic spray on o1 rolled 8 18 1" + " 2" * 12 + " 6")
    assert (len(table.tests), table["o1"].hp) == (1, 78)


def test_an_enfeebled_arm_deals_half():
    table = fight("srd-5.1", "action o1 Axe +5 9 slashing", "cast ray of enfeeblement on o1 rolled 15")
    assert table.do("attack bo by o1 rolled 15")["bo"].hp == 16


def test_a_reduced_weapon_still_deals_one():
    table = fight("srd-5.2", "action o1 Pin +5 2 piercing", "cast enlarge/reduce on o1 reduce failure")
    assert table.do("attack bo by o1 rolled 15 4")["bo"].hp == 19


def test_one_turn_has_one_smite():
    table = fight("srd-5.2", "learn ana divine smite", "learn ana searing smite", "hit o1 20 7")
    table.do("accept ana divine smite").refuses("accept ana searing smite")


def test_shillelagh_is_a_weapon():
    table = fight("srd-5.1", "cast divine favor", "cast shillelagh on o1 rolled 15 1 2")
    assert table["o1"].hp == 90 - 5 - 2


def test_a_spell_goes_on_in_the_way_that_it_was_cast():
    table = fight("srd-5.2", "cast spirit guardians necrotic", "cast spirit guardians on o1 failure")
    assert "necrotic" in table.log and "radiant" not in table.log
    table.do("cast hex on o1 wisdom", "kill o1", "cast hex on bo", "check bo perception")
    assert table.test.disadvantage == ("Hex",)


def test_nothing_leaves_a_resilient_sphere_until_it_is_disintegrated():
    table = fight("srd-5.2", "cast resilient sphere on o1 failure", "cast magic missile on bo by o1")
    table.do("cast disintegrate on o1 by bo dc 15")
    assert (table["bo"].hp, table["o1"].hp, table.has("o1")) == (20, 90, [])


def test_a_slowed_spell_may_take_two_turns():
    table = fight("srd-5.1", "cast slow on o1 failure", "next", "cast magic missile on bo rolled 11")
    assert table["bo"].hp == 20
    assert table.do("next rolled 2", "next", "next", "cast magic missile on bo rolled 1 1 1")["bo"].hp == 14


def test_cover_is_no_help_against_sacred_flame():
    assert fight("srd-5.2", "cast sacred flame on o1 half cover rolled 14 1 1")["o1"].hp == 88


@pytest.mark.parametrize("victim", ["bo", "o1"])
def test_only_true_resurrection_raises_dust(victim):
    table = fight("srd-5.2", "o1 -80", f"cast disintegrate on {victim} failure")
    assert table.do(f"cast revivify on {victim}", f"cast resurrection on {victim}")[victim].status == "dead"
    assert table.do(f"cast true resurrection on {victim}")[victim].status == "up"
    assert "Dust" not in table.has(victim)


def test_divination_cannot_target_a_blank_mind():
    table = fight("srd-5.1", "cast mind blank on o1", "cast hunter's mark on o1")
    assert table.has("o1") == ["Mind Blank"]


def test_the_gm_can_rule_on_a_contest():
    assert "restrained" in fight("srd-5.1", "cast telekinesis on o1 failure rolled 1").has("o1")


def test_an_enlarged_ogre_is_too_big_for_a_sphere():
    table = fight("srd-5.2", "add troll", "cast enlarge on t1 by bo")
    assert "Resilient Sphere" not in table.do("cast resilient sphere on t1 failure").has("t1")


def test_a_simulacrum_copies_someone_in_the_fight():
    copy = fight("srd-5.2", "cast simulacrum on ana")["c1"]
    assert (copy.max_hp, copy.side, copy.creature.type) == (30, "ally", "construct")


@pytest.mark.parametrize(("wall", "later"), [("ice", "5d6"), ("thorns", "slashing")])
def test_a_wall_appears_only_once(wall, later):
    assert later in fight("srd-5.2", f"cast wall of {wall} on bo", f"cast wall of {wall} on o1").log


def test_greater_restoration_lifts_one_curse():
    table = fight("srd-5.2", "cast hex on o1 by bo", "cast bestow curse on o1 failure")
    assert table.do("cast greater restoration on o1 curse").has("o1") == ["Hex"]


def test_a_caster_who_is_named_in_its_own_aura_gains_it_once():
    table = fight("srd-5.2", "cast pass without trace on ana,bo", "check ana stealth")
    assert table.log.count("+10") == 1


def test_a_wall_of_force_parts_inside_from_outside():
    table = fight("srd-5.2", "action o1 Axe +20 1 slashing", "cast wall of force on o1,bo")
    table.do("cast magic missile on o1", "attack ana by o1 rolled 15", "attack bo by o1 rolled 15")
    assert [table[who].hp for who in ("ana", "o1", "bo")] == [60, 90, 19]
