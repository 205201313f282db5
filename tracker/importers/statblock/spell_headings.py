"""The headings of a list of spells, from the ways in which people type them to a book's."""

import re

from tracker.importers.statblock.prose import pattern
from tracker.model.base import MAX_TEXT

_LEVEL = pattern(
    r"\b(?:(?P<before>[1-9])(?:st|nd|rd|th)(?:[ -]level)?|(?:level|lvl) ?(?P<after>[1-9]))(?: spells)?"
    r"(?: \((?P<slots>\d\d?)(?: (?:spell )?slots?)?\))?(?: ?:| [-—] )"
)
_AS_PRINTED = pattern(r"\d\w\w[ -]level(?: \(\d+ |:| [-—])")
_PACT = pattern(r"\b(\d\w\w) ?[-=–] ?(\d\w\w)[ -]level \((\d) (\d\w\w) level slots?\)")
_TO_HIT = pattern(r"\+\d\d? to hit(?=[.,;)]|\s*$|\s*\n)")
_DAILY = pattern(r"(?m)(?:^|(?<=[a-z])(?=\d)|(?<=• ))([1-9]) ?/ ?day( each)?\b:? ?(?=[a-z])")


def with_book_headings(text: str) -> str:
    if len(text) > MAX_TEXT:
        return text
    text = _PACT.sub(r"\1-\2 level (\3 \4-level slots)", text)
    if "attack" not in text.lower():
        text = _TO_HIT.sub(r"\g<0> with spell attacks", text, count=1)
    return _DAILY.sub(_daily, _LEVEL.sub(_level, text)).replace("• \n", "\n")


def _level(found: re.Match[str]) -> str:
    if _AS_PRINTED.match(found[0]):
        return found[0]
    level = int(found["before"] or found["after"])
    ordinal = ("1st", "2nd", "3rd")[level - 1] if level < 4 else f"{level}th"
    return f"{ordinal} level" + (f" ({found['slots']} slots):" if found["slots"] else ":")


def _daily(found: re.Match[str]) -> str:
    opens_line = not found.start() or found.string[found.start() - 1] == "\n"
    if opens_line and ":" in found[0]:
        return found[0]
    return "\n" * (not opens_line) + f"{found[1]}/day{found[2] or ''}: "
