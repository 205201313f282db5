"""Where a spell fails, is barred, or gives way to another. Everyone has DC 15."""

import pytest

from tests.library.test_spell_interplay import fight

EDITIONS = pytest.mark.parametrize("rules", ["srd-5.1", "srd-5.2"])


@EDITIONS
def test_blink_fails_on_the_ethereal_plane(rules):
    table = fight(rules, "cast etherealness", "cast blink")
    assert table.has("ana") == ["Etherealness"]
    assert "fails" in table.log


@pytest.mark.parametrize(("rules", "face"), [("srd-5.1", 11), ("srd-5.2", 4)])
def test_blink_ends_when_it_would_take_one_where_it_is(rules, face):
    table = fight(rules, "cast blink", "cast etherealness", f"next rolled {face}")
    assert table.has("ana") == ["Etherealness"]


def test_the_hopeless_cannot_harm_the_symbols_maker():
    table = fight("srd-5.1", "cast symbol on o1 hopelessness failure", "cast magic missile on ana by o1")
    assert table["ana"].hp == 60


@pytest.mark.parametrize("spell", ["power word kill", "power word stun", "sleep"])
def test_the_hopeless_can_be_kept_from_harm_that_has_no_roll(spell):
    table = fight("srd-5.1", "cast symbol on o1 hopelessness failure", "bo -39")
    table.do(f"cast {spell} on bo by o1", "accept o1")
    assert (table["bo"].hp, table.has("bo")) == (1, [])


def test_the_hopeless_can_still_heal():
    table = fight("srd-5.1", "cast symbol on bo hopelessness failure", "ana -20")
    assert table.do("cast cure wounds on ana by bo rolled 6")["ana"].hp == 50


def test_harm_that_has_no_roll_can_end_an_old_charm():
    table = fight("srd-5.1", "cast charm person on o1 failure", "cast maze on o1", "accept o1")
    assert "charmed" not in table.has("o1")


def test_hallowed_fear_does_not_hide_the_ward():
    table = fight("srd-5.1", "add imp", "cond bo charmed from i1", "cast hallow on bo fear")
    assert table.do("accept bo hallow").has("bo") == ["Hallow", "frightened"]


def test_the_new_ward_leaves_the_hallowed_fear():
    table = fight("srd-5.2", "add imp", "cond bo charmed from i1", "cast hallow on bo fear")
    assert table.do("accept bo hallow", "attack o1 by bo").test.disadvantage


@EDITIONS
@pytest.mark.parametrize(("hallow", "darkness", "is_dark"), [(5, 4, False), (5, 5, True), (7, 6, False)])
def test_hallowed_daylight_outshines_a_lower_darkness(rules, hallow, darkness, is_dark):
    table = fight(rules, f"cast hallow daylight slot {hallow}", "enter bo hallow")
    table.do(f"cast darkness on bo by o1 slot {darkness}", "attack o1 by bo")
    assert bool(table.test.disadvantage) == is_dark


@EDITIONS
def test_rain_puts_out_the_burning(rules):
    table = fight(rules, "add fire elemental", "attack bo by f1 rolled 19 1 1")
    assert table.has("bo")
    assert table.do("cast create or destroy water on bo rain").has("bo") == []


@EDITIONS
@pytest.mark.parametrize("fog", ["Fog Cloud", "Cloudkill"])
def test_fog_is_destroyed_only_in_the_cube(rules, fog):
    table = fight(rules, f"cast {fog} on bo,o1 by o1", "cast create or destroy water on bo fog")
    assert fog not in table.has("bo")
    assert table["o1"].concentrating == fog


@EDITIONS
def test_water_is_made_with_no_target(rules):
    assert "Create or Destroy Water" in fight(rules, "cast create or destroy water").log
