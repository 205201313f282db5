"""The rarer branches of intricate spells: a fallen caster, another plane, a return from death."""

import pytest

from tests.library.test_spell_interplay import fight
from tests.library.test_spell_limits import EDITIONS, ROUND


@EDITIONS
def test_a_contingent_spell_comes_to_a_dying_caster(rules):
    table = fight(rules, "cast contingency", "dying ana", "use release by ana")
    assert table.do("cast cure wounds on ana by ana")["ana"].status == "up"


def test_an_earthquake_fells_all_who_fail_though_its_caster_is_one():
    table = fight("srd-5.2", "cast earthquake on ana,o1 rolled 1 1")
    assert table.has("ana") == table.has("o1") == ["prone"]


@EDITIONS
def test_only_the_ethereal_reach_one_who_has_blinked(rules):
    face = 16 if rules == "srd-5.1" else 6
    table = fight(rules, "cast etherealness by o1", "cast blink", f"next rolled {face}")
    assert table.do("attack ana by bo rolled 15 1")["ana"].hp == 60
    assert table.do("attack ana by o1 rolled 15 1")["ana"].hp == 57


@EDITIONS
@pytest.mark.parametrize("spell", ["etherealness by bo", "banishment on bo failure"])
def test_no_grapple_reaches_another_plane(rules, spell):
    assert "grappled" not in fight(rules, "cond bo grappled by o1", f"cast {spell}").has("bo")


def test_each_casting_of_animal_shapes_gives_its_first_form_s_hit_points():
    table = fight("srd-5.2", "cast animal shapes on bo into wolf", "damage bo 5")
    assert table.do("use animal shapes on bo into brown bear")["bo"].temp_hp == 6
    assert table.do("cast animal shapes on bo into brown bear slot 8")["bo"].temp_hp == 22
    assert table.do("use turn back by bo")["bo"].temp_hp == 0


def test_a_beast_s_hit_points_do_not_come_back_from_death():
    table = fight("srd-5.2", "cast animal shapes on bo into wolf", "kill bo", "revive bo")
    assert (table["bo"].temp_hp, table.has("bo")) == (0, [])


def test_a_contagion_comes_back_from_death_with_its_poison():
    table = fight("srd-5.2", "cast contagion on o1 failure", "kill o1", "revive o1")
    assert "poisoned" in table.has("o1")


@EDITIONS
def test_another_effect_stills_the_whirlpool(rules):
    table = fight(rules, "cast control water on o1", "use control water flood", "next", "next")
    assert (table["o1"].hp, table.has("o1")) == (200, [])


def test_the_old_enthrall_ends_with_its_caster_s_death():
    assert not fight("srd-5.1", "cast enthrall on o1 failure", "kill ana").has("o1")


@EDITIONS
def test_greater_restoration_mends_a_mind_unasked(rules):
    table = fight(rules, "cast contact other plane failure", "cast greater restoration on ana by bo")
    assert not table.has("ana")


@EDITIONS
def test_darkness_is_offered_against_a_light_that_is_made_in_it(rules):
    table = fight(rules, "cast darkness on o1", "cast faerie fire on o1 by bo failure", "accept o1")
    assert table.has("o1") == ["Darkness"]


@EDITIONS
def test_a_bead_that_is_let_go_for_a_new_one_bursts_alone(rules):
    hold = "cast delayed blast fireball held"
    table = fight(rules, hold, *ROUND, hold, "use detonate on o1 failure")
    assert sorted(table.has("ana")) == ["Delayed Blast Fireball", "Glowing bead"]
    assert not table.do("use detonate on o1 failure").has("ana")


@EDITIONS
def test_an_acid_arrow_in_its_target_s_turn_does_not_put_off_the_last(rules):
    shot = "cast acid arrow on o1 by {} rolled 15 1 1 1 1"
    table = fight(rules, shot.format("ana"), "next", shot.format("bo"), "next rolled 1 1")
    assert (table["o1"].hp, table.has("o1")) == (190, ["More acid"])


@EDITIONS
def test_a_dispelled_nightmare_does_no_harm(rules):
    table = fight(rules, "cast dream on o1 failure", "cast dispel magic on o1 by bo slot 5")
    assert (table["o1"].hp, table.has("o1")) == (200, [])


@EDITIONS
def test_antipathy_outlives_its_caster(rules):
    table = fight(rules, "cast antipathy on o1 failure", "kill ana")
    assert table.do("use antipathy on bo by ana failure").has("bo") == ["frightened"]


@EDITIONS
def test_the_log_says_when_the_charmed_harms_its_charmer(rules):
    table = fight(rules, "cast charm person on o1 failure", "attack bo by o1 rolled 2")
    assert "its charmer" not in table.log
    assert "its charmer" in table.do("attack ana by o1 rolled 2").log


