"""Choosing among names: an exact match, or else the only one with that prefix."""

from collections.abc import Collection, Iterable

from tracker.errors import Ambiguous, Refused
from tracker.text import folded, suggestion

_MOST_LISTED = 12


def matches(word: str, options: Iterable[str]) -> list[str]:
    """The options that `word` may stand for."""
    wanted = folded(word)
    found = [option for option in dict.fromkeys(options) if wanted and folded(option).startswith(wanted)]
    return [option for option in found if folded(option) == wanted] or found


def choose(word: str, options: Collection[str], what: str) -> str:
    """`what` reads as in "is not a damage type"."""
    found = matches(word, options)
    if len(found) > 1:
        raise ambiguous(word, found)
    if not found:
        few = f" Use {listed(options)}." if 0 < len(options) <= _MOST_LISTED else ""
        raise Refused(f'"{word}" is not {what}.{suggestion(word, options) or few}')
    return found[0]


def ambiguous(word: str, candidates: Collection[str]) -> Ambiguous:
    return Ambiguous(f'"{word}" could be {listed(candidates)}.')


def listed(names: Collection[str]) -> str:
    *most, last = list(names)[:_MOST_LISTED]
    if len(names) > _MOST_LISTED:
        most, last = [*most, last], f"{len(names) - _MOST_LISTED} more"
    return f"{', '.join(most)} or {last}" if most else last
