"""The limits at the edges of spells: who, how often, how long, and what ends them. Everyone has DC 15."""

import pytest

from tests.library.test_spell_interplay import fight

EDITIONS = pytest.mark.parametrize("rules", ["srd-5.1", "srd-5.2"])
ROUND = ("next",) * 3


def offered(table):
    return [event.cause for event in table.entry.events if getattr(event, "offered", False)]


# Who can be affected


@pytest.mark.parametrize(
    ("rules", "state", "spell"),
    [
        ("srd-5.1", "unconscious", "hypnotic pattern"),
        ("srd-5.2", "unconscious", "hypnotic pattern"),
        ("srd-5.2", "unconscious", "suggestion"),
        ("srd-5.1", "deafened", "animal friendship"),
    ],
)
def test_a_spell_that_must_be_seen_or_heard_passes_over_one_that_cannot(rules, state, spell):
    assert not fight(rules, "add wolf", f"cond w1 {state}", f"cast {spell} on w1").tests


@EDITIONS
def test_only_one_that_is_restrained_turns_to_stone(rules):
    table = fight(rules, "add ghost", "cast flesh to stone on g1 failure")
    assert (table.has("g1"), table["ana"].concentrating) == ([], None)


def test_an_aura_of_life_is_for_allies():
    assert fight("srd-5.2", "cast aura of life on bo,o1", "o1 -10 necrotic")["o1"].hp == 190


@EDITIONS
def test_mage_armor_adds_nothing_to_a_better_defence(rules):
    assert fight(rules, "add adult red dragon", "cast mage armor on a1").defence("a1") == 19


@pytest.mark.parametrize(
    "cast", ["find familiar into stirge", "animate dead into ghoul", "create undead greater into lich slot 8"]
)
def test_a_creature_that_is_not_on_a_spells_list_is_warned_of(cast):
    assert "is none of" in fight("srd-5.1", f"cast {cast}").log


def test_the_old_hut_fails_around_a_large_creature():
    table = fight("srd-5.1", "add brown bear", "cast tiny hut on bo,b1")
    assert table.has("ana") == table.has("bo") == []


@pytest.mark.parametrize(("rules", "tests"), [("srd-5.1", 0), ("srd-5.2", 1)])
def test_a_higher_slot_passes_a_globe_only_in_the_new_rules(rules, tests):
    table = fight(rules, "cast globe of invulnerability by o1")
    assert not table.do("cast fire bolt on o1").tests
    assert len(table.do("cast hold person on o1 slot 6 success").tests) == tests


@EDITIONS
def test_a_later_use_of_animal_shapes_reaches_only_those_still_changed(rules):
    table = fight(rules, "cast animal shapes on bo into wolf", "use animal shapes on bo,o1 into brown bear")
    assert (table.has("o1"), table["bo"].creature.size) == ([], "large")


def test_an_unarmed_strike_is_no_weapon_in_the_new_rules():
    table = fight("srd-5.2", "action ana unarmed strike", "cast divine favor")
    assert "Divine Favor" not in table.do("attack o1 with unarmed success").log


# How often


@pytest.mark.parametrize("spell", ["moonbeam", "cloudkill", "spirit guardians", "conjure celestial"])
def test_a_new_area_that_is_moved_acts_once_in_a_turn(spell):
    table = fight("srd-5.2", f"cast {spell} on o1")
    assert not table.do(f"use {spell} on o1").tests
    assert len(table.do("next", "next", f"use {spell} on o1").tests) == 1


@pytest.mark.parametrize("spell", ["insect plague", "wall of thorns", "spirit guardians"])
def test_coming_back_into_an_old_area_is_a_first_entering(spell):
    table = fight("srd-5.1", f"cast {spell} on o1", f"leave o1 {spell}")
    assert len(table.do(f"enter o1 {spell}").tests) == 1
    assert not table.do(f"leave o1 {spell}", f"enter o1 {spell}").tests


def test_the_old_web_catches_only_in_a_creatures_own_turn():
    table = fight("srd-5.1", "cast web idle")
    assert not table.do("enter bo web").tests
    assert len(table.do("next", "enter o1 web").tests) == 1


@EDITIONS
def test_frigid_air_chills_once_in_a_turn(rules):
    table = fight(rules, "cast wall of ice idle", "use wall of ice on o1")
    assert not table.do("use wall of ice on o1").tests
    assert table.do("next", "use wall of ice on o1").tests


def test_an_orb_never_leaps_back():
    table = fight("srd-5.2", "cast chromatic orb on o1 slot 2 cold rolled 15 3 3 4 5")
    assert not table.do("use chromatic orb on o1").tests
    assert table.do("use chromatic orb on bo rolled 15 1 2 3 4")["bo"].hp == 30
    assert table.do("next").has("o1") == []


