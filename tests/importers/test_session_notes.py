"""Creatures as GMs jot them down, and records of their own design."""

# ruff: noqa: E501  (a sample reads best on one line)

import json

import pytest

from tests.importers.written import HIT, SCORES, STALKER, doubts, only
from tracker.importers import read_import

STATS = "STR 16, DEX 12, CON 14, INT 3, WIS 10, CHA 5"
TOP = f"**AC** 13 | **HP** 30 | **Speed** 40 ft.\n{STATS}\n"
BEAK = "+5 to hit, 1d8+3 piercing"
KICK = "+4 to hit, 2d4+2 bludgeoning"
LISTED = "Beak +5 (1d8+3 piercing), Kick +4 (2d4+2 bludgeoning)"
BOLD = f"- **Beak:** {BEAK}\n- **Kick:** {KICK}\n"
BOTH = {"Beak": (5, "1d8+3", "piercing"), "Kick": (4, "2d4+2", "bludgeoning")}
JOTTED = {
    "one line": f"# Tonight\nThey wade in.\n\n**Reed Stalker** (AC 13, HP 30): {LISTED}\n\nThen it rains.",
    "a bullet": f"## Foes\n- **Reed Stalker (x2):** AC 13, HP 30, Speed 40 ft., {LISTED}\n- It rains (1d4 hours).",
    "no markup": f"Reed Stalker: AC 13, HP 30. Beak {BEAK}. Kick {KICK}.",
    "figures first": f"Reed Stalker - 13 AC, 30 HP, beak ({BEAK}) or kick ({KICK})",
    "under a bullet": f"## Foes\n- 3 **Reed Stalker**s\n\n- **Reed Stalker** (CR 1)\n  - HP 30 | AC 13\n  - {LISTED}\n- Rain",
    "in the heading": f"### Reed Stalker (CR 1, AC 13, HP 30)\n{BOLD}",
    "no speed or scores": f"### Boss: Reed Stalker\n- **AC:** 13\n- **Health:** 30\n{BOLD}",
    "a list of attacks": f"### Reed Stalker (2)\n{TOP}**Attacks:** {LISTED}",
    "plain bullets": f"### Reed Stalker\n{TOP}\n**Actions:**\n- Beak: {BEAK}\n- Kick ({KICK})",
    "nested bullets": f"### Reed Stalker\n{TOP}- **Attacks:**\n  - *Beak:* {BEAK}\n  - *Kick:* {KICK}",
    "numbered": f"### Reed Stalker\n{TOP}#### Combat Actions\n1. **Beak:** {BEAK}\n2. **Kick:** {KICK}",
    "equipment": f"# Reed Stalker\n## Quick Combat Profile\n{TOP}### Equipment\n{BOLD}- **Bell:** It rings.",
    "fields under each": f"### Reed Stalker\n{TOP}#### Actions\n- **Beak**\n  - **Attack:** +5 to hit\n"
    "  - **Damage:** 1d8+3 piercing\n- **Kick**\n  - **Attack:** +4 to hit\n  - **Damage:** 2d4+2 bludgeoning",
    "a table of attacks": f"### Reed Stalker\n{TOP}\n|Attack|To Hit|Damage|Range|\n|-|-|-|-|\n"
    "|Beak|+5|1d8+3 piercing|5 ft|\n|Kick|+4|2d4+2 bludgeoning|5 ft|",
    "a table of creatures": f"|Monster|CR|AC|HP|Attacks|\n|-|-|-|-|-|\n|Reed Stalker|1|13|30|{LISTED}|\n|Rat|0|10|1|-|",
    "a column each": f"||Reed Stalker|Rat|\n|-|-|-|\n|AC|13|10|\n|HP|30|1|\n|Attacks|{LISTED}|-|",
    "properties": f"---\nname: Reed Stalker\narmor_class: 13\nhit_points: 30\n---\nIt wades.\n## Actions\n{BOLD}",
    "properties again": f"---\nname: Reed Stalker\nac: 13\nhp: 30\nstr: 16\n---\n{TOP}## Actions\n{BOLD}",
    "values below labels": "<h2>Reed Stalker</h2><div><p>Armor Class</p><p>13</p></div><div><p>Hit Points</p>"
    f"<p>30</p></div><h3>Actions</h3><p><b>Beak.</b> {BEAK}</p><p><b>Kick.</b> {KICK}</p>",
    "pictures": f"# 🐦 Reed Stalker (Final Boss)\n**🛡️ AC:** 13 **❤️ HP:** 30\n## ⚔️ Actions\n{BOLD}",
    "an admonition": f'!!! monster "Reed Stalker"\n    {TOP}{BOLD}',
    "underlined": f"Reed Stalker\n====\n\nIt wades.\n\n{TOP}{BOLD}\nTactics\n----\nIt hides 1d4 eggs.",
    "typed with bullets": "Reed Stalker\nAC: 13\nHP: 30\nSpeed: 40\nAttacks:\n- Beak +5, 1d8+3 piercing\n- Kick: +4, 2d4+2 bludgeoning",
    "shown properties": f"---\nname: x\nguard: 13\n---\n# Reed Stalker\n**AC** `=this.guard`\n**HP** 30\n{BOLD}",
    "colons without quotes": "```statblock\nname: Reed Stalker\nac: 13\nhp: 30\nactions:\n- name: Beak\n"
    f"  desc: Melee Attack: {BEAK}\n- name: Kick\n  desc: *Melee Attack:* {KICK}\n```",
    "larger headings within": f"### Reed Stalker\n{TOP}## Actions\n### Beak\n{BEAK}\n### Kick\n{KICK}\n## Rain\nIt rains.",
    "a forgotten dash": "```statblock\nname: Reed Stalker\nac: 13\nhp: 30\nactions:\n- name: Beak\n"
    f"  desc: {BEAK}\n  name: Kick\n  desc: {KICK}\n```",
    "a key typed twice": "```statblock\nname: Reed Stalker\nac: 13\nhp: 30\nactions:\n- name: Beak\n"
    f"  desc: {BEAK}\nactions:\n- name: Kick\n  desc: {KICK}\n```",
    "wrapped HTML": '<h2>Reed Stalker</h2><div\n class="x"><p>AC 13</p><p>HP 30</p><h3>Actions</h3><p><b>Beak.</b> <i>Melee\n'
    f"Attack:</i> +5 to hit, 1d8\n+ 3\n<b>piercing</b></p><p><b>Kick.</b> {KICK}</p></div>",
    "a heading about figures": f"# Reed Stalker\n## 5. Combat Design\n{TOP}The stalker wades.\n### Attack and Control\n"
    f"**Melee Attack — Beak**\n- {BEAK}\n\n**Kick** {KICK}",
    "a table without headings": f"# Reed Stalker\n{TOP}\n|Beak|+5|5ft|1d8+3 piercing|\n|-|-|-|-|\n|Kick|+4|2d4+2 bludgeoning||",
    "any first heading": f"# Reed Stalker\n{TOP}## In a Scrap\n{BOLD}",
    "fields between commas": "`Reed Stalker, XP: 50, HP: 30, AC: 13, [16, 12, 14, 3, 10, 5], Beak +5 1d8+3 piercing, Kick +4 2d4+2 bludgeoning`",
    "over two pages": f"{{{{monster\n## Reed Stalker\n{TOP}### Actions\n**Beak.** {BEAK}\n}}}}\n\\page\n"
    f"{{{{monster\n**Kick.** {KICK}\n}}}}\nThe door needs a DC 15 check.",
}
HEAD = {"name": "Reed Stalker", "ac": 13, "hp": 30}
RECORDS = {
    "flat": HEAD
    | {
        "attacks": [
            {"name": "Beak", "toHit": "+5", "damage": "1d8+3", "damageType": "Piercing"},
            {
                "name": "Kick",
                "attack_bonus": 4,
                "damage_dice": "2d4",
                "damage_bonus": 2,
                "damage_type": "bludgeoning",
            },
        ]
    },
    "nested": {
        "basic_info": {"name": "Reed Stalker"},
        "combat_stats": {"armor_class": {"base": 13}, "hit_points": {"average": 30}},
        "actions": {
            "beak": {"attack": {"bonus": 5, "dmg1": "1d8+3", "type1": "piercing"}, "desc": "It pecks."},
            "kick": {"to_hit": 4, "damage": [{"count": 2, "sides": 4, "bonus": 2, "type": "bludgeoning"}]},
        },
    },
    "numbered keys": HEAD | {"attack1": f"Beak: {BEAK}", "attack2": f"Kick: {KICK}"},
    "texts": HEAD | {"actions": [f"Beak: {BEAK}", f"Kick ({KICK})"]},
}


