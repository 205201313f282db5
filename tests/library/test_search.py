import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.errors import Refused
from tracker.formats.rule_sets import load_rules
from tracker.library.search import search
from tracker.library.user_library import shelve
from tracker.model.creature import Creature

D20 = load_rules("d20")
OWN = msgspec.structs.replace(D20, libraries=())


@pytest.fixture
def menagerie():
    shelve(
        Creature(name, 10, 10, size=size, type=kind, challenge=challenge)
        for name, size, kind, challenge in [
            ("Goblin", "Small", "humanoid (goblinoid)", "1/4"),
            ("Goblin Boss", "Small", "humanoid (goblinoid)", "1"),
            ("Hobgoblin", "Medium", "humanoid (goblinoid)", "1/2"),
            ("Bugbear", "Medium", "humanoid (goblinoid)", "1"),
            ("Young Red Dragon", "Large", "dragon", "10"),
            ("Adult Red Dragon", "Huge", "dragon", "17"),
            ("Wyvern", "Large", "dragon", "6"),
            ("Will-o'-Wisp", "Tiny", "undead", "2"),
            ("Crab", "Tiny", "beast", "0"),
            ("Wolf", "Medium", "beast", "1/4"),
            ("Nameless", "", "", ""),
        ]
    )


def names(rules, query, **how):
    return [match.name for match in search(rules, query, **how)]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("goblin", "Goblin, Goblin Boss, Bugbear, Hobgoblin"),
        ("gobiln", "Goblin, Goblin Boss, Bugbear, Hobgoblin"),
        ("boss gob", "Goblin Boss"),
        ("wolves", "Wolf"),
        ("WYVREN", "Wyvern"),
        ("will o wisp", "Will-o'-Wisp"),
        ("undead", "Will-o'-Wisp"),
        ("undaed", "Will-o'-Wisp"),
        ("tiny beast", "Crab"),
        ("dragon", "Adult Red Dragon, Young Red Dragon, Wyvern"),
        ("dragon cr 5-10", "Wyvern, Young Red Dragon"),
        ("CR 10 – 5 dragons", "Wyvern, Young Red Dragon"),
        ("cr 1/4", "Goblin, Wolf"),
        ("cr0.25", "Goblin, Wolf"),
        ("cr 0", "Crab"),
        ("cr 1/4 to 1/2", "Goblin, Wolf, Hobgoblin"),
        ("cr 10+", "Young Red Dragon, Adult Red Dragon"),
        ("cr 10-", "Young Red Dragon, Adult Red Dragon"),
        ("cr >10", "Adult Red Dragon"),
        ("cr <= 1/4", "Crab, Goblin, Wolf"),
        ("beast cr", "Crab, Wolf"),
        ("cra", "Crab"),
        ("level 1", "Nameless"),
        ("undead cr 3", ""),
        ("xyzzy", ""),
        ("?!", ""),
    ],
)
def test_queries(menagerie, query, found):
    assert ", ".join(names(OWN, query)) == found


def test_an_empty_query_lists_the_creatures_and_notices_a_new_one(menagerie):
    assert len(search(OWN, "")) == 11
    shelve([Creature("Aardvark", 10, 4)])
    assert names(OWN, " ")[0] == "Aardvark"


def test_spells_are_found_by_name_school_and_level():
    assert names(D20, "fierball") == ["Fireball", "Delayed Blast Fireball"]
    assert names(load_rules("srd-5.1"), "necromancy cantrip") == ["Chill Touch", "Spare the Dying"]
    assert names(D20, "evocation level 9") == ["Meteor Swarm"]
    assert "Fireball" not in names(D20, "fire", spells=False)


def test_every_name_finds_itself_first():
    for match in search(D20, "")[::7] + search(D20, "spell")[::7]:
        assert names(D20, match.name)[0] == match.name


def test_a_query_past_the_limit_is_refused():
    with pytest.raises(Refused, match="at most 200"):
        search(D20, "a" * 201)


@given(st.lists(st.sampled_from([*"01/.-+<=é", " ", "cr", "level", "to", "orc"])))
def test_a_half_typed_query_lists_nothing_twice(pieces):
    found = [(match.name, match.kind) for match in search(load_rules("srd-5.2"), "".join(pieces)[:200])]
    assert len(found) == len(set(found))


def test_a_form_of_a_shapechanger_finds_the_whole_creature():
    assert search(load_rules("srd-5.1"), "Wererat, Rat Form")[0].name == "Wererat"
