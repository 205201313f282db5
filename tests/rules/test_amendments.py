"""Countering a spell, a forgotten resistance and another target."""

import pytest

from tests.table import duel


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
