"""Text to read, over most of the screen."""

from collections.abc import Callable, Sequence

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget

from tracker.ui.dialogs.base import Box, Dialog, Hint
from tracker.ui.panes.base import Pane, Scroll
from tracker.ui.rows import Row, wrap_all


class Reader(Dialog):
    """`lines` is given the width that there is. Call `reword` when what it gives has changed."""

    BINDINGS = [
        Binding("down,j", "read(1)", priority=True),
        Binding("up,k", "read(-1)", priority=True),
        Binding("pagedown,space", "read_pages(1)", priority=True),
        Binding("pageup", "read_pages(-1)", priority=True),
        Binding("end", "read(1000000)", priority=True),
        Binding("home", "read(-1000000)", priority=True),
        Binding("enter,q,question_mark", "close", priority=True),
    ]

    def __init__(self, title: str, lines: Callable[[int], Sequence[Row]], *, widest: int = 100) -> None:
        super().__init__()
        self._heading, self._lines, self._widest = title, lines, widest
        self._wrapped: tuple[int, list[Row]] = (0, [])
        self._reading = Scroll()

    def above(self) -> list[Widget]:
        """Widgets of one row each, over the text."""
        return []

    def hints(self) -> list[Hint]:
        return []

    def compose(self) -> ComposeResult:
        self._text, self._above = Pane(ground="popup"), self.above()
        self._text.on_wheel = self._reading.wheel
        self._box = Box(self._heading, *self._above, self._text)
        self.redraw()
        yield self._box

    def reword(self) -> None:
        self._wrapped, self._reading.top = (0, []), 0

    def redraw(self) -> None:
        width = max(10, min(self._widest, self.app.size.width - 4))
        if self._wrapped[0] != width:
            self._wrapped = width, wrap_all(self._lines(width), width)
        rows, room = (
            self._wrapped[1] + wrap_all([self.message] * bool(self.message), width),
            self.app.size.height - 4,
        )
        height = max(1, room - len(self._above) if self._above else min(len(rows), room))
        self._box.styles.width, self._text.styles.height = width + 4, height
        self._box.show_hints(
            [*self.hints(), *[("pagedown", "more")] * (len(rows) > height), ("escape", "close")]
        )
        self._text.show(lambda width, height: self._reading.window(rows, width, height))

    def action_read(self, rows: int) -> None:
        self._reading.by(rows)

    def action_read_pages(self, pages: int) -> None:
        self._reading.by(pages * self._reading.page)

    def on_key(self, event: events.Key) -> None:
        if not self.focused:
            self.pass_on(event)

    def on_click(self, event: events.Click) -> None:
        if self.is_outside(event):
            self.action_close()
