"""What bundled monsters keep of themselves in another shape."""

import pytest

from tests.library.test_monster_rules import effects, old


@pytest.mark.parametrize("name", ["deva", "couatl", "adult gold dragon"])
def test_it_keeps_its_speech_and_gains_no_class_spells(name):
    table = old(name, "use change shape into priest")
    changed = table[f"{name[0]}1"]
    assert changed.creature.languages == changed.true_form.languages
    assert "Guiding Bolt" not in changed.creature.actions_by_name


def test_a_deva_keeps_its_own_routine_and_watchfulness():
    worn = old("deva", "use change shape into brown bear")["d1"].creature
    assert worn.actions_by_name["Multiattack"].steps[0].action == "Mace"
    assert "Brown Bear Multiattack" in worn.actions_by_name
    assert worn.senses == "passive Perception 19"


def test_a_kept_weapon_goes_by_the_new_strength():
    table = old("deva", "use change shape into commoner", "attack ana with mace rolled 10 6 1 1 1 1")
    assert table["ana"].hp == 190


def test_one_who_becomes_immune_is_no_longer_afraid():
    table = old("adult green dragon", "use frightful on ana failure", "use frightful on ana success")
    assert effects(table, "ana") == {"immune to frightful presence"}
