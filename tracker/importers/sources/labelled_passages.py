"""The traits, actions and spells of a record that keeps them under keys of its author's own."""

from collections.abc import Iterator
from functools import lru_cache

from tracker.importers.audit import LORE
from tracker.importers.sources.entries import read_entry
from tracker.importers.sources.keys import NAMES, TEXTS, is_entry, label, labels, said
from tracker.importers.sources.markdown_lines import read_lines
from tracker.importers.sources.markdown_sections import read_sections
from tracker.importers.sources.record_spells import OF_SPELLS, spell_passages
from tracker.importers.statblock import Passage
from tracker.importers.statblock.prose import pattern
from tracker.importers.statblock.shorthand import ATTACKS
from tracker.importers.values import Table, as_list, as_number, as_table, as_text, texts_in

_SECTIONS = {
    "traits": r"(?:special|passive|racial|monster)?(?:traits?|abilit(?:y|ies)|features?)|specials?|passives?",
    "actions": r"(?:standard|main|melee|ranged|special|weapon|basic|combat)?(?:action|attack)s?|weapons",
    "bonus_actions": r"bonus(?:actions?)?",
    "reactions": r"reactions?",
    "legendary_actions": r"legendary(?:actions?)?(?:options)?|mythicactions",
    "lair_actions": r"lair(?:actions?)?",
}
_SECTION_KEYS = {home: pattern(rf"(?:{keys})(?:list|text)?\d*") for home, keys in _SECTIONS.items()}
_KIND = pattern(r"1?(bonus|reaction|legendary|lair|action|trait|passive)(?:action)?s?")
_KIND_KEY = pattern(r"\w*(?:type|category|kind|cost|economy)|activation|section|timing|slot")
_OF_AN_ATTACK = pattern(
    r"(?:attack|atk)(?:bonus|name|mod\w*|roll|damage|type)|tohit(?:bonus)?|weapon|reach|range"
    r"|(?:damage|dmg)(?:dice|die|roll|type|bonus|mod\w*)?"
)
_ONLY_A_NAME = pattern(r"[a-z'_-]{2,20}(?: [a-z'-]{2,20}){0,3}")
_LISTED = labels("actions options list entries abilities")
_CARRIED = pattern(r"equipment|items|inventory|gear")
_ROUTINE = pattern(
    r"multiattacks?(?:count|text|desc\w*)?|(?:num(?:berof)?attacks|attacksper(?:round|turn|action))"
)
_OWN_DAMAGE = {"damage", "damagedice", "damagedie", "damageroll", "attackdamage", "dmg"}
_HAS_ROLL = pattern(r"hit|bonus|save|dc")
_MAX_DEPTH = 2

_Placed = tuple[str, Passage]  # with its section


@lru_cache(maxsize=1024)
def section_named(key: str) -> str:
    return next((home for home, keys in _SECTION_KEYS.items() if keys.fullmatch(key)), "")


def home_of(key: str, otherwise: str = "traits") -> str:
    """The section that a key of the author's own names."""
    words = ("bonus", "reaction", "legendary", "lair", "action", "attack", "trait")
    return next((section_named(word) for word in words if word in key.lower()), otherwise)


def as_name(key: str) -> str:
    return key.replace("_", " ").title() if key.islower() else key


def take_sections(unread: Table) -> dict[str, list[Passage]]:
    """Take every list of passages out of the fields."""
    sections: dict[str, list[Passage]] = {key: [] for key in _SECTIONS}
    routines = [unread.pop(key) for key in list(unread) if _ROUTINE.fullmatch(key)]
    spells = {key: unread.pop(key) for key in list(unread) if OF_SPELLS.fullmatch(key)}
    if _is_a_figure(unread.get("attack")):
        unread["attackbonus"] = unread.pop("attack")
    own = {key: unread[key] for key in unread if _OF_AN_ATTACK.fullmatch(key)}
    if own.keys() & _OWN_DAMAGE:  # a simple game's creature is its own one attack
        for key in own:
            del unread[key]
        name = as_text(own.pop("attackname", own.pop("weapon", "Attack")))
        sections["actions"].append(read_entry({"name": name} | own))
    for key, value in list(unread.items()):
        if not ((known := section_named(key)) or _has_passages(key, value)):
            continue
        placed = list(
            _entries(_with_shared(value, own) if known == "actions" else value, known or home_of(key))
        )
        for home, part in placed:
            sections[home] += [part] if part.name or part.text else []
        if placed:
            del unread[key]
    told = " ".join(
        part.text for parts in sections.values() for part in parts if "spell" in part.name.lower()
    )
    if ":" not in told:  # or else the fields repeat the list, often wrongly
        casting = list(spell_passages(spells))
        names = {part.name for part in casting}
        words = " ".join(part.text for part in sections["traits"] if part.name in names)
        sections["traits"] = [part for part in sections["traits"] if part.name not in names]
        sections["traits"] += [Passage(part.name, f"{words} {part.text}".strip()) for part in casting]
    routine = next((own for own in routines if own not in (1, "1") or own is True), None)
    if routine and not any(part.name.lower().startswith("multi") for part in sections["actions"]):
        sections["actions"].insert(0, _multiattack(routine))
    return sections


