"""The journal file. It is only appended to, and locked for each append instead of the whole fight."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, Self

from tracker.errors import BadFile, DamagedJournal, NotStored, repair_offer
from tracker.files.atomic import write_atomically
from tracker.files.documents import read_bytes
from tracker.journal import codec
from tracker.journal.timeline import Timeline
from tracker.model.entry import Entry, Header, HeadMoved

MAX_JOURNAL = 1024 * 2**20  # bytes
LOCK_WAIT = 3.0  # seconds
_MARK = 64  # bytes kept from the end of what has been read, to notice that the file was replaced
_UNCHANGED = "The file has not been changed."


class Journal:
    """A timeline and the file that holds it. Reading takes no lock and writes nothing."""

    def __init__(self, path: Path, header: Header) -> None:
        """A new fight. Its file appears with the first `writing`, so an untouched fight leaves none."""
        self.path = path
        self.timeline = Timeline(header)
        self.torn = False  # the file ends in part of a line, which the next append sets aside
        self.notices: list[str] = []  # what the GM should be told once; take them with `pop`
        self._offset = 0
        self._mark = b""
        self._lines = 1
        self._stamp = (0, 0)

    @classmethod
    def read(cls, path: Path) -> Self:
        content = read_bytes(path, MAX_JOURNAL)
        lines = BytesIO(content)
        first = lines.readline()
        journal = cls(path, _header_of(path, first, content))
        journal._passed(first)
        with suppress(OSError):
            journal._stamp = len(content), path.stat().st_mtime_ns
        # Collecting while hundreds of thousands of objects are made would double the time.
        collecting = gc.isenabled()
        gc.disable()
        try:
            journal._take(lines)
            journal.timeline.state  # noqa: B018 - so that events which do not apply are reported now
        except (LookupError, ValueError) as error:
            raise DamagedJournal(path, f"its entries do not fit together. {_UNCHANGED}") from error
        except MemoryError as error:
            raise BadFile(path, f"is too large for the memory that is free. {_UNCHANGED}") from error
        finally:
            if collecting:
                gc.enable()
        if journal.torn:
            tail = content[journal._offset :]
            held = entries_in(tail, journal._offset - len(first), len(journal.timeline.records))
            journal.notices.append(
                f"The journal's end is cut short or blank, and is left out: {held}. {repair_offer(path)}"
            )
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
        line = _checked_line(record) if self._mark.endswith(b"\n") else b"\n" + _checked_line(record)
        _check_size(self._offset + len(line))
        if self.torn:
            self._keep_a_copy()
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

    def _keep_a_copy(self) -> None:
        """The unreadable end is about to be cut off, and it is the only evidence of what was lost."""
        copy = unused_path(self.path.with_name(f"{self.path.name}.damaged"))
        write_atomically(copy, self.path.read_bytes(), self.path.stat().st_mode & 0o666)
        self.notices.append(f"The journal's unreadable end is cut off. The file as it was is kept in {copy}.")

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
        content = content_of(self.timeline)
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
        self._take(BytesIO(file.read(max(stamp[0] - self._offset, 0))))
        self._stamp = stamp
        return True

    def _take(self, lines: BytesIO) -> None:
        """Read lines one at a time, so that a long journal is not held in memory twice."""
        start = end = lines.tell()
        number = self._lines - (not self._mark.endswith(b"\n"))
        add, self.torn = self.timeline.add, False
        try:
            for raw in lines:
                if line := raw.strip():
                    # Without its line end, a line still counts if it is all there. If a checksum comes
                    # sooner than its end, it was finished once, and a repair may bring it back.
                    if raw[-1:] != b"\n" and not codec.has_seal(line):
                        self.torn = True
                        break
                    add(codec.decode_record(line))
                number += 1
                end += len(raw)
        except (codec.Damaged, LookupError) as error:
            cause = error if isinstance(error, codec.Damaged) else "this line does not follow from the last"
            raise DamagedJournal(self.path, f"{cause}. {_UNCHANGED}", f"line {number + 1}") from error
        finally:
            if end > start:
                kept = lines.seek(max(start, end - _MARK))
                self._offset += kept - start
                self._passed(lines.read(end - kept))
                self._lines = number

    def _passed(self, content: bytes) -> None:
        self._offset += len(content)
        self._mark = (self._mark + content[-_MARK:])[-_MARK:]


def _header_of(path: Path, first_line: bytes, content: bytes) -> Header:
    try:
        return codec.decode_header(path, first_line)
    except BadFile as error:
        if codec.looks_like_header(first_line) or not codec.has_seal(content):
            raise
        raise DamagedJournal(path, f"its header is damaged or missing. {_UNCHANGED}", "line 1") from error


def content_of(timeline: Timeline) -> bytes:
    """A whole journal, or `NotStored` if it could not be opened again."""
    content = b"".join(map(_checked_line, [timeline.header, *timeline.records]))
    _check_size(len(content))
    return content


def _checked_line(record: Header | Entry | HeadMoved) -> bytes:
    """Encoding checks no types, and one line that cannot be read back would shut the whole fight."""
    with suppress(UnicodeEncodeError, OverflowError, RecursionError):
        line = codec.encode_line(record)
        if codec.is_readable(line[:-1]):
            return line
    raise NotStored("Not done: it holds text or a number that a journal cannot keep.")


def _check_size(size: int) -> None:
    if size > MAX_JOURNAL:
        raise NotStored(
            f"Not done: the journal would pass its limit of {MAX_JOURNAL // 2**20:,} MB. "
            "To go on, branch the fight at its end in tracker replay."
        )


def entries_in(tail: bytes, whole_bytes: int, whole_lines: int) -> str:
    """Say how much an unreadable end held. Zeros hide the line ends, so then only its size can tell."""
    if b"\0" not in tail:
        lines = tail.strip().count(b"\n") + 1
        return f"{lines:,} line{'s' * (lines > 1)}, and any that came after"
    size = f"{len(tail):,} bytes"
    if not whole_lines:
        return f"{size}, which may have held many entries"
    room = max(round(len(tail) * whole_lines / whole_bytes), 1)
    return f"{size}, room for about {room:,} {'entries' if room > 1 else 'entry'} of this fight's usual size"


def _stamp_of(status: os.stat_result) -> tuple[int, int]:
    """A journal only grows, so a new time with the same size means that something else has written to it."""
    return status.st_size, status.st_mtime_ns


def unused_path(wanted: Path) -> Path:
    """`wanted`, or the first of `name-2`, `name-3`… that no file has."""
    path, number = wanted, 1
    while os.path.lexists(path):
        number += 1
        path = wanted.with_stem(f"{wanted.stem}-{number}")
    return path
