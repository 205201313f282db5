import re

import pytest

from tracker.errors import Refused
from tracker.importers.statblock import Passage, read_stat_block, split_text

OLD = """Marsh Lurker
Large monstrosity (amphibian), unaligned
Armor Class 14 (natural armor)
Hit Points 59 (7d10 + 21)
Speed 20 ft., swim 40 ft.
STR
DEX
CON
INT
WIS
CHA
18 (+4) 12 (+1) 16 (+3) 3 (−4) 12 (+1) 6 (−2)
Saving Throws Con +5, Cha −1
Skills Sleight of Hand +3, Stealth +5
Damage Resistances cold; bludgeoning, piercing, and
slashing from nonmagical attacks
Senses darkvision 60 ft., passive Perception 11
Languages —
Challenge 3 (700 XP)
Mud Skin. Mud hides it from non-\xad‐magical sight.
Actions
Jaws. Melee Weapon Attack: +6 to hit, reach 5
ft., one target. Hit: 13 (2d8 +
4) pierc\xad
System Reference Document 5.1 301
Bog Breath (Recharge
5–6). Each creature in a 15-foot cone must make a DC
13 Constitu-
tion saving throw.
212
Legendary Actions
The lurker can take 2 legendary actions.
Snap. The lurker makes one jaws attack.
""".replace("pierc\xad\n", "pierc\xad\ning damage.\n")

NEW = """Ash Hounds
Ash Hound
Medium or Small Fiend, Lawful Evil
AC 15 Initiative +3 (13) HP 26 (4d8 + 8) Speed 50 ft.
MOD SAVE
Str 14 +2 +2 Int 6 -2 -2
MOD SAVE
Dex 13 +1 +3 Wis 12 +1 +1
MOD SAVE
Con14 +2 +2 Cha 7 -2 2
Skills Perception +5 Immunities Fire; Charmed Senses Darkvision 60 ft.;
Passive Perception 15 Languages None CR 1/2 (XP 100; PB +2)
Actions
Embers (Recharge 5\xad6). Dexterity Saving Throw: DC 12, each creature in a 15-foot Cone. Failure: 7 (2d6) Fire damage.
Success: Half damage.
Spellcasting. The hound casts one of the following spells (spell save DC 11):
At Will: Light 1/Day: Burning Hands
Bonus Actions
Slink. The hound takes the Hide action.
"""  # noqa: E501


def test_the_2014_layout_as_a_pdf_gives_it():
    (block,) = split_text(OLD)
    assert (block.name, block.size, block.type) == ("Marsh Lurker", "Large", "monstrosity (amphibian)")
    assert (block.ac, block.hp, block.hit_dice, block.challenge, block.xp) == (14, 59, "7d10 + 21", "3", 700)
    assert block.scores == {"str": 18, "dex": 12, "con": 16, "int": 3, "wis": 12, "cha": 6}
    assert block.saves == {"con": 5, "cha": -1}
    assert block.skills == {"sleight of hand": 3, "stealth": 5}
    assert block.resistances == "cold; bludgeoning, piercing, and slashing from nonmagical attacks"
    assert block.traits == (Passage("Mud Skin", "Mud hides it from non-magical sight."),)
    jaws, breath = block.actions
    assert jaws.text.endswith("reach 5 ft., one target. Hit: 13 (2d8 + 4) piercing damage.")
    assert breath.name == "Bog Breath (Recharge 5-6)"
    assert breath.text.endswith("a DC 13 Constitution saving throw.")
    assert block.legendary_intro == "The lurker can take 2 legendary actions."
    assert [each.name for each in block.legendary_actions] == ["Snap"]


def test_the_2024_layout_with_its_labels_run_together():
    (block,) = split_text(NEW)
    assert (block.name, block.ac, block.hp, block.initiative, block.speed) == (
        "Ash Hound",
        15,
        26,
        3,
        "50 ft.",
    )
    assert block.scores == {"str": 14, "dex": 13, "con": 14, "int": 6, "wis": 12, "cha": 7}
    assert block.saves == {"dex": 3}
    assert (block.immunities, block.challenge, block.xp) == ("Fire; Charmed", "1/2", 100)
    assert [each.name for each in block.actions] == ["Embers (Recharge 5-6)", "Spellcasting"]
    assert block.actions[0].text.endswith("Success: Half damage.")
    assert [each.name for each in block.bonus_actions] == ["Slink"]


def test_several_blocks_with_a_heading_between_them():
    first, second = split_text(f"Chapter of beasts\n\n{OLD}\n{NEW}")
    assert first.legendary_actions[-1].text == "The lurker makes one jaws attack."
    assert second.name == "Ash Hound"


@pytest.mark.parametrize(
    "change", [("\n", "\r\n"), ("\n", "\n\n"), (" ", "\xa0"), (" ", "  "), (" ", "\t\r \xa0")]
)
def test_line_ends_and_spaces_change_nothing(change):
    assert split_text(NEW.replace("5\xad6", "5-6").replace(*change)) == split_text(NEW)


