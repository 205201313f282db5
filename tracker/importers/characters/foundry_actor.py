"""A Foundry character's fields as its lasting active effects leave them, and what formulas name."""

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from tracker.errors import Refused
from tracker.importers.characters.foundry_formulas import Amount, worked_out
from tracker.importers.characters.reading import MAX_PARTS, as_name, modifiers_of, proficiency_at
from tracker.importers.sources.foundry import system_of
from tracker.importers.values import Table, as_list, as_number, as_table, as_text, at_path, tables_in
from tracker.library.conversion import ABILITIES

_MODES = {"1": "multiply", "2": "add", "3": "downgrade", "4": "upgrade", "5": "override"}
_ORDER = tuple(_MODES.values())  # in which Foundry applies them
_GEAR = ("weapon", "equipment", "consumable", "tool", "loot", "container", "backpack")
_NEEDS_ATTUNING = ("required", "1")
_OF_A_FIGURE = re.compile(
    r"(?:attributes\.(?:ac|hp|init)|abilities\.\w+|bonuses(?!\.[mr]wak|\.msak\.attack))\.(?!.*roll|max$)"
)


class Change(NamedTuple):
    key: str
    mode: str
    value: object
    source: str


def _changes(effect: Table, source: str) -> Iterator[Change]:
    for change in tables_in(effect.get("changes") or at_path(effect, "system.changes")):
        mode = as_text(change.get("type") or change.get("mode"))
        key = re.sub(r"^(?:system|data)\.", "", str(change.get("key")))
        yield Change(key, _MODES.get(mode, mode if mode in _ORDER else "add"), change.get("value"), source)


def _is_passing(effect: Table) -> bool:
    lasts = as_table(effect.get("duration"))
    return any(as_number(lasts.get(unit)) for unit in ("seconds", "rounds", "turns", "value"))


class Document:
    """An actor or an item: its own fields, and the changes that effects make to them."""

    def __init__(self, record: Table) -> None:
        self.record, self.system, self.kind = record, system_of(record), as_text(record.get("type"))
        self.effects = [effect for effect in tables_in(record.get("effects")) if not effect.get("disabled")]
        self._changes: dict[str, list[Change]] = {}
        self._asked: set[str] = set()
        self.name = as_name(record.get("name"))
        for effect in self.effects:
            # An enchantment without an origin is one that the item can put on others.
            if effect.get("type") == "enchantment" and effect.get("origin") and not _is_passing(effect):
                self.take(_changes(effect, self.name))
        for change in self.changes("name"):
            text = as_text(change.value)
            self.name = as_name(
                text.replace("{}", self.name, 1) if change.mode == "override" else self.name + text
            )

    def take(self, changes: Iterator[Change]) -> None:
        for change in changes:
            self._changes.setdefault(change.key, []).append(change)

    def unread_changes(self) -> list[Change]:
        """Those to a figure of a fight that nothing has asked for so far."""
        unread = (key for key in self._changes if key not in self._asked and _OF_A_FIGURE.match(key))
        return [self._changes[key][0] for key in unread]

    def changes(self, key: str) -> list[Change]:
        self._asked.add(key)
        return sorted(self._changes.get(key, ()), key=lambda change: _ORDER.index(change.mode))

    def raw(self, key: str) -> Any:
        """Its own value, or the last that overrides it."""
        overrides = [change.value for change in self.changes(key) if change.mode == "override"]
        return (
            overrides[-1]
            if overrides
            else at_path(self.record if key.startswith("flags.") else self.system, key)
        )

    def flag(self, key: str) -> bool:
        values = (self.raw(key), *(change.value for change in self.changes(key)))
        return any(value in (True, "true", "1") for value in values)

    def words(self, key: str) -> list[str]:
        """A set, which older versions kept as a table of flags."""
        own = at_path(self.system, key)
        listed = [word for word, has in own.items() if has] if isinstance(own, dict) else as_list(own)
        words = [
            as_text(word).strip('"') for word in (*listed, *(change.value for change in self.changes(key)))
        ]
        return [word for word in words if word and word[0] != "-" and f"-{word}" not in words]

    @property
    def is_attuned_enough(self) -> bool:
        return as_text(self.raw("attunement")) not in _NEEDS_ATTUNING or bool(self.system.get("attuned"))

    @property
    def in_use(self) -> bool:
        return self.kind not in _GEAR or (bool(self.system.get("equipped")) and self.is_attuned_enough)


