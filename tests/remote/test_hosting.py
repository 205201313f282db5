"""Serving from inside the app."""

import re
import socket
import sys

import pytest

from tests.remote.programs import children, eventually, is_alive, needs, ssh_options
from tests.ui.playing import Player, session_after
from tracker.errors import Refused
from tracker.ui.screens.fight.hosting import HOSTS, _place
from tracker.ui.screens.fight.screen import FightScreen

pytestmark = needs("ssh")


@pytest.fixture
def gm(session, terminal):
    gm = terminal(sys.executable, "-m", "tracker", "play", session.journal.path)
    gm.until("? help")
    return gm


@pytest.fixture
def join(terminal, tmp_path):
    def with_what_is_shown(text):
        line = re.search(r"ssh (-p \d+ player@127\.0\.0\.1) ", text)[1]
        player = terminal("ssh", *ssh_options(tmp_path), *line.split())
        player.until("Join code:")
        player.send(re.search(r"Join code +(\S+)", text)[1] + "\r")
        player.until("q quit")
        return player

    return with_what_is_shown


@pytest.mark.parametrize("ending", ["stopped", "quit", "killed"])
def test_the_app_shows_the_join_line_and_its_server_ends_with_it(gm, join, ending):
    gm.send("Ss:0\r")
    gm.until("0 watching")
    player = join(gm.text)
    gm.until("1 watching")
    gm.send("\r:di -7\r")
    player.until("15/22")
    servers = children(gm.process.pid)
    processes = [*servers, *(viewer for server in servers for viewer in children(server))]
    if ending == "killed":
        gm.process.kill()
    else:
        gm.send("Sx" if ending == "stopped" else "q")
    player.until("The GM has stopped sharing")
    eventually(lambda: not any(map(is_alive, processes)))


def test_a_server_that_cannot_start_says_why_and_the_fight_goes_on(gm):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        gm.send(f"Ss127.0.0.1:{taken.getsockname()[1]}\r")
        gm.until("already in use")
    gm.send(":di -7\r")
    gm.until("15/22")


def test_the_players_are_brought_to_the_next_fight_only_when_the_gm_says(session, join):
    gm = Player(lambda: FightScreen(session))
    try:
        gm.view.run("serve_ssh")
        gm.wait()
        gm.press(":0<enter>")
        eventually(lambda: gm.wait() or "0 watching" in gm.text)
        player = join(gm.text)
        gm.app.call_later(lambda: gm.app.switch_screen(FightScreen(session_after("add Zed pc ac 10 hp 50"))))
        eventually(lambda: gm.wait() or "Zed" in gm.text)
        player.settle()
        assert "17/30" in player.text
        gm.view.run("serve_ssh")
        gm.wait()
        player.until("50/50")
    finally:
        if host := HOSTS.get(gm.app):
            host.stop()
        gm.close()


def test_addresses_as_they_are_typed():
    typed = ["", ":99", "0.0.0.0", "inn.example:22", "::1", "[::1]:99"]
    meant = [("", ""), ("", "99"), ("0.0.0.0", ""), ("inn.example", "22"), ("::1", ""), ("::1", "99")]
    assert list(map(_place, typed)) == meant
    assert _place("0") == ("", "0")  # a port, where a resolver would read it as every address
    for wrong in ("my laptop", "inn:port", ":70000"):
        with pytest.raises(Refused):
            _place(wrong)
