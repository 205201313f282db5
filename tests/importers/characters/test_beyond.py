"""D&D Beyond's JSON, whose figures must be worked out."""

import msgspec
import pytest

from tests.importers.characters.sheets import (
    ACCOUNT,
    armour,
    beyond,
    beyond_class,
    beyond_fighter,
    feature,
    imported,
    item,
    line,
    modifier,
    totals,
    weapon,
)
from tracker.formats.rule_sets import load_rules
from tracker.rules.d20.stat_bonuses import casting_of

BARBARIAN = beyond_class("Barbarian", 2, 12, feature(1, "Unarmored Defense"))
MONK = beyond_class("Monk", 2, 8, feature(2, "Unarmored Defense"), first=False)
BY_CON = modifier("set", "unarmored-armor-class", of=1, statId=3)
BY_WIS = modifier("set", "unarmored-armor-class", of=2, statId=5)
SCALES = modifier("set", "unarmored-armor-class", 3)
SHELL = [modifier("set", "unarmored-armor-class", 7), modifier("ignore", "unarmored-dex-ac-bonus")]
SHIELD, LEATHER = armour("Shield", 2, 4), armour("Leather", 11, 1)
BRACERS = item("Bracers", modifier("bonus", "unarmored-armor-class", 2), canAttune=True)
PLUS_ONE = modifier("bonus", "armor-class", 1)


@pytest.mark.parametrize(
    ("of_class", "of_race", "inventory", "expected"),
    [  # Dexterity +3, Constitution +2, Wisdom +4
        ([BY_CON], [], [SHIELD], 17),
        ([BY_CON], [], [LEATHER], 14),  # armour ends it, though it was better
        ([BY_CON, BY_WIS], [], [], 17),  # the better one, never both
        ([BY_WIS], [], [SHIELD], 15),  # a monk's ends with a shield
        ([], [SCALES], [LEATHER], 16),  # natural armour holds under a worse suit
        ([BY_CON], SHELL, [SHIELD], 19),
        ([], [], [armour("Half Plate", 15, 2, PLUS_ONE)], 18),
        ([], [], [armour("Plate", 18, 3, PLUS_ONE, equipped=False), LEATHER], 14),
        ([modifier("bonus", "armored-armor-class", 1)], [], [armour("Plate", 18, 3), SHIELD], 21),
        ([modifier("bonus", "armored-armor-class", 1)], [], [SHIELD], 15),
        ([], [], [BRACERS], 15),
        ([], [], [BRACERS, SHIELD], 15),
        ([], [], [item("Ring", PLUS_ONE, canAttune=True, attuned=False)], 13),
    ],
)
def test_armour_class(of_class, of_race, inventory, expected):
    record = beyond(
        BARBARIAN,
        MONK,
        scores=(10, 16, 14, 10, 18, 10),
        modifiers={"class": of_class, "race": of_race},
        inventory=inventory,
    )
    assert imported(record).creature.defence == expected


def test_an_item_that_sets_a_score_changes_all_that_follows_from_it():
    amulet = item("Amulet", modifier("set", "constitution-score", 19), canAttune=True)
    gauntlets = item("Gauntlets", modifier("set", "strength-score", 15), canAttune=True)
    character = imported(beyond_fighter(inventory=[amulet, gauntlets]))
    assert (character.creature.attributes["con"], character.creature.attributes["str"]) == (19, 16)
    assert (character.creature.hp, totals(character)["con"]) == (10 + 4 * 6 + 5 * 4, 7)


def test_fixed_hit_points_ignore_a_stale_base_and_rolled_ones_use_it():
    assert imported(beyond_fighter(baseHitPoints=10)).creature.hp == 44
    assert imported(beyond_fighter(baseHitPoints=41, preferences={"hitPointType": 2})).creature.hp == 51
    assert imported(beyond_fighter(overrideHitPoints=60, bonusHitPoints=5, removedHitPoints=7))[1:3] == (
        "Human Fighter 5 (Champion)",
        53,
    )


def test_a_classs_hit_point_bonus_counts_only_its_own_levels():
    sorcerer = beyond_class(
        "Sorcerer", 3, 6, feature(3, "Draconic Resilience"), first=False, subclass="Draconic Bloodline"
    )
    per_level = {
        "class": [modifier("bonus", "hit-points-per-level", 1, of=3)],
        "feat": [modifier("bonus", "hit-points-per-level", 2)],
    }
    assert imported(beyond(BARBARIAN, sorcerer, modifiers=per_level)).creature.hp == 30 + 5 * 2 + 3 + 5 * 2


