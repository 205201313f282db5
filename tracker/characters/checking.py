"""Checking a character file, by making a character with each of its entries at each level."""

from collections.abc import Iterator

from tracker.characters.building import built
from tracker.characters.catalogue import HEADING, Entry, Options, bundled_files, entries_in
from tracker.characters.progression import highest_level
from tracker.errors import Refused, TrackerError
from tracker.files.documents import Document
from tracker.files.fields import Fields, listed
from tracker.files.schema import key_of
from tracker.formats.builds import own_character_files
from tracker.formats.creatures import Library
from tracker.formats.rule_sets import load_rules
from tracker.model.creature import Build, ClassLevel, Creature, Weapon
from tracker.model.ruleset import RuleSet
from tracker.rules.validation import check_creature

DEFAULT_RULES = "d20"
_LEVELS = range(1, 21)


def check_file(document: Document, library: Library) -> int:
    """Returns how many entries it has."""
    others = [path for path in own_character_files() if not path.samefile(document.path)]
    places = set()
    for rules in _rule_sets(document):
        options = Options(rules, [document.path, *others, *bundled_files()])
        for entry in entries_in(document, rules):
            places.add((entry.place, entry.name))
            with entry.at():
                _check_entry(rules, options, entry, library)
    return len(places)


def _rule_sets(document: Document) -> Iterator[RuleSet]:
    """The rule sets that the document names anywhere."""
    tables = [document.data, *(item for value in document.data.values() for item in listed(value))]
    names: dict[str, None] = {}
    with document.at():
        for table in tables:
            own = (
                {key: table[key] for key in table if key_of(key) == "rules"}
                if isinstance(table, dict)
                else {}
            )
            names |= dict.fromkeys(Fields(own, ("rules",), {}).words("rules"))
            names = names or {DEFAULT_RULES: None}
        yield from [load_rules(name) for name in names]


def _check_entry(rules: RuleSet, options: Options, entry: Entry, library: Library) -> None:
    """A feat may lean on a subclass's pool or scales, so one way to take it is enough."""
    faults: list[TrackerError] = []
    for characters in _ways_to_have(options, entry):
        try:
            for character in characters:
                check_creature(rules, built(rules, character, library, options))
        except TrackerError as fault:
            faults.append(fault)
        else:
            return
    if faults:
        raise faults[0] if not isinstance(faults[0], Refused) else Refused(str(faults[0]))


def _ways_to_have(options: Options, entry: Entry) -> Iterator[list[Creature]]:
    def character(build: Build | None, level: int = 1, origin: str = "") -> Creature:
        return Creature("Anyone", 10, 10, level=level, origin=origin, build=build)

    def of_class(name: str, subclass: str = "") -> list[tuple[ClassLevel]]:
        most = highest_level(options.find("class", name))
        return [(ClassLevel(name, level, subclass),) for level in range(1, most + 1)]

    match entry.kind:
        case "class":
            yield [character(Build(classes)) for classes in of_class(entry.name)]
        case "subclass":
            yield [
                character(Build(classes)) for name in entry.classes for classes in of_class(name, entry.name)
            ]
        case "feat" if entry.classes:
            name = entry.classes[0]
            for subclass in (*(found.name for found in options.subclasses(name)), ""):
                yield [character(Build(of_class(name, subclass)[-1], feats=(entry.name,)))]
        case "feat":
            yield [character(Build(feats=(entry.name,)), level) for level in _LEVELS]
        case "species":
            yield [character(Build(species=entry.name), level) for level in _LEVELS]
        case "origin":
            yield [character(None, level, entry.name.lower()) for level in _LEVELS]
        case "weapon":
            mastery = "mastery" in map(key_of, entry.table)
            yield [character(Build(weapons=(Weapon(entry.name, mastery=mastery),)))]
        case "mastery" | "property":
            weapons = (
                Weapon(found.name, mastery="mastery" in found.table) for found in options.entries("weapon")
            )
            yield [character(Build(weapons=(weapon,))) for weapon in weapons]
        case "spell_list":
            Fields(entry.table, (*HEADING, "spells"), {}).words("spells")
        case _:
            yield [character(Build(of_class(name)[-1])) for name in options.names("class")]
