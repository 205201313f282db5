"""One bundled monster for each kind of rule, played through the command language."""

import pytest

from tests.table import Table

PARTY = "add Ana pc ac 10 hp 200 init 10 str 10, Bo pc ac 10 hp 200 init 5"


def against(monster, *commands, rules="srd-5.2"):
    """The monster has the first turn, and then Ana and Bo."""
    return Table(rules, f"{PARTY}, {monster} init 20", "start", *commands)


def old(monster, *commands):
    return against(monster, *commands, rules="srd-5.1")


def effects(table, label):
    return {effect.name for effect in table[label].effects}


def foes(table):
    return [who for who in table.state.in_order() if who.side == "foe"]


def swallowed(*commands):
    return old("purple worm", "attack ana with bite rolled 10 1 1 1 1", *commands)


def test_the_swallowed_have_cover_and_burn_on_the_swallowers_turn():
    table = swallowed("next", "next")
    assert effects(table, "ana") == {"swallowed", "blinded", "restrained", "total cover"}
    assert table["ana"].hp == 188
    assert table.do("hit ana 20 9 by bo")["ana"].hp == 188
    assert table.do("next rolled 1 1 1 1 1 1")["ana"].hp == 182


@pytest.mark.parametrize(("damage", "face", "out"), [(30, 1, True), (30, 20, False), (29, 1, False)])
def test_enough_damage_from_inside_may_force_it_up(damage, face, out):
    table = swallowed("next", f"hit p1 30 {damage} by ana", f"next rolled {face}" if damage > 29 else "next")
    assert (effects(table, "ana") == {"prone"}) is out


def test_death_releases_the_swallowed_prone():
    assert effects(swallowed("p1 -300"), "ana") == {"prone"}


def test_a_toad_has_room_for_one():
    table = against("giant toad", "attack ana success", "use swallow on ana", "cond bo grappled from g1")
    table.do("use swallow on bo")
    assert ("swallowed" in effects(table, "ana"), effects(table, "bo")) == (True, {"grappled"})
    assert "grappled" not in effects(table, "ana")


def test_a_frog_spits_out_its_meal_after_one_turn():
    table = against("giant frog", "attack ana rolled 15 1", "use swallow on ana", "next", "next", "next")
    assert "swallowed" in effects(table, "ana")
    assert (effects(table.do("next rolled 2 2"), "ana"), table["ana"].hp) == ({"prone"}, 193)


def test_a_large_creature_fills_a_cube():
    table = against(
        "gelatinous cube", "add ogre ally", "use engulf on o1 failure", "use engulf on ana failure"
    )
    assert ("engulfed" in effects(table, "o1"), effects(table, "ana")) == (True, set())
    assert not effects(table.do("escape o1 rolled 20"), "o1")


def test_a_gaze_petrifies_at_once_on_a_bad_failure_and_may_be_avoided():
    table = old("medusa", "enter ana petrifying gaze", "next")
    assert "petrified" not in effects(table, "ana")
    assert "petrified" in effects(table.do("accept ana rolled 9"), "ana")


def test_a_success_protects_from_a_stench():
    table = against("ghast", "enter ana stench", "next rolled 15", "next", "next", "next")
    assert (table.turn, table.tests, effects(table, "ana")) == ("Ana", [], {"Stench", "immune to stench"})


def test_a_mummys_glare_paralyzes_on_a_bad_failure():
    table = old("mummy", "use dreadful on ana rolled 6", "use dreadful on bo rolled 7")
    assert (effects(table, "ana"), effects(table, "bo")) == ({"frightened", "paralyzed"}, {"frightened"})


def test_fire_keeps_a_hydras_heads_from_growing_and_the_last_head_kills():
    table = old("hydra", "next", "h1 -25 fire", "next", "next", "next", "next")
    assert (table["h1"].hp, len(table.do("use multiattack on ana by h1").tests)) == (147, 4)
    table = against("hydra")
    for _ in range(5):
        table.do("next", "h1 -25 fire")
    assert table["h1"].status == "dead"


def test_the_older_hydra_heals_for_each_new_head():
    table = old("hydra", "next", "h1 -25", "next", "h1 -25", "next", "next")
    assert (table["h1"].hp, len(table.do("use multiattack on ana by h1").tests)) == (162, 7)


