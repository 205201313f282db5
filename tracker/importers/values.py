"""Other tools' fields, whatever type they came as: a figure may be 15, "15" or "15 (leather)"."""

import re
from collections.abc import Iterable
from typing import Any

from tracker.files.schema import MAX_DEPTH
from tracker.importers.markup import plain
from tracker.importers.statblock import Passage
from tracker.importers.statblock.accounting import every_figure
from tracker.importers.statblock.header import read_armour, read_hit_points
from tracker.importers.statblock.prose import one_line, pattern
from tracker.library.conversion import fifth_edition
from tracker.model.action import ActionKind
from tracker.model.base import MAX_TEXT

Table = dict[str, Any]

SLOT_LEVELS = ("1st", "2nd", "3rd", *(f"{level}th" for level in range(4, 10)))
SENSES = ("blindsight", "darkvision", "tremorsense", "truesight")
DAMAGE_INITIALS = {"b": "bludgeoning", "p": "piercing", "s": "slashing"}
ABILITY_NAMES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
HIT_DIE = {"tiny": 4, "small": 6, "medium": 8, "large": 10, "huge": 12, "gargantuan": 20}

_SIZES = {"t": "Tiny", "s": "Small", "m": "Medium", "l": "Large", "h": "Huge", "g": "Gargantuan"}
_SIZES |= {"sm": "Small", "med": "Medium", "lg": "Large", "grg": "Gargantuan"}
_NUMBER = re.compile(r"\s*([+-]?) ?([0-9]{1,3}(?:,[0-9]{3})(?![0-9])|[0-9]{1,7})(?![0-9d])")
_BONUS = re.compile(
    r"([^\W\d_](?:[^\W\d_]| ){0,30}?):? ?([+-] ?[0-9]{1,3}|(?<= )[0-9]{1,2}\b)", re.IGNORECASE
)
_NAMED = re.compile(r"((?:[A-Z][\w'-]{0,30} (?:of |the ){0,2}){0,4}[A-Z][\w'-]{0,30})\. ")
_ABOUT_THE_LAIR = pattern(r"(?<!this )lair actions?\b")
_ON_FOOT = pattern(r"^(?:walk(?:ing)?|base|normal|ground|land|value)$")
_UNIT = pattern(r" ?(?:speed|range)?(?: ?f(?:ee)?t)?$")
_CASTING_FIGURES = pattern(r"([\w ]*spell[\w ]*) \(([^()]*\bdc:? ?\d[^()]*)\)")
_TOTALS = ("desc", "value", "modifier", "bonus", "mod", "total")
_DICE = re.compile(r"[0-9]{1,4} ?d ?[0-9]{1,4}(?: ?[+\-−–] ?[0-9]{1,6}(?:d[0-9]{1,4})?){0,3}", re.IGNORECASE)


def is_given(value: object) -> bool:
    return value not in (None, "", [], {}, "-", "—")


def as_table(value: object) -> Table:
    return value if isinstance(value, dict) else {}


def at_path(value: object, path: str) -> Any:
    for key in path.split("."):
        value = as_table(value).get(key)
    return value


def number_at(value: object, path: str) -> int:
    return as_number(at_path(value, path)) or 0


def tables_in(value: object) -> list[Table]:
    """An item that is not a table counts as an empty one."""
    return [as_table(item) for item in as_list(value)]


def as_list(value: object) -> list[Any]:
    if isinstance(value, list):
        return value
    return [] if value is None or value == "" else [value]


def as_text(value: object, between: str = ", ") -> str:
    """Text without markup. A list is joined, and a reference such as `{"name": "Fire"}` gives its name."""
    if isinstance(value, list):
        return between.join(filter(None, (as_text(item) for item in value)))
    if isinstance(value, dict):
        return as_text(value.get("name"))
    if isinstance(value, float):
        return f"{value:g}"
    return "" if value is None or value == "False" or isinstance(value, bool) else plain(str(value))


def as_number(value: object) -> int | None:
    """The number that a value begins with. Dice are not a number."""
    found = _NUMBER.match(as_text(value).replace("−", "-").replace("–", "-"))
    return int(found[1] + found[2].replace(",", "")) if found else None


def texts_in(value: object, depth: int = 0) -> list[str]:
    """Every text and number, however it is nested."""
    if isinstance(value, dict | list) and depth < MAX_DEPTH:
        inner = value.values() if isinstance(value, dict) else value
        return [text for item in inner for text in texts_in(item, depth + 1)]
    return [text] if not isinstance(value, dict | list) and (text := as_text(value)) else []


def size_named(value: object) -> str:
    """From a word, a letter or Foundry's abbreviation."""
    return " or ".join(_SIZES.get(as_text(size).lower(), as_text(size)) for size in as_list(value))


def as_armour(value: object) -> int | str | None:
    return read_armour(one_line(as_text(value)))


def as_hit_points(value: object) -> int | str | None:
    return read_hit_points(one_line(as_text(value)))


def as_dice(value: object) -> str:
    found = _DICE.search(as_text(value))
    return found[0] if found else ""


def figures(pairs: Iterable[tuple[object, object]]) -> dict[str, int]:
    """Those names that have a number."""
    numbers = ((as_text(name), as_number(value)) for name, value in pairs)
    return {name: number for name, number in numbers if name and number is not None}


