import pytest
from click.testing import CliRunner

from tests.importers import lurker
from tracker.cli import main
from tracker.formats.rule_sets import load_rules
from tracker.library.load import open_encounter, open_party
from tracker.library.lookup import find_creature
from tracker.library.user_library import shelf


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(files, *arguments):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return CliRunner().invoke(main, ["import", *(arguments or files)])

    return run


FILES = {"lurker.txt": lurker.TEXT, "fen.md": lurker.ENCOUNTER, "Night Watch.csv": lurker.PARTY}
CHANGED = {
    name: text.replace("45", "46").replace(", 9,", ", 8,").replace("24/", "2/")
    for name, text in FILES.items()
}


def figures():
    lurker_hp = find_creature(load_rules(), "bog lurker").hp
    return lurker_hp, open_encounter("fen fight").recruits[0].creature.hp, open_party("night watch")[0].hp


def test_it_stores_and_says_what_it_read(run):
    result = run(FILES)
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.splitlines()[:3] == [
        "Imported 1 creature: Bog Lurker.",
        "Imported 1 party: night-watch.",
        "Imported 1 encounter: fen-fight.",
    ]
    assert f"Bog Lurker, Amphibious: {lurker.BREATHES}" in result.stdout
    assert figures() == (45, 9, 24)


def test_nothing_is_replaced_unless_asked_for(run):
    first = run(FILES).stdout
    assert run(FILES).stdout == first
    result = run(CHANGED)
    assert "another of that name: Bog Lurker, Night Watch, Fen Fight." in result.stdout
    assert "--replace" in result.stdout
    assert figures() == (45, 9, 24)
    assert run({}, "--replace", *FILES).exit_code == 0
    assert figures() == (46, 8, 2)


def test_an_imported_creature_comes_before_a_bundled_one(run):
    run({"ogre.txt": lurker.TEXT.replace("Bog Lurker", "Ogre")})
    assert find_creature(load_rules("srd-5.1"), "ogre").hp == 45


def test_bad_files_are_named_and_the_rest_is_imported(run):
    files = {"book.pdf": b"%PDF-1.4", "diary.txt": "Dear diary", "lurker.txt": lurker.TEXT}
    result = run(files, "missing.json", *files)
    assert result.exit_code == 1
    assert [line.split(":")[0] for line in result.stderr.splitlines()] == [
        "missing.json",
        "book.pdf",
        "diary.txt",
    ]
    assert set(shelf()) == {"bog lurker"}


def test_a_folder_passes_over_notes_with_nothing_in_them(run):
    files = {
        "vault/a/lurker.md": lurker.OBSIDIAN,
        "vault/diary.md": "Dear diary",
        "vault/.trash/x.md": lurker.PARTY,
    }
    result = run(files, "vault")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "party" not in result.stdout
    assert set(shelf()) == {"bog lurker"}


def test_a_data_folder_that_cannot_be_written_is_reported(run, home):
    home.mkdir()
    (home / "data").write_text("in the way")
    result = run(FILES)
    assert result.exit_code == 1
    assert result.stderr.count("could not be written") == 3
    assert "Nothing was imported." in result.stdout


def test_the_report_leads_with_what_needs_checking(run):
    output = run({"lurker.txt": f"{lurker.TEXT}\nHurl. It flings a stone at DC 14."}).stdout
    assert output.index("Check this:\n  Bog Lurker, Hurl") < output.index("Amphibious")


def test_a_guessed_encoding_is_told_and_can_be_given(run):
    text = f"{lurker.TEXT}\nScream (Recharge 4–6). It screams.".replace("Bog Lurker", "Bête")
    files = {"old.txt": text.encode("mac-roman", "replace")}
    assert "was a guess" in run(files).stdout
    assert "guess" not in run(files, "--encoding", "mac-roman", "old.txt").stdout
    assert find_creature(load_rules(), "bête").actions_by_name["Scream"].recharge == 4
    assert "not an encoding" in run(files, "--encoding", "runes", "old.txt").stderr