def attacks_of(creature):
    steps = {action.name: action.steps[0] for action in creature.actions}
    return {name: (step.bonus, step.damage[0].dice, step.damage[0].type) for name, step in steps.items()}


@pytest.mark.parametrize(
    "text", [*JOTTED.values(), *map(json.dumps, RECORDS.values())], ids=[*JOTTED, *RECORDS]
)
def test_every_way_to_jot_it_down(text):
    result = read_import(text, source="notes.md")
    [creature] = result.creatures
    assert (creature.name, creature.defence, creature.hp) == ("Reed Stalker", 13, 30)
    assert attacks_of(creature) == BOTH
    assert [doubt for doubt in doubts(result) if not doubt.startswith("Ability scores")] == []


def test_a_file_of_yaml():
    text = (
        f"stalker:\n  name: Reed Stalker\n  armor_class: 13\n  hit_points: 30\n  actions:\n  - Beak: '{HIT}'"
    )
    assert attacks_of(only(text, "foes.yml")) == {"Beak": BOTH["Beak"]}


def test_a_save_in_fields_of_its_own():
    spit = {"name": "Spit", "recharge": "5-6", "save": {"ability": "dex", "dc": 12, "on_success": "half"}}
    spit |= {"damage": "3d6", "damage_type": "acid", "action_type": "bonus action"}
    [action] = only(json.dumps(HEAD | {"actions": [spit]})).actions
    save = action.steps[0]
    assert (action.kind, action.recharge, save.save, save.dc, save.damage[0].dice) == (
        "bonus",
        5,
        "dex",
        12,
        "3d6",
    )


