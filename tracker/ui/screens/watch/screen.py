"""The players' screen. It is drawn from the players' view alone, and none of its keys writes anything."""

import asyncio
import os
import sys
from collections.abc import Iterable

from textual.geometry import Size
from textual.widget import Widget

from tracker.ui.keys import QUIT, Key, bindings
from tracker.ui.large_text import HEIGHTS, large
from tracker.ui.panes.base import Group, Pane, Panel, Section
from tracker.ui.panes.log import laid_out
from tracker.ui.rows import Row, joined, titled_line, width_of
from tracker.ui.screens.base import Hints, TrackerScreen
from tracker.ui.screens.watch.following import POLL, Follower
from tracker.ui.screens.watch.order import OrderPane, title
from tracker.wording.players.crowds import with_crowds_folded

_SIDE_BY_SIDE = 80  # columns from which the log goes beside the list
_MONITOR = Size(110, 34)  # from which the turn is announced in large letters
_LEAST_LOG = 5  # rows that it keeps below the list
_NICENESS = 10
_GM_FIRST = 0.012  # seconds from noticing a command to reading it, in which the GM's screen is painted


class WatchScreen(TrackerScreen):
    LEAST = Size(30, 10)
    KEYS = {
        "Watching": [
            Key("up", "up k", "Scroll the log back", "scroll_log(-1)"),
            Key("down", "down j", "Scroll the log forward", "scroll_log(1)"),
            Key("log_up", "pageup", "Scroll the log a page back", "scroll_log(-8)"),
            Key("log_down", "pagedown", "Scroll the log a page forward", "scroll_log(8)"),
            Key("bottom", "end", "Go to the end of the log", "scroll_log(1000000000)"),
            Key("page_on", "right space", "Turn a long list's page", "turn_page(1)"),
            Key("page_back", "left", "Turn it back", "turn_page(-1)"),
            QUIT,
        ]
    }
    BINDINGS = bindings(KEYS)

    def __init__(self, follower: Follower, *, remote: bool = False) -> None:
        super().__init__()
        self.follower, self.remote = follower, remote
        self._banner, self.order_pane, self._log = (
            Pane(id="banner"),
            OrderPane(id="order"),
            Panel(id="public-log"),
        )
        self._log.on_wheel = self.action_scroll_log
        self._panes = Group(self.order_pane, self._log, id="body")
        self._end: int | None = None  # the line of the log that it stops short of, when scrolled back

    def body(self) -> Iterable[Widget]:
        return self._banner, self._panes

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
            self.tracker.repaint()

    def action_scroll_log(self, lines: int) -> None:
        count = len(self.follower.log)
        end = max(min(self._end or count, count) + lines, 1)
        self._end = end if end < count else None

    def action_turn_page(self, step: int) -> None:
        self.order_pane.turned += step

    def hints(self) -> Hints:
        return {"up": "earlier", "down": "later", "quit": "quit"}

    def status(self) -> Row:
        if trouble := self.follower.trouble:
            return (("Waiting for the GM…" if self.remote else f"! {trouble}", "warning"),)
        return ()

    def header(self) -> tuple[Row, Row]:
        """With names where they fit, and otherwise labels alone."""
        view = self.follower.view
        if not view.round:
            return ((" The fight has not begun", "heading"),), ()
        folded = with_crowds_folded(view)
        turn = next((title(who) for who in view.order if who.label == view.turn), ())
        following = next((title(who) for who in folded.order if who.label == folded.next), ())
        for spans in (2, 1):
            now = (("► ", "turn"), *turn[:spans]) if turn else ()
            left = joined([((" ", "plain"), (f" Round {view.round} ", "badge")), now], "  ")
            right = (("  next ", "dim"), *following[:spans], (" ", "plain")) if following else ()
            if width_of(left) + width_of(right) <= self.app.size.width:
                return left, right
        return left, ()

    def redraw_body(self) -> None:
        view, (width, height) = self.follower.view, self.app.size
        beside = self._log.divided = width >= _SIDE_BY_SIDE
        on_monitor = width >= _MONITOR.width and height >= _MONITOR.height and not self.tracker.is_sparing
        scale = 2 if height >= 50 else 1
        self._banner.styles.height = (HEIGHTS[scale] + 2) * bool(on_monitor and view.turn)
        self._panes.set_class(beside, "-beside").set_class(on_monitor, "-large")
        room = height - 3 - min(_LEAST_LOG, (height - 3) // 3)
        wanted = min(max(self.order_pane.height_wanted(view, width), 2), room)
        self.order_pane.styles.height = "1fr" if beside else wanted
        self._banner.show(lambda width, height: self._announcement(width, scale))
        self.order_pane.show_view(view, on_monitor=on_monitor)
        self._log.show_sections(self._log_sections)

    def _announcement(self, width: int, scale: int) -> list[Row]:
        """Whose turn it is, and who is next if there is room."""
        view = self.follower.view
        now = large(f"{view.turn}'s turn", scale)
        following = with_crowds_folded(view).next
        after = large(f"next {following}" if following else "", 1)
        gap = width - 6 - len(now[0]) - len(after[0])
        after = ("",) * (len(now) - len(after)) + (after if gap > 6 else ("",) * len(after))
        pairs = zip(now, after, strict=True)
        return [
            (),
            *((("   " + left, "turn"), (" " * gap + right if right else "", "dim")) for left, right in pairs),
        ]

    def _log_sections(self, width: int, height: int) -> list[Section]:
        log = self.follower.log
        rows: list[Row] = []
        first = end = min(self._end or len(log), len(log))
        while first and len(rows) < height:
            first -= 1
            rows[:0] = laid_out(log[first], width)
        while end < len(log) and len(more := [*rows, *laid_out(log[end], width)]) <= height:
            rows, end = more, end + 1  # it was scrolled back past the first line
        self._end = end if end < len(log) else None
        heading = (("Log", "heading"), (" ▼ more" if self._end else "", "key"))
        return [(titled_line(heading, (), width), rows[-height:])]
