"""`tracker import` with characters: the library, `--party`, and importing again."""

import json
import random

import pytest
from click.testing import CliRunner

from tests.effort import effort
from tests.importers.characters import sheets
from tests.importers.characters.sheets import beyond, beyond_class, beyond_fighter, feature, roll20
from tests.table import Table
from tracker.cli import main
from tracker.config.backups import backups
from tracker.formats.parties import party_path
from tracker.formats.rule_sets import load_rules
from tracker.importers import Stored, read_files, read_import, summary
from tracker.library.load import open_party
from tracker.library.lookup import find_creature
from tracker.library.user_library import shelve
from tracker.model.creature import Creature


@pytest.fixture
def run(tmp_path):
    def import_records(*records, options=("--party", "watch")):
        paths = [tmp_path / f"{number}.json" for number in range(len(records))]
        for path, record in zip(paths, records, strict=True):
            path.write_text(json.dumps(record))
        return CliRunner().invoke(main, ["import", *map(str, paths), *options])

    return import_records


def test_the_import_ends_with_a_line_for_each_character(run):
    assert run(beyond_fighter(), roll20()).output.splitlines()[-5:] == [
        "Began the party watch with Ilse, Wick.",
        "Check against the sheets:",
        "  Ilse: Human Fighter 5 (Champion); AC 16; 44 hp; init +2; saves Str +6 Dex +2 Con +5 Int +0 Wis +1 "
        "Cha -1; Longbow +7 1d8+2 piercing",
        f"  {sheets.line(sheets.imported(roll20()))}",
        "    Text only, for you to run: Stone Skin.",
    ]


@pytest.mark.parametrize("rules", ["d20", "srd-5.1", "srd-5.2"])
def test_a_saved_member_is_the_character_that_was_imported(run, rules):
    run(beyond_fighter(), roll20())
    for member in open_party("watch", load_rules(rules)):
        assert member.creature == find_creature(load_rules(rules), member.creature.name)


def test_add_brings_it_in_on_the_partys_side(run):
    run(beyond_fighter(), options=())
    table = Table()
    table.do("add ilse, Post ac 5 hp 50", "use extra attack on p1 by ilse rolled 10 1 10 1")
    assert (table["ilse"].side, table["p1"].hp) == ("party", 50 - 2 * 3)


def test_a_level_up_keeps_the_wounds_and_what_the_gm_added(run):
    run(beyond_fighter(feats=[feature(9, "Moss Walk")]), roll20())
    path = party_path("watch")
    own = (
        'name = "Ilse"  # owes the guild\nnote = "afraid of bees"\ncurrent_hp = 30\nconditions = "poisoned"\n'
    )
    text = path.read_text().replace('name = "Ilse"\n', own + 'spent = { "Second Wind" = 1 }\n')
    path.write_text(text.replace('{ name = "Moss Walk"', '"Marked", { name = "Moss Walk"'))
    blessing = 'modifiers = [{ kind = "defence", amount = 1 }]\nnote ='
    path.write_text(path.read_text().replace("note =", blessing, 1))
    before = path.read_bytes()
    result = run(beyond_fighter(6))
    assert "level 5 → 6; hit points 44 → 52; your own Marked kept; still wounded, at 38." in result.output
    ilse, wick = open_party("watch")
    assert (ilse.creature.hp, ilse.hp, ilse.note, ilse.spent) == (
        52,
        38,
        "afraid of bees",
        {"Second Wind": 1},
    )
    assert ([effect.name for effect in ilse.effects], wick.hp) == (["poisoned"], 32)
    assert {"Marked", "Moss Walk"} & {trait.name for trait in ilse.creature.traits} == {"Marked"}
    assert [element.kind for element in ilse.creature.elements if hasattr(element, "kind")] == ["defence"]
    assert "# owes the guild" in path.read_text()
    assert before in [kept.versions[0].read_bytes() for kept in backups()]
    assert find_creature(load_rules(), "ilse").level == 6


def test_what_the_gm_put_right_stays_until_the_sheet_changes_it(run):
    run(beyond_fighter())
    path = party_path("watch")
    path.write_text(path.read_text().replace('"Human"', '"Hill Dwarf"').replace('"Archery"', '"Alert"'))
    for level in (6, 7):
        assert "your own Alert, Hill Dwarf kept; still without Archery." in run(beyond_fighter(level)).output
        [ilse] = open_party("watch")
        assert (ilse.creature.build.species, ilse.creature.build.feats) == ("Hill Dwarf", ("Alert",))
    assert "Hill Dwarf → Tiefling" in run(beyond_fighter(7, race={"fullName": "Tiefling"})).output


