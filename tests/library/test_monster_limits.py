"""The limits and the endings of bundled monsters' rules, one monster for each kind."""

import pytest

from tests.library.test_monster_rules import against, effects, foes


@pytest.mark.parametrize(("target", "lost"), [("bandit", 3), ("ogre", 2)])
def test_a_charge_adds_damage_only_up_to_its_size(target, lost):
    table = against("boar", f"add {target} ally")
    label = next(who.label for who in table.state.in_order() if who.side == "ally")
    hit = table.do(f"attack {label} charge rolled 19 1 1")[label]
    assert hit.max_hp - hit.hp == lost


def test_a_spell_without_components_works_in_silence():
    table = against("couatl", "cast silence on c1 by ana", "use bless on c1 by c1")
    assert "Bless" in effects(table, "c1")
    against("deva", "cast silence on d1 by ana").refuses("use cure wounds on d1 by d1", "cannot speak")


@pytest.mark.parametrize("aim", ["", " on i1", " on ana"])
def test_a_spell_on_itself_reaches_nobody_else(aim):
    table = against("imp", f"use invisibility{aim}")
    assert (effects(table, "i1"), effects(table, "ana")) == ({"invisible"}, set())


@pytest.mark.parametrize("monster", ["mummy", "gibbering mouther"])
def test_revivify_needs_a_body(monster):
    table = against(monster, "ana -199", "attack ana success", "cast revivify on ana by bo")
    assert table["ana"].status == "dead"


def test_dropping_to_0_without_damage_meets_the_usual_rules():
    table = against(
        "sea hag", "add troll ally, zombie ally, ogre ally", "t1 -80", "o1 -60", "ana -190", "bo -190"
    )
    table.do("temp bo 9", "cast death ward on ana by bo", "use death glare on ana,bo,t1,z1,o1 failure")
    assert (table["ana"].hp, table["bo"].hp, table["bo"].status) == (1, 0, "dying")
    assert [table[label].status == "dead" for label in ("t1", "z1", "o1")] == [False, True, True]


def test_the_cursed_turn_at_0_even_after_the_biter_is_dead():
    table = against("werewolf", "attack ana with bite rolled 19 1 1 1", "w1 -100", "ana -300")
    turned = foes(table)[-1]
    assert (turned.name, turned.hp, turned.max_hp, table["ana"].left) == ("Werewolf", 10, 71, True)


def test_a_success_protects_from_the_curse_and_not_from_the_bite():
    table = against(
        "werewolf", "attack ana with bite rolled 19 1 1 20", "attack ana with bite rolled 19 1 1 1"
    )
    assert (effects(table, "ana"), table["ana"].hp) == ({"immune to its curse"}, 190)


def test_a_multiattack_takes_the_weapons_of_the_form():
    table = against("werebear", "use shape-shift bear", "use multiattack on ana")
    assert {test.name.split()[0] for test in table.tests} == {"Rend"}
    table.do("use multiattack on ana bite failure")
    assert [test.name.split()[0] for test in table.tests] == ["Rend", "Bite"]


def test_a_haunting_drains_what_the_nightmare_deals():
    table = against("night hag", "use nightmare on ana failure", "clear ana nightmare rolled 1 2 3")
    assert (table["ana"].hp, table["ana"].max_hp) == (194, 194)


@pytest.mark.parametrize(("monster", "action"), [("erinyes", "entangling"), ("dryad", "charm monster")])
def test_a_second_use_ends_the_first_even_if_it_fails(monster, action):
    table = against(monster, f"use {action} on ana failure", f"use {action} on ana failure")
    assert effects(table, "ana")
    assert not effects(table.do(f"use {action} on bo success"), "ana")
    table.do(f"use {action} on ana failure", f"use multiattack on bo {action} success")
    assert not effects(table, "ana")


def test_roars_out_of_order_are_warned_of():
    assert "may use Third Roar only if" in against("sphinx of valor", "use third on ana").log
    assert "may use" not in against("sphinx of valor", "use first on ana", "use second on ana").log


def test_an_unmet_need_is_a_whole_clause():
    table = against("vampire", "use shape-shift bat", "use deathless on ana")
    assert "only if it lacks bat form" in table.log


