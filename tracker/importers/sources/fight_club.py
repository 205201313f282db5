"""The XML compendiums of Fight Club 5e and Game Master 5e, whose tags are a stat block's labels."""

import re
from functools import partial
from typing import Any
from xml.parsers import expat

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.files.schema import MAX_DEPTH
from tracker.importers.audit import audited, prose_in
from tracker.importers.found import Find, Found, PrintedSpell
from tracker.importers.sources.labelled import read_labelled
from tracker.importers.sources.spell_records import SCHOOLS
from tracker.importers.statblock import Passage
from tracker.importers.values import SLOT_LEVELS, Table, as_list, as_number, as_text

MAX_XML = 32 * 2**20  # bytes
MAX_ELEMENTS = 1_000_000
MAX_RECORDS = 10_000  # monsters and spells
MAX_NAMES = 1_000  # different tags and attributes
MAX_REPEATS = 2_000  # of one tag in a record
MAX_TAG = 2**20  # characters

_START = re.compile(r"\s*+(?:<\?xml|<!DOCTYPE compendium|<(?:compendium|monsters?|spells?)[\s>])")
_HTML = re.compile(r"<html[\s>]")
_HEADINGS = {"lair actions": "lair", "regional effects": "regional", "bonus actions": "bonus"}
_KIND = re.compile(r" ?\((bonus action|reaction|lair action)\)", re.IGNORECASE)


def is_xml(text: str) -> bool:
    return bool(_START.match(text)) and not _HTML.search(text, 0, 1000)


class _Records:
    """Only monsters and spells are kept while the file streams past, so the rest of a compendium is free."""

    def __init__(self) -> None:
        self.found: list[tuple[int, str, Table]] = []
        self.names: set[str] = set()
        self._open: list[tuple[Table, list[str]] | None] = []
        self._elements = self._length = 0
        self.parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = self._doctype

    def _doctype(self, _name: str, _system: str | None, _public: str | None, has_subset: int) -> None:
        if has_subset:
            raise Refused("This XML defines entities of its own, which are not read. Delete its DOCTYPE.")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._elements, self._length = self._elements + 1, 0
        self.names.update((tag, *attributes))
        if len(self._open) >= MAX_DEPTH:
            raise Refused(f"The XML is nested more than {MAX_DEPTH} deep.")
        if self._elements > MAX_ELEMENTS or len(self.names) > MAX_NAMES:
            raise Refused(f"XML may have at most {MAX_ELEMENTS:,} elements, with {MAX_NAMES:,} names.")
        inside = bool(self._open and self._open[-1])
        wanted = tag == "monster" or (tag == "spell" and len(self._open) < 2)  # a character lists its own
        fields: Table = {"category": attributes["category"]} if "category" in attributes else {}
        self._open.append((fields, []) if inside or wanted else None)
        if wanted and not inside:
            self.found.append((self.parser.CurrentLineNumber, tag, fields))
            if len(self.found) > MAX_RECORDS:
                raise Refused(f"XML may have at most {MAX_RECORDS:,} monsters and spells. Save a part of it.")

    def _text(self, text: str) -> None:
        if self._open and (element := self._open[-1]):
            element[1].append(text)
            self._length += len(text)
            if self._length > 2 * MAX_TAG:
                raise Refused(f"A text in this XML has more than {2 * MAX_TAG:,} characters.")

    def _end(self, tag: str) -> None:
        element = self._open.pop()
        if element and self._open and (parent := self._open[-1]):
            value: Any = element[0] or "".join(element[1]).strip()
            if value and tag in parent[0]:
                parent[0][tag] = listed = as_list(parent[0][tag])
                listed.append(value)
                if len(listed) > MAX_REPEATS:
                    raise Refused(f"A record of this XML has more than {MAX_REPEATS:,} of <{tag[:40]}>.")
            elif value:
                parent[0][tag] = value


def find_records(text: str) -> list[Find]:
    records = _Records()
    text, read = text.lstrip(), -1
    try:
        for at in range(0, len(text), MAX_TAG):
            records.parser.Parse(text[at : at + MAX_TAG])
            if records.parser.CurrentByteIndex == read and at + MAX_TAG < len(text):
                raise Refused(f"A tag of this XML has more than {MAX_TAG:,} characters.")
            read = records.parser.CurrentByteIndex
        records.parser.Parse("", True)
    except expat.ExpatError as error:
        hint = " Write & as &amp; and < as &lt;." if "invalid token" in str(error) else ""
        cause = expat.ErrorString(error.code)
        raise Refused(f"The XML is broken at line {error.lineno}: {cause}.{hint}") from error
    return [
        Find(
            f"line {line} ({as_text(record.get('name'))[:60]})",
            partial(_read_spell if tag == "spell" else _read, record),
            early=tag == "spell",
        )
        for line, tag, record in records.found
        if tag == "monster" or {"school", "text"} <= record.keys()  # others only add a class, or are feats
    ]


def _read_spell(record: Table) -> list[Found]:
    school = as_text(record["school"]).upper()
    return [
        PrintedSpell(
            name=as_text(record.get("name")),
            level=as_number(record.get("level")) or 0,
            school=SCHOOLS.get({"EV": "V", "EN": "E"}.get(school, school), school.lower()),
            time=as_text(record.get("time")),
            range=as_text(record.get("range")),
            duration=as_text(record.get("duration")),
            text=re.split(r"\n\s*Source:", as_text(record["text"], "\n"))[0].strip(),
        )
    ]


def _read(record: Table) -> list[Found]:
    sections: dict[str, list[Table]] = {key: [] for key in ("trait", "action", "reaction", "legendary")}
    for key in list(sections):
        under = key
        for part in (part for part in as_list(record.get(key)) if isinstance(part, dict)):
            name = as_text(part.get("name"))
            kind = _KIND.search(name)
            # An entry may be only the heading of those after it.
            under = (
                _HEADINGS.get(name.lower(), under) if key == "legendary" or not part.get("text") else under
            )
            home = "lair" if part.get("category") == "lair" else kind[1].lower().split()[0] if kind else under
            home = _HEADINGS.get(name.lower(), home)
            if name not in ("Source", "Proficiency Bonus") and (
                part.get("text") or name.lower() not in _HEADINGS
            ):
                own = {
                    "name": _KIND.sub("", name),
                    "text": part.get("text"),
                    "recharge": part.get("recharge"),
                }
                sections.setdefault(home, []).append(own)
    block = read_labelled(record := record | sections)
    return audited(replace(block, traits=_with_spells(block.traits, block.actions, record)), prose_in(record))


def _with_spells(
    traits: tuple[Passage, ...], actions: tuple[Passage, ...], record: Table
) -> tuple[Passage, ...]:
    """Most files list the spells in the prose as well. Where one does not, the list is all there is."""
    spells = as_text(record.get("spells"))
    prose = " ".join(part.text for part in (*traits, *actions)).lower()
    names = [name.partition("(")[0].strip() for name in spells.lower().split(",")[:200]]
    if not spells or 2 * sum(name in prose for name in names) > len(names):
        return traits
    slots = [as_number(count) for count in as_text(record.get("slots")).split(",")]
    lines = [
        f"{level} level ({count} slots):" for level, count in zip(SLOT_LEVELS, slots, strict=False) if count
    ]
    listed = "\n".join((*lines, f"1st level: {spells}"))
    own = next((part for part in traits if "spellcasting" in part.name.lower()), Passage("Spellcasting"))
    return (*(part for part in traits if part is not own), Passage(own.name, f"{own.text}\n{listed}".strip()))
