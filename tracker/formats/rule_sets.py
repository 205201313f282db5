"""Rule set files: finding them, folding in `extends`, and checking their words."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tracker.config.folders import DATA, user_config
from tracker.errors import Place, Refused
from tracker.files.documents import Document
from tracker.files.fields import listed, within
from tracker.files.folders import listed_files
from tracker.files.schema import fit, key_of, tidied
from tracker.formats.actions import read_action, write_action
from tracker.formats.elements import read_element, write_elements
from tracker.model.action import Action
from tracker.model.element import Element
from tracker.model.ruleset import RuleSet
from tracker.rules.borrowing import borrowed_elements, with_own_words
from tracker.rules.validation import check_rule_set
from tracker.text import suggestion

DEFAULT_RULES = "d20"
RULES_VERSION = 1
MAX_EXTENDS = 16

Locator = Callable[..., AbstractContextManager[None]]
"""Puts a place, and perhaps a file, on whatever is refused inside its block."""


def rule_set_files() -> dict[str, Path]:
    """The bundled rule sets, and the user's in the `rules` folder of the config folder, by name."""
    found: dict[str, Path] = {}
    for folder in (DATA / "rules", user_config("rules")):
        for path in listed_files(folder, ".toml"):
            found.setdefault(path.stem.lower(), path)
    return found


def load_rules(name: str = DEFAULT_RULES, beside: Path | None = None) -> RuleSet:
    """Load a rule set by name or by path. A relative path starts from the folder `beside`."""
    path = _locate(name, beside or Path())
    return _bundled(path) if path.parent == DATA / "rules" else _load(path)


def _locate(name: str, folder: Path) -> Path:
    known = rule_set_files()
    if found := known.get(name.strip().lower()):
        return found
    try:
        for path in (folder / Path(name).expanduser(), folder / f"{name}.toml"):
            if path.is_file():
                return path
    except (OSError, RuntimeError):  # no such user, or too long to be a file's name
        pass
    raise Refused(
        f'There is no rule set "{name}".{suggestion(name, known)} Use {", ".join(known)}, or a file\'s path.'
    )


class _Written(Struct, frozen=True):
    """Elements are read last, since their steps are written in the words of the finished rule set."""

    at: Locator
    place: Place
    value: object


def _load(path: Path) -> RuleSet:
    document = Document(path)
    return _checked(_finished(_flatten(document, ()), document.at), document.at)


@cache
def _bundled(path: Path) -> RuleSet:
    """The tests check these, so that a launch need not."""
    document = Document(path)
    return _finished(_flatten(document, ()), document.at)


def _checked(rules: RuleSet, at: Locator) -> RuleSet:
    with at():
        check_rule_set(rules)
    return rules


def read_rule_set(table: dict[str, Any]) -> RuleSet:
    """One that stands whole in an encounter or a party."""
    return _checked(_finished(_merged(_base(), _own(table, within)), within), within)


def write_rule_set(rules: RuleSet) -> dict[str, Any]:
    table: dict[str, Any] = msgspec.to_builtins(rules)
    for name, condition in rules.conditions.items():
        if is_called_cover(name):
            table["conditions"][name]["cover"] = condition.cover
    holders = [
        (table["conditions"][name], condition.elements) for name, condition in rules.conditions.items()
    ]
    for holder, elements in [(table, rules.elements), *holders]:
        if holder.pop("elements", None):
            holder["modifiers"] = write_elements(rules, elements)
    if rules.actions:
        table["actions"] = [write_action(rules, action) for action in rules.actions]
    return table


def _finished(data: dict[str, Any], at: Locator) -> RuleSet:
    conditions = {
        name: {"cover": is_called_cover(name)} | table for name, table in data.get("conditions", {}).items()
    }
    written = {name: table.pop("elements", None) for name, table in conditions.items()}
    own, actions = data.pop("elements", None), data.pop("actions", None)
    with at():
        rules = with_own_words(fit(data | {"conditions": conditions}, RuleSet))
    return replace(
        rules,
        elements=_elements(rules, own),
        actions=_actions(rules, actions),
        conditions={
            name: replace(condition, elements=_elements(rules, written[name]))
            for name, condition in rules.conditions.items()
        },
    )


