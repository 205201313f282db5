"""A game and its creatures, written in TOML alone."""

from pathlib import Path

import pytest

from tests.analysis.odds.enumeration import outcomes
from tests.table import Table
from tracker.analysis.odds.actions import action_outlook
from tracker.commands import parse
from tracker.model.events import DamageTaken


@pytest.fixture
def table():
    return Table.of_file(Path(__file__).parent / "games" / "ember-fight.toml", "start")


@pytest.mark.parametrize(
    ("bonus", "face", "degree", "hp"),
    [
        ("+0", 3, "critical failure", 7),  # 7 is five under 12
        ("+0", 4, "failure", 7),
        ("+0", 8, "success", 5),
        ("+0", 13, "critical success", 3),
        ("-13", 20, "success", 5),  # 11 fails, and the natural moves it up
        ("+12", 1, "success", 5),  # 17 is critical, and the natural moves it down
    ],
)
def test_four_degrees(table, bonus, face, degree, hp):
    table.do(f"attack k1 {bonus} rolled {face} 2")
    assert (table.test.degree, table["k1"].hp) == (degree, hp)


@pytest.mark.parametrize(("face", "hp"), [(17, 7), (12, 6), (11, 4), (7, 1)])
def test_a_basic_save(table, face, hp):
    assert table.do(f"use flare on k1 rolled {face} 3")["k1"].hp == hp


def test_of_one_type_only_the_best_bonus_and_the_worst_penalty_count(table):
    table.do("cond ana shaken 2", "cond ana glum")
    assert table.defence("ana") == 8
    assert table.do("cond ana exposed").defence("ana") == 6
    assert table.do("cond ana cheered", "attack k1 rolled 5").test.total == 5 + 4 - 2 + 2


def test_a_condition_counts_down(table):
    table.do("cond ana shaken 2")
    assert [table.do("next").defence("ana") for _ in range(3)] == [9, 9, 10]


def test_a_counter_of_the_rule_set_makes_later_attacks_worse(table):
    assert [test.total for test in table.do("use flurry on k1 rolled 2 2").tests] == [6, 3]
    assert table.do("next", "attack k1 by ana rolled 2").test.total == 6


def test_the_aura_burns_those_in_it_as_its_owners_turn_ends(table):
    assert table.do("next", "next")["ana"].hp == 60
    assert table.do("enter ana burning aura", "next", "next rolled 3")["ana"].hp == 57
    assert "3 flame (1d4 [3]) from Burning Aura" in table.log
    assert table.do("leave ana burning", "next", "next")["ana"].hp == 57
    assert table.do("enter ana burning", "kill k1").has("ana") == []


@pytest.mark.parametrize(("face", "left"), [(11, ["stone"]), (12, [])])
def test_a_second_stage(table, face, left):
    assert table.do("use gaze on ana by k1 rolled 11").has("ana") == ["stiff"]
    assert table.do(f"next rolled {face}").has("ana") == left


def test_absorption_heals(table):
    assert table.do("k1 -5 edge", "k1 -3 spark")["k1"].hp == 5


def test_a_retort_answers_a_hit_and_no_miss(table):
    assert table.do("attack k1 rolled 8 1 2")["ana"].hp == 58
    assert "from Hot Shell" in table.log
    assert table.do("attack k1 rolled 5")["ana"].hp == 58
    assert table.do("hit k1 30 20 edge by ana rolled 1")["ana"].hp == 57  # also the hit that kills it


@pytest.mark.parametrize(
    "text",
    [
        "attack k1",
        "use flurry on k1",
        "use arc on k1",
        "use flare on k1",
        "use roar on ana by k1",
        "use gaze on ana by k1",
    ],
)
def test_the_odds_agree_with_enumeration(table, text):
    rules, state, command = table.session.rules, table.state, parse(text, table.scene).command
    (target,), damage, back, drops, lands = command.targets, 0, 0, 0, 0
    for chance, (events, after) in outcomes(rules, state, command):
        taken = [event for event in events if isinstance(event, DamageTaken)]
        damage += chance * sum(event.amount for event in taken if event.who == target)
        back += chance * sum(event.amount for event in taken if event.who != target)
        drops += chance * after.creatures[target].is_down
        lands += chance * bool(events[1].success)
    outlook = action_outlook(rules, state, command)
    assert (outlook.damage, outlook.backlash, outlook.uncounted) == (
        pytest.approx(damage),
        pytest.approx(back),
        [],
    )
    assert (outlook.saves or outlook.attacks)[0].success == pytest.approx(lands)
    assert outlook.drops == (None if "arc" in text else pytest.approx(drops))  # what it absorbs heals it
