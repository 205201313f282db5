"""One line to type at the foot of the screen, under a preview of what Enter will do."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.suggester import SuggestFromList

from tracker.ui.dialogs.base import Dialog, checked, choices_row
from tracker.ui.panes.base import Group, Pane
from tracker.ui.rows import Row, shortened, wrap, wrap_all
from tracker.ui.widgets.line_input import Labelled, LineInput

Completions = Sequence[tuple[int, str]]
"""Words, each with the index from which it takes the place of what was typed."""

_MOST_ROWS = 4  # of a long preview, which grows upward over the panes


class LineDialog(Dialog):
    """`accept` and `preview` are given the text, and may raise `Refused`. `verb` is what Enter does."""

    BINDINGS = [
        Binding("enter", "accept", priority=True),
        Binding("tab", "complete(1)", priority=True),
        Binding("shift+tab", "complete(-1)", priority=True),
        Binding("up", "recall(1)", priority=True),
        Binding("down", "recall(-1)", priority=True),
    ]

    def __init__(
        self,
        label: str,
        accept: Callable[[str], object],
        *,
        verb: str = "confirm",
        text: str = "",
        example: str = "",
        preview: Callable[[str], Row | str] = lambda text: "",
        completer: Callable[[str], Completions] = lambda before_caret: (),
        history: list[str] | None = None,
        facts: Sequence[Row] = (),
    ) -> None:
        """`facts` stand above the preview. If they are too many, the last are shown."""
        super().__init__()
        self._facts = facts
        self._label, self._verb, self._history = label, verb, history
        self._accept, self._preview, self._completer = accept, preview, completer
        suggester = SuggestFromList(history[::-1]) if history else None
        self.line = LineInput(text, example, suggester=suggester)
        self._earlier: list[str] = []  # what was being typed, then the commands that start with it
        self._back = 0
        # While Tab goes round the completions: what was typed, what is offered, which, and the line as left.
        self._cycle: tuple[str, Completions, int, str] | None = None

    def compose(self) -> ComposeResult:
        self._above, self._below = Pane(ground="bar"), Pane()
        label = shortened(((f" {self._label} ", "key"),), self.app.size.width * 2 // 3)
        yield Group(self._above, Labelled(label, self.line), self._below, id="bar")

    def redraw(self) -> None:
        status = self.message or checked(lambda: self._preview(self.line.value.strip()))
        width, height = self.app.size
        rows = [*wrap_all(self._facts, width - 2)[-(height // 2) :], *wrap(status, width - 2)[:_MOST_ROWS]]
        self._above.styles.height = len(rows)
        self._above.show_rows([((" ", "plain"), *row) for row in rows])
        _, offered, chosen = self._offer()
        if offered:
            words = [word for _, word in offered]
            row = ((" tab", "key"), *choices_row(words, chosen, self.app.size.width - 4))
        else:
            hints = [("enter", self._verb), *[("↑", "earlier")] * bool(self._history), ("esc", "cancel")]
            row = tuple(span for key, word in hints for span in ((f" {key} ", "key"), (f"{word} ", "dim")))
        self._below.show_rows([row])

    def _offer(self) -> tuple[str, Completions, int | None]:
        if self._cycle and self._cycle[3] == self.line.value:
            return self._cycle[:3]
        typed = self.line.value[: self.line.cursor_position]
        return typed, self._completer(typed), None

    def action_complete(self, step: int) -> None:
        """Take the only completion, or the next of several."""
        typed, offered, chosen = self._offer()
        if offered:
            chosen = (min(step, 0) if chosen is None else chosen + step) % len(offered)
            start, word = offered[chosen]
            head = typed[:start] + word + " " * (len(offered) == 1)
            self.line.put(head + self.line.value[self.line.cursor_position :], len(head))
            self._cycle = (typed, offered, chosen, self.line.value) if len(offered) > 1 else None

    def action_recall(self, step: int) -> None:
        typed = self.line.value
        if self._earlier[self._back : self._back + 1] != [typed]:
            self._earlier = [
                typed,
                *(line for line in reversed(self._history or []) if line.startswith(typed)),
            ]
            self._back = 0
        self._back = max(0, min(self._back + step, len(self._earlier) - 1))
        self.line.put(self._earlier[self._back])

    def action_accept(self) -> None:
        text = self.line.value.strip()

        def accept() -> None:
            self._accept(text)
            if self._history is not None and text:
                self._history[:] = [*(line for line in self._history if line != text), text]

        self.finish(accept)