@pytest.mark.parametrize("rules", ["srd-5.1", "srd-5.2"])
def test_a_pudding_splits_at_a_blow_that_cannot_hurt_it(rules):
    table = against("black pudding", "next", rules=rules)
    whole = table["b1"].hp
    table.do("hit b1 20 9 slashing far by ana")
    assert [(who.hp, who.creature.size.lower()) for who in foes(table)] == [(whole // 2, "medium")] * 2


def test_a_jelly_splits_as_it_becomes_bloodied():
    assert [who.hp for who in foes(against("ochre jelly", "o1 -26 fire"))] == [13, 13]
    assert len(foes(against("ochre jelly", "o1 -25 fire"))) == 1


def test_corrosion_is_offered_and_adds_up():
    table = against("gray ooze", "add knight ally", *("attack k1 success", "accept g1") * 2)
    assert table.defence("k1") == 16


def test_a_vampire_turns_to_mist_but_not_in_sunlight():
    table = against("vampire", "v1 -300")
    assert (table["v1"].status, effects(table, "v1")) == ("stable", {"mist form"})
    table = against("vampire", "next", "next", "next", "accept v1 sunlight")
    assert (table["v1"].hp, table.do("v1 -300")["v1"].status) == (175, "dead")


def test_sunlight_stops_the_older_vampires_regeneration():
    table = old("vampire", "v1 -50", "next", "next", "next")
    assert table["v1"].hp == 114
    assert table.do("accept v1 sunlight")["v1"].hp == 74


@pytest.mark.parametrize(("monster", "status"), [("vampire", "up"), ("vampire spawn", "dead")])
def test_a_stake_paralyzes_a_vampire_and_destroys_its_spawn(monster, status):
    table = against(monster, "cond v1 stunned", "use staked by v1")
    assert (table["v1"].status, "paralyzed" in effects(table, "v1")) == (status, status == "up")


def test_called_wolves_come_late_and_leave_with_the_vampire():
    table = old("vampire", "use children wolves rolled 1", "next", "next", "next rolled 1 1 1")
    assert len(foes(table)) == 4
    assert len(foes(table.do("kill v1"))) == 1


def test_a_death_burst_reaches_those_who_are_marked():
    table = against("magmin", "enter ana death burst", "m1 -50 cold rolled 1 3 3")
    assert (table["ana"].hp, table["bo"].hp) == (194, 200)


def test_drained_strength_weakens_and_kills():
    table = against("shadow", "attack ana rolled 15 1 4", "check ana str 10 rolled 10")
    assert table.test.total == 8
    assert table.do("attack ana rolled 15 1 4", "attack ana rolled 15 1 2")["ana"].status == "dead"
    assert not effects(against("shadow", "attack ana success", "rest long"), "ana")


def test_a_werewolf_is_easier_to_hit_as_a_humanoid():
    table = old("werewolf", "use shapechanger humanoid")
    assert (table.defence("w1"), table.do("use shapechanger wolf").defence("w1")) == (11, 12)


def test_a_dragon_keeps_its_hit_points_in_another_shape():
    table = old("ancient gold dragon", "use change shape into wolf")
    assert (table.defence("a1"), table["a1"].hp) == (13, 546)
    assert table.do("save a1 con 10 rolled 10").test.total == 18  # the wolf's +1, and its own proficiency
    assert table.do("use true form").defence("a1") == 22


def test_a_guardian_takes_the_larger_half_of_its_wards_damage():
    table = against("shield guardian", "use amulet on ana", "ana -9 fire")
    assert (table["ana"].hp, table["s1"].hp) == (196, 137)


def test_a_guardians_protection_turns_a_hit():
    table = against("shield guardian", "use amulet on ana", "hit ana 14 9 by bo", "accept s1")
    assert (table["ana"].hp, table.defence("ana")) == (200, 15)


def test_an_infernal_wound_grows_and_is_stanched():
    table = old("bearded devil", "attack ana with glaive rolled 15 1 1", "attack ana with glaive rolled 15 1")
    assert table.do("next rolled 5 6")["ana"].hp == 181
    assert not effects(table.do("escape ana rolled 12"), "ana")


def test_a_stirge_lets_go_when_it_is_full():
    table = old("stirge", "attack ana rolled 15 1", "next", "next", "next rolled 2")
    assert "attached" in effects(table, "ana")
    assert (effects(table.do("next", "next", "next rolled 2"), "ana"), table["ana"].hp) == (set(), 186)


def test_a_mound_engulfs_whom_both_slams_hit():
    assert "engulfed" in effects(old("shambling mound", "use multiattack on ana success"), "ana")
    assert not effects(old("shambling mound", "use multiattack on ana,bo success"), "bo")


def test_a_balors_critical_hit_rolls_its_dice_three_times():
    table = old("balor", "attack ana with longsword rolled 20" + " 1" * 18)
    assert table["ana"].hp == 200 - 18 - 8


def test_a_troll_sheds_a_limb():
    table = against("troll", "next", "t1 -50 slashing", "next", "accept t1")
    assert ([who.creature.name for who in foes(table)], "exhaustion" in table.has("t1")) == (
        ["Troll", "Troll Limb"],
        True,
    )


def test_a_ghost_is_out_of_reach_until_the_body_drops():
    table = against("ghost", "use possession on ana failure", "hit g1 20 9 force by bo")
    assert (table["g1"].hp, "incapacitated" in table.has("ana")) == (45, True)
    assert not effects(table.do("ana -200"), "g1")


def test_a_giant_deflects_a_missile():
    table = against("stone giant", "hit s1 25 12 piercing far by ana", "accept s1 rolled 2")
    assert table["s1"].hp == 122


def test_a_cloud_sickens_those_who_start_a_turn_in_it():
    table = old("dretch", "use fetid cloud on ana")
    assert ("poisoned" in table.has("ana"), "poisoned" in table.do("next rolled 1").has("ana")) == (
        False,
        True,
    )


def test_a_whirlwind_lets_go_with_the_djinnis_concentration():
    table = against("djinni", "use create whirlwind on ana rolled 1")
    assert "restrained" in table.has("ana")
    assert not effects(table.do("clear d1 concentration"), "ana")


def test_a_song_ends_when_another_hurts_its_victim():
    table = against("harpy", "use luring on ana,bo rolled 1 20", "hit ana 20 3 by bo rolled 20")
    assert effects(table, "ana") == effects(table, "bo") == {"immune to luring song"}


def test_rot_is_offered_after_a_long_rest():
    table = old(
        "mummy", "attack ana with rotting rolled 15 1 1 1 1 1 1", "rest long", "accept ana rolled 2 2 2"
    )
    assert table["ana"].max_hp == 194


def test_a_lair_adds_legendary_uses_and_experience():
    aboleth = against("aboleth lair")["a1"].creature
    assert (aboleth.legendary_actions, aboleth.legendary_resistance, aboleth.xp) == (4, 4, 7_200)


def test_a_rakshasa_shrugs_off_spells():
    assert old("rakshasa", "cast fireball on r1 by ana")["r1"].hp == 110
    assert against("rakshasa", "cast hold monster on r1 by ana rolled 1").test.success


def test_a_marilith_cannot_miss_whom_it_holds():
    table = old("marilith", "attack ana with tail success", "attack ana with tail rolled 1 1 1 1")
    assert table.test.success


def test_a_slowed_creature_cannot_multiattack():
    table = old("stone golem", "add owlbear ally", "use slow on o1 failure")
    table.refuses("use multiattack on s1 by o1")


def test_a_roper_holds_several_and_a_salamander_one():
    for monster, attack, held in (("roper", "tendril", True), ("salamander", "tail", False)):
        table = old(monster, f"attack ana,bo with {attack} success")
        assert (effects(table, "ana"), bool(table.has("bo"))) == ({"grappled", "restrained"}, held)


def test_the_dead_are_spared_a_ghosts_visage():
    assert not against("ghost", "add skeleton ally", "use horrific on s1").tests


def test_recklessness_costs_even_after_a_miss():
    assert "reckless" in effects(old("berserker", "attack ana reckless rolled 1 2"), "b1")


@pytest.mark.parametrize("rules", ["srd-5.1", "srd-5.2"])
def test_a_crocodiles_tail_passes_over_the_one_in_its_jaws(rules):
    assert len(against("giant crocodile", "use multiattack on ana success", rules=rules).tests) == 1
    table = against("giant crocodile", "use multiattack on ana,bo rolled 15 1 1 1 1", rules=rules)
    assert [test.against for test in table.tests] == [table["ana"].id, table["bo"].id]


def test_a_krakens_bolts_may_all_go_to_one():
    assert [test.who for test in old("kraken", "use lightning storm on ana").tests] == [1, 1, 1]


def test_one_hit_on_an_aboleth_offers_its_mucus_once():
    table = old("aboleth", "hit a1 19 14 slashing by ana")
    assert sum("Mucous Cloud" in offer.label for offer in table.offers) == 1


def test_a_flung_creature_strikes_one_of_any_size():
    table = against(
        "kraken", "add hill giant", "cond ana grappled from k1", "use fling on ana,h1 rolled 1 1 1 1 1 1"
    )
    assert effects(table, "ana") == effects(table, "h1") == {"prone"}


def test_a_pit_fiend_may_trade_a_fireball_for_a_hold():
    table = against("pit fiend", "use hellfire one on ana", "use hold monster on bo rolled 1")
    assert effects(table, "bo") == {"paralyzed"}
