"""Pathfinder's files. The creatures here are invented, in the shapes that the real files have."""

import json
import random

import pytest

from scripts.pathfinder.__main__ import TARGET, built
from tests.pathfinder.test_rules import actions_left, bears
from tests.table import Table
from tracker.formats.rule_sets import load_rules
from tracker.importers import read_import, store_import
from tracker.library.load import open_party
from tracker.library.lookup import find_creature
from tracker.model import action as a
from tracker.model.creature import Creature
from tracker.model.state import Recruit

RULES = load_rules("pf2e")
ANA = Recruit(Creature("Ana", 10, 100, level=3), side="party", initiative=1)


def ability(name, text, kind="action", traits=()):
    system = {"actionType": {"value": kind}, "actions": {"value": 2}, "description": {"value": text}}
    return {"type": "action", "name": name, "system": system | {"traits": {"value": list(traits)}}}


def actor(*items, **attributes):
    damage = {"a": {"damage": "1d6+2", "damageType": "piercing"}}
    system = {"bonus": {"value": 9}, "damageRolls": damage, "traits": {"value": ["agile", "deadly-d8"]}}
    effects = [item["name"].lower() for item in items if item["name"] in ("Venom", "Grab")]
    return {
        "name": "Mudlark",
        "type": "npc",
        "items": [
            {"type": "melee", "name": "Beak", "system": system | {"attackEffects": {"value": effects}}},
            *items,
        ],
        "system": {
            "attributes": {"ac": {"value": 17}, "hp": {"max": 60}} | attributes,
            "details": {"level": {"value": 2}},
            "perception": {"mod": 8},
            "saves": {"fortitude": {"value": 9}, "reflex": {"value": 7}, "will": {"value": 5}},
            "skills": {"athletics": {"base": 8}},
        },
    }


def imported(record):
    found = read_import(record if isinstance(record, str) else json.dumps(record))
    assert found.failures == []
    return found


def fight(record):
    return Table("pf2e", "start", recruits=[Recruit(imported(record).creatures[0], initiative=9), ANA])


def test_a_foundry_creature_has_its_figures():
    weak, resists = (
        [{"type": "cold-iron", "value": 3}],
        [{"type": "physical", "value": 5, "exceptions": ["silver"]}],
    )
    table = fight(actor(weaknesses=weak, resistances=resists, immunities=[{"type": "critical-hits"}]))
    mudlark = table["m1"].creature
    assert (mudlark.defence, mudlark.hp, list(mudlark.saves.values())) == (17, 60, [9, 7, 5])
    assert table.do("attack ana rolled 11 3 8")["ana"].hp == 100 - 18
    hits = ("8 slashing", "8 slashing silver", "8 fire cold-iron", "1d8 fire crit rolled 4")
    assert [table.do(f"damage m1 {damage}")["m1"].hp for damage in hits] == [57, 49, 38, 34]


BREATH = (
    "<p>Mud fills a @Template[cone|distance:15] and deals @Damage[(2d6+1)[acid]|options:area-damage] damage "
    "(@Check[reflex|dc:18|basic] save). Creatures that fail become @UUID[Compendium.x.Item.Clumsy]{Clumsy 1} "
    "(@UUID[Compendium.x.Item.Clumsy]{Clumsy 2} on a critical failure) for 1 minute.</p>"
    "<p>It can't Spew again for [[/gmr 1d4 #Recharge]]{1d4 rounds}.</p>"
)


@pytest.mark.parametrize(
    ("face", "lost", "left"), [(18, 3, []), (17, 7, ["clumsy 1"]), (8, 14, ["clumsy 2"])]
)
def test_inline_checks_and_damage_run(face, lost, left):
    table = fight(actor(ability("Spew", BREATH))).do(f"use spew on ana rolled {face} 3 3 4")
    assert (100 - table["ana"].hp, bears(table, "ana"), actions_left(table, "m1")) == (lost, left, 1)
    table.refuses("use spew on ana", "recharged")


