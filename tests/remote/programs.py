"""Real programs for the remote tests. All are started here, on loopback, with throw-away keys."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.ui.terminal import PATIENCE, Terminal

SEARCH_PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])


def needs(*programs):
    missing = [each for each in programs if not shutil.which(each, path=SEARCH_PATH)]
    missing += [] if Path("/proc/self/stat").exists() else ["Linux's /proc"]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def on_terminal(*command, **options):
    """Any program on a pseudo-terminal, as that terminal's own process."""
    become = "import os, sys; os.execvp(sys.argv[1], sys.argv[1:])"
    return Terminal(*command, program=("-IS", "-c", become), **options)


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Never came true: line {condition.__code__.co_firstlineno}"
        time.sleep(0.02)
    return found


def _facts(pid):
    """The fields of /proc/PID/stat after the name, or none once it has ended."""
    with suppress(OSError):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return fields if fields[0] != "Z" else []
    return []


def is_alive(pid):
    return bool(_facts(pid))


def children(pid):
    everyone = (int(each.name) for each in Path("/proc").glob("[0-9]*"))
    return sorted(each for each in everyone if _facts(each)[1:2] == [str(pid)])


def is_at_rest(pid):
    """A spinning process is never asleep, however busy the machine is."""
    threads = [int(each.name) for each in Path(f"/proc/{pid}/task").iterdir()]
    return all(_facts(each)[:1] == ["S"] for each in threads)


def new_key(path):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "test", "-f", path], check=True)
    return path


def public(key):
    return Path(f"{key}.pub")


def ssh_options(folder, key=None):
    """Nothing of the user's own: no settings, agent, keys or known hosts."""
    settings = {
        "UserKnownHostsFile": folder / "known_hosts",
        "GlobalKnownHostsFile": "/dev/null",
        "StrictHostKeyChecking": "accept-new",
        "IdentityAgent": "none",
        "IdentitiesOnly": "yes",
        "IdentityFile": key or "none",
        "BatchMode": "yes" if key else "no",
    }
    return ["-F", "/dev/null", *(f"-o{name}={value}" for name, value in settings.items())]


class Server:
    """`tracker serve`, and what it has printed."""

    def __init__(self, folder, journal, *options, patch=""):
        self.folder, self._log = folder, folder / "serve.log"
        program = f"from tracker.remote.ssh import join_code, server; {patch or 'pass'}\n"
        program += "from tracker.cli import main; main()"
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-c", program, "serve", journal, "--port", "0", *options],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        eventually(lambda: "Ctrl+C" in self.said or self.process.poll() is not None)
        assert self.process.poll() is None, self.said
        self.line, self.code, self.fingerprint = re.findall(r": +(.*)", self.said)[:3]
        self.port = int(self.line.split()[2])

    @property
    def said(self):
        return self._log.read_text()

    @property
    def viewers(self):
        return children(self.process.pid)

    def ssh(self, *options, key=None):
        """The line that players paste, with these options before its own."""
        return ["ssh", *options, *ssh_options(self.folder, key), *self.line.split()[1:]]
