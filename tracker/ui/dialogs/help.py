"""The help: how to begin, what the signs mean, and every key. Typing searches it."""

from collections.abc import Sequence
from itertools import zip_longest

from textual.widget import Widget
from textual.widgets import Input

from tracker.text import folded
from tracker.ui.dialogs.reader import Reader
from tracker.ui.keys import Keymap
from tracker.ui.panes.base import Pane
from tracker.ui.rows import Row, Topic, fit, width_of, wrap
from tracker.ui.widgets.line_input import Labelled, LineInput

_COLUMN = 57  # the least width of a column
_LONGEST_TERM = 16  # columns, beyond which what follows a term is not lined up


class Help(Reader):
    def __init__(self, keymap: Keymap, first: Sequence[Topic], last: Sequence[Topic]) -> None:
        super().__init__("Help", self._rows, widest=190)
        keys = [
            Topic(
                heading,
                [
                    (key.shown or " ".join(keymap.keys_for(key.name)) or "(palette)", key.about, key.words)
                    for key in group
                    if key.listed
                ],
            )
            for heading, group in keymap.table.items()
        ]
        self._topics, self._wanted = [*first, *keys, *last], ""

    def above(self) -> list[Widget]:
        line = LineInput(example="Type a word, such as undo or recap", passes="q? ")
        gap = Pane(ground="popup")
        gap.styles.height = 1
        return [Labelled((("Search ", "key"),), line), gap]

    def on_input_changed(self, event: Input.Changed) -> None:
        self._wanted = event.value
        self.reword()

    def _rows(self, width: int) -> list[Row]:
        count = max(1, width // _COLUMN)
        column_width = width // count
        blocks = [rows for topic in self._topics if (rows := self._block(topic, column_width - 2))]
        columns: list[list[Row]] = [[] for _ in range(count)]
        for block in blocks:
            min(columns, key=len).extend(block)
        if count == 1 or not blocks:
            return columns[0] or [(("Nothing matches.", "dim"),)]
        lines = zip_longest(*columns, fillvalue=())
        return [tuple(span for row in line for span in fit(row, column_width)) for line in lines]

    def _block(self, topic: Topic, width: int) -> list[Row]:
        words = (folded(self._wanted) or self._wanted).split()
        found = [
            (term, about)
            for term, about, *more in topic.entries
            if all(word in f"{topic.heading} {term} {about} {' '.join(more)}".lower() for word in words)
        ]
        if not found:
            return []
        sizes = [width_of(((term, ""),)) for term, _ in found]
        margin = max((size for size in sizes if size <= _LONGEST_TERM), default=0)
        rows: list[Row] = [((topic.heading, "heading"),)]
        for (term, about), size in zip(found, sizes, strict=True):
            rows += wrap(
                ((term + " " * max(margin - size, 0), "key"), (f"  {about}", "plain")), width, margin + 2
            )
        return [*rows, ()]
