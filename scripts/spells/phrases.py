"""The phrases within a recipe: figures that grow, a `when`, elements and reminders."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import msgspec
from msgspec.structs import replace

from scripts.spells.recipes import Recipe, Table
from tracker.formats.elements import read_element
from tracker.library.conversion import fifth_edition
from tracker.model import element as el
from tracker.model.predicate import Combination, When
from tracker.rules.elements.shorthands import expanded

GROWING = re.compile(r"\{(\d+)\+(\d+)(?:/(\d+))?\}|\{(\d+(?:,\d+)+)\}")
_PROPER = re.compile(r"(Str|Dex|Con|Int|Wis|Cha|Investigation)\b")
_LISTS = ("on", "only", "unless", "forbids", "conditions", "suppresses")


def at_its_own_level(found: re.Match[str]) -> str:
    return found[1] or found[4].partition(",")[0]


def as_a_figure(found: re.Match[str]) -> str:
    if found[4]:
        return f"{{upcast:{found[4]}}}"
    share, step = f"/{found[3]}" * bool(found[3]), f"*{found[2]}" * (found[2] != "1")
    return f"{{upcast{share}{step}+{found[1]}}}"


def with_growth(recipe: Recipe, figure: Callable[[re.Match[str]], str]) -> Recipe:
    return msgspec.json.decode(GROWING.sub(figure, msgspec.json.encode(recipe).decode()), type=Recipe)


def read_when(written: str) -> When:
    clauses: list[str | Combination] = []
    for clause in filter(None, written.split(", ")):
        if "|" in clause and " or " not in clause and clause.startswith("not "):
            clauses.append(Combination(none=_choices(clause.removeprefix("not "))))
        else:
            choices = tuple(choice for part in clause.split(" or ") for choice in _choices(part))
            clauses.append(Combination(any=choices) if len(choices) > 1 else clause)
    return tuple(clauses)


def _choices(clause: str) -> tuple[str, ...]:
    opening, _, last = clause.rpartition(" ")
    return tuple(f"{opening} {word}".strip() for word in last.split("|"))


def read_elements(tables: Iterable[Table]) -> tuple[el.Element, ...]:
    """A short kind stays short, unless it needs a longer `when` than one can have."""
    rules, elements = fifth_edition(), list[el.Element]()
    for table in tables:
        when = read_when(table.get("when", ""))
        fields = table | {
            key: list(filter(None, table[key].split(", ")))
            for key in _LISTS
            if isinstance(table.get(key), str)
        }
        element: Any = read_element(rules, {key: value for key, value in fields.items() if key != "when"})
        if not when:
            elements.append(element)
        elif isinstance(element, el.Modifier) and len(when) == 1 and isinstance(when[0], str):
            elements.append(replace(element, when=when[0]))
        else:
            whole: tuple[Any, ...] = expanded(rules, element)
            elements += (replace(full, when=(*full.when, *when), says=element.says) for full in whole)
    return tuple(elements)


def as_aside(sentences: str) -> str:
    """An effect's note is shown in brackets, among its other clauses."""
    clauses = re.split(r"\. (?=[A-Z])|(?<!\bft)\. ", re.sub(r"(?<!\bft)\.$", "", sentences))
    return "; ".join(text if _PROPER.match(text) else text[:1].lower() + text[1:] for text in clauses)
