"""Countering a spell, a forgotten resistance and another target."""

import pytest

from tests.table import Table, duel


@pytest.mark.parametrize("rules", ["d20", "dodge", "srd-5.1", "srd-5.2"])
def test_a_forgotten_resistance_costs_no_reaction(rules):
    table = duel(rules).do("concentrate o1 Web", "damage o1 9 fire + 6 cold rolled 19", "resist o1 fire")
    assert (table["o1"].hp, table["o1"].spent, table["o1"].effects) == (50, {}, ())
    assert table.do("resist o1 cold immune")["o1"].hp == 56


def test_another_target_meets_the_same_dice():
    table = duel().do("add Imp ac 16 hp 20", "attack i1 rolled 10", "retarget o1 rolled 4")
    assert (table.test.total, table["o1"].hp, table["i1"].hp) == (15, 53, 20)
    table.do("damage o1,ana 5", "retarget ana to i1")
    assert (table["ana"].hp, table["i1"].hp, table["o1"].hp) == (30, 15, 48)


def test_one_swing_goes_to_another_target():
    table = duel().do("add Imp ac 9 hp 20", 'action ana Twice multiattack "2 sword"')
    table.do("use twice on o1 rolled 15 1 15 2", "retarget o1 to i1 #2")
    assert (table["o1"].hp, table["i1"].hp) == (56, 15)


def casters(rules):
    """Each has slots up to level 5, a spell DC of 15 and +0 on everything."""
    defence = "dodge" if rules == "dodge" else "ac"
    sheet = f"{defence} = 12\nhp = 90\nslots = [2, 2, 2, 2, 2]\nspell_dc = 15\n"
    sheet += 'spells = ["Fireball", "Counterspell"]\n'
    text = f'[[creature]]\nname = "Ana"\npc = true\n{sheet}[[creature]]\nname = "Mage"\n{sheet}'
    return Table.of_toml(text, rules=rules)


@pytest.mark.parametrize("rules", ["d20", "dodge", "srd-5.2"])
@pytest.mark.parametrize(("face", "stopped"), [(14, True), (15, False)])
def test_counterspell_calls_for_a_save_and_leaves_the_slot(rules, face, stopped):
    table = casters(rules).do("use fireball on ana by m1", f"react ana counterspell rolled {face}")
    assert "Ana Counterspell. Reaction spent. Slot 3: 1 of 2 left" in table.log
    assert (table["ana"].hp == 90, table["m1"].spent) == (stopped, {} if stopped else {"slot 3": 1})
    assert table["ana"].spent == {"reaction": 1, "slot 3": 1}


@pytest.mark.parametrize(
    ("cast", "answer", "stopped"),
    [(3, "", True), (5, "slot 5", True), (5, "rolled 19", True), (5, "rolled 2", False)],
)
def test_the_older_counterspell_goes_by_the_slots_and_the_slot_is_lost(cast, answer, stopped):
    table = casters("srd-5.1").do(
        f"use fireball on ana by m1 slot {cast}", f"react ana counterspell {answer}"
    )
    assert (table["ana"].hp == 90, table["m1"].spent) == (stopped, {f"slot {cast}": 1})
    assert [test.target for test in table.tests if test.kind == "check"] == [15] * ("rolled" in answer)


def test_a_counterspell_is_countered_in_turn():
    table = casters("srd-5.1").do(
        "use fireball on ana by m1", "react ana counterspell", "react m1 counterspell"
    )
    assert (table["ana"].hp < 90, table["ana"].spent["slot 3"], table["m1"].spent["slot 3"]) == (True, 1, 2)
