"""The server as the GM runs it: it follows the journal, takes the GM's orders, and reports what waits."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tracker.config.folders import phones_door
from tracker.errors import Refused, TrackerError
from tracker.files.atomic import write_atomically
from tracker.remote.web import addresses, control
from tracker.remote.web.devices import Device, Remembered, new_code
from tracker.remote.web.fight import ServedFight
from tracker.remote.web.server import DROPPED, NEW_CODE, OPENING_TIME, WebServer
from tracker.remote.web.table import Table
from tracker.session import Session

# Seconds between looks at the journal, with browsers and without. Sooner would vie with the GM's own frame.
POLL, IDLE_POLL = 0.04, 0.25

Listener = Callable[[control.Report], object]


class Host:
    def __init__(self, session: Session, stop: asyncio.Event) -> None:
        self.listeners: list[Listener] = []
        self.table = Table(ServedFight(session).latest(), Remembered.load(), self.report)
        self.web = WebServer(self.table, self.changed, self.report)
        self.status, self.door, self._stop = control.Status(), control.Door(0, "", "", ""), stop
        self._busy_app: object = None
        self._apps: set[asyncio.StreamWriter] = set()

    def report(self, report: control.Report) -> None:
        for listener in self.listeners:
            listener(report)

    def changed(self) -> None:
        self.table.settle()
        self.web.publish()
        if (status := self.table.status(self.web.link, self.web.address)) != self.status:
            self.status = status
            self.report(status)
        if self.door.journal != status.journal:
            self.door = replace(self.door, journal=status.journal)
            write_atomically(phones_door(), msgspec.json.encode(self.door), 0o600)

    @asynccontextmanager
    async def serving(self, address: str, port: int | None) -> AsyncIterator[None]:
        await self.web.listen(address, port)
        orders = await asyncio.start_server(self._attend, control.LOOPBACK, 0, limit=control.MAX_LINE)
        port = orders.sockets[0].getsockname()[1]
        self.door = control.Door(port, key=secrets.token_hex(16), reply=secrets.token_hex(16), journal="")
        self.changed()
        following = asyncio.create_task(self._follow())
        following.add_done_callback(lambda _: self._stop.set())
        try:
            yield
        finally:
            following.cancel()
            orders.close()
            self.web.close()
            for app in self._apps:
                app.close()
            with suppress(OSError):
                if phones_door().read_bytes() == msgspec.json.encode(self.door):  # and not a later server's
                    phones_door().unlink()
            with suppress(asyncio.CancelledError):
                await following

    async def listen_as_last_chosen(self) -> None:
        """Only while this machine has that very address, so that another network starts shut."""
        if (address := self.table.remembered.address) in addresses.local_addresses():
            await self.obey(control.Listen(address))

    async def _follow(self) -> None:
        while True:
            await asyncio.sleep(POLL if self.web.browsers else IDLE_POLL)
            if self.table.catch_up():
                self.changed()

    async def _attend(self, orders: asyncio.StreamReader, app: asyncio.StreamWriter) -> None:
        def listener(report: control.Report) -> None:
            app.write(msgspec.json.encode(report) + b"\n")

        self._apps.add(app)
        with suppress(OSError, ValueError, msgspec.DecodeError):
            key = await asyncio.wait_for(orders.readline(), OPENING_TIME)
            if secrets.compare_digest(key.strip(), self.door.key.encode()):
                app.write(f"{self.door.reply}\n".encode())
                self.listeners.append(listener)
                listener(self.status)
                async for line in orders:
                    order = msgspec.json.decode(line, type=control.Order)
                    if isinstance(order, control.Busy):
                        self._busy_app = app
                    await self.obey(order)
        self._apps.remove(app)
        app.close()
        if listener in self.listeners:
            self.listeners.remove(listener)
        if self._busy_app is app:
            await self.obey(control.Busy())

    async def obey(self, order: control.Order) -> None:
        self.table.catch_up()  # an order is about the fight as the GM has just left it
        try:
            await self._carry_out(order)
        except TrackerError as error:
            self.report(control.Notice(str(error)))
        self.changed()

    async def _carry_out(self, order: control.Order) -> None:
        table = self.table
        match order:
            case control.Show(journal) if Path(journal) != table.fight.path:
                table.show(ServedFight(Session.resume(Path(journal))))
            case control.Listen(address):
                await self.web.listen(address, None)
                table.remembered.address = self.web.address
                table.remembered.save()
            case control.Decide(number, verdict):
                table.decide(number, verdict)
            case control.Trust(number, trusted):
                table.trust(self._device(number), trusted)
            case control.Drop(number):
                self._drop(self._device(number))
            case control.NewCode():
                table.remembered.code = new_code()
                table.proposals = [proposal for proposal in table.proposals if proposal.accepted]
                for browser in self.web.browsers:
                    browser.dismiss(NEW_CODE)
                table.remembered.dropped.clear()
                self.web.renew_link()
            case control.Busy():
                table.busy = order
            case control.Answer():
                table.answer_for_them(order)
            case control.Stop():
                self._stop.set()

    def _device(self, number: int) -> Device:
        for device in self.table.devices.values():
            if device.number == number:
                return device
        raise Refused("That device has gone.")

    def _drop(self, device: Device) -> None:
        self.table.remembered.dropped.append(device.digest)
        for browser in self.web.browsers:
            if browser.device is device:
                browser.dismiss(DROPPED)
        self.table.unseat(device)
        self.table.remembered.save()