DEGREES = (
    "<p>One creature must attempt a @Check[type:will|dc:15] save.</p>"
    "<p><strong>Critical Success</strong> It is unaffected and temporarily immune for 1 minute.</p>"
    "<p><strong>Success</strong> The creature is frightened 1.</p>"
    "<p><strong>Failure</strong> The creature is blinded and deafened for 1d4 rounds.</p>"
    "<p><strong>Critical Failure</strong> The creature is slowed 1 for each moon.</p>"
)


def test_each_degree_has_its_own_result_and_what_is_not_understood_is_only_a_note():
    record = actor(ability("Stare", DEGREES))
    assert bears(fight(record).do("use stare on ana rolled 15"), "ana") == ["frightened 1"]
    table = fight(record).do("use stare on ana rolled 9 1 1")
    assert bears(table, "ana") == ["blinded", "deafened"]
    assert bears(table.do("next", "next"), "ana") == []
    table = fight(record).do("use stare on ana rolled 5")
    assert (bears(table, "ana"), "Left to you: The creature is slowed 1 for" in table.log) == ([], True)
    assert any("each moon" in note.text for note in imported(record).notes)
    assert fight(record).do("use stare on ana rolled 20", "use stare on ana").tests == []


def test_an_immunity_for_those_who_succeed_is_not_for_those_who_fail():
    text = (
        "It must succeed at a @Check[will|dc:15] save or be prone. A creature"
        " that succeeds is temporarily immune for 1 hour."
    )
    assert bears(fight(actor(ability("Nudge", text))).do("use nudge on ana rolled 9"), "ana") == ["prone"]


def test_a_roll_that_hangs_on_something_unseen_is_an_action_of_its_own():
    text = "<p>The mud stays. A creature that tastes it takes @Damage[1d4[acid]] damage.</p>"
    table = fight(actor(ability("Puddle", text))).do("use puddle")
    assert table["ana"].hp == 100
    assert table.do("use puddle 2 on ana rolled 3")["ana"].hp == 97


def test_a_venom_follows_a_hit():
    text = (
        "<p><strong>Saving Throw</strong> @Check[fortitude|dc:15]</p><p><strong>Maximum"
        " Duration</strong> 4 rounds</p>"
        "<p><strong>Stage 1</strong> @Damage[1d4[poison]] damage and @UUID[x.Item.Off-Guard] (1 round)</p>"
    )
    table = fight(actor(ability("Venom", text, "passive", ["poison"]))).do("attack ana rolled 5 1 10 2")
    assert (table["ana"].hp, bears(table, "ana")) == (95, ["Venom 1", "off-guard"])
    assert bears(table.do("next", "next rolled 15"), "ana") == []


def test_grab_and_an_aura_from_the_glossary():
    grab = ability("Grab", "<p>@Localize[PF2E.NPC.Abilities.Glossary.Grab]</p>")
    text = "<p>10 feet @Check[fortitude|dc:15]</p><p>@Localize[PF2E.NPC.Abilities.Glossary.Stench]</p>"
    table = fight(actor(grab, ability("Stench", text, "passive", ["aura"])))
    assert table.do("attack ana rolled 5 1", "use grab on ana rolled 3").test.total == 11  # with no penalty
    assert (table.do("escape ana rolled 18").test.target, bears(table, "ana")) == (18, [])
    assert "sickened 1" in bears(table.do("enter ana stench rolled 9"), "ana")


def test_a_spell_is_cast_at_its_rank():
    entry = {"prepared": {"value": "innate"}, "spelldc": {"dc": 19, "value": 11}}
    spell = {
        "level": {"value": 1},
        "location": {"value": "entry", "heightenedLevel": 3},
        "time": {"value": "2"},
        "damage": {"0": {"formula": "1d4", "type": "cold"}},
        "heightening": {"type": "interval", "interval": 2, "damage": {"0": "1d4"}},
        "defense": {"save": {"statistic": "reflex", "basic": True}},
    }
    items = [{"_id": "entry", "type": "spellcastingEntry", "name": "Own", "system": entry}]
    table = fight(actor(*items, {"type": "spell", "name": "Sleet", "system": spell}))
    assert (table.do("cast sleet on ana rolled 10 4 4")["ana"].hp, table.test.target) == (92, 19)
    table.refuses("cast sleet on ana", "spent")


