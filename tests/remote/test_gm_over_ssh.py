"""The GM on a remote machine: through a real OpenSSH server, and inside tmux."""

import getpass
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import termios
from itertools import count
from pathlib import Path

import msgspec
import pytest

from tests.remote.programs import (
    SEARCH_PATH,
    eventually,
    is_alive,
    is_at_rest,
    needs,
    new_key,
    public,
    ssh_options,
)
from tracker.journal.codec import encode_line
from tracker.model.entry import Entry, Header, HeadMoved
from tracker.session import Session

pytestmark = needs("sshd", "ssh", "ssh-keygen", "setsid")

READY = "? help"
TRACKER = (sys.executable, "-m", "tracker")


@pytest.fixture(scope="module")
def sshd(tmp_path_factory):
    """The `ssh` command that logs in to it."""
    folder = tmp_path_factory.mktemp("sshd")
    key, log = new_key(folder / "gm"), folder / "log"
    settings = {
        "HostKey": new_key(folder / "host"),
        "AuthorizedKeysFile": public(key),
        "AuthenticationMethods": "publickey",
        "StrictModes": "no",
        "PermitUserRC": "no",
        "DisableForwarding": "yes",
        "PidFile": "none",
        "SetEnv": f"HOME={folder}",
    }
    (folder / "config").write_text("".join(f"{name} {value}\n" for name, value in settings.items()))
    if os.geteuid() == 0:  # as root it needs this empty folder, which its service would have made
        Path("/run/sshd").mkdir(0o755, exist_ok=True)
    for _ in range(5):  # another program may take the port first
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        log.write_text("")
        options = "-D", "-f", folder / "config", "-E", log, f"-oListenAddress=127.0.0.1:{port}"
        process = subprocess.Popen([shutil.which("sshd", path=SEARCH_PATH), *options])
        eventually(lambda process=process: "listening" in log.read_text() or process.poll() is not None)
        if process.poll() is None:
            break
    assert process.poll() is None, log.read_text()
    yield ["ssh", "-t", *ssh_options(folder, key), "-p", port, f"{getpass.getuser()}@127.0.0.1"]
    process.terminate()
    process.wait()


@pytest.fixture
def login(sshd, terminal, tmp_path):
    """Run a command over SSH. `pid` on the terminal is that of the process at the far end."""
    numbers, logins = count(), []

    def run(*command, term="xterm-256color", locale="C.UTF-8", before=(), ready=READY):
        pid_file = tmp_path / f"pid-{next(numbers)}"
        folders = [f"{name}={value}" for name, value in os.environ.items() if name.startswith("XDG_")]
        noting = "sh", "-c", 'echo $$ > "$0"; exec "$@"', pid_file
        line = shlex.join(map(str, [*before, *noting, "env", f"LC_ALL={locale}", *folders, *command]))
        gm = terminal(*sshd, f"exec {line}", env={"TERM": term}, size=(100, 30))
        gm.until(ready)
        gm.pid = int(pid_file.read_text())
        logins.append(gm)
        return gm

    yield run
    for each in logins:
        each.process.kill()
    for each in logins:
        eventually(lambda each=each: not is_alive(each.pid))


@pytest.fixture
def tmux(tmp_path_factory):
    command = ["tmux", "-u", "-f", "/dev/null", "-S", tmp_path_factory.mktemp("tmux") / "socket"]
    yield command
    subprocess.run([*command, "kill-server"], capture_output=True)


def hit_points(session):
    return {each.label: each.hp for each in Session.resume(session.journal.path).state.fighters()}


@pytest.mark.parametrize("before", [(), ("setsid", "-w")], ids=["with SIGHUP", "without"])
def test_a_dropped_connection_loses_nothing_and_leaves_no_process(session, login, before):
    gm = login(*TRACKER, "play", session.journal.path, before=before)
    gm.send(":di -7\r:half a comm")
    gm.until("half a comm")
    gm.process.kill()
    eventually(lambda: not is_alive(gm.pid))
    assert "15/22" in login(*TRACKER, "play", "--resume").text


