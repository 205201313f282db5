"""One line of a journal to and from bytes. Each ends in a checksum, so damage is never misread."""

from pathlib import Path
from zlib import crc32

import msgspec

from tracker.errors import BadFile
from tracker.model.entry import FORMAT, VERSION, Entry, Header, HeadMoved

_SEAL = b',"crc":"%08x"}'
_SEAL_LENGTH = len(_SEAL % 0)
_BOM = b"\xef\xbb\xbf"

_encode = msgspec.json.Encoder().encode
_decode_record = msgspec.json.Decoder(Entry | HeadMoved).decode


class _Label(msgspec.Struct):
    """The part of a header that every version has."""

    format: str
    version: int


class Damaged(Exception):
    """A line is not as it was written."""


def encode_line(record: Header | Entry | HeadMoved) -> bytes:
    body = _encode(record)[:-1]
    return body + _SEAL % crc32(body) + b"\n"


def is_whole(line: bytes) -> bool:
    return line[-_SEAL_LENGTH:] == _SEAL % crc32(line[:-_SEAL_LENGTH])


def decode_record(line: bytes) -> Entry | HeadMoved:
    if not is_whole(line):
        raise Damaged("this line is damaged: it does not match its checksum")
    try:
        record: Entry | HeadMoved = _decode_record(line)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise Damaged(f"this line is not an entry ({error})") from error
    return record


def decode_header(path: Path, line: bytes) -> Header:
    line = line.removeprefix(_BOM).strip()
    try:
        label = msgspec.json.decode(line, type=_Label)
        if label.format == FORMAT and label.version > VERSION:
            raise BadFile(
                path,
                f"this journal is from a newer tracker (format {label.version}; this one reads up to "
                f"{VERSION}). Upgrade the tracker. The file has not been changed.",
            )
        if is_whole(line):
            return msgspec.json.decode(line, type=Header)
    except (msgspec.DecodeError, ValueError, RecursionError):
        pass
    cause = "its header is damaged" if looks_like_header(line) else "this is not a fight's journal"
    raise BadFile(path, f"{cause}. The file has not been changed.", "line 1")


def looks_like_header(start: bytes) -> bool:
    return FORMAT.encode() in start[:200]
