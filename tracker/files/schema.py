"""Fitting hand-written data to a struct: forgiving about spelling, and exact about what is wrong.

msgspec builds the struct. This walk goes first because msgspec cannot ignore letter case, read
"+4" as 4, or suggest the field that was meant.
"""

import re
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from tracker.errors import Misfit, Place
from tracker.model.base import MAX_STAT, MAX_TEXT
from tracker.text import suggestion

T = TypeVar("T")

MAX_DEPTH = 40
_WHOLE_NUMBER = re.compile(r"\s*([+\-−]?)\s*(\d{1,12})\s*")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def key_of(written: str) -> str:
    """`Max HP`, `max-hp` and `max_hp` are one field."""
    return re.sub(r"[\s-]+", "_", written.strip().lower())


def fit(data: object, shape: type[T]) -> T:
    """Build `shape` from parsed TOML or JSON. The keys of a `dict` field come out in lower case."""
    try:
        return msgspec.convert(tidied(data, shape), shape)
    except msgspec.ValidationError as error:
        raise Misfit(f"{error}.") from error


def tidied(data: object, shape: type, *, partial: bool = False) -> Any:
    """The data with its spelling put right. If it is `partial`, required fields may be missing."""
    return _Walk(partial).fit(data, _type_info(shape), ())


def unknown_field(written: str, known: Collection[str], place: Place, aliases: Iterable[str] = ()) -> Misfit:
    key = key_of(written)
    hint = suggestion(key, known) or suggestion(key, aliases) or f" The fields here are {', '.join(known)}."
    return Misfit(f'There is no field "{written[:80]}".{hint}', (*place, written))


_type_info = cache(inspect.type_info)


class _Walk:
    def __init__(self, partial: bool) -> None:
        self._partial = partial

    def fit(self, value: Any, shape: inspect.Type, place: Place) -> Any:
        if len(place) > MAX_DEPTH:
            raise Misfit("This is nested too deeply.", place[:4])
        match shape:
            case inspect.UnionType():
                return self._one_of(value, shape, place)
            case inspect.StructType():
                return self._struct(as_table(value, place), shape, place)
            case inspect.DictType():
                table = as_table(value, place)
                fitted = {
                    key.strip().lower(): self.fit(each, shape.value_type, (*place, key))
                    for key, each in table.items()
                }
                if len(fitted) < len(table):
                    raise Misfit("One name is given twice.", place)
                return fitted
            case inspect.VarTupleType() | inspect.ListType():
                items = value if isinstance(value, list | tuple) else [value]
                return [self.fit(each, shape.item_type, (*place, index)) for index, each in enumerate(items)]
        return _scalar(value, shape, place)

    def _struct(self, table: dict[str, Any], shape: inspect.StructType, place: Place) -> dict[str, Any]:
        fields = {field.encode_name: field for field in shape.fields}
        fitted: dict[str, Any] = {}
        for written, value in table.items():
            key = key_of(written)
            if key == shape.tag_field:
                fitted[key] = shape.tag
            elif key not in fields:
                raise unknown_field(written, fields, place)
            elif key in fitted:
                raise Misfit(f'"{key}" is given twice.', (*place, written))
            elif value is not None:
                fitted[key] = self.fit(value, fields[key].type, (*place, written))
        for key, field in fields.items():
            if field.required and key not in fitted and not self._partial:
                raise Misfit(f'"{key}" is missing.', place)
        return fitted

    def _one_of(self, value: Any, shape: inspect.UnionType, place: Place) -> Any:
        options = [each for each in shape.types if not isinstance(each, inspect.NoneType)]
        tagged = {
            str(each.tag): each for each in options if isinstance(each, inspect.StructType) and each.tag
        }
        if tagged and isinstance(value, dict):
            field = next(iter(tagged.values())).tag_field
            tag = next((str(each) for key, each in value.items() if key_of(key) == field), "")
            if key_of(tag) not in tagged:
                raise Misfit(f'"{field}" must be one of {", ".join(tagged)}.{suggestion(tag, tagged)}', place)
            return self.fit(value, tagged[key_of(tag)], place)
        misfits = []
        for option in options:
            try:
                return self.fit(value, option, place)
            except Misfit as misfit:
                misfits.append(misfit)
        raise max(misfits, key=lambda misfit: len(misfit.place))


def as_table(value: object, place: Place) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Misfit(f"A table of fields belongs here, not {_shown(value)}.", place)
    return value


def _scalar(value: object, shape: inspect.Type, place: Place) -> object:
    match shape:
        case inspect.IntType():
            if isinstance(value, str) and (found := _WHOLE_NUMBER.fullmatch(value)):
                value = int(found[2]) * (1 if found[1] in "+" else -1)
            elif isinstance(value, float) and value.is_integer():
                value = int(value)
            if type(value) is not int:
                raise Misfit(f"A whole number belongs here, not {_shown(value)}.", place)
            least = -MAX_STAT if shape.ge is None else shape.ge
            most = MAX_STAT if shape.le is None else shape.le
            if not least <= value <= most:
                raise Misfit(f"This must be from {least:,} to {most:,}.", place)
        case inspect.StrType():
            if type(value) not in (str, int, float):
                raise Misfit(f"Text belongs here, not {_shown(value)}.", place)
            value = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
            if len(value) > MAX_TEXT:
                raise Misfit(f"A text may have at most {MAX_TEXT:,} characters.", place)
        case inspect.BoolType():
            if str(value).strip().lower() not in _TRUTHS:
                raise Misfit(f"true or false belongs here, not {_shown(value)}.", place)
            value = _TRUTHS[str(value).strip().lower()]
        case inspect.LiteralType():
            choices = {key_of(str(each)): each for each in shape.values}
            if key_of(str(value)) not in choices:
                hint = suggestion(str(value), choices)
                raise Misfit(f"{_shown(value)} is not one of {', '.join(choices)}.{hint}", place)
            value = choices[key_of(str(value))]
    return value


def _shown(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    return f'"{str(value)[:40]}"'
