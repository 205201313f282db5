"""Whom bundled monsters' rules pass over, and what they leave behind, one monster for each kind."""

import pytest

from tests.library.test_monster_rules import against, effects, foes, old
from tests.library.test_monsters import monster

EDITIONS = ("srd-5.1", "srd-5.2")


def test_figures_are_those_of_the_licensed_document():
    assert monster("srd-5.1", "purple worm").actions_by_name["Bite"].steps[0].bonus == 9
    assert monster("srd-5.1", "brown bear").actions_by_name["Bite"].steps[0].bonus == 5


@pytest.mark.parametrize(
    ("name", "action", "spared"),
    [("ghost", "horrifying", "blinded"), ("vrock", "stunning", "deafened"), ("cloaker", "moan", "deafened")],
)
def test_what_must_be_seen_or_heard_passes_over_those_who_cannot(name, action, spared):
    table = old(name, f"cond bo {spared}", f"use {action} on ana,bo failure")
    assert effects(table, "ana")
    assert effects(table, "bo") == {spared}
    assert "may use" not in table.log


def test_an_aura_that_must_be_seen_spares_the_blind_and_fails_in_disguise():
    assert "may apply" not in against("sea hag", "enter ana vile", "cond ana blinded", "next").log
    assert "may apply" not in against("sea hag", "enter ana vile", "use illusory", "next").log
    assert against("sea hag", "enter ana vile", "next", "accept ana").tests


def test_what_is_for_enemies_spares_its_own_side():
    table = against("planetar", "use holy burst on ana,p1 failure")
    assert [test.who for test in table.tests] == [table["ana"].id]


def test_a_cloaker_does_not_blind_what_it_cannot_attach_to():
    assert not effects(against("cloaker", "add hill giant ally", "attack h1 with attach success"), "h1")


def test_a_paralyzing_bite_leaves_even_a_monster_stable():
    table = against("phase spider", "add goblin warrior ally", "attack g1 rolled 15 8 8 8")
    assert table["g1"].status == "stable"
    assert {"poisoned", "paralyzed"} <= effects(table, "g1")


@pytest.mark.parametrize("name", ["death dog", "otyugh"])
def test_a_cure_gives_back_what_the_disease_took(name):
    table = old(name, "attack ana with bite rolled 19 1 1 1")
    table.do("rest long ana", "accept ana rolled 1 5", "rest long ana", "accept ana rolled 1 4")
    assert table["ana"].max_hp == 191
    assert table.do("cast lesser restoration on ana disease by bo")["ana"].max_hp == 200


def test_each_stirge_counts_its_own_drink():
    table = old("2 stirge", "attack ana by s1 rolled 15 1", "attack ana by s2 rolled 15 1", "temp ana 20")
    table.do("next", "next", "next", "next rolled 3", "next rolled 3")
    assert [effect.name for effect in table["ana"].effects] == ["attached", "attached"]
    assert (table["ana"].hp, table["ana"].temp_hp) == (180, 20)


def test_a_hydra_with_one_head_has_no_advantage():
    table = old("hydra", *("next", "h1 -25 fire") * 4, "save h1 wis 15 frightened")
    assert not table.test.advantage


@pytest.mark.parametrize(
    ("name", "action"), [("darkmantle", "darkness"), ("octopus", "ink"), ("kraken", "ink")]
)
def test_darkness_and_ink_blind_those_inside(name, action):
    table = old(name, "action ana sword +5 1d8", f"use {action} on ana", "attack bo by ana")
    assert table.test.disadvantage


@pytest.mark.parametrize(("name", "action"), [("djinni", "create whirlwind"), ("kraken", "ink")])
def test_an_area_spares_its_maker(name, action):
    table = old(name, f"use {action} on ana,{name[0]}1")
    assert not any(effect.inside for effect in foes(table)[0].effects)


@pytest.mark.parametrize("rules", EDITIONS)
def test_the_ethereal_meet_only_each_other(rules):
    table = against("phase spider", "use ethereal", "attack ana success", "p1 -5 by ana", rules=rules)
    assert (table["ana"].hp, table["p1"].hp) == (200, table["p1"].max_hp)
    assert table.do("cast etherealness by ana", "attack ana success")["ana"].hp < 200


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_possessing_ghost_is_in_no_blast(rules):
    table = against("ghost", "use possession on ana failure", "save g1 dex 30 8d6 force", rules=rules)
    assert table["g1"].hp == table["g1"].max_hp


