"""A hand-written table whose fields are read one at a time, each error at the key as it was written."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any, TypeVar

import msgspec

from tracker.errors import Misfit, Place, Refused
from tracker.files.schema import as_table, fields_of, fit, key_of, unknown_field

T = TypeVar("T")


@contextmanager
def within(*place: str | int) -> Iterator[None]:
    """Put these keys and indexes before the place of whatever is refused inside the block."""
    try:
        yield
    except Refused as error:
        raise Misfit(str(error), (*place, *(error.place if isinstance(error, Misfit) else ()))) from error


@cache
def shapes_of(struct: type[msgspec.Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in fields_of(struct).values()}


def listed(value: object) -> list[Any]:
    """One item stands for a list of one."""
    return list(value) if isinstance(value, list | tuple) else [value]


class Fields:
    """`known` are the fields that the table may have, and `aliases` are other names for them."""

    def __init__(self, table: object, known: Collection[str], aliases: Mapping[str, str]) -> None:
        self._written: dict[str, str] = {}
        self._values: dict[str, Any] = {}
        for written, value in as_table(table, ()).items():
            key = key_of(written)
            key = key if key in known else aliases.get(key, key)
            if key not in known:
                raise unknown_field(written, known, (), aliases)
            if key in self._written:
                raise Misfit(f'"{self._written[key]}" and "{written}" are one field. Keep one.', (written,))
            if value is not None:
                self._written[key], self._values[key] = written, value

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def place(self, key: str) -> Place:
        return (self._written.get(key, key),)

    def at(self, key: str) -> AbstractContextManager[None]:
        return within(*self.place(key))

    def raw(self, key: str) -> Any:
        return self._values.get(key)

    def get(self, key: str, shape: type[T]) -> T | None:
        return self.read(key, lambda value: fit(value, shape))

    def text(self, key: str) -> str:
        return self.get(key, str) or ""

    def flag(self, key: str) -> bool:
        return bool(self.get(key, bool))

    def number(self, key: str, least: int, most: int) -> int | None:
        number = self.get(key, int)
        if number is not None and not least <= number <= most:
            raise Misfit(f"This must be from {least:,} to {most:,}.", self.place(key))
        return number

    def words(self, key: str) -> tuple[str, ...]:
        """A list, or a text with commas, in lower case."""
        return tuple(word.lower() for word in self.each(key, lambda value: fit(value, str)))

    def read(self, key: str, reader: Callable[[Any], T]) -> T | None:
        if key not in self:
            return None
        with self.at(key):
            return reader(self._values[key])

    def each(self, key: str, reader: Callable[[Any], T]) -> tuple[T, ...]:
        """Read every item of a list, or of a text with commas."""
        value = self._values.get(key, [])
        if isinstance(value, str):
            value = [item for item in value.replace(";", ",").split(",") if item.strip()]
        items = []
        for index, item in enumerate(listed(value)):
            with within(*self.place(key), index):
                items.append(reader(item))
        return tuple(items)

    def given(self, struct: type[msgspec.Struct], keys: Collection[str]) -> dict[str, Any]:
        """Those of `keys` that are here, each as the field of that name in `struct`."""
        return {key: self.get(key, shapes_of(struct)[key]) for key in self._values if key in keys}

    def need(self, key: str, *others: str) -> None:
        """Refuse a field that would be ignored because none of the others is here."""
        if key in self and not any(other in self for other in others):
            wanted = " or ".join(f'"{other}"' for other in others)
            raise Misfit(f"This does nothing without {wanted}.", self.place(key))