class Character(Document):
    def __init__(self, record: Table) -> None:
        super().__init__(record)
        records = as_list(record.get("items"))
        if len(records) > MAX_PARTS:
            raise Refused(f"A sheet may have at most {MAX_PARTS:,} items.")
        self.items, self.doubts = [Document(as_table(item)) for item in records], list[str]()
        first = self.raw("details.originalClass")
        self.classes = sorted(self.of_kind("class"), key=lambda item: item.record.get("_id") != first)
        self.level = sum(map(class_level, self.classes)) or as_number(self.raw("details.level.value")) or 0
        self.proficiency = proficiency_at(self.level)
        self.modifiers = modifiers_of({})
        self.distances: dict[str, int] = {}  # its speeds and senses, as far as they have been read
        self._take_effects()
        self.proficiency = self.number("attributes.prof", base=self.proficiency)
        self.scores = {
            key: self.number(f"abilities.{key}.value")
            for key in ABILITIES
            if as_number(at_path(self.system, f"abilities.{key}.value"))
        }
        self.modifiers = modifiers_of(self.scores)

    def of_kind(self, *kinds: str) -> list[Document]:
        return [item for item in self.items if item.kind in kinds]

    def _take_effects(self) -> None:
        """Older versions copied an item's effects to the actor, and that copy is then the one that counts."""
        by_id = {str(item.record.get("_id")): item for item in self.items}
        lasting: dict[tuple[str, str], tuple[Table, Document | None]] = {}
        for item in self.items:
            for effect in item.effects:
                if effect.get("transfer") and effect.get("type") != "enchantment" and item.kind != "spell":
                    lasting[item.name, _title(effect)] = effect, item
        for effect in tables_in(self.record.get("effects")):
            owner = by_id.get(str(effect.get("origin")).partition("Item.")[2].partition(".")[0])
            key = owner.name if owner else _title(effect), _title(effect)
            if effect.get("disabled"):
                lasting.pop(key, None)
            elif _is_passing(effect) or (owner and owner.kind == "spell"):
                changes = any(_changes(effect, ""))
                self.doubts += [f"{_title(effect)} is on it in Foundry for now, and is left out."] * changes
            else:
                lasting[key] = effect, owner
        for (source, _), (effect, owner) in lasting.items():
            if (owner is None or owner.in_use) and not _is_passing(effect):
                self.take(_changes(effect, source))

    def amount(self, formula: object, what: str, **known: object) -> Amount:
        """`known` has references beyond the actor's, with `_` for a dot. A failure is reported."""
        found = worked_out(formula, lambda path: known.get(path.replace(".", "_"), self._reference(path)))
        if found is None:
            self.doubts.append(f'{what}: "{as_name(formula)}" could not be worked out, and is left out.')
        return found or Amount()

    def number(self, key: str, *, of: Document | None = None, base: float | None = None) -> int:
        """A field that holds a number or a formula, with the changes to it."""
        holder = of or self
        value = self.flat(at_path(holder.system, key), holder.name) if base is None else base
        for change in holder.changes(key):
            known = len(self.doubts)
            by = self.flat(change.value, change.source)
            if len(self.doubts) > known and change.mode != "add":
                continue
            results = (value * by, value + by, min(value, by), max(value, by), by)
            value = max(min(results[_ORDER.index(change.mode)], 10**6), -(10**6))
        return math.floor(value)

    def flat(self, formula: object, source: str, **known: object) -> float:
        amount = self.amount(formula, source, **known)
        self.doubts += [f"{source}: {'+'.join(amount.dice)} is not added to its rolls."] * bool(amount.dice)
        return amount.flat

    def _reference(self, path: str) -> object:
        match path.split("."):
            case ["prof"] | ["attributes", "prof"]:
                return self.proficiency
            case ["details", "level"]:
                return self.level
            case ["abilities", key, "mod"]:
                return self.modifiers.get(key)
            case ["classes", name, "levels"]:
                return sum(class_level(item) for item in self.classes if identifier(item) == name)
            case ["attributes", "movement", way]:
                return self.distances.get("walk" if way == "speed" else way, 0)
            case ["scale", owner, name, *part]:
                return self._scale(owner, name, "".join(part))
        return as_number(at_path(self.system, path))

    def _scale(self, owner: str, name: str, part: str) -> object:
        for item in (item for item in self.of_kind("class", "subclass", "race") if identifier(item) == owner):
            parent = item.raw("classIdentifier") or owner
            level = self._reference(f"classes.{parent}.levels") or self.level
            for step in advancements(item, "ScaleValue"):
                if (at_path(step, "configuration.identifier") or _slug(step.get("title"))) == name:
                    scale = as_table(at_path(step, "configuration.scale"))
                    reached = sorted(
                        (as_number(at) or 0, at) for at in scale if (as_number(at) or 0) <= int(str(level))
                    )
                    now = {
                        key: value for _, at in reached for key, value in as_table(scale[at]).items() if value
                    }
                    if part in ("number", "faces"):
                        return now.get(part)
                    return f"{now.get('number', 1)}d{now['faces']}" if "faces" in now else now.get("value", 0)
        return None


def _title(effect: Table) -> str:
    return as_name(effect.get("name") or effect.get("label"))


def _slug(name: object) -> str:
    return "-".join(as_text(name).lower().split())


def identifier(item: Document) -> str:
    return as_text(item.system.get("identifier")) or _slug(item.name)


def class_level(item: Document) -> int:
    return as_number(item.system.get("levels")) or 0


def advancements(item: Document, kind: str) -> list[Table]:
    written = item.system.get("advancement")
    steps = map(as_table, written.values() if isinstance(written, dict) else as_list(written))
    return [step for step in steps if step.get("type") == kind]
