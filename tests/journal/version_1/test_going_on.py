"""Files that 1.0.0 wrote, taken up again. They are never recorded again."""

from pathlib import Path
from shutil import copy

import pytest

from tests.table import Table
from tracker.library.user_library import shelf_path, shelve
from tracker.model.creature import Creature
from tracker.session import Session

HERE = Path(__file__).parent


@pytest.fixture
def resumed(tmp_path):
    def resume(name):
        table = Table()
        table.session = Session.resume(Path(copy(HERE / name, tmp_path)))
        return table

    return resume


def test_effects_are_still_running(resumed):
    table = resumed("half-played.jsonl")
    assert (table.turn, table["t1"].hp, table["bo"].max_hp) == ("Bo", 72, 20)
    assert table["bo"].effects[1].escape == 13
    assert table.do("next rolled 2")["t1"].hp == 72 - 2 + 10
    assert table.do("clear bo exhaustion")["bo"].max_hp == 40
    assert table.do("damage z1 22 rolled 20")["z1"].hp == 0  # against DC 27
    assert table.do("damage ana 2 rolled 1 1").has("bo") == ["grappled", "restrained"]  # and Bless is lost


def test_a_lasting_spell_acts_again_at_the_level_of_its_slot(resumed):
    table = resumed("half-played.jsonl").do("use spiritual weapon on t1 by ana rolled 15 15 1 2 3")
    assert table["t1"].hp == 72 - (2 + 3 + 4)


def test_the_last_entry_is_amended_with_the_dice_that_fell(resumed):
    table = resumed("half-played.jsonl")
    before, dice = table.state, table.entry.dice
    assert len(table.tests) == 2
    table.do("adjust ana #1 +1")
    assert (table.state, table.entry.dice) == (before, dice)
    assert Session.resume(table.session.journal.path).state == before


def test_a_stun_under_dodge_can_now_end(resumed):
    assert resumed("stunned.jsonl").do("next rolled 15").has("kes") == []


def test_the_library_opens_and_is_kept_when_it_is_next_written():
    shelf_path().parent.mkdir(parents=True, exist_ok=True)
    copy(HERE / "library.jsonl", shelf_path())
    for _ in range(2):
        table = Table(
            "srd-5.1",
            "add leech, Ana pc ac 1 hp 9",
            "attack ana by l1 rolled 10 1",
            "l1 -5",
            "init l1 30",
            "start",
        )
        assert (table["l1"].hp, table["ana"].effects[0].escape) == (6, 11)
        shelve([Creature("Other", 1, 1)])
