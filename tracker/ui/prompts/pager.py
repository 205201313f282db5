"""Text to read, over most of the screen."""

from collections.abc import Callable, Sequence

from textual.geometry import Region

from tracker.ui.frame import Frame
from tracker.ui.prompts.base import Prompt
from tracker.ui.rows import Row, wrap_all


class Pager(Prompt):
    """`rows` is given the width that there is."""

    def __init__(self, title: str, rows: Callable[[int], Sequence[Row]], *, widest: int = 100) -> None:
        self.title, self._rows, self._widest = title, rows, widest
        self._wrapped: tuple[int, list[Row]] = (0, [])
        self._top, self._page = 0, 10

    def press(self, key: str) -> None:
        steps = {"up": -1, "k": -1, "down": 1, "j": 1, "home": -(10**6), "end": 10**6}
        steps |= {"pageup": -self._page, "pagedown": self._page, "space": self._page}
        if key in steps:
            self._scroll(steps[key])
        elif key in ("escape", "enter", "q", "?"):
            self.close()
        else:
            self.pass_on(key)

    def _scroll(self, step: int) -> None:
        self._top = max(0, self._top + step)

    def draw(self, frame: Frame) -> None:
        width = min(self._widest, frame.width - 4)
        if self._wrapped[0] != width:
            self._wrapped = width, wrap_all(self._rows(width), width)
        rows = self._wrapped[1]
        height = min(len(rows), frame.height - self.view.HINT_ROWS - 4)
        area = Region((frame.width - width - 4) // 2, 1, width + 4, height + 2)
        self._top, self._page = min(self._top, len(rows) - height), max(1, height - 1)
        below = len(rows) - self._top - height
        note = ((f"▼ {below} more", "key"),) if below else ()
        frame.box(area, ((self.title, "heading"),), rows[self._top :], note)
        frame.clicks += [(frame.area, self.close), (area, lambda: None)]
        frame.wheels.append((frame.area, lambda step: self._scroll(3 * step)))
        hints = [("↑↓", "scroll", None), self.hint("space", "next page")] if len(rows) > height else []
        self.draw_foot(frame, (), [*hints, self.hint("escape", "close")])
