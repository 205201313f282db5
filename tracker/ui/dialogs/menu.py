"""A list to choose from, by a key beside each choice or by typing part of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input, OptionList

from tracker.text import folded
from tracker.ui.dialogs.base import Box, Dialog, as_row
from tracker.ui.panes.base import Pane
from tracker.ui.rows import Row, joined, text_of, width_of
from tracker.ui.widgets.choice_list import ChoiceList, moved
from tracker.ui.widgets.line_input import LineInput

_KEYS = "123456789abcdefghilmnoprstvwxyz"  # without those that move, quit and undo


@dataclass(frozen=True)
class Choice:
    label: Row | str
    run: Callable[[], object]
    note: Row | str = ""  # at the right
    about: Row | str = ""  # under the list while it is chosen
    key: str = ""  # instead of the next free one
    detail: Callable[[], Row] = tuple  # goes before `about`, and is worked out only while it is chosen
    words: str = ""  # others that a search finds it by

    @cached_property
    def searched(self) -> tuple[str, str]:
        """Its label, and all its words."""
        label, *rest = (
            folded(text_of(as_row(part))) for part in (self.label, self.note, self.about, self.words)
        )
        return label, " ".join((label, *rest))


class Menu(Dialog):
    BINDINGS = [
        Binding("enter", "choose", priority=True),
        Binding("down,tab,ctrl+n", "move(1)", priority=True),
        Binding("up,shift+tab,ctrl+p", "move(-1)", priority=True),
        Binding("pagedown", "move(10)", priority=True),
        Binding("pageup", "move(-10)", priority=True),
    ]

    def __init__(
        self, title: str, choices: Sequence[Choice], *, search: bool = False, start: int = 0
    ) -> None:
        super().__init__()
        self._heading, self._all, self._searches = title, choices, search
        self.choices, self.chosen = choices, start
        self._lines: Sequence[int] = range(len(choices))
        free = (key for key in _KEYS if all(key != choice.key for choice in choices))
        self._keys = [] if search else [choice.key or next(free, "") for choice in choices]
        self._explains = search or any(choice.about or choice.detail is not tuple for choice in choices)

    def compose(self) -> ComposeResult:
        self._list, self._note = ChoiceList(ground="popup"), Pane(id="note", ground="popup")
        search = [LineInput(example="Type to search")] if self._searches else []
        self._box = Box(self._heading, *search, self._list, self._note)
        sizes = (width_of(as_row(choice.label)) + width_of(as_row(choice.note)) for choice in self._all)
        least = max(len(self._heading) + 8, 66 if self._explains else 46)
        self._box.styles.width = min(104, max(least, max(sizes, default=0) + 12))
        self._box.show_hints([("enter", "choose"), ("escape", "close")])
        self._fit()
        yield self._box

    def _fit(self) -> None:
        self._note.display = bool(self._explains or self.message)
        room = min(self.app.size.height - 6 - 3 * self._note.display, max(12, self.app.size.height * 3 // 5))
        self._list.styles.height = max(1, min(len(self._all), room))

    def redraw(self) -> None:
        self._fit()
        self._list.show(self._lines, self._cells, self.chosen)
        about = as_row("Nothing matches.")
        if self.choices:
            about = joined(
                [self.choices[self.chosen].detail(), as_row(self.choices[self.chosen].about, "dim")]
            )
        self.show_note(self._note, about)

    def _cells(self, index: int) -> tuple[Row, Row]:
        choice, key = self.choices[index], f"{self._keys[index]:1} " if self._keys else ""
        return ((key, "key"), *as_row(choice.label)), as_row(choice.note, "dim")

    def action_move(self, step: int) -> None:
        self.chosen = moved(self.chosen, step, len(self.choices))

    def action_choose(self) -> None:
        if self.choices:
            self.finish(self.choices[self.chosen].run)

    def on_key(self, event: events.Key) -> None:
        if self._searches:
            return
        if event.character and event.character in self._keys:
            event.stop()
            self.chosen = self._keys.index(event.character)
            self.action_choose()
        elif event.key in ("j", "k"):
            self.action_move(1 if event.key == "j" else -1)
        else:
            self.pass_on(event)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.chosen = event.option_index
        self.action_choose()

    def on_click(self, event: events.Click) -> None:
        if self.is_outside(event):
            self.action_close()

    def on_input_changed(self, event: Input.Changed) -> None:
        self.choices, self.chosen = matching(self._all, event.value), 0
        self._lines = range(len(self.choices))


def matching(choices: Sequence[Choice], text: str) -> list[Choice]:
    """Those with every word typed: first where the label starts so, then where a word does."""
    wanted = folded(text)
    ranked = [
        (not label.startswith(wanted), f" {wanted}" not in f" {label}", f" {wanted}" not in whole, index)
        for index, (label, whole) in enumerate(choice.searched for choice in choices)
        if all(word in whole for word in wanted.split())
    ]
    return [choices[index] for *_, index in sorted(ranked)]
