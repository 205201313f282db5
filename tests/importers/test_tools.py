"""The files of Foundry, Tetra-cube, Fight Club and others, and PDFs."""

import json

import pytest
import yaml

from tests.importers.written import HIT, SCORES, STALKER, assert_is_the_stalker, doubts, only, page_of, pdf_of
from tracker.formats.rule_sets import load_rules
from tracker.importers import read_files, read_import
from tracker.importers.sources import fight_club, pdf
from tracker.importers.statblock.accounting import held_figures


def foundry(*items, **attributes):
    system = {
        "abilities": {
            key: {"value": score, "proficient": int(key == "con")} for key, score in SCORES.items()
        },
        "attributes": {"ac": {"calc": "natural", "flat": 13}, "hp": {"max": 30}} | attributes,
        "details": {"cr": 1},
    }
    return {"name": "Reed Stalker", "type": "npc", "system": system, "items": list(items)}


def item(name, kind, text="", **system):
    return {"name": name, "type": kind, "system": {"description": {"value": text}} | system}


ACTION = {"activation": {"type": "action"}}
BEAK = item(
    "Beak",
    "weapon",
    "<p>[[/attack extended]]. [[/damage extended]].</p>",
    damage={"base": {"number": 1, "denomination": 8, "types": ["piercing"]}},
    activities={"a": {"type": "attack", "damage": {"includeBase": True}} | ACTION},
)
OLD_BEAK = item("Beak", "weapon", actionType="mwak", damage={"parts": [["1d8 + @mod", "piercing"]]}, **ACTION)
TETRA = {f"{key}Points": score for key, score in SCORES.items()} | {
    "name": "Reed Stalker",
    "size": "large",
    "hitDice": 4,
    "hpText": "1 (1d4)",
    "armorName": "natural armor",
    "natArmorBonus": 2,
    "cr": "1",
    "actions": [
        {"name": "Beak", "desc": "_Melee Attack:_ [STR ATK] to hit. _Hit:_ [STR 1D8] piercing damage."}
    ],
}
LABELLED = {key.upper(): str(score) for key, score in SCORES.items()} | {
    "Armor Class": "13 (hide)",
    "Hit Points": "30 (4d10 + 8)",
    "Actions": f"<p><em><strong>Beak.</strong></em> {HIT}</p>",
}
CAMEL = {"name": "Reed Stalker", "armorClass": {"value": 13}, "hitPoints": 30, "abilityScores": SCORES}
XML = f"""<?xml version="1.0"?><compendium><item><name>Rope</name></item><monster><name>Reed Stalker</name>
<ac>13</ac><hp>30 (4d10+8)</hp>{"".join(f"<{key}>{score}</{key}>" for key, score in SCORES.items())}
<save>Constitution 4</save><action><name>Beak</name><text>{HIT}</text></action></monster></compendium>"""
FIVETOOLS = SCORES | {"name": "Reed Stalker", "ac": [13], "hp": {"average": 30}, "resist": ["cold"]}
FIVETOOLS |= {
    "action": [{"name": "Beak", "entries": [HIT]}],
    "reaction": [{"name": "Duck", "entries": ["Low."]}],
}
FILES = {
    "foundry": json.dumps(foundry(BEAK)),
    "foundry 2": json.dumps(foundry(OLD_BEAK)),
    "foundry yaml": yaml.safe_dump(foundry(BEAK), sort_keys=False),
    "foundry pack": f"{json.dumps(foundry(BEAK))}\n" * 2,
    "tetra-cube": json.dumps(TETRA),
    "labels": json.dumps({"Reed Stalker": LABELLED}),
    "camel case": json.dumps(CAMEL | {"actions": {"Beak": HIT}}),
    "attack in fields": json.dumps(
        CAMEL | {"attacks": [{"name": "Beak", "toHit": 5, "damage": "1d8+3 piercing"}]}
    ),
    "plugin's store": json.dumps({"monsters": [["Reed Stalker", CAMEL | {"actions": {"Beak": HIT}}]]}),
    "fight club": XML,
}


@pytest.mark.parametrize("name", FILES)
def test_every_tool_gives_the_same_creature(name):
    assert_is_the_stalker(only(FILES[name]))
    assert not doubts(read_import(FILES[name]))


def test_saves_are_worked_out_or_read_without_a_sign():
    assert only(FILES["foundry"]).saves == only(XML).saves == {"con": 4}


def test_skills_as_fields_and_hit_dice_without_constitution():
    creature = only(json.dumps(CAMEL | {"stealth": 3, "hit_dice": "4d10"}))
    assert (creature.skills, creature.hit_dice) == ({"stealth": 3}, "4d10+8")


@pytest.mark.parametrize(("source", "hit_points"), [("MM", 59), ("XMM", 68)])
def test_a_copy_is_made_from_the_edition_that_it_names(source, hit_points):
    assert only(json.dumps({"name": "Grub", "_copy": {"name": "Ogre", "source": source}})).hp == hit_points


