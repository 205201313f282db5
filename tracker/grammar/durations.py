"""DURATION: `2r`, `until end ana`, `save con 13`, or several, of which the first to come ends it."""

import re
from collections.abc import Callable
from typing import Literal

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.grammar.save_dc import take_dc, take_save
from tracker.grammar.words import Words
from tracker.model.action import Duration
from tracker.model.base import MAX_STAT
from tracker.model.ruleset import RuleSet

_ROUNDS_IN = {"r": 1, "round": 1, "rounds": 1, "m": 10, "min": 10, "minute": 10, "minutes": 10}
_ROUNDS_IN |= {"h": 600, "hour": 600, "hours": 600}
_SPAN = re.compile(rf"([0-9]{{1,7}}) ?({'|'.join(_ROUNDS_IN)})")

Whose = Literal["source", "target"]


def at_span(words: Words) -> int:
    """How many words a length of time, such as `2r` or `1 minute`, takes up here."""
    if _SPAN.fullmatch(words.peek()):
        return 1
    return 2 if _SPAN.fullmatch(f"{words.peek()} {words.peek(1)}") else 0


def take_duration(
    words: Words, rules: RuleSet, take_whose: Callable[[], Whose], so_far: Duration
) -> Duration | None:
    """Add one part to a duration, if one comes next."""
    if length := at_span(words):
        count, unit = _SPAN.split(" ".join(words.take_raw() for _ in range(length)))[1:3]
        rounds = int(count) * _ROUNDS_IN[unit]
        if not 1 <= rounds <= MAX_STAT:
            raise Refused(f"A duration must be from 1 to {MAX_STAT:,} rounds.")
        return replace(so_far, rounds=rounds)
    match words.accept("until", "save"):
        case "until":
            edge = words.pick(("start", "end"), '"start" or "end"')
            return replace(so_far, until=edge, whose=take_whose())
        case "save":
            return replace(so_far, save=take_save(words, rules), dc=take_dc(words, rules))
    return None


def take_source_or_target(words: Words) -> Literal["source", "target"]:
    return "target" if words.accept("source", "target") == "target" else "source"


def read_duration(rules: RuleSet, text: str) -> Duration:
    """In a file, `until` is followed by `source` (the default) or `target` instead of a name."""
    words = Words(text)

    duration = Duration()
    while not words.done:
        longer = take_duration(words, rules, lambda: take_source_or_target(words), duration)
        if longer is None:
            raise words.missing('a duration such as "2r", "until end target" or "save con 13"')
        duration = longer
        words.accept(",", "or")
    return duration


def write_duration(duration: Duration) -> str:
    parts = [f"{duration.rounds}r"] if duration.rounds else []
    if duration.until:
        parts.append(f"until {duration.until} {duration.whose}")
    if duration.save:
        parts.append(f"save {duration.save} {duration.dc}")
    return " ".join(parts)
