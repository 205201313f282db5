"""The timeline: a track with the highlights on it, over the numbers of the rounds and a pointer."""

from collections.abc import Callable
from itertools import groupby
from typing import get_args

from textual import events

from tracker.analysis.playback import Kind, Reel
from tracker.ui.panes.base import Pane
from tracker.ui.rows import Ink, Row, joined

MARGIN = 1

# Each has a shape of its own, in ASCII too. Where several share a column, the gravest is drawn.
SIGNS: dict[Kind, tuple[str, Ink]] = {
    "critical": ("*", "warning"),
    "down": ("▼", "damage"),
    "death": ("×", "death"),
}
_GRAVITY = {kind: rank for rank, kind in enumerate(get_args(Kind))}
_ROUND = "┼"

LEGEND: Row = joined(
    [((_ROUND, "dim"), (" round", "dim")), *((SIGNS[kind], (f" {kind}", "dim")) for kind in SIGNS)], "  "
)


class Track:
    """Laid out once for a width and an arrangement of the reel, so that drawing it costs only its width."""

    def __init__(self, reel: Reel, width: int) -> None:
        self.width, self._last = width, max(1, len(reel.entries))
        self._reel = reel
        self._landmarks: dict[int, tuple[int, Kind | None]] = {}  # a column's place, and None for a round
        self._numbers = ""
        for number, place in self._numbered_rounds():
            self._numbers = self._numbers.ljust(min(self.column(place), width - len(str(number)))) + str(
                number
            )
            self._landmarks[self.column(place)] = place, None
        # In a very long fight criticals are everywhere, and would drown the rounds and the track's colours.
        criticals = {self.column(place) for place, kind in reel.highlights if kind == "critical"}
        self._crowded = len(criticals) > width // 3
        kept = set(self._landmarks) if self._crowded else set()
        for place, kind in sorted(
            reel.highlights, key=lambda highlight: (_GRAVITY[highlight.kind], -highlight.place)
        ):
            if kind != "critical" or self.column(place) not in kept:
                self._landmarks[self.column(place)] = place, kind
        # A killing blow is often a critical as well, which then stands beside it if there is room.
        for place, kind in dict.fromkeys(reel.highlights):
            if kind == "critical" and self._landmarks[column := self.column(place)][1] != kind:
                free = (
                    at for at in (column - 1, column + 1) if 0 <= at < width and at not in self._landmarks
                )
                if self._landmarks[column][0] == place and (beside := next(free, None)) is not None:
                    self._landmarks[beside] = place, kind

    def _numbered_rounds(self) -> list[tuple[int, int]]:
        """Every round, or every 2nd, 5th, 10th… where there are many, and none that would touch the last."""
        rounds = self._reel.rounds
        most = self.width // (len(str(max(rounds, default=0))) + 3)
        every = next(
            n
            for power in range(9)
            for n in (10**power, 2 * 10**power, 5 * 10**power)
            if len(rounds) <= n * most
        )
        kept: list[tuple[int, int]] = []
        free = 0
        for number, place in rounds.items():
            start = min(self.column(place), self.width - len(str(number)))
            if (number % every == 0 or not kept) and start >= free:
                kept.append((number, place))
                free = start + len(str(number)) + 1
        return kept

    def column(self, place: int) -> int:
        return round(place * (self.width - 1) / self._last)

    def place(self, x: int) -> int:
        """What a click there means: an end, the landmark drawn there, or the nearest entry."""
        column = x - MARGIN
        if 0 < column < self.width - 1 and column in self._landmarks:
            return self._landmarks[column][0]
        return round(column * self._last / (self.width - 1))

    def rows(self) -> list[Row]:
        here = self.column(self._reel.at)
        cells = [("━", "key")] * (here + 1) + [("─", "border")] * (self.width - here - 1)
        for column, (_, kind) in self._landmarks.items():
            sign, ink = SIGNS[kind] if kind else (_ROUND, "key" if column <= here else "dim")
            cells[column] = sign, cells[column][1] if self._crowded and kind == "critical" else ink
        track = tuple(
            ("".join(text for text, _ in run), ink) for ink, run in groupby(cells, lambda cell: cell[1])
        )
        # The pointer takes the place of a whole number, since half of 12 would read as 1.
        numbers = self._numbers.ljust(self.width)
        before, after = numbers[:here], numbers[here + 1 :]
        if numbers[here] != " ":
            before, after = (
                before.rstrip("0123456789").ljust(here),
                after.lstrip("0123456789").rjust(len(after)),
            )
        below = (before, "dim"), ("▲", "key"), (after, "dim")
        return [((" " * MARGIN, "plain"), *row) for row in (track, below)]


class TimelinePane(Pane):
    """A click or a drag goes to that entry. A drag may stray from it."""

    def __init__(self, reel: Reel, go: Callable[[int], object]) -> None:
        super().__init__(id="timeline")
        self._reel, self._go = reel, go
        self._track: Track | None = None

    def forget(self) -> None:
        """The reel has been rearranged."""
        self._track = None

    def _laid_out(self) -> Track:
        width = max(2, self.outer_size.width - 2 * MARGIN)
        if not self._track or self._track.width != width:
            self._track = Track(self._reel, width)
        return self._track

    def show_place(self) -> None:
        self.show(lambda width, height: self._laid_out().rows())

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._go(self._laid_out().place(event.x))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._go(self._laid_out().place(event.x))

    def on_mouse_up(self) -> None:
        self.release_mouse()
