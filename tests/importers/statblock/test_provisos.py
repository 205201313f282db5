"""What holds only on a critical hit, after a run-up or at some hit points, however it is worded."""

import json

import pytest

from tests.importers.statblock.test_carrying import harm, rolled
from tests.importers.written import HIT, SCORES, TOP, doubts, only, provisos
from tracker.importers import read_import
from tracker.model import action as a
from tracker.model.element import Modifier

BEAK = harm("1d8+3", "piercing")
PRONE = (a.AddEffect("prone"),)


def spur(text, traits=""):
    return only(f"{TOP}{traits}\nActions\nSpur. {text}", "a.txt").actions_by_name["Spur"]


def test_a_save_that_only_a_critical_hit_forces():
    [attack] = spur(f"{HIT} On a critical hit, target must STR DC 12 or be knocked prone.").steps
    assert attack.hit == (a.Save("str", 12, failure=PRONE, when=("critical",)),)


def test_a_named_poison_in_brackets_hangs_on_the_hit():
    text = "+5 to hit, 1d8+3 piercing + Fen Sap (DC 12 CON or poisoned 1 hr; fail by 5+ = stunned 1 hr)."
    [save] = spur(text).steps[0].hit
    hour = a.Duration(rounds=600)
    worse = a.AddEffect("stunned", hour, when=("margin <= -5",))
    assert save == a.Save("con", 12, failure=(a.AddEffect("poisoned", hour), worse))


RUN = "If the stalker moves at least 15 feet straight toward a target"
EXTRA = "the attack deals an extra 7 (2d6) piercing damage."


@pytest.mark.parametrize(
    ("text", "traits"),
    [
        (f"{HIT} {RUN} and then hits it with a spur attack on the same turn, {EXTRA}", ""),
        (f"{HIT} If it moved 15 ft. straight toward the target immediately before the hit, {EXTRA}", ""),
        (HIT, f"Rush. {RUN} before hitting with its Spur, {EXTRA}"),
    ],
)
def test_a_charge_is_a_way_to_attack_wherever_it_is_printed(text, traits):
    action = spur(text, traits)
    assert action.steps[0].damage == BEAK
    assert action.steps_for("charge")[0].damage == (*BEAK, *harm("2d6", "piercing"))


def test_damage_that_hangs_on_its_own_hit_points():
    weak = spur(f"{HIT} (1d4 piercing damage if the stalker is below half HP).")
    [way] = weak.alternatives
    assert (way.when, way.steps[0].damage) == (("bloodied",), harm("1d4", "piercing"))
    hale = spur(f"{HIT[:-1]}, plus 2d4 cold damage if the stalker has more than half of its hit points.")
    assert hale.steps[0].damage == (*BEAK, a.DamagePart("2d4", "cold", "not bloodied"))


def test_restraint_that_comes_with_a_grapple_ends_with_it():
    [attack] = spur(f"{HIT} On hit the target is grappled and restrained (escape DC 13).").steps
    assert attack.hit == (a.AddEffect("grappled", escape=13), a.AddEffect("restrained", during="grappled"))


def test_a_condition_that_lasts_as_long_as_another():
    text = "It must make a DC 12 Wisdom save or be charmed. While charmed by this song, it is incapacitated."
    assert rolled(spur(text))[0].failure[1] == a.AddEffect("incapacitated", during="charmed")


def test_a_condition_before_the_save_is_told():
    text = "Its prey is tossed and knocked prone. Whoever it hits must make a DC 12 Dexterity save."
    result = read_import(f"{TOP}Actions\nToss. {text}", source="a.txt")
    assert any("tossed and knocked prone" in line for line in provisos(result))


def test_conditions_that_are_asked_about_in_a_list_are_not_given():
    text = "If a creature is stunned, restrained, or unconscious, the stalker pecks it for 2d6 cold damage."
    steps = [step for action in only(f"{TOP}Actions\nPeck. {text}").actions for step in action.steps]
    assert not any(isinstance(step, a.AddEffect) for step in a.walk(steps))


