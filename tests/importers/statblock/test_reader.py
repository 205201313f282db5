from contextlib import suppress
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.effort import effort
from tracker.errors import Refused
from tracker.formats.rule_sets import load_rules
from tracker.importers.statblock import Passage, StatBlock, read_stat_block, split_text
from tracker.model.action import Heal
from tracker.model.element import Edge, Modifier, Trigger
from tracker.rules.validation import check_creature

RULES = load_rules("srd-5.2")
WEAPONS = ("bludgeoning", "piercing", "slashing")


def creature(**fields):
    return read_stat_block(StatBlock(**{"name": "Beast", "ac": 12, "hp": 20} | fields)).creature


def test_figures_take_the_games_keys():
    beast = creature(
        hp=None,
        hit_dice="3d8 + 4",
        scores={"Strength": 16, "DEX": 9},
        skills={"sleight_of_hand": 4},
        challenge="0.25",
    )
    assert (beast.hp, beast.hit_dice, beast.attributes) == (17, "3d8+4", {"str": 16, "dex": 9})
    assert (beast.skills, beast.challenge, beast.xp) == ({"sleight of hand": 4}, "1/4", 50)
    assert [creature(challenge=str(cr)).proficiency for cr in (0, 4, 5, 17, 30)] == [2, 2, 3, 6, 9]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"ac": None}, "no armor class"),
        ({"hp": None}, "no hit points"),
        ({"traits": (Passage("A", "b"),) * 201}, "more than 200"),
        ({"actions": (Passage("A", "b" * 20_001),)}, "more than 20,000"),
    ],
)
def test_refusals_name_the_creature_and_the_cause(fields, cause):
    with pytest.raises(Refused, match=f"Beast.*{cause}"):
        creature(**fields)


@pytest.mark.parametrize(
    ("line", "unless"),
    [
        ("Cold; Bludgeoning, Piercing, and Slashing from Nonmagical Attacks", ("magical",)),
        ("cold, bludgeoning, piercing, and slashing from nonmagical weapons", ("magical",)),
        ("nonmagical bludgeoning, piercing and slashing; cold", ("magical",)),
        (
            "cold; bludgeoning, piercing, slashing from nonmagical attacks that aren’t silvered",
            ("magical", "silvered"),
        ),
    ],
)
def test_a_resistance_with_exceptions(line, unless):
    beast = creature(resistances=line)
    assert (beast.resist, beast.elements) == (("cold",), (Modifier("resist", only=WEAPONS, unless=unless),))


def test_a_proviso_that_is_not_modelled_grants_nothing():
    found = read_stat_block(StatBlock("Beast", ac=1, hp=1, immunities="Fire; Charmed (by day), Prone"))
    assert found.creature.immune == ("fire", "prone")
    assert found.doubts[-1] == "Immunities: the tracker will not apply charmed (by day)"


@pytest.mark.parametrize(
    ("text", "modifiers", "optional"),
    [
        ("The beast has advantage on saving throws against spells and other magical effects.",
         [Modifier("advantage", ("save",), when="magical")], False),
        ("The beast's weapon attacks are magical.", [Modifier("quality", only=("magical",))], False),
        ("The beast regains 5 hit points at the start of its turn. If the beast takes cold damage, this trait"
         " doesn't function next turn. The beast dies only if it starts its turn with 0 hit points.",
         [Modifier("regenerate", amount="5", unless=("cold",)), Modifier("undying")], False),
        ("The beast regains 5 hit points at the start of its turn if it stands in water.",
         [Trigger(("turn_start",), (Heal("5"),), offer=True)], False),
        ("If damage reduces the beast to 0 Hit Points, it makes a Constitution saving throw (DC 5 plus the"
         " damage taken) unless the damage is Fire or from a Critical Hit.",
         [Modifier("fortitude", only=("con",), amount="5", unless=("fire", "critical"))], False),
        ("While Bloodied, the beast has Advantage on attack rolls.",
         [Edge(("attack",), "advantage", when=("bloodied",))], False),
        ("The beast has advantage on an attack roll against a creature that its ally is beside.",
         [Modifier("advantage", ("attack",))], True),
        ("The beast deals an extra 7 (2d6) damage when it hits a sleeper.",
         [Modifier("damage", amount="2d6")], True),
        ("When it hits, it deals an extra 3 (1d6) fire damage (included in the attack).", [], False),
    ],
)  # fmt: skip
def test_traits_go_by_what_they_say(text, modifiers, optional):
    (trait,) = creature(traits=(Passage("Gift", text),)).traits
    assert (list(trait.elements), trait.optional, trait.text) == (modifiers, optional, text)


def test_legendary_resistance_is_counted():
    trait = Passage("Legendary Resistance (2/Day, or 3/Day in Lair)", "It can choose to succeed.")
    assert creature(traits=(trait,)).legendary_resistance == 2


def test_a_prepared_list_takes_slots_and_scales_cantrips():
    text = (
        "The beast is a 5th-level spellcaster. Its spellcasting ability is Intelligence (spell save DC 14, +6"
        " to hit with spell attacks).\nCantrips (at will): fire bolt, toad song\n3rd level"
        " (2 slots): fireball"
    )
    found = read_stat_block(StatBlock("Beast", ac=1, hp=1, traits=(Passage("Spellcasting", text),)))
    bolt, fireball = found.creature.actions
    assert (found.creature.slots, found.creature.casting) == ((0, 0, 2), "int")
    assert (bolt.steps[0].bonus, bolt.steps[0].damage[0].dice) == (6, "2d10")
    assert (fireball.steps[0].dc, fireball.level, fireball.uses, fireball.at_will) == (14, 3, None, False)
    assert found.left == ("Spellcasting: toad song",)


