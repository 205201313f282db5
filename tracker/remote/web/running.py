"""`tracker serve --web`, on a terminal of its own or started by the app."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

import click
import msgspec

from tracker.errors import Refused
from tracker.remote.process import Reports, stop_on_signals
from tracker.remote.web import control
from tracker.remote.web.hosting import Host
from tracker.remote.web.qr import qr_rows
from tracker.session import Session
from tracker.text import printable

_HELP = """Answer the players in the app, or type one of these here:
  y, t, n   accept; accept and trust; decline
  roll      roll for whoever is missing
  who       list the devices
  drop N    drop one
  code      change the link's code
Ctrl+C stops serving."""


async def serve_for_app(session: Session, address: str, port: int | None) -> None:
    """It prints its door, and ends with its stdin, which closes however the app ends."""
    stop = stop_on_signals()
    host = Host(session, stop)
    async with host.serving(address, port):
        await host.listen_as_last_chosen()
        click.echo(msgspec.json.encode(host.door))
        if sys.platform != "win32":
            os.nice(5)  # on a busy machine, the GM's key comes first
        _read_lines(lambda line: None, stop.set)
        await stop.wait()


async def serve_in_terminal(session: Session, address: str, port: int | None) -> None:
    stop = stop_on_signals()
    host = Host(session, stop)
    async with host.serving(address, port):
        console = _Console(host)
        click.echo(_invitation(host.status))
        click.echo(printable(f"Showing: {host.status.journal}"))
        if host.status.is_local:
            click.echo("Only this machine can reach it. To let phones in, add --address lan")
        click.echo(_HELP)
        host.listeners.append(console.hear)
        if hasattr(signal, "SIGTTIN"):  # or reading the terminal would stop a server in the background
            signal.signal(signal.SIGTTIN, signal.SIG_IGN)
        _read_lines(console.lines.put_nowait, lambda: None)
        obeying = asyncio.create_task(console.obey())
        await stop.wait()
        obeying.cancel()


def _invitation(status: control.Status) -> str:
    drawn = not status.is_local and sys.stdout.isatty() and sys.stdout.encoding.lower() == "utf-8"
    rows = [click.style(row, fg=16, bg=231) for row in qr_rows(status.link)] if drawn else []
    return "\n".join([*rows, status.link])


def _read_lines(take: Callable[[str], object], at_the_end: Callable[[], object]) -> None:
    loop = asyncio.get_running_loop()

    def read() -> None:
        with suppress(RuntimeError):  # the server has ended
            with suppress(OSError), os.fdopen(os.dup(0), "rb", buffering=0) as lines:
                for line in lines:
                    loop.call_soon_threadsafe(take, line.decode(errors="replace"))
            loop.call_soon_threadsafe(at_the_end)

    Thread(target=read, daemon=True).start()


class _Console:
    """For a GM who runs the fight in plain mode, or has not opened the app."""

    def __init__(self, host: Host) -> None:
        self._host, self._last, self._reports = host, host.status, Reports()
        self.lines: asyncio.Queue[str] = asyncio.Queue()

    def hear(self, report: control.Report) -> None:
        if isinstance(report, control.Notice):
            self._say(report.text)
        elif isinstance(report, control.Status):
            last, self._last = self._last, report
            if report.link != last.link:
                self._reports.add(_invitation(report))
            if report.waiting and report.waiting[:1] != last.waiting[:1]:
                self._say(f"{report.waiting[0].sentence} [y, t, n]")
            if report.rolls != last.rolls and report.missing:
                self._say(f"{report.missing} [roll]")

    async def obey(self) -> None:
        """One line after another, as each is about what the last has left."""
        while True:
            try:
                if order := self._order((await self.lines.get()).lower().split()):
                    await self._host.obey(order)
            except Refused as refusal:
                self._say(str(refusal))

    def _order(self, words: list[str]) -> control.Order | None:
        match words:
            case ["y" | "t" | "n" as word]:
                if not self._last.waiting:
                    raise Refused("Nobody is waiting.")
                verdict: control.Verdict = "accept" if word == "y" else "trust" if word == "t" else "decline"
                return control.Decide(self._last.waiting[0].id, verdict)
            case ["roll"]:
                return control.Answer()
            case ["code"]:
                return control.NewCode()
            case ["drop", number] if number.isdecimal() and len(number) < 10:
                return control.Drop(int(number))
            case ["who"]:
                for player in self._last.players:
                    self._say(f"{player.device}: {player.title} ({player.standing})")
            case [_, *_]:
                self._reports.add(_HELP)
        return None

    def _say(self, text: str) -> None:
        self._reports.add(printable(text))
