"""The keys of a record or the headings of a table, as words."""

import re
from functools import lru_cache

from tracker.files.schema import MAX_DEPTH
from tracker.importers.statblock.prose import pattern
from tracker.importers.values import as_table, as_text


def labels(words: str) -> tuple[str, ...]:
    """The ways in which people spell one key, the likeliest first."""
    return tuple(words.split())


NAMES = labels("name title action attack weapon ability trait feature label")
TEXTS = labels("desc description text content entries effect details value notes special")
TO_HIT = labels(
    "attackbonus tohit tohitbonus hitbonus attackmodifier attackmod attackroll atkbonus hitmod hitvalue"
)
_LONE_FIGURE = pattern(r"(?:\d{0,2}d20 ?)?([+-]? ?\d{1,2})(?: to hit)?")


@lru_cache(maxsize=1024)
def label(key: object) -> str:
    """A key or a heading, in lower case and with only its letters and digits."""
    return re.sub(r"[^a-z0-9]", "", str(key).lower())


def said(value: object, key: str = "", depth: int = 0) -> list[str]:
    """Every value with the words of its key, so that `{"save_dc": 13}` reads as "save dc 13"."""
    if isinstance(value, dict | list):
        pairs = value.items() if isinstance(value, dict) else ((key, item) for item in value)
        inner = ((f"{key} {own}" if own in ("value", "dice") else own, item) for own, item in pairs)
        return [line for own, item in inner if depth < MAX_DEPTH for line in said(item, own, depth + 1)]
    words = " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", str(key)[:60]).lower().split())
    text = as_text(value)
    if label(key) in TO_HIT and (bonus := lone_bonus(text)):
        return [f"{bonus:+} to hit"]
    if value is True or text:
        return [text if label(key) in TEXTS else f"{words.removesuffix(' value')} {text}".strip()]
    return []


def lone_bonus(text: str) -> int | None:
    found = _LONE_FIGURE.fullmatch(text)
    return int(found[1].replace(" ", "")) if found else None


def is_entry(item: object) -> bool:
    keys = {label(key) for key in as_table(item)}
    return "name" in keys and not keys.isdisjoint(TEXTS[:5])
