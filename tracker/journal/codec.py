"""One line of a journal to and from bytes. Each ends in a checksum, so damage is never misread."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar
from zlib import crc32

import msgspec

from tracker.errors import BadFile, DamagedJournal
from tracker.formats import version_1
from tracker.model.entry import FORMAT, VERSION, Entry, Header, HeadMoved

T = TypeVar("T")

_SEAL = b',"crc":"%08x"}'
SEAL_PATTERN = rb',"crc":"[0-9a-f]{8}"\}'
SEAL_LENGTH = len(_SEAL % 0)
_MARK = b',"v":%d' % VERSION  # on each line, since a fight that began in an older version goes on in its file
LINE_START = b'{"line":"'
BOM = b"\xef\xbb\xbf"

_UNREADABLE = (msgspec.MsgspecError, ValueError, RecursionError, LookupError, TypeError, AttributeError)
_encode = msgspec.json.Encoder().encode
# Made when first needed: it takes milliseconds, and a new fight reads nothing.
_record_decoder = cache(lambda: msgspec.json.Decoder(Entry | HeadMoved))


class _Label(msgspec.Struct):
    """The part of a header that every version has."""

    format: str
    version: int


class Damaged(Exception):
    """A line is not as it was written."""


def encode_line(record: Header | Entry | HeadMoved) -> bytes:
    return seal(_encode(record)[:-1] + _MARK) + b"\n"


def seal(body: bytes) -> bytes:
    return body + _SEAL % crc32(body)


def unseal(line: bytes) -> tuple[bytes, int] | None:
    """A line's body, and the checksum that it claims."""
    found = re.fullmatch(SEAL_PATTERN, line[-SEAL_LENGTH:])
    return (line[:-SEAL_LENGTH], int(line[-10:-2], 16)) if found else None


def is_whole(line: bytes) -> bool:
    return line[-SEAL_LENGTH:] == _SEAL % crc32(line[:-SEAL_LENGTH])


def is_header(line: bytes) -> bool:
    return line.startswith(LINE_START + b'header"')


def starts_record(line: bytes) -> bool:
    return line.startswith(LINE_START) and not is_header(line) and not looks_like_header(line)


def is_readable(line: bytes) -> bool:
    try:
        decode_header(Path(), line) if is_header(line) else decode_record(line)
    except (Damaged, BadFile):
        return False
    return True


def legible_parts(remains: bytes, before: bytes, shape: type[T]) -> Iterator[T]:
    """Each value of this shape that can still be read in a damaged line, just after the pattern `before`."""
    import json  # only it can read a value with more text after it

    text, decoder = remains.decode(errors="replace"), json.JSONDecoder()
    for found in re.finditer(before.decode(), text):
        with suppress(*_UNREADABLE):
            part, _ = decoder.raw_decode(text, found.end())
            yield msgspec.json.decode(msgspec.json.encode(version_1.upgraded_part(part)), type=shape)


def _as_of_today(line: bytes) -> bytes:
    return line if line.endswith(_MARK, 0, -SEAL_LENGTH) else version_1.upgraded_line(line)


def decode_record(line: bytes) -> Entry | HeadMoved:
    if not is_whole(line):
        raise Damaged("this line is damaged: it does not match its checksum")
    try:
        record: Entry | HeadMoved = _record_decoder().decode(_as_of_today(line))
    except _UNREADABLE as error:
        raise Damaged(f"this line is not an entry ({error})") from error
    return record


def decode_header(path: Path, line: bytes) -> Header:
    line = line.removeprefix(BOM).strip()
    with suppress(*_UNREADABLE):
        refuse_if_newer(path, line)
        if is_whole(line):
            return msgspec.json.decode(_as_of_today(line), type=Header)
    if looks_like_header(line):
        raise DamagedJournal(
            path, "its header is damaged or edited. The file has not been changed.", "line 1"
        )
    raise BadFile(path, "this is not a fight's journal. The file has not been changed.", "line 1")


def refuse_if_newer(path: Path, header: bytes) -> None:
    with suppress(msgspec.DecodeError, ValueError, RecursionError):
        label = msgspec.json.decode(header, type=_Label)
        if label.format == FORMAT and label.version > VERSION:
            raise BadFile(
                path,
                f"this journal is from a newer tracker (format {label.version}; this one reads up to "
                f"{VERSION}). Upgrade the tracker. The file has not been changed.",
            )


def has_seal(content: bytes) -> bool:
    """Whether the end of any journal's line is in it."""
    return re.search(SEAL_PATTERN, content) is not None


def looks_like_header(start: bytes) -> bool:
    return FORMAT.encode() in start[:200]
