"""Keystrokes for the usual steps of a fight, Enter included, through the app's own keys."""

import pytest

from tests.ui.playing import PARTY, session_after
from tracker.formats.encounters import recruits_of
from tracker.formats.parties import save_party
from tracker.model import commands as c
from tracker.model import events as e


def attacks(player):
    tests = [each for each in player.latest.events if isinstance(each, e.Tested) and each.kind == "attack"]
    return [(each.who, each.against) for each in tests]


def test_a_saved_party_four_goblins_and_an_ogre_with_initiative_rolled(play):
    party = session_after(PARTY)
    save_party("heroes", party.rules, recruits_of(party.rules, party.state))
    player = play(session_after())
    player.press("Aparty, 4 goblin, ogre<enter>n")
    state = player.view.state
    assert [each.side for each in state.creatures.values()] == ["party"] * 4 + ["foe"] * 5
    assert state.round == 1
    assert all(each.initiative is not None for each in state.fighters())
    assert player.strokes <= 35


@pytest.mark.parametrize(
    ("target", "keys"), [("Ana", "1"), ("Bo", "<tab>1"), ("Cy", "<tab><tab>1"), ("Di", "<left>1")]
)
def test_the_current_goblin_attacks_any_party_member(fight, target, keys):
    fight.press(keys)
    assert attacks(fight) == [fight.ids("G1", target)]
    assert fight.strokes <= 4


def test_an_announced_hit(fight):
    fight.press(":g2 17 9 sl<enter>")
    assert fight.who("G2").hp == 40 - 9
    assert fight.strokes <= 12


def test_a_fireball_and_its_undoing(fight):
    fight.press(":g* dex 15 8d6 fi half<enter>")
    command = fight.latest.command
    assert (command.targets, command.dc, command.half) == (fight.ids("G1", "G2", "G3", "G4"), 15, True)
    assert all(fight.who(f"G{number}").hp <= 40 - 4 for number in range(1, 5))
    assert fight.strokes <= 24
    fight.press("u")
    assert all(fight.who(f"G{number}").hp == 40 for number in range(1, 5))


def test_the_ogre_is_poisoned_for_a_round(fight):
    fight.press(":o pois 1r<enter>")
    assert "poisoned 1r" in fight.text
    assert [each.name for each in fight.who("O1").effects] == ["poisoned"]
    assert fight.strokes <= 12


def test_all_four_goblins_attack_one_target(fight):
    fight.press("g<tab>")
    assert "G1-4 → Bo" in fight.text
    fight.press("1")
    assert attacks(fight) == [fight.ids(f"G{number}", "Bo") for number in range(1, 5)]
    assert fight.strokes <= 12


def test_next_turn(fight):
    fight.press("n")
    assert fight.latest.command == c.NextTurn()
    assert fight.view.state.turn == fight.who("G2").id
