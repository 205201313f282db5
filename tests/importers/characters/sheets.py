"""Made-up characters, in the shapes that each tool writes."""

import io
import json

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, TextStringObject

from tracker.formats.rule_sets import load_rules
from tracker.importers import read_files, read_import
from tracker.importers.characters.check_line import check_line
from tracker.importers.characters.totals import rolled_totals

ACCOUNT = "account-name-7731"
LINK = "https://example.invalid/characters/90817263"
ABILITIES = ("str", "dex", "con", "int", "wis", "cha")


def imported(record):
    found = read_import(json.dumps(record))
    assert not found.failures, [str(failure) for failure in found.failures]
    return found.characters[0]


def imported_pdf(folder, fields):
    (path := folder / "sheet.pdf").write_bytes(pdf(fields))
    found = read_files([path], load_rules())
    assert not found.failures, [str(failure) for failure in found.failures]
    return found.characters[0]


def totals(character):
    return rolled_totals(load_rules(), character.creature)


def line(character):
    return check_line(load_rules(), character)


# D&D Beyond's JSON


def modifier(kind, target, value=None, *, of=0, **more):
    return {"type": kind, "subType": target, "value": value, "componentId": of, **more}


def feature(number, name, level=1):
    text = f"What {name} does. See {LINK}"
    return {"definition": {"id": number, "name": name, "requiredLevel": level, "snippet": text}}


def beyond_class(name, level, die, *features, first=True, subclass=None, casts=None, divisor=1):
    own = {"name": name, "hitDice": die, "canCastSpells": bool(casts), "spellCastingAbilityId": casts}
    return {
        "id": 500 + die,
        "level": level,
        "isStartingClass": first,
        "definition": own | {"spellRules": {"multiClassSpellSlotDivisor": divisor}},
        "subclassDefinition": subclass and {"name": subclass},
        "classFeatures": list(features),
    }


def item(name, *modifiers, equipped=True, attuned=True, **own):
    granted = [rule | {"requiresAttunement": own.get("canAttune", False)} for rule in modifiers]
    definition = {"name": name, "canEquip": True, "filterType": "Gear", "grantedModifiers": granted, **own}
    return {"id": len(name), "equipped": equipped, "isAttuned": attuned, "definition": definition}


def armour(name, value, kind, *modifiers, **more):
    return item(name, *modifiers, armorClass=value, armorTypeId=kind, **more)


def weapon(name, plain, dice, kind, *modifiers, ranged=False, **more):
    own = {"filterType": "Weapon", "type": plain, "damage": {"diceString": dice}, "damageType": kind}
    return item(name, *modifiers, attackType=1 + ranged, categoryId=2, **own, **more)


def beyond(*classes, scores=(16, 14, 14, 10, 12, 8), modifiers=None, **more):
    data = {
        "id": 90817263,
        "username": ACCOUNT,
        "readonlyUrl": LINK,
        "name": "Ilse",
        "baseHitPoints": 30,
        "preferences": {"hitPointType": 2},
        "stats": [{"id": number, "value": score} for number, score in enumerate(scores, 1)],
        "race": {"fullName": "Human", "weightSpeeds": {"normal": {"walk": 30}}},
        "classes": list(classes),
        "modifiers": modifiers or {},
    }
    return {"id": 1, "success": True, "data": data | more}


def beyond_fighter(level=5, **more):
    """Strength +3, Dexterity +2 and Constitution +2, with fixed hit points."""
    training = [
        modifier("proficiency", name)
        for name in ("martial-weapons", "strength-saving-throws", "constitution-saving-throws")
    ]
    own = {
        "preferences": {"hitPointType": 1},
        "modifiers": {"class": [*training, modifier("bonus", "ranged-weapon-attacks", 2, of=71)]},
        "options": {"class": [feature(71, "Archery") | {"componentId": 7}]},
        "inventory": [
            armour("Chain Mail", 16, 3),
            weapon("Longbow", "Longbow", "1d8", "Piercing", ranged=True),
        ],
    }
    return beyond(
        beyond_class("Fighter", level, 10, feature(7, "Fighting Style"), subclass="Champion"), **own | more
    )


# Foundry


def effect(name, key, value, mode=2, **more):
    return {"name": name, "transfer": True, "changes": [{"key": key, "mode": mode, "value": value}], **more}


def thing(kind, name, *effects, **system):
    return {
        "_id": name.ljust(16, "0"),
        "type": kind,
        "name": name,
        "system": system,
        "effects": list(effects),
    }


def foundry_class(name, rolls, die, **more):
    steps = [{"type": "HitPoints", "value": {str(level): roll for level, roll in enumerate(rolls, 1)}}]
    return thing("class", name, levels=len(rolls), hd={"denomination": die}, advancement=steps, **more)


