"""A list beside a preview of the chosen row, which is the shape of every screen here."""

from collections.abc import Sequence
from functools import partial
from typing import Generic, TypeVar

from textual.geometry import Region

from tracker.errors import TrackerError
from tracker.ui.frame import Frame
from tracker.ui.keys import Key
from tracker.ui.panes.layout import draw_header
from tracker.ui.prompts.base import window
from tracker.ui.prompts.editor import Editor
from tracker.ui.rows import Row, over, spread, wrap_all
from tracker.ui.view import View, is_document

T = TypeVar("T")

_FAR = 10**6
_PAGE = 8  # rows of the preview


def moving(*, letters: bool) -> tuple[Key, ...]:
    """Where letters go to a search, only the arrows move."""
    prefix, down, up = ("", "down j", "up k") if letters else ("row_", "down", "up")
    return (
        Key(f"{prefix}down", down, "Move down", lambda view: view.move(1)),
        Key(f"{prefix}up", up, "Move up", lambda view: view.move(-1)),
        Key(f"{prefix}top", "home", "Go to the top", lambda view: view.move(-_FAR)),
        Key(f"{prefix}bottom", "end", "Go to the bottom", lambda view: view.move(_FAR)),
        Key("preview_down", "pagedown", "Scroll the preview on", lambda view: view.scroll_preview(_PAGE)),
        Key("preview_up", "pageup", "Scroll the preview back", lambda view: view.scroll_preview(-_PAGE)),
    )


