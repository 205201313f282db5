"""Serving the players' screen from inside the app.

The server is a `tracker serve` process, so nothing that it does delays a key. It ends when its stdin
closes, which happens however the app ends.
"""

import asyncio
import json
import re
import shlex
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Thread
from weakref import WeakKeyDictionary

import msgspec
from textual.binding import Binding

from tracker.errors import Refused
from tracker.remote.process import start_server
from tracker.ui.base_app import BaseApp
from tracker.ui.dialogs.base import Hint
from tracker.ui.dialogs.line import LineDialog
from tracker.ui.dialogs.reader import Reader
from tracker.ui.rows import Row
from tracker.ui.screens.base import TrackerScreen
from tracker.ui.screens.fight.controls import FightControls

_PLACE = re.compile(r"(?:\[(?P<six>[^]]+)\]|(?P<name>[^:\s]*))(?::(?P<port>[0-9]{1,5}))?")


class _Status(msgspec.Struct):
    command: str = ""  # empty until it listens
    code: str = ""
    fingerprint: str = ""
    local: bool = True
    watching: int = 0


class Host:
    """The server's process, and what it has last said."""

    def __init__(self, app: BaseApp, journal: Path, options: list[str]) -> None:
        self.journal, self.status = journal, _Status()
        self._app, self._complaint = app, ""
        self.process = start_server(journal, *options)
        Thread(target=self._listen, args=(asyncio.get_running_loop(),), daemon=True).start()

    def show(self, journal: Path) -> None:
        assert self.process.stdin
        with suppress(OSError):  # it has ended, which `_ended` reports
            self.process.stdin.write(f"{json.dumps(str(journal))}\n".encode())
            self.process.stdin.flush()
        self.journal = journal

    def stop(self) -> None:
        assert self.process.stdin
        del HOSTS[self._app]
        with suppress(OSError):
            self.process.stdin.close()

    def _listen(self, loop: asyncio.AbstractEventLoop) -> None:
        assert self.process.stdout
        with self.process.stdout as lines, suppress(RuntimeError):  # the app has ended
            for line in lines:
                loop.call_soon_threadsafe(self._heard, line)
            self.process.wait()
            loop.call_soon_threadsafe(self._ended)

    def _heard(self, line: bytes) -> None:
        try:
            self.status = msgspec.structs.replace(self.status, **msgspec.json.decode(line, type=dict))
        except msgspec.DecodeError:
            self._complaint = line.decode(errors="replace").strip()
        self._app.repaint()

    def _ended(self) -> None:
        if HOSTS.get(self._app) is self:
            self.stop()
            if isinstance(self._app.screen, _Invitation):
                self._app.close_dialog()
            self._app.notices.append(f"The players' screen is not being served. {self._complaint}")
            self._app.repaint()


HOSTS: WeakKeyDictionary[BaseApp, Host] = WeakKeyDictionary()


def share(screen: FightControls) -> None:
    """Start serving, or show the join line again. Players who watch another fight are brought to this."""
    if host := HOSTS.get(screen.tracker):
        if (journal := _stored(screen)) != host.journal:
            host.show(journal)
            screen.say("The players now see this fight.")
        screen.open(_Invitation(screen, host))
        return
    example = "this machine only; or 0.0.0.0 for all, or ADDRESS:PORT"
    screen.open(
        LineDialog(
            "Players connect to:",
            partial(_start, screen),
            example=example,
            preview=_preview,
            verb="start serving",
        )
    )


def stop(screen: TrackerScreen) -> None:
    if not (host := HOSTS.get(screen.tracker)):
        raise Refused("The players' screen is not being served.")
    host.stop()
    screen.say("The players' screen is no longer served.")


def _stored(screen: FightControls) -> Path:
    screen.session.store()
    return screen.session.journal.path.absolute()


def _place(text: str) -> tuple[str, str]:
    """The address and the port, either of which may be empty."""
    if found := _PLACE.fullmatch(f":{text}" if text.isdigit() else text):
        if int(found["port"] or 0) > 65535:
            raise Refused("A port is a number up to 65535.")
        return found["six"] or found["name"], found["port"] or ""
    if text.count(":") > 1 and " " not in text:
        return text, ""
    raise Refused("Type an address of this machine, such as 0.0.0.0 or 192.168.1.20:2020.")


def _preview(text: str) -> str:
    address, _ = _place(text)
    reach = "this machine" if address in ("0.0.0.0", "::") else address
    who = f"Whoever can reach {reach}" if address else "Only someone on this machine"
    return f"{who} can watch, with the join code."


def _start(screen: FightControls, text: str) -> None:
    options = [
        f"--{name}={value}" for name, value in zip(("address", "port"), _place(text), strict=True) if value
    ]
    host = HOSTS[screen.tracker] = Host(screen.tracker, _stored(screen), options)
    screen.open(_Invitation(screen, host))


class _Invitation(Reader):
    BINDINGS = [Binding("c", "copy", priority=True), Binding("x", "stop", priority=True)]

    def __init__(self, screen: TrackerScreen, host: Host) -> None:
        super().__init__("The players' screen", lambda width: self._rows(), widest=76)
        self._origin, self._host = screen, host

    def hints(self) -> list[Hint]:
        return [("c", "copy"), ("x", "stop serving")]

    def redraw(self) -> None:
        self.reword()
        super().redraw()

    def action_copy(self) -> None:
        self.finish(self._copy)

    def action_stop(self) -> None:
        self.finish(partial(stop, self._origin))

    def _copy(self) -> None:
        status = self._host.status
        if not status.command:
            raise Refused("The server is still starting.")
        lines = status.command, f"Join code: {status.code}", f"Host key: {status.fingerprint}"
        self.app.copy_to_clipboard("\n".join(lines))
        self._origin.say("Copied, if your terminal lets programs do that.")

    def _rows(self) -> list[Row]:
        status = self._host.status
        rows: list[Row] = [(("Starting…", "dim"),)]
        if status.command:
            rows = [
                (("Players paste  ", "dim"), (status.command, "strong")),
                (("Join code      ", "dim"), (status.code, "strong")),
                (("Host key       ", "dim"), (status.fingerprint, "plain")),
                (("Only this machine can reach it." * status.local, "warning"),),
                (("For a second monitor here:", "dim"),),
                ((f"tracker watch {shlex.quote(str(self._host.journal))}", "plain"),),
            ]
        watching = f"{status.watching} watching. " * bool(status.command)
        return [*rows, (), ((watching, "strong"), ("Serving goes on until you stop it or quit.", "dim"))]
