"""The link's code and the devices that have a character, kept so that a restart needs no scanning."""

import hashlib
import secrets
from dataclasses import dataclass, field
from itertools import count

import msgspec

from tracker.config.folders import user_data
from tracker.errors import BadFile
from tracker.files.atomic import write_atomically
from tracker.files.documents import read_bytes
from tracker.remote.codes import random_code
from tracker.remote.web.control import LOOPBACK, Seat

CODE_LENGTH = 12  # characters, which is 59 bits
_numbers = count(1)


def new_code() -> str:
    return random_code(CODE_LENGTH)


def new_ticket() -> str:
    return secrets.token_hex(6)


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class Remembered(msgspec.Struct):
    code: str = msgspec.field(default_factory=new_code)
    port: int | None = None
    address: str = LOOPBACK  # the last that the GM chose in the app
    seats: dict[str, Seat] = {}  # by the digest of the device's token
    dropped: list[str] = []

    @classmethod
    def load(cls) -> "Remembered":
        path = user_data("phones.json")
        try:
            found = msgspec.json.decode(read_bytes(path), type=cls) if path.exists() else cls()
        except msgspec.DecodeError as error:
            raise BadFile(path, "is damaged. Delete it, and the players can scan a new link.") from error
        if len(found.code) != CODE_LENGTH:
            found.code = new_code()
        return found

    def save(self) -> None:
        write_atomically(user_data("phones.json"), msgspec.json.encode(self), 0o600)


@dataclass(eq=False)
class Device:
    """A browser, over however many connections."""

    digest: str
    number: int = field(default_factory=lambda: next(_numbers))
    address: str = ""
    connections: int = 0
    has_ended_turn: bool = False  # though the players' clock may yet have to show it
    ticket: str = field(default_factory=new_ticket)
    told: tuple[int, str] = (0, "")  # counted, so that the same words can be said twice

    def tell(self, text: str) -> None:
        self.told = self.told[0] + 1, text
