"""A file of creatures, one a line, of which only the headings are read until one is wanted."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from tracker.config.folders import DATA
from tracker.errors import BadFile
from tracker.files.documents import read_bytes
from tracker.files.notices import notice_once
from tracker.formats.version_1 import upgraded_creature
from tracker.model.creature import Creature
from tracker.text import folded

T = TypeVar("T")

VERSION = 2


class Heading(msgspec.Struct, frozen=True, gc=False):
    """The fields of a `Creature` that a list of creatures shows."""

    name: str
    defence: int
    hp: int
    level: int = 1
    size: str = ""
    type: str = ""
    challenge: str = ""


class Card(NamedTuple):
    """A creature's place in a library."""

    heading: Heading
    library: str
    path: Path
    number: int  # of the line
    line: bytes
    version: int = VERSION

    def creature(self) -> Creature:
        line = self.line
        # If it cannot be upgraded, decoding it as it is says what is wrong.
        with suppress(msgspec.DecodeError, RecursionError, TypeError):
            line = upgraded_creature(line, self.version)
        return decoded(line, Creature, self.path, self.number)


Catalogue = dict[str, Card]  # by folded name


def decoded(line: bytes, shape: type[T], path: Path, number: int) -> T:
    try:
        return msgspec.json.decode(line, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        cause = f"this line is damaged ({error}). Mend it or delete it."
        raise BadFile(path, cause, f"line {number}") from error


def numbered_lines(content: bytes) -> list[tuple[int, bytes]]:
    lines = content.removeprefix(b"\xef\xbb\xbf").splitlines()
    return [(number, line) for number, line in enumerate(lines, 1) if line and not line.isspace()]


def catalogue(
    library: str, path: Path, lines: Iterable[tuple[int, bytes]], version: int = VERSION
) -> Catalogue:
    """A line that is damaged, or has a name that is taken, is left out and reported."""
    cards: Catalogue = {}
    for number, line in lines:
        try:
            card = Card(decoded(line, Heading, path, number), library, path, number, line, version)
            first = cards.setdefault(folded(card.heading.name), card)
            if first.line != line:
                cause = f'"{card.heading.name}" is also on line {first.number}. Rename or delete one of them.'
                raise BadFile(path, cause, f"line {number}")
        except BadFile as error:
            notice_once((path, line), f"{error} Until then it is left out.")
    return cards


@cache
def bundled_libraries(kind: str) -> dict[str, Path]:
    """The files of `bestiary` or of `spells`, by the names that rule sets know them by."""
    return {path.stem: path for path in sorted((DATA / kind).glob("*.jsonl"))}


@cache
def bundled_catalogue(library: str) -> Catalogue:
    path = bundled_libraries("bestiary").get(library.lower())
    return catalogue(path.stem, path, numbered_lines(read_bytes(path))) if path else {}