def test_a_trample_passes_over_the_large():
    assert not effects(against("centaur trooper", "add ogre ally", "use trampling on o1 failure"), "o1")


def test_a_golem_can_grow_but_not_change_its_shape():
    table = against("clay golem", "cast polymorph on c1 into wolf by ana dc 30")
    assert not effects(table, "c1")
    assert effects(table.do("cast enlarge on c1 by ana dc 30"), "c1")


def test_a_monsters_own_darkness_and_ink_hide_those_inside():
    assert "advantage" in against("darkmantle", "use darkness on ana", "attack ana").log
    table = against("giant octopus", "g1 -3", "accept g1", "enter ana ink cloud", "attack ana")
    assert "Ink Cloud" in effects(table, "ana")


def test_the_charmed_ignore_another_harpy():
    table = against("harpy", "add harpy", "use luring on ana by h1 failure", "use luring on ana by h2")
    assert not table.tests


def test_the_wounded_make_no_second_save():
    table = against(
        "bearded devil", "attack ana with infernal rolled 19 1 1", "attack ana with infernal rolled 19"
    )
    assert len(table.tests) == 1


def test_a_fiend_cannot_hide_its_heart():
    assert not against("sprite", "add imp ally", "use heart sight on i1 rolled 20").test.success


def test_a_fling_lets_go_only_of_the_thrown():
    table = against("kraken", "attack ana success", "attack bo success", "use fling on ana,bo success")
    assert (effects(table, "ana"), effects(table, "bo")) == (set(), {"grappled", "restrained"})


def test_an_offer_stands_after_its_maker_has_split():
    table = against("black pudding", "next", "hit b1 20 40 fire near by ana", "accept b1")
    assert "corroded weapon" in effects(table, "ana")


def test_only_slashing_severs_a_limb_and_only_that_exhaustion_heals():
    table = against("troll", "next", "t1 -50", "hit t1 20 5 slashing + 12 cold by ana", "next")
    assert "may apply" not in table.log
    table.do("cond t1 exhaustion", "hit t1 20 15 slashing by bo", "next", "accept t1 loathsome", "t1 +1")
    assert [effect.level for effect in table["t1"].effects if effect.name == "exhaustion"] == [1]


def test_a_reaction_says_what_else_comes_with_it():
    assert "Blinding Sand" in against("mummy lord", "hit m1 18 5 by ana", "react m1 whirlwind").log


def test_a_swing_that_is_passed_over_is_explained():
    assert "cannot strike" in against("giant crocodile", "use multiattack on ana success").log


@pytest.mark.parametrize("ward", ["protection from evil", "magic circle"])
def test_a_ward_keeps_off_a_haunting(ward):
    table = against("night hag", f"cast {ward} on ana by bo dc 12", "use nightmare on ana failure by n1")
    assert "Nightmare" not in effects(table, "ana")


@pytest.mark.parametrize("monster", ["ghost", "incubus", "night hag"])
def test_a_spell_has_no_option_for_a_slot_that_the_monster_lacks(monster):
    ways = foes(against(monster))[0].creature.actions_by_name["Etherealness"].alternatives
    assert [way.name for way in ways] == ["back"]


def test_shapechange_keeps_its_limits_and_sheds_legendary_resistance():
    table = against("adult gold dragon", "use shapechange into wolf")
    assert (table["a1"].creature.legendary_resistance, table["a1"].hp) == (0, 243)
    assert "is no beast or humanoid" in against("couatl", "use shapechange into zombie").log


def test_a_changed_shape_keeps_its_spells_as_listed_and_not_its_breath():
    table = against(
        "adult bronze dragon", "use shapechange into wolf", "cast guiding bolt on ana rolled 9 1 1 1 1 1"
    )
    assert table["ana"].hp == 195
    assert not {"Lightning Breath", "Guiding Light"} & table["a1"].creature.actions_by_name.keys()


def test_a_devil_sees_through_magical_darkness():
    table = against("horned devil", "cast darkness on h1,ana by bo", "attack ana by h1")
    assert "advantage" in table.log and "disadvantage" not in table.log