@EDITIONS
def test_each_acid_arrow_burns_again(rules):
    table = fight(rules, *["cast acid arrow on o1 rolled 15 1 1 1 1"] * 2, "next")
    assert table.do("next rolled 1 1 1 1")["o1"].hp == 200 - 4 - 4 - 4


@EDITIONS
def test_a_curse_adds_to_each_spell_of_a_turn(rules):
    table = fight(rules, "cast bestow curse on o1 wound failure")
    for _ in range(2):
        assert "from Bestow Curse" in table.do("cast sacred flame on o1 failure").log


@EDITIONS
def test_mass_heal_gives_out_no_more_than_it_has(rules):
    table = fight(rules, "add Big ally ac 10 hp 2000", "big -1900", "cast mass heal on big points 300")
    assert table.do("use mass heal on big", "use mass heal on big")["b1"].hp == 800
    assert table.do("use mass heal on big points 5")["b1"].hp == 800


@pytest.mark.parametrize("spell", ["hex", "hunter's mark"])
def test_moving_a_mark_from_one_that_stands_is_warned_of(spell):
    table = fight("srd-5.2", f"cast {spell} on o1")
    assert "only from one at 0 hp" in table.do(f"cast {spell} on bo").log
    assert "only from one at 0 hp" not in table.do("bo -40", f"cast {spell} on o1").log
    assert "only from one at 0 hp" not in table.do("kill o1", f"cast {spell} on bo").log


# What it takes to act again


@EDITIONS
def test_acting_again_takes_its_own_kind_of_action(rules):
    table = fight(
        rules, "cast arcane sword idle", "cast flame blade idle by bo", "cast slow on ana by o1 failure"
    )
    assert "Bonus action taken" in table.do("use arcane sword on o1 rolled 1").has("ana")
    table.do("cast slow on bo by o1 failure", "next", "next rolled 1")
    assert "Action taken" in table.do("use flame blade on o1 rolled 1").has("bo")


def test_the_new_hound_bites_while_its_caster_is_stunned():
    table = fight("srd-5.2", "cast faithful hound", "cond ana stunned")
    assert table.do("use faithful hound on o1 by ana rolled 1 1 1 1 1")["o1"].hp == 196


def test_the_old_hound_sees_the_invisible_and_cannot_be_harmed():
    table = fight("srd-5.1", "cast faithful hound", "cond ana poisoned", "cond o1 invisible")
    assert not table.do("attack o1 by f1").test.disadvantage
    assert not table.do("attack f1 by o1").tests


def test_the_new_flame_is_hurled_without_words():
    table = fight("srd-5.2", "cast produce flame idle", "cast silence on ana by bo")
    assert table.do("use produce flame on o1 rolled 15 1 1")["o1"].hp == 198


def test_the_old_flame_is_gone_once_it_is_hurled():
    table = fight("srd-5.1", "cast produce flame idle")
    assert (table.has("ana"), table.do("cast produce flame on o1").has("ana")) == (["Produce Flame"], [])


# How long, and what ends it


@pytest.mark.parametrize(
    ("rules", "first", "second"),
    [
        ("srd-5.2", "magic weapon on bo slot 6", "magic weapon on bo slot 2"),
        ("srd-5.1", "foresight on bo", "foresight on o1"),
        ("srd-5.1", "spiritual weapon idle slot 6", "spiritual weapon idle slot 2"),
        ("srd-5.2", "contingency slot 7", "contingency"),
        ("srd-5.2", "fire shield", "fire shield chill"),
    ],
)
def test_a_new_casting_ends_the_last(rules, first, second):
    table = fight(rules, f"cast {first}", f"cast {second}")
    assert sum(len(who.effects) for who in table.state.fighters()) == 1


@EDITIONS
def test_a_cantrip_that_is_cast_anew_lasts_anew(rules):
    table = fight(rules, "cast shillelagh idle", *ROUND, "cast shillelagh idle")
    assert [effect.expiries[0].round for effect in table["ana"].effects] == [12]


@EDITIONS
@pytest.mark.parametrize("answer", ["shield", "counterspell"])
def test_a_spell_that_is_a_reaction_ends_invisibility(rules, answer):
    table = fight(rules, f"learn bo {answer}", "cast invisibility on bo")
    table.do("attack bo by o1 rolled 8 8 1" if answer == "shield" else "cast bless on o1 by o1")
    assert "invisible" not in table.do(f"react bo {answer}").has("bo")


@EDITIONS
def test_a_spell_of_many_days_lasts_as_many_long_rests(rules):
    table = fight(rules, "cast geas on bo failure", *["rest long"] * 30)
    assert (table.has("bo"), table.do("rest long").has("bo")) == (["charmed"], [])


