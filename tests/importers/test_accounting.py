"""Whatever a block prints either runs or is reported."""

import pytest
from msgspec.structs import replace

from tests.importers.written import HIT, SCORES, STALKER, TOP, assert_is_the_stalker, doubts, only
from tracker.importers import read_import
from tracker.importers.statblock.accounting import too_many_attacks
from tracker.model.action import Use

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
        ("Omen (1/Week). It reads the stars.", "its recharge or uses"),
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


def test_an_attack_whose_bonus_is_a_formula_does_not_run():
    result = read_import(
        f"{STALKER}Peck. {HIT.replace('+5', '+3 + PB')} It must make a DC 12 Wisdom save or fall prone."
    )
    assert [type(step).__name__ for step in result.creatures[0].actions_by_name["Peck"].steps] == ["Note"]
    assert '"+ PB"' in doubts(result)[0]


def test_a_condition_is_reported_however_it_is_given():
    [doubt] = doubts(read_import(f"{STALKER}Peck. {HIT} The din leaves its prey deafened."))
    assert "deafened" in doubt


def test_a_combination_of_attacks_keeps_to_its_count():
    text = f"{STALKER}Spur. {HIT}\nMultiattack. It makes two attacks with any combination of Beak and Spur."
    routine = only(text).actions_by_name["Multiattack"]
    assert routine.steps == (Use("Beak", 2),)
    assert too_many_attacks(text.rpartition("Multiattack.")[2], replace(routine, steps=(Use("Beak", 3),)))


@pytest.mark.parametrize(
    "trait",
    [
        "Variant: Fen Magic. It has these spells (spell save DC 12).\nAt will: fire bolt",
        "Shared Spellcasting. The spell save DC is 12 + its Wisdom modifier.\nAt will: fire bolt",
    ],
)
def test_spells_that_are_not_simply_its_own_are_not_cast(trait):
    result = read_import(f"{TOP}{trait}\nActions\nBeak. {HIT}")
    assert (list(result.creatures[0].actions_by_name), len(doubts(result))) == (["Beak"], 1)


def test_a_spell_list_with_its_headings_in_brackets():
    trait = "Spellcasting. Its spells have +7 spell attack, saveDC 15.\n(2/day each): fireball, fire bolt"
    spells = only(f"{TOP}{trait}\nActions\nBeak. {HIT}").actions_by_name
    assert (spells["Fireball"].uses, spells["Fireball"].steps[0].dc, spells["Fire Bolt"].steps[0].bonus) == (
        2,
        15,
        7,
    )


def test_legendary_resistance_among_the_legendary_actions():
    creature = only(f"{STALKER}Legendary Actions\nLegendary Resistance (2/Day). It may succeed instead.")
    assert (creature.legendary_resistance, creature.legendary_actions) == (2, 0)


def test_a_legendary_action_that_names_its_price_is_kept():
    creature = only(f"{STALKER}Legendary Actions\nDart. It can spend one legendary action to move.")
    assert creature.actions[-1].name == "Dart"


def test_a_damage_type_of_another_game_is_dealt_without_a_type():
    [part] = only(STALKER.replace("piercing", "kinetic")).actions[0].steps[0].damage
    assert (part.dice, part.type) == ("1d8+3", "")


def test_a_misspelt_field_is_read():
    fields = "name: Reed Stalker\nac: 13\nhp: 30\ndamage_immuities: poison\ncondition-immunities: prone"
    assert only(f"```statblock\n{fields}\n```").immune == ("poison", "prone")


def test_a_block_that_was_not_found_is_reported():
    [doubt] = doubts(read_import(f"{STALKER}The Old Mill\nIt is dark here.\nHit Points 9 (2d8)"))
    assert "no stat block was found there" in doubt


def test_a_block_on_one_line():
    creature = only("### Reed Stalker\n- **Stats**: AC 13, HP 30, +5 to hit, 1d8+3 piercing.")
    attack = creature.actions[0].steps[0]
    assert (creature.name, creature.hp, attack.bonus, attack.damage[0].dice) == (
        "Reed Stalker",
        30,
        5,
        "1d8+3",
    )


def test_a_condition_that_another_only_hangs_on_is_not_taken_for_given():
    text = f"{STALKER}Peck. {HIT} Its prey winds up grappled. It is stunned until this grapple ends."
    assert "grappled" in doubts(read_import(text))[0]


def test_skills_under_a_strange_label_are_reported():
    [doubt] = doubts(read_import(STALKER.replace("Challenge", "Proficiency Athletics +5\nChallenge")))
    assert "athletics" in doubt


def test_a_cantrip_rolls_the_dice_that_its_list_prints():
    trait = "Spellcasting. Its spell save DC 12.\nAt will: fire bolt (3d10)"
    bolt = only(f"{TOP}{trait}\nActions\nBeak. {HIT}").actions_by_name["Fire Bolt"]
    assert bolt.steps[0].damage[0].dice == "3d10"


def test_the_monster_blocks_of_another_tool():
    scores = "\n".join(f"{key}: {score}" for key, score in SCORES.items())
    actions = f'actions:\n  - name: Beak\n    description: "{HIT}"'
    fence = f"## Birds\n```Monster {{.gray}}\nname: Reed Stalker\nac: 13\nhp: 30\n{scores}\n{actions}\n```"
    assert_is_the_stalker(only(fence))


def test_how_long_a_curse_lasts_is_kept_or_reported():
    curse = "The target must succeed on a DC 12 Wisdom saving throw or be cursed."
    curse += " The cursed creature has disadvantage on attack rolls for the next 3 hours."
    assert "how long it lasts" in doubts(read_import(f"{STALKER}Peck. {HIT} {curse}"))[0]


@pytest.mark.parametrize(
    ("line", "lost"),
    [
        ("Peck. Melee Weapon Attack: +4 to hit, 5 (1d4 + 3) piercing damage. Stealth +6", "Stealth"),
        ("Hacken. Nahkampf: Treffer 7 (1W8 + 3) Stich.", "1W8"),
        ("Hold On. When felled, it makes a save with a DC of 5+ the damage taken.", "against the damage"),
    ],
)
def test_figures_in_strange_places_are_reported(line, lost):
    assert lost in " ".join(doubts(read_import(STALKER + line)))


def test_a_spell_save_without_the_letters_dc():
    trait = "Spellcasting. It uses Wisdom (spell save 13).\nAt will: sacred flame"
    assert only(f"{TOP}{trait}\nActions\nBeak. {HIT}").spell_dc == 13


def test_a_successful_save_that_must_be_made():
    peck = f"Peck. {HIT} The target must make a successful DC 14 Constitution saving throw or be poisoned."
    assert only(STALKER + peck).actions_by_name["Peck"].steps[0].hit[0].dc == 14
