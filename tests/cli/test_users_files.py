"""What the command line does to a user's files, and how they are got back."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tracker.cli import main
from tracker.config.backups import MOST_VERSIONS, backups, replace_file
from tracker.config.folders import user_data
from tracker.config.settings import remember_theme, settings_path
from tracker.errors import NotStored
from tracker.formats.encounters import encounter_path, save_encounter
from tracker.formats.parties import party_path
from tracker.library.load import open_encounter, open_party
from tracker.library.user_library import shelf_path, shelve
from tracker.model.creature import Creature

SAMPLE = "ambush-at-the-ford"


def run(*arguments, typed=""):
    return CliRunner().invoke(main, list(map(str, arguments)), input=typed)


def test_a_conflict_is_refused_with_the_commands_that_settle_it():
    run("play", typed="add Ana pc ac 16 hp 30\nkeep party old heroes")
    refused = run("play", typed="add Ana pc ac 10 hp 5\nkeep party old heroes")
    assert refused.exit_code == 1
    assert "keep party old heroes using both: " in refused.stderr
    assert run("play", "--resume", typed="keep party old heroes using both").exit_code == 0
    assert [member.creature.hp for member in open_party("old heroes")] == [30, 5]


def test_restoring_can_itself_be_undone_and_goes_further_back():
    run("play", typed="add Ana pc ac 16 hp 30\n" + "ana -1\nkeep party heroes\n" * 3)
    assert str(party_path("heroes")) in run("restore").stdout
    assert len(run("restore", "heroes", "--list").stdout.splitlines()) == 2
    seen = []
    for arguments in (["Heroes"], ["heroes.toml"], [party_path("heroes"), "--back", 4]):
        assert run("restore", *arguments).exit_code == 0
        seen.append(open_party("heroes")[0].hp)
    assert seen == [28, 27, 29]
    assert "only as far as --back 5" in run("restore", "heroes", "--back", 6).stderr
    assert "no earlier version" in run("restore", "villains").stderr


def test_settings_the_library_an_encounter_and_an_import_come_back(tmp_path):
    remember_theme("light", settings_path())
    shelve([Creature("Imp", 10, 5)])
    save_encounter(encounter_path("den"), open_encounter(SAMPLE))
    (sheet := tmp_path / "crew.csv").write_text("Name,AC,HP\nAna,16,30\n")
    run("import", sheet)
    files = {
        "settings": settings_path(),
        "library": shelf_path(),
        "den": encounter_path("den"),
        "crew": party_path("crew"),
    }
    before = {name: path.read_bytes() for name, path in files.items()}
    remember_theme("ansi", settings_path())
    run("bestiary", "--forget", "imp")
    save_encounter(encounter_path("den"), open_encounter("the-salt-mine"))
    sheet.write_text("Name,AC,HP\nAna,16,38\n")
    run("import", sheet, "--replace")
    for name, path in files.items():
        assert path.read_bytes() != before[name]
        run("restore", name)
        assert path.read_bytes() == before[name]


def test_only_the_latest_versions_are_kept(tmp_path):
    for number in range(MOST_VERSIONS + 5):
        replace_file(tmp_path / "a.md", b"%d" % number)
    assert [int(version.read_bytes()) for version in backups()[0].versions] == list(range(23, 3, -1))


def test_a_file_that_cannot_be_backed_up_is_not_replaced(tmp_path):
    replace_file(user_data("backups"), b"in the way")
    (path := tmp_path / "a.md").write_text("mine")
    with pytest.raises(NotStored):
        replace_file(path, b"new")
    assert path.read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("notes.md", "# Session 3\n\nTuesday\n\n## Log\n\n- We met the hag.\n"),
        ("party.csv", "Name,AC,HP\nAna,16,30\n"),
        ("index.html", "<!doctype html>\n<p>Mine"),
        ("party.json", '{"notes": "d20-tracker recap"}'),
        ("notes", "Mine"),
    ],
)
def test_export_replaces_other_files_only_by_force(tmp_path, name, text):
    (path := tmp_path / name).write_text(text)
    refused = run("export", SAMPLE, "-o", path)
    assert (refused.exit_code, "--force" in refused.stderr, path.read_text()) == (1, True, text)
    assert run("export", SAMPLE, "-o", path, "--force").exit_code == 0
    assert path.read_text("utf-8") != text
    run("restore", path)
    assert path.read_text() == text


@pytest.mark.parametrize("kind", ["md", "html", "csv", "json"])
def test_export_replaces_a_recap(tmp_path, kind):
    path = tmp_path / f"recap.{kind}"
    run("play", typed="log Nobody came")
    for arguments in ([SAMPLE], [SAMPLE, "--players"], [], ["--players"], [SAMPLE]):
        assert run("export", *arguments, "-o", path).exit_code == 0


def test_a_markdown_recap_with_notes_added_is_no_longer_one(tmp_path):
    run("export", SAMPLE, "-o", path := tmp_path / "recap.md")
    path.write_bytes(path.read_bytes() + b"\nNext week: the hag.\n")
    assert run("export", SAMPLE, "-o", path).exit_code == 1


@pytest.mark.parametrize("verb", ["export", "replay"])
def test_a_fight_is_named_by_its_title_or_is_the_latest(verb):
    assert "There is no fight" in run(verb).stderr
    run("play", SAMPLE, typed="log First")
    os.utime(next(user_data("fights").glob("*.jsonl")), (0, 0))
    run("play", "the-salt-mine", typed="log Second")
    assert "Second" in run(verb).stdout
    assert "First" in run(verb, "ambush at the FORD").stdout
    assert "G1" in run(verb, SAMPLE).stdout
    assert "The Salt Mine" in run(verb, "The Salt Mime").stderr


def test_a_bad_line_in_the_library_is_reported_once_and_stops_nothing():
    shelve([Creature("Bog Imp", 10, 5)])
    shelf_path().write_bytes(shelf_path().read_bytes() + b"{")
    result = run("play", typed="add Ana pc ac 15 hp 20\nadd bog imp\nadd goblin")
    assert (result.exit_code, result.stderr.count("creatures.jsonl: line 3")) == (0, 1)


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize(
    "legacy", [{"PYTHONIOENCODING": "cp1252"}, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}]
)
def test_pipes_are_utf_8_whatever_the_locale(mark, legacy):
    def piped(*arguments, typed=""):
        command = [sys.executable, "-m", "tracker", *arguments]
        done = subprocess.run(command, input=typed.encode(), capture_output=True, env=os.environ | legacy)
        return (done.stdout + done.stderr).decode()

    played = piped("play", typed=f"{mark}add Zoë 竜 pc ac 9 hp 99, goblin\nattack zo by g1\nŁódź -1")
    assert "Zoë 竜" in played
    assert "Scimitar → Zo" in played
    assert "łódź" in played.lower()
    assert "Zoë 竜" in piped("replay")
