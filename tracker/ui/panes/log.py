"""The log. It words only the entries in sight, and scrolls by jumps so that most add only their own rows."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.cells import cell_len
from textual.selection import Selection
from textual.strip import Strip

from tracker.model.entry import Entry
from tracker.model.ruleset import RuleSet
from tracker.model.state import State
from tracker.ui.base_app import tracker_of
from tracker.ui.panes.base import Panel, Section
from tracker.ui.rows import Row, cut, over, text_of, titled_line, width_of, wrap, wrap_all
from tracker.wording.log import entry_lines

Words = Callable[[RuleSet, State, Entry], Sequence[Row]]
_Place = tuple[int, int]  # an entry's index, with -1 for the opening, and a row of it
_RowsAt = Callable[[int], list[Row]]
_REMEMBERED = 256  # entries


class LogPane(Panel):
    """Dragging the mouse over it selects its text."""

    ALLOW_SELECT = True

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self.on_wheel = lambda step: self.scroll_rows(3 * step)
        self.begin()

    def begin(self, notes: str = "", words: Words = entry_lines) -> None:
        """The encounter's `notes` stand before the first entry."""
        self._words = words
        self._opening: list[Row] = [
            ((" ".join(part.split()), "dim"),) for part in notes.split("\n\n") if part
        ]
        self._count = 0  # how many entries it last showed
        self._worded: dict[tuple[int, int], tuple[Entry, list[Row]]] = {}
        self._top: _Place = (-1, 0)
        self._steps = 0  # rows to scroll at the next drawing
        self._following = True
        self._picked: Entry | None = None
        self._height = 10

    def scroll_rows(self, rows: int) -> None:
        self._steps += rows

    def page(self, step: int) -> None:
        self.scroll_rows(step * max(1, self._height - 1))

    def follow(self) -> None:
        """Go back to the latest entry."""
        self._following, self._steps, self._picked = True, 0, None

    def pick(self, entry: Entry | None) -> None:
        """Mark this entry in place of the latest and keep it in sight."""
        self._picked = entry

    def forget(self) -> None:
        """Word the entries again, after a change to what `words` gives."""
        self._worded.clear()

    def show_entries(
        self,
        rules: RuleSet,
        state: State,
        entries: Sequence[Entry],
        *,
        count: int | None = None,
        note: Callable[[int], Row] = lambda width: (),
    ) -> None:
        """Show the first `count` entries, or all. `note` is given the room that there is on the top line."""
        shown = len(entries) if count is None else count
        # A jump leaves this much of the height free, so that the next few entries add only their own rows.
        slack = 0.6 if tracker_of(self).settings.low_bandwidth else 0.25
        if count is not None and 0 < count < self._count and slack < 0.5:
            self._top, slack = (count, 0), 0  # a step back brings in earlier entries from above
        self._count = shown

        def sections(width: int, height: int) -> list[Section]:
            rows_at = partial(self._rows_at, rules, state, entries, width - 2)
            picked = (
                next((at for at in range(shown - 1, -1, -1) if entries[at] is self._picked), None)
                if self._picked
                else None
            )
            if picked is None:
                where, rows = self._in_sight(rows_at, shown, height, slack)
            else:
                where, rows = "", self._around(rows_at, shown, height, picked)
            title = (("Log", "heading"), (where, "key"))
            return [(titled_line(title, note(width - len("─ Log ▲99 ── ─")), width), rows)]

        before = self.rows
        self.show_sections(sections)
        if before != self.rows and self.text_selection:
            self.screen.clear_selection()  # other words are under it now

    def _around(self, rows_at: _RowsAt, count: int, height: int, picked: int) -> list[Row]:
        shown = _rows_from(rows_at, self._top, count, height)
        if sum(index == picked for index, _ in shown) < min(len(rows_at(picked)), height):
            self._top = _back(rows_at, (picked, 0), max(0, (height - len(rows_at(picked))) // 3))
            shown = _rows_from(rows_at, self._top, count, height)
        return [
            (("» ", "key"), *over(row, "cursor")) if index == picked else (("  ", "plain"), *row)
            for index, row in shown
        ]

    def _in_sight(self, rows_at: _RowsAt, count: int, height: int, slack: float) -> tuple[str, list[Row]]:
        self._height = height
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
        latest, earlier = ("▌ ", "key"), ("  ", "plain")
        return where, [(latest if index == count - 1 >= 0 else earlier, *row) for index, row in shown]

    def render_line(self, y: int) -> Strip:
        """Textual asks this to learn which character the mouse is on. Painting needs no offsets."""
        return self.strip_at(y).apply_offsets(0, y)

    def strip_at(self, y: int) -> Strip:
        if (selection := self.text_selection) and (span := self._selected(selection, y)):
            row = self.rows[y]
            start, end = (cell_len(text_of(row)[:index]) for index in span)
            row = (*cut(row, 0, start), *over(cut(row, start, end), "caret"), *cut(row, end, width_of(row)))
            return tracker_of(self).inks.strip(row)
        return super().strip_at(y)

    def _selected(self, selection: Selection, y: int) -> tuple[int, int] | None:
        """The characters of a row that are selected, without the frame and the margin."""
        if not (0 < y < len(self.rows) - self.is_boxed and (span := selection.get_span(y))):
            return None
        last = len(text_of(self.rows[y]).removesuffix("│").rstrip())
        start, end = max(span[0], self.margin + 2), last if span[1] < 0 else min(span[1], last)
        return (start, end) if start < end else None

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        spans = ((row, self._selected(selection, y)) for y, row in enumerate(self.rows))
        return "\n".join(text_of(row)[slice(*span)] for row, span in spans if span), "\n"

    def _rows_at(
        self, rules: RuleSet, state: State, entries: Sequence[Entry], width: int, index: int
    ) -> list[Row]:
        if index < 0:
            return wrap_all(self._opening, width, 0)
        entry = entries[index]
        known = self._worded.get((entry.id, width))
        if known is None or known[0] is not entry:
            if len(self._worded) > _REMEMBERED:
                self._worded.clear()
            lines = self._words(rules, state, entry)
            rows = [row for line in lines for row in laid_out(line, width, in_a_turn=entry.round > 0)]
            known = self._worded[entry.id, width] = entry, rows
        return known[1]


def laid_out(line: Row, width: int, *, in_a_turn: bool = True) -> Sequence[Row]:
    """A round is ruled off, a turn heads what happens in it, and the rest of a long line hangs."""
    if not any(ink.startswith("heading") for _, ink in line):
        return wrap((("  " * in_a_turn, "plain"), *line), width)
    if all(ink.startswith(("heading", "warning")) for _, ink in line) and width_of(line) < width - 6:
        return [titled_line(line, (), width)]
    return wrap(line, width, 4)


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
