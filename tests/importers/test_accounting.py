"""Whatever a block prints either runs or is reported."""

import pytest

from tests.importers.written import HIT, STALKER, TOP, assert_is_the_stalker, doubts, only
from tracker.importers import read_import

MARKED_TOP = """**Armor Class** 13
**Hit Points** 30 (4d10 + 8)
**Speed** 40 ft.
| STR | DEX | CON | INT | WIS | CHA |
|---|---|---|---|---|---|
| 16 (+3) | 12 (+1) | 14 (+2) | 3 (-4) | 10 (+0) | 5 (-3) |
"""
BEAK = f"### Actions\n**Beak.** {HIT}\n"


@pytest.mark.parametrize(
    ("passage", "figure"),
    [
        ("Omen. Roll a d8 to see which way the wind turns.", "1d8"),
        ("Omen. Whoever sees it by moonlight owes a 14 WIS save to the marsh.", "DC 14"),
        ("Omen. Under a new moon its feathers give +2 to AC.", "AC +2"),
        ("Omen. Under a new moon it slowly regains 12 hit points.", "12 points"),
        ("Omen. It reads the stars, and twice a day it may be right.", "its recharge or uses"),
        ("Omen (1/Week). It reads the stars.", "its recharge or uses"),
        ("Omen. Whoever meets its eye at dusk falls unconscious by degrees.", "unconscious"),
        ("Omen. At dusk it gains resistance to cold damage.", "resistance to cold"),
        (f"Peck. {HIT} At dusk the wound opens for 1d8 + 3 more.", "a second 1d8+3"),
        (f"Peck. {HIT} In the rain it strikes three times.", "its several attacks"),
        (
            "Glare. It must make a DC 12 Wisdom save or be blinded. At noon it gets another save.",
            "the repeated save",
        ),
    ],
)
def test_a_figure_that_does_not_run_is_reported(passage, figure):
    [doubt] = doubts(read_import(STALKER + passage))
    assert figure in doubt


@pytest.mark.parametrize(
    "trait",
    [
        "Hot Beak. Its beak deals an extra 3 (1d6) fire damage (included in the attack).",
        "Rooted. It is immune to forced movement.",
        "Keen. It has advantage on attack rolls against a creature that is prone.",
    ],
)
def test_what_is_not_lost_is_not_reported(trait):
    assert doubts(read_import(f"{TOP}{trait}\nActions\nBeak. {HIT}")) == []


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Class 13", "Class 13 (17 when curled up)", "17 when curled up"),
        ("Challenge", "Saving Throws Str +5, Wisdom\nChallenge", "not every bonus"),
    ],
)
def test_what_the_header_loses_is_reported(old, new, words):
    [doubt] = doubts(read_import(STALKER.replace(old, new)))
    assert words in doubt


@pytest.mark.parametrize(
    ("opening", "limits"),
    [
        ("Peck. (Recharges 5-6): ", (5, None, "day", "action")),
        ("Peck. Once per short rest, it pecks. ", (None, 1, "rest", "action")),
        ("Peck (Twice per Day). ", (None, 2, "day", "action")),
        ("Peck (3/LR). ", (None, 3, "day", "action")),
        ("Peck (Bonus Action, 2 uses). ", (None, 2, "day", "bonus")),
    ],
)
def test_a_limit_is_found_wherever_it_stands(opening, limits):
    peck = only(f"## Reed Stalker\n{MARKED_TOP}{BEAK}**{opening.replace('. ', '.** ', 1)}{HIT}").actions[-1]
    assert (peck.name, (peck.recharge, peck.uses, peck.per, peck.kind)) == ("Peck", limits)


def test_a_bare_cost_is_a_cost():
    creature = only(f"{STALKER}Legendary Actions\nPeck (costs 2). {HIT}")
    assert creature.actions_by_name["Peck"].cost == 2


def test_an_attack_that_was_run_into_the_passage_above_stands_apart():
    creature = only(f"{STALKER}Wade. It wades away. Barbed spur +1 {HIT}")
    assert [type(action.steps[0]).__name__ for action in creature.actions] == ["Attack", "Note", "Attack"]
    assert creature.actions[-1].name == "Barbed spur +1"


def test_a_heading_of_size_and_type_is_not_the_name():
    assert_is_the_stalker(only(f"### Reed Stalker\n##### Large Beast\n{MARKED_TOP}{BEAK}"))


def test_a_row_of_saves_may_label_each_cell():
    saves = "| Save +3 | Save +4 | Save +2 | Save -4 | Save +2 | Save -3 |\n"
    assert only(f"## Reed Stalker\n{MARKED_TOP}{saves}{BEAK}").saves == {"dex": 4, "wis": 2}


def test_actions_under_a_quoted_top_are_all_read():
    quoted = "".join(f"> {line}\n" for line in f"# Reed Stalker\n{MARKED_TOP}".splitlines())
    creature = only(f"{quoted}\n{BEAK}\n**Spur.** {HIT}")
    assert list(creature.actions_by_name) == ["Beak", "Spur"]


def test_a_heading_with_a_recharge_opens_an_action_among_other_headings():
    text = f"## Reed Stalker\n{MARKED_TOP}### Actions\n#### Beak\n{HIT}\n#### Spur (Recharge 6)\n{HIT}"
    assert [action.recharge for action in only(text).actions] == [None, 6]


def test_a_description_under_the_block_is_no_action():
    creature = only(f"## Reed Stalker\n{MARKED_TOP}{BEAK}\n**Reed stalkers** are shy birds.")
    assert list(creature.actions_by_name) == ["Beak"]


def test_a_misspelt_defence_is_read():
    assert only(STALKER.replace("Challenge", "Resistances nectrotic\nChallenge")).resist == ("necrotic",)
