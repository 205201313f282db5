"""Sheets whose figures are finished: the two PDFs and Roll20."""

import json

import msgspec
import pytest

from tests.importers.characters.sheets import (
    ACCOUNT,
    EXPORTED,
    SAVE_FIELDS,
    WRITTEN,
    imported,
    imported_pdf,
    line,
    pdf,
    roll20,
    totals,
)
from tests.table import Table
from tracker.formats.rule_sets import load_rules
from tracker.importers import read_files, read_import
from tracker.importers.characters.reading import classes_in, damage_in
from tracker.library.user_library import shelve
from tracker.model.creature import ClassLevel


def test_an_exported_pdf(tmp_path):
    character = imported_pdf(tmp_path, EXPORTED)
    assert line(character) == (
        "Ser Odile: Variant Human Paladin 6 (Oath of Devotion); AC 18; 52 hp; init +6; "
        "saves Str +6 Dex +4 Con +5 Int +2 Wis +6 Cha +9; Longsword, +1 +7 1d8+6 slashing; "
        "spells DC 15, +6; slots 4/2"
    )
    actions = character.creature.actions_by_name
    lantern = actions["Lantern Bearer"]
    assert (lantern.uses, lantern.per, lantern.kind, lantern.steps[0].text) == (
        2,
        "rest",
        "bonus",
        "It lights the way.",
    )
    assert (actions["Command"].steps[0].dc, actions["Lantern Lash"].level) == (15, 1)
    assert (character.creature.resist, character.doubts) == (("fire",), [])
    assert ACCOUNT not in msgspec.json.encode(character).decode()


def test_a_style_in_the_sheets_damage_is_not_added_again(tmp_path):
    shelve([imported_pdf(tmp_path, EXPORTED).creature])
    table = Table()
    table.do('add "ser odile", Post ac 5 hp 50', "attack p1 by odile rolled 10 4")
    assert (table["odile"].side, table["p1"].hp) == ("party", 50 - 4 - 6)


def test_an_aura_that_the_sheet_leaves_out_comes_on_top_and_says_so(tmp_path):
    character = imported_pdf(
        tmp_path, EXPORTED | dict(zip(SAVE_FIELDS, ("4", "2", "3", "0", "4", "7"), strict=True))
    )
    assert (totals(character)["str"], totals(character)["cha"]) == (7, 10)  # with a cloak's +1
    assert character.doubts == ["The sheet's saves leave out Aura of Protection, which the tracker adds."]


def test_a_sheet_filled_in_by_its_player(tmp_path):
    character = imported_pdf(tmp_path, WRITTEN)
    assert line(character).startswith(
        "Fen: Wood Elf Ranger 5 (Hunter); AC 16; 31/44 hp; init +4; saves Str +3 Dex +7"
    )
    assert "Longbow +9 1d8+4 piercing" in line(character)
    creature = character.creature
    assert (creature.expert, creature.attributes["int"], creature.build.feats) == (
        ("stealth",),
        8,
        ("Archery", "Colossus Slayer"),
    )
    assert (creature.actions_by_name["Moss Walk"].uses, creature.build.spells) == (1, ("Hunter's Mark",))
    assert character.doubts == ['AC is written "16 (18 with shield)", and the first figure is taken.']


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (dict.fromkeys(WRITTEN, ""), "is blank"),
        (WRITTEN | {"AC": "?"}, "gives no AC"),
        (WRITTEN | {"ClassLevel": "Ranger"}, "Ranger's level"),
    ],
)
def test_a_sheet_that_lacks_too_much_is_refused(tmp_path, fields, cause):
    (path := tmp_path / "sheet.pdf").write_bytes(pdf(fields))
    [failure] = read_files([path], load_rules()).failures
    assert cause in str(failure)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fighter 3 / Wizard 2", [("Fighter", 3, ""), ("Wizard", 2, "")]),
        ("Rogue 2, Bard 1", [("Rogue", 2, ""), ("Bard", 1, "")]),
        ("5th level Life Cleric", [("Cleric", 5, "Life")]),
        ("Druid/4", [("Druid", 4, "")]),
        ("Monk7", [("Monk", 7, "")]),
        ("Blood Hunter, 3", [("Blood Hunter", 3, "")]),
    ],
)
def test_classes_as_players_write_them(text, expected):
    assert classes_in(text) == [ClassLevel(*taken) for taken in expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1d8 + 3 / Slash", ("1d8+3 slashing", "")),
        ("2d6+4 S + 1d6 fire damage", ("2d6+4 slashing + 1d6 fire", "")),
        ("3 Bludgeoning", ("3 bludgeoning", "")),
        ("d4+-1 and a shove", ("d4-1", "and a shove")),
    ],
)
def test_damage_as_players_write_it(text, expected):
    assert damage_in(text) == expected


