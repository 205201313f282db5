"""What every widget may ask of the app: settings, the theme, histories, and somewhere to report."""

import locale
import os
import sys
from codecs import lookup
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from msgspec.structs import replace
from rich.color import ColorSystem
from rich.console import COLOR_SYSTEMS
from textual import events
from textual.binding import Binding
from textual.dom import DOMNode
from textual.filter import LineFilter
from textual.geometry import Offset
from textual.widgets import Footer

from tracker.config.folders import bundled
from tracker.config.history import Histories, load_histories
from tracker.config.settings import Settings, load_settings, settings_path
from tracker.config.themes import DEFAULT, SIXTEEN_COLOURS, Theme, load_theme, theme_paths
from tracker.errors import DamagedJournal, Refused, TrackerError
from tracker.text import suggestion
from tracker.ui.cells import Cells
from tracker.ui.keys import textual_keymap
from tracker.ui.navigation import OfferRepair
from tracker.ui.rows import Ink, Row, Topic
from tracker.ui.terminal import TerminalApp, TerminalScreen
from tracker.ui.theme import Inks

if TYPE_CHECKING:
    from tracker.remote.web.app_link import AppLink

_SLOW_FRAME = 0.1  # seconds between frames with low bandwidth


class Page(TerminalScreen):
    """A screen or a dialog. It keeps its state in plain attributes, and `redraw` hands it to the widgets."""

    message: Row = ()  # shown until the next key

    @property
    def tracker(self) -> "BaseApp":
        return tracker_of(self)

    def redraw(self) -> None:
        """Called before each frame. After a change that no key or click made, call `tracker.repaint`."""

    def interrupt(self) -> None:
        """What Ctrl+C does."""
        raise NotImplementedError

    def say(self, text: str, ink: Ink = "plain") -> None:
        self.message = ((text, ink),)

    def on_mount(self) -> None:
        self.app.stylesheet.apply(self)  # its own stylesheet is read only after it is first styled

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.ScreenResume):
            event.refresh_styles = False  # a change of theme has restyled every screen already
        await super().on_event(event)
        if isinstance(event, events.Resize):
            self.tracker.repaint()


class BaseApp(TerminalApp):
    TITLE = "d20 tracker"
    ENABLE_COMMAND_PALETTE = False  # each screen binds its own, which has none of Textual's commands
    BINDINGS = [
        Binding("ctrl+l", "paint_afresh", show=False, priority=True),
        Binding("ctrl+c", "interrupt", show=False, priority=True),
    ]

    def __init__(self, *, low_bandwidth: bool = False) -> None:
        encoding = "utf-8" if sys.platform == "win32" else lookup(locale.getencoding()).name
        self.notices: list[str] = []  # for the next screen to show
        self.phones: AppLink | None = None  # while the players' page is served
        self.settings = self.read_settings()
        if low_bandwidth:
            self.settings = replace(self.settings, low_bandwidth=True)
        super().__init__(Cells(ascii_only=self.settings.ascii or encoding != "utf-8"), encoding)
        if not os.environ.get("NO_COLOR"):
            self.cells.colours = COLOR_SYSTEMS.get(self.console.color_system or "")
        self.frame_gap = _SLOW_FRAME if self.settings.low_bandwidth else 0
        self.animation_level = "none"
        self.wear(self._first_theme())
        self.stylesheet.set_variables(self.get_css_variables())

    def on_mount(self) -> None:
        self.set_keymap(textual_keymap(self.settings.keys))

    @cached_property
    def histories(self) -> Histories:
        return load_histories()

    def first_steps(self) -> list[Topic]:
        """Help on starting a fight, for the screens that lead to one."""
        return []

    # Settings and themes

    def read_settings(self) -> Settings:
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
        return self.settings.low_bandwidth or self.cells.colours in (None, ColorSystem.STANDARD)

    @property
    def is_sparing(self) -> bool:
        """Whether to do without large lettering, for the sake of the link or for want of blocks."""
        return self.settings.low_bandwidth or self.cells.ascii_only

    def wear(self, theme: Theme) -> None:
        self.inks = Inks(theme)
        self.register_theme(made := self.inks.for_textual())
        if self.is_running:
            self.theme = made.name
            self.paint_afresh()
        else:  # the watcher would parse the stylesheets a second time
            self.set_reactive(BaseApp.theme, made.name)

    def get_line_filters(self) -> Sequence[LineFilter]:
        """None: `Cells` fits the colours to the terminal, and a theme's `red` is the terminal's own."""
        return ()

    def update_styles(self, node: DOMNode, animate: bool = True) -> None:
        """Textual styles a widget as it is mounted. Its own would be styled again for each class they set."""
        if node.is_attached and not (isinstance(node.parent, Footer) or node.has_class("-styled-once")):
            super().update_styles(node, animate)

    def delay_update(self, delay: float = 0.05) -> None:
        """The palette asks for this against flicker, but a frame is painted only once it is whole."""

    # Keys

    @property
    def pages(self) -> list[Page]:
        """The screen in sight, and the dialog over it if there is one."""
        stack = self.screen_stack
        return [page for page in stack[-2 if stack[-1].is_modal else -1 :] if isinstance(page, Page)]

    def redraw(self) -> None:
        for page in self.pages:
            if page.is_mounted:
                page.redraw()

    def typing_at(self) -> Offset | None:
        return getattr(self.focused, "cursor_screen_offset", None)

    async def deliver(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown | events.Paste):
            for page in self.pages:
                page.message = ()
        await super().deliver(event)

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        with self.reporting():
            return await super().run_action(*arguments, **options)
        return True

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show what is refused or not stored, and carry on."""
        try:
            yield
        except DamagedJournal as damage:
            self.post_message(OfferRepair(damage))
        except TrackerError as error:
            self.pages[-1].say(f"! {error}", "warning")

    def close_dialog(self) -> None:
        if self.screen.is_modal:
            self.pop_screen()

    def action_paint_afresh(self) -> None:
        self.paint_afresh()

    def action_interrupt(self) -> None:
        self.pages[-1].interrupt()


def tracker_of(node: DOMNode) -> BaseApp:
    return cast(BaseApp, node.app)
