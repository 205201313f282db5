"""The players' screen. It is drawn from the players' view alone, and none of its keys writes anything."""

import asyncio
import gc
import os
import sys
from functools import partial

from textual.geometry import Region, Size

from tracker.config.settings import Settings
from tracker.ui import common
from tracker.ui.app import TrackerApp
from tracker.ui.frame import Frame
from tracker.ui.keys import Key
from tracker.ui.panes.layout import draw_header
from tracker.ui.rows import Row, joined, width_of, wrap
from tracker.ui.view import View
from tracker.ui.watch.following import POLL, Follower
from tracker.ui.watch.order import OrderPane, title
from tracker.wording.lines import Line

_SIDE_BY_SIDE = 80  # columns from which the log goes beside the list
_LEAST_LOG = 5  # rows that it keeps below the list
_PAGE = 8  # lines of the log
_FAR = 10**9
_NICENESS = 10
_GM_FIRST = 0.012  # seconds from noticing a command to reading it, in which the GM's screen is painted


def _scroll(view: "WatchView", lines: int) -> None:
    view.scroll_log(lines)


def _turn_page(view: "WatchView", step: int) -> None:
    view.order_pane.turned += step


class WatchView(View):
    LEAST = Size(30, 10)
    HINT_ROWS = 0
    KEYS = {
        "Watching": [
            Key("up", "up k", "Scroll the log back", partial(_scroll, lines=-1)),
            Key("down", "down j", "Scroll the log forward", partial(_scroll, lines=1)),
            Key("log_up", "pageup", "Scroll the log a page back", partial(_scroll, lines=-_PAGE)),
            Key("log_down", "pagedown", "Scroll the log a page forward", partial(_scroll, lines=_PAGE)),
            Key("bottom", "end", "Go to the end of the log", partial(_scroll, lines=_FAR)),
            Key("page_on", "right space", "Turn a long list's page", partial(_turn_page, step=1)),
            Key("page_back", "left", "Turn it back", partial(_turn_page, step=-1)),
            common.QUIT,
        ]
    }

    def __init__(self, follower: Follower, *, remote: bool = False) -> None:
        super().__init__()
        self.follower, self.remote = follower, remote
        self.order_pane = OrderPane()
        self._end: int | None = None  # the line of the log that it stops short of, when scrolled back

    def on_mount(self) -> None:
        self._poll()
        if self.remote and sys.platform != "win32":
            # The GM's keys come first. Not before now, or joining a busy machine would take long.
            self.call_after_refresh(os.nice, _NICENESS)

    def _poll(self) -> None:
        """On the loop's own timer, which costs less than Textual's at this rate."""
        if self.is_attached:
            later = asyncio.get_running_loop().call_later
            later(POLL, self._poll)
            if self.follower.is_stale:
                later(_GM_FIRST, self.call_later, self._catch_up)

    def _catch_up(self) -> None:
        turn = self.follower.view.turn
        if self.follower.poll():
            if self.follower.view.turn != turn:
                self.order_pane.turned = 0
            self.repaint()

    def scroll_log(self, lines: int) -> None:
        count = len(self.follower.log)
        end = max(min(self._end or count, count) + lines, 1)
        self._end = end if end < count else None

    def status(self) -> Row:
        if trouble := self.follower.trouble:
            return (("Waiting for the GM…" if self.remote else f"! {trouble}", "warning"),)
        return ("↑↓", "key"), (" log  ", "dim"), (self.keymap.key_for("quit"), "key"), (" quit", "dim")

    def draw(self, frame: Frame, area: Region) -> None:
        view = self.follower.view
        x, y, width, height = draw_header(frame, area, *self._heading(area.width))
        if width >= _SIDE_BY_SIDE:
            left = min(width // 2, 90)
            order, log = Region(x, y, left, height), Region(x + left + 1, y, width - left - 1, height)
            for row in range(height):
                frame.put(x + left, y + row, (("│" if row else "┬", "border"),), 1)
        else:
            top = min(
                max(self.order_pane.height_wanted(view, width), 2), height - min(_LEAST_LOG, height // 3)
            )
            order, log = Region(x, y, width, top), Region(x, y + top, width, height - top)
        self.order_pane.draw(frame, order, view)
        self._draw_log(frame, log, self.follower.log)

    def _heading(self, width: int) -> tuple[Row, Row]:
        """With names where they fit, and otherwise labels alone."""
        view = self.follower.view
        if not view.round:
            return ((" The fight has not begun", "heading"),), ()
        named = {each.label: title(each) for each in view.order if each.label in (view.turn, view.next)}
        turn, following = named.get(view.turn or "", ()), named.get(view.next or "", ())
        for spans in (2, 1):
            now = (("► ", "turn"), *turn[:spans]) if turn else ()
            left = joined([((" ", "plain"), (f" Round {view.round} ", "badge")), now], "  ")
            right = (("  next ", "dim"), *following[:spans], (" ", "plain")) if following else ()
            if width_of(left) + width_of(right) <= width:
                return left, right
        return left, ()

    def _draw_log(self, frame: Frame, area: Region, log: list[Line]) -> None:
        width, height = area.width - 2, area.height - 1
        rows: list[Row] = []
        first = end = min(self._end or len(log), len(log))
        while first and len(rows) < height:
            first -= 1
            rows[:0] = _wrapped(log[first], width)
        while end < len(log) and len(more := [*rows, *_wrapped(log[end], width)]) <= height:
            rows, end = more, end + 1  # it was scrolled back past the first line
        self._end = end if end < len(log) else None
        body = frame.rule(area, (("Log", "heading"), (" ▼ more" if self._end else "", "key")))
        frame.fill(body, rows[-height:])
        frame.wheels.append((area, self.scroll_log))


def _wrapped(line: Line, width: int) -> tuple[Row, ...]:
    """What happens in a turn is set in under its heading."""
    is_heading = bool(line) and line[-1][1] == "heading"
    return wrap(line if is_heading else (("  ", "plain"), *line), width)


class _RemoteApp(TrackerApp):
    """A player gets none of the GM's settings, and none of the notices that name the GM's files."""

    def _read_settings(self) -> Settings:
        return Settings(mouse=False)

    def on_load(self) -> None:
        self.notices.clear()


def run_watch(follower: Follower, *, remote: bool = False, low_bandwidth: bool = False) -> int:
    """Returns the exit status."""
    gc.freeze()  # or every viewer of a long fight would stop to search it for garbage at the same moment
    app = _RemoteApp if remote else TrackerApp
    return app(lambda: WatchView(follower, remote=remote), low_bandwidth=low_bandwidth).launch()