class Browser(View, Generic[T]):
    """Subclasses fill it with `show`. A click on the chosen row does what the key named `choose` does."""

    def __init__(self) -> None:
        super().__init__()
        self.items: Sequence[T] = ()
        self.chosen = 0
        self._lines: list[int | str] = []  # indexes of items, under the headings of their sections
        self._preview: tuple[int, list[Row]] | None = None  # wrapped to that width
        self._preview_top = 0

    # For subclasses

    def header(self) -> tuple[Row, Row]:
        raise NotImplementedError

    def cells(self, item: T) -> tuple[Row, Row]:
        """The left and the right of its row."""
        raise NotImplementedError

    def section(self, item: T) -> str:
        return ""

    def preview(self, item: T) -> Sequence[Row]:
        """The first row is the title. What is refused is shown in its place."""
        raise NotImplementedError

    def when_empty(self) -> Sequence[Row]:
        return ()

    def show(self, items: Sequence[T], chosen: int | None = None) -> None:
        self.items, self._lines = items, []
        latest = ""
        for index, item in enumerate(items):
            if (section := self.section(item)) != latest:
                self._lines.append(latest := section)
            self._lines.append(index)
        self.go(self.chosen if chosen is None else chosen)

    @property
    def item(self) -> T | None:
        return self.items[self.chosen] if self.items else None

    def go(self, index: int) -> None:
        self.chosen = max(0, min(index, len(self.items) - 1))
        self._preview, self._preview_top = None, 0

    def move(self, step: int) -> None:
        around = abs(step) == 1 and self.items
        self.go((self.chosen + step) % len(self.items) if around else self.chosen + step)

    def scroll_preview(self, rows: int) -> None:
        self._preview_top = max(0, self._preview_top + rows)

    def instruction(self, name: str, words: str) -> Row:
        return (self.keymap.key_for(name), "key"), (f" {words}", "plain")

    def farewell(self) -> str:
        return self._below.farewell() if self._below else ""

    _below: View | None = None

    def cover(self, view: View) -> None:
        """Open over `view`, which `leave` comes back to."""
        self._below = view
        view.app.push_screen(self)

    # Drawing

    def draw(self, frame: Frame, area: Region) -> None:
        area = self.draw_top(frame, draw_header(frame, area, *self.header()))
        left = min(max(area.width * 9 // 20, 30), 60)
        for y in area.line_range:
            frame.put(left, y, (("│" if y > area.y else "┬", "border"),), 1)
        self._draw_list(frame, Region(0, area.y, left, area.height))
        self._draw_preview(frame, Region(left + 1, area.y, area.width - left - 1, area.height))

    def draw_top(self, frame: Frame, area: Region) -> Region:
        """Returns what is left for the list and the preview."""
        return area

    def _draw_list(self, frame: Frame, area: Region) -> None:
        if not self.items:
            body = frame.rule(area, ())
            frame.fill(body, wrap_all(self.when_empty(), body.width))
            return
        at = self._lines.index(self.chosen)
        shown = window(len(self._lines), at, area.height - 1)
        # The first heading in sight goes on the rule, so that a long section is always named.
        first = next(line for line in self._lines[shown.start :] if isinstance(line, int))
        lines = self._lines[self._lines.index(first) : shown.stop]
        lines += self._lines[shown.stop : shown.stop + area.height - 1 - len(lines)]
        below = len(self.items) - 1 - max(line for line in lines if isinstance(line, int))
        beyond = (f"▲{first} " * bool(first) + f"▼{below}" * bool(below)).strip()
        title = self.section(self.items[first])
        frame.rule(area, ((title, "heading"),) if title else (), ((beyond, "key"),) if beyond else ())
        for y, line in enumerate(lines, area.y + 1):
            spot = Region(area.x, y, area.width, 1)
            if isinstance(line, str):
                frame.rule(spot, ((line, "heading"),))
                continue
            here, (name, note) = line == self.chosen, self.cells(self.items[line])
            note = ((" ", "plain"), *note, (" ", "plain"))
            row = spread((("» " if here else "  ", "strong"), *name), note, area.width)
            frame.put(area.x, y, over(row, "cursor") if here else row, area.width)
            frame.clicks.append((spot, partial(self.run, "choose") if here else partial(self.go, line)))
        frame.wheels.append((area, lambda step: self.go(self.chosen + step)))

    def _draw_preview(self, frame: Frame, area: Region) -> None:
        width, height = area.width - 2, area.height - 1
        if self._preview is None or self._preview[0] != width:
            try:
                title, *lines = self.preview(self.items[self.chosen]) if self.items else [()]
            except TrackerError as error:
                title, lines = (("Cannot be opened", "bad"),), [((str(error), "warning"),)]
            self._preview = width, [title, *wrap_all(lines, width)]
        title, *rows = self._preview[1]
        self._preview_top = max(0, min(self._preview_top, len(rows) - height))
        more = len(rows) > self._preview_top + height
        body = frame.rule(area, title)
        shown = rows[self._preview_top : self._preview_top + height]
        if more:
            shown[-1] = spread(shown[-1], ((f" ▼{self.keymap.key_for('preview_down')}", "key"),), width)
        frame.fill(body, shown)
        frame.wheels.append((area, lambda step: self.scroll_preview(3 * step)))


class Searcher(Browser[T]):
    """A browser under a line to type in. The letters for help and quitting count only while that is empty."""

    PLACEHOLDER = ""

    def __init__(self) -> None:
        super().__init__()
        self.search = Editor()

    def narrow(self) -> None:
        """Show what `search` now asks for."""
        raise NotImplementedError

    def press(self, key: str) -> None:
        typed, bound = self.search.text, self.keymap.bound.get(key)
        if self.prompt or (bound and (len(key) > 1 or (bound.name in ("help", "quit") and not typed))):
            super().press(key)
        elif self.search.press(key):
            self.message = ()
            if self.search.text != typed:
                self.narrow()
        else:
            super().press(key)

    def take_import(self, text: str) -> None:
        """What was pasted is for the importers, and not a search."""
        raise NotImplementedError

    def pasted(self, text: str) -> None:
        if is_document(text):
            self.take_import(text)
        else:
            self.search.insert(text.strip())
            self.narrow()

    def draw_top(self, frame: Frame, area: Region) -> Region:
        row = ((" Search ", "key"), *self.search.row(area.width - 9, self.PLACEHOLDER))
        frame.put(area.x, area.y, row, area.width)
        return area.shrink((1, 0, 0, 0))
