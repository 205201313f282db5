import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.table import Table
from tracker.analysis.playback import Reel
from tracker.cli import main
from tracker.config.folders import user_data
from tracker.journal.file import Journal
from tracker.journal.recordings import recorded_samples
from tracker.model import events as e

SAMPLE = "ambush-at-the-ford"


def replay(*arguments):
    return CliRunner().invoke(main, ["replay", *map(str, arguments)])


@pytest.fixture
def journal(tmp_path):
    """Alone in its folder, as if it had been sent."""
    played = tmp_path / "played.jsonl"
    Table("d20", "add Oaf ac 12 hp 60", "damage o1 7", "undo", "damage o1 9 fire", path=played)
    (tmp_path / "sent").mkdir()
    return played.rename(tmp_path / "sent" / "fight.jsonl")


def test_without_a_terminal_it_prints_what_counts(journal):
    result = replay(journal)
    assert (result.exit_code, result.stdout) == (
        0,
        "New fight (d20)\nO1: joined (Oaf)\nO1: 9 fire. 51/60 hp\n",
    )


def test_undone_entries_are_printed_when_asked_for(journal):
    assert replay(journal, "--undone").stdout.splitlines()[2].startswith("[undone] O1: 7 ")


def test_a_torn_journal_is_read_and_left_as_it_is(journal, home):
    journal.write_bytes(torn := journal.read_bytes()[:-9])
    result = replay(journal)
    assert (result.exit_code, "cut short" in result.stderr, "9 fire" in result.stdout) == (0, True, False)
    assert (journal.read_bytes(), list(journal.parent.iterdir()), home.exists()) == (torn, [journal], False)


@pytest.mark.parametrize("name", [SAMPLE, f"sample:{SAMPLE}", "Ambush at the Ford", f"{SAMPLE}.jsonl"])
def test_the_sample_goes_by_its_name(name):
    lines = replay(name).stdout.splitlines()
    assert (lines[0], lines[-5]) == ("Ambush at the Ford (d20)", "The party wins after 4 rounds")


def test_one_of_the_users_fights_goes_by_its_name(journal):
    user_data("fights").mkdir(parents=True)
    journal.rename(user_data("fights") / "tuesday.jsonl")
    assert "9 fire" in replay("tuesday").stdout


def test_what_is_not_a_journal_is_refused_with_the_cause(tmp_path):
    (tmp_path / "fight.toml").write_text('title = "x"')
    causes = {"ambush-at-the-fort": f'Did you mean "{SAMPLE}"?', tmp_path: "is a folder", "x" * 5000: SAMPLE}
    for name, cause in (causes | {tmp_path / "fight.toml": "not a fight's journal"}).items():
        result = replay(name)
        assert (result.exit_code, result.stdout, cause in result.stderr) == (1, "", True)


def test_printing_never_imports_textual():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "tracker", "replay", SAMPLE],
        capture_output=True,
        text=True,
    )
    assert "CRITICAL HIT" in run.stdout
    assert "textual" not in run.stderr


def test_the_sample_has_something_of_everything_and_names_no_path():
    path = recorded_samples()[SAMPLE]
    reel = Reel(Journal.read(path).timeline, undone=True)
    events = [event for entry in reel.entries for event in entry.events]
    assert {reel.fate(each) for each in reel.entries} == {None, "undone", "replaced"}
    assert {each.kind for each in reel.highlights} == {"critical", "down", "death"}
    assert any(type(each) is e.Tested and each.name == "death" for each in events)
    assert not any(type(each) is e.FacesTyped for each in events)
    assert reel.timeline.header.encounter == f"sample:{SAMPLE}"


def test_the_samples_script_plays_the_same_fight_each_time(tmp_path):
    record = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "record_sample.py"))["record"]
    record(first := tmp_path / "first.jsonl")
    record(second := tmp_path / "second.jsonl")
    assert first.read_bytes() == second.read_bytes()
    assert Journal.read(first).timeline.state.ended
