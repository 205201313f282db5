"""Importing a character in the app."""

import json

import pytest
from textual import events

from tests.importers.characters.sheets import EXPORTED, beyond_fighter, pdf
from tracker.library.load import open_party
from tracker.library.user_library import shelf


@pytest.fixture
def sheet(tmp_path):
    (path := tmp_path / "odile's sheet.pdf").write_bytes(pdf(EXPORTED))
    return path


def test_a_character_takes_its_files_path_and_three_keys(fight, sheet):
    before, after = ["Y"], ["<ctrl+d>", "<enter>"]
    assert len(before + after) <= 3
    fight.press("".join([*before, str(sheet), *after]))
    odile = fight.who("Odile")
    assert (odile.side, odile.hp, "Lay on Hands" in odile.creature.actions_by_name) == ("party", 52, True)
    assert set(shelf()) == {"ser odile"}


def test_files_that_are_dropped_on_the_fight_are_shown_for_checking(fight, sheet, tmp_path):
    (other := tmp_path / "ilse.json").write_text(json.dumps(beyond_fighter()))
    escaped = str(sheet).replace("'", "\\'").replace(" ", "\\ ")
    fight.send(events.Paste(f"{escaped} {other} "))
    assert "Check against the sheet" in fight.text
    fight.press("<enter><down><enter><escape>")
    assert (fight.who("Odile").side, fight.who("Ilse").hp) == ("party", 44)


def test_a_pasted_character_begins_a_party_and_is_updated_there(start):
    player = start()
    player.send(events.Paste(json.dumps(beyond_fighter())))
    player.press("pwatch<enter><escape>")
    player.send(events.Paste(json.dumps(beyond_fighter(6))))
    player.press("p<enter>")
    assert "Ilse is updated in the party watch" in player.text
    assert [member.creature.hp for member in open_party("watch")] == [52]


def test_one_who_is_in_the_fight_already_is_updated_there(fight):
    fight.send(events.Paste(json.dumps(beyond_fighter())))
    fight.press("<enter>:damage ilse 10<enter>:edit ilse feat alert<enter>")
    fight.send(events.Paste(json.dumps(beyond_fighter(6))))
    assert "Enter updates Ilse" in fight.text
    fight.press("<enter>")
    ilse = fight.who("Ilse")
    assert (ilse.hp, ilse.max_hp) == (42, 52)
    assert "your own Alert kept" in fight.text
    fight.press("u")
    assert fight.who("Ilse").max_hp == 44


def test_one_who_is_in_the_encounter_already_is_updated_there(builder):
    for level in (5, 6):
        builder.send(events.Paste(json.dumps(beyond_fighter(level))))
        builder.press("<enter>")
    assert [recruit.creature.hp for recruit in builder.view.encounter.recruits] == [52]
