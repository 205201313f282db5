"""`tracker watch` as a program."""

import pytest
from click.testing import CliRunner

from tests.ui.playing import session_after
from tests.ui.terminal import Terminal
from tests.ui.watch.fights import SO_FAR, do
from tracker.cli import main


@pytest.fixture
def session():
    return session_after(*SO_FAR)


def test_secrets_and_idling_write_nothing(session):
    with Terminal("watch", session.journal.path) as terminal:
        terminal.until("q quit")
        do(session, "bo -1")  # once this shows, the first frames are all behind it
        terminal.until("Bo: 1 damage. 23/24 hp")
        terminal.settle(0.5)
        do(session, "assassin -9", "ogre -1", "secret roll d20", "add Ghost ac 11 hp 45 hidden", "undo")
        assert terminal.settle(0.7) == b""
        do(session, "di -7")
        terminal.until("15/22")
        terminal.send("q")
        assert terminal.status() == 0


def test_without_a_terminal_it_prints_the_public_log_of_the_latest_fight(session):
    result = CliRunner().invoke(main, ["watch"])
    assert result.exit_code == 0
    assert "Round 1\nAna's turn\nG3: 40 damage. DOWN\n" in result.output
    assert "Assassin" not in result.output


def test_a_dumb_terminal_follows_in_lines_and_ends_when_it_goes_away(session):
    with Terminal("watch", session.journal.path, env={"TERM": "dumb"}, controlling=False) as terminal:
        terminal.until("17/30")
        do(session, "di -7")
        terminal.until("Di: 7 damage. 15/22 hp")
        do(session, "undo")
        terminal.until("Taken back: the last line.")
        assert b"\x1b" not in terminal.output
        terminal.hang_up()
        assert terminal.process.wait(30) == 0


@pytest.mark.parametrize("name", ["watch", "serve"])
def test_a_journal_that_is_not_there_is_an_error(tmp_path, name):
    result = CliRunner().invoke(main, [name, str(tmp_path / "typo.jsonl")])
    assert result.exit_code == 1
    assert "typo.jsonl: cannot be read" in result.output
    assert "no unfinished fight" in CliRunner().invoke(main, [name]).output
