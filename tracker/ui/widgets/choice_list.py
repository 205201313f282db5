"""An `OptionList` of our own rows, each worded only when it comes into sight."""

from collections.abc import Callable, Sequence
from typing import Any

from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.visual import Visual
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tracker.ui.base_app import tracker_of
from tracker.ui.rows import Ink, Row, fit, over, spread, titled_line

Cells = Callable[[int], tuple[Row, Row]]
"""The left and the right of an item's row, given its index."""


class _OneRow(Visual):
    """An option's prompt. It only takes up a row, which `ChoiceList.render_line` fills."""

    def render_strips(self, width: int, *_: Any, **__: Any) -> list[Strip]:
        return [Strip.blank(width)]

    def get_optimal_width(self, rules: object, container_width: int) -> int:
        return container_width

    def get_height(self, rules: object, width: int) -> int:
        return 1


_ROW = _OneRow()


class ChoiceList(OptionList, can_focus=False):
    """Its screen's bindings move it, so that a search line can keep the focus."""

    def __init__(self, *, ground: Ink = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self._ground = ground
        self.lines: Sequence[int | str] = ()  # indexes of items, headings, and "" for a gap
        self._cells: Cells = lambda index: ((), ())
        self._given: object = None
        self._width = 0

    def show(self, lines: Sequence[int | str], cells: Cells, chosen: int) -> None:
        """The options are made again only when `lines` is another list."""
        if lines is not self._given:
            self._given, self.lines, self._cells = lines, lines, cells
            self.set_options(Option(_ROW, disabled=isinstance(line, str)) for line in lines)
        if chosen in lines and self.highlighted != (at := lines.index(chosen)):
            self.highlighted = at
            if not chosen:
                self.scroll_home(animate=False, immediate=True)  # with the heading above it

    def item_at(self, option: int) -> int:
        return int(self.lines[option])

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        at = spot.y + self.scroll_offset.y if (spot := event.get_content_offset(self)) else -1
        if 0 <= at < len(self.lines) and isinstance(self.lines[at], int):
            self.highlighted = at
            self.action_select()

    def render_lines(self, crop: Region) -> list[Strip]:
        self._width = self.scrollable_content_region.width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        at, width = y + self.scroll_offset.y, self._width
        line = self.lines[at] if at < len(self.lines) else ""
        if isinstance(line, str):
            row = titled_line(((line, "heading"),), (), width) if line else fit((), width)
        else:
            here = at == self.highlighted
            left, right = self._cells(line)
            row = spread(
                (("» " if here else "  ", "key"), *left), ((" ", "plain"), *right, (" ", "plain")), width
            )
            row = over(row, "cursor") if here else row
        return tracker_of(self).inks.strip(row, self._ground)


def moved(chosen: int, step: int, count: int) -> int:
    """A single step goes round from the end to the start, and a longer one stops there."""
    return (chosen + step) % count if abs(step) == 1 and count else max(0, min(chosen + step, count - 1))