def test_foundry_armour_and_a_save_from_an_ability():
    mail = item("Mail", "equipment", equipped=True, armor={"value": 14, "dex": 2}, type={"value": "medium"})
    shield = item("Shield", "equipment", equipped=True, armor={"value": 2}, type={"value": "shield"})
    save = {"type": "save", "save": {"ability": ["dex"], "dc": {"calculation": "con"}}} | ACTION
    save["damage"] = {"parts": [{"number": 4, "denomination": 6, "types": ["acid"]}]}
    text = "One creature must succeed on a [[/save]] saving throw or take [[/damage average]] damage."
    uses = {"max": "1", "recovery": [{"period": "recharge", "formula": "5"}]}
    spit = item("Spit", "feat", text, activities={"a": save}, uses=uses)
    creature = only(json.dumps(foundry(mail, shield, spit, ac={"calc": "default"})))
    [action] = creature.actions
    assert (creature.defence, action.recharge, action.steps[0].dc) == (14 + 1 + 2, 5, 8 + 2 + 2)
    assert action.steps[0].damage[0].dice == "4d6"


def test_a_copys_own_field_replaces_and_null_deletes():
    copy = {"name": "Pale", "_copy": {"name": "Reed Stalker"}, "reaction": None, "resist": None}
    copy["action"] = [{"name": "Kick", "entries": [HIT]}]
    pale = read_import(json.dumps({"monster": [FIVETOOLS, copy]})).creatures[1]
    assert (list(pale.actions_by_name), pale.resist, pale.hp) == (["Kick"], (), 30)


def test_a_copys_own_spellcasting_replaces():
    casting = [
        {"name": "Spellcasting", "headerEntries": ["Spell save DC 11."], "will": ["{@spell fire bolt}"]}
    ]
    creature = only(json.dumps({"name": "Dabbler", "_copy": {"name": "Mage"}, "spellcasting": casting}))
    assert [action.name for action in creature.actions if action.level is not None] == ["Fire Bolt"]


def read(tmp_path, **files):
    for name, content in files.items():
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_files([tmp_path / name for name in files], load_rules())


def test_lair_actions_come_from_another_file(tmp_path):
    monsters = json.dumps({"monster": [FIVETOOLS | {"legendaryGroup": {"name": "Fen"}}]})
    groups = json.dumps({"legendaryGroup": [{"name": "Fen", "lairActions": [{"items": ["Fog rises."]}]}]})
    both = read(tmp_path, monsters=monsters, groups=groups)
    assert (both.failures, both.creatures[0].actions[-1].kind) == ([], "lair")
    assert "Import the two together" in doubts(read(tmp_path, monsters=monsters))[0]
    assert "together with their monsters" in str(read(tmp_path, groups=groups).failures[0])


def test_a_saved_combatant_keeps_its_wounds_tags_and_initiative_advantage():
    stats = {"Name": "Thug", "HP": {"Value": 30}, "AC": {"Value": 11}, "InitiativeAdvantage": True}
    combatant = {"StatBlock": stats, "CurrentHP": 12, "TemporaryHP": 3, "Tags": [{"Text": "Prone"}, "Angry"]}
    [recruit] = read_import(json.dumps({"Name": "Alley", "Combatants": [combatant]})).encounters[0].recruits
    assert (recruit.hp, recruit.temp_hp, recruit.effects[0].name, recruit.note) == (12, 3, "prone", "Angry")
    assert "initiative" in held_figures(recruit.creature.traits)


def test_a_block_that_runs_over_two_pages_of_a_pdf(tmp_path):
    first, second = STALKER.split("Actions")
    border = b"10 10 m 20 20 l S\n" * 100_000
    pages = page_of(f"The fen is wide.\n{first}") + border, page_of(f"Actions{second}")
    assert_is_the_stalker(read(tmp_path, book=pdf_of(*pages)).creatures[0])


def test_a_page_past_the_limit_costs_only_itself(tmp_path):
    result = read(tmp_path, book=pdf_of(b"q Q " * pdf.MAX_PAGE, page_of(STALKER)))
    assert (len(result.creatures), doubts(result)) == (
        1,
        ["Pages not read, being damaged or too intricate: 1"],
    )


