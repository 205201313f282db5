"""Stat blocks as people lay them out in their own notes."""

import pytest
import yaml

from tests.importers.written import HIT, SCORES, STALKER, assert_is_the_stalker, doubts, only
from tracker.importers import read_import
from tracker.importers.statblock.scores import read_scores

TABLE = "|STR|DEX|CON|INT|WIS|CHA|\n|-|-|-|-|-|-|\n|16 (+3)|12 (+1)|14 (+2)|3 (-4)|10 (+0)|5 (-3)|\n"
FIGURES = "**Armor Class** 13\n**Hit Points** 30 (4d10 + 8)\n**Speed** 40 ft.\n\n"
BEAK = f"\n#### Actions\n**Beak.** {HIT}\n"
BODY = FIGURES + TABLE + BEAK
NOTES = {
    "admonition": f"# Birds\n```ad-statblock\ntitle: Reed Stalker\n*Large beast, unaligned*\n{BODY}```",
    "generic heading": f"# Reed Stalker\n## Habits\nIt wades.\n## Stat Block\n{BODY}",
    "infobox": f"> [!infobox]\n> ###### Main Info\n\n{BODY}",
    "properties": f"---\ntitle: Reed Stalker\n---\n## Statistics\n{BODY}",
    "rating": f"## Reed Stalker (CR 1)\n{BODY}",
    "dashed rating": f"## 2. Reed Stalker — CR 1\n{BODY}",
    "bold name": f"# The Marsh\nIt is wet.\n\n**Reed Stalker**\n*Large beast, unaligned*\n{BODY}",
    "link above": f"[[Monsters]]\n*Large beast, unaligned*\n{BODY}",
    "subtitle": f"<h3>Reed Stalker</h3><h5>Large beast, unaligned</h5>\n{BODY}",
    "scores first": f"# Reed Stalker\n{TABLE}\n{FIGURES}{BEAK}",
    "trait first": f"# Reed Stalker\n{FIGURES}**Wader.** It likes mud.\n\n{TABLE}{BEAK}",
    "one row": f"# Reed Stalker\n|Name|CR|HP|AC|\n|-|-|-|-|\n|Reed Stalker|1|30|13|\n\n{TABLE}{BEAK}",
    "italic name": f"# Reed Stalker\n{FIGURES}{TABLE}**Actions:**\n- *Beak.* +5 to hit, 7 (1d8+3) piercing.",
    "named by headings": f"# Reed Stalker\n{FIGURES}{TABLE}## Actions\n### Beak\n{HIT}",
    "actions in a table": f"# Reed Stalker\n{FIGURES}{TABLE}## Actions\n"
    "| Beak | 5 ft | +5 to hit | 1d8+3 piercing |",
    "headings of one level": f"### Reed Stalker\n{FIGURES}{TABLE}### Wader\nMud.\n"
    f"### Actions\n### Beak. {HIT}",
    "described under its heading": f"## Reed Stalker\n**Marsh Hunter — CR 1**\n{BODY}",
    "labels as headings": f"## Reed Stalker\n### AC 13\n### HP 30\n### Speed\n40 ft.\n{TABLE}### Beak. {HIT}",
    "advice after it": f"# Reed Stalker\n{BODY}## Tactics\n**Immunities:** fire would suit it, 2d6 of it.",
    "described under its size": f"## Reed Stalker\n*Large beast, unaligned*\n**Marsh Hunter**\n{BODY}",
    "scores in attributes": f"# Reed Stalker\n{FIGURES}<scores "
    + "\n".join(f'data-{key}="{score}"' for key, score in SCORES.items())
    + f"></scores>\n{BEAK}",
    "label with an aside": "# Reed Stalker\n" + BODY.replace("Armor Class**", "AC (Passive):**"),
    "traits as a heading": f"# Reed Stalker\n*Large beast, unaligned*\n## Monster Traits\n{BODY}",
    "dice roller": "# Reed Stalker\n"
    + BODY.replace("+5 to hit", "`dice: d20+5` (+5 to hit)").replace(
        "7 (1d8 + 3)", "`dice: 1d8 + 3|avg` (`1d8 + 3`)"
    ),
    "total after dice": "# Reed Stalker\n" + BODY.replace("30 (4d10 + 8)", "4d10 (30)"),
    "no spaces": STALKER.replace("Class ", "Class").replace(". Melee", ".Melee").replace(") p", ")p"),
    "wrapped opening": STALKER.replace("Weapon Attack", "Weapon\nAttack").replace(
        "Reed Stalker", "REED STALKER"
    ),
    "browser's footer": STALKER.replace("(1d8", "\nhttps://example.org/fen 1/2\n1/4/27, 5:10 PM Fen\n(1d8"),
    "hit points first": STALKER.replace("Armor Class 13\n", "").replace("Speed", "Armor Class 13\nSpeed"),
    "lore first": STALKER.replace("Armor", "It wades.\nIt waits.\nIt strikes.\nIt eats.\nIt sleeps.\nArmor"),
    "challenge first": STALKER.replace("Challenge 1 (200 XP)\n", "").replace("STR ", "Challenge 1\nSTR\n"),
}