def test_saves_and_skills_that_are_only_named_add_the_proficiency_bonus():
    note = only(STALKER.replace("Challenge", "Saving Throws Str, Con\nSkills Stealth\nChallenge"))
    record = only(json.dumps(HEAD | SCORES | {"cr": 1, "saves": ["STR", "CON"], "skills": {"stealth": True}}))
    assert (
        (note.saves, note.skills) == (record.saves, record.skills) == ({"str": 5, "con": 4}, {"stealth": 3})
    )


def test_a_summary_does_not_stand_in_for_the_whole_creature():
    result = read_import(
        f"{STALKER}".replace("Reed Stalker", "# Reed Stalker")
        + f"# Tonight\n**Reed Stalker**: AC 13, HP 30, Beak {BEAK}"
    )
    assert ([creature.attributes for creature in result.creatures], doubts(result)) == ([SCORES], [])
    ours = read_import("**Goblins (x3):** AC 15, HP 7, Scimitar +4 (1d6+2 slashing)")
    assert "Shortbow" in ours.creatures[0].actions_by_name
    assert list(only("**Goblin:** AC 15, HP 12, Scimitar +4 (1d6+2 slashing)").actions_by_name) == [
        "Scimitar"
    ]


def test_blocks_under_one_heading_take_their_names_from_their_words():
    def block(name, armour):
        return f"*Large beast, unaligned*\n{TOP.replace('13', armour)}**Wader.** The {name} can wade. The {name} is tall.\n{BOLD}\n"

    result = read_import("# Birds\n" + block("heron", "13") + block("crane", "14"))
    assert [creature.name for creature in result.creatures] == ["Heron", "Crane"]
    assert any(doubt.startswith("Name") for doubt in doubts(result))


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (f"# Reed Stalker\n{TOP}{BOLD}\n# Later\n" + "Rain.\n" * 40 + f"A heron pecks at {BEAK}.", "line 48"),
        (
            f"# Reed Stalker\n{TOP}{BOLD}\n# Later\nThe heron has AC 12 and 9 hit points.\nIt pecks at {BEAK}.",
            "line 8",
        ),
        (f"# Reed Stalker\n{TOP}{BOLD}## Enraged\nAll near it make a DC 14 Con save.", "DC 14"),
        (
            f"# Reed Stalker\n{TOP}{BOLD}\n# Later\nThe heron uses the stalker's stat block with these changes.",
            "line 8",
        ),
        (
            f"# Reed Stalker\n{TOP}{BOLD}\n# Its Marsh\n## Lair Actions\n- Mud: a DC 12 Dex save or fall.",
            "line 8",
        ),
        (
            json.dumps(RECORDS["flat"] | {"odd": "It has resistance to cold, and makes two Beak attacks."}),
            "cold",
        ),
        (json.dumps({**HEAD, "action": [], "odd": ["It can hide as a bonus action."]}), "bonus action"),
        (json.dumps(RECORDS["flat"] | {"aura": {"save_dc": 14}}), "DC 14"),
        (json.dumps(HEAD | {"actions": [{"name": "Beak", "desc": HIT, "poison": {"dice": "2d10"}}]}), "2d10"),
        (json.dumps({**HEAD, "action": [], "page": 1, "odd": ["It bursts for 4d4 fire damage."]}), "4d4"),
    ],
)
def test_what_no_adapter_passes_on_is_reported(text, told):
    assert any(told in note.text for note in read_import(text).notes if note.urgent or note.partly)


