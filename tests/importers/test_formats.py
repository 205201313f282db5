import json

import pytest

from tests.importers import lurker
from tracker.formats.rule_sets import load_rules
from tracker.importers import read_files, read_import
from tracker.importers.sources.fivetools_tags import prose
from tracker.model import action as a
from tracker.model.element import Modifier


def only(text):
    haul = read_import(text if isinstance(text, str) else json.dumps(text))
    assert not haul.failures
    (creature,) = haul.creatures
    return creature


@pytest.mark.parametrize("name", lurker.FORMATS)
def test_every_format_gives_the_same_creature(name):
    haul = read_import(lurker.FORMATS[name])
    assert (haul.failures, haul.encounters, haul.parties) == ([], [], [])
    (creature,) = haul.creatures
    assert (creature.name, creature.defence, creature.hp, creature.hit_dice) == (
        "Bog Lurker",
        14,
        45,
        "6d10+12",
    )
    assert (creature.size, creature.type, creature.speed) == ("large", "monstrosity", "20 ft., swim 40 ft.")
    assert creature.attributes == {"str": 16, "dex": 12, "con": 14, "int": 3, "wis": 10, "cha": 5}
    assert (creature.saves, creature.skills, creature.xp) == ({"con": 4}, {"stealth": 3}, 450)
    assert (creature.resist, creature.immune) == (("cold",), ("prone",))
    assert creature.elements == (
        Modifier("resist", only=("bludgeoning", "piercing", "slashing"), unless=("magical",)),
    )
    bite, spit = creature.actions
    assert (bite.name, bite.steps) == ("Bite", (a.Attack(5, damage=(a.DamagePart("2d6+3", "piercing"),)),))
    assert (spit.name, spit.recharge) == ("Acid Spit", 5)
    assert spit.steps == (a.Save("dex", 12, (a.DamagePart("4d6", "acid"),), half=True),)
    assert [(each.name, each.text) for each in creature.traits] == [("Amphibious", lurker.BREATHES)]
    assert lurker.BITE in creature.text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
@pytest.mark.parametrize("name", ["text", "gm binder", "obsidian"])
def test_encodings_and_line_ends(tmp_path, name, end, encoding):
    text = lurker.FORMATS[name].replace("Bog", "Bög").replace("piercing damage", "pier\xadcing damage")
    (tmp_path / "any name").write_bytes(text.replace("\n", end).encode(encoding))
    (creature,) = read_files([tmp_path / "any name"], load_rules()).creatures
    assert creature.name == "Bög Lurker"
    assert creature.actions == only(lurker.FORMATS[name]).actions


