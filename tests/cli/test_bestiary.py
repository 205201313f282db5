import subprocess
import sys

import pytest
from click.testing import CliRunner

from tracker.cli import main
from tracker.formats.rule_sets import load_rules
from tracker.library.search import search
from tracker.library.user_library import shelf, shelf_path, shelve
from tracker.model.creature import Creature
from tracker.wording.lines import plain
from tracker.wording.search_results import match_lines


def bestiary(*words):
    return CliRunner().invoke(main, ["bestiary", *words])


def test_several_matches_make_a_table():
    assert bestiary("--rules", "dodge", "beast", "cr", "1-5").stdout.splitlines() == [
        "Name         Rating  Type         Dodge  HP  From",
        "Loom Spider  CR 2    Large beast     14  38  dodge",
        "Storm Heron  CR 5    Huge beast      15  84  dodge",
    ]


def test_a_single_match_shows_its_stat_block():
    shown = bestiary("--rules", "dodge", "klin").stdout
    assert shown.startswith("Kiln Wyrm\n")
    assert "Dodge 16" in shown
    assert "10d6 fire" in shown


def test_an_exact_match_shows_its_stat_block_and_names_the_others():
    shown = bestiary("GOBLIN").stdout
    assert "Scimitar" in shown
    assert "Also: Goblin Boss, Goblin Minion, Goblin Warrior" in shown
    assert "Scimitar" not in bestiary("goblin", "--list").stdout


def test_a_spell_says_which_caster_it_is_shown_for():
    shown = bestiary("fireball").stdout
    assert all(words in shown for words in ("8d6 fire", "DC 13", "Shown with"))
    assert "Shown with" not in bestiary("bless").stdout


@pytest.mark.parametrize("name", ["srd-5.1", "srd-5.2", "dodge"])
def test_every_match_can_be_shown(name):
    rules = load_rules(name)
    for match in search(rules, "") + search(rules, "spell"):
        assert plain(match_lines(rules, match)[0]).startswith(match.name)


def test_no_match_is_an_error():
    result = bestiary("xyzzy")
    assert (result.exit_code, result.stderr) == (1, 'Nothing in the d20 library matches "xyzzy".\n')


def test_users_names_stay_text_and_keep_the_columns():
    shelve([Creature("Zq \x1b[2J", 10, 5), Creature("Zq 竜王", 10, 5)])
    assert set(bestiary("zq").stdout.splitlines()[1:]) == {
        "Zq \ufffd[2J  level 1  10   5  yours",
        "Zq 竜王  level 1  10   5  yours",
    }


def test_forget_removes_only_the_users_own():
    shelve([Creature("Bog Imp", 10, 5)])
    assert bestiary("--forget", "bog", "imp").exit_code == 2
    assert bestiary("--forget", "goblin").exit_code == 1
    assert bestiary("--forget", "bog imp").stdout == "Removed Bog Imp from your library.\n"
    assert set(shelf()) == set()


def test_a_damaged_library_is_reported_with_its_line():
    shelve([Creature("Bog Imp", 10, 5)])
    shelf_path().write_bytes(shelf_path().read_bytes() + b"{")
    result = bestiary("goblin")
    assert result.exit_code == 0
    assert "creatures.jsonl: line 3" in result.stderr


def test_it_never_imports_textual():
    command = [sys.executable, "-X", "importtime", "-m", "tracker", "bestiary", "goblin"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "tracker.wording.search_results" in imports
    assert "textual" not in imports
