"""Hits that players announce and saves that the GM calls for, with what rides on them."""

import pytest

from tests.table import Table, duel
from tracker.model.creature import Creature, Trait
from tracker.model.element import Bonus
from tracker.model.state import Recruit

GAMES = pytest.mark.parametrize(
    ("rules", "save"), [("d20", "str"), ("dodge", "fortitude"), ("srd-5.1", "str"), ("srd-5.2", "str")]
)


@GAMES
@pytest.mark.parametrize(
    ("total", "face", "hp", "has"), [(12, 3, 51, ["prone"]), (12, 19, 51, []), (11, 3, 60, [])]
)
def test_a_save_rides_only_on_a_hit(rules, save, total, face, hp, has):
    table = duel(rules).do(f"o1 {total} 9 sl {save} 16 prone rolled {face}")
    assert (table["o1"].hp, list(table.has("o1"))) == (hp, has)


def test_a_riders_damage_is_not_doubled_and_is_one_blow_with_the_hit():
    table = duel().do(
        "concentrate o1 Web", "hit o1 20 1d8 crit save con 13 2d6 poison half rolled 4 4 19 6 6 19"
    )
    assert table["o1"].hp == 60 - 8 - 6
    assert [test.cause for test in table.tests].count("concentration") == 1


def test_a_condition_rides_with_its_duration_and_its_source():
    table = duel().do("hit o1 15 3 blinded until end ana")
    assert table["o1"].effects[0].source == table["ana"].id
    assert [bool(table.do("next").has("o1")) for _ in range(3)] == [True, True, False]


def test_a_hit_that_kills_needs_no_rider():
    assert len(duel().do("hit o1 15 99 save str 16 prone").tests) == 1


@GAMES
def test_a_saves_condition_comes_to_those_who_fail(rules, save):
    table = duel(rules).do(f"save ana,o1 {save} 13 4 half restrained 2r rolled 19 2")
    assert [(table[who].hp, list(table.has(who))) for who in ("ana", "o1")] == [
        (28, []),
        (56, ["restrained"]),
    ]


def test_with_brings_what_the_action_does_but_for_its_damage():
    table = duel(oaf="resist piercing").do("action ana Barb +5 1d8+3 piercing save con 12 poisoned 1r uses 2")
    table.do("hit o1 15 10 with barb rolled 2")
    assert (table["o1"].hp, list(table.has("o1")), table["ana"].spent) == (55, ["poisoned"], {"Barb": 1})
    table.do("action ana Roar save wis 12 frightened").refuses("hit o1 15 3 with roar", "no attack roll")


def test_the_rays_of_one_casting_are_paid_for_once():
    table = duel().do("action ana Rays ranged +5 2d6 fire times 3 uses 2")
    spent = [table.do("hit o1 15 5 with rays")["ana"].spent["Rays"] for _ in range(4)]
    assert (spent, table["o1"].hp) == ([1, 1, 1, 2], 40)


def test_an_announced_trait_is_spent_and_not_added_twice_but_a_forgotten_one_is_rolled():
    sneak = Trait("Sneak Attack", elements=(Bonus(("damage",), "2d6"),), optional=True, uses=2)
    rogue = Recruit(Creature("Ana", 15, 30, traits=(sneak,)), side="party")
    table = Table("d20", "hit o1 15 12 sneak by ana", recruits=[rogue, Creature("Oaf", 12, 60)])
    assert (table["o1"].hp, table["ana"].spent) == (48, {"Sneak Attack": 1})
    table.do("hit o1 15 5 by ana", "adjust ana sneak rolled 3 4")
    assert (table["o1"].hp, table["ana"].spent) == (36, {"Sneak Attack": 2})


def test_more_damage_is_not_offered_against_the_slain():
    table = Table("srd-5.2", "add Bors pc paladin 5 ac 18 init 9, Pawn ac 9 hp 9 init 1", "start")
    assert "Divine Smite may apply" in table.do("hit p1 20 3").log
    assert "Divine Smite" not in table.do("hit p1 20 9").log