def test_a_web_page_puts_every_cell_on_its_own_line():
    scores = zip(("STR", "DEX", "CON", "INT", "WIS", "CHA"), (15, 8, 16, 10, 13, 9), strict=True)
    table = "".join(f"{name}\n{score}\n({(score - 10) // 2:+})\n" for name, score in scores)
    (block,) = split_text(
        f"BOG WIGHT\nMedium undead\nArmor Class\n14\nHit Points\n1,045\nSpeed\n30 ft.\n{table}Challenge 3\n"
        "Cold heart. It feels nothing.\nACTIONS\nClaw: Melee Weapon Attack: +4 to hit. Hit: 1d6+2"
        " cold damage\n"
        "Mud spit (Recharge 6). It spits.\nLair Actions\nThe bog stirs:\n• Fog rises\nfrom the"
        " water.\n• Reeds hiss."
    )
    assert (block.name, block.ac, block.hp, block.speed) == ("Bog Wight", 14, 1045, "30 ft.")
    assert list(block.scores.values()) == [15, 8, 16, 10, 13, 9]
    assert [each.name for each in block.traits + block.actions] == [
        "Cold heart",
        "Claw",
        "Mud spit (Recharge 6)",
    ]
    assert [each.text for each in block.lair_actions] == ["Fog rises from the water.", "Reeds hiss."]


def test_a_wrapped_line_about_an_object_opens_no_block():
    (block,) = split_text(OLD + "Net. The net can be cut, and has\nAC 10 and 5 hit points.")
    assert block.legendary_actions[-1].text.endswith("has AC 10 and 5 hit points.")


def test_other_text_has_no_blocks():
    assert split_text("") == split_text("Buy milk.\nAC 12 is on the left.") == []


TOP = "Mud Imp\nSmall fiend\nArmor Class 12\nHit Points 14 (4d6)\nChallenge 1 (200 XP)\n"
CLAW = "Melee Weapon Attack: +4 to hit, reach 5 ft. Hit: 5 (1d6 + 2) slashing damage."
LORE = "Mud Pits\nImps are born in them.\nDeep Mud. A wader must make a DC 12 Strength saving throw."


def test_a_block_ends_at_the_heading_of_the_prose_that_follows():
    (block,) = split_text(f"{TOP}Actions\nClaw. {CLAW}\n{LORE}")
    assert (block.actions, block.text) == ((Passage("Claw", CLAW),), f"{TOP}Actions\nClaw. {CLAW}")
    (bare,) = split_text(TOP + LORE)
    assert (bare.traits, bare.challenge, bare.text) == ((), "1", TOP.strip())


def test_a_2024_block_has_no_traits_without_their_heading():
    top = NEW[: NEW.index("Skills")]
    assert split_text(f"{top}CR 1\nJade Owl (Rare). This figurine hoots.")[0].traits == ()


@pytest.mark.parametrize("between", ["BEASTS OF THE FEN", "Mud Pits\nImps are born in them."])
def test_a_block_goes_on_after_a_page_heading_or_a_sidebar(between):
    (block,) = split_text(f"{TOP}Actions\nClaw. {CLAW}\n{between}\nKick. {CLAW}\nReactions\nDuck. It ducks.")
    assert [each.name for each in block.actions + block.reactions] == ["Claw", "Kick", "Duck"]


def test_lair_actions_after_lore_are_its_own():
    (block,) = split_text(f"{TOP}Actions\nClaw. {CLAW}\n{LORE}\nLair Actions\nSlide. The mud slides.")
    assert (block.actions, block.lair_actions) == (
        (Passage("Claw", CLAW),),
        (Passage("Slide", "The mud slides."),),
    )


@pytest.mark.parametrize(
    "text",
    [
        f"{TOP}Slick\nIt is slippery.\nActions\nClaw\n{CLAW}",
        f"{TOP}Slick: It is slippery.\nActions:\nClaw - {CLAW}",
        f"{TOP}Slick. It is slippery.\nClaw. {CLAW}",
        f"{TOP}Slick. It is slippery.\nActions\nClaw. {CLAW}".lower(),
    ],
    ids=["names on their own lines", "colons and dashes", "no heading", "no capitals"],
)
def test_blocks_as_people_type_them(text):
    imp = read_stat_block(*split_text(text)).creature
    assert [each.name for each in imp.traits] == ["Slick"]
    assert [(each.name, each.steps[0].bonus) for each in imp.actions] == [("Claw", 4)]


@pytest.mark.parametrize(
    ("old", "new", "what"),
    [
        ("14 (4d6)", "2 + your Intelligence modifier + five times your level", "hit points"),
        ("14 (4d6)", "5 times your level (d8)", "hit points"),
        ("14 (4d6)", "30 (mud only) + 10 for each spell level", "hit points"),
        ("14 (4d6)", "10 (Small), 20 (Large)", "hit points"),
        ("14 (4d6)", "2d8 + your level", "hit points"),
        ("14 (4d6)", "your level + 2d8", "hit points"),
        ("12", "11 + the spell's level", "armor class"),
        ("12", "13 (natural armor) plus PB", "armor class"),
    ],
)
def test_a_formula_is_refused(old, new, what):
    with pytest.raises(Refused, match=re.escape(f'"Mud Imp" has "{new}" for its {what}')):
        read_stat_block(*split_text(TOP.replace(old, new)))


@pytest.mark.parametrize("hp", ["14 (4d6 + 0)", "4d6", "(4d6)", "4d6 (14)", "4 d6", "14 - 4d6", "14"])
@pytest.mark.parametrize("ac", ["12 (15 with mage armor)", "12 (+1 leather)", "12, 10 while prone"])
def test_a_figure_with_a_remark_is_no_formula(ac, hp):
    imp = read_stat_block(*split_text(TOP.replace("12", ac).replace("14 (4d6)", hp))).creature
    assert (imp.defence, imp.hp) == (12, 14)
