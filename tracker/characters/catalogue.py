"""The classes, subclasses, species, origins, feats and weapons that a rule set has, and finding them by name.

Only names are read here. The rest of an entry waits until a character has it.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from tracker.characters.scales import in_rules, variants_of
from tracker.config.folders import DATA
from tracker.errors import BadFile, Place, Refused
from tracker.files.documents import Document, read_bytes
from tracker.files.fields import Fields, listed
from tracker.files.folders import listed_files
from tracker.files.schema import as_table, key_of
from tracker.formats.action_steps import Table
from tracker.formats.actions import read_name
from tracker.formats.builds import EDITIONS, own_character_files
from tracker.grammar.prefixes import ambiguous, choose, matches
from tracker.model.ruleset import RuleSet
from tracker.text import folded

VERSION = 1
KINDS = (
    "class",
    "subclass",
    "species",
    "origin",
    "feat",
    "weapon",
    "property",
    "mastery",
    "hit_dice",
    "spell_slots",
    "spell_list",
)
HEADING = ("name", "also", "rules", "class")

PLURALS = {"classes": "class", "subclasses": "subclass", "masteries": "mastery", "race": "species"}
PLURALS["properties"] = "property"
PLURALS |= {f"{kind}s": kind for kind in ("origin", "feat", "weapon")}
_REMEMBERED = 8  # rule sets and editions
_ENTRY_NAME = re.compile(
    r'\[\[\w{1,20}\]?\]\s{1,99}name *= *["\']([^"\r\n]{1,99}?)["\']? *\r?$', re.MULTILINE | re.I
)
_LITTLE_WORDS = frozenset(("of", "the"))


class Entry(NamedTuple):
    kind: str
    name: str
    also: tuple[str, ...]  # other names for it
    classes: tuple[str, ...]  # of which a subclass or a feat is part
    table: Table
    variant: Table  # the scales that set it apart from the others of its table
    document: Document
    place: Place
    edition: tuple[str, ...]  # what the `rules` of its features may name
    is_lent: bool  # it is a bundled one of the other edition

    def at(self, *place: str | int) -> AbstractContextManager[None]:
        return self.document.at(*self.place, *place)


def name_words(name: str) -> frozenset[str]:
    """So that "Crossbow, Light" is "Light Crossbow", and "Elf (High)" is "High Elf"."""
    return frozenset(re.findall(r"[a-z0-9]+", folded(name).replace("'", ""))) - _LITTLE_WORDS


def entries_in(document: Document, rules: RuleSet) -> Iterator[Entry]:
    """Those that are for these rules, as these rules have them."""
    document.check_version(VERSION)
    with document.at():
        top = Fields(document.data, ("version", "rules", *KINDS), PLURALS)
        shared = top.words("rules")
    lent = EDITIONS if set(EDITIONS).intersection(rules.libraries) else ()
    libraries = [*rules.libraries, *lent]
    for kind in KINDS:
        for index, written in enumerate(listed(top.raw(kind) or [])):
            place = (*top.place(kind), index)
            with document.at(*place):
                table = as_table(written, ())
                own = {key: value for key, value in table.items() if key_of(key) == "rules"}
                meant = Fields(own, HEADING, {}).words("rules") or shared
                fitting = [library for library in libraries if library in meant]
                if meant and not fitting and rules.name.lower() not in meant:
                    continue
                library = (fitting or libraries or [""])[0]
                table = in_rules(table, library)
                for variant, heading in variants_of(table, HEADING):
                    fields = Fields(heading, HEADING, {})
                    if kind == "subclass" and "class" not in fields:
                        raise Refused('Say whose subclass it is, such as class = "Fighter".')
                    yield Entry(
                        kind=kind,
                        name=read_name(fields),
                        also=fields.words("also"),
                        classes=fields.words("class"),
                        table={key: value for key, value in table.items() if key_of(key) != "variants"},
                        variant=variant,
                        document=document,
                        place=place,
                        edition=(rules.name.lower(), library),
                        is_lent=bool(fitting)
                        and library != libraries[0]
                        and document.path.is_relative_to(DATA),
                    )


class Options:
    """Of two with one name, the one in the first file is taken, unless the rules prefer the other.

    A file that cannot be read costs only its own entries: its fault is raised when one of them is wanted.
    """

    def __init__(self, rules: RuleSet, paths: Iterable[Path]) -> None:
        entries: list[Entry] = []
        self._faults: list[BadFile] = []
        self._lost: dict[frozenset[str], BadFile] = {}
        for path in paths:
            try:
                entries += list(entries_in(_read(path, _stamp(path)), rules))
            except BadFile as fault:
                self._faults.append(fault)
                self._lost |= dict.fromkeys(map(name_words, _names_in(path)), fault)
        self._entries: dict[str, list[Entry]] = {kind: [] for kind in KINDS}
        self._by_name: dict[tuple[str, object, frozenset[str]], Entry] = {}
        for entry in sorted(entries, key=lambda entry: entry.is_lent):
            owner = entry.classes if entry.kind == "subclass" else ()
            keys = [(entry.kind, owner, name_words(name)) for name in (entry.name, *entry.also)]
            if keys[0] not in self._by_name:
                self._entries[entry.kind].append(entry)
                for key in keys:
                    self._by_name.setdefault(key, entry)

    def entries(self, kind: str) -> list[Entry]:
        return self._entries[kind]

    def names(self, kind: str) -> list[str]:
        return [entry.name for entry in self._entries[kind]]

    def exact(self, kind: str, name: str) -> Entry | None:
        if name and (fault := self._lost.get(name_words(name))):
            raise fault
        return self._by_name.get((kind, (), name_words(name)))

    def _chosen(self, text: str, entries: list[Entry], what: str) -> Entry:
        """A name that fits none may be in a file that could not be read."""
        names = [entry.name for entry in entries]
        if self._faults and not matches(text, names):
            raise Refused(f'"{text}" is not {what}. It may be in this file: {self._faults[0]}')
        found = entries[names.index(choose(text, names, what))]
        return self.exact(found.kind, found.name) or found

    def find(self, kind: str, name: str) -> Entry:
        """By its name, or the beginning of it."""
        if found := self.exact(kind, name):
            return found
        if not (self._entries[kind] or self._faults):
            raise Refused(f'These rules have no {kind} "{name}". You can write one: see docs/homebrew.md.')
        return self._chosen(name, self._entries[kind], f"a {kind} that the tracker has")

    def subclasses(self, class_name: str) -> list[Entry]:
        return [entry for entry in self._entries["subclass"] if class_name.lower() in entry.classes]

    def subclasses_with(self, class_name: str, text: str) -> list[Entry]:
        """Those whose names have all of these words."""
        wanted = name_words(text)
        named = [
            (entry, [name_words(name) for name in (entry.name, *entry.also)])
            for entry in self.subclasses(class_name)
        ]
        return [entry for entry, names in named if wanted in names] or [
            entry for entry, names in named if wanted and any(wanted <= words for words in names)
        ]

    def find_subclass(self, class_name: str, text: str) -> Entry:
        found, known = self.subclasses_with(class_name, text), self.subclasses(class_name)
        if len(found) > 1:
            raise ambiguous(text, [entry.name for entry in found])
        if found:
            return self.exact("subclass", found[0].name) or found[0]
        return self._chosen(text, known, f"a subclass of the {class_name} that the tracker has")

    # For importers, which must never take a name for another: our spelling of it, or None.

    def class_named(self, name: str) -> str | None:
        return _name(self.exact("class", name))

    def subclass_named(self, class_name: str, name: str) -> str | None:
        found = self.subclasses_with(class_name, name)
        return found[0].name if len(found) == 1 else None

    def species_named(self, name: str) -> str | None:
        return _name(self.exact("species", name))

    def weapon_named(self, name: str) -> str | None:
        return _name(self.exact("weapon", name))

    def feat_named(self, name: str, classes: Collection[str] | None = None) -> str | None:
        """With `classes`, only a feat that a character of those can take."""
        found = self.exact("feat", name) or self.exact("feat", name.partition(":")[2])
        if found and found.classes and classes is not None:
            return found.name if any(taken.lower() in found.classes for taken in classes) else None
        return _name(found)


def _name(entry: Entry | None) -> str | None:
    return entry.name if entry else None


@lru_cache(maxsize=256)
def _read(path: Path, _stamp: object) -> Document:
    return Document(path)


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None  # reading it will say why
    return status.st_mtime_ns, status.st_size


def _names_in(path: Path) -> list[str]:
    """Of the entries of a file that does not parse, as far as its lines show them."""
    try:
        return _ENTRY_NAME.findall(read_bytes(path).decode(errors="ignore").replace("\0", ""))
    except BadFile:
        return []


def bundled_files() -> list[Path]:
    return listed_files(DATA / "characters", ".toml")


_known: dict[Any, Options] = {}


def options_of(rules: RuleSet) -> Options:
    """The user's own, and then the bundled ones. The user's files are read again when they change."""
    key = rules.name, rules.libraries, tuple((path, _stamp(path)) for path in own_character_files())
    if key not in _known:
        if len(_known) >= _REMEMBERED:
            _known.clear()
        _known[key] = Options(rules, [*own_character_files(), *bundled_files()])
    return _known[key]
