"""Somewhere to paste. A terminal that does not bracket a paste sends it as keys, which must not act."""

from collections.abc import Callable

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import TextArea

from tracker.errors import TrackerError
from tracker.model.ruleset import RuleSet
from tracker.ui.dialogs.base import Box, Dialog
from tracker.ui.panes.base import Pane
from tracker.wording.own_words import reworded

_MOST_SHOWN = 100_000  # characters
_WELCOME = """Paste now, with your terminal's paste key (often Ctrl+Shift+V, or Cmd+V).

It may be stat blocks copied from a PDF or a web page, Homebrewery or Obsidian Markdown, JSON from 5etools, \
Open5e or Improved Initiative, a character from D&D Beyond, Foundry or Roll20, or a party as CSV. \
Or type the path of a file."""


class PasteArea(Dialog):
    BINDINGS = [
        Binding("ctrl+d", "read", priority=True),
        Binding("ctrl+u", "clear", priority=True),
        Binding("tab", "tab", priority=True),
    ]

    def __init__(self, read: Callable[[str], object]) -> None:
        super().__init__()
        self._read, self._welcome = read, _WELCOME

    def fit_to(self, rules: RuleSet) -> None:
        self._welcome = reworded(rules, _WELCOME)

    def compose(self) -> ComposeResult:
        self._area = _Area(placeholder=self._welcome, compact=True, highlight_cursor_line=False)
        self._area.cursor_blink = False
        self._note = Pane(id="note", ground="popup")
        box = Box("Paste a stat block", self._area, self._note)
        box.styles.height = min(self.app.size.height - 2, 30)
        box.show_hints([("ctrl+d", "read it"), ("ctrl+u", "clear"), ("escape", "cancel")])
        yield box

    def redraw(self) -> None:
        self.show_note(self._note, ())

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        try:
            self._read(self._area.text + event.text)
        except TrackerError as error:
            self.say(f"! {error}", "warning")
            self._area.insert(event.text[:_MOST_SHOWN])  # for the rest to be added to
        else:
            self.action_close()

    def action_read(self) -> None:
        self.finish(lambda: self._read(self._area.text))

    def action_clear(self) -> None:
        self._area.clear()

    def action_tab(self) -> None:
        self._area.insert("\t")


class _Area(TextArea):
    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default()  # it goes on to the dialog, to be read at once
