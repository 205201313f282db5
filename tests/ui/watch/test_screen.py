"""The players' screen without a terminal. After a change that is meant: pytest --snapshot-update."""

from string import ascii_letters

import pytest

from tests.effort import effort
from tests.ui.playing import FOES, PARTY, press_at_random, session_after
from tests.ui.watch.fights import SO_FAR, do
from tracker.config.settings import settings_path
from tracker.ui.screens.watch.following import Follower
from tracker.ui.screens.watch.screen import WatchScreen


@pytest.fixture
def watch(play):
    def open_screen(session, size=(80, 24), **options):
        return play(lambda: WatchScreen(Follower(session.journal.path), **options), size=size)

    return open_screen


def now(player):
    player.view.follower.poll()
    return player.text


@pytest.mark.parametrize("size", [(30, 10), (40, 20), (80, 24), (200, 60)], ids=lambda size: f"{size[0]}")
def test_the_words(watch, snapshot, size):
    assert watch(session_after(*SO_FAR), size).words == snapshot


@pytest.mark.parametrize("size", [(40, 20), (200, 60)], ids=["phone", "monitor"])
def test_the_colours(watch, picture, size):
    assert watch(session_after(*SO_FAR), size).svg() == picture


def test_the_party_has_figures_and_monsters_have_words(watch):
    player = watch(session_after(*SO_FAR), (70, 40))
    header, *rows = (row.split() for row in player.rows)
    assert header == ["Round", "1", "►", "G1", "Goblin", "next", "G2", "Goblin"]
    assert ["Ana", "■■■■■■■·····", "17/30"] in rows
    assert ["►", "G1", "Goblin", "unhurt"] in rows
    assert ["→", "G2", "Goblin", "bloodied"] in rows
    assert ["G3", "Goblin", "down"] in rows
    assert ["O1", "Ogre", "hurt", "poisoned"] in rows
    assert not any(secret in player.text for secret in ("Assassin", "/40", "/59"))


def test_it_follows_undo_and_redo(watch):
    session = session_after(*SO_FAR)
    player = watch(session)
    before = player.text
    do(session, "di -7")
    assert "15/22" in (after := now(player))
    do(session, "undo")
    assert now(player) == before
    do(session, "redo")
    assert now(player) == after


def test_a_long_list_shows_the_page_with_the_turn_and_can_be_turned(watch):
    vermin = ", ".join(f"4 {name}rat ac 10 hp 1 init 12" for name in "ABCDEFGHIJ")  # too mixed to be folded
    session = session_after(PARTY, f"add {vermin}", "start", *["next"] * 30)
    player = watch(session, (40, 20))
    assert "► H1 Hrat " in "".join(player.rows[1:])
    assert "3 of 4" in player.text
    player.press("<right><right>")
    assert "30/30" in player.text


def test_the_log_scrolls_back_and_keeps_its_place(watch):
    session = session_after(PARTY, *FOES, "start", *["next"] * 30)
    player = watch(session, (40, 24))
    player.press("<pageup>" * 9)
    assert "Round 1" in (first := player.text)
    assert "▼ more" in first
    do(session, "di -7")
    assert now(player).partition("Log")[2] == first.partition("Log")[2]
    player.press("<down>")
    assert player.text.partition("Log")[2] != first.partition("Log")[2]
    player.press("<end>")
    assert "Di: 7 damage" in player.text


def test_no_key_opens_or_writes_anything(watch, home):
    session = session_after(*SO_FAR)
    player = watch(session)
    files = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    for key in [*map(chr, range(33, 127)), "<ctrl+p>", "<enter>", "<f1>", "<delete>", "<ctrl+s>"]:
        player.press(key.replace("q", ""))
        assert player.dialog is None
    assert {path: path.read_bytes() for path in home.rglob("*") if path.is_file()} == files
    assert not settings_path().exists()


@pytest.mark.parametrize("remote", [True, False])
def test_only_the_gm_is_told_what_is_wrong_with_the_file(watch, remote):
    session = session_after(*SO_FAR)
    player = watch(session, (240, 24), remote=remote)
    fight = player.rows[:-2]
    session.journal.path.unlink()
    assert (session.journal.path.name in now(player)) != remote
    assert ("Waiting for the GM" in player.text) == remote
    assert player.rows[:-2] == fight


@pytest.mark.stress
def test_random_keys_raise_nothing_and_write_nothing(play, home, monkeypatch):
    session = session_after(*SO_FAR)
    player = play(lambda: WatchScreen(Follower(session.journal.path)))
    monkeypatch.setattr(player.app, "exit", lambda *args, **options: None)
    files = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    named = ["<up>", "<down>", "<pageup>", "<pagedown>", "<home>", "<end>", "<enter>", "<escape>", "<ctrl+p>"]
    press_at_random(player, 1, effort(200, 5000), [*named, *ascii_letters, *":?1龍"])
    assert {path: path.read_bytes() for path in home.rglob("*") if path.is_file()} == files


def test_a_horde_is_one_row_that_counts_only_those_in_sight(watch):
    horde = 'add "Sir Bors" pc ac 18 hp 40 init 20, 25 Goblin ac 12 hp 10 init 15'
    session = session_after(horde, "hide g25", "start", "g1-6 -10", "g8 -6", "g9 -1", "g9,g12 prone", "next")
    rows = [" ".join(row.split()) for row in watch(session, (70, 24)).rows]
    assert "► G* 18 of 24 Goblins" in rows
    assert "up G7-24, bloodied G8, hurt G9, prone G9 G12" in rows
    assert any(row.startswith("→ Sir Bors ■") for row in rows)


def test_the_fallen_fold_once_they_are_many(watch):
    foes = ", ".join(f"{name} ac 9 hp 5" for name in ("Ape", "Bat", "Cat", "Dog", "Eel", "Fox"))
    session = session_after(PARTY, f"add {foes}", "kill a1,b1,c1,d1,e1")
    rows = [" ".join(row.split()) for row in watch(session, (70, 24)).rows]
    assert "5 fallen down A1 B1 C1 D1 E1" in rows
    assert "F1 Fox unhurt" in rows


def test_a_hordes_misses_share_a_line_and_the_players_see_who_is_after_it(watch):
    horde = "add 7 Pawn ac 9 hp 9 init 15", "action p* Jab +0 3 piercing", "start", "next"
    player = watch(session_after(PARTY, *horde, "attack party by p* rolled 2 19 2 2 2 2 2"), (100, 24))
    assert "P2 Jab → Bo: hit. 3 piercing" in player.text and "Missed: P1, P3-7" in player.text
    assert player.rows[0].split()[-2:] == ["next", "Bo"]
