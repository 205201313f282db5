"""A reel in words: its log with what does not count marked, and searching that log."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import chain

from tracker.analysis.playback import Reel, involved
from tracker.model.entry import Entry
from tracker.text import folded, in_ascii
from tracker.wording.lines import Line, line, plain
from tracker.wording.log import entry_lines


def reel_lines(reel: Reel, entry: Entry) -> list[Line]:
    """Every line of an entry that does not count says so, and loses its colours."""
    lines = entry_lines(reel.timeline.rules, reel.naming(entry), entry)
    if fate := reel.fate(entry):
        return [line((f"[{fate}] ", "warning"), (plain(logged), "dim")) for logged in lines]
    return lines


def _simple(text: str) -> str:
    """Without case or accents. The arrow goes first, since most lines are then ASCII already."""
    return in_ascii(text.replace("→", "->")).lower()


class Query:
    """Words that must all be there, in any order. A number is whole: `g1` is not in `G10`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._words = folded(_simple(text)).split()
        self._whole = [
            re.compile(_pattern(word)) for word in self._words if _pattern(word) != re.escape(word)
        ]
        typed = sorted({*self._words, *text.split()}, key=len, reverse=True)
        self.anywhere = re.compile("|".join(map(_pattern, typed)), re.IGNORECASE)

    def __bool__(self) -> bool:
        return bool(self._words)

    def matches(self, text: str) -> bool:
        for word in self._words:
            if word not in text:
                return False
        return all(pattern.search(text) for pattern in self._whole)


def _pattern(word: str) -> str:
    return r"(?<!\d)" * word[0].isdigit() + re.escape(word) + r"(?!\d)" * word[-1].isdigit()


class LogSearch:
    """Searches the entries that a reel lists. Each is worded once, when it is first needed."""

    def __init__(self, reel: Reel) -> None:
        self._reel = reel
        self._texts: dict[int, str] = {}

    def _text(self, entry: Entry) -> str:
        """With the names of those in it, which the log itself gives only as labels."""
        if (text := self._texts.get(entry.id)) is None:
            creatures = self._reel.naming(entry).creatures
            names = (f"{creatures[who].label} {creatures[who].name}" for who in involved(entry))
            lines = map(plain, reel_lines(self._reel, entry))
            text = self._texts[entry.id] = _simple("\n".join((*lines, *names)))
        return text

    def reading(self) -> Iterator[None]:
        """Word the entries ahead of need, one for each step taken."""
        for entry in self._reel.listed:
            if entry.id not in self._texts:
                self._text(entry)
                yield

    def count(self, query: Query) -> tuple[int, bool]:
        """The matches among the entries worded so far, and whether that is all of them."""
        texts = [text for entry in self._reel.listed if (text := self._texts.get(entry.id)) is not None]
        return sum(map(query.matches, texts)), len(texts) == len(self._reel.listed)

    def find(self, query: Query, step: int) -> int | None:
        """The place of the next match or the one before, going round past the end."""
        reel, count = self._reel, len(self._reel.stops)
        first = (bisect_right if step > 0 else bisect_left)(reel.stops, reel.at)
        ahead, behind = range(first, count), range(first)
        for index in chain(ahead, behind) if step > 0 else chain(behind[::-1], ahead[::-1]):
            if query.matches(self._text(reel.listed[index])):
                return reel.stops[index]
        return None
