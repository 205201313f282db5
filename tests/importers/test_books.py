"""The GM's own books: spells that we lack, and the source of what we bundle."""

import json

import pytest

from tests.importers.written import TOP, doubts
from tracker.formats.rule_sets import load_rules
from tracker.importers import read_files, store_import
from tracker.importers.bundled import FINGERPRINTS
from tracker.library.books import books_path
from tracker.library.catalogue import bundled_catalogue
from tracker.library.lookup import find_creature
from tracker.library.search import search
from tracker.library.spells import find_spell
from tracker.library.user_library import shelf
from tracker.model.creature import Creature
from tracker.wording.search_results import match_lines

CASTER = Creature("Witch", 10, 9, level=5, attributes={"wis": 16}, casting="wis", spell_dc=14, spell_attack=6)
HAIL = (
    "Each creature in a 15-foot cone must make a Dexterity saving throw. A creature takes 3d8 cold damage"
    " on a failed save, or half as much damage on a successful one."
)
HIGHER = "At Higher Levels. The damage increases by 1d8 for each slot level above 2nd."
OPEN5E = {"name": "Fen Hail", "level": 2, "school": "Evocation", "casting_time": "1 action", "desc": HAIL}
SPELLS = {
    "open5e": json.dumps({"results": [OPEN5E | {"level": "2nd-level", "higher_level": HIGHER}]}),
    "5e-bits": json.dumps(
        [OPEN5E | {"school": {"name": "Evocation"}, "desc": [HAIL], "higher_level": [HIGHER]}]
    ),
    "5etools": json.dumps(
        {"spell": [{"name": "Fen Hail", "level": 2, "school": "V", "time": [{}], "entries": [HAIL, HIGHER]}]}
    ),
    "fight club": "<compendium><spell><name>Fen Hail</name><level>2</level><school>EV</school>"
    f"<text>{HAIL}</text><text>{HIGHER}</text><text>Source: The Fens</text></spell>"
    "<spell><name>Fireball</name><classes>Witch</classes></spell></compendium>",
    "text": "Fen Hail\n2nd-level evocation\nCasting Time: 1 action\nRange: Self\nComponents: V\n"
    f"Duration: Instantaneous\n{HAIL}\n{HIGHER}",
}
# The figures of the 2014 ogre, in words of our own.
OGRE = """Ogre
Large giant, chaotic evil
Armor Class 11
Hit Points 59 (7d10 + 21)
Speed 40 ft.
STR DEX CON INT WIS CHA
19 8 16 5 7 7
Challenge 2
Actions
Greatclub. +6 to hit, reach 5 ft. Hit: 2d8+4 bludgeoning damage.
Javelin. Melee or Ranged Attack: +6 to hit, reach 5 ft. or range 30/120 ft. Hit: 2d6+4 piercing damage.
"""


@pytest.fixture
def bring(tmp_path):
    def bring(text, rules="srd-5.1", **options):
        (tmp_path / "book.txt").write_text(text)
        result = read_files([tmp_path / "book.txt"], load_rules(rules), spells_alone=True)
        assert not result.failures
        return result, store_import(result, **options)

    return bring


def lookup(name, rules="srd-5.1"):
    game = load_rules(rules)
    return "\n".join("".join(text for text, _ in line) for line in match_lines(game, search(game, name)[0]))


@pytest.mark.parametrize("form", SPELLS)
def test_a_spell_that_we_lack_can_be_cast_and_read(bring, form):
    result, stored = bring(SPELLS[form])
    assert (stored.spells, doubts(result)) == (["Fen Hail"], [])
    save = find_spell(load_rules(), "fen hail", CASTER, slot=3).steps[0]
    assert (save.save, save.dc, save.half, save.damage[0].dice) == ("dex", 14, True, "4d8")
    assert HAIL in lookup("fen hail")


def test_an_attack_cantrip_grows_and_healing_adds_the_modifier(bring):
    spark = (
        "Make a ranged spell attack against a creature. On a hit, the target takes 1d8 fire damage."
        " This spell's damage increases by 1d8 when you reach 5th level."
    )
    salve = "A creature you touch regains hit points equal to 1d6 + your spellcasting ability modifier."
    bring(
        json.dumps(
            [OPEN5E | {"name": "Spark", "level": 0, "desc": spark}, OPEN5E | {"name": "Salve", "desc": salve}]
        )
    )
    attack = find_spell(load_rules(), "spark", CASTER).steps[0]
    assert (attack.bonus, attack.damage[0].dice) == (6, "2d8")
    assert find_spell(load_rules(), "salve", CASTER).steps[0].dice == "1d6+3"


def test_a_spell_that_acts_later_rolls_nothing_when_cast(bring):
    later = (
        "When a creature enters the mist, it must succeed on a Wisdom saving throw or take 2d6 cold damage."
    )
    result, _ = bring(json.dumps(OPEN5E | {"desc": later}))
    assert [type(step).__name__ for step in find_spell(load_rules(), "fen hail", CASTER).steps] == ["Note"]
    assert "2d6" in doubts(result)[0]


