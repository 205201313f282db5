"""Every element against every field and circumstance: each is either refused or obeyed, and never ignored."""

import pytest

from tests.table import Table
from tracker.errors import Refused
from tracker.formats.elements import read_element, write_elements
from tracker.formats.rule_sets import load_rules
from tracker.model.commands import AddCondition
from tracker.model.requests import Request
from tracker.rules.elements.facts import FACTS
from tracker.rules.elements.figures import FIGURES
from tracker.rules.elements.shorthands import expanded
from tracker.wording.elements import elements_words

RULES = load_rules("srd-5.2")

ATTACKS = ("attack o1 by ana rolled 12 1 1 1", lambda table: (table.tests[-1], table["o1"].hp))
IS_HIT = ("attack ana by o1 rolled 12 4 4", lambda table: (table.test, table["ana"].hp))
SAVES = ("save ana dex 15 8 fire half by o1 rolled 12 12", lambda table: (table.test, table["ana"].hp))
ROUND = ("next;next", lambda table: table["ana"].hp)
IS_HEALED = ("heal ana 2", lambda table: table["ana"].hp)

# What is written, and a probe whose result it changes.
CASES = {
    "advantage": ({"kind": "advantage", "on": "attack"}, ATTACKS),
    "disadvantage": ({"kind": "disadvantage", "on": "save"}, SAVES),
    "bonus": ({"kind": "bonus", "on": "attacked", "amount": 2}, IS_HIT),
    "fail": ({"kind": "fail", "on": "save", "only": "dex"}, SAVES),
    "critical": ({"kind": "critical"}, IS_HIT),
    "defence": ({"kind": "defence", "amount": 1}, IS_HIT),
    "resist": ({"kind": "resist"}, IS_HIT),
    "flat resist": ({"kind": "resist", "amount": 1, "only": "bludgeoning"}, IS_HIT),
    "immune": ({"kind": "immune", "only": "fire"}, SAVES),
    "immune to a condition": (
        {"kind": "immune", "only": "prone"},
        ("cond ana prone", lambda table: "immune" in table.log),
    ),
    "vulnerable": ({"kind": "vulnerable"}, SAVES),
    "damage": ({"kind": "damage", "amount": 2}, ATTACKS),
    "quality": ({"kind": "quality", "only": "magical"}, ATTACKS),
    "ongoing": ({"kind": "ongoing", "amount": 2}, ROUND),
    "regenerate": ({"kind": "regenerate", "amount": 2}, ROUND),
    "fortitude": (
        {"kind": "fortitude", "only": "con", "amount": -99},
        ("ana -41;heal ana 40", lambda table: table["ana"].hp),
    ),
    "evasion": ({"kind": "evasion"}, SAVES),
    "no_actions": ({"kind": "no_actions"}, ATTACKS),
    "incapacitated": ({"kind": "incapacitated"}, ATTACKS),
    "no_healing": ({"kind": "no_healing"}, IS_HEALED),
    "no_temp_hp": ({"kind": "no_temp_hp"}, ("temp ana 0;temp ana 5", lambda table: table["ana"].temp_hp)),
    "half_max_hp": ({"kind": "half_max_hp"}, ("roll 1", lambda table: table["ana"].max_hp)),
    "a DC": (
        {"element": "bonus", "on": "dc", "amount": 1},
        ("use spit on o1 by ana rolled 9", lambda table: table.test),
    ),
    "healing": (
        {"element": "bonus", "on": "healing", "amount": 1},
        ("use mend on ana by ana rolled 1", IS_HEALED[1]),
    ),
    "least face": ({"element": "edge", "on": "attack", "least": 15}, ATTACKS),
    "damage dice": ({"element": "edge", "on": "damage", "least": 5}, ATTACKS),
    "critical range": ({"element": "degree", "on": "attack", "critical_range": 12}, ATTACKS),
    "a shift": ({"element": "degree", "on": "save", "shift": 1}, SAVES),
    "reduce": ({"element": "damage_rule", "change": "reduce", "amount": 3}, IS_HIT),
    "threshold": ({"element": "damage_rule", "change": "threshold", "amount": 30}, IS_HIT),
    "absorb": ({"element": "damage_rule", "change": "absorb"}, SAVES),
    "a retort": (
        {"element": "trigger", "on": "attacked", "to": "other", "damage": "3"},
        (IS_HIT[0], lambda table: table["o1"].hp),
    ),
    "a ward": ({"element": "trigger", "on": "before_damage", "steps": [{"step": "cancel"}]}, IS_HIT),
}
NAMES = {
    "effect": "prone",
    "condition or type": "fire",
    "word": "sword",
    "test": "dex",
    "forbidden": "spells",
    "resource": "reaction",
    "": "",
}
CIRCUMSTANCES = [
    *(f"{name} {fact.takes and NAMES[fact.takes]}".strip() for name, fact in FACTS.items()),
    *(f"{name} {NAMES[figure.takes]} > 1" for name, figure in FIGURES.items()),
    *("fire", "other prone", "other bloodied", "other size >= large"),
]


