"""The web server: the page behind its code, and one WebSocket for each browser."""

import asyncio
import gzip
import logging
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import cast
from urllib.parse import urlsplit

import msgspec
from aiohttp import WSMessage, WSMsgType, web

from tracker.errors import TrackerError
from tracker.remote.sockets import listening
from tracker.remote.web import addresses, control, messages
from tracker.remote.web.devices import CODE_LENGTH, Device, digest_of
from tracker.remote.web.outgoing import Copy, Scenery
from tracker.remote.web.table import Table

USUAL_PORT = 2021
MOST_BROWSERS = 40  # with the fight open
MOST_CONNECTIONS = 128  # of any kind
MOST_FROM_ONE_ADDRESS = 80  # a whole table may be behind one proxy
MAX_MESSAGE = 4096  # bytes
MESSAGES_A_SECOND, BURST = 5, 20
WRONG_CODE_PAUSE = 1.0  # seconds
OPENING_TIME = 10.0  # seconds for a connection to be answered, or to have said hello
HEARTBEAT = 20.0  # seconds

# Why a connection was closed. The page does not come back by itself after the first two.
DROPPED, NEW_CODE, FULL, MISBEHAVED = 4001, 4002, 4003, 4004

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "Server": "tracker",
}


class Browser:
    """One connection. It is sent the latest state when it is ready for more, so nothing queues up for it."""

    def __init__(self, socket: web.WebSocketResponse, device: Device) -> None:
        self.socket, self.device = socket, device
        self.behind = asyncio.Event()
        self.owed_a_pong = False
        self.closing: int | None = None
        self._allowance, self._heard = float(BURST), time.monotonic()

    def is_too_fast(self) -> bool:
        before, self._heard = self._heard, time.monotonic()
        self._allowance = min(BURST, self._allowance + (self._heard - before) * MESSAGES_A_SECOND) - 1
        return self._allowance < 0

    def dismiss(self, why: int) -> None:
        self.closing = why
        self.behind.set()


class _Gate(asyncio.Protocol):
    """Hands a connection on to aiohttp, which has no limits of its own on their number or their silence."""

    def __init__(self, admit: Callable[[asyncio.Transport], None]) -> None:
        self._admit = admit

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._admit(cast(asyncio.Transport, transport))


