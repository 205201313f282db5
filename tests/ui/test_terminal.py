"""The real program on a real pseudo-terminal."""

import re
import signal

import pytest

from tests.ui.playing import FOES, PARTY, session_after
from tests.ui.terminal import Terminal
from tracker.session import Session

READY = "? help"


@pytest.fixture
def journal():
    return session_after(PARTY, *FOES, "start", "next", "next").journal.path


def hit_points(journal):
    return {each.label: each.hp for each in Session.resume(journal).state.fighters()}


def test_no_prompt_swallows_keys_typed_ahead_even_before_the_first_frame(journal):
    with Terminal("play", journal) as terminal:
        terminal.send(
            b":g2 17 9 sl\rd4\r?\x1bsdex\r30\r5\rp\x1b\th\x1b\xff\xfed7\rR3sdex\r9\r3\r1\r:log done\rq"
        )
        assert terminal.status() == 0
    hp = hit_points(journal)
    assert (hp["G2"], hp["Ana"], hp["Bo"]) == (40 - 9, 30 - 4 - 5, 24 - 7 - 3)
    assert f"tracker play {journal}".encode() in terminal.output


def test_what_is_written_bit_by_bit_matches_a_whole_repaint_and_idling_writes_nothing(journal):
    with Terminal("play", journal, size=(120, 40)) as terminal:
        terminal.until(READY)
        for keys in ["1", "n", "j", "s", "\x1b", "g1", ":g* dex 15 8d6", "\r", "u", ":log the end"]:
            terminal.send(keys)
            terminal.settle(0.1)
        terminal.until("log the end")
        terminal.settle()
        assert terminal.settle(1) == b""
        piecemeal = terminal.text
        terminal.screen.reset()
        terminal.send("\x0c")
        terminal.until(lambda: terminal.text == piecemeal)


def test_each_screen_is_written_once_and_again_when_the_terminal_may_have_lost_it(journal):
    with Terminal("play", journal) as terminal:
        terminal.until(READY)
        terminal.settle()
        assert terminal.output.count(b"Initiative") == 1
        for keys, words in (("[", "Looking back"), ("q", "1-9 act"), ("T4", "The theme is now")):
            before = terminal.output.count(b"Initiative")
            terminal.send(keys)
            terminal.until(words)
            terminal.settle()
            assert terminal.output.count(b"Initiative") == before + (keys == "T4")
        terminal.screen.reset()
        terminal.process.send_signal(signal.SIGWINCH)
        terminal.until(READY)


def test_a_click_on_a_row(journal):
    with Terminal("play", journal) as terminal:
        terminal.until(READY)
        row = next(y for y, text in enumerate(terminal.screen.display, 1) if "♦ Cy" in text)
        terminal.send(f"\x1b[<0;12;{row}M\x1b[<0;12;{row}m")
        terminal.until("G1 Goblin → Cy")


def test_resizing(journal):
    with Terminal("play", journal) as terminal:
        terminal.until(READY)
        terminal.resize(50, 12)
        terminal.until("too small")
        terminal.resize(200, 60)
        terminal.until(lambda: READY in "".join(terminal.screen.display[-2:]))
        terminal.send("\t")
        terminal.until("G1 Goblin → Bo")


def test_low_bandwidth_keeps_to_its_bytes_and_held_keys_queue_no_frames(journal):
    with Terminal("play", journal, "--low-bandwidth", size=(120, 40)) as terminal:
        terminal.until(READY)
        terminal.settle()
        for keys, most in (("j", 900), ("1", 2300), ("j" * 400, 4000)):
            terminal.send(keys)
            assert len(terminal.read(30) + terminal.settle()) <= most


@pytest.mark.parametrize(
    ("env", "never"),
    [
        ({"TERM": "tmux-256color"}, rb"[34]8;2;"),
        ({"TERM": "screen"}, rb"[34]8;[25];"),
        ({"TERM": "linux", "LC_ALL": "C"}, rb"[34]8;[25];|[\x80-\xff]"),
        ({"NO_COLOR": "1"}, rb"\[([0-9]+;)*([349][0-8]|10[0-7])(;[0-9]+)*m"),
    ],
)
def test_a_terminal_gets_only_what_it_can_show(journal, env, never):
    with Terminal("play", journal, env=env) as terminal:
        terminal.until(READY)
        terminal.send("1:log café\r")
        terminal.until("caf")
        assert "G1 Scimitar" in terminal.text
        assert not re.search(never, terminal.output)


@pytest.mark.parametrize("controlling", [True, False], ids=["with SIGHUP", "without"])
def test_a_terminal_that_goes_away_ends_the_program_and_loses_nothing(journal, controlling):
    with Terminal("play", journal, controlling=controlling) as terminal:
        terminal.until(READY)
        terminal.send("d4\r")
        terminal.until("26/30")
        terminal.hang_up()
        assert terminal.process.wait(30) != 0
    assert hit_points(journal)["Ana"] == 26


def test_being_told_to_stop_restores_the_terminal(journal):
    with Terminal("play", journal) as terminal:
        terminal.until(READY)
        terminal.process.send_signal(signal.SIGTERM)
        assert terminal.status() == 128 + signal.SIGTERM
        assert b"\x1b[?1049l" in terminal.output


@pytest.mark.parametrize("broken", ["FightScreen.do", "FightScreen._summary", "FightScreen._poll"])
def test_a_fault_restores_the_terminal_and_says_how_to_resume(journal, home, broken):
    program = f"from tracker.ui.screens.fight.screen import *; {broken} = lambda *_: 1 / 0\n"
    program += "from tracker.cli import main; main()"
    with Terminal("play", journal, program=("-c", program)) as terminal:
        terminal.until(READY)
        terminal.send(":end\r" if "summary" in broken else "n" if "do" in broken else "")
        assert terminal.status() == 1
    after = terminal.output.rpartition(b"\x1b[?1049l")[2].decode()
    (details,) = home.glob("data/*/crashes/*")
    assert f"tracker play {journal}" in after
    assert str(details) in after
    assert b"Traceback" not in terminal.output
    assert "ZeroDivisionError" in details.read_text()


@pytest.mark.parametrize("back_a_word", [b"\x1bb", b"\x1b[1;3D", b"\x1b\x1b[D", b"\x1b[1;5D"])
def test_option_left_goes_back_a_word_and_keeps_the_line(journal, back_a_word):
    with Terminal("play", journal) as terminal:
        terminal.send(b":damage 9" + back_a_word + b"g2 \rq")
        assert terminal.status() == 0
    assert hit_points(journal)["G2"] == 31


def test_the_terminals_own_cursor_is_at_the_caret(journal):
    with Terminal("play", journal) as terminal:
        terminal.send(":g2 -")
        terminal.until(": g2 -")
        terminal.settle(0.1)
        cursor = terminal.screen.cursor
        assert terminal.screen.display[cursor.y][: cursor.x] == " : g2 -"
