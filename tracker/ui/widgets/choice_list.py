"""An `OptionList` of our own rows, each worded only when it comes into sight."""

from collections.abc import Callable, Sequence
from typing import Any

from textual.strip import Strip
from textual.visual import Visual
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tracker.ui.base_app import tracker_of
from tracker.ui.rows import Ink, Row, fit, over, spread, titled_line

Cells = Callable[[int], tuple[Row, Row]]
"""The left and the right of an item's row, given its index."""


class _Line(Visual):
    def __init__(self, owner: "ChoiceList", line: int | str) -> None:
        self._owner, self._line = owner, line

    def render_strips(self, width: int, *_: Any, **__: Any) -> list[Strip]:
        return [self._owner.strip_of(self._line, width)]

    def get_optimal_width(self, rules: object, container_width: int) -> int:
        return container_width

    def get_height(self, rules: object, width: int) -> int:
        return 1


class ChoiceList(OptionList, can_focus=False):
    """Its screen's bindings move it, so that a search line can keep the focus."""

    def __init__(self, *, ground: Ink = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self._ground = ground
        self.lines: Sequence[int | str] = ()  # indexes of items, headings, and "" for a gap
        self._cells: Cells = lambda index: ((), ())
        self._given: object = None

    def show(self, lines: Sequence[int | str], cells: Cells, chosen: int) -> None:
        """The options are made again only when `lines` is another list."""
        if lines is not self._given:
            self._given, self.lines, self._cells = lines, lines, cells
            self.set_options(Option(_Line(self, line), disabled=isinstance(line, str)) for line in lines)
        if chosen in lines and self.highlighted != (at := lines.index(chosen)):
            self.highlighted = at
            if not chosen:
                self.scroll_home(animate=False, immediate=True)  # with the heading above it

    def item_at(self, option: int) -> int:
        return int(self.lines[option])

    def strip_of(self, line: int | str, width: int) -> Strip:
        if isinstance(line, str):
            row = titled_line(((line, "heading"),), (), width) if line else fit((), width)
        else:
            here = self.highlighted is not None and self.lines[self.highlighted] == line
            left, right = self._cells(line)
            row = spread(
                (("» " if here else "  ", "key"), *left), ((" ", "plain"), *right, (" ", "plain")), width
            )
            row = over(row, "cursor") if here else row
        return tracker_of(self).inks.strip(row, self._ground)


def moved(chosen: int, step: int, count: int) -> int:
    """A single step goes round from the end to the start, and a longer one stops there."""
    return (chosen + step) % count if abs(step) == 1 and count else max(0, min(chosen + step, count - 1))
