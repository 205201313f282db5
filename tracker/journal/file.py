"""The journal file. It is only appended to, and locked for each append instead of the whole fight."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self

from tracker.errors import BadFile, NotStored
from tracker.files.atomic import write_atomically
from tracker.files.documents import read_bytes
from tracker.journal.codec import Damaged, decode_header, decode_record, encode_line, is_whole
from tracker.journal.timeline import Timeline
from tracker.model.entry import Entry, Header, HeadMoved

MAX_JOURNAL = 1024 * 2**20  # bytes
LOCK_WAIT = 3.0  # seconds
_MARK = 64  # bytes kept from the end of what has been read, to notice that the file was replaced


class Journal:
    """A timeline and the file that holds it. Reading takes no lock and writes nothing."""

    def __init__(self, path: Path, header: Header) -> None:
        """A new fight. Its file appears with the first `writing`, so an untouched fight leaves none."""
        self.path = path
        self.timeline = Timeline(header)
        self.torn = False  # the file ends in part of a line, which the next append cuts off
        self.notices: list[str] = []  # what the GM should be told once; take them with `pop`
        self._offset = 0
        self._mark = b""
        self._lines = 1
        self._stamp = (0, 0)

    @classmethod
    def read(cls, path: Path) -> Self:
        content = read_bytes(path, MAX_JOURNAL)
        end = content.find(b"\n") + 1 or len(content)
        journal = cls(path, decode_header(path, content[:end]))
        journal._passed(content[:end])
        with suppress(OSError):
            journal._stamp = len(content), path.stat().st_mtime_ns
        # Collecting while hundreds of thousands of objects are made would double the time.
        collecting = gc.isenabled()
        gc.disable()
        try:
            journal._take(content[end:])
            journal.timeline.state  # noqa: B018 - so that events which do not apply are reported now
        except (LookupError, ValueError) as error:
            raise BadFile(path, "its entries do not fit together. The file has not been changed.") from error
        finally:
            if collecting:
                gc.enable()
        if journal.torn:
            journal.notices.append("The journal's last line was cut short, so that one command is left out.")
        return journal

    def catch_up(self) -> bool:
        """Read what others have appended, and say whether there was any. Cheap enough to poll."""
        known = len(self.timeline.records)
        with suppress(OSError), self.path.open("rb") as file:  # a missing file is for the writer to mend
            self._follow(file)
        return len(self.timeline.records) > known

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the lock, with the file in place and the timeline current."""
        from filelock import FileLock, Timeout

        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            real = Path(os.path.realpath(self.path))
            with FileLock(real.with_name(f".{real.name}.lock"), timeout=LOCK_WAIT):
                self._reconcile()
                yield
        except Timeout as error:
            raise NotStored(f"Not done: another tracker is holding {self.path}. Try again.") from error
        except OSError as error:
            raise NotStored(f"Not done: {self.path} cannot be written: {error.strerror}.") from error

    def append(self, record: Entry | HeadMoved) -> None:
        """Only inside `writing`. When it returns, the record is on the disk."""
        line = encode_line(record) if self._mark.endswith(b"\n") else b"\n" + encode_line(record)
        with self.path.open("r+b", buffering=0) as file:
            try:
                if self.torn:
                    file.truncate(self._offset)
                    self.torn = False
                file.seek(self._offset)
                unwritten = memoryview(line)
                while unwritten:
                    unwritten = unwritten[file.write(unwritten) :]
                os.fsync(file.fileno())
                self._stamp = _stamp_of(os.fstat(file.fileno()))
            except OSError:
                with suppress(OSError):  # the GM is told that it was not done, so it must not come back
                    file.truncate(self._offset)
                raise
        self._passed(line)
        self._lines += 1
        self.timeline.add(record)

    def _reconcile(self) -> None:
        """The whole fight is in memory, so a lost, damaged or replaced file can be written again."""
        with suppress(FileNotFoundError, BadFile), self.path.open("rb") as file:
            if self._follow(file):
                return
        records = self.timeline.records
        with suppress(BadFile):
            found = Journal.read(self.path)
            if (found.timeline.header, found.timeline.records[: len(records)]) == (
                self.timeline.header,
                records,
            ):
                for record in found.timeline.records[len(records) :]:  # it was only put back, or touched
                    self.timeline.add(record)
                self._offset, self._mark, self._lines = found._offset, found._mark, found._lines
                self._stamp, self.torn = found._stamp, found.torn
                return
        content = b"".join(map(encode_line, [self.timeline.header, *records]))
        path = self.path
        with suppress(FileNotFoundError), path.open("rb") as file:
            if not content.startswith(file.read(len(content) + 1)):
                path = unused_path(path)
        write_atomically(path, content)
        if path != self.path:
            self.notices.append(
                f"{self.path} is damaged, or holds something else. This fight goes on in {path}."
            )
        elif self._offset:
            self.notices.append(f"{self.path} was deleted or cut short, and has been written again in full.")
        self.path, self._offset, self._lines, self.torn = path, 0, len(records) + 1, False
        self._passed(content)
        self._stamp = _stamp_of(path.stat())

    def _follow(self, file: BinaryIO) -> bool:
        """Read on, unless the file is no longer the one that was being read."""
        stamp = _stamp_of(os.fstat(file.fileno()))
        rewritten = stamp != self._stamp and stamp[0] == self._stamp[0] and not self.torn
        file.seek(self._offset - len(self._mark))
        if rewritten or not self._offset or file.read(len(self._mark)) != self._mark:
            return False
        self._take(file.read(max(stamp[0] - self._offset, 0)))
        self._stamp = stamp
        return True

    def _take(self, content: bytes) -> None:
        lines = content.split(b"\n")
        last = lines[-1].strip()
        # Without its line end, a line still counts if it is all there. Otherwise it is torn.
        self.torn = bool(last) and not is_whole(last)
        end = len(content) - (len(lines.pop()) if self.torn or not last else 0)
        first_number = self._lines + self._mark.endswith(b"\n")
        add = self.timeline.add
        for index, line in enumerate(lines):
            if line := line.strip():
                try:
                    add(decode_record(line))
                except (Damaged, LookupError) as error:
                    self._passed(b"".join(each + b"\n" for each in lines[:index]))
                    self._lines = first_number + index - 1
                    cause = error if isinstance(error, Damaged) else "this line does not follow from the last"
                    place = f"line {first_number + index}"
                    raise BadFile(self.path, f"{cause}. The file has not been changed.", place) from error
        if lines:
            self._lines = first_number + len(lines) - 1
            self._passed(content[:end])

    def _passed(self, content: bytes) -> None:
        self._offset += len(content)
        self._mark = (self._mark + content[-_MARK:])[-_MARK:]


def _stamp_of(status: os.stat_result) -> tuple[int, int]:
    """A journal only grows, so a new time with the same size means that something else has written to it."""
    return status.st_size, status.st_mtime_ns


def unused_path(wanted: Path) -> Path:
    """`wanted`, or the first of `name-2`, `name-3`… that no file has."""
    path, number = wanted, 1
    while path.exists():
        number += 1
        path = wanted.with_stem(f"{wanted.stem}-{number}")
    return path
