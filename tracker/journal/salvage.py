"""Finding the lines in a damaged journal's bytes, and mending those that their checksums can prove."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from tracker.journal import codec
from tracker.journal.checksums import corrections

_LINE_ENDS = re.compile(rb"[\r\n]+")
_BOUNDARY = re.compile(b"(?=%s)|(?<=%s)" % (re.escape(codec.LINE_START), codec.SEAL_PATTERN))
_SLACK = 4  # bytes of a seal that may be damaged. At least four digits are left to vouch for the line


class Piece(NamedTuple):
    """What was once a line, or else a stretch of bytes that cannot be trusted."""

    line: int  # where it starts in the file
    content: bytes
    whole: bool = True
    mended: bool = False


def pieces_of(content: bytes) -> Iterator[Piece]:
    stretch: list[bytes] = []
    number = 0
    for number, line in enumerate(BytesIO(content.removeprefix(codec.BOM)), 1):
        if codec.is_whole(stripped := line.strip()):
            yield from _search(b"".join(stretch), number - len(stretch))
            stretch.clear()
            yield Piece(number, stripped)
        else:
            stretch.append(line)
    yield from _search(b"".join(stretch), number + 1 - len(stretch))


def _search(stretch: bytes, number: int) -> Iterator[Piece]:
    """Line ends may have been lost or added, so lines are known by how they start and end."""
    for part in _BOUNDARY.split(stretch):
        if content := part.strip():
            first = number + part.count(b"\n", 0, len(part) - len(part.lstrip()))
            line = _mend(part.strip(b"\r\n"))
            yield Piece(first, line or content, whole=bool(line), mended=bool(line))
            if line and (beyond := content[len(line) + _SLACK :]).endswith(b"\0"):
                yield Piece(first, beyond, whole=False)  # the zeros that began in its seal hide later lines
        number += part.count(b"\n")


def _mend(part: bytes) -> bytes | None:
    joined = _LINE_ENDS.sub(b"", part).strip()
    if codec.is_whole(joined):
        return joined
    if line := _with_new_seal(joined):
        return line
    for damaged in dict.fromkeys([part, joined]):
        if sealed := codec.unseal(_with_line_start(damaged)):
            lines = {codec.seal(body) for body in corrections(*sealed)}
            if len(readable := list(filter(codec.is_readable, lines))) == 1:
                return readable[0]
    return None


def _with_line_start(part: bytes) -> bytes:
    """Every line starts alike, so damage there needs no searching."""
    size = len(codec.LINE_START)
    return (
        codec.LINE_START + part[size:] if part.startswith(b"\0") and part[size : size + 1].isalpha() else part
    )


def _shared_start(one: bytes, other: bytes) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _with_new_seal(part: bytes) -> bytes | None:
    """The line, if only its seal is damaged and what is left of the seal agrees with it."""
    ending = len(part.rstrip(b"\0"))
    for end in range(max(ending - codec.SEAL_LENGTH - _SLACK, 1), ending - codec.SEAL_LENGTH + _SLACK + 3):
        line = codec.seal(part[:end])
        right, found = line[end:], part[end:ending]
        # By its two ends if bytes were lost or added, and else byte for byte.
        ends = _shared_start(right, found) + _shared_start(right[::-1], found[::-1])
        agreeing = max(ends, sum(map(eq, right, found)))
        if agreeing >= codec.SEAL_LENGTH - _SLACK and codec.is_readable(line):
            return line
    return None
