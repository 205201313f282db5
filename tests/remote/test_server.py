"""What OpenSSH's client cannot be made to do, with asyncssh's, and the server's parts alone."""

import asyncio
from types import SimpleNamespace

import asyncssh
import pytest

from tests.ui.terminal import PATIENCE
from tests.ui.watch.fights import do
from tracker.remote.ssh import join_code, server
from tracker.remote.ssh.viewer import terminal_for, window_for


def connected(session, visit):
    """Call `visit` with a client's connection and the server's table."""

    async def main():
        table = server.Table(session.journal.path, lambda _: None)
        async with asyncio.timeout(PATIENCE), server.serving(table, port=0) as invitation:
            port = int(invitation.command.split()[2])
            alone = dict.fromkeys(
                ["config", "known_hosts", "client_keys", "agent_path", "x509_trusted_certs"]
            )
            async with asyncssh.connect("127.0.0.1", port, password=invitation.code, **alone) as connection:
                await visit(connection, table)

    asyncio.run(main())


def test_a_connection_gets_one_screen_and_no_tunnel_or_signal(session):
    async def visit(connection, table):
        screen = await connection.create_process()
        await screen.stdout.readuntil("17/30")
        for request in (connection.create_process, connection.open_tun, connection.open_tap):
            with pytest.raises(asyncssh.ChannelOpenError):
                await request()
        screen.kill()
        do(session, "di -7")
        await screen.stdout.readuntil("15/22")

    connected(session, visit)


def test_a_login_that_never_asks_for_the_screen_loses_its_seat(session, monkeypatch):
    monkeypatch.setattr(server, "_SESSION_TIME", 0.2)

    async def visit(connection, table):
        await connection.wait_closed()
        while table.seated:
            await asyncio.sleep(0.01)
        assert table.watching == 0

    connected(session, visit)


def test_output_does_not_pile_up_for_a_player_who_reads_none(session):
    async def visit(connection, table):
        options = {"term_type": "xterm-256color", "term_size": (300, 100), "window": 1024, "encoding": None}
        screen = await connection.create_process(**options)
        await screen.stdout.readexactly(1024)
        (guest,) = table.seated
        waiting = guest.viewer._channel.get_write_buffer_size
        while waiting() < 2**16:
            screen.stdin.write(b"\x0c")  # paints the whole screen again
            await asyncio.sleep(0.05)
        stalled = waiting()
        for _ in range(10):
            screen.stdin.write(b"\x0c")
            await asyncio.sleep(0.03)
        assert waiting() == stalled < 2**17
        do(session, "di -7")
        seen = b""
        while b"15/22" not in seen:
            seen = seen[-8:] + await screen.stdout.read(2**16)

    connected(session, visit)


def test_after_a_wrong_code_every_code_waits_even_if_the_guesser_hangs_up(monkeypatch):
    """On a clock that only sleeping moves."""
    now, checked, real_sleep = [0.0], [], asyncio.sleep

    async def sleep(seconds):
        wake = now[0] + seconds
        await real_sleep(0)
        now[0] = max(now[0], wake)

    def compare(typed, secret):
        checked.append(now[0])
        if typed != secret:
            asyncio.current_task().cancel()
        return typed == secret

    code = join_code.JoinCode()
    monkeypatch.setattr(join_code, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(join_code, "asyncio", SimpleNamespace(sleep=sleep))
    monkeypatch.setattr(join_code, "secrets", SimpleNamespace(compare_digest=compare))

    async def main():
        tries = ["a", "b", "c", code.shown, code.shown]
        return await asyncio.gather(*map(code.admits, tries), return_exceptions=True)

    assert [each is True for each in asyncio.run(main())] == [False, False, False, True, True]
    assert checked == [0, 1, 2, 3, 3]


def test_what_a_client_says_of_its_terminal_is_checked():
    named = ["linux", "tmux-256color", "xterm-kitty", "xterm\0-truecolor", ""]
    assert list(map(terminal_for, named)) == [*named[:2], "xterm-256color", "xterm-256color", "dumb"]
    assert [window_for(0, 0), window_for(2**32 - 1, 70000)] == [(80, 24), (300, 100)]


def test_the_join_line_for_every_address_names_one_that_players_can_use(monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "tavern")
    monkeypatch.delenv("SSH_CONNECTION", raising=False)
    assert server.join_line("0.0.0.0", "0.0.0.0", 2020) == "ssh -p 2020 player@tavern"
    assert server.join_line("inn.example", "192.0.2.7", 22) == "ssh -p 22 player@inn.example"
    monkeypatch.setenv("SSH_CONNECTION", "192.0.2.1 50000 192.0.2.7 22")
    assert server.join_line("0.0.0.0", "0.0.0.0", 2020) == "ssh -p 2020 player@192.0.2.7"
