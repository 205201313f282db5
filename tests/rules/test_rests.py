"""Hit dice in a rest."""

import pytest

from tests.table import Table


@pytest.mark.parametrize("rules", ["d20", "srd-5.1", "srd-5.2"])
def test_hit_dice_are_spent_from_the_largest_and_each_size_is_its_own_roll(rules):
    table = Table(rules, "add Ana pc ac 16 hp 60 fighter 2 wizard 2 con 14", "damage ana 50")
    table.do("rest short ana 3 rolled =11 4")
    assert (table["ana"].hp, table["ana"].spent) == (10 + 11 + 6, {"Hit Dice": 2, "Hit Dice d6": 1})
    table.refuses("rest short ana 2", "only 1 of its hit dice")


@pytest.mark.parametrize("rules", ["d20", "dodge"])
def test_without_a_class_the_gm_gives_what_it_regains(rules):
    table = Table(rules, "add Ana pc ac 16 hp 30, Bo pc ac 16 hp 30", "damage party 20", "cond bo blinded 2r")
    table.refuses("rest short ana 2", "Ana \\+9")
    table.do("rest short ana +2d8+1 rolled 3 4")
    assert (table["ana"].hp, table["bo"].hp, table["bo"].effects) == (18, 10, ())
