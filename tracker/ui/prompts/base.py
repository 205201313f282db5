"""What every prompt shares."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from textual.geometry import Region

from tracker.errors import TrackerError
from tracker.ui.frame import Frame
from tracker.ui.rows import Row
from tracker.ui.view import Hint, draw_hints

if TYPE_CHECKING:
    from tracker.ui.view import View


class Prompt:
    view: "View"

    def opened(self) -> None:
        """`view` has just been set."""

    def press(self, key: str) -> None:
        raise NotImplementedError

    def paste(self, text: str) -> None:
        """Prompts that take no text ignore it."""

    def draw(self, frame: Frame) -> None:
        """Draw over the view, whose status line and hints are left for the prompt to fill."""
        raise NotImplementedError

    def close(self) -> None:
        if self.view.prompt is self:
            self.view.prompt = None

    def finish(self, deed: Callable[[], object]) -> None:
        """Close and do it. If it is refused, stay open to be put right."""
        self.close()
        try:
            deed()
        except TrackerError:
            self.view.prompt = self
            raise

    def pass_on(self, key: str) -> None:
        """A key that means nothing here closes the prompt and does what it usually does."""
        self.close()
        self.view.press(key)

    def hint(self, key: str, word: str) -> Hint:
        return {"escape": "esc"}.get(key, key), word, lambda: self.press(key)

    def draw_foot(self, frame: Frame, status: Row, hints: list[Hint]) -> None:
        self.view.draw_status(frame, self.view.message or status, self.view.HINT_ROWS)
        draw_hints(frame, hints, self.view.HINT_ROWS)

    def panel(self, frame: Frame, width: int, rows: int) -> Region:
        """Where a box goes: near the top, which leaves the log in sight, and with no slivers at its sides."""
        width = width + 4 if width + 40 <= frame.width else frame.width
        height = min(rows + 2, max(8, (frame.height - 4) * 3 // 5))
        return Region((frame.width - width) // 2, 1 + (width < frame.width), width, height)


def checked(describe: Callable[[], Row | str]) -> Row:
    """What Enter will do, or what is wrong."""
    try:
        words = describe()
    except TrackerError as error:
        return ((f"! {error}", "bad"),)
    return ((words, "plain"),) if isinstance(words, str) else words


def window(count: int, chosen: int, size: int) -> range:
    """The indexes to show. It moves a page at a time, so most steps repaint two rows."""
    start = max(0, min(chosen // max(1, size) * size, count - size))
    return range(start, min(count, start + size))


def choices_row(choices: Sequence[str], chosen: int | None, width: int) -> Row:
    """Words side by side, from far enough along that the chosen one is in sight."""
    start = 0
    while chosen and start < chosen and sum(len(each) + 2 for each in choices[start : chosen + 1]) >= width:
        start += 1
    shown = enumerate(choices[start : start + width // 3 + 1], start)
    return tuple((f" {each} ", "badge" if index == chosen else "dim") for index, each in shown)