def fight_with(written):
    table = Table(
        RULES,
        "add Ana pc ac 10 hp 400 init 9, Oaf ac 10 hp 900 init 5 resist slashing nonmagical",
        "action ana sword +5 1d8+8 slashing",
        "action ana spit save con 12 1 acid",
        "action ana mend heal 1d4",
        "action o1 club +4 1d8+3 bludgeoning",
        "start",
        "ana -359",
    )
    if written:
        table.session.submit(
            Request(AddCondition((1,), "charm", elements=(read_element(RULES, written),), source=2))
        )
    return table


def probed(table, probe):
    commands, look = probe
    try:
        table.do(*commands.split(";"))
    except Refused:
        return "refused"
    return look(table)


@pytest.fixture(params=CASES)
def case(request):
    return CASES[request.param]


def test_each_does_something_reads_back_and_has_words(case):
    written, probe = case
    element = read_element(RULES, written)
    assert probed(fight_with(written), probe) != probed(fight_with(None), probe)
    assert read_element(RULES, write_elements(RULES, [element])[0]) == element
    assert elements_words(RULES, [element]) and "{" not in elements_words(RULES, [element])


def test_a_circumstance_or_its_opposite_switches_it_off(case):
    written, probe = case
    both = [probed(fight_with(written), probe), probed(fight_with(None), probe)]
    accepted = 0
    for when in CIRCUMSTANCES:
        try:
            tables = [fight_with(written | {"when": text}) for text in (when, f"not {when}")]
        except Refused:
            continue
        accepted += 1
        assert [probed(table, probe) for table in tables] in (both, both[::-1]), when
        assert elements_words(RULES, tables[0]["ana"].effects[0].elements) != elements_words(
            RULES, [read_element(RULES, written)]
        )
    assert accepted > 20 or written.get("kind") == "half_max_hp"


def test_once_ends_its_effect_or_is_refused(case):
    written, probe = case
    try:
        table = fight_with(written | {"once": True})
    except Refused:
        assert written["kind"] in ("quality", "no_actions", "incapacitated", "half_max_hp")
        return
    assert probed(table, probe) == probed(fight_with(written), probe)
    assert "charm" not in table.has("ana")


def test_an_element_of_a_higher_level_waits(case):
    written, probe = case
    assert probed(fight_with(written | {"level": 1}), probe) == probed(fight_with(None), probe)


@pytest.mark.parametrize(
    "field", [{"amount": 7}, {"only": "cold"}, {"on": "check"}, {"unless": "bloodied"}, {"when": "end"}]
)
def test_a_further_field_of_a_short_kind_is_refused_or_changes_it(case, field):
    written, _ = case
    if "kind" in written:
        try:
            changed = fight_with(written | field)
        except Refused:
            return
        assert expanded(RULES, changed["ana"].effects[0].elements[0]) != expanded(
            RULES, read_element(RULES, written)
        )