def test_importing_the_same_sheet_again_changes_nothing(run):
    run(beyond_fighter(), roll20())
    before = party_path("watch").read_bytes()
    assert run(beyond_fighter(), roll20()).exit_code == 0
    assert (party_path("watch").read_bytes(), backups()) == (before, [])


def test_someone_else_of_the_same_name_is_not_written_over(run):
    shelve([Creature("Wick", 12, 7)])
    run(beyond_fighter())
    assert "another of that name: Ilse, Wick" in run(beyond(beyond_class("Wizard", 1, 6)), roll20()).output
    assert [member.creature.level for member in open_party("watch")] == [5]
    run(beyond(beyond_class("Wizard", 1, 6)), options=("--party", "watch", "--replace"))
    assert [member.creature.level for member in open_party("watch")] == [1]


def test_under_dodge_it_says_what_happens_and_keeps_the_totals(run):
    result = run(beyond_fighter(), options=("--party", "watch", "--rules", "dodge"))
    assert "Under dodge, a sheet's AC is its Dodge" in result.output
    assert "Longbow +7 1d8+2 piercing" in result.output
    assert "Under dodge" in run(beyond_fighter(6)).output  # the party's own rules
    [ilse] = open_party("watch")
    assert (ilse.creature.defence, ilse.creature.hp, ilse.creature.attributes["strength"]) == (16, 52, 3)


def test_a_party_needs_a_character(run):
    result = run({"name": "Newt", "ac": 12, "hp": 7})
    assert (result.exit_code, party_path("watch").exists()) == (1, False)
    assert "no character here" in result.output


def test_a_sheet_past_the_limit_is_refused(run):
    assert "at most 1,000 items" in run(beyond_fighter(inventory=[{}] * 1001)).output
    clubs = [sheets.weapon(f"Club {number}", "Club", "1d4", "Bludgeoning") for number in range(101)]
    assert "at most 100 different attacks" in run(beyond_fighter(inventory=clubs)).output
    assert "Str comes to -4" in run(roll20(strength=-4)).output


JUNK = (
    None,
    "",
    -1,
    0,
    10**9,
    1e308,
    "x",
    "@",
    "1d0",
    [],
    {},
    [None],
    {"definition": 1},
    True,
    "\x1b[2J",
    "9" * 5000,
)


def mangled(value, chance):
    if chance.random() < 0.02:
        return chance.choice(JUNK)
    if isinstance(value, dict):
        return {key: mangled(inner, chance) for key, inner in value.items()}
    return [mangled(inner, chance) for inner in value] if isinstance(value, list) else value


@pytest.mark.stress
def test_a_damaged_sheet_is_read_or_refused(tmp_path):
    chance, outcomes = random.Random(16), set()
    records = (beyond_fighter(), roll20(), sheets.foundry(sheets.foundry_class("Monk", ["max"], "d8")))
    for _ in range(effort(12, 2000)):
        content = bytearray(sheets.pdf(chance.choice((sheets.EXPORTED, sheets.WRITTEN))))
        for _ in range(3):
            content[chance.randrange(len(content))] = chance.randrange(256)
        (path := tmp_path / "sheet.pdf").write_bytes(content)
        pasted = (read_import(json.dumps(mangled(record, chance))) for record in records)
        for found in (read_files([path], load_rules()), *pasted):
            assert "\x1b" not in "".join(summary(found, Stored()))
            outcomes.add((bool(found.characters), bool(found.failures)))
    assert outcomes == {(True, False), (False, True)}


def test_a_feature_that_adds_charisma_keeps_its_number_under_dodge(run):
    warlock = beyond_class("Warlock", 2, 8, casts=6)
    blast = [{"spells": [{"definition": {"name": "Eldritch Blast", "level": 0}}]}]
    options = {"class": [feature(3, "Agonizing Blast")]}
    run(beyond(warlock, scores=(8, 10, 10, 10, 10, 16), options=options, classSpells=blast), options=())
    table = Table("dodge", "add ilse, Post dodge 5 hp 50", "use eldritch blast on p1 by ilse rolled 10 4")
    assert table["p1"].hp == 50 - 4 - 3


def test_a_character_of_2024_can_join_a_game_of_2014(run):
    record = beyond_fighter(10)
    record["data"]["classes"][0]["definition"]["sources"] = [{"sourceId": 145}]
    run(record)
    [ilse] = open_party("watch", load_rules("srd-5.1"))
    assert {"Resourceful", "Heroic Warrior"} <= {trait.name for trait in ilse.creature.traits}
