"""Rows of styled text, measured and cut in terminal cells."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from rich.cells import cell_len, get_character_cell_size

from tracker.text import printable

Ink = str
"""One of the theme's styles, or several with spaces between, each laid over the last."""

Row = tuple[tuple[str, Ink], ...]
"""A view's `Line`, which may also use the inks that only the app has."""

# Terminals disagree on how wide these make an emoji, so they would break columns.
_JOINERS = dict.fromkeys(map(ord, "\u200d\ufe0f"))
# Dice stay whole with their faces, and a figure with the word before it: `8d6 [1 4 …]+3`, `Ana 24/30`.
_PIECE = r"(?:\[[\d ,…!~*+-]{1,60}\]|[^ ])"
_WORDS = re.compile(rf" +|{_PIECE}+(?: (?=[+-]\d|\(\d+\)|\[\d|\d+/\d){_PIECE}+){{0,2}}")


class Topic(NamedTuple):
    """A part of the help. An entry is a term, what it means, and any other words to find it by."""

    heading: str
    entries: Sequence[tuple[str, ...]]


def width_of(row: Row) -> int:
    return sum(len(text) if text.isascii() else cell_len(text) for text, _ in row)


def text_of(row: Row) -> str:
    return "".join(text for text, _ in row)


def harmless(row: Row) -> Row:
    return tuple(
        (text if text.isascii() and text.isprintable() else printable(text).translate(_JOINERS), ink)
        for text, ink in row
        if text
    )


def cut(row: Row, start: int, end: int) -> Row:
    """The cells from `start` up to `end`. Half of a wide character becomes a space."""
    spans: list[tuple[str, Ink]] = []
    at = 0
    for text, ink in row:
        size = len(text) if text.isascii() else cell_len(text)
        if start <= at and at + size <= end:
            spans.append((text, ink))
        elif at + size > start:
            spans.append((_cut_text(text, max(0, start - at), end - at), ink))
        at += size
        if at >= end:
            break
    return tuple(spans)


def _cut_text(text: str, start: int, end: int) -> str:
    if text.isascii():
        return text[start:end]
    kept, at = [], 0
    for character in text:
        after = at + get_character_cell_size(character)
        if start <= at and after <= end:
            kept.append(character)
        elif at < end and after > start:
            kept.append(" ")
        elif at >= end:
            break
        at = after
    return "".join(kept)


@lru_cache(maxsize=2048)
def fit(row: Row, width: int, ink: Ink = "plain") -> Row:
    """Exactly `width` cells, padded in `ink`. Every row passes here, so no control character is drawn."""
    row = harmless(row)
    spare = width - width_of(row)
    if spare < 0:
        kept = cut(row, 0, width - 1)
        return (*kept, ("…", kept[-1][1] if kept else ink)) if width > 0 else ()
    return (*row, (" " * spare, ink)) if spare else row


def shortened(row: Row, width: int) -> Row:
    return fit(row, width) if width_of(row) > width else row


def spread(left: Row, right: Row, width: int) -> Row:
    """`right` at the far end, and as much of `left` as there is room for."""
    right = shortened(harmless(right), width)
    return (*fit(left, max(0, width - width_of(right))), *right)


def over(row: Row, ground: Ink) -> Row:
    return tuple((text, f"{ink} {ground}") for text, ink in row)


def joined(rows: Iterable[Row], separator: str = " · ") -> Row:
    spans: list[tuple[str, Ink]] = []
    for row in filter(None, rows):
        spans += [(separator, "dim"), *row] if spans else row
    return tuple(spans)


@lru_cache(maxsize=1024)
def wrap(row: Row, width: int, indent: int = 2) -> tuple[Row, ...]:
    """Break at spaces. Later rows hang `indent` further in than the first."""
    row = harmless(row)
    total = width_of(row)
    if total <= width or width < 4:
        return (row,)
    text = text_of(row)
    hang = min(len(text) - len(text.lstrip()) + indent, width // 2)
    pieces: list[tuple[int, int]] = []
    start = end = at = 0
    for word in _WORDS.findall(text):
        after = at + cell_len(word)
        if word[0] != " ":
            if after - start > (width - hang if pieces else width) and end > start:
                pieces.append((start, end))
                start = at
            while after - start > (room := width - hang if pieces else width):
                room -= _splits_character(word, start + room - at)
                pieces.append((start, start + room))
                start += room
            end = after
        at = after
    pieces.append((start, end))
    first, *rest = _cut_up(row, pieces)
    return (first, *(((" " * hang, "plain"), *part) for part in rest))


def _cut_up(row: Row, pieces: Sequence[tuple[int, int]]) -> Iterator[Row]:
    """Each piece is cut from only the spans that it touches, or a long line would take its length squared."""
    starts = [0, *accumulate(len(text) if text.isascii() else cell_len(text) for text, _ in row)]
    for start, end in pieces:
        first = bisect_right(starts, start) - 1
        yield cut(row[first : bisect_right(starts, end)], start - starts[first], end - starts[first])


def _splits_character(word: str, cell: int) -> bool:
    at = 0
    for character in "" if word.isascii() else word:
        if at >= cell:
            break
        at += get_character_cell_size(character)
    return at > cell


def wrap_all(rows: Iterable[Row], width: int, indent: int = 2) -> list[Row]:
    return [part for row in rows for part in wrap(row, width, indent)]


def titled_line(title: Row, note: Row, width: int) -> Row:
    """A rule with a title on its left and a note on its right."""
    title = ((" ", "plain"), *shortened(harmless(title), width - 4), (" ", "plain")) if title else ()
    room = width - width_of(title) - 5
    note = ((" ", "plain"), *shortened(harmless(note), room), (" ", "plain")) if note and room > 5 else ()
    between = "─" * (width - 2 - width_of(title) - width_of(note))
    return (("─", "border"), *title, (between, "border"), *note, ("─", "border"))
