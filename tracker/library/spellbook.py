"""Spells by folded name. Listing them reads only their headings, and each is decoded when it is asked for."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Literal

import msgspec

from tracker.files.documents import read_bytes
from tracker.library.catalogue import bundled_libraries, numbered_lines
from tracker.model.action import Action
from tracker.model.base import Record
from tracker.text import folded


class Spell(Record):
    """A spell that is nobody's yet.

    Its attack bonuses are missing and its DCs, also to escape, are 0. `MOD` stands for the casting
    modifier, `{mod}` for that or 0, and `{dc}` for the DC. A spell that does nothing in a fight has no steps.
    """

    action: Action
    school: str = ""
    grows: Literal["dice", "times"] | None = None  # with the caster's level
    library: str = ""


class _Title(msgspec.Struct):
    name: str
    level: int | None = None


class _Heading(msgspec.Struct):
    action: _Title
    school: str = ""
    library: str = ""


Listed = _Heading | Spell


class Spellbook(Mapping[str, Spell]):
    def __init__(self, listed: Mapping[str, Listed], lines: Mapping[str, bytes]) -> None:
        self.listed, self._lines = dict(sorted(listed.items(), key=lambda item: item[0])), lines

    def __getitem__(self, key: str) -> Spell:
        spell = self.listed[key]
        if not isinstance(spell, Spell):
            spell = self.listed[key] = msgspec.json.decode(self._lines[key], type=Spell)
        return spell

    def __iter__(self) -> Iterator[str]:
        return iter(self.listed)

    def __len__(self) -> int:
        return len(self.listed)

    def with_others(self, others: Mapping[str, Spell]) -> "Spellbook":
        return Spellbook({**others, **self.listed}, self._lines)


@cache
def spellbook(libraries: tuple[str, ...]) -> Spellbook:
    """Each spell comes from the first library that has it."""
    listed: dict[str, Listed] = {}
    lines = {}
    decode = msgspec.json.Decoder(_Heading).decode
    for library in reversed(libraries):
        if path := bundled_libraries("spells").get(library.lower()):
            for _, line in numbered_lines(read_bytes(path)):
                heading = decode(line)
                key = folded(heading.action.name)
                listed[key], lines[key] = heading, line
    return Spellbook(listed, lines)
