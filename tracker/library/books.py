"""What the GM's own books add: spells that we lack, and the full wording of what we bundle."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Literal, TypeVar, cast

import msgspec

from tracker.config.backups import replace_file
from tracker.config.folders import user_data
from tracker.errors import BadFile, NotStored
from tracker.files.documents import read_bytes
from tracker.files.locks import locked
from tracker.files.notices import notice_once
from tracker.library.catalogue import decoded, numbered_lines
from tracker.model.base import Record
from tracker.text import folded

MAX_BOOKS = 64 * 2**20  # bytes

T = TypeVar("T")
Key = tuple[str, str, str]


class Excerpt(Record):
    """One spell or monster as a book words it."""

    kind: Literal["creature", "spell"]
    name: str
    text: str
    source: str = ""  # the file that it came from
    library: str = ""  # the bundled one whose creature it describes
    spell: dict[str, object] | None = None  # a `Spell`, if we have none of its name

    @property
    def key(self) -> Key:
        return self.kind, self.library, folded(self.name)


_EMPTY: dict[Key, Excerpt] = {}
_spells: list[object] = []  # the excerpts last seen, and their spells


def books_path() -> Path:
    return user_data("library") / "books.jsonl"


def excerpts() -> dict[Key, Excerpt]:
    """It is the same object for as long as the file is unchanged."""
    path = books_path()
    try:
        status = path.stat()
    except OSError:
        return _EMPTY
    return _read(path, (status.st_ino, status.st_size, status.st_mtime_ns))[0]


def excerpt_of(kind: str, name: str, library: str = "") -> Excerpt | None:
    return excerpts().get((kind, library, folded(name)))


def spells_in_books(shape: type[T]) -> dict[str, T]:
    """By folded name. It too is the same object for as long as the file is unchanged."""
    held = excerpts()
    if not _spells or _spells[0] is not held:
        found: dict[str, T] = {}
        for (_, _, name), excerpt in held.items():
            try:
                found |= {name: msgspec.convert(excerpt.spell, shape)} if excerpt.spell else {}
            except msgspec.ValidationError:
                notice_once(
                    excerpt.key, f"{books_path()}: the spell {excerpt.name} is damaged. Import it again."
                )
        _spells[:] = held, found
    return cast(dict[str, T], _spells[1])


@lru_cache(maxsize=1)
def _read(path: Path, stamp: tuple[int, ...]) -> tuple[dict[Key, Excerpt], list[bytes]]:
    """A damaged line costs only itself, and is kept."""
    held, damaged = {}, []
    for number, line in numbered_lines(read_bytes(path, MAX_BOOKS)):
        try:
            excerpt = decoded(line, Excerpt, path, number)
            held[excerpt.key] = excerpt
        except BadFile as error:
            notice_once((path, line), str(error))
            damaged.append(line)
    return held, damaged


def keep_excerpts(arrivals: Iterable[Excerpt], *, replace: bool = False) -> list[Excerpt]:
    """Add them, all or none. Return the spells left alone because the GM has another of that name."""
    if not (arrivals := list(arrivals)):
        return []
    path, left_alone = books_path(), []
    with locked(path, path.with_suffix(".lock")):
        _read.cache_clear()
        before, damaged = _read(path, ()) if path.exists() else ({}, [])
        held = dict(before)
        for excerpt in arrivals:
            old = held.get(excerpt.key)
            if old and old.spell and old.text != excerpt.text and not replace:
                left_alone.append(excerpt)
            else:
                held[excerpt.key] = excerpt
        content = b"\n".join([*(msgspec.json.encode(held[key]) for key in sorted(held)), *damaged, b""])
        if len(content) > MAX_BOOKS:
            raise NotStored(f"{path}: would grow past the limit of {MAX_BOOKS // 2**20} MB.")
        replace_file(path, content)
        _read.cache_clear()
    return left_alone
