"""`tracker serve --web` as a program, and the app's hold on a server."""

import asyncio
import re
import subprocess
import sys
from contextlib import ExitStack

import aiohttp
import pytest

from tests.remote.programs import children, eventually, is_alive, needs
from tests.ui.terminal import PATIENCE, Terminal
from tracker.config.folders import phones_door, user_data
from tracker.remote.web.qr import qr_rows

pytestmark = needs()


def link_on(terminal):
    terminal.until(lambda: re.search(r"http://127\.0\.0\.1:\d+/\w{12}/", terminal.text))
    return re.search(r"http://\S+/", terminal.text)[0]


def ask_to_play(link, player, label):
    async def ask():
        async with aiohttp.ClientSession() as client, client.ws_connect(f"{link}live") as socket:
            await socket.send_json({"do": "hello", "token": player.encode().hex().zfill(32)})
            ticket = (await socket.receive_json())["ticket"]
            await socket.send_json({"do": "take", "ticket": ticket, "player": player, "label": label})
            await socket.receive()

    asyncio.run(asyncio.wait_for(ask(), PATIENCE))


def test_a_server_of_its_own_is_answered_at_its_terminal_or_in_the_app(session):
    with ExitStack() as stack:
        server = stack.enter_context(Terminal("serve", session.journal.path, "--web", "--port", "0"))
        link = link_on(server)
        assert server.screen.display[0].strip() == link
        ask_to_play(link, "Sam\x1b[2J", "Ana")
        server.until("Sam�[2J asks to play Ana [y, t, n]")
        server.send("t\nwho\n")
        server.until("plays Ana (trusted, away)")
        gm = stack.enter_context(Terminal("play", session.journal.path))
        ask_to_play(link, "Kit", "Di")
        gm.until("Kit asks to play Di")
        gm.send("Sn")
        gm.until(lambda: link in gm.text and "Kit" not in gm.text)
        gm.send("x")
        assert (server.status(), phones_door().exists()) == (0, False)


def test_the_apps_server_ends_with_it_and_the_app_says_if_it_ends_first(session):
    with Terminal("play", session.journal.path) as gm:
        gm.until("? help")
        gm.send("S")
        link_on(gm)
        subprocess.run(["kill", "-KILL", *map(str, children(gm.process.pid))], check=True)
        gm.until("The players' page is not being served.")
        gm.send("S")
        link_on(gm)
        (server,) = children(gm.process.pid)
        gm.process.kill()
        eventually(lambda: not is_alive(server))


@pytest.mark.parametrize(
    ("options", "complaint"),
    [(["--authorized-keys", "keys"], "is for SSH"), ([], "phones.json: is damaged")],
)
def test_a_server_that_cannot_start_says_why(session, options, complaint):
    user_data("phones.json").write_text("{")
    command = [
        sys.executable,
        "-m",
        "tracker",
        "serve",
        session.journal.path,
        "--web",
        "--port",
        "0",
        *options,
    ]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode
    assert complaint in done.stderr


def test_the_code_of_the_longest_local_link_fits_a_small_terminal():
    rows = qr_rows("http://192.168.100.200:65535/abcdefghjkmn/")
    assert (len(rows[0]), len(rows)) == (33, 17)
    assert rows[1].startswith("  █▀▀▀▀▀█")