def test_a_later_class_brings_no_saves():
    saves = [
        modifier("proficiency", "strength-saving-throws", of=1, availableToMulticlass=False),
        modifier("proficiency", "dexterity-saving-throws", of=2, availableToMulticlass=False),
    ]
    rolled = totals(imported(beyond(MONK, BARBARIAN, modifiers={"class": saves})))
    assert (rolled["str"], rolled["dex"]) == (5, 2)


def test_expertise_and_half_proficiency_are_counted_once():
    training = [
        modifier("proficiency", "stealth"),
        modifier("expertise", "stealth"),
        modifier("proficiency", "history"),
    ]
    training += [modifier("half-proficiency", "ability-checks"), modifier("half-proficiency", "initiative")]
    rolled = totals(imported(beyond(beyond_class("Bard", 5, 8, casts=6), modifiers={"class": training})))
    assert [rolled[name] for name in ("stealth", "history", "athletics", "initiative")] == [8, 3, 4, 3]


def test_an_item_raises_the_dc_of_its_class_alone():
    def rod(whose):
        return item("Rod", modifier("bonus", f"{whose}-spell-save-dc", 2), canAttune=True)

    for whose, dc in (("wizard", 17), ("warlock", 15)):
        record = beyond(
            beyond_class("Wizard", 5, 6, casts=4), scores=(8, 10, 10, 18, 10, 10), inventory=[rod(whose)]
        )
        casting = casting_of(load_rules(), imported(record).creature)
        assert (casting.attack, casting.dc) == (7, dc)


def test_a_feature_that_is_switched_on_in_the_figures_does_not_add_again():
    sorcerer = beyond_class("Sorcerer", 1, 6, feature(4, "Innate Sorcery"), casts=6)
    sorcerer["definition"]["sources"] = [{"sourceId": 145}]
    character = imported(
        beyond(
            sorcerer,
            scores=(8, 10, 10, 10, 10, 16),
            modifiers={"class": [modifier("bonus", "sorcerer-spell-save-dc", 1, of=41)]},
            options={"class": [feature(41, "Activate Innate Sorcery") | {"componentId": 4}]},
        )
    )
    assert character.creature.spell_dc == 14
    assert "Innate Sorcery (switched on)" in character.as_text
    assert "Innate Sorcery" not in character.creature.actions_by_name
    assert any("switched on" in doubt for doubt in character.doubts)


def test_a_fighting_style_is_counted_once_with_or_without_an_items_bonus():
    assert "Longbow +7 1d8+2 piercing" in line(imported(beyond_fighter()))
    record = beyond_fighter()
    record["data"]["inventory"] += [
        item("Bracers", modifier("damage", "longbow", 2), modifier("bonus", "ranged-attacks", 1))
    ]
    assert "Longbow +8 1d8+4 piercing" in line(imported(record))


def test_a_magic_weapons_dice_are_added_unless_they_have_a_condition():
    riders = [
        modifier("bonus", "magic", 1),
        modifier("damage", "cold", dice={"diceString": "1d6"}),
        modifier("damage", "fire", dice={"diceString": "2d6"}, restriction="While ablaze"),
    ]
    character = imported(
        beyond_fighter(inventory=[weapon("Rime", "Greatsword", "2d6", "Slashing", *riders, magic=True)])
    )
    assert "Rime +7 2d6+4 slashing + 1d6 cold" in line(character)
    assert character.doubts == ['Rime: 2d6 fire is not added, as it says "While ablaze".']


def test_a_class_that_we_lack_keeps_its_slots_texts_and_uses():
    tinker = beyond_class(
        "Tinker", 5, 8, feature(5, "Spark"), feature(6, "Great Work", 9), casts=4, divisor=2
    )
    spark = {"name": "Spark", "componentId": 5, "snippet": "A spark.", "activation": {"activationType": 4}}
    spark["limitedUse"] = {"resetType": 1, "maxUses": 0, "useProficiencyBonus": True}
    spells = [
        {"definition": {"name": name, "level": 1, "description": "<p>Words.</p>"}}
        for name in ("Bless", "Cog Storm")
    ]
    character = imported(beyond(tinker, actions={"class": [spark]}, classSpells=[{"spells": spells}]))
    creature, action = character.creature, character.creature.actions_by_name["Spark"]
    assert (creature.level, creature.slots) == (5, (4, 2))
    assert (action.uses, action.per, action.kind, action.steps[0].text) == (3, "rest", "reaction", "A spark.")
    assert character.as_text == ["Cog Storm", "Spark"]
    assert creature.actions_by_name["Bless"].concentration
    assert character.doubts == ["The tracker lacks the class Tinker: its features are text."]


