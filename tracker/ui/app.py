"""The app that every screen runs in: settings, themes, keys in the order typed, and a safe way out."""

import gc
import locale
import os
import sys
import time
from codecs import lookup
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, cast

from msgspec.structs import replace
from rich.color import ColorSystem
from rich.console import COLOR_SYSTEMS, RenderableType
from textual import events
from textual._compositor import LayoutUpdate
from textual.app import App
from textual.driver import Driver
from textual.screen import Screen

from tracker.config.folders import bundled
from tracker.config.history import Histories, load_histories, save_histories
from tracker.config.settings import Settings, load_settings, settings_path
from tracker.config.themes import DEFAULT, SIXTEEN_COLOURS, Theme, load_theme, theme_paths
from tracker.errors import Refused, TrackerError
from tracker.text import printable, suggestion
from tracker.ui.painter import Painter
from tracker.ui.view import View

_SLOW_FRAME = 0.1  # seconds between frames with low bandwidth, however fast the keys come


class TrackerApp(App[None]):
    """`TrackerApp(lambda: SomeView(…)).launch()` runs a screen and returns the exit status."""

    TITLE = "d20 tracker"
    ENABLE_COMMAND_PALETTE = False  # ours comes from the key tables, and writes no screenshots
    ALLOW_SELECT = False

    def __init__(self, first: Callable[[], Screen[Any]], *, low_bandwidth: bool = False) -> None:
        self.encoding = "utf-8" if sys.platform == "win32" else lookup(locale.getencoding()).name
        super().__init__()
        self._first = first
        self.notices: list[str] = []  # for the next view to show
        self.last_view: View | None = None
        self.settings = self._read_settings()
        if low_bandwidth:
            self.settings = replace(self.settings, low_bandwidth=True)
        self.painter = self._painter(self._first_theme())
        self._crash: BaseException | None = None
        self._paint_due = False
        self._painted_at = 0.0

    @cached_property
    def histories(self) -> Histories:
        return load_histories()

    def launch(self) -> int:
        gc.freeze()  # or a full collection would walk the whole journal, in the middle of some key
        try:
            self.run(mouse=self.settings.mouse)
        except Exception as error:
            self._crash = self._crash or error
        save_histories(vars(self).get("histories", {}))
        if isinstance(self._crash, TrackerError):
            raise self._crash
        if self._crash:
            from tracker.config.crash_reports import report_crash

            with suppress(OSError):
                print(report_crash(self._crash, self._farewell()), file=sys.stderr)
            return 1
        if farewell := self._farewell():
            with suppress(OSError):
                print(printable(farewell), file=sys.stderr)
        return self.return_code or 0

    def _farewell(self) -> str:
        return self.last_view.farewell() if self.last_view else ""

    def on_mount(self) -> None:
        """Over Textual's own blank screen, which cannot be switched for another."""
        screen = self._first()
        self.last_view = screen if isinstance(screen, View) else None
        self.push_screen(screen)

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        from tracker.ui.driver import SturdyDriver

        return cast(type[Driver], partial(SturdyDriver, encoding=self.encoding))

    # Settings and themes

    def _read_settings(self) -> Settings:
        try:
            return load_settings(path) if (path := settings_path()).exists() else Settings()
        except TrackerError as error:
            self.notices.append(f"Settings not used. {error}")
            return Settings()

    def _first_theme(self) -> Theme:
        name = SIXTEEN_COLOURS if self.is_plain else self.settings.theme.lower()
        try:
            if name not in (paths := theme_paths()):
                raise Refused(f'There is no theme "{name}".{suggestion(name, paths)}')
            return load_theme(paths[name])
        except TrackerError as error:
            self.notices.append(f"Theme not used. {error}")
            return load_theme(bundled("themes") / f"{DEFAULT}.toml")

    @property
    def is_plain(self) -> bool:
        """Whether the terminal, the link or NO_COLOR calls for the 16-colour theme."""
        return self.settings.low_bandwidth or self._colours in (None, ColorSystem.STANDARD)

    @property
    def _colours(self) -> ColorSystem | None:
        return None if os.environ.get("NO_COLOR") else COLOR_SYSTEMS.get(self.console.color_system or "")

    def _painter(self, theme: Theme) -> Painter:
        return Painter(theme, self._colours, self.settings.ascii or self.encoding != "utf-8")

    def wear(self, theme: Theme) -> None:
        self.painter = self._painter(theme)
        self._paint_afresh()

    def _paint_afresh(self) -> None:
        if self.screen_stack and isinstance(self.screen, View):
            self.screen.paint_afresh()

    # Input and painting

    async def on_event(self, event: events.Event) -> None:
        """A view takes each key at once, so whatever one key opens is there for the next."""
        view = self.screen if self.screen_stack else None
        if isinstance(event, events.Resize):
            self._paint_afresh()
        if not isinstance(view, View) or not isinstance(event, _FOR_VIEWS):
            await super().on_event(event)
        elif not self._exit:
            view.take(event)
            self.repaint()

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        """Textual would write a new screen two or three times over, as its layout settles."""
        if not isinstance(screen, View) or screen.is_unsent:
            super()._display(screen, renderable)
        if isinstance(screen, View) and isinstance(renderable, LayoutUpdate) and not self._batch_count:
            screen.is_unsent &= screen.outer_size != self.size  # the layout lags behind a resize

    def repaint(self) -> None:
        """Paint the view once the keys that are waiting have been dealt with."""
        if not self._paint_due and self._loop:
            self._paint_due = True
            self._loop.call_soon(self._paint)

    def _paint(self) -> None:
        if not self._loop or not self._driver or self._exit or not self.screen_stack:
            return
        early = self._painted_at + _SLOW_FRAME - time.monotonic() if self.settings.low_bandwidth else 0
        if early > 0 or getattr(self._driver, "is_behind", False):
            self._loop.call_later(max(early, 0.01), self._paint)
            return
        self._paint_due = False
        try:
            if isinstance(self.screen, View) and (changes := self.screen.changes()):
                self._driver.write(changes)
                self._driver.flush()
                self._painted_at = time.monotonic()
        except Exception as error:
            self._handle_exception(error)

    # The way out

    def _fatal_error(self) -> None:
        self.panic()

    def panic(self, *renderables: object) -> None:
        """Textual would print a traceback. It goes to a file instead, once the terminal is restored."""
        self._crash = self._crash or self._exception or sys.exception() or RuntimeError("The input failed.")
        self._return_code = 1
        self._close_messages_no_wait()


_FOR_VIEWS = (events.Key, events.Paste, events.MouseEvent, events.AppFocus, events.AppBlur)