def test_every_short_kind_is_among_the_cases():
    kinds = {written.get("kind") for written, _ in CASES.values()}
    assert RULES.shorthands.keys() - kinds == {
        "undying",
        "death",
        "persistent",
        "half_persistent",
        "double_persistent",
    }  # which test_damage, test_conditions and the tests of Pathfinder play


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ({"kind": "advantage", "on": "attack", "amount": 2}, 'does nothing with "amount"'),
        ({"kind": "ongoing", "amount": 2, "when": "melee"}, "no action or roll is involved"),
        ({"kind": "advantage", "on": "attack", "when": "critical"}, "nothing has been rolled"),
        ({"kind": "resist", "when": "blodied"}, 'Did you mean "bloodied"'),
        ({"kind": "bonus", "on": "save", "amount": "{levle}"}, 'Did you mean "level"'),
        ({"kind": "defence", "amount": "1d4"}, "not dice"),
        ({"element": "trigger", "on": "turn_start", "to": "other", "damage": "1"}, "No other creature"),
        ({"element": "trigger", "on": "turn_end", "to": "members", "damage": "1"}, "needs"),
        ({"element": "trigger", "on": "damaged", "steps": [{"step": "cancel"}]}, "can cancel"),
    ],
)
def test_what_could_never_work_is_refused_with_the_reason(written, words):
    with pytest.raises(Refused, match=words):
        fight_with(written)


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ({"kind": "bonus", "on": ["attack", "save"], "amount": "1d4"}, "+1d4 to attacks and saves"),
        (
            {"kind": "resist", "only": "slashing", "unless": ["magical", "silvered"]},
            "resists slashing unless magical or silvered",
        ),
        (
            {"kind": "regenerate", "amount": 10, "unless": "fire"},
            "regains 10 hp at the start of its turn unless it took fire",
        ),
        (
            {
                "element": "trigger",
                "on": "damaged",
                "when": "damage >= 5",
                "to": "other",
                "damage": "{level}d6 fire",
            },
            "when it takes damage if the damage is at least 5 (on the other): (its level)d6 fire",
        ),
    ],
)
def test_elements_in_words(written, words):
    assert elements_words(RULES, [read_element(RULES, written)]) == words


def test_once_in_a_condition_and_in_a_trait(tmp_path):
    (tmp_path / "house.toml").write_text(
        'extends = "srd-5.2"\n[conditions.lucky]\n'
        'modifiers = [{ kind = "bonus", amount = 5, on = "save", once = true }]'
    )
    table = Table.of_toml(
        'creature = [{ name = "Oaf", ac = 9, hp = 9, trait = [{ name = "Grit", '
        'modifiers = [{ kind = "bonus", amount = 1, on = "save", once = true }] }] }]',
        "cond o1 lucky",
        rules=(tmp_path / "house.toml").as_posix(),
    )
    assert [table.do("save o1 dex 10 rolled 10").test.total for _ in range(2)] == [16, 10]


def test_a_reduction_is_for_the_whole_hit_and_a_flat_resistance_for_each_type():
    table = Table(RULES, "add 2 Oaf ac 9 hp 50", "effect o1 plate reduce 3", "effect o2 hide resist all 3")
    table.do("damage o1,o2 2 fire + 9 cold")
    assert (table["o1"].hp, table["o2"].hp) == (42, 44)


@pytest.mark.parametrize(("hp", "halved"), [(50, 25), (51, 25), (1, 1)])
def test_a_halved_maximum_comes_back_whole(hp, halved):
    table = Table("srd-5.1", "add Ana pc ac 9 hp 40", f"maxhp ana {hp - 40:+}", "cond ana exhaustion 4")
    assert table["ana"].max_hp == halved
    assert table.do("clear ana exhaustion")["ana"].max_hp == hp
