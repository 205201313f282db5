"""Finding the `statblock` and `encounter` blocks of an Obsidian note."""

import re
from collections.abc import Iterator
from functools import partial

from tracker.importers.audit import audited, prose_in
from tracker.importers.found import Entry, Find, Found
from tracker.importers.markup import plain, without_wikilinks
from tracker.importers.sources.fantasy_statblocks import read_fields
from tracker.importers.sources.initiative_tracker import read_plan
from tracker.importers.sources.markdown import Properties
from tracker.importers.sources.record_fields import is_labelled
from tracker.importers.statblock.shorthand import ATTACKS

_OPENING = re.compile(
    r"([> \t]*+)(?:`{3,}+|~{3,}+) *+(statblock|encounter|encounter-table|creature|monster|ya?ml|json)"
    r"(?: \{[^{}]*\})?\s*",
    re.IGNORECASE,
)
_CLOSING = re.compile(r"[> \t]*+(?:`{3,}+|~{3,}+)\s*")
_FRONT_MATTER = re.compile(r"---\n(.*?)\n---", re.DOTALL)
_STAT_FIELD = re.compile(r'^ {0,2}"?(name|hp|stats|scores|str)"?:', re.MULTILINE | re.IGNORECASE)
_FIGURES = [
    re.compile(rf"^ {{0,4}}(?:{keys}): *[\"']?\d", re.MULTILINE | re.IGNORECASE)
    for keys in ("ac|armou?r[-_ ]?class", "(?:max[-_ ]?)?hp|hit[-_ ]?points")
]
_OWN_PASSAGES = re.compile(
    r"^ {0,2}\"?(?:actions|attacks|extends|monster)\"?: *(?:\n *-|\n +\w|\[ *[^] ]|\w)", re.MULTILINE
)
_INLINE = re.compile(r"`encounter: ?([^`\n]{1,1000})`")


def find_blocks(text: str, file_name: str = "") -> tuple[list[Find], str, Properties | None]:
    """The blocks, the note with empty lines in their place, and properties that only begin a block."""
    lines = text.split("\n")
    blocks, properties = list(_fenced(lines)), None
    if not any(kind == "statblock" and _STAT_FIELD.search(body) for kind, _, body in blocks):
        # The fields may be the note's own properties, or have been pasted without their fence.
        front = _FRONT_MATTER.match(text)
        line, body = (2, front[1]) if front else (1, "" if "```" in text else text)
        if front and _begin_a_block(body, text):
            properties = partial(_stat_blocks, body, line, file_name)
        elif _has_fields(body) and (front or _is_only_fields(body)):
            blocks.insert(0, ("statblock", line, body))
        elif not front and re.search(r"^creatures: *\n *- ", body, re.MULTILINE):
            blocks.append(("encounter", line, body))
    beside_creature = any(kind == "statblock" for kind, _, _ in blocks)
    finds = []
    for kind, first, body in blocks:
        length = body.count("\n") + 1
        lines[first - 1 : first - 1 + length] = [""] * length
        if kind == "statblock":
            finds.append(Find(f"line {max(first - 1, 1)}", partial(_stat_blocks, body, first, file_name)))
            continue
        line = first
        for part in re.split(r"^--- *$", body, flags=re.MULTILINE):
            if part.strip():
                finds.append(Find(f"line {line}", partial(_encounter, part, line, beside_creature)))
            line += part.count("\n")
    finds += [Find(found[0][:60], partial(_inline, found[1])) for found in _INLINE.finditer(text)]
    return finds, "\n".join(lines), properties


def _fenced(lines: list[str]) -> Iterator[tuple[str, int, str]]:
    """Each block's kind, first line and text. In a callout, every line has the marks that its fence has."""
    at = 0
    while at < len(lines):
        opening = _OPENING.fullmatch(lines[at])
        start = at = at + 1
        if opening:
            marks = opening[1]
            # The end of a callout closes a fence in it.
            quoted = ">" in marks and ">" in "".join(lines[at : at + 1])[: len(marks)]
            while at < len(lines) and not _CLOSING.fullmatch(lines[at]) and (lines[at].strip() or not quoted):
                at += 1
            body = (
                line[len(marks) :] if line.startswith(marks.rstrip() or marks) else line
                for line in lines[start:at]
            )
            kind, text = opening[2].lower(), "\n".join(body)
            if kind.startswith(("statblock", "encounter")):
                yield kind, start + 1, text
            elif _has_fields(text):  # another plugin's fence
                yield "statblock", start + 1, text


def _has_fields(text: str) -> bool:
    return len({key.lower() for key in _STAT_FIELD.findall(text)}) >= 3 or (
        all(figure.search(text) for figure in _FIGURES) and bool(_OWN_PASSAGES.search(text))
    )


def _is_only_fields(text: str) -> bool:
    """A typed block has "Name:" and "HP:" too, but not YAML's small letters."""
    return bool(re.search(r'^\s*"?[a-z_]+"?:', text, re.MULTILINE))


def _begin_a_block(properties: str, note: str) -> bool:
    """Whether the properties have a creature's figures, and leave its actions to the note."""
    figures = _has_fields(properties) or (
        all(own.search(properties) for own in _FIGURES) and ATTACKS.search(plain(note))
    )
    return bool(figures) and not _OWN_PASSAGES.search(properties)


def _documents(body: str, line: int) -> list[object]:
    from tracker.importers.safe_yaml import load_documents

    return load_documents(body, line)


def _stat_blocks(body: str, line: int, file_name: str) -> list[Found]:
    found: list[Found] = []
    # The plugin takes links out first too: YAML would read [[Fireball]] as a list.
    for fields in _documents(without_wikilinks(body), line):
        if isinstance(fields, dict) and is_labelled(fields) and not any(map(fields.get, ("name", "Name"))):
            fields = {**fields, "name": fields.get("title") or file_name}
        found += [own for block in read_fields(fields) for own in audited(block, prose_in(fields))]
    return found


def _encounter(body: str, line: int, beside_creature: bool) -> list[Found]:
    plans = [
        read_plan(fields) for fields in _documents(body, line) if not _is_unfilled(fields, beside_creature)
    ]
    # Bestiary notes end with a button that adds their one creature, which is no fight to keep.
    return [plan for plan in plans if not (beside_creature and plan.entries == [Entry(plan.title)])]


def _is_unfilled(fields: object, beside_creature: bool) -> bool:
    """A template for a creature's note may end with an encounter that has only a name."""
    return beside_creature and isinstance(fields, dict) and fields.keys() == {"name"}


def _inline(written: str) -> list[Found]:
    """`encounter: 3: Goblin, 1d4: Wolf`"""
    return [read_plan({"creatures": [part.strip() for part in written.split(",")]})]
