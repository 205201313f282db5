"""Replacing a user's file so that the version before can be got back."""

import os
import time
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from tracker.config.folders import user_data
from tracker.errors import NotStored
from tracker.files.atomic import write_atomically

MOST_VERSIONS = 20  # of one file
MOST_BYTES = 100 * 2**20  # of one file's versions, though the latest is always kept
_ORIGIN = "path"  # the file, among the versions, that says whose they are


class Backups(Struct, frozen=True):
    file: Path
    versions: list[Path]  # the latest first


def path_key(path: Path) -> str:
    """A short name for a file, the same by whichever way it is reached."""
    from hashlib import sha256

    return sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()[:16]


def replace_file(path: Path, content: bytes) -> None:
    """Create or replace a user's file. If what it holds cannot be kept, it is not replaced."""
    try:
        before = path.read_bytes() if os.path.isfile(path) else None  # noqa: PTH113  (it never raises)
    except OSError as error:
        raise NotStored(f"{path}: could not be read, so it is not replaced: {error.strerror}.") from error
    if before == content:
        return
    if before is None:
        write_atomically(path, content)
        return
    folder = user_data("backups") / path_key(path)
    number = max((int(version.stem) for version in _versions(folder)), default=0) + 1
    copy = folder / f"{number}.bak"
    write_atomically(folder / _ORIGIN, os.fsencode(os.path.realpath(path)))
    write_atomically(copy, before, 0o600)
    try:
        write_atomically(path, content)
    except NotStored:
        copy.unlink()
        raise
    _prune(folder)


def backups() -> list[Backups]:
    """The backups of every file that has been replaced, the latest first."""
    found = []
    for origin in user_data("backups").glob(f"*/{_ORIGIN}"):
        if versions := _versions(origin.parent):
            found.append(Backups(Path(os.fsdecode(origin.read_bytes())), versions))
    return sorted(found, key=lambda kept: -kept.versions[0].stat().st_mtime)


def replaced_at(version: Path) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(version.stat().st_mtime))


def _versions(folder: Path) -> list[Path]:
    numbered = [version for version in folder.glob("*.bak") if version.stem.isdecimal()]
    return sorted(numbered, key=lambda version: -int(version.stem))


def _prune(folder: Path) -> None:
    size = 0
    with suppress(OSError):
        for count, version in enumerate(_versions(folder)):
            size += version.stat().st_size
            if count >= MOST_VERSIONS or (count and size > MOST_BYTES):
                version.unlink()
