"""Working a line's lost bytes out from its CRC-32.

The CRC's register can be run forward from the start of a line, and backward from the checksum. Where the
two differ by no more than a few bytes, those are the bytes that belong there.
"""

import re
from array import array
from collections.abc import Iterator
from zlib import crc32

# Each place tried has a chance of 1 in 8 million to fit by accident, so a longer line is not searched.
MAX_SEARCHED = 256 * 2**10  # bytes

_ONES = 0xFFFFFFFF
_TABLE = [crc32(bytes([byte]), _ONES) ^ _ONES for byte in range(256)]
_BACK = {value >> 24: (value << 8 & _ONES) | byte for byte, value in enumerate(_TABLE)}
_NEVER_WRITTEN = re.compile(rb"[\x00-\x1f]+")  # JSON escapes these


def _step_back(register: int) -> int:
    return (register << 8 & _ONES) ^ _BACK[register >> 24]


def corrections(body: bytes, checksum: int) -> Iterator[bytes]:
    """What has this checksum, and differs from `body` by one byte or by up to four that were blanked."""
    if len(body) > MAX_SEARCHED:
        return
    needed = array("L", [checksum ^ _ONES])  # before each byte, for the rest to give the checksum
    for byte in reversed(body):
        needed.append(_step_back(needed[-1]) ^ byte)
    needed.reverse()
    if (blank := _NEVER_WRITTEN.search(body)) and (size := len(blank[0])) <= 4:
        register = needed[blank.end()]
        for _ in range(size):
            register = _step_back(register)
        missing = register ^ crc32(body[: blank.start()]) ^ _ONES
        if missing < 256**size:
            yield body[: blank.start()] + missing.to_bytes(size, "little") + body[blank.end() :]
    register = _ONES
    for at in range(len(body) + 1):
        if (dropped := _step_back(needed[at]) ^ register) < 256:
            yield body[:at] + bytes([dropped]) + body[at:]
        if at < len(body):
            if (flipped := needed[at] ^ register) < 256:
                yield body[:at] + bytes([body[at] ^ flipped]) + body[at + 1 :]
            if needed[at + 1] == register:
                yield body[:at] + body[at + 1 :]
            register = _TABLE[(register ^ body[at]) & 255] ^ register >> 8
