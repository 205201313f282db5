"""Keeping other trackers out between reading a file and writing it again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tracker.errors import NotStored

_WAIT = 30  # seconds


@contextmanager
def locked(path: Path, lock_file: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file, timeout=_WAIT)
    try:
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout as error:
        raise NotStored(f"{path}: another tracker is writing to it. Try again.") from error
    except OSError as error:
        raise NotStored(f"{path}: could not be written: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()
