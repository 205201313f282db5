"""Hordes, corrections and prompts, through the app's own keys. Each budget counts Enter too."""

import pytest

from tests.ui.playing import PARTY, session_after
from tests.ui.test_budgets import attacks
from tracker.formats.encounters import recruits_of
from tracker.formats.parties import save_party
from tracker.library.load import open_party
from tracker.model.events import Tested as Rolled


@pytest.fixture
def horde(play):
    """Twenty minions, on their turn."""
    minions = "add 20 Minion ac 10 hp 5 group mob init 15", "action m* Jab +0 1 piercing"
    return play(session_after(PARTY, *minions, "start", "next"))


def test_a_round_of_twenty_minions_that_spread_their_attacks(horde):
    horde.press("*1")
    targets = [target for _, target in attacks(horde)]
    assert targets == [*horde.ids("Ana", "Bo", "Cy", "Di")] * 5
    assert "M1-20 Jab" in horde.text and "of 20 hit" in horde.text
    horde.press("n")
    assert (horde.view.state.turn, horde.view.state.round) == (horde.who("Bo").id, 1)
    assert "M7's turn" not in horde.text
    assert horde.strokes <= 6


def test_a_group_is_one_row_that_opens_and_its_dead_fold_away(horde):
    assert sum("Minion" in row[:40] for row in horde.rows[2:14]) == 1
    horde.press("n..<enter>15 9<enter>")
    assert horde.who("M3").status == "dead"
    assert (horde.view.under_cursor.label, "×19" in horde.text) == ("M4", True)
    horde.press("<space>" * 5 + "d9<enter>O")
    assert [len(rank.members) for rank in horde.view.ranks] == [1] * 18 + [6]
    horde.press("<end>")
    assert "DEAD" in next(row for row in horde.rows if "×6" in row)


def test_an_opened_group_takes_its_turns_one_by_one(horde):
    horde.press("O1")
    assert len(attacks(horde)) == 1
    horde.press("n")
    assert horde.view.state.turn == horde.who("M2").id


def test_a_hit_with_a_save_or_prone(fight):
    fight.press(":g2 17 9 sl save str 16 prone<enter>")
    save = fight.latest.command.rider
    assert (fight.who("G2").hp, save.save, save.dc, save.condition.name) == (31, "str", 16, "prone")
    assert fight.strokes <= 32


def test_a_bless_forgotten_three_entries_ago(play):
    commands = (
        "action ana Sword +5 8",
        "add Ogre ac 11 hp 59 init 5",
        "start",
        "attack o1 rolled 5",
        "next",
        "next",
    )
    player = play(session_after(PARTY, *commands))
    player.press("B<up>")
    assert "3 back: Ana's Sword → O1" in player.text
    player.press("<enter>+1d4")
    assert "Now: O1 59 → 51 hp" in player.text and player.who("O1").hp == 59
    player.press("<enter>")
    assert (player.who("O1").hp, player.view.state.turn) == (51, player.who("Cy").id)
    assert player.strokes <= 10
    assert "Corrected, 3 entries back" in player.text
    player.press("u")
    assert player.who("O1").hp == 59


def test_dropping_an_entry_and_putting_a_command_before_one(fight):
    fight.press(":g2 -9 fire<enter>:g3 -4<enter>B2ieffect g2 ward resist fire")
    assert "Now: G2 31 → 36 hp" in fight.text
    fight.press("<enter>B1x")
    assert (fight.who("G2").hp, fight.who("G3").hp) == (36, 40)


def test_a_prompt_has_the_facts_and_the_reactions_that_come_first(fight):
    fight.press(":dice party own<enter>:concentrate ana Haste<enter>:attack ana rolled 13 4<enter>")
    assert "17 vs AC 16, hit. 6 slashing" in fight.text
    assert "Ana rolls concentration save (1d20) vs DC 10" in fight.text
    assert "a N Ana reacts for more AC" in fight.text
    fight.press("a 5<enter>")
    ana = fight.who("Ana")
    assert (fight.dialog, ana.hp, ana.concentrating, ana.spent) == (None, 30, "Haste", {"reaction": 1})
    fight.press("u")
    assert fight.who("Ana").spent == {}


