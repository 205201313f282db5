"""Fitting hand-written data to a struct: forgiving about spelling, and exact about what is wrong.

msgspec builds the struct. This walk goes first because msgspec cannot ignore letter case, read
"+4" as 4, or suggest the field that was meant. It reads annotations only as far as the data goes:
`msgspec.inspect` would take in every struct that an action can hold, which slows the launch by a fifth.
"""

import re
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec.structs import FieldInfo

from tracker.errors import Misfit, Place
from tracker.model.base import MAX_STAT, MAX_TEXT
from tracker.text import suggestion

T = TypeVar("T")

MAX_DEPTH = 40
_WHOLE_NUMBER = re.compile(r"\s*([+\-−]?)\s*(\d{1,12})\s*")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


@lru_cache(maxsize=1024)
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
    return _Walk(partial).fit(data, shape, ())


def unknown_field(written: str, known: Collection[str], place: Place, aliases: Iterable[str] = ()) -> Misfit:
    key = key_of(written)
    hint = suggestion(key, known) or suggestion(key, aliases) or f" The fields here are {', '.join(known)}."
    return Misfit(f'There is no field "{written[:80]}".{hint}', (*place, written))


@cache
def fields_of(struct: type[msgspec.Struct]) -> dict[str, FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(struct)}


def _is_struct(shape: object) -> bool:
    return isinstance(shape, type) and issubclass(shape, msgspec.Struct)


class _Walk:
    def __init__(self, partial: bool) -> None:
        self._partial = partial

    def fit(self, value: Any, shape: Any, place: Place) -> Any:
        if len(place) > MAX_DEPTH:
            raise Misfit("This is nested too deeply.", place[:4])
        if shape is str or shape is int or shape is bool:
            return _scalar(value, shape, place)
        origin, parts = get_origin(shape), get_args(shape)
        if origin in (Union, UnionType):
            return self._one_of(value, parts, place)
        if _is_struct(shape):
            return self._struct(as_table(value, place), shape, place)
        if dict in (origin, shape):
            table, held = as_table(value, place), parts[1] if parts else Any
            fitted = {key.strip().lower(): self.fit(item, held, (*place, key)) for key, item in table.items()}
            if len(fitted) < len(table):
                raise Misfit("One name is given twice.", place)
            return fitted
        if origin is list or (origin is tuple and parts[-1] is ...):
            items = value if isinstance(value, list | tuple) else [value]
            return [self.fit(item, parts[0], (*place, index)) for index, item in enumerate(items)]
        return _scalar(value, shape, place)

    def _struct(self, table: dict[str, Any], shape: type[msgspec.Struct], place: Place) -> dict[str, Any]:
        fields, config = fields_of(shape), shape.__struct_config__
        fitted: dict[str, Any] = {}
        for written, value in table.items():
            key = key_of(written)
            if key == config.tag_field:
                fitted[key] = config.tag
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

    def _one_of(self, value: Any, shapes: tuple[Any, ...], place: Place) -> Any:
        options = [shape for shape in shapes if shape is not NoneType]
        configs = {shape: shape.__struct_config__ for shape in options if _is_struct(shape)}
        tagged = {str(config.tag): shape for shape, config in configs.items() if config.tag}
        if tagged and isinstance(value, dict):
            field = configs[next(iter(tagged.values()))].tag_field
            tag = next((str(given) for key, given in value.items() if key_of(key) == field), "")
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


def _scalar(value: object, shape: Any, place: Place) -> object:
    if shape is int:
        if isinstance(value, str) and (found := _WHOLE_NUMBER.fullmatch(value)):
            value = int(found[2]) * (1 if found[1] in "+" else -1)
        elif isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) is not int:
            raise Misfit(f"A whole number belongs here, not {_shown(value)}.", place)
        if abs(value) > MAX_STAT:
            raise Misfit(f"This must be from {-MAX_STAT:,} to {MAX_STAT:,}.", place)
    elif shape is str:
        if type(value) not in (str, int, float):
            raise Misfit(f"Text belongs here, not {_shown(value)}.", place)
        value = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
        if len(value) > MAX_TEXT:
            raise Misfit(f"A text may have at most {MAX_TEXT:,} characters.", place)
    elif shape is bool:
        if str(value).strip().lower() not in _TRUTHS:
            raise Misfit(f"true or false belongs here, not {_shown(value)}.", place)
        value = _TRUTHS[str(value).strip().lower()]
    elif get_origin(shape) is Literal:
        choices = _choices(shape)
        if key_of(str(value)) not in choices:
            hint = suggestion(str(value), choices)
            raise Misfit(f"{_shown(value)} is not one of {', '.join(choices)}.{hint}", place)
        value = choices[key_of(str(value))]
    return value


@cache
def _choices(literal: Any) -> dict[str, object]:
    return {key_of(str(choice)): choice for choice in sorted(get_args(literal), key=str)}


def _shown(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    return f'"{str(value)[:40]}"'