def _is_a_figure(value: object) -> bool:
    return as_text(value).lstrip("+-").isdecimal() and not isinstance(value, list)


def _has_passages(key: str, value: object) -> bool:
    """Under a key such as "behaviors", only an attack shows that they are more than lore."""
    entries = list(filter(is_entry, as_list(value)))
    if entries and LORE.search(key):
        return any(ATTACKS.search(text[:100]) for entry in entries for text in texts_in(entry))
    return bool(entries) and not _CARRIED.search(key)


def _with_shared(attacks: object, shared: Table) -> object:
    """The creature's one attack bonus stands for that of each attack that has only its damage."""
    bonus = next((as_number(shared[key]) for key in ("attackbonus", "tohit") if key in shared), None)
    if bonus is None or not isinstance(attacks, list):
        return attacks
    return [
        {"hit": bonus, **own} if "damage" in as_table(own) and not _HAS_ROLL.search(" ".join(own)) else own
        for own in attacks
    ]


def _multiattack(routine: object) -> Passage:
    if as_text(routine).isdecimal():
        return Passage("Multiattack", f"It makes {routine} attacks.")
    table = {"attacks": routine} if isinstance(routine, list) else as_table(routine)
    words = read_entry({**table, "name": "Multiattack"}).text or " ".join(said(routine))
    return Passage("Multiattack", words or "It makes several attacks.")


def _entries(value: object, home: str, depth: int = 0) -> Iterator[_Placed]:
    """From tables of fields, tables of names and texts, or texts in Markdown or HTML."""
    for item in as_list(value):
        fields = {label(key): inner for key, inner in as_table(item).items()}
        named = fields.keys() & {*NAMES[:2], "tohit", "attackbonus", "damage"}
        if fields and not named and (item is value or (len(item) == 1 and not fields.keys() & {*TEXTS})):
            yield from _by_name(item, home, depth)
        elif fields:
            yield _home(fields, home), read_entry(item)
        elif isinstance(item, str) and _ONLY_A_NAME.fullmatch(item):
            yield home, Passage(as_name(item))
        elif isinstance(item, str):
            for key, parts in read_sections(read_lines(item))[0].items():
                yield from ((home if key in ("traits", "actions") else key, part) for part in parts)


def _home(fields: Table, listed: str) -> str:
    """An entry among the traits or actions may say that it is something else."""
    if listed not in ("traits", "actions"):
        return listed
    words = [key.removeprefix("is") for key, value in fields.items() if value is True]
    words += [
        label(as_text(as_table(own).get("type", own)))
        for key, own in fields.items()
        if _KIND_KEY.fullmatch(key)
    ]
    homes = [home_of(kind[1]) for kind in map(_KIND.fullmatch, words) if kind]
    return next((home for home in homes if home != "actions"), homes[0] if homes else listed)


def _by_name(table: Table, home: str, depth: int) -> Iterator[_Placed]:
    for key, inner in table.items():
        words = as_text(inner)
        if isinstance(inner, list) and depth < _MAX_DEPTH and (key in _LISTED or any(map(as_table, inner))):
            yield from _entries(inner, home if key in _LISTED else home_of(key, home), depth + 1)
        elif home == "legendary_actions" and (words.isdigit() or label(key) in (*TEXTS, "intro", "summary")):
            yield home, Passage("", f"Legendary Action Uses: {words}." if words.isdigit() else words)
        elif not _is_a_figure(inner):
            entry = as_table(inner) or {"text": inner}
            yield (
                _home({label(own): value for own, value in entry.items()}, home),
                read_entry({"name": as_name(key)} | entry),
            )
