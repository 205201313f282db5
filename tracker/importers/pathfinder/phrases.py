"""The small phrases of Pathfinder's prose: damage, saves, spans of time, and sentences."""

import re
from collections.abc import Iterable

from tracker.dice import parse
from tracker.errors import Refused
from tracker.importers.pathfinder.block import our_word, pathfinder
from tracker.model.action import DamagePart, Duration
from tracker.model.element import QUALITIES

TYPES = "|".join((*pathfinder().damage_types, "untyped", "negative", "positive"))
DICE = r"\d{1,4}(?:d\d{1,3})?(?: ?[+-] ?\d{1,4}(?:d\d{1,3})?){0,3}"
_PART = (
    rf"\b({DICE}) (?:additional |extra )?(persistent )?(splash )?"
    rf"(?:({TYPES})( splash)?(?: damage)?|damage)\b"
)
DAMAGE = re.compile(rf"{_PART}(?:(?:,? and |,? plus |, ){_PART}){{0,5}}")
HEALING = re.compile(rf"\b({DICE}) (?:healing(?: Hit Points| HP)?|Hit Points|HP)\b", re.IGNORECASE)
SAVE = re.compile(
    r"(basic )?DC (\d{1,3}) (basic )?(Fortitude|Reflex|Will)(?: (?:save|saving throw)s?)?\b", re.IGNORECASE
)
SKILLS = "|".join(pathfinder().skills)
SIZES = "|".join(pathfinder().sizes)
CONDITIONS = "|".join(
    name
    for name in (*pathfinder().conditions, "flat-footed")
    if " " not in name and name not in ("dying", "broken", "flanked")
)
SPAN = r"(?:\d{1,3}|an?|one|two|three|\dd\d{1,2}) (?:round|minute|hour|day|week)s?"
_ROUNDS = {"round": 1, "minute": 10, "hour": 600, "day": 14_400, "week": 100_800}
COUNTS = {"a": 1, "an": 1, "one": 1, "once": 1, "two": 2, "twice": 2, "three": 3, "four": 4}
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z§])|(?<=\.\))\s+(?=[A-Z§])|; (?![^()]*\)|roll the check)")
_MOST_ROUNDS = 999_999


def sentences(text: str) -> list[str]:
    return [sentence for line in text.splitlines() for sentence in _SENTENCE_END.split(line) if sentence]


def count_of(word: str) -> int:
    return int(word) if word.isdecimal() else COUNTS[word.lower()]


def duration_of(span: str) -> Duration:
    """Of words that match `SPAN`."""
    count, unit = span.lower().split()
    rounds = _ROUNDS[unit.removesuffix("s")]
    if "d" in count:
        return Duration(rounds, dice=count)
    return Duration(min(max(count_of(count) * rounds, 1), _MOST_ROUNDS))


def damage_in(text: str) -> tuple[DamagePart, ...]:
    """Every part that is printed there. Splash is never doubled."""
    parts = []
    for dice, persistent, splash, kind, splash_after in re.findall(_PART, " ".join(text.split())):
        kind = "" if kind == "untyped" else our_word(kind)
        try:
            parts.append(
                DamagePart(
                    parse(dice).text, kind, doubles=not (splash or splash_after), persistent=bool(persistent)
                )
            )
        except Refused:  # more dice than can be rolled
            return ()
    return tuple(parts)


def qualities_in(traits: Iterable[str]) -> tuple[str, ...]:
    """Those traits that some rule asks about. What has a tradition is magical."""
    known = (*QUALITIES, *pathfinder().qualities)
    words = [our_word(re.sub(r"[- ]\d.*", "", trait)) for trait in traits]
    words += ["magical"] * (not {"arcane", "divine", "occult", "primal"}.isdisjoint(words))
    return tuple(dict.fromkeys(word for word in words if word in known))


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)
