"""`d20` and `dodge`, where they differ from fifth edition or borrow from it."""

import pytest

from tests.table import Table, duel
from tracker.analysis.difficulty import difficulty, forecast_grade
from tracker.analysis.forecast.tally import Tally
from tracker.analysis.odds.d20_chances import contest_chances
from tracker.formats.rule_sets import load_rules
from tracker.model.element import Modifier
from tracker.rules.borrowing import borrowed_elements
from tracker.rules.elements.situation import Board


@pytest.mark.parametrize("condition", ["stunned", "paralyzed", "petrified", "unconscious"])
def test_fortitude_can_end_any_condition_under_dodge(condition):
    table = duel("dodge").do(f"cond ana {condition} save fortitude 12", "next rolled 15")
    assert condition not in table.has("ana")


def test_a_borrowed_word_reaches_both_the_save_and_the_attribute():
    strong = Modifier("advantage", ("save", "check"), ("str",))
    charming = Modifier("advantage", ("check",), ("cha",))  # which the game has no word for
    assert borrowed_elements(load_rules("dodge"), [strong, charming]) == (
        Modifier("advantage", ("save", "check"), ("fortitude", "strength")),
    )


@pytest.mark.parametrize(
    ("mode", "dice", "number"),
    [
        ("twice_the_dice", 12, 9),
        ("dice_times_two", 11, 9),
        ("maximum_plus_roll", 15, 9),
        ("total_times_two", 14, 9),
    ],
)
@pytest.mark.parametrize("verb", ["hit o1 26", "damage o1"])
def test_an_announced_critical_doubles_dice_and_never_a_number(verb, mode, dice, number):
    table = duel("dodge", critical_damage=mode)
    assert table.do(f"{verb} 1d8+3 slashing crit rolled 4 5")["o1"].hp == 60 - dice
    assert table.do(f"{verb} 9 slashing crit")["o1"].hp == 60 - dice - number


@pytest.mark.parametrize("rules", ["d20", "dodge"])
@pytest.mark.parametrize(
    "check",
    ["check ana stealth", "check ana stealth 30", "check ana stealth 5 +9", "contest ana stealth o1 stealth"],
)
def test_naturals_on_a_check_are_named(rules, check):
    assert "critical success" in duel(rules).do(f"{check} rolled 20 9").log.lower()
    assert "fumble" in duel(rules).do(f"{check} rolled 1 9").log.lower()


def test_tools_and_names_in_quotes_serve_as_proficiencies():
    table = duel("d20", ana='level 5 dex 16 prof "thieves\' tools", "darts"')
    assert table.do('check ana "thieves\' tools" 15 rolled 9').test.total == 15
    assert table.do("check ana darts using dex rolled 9").test.total == 15
    assert table.do('check ana "juggling" using dex rolled 9').test.total == 12
    table.refuses("check ana juggling using dex")


def test_half_of_no_proficiency_is_nothing():
    table = duel("d20", ana="level 9 prof arcana")
    assert [
        table.do(f"check ana {skill} halfprof rolled 10").test.total for skill in ("history", "arcana")
    ] == [10, 12]


@pytest.mark.parametrize(
    ("faces", "results"), [("10 15 11", [False, True, False]), ("15 15 11", [None, None, False])]
)
def test_a_contest_of_three(faces, results):
    table = Table("d20", "add 3 Oaf ac 9 hp 9", f"contest o1,o2 dex o3 str rolled {faces}")
    assert [test.success for test in table.tests] == results
    alone_on_top = sum((face - 1) ** 2 for face in range(1, 21)) / 20**3
    assert contest_chances(Board(table.session.rules, table.state), table.entry.command) == pytest.approx(
        [alone_on_top] * 3
    )


def test_an_origin_can_be_made_on_the_spot():
    table = Table(
        "dodge",
        "add Kes pc origin smith with smithing,haggling dodge 12 hp 20",
        "add Bo pc dodge 9 hp 9 origin smith",
    )
    assert [test.total for test in table.do("check kes,bo smithing using strength rolled 10 10").tests] == [
        12,
        12,
    ]
    table.refuses("add Cy pc dodge 9 hp 9 origin baker", "origin baker with")


def test_the_forecast_rates_a_fight_without_xp():
    table = Table("dodge", "add Kes pc dodge 12 hp 20, Brute dodge 9 hp 9 xp 10")
    assert (
        difficulty(table.session.rules, [(who.creature, who.side) for who in table.state.fighters()]) is None
    )
    grades = [
        forecast_grade(Tally(fights=100, party_wins=wins, anyone_drops=drops))
        for wins, drops in ((1, 100), (90, 50), (100, 30), (100, 5))
    ]
    assert grades == ["deadly", "high", "moderate", "low"]