def test_spells_by_the_day_and_spells_that_share_uses():
    listing = (
        "The beast casts one of the following spells, using Wisdom as the spellcasting ability (spell save DC"
        " 15):\nAt Will: Fireball (level 5 version) 2/Day Each: Hold Person"
    )
    aid = "The beast casts Bless or Cure Wounds, using the same spellcasting ability as Spellcasting."
    beast = creature(
        actions=(Passage("Spellcasting", listing),), bonus_actions=(Passage("Aid (3/Day)", aid),)
    )
    spells = beast.actions_by_name
    assert (spells["Fireball"].at_will, spells["Fireball"].steps[0].damage[0].dice) == (True, "10d6")
    assert (spells["Hold Person"].uses, spells["Hold Person"].steps[0].dc) == (2, 15)
    shared = {
        (spells[name].kind, spells[name].resource, spells[name].uses) for name in ("Bless", "Cure Wounds")
    }
    assert shared == {("bonus", "Aid", 3)}


def test_without_its_text_a_creature_has_only_our_words():
    block = StatBlock(
        "Beast",
        ac=1,
        hp=1,
        traits=(Passage("Odd", "It is xyzzy."),),
        actions=(Passage("Bite", "Melee Attack Roll: +1. Hit: 1 Fire damage. The target feels xyzzy."),),
    )
    assert "The target feels xyzzy." in read_stat_block(block).creature.text
    bare = read_stat_block(block, keep_text=False, remind=lambda passage: f"About {passage.name}").creature
    assert b"xyzzy" not in msgspec.json.encode(bare)
    assert (bare.traits[0].text, bare.actions[0].steps[0].hit[0].text) == ("About Odd", "About Bite")


PIECES = [
    *(
        "Melee Attack Roll: +3",
        "Ranged Weapon Attack: +0 to hit",
        "Hit:",
        "Failure:",
        "Success:",
        "Half damage",
    ),
    *("Wisdom Saving Throw: DC 9", "the target", "must succeed on a DC 12 Dex save or", "is", "takes", "it"),
    *("7 (2d6)", "0 (0d0)", "999d999", "1", "0", "fire damage", "poisoned", "grappled (escape DC 5)", "plus"),
    *("for 0 rounds", "for 99 days", "for 1 minute", "at the start of each of its turns", "While poisoned,"),
    *(
        "The beast",
        "makes",
        "uses",
        "casts",
        "two",
        "twelve",
        "12",
        "Bite",
        "Multiattack",
        "attacks",
        "Fireball",
    ),
    *("It can replace one attack with", "At Will:", "9th level (99 slots):", "(level 9 version)", "twice"),
    *("and", "or", ",", ".", "(", ")", "\n", "\x1b[2J", "İ", "٣", "ſ", "regains", "hit points"),
]
PROSE = st.lists(st.sampled_from(PIECES), max_size=14).map(lambda words: " ".join(words).replace(" .", "."))
NAMES = st.sampled_from(["Bite", "bite", "Multiattack", "Spellcasting", "", "(1/Day)", "Bite (Recharge 5)"])
PASSAGES = st.lists(st.builds(Passage, NAMES, PROSE), max_size=4).map(tuple)


@settings(max_examples=200)
@given(PASSAGES, PASSAGES, PASSAGES, PROSE)
def test_any_prose_gives_a_creature_that_the_rules_can_run(traits, actions, legendary, line):
    beast = creature(
        traits=traits, actions=actions, legendary_actions=legendary, resistances=line, hit_dice=line
    )
    check_creature(RULES, beast)
    assert b"\\u001b" not in msgspec.json.encode(beast)


@pytest.mark.stress
def test_any_text_splits_into_blocks_that_are_read_or_refused():
    chance, read = Random(1), 0
    openings = ["Actions", "Medium beast", "AC 12 HP 5", "Bite.", "Multiattack.", "Legendary Actions", ""]
    for _ in range(effort(500, 100_000)):
        lines = ["Beast", "Medium beast", "AC 12 HP 5"][chance.choice([0, 0, 0, 1, 3]) :]
        for _ in range(chance.randint(0, 6)):
            lines.append(
                " ".join([chance.choice(openings), *chance.choices(PIECES, k=chance.randint(0, 14))])
            )
        for block in split_text("\n".join(lines)):
            with suppress(Refused):
                assert read_stat_block(block).creature.defence == block.ac
                read += 1
    assert read > 100


@pytest.mark.parametrize("keep_text", [True, False])
def test_a_spell_list_that_is_printed_as_an_action_is_one(keep_text):
    listing = (
        "It casts one of these (spell save DC 15, +7 to hit with spell attacks):\n"
        "At Will: Winter's Shield, Bless (no Concentration)\n1/Day: Fireball"
    )
    block = StatBlock("Beast", ac=1, hp=1, actions=(Passage("Spellcasting", listing),))
    casting, bless, fireball = read_stat_block(block, keep_text=keep_text).creature.actions
    assert (casting.name, bless.name, fireball.name) == ("Spellcasting", "Bless", "Fireball")
    assert casting.steps[0].text == "DC 15, +7 to hit; at will: Winter's Shield, Bless; 1/day: Fireball"
    assert not bless.concentration


def test_a_spell_that_recharges_is_not_at_will():
    (slow,) = creature(actions=(Passage("Drag (Recharge 6)", "The beast casts Slow."),)).actions
    assert (slow.level, slow.recharge, slow.at_will) == (3, 6, False)