PRINTED = """MUDLARK CREATURE –1
SMALL ANIMAL
Perception +8; darkvision
Skills Athletics +8, Stealth +5 (+9 in mud)
Str +2, Dex +1, Con +3, Int –4, Wis +1, Cha –2
AC 17; Fort +9, Ref +7, Will +5
HP 60; Immunities sleep; Weaknesses fire 5; Resistances physical 3
(except silver)
Speed 25 feet
Melee [one-action] beak +9 [+5/+1] (agile, deadly d8),
Damage 1d6+2 piercing plus Grab
Spew [two-actions] (acid) Mud deals 2d6 acid damage in a 15-foot
cone (DC 18 basic Reflex save). The mudlark can’t use
Spew again for 1d4 rounds.
"""


@pytest.mark.parametrize(
    "text",
    [
        PRINTED,
        PRINTED.replace("\n", "\r\n").replace("[two-actions]", "Two Actions").replace("[one-action]", "◆"),
        "## " + PRINTED.replace(" CREATURE", "\nCreature").replace("AC 17; Fort", "**AC** 17; **Fort**"),
    ],
)
def test_a_pasted_stat_block(text):
    (mudlark,) = imported(text).creatures
    assert (mudlark.name, mudlark.level, mudlark.defence, mudlark.hp) == ("Mudlark", -1, 17, 60)
    assert (mudlark.saves["reflex"], mudlark.skills["stealth"], mudlark.immune) == (7, 5, ("sleep",))
    beak, spew, grab = mudlark.actions
    assert (beak.steps[0].bonus, beak.steps[0].deadly, beak.qualities, grab.name) == (
        9,
        "1d8",
        ("agile",),
        "Grab",
    )
    damage = (a.DamagePart("2d6", "acid"),)
    assert (spew.actions, spew.cooldown, spew.steps[1:]) == (
        2,
        "1d4",
        (a.Save("reflex", 18, damage, basic=True),),
    )
    assert [fight(text).do(f"m1 -8 {kind}")["m1"].hp for kind in ("fire", "sl", "sl silver")] == [47, 55, 52]


def export(level=3):
    build = {
        "name": "Ysolt",
        "level": level,
        "abilities": {"str": 18, "dex": 12, "con": 14, "int": 10, "wis": 12, "cha": 10},
        "attributes": {"ancestryhp": 8, "classhp": 10, "bonushp": 0, "bonushpPerLevel": 1},
        "proficiencies": {"perception": 4, "fortitude": 4, "reflex": 2, "will": 2, "athletics": 2},
        "mods": {"Athletics": {"Item Bonus": 1}},
        "acTotal": {"acTotal": 19},
        "weapons": [
            {
                "name": "Hatchet",
                "die": "d6",
                "str": "striking",
                "damageType": "S",
                "attack": 12,
                "damageBonus": 4,
            }
        ],
    }
    return {"success": True, "build": build}


def test_a_pathbuilder_character_joins_a_party_and_is_updated_there():
    store_import(imported(export()), party="crew")
    ysolt = find_creature(RULES, "ysolt")
    assert (ysolt.defence, ysolt.hp, list(ysolt.saves.values())) == (19, 8 + 3 * 13, [9, 6, 6])
    assert [ysolt.skills[name] for name in ("perception", "athletics", "arcana")] == [8, 10, 0]
    assert (ysolt.actions[0].steps[0].damage[0].dice, "agile" in ysolt.actions[0].qualities) == (
        "2d6+4",
        True,
    )
    assert store_import(imported(export(4)), party="crew").failures == []
    assert [(member.side, member.creature.hp) for member in open_party("crew")] == [("party", 60)]


