"""Foundry's characters, old and new."""

import json

import pytest

from tests.importers.characters.sheets import effect, foundry, foundry_class, imported, line, thing, totals
from tracker.importers import read_import
from tracker.importers.characters.foundry_formulas import worked_out
from tracker.model.element import Degree, Modifier

FIGHTER = foundry_class("Fighter", ["max", "avg", 3], "d10")
PLATE = thing("equipment", "Plate", equipped=True, type={"value": "heavy"}, armor={"value": 18})
SCALE = thing("equipment", "Scale", equipped=True, type={"value": "medium"}, armor={"value": 14, "dex": 1})
SHIELD = thing("equipment", "Shield", equipped=True, type={"value": "shield"}, armor={"value": 2})
ENCHANTED = effect("+1", "system.armor.magicalBonus", "1", 4, type="enchantment", origin="Item.x")


def ring(**more):
    return thing(
        "equipment",
        "Ring",
        effect("Ring", "system.attributes.ac.bonus", "+1"),
        equipped=True,
        attunement="required",
        **more,
    )


def bow(*effects):
    damage = {"base": {"number": 1, "denomination": 8, "types": ["piercing"]}}
    kind = {"value": "martialR", "baseItem": "longbow"}
    return thing(
        "weapon", "Longbow", *effects, type=kind, damage=damage, activities={"a": {"type": "attack"}}
    )


@pytest.mark.parametrize(
    ("ac", "items", "expected"),
    [
        (None, [], 12),
        (None, [PLATE, SHIELD | {"effects": [ENCHANTED]}], 21),
        (None, [SCALE, ring(attuned=True)], 16),
        (None, [SCALE, ring(attuned=False)], 15),
        ({"calc": "unarmoredBarb"}, [SHIELD], 16),
        ({"calc": "custom", "formula": "max(13, 10 + @abilities.str.mod * 2) + @attributes.ac.dex"}, [], 18),
        ({"calc": "natural", "flat": 17}, [SHIELD], 19),
        ({"calc": "flat", "flat": 11}, [PLATE], 11),
        (None, [thing("feat", "Hide", effect("Hide", "system.attributes.ac.calc", "draconic", 5))], 15),
    ],
)
def test_armour_class(ac, items, expected):
    assert imported(foundry(FIGHTER, *items, ac=ac)).creature.defence == expected


def test_a_formula_that_cannot_be_worked_out_is_reported():
    character = imported(foundry(FIGHTER, ac={"calc": "custom", "formula": "10 + @flags.luck"}))
    assert 'Its AC: "10 + @flags.luck" could not be worked out, and is left out.' in character.doubts


@pytest.mark.parametrize(
    "formula", ["9**9**9", "open(1)", "1/0", "(" * 140 + "1", "1d6*2", "1e999", "floor(1e999)"]
)
def test_a_formula_is_only_arithmetic(formula):
    assert worked_out(formula, lambda _: None) is None


def test_a_null_maximum_comes_from_the_rolls_and_a_stated_one_wins():
    tough = thing("feat", "Hardy", effect("Hardy", "system.attributes.hp.bonuses.level", "2"))
    assert imported(foundry(FIGHTER, tough)).creature.hp == 10 + 6 + 3 + 3 * 2 + 3 * 2
    assert imported(foundry(FIGHTER, tough, hp={"max": 40, "value": 12})).creature.hp == 40


def test_training_and_a_fighting_style_are_counted_once():
    archery = thing("feat", "Archery", effect("Archery", "system.bonuses.rwak.attack", "2"))
    character = imported(
        foundry(
            FIGHTER, archery, bow(effect("+1", "system.magicalBonus", "1", 4, type="enchantment", origin="x"))
        )
    )
    assert "Longbow +7 1d8+3 piercing" in line(character)
    assert [totals(character)[name] for name in ("athletics", "stealth", "str", "dex")] == [7, 3, 5, 2]


def test_a_passing_effect_is_left_out_and_named():
    faith = effect("Shield of Faith", "system.attributes.ac.bonus", "2", duration={"seconds": 600})
    character = imported(foundry(FIGHTER) | {"effects": [faith]})
    assert character.creature.defence == 12
    assert "Shield of Faith is on it in Foundry for now, and is left out." in character.doubts


def test_an_old_actor():
    damage = {"parts": [["1d8 + @mod + 1", "slashing"]]}
    sword = thing(
        "weapon",
        "Longsword",
        weaponType="martialM",
        actionType="mwak",
        proficient=True,
        damage=damage,
        attackBonus=1,
    )
    cloak = thing("equipment", "Cloak", effect("Cloak", "data.bonuses.abilities.save", "1"), equipped=True)
    record = foundry(
        thing("class", "Fighter", levels=5, subclass="Champion"),
        sword,
        cloak,
        ac={"value": 17},
        hp={"max": 47},
    )
    record["effects"] = [
        cloak["effects"][0] | {"origin": f"Actor.a.Item.{cloak['_id']}"}
    ]  # its copy on the actor
    character = imported(json.loads(json.dumps(record).replace('"system"', '"data"')))
    assert line(character) == (
        "Tobin: Fighter 5 (Champion); AC 17; 47 hp; init +2; "
        "saves Str +7 Dex +3 Con +6 Int +1 Wis +2 Cha +0; Longsword +7 1d8+4 slashing"
    )


