"""`tracker serve`, joined with the real `ssh`."""

import os
import select
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.remote.programs import Server, eventually, is_alive, needs, new_key, public, ssh_options
from tests.ui.terminal import PATIENCE
from tests.ui.watch.fights import do
from tracker.config.folders import user_config, user_data
from tracker.remote.ssh.server import MOST_LOGINS_FROM_ONE_ADDRESS

pytestmark = needs("ssh", "ssh-keygen", "sftp")

READY = "q quit"
LEFT_THE_SCREEN = b"\x1b[?1049l"


@pytest.fixture
def key(tmp_path):
    return new_key(tmp_path / "player")


@pytest.fixture
def serve(tmp_path, session, key):
    servers = []

    def start(patch=""):
        servers.append(Server(tmp_path, session.journal.path, "--authorized-keys", public(key), patch=patch))
        return servers[-1]

    yield start
    for each in servers:
        each.process.terminate()
        each.process.wait(PATIENCE)
        assert "Traceback" not in each.said


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def join(terminal, key):
    def watch(server, *options, ready=READY, **more):
        player = terminal(*server.ssh(*options, key=key), **more)
        player.until(ready)
        return player

    return watch


@pytest.fixture
def trap():
    """A socket of our own for a forward to aim at. Nothing may ever reach it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"127.0.0.1:{listener.getsockname()[1]}"
        assert not select.select([listener], [], [], 0)[0]


def run(*command):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=PATIENCE)
    return done.returncode, done.stdout, done.stderr


def environment_of(pid):
    pairs = Path(f"/proc/{pid}/environ").read_text().split("\0")
    return dict(each.split("=", 1) for each in pairs if each)


# Joining


def test_a_player_pastes_the_line_types_the_code_and_follows_the_fight(server, session, terminal):
    assert server.line == f"ssh -p {server.port} player@127.0.0.1"
    player = terminal(*server.ssh())
    player.until("Join code:")
    player.send(f"{server.code.upper().replace('-', ' ')}\r")
    player.until("17/30")
    do(session, "di -7")
    player.until("15/22")
    assert server.fingerprint in run("ssh-keygen", "-lf", server.folder / "known_hosts")[1]
    assert b"Assassin" not in player.output
    eventually(lambda: os.getpriority(os.PRIO_PROCESS, *server.viewers) == min(19, os.nice(0) + 10))
    player.send("q")
    assert player.status() == 0
    assert LEFT_THE_SCREEN in player.output
    eventually(lambda: "left: 0 watching" in server.said and not server.viewers)


def test_the_code_also_works_as_a_password(server, terminal):
    player = terminal(*server.ssh("-oPreferredAuthentications=password"))
    player.until("password:")
    player.send(f"{server.code}\r")
    player.until(READY)


def test_three_wrong_codes_end_the_connection(serve, terminal):
    server = serve("join_code.WRONG_CODE_PAUSE = 0.01")
    player = terminal(*server.ssh())
    for tries, wrong in enumerate(["", "é", server.code[:-1]], 1):
        player.until(lambda tries=tries: player.text.count("Join code:") == tries)
        player.send(f"{wrong}\r")
    assert player.status() == 255
    assert "That is not the join code" in player.text.replace("\n", "")
    eventually(lambda: server.said.count("A wrong code came from 127.0.0.1") == 3)
    assert "joined" not in server.said


def test_a_strangers_key_is_refused(server, tmp_path):
    status, output, errors = run(*server.ssh(key=new_key(tmp_path / "stranger")))
    assert (status, output) == (255, "")
    assert "Permission denied" in errors


def test_the_host_key_is_kept_and_private_and_the_code_is_new(serve):
    first = serve()
    path = user_data("ssh_host_key")
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o644)
    second = serve()
    assert (second.fingerprint, path.stat().st_mode & 0o777) == (first.fingerprint, 0o600)
    assert second.code != first.code


def test_without_a_terminal_a_player_gets_the_log(server, session, key, tmp_path):
    log = tmp_path / "log"
    with log.open("wb") as output:
        client = subprocess.Popen(server.ssh("-T", key=key), stdin=subprocess.DEVNULL, stdout=output)
    try:
        eventually(lambda: b"17/30\n" in log.read_bytes())
        do(session, "di -7")
        eventually(lambda: log.read_bytes().endswith(b"Di: 7 damage. 15/22 hp\n"))
    finally:
        client.kill()
        client.wait()
    assert b"\x1b" not in log.read_bytes()


# Nothing but the screen


def test_commands_subsystems_and_forwards_are_refused(server, key, trap, tmp_path):
    ssh, made = server.ssh, tmp_path / "made"
    strict = "-N", "-oExitOnForwardFailure=yes"
    requests = [
        ([*ssh(key=key), "touch", made], "exec request failed"),
        ([*ssh("-tt", key=key), "sh"], "exec request failed"),
        ([*ssh("-s", key=key), "netconf"], "subsystem request failed"),
        (["sftp", *ssh_options(tmp_path, key), f"-P{server.port}", "127.0.0.1"], "subsystem request failed"),
        (ssh("-W", trap, key=key), "stdio forwarding failed"),
        (ssh(*strict, "-R", f"127.0.0.1:0:{trap}", key=key), "remote port forwarding failed"),
        (ssh(*strict, "-R", f"{made}:{trap}", key=key), "remote port forwarding failed"),
    ]
    for command, complaint in requests:
        status, output, errors = run(*command)
        assert (status, output, complaint in errors) == (255, "", True), errors
    assert not made.exists()
    assert "joined" not in server.said


def test_local_forwards_go_nowhere_even_beside_the_screen(server, join, trap, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    with socket.socket(socket.AF_UNIX) as unix_trap:
        unix_trap.bind("trap")
        unix_trap.listen()
        join(server, "-L", f"./tcp:{trap}", "-L", f"./unix:{tmp_path}/trap")
        for name in ("tcp", "unix"):
            with socket.socket(socket.AF_UNIX) as near_end:
                near_end.settimeout(PATIENCE)
                near_end.connect(name)
                assert near_end.recv(1) == b""
        assert not select.select([unix_trap], [], [], 0)[0]


def test_no_agent_display_or_environment_reaches_the_viewer(serve, join, tmp_path, monkeypatch):
    monkeypatch.setenv("A_SECRET_OF_THE_GM", "1")
    server = serve()
    monkeypatch.chdir(tmp_path)
    with socket.socket(socket.AF_UNIX) as agent:
        agent.bind("agent")
        agent.listen()
        options = "-A", "-oIdentityAgent=./agent", "-oPreferredAuthentications=publickey", "-Y"
        options += "-oXAuthLocation=/nonexistent", "-oSetEnv=TEXTUAL_LOG=log LC_ALL=C"
        env = {"TERM": "../../odd", "DISPLAY": f"{tmp_path}/display:0"}
        player = join(server, *options, env=env, ready=lambda: select.select([agent], [], [], 0)[0])
        agent.accept()[0].close()  # an agent with no keys
        player.until(READY)
    assert b"X11 forwarding request failed" in player.output
    found = environment_of(*server.viewers)
    assert found["TERM"] == "xterm-256color"
    assert not {"TEXTUAL_LOG", "LC_ALL", "DISPLAY", "SSH_AUTH_SOCK", "A_SECRET_OF_THE_GM"} & set(found)


def test_other_keys_and_sequences_do_nothing(server, session, join):
    player = join(server)
    do(session, "bo -1")  # once this shows, the first frames are all behind it
    player.until("Bo: 1 damage. 23/24 hp")
    player.settle(0.5)
    player.send(b"pT:?\x10\x1a\xff\r\x1b[48;900;900;0;0t\x1b[200~")
    assert player.settle(0.5) == b""
    player.send("q")
    assert player.status() == 0


def test_a_player_is_never_shown_a_path_or_an_error(server, session, join, home):
    (themes := user_config("themes")).mkdir(parents=True)
    (themes / "dark.toml").write_text("broken")
    user_config("settings.toml").write_text("broken")
    sound = session.journal.path.read_bytes()
    session.journal.path.write_bytes(sound + b"{}\n")
    player = join(server, ready="Waiting for the GM", size=(250, 24))
    session.journal.path.write_bytes(sound)
    player.until("17/30")
    assert not [each for each in (str(home), "toml", "jsonl") if each.encode() in player.output]


# Limits, and viewers in trouble


def test_resizing_up_to_the_limit(server, join):
    player = join(server, size=(40, 20))
    player.resize(120, 30)
    player.until(lambda: player.screen.display[1][60] == "╭" and READY in player.screen.display[29])
    player.resize(320, 104)
    player.until(lambda: READY in player.screen.display[99])
    assert len(player.screen.display[97].rstrip()) == 300
    player.resize(20, 5)
    player.until("small")


def test_a_full_table_says_so_until_a_seat_is_free(serve, join, key):
    server = serve("server.MOST_VIEWERS = 1")
    first = join(server)
    status, _, errors = run(*server.ssh(key=key))
    assert (status, "The table is full" in errors) == (255, True)
    first.send("q")
    assert first.status() == 0
    join(server)


def test_logins_under_way_are_limited_and_hold_up_no_viewer(server, session, join):
    player = join(server)
    waiting, greetings = [], []
    for _ in range(MOST_LOGINS_FROM_ONE_ADDRESS + 1):
        waiting.append(socket.create_connection(("127.0.0.1", server.port), PATIENCE))
        greetings.append(waiting[-1].recv(4) == b"SSH-")
    assert greetings == [True] * MOST_LOGINS_FROM_ONE_ADDRESS + [False]
    do(session, "di -7")
    player.until("15/22")
    for each in waiting:
        each.close()


def test_a_stalled_viewer_holds_up_nobody_and_catches_up(server, session, join):
    stalled, other = join(server), join(server)
    stalled.process.send_signal(signal.SIGSTOP)
    for left in range(21, 11, -1):
        do(session, "di -1")
        other.until(f"{left}/22")
    stalled.process.send_signal(signal.SIGCONT)
    stalled.until("12/22")


def test_a_crashed_viewer_is_told_and_can_join_again(server, session, join):
    crashed = join(server)
    (its_process,) = server.viewers
    other = join(server)
    os.kill(its_process, signal.SIGKILL)
    assert crashed.status() == 1
    assert b"Join again" in crashed.output.rpartition(LEFT_THE_SCREEN)[2]
    do(session, "di -7")
    other.until("15/22")
    join(server, ready="15/22")


def test_a_dropped_player_leaves_no_process_and_comes_back_to_the_present(server, session, join):
    player = join(server)
    (its_process,) = server.viewers
    player.process.kill()
    eventually(lambda: not Path(f"/proc/{its_process}").exists())
    do(session, "di -7")
    join(server, ready="15/22")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["stopped", "killed"])
def test_no_viewer_outlives_the_server(server, join, number):
    players = join(server), join(server, env={"TERM": "dumb"}, ready="17/30")
    viewers = server.viewers
    server.process.send_signal(number)
    eventually(lambda: not any(map(is_alive, viewers)))
    assert len(viewers) == 2
    if number == signal.SIGINT:
        assert [each.status() for each in players] == [0, 0]
        assert all("The GM has stopped sharing" in each.text for each in players)
        assert server.process.wait(PATIENCE) == 0


def test_a_port_in_use_and_bad_key_files_are_explained(session, tmp_path, trap):
    def complaint(*options):
        status, _, errors = run(sys.executable, "-m", "tracker", "serve", session.journal.path, *options)
        assert status == 1
        return errors

    assert "Address already in use" in complaint("--port", trap.partition(":")[2])
    (keys := tmp_path / "keys").write_text("Ana\nBo\n")
    assert f"{keys}: is not a list of public keys" in complaint("--authorized-keys", keys)
    user_data("ssh_host_key").write_text("")
    assert "ssh_host_key: is not a private key" in complaint()