@pytest.mark.parametrize("wrapped", [False, True])
def test_roll20(wrapped):
    character = imported({"schema_version": 3, "character": roll20()} if wrapped else roll20())
    assert line(character) == (
        "Wick: Hill Dwarf Barbarian 3 (Berserker); AC 15; 32/38 hp; init +1; "
        "saves Str +5 Dex +1 Con +6 Int -1 Wis +1 Cha -1; "
        "Greataxe (two hands) +6 1d12+4 slashing + 1d6 fire"
    )
    actions = character.creature.actions_by_name
    assert (actions["Stone Skin"].uses, actions["Rage"].kind, character.as_text) == (
        2,
        "bonus",
        ["Stone Skin"],
    )


def test_a_roll20_npc_is_refused_as_one():
    assert "NPC" in str(read_import(json.dumps(roll20(npc=1))).failures[0])


def test_attacks_written_under_the_table_come_once(tmp_path):
    box = "Longbow +9 (1d8+4), spell attack +5\rHandaxe: +3 to hit, 1d6 slashing\rSpell attack +5, DC 13"
    weapons = imported_pdf(tmp_path, WRITTEN | {"AttacksSpellcasting": box}).creature.build.weapons
    assert [(weapon.name, weapon.attack) for weapon in weapons] == [("Longbow", 9), ("Handaxe", 3)]


def test_the_copy_of_the_sheet_that_adds_up_by_itself(tmp_path):
    fields = {"CharacterName": "Gil", "ClassLevel": "Rogue 2", "AC": "15", "HPMax": "11", "DEXscore": "16"}
    fields |= {"STRsave": "1", "Attack2": "Sling", "AtkBonus2": "+5", "Damage2": "1d4+3 bludgeoning"}
    assert "init +3; saves Str +1 Dex +5 Con +0 Int +2 Wis +0 Cha +0; Sling +5 1d4+3" in line(
        imported_pdf(tmp_path, fields)
    )


def test_a_sheet_with_other_fields_is_refused_as_such(tmp_path):
    (path := tmp_path / "sheet.pdf").write_bytes(pdf({"character-name": "Fen", "ac": "14"}))
    assert "fields are not those of" in str(read_files([path], load_rules()).failures[0])


def test_classes_and_levels_without_a_space(tmp_path):
    character = imported_pdf(tmp_path, WRITTEN | {"ClassLevel": "Ranger2 Barbarian1"})
    assert character.title == "Wood Elf Ranger 2 / Barbarian 1"


@pytest.mark.parametrize(
    ("name", "written", "expected", "doubt"),
    [
        ("Longbow", "1d8", "1d8+4 piercing", "so +4 is added"),
        ("Longbow", "1d10 cold", "1d10+4 cold", "so +4 is added"),
        ("Lngbw", "1d8", "1d8", "no modifier is added"),
        ("Dagger (off hand)", "1d4", "1d4 piercing", None),
    ],
)
def test_damage_that_a_player_wrote_as_dice_alone(tmp_path, name, written, expected, doubt):
    character = imported_pdf(tmp_path, WRITTEN | {"Wpn Name": name, "Wpn1 Damage": written})
    assert f"{name} +9 {expected};" in line(character)
    told = [said for said in character.doubts if "only dice" in said]
    assert [doubt in said for said in told] == [True] * bool(doubt)


def test_what_a_written_sheet_leaves_out_is_said(tmp_path):
    character = imported_pdf(tmp_path, WRITTEN | {"Wpn1 AtkBonus": "", "ST Strength": "0"})
    assert "Longbow has no bonus to hit in the sheet, so that is worked out." in character.doubts
    assert "The sheet's saves lack the training that its class has: Str." in character.doubts


def test_a_use_of_a_feature_that_we_run_is_no_second_pool(tmp_path):
    listed = "* Lay on Hands • PHB 84 \n\n   | Lay on Hands Pool: 30 / Long Rest • 1 Action \n"
    character = imported_pdf(tmp_path, EXPORTED | {"FeaturesTraits1": listed, "FeaturesTraits2": ""})
    assert [name for name in character.creature.actions_by_name if "Hands" in name] == ["Lay on Hands"]


def test_one_that_is_named_after_its_account_is_renamed(tmp_path):
    character = imported_pdf(tmp_path, EXPORTED | {"CharacterName": f"{ACCOUNT}'s Character"})
    assert character.creature.name == "Variant Human Paladin"