def test_each_game_keeps_its_own_creature_of_a_name():
    store_import(imported(actor() | {"name": "Ogre"}))
    assert (find_creature(RULES, "ogre").hp, find_creature(load_rules("d20"), "ogre").hp) == (60, 68)


@pytest.mark.parametrize(("name", "level", "hp", "change"), [("elite", 3, 47, 2), ("weak", 1, 22, -2)])
def test_elite_and_weak(name, level, hp, change):
    table = Table("pf2e", f"add {name} peat hound", recruits=[ANA])
    hound = table.state.creatures[2]
    assert (hound.creature.level, hound.hp, table.defence(hound.label)) == (level, hp, 17 + change)
    table.do(f"attack ana by {hound.label} rolled 5 3")
    assert (table.test.total, table["ana"].hp) == (15 + change, 100 - 7 - change)


def test_the_bundled_library_is_what_its_source_builds():
    assert TARGET.read_bytes() == built()
    assert built().count(b"\n") == 12


def _spoilt(value, chance):
    if chance.random() < 0.04:
        return chance.choice([None, -7, 10**9, 1.5, "", "9999d9999", [], {}, [[]], True, "@Damage[[" * 9])
    if isinstance(value, dict):
        return {key: _spoilt(inner, chance) for key, inner in value.items()}
    return [_spoilt(inner, chance) for inner in value] if isinstance(value, list) else value


def test_a_damaged_file_gives_a_creature_or_a_reason():
    chance, whole = random.Random(1), actor(ability("Spew", BREATH), ability("Stare", DEGREES))
    for _ in range(100):
        cut = chance.randrange(len(PRINTED))
        text = PRINTED[:cut] + PRINTED[cut + chance.randrange(40) :]
        for source in (json.dumps(_spoilt(whole, chance)), json.dumps(_spoilt(export(), chance)), text):
            found = read_import(source)
            assert found.creatures or found.characters or found.failures


@pytest.mark.parametrize(
    ("damage", "lost"), [("bludgeoning", 2), ("slashing magical", 2), ("bludgeoning magical", 12)]
)
def test_an_exception_of_two_words_needs_both(damage, lost):
    text = (
        "Husk  Creature 2×\nPerception +5\nAC 15; Fort +5, Ref +5, Will +5\n"
        "HP 30; Resistances physical 10 (except magic bludgeoning);"
    )
    (husk,) = read_import(text).creatures
    assert Table("pf2e", recruits=[Recruit(husk)]).do(f"h1 -12 {damage}")["h1"].hp == 30 - lost


def test_a_resistance_that_is_only_a_rule_element_counts():
    but = [{"definition": ["item:magical", {"or": ["damage:material:silver"]}]}]
    rules = [
        {"key": "Resistance", "type": "fire", "value": 5, "predicate": [{"gte": ["hp-percent", 50]}]},
        {"key": "Resistance", "type": "cold", "value": 5, "predicate": ["curled-up"]},
        {"key": "Resistance", "type": "physical", "value": 5, "exceptions": but},
    ]
    shell = ability("Shell", "It is hard.", "passive")
    shell["system"]["rules"] = rules
    table, hits = fight(actor(shell)), ("fire", "cold", "slashing silver", "slashing magical silver", "fire")
    assert [table.do(f"m1 -12 {kind}")["m1"].hp for kind in hits] == [53, 41, 34, 22, 10]


def test_you_in_a_spell_is_its_caster():
    spell = {
        "level": {"value": 1},
        "location": {"value": "entry"},
        "time": {"value": "2"},
        "defense": {"save": {"statistic": "will"}},
        "description": {"value": "<p>Success You are dazzled.</p><p>Failure The target is dazzled.</p>"},
    }
    entry = {"_id": "entry", "type": "spellcastingEntry", "name": "Own", "system": {"spelldc": {"dc": 15}}}
    table = fight(actor(entry, {"type": "spell", "name": "Glint", "system": spell}))
    assert (bears(table.do("cast glint on ana rolled 15"), "ana"), bears(table, "m1")) == ([], ["dazzled"])
