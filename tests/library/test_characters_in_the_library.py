"""A player's character in the library or a file: its side, and its edition's spells."""

from tracker.formats.creatures import Troupe
from tracker.formats.recruits import RecruitForm
from tracker.formats.rule_sets import load_rules
from tracker.library.load import LIBRARY
from tracker.library.user_library import shelve
from tracker.model.creature import Creature


def read(rules, table):
    return RecruitForm(load_rules(rules), "foe").read(table, Troupe(LIBRARY))


def test_a_character_joins_the_party_unless_the_file_says_otherwise():
    shelve([Creature("Ilse", 16, 20, character=True)])
    assert read("d20", "Ilse").side == "party"
    turned = read("d20", {"name": "Ilse", "pc": False})
    assert read("d20", RecruitForm(load_rules("d20"), "foe").write(turned)).side == "foe"


def test_a_spell_that_one_edition_lacks_is_borrowed_from_the_other():
    caster = read("srd-5.1", {"name": "Ilse", "ac": 12, "hp": 9, "spells": "Sorcerous Burst"}).creature
    assert [action.name for action in caster.actions] == ["Sorcerous Burst"]


def test_a_character_casts_its_own_editions_spells():
    table = {"name": "Ilse", "ac": 12, "hp": 9, "wis": 16, "spells": "Cure Wounds"}
    assert read("d20", table).creature.actions[0].steps[0].dice == "2d8+3"
    assert read("d20", table | {"edition": "srd-5.1"}).creature.actions[0].steps[0].dice == "1d8+3"
