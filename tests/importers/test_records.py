"""Records in the shapes that people's own programs give them."""

import json

import pytest

from tests.importers.written import HIT, SCORES, doubts, only
from tracker.importers import read_import
from tracker.model import action as a

BARE = {"name": "Reed Stalker", "size": "Large", "ac": 13, "cr": 1, "abilities": SCORES}
BEAK = {"name": "Beak", "desc": HIT}


def text_of(**fields):
    return json.dumps(BARE | {"hp": 30, "actions": [BEAK]} | fields)


def stalker(**fields):
    result = read_import(text_of(**fields))
    assert not result.failures
    assert doubts(result) == []
    return result.creatures[0]


def action_of(**fields):
    return stalker(actions=[{"name": "Sting", **fields}]).actions[0]


def damage(step):
    return [(part.dice, part.type) for part in step.damage]


@pytest.mark.parametrize(
    "fields",
    [
        {"hitDice": {"count": 4, "die": "d10", "modifier": 8}},
        {"hit_points": {"formula": {"dice": 4, "sides": 10, "bonus": 8}}},
        {"hp_formula": "4d10 + 8"},
        {"hp": "4d10 + 4*CON"},
        {"hit_dice": "4d10", "hp_bonus": 8},
    ],
)
def test_hit_points_as_a_formula(fields):
    creature = stalker(**{"hp": None} | fields)
    assert (creature.hp, creature.hit_dice) == (30, "4d10+8")


@pytest.mark.parametrize(
    "fields",
    [
        {"level": 4, "hit_die": "d10"},
        {"hit_dice": 4},
        {"hit_dice": "4d10"},
        {"num_hit_dice": 4, "hit_die": 10},
    ],
)
def test_hit_points_worked_out_from_hit_dice_are_reported(fields):
    result = read_import(text_of(hp=None, **fields))
    assert result.creatures[0].hp == 30  # 4 × (5.5 + 2)
    assert doubts(result) == ["Hit points: none are given, so they are the average of 4d10+8"]


@pytest.mark.parametrize(
    "fields",
    [
        {"speed": 40, "flySpeed": 60},
        {"speed": 40, "speeds": "40 ft., fly 60 ft."},
        {"movement": [{"type": "walk", "distance": 40}, {"type": "fly", "distance": 60}]},
        {"speeds_json": '{"walk": {"distance": "40 ft."}, "fly_ft": 60}'},
    ],
)
def test_speeds(fields):
    assert stalker(**fields).speed == "40 ft., fly 60 ft."


@pytest.mark.parametrize(
    "fields",
    [
        {"dmgRes": "cold", "conImmunities": "prone"},
        {"resistances": {"cold": 0.5}, "status_immunities": ["condition_prone"]},
        {"defenses": [{"type": "cold", "effect": "resistance"}, {"type": "prone", "effect": "immunity"}]},
        {"resistances": ["Cold"], "resistancesParsed": [3], "immunities": ["prone"], "weaknesses": "False"},
    ],
)
def test_defences(fields):
    creature = stalker(**fields)
    assert (creature.resist, creature.immune, creature.vulnerable) == (("cold",), ("prone",), ())


@pytest.mark.parametrize(
    "fields",
    [
        {"skills": {"Athletics": {"modifier": 5, "bonus": 3}}, "con_save": 4},
        {"skills": {"athletics": "proficient"}, "saves_prof": ["CON"]},
        {
            "skills": {"athletics": 5, "stealth": 0, "acrobatics": 0},
            "saves": {"str": 0, "dex": 0, "con": 4, "int": 0, "wis": 0, "cha": 0},
        },
    ],
)
def test_saves_and_skills(fields):
    creature = stalker(**fields)
    assert (creature.saves, creature.skills) == ({"con": 4}, {"athletics": 5})


def test_a_perception_beside_the_skills_is_the_passive_one():
    assert stalker(skills={}, perception=12).skills == {}


