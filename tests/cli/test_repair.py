"""`tracker repair`, the offer of it, and every command with little memory."""

import subprocess
import sys

import pytest

from tests.table import Table
from tracker.config.folders import user_data
from tracker.journal.file import Journal


def tracker(*arguments, **options):
    command = [sys.executable, "-m", "tracker", *map(str, arguments)]
    return subprocess.run(
        command, input="", capture_output=True, text=True, timeout=60, check=False, **options
    )


@pytest.fixture
def path():
    path = user_data("fights") / "night one.jsonl"
    Table("d20", "add Ana pc ac 9 hp 9, Oaf ac 9 hp 30", "action all jab +4 1d6", "start", path=path)
    return path


@pytest.mark.parametrize("command", ["", "play @", "play --resume", "replay @", "export @", "watch", "serve"])
def test_a_repair_is_offered_wherever_damage_is_met(path, command):
    path.write_bytes(path.read_bytes().replace(b'"label":"Ana"', b'"label":"Anb"'))
    done = tracker(*(path if word == "@" else word for word in command.split()))
    assert f'tracker repair "{path}"' in done.stdout + done.stderr


def test_repair_writes_where_it_is_told_and_says_what_it_did(path, tmp_path):
    state = Journal.read(path).timeline.state
    path.write_bytes(path.read_bytes().replace(b'"label":"Ana"', b'"label":"Anb"'))
    done = tracker("repair", path, "-o", tmp_path / "new.jsonl")
    assert (done.returncode, Journal.read(tmp_path / "new.jsonl").timeline.state) == (0, state)
    assert "line 2.\nNothing was lost." in done.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize(
    "command", ["play @", "repair @", "forecast @ --cores 8 --fights 8", "import party.csv"]
)
def test_400_mb_of_address_space_is_enough(path, tmp_path, command):
    import resource

    (tmp_path / "party.csv").write_text("name,ac,hp\nBo,12,10\n")
    done = tracker(
        *(path if word == "@" else word for word in command.split()),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (400 * 2**20,) * 2),
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stderr
