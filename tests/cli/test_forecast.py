import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.table import Table
from tracker.analysis.forecast.running import Forecast
from tracker.analysis.forecast.scenario import of_encounter
from tracker.cli import main
from tracker.errors import TrackerError
from tracker.library.load import open_encounter

SAMPLE = "ambush-at-the-ford"


def forecast(*words):
    return CliRunner().invoke(main, ["forecast", *map(str, words)])


def figures(*words):
    result = forecast(*words, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture
def journal(tmp_path):
    path = tmp_path / "fight.jsonl"
    Table(
        "d20", "add Ana pc ac 15 hp 30 level 5, Oaf ac 12 hp 9", "action oaf club +4 1d6", "start", path=path
    )
    return path


def test_the_same_seed_gives_the_same_answer_on_any_number_of_cores():
    one, three, other = (
        figures(SAMPLE, "--fights", 20, "--seed", seed, "--cores", n) for seed, n in ((5, 1), (5, 3), (6, 1))
    )
    assert min(one.pop("seconds"), three.pop("seconds")) > 0
    assert one == three
    assert one["attacks"] != other["attacks"]
    assert one["fights"] == sum(one["rounds"].values()) == 20
    assert one["party_wins"] + one["foes_win"] + one["stalemates"] == pytest.approx(1)
    assert one["mean_rounds"] == sum(int(rounds) * count for rounds, count in one["rounds"].items()) / 20


def test_stand_ins_are_never_used_unasked_and_the_journal_is_not_touched(journal):
    before = journal.read_bytes()
    refusal = forecast(journal)
    assert (refusal.exit_code, refusal.stdout) == (1, "")
    assert "Ana has no action that deals damage" in refusal.stderr
    assert "--stand-ins" in refusal.stderr
    report = forecast(journal, "--stand-ins", "--fights", 10, "--cores", 1).stdout
    for words in ("from round 1: 10 fights", "Ana is played by a level 5 stand-in", "There is no map"):
        assert words in report
    without = figures(journal, "--no-stand-ins", "--fights", 2, "--cores", 1)
    assert (without["party_wins"], without["stand_ins"]) == (0, [])
    assert journal.read_bytes() == before


def test_a_file_without_foes_is_named(tmp_path):
    (path := tmp_path / "alone.toml").write_text('[[creature]]\nname = "Ana"\npc = true\nac = 10\nhp = 5\n')
    assert forecast(path).stderr == f"{path}: A forecast needs at least one foe.\n"


def test_a_process_that_dies_is_reported():
    encounter = open_encounter(SAMPLE)
    with Forecast(of_encounter(encounter.rules, encounter.recruits), 10**6, 1, cores=1) as running:
        running._workers[0].kill()
        with pytest.raises(TrackerError, match="ended early"):
            while True:
                running.collect(wait=1)


def test_ctrl_c_before_the_first_fight_has_the_same_exit_code(monkeypatch):
    monkeypatch.setattr("tracker.cli.forecast._open", lambda *_: signal.raise_signal(signal.SIGINT))
    assert forecast(SAMPLE).exit_code == 130


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def eventually(check):
    deadline = time.monotonic() + 60
    while not (result := check()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert result
    return result


@pytest.mark.skipif(not Path(f"/proc/self/task/{os.getpid()}/children").exists(), reason="needs /proc")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_no_process_is_left_behind(how):
    command = [sys.executable, "-m", "tracker", "forecast", SAMPLE, "--fights", "1000000", "--cores", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as parent:
        try:
            children = Path(f"/proc/{parent.pid}/task/{parent.pid}/children")
            workers = eventually(lambda: len(found := children.read_text().split()) == 2 and found)
            eventually(lambda: all(len(list(Path(f"/proc/{each}/task").iterdir())) == 2 for each in workers))
            parent.send_signal(getattr(signal, how))
            complaints = parent.communicate(timeout=60)[1]
        finally:
            parent.kill()
    eventually(lambda: not any(map(is_alive, workers)))
    if how == "SIGINT":
        assert (parent.returncode, complaints[:13]) == (130, "Stopped after")