@pytest.mark.parametrize("name", NOTES)
def test_every_layout_gives_the_same_creature(name):
    result = read_import(NOTES[name], source="reed-stalker.md")
    assert (result.failures, doubts(result), result.parties) == ([], [], [])
    [creature] = result.creatures
    assert_is_the_stalker(creature)


@pytest.mark.parametrize(
    "table",
    [
        "STR DEX CON\n16 12 14\nINT WIS CHA\n3 10 5",
        "Str: 16, Dex: 12, Con: 14, Int: 3, Wis: 10, Cha: 5",
        "STR DEX CON INT WIS CHA\n+3 (16) +1 (12) +2 (14) -4 (3) +0 (10) -3 (5)",
        "STR DEX CON INT WIS CHA\n16 (3) 12 (1) 14 (2) 3 (-4) 10 (0) 5 (-3)",
        "Saving Throws Con +4\nSTR 16 DEX 12 CON 14 INT 3 WIS 10 CHA 5",
        "STR DEX CON INT WIS CHA\nScore 16 12 14 3 10 5\nMod +3 +1 +2 -4 +0 -3",
    ],
)
def test_tables_of_scores(table):
    assert read_scores(table).scores == SCORES


def test_a_rating_in_the_heading_counts():
    assert only(NOTES["rating"]).challenge == only(NOTES["described under its heading"]).challenge == "1"


def test_a_list_of_saves_is_no_table_of_scores():
    assert read_scores("Saving Throws Str +7, Dex +2, Con +6, Wis +1").scores == {}


def test_two_hyphens_are_a_dash_in_a_recharge():
    assert only("# Reed Stalker\n" + BODY.replace("Beak.", "Beak (Recharge 5--6).")).actions[0].recharge == 5


def test_a_second_block_without_a_name_is_not_merged_into_the_first():
    result = read_import(f"# Reed Stalker\n{BODY}\n{BODY.replace('Class** 13', 'Class** 15')}")
    assert [creature.defence for creature in result.creatures] == [13, 15]


def test_a_party_in_a_table_and_monsters_in_another():
    party = "| Member | AC | HP |\n|-|-|-|\n| **Ilse** | 18 | 44 |\n| [[Tobin]] | 15/17 | 31 |\n"
    foes = "| Name | CR | AC | HP |\n|-|-|-|-|\n| Ogre | 2 | 11 | 59 |\n| Wolf | 1/4 | 13 | 11 |\n"
    result = read_import(f"# Tonight\n\n{foes}\n{party}")
    members = [(recruit.creature.name, recruit.creature.defence) for recruit in result.parties[0].recruits]
    assert (members, result.creatures) == ([("Ilse", 18), ("Tobin", 15)], [])
    assert not read_import(foes).parties


BASE = f"""```statblock
name: Reed Stalker
ac: 13
hp: 30
stats: [16, 12, 14, 3, 10, 5]
damage_resistances: cold
saves: [{{str: 5}}]
actions: [{{name: Beak, desc: "{HIT}"}}]
```
"""


def test_yaml_is_read_without_the_c_extension(monkeypatch):
    monkeypatch.delattr(yaml, "CBaseLoader", raising=False)
    assert_is_the_stalker(only(BASE))
    assert "nested too deeply" in str(read_import(f"```statblock\nname: {'[' * 900}\n```").failures[0])


