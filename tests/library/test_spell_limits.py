"""The limits at the edges of spells: who can be affected, how often, and at what cost. Everyone has DC 15."""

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
    table = fight("srd-5.2", "cast chromatic orb on o1 cold rolled 15 3 3 4")
    assert not table.do("use chromatic orb on o1").tests
    assert table.do("use chromatic orb on bo rolled 15 1 2 3")["bo"].hp == 34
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
