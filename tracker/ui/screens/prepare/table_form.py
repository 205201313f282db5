"""A form over a table as an encounter file has it, so that the files' own readers say what is wrong."""

import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tracker.errors import Misfit, Refused
from tracker.files.fields import within
from tracker.formats.action_steps import Table
from tracker.grammar.prefixes import choose
from tracker.ui.dialogs.form import YES_NO, Field, Form, Values
from tracker.ui.rows import Row

T = TypeVar("T")
S = TypeVar("S", bound=Struct)


_FIGURE = re.compile(r"(.+?) *([+-]? *\d+)")


@dataclass(frozen=True, slots=True)
class Slot:
    key: str  # in the table; `attributes.str` is in a table within it
    label: str
    example: str = ""
    choices: Sequence[str] = ()
    shape: Literal["text", "choice", "list", "figures"] = "text"
    needed: bool = False
    usual: bool = False


def flag(key: str, label: str, example: str = "no") -> Slot:
    return Slot(key, label, example, YES_NO, "choice")


def merged(original: S, before: S, after: S) -> S:
    """`original` with only what changed from `before` to `after`, so that the rest survives an edit."""
    names = (name for name in original.__struct_fields__ if getattr(before, name) != getattr(after, name))
    return replace(original, **{name: getattr(after, name) for name in names})


class TableForm(Form, Generic[T]):
    """`read` is given the table with what was typed. A `Misfit` from it is shown beside its field."""

    def __init__(
        self,
        title: str,
        slots: Sequence[Slot],
        table: Table,
        read: Callable[[Table], T],
        accept: Callable[[T], object],
        describe: Callable[[T], Row | str] = lambda value: "",
        *,
        verb: str = "save",
    ) -> None:
        texts = {slot.key: _text(slot, _value(table, slot.key)) for slot in slots}
        self._slots = [slot for slot in slots if texts[slot.key] is not None]
        self._table, self._read = table, read
        self._first = {slot.key: texts[slot.key] or "" for slot in self._slots}
        fields = [
            Field(
                name=slot.key,
                label=slot.label,
                text=self._first[slot.key],
                example=slot.example,
                choices=slot.choices,
                needed=slot.needed,
                usual=slot.usual,
                switch=slot.choices == YES_NO and slot.example == "no",
            )
            for slot in self._slots
        ]
        super().__init__(
            title,
            fields,
            submit=lambda values: accept(self._outcome(values)),
            preview=lambda values: describe(self._outcome(values)),
            verb=verb,
        )

    def _outcome(self, values: Values) -> T:
        """A refusal comes out with its field's name as its place."""
        table = deepcopy(self._table)
        changed = [slot for slot in self._slots if values[slot.key] != self._first[slot.key].strip()]
        try:
            for slot in changed:
                outer, _, key = slot.key.rpartition(".")
                inner = table.setdefault(outer, {}) if outer else table
                inner.pop(key, None)
                if values[slot.key]:
                    with within(slot.key):
                        inner[key] = _parsed(slot, values[slot.key])
            return self._read(table)
        except Refused as error:
            place = [step for step in getattr(error, "place", ()) if isinstance(step, str)]
            named = (slot for slot in self._slots if slot.key in (".".join(place[:2]), *place[:1]))
            if (at_fault := next(named, changed[0] if len(changed) == 1 else None)) is None:
                raise Misfit(str(error)) from error
            raise Misfit(str(error), (at_fault.key,)) from error


def _value(table: Table, key: str) -> object:
    outer, _, key = key.rpartition(".")
    return (table.get(outer, {}) if outer else table).get(key)


def _text(slot: Slot, value: object) -> str | None:
    """None for a value that one line cannot hold. Its field is left out, and the value stays."""
    match value:
        case None:
            return ""
        case bool():
            return YES_NO[value]
        case dict():
            figures = slot.shape == "figures"
            return ", ".join(f"{name} {figure:+}" for name, figure in value.items()) if figures else None
        case list() | tuple():
            return ", ".join(map(str, value)) if slot.shape == "list" else None
    return str(value)


def _parsed(slot: Slot, text: str) -> object:
    items = [item.strip() for item in text.split(",") if item.strip()]
    match slot.shape:
        case "choice":
            return choose(text, slot.choices, "one of the choices")
        case "list":
            return items
        case "figures":
            found = [_FIGURE.fullmatch(item) for item in items]
            if not all(found):
                raise Refused("Give each name with its total, and put commas between them.")
            return {figure[1]: figure[2] for figure in found if figure}
    return text