REFUSED = {
    "is a scan": lambda: pdf_of(b"0 0 9 9 re f"),
    "PDF is damaged": lambda: pdf_of(page_of(STALKER))[:200] + b"\n%%EOF",
    "more than 1,000 pages": lambda: pdf_of(*[b""] * (pdf.MAX_PAGES + 1)),
    "a PDF with no armor class and no hit points": lambda: pdf_of(page_of("The fen is wide, and very wet.")),
    "entities of its own": lambda: '<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>',
    "nested more than 40": lambda: "<compendium>" + "<a>" * 50,
    "A tag of this XML": lambda: f'<compendium><a b="{"c" * 4 * fight_club.MAX_TAG}"/></compendium>',
    "A text in this XML": lambda: f"<monster>{'c' * 3 * fight_club.MAX_TAG}</monster>",
    "at most 10,000 monsters": lambda: "<compendium>" + "<monster/>" * (fight_club.MAX_RECORDS + 1),
    "more than 2,000 of <trait>": lambda: "<monster>" + "<trait>a</trait>" * (fight_club.MAX_REPEATS + 1),
    "its end is missing": lambda: pdf_of(page_of(STALKER))[:200],
    "broken at line 2": lambda: XML.replace("<ac>13", "<ac>13 & more"),
    "XML, but it has no <monster>": lambda: "<compendium><item/></compendium>",
    'Foundry actor of the type "vehicle"': lambda: json.dumps(foundry() | {"type": "vehicle"}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_format_and_the_cause(tmp_path, cause):
    [failure] = read(tmp_path, file=REFUSED[cause]()).failures
    assert cause in str(failure)


def test_a_page_that_was_set_in_strips_is_named_and_not_read(tmp_path):
    strip = "\n".join(line[:7] for line in STALKER.splitlines())
    result = read(tmp_path, book=pdf_of(page_of(STALKER), page_of(strip)))
    assert doubts(result) == ["Pages not read, being damaged or too intricate: 2"]


def test_foundry_items_as_5etools_writes_them():
    text = "<p>Melee Spell Attack: [[/r 1d20+6]] (+6) to hit. Hit: ([[/r 2d6]]) fire damage,"
    ember = item("Ember", "feat", f"{text} and it is @condition[prone].</p>", **ACTION)
    attack = read_import(json.dumps(foundry(ember))).creatures[0].actions[0].steps[0]
    assert (attack.bonus, attack.damage[0].dice, attack.hit[0].name) == (6, "2d6", "prone")


def test_the_last_spell_of_an_indented_line_in_tetra_cube():
    spells = {
        "name": "Spellcasting",
        "desc": "Its spell save DC 12.\n> At will: _fire bolt_\n> 1/day: _fireball_",
    }
    [creature] = read_import(json.dumps(TETRA | {"abilities": [spells]})).creatures
    assert {"Fire Bolt", "Fireball"} <= creature.actions_by_name.keys()


def test_an_old_foundry_pack():
    breath = "Each creature must succeed on a DC 12 Dexterity saving throw or take 2d6 cold damage."
    offer = f"It uses one of the following.<br>Frost Breath. {breath}<br>Fog Breath. It hides."
    spear = {"actionType": "mwak", "properties": {"ver": True}}
    spear["damage"] = {"parts": [["1d6 + @mod", "piercing"]], "versatile": "1d8 + @mod"}
    actor = foundry(
        item("Breath Weapons", "feat", offer, recharge={"value": 5}, **ACTION),
        item("Frost Breath", "feat", breath, **ACTION),
        item("Spear", "weapon", **ACTION, **spear),
        ac={"flat": 17, "calc": "default", "min": 10},
    )
    result = read_import(json.dumps([actor, foundry() | {"name": "#[CF_tempEntity]", "type": "character"}]))
    [creature] = result.creatures
    assert (result.failures, creature.defence) == ([], 17)
    assert list(creature.actions_by_name) == ["Frost Breath", "Fog Breath", "Spear"]
    assert creature.actions[-1].alternatives[0].steps[0].damage[0].dice == "1d8+3"


def test_a_save_that_only_foundrys_fields_give_is_reported():
    sting = {"actionType": "mwak", "damage": {"parts": [["2d6", "poison"]]}}
    sting["save"] = {"ability": "con", "dc": 15, "scaling": "flat"}
    result = read_import(json.dumps(foundry(item("Sting", "weapon", "the target flees", **ACTION, **sting))))
    assert "the target flees" in result.creatures[0].actions[0].text
    assert "DC 15" in doubts(result)[0]


def test_a_foundry_skill_of_any_multiple():
    actor = foundry(BEAK)
    actor["system"]["skills"] = {"ste": {"value": 3, "ability": "dex"}}
    assert only(json.dumps(actor)).skills["stealth"] == 1 + 3 * 2


def test_fight_clubs_fields_as_json():
    record = {"name": "Reed Stalker", "ac": "13", "hp": "30 (4d10 + 8)", "save": "Лов +4"} | SCORES
    record["action"] = [{"name": "Beak", "text": HIT}, {"name": "Croak"}]
    result = read_import(json.dumps(record))
    assert (result.creatures[0].hit_dice, result.creatures[0].actions[0].steps[0].bonus) == ("4d10+8", 5)
    assert [word in " ".join(doubts(result)) for word in ("Croak", "Лов +4")] == [True, True]