def foundry(*items, scores=(16, 14, 14, 10, 12, 8), saves=("str", "con"), ac=None, hp=None, **more):
    system = {
        "abilities": {
            key: {"value": score, "proficient": int(key in saves)}
            for key, score in zip(ABILITIES, scores, strict=True)
        },
        "attributes": {"ac": ac or {"calc": "default"}, "hp": hp or {"max": None}},
        "skills": {"ath": {"value": 2, "ability": "str"}, "ste": {"value": 0.5, "ability": "dex"}},
        "traits": {"weaponProf": {"value": ["sim", "mar"]}},
    }
    return {"name": "Tobin", "type": "character", "img": LINK, "system": system | more, "items": list(items)}


# Roll20


def roll20(**changes):
    values = {
        "class": "Barbarian",
        "base_level": "3",
        "subclass": "Berserker",
        "race": "Dwarf",
        "subrace": "Hill Dwarf",
        "ac": 15,
        "hp": ("38-6", 38),
        "strength": 16,
        "dexterity": 12,
        "constitution": 18,
        "intelligence": 8,
        "wisdom": 13,
        "charisma": 8,
        "strength_save_bonus": 5,
        "athletics_bonus": "5",
        "initiative_bonus": 1.12,
        "repeating_attack_-Ma_atkname": "Greataxe (two hands)",
        "repeating_attack_-Ma_atkbonus": "+6",
        "repeating_attack_-Ma_atkdmgtype": "1d12+4 Slashing + 1d6 Fire ",
        "repeating_traits_-Mb_name": "Stone Skin",
        "repeating_traits_-Mb_description": "Its skin hardens.",
        "other_resource_name": "Stone Skin",
        "other_resource": (1, 2),
    } | changes
    attribs = [
        {"name": name, "current": value[0], "max": value[1]}
        if isinstance(value, tuple)
        else {"name": name, "current": value, "max": ""}
        for name, value in values.items()
    ]
    return {"schema_version": 2, "name": "Wick", "avatar": LINK, "controlledby": ACCOUNT, "attribs": attribs}


# PDFs


def pdf(fields):
    """The values are in the page's annotations alone, as D&D Beyond has them."""
    writer, content = PdfWriter(), io.BytesIO()
    widgets = [
        DictionaryObject(
            {
                NameObject("/Subtype"): NameObject("/Widget"),
                NameObject("/T"): TextStringObject(name),
                NameObject("/V"): TextStringObject(value),
            }
        )
        for name, value in fields.items()
    ]
    writer.add_blank_page(612, 792)[NameObject("/Annots")] = ArrayObject(widgets)
    writer.write(content)
    return content.getvalue()


_SCORES = {"STR": "16", "DEX": "12", "CON": "14", "INT": "8", "WIS": "10", "CHA": "16"}
SAVE_FIELDS = [
    f"ST {name}" for name in ("Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma")
]

EXPORTED = {
    "CharacterName": "Ser Odile",
    "CLASS  LEVEL": "Paladin 6",
    "PLAYER NAME": ACCOUNT,
    "RACE": "Variant Human",
    **_SCORES,
    "STRmod": "+3",
    **dict(zip(SAVE_FIELDS, ("+6", "+4", "+5", "+2", "+6", "+9"), strict=True)),  # with the aura's +3
    "Athletics": "+6",
    "Init": "+6",
    "AC": "18",
    "MaxHP": "52",
    "Defenses": "Resistances - Fire \nImmunities - Disease",
    "Wpn Name": "Longsword, +1",
    "Wpn1 AtkBonus": "+7",
    "Wpn1 Damage": "1d8+6 Slashing",
    "FeaturesTraits1": "=== PALADIN FEATURES === \n\n* Fighting Style • PHB 84 \nA style. \n\n"
    "   | Dueling • PHB \nMore damage. \n\n* Sacred Oath • PHB 85 \n\n   | Oath of Devotion \n\n"
    "=== FEATS === \n\n* Lantern Bearer • Homebrew \nIt lights",
    "FeaturesTraits2": "the way. \n\n   | 2 / Short Rest • 1 Bonus Action \n",
    "spellCastingAbility0": "CHA",
    "spellSaveDC0": "15",
    "spellAtkBonus0": "+6",
    "spellHeader1": "=== 1st LEVEL ===",
    "spellSlotHeader1": "4 Slots OOOO",
    "spellName0": "Command",
    "spellName1": "Lantern Lash [R]",
    "spellCastingTime1": "1BA",
}

WRITTEN = {
    "CharacterName": "Fen",
    "ClassLevel": "Lvl 5 Ranger (Hunter)",
    "PlayerName": ACCOUNT,
    "Race ": "Wood Elf",
    **{
        "STR": "+0",
        "STRmod": "10",
        "DEX": "+4",
        "DEXmod ": "18",
        "CON": "14",
        "INT": "-1",
        "WIS": "14",
        "CHA": "8",
    },
    "ST Strength": "3",
    "Stealth ": "+10",
    "AC": "16 (18 with shield)",
    "HPMax": "44",
    "HPCurrent": "31",
    "Wpn Name": "Longbow",
    "Wpn1 AtkBonus": "+9",
    "Wpn1 Damage": "1d8 + 4 p",
    "Features and Traits": "Fighting Style: Archery\r- Colossus Slayer\rMoss Walk (1/day): it walks on moss.",
    "Spells 1015": "Hunter's Mark (conc.)",
}
