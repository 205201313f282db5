"""The finer points of `pf2e`: doubling, splash, lost actions, rests and forgotten defences."""

import pytest

from tests.pathfinder.test_rules import actions_left, bears, duel
from tracker.analysis.forecast.scenario import of_encounter, stand_in
from tracker.analysis.forecast.simulation import Simulation
from tracker.analysis.forecast.tally import Tally
from tracker.errors import Refused
from tracker.formats.rule_sets import load_rules
from tracker.grammar.amounts import read_damage, write_damage
from tracker.library.load import open_encounter
from tracker.model.creature import Creature

BOMB = "1d8 fire + 2 fire splash"


def test_a_critical_hit_doubles_the_result_of_persistent_damage():
    table = duel().do("b1 28 5 + 1d6 persistent fire", "next", "next rolled 5 2")
    assert table["b1"].hp == 90 - 10 - 10


def test_an_announced_hit_brings_its_weapons_persistent_damage():
    table = duel(sword="1d8 slashing + 1d4 persistent bleed").do("b1 18 6 with sword")
    assert (table["b1"].hp, bears(table, "b1")) == (84, ["persistent bleed"])


def test_an_announced_total_gets_the_fatal_die_and_a_word_on_the_others():
    table = duel(sword="1d6+4 piercing fatal d10").do("b1 28 7 with sword rolled 9")
    assert table["b1"].hp == 90 - 14 - 9
    assert "total ×2" in table.log and "its dice become d10s" in table.log


@pytest.mark.parametrize(("faces", "lost"), [("16 5", 12), ("6 5", 7), ("5", 2), ("1", 0)])
def test_splash_is_never_doubled_and_comes_on_a_plain_miss(faces, lost):
    table = duel(sword=BOMB).do(f"attack b1 rolled {faces}")
    assert table["b1"].hp == 90 - lost
    assert ("everyone within 5 feet of B1 takes 2 fire" in table.log) == (lost > 2)


def test_announced_splash():
    assert duel().do("b1 12 6 fire + 2 splash fire")["b1"].hp == 88
    assert duel().do("b1 25 6 fire + 2 splash fire")["b1"].hp == 76


def test_splash_is_written_as_it_is_read():
    rules = load_rules("pf2e")
    damage = read_damage(rules, f"{BOMB} + 1d4 persistent fire")
    assert read_damage(rules, write_damage(*damage)) == damage


@pytest.mark.parametrize(("face", "is_lost"), [(4, True), (5, False)])
def test_a_grabbed_creature_may_lose_a_manipulate_action(face, is_lost):
    table = duel().do("cond ana grabbed", f"use interact rolled {face}")
    assert ("stops the action" in table.log, actions_left(table, "ana")) == (is_lost, 2)
    assert "flat" not in table.do("attack b1").log


def test_the_deaf_cannot_be_demoralized():
    assert bears(duel().do("cond b1 deafened", "use demoralize on b1"), "b1") == ["deafened"]


@pytest.mark.parametrize(("con", "hp"), [(2, 11), (0, 8), (-1, 8)])
def test_a_night_heals_constitution_times_level(con, hp):
    table = duel(f"con {con}").do("ana -25", "cond ana wounded 1", "rest long ana")
    assert (table["ana"].hp, bears(table, "ana")) == (hp, ["wounded 1"])
    assert bears(table.do("ana +20", "rest long ana"), "ana") == []


def test_ten_minutes_do_not_end_what_lasts_an_hour():
    table = duel().do("cond ana clumsy 1 1h", "cond ana dazzled 10 min", "rest short ana")
    assert bears(table, "ana") == ["clumsy 1"]


def test_a_forgotten_resistance_or_weakness_has_an_amount():
    assert duel().do("b1 -12 fire", "resist b1 fire 5")["b1"].hp == 83
    assert duel().do("b1 -12 fire", "resist b1 weak 5")["b1"].hp == 73
    with pytest.raises(Refused, match="Say how much"):
        duel().do("b1 -12 fire", "resist b1 fire")


def test_a_stand_in_strikes_once_an_action():
    (attack,) = stand_in(load_rules("pf2e"), Creature("Ana", 20, 70, level=5)).steps
    assert (attack.times, attack.damage[0].dice) == (1, "2d8+4")


@pytest.mark.parametrize("command", ["edit b1 resist fire", "effect b1 Ward resist fire"])
def test_no_resistance_halves(command):
    with pytest.raises(Refused, match="Say how much"):
        duel().do(command)


def test_a_fallen_creatures_shield_does_not_guard_it():
    assert "shield" not in duel().do("use raise", "cond ana unconscious", "ana 5 3 by b1").log


def test_the_sample_is_forecast_though_its_heroes_are_grabbed_and_restrained():
    encounter, tally = open_encounter("the-flooded-mill"), Tally()
    fights = Simulation(of_encounter(encounter.rules, encounter.recruits))
    for number in range(10):
        fights.play(1, number, tally)
    assert tally.party_wins + tally.foes_win == 10


def test_a_condition_from_someone_hangs_on_no_concentration():
    table = duel().do("cond ana grabbed from b1")
    assert (table["b1"].concentrating, table["ana"].effects[0].source) == (None, table["b1"].id)