def is_called_cover(condition: str) -> bool:
    """The default of a condition's `cover`, since a command names one as `NAME cover`."""
    return condition.rpartition(" ")[2] == "cover"


def _elements(rules: RuleSet, written: _Written | None) -> tuple[Element, ...]:
    if written is None:
        return ()
    elements: list[Element] = []
    for index, table in enumerate(listed(written.value)):
        with written.at(*written.place, index):
            elements += borrowed_elements(rules, [read_element(rules, table)])
    return tuple(elements)


def _actions(rules: RuleSet, written: _Written | None) -> tuple[Action, ...]:
    if written is None:
        return ()
    actions = []
    for index, table in enumerate(listed(written.value)):
        with written.at(*written.place, index):
            actions.append(read_action(rules, table, lambda _: None))
    return tuple(actions)


@cache
def _base() -> dict[str, Any]:
    return Document(DATA / "base-rules.toml").data


def _set_aside(at: Locator, table: dict[str, Any], place: Place) -> dict[str, _Written]:
    """Take a table's elements out of it."""
    key = next((key for key in table if key_of(key) in ("modifiers", "elements")), None)
    return {"elements": _Written(at, (*place, key), table.pop(key))} if key else {}


def _flatten(document: Document, children: tuple[Path, ...]) -> dict[str, Any]:
    own = {key_of(key): value for key, value in document.data.items()}
    with document.at("version"):
        if fit(own.pop("version", RULES_VERSION), int) > RULES_VERSION:
            raise Refused("This rule set is for a newer version of the tracker. Upgrade the tracker.")
    inherited = deepcopy(_base())
    with document.at("extends"):
        if parent := fit(own.pop("extends", ""), str):
            chain = (*children, document.path.resolve())
            path = _locate(parent, document.path.parent)
            if path.resolve() in chain:
                raise Refused(f'"{parent}" leads back to this file.')
            if len(chain) > MAX_EXTENDS:
                raise Refused(f"A chain of rule sets may be at most {MAX_EXTENDS} long.")
            inherited = _flatten(Document(path), chain)
            inherited.pop("title", None)
    with document.at("drop"):
        for dotted in fit(own.pop("drop", []), list[str]):
            _drop(inherited, dotted)
    return _merged(inherited, {"name": document.path.stem} | _own(own, document.at))


def _own(table: dict[str, Any], at: Locator) -> dict[str, Any]:
    """One file's settings with their spelling put right, and its elements set aside."""
    own = {key_of(key): deepcopy(value) for key, value in table.items()}
    aside: dict[str, Any] = _set_aside(at, own, ())
    if "actions" in own:
        aside["actions"] = _Written(at, ("actions",), own.pop("actions"))
    if isinstance(own.get("conditions"), dict):
        aside["conditions"] = {
            name.strip().lower(): _set_aside(at, condition, ("conditions", name))
            for name, condition in own["conditions"].items()
            if isinstance(condition, dict)
        }
    with at():
        return _merged(tidied(own, RuleSet, partial=True), aside)


def _drop(inherited: dict[str, Any], dotted: str) -> None:
    *tables, last = dotted.lower().replace(".modifiers", ".elements").split(".")
    table: Any = inherited
    for key in tables:
        table = table.get(key) if isinstance(table, dict) else None
    if not isinstance(table, dict) or last not in table:
        raise Refused(f'There is no "{dotted}" to drop.')
    del table[last]


def _merged(inherited: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Tables merge key by key. Anything else, a list included, is replaced."""
    return inherited | {
        key: _merged(inherited[key], value) if isinstance(value, dict) and key in inherited else value
        for key, value in own.items()
    }