def test_a_wound_takes_hit_points_without_being_damage():
    table = against("bearded devil", "attack ana with infernal rolled 19 1 1", "cast bless on ana by ana")
    table.do("temp ana 9", "next rolled 7")
    assert (table["ana"].hp, table["ana"].temp_hp, list(table.tests)) == (189, 9, [])
    table.do("ana -197", "next", "next", "next rolled 7")
    assert table["ana"].status == "dying"


def test_a_specter_is_not_made_of_the_living():
    assert "only if" in against("wraith", "use create specter on ana").log


def test_an_eighth_specter_is_warned_of():
    table = against("wraith", "add 7 commoner", "kill bo,c1-7")
    table.do(*(f"use create specter on c{number} by w1" for number in range(1, 8)))
    assert "only if" not in table.log
    assert "only if" in table.do("use create specter on bo by w1").log
    assert "only if" not in table.do("kill s1,s2,ana", "use create specter on ana by w1").log


def test_an_aura_does_not_reach_the_swallowed():
    table = against("remorhaz", "enter ana,bo heat", "attack ana success", "use swallow on ana failure")
    before = table["ana"].hp
    assert (table.do("next rolled 1 1 1")["ana"].hp, table["bo"].hp) == (before, 197)


@pytest.mark.parametrize(("damage", "shared"), [(11, 5), (200, 100)])
def test_shared_damage_comes_once_and_with_the_killing_blow_too(damage, shared):
    table = against("cloaker", "attack ana with attach rolled 19 1 1 1", f"c1 -{damage}")
    assert table["ana"].hp == 194 - shared


def test_a_spell_under_another_name_can_be_used_again():
    table = against("ice devil", "use ice wall on ana", "use ice wall breach on bo failure")
    assert table["bo"].hp < 200 and table["i1"].concentrating
    assert "Probed" in effects(against("doppelganger", "use read", "use read probe on ana failure"), "ana")


@pytest.mark.parametrize(("face", "charmed"), [(1, False), (20, True)])
def test_spells_cast_before_the_fight_can_be_dispelled(face, charmed):
    table = against("archmage", f"cast dispel magic on a1 by ana dc 12 rolled {face}", "cond a1 charmed")
    assert (table.defence("a1"), "charmed" in effects(table, "a1")) == (14, charmed)
    assert table.do("cast dispel magic on a1 by ana dc 12 rolled 1").defence("a1") == 14
    assert ("no Mind Blank" in effects(table, "a1")) is charmed


def test_a_whirlwind_spares_its_maker_and_strikes_once_a_turn():
    table = against("djinni", "use create whirlwind on ana,d1")
    assert [test.who for test in table.tests] == [table["ana"].id]
    assert not table.do("leave ana create", "enter ana create").tests


def test_a_monsters_darkness_is_no_spell_that_daylight_ends():
    table = against("darkmantle", "use darkness on ana", "cast daylight on ana by bo dc 12")
    assert "Darkness Aura" in effects(table, "ana")


def test_a_haunting_reaches_out_of_the_ethereal_and_a_claw_does_not():
    table = against("night hag", "cast etherealness", "attack ana success", "use nightmare on ana failure")
    assert (table["ana"].hp, effects(table, "ana")) == (200, {"Nightmare"})


def test_the_banished_are_out_of_their_banishers_reach_until_its_turn():
    table = against("adult gold dragon", "use banish on ana rolled 1 1 1 1", "use fire breath on ana")
    assert table["ana"].hp == 197
    assert not effects(table.do("next", "next", "next"), "ana")


def test_a_counterthrust_follows_only_the_hit_that_was_turned():
    table = against("pirate captain", "next", "hit p1 18 5 near by ana", "react p1 riposte")
    assert "Counterthrust" in table.log
    assert "Counterthrust" not in table.do("hit p1 16 5 near by bo").log


def test_a_fire_form_burns_each_creature_once_a_turn():
    table = against("fire elemental", *["use move into on ana rolled 4"] * 2)
    assert table["ana"].hp == 196
    assert table.do("next", "use move into on ana by f1 rolled 4")["ana"].hp == 192