def test_negative_energy_passes_walls_and_sand_cannot_be_stopped():
    assert "no healing" in effects(old("mummy lord", "cond ana total cover", "use channel on ana"), "ana")
    assert "prone" not in effects(old("mummy lord", "use whirlwind", "cond m1 prone", "accept m1"), "m1")


def test_moving_into_someone_burns_once_a_turn():
    assert old("fire elemental", "use move into on ana rolled 4", "use move into on ana")["ana"].hp == 196


def test_a_calmed_golem_rolls_again_only_after_damage():
    table = old("flesh golem", "f1 -60", "use be calmed on ana success", "next", "next", "next rolled 6")
    assert "berserk" not in effects(table, "f1")
    assert "berserk" in effects(table.do("f1 -1", "next", "next", "next rolled 6"), "f1")


def test_a_repeated_save_against_a_charm_is_one_against_being_charmed():
    assert old("aboleth", "add cultist ally", "use enslave on c1 failure", "c1 -1").test.advantage


def test_a_hard_fear_makes_only_its_own_save_harder():
    table = old("quasit", "use scare on ana failure", "next", "save ana wis 15 frightened success")
    assert not table.test.disadvantage
    assert table.do("next").test.disadvantage


def test_a_healing_touch_is_for_another():
    assert "only if" in old("deva", "use healing touch on d1").log
    assert "only if" not in old("deva", "use healing touch on ana").log


def test_a_changed_shape_keeps_what_its_text_says():
    dragon = old("adult gold dragon", "use change shape into knight", "use change shape into wolf")
    assert dragon.defence("a1") == 13
    deva = old("deva", "use change shape into thug", "attack ana with mace rolled 15 1 1 1 1 1")
    assert deva["ana"].hp == 200 - 3 - 4


def test_named_traits_keep_their_limits():
    assert old("spy", "attack ana sneak dis rolled 15 15 1")["ana"].hp == 197
    assert "Sneak Attack applies" in old("spy", "attack ana adv rolled 15 15 1").log
    assert old("bugbear", "next", "next", "next", "attack ana surprise rolled 15 1 1")["ana"].hp == 196
    assert not old("berserker", "next", "attack ana by b1 reckless").test.advantage
    old("priest").refuses("use guiding bolt on ana divine", "does not go with")


def test_a_carapace_rolls_once_for_all_the_rays():
    table = old("tarrasque", "cast scorching ray on t1 by ana rolled 6")
    assert table.log.count("turns on Ana") == 3


@pytest.mark.parametrize("rules", EDITIONS)
def test_barbs_find_whoever_grapples(rules):
    table = against("barbed devil", "next", "cond b1 grappled by ana", "next", "next rolled 4", rules=rules)
    assert table["ana"].hp == 196


def test_a_spell_attack_misses_a_rakshasa_and_so_still_splashes():
    table = against("rakshasa", "cast acid arrow on r1 by ana rolled 20 2 2 2 2")
    assert table["r1"].max_hp - table["r1"].hp == 4


def test_a_parry_is_not_offered_against_an_arrow():
    table = against("knight", "action ana bow ranged +9 1d8", "attack k1 by ana rolled 10")
    assert not any("Parry" in offer.label for offer in table.offers)


def test_a_sphinx_is_hard_to_read():
    assert old("gynosphinx", "check ana insight 15", "accept g1").test.disadvantage


def test_a_second_hit_never_sets_back_what_the_first_began():
    wounds = ("attack ana with tail by h1 rolled 15 1 1", "attack ana with tail by h2 rolled 15 1")
    assert [effect.level for effect in old("2 horned devil", *wounds)["ana"].effects] == [2]
    slap = "attack ana with tentacle rolled 15 1 1 1"
    assert [effect.level for effect in old("aboleth", slap, "next", "next", "next", slap)["ana"].effects] == [
        9
    ]


def test_a_swallower_cannot_breathe_on_what_it_has_swallowed():
    table = old("behir", "attack ana with constrict success", "use swallow on ana success")
    before = table["ana"].hp
    table.do("use lightning on ana,bo failure")
    assert (table["ana"].hp, table["bo"].hp < 200) == (before, True)


