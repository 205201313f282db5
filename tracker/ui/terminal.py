"""What Textual lacks at the terminal's end. No other module may touch its private names.

- Keys are taken in order: the next is delivered only once all that the last set off has happened.
- A frame is painted once, when the keys have run out, and only its changed cells are sent.
- Stray bytes are survived, and the app leaves when the terminal goes away.

tests/ui/test_private_names.py says when a release of Textual breaks this.
"""

import asyncio
import os
import re
import select
import signal
import sys
import time
from codecs import getincrementaldecoder
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any, cast

from rich.console import RenderableType
from textual import events
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.driver import Driver
from textual.geometry import Offset
from textual.message import Message
from textual.screen import Screen
from textual.strip import Strip

from tracker.ui.cells import Cells

_GRACE = 2  # seconds to leave in good order, after which a stuck terminal is not waited for
_QUIET = 0.04  # seconds after which an ESC with nothing behind it is the Escape key
_MOST_TURNS = 5000  # of the event loop for one key, in case something else keeps it busy
_MOST_LAYOUTS = 8  # for one frame
_PASTE, _PASTED = "\x1b[200~", "\x1b[201~"
_PIECES = re.compile(r"(\x1b\[20[01]~|\x1b(?!\[|O[A-Z]|O$))")
# What terminals send after an ESC for Option or Alt with an arrow, Backspace or Delete.
_BY_WORD = {"b": "ctrl+left", "\x1b[D": "ctrl+left", "f": "ctrl+right", "\x1b[C": "ctrl+right"}
_BY_WORD |= {"\x7f": "ctrl+w", "\x08": "ctrl+w"}


class EscapeOrAlt(events.Key):
    """An ESC with a key right behind it. In a line being typed, the two mean `chord`."""

    def __init__(self, chord: str) -> None:
        super().__init__("escape", None)
        self.chord = chord


class KeyReader:
    """Bytes to keys. Textual always takes Escape and a quick key for Alt with that key, and loses both."""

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
        pieces = list(filter(None, _PIECES.split(text)))
        for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
            if piece != "\x1b":
                self._pasting = {_PASTE: True, _PASTED: False}.get(piece, self._pasting)
                yield from self._parser.feed(piece)
            elif not self._pasting:
                # A chord comes by itself, where keys that were typed ahead come in a burst.
                alone = f"alt+{following}" if len(data) == len(text) == 2 and following.isprintable() else ""
                chord = _BY_WORD.get(following[:1]) or _BY_WORD.get(following[:3]) or alone
                yield EscapeOrAlt(chord) if chord else events.Key("escape", None)
        yield from self._parser.tick()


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


if sys.platform != "win32":
    from textual.drivers.linux_driver import LinuxDriver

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
                    self._leave(128 + signal.SIGHUP)
                    return
                for message in reader.read(data or b""):
                    self.process_message(message)

        def _leave(self, status: int) -> None:
            """Every acknowledged command is already on the disk, so there is nothing to save."""
            if not self._leaving:
                self._leaving = True
                signal.alarm(_GRACE)
                self._loop.call_soon_threadsafe(partial(self._app.exit, return_code=status))


class TerminalScreen(Screen[None], inherit_bindings=False):
    """A screen that leaves its painting to `TerminalApp`."""

    _picture: list[Strip] | None = None

    def picture(self) -> list[Strip]:
        """All of it as it stands, for a dialog to have behind it."""
        if self._picture is None:
            self._picture = self._compositor.render_strips()
        return self._picture

    def _compositor_refresh(self) -> None:
        self._dirty_widgets.clear()
        if not (app := cast(TerminalApp, self.app)).is_busy:
            app.repaint()

    @property
    def _is_unsettled(self) -> bool:
        changed = self._layout_required or self._scroll_required or self._repaint_required
        return bool(changed or self._dirty_widgets or self._callbacks)


