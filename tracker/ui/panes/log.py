"""The log. It words only the entries in sight, and scrolls by jumps so that most add only their own rows."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.geometry import Region

from tracker.model.entry import Entry
from tracker.model.ruleset import RuleSet
from tracker.model.state import State
from tracker.ui.frame import Frame
from tracker.ui.rows import Row, wrap_all
from tracker.wording.log import entry_lines

Words = Callable[[RuleSet, State, Entry], Sequence[Row]]
_Place = tuple[int, int]  # an entry's index, with -1 for the opening, and a row of it
_RowsAt = Callable[[int], list[Row]]
_REMEMBERED = 256  # entries


class LogPane:
    def __init__(self, words: Words = entry_lines, opening: Sequence[Row] = ()) -> None:
        """`opening` stands before the first entry."""
        self._words, self.opening = words, opening
        self._worded: dict[tuple[int, int], tuple[Entry, list[Row]]] = {}
        self._top: _Place = (-1, 0)
        self._steps = 0  # rows to scroll at the next drawing
        self._following = True
        self._height = 10

    def scroll(self, rows: int) -> None:
        self._steps += rows

    def page(self, step: int) -> None:
        self.scroll(step * max(1, self._height - 1))

    def follow(self) -> None:
        """Go back to the latest entry."""
        self._following, self._steps = True, 0

    def forget(self) -> None:
        """Word the entries again, after a change to what `words` gives."""
        self._worded.clear()

    def draw(
        self,
        frame: Frame,
        area: Region,
        rules: RuleSet,
        state: State,
        entries: Sequence[Entry],
        *,
        count: int | None = None,
        note: Row = (),
        slack: float = 0.25,
    ) -> None:
        """Show the first `count` entries, or all. A jump leaves `slack` of the height free."""
        count = len(entries) if count is None else count
        height = self._height = area.height - 1
        rows_at = partial(self._rows_at, rules, state, entries, area.width - 3)
        if self._top[0] >= count:
            self._top = _back(rows_at, (count, 0), height - int(height * slack))
        if self._steps:
            self._top = _moved(rows_at, self._top, self._steps, count)
            self._following, self._steps = False, 0
        shown = _rows_from(rows_at, self._top, count, height + 1)
        self._following |= len(shown) <= height
        if self._following and (len(shown) > height or (len(shown) < height // 3 and self._top > (-1, 0))):
            wanted = min(height, max(height - int(height * slack), len(rows_at(count - 1))))
            self._top = _back(rows_at, (count, 0), wanted) if count else (-1, 0)
            shown = _rows_from(rows_at, self._top, count, height)
        cut_off = self._following and count and self._top[0] == count - 1 and self._top[1]
        where = f" ▲{self._top[1]}" if cut_off else "" if self._following else " ▼ more"
        frame.rule(area, (("Log", "heading"), (where, "key")), note)
        latest, earlier = ("│ ", "turn"), ("  ", "plain")
        rows = [(latest if index == count - 1 >= 0 else earlier, *row) for index, row in shown]
        frame.fill(area.shrink((1, 0, 0, 0)), rows)
        frame.wheels.append((area, lambda step: self.scroll(3 * step)))

    def _rows_at(
        self, rules: RuleSet, state: State, entries: Sequence[Entry], width: int, index: int
    ) -> list[Row]:
        if index < 0:
            return wrap_all(self.opening, width, 0)
        entry = entries[index]
        known = self._worded.get((entry.id, width))
        if known is None or known[0] is not entry:
            if len(self._worded) > _REMEMBERED:
                self._worded.clear()
            known = self._worded[entry.id, width] = entry, wrap_all(self._words(rules, state, entry), width)
        return known[1]


def _rows_from(rows_at: _RowsAt, top: _Place, count: int, most: int) -> list[tuple[int, Row]]:
    shown: list[tuple[int, Row]] = []
    index, skipped = top
    while index < count and len(shown) < most:
        shown += [(index, row) for row in rows_at(index)[skipped : skipped + most - len(shown)]]
        index, skipped = index + 1, 0
    return shown


def _back(rows_at: _RowsAt, place: _Place, rows: int) -> _Place:
    index, row = place[0], place[1] - rows
    while row < 0 <= index:
        index -= 1
        row += len(rows_at(index))
    return index, max(row, 0)


def _moved(rows_at: _RowsAt, place: _Place, rows: int, count: int) -> _Place:
    if rows < 0:
        return _back(rows_at, place, -rows)
    index, row = place[0], place[1] + rows
    while index < count - 1 and row >= len(rows_at(index)):
        row -= len(rows_at(index))
        index += 1
    return index, row