def test_resuming_while_the_old_process_is_stuck_on_a_dead_terminal(session, login):
    old = login(*TRACKER, "play", session.journal.path)
    # The link is dead and its buffers are full: the far end's writes block, and nothing has hung up.
    far_end = os.open(f"/proc/{old.pid}/fd/1", os.O_WRONLY | os.O_NOCTTY)
    termios.tcflow(far_end, termios.TCOOFF)
    os.close(far_end)
    old.send("\x0c" * 50 + ":di -7\r")
    eventually(lambda: hit_points(session)["Di"] == 15)
    old.process.send_signal(signal.SIGSTOP)

    new = login(*TRACKER, "play", "--resume")
    assert "15/22" in new.text
    new.send(":di -3\r")
    new.until("12/22")
    eventually(lambda: is_at_rest(old.pid))
    old.process.kill()
    eventually(lambda: not is_alive(old.pid))
    assert hit_points(session)["Di"] == 12


def test_two_gm_terminals_stay_current_and_lose_no_entry(session, login):
    one, other = login(*TRACKER, "play", session.journal.path), login(*TRACKER, "play", "--resume")
    one.send(":di -1\r" * 10)
    other.send(":bo -1\r" * 10)
    for each in (one, other):
        each.until(lambda each=each: re.search(r"♦ Di .* 12/22", each.text))
        each.until(lambda each=each: re.search(r"♦ Bo .* 14/24", each.text))
    one.send(":ana -9\r")
    other.until("8/30")
    other.send("u")
    one.until(lambda: re.search(r"♦ Ana .* 17/30", one.text))


@pytest.mark.parametrize(
    ("term", "locale"),
    [("xterm-256color", "C.UTF-8"), ("tmux-256color", "C.UTF-8"), ("screen", "POSIX"), ("linux", "C")],
)
def test_a_fight_goes_on_through_stray_bytes_on_each_terminal(session, login, term, locale):
    gm = login(*TRACKER, "play", session.journal.path, term=term, locale=locale)
    gm.send(b"\xff\xe9:di\xc3 -7\r")
    gm.until("15/22")
    gm.send("q")
    assert gm.status() == 0
    assert gm.output.isascii() == (locale != "C.UTF-8")


def test_a_dumb_terminal_gets_plain_mode(session, login):
    gm = login(*TRACKER, "play", "--resume", term="dumb", locale="C", ready="Type help")
    gm.send(b"\xff\rattack di rolled 19 5\r")
    gm.until("15/22")
    assert b"\x1b" not in gm.output
    gm.process.kill()
    eventually(lambda: not is_alive(gm.pid))
    assert hit_points(session)["Di"] == 15


@pytest.mark.parametrize(
    ("command", "term", "ready"),
    [
        ("play", "xterm-256color", READY),
        ("play", "dumb", "Type help"),
        ("watch", "linux", "q quit"),
        ("watch", "dumb", "17/30"),
    ],
)
def test_control_characters_in_names_never_reach_the_terminal(session, login, command, term, ready):
    path, nasty = session.journal.path, rb"\u001b]0;owned\u0007\u009b31m"
    records = msgspec.json.encode((session.timeline.header, session.timeline.records))
    records = re.sub(b"Goblin|Scimitar|New fight", lambda name: name[0] + nasty, records)
    header, entries = msgspec.json.decode(records, type=tuple[Header, list[Entry | HeadMoved]])
    path.write_bytes(b"".join(map(encode_line, [header, *entries])))
    gm = login(*TRACKER, command, path, term=term, ready=ready)
    assert "]0;owned" in gm.text
    assert not re.search(rb"\x1b\]0;owned|owned\x07|\xc2\x9b", gm.output)


@needs("tmux")
def test_inside_tmux_the_fight_and_the_players_pane_outlive_the_connection(session, login, tmux):
    def pane(name):
        return shlex.join([*TRACKER, name, str(session.journal.path)])

    layout = "new-session", pane("play"), ";", "split-window", "-d", "-l", "10", pane("watch")
    gm = login(*tmux, *layout)
    gm.until("q quit")
    gm.send(b"\xff:di -7\r")
    gm.until("Di: 7 damage. 15/22")
    gm.process.kill()
    eventually(lambda: not is_alive(gm.pid))
    pids = subprocess.check_output([*tmux, "list-panes", "-F", "#{pane_pid}"]).split()
    assert all(eventually(lambda pid=int(pid): is_at_rest(pid)) for pid in pids)

    gm = login(*tmux, "attach")
    gm.send(":di -3\r")
    gm.until("Di: 3 damage. 12/22")
    subprocess.run([*tmux, "kill-server"], check=True)
    eventually(lambda: not any(is_alive(int(pid)) for pid in pids))
    assert hit_points(session)["Di"] == 12
