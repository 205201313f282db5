"""A list beside a preview of the chosen row, which is the shape of every screen here."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.geometry import Size
from textual.widget import Widget
from textual.widgets import Input, OptionList

from tracker.errors import TrackerError
from tracker.ui.keys import Key
from tracker.ui.panes.base import Group, Panel, TextPanel, has_boxes
from tracker.ui.rows import Row, fit, titled_line
from tracker.ui.screens.base import TrackerScreen, is_document
from tracker.ui.widgets.choice_list import ChoiceList, moved
from tracker.ui.widgets.line_input import STYLESHEET, Labelled, LineInput

T = TypeVar("T")
_PAGE = 8  # rows of the preview
_ROOMY = Size(170, 44)  # the terminal from which there is room for the keys and a third pane
_KEY_COLUMNS = 11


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
        self._beside = TextPanel(id="further", divided=True)
        self._keys = Panel(id="keys")
        self._further: Sequence[Row] | None = None

    # For subclasses

    def cells(self, item: T) -> tuple[Row, Row]:
        """The left and the right of its row."""
        raise NotImplementedError

    def section(self, item: T) -> str:
        return ""

    def preview(self, item: T) -> Sequence[Row]:
        """The first row is the title. What is refused is shown in its place."""
        raise NotImplementedError

    def further(self) -> Sequence[Row]:
        """For the third pane of a large screen, title first. It is asked for again after `go`."""
        return ()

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
        self._previewed = self._further = None
        self._preview.reading.top = self._beside.reading.top = 0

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
        yield Group(Group(self._list, self._keys, id="left"), self._preview, self._beside, id="browser")

    @property
    def is_roomy(self) -> bool:
        width, height = self.app.size
        return width >= _ROOMY.width and height >= _ROOMY.height and has_boxes(self)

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
        self._keys.display = self.is_roomy
        further = self._draw_the_rest() if self.is_roomy else ()
        self._beside.display = bool(further)

    def _draw_the_rest(self) -> Sequence[Row]:
        keys = [
            (*fit(((shown, "key"),), _KEY_COLUMNS), (key.about, "dim"))
            for heading, group in self.KEYS.items()
            for key in group
            if heading != "Moving" and (shown := self.keymap.key_for(key.name))
        ]
        self._keys.styles.height = len(keys) + 2
        self._keys.show_sections(lambda width, _: [(titled_line((("Keys", "heading"),), (), width), keys)])
        if self._further is None:
            self._further = ()
            with suppress(TrackerError):  # the preview says why
                self._further = self.further()
        if self._further:
            self._beside.show_text(self._further[0], self._further[1:])
        return self._further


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
