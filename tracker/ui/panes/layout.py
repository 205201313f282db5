"""Where the three panes go."""

from typing import NamedTuple

from textual.geometry import Region

from tracker.ui.frame import Frame
from tracker.ui.rows import Row, joined, shortened, spread, under, width_of

_TALL_STATS = 110  # columns from which the log fits under the list, and the stats get the whole height


class Layout(NamedTuple):
    initiative: Region
    stats: Region
    log: Region


def lay_out(frame: Frame, area: Region, rows_wanted: int) -> Layout:
    """Share out `area`, and draw the line between the columns. `rows_wanted` is the length of the list."""
    x, y, width, height = area
    if width >= _TALL_STATS:
        left = width - min(78, width * 2 // 5)
        top = min(max((rows_wanted + 7) // 4 * 4, min(height * 2 // 5, 16)), height * 3 // 5)
        beside, log = height, Region(x, y + top, left - 1, height - top)
    else:
        left = max(width // 2 + 2, min(38, width - 24))
        top = beside = min(height * 3 // 5, 22)
        log = Region(x, y + top, width, height - top)
    for row in range(beside):
        frame.put(x + left - 1, y + row, (("┤" if row == top else "│" if row else "┬", "border"),), 1)
    return Layout(Region(x, y, left - 1, top), Region(x + left, y, width - left, beside), log)


def fight_title(title: str, rules: str, beside: Row, width: int) -> Row:
    """The right of a header. The title gives way first, and the rule set's name is never cut."""
    room = width - width_of(beside) - len(rules) - 7
    cut = shortened(((title, "dim"),), room) if room > 8 else ()
    return joined([cut, ((f"{rules} ", "dim"),)]) if room > -5 else ()


def draw_header(frame: Frame, area: Region, left: Row, right: Row) -> Region:
    """A bar across the top. Returns what is below it."""
    frame.put(area.x, area.y, under(spread(left, right, area.width), "bar"), area.width)
    return area.shrink((1, 0, 0, 0))
