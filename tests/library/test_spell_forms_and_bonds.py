"""True forms, shared spells, and what hangs on which casting. Everyone has DC 15."""

import pytest

from tests.library.test_spell_exceptions import EDITIONS
from tests.library.test_spell_interplay import fight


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
