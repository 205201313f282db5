"""What spells cut off, put out and leave behind. Everyone has DC 15."""

import pytest

from tests.library.test_spell_interplay import fight
from tests.library.test_spell_limits import EDITIONS, ROUND, offered


@EDITIONS
@pytest.mark.parametrize(
    "cast", ["maze on {}", "resilient sphere on {} willing", "imprisonment on {} failure"]
)
@pytest.mark.parametrize("who", ["bo", "o1"])
def test_no_grip_reaches_one_that_is_shut_away(rules, cast, who):
    assert "grappled" not in fight(rules, "cond bo grappled by o1", f"cast {cast.format(who)}").has("bo")


@pytest.mark.parametrize("who", ["bo", "o1"])
def test_a_wall_may_come_between_a_holder_and_the_held(who):
    table = fight("srd-5.2", "cond bo grappled by o1", f"cast wall of force on {who}")
    assert "grappled" in table.has("bo")
    assert "grappled" not in table.do(f"accept {who}").has("bo")


@EDITIONS
@pytest.mark.parametrize("cast", ["misty step by {}", "dimension door by {}", "thunderwave on {} failure"])
@pytest.mark.parametrize("who", ["bo", "o1"])
def test_being_moved_may_end_a_grapple(rules, cast, who):
    assert not offered(fight(rules, f"cast {cast.format(who)}"))
    table = fight(rules, "cond bo grappled by o1", f"cast {cast.format(who)}", f"accept {who}")
    assert "grappled" not in table.has("bo")


@EDITIONS
def test_thorns_cut_only_on_the_first_crossing_in_a_turn(rules):
    table = fight(rules, "cast wall of thorns", "use wall of thorns on o1 crossing")
    assert table.tests
    assert not table.do("use wall of thorns on o1 crossing").tests


def test_a_sphere_keeps_a_stomachs_acid_out():
    swallowed = ("add purple worm init 1", "use swallow on bo by p1 failure")
    table = fight(
        "srd-5.2", "cond bo grappled by o1", *swallowed, "cast resilient sphere on bo by bo willing"
    )
    assert "swallowed" in table.has("bo")
    assert table.do(*ROUND)["bo"].hp == 40


@EDITIONS
def test_a_blank_mind_hides_its_feelings(rules):
    assert not fight(rules, "add sprite", "cast mind blank on bo", "use heart sight on bo by s1").tests


@EDITIONS
@pytest.mark.parametrize("way", ["into wolf", "object"])
def test_true_polymorph_ends_with_a_death(rules, way):
    assert not fight(rules, f"cast true polymorph on o1 {way} failure", "kill o1")["ana"].concentrating


@pytest.mark.parametrize("wall", ["wall of ice", "wall of stone"])
def test_dispelling_a_panel_ends_the_whole_wall(wall):
    table = fight("srd-5.2", *[f"cast {wall} section"] * 2, "cast dispel magic on w1 by o1 slot 9")
    assert not table["ana"].concentrating
    assert [who.label for who in table.state.fighters() if who.summoned and not who.left] == []


def test_a_wind_wall_is_offered_against_any_arrow():
    table = fight(
        "srd-5.2", "action bo Longbow", "cast wind wall", "attack o1 with longbow by bo rolled 19 19"
    )
    assert table.do("accept ana")["o1"].hp == 200
    assert not offered(table.do("attack o1 with club by bo"))


@EDITIONS
def test_a_web_burns_for_a_round_and_is_gone(rules):
    table = fight(rules, "cast web on o1", "o1 -1 fire", "accept o1", "next rolled 1")
    assert 191 <= table["o1"].hp <= 197
    assert table.do("next", "next").has("o1") == []


@EDITIONS
@pytest.mark.parametrize("order", [1, -1])
def test_sleet_puts_out_the_burning(rules, order):
    commands = ("attack bo by f1 rolled 19", "cast sleet storm on bo")[::order]
    assert "burning" not in fight(rules, "add fire elemental", *commands).has("bo")


def test_a_storms_bolts_strike_nobody_twice():
    table = fight("srd-5.2", "cast storm of vengeance on o1", "use storm of vengeance on o1 lightning")
    assert table.tests
    assert not table.do("use storm of vengeance on o1 lightning").tests


def test_a_bond_with_a_third_creature_leaves_the_first_unless_the_gm_says():
    table = fight("srd-5.2", "cast warding bond on bo", "cast warding bond on o1")
    assert table.has("bo") == ["Warding Bond"]
    assert table.do("accept bo").has("bo") == []


@pytest.mark.parametrize("who", ["ana", "bo"])
def test_a_bond_does_not_reach_into_a_maze(who):
    assert "Warding Bond" not in fight("srd-5.2", "cast warding bond on bo", f"cast maze on {who} by o1").has(
        "bo"
    )


def test_a_wished_copy_is_no_second_casting_to_the_strained():
    table = fight("srd-5.2", "edit ana hp 400", "cast wish strain rolled 2 2 90", "cast wish")
    before = table["ana"].hp
    assert table.do("cast fireball on o1")["ana"].hp == before < 400


@pytest.mark.parametrize(("cast", "label"), [("summon dragon", "d1"), ("simulacrum on bo", "c1")])
def test_a_summons_that_vanishes_leaves_nothing_to_revive(cast, label):
    table = fight("srd-5.2", f"cast {cast}", f"damage {label} 99", f"cast revivify on {label}")
    assert table[label].status == "dead"


def test_the_old_simulacrum_rests_but_regains_no_slots():
    table = fight("srd-5.1", "add mage", "cast simulacrum on m1", "spend c1 slot 1", "c1 -5", "rest long c1")
    assert (table["c1"].hp, table["c1"].spent["slot 1"]) == (20, 1)


def test_a_second_sphere_of_acid_does_not_put_off_the_first():
    cast = "cast vitriolic sphere on o1 by ana failure"
    table = fight("srd-5.2", cast, "next", cast)
    before = table["o1"].hp
    assert table.do("next rolled 1 1 1 1 1")["o1"].hp == before - 5


def test_a_spell_is_found_though_its_first_word_begins_two_actions():
    assert "Fire Bolt" in fight("srd-5.2", "add adult red dragon", "cast fire bolt on o1 by a1").log


def test_a_spell_that_wants_a_target_says_how_to_cast_it_with_none():
    fight("srd-5.2").refuses("cast shillelagh", "or idle")