def test_accounts_ids_and_links_are_dropped():
    character = imported(beyond_fighter(feats=[feature(9, "Moss Walk")]))
    stored = msgspec.json.encode(character).decode()
    assert "What Moss Walk does" in stored
    assert not [secret for secret in (ACCOUNT, "90817263", "example.invalid") if secret in stored]


def test_a_weapon_that_a_feature_or_the_player_makes_its_own():
    monk = beyond_class(
        "Monk", 5, 8, feature(8, "Martial Arts") | {"levelScale": {"dice": {"diceString": "1d6"}}}
    )
    record = beyond(
        monk,
        scores=(10, 16, 10, 10, 10, 10),
        modifiers={"class": [modifier("monk-weapon", "whip")]},
        inventory=[weapon("Whip", "Whip", "1d4", "Slashing", baseItemId=33)],
        characterValues=[{"typeId": 33, "value": 3, "valueId": "33"}],
    )
    assert "Whip +6 1d6+3 slashing" in line(imported(record))


def trimmed(name, kind="", value=0, damage=None):
    return {
        "equipped": True,
        "definition": {"name": name, "type": kind, "armorClass": value, "damage": damage},
    }


@pytest.mark.parametrize(
    ("suit", "value", "expected"),
    [
        ("Studded Leather", 12, 12 + 4),
        ("Hide", 12, 12 + 2),
        ("Half Plate, +1", 15, 16 + 2),
        ("Plate", 18, 18),
    ],
)
def test_a_trimmed_files_gear_goes_by_its_names(suit, value, expected):
    gear = [
        trimmed(suit, value=value),
        trimmed("Shield", value=2),
        trimmed("Stinger, +1", "Rapier", damage={"diceString": "1d8"}),
        trimmed("Mace", "Mace", damage={"diceString": "1d6"}),
        trimmed("Chakram", damage={"diceString": "1d6"}),
    ]
    given = {
        "item": [modifier("set", "constitution-score", 19)],
        "class": [modifier("proficiency", "martial-weapons")],
    }
    character = imported(beyond_fighter(inventory=gear, modifiers=given, scores=(10, 18, 14, 10, 10, 10)))
    assert character.creature.defence == expected + 2
    assert "Stinger, +1 +8 1d8+5 piercing; Mace +0 1d6 bludgeoning" in line(character)
    assert "Chakram is not among" in character.doubts[0]
    assert "What its magic items give is not applied: constitution score 19." in character.doubts


def test_an_older_species_does_not_get_the_traits_of_its_classs_edition():
    fighter = beyond_class("Fighter", 1, 10)
    fighter["definition"]["sources"] = [{"sourceId": 145}]
    race = {"fullName": "Human", "sources": [{"sourceId": 2}], "racialTraits": [feature(4, "Languages")]}
    character = imported(beyond(fighter, race=race))
    assert "Resourceful" not in {trait.name for trait in character.creature.traits}
    assert "another edition" in character.doubts[0]


def test_the_breath_of_a_dragonborn_that_we_lack_keeps_its_text_and_uses():
    race = {"fullName": "Gem Dragonborn", "racialTraits": [feature(4, "Breath Weapon")]}
    breath = {"name": "Breath Weapon (Force)", "componentId": 4, "limitedUse": {"maxUses": 3}}
    character = imported(beyond_fighter(race=race, actions={"race": [breath]}))
    assert character.creature.actions_by_name["Breath Weapon (Force)"].uses == 3


def test_what_an_item_adds_to_unarmed_strikes_counts():
    more = (modifier("bonus", "unarmed-attacks", 1), modifier("damage", "unarmed-attacks", 1))
    assert "Unarmed Strike +7 5 bludgeoning" in line(
        imported(beyond_fighter(inventory=[item("Wraps", *more)]))
    )


def test_extra_damage_without_an_amount_is_none():
    club = weapon("Club", "Club", "1d4", "Bludgeoning", modifier("damage", "radiant"))
    assert line(imported(beyond_fighter(inventory=[club]))).endswith("Club +6 1d4+3 bludgeoning")


def test_a_file_without_an_edition_says_which_it_is_taken_for():
    mastery = {"feat": [modifier("weapon-mastery", "sap-longsword")]}
    character = imported(beyond(beyond_class("Fighter", 1, 10), modifiers=mastery))
    assert (character.creature.build.edition, "one of 2024" in character.doubts[0]) == ("srd-5.2", True)


def test_another_subclasss_feature_is_not_taken_for_ours_of_that_name():
    cleric = beyond_class("Cleric", 8, 8, feature(5, "Divine Strike"), subclass="Kiln Domain")
    assert "Divine Strike" in imported(beyond(cleric)).as_text
