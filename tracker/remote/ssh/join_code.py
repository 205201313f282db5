"""Who may come in, and how they know that it is the right door."""

import asyncio
import secrets
import time
from pathlib import Path

import asyncssh

from tracker.errors import BadFile
from tracker.files.atomic import write_atomically
from tracker.files.documents import read_bytes
from tracker.remote.codes import random_code

WRONG_CODE_PAUSE = 1.0  # seconds


class JoinCode:
    """Eight characters, nearly 40 bits. Letter case, spaces and the dash do not matter."""

    def __init__(self) -> None:
        self._secret = random_code(8)
        self.shown = f"{self._secret[:4]}-{self._secret[4:]}"
        self._queue = asyncio.Lock()
        self._shut_until = 0.0

    async def admits(self, typed: str) -> bool:
        """After a wrong code nobody's is looked at for a while, so parallel guesses gain nothing.

        The pause is a time and not a sleep, because hanging up cancels a sleep.
        """
        async with self._queue:
            await asyncio.sleep(self._shut_until - time.monotonic())
            letters = "".join(filter(str.isalnum, typed.lower()))
            if secrets.compare_digest(letters.encode(), self._secret.encode()):
                return True
            self._shut_until = time.monotonic() + WRONG_CODE_PAUSE
        await asyncio.sleep(WRONG_CODE_PAUSE)
        return False


def host_key(path: Path) -> asyncssh.SSHKey:
    """Made once and kept, so that the players' `ssh` knows this machine the next time."""
    if not path.exists():
        write_atomically(path, asyncssh.generate_private_key("ssh-ed25519").export_private_key(), 0o600)
    try:
        key = asyncssh.import_private_key(read_bytes(path))
        if path.stat().st_mode & 0o077:  # as after copying it from another machine
            path.chmod(0o600)
    except ValueError as error:
        raise BadFile(path, "is not a private key. Delete it, and a new one will be made.") from error
    except OSError as error:
        raise BadFile(path, f"others can read it, and that cannot be changed: {error.strerror}.") from error
    return key


def authorized_keys(path: Path) -> asyncssh.SSHAuthorizedKeys:
    try:
        return asyncssh.import_authorized_keys(read_bytes(path).decode("utf-8-sig", "replace"))
    except ValueError as error:
        raise BadFile(path, "is not a list of public keys. Put each player's .pub line in it.") from error
