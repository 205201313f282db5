"""A widget that is rows of text, and one with a titled frame."""

from collections.abc import Callable, Sequence
from itertools import chain, islice, repeat

from textual import events
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from tracker.ui.base_app import tracker_of
from tracker.ui.rows import Ink, Row, fit, spread, titled_line, wrap

Draw = Callable[[int, int], Sequence[Row]]
"""Given the width and the height that there is."""

Section = tuple[Row, Sequence[Row]]
"""A rule from `titled_line`, and the rows under it."""

_LEAST = 5  # columns that a frame needs
_BOXED = Size(110, 30)  # the terminal from which there is room for a box round each pane


class Group(Widget):
    """Widgets that cover it wholly, so that it has nothing of its own to draw."""

    BLANK = True


class Pane(Widget):
    """Only the rows that differ from the last drawing are refreshed."""

    ALLOW_SELECT = False
    _fits_its_rows = False

    def __init__(self, *children: Widget, id: str | None = None, ground: Ink = "") -> None:
        super().__init__(*children, id=id)
        self.ground = ground
        self.on_wheel: Callable[[int], object] | None = None  # given 1 for down, -1 for up
        self.clicks: dict[int, Callable[[], object]] = {}  # by row
        self.right_clicks: dict[int, Callable[[], object]] = {}
        self.rows: list[Row] = []
        self._draw: Draw = lambda width, height: ()
        self._drawn_for = Size()

    def show(self, draw: Draw) -> None:
        self._draw = draw
        if self._drawn_for and self._drawn_for == self.outer_size and self.display:
            before, (width, _) = self.rows, self._drawn_for
            self._draw_rows()
            if changed := [y for y, row in enumerate(self.rows) if row != before[y]]:
                self.refresh(Region(0, changed[0], width, changed[-1] - changed[0] + 1))
        else:
            self._drawn_for = Size()

    def show_rows(self, rows: Sequence[Row]) -> None:
        self.show(lambda width, height: rows)

    def _draw_rows(self) -> None:
        width, height = self._drawn_for = self.outer_size
        rows = padded(self._draw(width, height), height)
        self.rows = rows if self._fits_its_rows else [fit(row, width) for row in rows]

    def render_lines(self, crop: Region) -> list[Strip]:
        """A pane has no border or padding for Textual to add, so its cache of those is passed over."""
        if self._drawn_for != self.outer_size:
            self._draw_rows()
        strips = [self.strip_at(y) for y in crop.line_range]
        whole = crop.column_span == (0, self._drawn_for.width)
        return strips if whole else [strip.crop(crop.x, crop.right) for strip in strips]

    def render_line(self, y: int) -> Strip:
        return self.strip_at(y)

    def strip_at(self, y: int) -> Strip:
        return tracker_of(self).inks.strip(self.rows[y] if y < len(self.rows) else (), self.ground)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        clicks = self.clicks if event.button == 1 and not event.ctrl else self.right_clicks
        if click := clicks.get(event.y):
            with tracker_of(self).reporting():
                click()

    def on_mouse_scroll_down(self) -> None:
        self._turn_wheel(1)

    def on_mouse_scroll_up(self) -> None:
        self._turn_wheel(-1)

    def _turn_wheel(self, step: int) -> None:
        if self.on_wheel:
            with tracker_of(self).reporting():
                self.on_wheel(step)


class Panel(Pane):
    """In a box where there is room. Otherwise under a rule, with a line on its left if it is `divided`."""

    divided = False

    @property
    def is_boxed(self) -> bool:
        return has_boxes(self)

    @property
    def margin(self) -> int:
        return 2 if self.is_boxed or self.divided else 0

    def show_sections(self, sections: Callable[[int, int], Sequence[Section]]) -> None:
        """`sections` is given the room inside the frame, below its first rule."""
        self._fits_its_rows = True
        self.show(lambda width, height: self._framed(sections, width, height))

    def _framed(
        self, sections: Callable[[int, int], Sequence[Section]], width: int, height: int
    ) -> list[Row]:
        boxed = self.is_boxed
        if width < _LEAST:
            return [fit((), width)] * height
        lefts = ("╭─", "├─", "│ ") if boxed else ("┬─", "├─", "│ ") if self.divided else ("", "", "")
        rights = ("─╮", "─┤", " │") if boxed else ("", "", "")
        inner = width - len(lefts[0]) - len(rights[0])
        lines: list[tuple[int, Row]] = []
        for rule, body in sections(inner, max(1, height - 1 - boxed)):
            lines += [(1 if lines else 0, rule), *((2, row) for row in body)]
        rows: list[Row] = [
            (*_edge(lefts[kind]), *fit(row, inner), *_edge(rights[kind]))
            for kind, row in islice(chain(lines, repeat((2, ()))), max(0, height - boxed))
        ]
        return [*rows, ((f"╰{'─' * (width - 2)}╯", "border"),)] if boxed else rows


class Scroll:
    """How far down some rows have been read."""

    def __init__(self) -> None:
        self.top, self.page = 0, 10

    def by(self, rows: int) -> None:
        self.top = max(0, self.top + rows)

    def wheel(self, step: int) -> None:
        self.by(3 * step)

    def window(self, rows: Sequence[Row], width: int, height: int, more: str = "") -> list[Row]:
        """The rows in sight. If others are below, the last has `▼` and then `more`."""
        self.top, self.page = max(0, min(self.top, len(rows) - height)), max(1, height - 1)
        shown = list(rows[self.top : self.top + height])
        if shown and len(rows) > self.top + height:
            shown[-1] = spread(shown[-1], ((f" ▼{more}", "key"),), width)
        return shown


class TextPanel(Panel):
    """A title over lines to read."""

    def __init__(self, *, id: str | None = None, divided: bool = False) -> None:
        super().__init__(id=id)
        self.divided, self.reading = divided, Scroll()
        self.on_wheel = self.reading.wheel

    def show_text(self, title: Row, lines: Sequence[Row], more: str = "") -> None:
        def sections(width: int, height: int) -> list[Section]:
            # Prose is all of one ink. What hangs is a list, or an action under its name.
            rows = [row for line in lines for row in wrap(line, width, 2 * (len(line) > 1))]
            rows = self.reading.window(rows, width, height, more)
            return [(titled_line(title, (), width), rows)]

        self.show_sections(sections)


def _edge(text: str) -> Row:
    return ((text, "border"),) if text else ()


def has_boxes(widget: Widget) -> bool:
    app = tracker_of(widget)
    return (
        app.size.width >= _BOXED.width and app.size.height >= _BOXED.height and not app.settings.low_bandwidth
    )


def padded(rows: Sequence[Row], height: int) -> list[Row]:
    """As many of the rows as fit, and blanks below them."""
    return list(islice(chain(rows, repeat(())), max(0, height)))