def test_the_sheets_uses_win_and_only_prepared_spells_come():
    cleric = foundry_class(
        "Cleric", ["max", "avg"], "d8", spellcasting={"progression": "full", "ability": "wis"}
    )
    spells = [
        thing("spell", name, level=1, method="spell", prepared=ready)
        for name, ready in (("Bless", 1), ("Bane", 0))
    ]
    character = imported(
        foundry(
            cleric,
            thing("feat", "Channel Divinity", uses={"max": "@prof + 1"}),
            *spells,
            saves=("wis", "cha"),
        )
    )
    assert {"Bless", "Bane"} & character.creature.actions_by_name.keys() == {"Bless"}
    assert character.doubts == ["Channel Divinity has the sheet's 3 uses, where ours has 1."]


def test_a_lineage_is_found_among_the_features():
    record = foundry(
        foundry_class("Fighter", ["max"], "d10", source={"rules": "2024"}),
        thing("race", "Elf"),
        thing("feat", "Elven Lineage, Drow"),
    )
    assert imported(record).creature.build.species == "Drow"


def test_an_older_species_does_not_take_a_newer_ones_lineage():
    record = foundry(FIGHTER, thing("race", "Tiefling"), thing("feat", "Infernal Legacy"))
    assert imported(record).creature.build.species == "Tiefling"


def test_a_change_to_a_figure_that_is_not_applied_is_named():
    charm = thing("feat", "Charm", effect("Charm", "system.attributes.hp.tempmax", "5"))
    assert (
        "Charm: its change to attributes.hp.tempmax is not applied."
        in imported(foundry(FIGHTER, charm)).doubts
    )


def test_the_line_shows_a_style_that_the_tracker_adds():
    damage = {"base": {"number": 1, "denomination": 8, "types": ["slashing"]}}
    sword = thing("weapon", "Longsword", type={"value": "martialM"}, damage=damage)
    character = imported(foundry(FIGHTER, sword, thing("feat", "Fighting Style: Dueling")))
    assert "Longsword +5 1d8+3 slashing + 2 (Dueling)" in line(character)


def old_weapon(name, *parts, **more):
    return thing("weapon", name, actionType="mwak", proficient=True, damage={"parts": list(parts)}, **more)


@pytest.mark.parametrize(
    ("taken", "name", "expected"),
    [
        (FIGHTER, "Butt of Glaive", "1d4+3"),
        (foundry_class("Monk", ["max"] * 5, "d8"), "Club", "1d6+3"),
        (FIGHTER, "Unarmed Strike (Iron Fist)", "1d4+3"),
    ],
)
def test_the_sheets_die_wins_unless_a_class_gives_a_better(taken, name, expected):
    creature = imported(foundry(taken, old_weapon(name, ["1d4 + @mod", "bludgeoning"]))).creature
    assert creature.actions_by_name[name].steps[0].damage[0].dice == expected


def test_the_extra_damage_of_a_weapon_with_uses_is_not_dealt_on_every_hit():
    spear = old_weapon("Storm Spear", ["1d6 + @mod", "piercing"], ["3d6", "thunder"], uses={"max": 1})
    character = imported(foundry(FIGHTER, spear))
    assert line(character).endswith("Storm Spear +5 1d6+3 piercing")
    assert "Storm Spear has one use, so its 3d6 thunder is not added to every hit." in character.doubts


@pytest.mark.parametrize("key", ["rsak.damage", "rwak.attack"])
def test_a_bonus_that_is_left_out_is_named(key):
    charm = thing("feat", "Charm", effect("Charm", f"system.bonuses.{key}", "1d4"))
    assert any(doubt.startswith("Charm: ") for doubt in imported(foundry(FIGHTER, bow(), charm)).doubts)


def test_effects_may_set_the_unarmoured_base_and_a_speed_by_the_walk():
    robe = effect("Robe", "system.attributes.ac.armor", "15", 5)
    wings = effect("Wings", "system.attributes.movement.fly", "@attributes.movement.walk", 5)
    elf = thing("race", "Elf", robe, wings, movement={"walk": 30})
    creature = imported(foundry(FIGHTER, elf)).creature
    assert (creature.defence, creature.speed) == (17, "30 ft., fly 30 ft.")


@pytest.mark.parametrize(("level", "expected"), [(19, 2), (20, 99)])
def test_a_formula_may_choose(level, expected):
    assert worked_out("@level > 19 ? 99 : 2", lambda _: level).flat == expected


def test_an_old_pathfinder_character_is_refused():
    record = foundry(thing("class", "Champion"), saves=())
    record["data"] = record.pop("system") | {"saves": {"fortitude": {}}}
    assert "Pathfinder" in str(read_import(json.dumps(record)).failures[0])