@pytest.mark.parametrize(
    "fields",
    [
        {"spell_save_dc": 13, "spell_slots": {"1": 2}, "spells": ["Fire Bolt", "magic-missile"]},
        {"spellcasting": {"dc": 13, "slots": [2], "cantrips": ["fire bolt"], "level1": ["magic missile"]}},
        {
            "spell_casting": [
                {
                    "title": "Spellcasting",
                    "top_description": "It casts these (spell save DC 13):",
                    "spell_list": [
                        {"title": "Cantrips (at will)", "spells": [{"name": "fire bolt"}]},
                        {"title": "1st level (2 slots)", "spells": [{"name": "magic missile"}]},
                    ],
                }
            ]
        },
    ],
)
def test_spells(fields):
    creature = stalker(**fields)
    assert (creature.spell_dc, creature.slots) == (13, (2,))
    assert {"Fire Bolt", "Magic Missile"} <= creature.actions_by_name.keys()


def test_innate_spells_keep_their_uses():
    creature = stalker(innateSpellcasting={"saveDC": 12, "atWill": ["light"], "daily": {"2": ["web"]}})
    assert creature.actions_by_name["Web"].uses == 2


def test_one_list_of_entries_that_say_what_they_are():
    listed = [
        {**BEAK, "behaviorType": "Action"},
        {
            "name": "Sidestep",
            "description": "It moves 5 feet.",
            "is_bonus_action": True,
            "restrictions": "2/Day",
        },
    ]
    creature = stalker(actions=None, behaviors=listed)
    assert [(own.name, own.kind, own.uses) for own in creature.actions] == [
        ("Beak", "action", None),
        ("Sidestep", "bonus", 2),
    ]


def test_a_saves_own_damage_hangs_on_the_save():
    save = {"ability": "con", "dc": 11, "damage": "2d8", "damage_type": "poison", "half_on_success": True}
    attack = action_of(to_hit=5, damage="3+1d8", damage_type="piercing", save=save).steps[0]
    [rider] = [step for step in attack.hit if isinstance(step, a.Save)]
    assert damage(attack) == [("1d8+3", "piercing")]
    assert (rider.dc, damage(rider), rider.half) == (11, [("2d8", "poison")], True)


def test_an_attack_as_a_list_of_steps():
    steps = [
        {"type": "attack_roll", "params": {"bonus": 5}},
        {"type": "damage", "params": {"dice": "1d8", "modifier": 3, "type": "piercing"}},
    ]
    attack = action_of(steps=steps).steps[0]
    assert (attack.bonus, damage(attack)) == (5, [("1d8+3", "piercing")])


def test_zeros_beside_the_prose_are_no_figures():
    routine = {"name": "Multiattack", "desc": "It makes two Beak attacks.", "attack_bonus": 5, "save_dc": 0}
    creature = stalker(actions=[routine, {**BEAK, "save_dc": 0}])
    assert list(creature.actions_by_name) == ["Multiattack", "Beak"]


def test_a_known_tools_file_with_keys_of_its_own():
    record = {"name": "Reed Stalker", "ac": [13], "hp": {"average": 30}, **SCORES, "resistances": ["cold"]}
    record["action"] = [{"name": "Beak", "entries": [HIT]}]
    assert only(json.dumps(record)).resist == ("cold",)


def test_a_part_that_was_not_read_is_reported():
    result = read_import(text_of(swarm_speed_rules="halved in daylight", portrait="stalker.png"))
    assert doubts(result) == ['The field "swarmspeedrules" was not read: halved in daylight']


def test_a_changed_multiattack_is_not_swapped_for_ours():
    bow = "Ranged Weapon Attack: +4 to hit, range 80/320 ft., one target. Hit: 5 (1d6 + 2) piercing damage."
    actions = [
        {"name": "Multiattack", "desc": "The scout makes two Shortsword or Sling attacks."},
        {"name": "Shortsword", "desc": HIT},
        {"name": "Sling", "desc": bow},
    ]
    assert "Longbow" not in stalker(name="Scout", actions=actions).actions_by_name
