"""The traits, actions and spells of a record that keeps them under keys of its author's own."""

import re
from collections.abc import Iterator

from tracker.importers.audit import LORE
from tracker.importers.sources.entries import NAMES, TEXTS, label, labels, read_entry, said
from tracker.importers.sources.markdown_lines import read_lines
from tracker.importers.sources.markdown_sections import read_sections
from tracker.importers.statblock import Passage
from tracker.importers.statblock.prose import pattern
from tracker.importers.values import ABILITY_NAMES, SLOT_LEVELS, Table, as_list, as_number, as_table, as_text

_SECTIONS = {
    "traits": labels("traits trait specialabilities specialtraits features special passives abilities"),
    "actions": labels("actions action attacks attack weapons"),
    "bonus_actions": labels("bonusactions bonusaction bonus"),
    "reactions": labels("reactions reaction"),
    "legendary_actions": labels("legendaryactions legendary mythicactions"),
    "lair_actions": labels("lairactions lair"),
}
_BY_KEY = {key: home for home, keys in _SECTIONS.items() for key in keys}
_KIND = pattern(r"(bonus|reaction|legendary|lair|action|trait|passive)(?:action)?s?")
_KIND_KEYS = labels("category actiontype activation section type kind actioncost")
_OF_AN_ATTACK = pattern(
    r"attack(?:bonus|name|mod\w*|roll)|tohit|damage(?:dice|type|bonus|mod\w*)?|weapon|reach|range"
)
_ONLY_A_NAME = pattern(r"[a-z'_-]{2,20}(?: [a-z'-]{2,20}){0,3}")
_LISTED = labels("actions options list entries abilities")
_NOT_PASSAGES = pattern(rf"{LORE.pattern}|equipment|items|inventory")
_MAX_DEPTH = 2

_Placed = tuple[str, Passage]  # with its section


def home_of(key: str, otherwise: str = "traits") -> str:
    """The section that a key of the author's own names."""
    words = ("bonus", "reaction", "legendary", "lair", "action", "attack", "trait")
    return next((_BY_KEY[word] for word in words if word in key.lower()), otherwise)


def as_name(key: str) -> str:
    return key.replace("_", " ").title() if key.islower() else key


def is_entry(item: object) -> bool:
    keys = {label(key) for key in as_table(item)}
    return "name" in keys and not keys.isdisjoint(TEXTS[:5])


def take_sections(unread: Table) -> dict[str, list[Passage]]:
    """Take every list of passages out of the fields."""
    sections: dict[str, list[Passage]] = {key: [] for key in _SECTIONS}
    routine = unread.pop("multiattack", None)
    if "damage" in unread or "damagedice" in unread:  # a simple game's creature is its own one attack
        own = {key: unread.pop(key) for key in list(unread) if _OF_AN_ATTACK.fullmatch(key)}
        name = as_text(own.pop("attackname", own.pop("weapon", "Attack")))
        sections["actions"].append(read_entry({"name": name} | own))
    for key, value in list(unread.items()):
        known = _BY_KEY.get(key.rstrip("0123456789"))
        if key in ("spellcasting", "innatespellcasting", "spells"):
            placed = list(_spellcasting(key, value))
        elif known or (any(map(is_entry, as_list(value))) and not _NOT_PASSAGES.search(key)):
            placed = list(_entries(value, known or home_of(key)))
        else:
            continue
        for home, part in placed:
            sections[home] += [part] if part.name or part.text else []
        if placed:
            del unread[key]
    if routine and not any(part.name.lower().startswith("multi") for part in sections["actions"]):
        words = f"It makes {routine} attacks." if as_text(routine).isdigit() else " ".join(said(routine))
        sections["actions"].insert(0, Passage("Multiattack", words or "It makes several attacks."))
    return sections