def test_figures_in_lore_are_noted_without_alarm():
    result = read_import(f"# Reed Stalker\n{TOP}{BOLD}## Treasure\nIts nest has 3d10 coins.")
    assert (doubts(result), any("3d10" in note.text for note in result.notes)) == ([], True)


@pytest.mark.parametrize(
    "table",
    [
        "**STR** +3 **DEX** +1 **CON** +2 **INT** -4 **WIS** +0 **CHA** -3\n**Saves:** DEX +4",
        "|STR|DEX|CON|INT|WIS|CHA|\n|-|-|-|-|-|-|\n|16|12|14|3|10|5|\n|+3|+1|+2|-4|+0|-3|\n|+3|+4|+2|-4|+0|-3|",
        "Str 14 +2 16 +3\nDex 12 +1 +4\nCon 13 +1 14 +2\nInt 3 -4\nWis 10 +0\nCha 5 -3",
        "**Abilities** 16/12/14/3/10/5\n\n|Type|Bonus|\n|-|-|\n|DEX Save|+4|",
    ],
)
def test_saves_beside_the_scores_are_not_taken_for_them(table):
    creature = only(f"# Reed Stalker\n**AC** 13\n**HP** 30\n{table}\n\n{BOLD}")
    assert ([score // 2 - 5 for score in creature.attributes.values()], creature.saves) == (
        [3, 1, 2, -4, 0, -3],
        {"dex": 4},
    )


@pytest.mark.parametrize(
    ("line", "held", "lacked"),
    [
        ("all damage except psychic and force", "cold", "force"),
        ("fire, poisen (granted by its crown)", "poison", "cold"),
        ("fire, cold, moonlight", "cold", "acid"),
    ],
)
def test_defences_in_a_homebrewers_words(line, held, lacked):
    resists = only(f"# Reed Stalker\n{TOP}**Resistances** {line}\n{BOLD}").resist
    assert (held in resists, lacked in resists) == (True, False)


def test_a_resistance_to_spells_or_to_magic_weapons():
    creature = only(
        f"# Reed Stalker\n{TOP}**Resistances** damage from spells; slashing from magic weapons\n{BOLD}"
    )
    assert [(rule.only, rule.when) for rule in creature.elements] == [
        ((), "spell"),
        (("slashing",), "magical"),
    ]


def test_lists_of_legendary_lair_and_later_actions():
    save = "DC 12 Dex save or take 2d6 fire damage."
    creature = only(
        f"# Reed Stalker\n{TOP}{BOLD}## Legendary Actions - 2 a round\n- Move\n- The mud boils: {save}\n"
        f"## Lair Actions\n1. Steam: {save}\n2. Geyser: {save}\n## Phase 2\n**Flare (Recharge 6).** {save}"
    )
    kinds = {action.name: action.kind for action in creature.actions if action.kind != "trait"}
    assert (creature.legendary_actions, list(kinds.values()).count("legendary")) == (2, 2)
    assert (kinds["Steam"], kinds["Geyser"], kinds["Flare (Phase 2)"]) == ("lair", "lair", "action")


def test_a_multiattack_and_a_rider_in_fields():
    beak = {"name": "Beak", "attackBonus": 5, "damage": {"dice": "1d8", "modifier": 3, "type": "piercing"}}
    beak["effects"] = [{"condition": "prone", "save": {"ability": "str", "dc": 11}}]
    result = read_import(
        json.dumps(HEAD | SCORES | {"actions": [{"name": "Multiattack", "attacks": ["Beak", "Beak"]}, beak]})
    )
    assert (result.creatures[0].actions[0].steps[0].times, doubts(result)) == (2, [])


def test_an_entry_of_fight_clubs_may_only_head_the_next():
    quake = "Each creature must succeed on a DC 12 Dexterity saving throw or be knocked prone."
    entries = (
        "<name>Lair Actions</name>",
        f"<text>{quake}</text>",
        "<name>Regional Effects</name>",
        "<text>Fog lies there for 1d10 days.</text>",
    )
    legendary = "".join(f"<legendary>{entry}</legendary>" for entry in entries)
    creature = only(f"<monster><name>Reed Stalker</name><ac>13</ac><hp>30</hp>{legendary}</monster>")
    assert [(action.kind, action.steps[0].dc) for action in creature.actions] == [("lair", 12)]


@pytest.mark.parametrize(
    ("opening", "limits"),
    [
        ("**Flare** [Recharge 6]:", ("action", 6, None, 1)),
        ("**Flare** — *Recharge 4-6* —", ("action", 4, None, 1)),
        ("**Flare (3/day, bonus action):**", ("bonus", None, 3, 1)),
        ("**Flare, 1/Long Rest.**", ("action", None, 1, 1)),
        ("**Flare (Recharges at the Next Dawn).**", ("action", None, 1, 1)),
        ("**Legendary Action: Flare (2).**", ("legendary", None, None, 2)),
        (
            "**Gases (Recharge 5-6).** It uses one of the following.\n- **Mist.** It hides.\n- **Flare.**",
            ("action", 5, None, 1),
        ),
    ],
)
def test_limits_wherever_they_are_put(opening, limits):
    note = f"# Reed Stalker\n{TOP}## Actions\n**Beak.** {HIT}\n\n{opening} DC 12 Dex save or take 2d6 fire damage."
    flare = only(note).actions_by_name["Flare"]
    assert (flare.kind, flare.recharge, flare.uses, flare.cost) == limits


@pytest.mark.parametrize(
    ("armour", "change"),
    [("13 (16 with barkskin)", "3"), ("13 - 15 (mail and shield)", "2"), ("13, or 11 while prone", "-2")],
)
def test_another_armor_class_can_be_put_on(armour, change):
    creature = only(f"# Reed Stalker\n{TOP.replace('13', armour)}{BOLD}")
    [other] = [action for action in creature.actions if action.name.startswith("Armor Class")]
    assert (creature.defence, other.steps[0].elements[0].amount) == (13, change)


def test_a_count_and_a_cost_in_a_name():
    result = read_import(f"# Reed Stalker\n{TOP}- **Beak x2 [1 Ki]:** {BEAK}")
    assert result.creatures[0].actions_by_name["Multiattack"].steps[0].times == 2
    assert any("cost of 1 Ki" in doubt for doubt in doubts(result))


def test_the_words_over_5etools_actions_are_its_multiattack():
    record = HEAD | {
        "actionHeader": ["It makes two Beak attacks"],
        "action": [{"name": "Beak", "entries": [HIT]}],
    }
    assert only(json.dumps(record)).actions_by_name["Multiattack"].steps[0].times == 2


def test_spell_lists_as_people_type_them():
    spells = "Its spell save DC is 12.\n1st Level (4): Bane, Command\nLevel 2 (2 slots): Shatter\n1/ day *Fireball*"
    creature = only(f"# Reed Stalker\n{TOP}**Spellcasting.** {spells}\n## Actions\n{BOLD}")
    assert (creature.slots, creature.actions_by_name["Fireball"].uses) == ((4, 2), 1)
    assert {"Bane", "Command", "Shatter"} <= creature.actions_by_name.keys()


def test_a_foundry_actors_own_spell_and_inline_rolls():
    def item(name, kind, text, **more):
        return {
            "name": name,
            "type": kind,
            "system": {"description": {"value": text}, "activation": {"type": "action"}, **more},
        }

    beak = item(
        "Beak",
        "weapon",
        "Melee Weapon Attack: [[/roll 1d20+5]] (+5) to hit. Hit: 7 ([[1d8 + 3]]) piercing damage.",
    )
    spark = item(
        "Marsh Spark",
        "spell",
        "The target must make a Dexterity saving throw or take 3d8 lightning damage.",
        level=0,
    )
    system = {"attributes": {"ac": {"flat": 13}, "hp": {"max": 30}}}
    actions = only(
        json.dumps({"name": "Reed Stalker", "type": "npc", "system": system, "items": [beak, spark]})
    ).actions_by_name
    assert (actions["Beak"].steps[0].bonus, actions["Beak"].steps[0].damage[0].dice) == (5, "1d8+3")
    assert "Marsh Spark" in actions


def test_another_editions_block_is_refused():
    result = read_import(f"# Reed Stalker\n{TOP}Fort +6, Ref +3, Will +1\n{BOLD}")
    assert (result.creatures, "not fifth edition's" in str(result.failures[0])) == ([], True)


@pytest.mark.parametrize("trait", ["<h4>Wader.</h4><p>It can wade.</p>", "<p><b>Wader:</b> It can wade.</p>"])
def test_a_trait_after_a_label_that_is_a_heading(trait):
    top = "<h1>Reed Stalker</h1><h4>Armor Class</h4><p>13</p><h4>Hit Points</h4><p>30</p><h4>Speed</h4><p>40 ft.</p>"
    assert [own.name for own in only(top + trait).traits] == ["Wader"]


def test_a_file_of_toml():
    text = 'name = "Reed Stalker"\narmor_class = 13\nhit_points = "30"\nactions = "***Beak.*** {@atk mw} {@hit 5} to hit. {@h}1d8+3 piercing damage."'
    assert attacks_of(only(text, "stalker.toml")) == {"Beak": BOTH["Beak"]}


def test_entries_under_headings_of_one_level():
    spells = "Spell save DC 15, +11 to hit.\n\n- Cantrips: Ray of Frost\n- 3/day: Bane\n- 2/day: Command\n- 1/day: Fireball"
    note = f"## Gear Rat\n{TOP}### Odd Ward\nIt shines.\n### Innate Spellcasting\n{spells}\n### Beak\n*Melee/Ranged:* {BEAK}"
    creature = only(note)
    actions = creature.actions_by_name
    assert (creature.name, creature.spell_attack, actions["Fireball"].uses) == ("Gear Rat", 11, 1)
    assert actions["Beak"].steps[0].bonus == 5


def test_pact_slots_and_a_bare_count():
    pact = "**Spellcasting.** Spell save DC 12.\n1st=3rd level (2 3rd level slots): Bane"
    result = read_import(f"# Reed Stalker\n{TOP}{pact}\n## Actions\n**Dart (3, thrown).** {BEAK}")
    assert result.creatures[0].slots == (0, 0, 2)
    assert any("count of 3" in doubt for doubt in doubts(result))