def test_a_monster_casts_a_spell_of_the_same_book(bring):
    result, _ = bring(
        f"{SPELLS['text']}\nBeasts\n{TOP}Spellcasting. Its spell save DC 12.\nAt will: fen hail"
    )
    assert result.creatures[0].actions_by_name["Fen Hail"].steps[0].dc == 12


def test_a_bundled_spell_goes_on_running_and_shows_the_wording(bring):
    before = find_spell(load_rules("srd-5.1"), "fireball", CASTER)
    result, stored = bring(json.dumps(OPEN5E | {"name": "Fireball"}))
    assert (stored.worded, find_spell(load_rules("srd-5.1"), "fireball", CASTER)) == (["Fireball"], before)
    assert HAIL in lookup("fireball")
    assert "yours has 3d8" in doubts(result)[0]


def test_another_spell_of_one_name_is_replaced_only_when_asked(bring):
    bring(SPELLS["text"])
    assert bring(SPELLS["text"].replace("3d8", "5d8"))[1].left_alone == ["Fen Hail"]
    bring(SPELLS["text"].replace("3d8", "5d8"), replace=True)
    assert find_spell(load_rules(), "fen hail", CASTER).steps[0].damage[0].dice == "5d8"


def test_a_damaged_line_costs_only_itself_and_is_kept(bring):
    bring(SPELLS["text"])
    books_path().write_bytes(b"junk\n" + books_path().read_bytes())
    bring(OGRE)
    assert HAIL in lookup("fen hail")
    assert b"junk" in books_path().read_bytes()


def test_the_source_of_a_bundled_monster_adds_only_its_wording(bring):
    before = find_creature(load_rules("srd-5.1"), "ogre")
    assert bring(OGRE)[1].worded == ["Ogre"]
    assert (find_creature(load_rules("srd-5.1"), "ogre"), shelf()) == (before, {})
    assert "Greatclub. +6 to hit" in lookup("ogre")
    assert "Greatclub. +6 to hit" not in lookup("ogre", "srd-5.2")


def test_the_edition_that_was_imported_is_the_one_that_joins(bring):
    before = find_creature(load_rules("srd-5.1"), "ogre")
    bring(OGRE, "srd-5.2")
    assert find_creature(load_rules("srd-5.2"), "ogre") == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Points 59", "Points 60"),
        ("2d8+4", "3d8+4"),
        ("Greatclub. +6", "Greatclub. +7"),
        ("bludgeoning", "fire"),
        ("Actions", "Smelly. It reeks.\nActions"),
        ("Javelin.", "Javelin (Recharge 6)."),
        ("piercing damage.", "piercing damage. The target is knocked prone."),
        ("piercing damage.", "piercing damage. At dusk the wound deals 1d4."),
    ],
)
def test_a_changed_monster_is_the_gms(bring, old, new):
    bring(OGRE.replace(old, new))
    assert find_creature(load_rules("srd-5.1"), "ogre").source == "book.txt"


def test_the_report_says_how_a_changed_monster_differs(bring):
    result, _ = bring(OGRE.replace("Points 59", "Points 60"))
    assert "(60 hp, no 59 hp)" in result.notes[0].text


def test_a_source_is_known_however_it_words_what_ours_runs(bring):
    reworded = OGRE.replace("Hit: 2d8+4", "Whoever it strikes is the worse by 2d8+4")
    assert bring(reworded)[1].worded == ["Ogre"]


@pytest.mark.parametrize("library", ["srd-5.1", "srd-5.2"])
def test_every_bundled_monster_has_a_fingerprint(library):
    assert json.loads(FINGERPRINTS.read_bytes())[library].keys() == bundled_catalogue(library).keys()


# The figures of the 2014 ankheg, in words of our own.
ANKHEG = """Ankheg
Large monstrosity, unaligned
Armor Class 14
Hit Points 50
Actions
Bite. +5 to hit, reach 5 ft. Hit: 2d6+3 slashing damage plus 1d6 acid damage. Its prey is grappled (DC 13).
"""


def test_a_changed_monster_keeps_our_workings_for_what_it_did_not_change(bring):
    ours = find_creature(load_rules("srd-5.1"), "ankheg").actions_by_name["Bite"]
    result, _ = bring(ANKHEG)
    [mine] = result.creatures
    assert (mine.hp, [action.steps for action in mine.actions]) == (50, [ours.steps])
    assert "Its prey" in mine.actions[0].text


def test_a_changed_action_is_read_anew(bring):
    attack = bring(ANKHEG.replace("2d6+3", "3d6+3"))[0].creatures[0].actions[0].steps[0]
    assert (attack.damage[0].dice, attack.elements) == ("3d6+3", ())
