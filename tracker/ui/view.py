"""The base of our screens: one widget on the Line API that repaints only the cells that changed.

A view keeps its state in plain attributes and draws all of itself into a `Frame`. It has no focus and no
child widgets: one handler takes every key, and a prompt is only state, so no key typed ahead is lost.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, ClassVar, cast

from textual import events
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.strip import Strip

from tracker.errors import TrackerError
from tracker.files.notices import take_notices
from tracker.ui.frame import Frame
from tracker.ui.keys import Key, Keymap, KeyTable
from tracker.ui.rows import Ink, Row, fit, under, width_of, wrap

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp
    from tracker.ui.prompts.base import Prompt

_MESSAGE_ROWS = 4  # a long message grows upward over the panes


class View(Screen[None]):
    """Subclasses give `KEYS` and `draw`. After a change that no key or click made, call `repaint`."""

    KEYS: ClassVar[KeyTable] = {}
    LEAST: ClassVar[Size] = Size(60, 16)
    HINT_ROWS: ClassVar[int] = 2

    def __init__(self) -> None:
        super().__init__()
        self.prompt: Prompt | None = None
        self.message: Row = ()  # until the next key
        self._frame = Frame(0, 0)
        self._rows: list[Row] = []  # as the terminal has them; empty if that is not known
        self.is_unsent = False  # they were drawn for Textual, which has yet to write them all

    @property
    def tracker(self) -> "TrackerApp":
        return cast("TrackerApp", self.app)

    @cached_property
    def keymap(self) -> Keymap:
        return Keymap(self.KEYS, self.tracker.settings.keys)

    # For subclasses

    def draw(self, frame: Frame, area: Region) -> None:
        """Draw everything above the status line and the hints."""
        raise NotImplementedError

    def status(self) -> Row:
        """What the line above the hints says when there is no message."""
        return ()

    def more_help(self) -> list[Row]:
        """What the help has after the keys."""
        return []

    def farewell(self) -> str:
        """How to come back to this, for when the app has ended."""
        return ""

    def pasted(self, text: str) -> None:
        """Text was pasted while no prompt was open."""

    def repaint(self) -> None:
        self.tracker.repaint()

    def paint_afresh(self) -> None:
        """For when what the terminal has is no longer known."""
        self._rows = []
        self.refresh()

    def run(self, name: str) -> None:
        """Do what the key of this name does."""
        self.keymap.named[name].run(self)

    def say(self, text: str, ink: Ink = "plain") -> None:
        self.message = ((text, ink),)

    def open(self, prompt: "Prompt") -> None:
        """Give it the keys until it closes."""
        self.prompt, prompt.view = prompt, self
        prompt.opened()

    def leave(self) -> None:
        """Go back to the screen below, or out of the app."""
        if len(self.app.screen_stack) > 2:
            self.app.pop_screen()
        else:
            self.app.exit()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show what is refused or not stored, and carry on."""
        try:
            yield
        except TrackerError as error:
            self.say(f"! {error}", "warning")

    # Input

    def take(self, event: events.Event) -> None:
        with self.reporting():
            if isinstance(event, events.Key):
                self.press(_name_of(event))
            elif isinstance(event, events.Paste):
                (self.prompt.paste if self.prompt else self.pasted)(event.text)
            elif isinstance(event, events.MouseEvent):
                self._mouse(event)

    def press(self, key: str) -> None:
        """`key` is a printable character, or a name such as `space` or `ctrl+p`."""
        self.message = ()
        if key == "ctrl+l":
            self.paint_afresh()
        elif self.prompt:
            self.prompt.press("escape" if key == "ctrl+c" else key)
        elif bound := self.keymap.bound.get(key):
            bound.run(self)
        elif key == "ctrl+c":
            self.app.exit()

    def _mouse(self, event: events.MouseEvent) -> None:
        frame, x, y = self._frame, int(event.screen_x), int(event.screen_y)
        found: list[Callable[[], object]] = []
        if isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            step = 1 if isinstance(event, events.MouseScrollDown) else -1
            found = [partial(turn, step) for area, turn in frame.wheels if area.contains(x, y)]
        elif isinstance(event, events.MouseDown | events.MouseMove) and event.button:
            found = [partial(drag, x - area.x) for area, drag in frame.drags if area.contains(x, y)]
            if isinstance(event, events.MouseDown):
                clicks = frame.clicks if event.button == 1 and not event.ctrl else frame.other_clicks
                found += [click for area, click in clicks if area.contains(x, y)]
        if found:
            self.message = ()
            found[-1]()
            self._frame = self.picture(frame.width, frame.height)  # the next click may come before a paint

    # Drawing

    def picture(self, width: int, height: int) -> Frame:
        frame = Frame(width, height)
        if width < self.LEAST.width or height < self.LEAST.height:
            needed = f"{self.LEAST.width}×{self.LEAST.height}"
            text = f"This terminal is too small: it is {width}×{height}, and the tracker needs {needed}."
            frame.fill(frame.area, wrap(((text, "warning"),), width, 0))
            return frame
        self.tracker.notices += take_notices()
        if notices := self.tracker.notices:
            self.say(f"! {' '.join(notices)}", "warning")
            notices.clear()
        self.draw(frame, Region(0, 0, width, height - self.HINT_ROWS - 1))
        if self.prompt:
            for spots in (frame.clicks, frame.other_clicks, frame.drags):
                spots.clear()
            self.prompt.draw(frame)
        else:
            self.draw_status(frame, self.message or self.status(), self.HINT_ROWS, grow=bool(self.message))
            self._draw_hints(frame)
        return frame

    def draw_status(self, frame: Frame, row: Row, rows_below: int, *, grow: bool = True) -> None:
        rows = wrap(row, frame.width - 2)[:_MESSAGE_ROWS] if grow else (row,)
        area = Region(0, frame.height - rows_below - len(rows), frame.width, len(rows))
        frame.fill(area, [under(fit(((" ", "plain"), *each), frame.width), "bar") for each in rows])

    def hints(self) -> list[Key]:
        """The most useful first. The last is always shown."""
        keys = self.keymap.named.values()
        return [each for each in keys if each.hint and (not each.when or each.when(self))]

    def _draw_hints(self, frame: Frame) -> None:
        hints = [
            (each.shown or key, each) for each in self.hints() if (key := self.keymap.key_for(each.name))
        ]
        spots = [(key, each.hint, partial(each.run, self)) for key, each in hints]
        draw_hints(frame, spots, self.HINT_ROWS)

    def changes(self) -> str:
        """What brings the terminal up to date, where Textual need not paint it all."""
        if not self._rows or self._frame.area.size != self.app.size:
            self.refresh()
            return ""
        self._frame = self.picture(*self.app.size)
        before, self._rows = self._rows, self._frame.rows()
        return self.tracker.painter.changes(before, self._rows)

    def render_lines(self, crop: Region) -> list[Strip]:
        if not self._rows or self._frame.area.size != self.app.size:
            self._frame = self.picture(*self.app.size)
            self._rows, self.is_unsent = self._frame.rows(), True
        return [self.render_line(y).crop_extend(crop.x, crop.right, None) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        return self.tracker.painter.strip(self._rows[y] if y < len(self._rows) else ())

    def on_screen_suspend(self) -> None:
        self._rows = []

    def on_screen_resume(self) -> None:
        self.tracker.last_view = self
        self.repaint()


Hint = tuple[str, str, Callable[[], object] | None]


def draw_hints(frame: Frame, hints: Sequence[Hint], rows: int = 1) -> None:
    """Fill the last rows with as many hints as fit, keeping room for the last. Each can be clicked."""
    pieces = [((f" {key}", "key"), (f" {word} ", "dim")) for key, word, _ in hints]
    index = 0
    for y in range(frame.height - rows, frame.height):
        row: Row = ()
        x = 0
        while index < len(hints):
            size = width_of(pieces[index])
            kept = width_of(pieces[-1]) if y == frame.height - 1 and index < len(hints) - 1 else 0
            if x + size + kept <= frame.width:
                if click := hints[index][2]:
                    frame.clicks.append((Region(x, y, size, 1), click))
                row, x = row + pieces[index], x + size
            elif not kept:
                break
            index += 1
        frame.put(0, y, row, frame.width)


def is_document(pasted: str) -> bool:
    """Several lines, or JSON: something to import, and not a few words to type."""
    return len(pasted.strip().splitlines()) > 1 or pasted.lstrip().startswith(("{", "["))


def _name_of(event: events.Key) -> str:
    if event.key == "ctrl+j":  # Enter, if it was typed before the app took over the terminal
        return "enter"
    typed = event.character
    held = "ctrl+" in event.key or "alt+" in event.key
    return typed if typed and typed != " " and typed.isprintable() and not held else event.key
