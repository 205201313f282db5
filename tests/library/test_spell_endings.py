"""How long spells last, and what ends them. Everyone has DC 15."""

import pytest

from tests.library.test_spell_interplay import fight
from tests.library.test_spell_limits import EDITIONS, ROUND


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


@pytest.mark.parametrize(("rules", "spell"), [("srd-5.1", "feeblemind"), ("srd-5.2", "befuddlement")])
def test_a_broken_mind_saves_again_after_thirty_days(rules, spell):
    table = fight(rules, f"cast {spell} on o1 failure", *["rest long o1"] * 29)
    assert not table.tests
    assert table.do("rest long o1 rolled 20").has("o1") == []


def test_what_lasts_for_a_turn_is_gone_after_a_rest():
    assert fight("srd-5.2", "cast mass heal on bo", "rest short").has("ana") == []


@pytest.mark.parametrize(
    ("rules", "escape"), [("srd-5.1", "accept o1 rolled 1"), ("srd-5.2", "escape o1 rolled")]
)
def test_shaking_off_a_probe_ends_the_spell(rules, escape):
    table = fight(rules, "cast detect thoughts on o1 probe failure", "next", f"{escape} 20")
    assert table["ana"].concentrating is None


@EDITIONS
def test_acid_from_a_hit_in_its_own_turn_burns_once(rules):
    table = fight(rules, "next", "cast acid arrow on o1 by ana rolled 15 1 1 1 1", "next")
    assert (table["o1"].hp, table.do("next", "next", "next rolled 2 2")["o1"].hp) == (196, 192)


def test_damage_ends_a_charm_that_is_only_calmed():
    table = fight("srd-5.2", "cast hypnotic pattern on o1 failure", "cast calm emotions on o1 failure by bo")
    assert table.do("o1 -5").has("o1") == ["Calm Emotions"]


@EDITIONS
def test_one_that_loses_its_last_hit_points_to_antimagic_falls(rules):
    table = fight(rules, "cast aid on bo", "bo -42", "cast antimagic field", "enter bo antimagic field")
    assert table["bo"].status == "dying"


def test_mist_that_drops_to_zero_falls_prone():
    assert "prone" in fight("srd-5.2", "cast gaseous form on bo", "bo -50 fire").has("bo")


@EDITIONS
def test_a_probe_ends_when_the_casters_attention_moves(rules):
    assert (
        fight(rules, "cast detect thoughts on o1 probe failure", "use detect thoughts on bo").has("o1") == []
    )


def test_the_old_harm_gives_back_only_what_it_took():
    table = fight("srd-5.1", "maxhp o1 -50", *["cast harm on o1 failure rolled" + " 1" * 14] * 2)
    assert (table["o1"].max_hp, table.do("clear o1 harm")["o1"].max_hp) == (122, 150)


@EDITIONS
def test_getting_out_of_a_wall_leaves_it_standing(rules):
    assert fight(rules, "cast wall of stone on o1 success", "accept o1")["ana"].concentrating


@EDITIONS
def test_only_the_casters_side_ends_a_suggestion_by_damage(rules):
    table = fight(rules, "add Cy pc ac 10 hp 30", "cast suggestion on bo failure", "bo -1 by o1")
    assert table.has("bo")
    assert not table.do("bo -1 by cy").has("bo")


def test_sleep_in_a_creatures_own_turn_waits_for_its_next():
    table = fight("srd-5.2", "next", "cast sleep on o1 failure by ana", "next")
    assert table.has("o1") == ["incapacitated"]
    assert "unconscious" in table.do("next", "next", "next rolled 1").has("o1")


@EDITIONS
def test_a_rest_is_too_long_for_revivify(rules):
    assert fight(rules, "kill bo", "rest short ana", "cast revivify on bo")["bo"].status == "dead"


@EDITIONS
def test_a_second_polymorph_takes_the_place_of_the_first(rules):
    table = fight(
        rules, "cast polymorph on o1 into wolf failure", "cast polymorph on o1 into cat failure by bo"
    )
    assert (table["ana"].concentrating, table["o1"].temp_hp) == (None, 2)
    assert table.do("clear bo concentration").has("o1") == []