def test_mist_lets_go():
    assert not effects(old("vampire", "attack ana with unarmed grapple success", "use become mist"), "ana")


def test_each_takes_its_better_save_against_a_leap():
    table = old("bulette", "edit bo dex 18", "use deadly on ana,bo")
    assert [test.name[:3].lower() for test in table.tests] == ["str", "dex"]


def test_a_stat_block_says_which_components_are_spared():
    assert "only the words" in monster("srd-5.1", "spirit naga").traits[-1].text
    assert "no materials" in monster("srd-5.2", "lamia").actions_by_name["Spellcasting"].text


def test_an_animated_thing_saves_against_the_dc_that_was_typed():
    assert old("flying sword", "cast dispel magic on f1 by ana dc 15").test.target == 15


def test_detect_rolls_perception():
    assert old("aboleth", "use detect rolled 5").test.total == 15


def test_the_blind_are_offered_no_parry():
    for state, offered in (("prone", True), ("blinded", False)):
        table = old("knight", f"cond k1 {state}", "hit k1 19 5 near by ana")
        assert any("Parry" in offer.label for offer in table.offers) is offered


def test_a_far_off_weapon_does_not_burn_its_caster():
    assert old("azer", "cast spiritual weapon on a1 by ana dc 13 success")["ana"].hp == 200


def test_only_the_one_who_is_flung_need_be_held():
    held = "attack ana success"
    assert "Undo" not in against("kraken", held, "use fling on ana,bo").log
    assert "Undo" in against("kraken", held, "use fling on bo,ana").log


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_possession_ends_with_a_death_that_takes_no_damage(rules):
    assert not effects(against("ghost", "use possession on ana failure", "kill ana", rules=rules), "g1")


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_vampire_at_rest_is_paralyzed_until_it_heals(rules):
    table = against("vampire", "v1 -300 force", "use reach resting place by v1", rules=rules)
    assert effects(table, "v1") == {"paralyzed"}
    assert "paralyzed" not in effects(table.do("v1 +1"), "v1")


@pytest.mark.parametrize("rules", EDITIONS)
def test_rust_stops_at_bare_skin(rules):
    assert against("rust monster", "use antennae on ana failure", rules=rules).defence("ana") == 10


@pytest.mark.parametrize("rules", EDITIONS)
def test_whoever_reaches_into_a_cube_is_burned(rules):
    table = against("gelatinous cube", "use engulf on ana failure", "escape ana by bo failure", rules=rules)
    assert table.do("accept g1")["bo"].hp < 200


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_mimic_is_sticky_only_as_an_object(rules):
    table = against("mimic", "use shape object", "use adhere on ana", "use shape true", rules=rules)
    assert not effects(table, "ana")


def test_a_run_up_is_for_one_swing():
    table = against("triceratops", "use multiattack on ana charge success")
    assert table.log.count("2d8") == 1


def test_a_pit_fiends_other_spells_only_replace_a_fireball():
    assert "Undo" in against("pit fiend", "cast hold monster on ana").log
    assert "Undo" not in against("pit fiend", "use hellfire on ana one", "cast hold monster on ana").log


def test_mage_armor_can_be_cast_again():
    assert (
        against("mage", "cast dispel magic on m1 by ana", "cast mage armor on m1 by m1").defence("m1") == 15
    )


def test_a_gaze_needs_eyes():
    assert "Undo" in against("mummy", "cond m1 blinded", "use dreadful on ana").log


def test_a_carapace_stops_the_burst_of_an_ice_knife_too():
    table = against("tarrasque", "cast ice knife on t1 by ana dc 30 rolled 1")
    assert table["t1"].hp == table["t1"].max_hp


def test_a_stat_block_lists_its_gear():
    assert "Plate Armor" in monster("srd-5.2", "knight").traits[-1].text


