"""What we say of a passage in our own words, its class, and the data for what the reader does not know.

The entries themselves are in entries/, whose README.md gives their fields.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from string import Template
from typing import Any

import msgspec

from scripts.bestiary.short_steps import written_out
from tracker.importers.statblock.prose import ABILITY, DAMAGE_TYPE, DICE, FEET, dice_in, one_line, pattern
from tracker.model.base import Record

Table = dict[str, Any]

SHOWN = ("movement", "senses", "story")
CLASSES = ("runs", "offered", "told", *SHOWN)
_EDITIONS = {"srd-5.1": "2014", "srd-5.2": "2024"}
_DAMAGE = pattern(rf"\(({DICE})\) (?:({DAMAGE_TYPE}) )?(?:damage|hit points)")
_FIGURES = {
    "dc": pattern(r"(?<!escape )DC (\d+)"),
    "feet": pattern(rf"(\d+)[ -]?{FEET}"),
    "span": pattern(r"(\d+ (?:minute|hour)s?)"),
    "follow": pattern(r"can make (?:one|another) (?:attack with its )?(\w+)"),
    "hp": pattern(r"(\d+) (?:hit points|damage)"),
}
_SAVE = pattern(rf"DC (?P<dc>\d+) ({ABILITY}) saving|({ABILITY}) Saving Throw: DC (?P<late>\d+)")
_WHOLE_NUMBER = re.compile(r'("(?:dc|escape)": )"(\d+)"')


class PartSpell(Record, forbid_unknown_fields=True):
    """A spell that is cast as part of another action."""

    name: str
    slot: int
    dc: int
    needs: tuple[str, ...] = ()


class Cloud(Record, forbid_unknown_fields=True):
    """An area that hides those inside as a spell's does."""

    like: str
    rounds: int
    around_it: bool = False  # its maker is inside
    inside: list[Table] = []  # more elements for those who are


class Entry(Record, forbid_unknown_fields=True):
    kind: str  # one of `CLASSES`
    text: str
    because: str = ""
    note: str | None = None
    modifiers: list[Table] | None = None
    more: list[Table] = []
    alone: bool = False
    set: Table = {}
    only_if: str | list[str] = []
    brings: str = ""
    usual: str = ""
    swing: list[Table] = []
    hit: list[Table] = []
    failure: list[Table] = []
    success: list[Table] = []
    first: list[Table] = []
    then: list[Table] = []
    effects: dict[str, Table] = {}
    at: list[Table] = []
    lingers: Table = {}
    obscures: Cloud | None = None
    spells: list[PartSpell] = []
    actions: list[Table] = []
    traits: list[Table] = []
    forms: list[Table] = []

    @property
    def has_data(self) -> bool:
        return self != Entry(self.kind, self.text, self.because, self.note)

    @property
    def clauses(self) -> list[str]:
        return [self.only_if] if isinstance(self.only_if, str) else self.only_if

    @property
    def logged(self) -> str:
        """What the log says when an action is taken. What runs needs no words there."""
        if self.note is not None:
            return self.note
        return "" if self.kind in ("runs", "offered") else self.text


class Entries:
    """Looks for "Monster/Passage" and then "Passage", in the edition's table and then in `both`."""

    def __init__(self) -> None:
        self.tables: dict[tuple[str, str], Table] = {}
        for path in sorted(Path(__file__).with_name("entries").glob("*.toml")):
            for edition, written in tomllib.loads(path.read_text(encoding="utf-8")).items():
                for keys, table in written.items():
                    monsters, slash, names = keys.rpartition("/")
                    for key in (
                        f"{who}{slash}{name}" for who in monsters.split("|") for name in names.split("|")
                    ):
                        if self.tables.setdefault((edition, key), table) is not table:
                            raise SystemExit(f"{path.name} has a second entry for {key}.")
        self.used: set[tuple[str, str]] = set()

    def find(self, library: str, monster: str, name: str, source: str) -> Entry | None:
        """With the figures of the `source` passage filled in."""
        name = name.partition(" (")[0]
        if not (key := self._key(library, f"{monster}/{name}", name)):
            return None
        try:
            filled = Template(json.dumps(self._table(library, key))).substitute(_figures(one_line(source)))
            table = written_out(json.loads(_WHOLE_NUMBER.sub(r"\1\2", filled)))
            (kind,) = table.keys() & CLASSES
            return msgspec.convert({"kind": kind, "text": table.pop(kind)} | table, Entry)
        except (KeyError, ValueError, msgspec.ValidationError) as error:
            raise SystemExit(f"The entry {key} does not fit {monster}: {error!r}") from error

    def _key(self, library: str, *names: str) -> tuple[str, str] | None:
        keys = ((edition, name) for name in names for edition in (_EDITIONS[library], "both"))
        return next((key for key in keys if key in self.tables), None)

    def _table(self, library: str, key: tuple[str, str]) -> Table:
        """With the data, but not the words, of the entry that it is `like`."""
        self.used.add(key)
        table = dict(self.tables[key])
        if "like" not in table:
            return table
        if not (model := self._key(library, table.pop("like"))):
            raise KeyError("like")
        return {
            field: data for field, data in self._table(library, model).items() if field not in CLASSES
        } | table

    def unused(self) -> Iterator[str]:
        used = {id(self.tables[key]) for key in self.used}
        return (f"the entry {key} is not used" for key in self.tables if id(self.tables[key]) not in used)


def _figures(text: str) -> dict[str, str]:
    """What an entry may name after a `$`: the first such figure of the passage."""
    figures = {name: found[1] for name, words in _FIGURES.items() if (found := words.search(text))}
    if found := _DAMAGE.search(text):
        figures["dice"] = dice_in(found[1])
        figures["damage"] = f"{figures['dice']} {(found[2] or '').lower()}".strip()
    if found := _SAVE.search(text):
        figures["save"] = f"{(found[2] or found[3])[:3].title()} {found['dc'] or found['late']}"
    if len(distances := _FIGURES["feet"].findall(text)) > 1:
        figures["feet2"] = distances[1]
    return figures