class WebServer:
    """`changed` is called after a browser has changed anything, and must lead to `publish`."""

    def __init__(
        self, table: Table, changed: Callable[[], None], report: Callable[[control.Report], object]
    ) -> None:
        self.table, self._changed, self._report = table, changed, report
        self.browsers: set[Browser] = set()
        self._files = {
            path.name: (_TYPES[path.suffix], path.read_bytes())
            for path in Path(__file__).with_name("page").iterdir()
            if path.suffix in _TYPES
        }
        self._http = web.Server(self._answer, access_log=None, logger=_silent(), keepalive_timeout=2)
        self._listeners: dict[str, asyncio.Server] = {}
        self._connections: dict[asyncio.Transport, str] = {}
        self._lasting: set[asyncio.BaseTransport | None] = set()
        self._shut_until: dict[str, float] = {}
        self._scenery: tuple[object, Scenery] | None = None
        self.link = self.address = ""

    async def listen(self, address: str, port: int | None) -> None:
        """In place of the last address, which goes on if this is refused. Loopback always stays."""
        remembered, address = self.table.remembered, addresses.chosen(address)
        if address not in self._listeners:
            socket = listening(address, port, remembered.port or USUAL_PORT)
            loop = asyncio.get_running_loop()
            self._listeners[address] = await loop.create_server(lambda: _Gate(self._admit), sock=socket)
        for old in self._listeners.keys() - {address, control.LOOPBACK}:
            self._listeners.pop(old).close()
        self.address, remembered.port = self._listeners[address].sockets[0].getsockname()[:2]
        for transport in self._connections:
            if transport.get_extra_info("sockname")[0] not in (self.address, control.LOOPBACK):
                transport.abort()
        self.renew_link()

    def renew_link(self) -> None:
        remembered = self.table.remembered
        self.link = addresses.link_to(self.address, remembered.port or 0, remembered.code)
        remembered.save()

    def close(self) -> None:
        for listener in self._listeners.values():
            listener.close()
        for transport in self._connections:
            transport.abort()

    def publish(self) -> None:
        for browser in self.browsers:
            browser.behind.set()

    def _admit(self, transport: asyncio.Transport) -> None:
        address = (transport.get_extra_info("peername") or ("",))[0]
        held = self._connections = {old: at for old, at in self._connections.items() if not old.is_closing()}
        if len(held) >= MOST_CONNECTIONS or list(held.values()).count(address) >= MOST_FROM_ONE_ADDRESS:
            transport.abort()
            return
        held[transport] = address
        loop = asyncio.get_running_loop()
        loop.call_later(OPENING_TIME, self._end_unless_lasting, transport)
        transport.set_protocol(handler := self._http())
        handler.connection_made(transport)

    def _end_unless_lasting(self, transport: asyncio.Transport) -> None:
        if transport not in self._lasting:
            transport.abort()

    async def _has_code(self, address: str, code: str) -> bool:
        """After a wrong one, that address waits, so that guessing in parallel gains nothing."""
        while (left := self._shut_until.get(address, 0) - time.monotonic()) > 0:
            await asyncio.sleep(left)
        if secrets.compare_digest(code.lower().encode(errors="replace"), self.table.remembered.code.encode()):
            return True
        now = time.monotonic()
        self._shut_until = {shut: until for shut, until in self._shut_until.items() if until > now}
        self._shut_until[address] = now + WRONG_CODE_PAUSE
        return False

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        code, slash, name = request.path[1:].partition("/")
        if len(code) != CODE_LENGTH or not await self._has_code(request.remote or "", code):
            # The header tells the page that this is not the 404 of a tunnel with nothing behind it.
            return _plain(404, "Nothing is here. Ask the GM for the link.", **{"X-Wrong-Code": "yes"})
        if request.method != "GET":
            return _plain(405, "", Allow="GET")
        if not slash:
            return _plain(302, "", Location=f"{code}/")
        if name == "live":
            return (
                await self._talk(request) if _is_our_page(request) else _plain(403, "Open the link itself.")
            )
        if (name or "index.html") not in self._files:
            return _plain(404, "Nothing is here.")
        kind, body = self._files[name or "index.html"]
        response = web.Response(body=body, content_type=kind, charset="utf-8", headers=_HEADERS)
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            response.body, response.headers["Content-Encoding"] = gzip.compress(body, mtime=0), "gzip"
        response.force_close()
        return response

    async def _talk(self, request: web.BaseRequest) -> web.StreamResponse:
        # Deflated for a browser that offers it: a change of form replaces a whole sheet.
        socket = web.WebSocketResponse(heartbeat=HEARTBEAT, max_msg_size=MAX_MESSAGE, timeout=2)
        code, transport = self.table.remembered.code, request.transport
        await socket.prepare(request)
        hello = _read(await socket.receive())
        if not isinstance(hello, messages.Hello):
            await socket.close(code=MISBEHAVED)
        elif code != self.table.remembered.code:
            await socket.close(code=NEW_CODE)
        elif (digest := digest_of(hello.token)) in self.table.remembered.dropped:
            await socket.close(code=DROPPED)
        elif len(self.browsers) >= MOST_BROWSERS:
            await socket.close(code=FULL)
        else:
            browser = Browser(socket, self.table.join(digest, request.remote or ""))
            self.browsers.add(browser)
            self._lasting.add(transport)
            sending = asyncio.create_task(self._send(browser))
            try:
                self._changed()
                await self._hear(browser)
            finally:
                sending.cancel()
                self.browsers.remove(browser)
                self._lasting.remove(transport)
                self.table.part(browser.device)
                self._changed()
                if transport:  # closing waits for ever for a phone that reads nothing
                    asyncio.get_running_loop().call_later(2, transport.abort)
        return socket

    async def _hear(self, browser: Browser) -> None:
        async for message in browser.socket:
            said = _read(message)
            if browser.closing or said is None or isinstance(said, messages.Hello) or browser.is_too_fast():
                await browser.socket.close(code=browser.closing or MISBEHAVED, drain=False)
            elif isinstance(said, messages.Ping):
                browser.owed_a_pong = True
                browser.behind.set()
            else:
                self.table.catch_up()  # so that it is judged by the fight as it stands
                try:
                    if isinstance(said, messages.Rolled):
                        self.table.rolled(browser.device, said)
                    else:
                        self.table.hear(browser.device, said)
                except TrackerError as error:
                    self._report(control.Notice(str(error)))
                self._changed()

    async def _send(self, browser: Browser) -> None:
        copy = Copy()
        with suppress(ConnectionError):
            while await browser.behind.wait() and not browser.closing:
                browser.behind.clear()
                scenery = self._scenery_now()
                message = copy.update(scenery.document_for(self.table, browser.device), scenery.log)
                if message or browser.owed_a_pong:
                    browser.owed_a_pong = False
                    await browser.socket.send_frame(message or b"{}", WSMsgType.TEXT)
            await asyncio.shield(browser.socket.close(code=browser.closing or MISBEHAVED, drain=False))

    def _scenery_now(self) -> Scenery:
        fight = self.table.fight
        moment = fight.feed, len(fight.session.timeline.records)
        if not self._scenery or (self._scenery[0] != moment and not fight.trouble):
            self._scenery = moment, Scenery(fight.feed)
        return self._scenery[1]


def _read(message: WSMessage) -> messages.Said | None:
    with suppress(msgspec.DecodeError):
        if message.type is WSMsgType.TEXT:
            return messages.decode(message.data)
    return None


def _is_our_page(request: web.BaseRequest) -> bool:
    """A browser says whose page opened a WebSocket, and that page cannot set these headers."""
    with suppress(ValueError):
        origin = urlsplit(request.headers.get("Origin", f"//{request.host}")).netloc
        return bool(origin) and origin in (request.host, request.headers.get("X-Forwarded-Host"))
    return False


def _plain(status: int, text: str, **headers: str) -> web.Response:
    response = web.Response(status=status, text=text, headers=_HEADERS | headers)
    response.force_close()
    return response


def _silent() -> logging.Logger:
    """aiohttp would print a traceback on the GM's terminal for each malformed request."""
    logger = logging.getLogger(__name__)
    logger.propagate = False
    logger.addHandler(logging.NullHandler())
    return logger
