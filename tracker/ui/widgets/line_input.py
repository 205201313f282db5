"""A line being typed, and the label beside it."""

from collections.abc import Collection
from pathlib import Path

from textual import events
from textual.binding import Binding
from textual.geometry import Offset
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input

from tracker.model.base import MAX_TEXT
from tracker.text import printable
from tracker.ui.panes.base import Pane
from tracker.ui.rows import Ink, Row, width_of

STYLESHEET = Path(__file__).with_name("widgets.tcss")


class LineInput(Input):
    """While it is empty, the characters in `passes` are left to the screen's bindings."""

    BINDINGS = [
        Binding("alt+left,alt+b", "cursor_left_word", show=False),
        Binding("alt+right,alt+f", "cursor_right_word", show=False),
        Binding("alt+backspace,ctrl+backspace", "delete_left_word", show=False),
        Binding("alt+d,alt+delete", "delete_right_word", show=False),
        Binding("ctrl+b", "cursor_left", show=False),
        Binding("ctrl+f", "cursor_right", show=False),
    ]

    def __init__(
        self,
        text: str = "",
        example: str = "",
        *,
        replaces: bool = False,
        passes: Collection[str] = (),
        suggester: Suggester | None = None,
    ) -> None:
        """If it `replaces`, typing takes the place of the text that it came with."""
        super().__init__(
            placeholder=printable(example),
            max_length=MAX_TEXT,
            select_on_focus=replaces,
            suggester=suggester,
            classes="-styled-once",  # it looks the same with the focus as without
        )
        self.set_reactive(Input.cursor_blink, False)  # so that nothing is written while the GM thinks
        self.set_reactive(Input.value, printable(text))
        self.passes = passes

    def on_mount(self) -> None:
        if self.value:
            self.mutate_reactive(Input.value)

    @property
    def cursor_screen_offset(self) -> Offset:
        """Textual's is a cell too far at the end of the line."""
        return super().cursor_screen_offset - Offset(self.cursor_at_end, 0)

    def put(self, text: str, caret: int | None = None) -> None:
        self.value = text
        self.cursor_position = len(text) if caret is None else caret

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return super().check_consume_key(key, character) and bool(self.value or character not in self.passes)

    def on_paste(self, event: events.Paste) -> None:
        """Textual would keep only the first line, and any control characters in it."""
        event.stop()
        event.prevent_default()
        text = printable(" ".join(event.text.splitlines()))
        self.replace(text[: MAX_TEXT - len(self.value)], *self.selection)


class Labelled(Pane):
    """A label with a control after it."""

    def __init__(self, label: Row, control: Widget, *, ground: Ink = "popup") -> None:
        super().__init__(control, ground=ground)
        control.styles.margin = (0, 0, 0, width_of(label))
        self.show_rows([label])
