"""The spells of a record, in fields of any shape, as a book's list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tracker.importers.sources.keys import label, labels
from tracker.importers.sources.record_fields import spaced_name
from tracker.importers.statblock import Passage
from tracker.importers.statblock.prose import pattern
from tracker.importers.values import ABILITY_NAMES, SLOT_LEVELS, Table, as_number, as_table, as_text, is_given
from tracker.library.spellbook import spellbook
from tracker.library.spells import spell_named

OF_SPELLS = pattern(r"(?:innate|known|prepared|psionic)?(?:spell|cantrip)\w*|caster(?:level|ability)")
_WORDS = pattern(r"\w*(?:desc(?:ription)?|header|footer|intro|entries)|text|notes?")
_ABILITY = pattern(r"\w*(?:ability|stat|attribute)")
_DC = pattern(r"\w*dc")
_TO_HIT = pattern(r"\w*(?:attack|tohit)(?:bonus|mod\w*)?")
_LEVEL = pattern(r"(?:caster|spellcaster|spellcasting)?level")
_HEADS = labels("title frequency usage uses usesperday perday times level spelllevel")
_FREE = pattern(r"cantrip|at.?will|^will$|^(?:level)? ?0\b")
_MAX_DEPTH = 6


@dataclass
class _Casting:
    words: list[str] = field(default_factory=list)
    figures: dict[str, str] = field(default_factory=dict)  # sentences, by what they give
    slots: dict[str, int] = field(default_factory=dict)
    lists: dict[str, list[str]] = field(default_factory=dict)

    def take(self, value: object, heading: str = "", depth: int = 0) -> None:
        if isinstance(value, dict) and depth < _MAX_DEPTH:
            self._take_table({label(key): own for key, own in value.items() if is_given(own)}, heading, depth)
        elif isinstance(value, list) and depth < _MAX_DEPTH:
            for item in value:
                self.take(item, heading, depth + 1)
        elif ":" in (text := as_text(value)) or (not heading and ". " in f"{text} "):
            self.words.append(text)
        elif re.search("[A-Za-z]{3}", text) and "/" not in text[:1]:
            for name in re.split(
                r", ?(?![^()]*\))", text if " " in text else spaced_name(text).replace("-", " ")
            ):
                self.lists.setdefault(heading or _level_of(name), []).append(name)

    def _take_table(self, table: Table, heading: str, depth: int) -> None:
        listed = any(isinstance(own, list) for own in table.values())
        if (depth > 1 or heading) and ("name" in table or "spell" in table) and not listed:
            self.take(table.get("name", table.get("spell")), _heading_in(table) or heading, depth + 1)
            return
        if own := _heading_in(table) if depth > 1 and not any(map(_DC.fullmatch, table)) else "":
            heading = own
            table = {key: inner for key, inner in table.items() if key not in _HEADS}
        for key, value in table.items():
            figure = as_number(value)
            if "slots" in key:
                self._take_slots(key, value, heading)
            elif _WORDS.fullmatch(key):
                self.words.append(as_text(value, "\n"))
            elif _ABILITY.fullmatch(key):
                named = (name for name in ABILITY_NAMES if name[:3] == as_text(value)[:3].lower())
                self.figures["ability is"] = "".join(
                    f"Its spellcasting ability is {name.title()}." for name in named
                )
            elif figure and _DC.fullmatch(key):
                self.figures["DC"] = f"It has spell save DC {figure}."
            elif figure and _TO_HIT.fullmatch(key):
                self.figures["to hit"] = f"It has {figure:+} to hit with spell attacks."
            elif figure and 0 < figure <= 20 and _LEVEL.fullmatch(key):
                nth = SLOT_LEVELS[figure - 1] if figure < 4 else f"{figure}th"
                self.figures["spellcaster"] = f"It is a {nth}-level spellcaster."
            elif own := _heading(key, heading):
                self.take(value, own, depth + 1)
            elif (isinstance(value, dict | list) and "component" not in key) or key.endswith(
                ("spells", "casting")
            ):
                self.take(value, "1/day each" * (key in ("daily", "perday")) or heading, depth + 1)

    def _take_slots(self, key: str, value: object, heading: str) -> None:
        counts = enumerate(value, 1) if isinstance(value, list) else as_table(value).items()
        for level, count in list(counts) or [(_heading(key, "") or heading, value)]:
            table = as_table(count)
            own = _heading(str(table.get("level", level)), "")
            keys = (key for key in ("max", "total", "slots", "count") if key in table)
            if slots := as_number(next((table[key] for key in keys), count)):
                self.slots[own] = slots
            self.take(table.get("spells"), own, _MAX_DEPTH - 2)

    def text(self) -> str:
        words = "\n".join(filter(None, self.words))
        if re.search(r"(?i)(?:will|day|each|level|slots?)\)?:", words):
            return "\n".join((*self._figures_beyond(words), words))
        lines = [" ".join((*self._figures_beyond(words), words)).strip()]
        lines += [f"It also has {', '.join(self.lists[''])}."] if "" in self.lists else []
        for heading in sorted(filter(None, self.lists), key=lambda own: (own[0].isdigit(), own)):
            slots = f" ({self.slots[heading]} slots)" if heading in self.slots else ""
            lines.append(f"{heading}{slots}: {', '.join(dict.fromkeys(self.lists[heading]))}")
        return "\n".join(filter(None, lines))

    def _figures_beyond(self, words: str) -> list[str]:
        return [sentence for what, sentence in self.figures.items() if sentence and what not in words]


def spell_passages(fields: Table) -> Iterator[Passage]:
    """One for each way in which it casts. A field beside them, such as `spell_save_dc`, is for each."""
    beside = dict(fields)
    ways: list[tuple[str, object]] = []
    for key, value in fields.items():
        name = "Innate Spellcasting" if key.startswith("innate") else "Spellcasting"
        own = [item for item in value if _is_a_way(item)] if isinstance(value, list) else []
        if own or key.startswith("innate"):
            ways += [(as_text(as_table(item).get("title", item)) or name, item) for item in own] or [
                (name, {key: value})
            ]
            del beside[key]
    shared = {
        key: value for key, value in beside.items() if isinstance(value, int) or _ABILITY.fullmatch(key)
    }
    for name, table in (*ways, ("Spellcasting", beside)):
        casting = _Casting()
        casting.take(shared)
        casting.take(table)
        if casting.lists or casting.words or (casting.figures and not ways):
            yield Passage(name if "spell" in name.lower() else f"Spellcasting ({name})", casting.text())


def _is_a_way(item: object) -> bool:
    return any("spellcasting" in as_text(as_table(item).get(key)).lower() for key in ("name", "title"))


def _heading_in(table: Table) -> str:
    for key in (key for key in _HEADS if key in table):
        words = " ".join(map(as_text, as_table(table[key]).values())) or as_text(table[key])
        daily = key not in ("title", "level", "spelllevel") and words.isdecimal()
        if heading := _heading(f"{words}/day" if daily else words, ""):
            return heading + "".join(re.findall(r" \(\d+ slots?\)", words))
    return ""


def _heading(key: str, over: str) -> str:
    """A book's heading for a key such as "level_1" or "3/day". Under "daily", a bare figure is a count."""
    if _FREE.search(key):
        return "Cantrips (at will)" if "will" not in key.lower() or "cantrip" in key.lower() else "At will"
    figure = re.search(
        r"[1-9]", re.sub("(?i)once|one", "1", re.sub("(?i)twice|two", "2", key.replace("three", "3")))
    )
    if not figure:
        return ""
    if re.search("(?i)day|daily|rest", key) or "day" in over:
        return f"{figure[0]}/{'rest' if 'short' in key.lower() else 'day'} each"
    return f"{SLOT_LEVELS[int(figure[0]) - 1]} level"


def _level_of(name: str) -> str:
    """The heading of a spell that is listed under none, if the tracker knows it."""
    spell = spell_named(spellbook(("srd-5.1", "srd-5.2")), name.partition(" (")[0])
    return _heading(str(spell.action.level or 0), "") if spell else ""
