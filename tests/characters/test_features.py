"""Each feature in play. The cases are in features.txt, whose top says how to read them."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.table import Table
from tracker.characters.catalogue import options_of
from tracker.commands.scene import take_who
from tracker.formats.builds import EDITIONS
from tracker.formats.rule_sets import load_rules
from tracker.grammar.words import Words
from tracker.library.load import LIBRARY
from tracker.model.creature import Build, ClassLevel, Creature, Weapon
from tracker.rules.elements.pools import remaining
from tracker.rules.validation import check_creature
from tracker.wording.statblock import creature_lines

SCORES = {"str": 16, "dex": 14, "con": 14, "int": 16, "wis": 16, "cha": 16}


class Case(NamedTuple):
    rules: str
    features: tuple[str, ...]
    build: str
    lines: list[str]


def read_cases():
    for block in Path(__file__).with_name("features.txt").read_text("utf-8").split("\n== ")[1:]:
        title, build, *lines = [line for line in block.splitlines() if line]
        names, _, edition = title.partition(" | ")
        for rules in [edition] if edition else EDITIONS:
            yield Case(rules, tuple(names.split(", ")), build, lines)


CASES = list(read_cases())


def seen(table, subject, field, name):
    if found := re.fullmatch(r"test([0-9]?)", subject):
        value = getattr(table.tests[int(found[1] or 1) - 1], field)
        return value if type(value) is int else bool(value)
    if subject == "entry":
        return {"says": name in table.log, "offers": any(name in offer.label for offer in table.offers)}[
            field
        ]
    who = take_who(Words(subject), table.scene)
    match field:
        case "has":
            return name in table.has(who.label)
        case "left":
            return remaining(table.session.rules, who, name)
        case "lost":
            return who.max_hp - who.hp
        case "defence":
            return table.defence(who.label)
    return getattr(who, field)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.features[0]}-{case.rules}")
def test_a_feature_does_what_its_rules_say(case):
    scores = " ".join(f"{name} {score}" for name, score in SCORES.items())
    table = Table(
        case.rules,
        f"add Ana pc ac 15 init 20 {scores} {case.build}",
        "add Oaf ac 10 hp 200 init 10, Bo pc ac 10 hp 100 init 5",
        "action oaf,bo jab +5 1d6+2 bludgeoning",
    )
    if not any("; start" in line for line in case.lines):
        table.do("start")
    for line in case.lines:
        command, _, expected = (part.strip() for part in line.partition("->"))
        if expected == "refused":
            table.refuses(command)
            continue
        table.do(*filter(None, command.split("; ")))
        for check in filter(None, expected.split("; ")):
            negated, subject, field, name, value = re.fullmatch(
                r"(not )?(\w+)\.(\w+) ?(.*?)(?: ?= (\S+))?", check
            ).groups()
            found = seen(table, subject, field, name)
            assert str(found) == value if value else bool(found) != bool(negated), (line, found, table.log)


def builds_of(options):
    """Each class at each level, and each subclass, species, feat and weapon."""
    for name in options.names("class"):
        yield Build((ClassLevel(name, 20),))
        for level in range(1, 21):
            yield Build((ClassLevel(name, level, options.subclasses(name)[0].name),))
    for species in options.names("species"):
        yield Build((ClassLevel("Fighter", 5),), species)
    for feat in options.entries("feat"):
        name = (*feat.classes, "fighter")[0]
        yield Build((ClassLevel(name, 15, options.subclasses(name)[0].name),), feats=(feat.name,))
    for weapon in options.entries("weapon"):
        yield Build(
            (ClassLevel("Fighter", 1),), weapons=(Weapon(weapon.name, mastery="mastery" in weapon.table),)
        )


@pytest.mark.parametrize("edition", EDITIONS)
def test_everything_can_be_made_and_a_case_uses_each_feature(edition):
    rules = load_rules(edition)
    options = options_of(rules)
    assert len(options.names("class")) == 12
    running = set()
    for build in builds_of(options):
        character = LIBRARY.built(rules, Creature("Ana", 15, 0, attributes=SCORES, build=build))
        check_creature(rules, character)
        if build.classes[0].level in (5, 20):
            assert creature_lines(rules, character)
        running |= {trait.name for trait in character.traits if trait.elements}
        running |= {action.name for action in character.actions if action.level is None}
    # Variants of one entry differ only in a word.
    variants = {entry.name for entry in options.entries("feat") if entry.variant}
    tested = {name for case in CASES for name in case.features}
    assert running - tested - variants - set(options.names("weapon")) == set()
