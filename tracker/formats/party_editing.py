"""Putting changed facts into a party's file, in the words and the shape that its writer chose."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from tracker.errors import NotStored, Refused, TrackerError
from tracker.files.documents import Document
from tracker.files.fields import listed
from tracker.files.schema import key_of
from tracker.formats.action_steps import Table
from tracker.formats.creatures import Library, Troupe
from tracker.formats.member_facts import (
    HEALTH,
    HEALTH_FIELDS,
    NAMED_LISTS,
    TABLES,
    Facts,
    digests_of,
    facts_of,
    item_name,
    table_of,
)
from tracker.formats.parties import party_fields, read_members
from tracker.formats.recruits import RecruitForm, as_creature_table
from tracker.formats.rosters import checked_size, read_rules
from tracker.model.ruleset import RuleSet
from tracker.text import folded

_OF_ONE_FIGHT = ("count", "init", "surprised", "wave")  # no facts, so they stay as they are written


class PartyFile:
    """`members` has the facts of everyone in it, with a `count` of three as three."""

    def __init__(self, document: Document, rules: RuleSet, library: Library) -> None:
        self._document, self._rules, self._library = document, rules, library
        self._form = RecruitForm(rules, "party")
        self.recruits = read_members(document, rules, library)
        self._key = str(party_fields(document).place("member")[0])
        self.members = [
            facts for recruit in self.recruits for facts in [facts_of(rules, recruit)] * recruit.count
        ]

    def content_with(self, members: Sequence[Facts]) -> bytes:
        """The file with these in place of its `members`. Any beyond those are new."""
        from tracker.files.editing import edited

        troupe, tables, at = Troupe(self._library), [], 0
        for written, recruit in zip(_items(self._document.data[self._key]), self.recruits, strict=True):
            before, group = self.members[at], members[at : at + recruit.count]
            at += recruit.count
            if all(facts == group[0] for facts in group):
                tables.append(self._changed(written, before, group[0], troupe))
            else:  # those who shared a table now differ
                table = as_creature_table(written)
                single = {key: value for key, value in table.items() if key_of(key) != "count"}
                tables += [self._changed(single, before, facts, troupe) for facts in group]
        tables += [table_of(facts) for facts in members[at:]]
        self._keep_readable(tables)
        path, data = self._document.path, self._document.data
        alone = isinstance(data[self._key], dict) and len(tables) == 1
        return checked_size(path, edited(self._document, data | {self._key: tables[0] if alone else tables}))

    def _changed(self, written: Any, before: Facts, after: Facts, troupe: Troupe) -> Any:
        if after != before:
            written = deepcopy(as_creature_table(written))
            for key in dict.fromkeys([*after, *before]):
                if before.get(key) != after.get(key):
                    self._put(written, key, after.get(key))
        if self._reads_as(written, after, troupe):
            return written
        # A change cannot always be said on top of the library's stat block, as when an action is gone.
        kept = {
            key: value for key, value in as_creature_table(written).items() if key_of(key) in _OF_ONE_FIGHT
        }
        whole = table_of(after) | kept
        try:
            self._form.read(whole, troupe)
        except Refused as error:
            raise NotStored(f"{self._document.path} is left as it is. {after['name']}: {error}") from error
        return whole

    def _reads_as(self, written: object, facts: Facts, troupe: Troupe) -> bool:
        try:
            return digests_of(facts_of(self._rules, self._form.read(written, troupe))) == digests_of(facts)
        except Refused:
            return False

    def _put(self, table: Table, key: str, value: Any) -> None:
        """A `value` of None takes the fact out."""
        field, _, name = key.partition("/")
        if key == HEALTH:
            for part in HEALTH_FIELDS:
                self._put(table, part, (value or {}).get(part))
            return
        spelt = self._spelling(table, field)
        if field in TABLES:
            figures = dict(table.get(spelt) or {})
            word = next((word for word in figures if key_of(word) == key_of(name)), name)
            value = {word: figure for word, figure in (figures | {word: value}).items() if figure is not None}
        elif field in NAMED_LISTS:
            value = _with_items(field, table.get(spelt), name, value or [])
        if value is None or (field in (*TABLES, *NAMED_LISTS) and not value):
            table.pop(spelt, None)
        else:
            table[spelt] = value

    def _spelling(self, table: Table, field: str) -> str:
        keys = {self._form.field_of(key): key for key in table}
        if "max_hp" in keys:  # and then "hp" is the current hit points
            current = keys.get("current_hp") or keys.get("hp") or "current_hp"
            keys |= {"hp": keys["max_hp"], "current_hp": current}
        return keys.get(self._form.field_of(field), field)

    def _keep_readable(self, tables: list[Any]) -> None:
        """Under the file's own rules, a condition that only this fight's rules have must be a table."""
        try:
            own = read_rules(party_fields(self._document), self._document.path.parent)
        except TrackerError:
            return
        foreign = {folded(name) for name in self._rules.conditions.keys() - own.conditions.keys()}
        for at, table in enumerate(tables):
            if foreign and isinstance(table, dict):
                items = _items(table.get(key := self._spelling(table, "conditions")))
                safe = [
                    {"name": item} if isinstance(item, str) and item in foreign else item for item in items
                ]
                tables[at] = table if safe == items else table | {key: safe}


def _items(written: object) -> list[Any]:
    """As `Fields.each` reads them."""
    if isinstance(written, str):
        return [item.strip() for item in written.replace(";", ",").split(",") if item.strip()]
    return [] if written is None else listed(written)


def _with_items(field: str, written: object, name: str, new: list[Any]) -> object:
    """The list with `new` where the items of that name were, or else at its end."""
    items = _items(written)
    at = next((at for at, item in enumerate(items) if item_name(field, item) == name), len(items))
    items = [*items[:at], *new, *(item for item in items[at:] if item_name(field, item) != name)]
    as_text = isinstance(written, str) and all(isinstance(item, str) for item in items)
    return ", ".join(items) if as_text else items