def test_what_the_frightened_do_on_their_turn_makes_no_aura():
    text = (
        "Each enemy within 30 feet must succeed on a DC 12 Wisdom saving throw or be frightened for 1 minute."
        " A frightened target that starts its turn near it backs away."
    )
    [trait] = only(f"{TOP}Boom. {text}\nActions\nBeak. {HIT}").traits
    assert trait.elements == ()


@pytest.mark.parametrize("words", ["Adds 3 to AC against a single", "It gains +3 AC against the"])
def test_a_parry_in_other_words(words):
    creature = only(f"{TOP}Actions\nBeak. {HIT}\nReactions\nDuck. {words} attack.")
    assert creature.actions_by_name["Duck"].steps[0] == a.Guard(3)


def test_casting_figures_in_the_title():
    creature = only(f"{TOP}Innate Spellcasting (WIS, DC 17). 1/day each: bane\nActions\nBeak. {HIT}")
    assert (creature.casting, creature.spell_dc) == ("wis", 17)


def test_a_second_armor_class_with_its_own_brackets():
    text = f"{TOP}Actions\nBeak. {HIT}".replace("Class 13", "Class 13 (when awake, 15 (mud) while asleep)")
    [effect] = rolled(only(text).actions_by_name["Armor Class 15"])
    assert effect.elements == (Modifier("defence", amount="2"),)


def test_figures_after_a_label_that_could_stand_anywhere():
    text = (
        "### Reed Stalker\n\n**Quick Stats:** AC 13, HP 30 (4d10 + 8), Speed 40 ft.\n\n"
        f"**STR/DEX/CON/INT/WIS/CHA:** 16/12/14/3/10/5\n\n**Actions:**\n\nBeak. {HIT}"
    )
    creature = only(text)
    assert (creature.name, creature.hp, creature.attributes) == ("Reed Stalker", 30, SCORES)


def test_5etools_slips():
    record = {
        "name": "Reed Stalker",
        "ac": [13],
        "hp": {"average": 30},
        **SCORES,
        "resist": ["nonmagical piercing", "nonmagical slashing"],
        "conditionImmune": ["charmed|Fen"],
        "spellcasting": [{"name": "Spellcasting", "will": ["{@spell fire bolt|PHB|marsh gas}"]}],
        "action": [{"name": "Beak {@recharge 5-6}", "entries": [HIT]}],
    }
    result = read_import(json.dumps({"monster": [record]}), source="a.json")
    [creature] = result.creatures
    assert (doubts(result), creature.actions_by_name["Beak"].recharge) == ([], 5)
    assert "Fire Bolt" in creature.actions_by_name
    assert creature.elements == (Modifier("resist", only=("piercing", "slashing"), unless=("magical",)),)


def test_a_breath_that_foundry_marks_as_an_attack_is_only_its_save():
    words = (
        "Each creature in a 15-foot cone must make a DC 12 Dexterity saving throw or take 2d6 cold damage."
    )
    fields = {"activation": {"type": "action"}, "actionType": "rwak", "damage": {"parts": [["2d6", "cold"]]}}
    system = {
        "abilities": {key: {"value": score} for key, score in SCORES.items()},
        "attributes": {"ac": {"flat": 13, "calc": "flat"}, "hp": {"max": 30}},
    }
    item = {"name": "Chill", "type": "feat", "system": fields | {"description": {"value": words}}}
    actor = {"name": "Reed Stalker", "type": "npc", "system": system, "items": [item]}
    [chill] = only(json.dumps(actor), "a.json").actions
    assert rolled(chill) == (a.Save("dex", 12, harm("2d6", "cold")),)


def test_two_rolls_in_one_bracket():
    opening = "Melee Weapon Attack: +5 to hit, reach 5 ft. Hit: 10 (1d6 + 3 plus 1d8) piercing damage"
    assert spur(f"{opening}.").steps[0].damage == (*harm("1d6+3", "piercing"), *harm("1d8", "piercing"))
    wider = spur(f"{opening}, or 12 (2d8 + 3) piercing damage if used with two hands.")
    assert wider.steps_for("two-handed")[0].damage == harm("2d8+3", "piercing")