@pytest.mark.parametrize(("name", "action"), [("water elemental", "whelm"), ("gelatinous cube", "engulf")])
def test_air_takes_away_only_the_exhaustion_of_suffocating(name, action):
    table = against(
        name, "cond ana exhaustion 1", f"use {action} on ana failure", "next", "next", "accept ana"
    )
    assert [effect.level for effect in table["ana"].effects if effect.name == "exhaustion"] == [2]
    table.do(f"kill {name[0]}1")
    assert [(effect.name, effect.level) for effect in table["ana"].effects] == [("exhaustion", 1)]


@pytest.mark.parametrize("name", ["hydra", "violet fungus", "grick", "shambling mound"])
def test_the_slowed_lose_any_kind_of_multiattack(name):
    old(name, f"cast slow on {name[0]}1 by ana dc 15 failure").refuses(
        "use multiattack on bo", "more than once"
    )


def test_a_rest_mends_a_drain_beside_a_lasting_loss():
    table = old("clay golem", "add specter", "attack ana with slam rolled 15 1 1 1")
    table.do("attack ana by s1 rolled 15 6 6 6 1", "rest long")
    assert table["ana"].max_hp == 193
    assert table.do("cast greater restoration on ana by bo", "accept ana")["ana"].max_hp == 200


def test_a_vampire_can_be_destroyed_in_its_coffin():
    table = old("vampire", "v1 -200 fire magical", "use reach resting", "v1 -300 radiant magical")
    assert table["v1"].status == "dead"


def test_a_roar_passes_over_the_deaf():
    table = old("androsphinx", "cond ana deafened", "use first roar on ana,bo failure")
    assert (effects(table, "ana"), effects(table, "bo")) == ({"deafened"}, {"frightened"})


def test_the_ethereal_take_their_burning_along_and_leave_a_grapple():
    table = old("phase spider", "effect p1 burning ongoing 3 fire", "cond p1 grappled by ana", "use ethereal")
    table.do("next", "next", "next")
    assert (table["p1"].max_hp - table["p1"].hp, "grappled" in effects(table, "p1")) == (3, False)


def test_any_harm_offers_a_new_save_against_a_vampires_charm():
    table = old("vampire", "use charm on ana failure")
    assert "may apply" not in table.log
    assert "may apply" in table.do("attack ana with unarmed grapple success").log


def test_a_death_ward_saves_the_dying_from_a_wisp():
    table = old("will-o'-wisp", "w1 -5 force", "dying ana", "cast death ward on ana by bo")
    table.do("use consume on ana failure")
    assert (table["ana"].status, table["w1"].max_hp - table["w1"].hp) == ("dying", 5)


def test_a_dead_guardian_binds_nobody():
    assert not effects(against("shield guardian", "kill s1", "use amulet on ana by s1"), "ana")
    assert not effects(against("shield guardian", "use amulet on ana", "flee s1"), "ana")


def test_magic_does_not_slow_a_kraken():
    assert "its speed stays" in old("kraken", "cast ray of frost on k1 by ana success").log


@pytest.mark.parametrize(
    ("other", "area", "end"), [("balor", "death throes", "kill b1"), ("hezrou", "stench", "next")]
)
def test_no_aura_reaches_the_ethereal(other, area, end):
    table = against("phase spider", f"add {other} init 1", f"enter p1 {area}", "use ethereal jaunt")
    table.do("next", "next", "next", end)
    assert (table["p1"].hp, "poisoned" in effects(table, "p1")) == (table["p1"].max_hp, False)


def test_a_second_dose_does_not_wake_its_sleeper():
    assert "unconscious" in effects(against("pseudodragon", *("use sting on ana rolled 1",) * 2), "ana")


def test_damage_from_inside_counts_in_any_turn():
    table = against("behir", "use constrict on ana failure", "use swallow on ana failure", "b1 -35 by ana")
    assert effects(table.do("next rolled 1"), "ana") == {"prone"}


def test_the_flung_are_no_longer_restrained_as_they_save():
    assert not against("kraken", "attack ana success", "use fling on ana").test.disadvantage


def test_a_ruled_hit_keeps_its_advantage():
    assert against("goblin warrior", "attack ana adv success rolled 1 1")["ana"].hp == 196


def test_the_spared_are_not_logged_as_dead():
    assert "DEAD" not in against("phase spider", "add commoner", "use bite on c1 success").log


def test_a_full_cube_says_so():
    assert "no room" in old("gelatinous cube", "add ogre", "use engulf on o1,ana failure").log