@pytest.mark.parametrize("shape", ["cage", "box"])
def test_a_forcecage_stands_when_its_last_prisoner_has_left(shape):
    table = fight("srd-5.2", f"cast forcecage {shape} on o1", "use teleport out by o1 success")
    assert (table.has("ana"), table.has("o1")) == (["Forcecage"], [])


@EDITIONS
def test_greater_restoration_ends_one_thing_that_the_target_has(rules):
    table = fight(rules, "cond bo exhaustion 1", "cast bestow curse on bo failure", "cond bo petrified")
    for left in (["exhaustion", "Bestow Curse"], ["exhaustion"], []):
        assert table.do("cast greater restoration on bo by o1").has("bo") == left


def test_one_who_has_blinked_reaches_the_ethereal():
    table = fight("srd-5.2", "cast etherealness by o1", "cast blink", "next rolled 6")
    assert table.do("attack o1 by ana rolled 15 1")["o1"].hp < 200


@EDITIONS
@pytest.mark.parametrize(
    "spell", ["Wall of Ice", "Wall of Stone", "Wind Wall", "Entangle", "Reverse Gravity", "Call Lightning"]
)
def test_what_lasts_can_be_made_with_nobody_in_its_way(rules, spell):
    assert fight(rules, f"cast {spell}").has("ana") == [spell]


def test_divine_smite_is_one_lot_of_damage_to_the_undead():
    table = fight("srd-5.2", "add lich", "concentrate l1 x", "cast divine smite on l1 by ana rolled 4 4 4 20")
    assert (table["l1"].hp, len(table.tests)) == (315 - 12, 1)


@EDITIONS
@pytest.mark.parametrize("spell", ["resurrection", "true resurrection"])
def test_the_raised_are_filled_to_the_maximum_that_their_cure_gives_back(rules, spell):
    table = fight(rules, "add otyugh", "attack ana with bite by otyugh rolled 15 1 1 1")
    table.do(*(["rest long", "accept ana rolled 1 8"] if rules == "srd-5.1" else ["rest long rolled 1 8"]))
    assert table["ana"].hp == 52
    assert table.do("kill ana", f"cast {spell} on ana by bo")["ana"].hp == 60


def test_the_old_polymorph_ends_with_its_target_s_death():
    table = fight("srd-5.1", "cast polymorph on o1 into wolf failure", "damage o1 900")
    assert table["ana"].concentrating is None


@EDITIONS
def test_mass_heal_without_points_is_over_at_once(rules):
    table = fight(rules, "add Big ally ac 10 hp 900", "big -800", "bo -30", "cast mass heal on bo,big")
    assert (table["b1"].hp, table.has("ana")) == (100 + 670, [])


@EDITIONS
def test_the_log_says_when_a_spell_is_given_too_many_targets(rules):
    assert "reaches 1 as cast" in fight(rules, "cast hold person on o1,bo").log
    assert "as cast" not in fight(rules, "cast hold person on o1,bo slot 3").log


@EDITIONS
def test_a_blocked_dimension_door_hurts_its_caster_too(rules):
    table = fight(rules, "cast dimension door blocked on bo rolled 1 1 1 1 1 1 1 1")
    assert (table["ana"].hp, table["bo"].hp) == (56, 36)


def test_the_new_daylight_is_sunlight():
    assert "disadvantage" in fight("srd-5.2", "add wight", "cast daylight on w1", "attack ana by w1").log


def test_a_light_on_the_unwilling_ends_the_last():
    table = fight("srd-5.1", "cast light", "cast light unwilling on o1 failure")
    assert (table.has("ana"), table.has("o1")) == ([], ["Light"])


@EDITIONS
def test_time_stop_gives_its_turns_in_a_row(rules):
    table = fight(rules, "cast time stop rolled 1")
    first = table.state.turn
    assert [table.do("next").state.turn == first for _ in range(3)] == [True, True, False]
    assert (table.state.round, table.has("ana")) == (1, [])


@EDITIONS
def test_the_stronger_feast_stands(rules):
    table = fight(rules, "cast heroes' feast on bo rolled 10 10", "cast heroes' feast on bo rolled 1 1")
    assert table["bo"].max_hp == 60


def test_mass_heal_cures_nobody_who_gets_none_of_it():
    table = fight("srd-5.2", "add Big ally ac 10 hp 900", "big -800", "bo -5", "cond bo,big poisoned")
    table.do("cast mass heal on big,bo")
    assert (table.has("b1"), table.has("bo")) == ([], ["poisoned"])


@pytest.mark.parametrize(("guests", "left"), [(9, ["Tiny Hut"]), (10, [])])
def test_the_old_tiny_hut_fails_around_more_than_nine(guests, left):
    table = fight("srd-5.1", "add 10 commoner", f"cast tiny hut on c1-{guests}")
    assert table.has("ana") == table.has("c1") == left
