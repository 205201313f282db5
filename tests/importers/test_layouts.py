"""Ways to lay a stat block out, in Markdown and in text from a PDF."""

import pytest

from tests.importers.written import HIT, STALKER, TOP, assert_is_the_stalker, doubts, only
from tracker.importers import read_import

SCORES = "**Abilities** Str 16 (+3), Dex 12 (+1), Con 14 (+2), Int 3 (-4), Wis 10 (+0), Cha 5 (-3)\n"
FIGURES = f"**Armor Class** 13\n**Hit Points** 30\n**Speed** 40 ft.\n{SCORES}"
BEAK = f"### Actions\n**Beak.** {HIT}\n"


def stalker(text):
    result = read_import(text, source="notes.md")
    assert doubts(result) == []
    [creature] = result.creatures
    assert_is_the_stalker(creature)
    return creature


@pytest.mark.parametrize(
    "top",
    [
        "## Reed Stalker\n**Size**: Large\n**Type**: Beast\n",
        "## Stat Block\n**Reed Stalker** - *Large beast, unaligned*\n",
        "## BBEG: Reed Stalker *Large beast, unaligned*\n",
    ],
)
def test_the_name_size_and_type(top):
    creature = stalker(f"{top}{FIGURES}**Alignment**: none\n{BEAK}")
    assert (creature.size, creature.type, creature.speed) == ("large", "beast", "40 ft.")


def test_a_speed_on_a_line_of_its_own():
    assert stalker(f"## Reed Stalker\n{FIGURES}- Fly 20 ft.\n{BEAK}").speed == "40 ft., fly 20 ft."


def test_a_trait_under_a_heading_of_its_own():
    creature = stalker(f"## Reed Stalker\n{FIGURES}\n### Wader\n\nThe stalker can walk on reeds.\n\n{BEAK}")
    assert [trait.name for trait in creature.traits] == ["Wader"]


def test_advice_and_links_after_the_actions_are_no_part_of_them():
    creature = stalker(
        f"## Reed Stalker\n{FIGURES}{BEAK}link: https://example.org/a\n- Morale: flees when hurt\n"
    )
    assert [action.text for action in creature.actions] == [HIT]


def test_each_bullet_of_a_lair_is_an_action():
    lair = "### Lair Actions\nIt takes a lair action on 20:\n- Fog rises.\n- The reeds close in.\n"
    creature = stalker(f"## Reed Stalker\n{FIGURES}{BEAK}{lair}")
    assert [action.kind for action in creature.actions] == ["action", "lair", "lair"]


def test_spells_under_headings():
    spells = "### Spells (Spell Save DC 14)\n#### Cantrips\n- **Fire Bolt**\n"
    spells += "#### 1st Level (2 slots)\n- **Sleep**\n"
    creature = stalker(f"## Reed Stalker\n{FIGURES}{spells}{BEAK}")
    assert (creature.spell_dc, creature.slots) == (14, (2,))
    assert {"Fire Bolt", "Sleep"} <= creature.actions_by_name.keys()


def test_the_end_of_a_callout_closes_its_fence():
    block = "> ```statblock\n> name: {}\n> ac: 12\n> hp: 9\n"
    result = read_import(f"{block.format('Mud Hen')}\n{block.format('Mud Cock')}> ```\n")
    assert [creature.name for creature in result.creatures] == ["Mud Hen", "Mud Cock"]


def test_a_damage_type_that_wraps_opens_no_action():
    text = f"{TOP}Actions\nBeak . Melee Attack Roll: +5, reach 5 ft. Hit: 7 (1d8 + 3)\n"
    text += "Piercing damage. It then hops.\n"
    assert list(stalker(text).actions_by_name) == ["Beak"]


def test_a_column_that_runs_into_the_next():
    text = f"{STALKER.rstrip()}Hiss (Recharge 6). It hisses.{STALKER.replace('Reed Stalker', 'Fen Stalker')}"
    first, second = read_import(text).creatures
    assert (first.actions_by_name["Hiss"].recharge, second.name) == (6, "Fen Stalker")


def test_a_page_number_is_no_speed():
    assert only(STALKER.replace("40 ft.\n", "40 ft.\n[P33]\n")).speed == "40 ft."