def bonuses(value: object) -> dict[str, int]:
    """From `{"dex": 2}`, `[{"dex": 2}]`, `[{"name": "dex", "desc": "+2"}]` or "Dex +2, Wis +1"."""
    pairs: list[tuple[object, object]] = []
    for item in as_list(value):
        table = as_table(item)
        if name := next((table[key] for key in ("name", "ability", "skill", "stat") if key in table), None):
            pairs.append((name, _total(table)))
        else:
            pairs += [(key, _total(own)) for key, own in table.items()] or _BONUS.findall(as_text(item))
    return figures(pairs)


def _total(value: object) -> object:
    """A table may have the ability's share or the proficiency bonus beside the whole."""
    given = (as_number(as_table(value).get(key)) for key in _TOTALS)
    return max((own for own in given if own is not None), default=None) if isinstance(value, dict) else value


def skills_among(fields: Table) -> dict[str, int]:
    """Older dumps give each skill a field of its own. Beside `skills`, Perception is passive."""
    known = {skill.replace(" ", "") for skill in fifth_edition().skills}
    found = figures((key, value) for key, value in fields.items() if key.replace("_", "") in known)
    passive = 5 + (as_number(fields.get("wisdom")) or 10) // 2
    return {} if "skills" in fields and found.get("perception", -1) >= passive else found


def named_lines(value: object) -> str:
    """Speeds or senses: `{"walk": 30, "fly": "60 ft."}` is "30 ft., fly 60 ft."."""
    table = as_table(value) or {
        as_text(next((own for own in item.values() if as_number(own) is None and as_text(own)), "")): item
        for item in tables_in(value)
        if item
    }
    if not table:
        return f"{text} ft." if (text := as_text(value)).isdecimal() else text
    ways = {_ON_FOOT.sub("", _UNIT.sub("", key.replace("_", " ").lower())): own for key, own in table.items()}
    parts = []
    for name, speed in sorted(ways.items(), key=lambda pair: bool(pair[0])):
        inner = (as_number(own) for own in as_table(speed).values())
        feet = next((own for own in inner if own is not None), as_number(speed))
        if name.startswith("passive") and feet:
            parts.append(f"passive Perception {feet}")
        elif name in ("special", "other", "notes") and is_given(speed):
            parts.append(named_lines(speed))
        elif feet or (feet == 0 and not name):
            parts.append(f"{name} {feet} ft.".strip())
    hovers = table.get("hover") is True or table.get("canHover") is True
    return ", ".join(filter(None, parts)) + (" (hover)" if hovers else "")


def kind_of(kind: object, tags: object) -> str:
    """Such as "humanoid (goblinoid)"."""
    return f"{as_text(kind)} ({as_text(tags)})" if as_text(tags) else as_text(kind)


def passage(name: object, text: object, *limits: str) -> Passage:
    """`limits` such as "Recharge 5-6" go after the name, as a book prints them, unless it has its own."""
    title = as_text(name).rstrip(".,: ")
    if casting := _CASTING_FIGURES.fullmatch(title[:200]):
        title, text = casting[1], [f"({casting[2]})", as_text(text, "\n")]
    if (given := ", ".join(filter(None, limits))) and not re.search(
        r"\(.*(?:/|recharge|cost)", title[:200], re.I
    ):
        title = f"{title} ({given})"
    return Passage(title, as_text(text, "\n"))


def passages(value: object, name: str = "name", text: str = "desc") -> tuple[Passage, ...]:
    """From tables with a name and a text, from pairs, or from bare texts."""
    found = []
    for item in as_list(value):
        if isinstance(item, dict):
            own = {key.lower(): words for key, words in item.items()}
            if own.keys().isdisjoint((name, text)) and len(item) == 1:  # "- Bite: Melee Weapon Attack…"
                own = dict(zip((name, text), *item.items(), strict=True))
            # The plugin nests the options of an action under it.
            options = [f"{part.name}. {part.text}" for part in passages(own.get("traits"))]
            words = own.get(text) or own.get("description") or own.get("text")
            found.append(passage(own.get(name), [as_text(words, "\n"), *options]))
        elif isinstance(item, list) and item:
            found.append(passage(item[0], as_text(item[1:])))
        else:
            found.append(passage("", item))
    joined: list[Passage] = []
    for part in (part for part in found if part.name or part.text):
        # A text may be an item of its own after its name, and so may each line of a list of spells.
        if joined and not part.name and (not joined[-1].text or "spellcasting" in joined[-1].name.lower()):
            joined[-1] = Passage(joined[-1].name, f"{joined[-1].text}\n{part.text}".strip()[: MAX_TEXT + 1])
        else:
            joined.append(part)
    return tuple(joined)


def lair_passages(written: Iterable[Passage]) -> tuple[Passage, ...]:
    """Lair actions often come as one list without names, after some words about when they are taken."""
    found = []
    for printed in written:
        if printed.name and "lair actions" not in printed.name.lower():
            found.append(printed)
            continue
        for text in filter(None, re.split("(?:^|\n)[-•] ", printed.text)):
            named = _NAMED.match(text)
            found.append(passage(named[1], text[named.end() :]) if named else Passage("", text.strip()))
    actions = [
        option
        for option in found
        if option.name or not _ABOUT_THE_LAIR.search(option.text[:200]) or every_figure(option.text)
    ]
    return tuple(actions or found)


def kind_by_time(casting_time: str) -> ActionKind:
    return "bonus" if "bonus" in casting_time else "reaction" if "reaction" in casting_time else "action"