@EDITIONS
def test_what_is_upheld_through_a_rest_has_lasted_in_full(rules):
    table = fight(rules, "cast flesh to stone on o1 failure")
    for _ in range(3):
        table.do("next", "next rolled 1", "next")
    assert table.do("rest short").has("o1") == ["petrified"]
    table = fight(rules, "cast true polymorph on bo into wolf willing", "rest short")
    assert (table["bo"].creature.type, table["bo"].temp_hp, table["ana"].concentrating) == ("beast", 11, None)
    assert fight(rules, "bo -39", "cast regenerate on bo rolled 1 1 1 1", "rest short")["bo"].hp == 40


def test_a_banished_fiend_stays_away_after_the_minute():
    for minute in (["rest short"], ["next"] * 40):
        table = fight("srd-5.2", "add imp init 1", "cast banishment on i1 failure", *minute)
        assert table.state.creatures[4].left


@EDITIONS
def test_curing_the_stone_ends_all_of_the_indigo_light(rules):
    table = fight(rules, "cast prismatic spray on o1 indigo failure")
    for _ in range(3):
        table.do("next", "next rolled 1", "next")
    assert table.do("cast greater restoration on o1 petrified").has("o1") == []


def test_a_loose_elemental_leaves_an_hour_after_it_came():
    table = fight("srd-5.1", 'cast conjure elemental into "earth elemental"', *["next"] * 8)
    ends = table["ana"].concentration_ends.round
    assert table.do("clear ana concentration")["e1"].effects[0].expiries[0].round == ends


def test_a_dispelled_fey_leaves_and_does_not_turn():
    table = fight("srd-5.1", "cast conjure fey into green hag", "cast dispel magic on g1 by o1 slot 6")
    assert table.state.creatures[4].left


@EDITIONS
def test_revivify_has_a_minute(rules):
    table = fight(rules, "kill bo", *["next"] * 22)
    assert table.do("cast revivify on bo")["bo"].status == "dead"
    assert table.do("cast revivify on bo preserved")["bo"].hp == 1


@EDITIONS
def test_heal_does_not_mend_what_another_plane_has_done(rules):
    table = fight(rules, "cast contact other plane by bo failure", "cast heal on bo")
    assert table.has("bo")
    assert not table.do("cast greater restoration on bo score").has("bo")


def test_removing_a_hex_ends_the_spell():
    assert fight("srd-5.2", "cast hex on o1", "cast remove curse on o1 by bo").has("ana") == []


@EDITIONS
def test_dropping_hot_metal_does_not_end_the_spell(rules):
    assert fight(rules, "cast heat metal on o1 failure", "accept o1")["ana"].concentrating == "Heat Metal"


@EDITIONS
def test_a_new_target_frees_the_last_from_telekinesis_even_if_it_resists(rules):
    table = fight(rules, "cast telekinesis on o1 failure")
    assert "restrained" in table.has("o1")
    assert table.do("use telekinesis on bo success").has("o1") == []


@EDITIONS
def test_dispelling_a_caster_takes_what_is_on_it_before_what_it_keeps_up(rules):
    table = fight(rules, "cast entangle on o1 failure", "cast mage armor on ana")
    assert table.do("cast dispel magic on ana by bo").has("ana") == ["Entangle"]
    assert table.do("cast dispel magic on ana by bo").has("o1") == []


@EDITIONS
def test_daylight_ends_a_darkness_that_comes_later(rules):
    assert not fight(rules, "cast daylight on o1", "cast darkness on o1 by bo")["bo"].concentrating


@EDITIONS
def test_a_cloud_takes_a_minute_each_way(rules):
    table = fight(rules, "cast wind walk on o1", "next", "accept o1", *ROUND * 11, "accept o1")
    assert table.has("o1") == ["Wind Walk", "Turning to cloud"]
    assert table.do(*ROUND * 10).has("o1") == ["Wind Walk", "Cloud form"]


# Rolls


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


# Shapes, wards and the caster's own part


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


@pytest.mark.parametrize(("rules", "spell"), [("srd-5.1", "feeblemind"), ("srd-5.2", "befuddlement")])
def test_a_broken_mind_saves_again_after_thirty_days(rules, spell):
    table = fight(rules, f"cast {spell} on o1 failure", *["rest long o1"] * 29)
    assert not table.tests
    assert table.do("rest long o1 rolled 20").has("o1") == []


def test_what_lasts_for_a_turn_is_gone_after_a_rest():
    assert fight("srd-5.2", "cast mass heal on bo", "rest short").has("ana") == []
