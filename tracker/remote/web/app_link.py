"""The app's end of the line to the server, which is a process of its own so that it never delays a key."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

import msgspec

from tracker.config.folders import phones_door
from tracker.errors import Refused
from tracker.model.commands import NextTurn
from tracker.model.requests import Request, Undo
from tracker.remote.process import start_server
from tracker.remote.web import control
from tracker.remote.web.fight import real_path
from tracker.session import Session
from tracker.wording.players.feed import PlayersFeed

_PATIENCE = 5.0  # seconds for a server that is running to answer
_REACTION_TIME = 1.0  # seconds in which the GM cannot have taken in what a phone did
_REPORTS = msgspec.json.Decoder[control.Report](control.Report)


def running_server() -> control.Door | None:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(phones_door().read_bytes(), type=control.Door)
    return None


class AppLink:
    """Joins the server that is running, or if it `may_start`, starts one that ends with the app.

    `heard` is given each report, and `ended` is told why there is no server any more.
    """

    def __init__(
        self,
        session: Session,
        heard: Callable[[control.Report], object],
        ended: Callable[[str], object],
        *,
        may_start: bool,
    ) -> None:
        self.status = control.Status()
        self.accepting: tuple[control.Waiting, int] | None = None  # with how many entries there were
        self._heard, self._ended = heard, ended
        self._answered: set[int] = set()  # requests that the server may not yet have struck off
        self._busy, self._unsent = control.Busy(), list[bytes]()
        self._server: asyncio.StreamWriter | None = None
        self._shown: Session | None = None
        self._feed: tuple[Session, PlayersFeed] | None = None
        self._journal, self._news_until = "", 0.0
        self.show(session)
        self._talking = asyncio.create_task(self._talk(may_start))

    def send(self, order: control.Order) -> None:
        line = msgspec.json.encode(order) + b"\n"
        if self._server:
            self._server.write(line)
        else:
            self._unsent.append(line)

    def stop(self) -> None:
        self.send(control.Stop())
        self._talking.cancel()

    def show(self, session: Session) -> None:
        session.store()
        self._shown, self._journal = session, str(real_path(session))
        self.send(control.Show(self._journal))

    def shows(self, session: Session) -> bool:
        if session is not self._shown and str(real_path(session)) == self._journal:
            self._shown = session
        return session is self._shown

    def be_busy(self, busy: control.Busy) -> None:
        if busy != self._busy:
            self._busy = busy
            self.send(busy)

    def feed_of(self, session: Session) -> PlayersFeed:
        if not self._feed or self._feed[0] is not session:
            self._feed = session, PlayersFeed(session.timeline)
        return self._feed[1]

    def waiting(self, session: Session) -> list[control.Waiting]:
        """As the fight stands here, which may be ahead of what the server has seen."""
        if not (self.status.waiting and self.shows(session) and self.status.journal == self._journal):
            return []
        if self.accepting:
            accepted, entries = self.accepting
            latest = session.timeline.entries.get(entries + 1)
            if latest and accepted.request:
                self.accepting = None
                if (latest.command, latest.by) == (accepted.request.command, accepted.request.by):
                    self.decide(accepted, "done")
        now = session.state.round, session.state.turn
        return [
            waiting
            for waiting in self.status.waiting
            if waiting.id not in self._answered and waiting.turn in (None, now)
        ]

    def refuse_if_overtaken(self, session: Session, request: Request) -> None:
        """Once, or the GM and a trusted player could both end a turn, and undo take the wrong entry."""
        line = session.timeline.line
        latest = line[-1] if line and time.monotonic() < self._news_until else None
        if not (latest and latest.by):
            return
        both_pass = isinstance(request.command, NextTurn) and isinstance(latest.command, NextTurn)
        if both_pass or isinstance(request.command, Undo):
            self._news_until = 0.0
            deed = "ended that turn" if both_pass else "acted"
            raise Refused(f"{latest.by} has just {deed}. If you still mean it, do it again.")

    def decide(self, waiting: control.Waiting, verdict: control.Verdict) -> None:
        self._answered.add(waiting.id)
        self.send(control.Decide(waiting.id, verdict))

    async def _talk(self, may_start: bool) -> None:
        if (door := running_server()) and await self._attend(door):
            self._ended("Its server has stopped.")
            return
        with suppress(OSError):
            if door == running_server():  # its server was killed
                phones_door().unlink()
        try:
            self._ended(await self._run_server() if may_start else "")
        except Refused as refusal:
            self._ended(str(refusal))

    async def _run_server(self) -> str:
        """Until it ends. Returns its last words."""
        process = start_server(self._journal, "--web")
        assert process.stdin and process.stdout
        with process.stdin:  # the server ends when this closes, which it does however the app ends
            said = await asyncio.to_thread(process.stdout.readline)
            with suppress(msgspec.DecodeError):
                door, said = msgspec.json.decode(said, type=control.Door), b""
                await self._attend(door)
        said += await asyncio.to_thread(process.stdout.read)
        await asyncio.to_thread(process.wait)
        return said.decode(errors="replace").strip().rpartition("\n")[2] or "Its server has stopped."

    async def _attend(self, door: control.Door) -> bool:
        """Until the server ends. False if it was not there."""
        with suppress(OSError, ValueError, msgspec.DecodeError):
            reports, server = await asyncio.open_connection(
                control.LOOPBACK, door.port, limit=control.MAX_LINE
            )
            try:
                server.write(f"{door.key}\n".encode())
                if await asyncio.wait_for(reports.readline(), _PATIENCE) != f"{door.reply}\n".encode():
                    return False
                self._server = server
                server.writelines(self._unsent)
                async for line in reports:
                    if isinstance(report := _REPORTS.decode(line), control.Status):
                        if report.journal != self.status.journal and self.status.journal == self._journal:
                            self._shown, self._journal = None, report.journal  # it has moved on by itself
                        if self.status.link and report.submitted > self.status.submitted:
                            self._news_until = time.monotonic() + _REACTION_TIME
                        self.status = report
                    self._heard(report)
            finally:
                server.close()
        return self._server is not None
