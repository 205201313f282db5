"""One creature of our own, as each tool would write it."""

import json

BITE = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 10 (2d6 + 3) piercing damage."
SPIT = (
    "It spits in a 15-foot cone. Each creature in that area must make a DC 12 Dexterity saving throw, "
    "taking 14 (4d6) acid damage on a failed save, or half as much damage on a successful one."
)
BREATHES = "The lurker breathes air and water."
WEAPONS = "bludgeoning, piercing, and slashing from nonmagical attacks"
NAMES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
SCORES = dict(zip(NAMES, (16, 12, 14, 3, 10, 5), strict=True))

TEXT = f"""Bog Lurker
Large monstrosity, unaligned
Armor Class 14 (natural armor)
Hit Points 45 (6d10 +
12)
Speed 20 ft., swim 40 ft.
STR DEX CON INT WIS CHA
16 (+3) 12 (+1) 14 (+2) 3 (-4) 10 (+0) 5 (-3)
Saving Throws Con +4
Skills Stealth +3
Damage Resistances cold; {WEAPONS}
Condition Immunities prone
Challenge 2 (450 XP)
Amphibious. {BREATHES}
Actions
Bite. {BITE}
Acid Spit (Recharge 5–6). {SPIT}
"""

HOMEBREWERY = f"""# The Fens
Lore with an **Armor Class** in it.
<!--
## Draft
**Armor Class** 1
**Hit Points** 1
-->
{{{{monster,frame,wide
## Bog Lurker <!-- check this -->
*Large monstrosity, unaligned*
___
**Armor Class** :: 14 (natural armor)
**Hit Points**  :: 45(6d10 + 12)
**Speed**       :: 20 ft., swim 40 ft.
___
|  STR  |  DEX  |  CON  |  INT  |  WIS  |  CHA  |
|:-----:|:-----:|:-----:|:-----:|:-----:|:-----:|
|16 (+3)|12 (+1)|14 (+2)|3 (--4)|10 (+0)|5 (-3)|
___
**Saving Throws** :: Con +4
**Skills** :: Stealth +3
**Damage Resistances** :: cold; {WEAPONS}
**Condition Immunities** :: prone
**Challenge** :: 2 (450 XP)
___
***Amphibious*** {BREATHES}
\\column
### Actions
***Bite.*** *{BITE.replace(":", ":*", 1).replace("Hit:", "*Hit:*")}
:
***Acid Spit*** (Recharge 5-6). {SPIT}
}}}}
***Not Its Own.*** {BITE}
"""

GM_BINDER = f"""___
> ## Bog Lurker
>*Large monstrosity, unaligned*
> ___
> - **Armor Class** 14 (natural armor)
> - **Hit Points** 45 (6d10 + 12)
> - **Speed** 20 ft., swim 40 ft.
>___
>|STR|DEX|CON|INT|WIS|CHA|
>|:---:|:---:|:---:|:---:|:---:|:---:|
>|16 (+3)|12 (+1)|14 (+2)|3 (-4)|10 (+0)|5 (-3)|
>___
> - **Saving Throws** Con +4
> - **Skills** Stealth +3
> - **Damage Resistances** cold; {WEAPONS}
> - **Condition Immunities** prone
> - **Challenge** 2 (450 XP)
> ___
> **_Amphibious._** {BREATHES}
> ### Actions <div style='margin-top:0'></div>
> ###
> ***Bite.***
> {BITE.replace("Hit:", "<br/>*Hit:*").replace(" + ", "&nbsp;+ ")}
>
> ***Acid Spit (Recharge 5-6).*** {SPIT}

***Not Its Own.*** {BITE}
"""

FIELDS = f"""image: [[Lurker.png]]
name: Bog Lurker
size: Large
type: monstrosity
ac: 14 (natural armor)
hp: !!int "45"
hit_dice: 6d10
speed: 20 ft., swim 40 ft.
stats: [16, 12, 14, 3, 10, 5]
saves:
  - constitution: 4
skillsaves:
  - name: "[Stealth](rules/skills.md#Stealth)"
    desc: "+3"
damage_resistances: cold; {WEAPONS}
condition_immunities: [[Conditions#Prone|prone]]
cr: 2
traits:
  - [Amphibious, {BREATHES}]
actions:
  - name: Bite
    desc: "{BITE.replace("10 (2d6 + 3)", "`dice:2d6+3|noform|avg|text(10)` (`2d6 + 3`)")}"
  - name: Acid Spit (Recharge 5-6)
    desc: {SPIT}
"""
BUTTON = "```encounter-table\nname: Bog Lurker\ncreatures:\n - 1: Bog Lurker\n```"
OBSIDIAN = f"A note.\n\n```statblock\n{FIELDS}```\n\n{BUTTON}"