def test_a_weapon_with_charges_keeps_its_extra_damage_with_a_word():
    staff = old_weapon("Asp Staff", ["1d6 + @mod", "bludgeoning"], ["1d6", "poison"], uses={"max": 7})
    character = imported(foundry(FIGHTER, staff))
    assert line(character).endswith("1d6+3 bludgeoning + 1d6 poison")
    assert "may need one of its charges" in character.doubts[0]


@pytest.mark.parametrize(("formula", "expected"), [("1", "1"), ("@flags.lost + @mod", "1d4+3")])
def test_damage_without_dice_does_not_lose_the_weapon(formula, expected):
    club = old_weapon("Club", [formula, "bludgeoning"])
    assert line(imported(foundry(FIGHTER, club))).endswith(f"Club +5 {expected} bludgeoning")


def test_older_ways_to_write_a_formula():
    assert worked_out("1@scale.monk.die + 2", lambda _: "1d6").text == "1d6+2"
    assert worked_out("sign(@attributes.movement.walk) * 10", lambda _: 30).flat == 10


def test_two_weapons_that_come_to_the_same_are_one():
    clubs = (old_weapon("Club", ["1d4 + @mod", "bludgeoning"], ability=key) for key in ("", "str"))
    daggers = (
        old_weapon("Dagger", ["1d4 + @mod", "piercing"], ability=key, properties=["fin"])
        for key in ("", "str")
    )
    weapons = imported(foundry(FIGHTER, *clubs, *daggers)).creature.build.weapons
    assert [weapon.name for weapon in weapons] == ["Club", "Dagger"]


def test_a_sheet_that_is_at_odds_with_itself_is_followed_with_a_word():
    club = old_weapon("Club", ["1d4 + @mod", "bludgeoning"], weaponType="simpleM")
    club["system"]["proficient"] = False
    record = foundry(foundry_class("Warlock", ["max"], "d8"), club, thing("spell", "Hex", level=1))
    record["system"]["attributes"] |= {"spellcasting": "wis", "speed": {"value": "25 ft"}}
    character = imported(record)
    assert "Club +3 1d4+3 bludgeoning; spells DC 11" in line(character)
    assert character.creature.speed == "25 ft"
    assert character.doubts == [
        "Club is marked as untrained and rolls so, though its kind is trained.",
        "It casts with the sheet's Wis, where its class has Cha.",
        "The sheet's saves lack the training that its class has: Wis, Cha.",
    ]


def test_a_change_by_a_feature_that_we_run_is_no_doubt():
    healing = effect("Healing", "system.bonuses.heal.damage", "3")
    assert not imported(
        foundry(foundry_class("Fighter", ["max"], "d10"), thing("feat", "Second Wind", healing))
    ).doubts


def with_flags(record, **flags):
    return record | {"flags": {"dnd5e": flags}}


def elements(character, kind):
    return [part for trait in character.creature.traits for part in trait.elements if type(part) is kind]


@pytest.mark.parametrize(
    ("record", "edges"),
    [
        (with_flags(foundry(FIGHTER), initiativeAdv=False), []),
        (with_flags(foundry(FIGHTER), initiativeAdv=True), ["advantage"]),
        (foundry(FIGHTER) | {"effects": [effect("Eye", "flags.dnd5e.initiativeAdv", "1", 5)]}, ["advantage"]),
        (
            foundry(FIGHTER) | {"effects": [effect("Fog", "system.attributes.init.roll.mode", "-1")]},
            ["disadvantage"],
        ),
        (
            with_flags(foundry(foundry_class("Barbarian", ["avg"] * 7, "d12")), initiativeAdv=True),
            ["advantage"],
        ),
    ],
)
def test_an_edge_on_initiative_runs_once(record, edges):
    assert [edge.kind for edge in elements(imported(record), Modifier) if "initiative" in edge.on] == edges


def test_a_wider_critical_range_runs():
    keen = thing("feat", "Keen", effect("Keen", "flags.dnd5e.weaponCriticalThreshold", "19", 3))
    character = imported(with_flags(foundry(FIGHTER, keen), spellCriticalThreshold=18))
    ranges = {degree.when: degree.critical_range for degree in elements(character, Degree)}
    assert ranges == {("weapon",): 19, ("spell",): 18}


def test_a_champions_critical_range_is_not_listed_twice():
    champion = thing("subclass", "Champion", classIdentifier="fighter")
    character = imported(with_flags(foundry(FIGHTER, champion), weaponCriticalThreshold=19))
    assert [degree.critical_range for degree in elements(character, Degree)] == [19]


def test_a_weapons_own_critical_range_and_other_special_traits_are_reported():
    keen = bow()
    keen["system"]["activities"]["a"]["attack"] = {"critical": {"threshold": 19}}
    doubts = imported(with_flags(foundry(FIGHTER, keen), elvenAccuracy=True, reliableTalent=False)).doubts
    assert [doubt for doubt in doubts if "not applied" in doubt] == [
        "Longbow is critical from 19 on the sheet, which is not applied.",
        "Elven Accuracy: it is switched on among the actor's special traits, and is not applied.",
    ]