@EDITIONS
def test_the_violet_ray_outlives_its_caster(rules):
    table = fight(rules, "cast prismatic spray on o1 violet failure", "kill ana", "next", "next")
    assert table.do("next rolled 1").state.creatures[2].left


@EDITIONS
def test_a_bead_bursts_when_its_caster_dies(rules):
    table = fight(rules, "cast delayed blast fireball held", "next")
    assert table.do("kill ana").log.count("The bead bursts now") == 1
    assert table.do("use detonate on o1 by ana rolled" + " 1" * 14)["o1"].hp == 200 - 13
    assert table.has("ana") == []


@EDITIONS
def test_other_things_that_a_dead_caster_leaves_still_work(rules):
    table = fight(rules, "cast reverse gravity on o1 failure", "kill ana")
    assert table.do("use fall on o1 by ana points 10 rolled 4")["o1"].hp == 196
    table = fight(rules, "cast goodberry idle", "bo -5", "kill ana")
    assert table.do("use goodberry on bo by ana")["bo"].hp == 36
    table = fight(rules, "cast freezing sphere kept", "kill ana", *["next"] * 21)
    assert "It bursts now" in table.log
    assert table.do("use throw the globe on o1 by ana").tests


@EDITIONS
def test_a_prismatic_wall_spares_its_caster_and_is_dispelled_last(rules):
    table = fight(rules, "cast prismatic wall on ana")
    assert not table.do("use prismatic wall on ana crossing").tests
    assert table.do("cast dispel magic on ana by o1 slot 9", "accept ana").has("ana")
    table.do(*["use a layer falls"] * 6, "cast dispel magic on ana by o1 slot 9", "accept ana")
    assert table.has("ana") == []


def test_the_wall_that_can_be_attacked_cannot_be_dispelled():
    table = fight("srd-5.2", "cast prismatic wall attacked", "cast dispel magic on p1 by o1 slot 9")
    assert table.has("ana") == ["Prismatic Wall"]
    assert table.do("clear ana prismatic wall").state.creatures[4].left


@EDITIONS
def test_nobody_is_dispelled_out_of_an_area_that_stands(rules):
    table = fight(rules, "cast symbol on o1 stunning failure", "cast dispel magic on o1 by bo slot 7")
    assert table.has("o1") == ["Symbol"]
    table = fight(rules, "cast silence on o1", "cast dispel magic on o1 by bo")
    assert (table.has("o1"), table["ana"].concentrating) == ([], None)


@EDITIONS
@pytest.mark.parametrize("casting", [["cast shield"], ["hit ana 12 1 by o1", "react ana shield"]])
def test_shield_can_be_dispelled(rules, casting):
    table = fight(rules, "learn ana shield", *casting)
    assert table.has("ana") == ["Shield"]
    assert table.do("cast dispel magic on ana by o1").has("ana") == []


@pytest.mark.parametrize("slots", [(1, 3), (3, 1)])
def test_the_strongest_searing_smite_burns(slots):
    table = fight("srd-5.2", *(f"cast searing smite on o1 slot {slot}" for slot in slots))
    before = table["o1"].hp
    assert table.do("next rolled 2 2 2 2")["o1"].hp == before - 6


def test_resistance_does_not_lessen_the_strain_of_a_wish():
    table = fight("srd-5.2", "cast wish strain", "cast resistance on ana necrotic by bo")
    before = table["ana"].hp
    assert table.do("cast mage armor on ana rolled 7")["ana"].hp == before - 7


@pytest.mark.parametrize(("first", "second"), [(1, 3), (3, 1)])
def test_the_strongest_searing_smite_burns_when_it_is_offered(first, second):
    table = fight("srd-5.2", "learn ana searing smite", f"cast searing smite on o1 by bo slot {first}")
    before = table.do("hit o1 20 7", f"accept ana searing smite slot {second}")["o1"].hp
    assert table.do("next rolled 2 2 2 2")["o1"].hp == before - 6