def test_another_fence_and_a_text_in_an_item_of_its_own():
    assert_is_the_stalker(
        only("# Note\n" + BASE.replace("statblock", "creature").replace("Beak, ", "Beak}, {"))
    )


def test_a_field_with_a_plus_adds_and_one_without_replaces():
    more = (
        "```statblock\nname: More\nextends: Reed Stalker\ndamage_resistances+: fire\nsaves+: {dex: 4}\n```\n"
    )
    other = more.replace("More", "Other").replace("+", "")
    _, added, replaced = read_import(BASE + more + other).creatures
    assert (added.resist, added.saves) == (("cold", "fire"), {"str": 5, "dex": 4})
    assert (replaced.resist, replaced.saves) == (("fire",), {"dex": 4})


def test_extends_with_a_list_and_a_multiattack_of_inherited_actions():
    both = (
        "name: Both\nextends: [Reed Stalker, Wolf]\nactions+: [{name: Multiattack, desc: Two Beak attacks.}]"
    )
    creature = read_import(f"{BASE}```statblock\n{both}\n```").creatures[-1]
    assert (creature.hp, set(creature.actions_by_name)) == (30, {"Beak", "Bite", "Multiattack"})
    assert creature.actions_by_name["Multiattack"].steps[0].times == 2


def test_nested_traits_are_options_that_share_a_recharge():
    fire = "Each creature must succeed on a DC 13 Dexterity saving throw or take 2d6 fire damage."
    option = f"{{name: Fire, desc: {fire}}}"
    nested = f"{{name: Breaths (Recharge 5-6), desc: One of the following., traits: [{option}]}}"
    action = only(BASE.replace("actions: [", f"actions: [{nested}, ")).actions_by_name["Fire"]
    assert (action.recharge, action.steps[0].dc) == (5, 13)


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (STALKER.replace("Beak.", "Beak (Recharges at dusk)."), "its recharge"),
        (STALKER.replace("16 (+3) ", ""), "Ability scores: none were read"),
        (STALKER.replace("Challenge", "Damage Resistances moonlight\nChallenge"), "not apply moonlight"),
        (STALKER.replace("Challenge", "Saving Throws Str, Luck\nChallenge"), "Saves: no bonus was read"),
        (STALKER.replace("Actions", "Oiled. It has fire resistance.\nActions"), "fire resistance"),
        (f"{STALKER}Glare. One creature must make a Wisdom saving throw or flee.", "a save without a DC"),
        (f"{STALKER}Multiattack. It pecks wildly.", "Multiattack: the tracker will not apply its attacks"),
        (f"# Reed Stalker\n{BODY}## When angry\nIt kicks: +7 to hit.", "Not part of any action: +7 to hit"),
        (BASE.replace("str: 5", "Will: 5"), "Saves: the tracker will not apply Will +5"),
        (BASE.replace("saves:", "good_saves:"), 'The field "good_saves" was not read'),
    ],
)
def test_a_figure_that_is_lost_is_reported(text, doubt):
    assert any(doubt in told for told in doubts(read_import(text)))


@pytest.mark.parametrize(
    "top",
    [
        "\n*Large beast, unaligned*\n\n**Marsh Hunter — CR 4 (1,100 XP)**\n\n",
        "*Large #beast , unaligned*\n#cr4 (1,100 XP)\n",
    ],
)
def test_a_rating_in_a_subtitle_or_a_tag(top):
    [creature] = read_import(f"## Reed Stalker\n{top}{BODY}").creatures
    assert creature.challenge == only(f"## Reed Stalker (CR 4)\n{BODY}").challenge


def test_a_rating_that_was_not_read_is_reported():
    [doubt] = doubts(read_import(f"## Reed Stalker\n{BODY}\n**Wader.** It counts as CR 4."))
    assert doubt.startswith("Challenge rating")


def test_defences_that_wrap_in_a_note():
    resists = "Damage Resistances cold; bludgeoning,\npiercing, and slashing from nonmagical attacks\n"
    creature = only("# Birds\n```\n" + STALKER.replace("Challenge", f"{resists}Challenge") + "```")
    assert (creature.resist, len(creature.elements)) == (("cold",), 1)
