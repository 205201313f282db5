"""The user's own library: a header line, then one creature a line."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import msgspec

from tracker.config.folders import user_data
from tracker.errors import BadFile, NotStored, Refused
from tracker.files.atomic import write_atomically
from tracker.files.documents import read_bytes
from tracker.library.catalogue import Catalogue, catalogue, decoded, numbered_lines
from tracker.model.creature import Creature
from tracker.text import folded, suggestion

SHELF = "yours"  # what lists call this library
SHELF_VERSION = 1
MAX_SHELF = 256 * 2**20  # bytes
_FORMAT = "d20-tracker library"
_LOCK_WAIT = 30  # seconds
_EMPTY: Catalogue = {}


class _Header(msgspec.Struct):
    format: str = ""
    version: int = 0


def shelf_path() -> Path:
    return user_data("library") / "creatures.jsonl"


def shelf() -> Catalogue:
    """What is there now. It is the same object for as long as the file is unchanged."""
    path = shelf_path()
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return _EMPTY
    except OSError as error:
        raise BadFile(path, f"cannot be read: {error.strerror}.") from error
    return _read(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=1)
def _read(path: Path, stamp: tuple[int, ...]) -> Catalogue:
    lines = numbered_lines(read_bytes(path, MAX_SHELF))
    if not lines:
        return _EMPTY
    number, line = lines[0]
    header = decoded(line, _Header, path, number)
    if header.format != _FORMAT:
        cause = f"a library must begin with the line {_header().decode()}"
        raise BadFile(path, cause, f"line {number}")
    if header.version > SHELF_VERSION:
        cause = "this library is from a newer version of the tracker. Upgrade the tracker."
        raise BadFile(path, cause, f"line {number}")
    return catalogue(SHELF, path, lines[1:])


def _header() -> bytes:
    return msgspec.json.encode(_Header(_FORMAT, SHELF_VERSION))


def shelve(creatures: Iterable[Creature], *, replace: bool = False) -> list[str]:
    """Add creatures, all or none. Return the names left alone because a different creature has them."""
    arrivals = list(creatures)
    if not arrivals:
        return []
    left_alone = []
    with _editing() as held:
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


def forget(name: str) -> str:
    """Remove the user's creature of exactly this name, and return the name as it was spelt."""
    with _editing() as held:
        if (creature := held.pop(folded(name), None)) is None:
            hint = suggestion(name, (each.name for each in held.values()))
            raise Refused(f'There is no "{name}" among the creatures that you imported.{hint}')
    return creature.name


@contextmanager
def _editing() -> Iterator[dict[str, Creature]]:
    """Every line is read in full first, so that a file which is damaged anywhere is never written over."""
    with _locked(path := shelf_path()):
        _read.cache_clear()
        before = {key: card.creature() for key, card in shelf().items()}
        held = dict(before)
        yield held
        if held != before:
            lines = [_header(), *(msgspec.json.encode(held[key]) for key in sorted(held)), b""]
            content = b"\n".join(lines)
            if len(content) > MAX_SHELF:
                raise NotStored(f"{path}: would grow past the limit of {MAX_SHELF // 2**20} MB.")
            write_atomically(path, content)
            _read.cache_clear()


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(path.with_suffix(".lock"), timeout=_LOCK_WAIT)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout as error:
        raise NotStored(f"{path}: another tracker is writing to it. Try again.") from error
    except OSError as error:
        raise NotStored(f"{path}: could not be written: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()