@pytest.mark.parametrize("name", ["红倔绞哥", "Ёж", "Ñu ♥♥♥"])
def test_utf_8_is_never_taken_for_another_encoding(tmp_path, name):
    (tmp_path / "a.yaml").write_text(lurker.FIELDS.replace("Bog Lurker", name * 3), encoding="utf-8")
    assert read_files([tmp_path / "a.yaml"], load_rules()).creatures[0].name == name * 3


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{lurker.FORMATS['5etools']}\n```\n",
        f"```yaml\n{lurker.FIELDS.replace('`', '')}```",
        lurker.OBSIDIAN.replace(": ", ":\xa0"),
        lurker.OBSIDIAN.replace("\n  - ", "\n\t- ").replace("\n    desc", "\n\t  desc"),
    ],
    ids=range(4),
)
def test_as_copied_from_a_chat_or_a_web_page(text):
    assert only(text).actions == only(lurker.OBSIDIAN).actions


def test_a_document_may_mix_formats():
    parts = (lurker.TEXT.replace("Bog", "Fen"), lurker.GM_BINDER.replace("Bog", "Mire"), lurker.OBSIDIAN)
    names = {each.name for each in read_import("\n\n".join(parts)).creatures}
    assert names == {"Fen Lurker", "Mire Lurker", "Bog Lurker"}


def test_one_bad_record_does_not_stop_the_others():
    records = [lurker.OPEN5E_V1 | {"name": "Husk", "armor_class": "varies"}, 7, lurker.OPEN5E_V1]
    haul = read_import(json.dumps(records))
    assert [each.name for each in haul.creatures] == ["Bog Lurker"]
    assert [each.place for each in haul.failures] == ["record 1 (Husk)", "record 2"]
    haul = read_import(f"```statblock\nname: A\nhp: Hit: 3\n```\n{lurker.OBSIDIAN}")
    assert len(haul.creatures) == 1
    assert "line 3" in str(haul.failures[0])


def test_a_namesake_gets_a_number_and_a_twin_is_dropped():
    records = [lurker.OPEN5E_V1, lurker.OPEN5E_V1 | {"hit_points": 50}, lurker.OPEN5E_V1]
    creatures = read_import(json.dumps(records)).creatures
    assert [(each.name, each.hp) for each in creatures] == [("Bog Lurker", 45), ("Bog Lurker (2)", 50)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "No stat block"),
        ("Dear diary", "No stat block"),
        ('{"name": "A",\n"hp": }', "line 2"),
        ('{"a":' * 100_000, "nested too deeply"),
        ("```statblock\nname: " + "[" * 100_000, "nest"),
        ("```statblock\nname: &a [*a]\n```", "to repeat"),
        (
            "```statblock\nk0: &k0 [x]\n" + "".join(f"a: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(35)),
            "aliases",
        ),
        ("```statblock\nname: X\nextends: Nonesuch\n```", "Import that first"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_is_one_clear_failure(text, words):
    haul = read_import(text)
    (failure,) = haul.failures
    assert words in str(failure)
    assert not haul.creatures


def test_a_yaml_tag_is_not_obeyed():
    assert only("```statblock\nname: !!python/name:os.getcwd Rat\nac: 010\nhp: 1\n```").defence == 10


def test_5etools_tags_of_2024():
    entries = [
        "{@atkr m,r} {@hit 4}. {@actSave wis} {@dc 13}. {@actSaveFail 2} "
        "0 {@variantrule Hit Points|XPHB|HP}.",
        {"type": "list", "items": [{"name": "Gaze", "entry": "{@condition prone|XPHB}"}]},
    ]
    assert prose(entries) == (
        "Melee or Ranged Attack Roll: +4. Wisdom Saving Throw: DC 13. Second Failure: 0 HP.\nGaze. prone"
    )


def test_5etools_spells_initiative_and_lair():
    casting = {
        "name": "Spellcasting",
        "headerEntries": ["Its spellcasting ability is Wisdom (spell save {@dc 13})."],
        "spells": {"1": {"slots": 3, "spells": ["{@spell burning hands}"]}},
        "daily": {"2e": ["{@spell fireball}"]},
    }
    monster = lurker.FIVETOOLS | {"spellcasting": [casting], "initiative": {"proficiency": 2}}
    lair = {"name": "Fen", "lairActions": ["On count 20:", {"type": "list", "items": [lurker.SPIT]}]}
    creature = only({"monster": [monster | {"legendaryGroup": {"name": "Fen"}}], "legendaryGroup": [lair]})
    assert (creature.slots, creature.spell_dc, creature.initiative) == ((3,), 13, 1 + 2 * 2)
    assert creature.actions_by_name["Fireball"].uses == 2
    assert [each.steps[0].dc for each in creature.actions if each.kind == "lair"] == [12]


def test_a_copy_may_come_before_its_original():
    claw = {"name": "Claw", "entries": [lurker.BITE.replace("+5", "+7")]}
    changes = {
        "action": {"mode": "replaceArr", "replace": "Bite", "items": claw},
        "_": {"mode": "scalarAddHit"},
    }
    copy = {"name": "Old Lurker", "hp": {"average": 60}, "_copy": {"name": "Bog Lurker", "_mod": changes}}
    haul = read_import(json.dumps({"monster": [copy, lurker.FIVETOOLS]}))
    old = haul.creatures[1]
    assert (old.name, old.defence, old.hp, old.hit_dice, old.xp) == ("Old Lurker", 14, 60, "", 450)
    assert [each.name for each in old.actions] == ["Acid Spit", "Claw"]
    assert any("scalarAddHit" in each.text for each in haul.notes)


def test_obsidian_extends_a_library_creature_and_lists_lair_actions():
    lair = f"It takes a lair action at 20:\\n\\n- Sour Rain. {lurker.SPIT}\\n- The mud bubbles."
    creature = only(
        f"```statblock\nname: Snik\nextends: Goblin\nac: 17\nactions-:\n - name: Shortbow\n"
        f'lair_actions:\n - desc: "{lair}"\n```'
    )
    assert (creature.name, creature.defence, creature.hp) == ("Snik", 17, 7)
    assert [each.name for each in creature.actions] == ["Scimitar", "Sour Rain", "Lair Action"]


def test_an_obsidian_encounter():
    haul = read_import(lurker.ENCOUNTER, load_rules("srd-5.1"))
    (encounter,) = haul.encounters
    assert (encounter.title, encounter.rules.name, haul.failures) == ("Fen Fight", "srd-5.1", [])
    assert [
        (r.count, r.creature.name, r.creature.hp, r.creature.defence, r.side, r.hidden)
        for r in encounter.recruits
    ] == [
        (2, "Goblin", 9, 13, "foe", False),
        (1, "Ogre", 59, 11, "foe", True),
        (1, "Snik", 20, 15, "ally", False),
        (3, "Giant Rat", 7, 12, "foe", False),
        (1, "Mud Man", 20, 12, "foe", False),
        (2, "Pup", 3, 13, "foe", False),
    ]
    assert encounter.recruits[0].creature.initiative == 4
    assert "3 × Nonesuch left out" in encounter.notes


def test_encounters_find_creatures_of_the_same_import():
    table = "```encounter-table\ncreatures:\n - 2: Bog Lurker\n---\ncreatures:\n - Ogre\n```\n"
    table += "`encounter: 3: Wolf, Ogre`\n"
    encounters = read_import(table + lurker.GM_BINDER, source="Session 4.md").encounters
    assert [(each.title, [(r.count, r.creature.name) for r in each.recruits]) for each in encounters] == [
        ("Session 4", [(2, "Bog Lurker")]),
        ("Session 4 (2)", [(1, "Ogre")]),
        ("Session 4 (3)", [(3, "Wolf"), (1, "Ogre")]),
    ]


def test_improved_initiative_characters_and_encounters():
    stats = lurker.IMPROVED_INITIATIVE | {
        "Name": "Ana",
        "Player": "player",
        "Challenge": "5",
        "InitiativeModifier": 5,
    }
    combatant = {"StatBlock": lurker.IMPROVED_INITIATIVE, "Hidden": True, "Alias": ""}
    haul = read_import(
        json.dumps(
            {
                "PersistentCharacters.a": {"Name": "Ana", "CurrentHP": 20, "StatBlock": stats},
                "SavedEncounters.b": {"Name": "Fen", "Combatants": [combatant, combatant]},
                "Spells.c": {"Name": "Light"},
            }
        )
    )
    ((_, _, (ana,)),) = haul.parties
    assert (ana.side, ana.hp, ana.creature.level, ana.creature.xp, ana.creature.initiative) == (
        "party",
        20,
        5,
        0,
        6,
    )
    assert (haul.creatures, haul.failures) == ([ana.creature], [])
    assert [(each.count, each.hidden) for each in haul.encounters[0].recruits] == [(2, True)]


@pytest.mark.parametrize(
    "text",
    [
        lurker.PARTY,
        lurker.PARTY.replace(",", "\t"),
        "sep=;\nOur party;;;\n\n" + lurker.PARTY.replace(",", "; ").replace("\n", "\n;;;\n"),
        lurker.PARTY.replace("Name", "CHARACTER").replace("AC,", "Armour Class,").replace(",16,", ",16.0,"),
        lurker.PARTY + "Total,,6,31,54\n",
        "".join(f"| {line.replace(',', ' | ')} |\n|---|---|\n" for line in lurker.PARTY.splitlines()),
    ],
    ids=range(6),
)
def test_a_party_from_a_spreadsheet(text):
    haul = read_import(text, source="Night Watch.csv")
    ((name, rules, (ana, zoe)),) = haul.parties
    assert (name, rules.name, haul.failures) == ("Night Watch", "d20", [])
    assert (ana.side, ana.hp, ana.creature.hp, ana.creature.defence, ana.note) == (
        "party",
        24,
        30,
        16,
        "Player: Sam",
    )
    assert ana.creature.actions[0].steps == (a.Attack(5, damage=(a.DamagePart("1d8+3", "slashing"),)),)
    creature = zoe.creature
    assert (creature.name, creature.level, creature.initiative, zoe.initiative) == ("Zoë", 3, 3, None)
    assert (creature.attributes, creature.skills) == ({"dex": 17}, {"perception": 5})


def test_a_dodge_column_chooses_the_game_and_a_bad_row_is_named():
    haul = read_import("Name,Dodge,HP,Agility\nSefa,15,19,3\nPell,high,16,1\nNix,16,,4\n")
    ((_, rules, (sefa,)),) = haul.parties
    assert (rules.name, sefa.creature.attributes) == ("dodge", {"agility": 3})
    assert [each.place.split(",")[0] for each in haul.failures] == ["line 3", "line 4"]


def test_a_party_without_a_needed_column():
    assert "AC" in str(read_import("Name,HP\nAna,3").failures[0])


@pytest.mark.parametrize(
    "record",
    [
        {"ac": [{"special": "11 + PB"}], "hp": {"average": 9}},
        {"ac": [12], "hp": {"special": "5 + five times your level"}},
        {"armor_class": "11 + PB", "hit_points": 9},
        {"armor_class": [{"value": "11 + PB"}], "hit_points": 9},
        {"ability_scores": {}, "armor_class": 12, "hit_points": "5 per level"},
        {"AC": {"Value": 12}, "HP": {"Value": "5 x level"}},
        {"stats": [], "ac": 12, "hp": "30 (air) or 40 (land)"},
    ],
)
def test_a_formula_is_refused_in_every_format(record):
    haul = read_import(json.dumps(record | {"name": "Pet", "Name": "Pet"}))
    (failure,) = haul.failures
    assert (haul.creatures, "put one number in its place" in str(failure)) == ([], True)


@pytest.mark.parametrize(
    ("listed", "defence"),
    [
        ({"natural": 15, "armor": 17}, 17),
        ({"dex": 12, "spell": 15}, 12),
        ({"natural": 14, "condition": 11}, 14),
    ],
)
def test_5e_bits_armour_is_what_it_usually_wears(listed, defence):
    armour = [{"type": kind, "value": value} for kind, value in listed.items()]
    assert only({"name": "Smith", "armor_class": armour, "hit_points": 9}).defence == defence


@pytest.mark.parametrize(("name", "encoding"), [("Баба Яга", "cp1251"), ("Señor Bjørn", "cp1252")])
def test_names_in_old_code_pages(tmp_path, name, encoding):
    (tmp_path / "a.txt").write_text(lurker.FORMATS["text"].replace("Bog Lurker", name), encoding=encoding)
    assert read_files([tmp_path / "a.txt"], load_rules()).creatures[0].name == name
