"""One picture of the whole screen, with what the mouse does where."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice, repeat

from textual.geometry import Region

from tracker.ui.rows import Row, cut, fit, harmless, shortened, under, width_of


class Frame:
    """What is put later covers what was put earlier, for the eye and for the mouse."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.area = Region(0, 0, width, height)
        self._pieces: list[list[tuple[int, int, Row]]] = [[] for _ in range(height)]
        self.clicks: list[tuple[Region, Callable[[], object]]] = []
        self.other_clicks: list[tuple[Region, Callable[[], object]]] = []  # with the right button
        self.drags: list[tuple[Region, Callable[[int], object]]] = []  # given the column within the region
        self.wheels: list[tuple[Region, Callable[[int], object]]] = []  # given 1 for down, -1 for up

    def put(self, x: int, y: int, row: Row, width: int) -> None:
        end = min(x + width, self.width)
        if not (0 <= y < self.height and 0 <= x < end):
            return
        pieces = []
        for piece in self._pieces[y]:
            left, right, below = piece
            if right <= x or end <= left:
                pieces.append(piece)
                continue
            if left < x:
                pieces.append((left, x, cut(below, 0, x - left)))
            if end < right:
                pieces.append((end, right, cut(below, end - left, right - left)))
        pieces.append((x, end, fit(row, end - x)))
        self._pieces[y] = pieces

    def fill(self, area: Region, rows: Iterable[Row]) -> None:
        """As many of the rows as fit, and blanks below them."""
        for y, row in enumerate(islice(chain(rows, repeat(())), max(0, area.height)), area.y):
            self.put(area.x, y, row, area.width)

    def rule(self, area: Region, title: Row, note: Row = ()) -> Region:
        """Head an area with a line, a title and a note on the right. Returns what is left, with margins."""
        self.put(area.x, area.y, titled_line(title, note, area.width), area.width)
        return Region(area.x + 1, area.y + 1, max(0, area.width - 2), max(0, area.height - 1))

    def box(self, area: Region, title: Row, rows: Sequence[Row], note: Row = ()) -> Region:
        """A bordered panel over whatever is there. Returns the area of its rows."""
        inner = Region(area.x + 2, area.y + 1, area.width - 4, area.height - 2)
        top = (("┌", "border"), *titled_line(title, (), area.width - 2), ("┐", "border"))
        bottom = (("└", "border"), *titled_line((), note, area.width - 2), ("┘", "border"))
        sides = [
            (("│ ", "border"), *fit(row, inner.width), (" │", "border"))
            for row in islice(chain(rows, repeat(())), max(0, inner.height))
        ]
        self.fill(area, [under(row, "popup") for row in (top, *sides, bottom)])
        return inner

    def rows(self) -> list[Row]:
        rows: list[Row] = []
        for pieces in self._pieces:
            row: Row = ()
            at = 0
            for left, right, piece in sorted(pieces):
                row += ((" " * (left - at), "plain"), *piece) if left > at else piece
                at = right
            rows.append((*row, (" " * (self.width - at), "plain")) if at < self.width else row)
        return rows


def titled_line(title: Row, note: Row, width: int) -> Row:
    title = ((" ", "plain"), *shortened(harmless(title), width - 4), (" ", "plain")) if title else ()
    room = width - width_of(title) - 5
    note = ((" ", "plain"), *shortened(harmless(note), room), (" ", "plain")) if note and room > 5 else ()
    between = "─" * (width - 2 - width_of(title) - width_of(note))
    return (("─", "border"), *title, (between, "border"), *note, ("─", "border"))
