import msgspec
import pytest

from tracker.errors import Ambiguous, Refused
from tracker.formats.rule_sets import load_rules
from tracker.library.lookup import creature_names, exact_creature, find_creature
from tracker.library.user_library import forget, shelve
from tracker.model import action as a
from tracker.model.creature import Creature, Trait
from tracker.model.element import Modifier

D20, DODGE = load_rules("d20"), load_rules("dodge")


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("goblin", "Goblin"),  # only the older edition has it, and the newer has three that begin so
        ("  GOBLIN   warrior ", "Goblin Warrior"),
        ("goblin w", "Goblin Warrior"),
        ("gob war", "Goblin Warrior"),
        ("adult red", "Adult Red Dragon"),
        ("goblins", "Goblin"),
        ("wolves", "Wolf"),
        ("harpies", "Harpy"),
        ("Werewolf, Hybrid Form", "Werewolf"),
        ("vampire (bat form)", "Vampire"),
        ("Rat, Giant", "Giant Rat"),
        ("Elf, Drow", "Drow"),
        ("Gnome, Deep (Svirfneblin)", "Deep Gnome (Svirfneblin)"),
        ("svirfneblin", "Deep Gnome (Svirfneblin)"),
    ],
)
def test_names_as_they_are_typed(typed, name):
    assert find_creature(D20, typed).name == name


def test_each_rule_set_gets_its_own_edition():
    assert [find_creature(load_rules(each), "ogre").hp for each in ("srd-5.1", "srd-5.2", "d20")] == [
        59,
        68,
        68,
    ]
    assert exact_creature(load_rules("srd-5.2"), "goblin") is None
    assert exact_creature(DODGE, "ogre") is None
    assert creature_names(D20).count("Ogre") == 1


def test_a_prefix_is_not_exact():
    assert exact_creature(D20, "goblin w") is None


def test_an_ambiguous_name_lists_the_candidates_and_a_typo_gets_a_suggestion():
    with pytest.raises(Ambiguous, match="Goblin, Goblin Boss, Goblin Minion or Goblin Warrior"):
        find_creature(D20, "gob")
    with pytest.raises(Refused, match='Did you mean "Goblin"'):
        find_creature(D20, "gobiln")
    for nothing in ("", " ", "s" * 5000):
        with pytest.raises(Refused, match="There is no creature"):
            find_creature(D20, nothing)


def test_the_users_creature_comes_first_as_soon_as_it_is_there():
    assert find_creature(D20, "ogre").hp == 68
    shelve([Creature("OGRE", 9, 99), Creature("Fée Noire", 14, 8)])
    assert find_creature(D20, "ogre").hp == 99
    assert exact_creature(D20, "fee noire").name == "Fée Noire"
    forget("ogre")
    assert find_creature(D20, "ogre").hp == 68


def test_a_fifth_edition_creature_joins_dodge_in_its_words():
    held = a.AddEffect("paralyzed", a.Duration(save="con", dc=12))
    sting = a.Attack(5, hit=(a.Save("con", 12, failure=(held,)),))
    hex_bolt = a.Attack(attribute="cha")
    shelve(
        [
            Creature(
                "Hag",
                15,
                40,
                attributes={"str": 9, "dex": 14, "con": 18, "int": 10, "wis": 13, "cha": 16},
                saves={"str": 1, "int": 2, "wis": 3},
                proficient=("dex", "stealth"),
                casting="cha",
                traits=(Trait("Evasion", elements=(Modifier("evasion", only=("dex",)),)),),
                actions=(a.Action("Sting", (sting,)), a.Action("Bolt", (hex_bolt,))),
            )
        ]
    )
    hag = find_creature(DODGE, "hag")
    assert hag.attributes == {
        "strength": -1,
        "agility": 2,
        "endurance": 4,
        "intelligence": 0,
        "perception": 1,
    }
    assert hag.saves == {"fortitude": 4, "sense": 3}
    assert hag.proficient == ("reflex", "stealth")
    assert (hag.casting, hag.spell_dc, hag.spell_attack) == ("", 13, 5)
    assert hag.traits[0].elements[0].only == ("reflex",)
    save = hag.actions[0].steps[0].hit[0]
    assert (save.save, save.failure[0].duration.save) == ("fortitude", "fortitude")
    assert hag.actions[1].steps == (a.Attack(5),)


def test_a_game_built_on_dodge_can_run_every_bundled_monster():
    rules = msgspec.structs.replace(DODGE, libraries=("srd-5.2", "srd-5.1"))
    for name in creature_names(rules):
        assert find_creature(rules, name).attributes.keys() <= rules.attributes.keys()


def test_a_creature_that_the_rules_cannot_run_is_refused_with_the_reason():
    shelve([Creature("Odd", 10, 10, actions=(a.Action("Gaze", (a.Save("sense", 12),)),))])
    assert find_creature(DODGE, "odd").name == "Odd"
    with pytest.raises(Refused, match=r'Odd does not fit the d20 rules \(Gaze\): "sense" is not a save'):
        exact_creature(D20, "odd")
