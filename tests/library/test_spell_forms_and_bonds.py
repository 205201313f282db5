"""True forms, shared spells, and what hangs on which casting. Everyone has DC 15."""

import pytest

from tests.library.test_spell_exceptions import EDITIONS
from tests.library.test_spell_interplay import fight
from tracker.errors import Refused


@EDITIONS
def test_a_curse_that_needs_no_concentration_outlasts_one_that_does(rules):
    table = fight(rules, "cast bestow curse on o1 failure", "cast bestow curse on bo slot 5 failure")
    table.do("clear ana concentration")
    assert (table.has("o1"), table.has("bo")) == ([], ["Bestow Curse"])


@EDITIONS
def test_a_lasting_image_outlasts_a_passing_one(rules):
    table = fight(rules, "cast major image", "cast major image slot 6", "clear ana concentration")
    assert table.has("ana") == ["Major Image"]


@pytest.mark.parametrize("harm", ["f1 -10", "save f1 dex 30 20 fire"])
def test_the_hound_cannot_be_harmed(harm):
    assert fight("srd-5.1", "cast faithful hound", harm)["f1"].status == "up"


def test_the_hound_bites_unseen():
    assert fight("srd-5.1", "cast faithful hound", "attack o1 by f1").test.advantage


def test_a_moonbeam_makes_a_werewolf_a_humanoid():
    table = fight("srd-5.1", "add werewolf init 15", "cast moonbeam on w1", "next rolled 2 2 1 1")
    assert table.do("attack w1 by ana").test.target == 11
    forms = [name for name in table.do("use shapechanger wolf by w1").has("w1") if name.endswith("form")]
    assert forms == ["humanoid form"]


def test_the_new_moonbeam_holds_only_one_that_had_shifted():
    table = fight("srd-5.2", "add 2 werewolf", "use shape-shift humanoid by w2")
    table.do("cast moonbeam on w1,w2 failure", "use shape-shift wolf by w1", "use shape-shift wolf by w2")
    assert "humanoid form" in table.has("w1")
    assert "wolf form" in table.has("w2")


@pytest.mark.parametrize("spell", ["Blink", "Shield"])
def test_a_steed_shares_a_spell(spell):
    assert spell in fight("srd-5.1", "cast find steed into warhorse", f"cast {spell} on w1").has("w1")


def test_a_steed_goes_along_on_a_misty_step():
    assert (
        "not affected" not in fight("srd-5.1", "cast find steed into warhorse", "cast misty step on w1").log
    )


def test_no_time_passes_for_the_sequestered():
    table = fight("srd-5.1", "cond bo poisoned 2r", "effect bo burn ongoing 5 fire", "cast sequester on bo")
    table.do(*["next"] * 9)
    assert (table["bo"].hp, "poisoned" in table.has("bo")) == (40, True)
    assert "poisoned" not in table.do("bo -1", *["next"] * 6).has("bo")


@EDITIONS
def test_an_object_has_its_own_figures_until_it_breaks(rules):
    table = fight(rules, "cast true polymorph on o1 object failure", "use object's ac by o1 points 15")
    assert table.do("use object's hp by o1 points 18", "attack o1 rolled 2").test.target == 15
    assert (table.do("o1 -18").has("o1"), table["o1"].hp) == ([], 200)


@EDITIONS
def test_a_creature_made_from_an_object_can_be_dispelled_after_the_hour(rules):
    table = fight(rules, "cast true polymorph creature into wolf", "rest short")
    assert "removed" in table.do("cast dispel magic on w1 slot 9").log


@EDITIONS
@pytest.mark.parametrize("casting", ["eyebite on o1 panicked", "fear on o1"])
def test_those_who_must_dash_take_no_other_action(rules, casting):
    with pytest.raises(Refused, match="Fleeing"):
        fight(rules, f"cast {casting} failure", "next", "attack bo")


@EDITIONS
def test_protection_helps_with_a_save_that_damage_calls_for(rules):
    table = fight(rules, "add imp", "cast dominate person on bo by i1 failure")
    assert table.do("cast protection from evil and good on bo", "bo -1 rolled 2", "accept bo").test.advantage


@EDITIONS
def test_protection_helps_the_possessed(rules):
    table = fight(rules, "add ghost", "use possession on bo by g1 failure")
    table.do("cast protection from evil and good on bo", "save bo cha 13 rolled 2")
    assert table.do("accept bo").test.advantage


@EDITIONS
def test_a_sunburst_dispels_hallowed_darkness(rules):
    table = fight(rules, "cast hallow darkness by bo", "enter o1 hallow", "cast sunburst on o1 success")
    assert "Hallowed ground" not in table.has("o1")


def test_one_that_leaves_a_tsunami_falls():
    table = fight("srd-5.2", "cast tsunami on o1 rolled 2 1 1 1 1 1 1", "leave o1 tsunami", "accept o1")
    assert table.do("use fall by o1 points 20 rolled 3 3")["o1"].hp == 200 - 6 - 6


@EDITIONS
@pytest.mark.parametrize("casting", ["animate dead on bo into zombie", "create undead on bo"])
def test_a_corpse_that_walks_cannot_be_revived(rules, casting):
    assert fight(rules, "kill bo", f"cast {casting}", "cast revivify on bo")["bo"].status == "dead"


@EDITIONS
def test_the_hold_on_the_undead_lapses(rules):
    assert "obeys no longer" in fight(rules, "cast animate dead into zombie", "rest long").log


def test_a_false_type_fools_only_magic():
    table = fight("srd-5.1", "add ghoul", "cast arcanist's magic aura on bo into zombie")
    assert "paralyzed" not in table.do("cast hold person on bo by o1 failure").has("bo")
    assert "paralyzed" in table.do("attack bo with claws by g1 rolled 19 1 1 2").has("bo")


@EDITIONS
def test_darkness_dispels_the_whole_of_a_faerie_fire(rules):
    table = fight(rules, "cast faerie fire on o1,ana by bo failure", "cast darkness on o1", "accept o1")
    assert "Faerie Fire" not in table.has("ana")


@EDITIONS
def test_faerie_fire_is_no_help_through_fog(rules):
    table = fight(rules, "add bat", "cast faerie fire on b1 failure", "cast fog cloud on b1 by bo")
    assert not table.do("attack b1 by ana").test.advantage


def test_the_old_stinking_cloud_holds_for_a_round_in_a_gust():
    table = fight("srd-5.1", "cast stinking cloud on o1", "cast gust of wind on o1 by bo", "accept o1")
    assert table["ana"].concentrating == "Stinking Cloud"
    assert not table.do("next", "next", "next")["ana"].concentrating