class TerminalApp(App[None], inherit_bindings=False):
    def __init__(self, cells: Cells, encoding: str) -> None:
        self.cells, self._encoding = cells, encoding
        super().__init__()
        self._disable_tooltips = self._disable_notifications = True  # two more widgets on every screen
        self.crash: BaseException | None = None
        self.frame_gap = 0.0  # the least seconds between frames, however fast the keys come
        self._inputs: deque[events.Event] = deque()
        self._working: asyncio.Task[None] | None = None
        self._is_stale = False
        self._painted_at = 0.0

    # For subclasses

    def redraw(self) -> None:
        """Bring the widgets up to date. It is called once before each frame."""

    def typing_at(self) -> Offset | None:
        """Where the caret is, if a line is being typed."""
        return None

    async def deliver(self, event: events.Event) -> None:
        await super().on_event(event)

    # Input

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        return cast(type[Driver], partial(SturdyDriver, encoding=self._encoding))

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded:
            self._inputs.append(event)
            self.repaint()
        elif not isinstance(event, events.AppFocus | events.AppBlur):  # which would restyle every widget
            await super().on_event(event)
            if isinstance(event, events.Resize):
                self.paint_afresh()

    def press_again(self, key: events.Key) -> None:
        """Ahead of any that are waiting, for a dialog that closes and leaves its key to the screen."""
        self._inputs.appendleft(events.Key(key.key, key.character))

    def _next_input(self) -> events.Event:
        event = self._inputs.popleft()
        if isinstance(event, EscapeOrAlt):
            if self.typing_at() is None or not self._inputs:
                return events.Key("escape", None)
            self._inputs.popleft()
            return events.Key(event.chord, None)
        if isinstance(event, events.Key) and event.key == "ctrl+j":
            return events.Key("enter", None)  # typed before the app took over the terminal
        return event

    @property
    def is_busy(self) -> bool:
        return self._working is not None

    def repaint(self) -> None:
        """Redraw and paint, once the keys that are waiting have been dealt with."""
        self._is_stale = True
        if self._working is None and self._loop and not self._exit:
            with self._context():
                self._working = self._loop.create_task(self._work())

    def paint_afresh(self) -> None:
        """For when what the terminal has is no longer known."""
        self.cells.forget()
        self.repaint()

    async def painted(self) -> None:
        """Wait until every key so far has been dealt with, and its result painted."""
        self.repaint()
        while self._working:
            await self._working

    async def _work(self) -> None:
        is_unpainted = False
        try:
            await _idle()
            while self._is_stale and self._is_open:
                while self._inputs and self._is_open:
                    if isinstance(event := self._next_input(), events.MouseDown) and is_unpainted:
                        await self._settle()  # a click is on what the keys before it have left there
                    is_unpainted = True
                    await self.deliver(event)
                    await _idle()
                early = self._painted_at + self.frame_gap - time.monotonic()
                if early > 0 or self._batch_count or getattr(self._driver, "is_behind", False):
                    await asyncio.sleep(0.002)
                    continue
                self._is_stale = False
                await self._settle()
                if self._is_open:
                    self._paint()
        except Exception as error:
            self._handle_exception(error)
        finally:
            self._working = None

    @property
    def _is_open(self) -> bool:
        return self._running and not (self._exit or self._closing or self.crash) and bool(self.screen_stack)

    # Painting

    def _screens_in_sight(self) -> list[TerminalScreen]:
        shown = self.screen_stack[-2 if self.screen.is_modal else -1 :] if self._is_open else []
        return [screen for screen in shown if isinstance(screen, TerminalScreen)]

    async def _settle(self) -> None:
        """Lay out now what Textual would get to over its next few frames."""
        if self._is_open:
            self.redraw()
        for _ in range(_MOST_LAYOUTS):
            await _idle()
            if not (unsettled := [screen for screen in self._screens_in_sight() if screen._is_unsettled]):
                break
            for screen in unsettled:
                screen._on_timer_update()

    def _paint(self) -> None:
        if not (screens := self._screens_in_sight()) or screens[-1].outer_size != self.size:
            return  # the layout lags behind a resize, and will ask again
        top = screens[-1]._compositor
        for screen in screens:
            if dirty := screen._compositor._dirty_regions:
                screen._picture = None
                if screen._compositor is not top:
                    top._dirty_regions.update(dirty)
                    dirty.clear()
        update = top.render_update(full=self.cells.resize(self.size))
        changes = self.cells.changes(_pieces(update), caret=self.typing_at())
        if changes and self._driver and not self.is_headless:
            self._begin_update()
            self._driver.write(changes)
            self._end_update()
            self._driver.flush()
            self._painted_at = time.monotonic()

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        """Only Textual's own blank screen comes here, and it is never to be seen."""

    # The way out

    def _fatal_error(self) -> None:
        self.panic()

    def panic(self, *renderables: object) -> None:
        """Textual would print a traceback. It is kept for a file instead, once the terminal is restored."""
        self.crash = self.crash or self._exception or sys.exception() or RuntimeError("The input failed.")
        self._return_code = 1
        self._close_messages_no_wait()


async def _idle() -> None:
    """Wait until nothing else is ready to run: every message has been handled, and every widget mounted."""
    ready = cast(Any, asyncio.get_running_loop())._ready
    for _ in range(_MOST_TURNS):
        await asyncio.sleep(0)
        if not ready:
            return


def _pieces(update: object) -> Iterator[tuple[int, int, Strip]]:
    """Each strip of an update, with its column and row."""
    if isinstance(update, LayoutUpdate):
        for y, strips in enumerate(update.strips):
            x = 0
            for whole in strips:
                yield x, y, whole
                x += whole.cell_length
    elif isinstance(update, ChopsUpdate):
        for y, left, right in update.spans:
            for end, (x, strip) in zip(update.chop_ends[y], update.chops[y].items(), strict=False):
                if strip is not None and x < right and left < end:
                    yield x, y, strip
