"""The user's own library: a header line, then one creature a line."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

import msgspec

from tracker.config.backups import replace_file
from tracker.config.folders import user_data
from tracker.errors import BadFile, NotStored, Refused
from tracker.files.documents import read_bytes
from tracker.files.locks import locked
from tracker.files.notices import notice_once
from tracker.library.catalogue import VERSION, Catalogue, catalogue, decoded, numbered_lines
from tracker.model.creature import Creature
from tracker.text import folded, suggestion

SHELF = "yours"  # what lists call this library
MAX_SHELF = 256 * 2**20  # bytes
_FORMAT = "d20-tracker library"
_EMPTY: Catalogue = {}


class _Header(msgspec.Struct):
    format: str = ""
    version: int = 0


def shelf_path(game: str = "") -> Path:
    """`game` is a rule set's `shelf`. Without it, this is the one that all others share."""
    return user_data("library") / f"creatures{f'-{game}' * bool(game)}.jsonl"


def shelf(game: str = "") -> Catalogue:
    """What can be read of it now. It is the same object for as long as the file is unchanged."""
    try:
        return _shelf(shelf_path(game))
    except BadFile as error:
        notice_once(str(error), f"{error} Until then your own creatures are left out.")
        return _EMPTY


def _shelf(path: Path) -> Catalogue:
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return _EMPTY
    except OSError as error:
        raise BadFile(path, f"cannot be read: {error.strerror}.") from error
    return _read(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=2)
def _read(path: Path, stamp: tuple[int, ...]) -> Catalogue:
    return catalogue(SHELF, path, *_creature_lines(path))


def _creature_lines(path: Path) -> tuple[list[tuple[int, bytes]], int]:
    """All but the header, and its version. A header that is damaged is one more bad line."""
    lines = numbered_lines(read_bytes(path, MAX_SHELF))
    header = _Header()
    with suppress(BadFile, IndexError):
        header = decoded(lines[0][1], _Header, path, lines[0][0])
    if header.format != _FORMAT:
        return lines, VERSION
    if header.version > VERSION:
        cause = "this library is from a newer version of the tracker. Upgrade the tracker."
        raise BadFile(path, cause, f"line {lines[0][0]}")
    return lines[1:], header.version


def _header() -> bytes:
    return msgspec.json.encode(_Header(_FORMAT, VERSION))


def shelve(creatures: Iterable[Creature], game: str = "", *, replace: bool = False) -> list[str]:
    """Add creatures, all or none. Return the names left alone because a different creature has them."""
    arrivals = list(creatures)
    if not arrivals:
        return []
    left_alone = []
    with _editing(game) as held:
        for creature in arrivals:
            key = folded(creature.name)
            if replace or key not in held:
                held[key] = creature
            elif not _alike(held[key], creature):
                left_alone.append(creature.name)
    return left_alone


def _alike(first: Creature, second: Creature) -> bool:
    """The same stat block is the same creature, whichever file it came from."""
    return msgspec.structs.replace(first, source=second.source) == second


def forget(name: str, game: str = "") -> str:
    """Remove the user's creature of exactly this name, and return the name as it was spelt."""
    with _editing(game) as held:
        if (creature := held.pop(folded(name), None)) is None:
            hint = suggestion(name, (creature.name for creature in held.values()))
            raise Refused(f'There is no "{name}" among the creatures that you imported.{hint}')
    return creature.name


@contextmanager
def _editing(game: str) -> Iterator[dict[str, Creature]]:
    """Lines that give no creature are written back as they are, after the others."""
    path = shelf_path(game)
    with locked(path, path.with_suffix(".lock")):
        lines, version = _creature_lines(path) if path.exists() else ([], VERSION)
        before: dict[str, Creature] = {}
        understood = set()
        for key, card in catalogue(SHELF, path, lines, version).items():
            try:
                before[key] = card.creature()
                understood.add(card.line)
            except BadFile as error:
                notice_once((path, card.line), str(error))
        held = dict(before)
        yield held
        if held != before:
            creatures = (msgspec.json.encode(held[key]) for key in sorted(held))
            others = (line for _, line in lines if line not in understood)
            content = b"\n".join([_header(), *creatures, *others, b""])
            if len(content) > MAX_SHELF:
                raise NotStored(f"{path}: would grow past the limit of {MAX_SHELF // 2**20} MB.")
            replace_file(path, content)
            _read.cache_clear()
