"""The SSH server. Whatever is not allowed here is refused, which is asyncssh's way with forwarding."""

import asyncio
import ipaddress
import os
import socket
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import asyncssh

from tracker.config.folders import user_data
from tracker.remote.sockets import listening
from tracker.remote.ssh.join_code import JoinCode, authorized_keys, host_key
from tracker.remote.ssh.viewer import Viewer

LOOPBACK = "127.0.0.1"
USUAL_PORT = 2020
MOST_VIEWERS = 16
MOST_LOGINS = 24  # under way at once
MOST_LOGINS_FROM_ONE_ADDRESS = 12  # a whole table may be behind one router
MOST_WRONG_CODES = 3  # on one connection
LOGIN_TIME = 90  # seconds
_SESSION_TIME = 10  # seconds from logging in to asking for the screen
_KEEPALIVE = 30  # seconds; four unanswered end the connection
_PARTING_TIME = 1  # seconds for the last words to reach the players


@dataclass
class Table:
    """What the connections share. `report` is given a sentence for the GM, and must not block."""

    journal: Path
    report: Callable[[str], object]
    code: JoinCode = field(default_factory=JoinCode)
    seated: "set[_Guest]" = field(default_factory=set)

    @property
    def watching(self) -> int:
        return sum(guest.is_watching for guest in self.seated)


@dataclass(frozen=True)
class Invitation:
    command: str
    code: str
    fingerprint: str
    local: bool  # only this machine can reach it


class _Guest(asyncssh.SSHServer):
    """One connection, which gets one session."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._wrong_codes = 0
        self.viewer: Viewer | None = None
        self.is_watching = False

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self.connection = conn
        self._address = (conn.get_extra_info("peername") or ("somewhere",))[0]

    def password_auth_supported(self) -> bool:
        """For the clients on phones that cannot show a question."""
        return True

    def kbdint_auth_supported(self) -> bool:
        return True

    def get_kbdint_challenge(
        self, username: str, lang: str, submethods: str
    ) -> tuple[str, str, str, list[tuple[str, bool]]]:
        return "", "", "", [("Join code: ", True)]

    async def validate_kbdint_response(self, username: str, responses: Sequence[str]) -> bool:
        return await self.validate_password(username, "".join(responses))

    async def validate_password(self, username: str, password: str) -> bool:
        if await self._table.code.admits(password):
            return True
        self._table.report(f"A wrong code came from {self._address}.")
        self._wrong_codes += 1
        if self._wrong_codes >= MOST_WRONG_CODES:
            raise asyncssh.PermissionDenied("That is not the join code. Ask the GM for it.")
        return False

    def auth_completed(self) -> None:
        if len(self._table.seated) >= MOST_VIEWERS:
            why = f"The table is full: the limit is {MOST_VIEWERS} viewers."
            self.connection.disconnect(asyncssh.DISC_TOO_MANY_CONNECTIONS, why)
            self._table.report(why)
            return
        self._table.seated.add(self)
        asyncio.get_running_loop().call_later(_SESSION_TIME, self._close_if_unused)

    def _close_if_unused(self) -> None:
        if not self.is_watching:
            self.connection.close()

    def session_requested(self) -> Viewer | bool:
        if self.viewer or self not in self._table.seated:
            return False
        self.viewer = Viewer(self._table.journal, self._joined, self._left)
        return self.viewer

    def _joined(self) -> None:
        self.is_watching = True
        self._table.report(f"A player joined from {self._address}: {self._table.watching} watching.")

    def _left(self) -> None:
        if self.is_watching:
            self.is_watching = False
            self._table.report(f"A player at {self._address} left: {self._table.watching} watching.")
        # `ssh` hangs up by itself, and complains if the server is first.
        asyncio.get_running_loop().call_later(_PARTING_TIME, self.connection.close)

    def connection_lost(self, exc: Exception | None) -> None:
        self._table.seated.discard(self)


@asynccontextmanager
async def serving(
    table: Table, address: str = LOOPBACK, port: int | None = None, keys: Path | None = None
) -> AsyncIterator[Invitation]:
    """Without a `port` it takes the usual one, or any free one if that is in use."""
    key = host_key(user_data("ssh_host_key"))
    known = authorized_keys(keys) if keys else None
    listener = listening(address, port, USUAL_PORT)
    bound, port = listener.getsockname()[:2]
    acceptor = await asyncssh.listen(
        sock=listener,
        config=None,
        server_factory=lambda: _Guest(table),
        server_host_keys=[key],
        authorized_client_keys=known,
        gss_host=None,
        x509_trusted_certs=None,
        agent_forwarding=False,
        x11_forwarding=False,
        accept_env=None,
        line_editor=False,
        encoding=None,
        max_startups=MOST_LOGINS,
        per_source_max_startups=MOST_LOGINS_FROM_ONE_ADDRESS,
        max_auth_tries=24,  # each key in a player's agent counts as one
        login_timeout=LOGIN_TIME,
        keepalive_interval=_KEEPALIVE,
        keepalive_count_max=4,
    )
    try:
        local = ipaddress.ip_address(bound).is_loopback
        yield Invitation(join_line(address, bound, port), table.code.shown, key.get_fingerprint(), local)
    finally:
        acceptor.close()
        await _dismiss(list(table.seated))


async def _dismiss(guests: list[_Guest]) -> None:
    for guest in guests:
        if guest.viewer and guest.is_watching:
            guest.viewer.dismiss("The GM has stopped sharing the fight.")
    with suppress(TimeoutError):
        async with asyncio.timeout(_PARTING_TIME):
            await asyncio.gather(*(guest.connection.wait_closed() for guest in guests))
    for guest in guests:
        guest.connection.abort()


def join_line(named: str, bound: str, port: int) -> str:
    """On every address, it gives the one by which the GM came in over SSH, or else the machine's name."""
    if ipaddress.ip_address(bound).is_unspecified:
        came_by = os.environ.get("SSH_CONNECTION", "").split()[2:3]
        named = next(
            (address for address in came_by if (":" in address) == (":" in bound)), socket.gethostname()
        )
    return f"ssh -p {port} player@{named}"