OPEN5E_V1 = {
    "name": "Bog Lurker",
    "size": "Large",
    "type": "monstrosity",
    "armor_class": 14,
    "hit_points": 45,
    "hit_dice": "6d10+12",
    "speed": {"walk": 20, "swim": 40},
    **SCORES,
    "constitution_save": 4,
    "wisdom_save": None,
    "skills": {"stealth": 3},
    "damage_resistances": f"cold; {WEAPONS}",
    "condition_immunities": "prone",
    "challenge_rating": "2",
    "special_abilities": [{"name": "Amphibious", "desc": BREATHES}],
    "actions": [
        {"name": "Bite", "desc": BITE, "attack_bonus": 0},
        {"name": "Acid Spit (Recharge 5-6)", "desc": SPIT},
    ],
    "reactions": "",
}
OPEN5E_V2 = {
    **{key: OPEN5E_V1[key] for key in ("name", "armor_class", "hit_points", "hit_dice")},
    "size": {"key": "large", "name": "Large"},
    "type": {"key": "monstrosity", "name": "Monstrosity"},
    "speed": {"walk": 20.0, "unit": "feet", "swim": 40.0},
    "ability_scores": SCORES,
    "saving_throws": {"constitution": 4},
    "skill_bonuses": {"stealth": 3},
    "resistances_and_immunities": {
        "damage_resistances_display": f"cold; {WEAPONS}",
        "condition_immunities": [{"key": "prone", "name": "Prone"}],
    },
    "challenge_rating": 2.0,
    "traits": OPEN5E_V1["special_abilities"],
    "actions": [
        {
            "name": "Acid Spit",
            "desc": SPIT,
            "order_in_statblock": 1,
            "usage_limits": {"type": "RECHARGE_ON_ROLL", "param": 5},
        },
        {
            "name": "Bite",
            "desc": BITE,
            "action_type": "ACTION",
            "attacks": [{"damage_type": {"name": "Thunder"}}],
        },
    ],
}
FIVE_E_BITS = {
    **{key: value for key, value in OPEN5E_V1.items() if key not in ("skills", "constitution_save")},
    "armor_class": [{"type": "natural", "value": 14}],
    "hit_dice": "6d10",
    "hit_points_roll": "6d10+12",
    "speed": {"walk": "20 ft.", "swim": "40 ft."},
    "proficiencies": [
        {"value": 4, "proficiency": {"name": "Saving Throw: CON"}},
        {"value": 3, "proficiency": {"name": "Skill: Stealth"}},
    ],
    "damage_resistances": ["cold", WEAPONS],
    "condition_immunities": [{"index": "prone", "name": "Prone"}],
    "actions": [
        {"name": "Bite", "desc": BITE},
        {"name": "Acid Spit.", "desc": SPIT, "usage": {"type": "recharge on roll", "min_value": 5}},
    ],
}
FIVETOOLS = {
    "name": "Bog Lurker",
    "size": ["L"],
    "type": {"type": "monstrosity"},
    "ac": [{"ac": 14, "from": ["natural armor"]}],
    "hp": {"average": 45, "formula": "6d10 + 12"},
    "speed": {"walk": 20, "swim": {"number": 40}},
    **{name[:3]: score for name, score in SCORES.items()},
    "save": {"con": "+4"},
    "skill": {"stealth": "+3"},
    "resist": [
        "cold",
        {"resist": ["bludgeoning", "piercing", "slashing"], "note": "from nonmagical attacks"},
    ],
    "conditionImmune": ["prone"],
    "cr": {"cr": "2", "lair": "3"},
    "trait": [{"name": "Amphibious", "entries": [BREATHES]}],
    "action": [
        {
            "name": "Bite",
            "entries": [
                "{@atk mw} {@hit 5} to hit, reach 5 ft., one target. "
                "{@h}10 ({@damage 2d6 + 3}) piercing damage."
            ],
        },
        {"name": "Acid Spit {@recharge 5}", "entries": [SPIT.replace("DC 12", "{@b {@dc 12}}")]},
    ],
}
IMPROVED_INITIATIVE = {
    "Name": "Bog Lurker",
    "Type": "Large monstrosity, unaligned",
    "HP": {"Value": 45, "Notes": "(6d10+12)"},
    "AC": {"Value": "14", "Notes": ""},
    "InitiativeModifier": 0,
    "Speed": ["20 ft.", "swim 40 ft."],
    "Abilities": {name[:3].title(): score for name, score in SCORES.items()},
    "Saves": [{"Name": "Con", "Modifier": 4}],
    "Skills": [{"Name": "Stealth", "Modifier": 3}],
    "DamageResistances": ["cold", WEAPONS],
    "ConditionImmunities": ["prone"],
    "Challenge": "2",
    "Traits": [{"Name": "Amphibious", "Content": BREATHES}],
    "Actions": [
        {"Name": "Bite", "Content": BITE},
        {"Name": "Acid Spit", "Content": SPIT, "Usage": "Recharge 5-6"},
    ],
    "Player": "",
}

FORMATS = {
    "text": TEXT,
    "homebrewery": HOMEBREWERY,
    "gm binder": GM_BINDER,
    "obsidian": OBSIDIAN,
    "obsidian callout": "\n".join(f"> > {line}" for line in OBSIDIAN.split("\n")),
    "obsidian properties": f"---\nstatblock: true\n{FIELDS}---\n```statblock\ncreature: Bog Lurker\n```",
    "obsidian without a fence": FIELDS,
    "open5e v1": json.dumps({"count": 1, "results": [OPEN5E_V1]}),
    "open5e v2": json.dumps(OPEN5E_V2),
    "5e-bits": json.dumps([FIVE_E_BITS]),
    "5etools": json.dumps({"_meta": {}, "monster": [FIVETOOLS]}),
    "improved initiative": json.dumps(IMPROVED_INITIATIVE),
    "improved initiative export": json.dumps(
        {
            "ImprovedInitiative.Creatures": '["x"]',
            "ImprovedInitiative.Creatures.x": json.dumps(IMPROVED_INITIATIVE),
        }
    ),
}

ENCOUNTER = """```encounter
name: Fen Fight
creatures:
  - 2: Goblin, 9, 13, 4
  - Ogre, hidden
  - [[Goblin, Snik], 20, ally]
  - 1d4+1: [["Rat, Giant"]]
  - Mud Man, 20, 12
  - 3: Nonesuch
  - 2:
      creature: wolves
      name: Pup
      hp: 3
```"""

PARTY = """Name,Player,Level,AC,HP,Dex,Initiative,Passive Perception,Attack,Damage
Ana,Sam,3,16,24/30,12,+1,13,+5,1d8+3 slashing
Zoë,Jo,3,15,24,17,+3,15,,
"""
