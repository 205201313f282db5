"""Two castings of one spell, and the choices that a casting leaves open. Everyone has DC 15."""

import pytest

from tests.library.test_spell_interplay import fight

EDITIONS = pytest.mark.parametrize("rules", ["srd-5.1", "srd-5.2"])


@EDITIONS
@pytest.mark.parametrize(("faces", "hp"), [("1 1", 30), ("5 5", 30), ("8 7", 35)])
def test_a_second_feast_heals_only_what_it_adds(rules, faces, hp):
    table = fight(rules, "cast heroes' feast on bo rolled 5 5", "bo -20")
    assert table.do(f"cast heroes' feast on bo rolled {faces}")["bo"].hp == hp


def test_a_weaker_feast_is_left_when_the_stronger_runs_out():
    table = fight("srd-5.2", "cast heroes' feast on bo rolled 10 10", "rest long bo")
    assert table.do("cast heroes' feast on bo rolled 1 1")["bo"].max_hp == 60
    assert table.do("rest long bo")["bo"].max_hp == 42


def test_a_weaker_searing_smite_takes_over():
    table = fight(
        "srd-5.2", "cast searing smite on o1 slot 2 rolled 1 1", "cast searing smite on o1 rolled 1"
    )
    assert table.do("next rolled 3 3 20")["o1"].hp == 191
    assert [effect.level for effect in table["o1"].effects] == [1]
    before = table.do("next", "next")["o1"].hp
    assert 1 <= before - table.do("next")["o1"].hp <= 6


@EDITIONS
@pytest.mark.parametrize(("named", "totals"), [("", [15, 14]), ("for axe", [14, 15])])
def test_magic_weapon_is_on_one_weapon(rules, named, totals):
    table = fight(rules, "action bo axe +4 1d6 slashing", f"cast magic weapon on bo {named}")
    attacks = (f"attack o1 with {weapon} by bo rolled 10" for weapon in ("club", "axe"))
    assert [table.do(attack).test.total for attack in attacks] == totals
    table.refuses("cast magic weapon on bo for spoon")


@EDITIONS
@pytest.mark.parametrize("first", ["ana", "bo"])
def test_a_rope_trick_holds_eight(rules, first):
    table = fight(rules, "add 8 Pawn ac 10 hp 5", f"cast rope trick on {first},p*")
    assert sum(effect.inside for who in table.state.fighters() for effect in who.effects) == 8


@EDITIONS
@pytest.mark.parametrize("caster", ["ana", "bo"])
def test_two_rope_tricks_are_two_spaces(rules, caster):
    table = fight(rules, "cast rope trick on ana", f"cast rope trick on bo,o1 by {caster}")
    assert not table.do("attack o1 by ana").tests
    assert table.do("attack o1 by bo").tests


@EDITIONS
def test_a_suppressed_spell_gives_no_repeated_save(rules):
    table = fight(rules, "cast hold person on o1 failure", "cast antimagic field on o1 by bo", "next")
    assert not table.do("next").tests
    assert table.do("leave o1 antimagic field", "next", "next", "next").tests


def test_the_new_polymorph_ends_when_its_hit_points_are_taken_away():
    table = fight("srd-5.2", "cast polymorph on bo into wolf willing")
    assert table.do("temp bo 0").has("bo") == []


def test_the_pillar_keeps_to_the_light_that_was_named():
    table = fight("srd-5.2", "o1 -150", "cast conjure celestial on o1 healing", "next")
    before = table["o1"].hp
    assert table.do("next")["o1"].hp > before


def test_the_pillar_can_give_its_other_light_instead():
    table = fight("srd-5.2", "o1 -100", "cast conjure celestial idle", "enter o1 conjure celestial")
    assert table["o1"].hp < 100
    assert table.do("skip o1 conjure celestial")["o1"].hp == 100
    assert table.do("cast conjure celestial on o1 healing")["o1"].hp > 100


@EDITIONS
def test_two_boxes_of_force_are_two_prisons(rules):
    table = fight(rules, "cast forcecage on o1 box", "cast forcecage on ana,bo box by bo")
    assert not table.do("attack ana by o1").tests
    assert table.do("attack ana by bo").tests


def test_a_new_guardian_has_all_its_damage_to_deal():
    table = fight("srd-5.2", "cast guardian of faith", "enter o1 guardian of faith rolled 1")
    assert "Guardian's toll" in table.has("ana")
    assert "Guardian's toll" not in table.do("cast guardian of faith slot 4").has("ana")
