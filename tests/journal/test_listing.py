"""What else is in the user's folders never gets in the way."""

import os

import pytest

from tests.table import Table
from tracker.config.folders import user_config, user_data
from tracker.config.themes import theme_paths
from tracker.formats.rosters import files_in
from tracker.formats.rule_sets import rule_set_files
from tracker.journal.listing import saved_fights, unfinished_fight
from tracker.journal.repair import repair


def fight(name, *commands):
    path = user_data("fights") / f"{name}.jsonl"
    Table("d20", "add Ana pc ac 9 hp 9, Oaf ac 9 hp 1", "start", *commands, path=path)
    return path


def litter(folder, suffix):
    (folder / f"folder{suffix}").mkdir(parents=True)
    for name in ("._old", ".#old", "~$old"):
        (folder / f"{name}{suffix}").write_bytes(b"\0\5\26\7Mac OS X")
    if os.name == "posix":
        (folder / f"gone{suffix}").symlink_to("nowhere")
        (folder / f"circle{suffix}").symlink_to(f"circle{suffix}")
        os.mkfifo(folder / f"pipe{suffix}")


def test_junk_is_not_a_fight():
    path = fight("real")
    litter(path.parent, ".jsonl")
    (path.parent / "monsters.jsonl").write_text('{"name": "Oaf"}\n')
    assert {found.path.stem: found.junk for found in saved_fights()} == {"real": False, "monsters": True}
    assert unfinished_fight().path == path


def test_junk_is_not_a_theme_a_rule_set_an_encounter_or_a_party():
    before = theme_paths(), rule_set_files(), {}
    for folder in (user_config("themes"), user_config("rules"), user_data("parties")):
        litter(folder, ".toml")
    assert (theme_paths(), rule_set_files(), files_in(user_data("parties"))) == before


@pytest.mark.parametrize(
    ("resave", "damaged"),
    [
        (lambda content: b"\xef\xbb\xbf" + content, False),
        (lambda content: content.replace(b"\n", b"\r\n"), False),
        (lambda content: content + b" \n\n\n", False),
        (lambda content: content + b"junk\n" * 5, True),
        (lambda content: bytes(300) + content[300:], True),
    ],
)
def test_a_finished_fight_stays_finished(resave, damaged):
    going, over = fight("going"), fight("over", "damage o1 5")
    os.utime(going, (1, 1))
    over.write_bytes(resave(over.read_bytes()))
    assert (unfinished_fight().path, saved_fights()[0].damaged) == (going, damaged)


def test_a_repaired_copy_takes_the_place_of_its_original():
    path = fight("night")
    path.write_bytes(path.read_bytes().replace(b"New fight", b"Tuesday"))
    assert unfinished_fight().damaged
    copy = repair(path).path
    assert [(found.path, found.damaged) for found in saved_fights()] == [(copy, False)]
