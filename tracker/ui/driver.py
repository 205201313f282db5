"""Textual's Unix driver, made to survive stray bytes and a terminal that goes away."""

import asyncio
import os
import re
import select
import signal
from codecs import getincrementaldecoder
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any, cast

from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver
from textual.events import Key
from textual.message import Message

HUNG_UP = 128 + signal.SIGHUP
_GRACE = 2  # seconds to leave in good order, after which a stuck terminal is not waited for
_QUIET = 0.04  # seconds after which an ESC with nothing behind it is the Escape key
_PASTE, _PASTED = "\x1b[200~", "\x1b[201~"
_PIECES = re.compile(r"(\x1b\[20[01]~|\x1b(?!\[|O[A-Z]|O$))")


class _Wire:
    """The terminal's output. A failed write is dropped: the input side notices why."""

    def __init__(self, descriptor: int, encoding: str) -> None:
        self._descriptor, self._encoding = descriptor, encoding
        self.written = 0

    def write(self, text: str) -> None:
        unwritten = memoryview(text.encode(self._encoding, "replace"))
        with suppress(OSError):
            while unwritten:
                select.select([], [self._descriptor], [])
                with suppress(BlockingIOError):
                    unwritten = unwritten[os.write(self._descriptor, unwritten) :]
        self.written += 1

    def flush(self) -> None:
        pass

    def fileno(self) -> int:
        return self._descriptor


class KeyReader:
    """Bytes to keys. Textual takes Escape and a quick key for alt with that key; here they stay two."""

    def __init__(self, encoding: str) -> None:
        self._parser = XTermParser()
        self._decode = getincrementaldecoder("utf-8" if encoding == "ascii" else encoding)("ignore").decode
        self._held = ""  # an ESC that may yet turn out to start a sequence
        self._pasting = False

    def read(self, data: bytes) -> Iterator[Message]:
        """No data means that the terminal has been quiet for a moment."""
        text, self._held = self._held + self._decode(data), ""
        if text.endswith("\x1b") and (data or self._pasting):
            text, self._held = text[:-1], "\x1b"
        for piece in filter(None, _PIECES.split(text)):
            if piece != "\x1b":
                self._pasting = {_PASTE: True, _PASTED: False}.get(piece, self._pasting)
                yield from self._parser.feed(piece)
            elif not self._pasting:
                yield Key("escape", None)
        yield from self._parser.tick()


class SturdyDriver(LinuxDriver):
    def __init__(self, app: App[Any], *, encoding: str, **options: Any) -> None:
        super().__init__(app, **options)
        self._encoding = encoding
        self._wire = _Wire(1, encoding)
        self._file = cast(IO[str], self._wire)  # type: ignore[assignment]
        self._sent = 0
        self._leaving = False
        for number in (signal.SIGHUP, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, self._leave, 128 + number)

    @property
    def is_behind(self) -> bool:
        """Whether the terminal has yet to take what was last written."""
        return self._wire.written < self._sent

    def write(self, data: str) -> None:
        self._sent += 1
        super().write(data)

    def _enable_mouse_support(self) -> None:
        """Clicks, drags and the wheel. Reports of every movement would fill a slow link."""
        if self._mouse:
            self.write("\x1b[?1000h\x1b[?1002h\x1b[?1006h")

    def _disable_mouse_support(self) -> None:
        if self._mouse:
            self.write("\x1b[?1002l\x1b[?1000l\x1b[?1006l\x1b[?1016l")

    def run_input_thread(self) -> None:
        reader = KeyReader(self._encoding)
        while not self.exit_event.is_set():
            try:
                ready = select.select([self.fileno], [], [], _QUIET)[0]
                data = os.read(self.fileno, 4096) if ready else None
            except BlockingIOError:
                continue
            except OSError:
                data = b""
            if data == b"":
                self._leave(HUNG_UP)
                return
            for message in reader.read(data or b""):
                self.process_message(message)

    def _leave(self, status: int) -> None:
        """Every acknowledged command is already on the disk, so there is nothing to save."""
        if not self._leaving:
            self._leaving = True
            signal.alarm(_GRACE)
            self._loop.call_soon_threadsafe(partial(self._app.exit, return_code=status))