def _entries(value: object, home: str, depth: int = 0) -> Iterator[_Placed]:
    """From tables of fields, tables of names and texts, or texts in Markdown or HTML."""
    for item in as_list(value):
        fields = {label(key): inner for key, inner in as_table(item).items()}
        named = fields.keys() & {*NAMES[:2], "tohit", "attackbonus", "damage"}
        if fields and not named and (item is value or (len(item) == 1 and not fields.keys() & {*TEXTS})):
            yield from _by_name(item, home, depth)
        elif fields:
            kinds = (_KIND.fullmatch(label(as_text(fields.get(key)))) for key in _KIND_KEYS)
            kind = next(filter(None, kinds), None) if home in ("traits", "actions") else None
            yield home_of(kind[1]) if kind else home, read_entry(item)
        elif isinstance(item, str) and _ONLY_A_NAME.fullmatch(item):
            yield home, Passage(as_name(item))
        elif isinstance(item, str):
            for key, parts in read_sections(read_lines(item))[0].items():
                yield from ((home if key in ("traits", "actions") else key, part) for part in parts)


def _by_name(table: Table, home: str, depth: int) -> Iterator[_Placed]:
    for key, inner in table.items():
        words = as_text(inner)
        if isinstance(inner, list) and depth < _MAX_DEPTH and (key in _LISTED or any(map(as_table, inner))):
            yield from _entries(inner, home if key in _LISTED else home_of(key, home), depth + 1)
        elif home == "legendary_actions" and (words.isdigit() or label(key) in (*TEXTS, "intro")):
            yield home, Passage("", f"Legendary Action Uses: {words}." if words.isdigit() else words)
        else:
            yield home, read_entry({"name": as_name(key)} | (as_table(inner) or {"text": inner}))


def _spellcasting(key: str, value: object) -> Iterator[_Placed]:
    if isinstance(value, list) and any(map(is_entry, value)):
        yield from _entries(value, "traits")
        return
    text = _spell_list(value) if isinstance(value, dict) else as_text(value, "\n")
    if text and (":" in text or key != "spells"):
        yield "traits", Passage("Innate Spellcasting" if key.startswith("innate") else "Spellcasting", text)


def _spell_list(written: Table) -> str:
    """From fields for the ability, the DC and each level's spells."""
    fields = {label(key): value for key, value in written.items()}

    def taken(keys: str) -> object:
        return next((fields.pop(key) for key in labels(keys) if key in fields), None)

    ability = as_text(taken("ability spellcastingability castingability stat"))[:3].lower()
    lines = [as_text(taken(" ".join(TEXTS)))]
    lines += [f"Its spellcasting ability is {name.title()}." for name in ABILITY_NAMES if name[:3] == ability]
    if dc := as_number(taken("dc savedc spellsavedc spelldc")):
        lines.append(f"It has spell save DC {dc}.")
    if bonus := as_number(taken("attackbonus spellattackbonus spellattack tohit attack")):
        lines.append(f"It has {bonus:+} to hit with spell attacks.")
    lines = [" ".join(lines).strip()]
    slots = {re.sub(r"\D", "", key): count for key, count in as_table(taken("slots spellslots")).items()}
    for group in labels("spells spelllist prepared spellsknown preparedspells innate"):
        fields |= {label(key): value for key, value in as_table(fields.get(group)).items()}
    for key, value in fields.items():
        spells = as_table(value).get("spells", value)
        count = as_number(as_table(value).get("slots", slots.get(re.sub(r"\D", "", key))))
        heading = _spell_heading(key, count)
        if isinstance(spells, list) or (isinstance(spells, str) and heading != key):
            lines.append(f"{heading}: {as_text(spells)}")
    return "\n".join(filter(None, lines))


def _spell_heading(key: str, slots: int | None) -> str:
    figure = re.search(r"\d", key)
    if "cantrip" in key or (figure and figure[0] == "0"):
        return "Cantrips (at will)"
    if "will" in key:
        return "At will"
    if not figure:
        return key
    if "day" in key:
        return f"{figure[0]}/day each"
    return f"{SLOT_LEVELS[int(figure[0]) - 1]} level" + (f" ({slots} slots)" if slots else "")
