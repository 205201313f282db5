"""Kinds of clause that many spells share: being moved, falling, waking and seeing. Everyone has DC 15."""

import pytest

from tests.library.test_spell_interplay import BOTH, fight
from tests.table import Table


@pytest.mark.parametrize(
    ("rules", "commands"),
    [
        ("srd-5.1", ("cast gust of wind on o1", "next rolled 1")),
        ("srd-5.2", ("cast gust of wind on o1 failure",)),
        ("srd-5.2", ("cast gust of wind on o1 success", "next", "next rolled 1")),
        ("srd-5.2", ("cast arcane hand on o1 push failure",)),
        ("srd-5.2", ("cast telekinesis on o1 failure",)),
        ("srd-5.1", ("cast levitate on o1 failure",)),
        ("srd-5.1", ("cast reverse gravity on o1 failure",)),
        ("srd-5.1", ("cast dimension door on o1",)),
        ("srd-5.2", ("cast teleport on o1",)),
        ("srd-5.2", ("cast word of recall on o1",)),
    ],
)
def test_being_moved_offers_to_end_a_grapple(rules, commands):
    table = fight(rules, "cond o1 grappled", *commands)
    assert "grappled" in table.has("o1")
    assert "grappled" not in table.do("accept o1").has("o1")


def test_a_companion_is_not_needed_and_is_not_called_unaffected():
    assert "not affected" not in fight("srd-5.2", "cast dimension door", "cast dimension door on bo").log


def test_a_teleport_offers_a_way_out_of_a_stomach():
    table = fight("srd-5.2", "add purple worm", "use swallow on ana by p1 failure", "cast dimension door")
    assert "swallowed" not in table.do("accept ana").has("ana")


@BOTH
def test_a_flier_may_fall(rules):
    table = fight(rules, "cast fly on bo", "clear ana concentration", "accept bo")
    table.do("use fall by bo points 30 rolled 1 2 3")
    assert (table["bo"].hp, "prone" in table.has("bo")) == (34, True)


@pytest.mark.parametrize("spell", ["hypnotic pattern", "eyebite", "sleep"])
def test_an_ally_can_shake_a_victim_awake(spell):
    table = fight("srd-5.2", f"cast {spell} on ana by o1 failure", "next rolled 1", "next")
    assert {"incapacitated", "unconscious"} & {*table.has("ana")}
    assert not {"incapacitated", "unconscious"} & {*table.do("accept ana").has("ana")}


@pytest.mark.parametrize("spell", ["produce flame", "shillelagh", "flame blade"])
def test_a_bonus_action_s_spell_takes_the_action_to_strike_with(spell):
    assert "the attack its action" in fight("srd-5.2", f"cast {spell} on o1").log
    slowed = fight("srd-5.2", "cast slow on ana by o1 failure", f"cast {spell} on o1 rolled 1")
    assert not slowed.tests
    assert spell.title() in slowed.has("ana")


@BOTH
def test_a_hut_ends_when_its_caster_leaves(rules):
    assert fight(rules, "cast tiny hut on bo", "leave bo tiny hut").has("ana") == ["Tiny Hut"]
    assert not fight(rules, "cast tiny hut on bo", "leave ana tiny hut").has("bo")
    assert not fight(rules, "cast tiny hut on bo", "next", "accept ana").has("bo")


@BOTH
def test_a_familiar_is_safe_in_its_pocket(rules):
    table = fight(rules, "cast find familiar into owl", "use dismiss familiar", "cast fireball on owl by o1")
    assert table["ow1"].hp == 1
    assert table.do("use recall familiar", "cast fireball on owl by o1")["ow1"].hp == 0


def test_the_old_enthrall_hinders_only_when_the_check_is_for_another():
    table = fight("srd-5.1", "cast enthrall on o1 failure", "check o1 perception 10")
    assert not table.test.disadvantage
    assert table.do("accept o1").test.disadvantage


def test_a_hand_s_victim_strikes_only_the_hand_freely():
    table = fight("srd-5.2", "cast arcane hand on o1 grasp failure", "use arcane hand attacked")
    hindered = [
        bool(table.do(f"attack {who} by o1 rolled 2 2").test.disadvantage) for who in ("a1", "ana", "bo")
    ]
    assert hindered == [False, True, True]


def in_a_globe(rules, cast):
    return fight(rules, f"cast {cast} by o1 failure", "cast globe of invulnerability", "enter bo globe")


@BOTH
def test_a_globe_holds_off_a_spell_that_is_brought_in(rules):
    table = in_a_globe(rules, "hold person on bo").do("accept bo")
    assert table.do("attack o1 by bo failure").tests
    table.do("leave bo globe").refuses("attack o1 by bo", "paralyzed")


def test_a_globe_weighs_a_brought_spell_by_its_edition():
    assert in_a_globe("srd-5.1", "hold person on bo slot 6").do("accept bo", "attack o1 by bo").tests
    in_a_globe("srd-5.2", "hold person on bo slot 6").do("accept bo").refuses("attack o1 by bo", "paralyzed")


def test_a_globe_lets_a_spell_from_within_work():
    table = in_a_globe("srd-5.2", "slow on bo").do("accept bo", "cast shield of faith on bo by bo")
    assert table.defence("bo") == 12


@pytest.mark.parametrize("rules", ["srd-5.1", "srd-5.2"])
def test_a_shape_is_set_aside_in_a_globe(rules):
    table = in_a_globe(rules, "polymorph on bo into wolf").do("accept bo")
    assert table["bo"].creature.name == "Bo"
    assert table.do("leave bo globe")["bo"].creature.actions_by_name["Bite"]


@BOTH
def test_regenerate_brings_the_dying_round_in_a_rest(rules):
    table = fight(rules, "cast regenerate on bo", "bo -45", "rest short")
    assert (table["bo"].status, table["bo"].hp) == ("up", 40)


@BOTH
def test_nothing_is_seen_in_a_fog(rules):
    table = fight(rules, "cast fog cloud on o1 by bo")
    assert not table.do("cast hypnotic pattern on o1").tests
    assert table.do("cast mirror image", "attack ana by o1 success rolled 4")["ana"].hp == 54


def test_a_prayer_says_what_it_gives_back():
    monk = """
    [[creature]]
    name = "Monk"
    ac = 10
    hp = 20
    action = [{ name = "Surge", uses = 2, per = "rest", text = "A burst." }]
    """
    table = Table.of_toml(monk, "add Ana pc ac 10 hp 9 level 5 wis 18", "use surge by monk")
    assert "Surge: 2 of 2 left" in table.do("cast prayer of healing on monk by ana").log
