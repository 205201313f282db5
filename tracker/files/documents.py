"""Reading a hand-written TOML or JSON file, and saying where in it something is wrong."""

import os
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from tracker.errors import BadFile, Misfit, Place, Refused
from tracker.files.schema import MAX_DEPTH, as_table, fit, key_of

MAX_FILE = 8 * 2**20  # bytes
_CHUNK = 2**16  # bytes

T = TypeVar("T")

_DEEP_KEY = re.compile(
    rf"""(?m)(?:^|[{{,\[])(?:[ \t]*+(?:"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|[\w-]++)[ \t]*+\.){{{MAX_DEPTH}}}"""
)


def read_bytes(path: Path, limit: int = MAX_FILE) -> bytes:
    """`read(n)` reserves n bytes, so this asks for what the file holds, and never for the limit."""
    parts: list[bytes] = []
    try:
        with path.open("rb") as file:
            size, total = os.fstat(file.fileno()).st_size, 0  # a pipe has no size, and a file may grow
            while max(size, total) <= limit and (part := file.read(max(size - total, _CHUNK))):
                parts.append(part)
                total += len(part)
        if max(size, total) > limit:
            raise BadFile(path, f"is larger than the limit of {limit // 2**20} MB.")
        return b"".join(parts)
    except OSError as error:
        raise BadFile(path, f"cannot be read: {error.strerror}.") from error
    except MemoryError as error:
        raise BadFile(path, "is too large for the memory that is free.") from error


class _Unparsable(Refused):
    def __init__(self, cause: str, where: str = "") -> None:
        super().__init__(f"{where}: {cause}" if where else cause)
        self.cause, self.where = cause, where


def _parsed(parser: Callable[[str], T], text: str) -> T:
    try:
        return parser(text)
    except RecursionError as error:
        raise _Unparsable("its lists or tables are nested too deeply.") from error
    except (ValueError, msgspec.DecodeError) as error:
        cause, where = re.sub(r"Exceeds the limit \(.*", "A number is far too long", str(error)), ""
        if found := re.search(r" \((?:at (.*)|byte (\d+))\)$", cause):
            cause = cause[: found.start()]
            where = found[1] or f"line {len(text.encode()[: int(found[2]) + 1].splitlines())}"
        raise _Unparsable(f"{cause}.", where) from error


def parse_json(text: str) -> Any:
    """Raise `Refused`, with the line, unless the text is JSON."""
    return _parsed(msgspec.json.decode, text)


def _refuse_repeats(pairs: list[tuple[str, object]]) -> None:
    """JSON parsers keep only the last of two like keys, which would drop creatures without a word."""
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise _Unparsable(f'"{key}" is given twice in one table.')


def parse_toml(text: str) -> dict[str, Any]:
    if _DEEP_KEY.search(text):  # tomllib takes time and memory by the square of a key's depth
        raise _Unparsable(f"its tables are nested more than {MAX_DEPTH} deep.")
    try:
        return _parsed(tomllib.loads, text)
    except _Unparsable as error:
        at = re.fullmatch(r"line (\d+), column (\d+)", error.where)
        if at and text.split("\n")[int(at[1]) - 1][int(at[2]) - 1 :].startswith(tuple("“”„‘’\xa0")):
            error.cause = "this is a word processor's quote or space. Type a plain one."
        raise


class Document:
    """A parsed file. `data` is its top table, as written."""

    def __init__(self, path: Path) -> None:
        self.path = path
        content = read_bytes(path)
        try:
            self._text = content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise BadFile(path, "this is not UTF-8 text. Save the file as UTF-8.", f"line {line}") from error
        self._text = re.sub("\r\n?", "\n", self._text)
        self.data = self._parse(self._text)

    def read_as(self, shape: type[T]) -> T:
        """The whole file as a struct, forgiving letter case and numbers in quotes."""
        with self.at():
            return fit(self.data, shape)

    def check_version(self, newest: int) -> None:
        """Refuse a later format before any of its fields is called unknown."""
        written = next((value for key, value in self.data.items() if key_of(key) == "version"), newest)
        with self.at("version"):
            if fit(written, int) > newest:
                raise Refused("This file is for a newer version of the tracker. Upgrade the tracker.")

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Report what is refused inside the block as a fault of this file, at these keys and indexes."""
        try:
            yield
        except Refused as error:
            inner = error.place if isinstance(error, Misfit) else ()
            raise BadFile(self.path, str(error), self._describe((*place, *inner))) from error

    def _parse(self, text: str) -> dict[str, Any]:
        try:
            if not text.lstrip().startswith("{") and self.path.suffix.lower() != ".json":
                return parse_toml(text)
            table = as_table(parse_json(text), ())
            import json  # only it can tell of a key that stands twice

            json.loads(text, object_pairs_hook=_refuse_repeats)
            return table
        except _Unparsable as error:
            raise BadFile(self.path, error.cause, error.where) from error
        except Misfit as error:
            raise BadFile(self.path, str(error)) from error

    def _describe(self, place: Place) -> str:
        """Such as `line 12, creature 2 (Goblin), hp`."""
        words: list[str] = []
        written: list[str | int] = []
        node: Any = self.data
        for step in place:
            if isinstance(node, dict) and isinstance(step, str):
                key = next((child for child in node if key_of(child) == key_of(step)), None)
                words.append(key or step)
                if key is None:
                    break
                node = node[key]
                written.append(key)
            elif isinstance(node, list) and isinstance(step, int) and step < len(node) and words:
                node = node[step]
                name = node.get("name") if isinstance(node, dict) else None
                words[-1] += f" {step + 1} ({name})" if name and isinstance(name, str) else f" {step + 1}"
                written.append(step)
        if isinstance(node, dict) and node and written:
            written.append(next(iter(node)))
        line = self._line_of(written)
        return ", ".join([f"line {line}", *words] if line else words)

    def _line_of(self, written: list[str | int]) -> str:
        """Neither parser keeps positions, so mark each use of the last key with its line and parse again."""
        while written and isinstance(written[-1], int):
            written.pop()
        if not written:
            return ""
        *parents, key = written
        use = re.compile(rf"""(?<![\w-])({re.escape(str(key))})(?=["']?\s*[=:\]])""")
        lines = enumerate(self._text.split("\n"), 1)
        try:
            node: Any = self._parse("\n".join(use.sub(rf"\1--{number}", line) for number, line in lines))
            for step in parents:
                node = node[step]
            return next(str(child).rpartition("--")[2] for child in node if child.startswith(f"{key}--"))
        except (BadFile, LookupError, StopIteration):
            return ""
