"""Whom and what a spell reaches, at the edges of its terms. Everyone has DC 15."""

import pytest

from tests.library.test_spell_interplay import fight

EDITIONS = pytest.mark.parametrize("rules", ["srd-5.1", "srd-5.2"])
OVER_A_MINUTE = ["next"] * 24


@EDITIONS
def test_a_corpse_that_is_kept_in_time_can_still_be_revivified(rules):
    kept = fight(rules, "kill bo", "cast gentle repose on bo", *OVER_A_MINUTE, "cast revivify on bo by ana")
    assert kept["bo"].hp == 1
    late = fight(rules, "kill bo", *OVER_A_MINUTE, "cast gentle repose on bo", "cast revivify on bo by ana")
    assert late["bo"].status == "dead"


@EDITIONS
@pytest.mark.parametrize("cast", ["animate dead on bo into zombie", "create undead on bo"])
def test_a_corpse_can_be_named_to_rise_unless_it_is_kept(rules, cast):
    assert "cannot become undead" not in fight(rules, "kill bo", f"cast {cast}").log
    assert "cannot become undead" in fight(rules, "kill bo", "cast gentle repose on bo", f"cast {cast}").log


def test_the_elemental_does_not_hurt_one_whom_it_no_longer_restrains():
    table = fight("srd-5.2", "cast conjure elemental on o1", "next rolled 1")
    assert "Elemental's grip" in table.has("o1")
    assert table.do("clear o1 restrained").has("o1") == ["Conjure Elemental"]


def test_turning_a_gust_of_wind_forces_no_save():
    table = fight("srd-5.2", "cast gust of wind on o1")
    assert table.tests
    assert not table.do("cast gust of wind on bo").tests
    assert table.has("bo") == ["Gust of Wind"]


@pytest.mark.parametrize(("rules", "hp"), [("srd-5.1", 195), ("srd-5.2", 193)])
def test_only_the_new_enlarging_helps_a_fist(rules, hp):
    table = fight(rules, 'action bo "Unarmed Strike" +4 5 bludgeoning', "cast enlarge/reduce on bo")
    assert table.do("attack o1 with unarmed by bo rolled 15 2")["o1"].hp == hp


def test_the_eyeless_do_not_see_a_hypnotic_pattern():
    assert not fight("srd-5.1", "add grimlock", "cast hypnotic pattern on g1").tests


@EDITIONS
def test_a_panic_from_eyebite_can_end_out_of_sight(rules):
    assert fight(rules, "cast eyebite on o1 panicked failure", "next", "next", "accept o1").has("o1") == []


@EDITIONS
def test_hallowed_silence_is_no_ward_against_thunder(rules):
    assert fight(rules, "cast hallow on bo silence", "bo -5 thunder")["bo"].hp == 35


@EDITIONS
def test_the_dead_rise_without_a_corpse_being_named(rules):
    assert "joined" in fight(rules, "cast animate dead into skeleton").log


def test_the_old_lesser_restoration_finds_a_disease_unasked():
    assert (
        fight("srd-5.1", "cast contagion on o1 rot success", "cast lesser restoration on o1").has("o1") == []
    )


@EDITIONS
def test_greater_restoration_finds_a_lowered_maximum_last(rules):
    table = fight(rules, "maxhp bo -10", "cond bo exhaustion", "cast greater restoration on bo")
    assert (table["bo"].max_hp, table.has("bo")) == (30, [])
    assert table.do("cast greater restoration on bo")["bo"].max_hp == 40


@EDITIONS
@pytest.mark.parametrize(
    "meeting",
    [
        ("cast fog cloud on o1", "enter o1 gust of wind"),
        ("enter o1 gust of wind", "cast fog cloud on o1"),
    ],
)
def test_a_gust_can_scatter_a_fog_however_they_meet(rules, meeting):
    table = fight(rules, "cast gust of wind idle by bo", *meeting, "accept o1")
    assert table["ana"].concentrating is None