def test_amending_offers_the_reactions_of_others(fight):
    fight.press(":action cy Rebuke save dex 30 4 fire reaction<enter>:ready di shoot it<enter>1m")
    assert "Di takes the readied action: shoot it" in fight.text
    fight.mouse("Cy reacts with Rebuke")
    assert (fight.who("G1").hp, fight.who("Cy").spent) == (36, {"reaction": 1})


@pytest.fixture
def won(play):
    """A saved party has won, and Bo is hurt."""
    party = session_after(PARTY)
    save_party("heroes", party.rules, recruits_of(party.rules, party.state))
    commands = "add party, Imp ac 9 hp 9 xp 400", "start", "damage bo 20", "kill i1"
    return play(session_after(*commands))


def test_from_the_end_of_a_fight_to_the_next(won):
    won.press("F<enter>")
    won.press("9<enter>")
    hit_dice = 2
    won.press("<enter>dro")
    assert "Short rest" in won.text and "heroes.toml" in won.text and "The Drowned Chapel" in won.text
    won.press("<enter>")
    assert won.view.session.timeline.title == "The Drowned Chapel"
    party = [who for who in won.view.order if who.side == "party"]
    assert [(who.label, who.hp, who.earned_xp) for who in party[:2]] == [("Ana", 30, 100), ("Bo", 13, 100)]
    assert (len(party), open_party("heroes")[1].hp) == (4, 13)
    assert won.strokes - hit_dice <= 10
    won.press("<ctrl+e>")
    assert "The whole evening" in won.text


def test_the_next_fight_waits_for_real_hit_dice_and_a_cancelled_rest_stops_it(won):
    won.press(":dice party own<enter>F<enter>2d8<enter><enter>new<enter>")
    assert "Bo rolls healing (2d8)" in won.text
    won.press("<escape>:heal bo 1<enter>")
    assert (won.who("Bo").hp, won.who("I1").status) == (5, "dead")
    won.press("F<enter>2d8<enter><enter>new<enter>3 4<enter>")
    assert [(who.label, who.hp) for who in won.view.order] == [
        ("Ana", 30),
        ("Bo", 12),
        ("Cy", 18),
        ("Di", 22),
    ]


def test_one_roll_answers_for_a_whole_horde_in_an_area(play):
    caster = "add Ama pc cleric 5 ac 16 wis 16 init 20, 6 Pawn ac 9 hp 30 init 5"
    commands = caster, "start", "cast spirit guardians", "dice ama own"
    player = play(session_after(*commands, rules="srd-5.2"), size=(120, 40))
    player.press(":enter p* spirit guardians<enter>")
    assert "N all One roll" in player.text
    player.press("14 all<enter>")
    saved = {test.who: test.success for test in player.latest.events if isinstance(test, Rolled)}
    assert (player.dialog, len(saved)) == (None, 6)
    assert all(player.view.state.creatures[who].hp == (23 if saved[who] else 16) for who in saved)
    assert "P1 Wis save" not in player.text  # the saves are gathered


def test_amending_puts_named_reactions_first_and_shows_what_they_change(play):
    fighters = "add Bo pc ac 10 hp 20 init 1, Cy pc wizard 3 ac 12 hp 20 init 2, 2 Pawn ac 9 hp 9"
    commands = fighters, "learn cy shield", "action p* Jab +0 5 piercing", "attack bo,cy by p* rolled 13 13"
    player = play(session_after(*commands, rules="srd-5.2"))
    player.press("m")
    assert "1 Cy uses Shield" in player.text and "Now: Cy 15 → 20 hp" in player.text


def test_the_status_line_recalls_a_legendary_resistance(play):
    commands = PARTY, "add aboleth init 1", "start", "save a1 wis 30 stunned"
    assert "m for A1's Legendary Resistance" in play(session_after(*commands, rules="srd-5.2")).text


def test_an_extra_next_is_dropped_from_the_log(fight):
    turn = fight.view.state.turn
    fight.press("n:g2 -9<enter>B")
    assert "2 back: the start of G2's turn" in fight.text
    fight.press("<enter>x")
    assert (fight.view.state.turn, fight.who("G2").hp) == (turn, 31)
