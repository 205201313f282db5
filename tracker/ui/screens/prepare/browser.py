"""A list beside a preview of the chosen row, which is the shape of every screen here."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.widget import Widget
from textual.widgets import Input, OptionList

from tracker.errors import TrackerError
from tracker.ui.keys import Key
from tracker.ui.panes.base import Group, TextPanel, has_boxes
from tracker.ui.rows import Row
from tracker.ui.screens.base import TrackerScreen, is_document
from tracker.ui.widgets.choice_list import ChoiceList, moved
from tracker.ui.widgets.line_input import STYLESHEET, Labelled, LineInput

T = TypeVar("T")
_PAGE = 8  # rows of the preview


def moving(*, letters: bool) -> tuple[Key, ...]:
    """Where letters go to a search, only the arrows move."""
    prefix, down, up = ("", "down j", "up k") if letters else ("row_", "down", "up")
    return (
        Key(f"{prefix}down", down, "Move down", "move(1)"),
        Key(f"{prefix}up", up, "Move up", "move(-1)"),
        Key(f"{prefix}top", "home", "Go to the top", "move(-1000000)"),
        Key(f"{prefix}bottom", "end", "Go to the bottom", "move(1000000)"),
        Key("preview_down", "pagedown", "Scroll the preview on", "scroll_preview(1)"),
        Key("preview_up", "pageup", "Scroll the preview back", "scroll_preview(-1)"),
    )


class Browser(TrackerScreen, Generic[T]):
    """Subclasses fill it with `show`. A click on the chosen row does what the key named `choose` does."""

    CSS_PATH = STYLESHEET

    def __init__(self) -> None:
        super().__init__()
        self.items: Sequence[T] = ()
        self.chosen = 0
        self._lines: list[int | str] = []  # indexes of items, under the headings of their sections
        self._previewed: Sequence[Row] | None = None
        self._preview = TextPanel(id="preview", divided=True)

    # For subclasses

    def cells(self, item: T) -> tuple[Row, Row]:
        """The left and the right of its row."""
        raise NotImplementedError

    def section(self, item: T) -> str:
        return ""

    def preview(self, item: T) -> Sequence[Row]:
        """The first row is the title. What is refused is shown in its place."""
        raise NotImplementedError

    def when_empty(self) -> Sequence[Row]:
        """In place of the preview, title first."""
        return [()]

    def show(self, items: Sequence[T], chosen: int | None = None) -> None:
        self.items, self._lines = items, [] if items else ["Empty"]
        latest = ""
        for index, item in enumerate(items):
            if (section := self.section(item)) != latest:
                self._lines += [""] * (index > 0 and has_boxes(self)) + [latest := section]
            self._lines.append(index)
        self.go(self.chosen if chosen is None else chosen)

    @property
    def item(self) -> T | None:
        return self.items[self.chosen] if self.items else None

    def go(self, index: int) -> None:
        self.chosen = max(0, min(index, len(self.items) - 1))
        self._previewed, self._preview.reading.top = None, 0

    def action_move(self, step: int) -> None:
        self.go(moved(self.chosen, step, len(self.items)))

    def action_scroll_preview(self, pages: int) -> None:
        self._preview.reading.by(pages * _PAGE)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if (index := self._list.item_at(event.option_index)) == self.chosen:
            self.run("choose")
        else:
            self.go(index)

    # Drawing

    def body(self) -> Iterable[Widget]:
        self._list = ChoiceList(id="items")
        self._list.set_class(has_boxes(self), "-boxed")
        yield Group(self._list, self._preview, id="browser")

    def redraw_body(self) -> None:
        items = self.items
        self._list.set_class(has_boxes(self), "-boxed")
        self._list.show(self._lines, lambda index: self.cells(items[index]), self.chosen)
        if self._previewed is None:
            try:
                self._previewed = self.preview(items[self.chosen]) if items else self.when_empty()
            except TrackerError as error:
                self._previewed = [(("Cannot be opened", "warning"),), ((str(error), "plain"),)]
        title, *lines = self._previewed
        self._preview.show_text(title, lines, more=self.keymap.key_for("preview_down"))


class _SearchLine(LineInput):
    def on_paste(self, event: events.Paste) -> None:
        if is_document(event.text):
            event.prevent_default()  # it goes on to the screen, for the importers


class Searcher(Browser[T]):
    """A browser under a line to type in. The letters for help and quitting count only while that is empty."""

    EXAMPLE: ClassVar[str] = ""
    AUTO_FOCUS = "LineInput"

    def __init__(self) -> None:
        super().__init__()
        self.search = _SearchLine(example=self.EXAMPLE)
        self._searched = ""

    def narrow(self) -> None:
        """Show what `search` now asks for."""
        raise NotImplementedError

    def body(self) -> Iterable[Widget]:
        self.search.passes = [
            key for key, bound in self.keymap.bound.items() if bound.name in ("help", "quit")
        ]
        yield Labelled(((" Search  ", "key"),), self.search)
        yield from super().body()

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._searched != event.value:
            self._searched = event.value
            with self.tracker.reporting():
                self.narrow()
