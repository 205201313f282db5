"""Playing a replay by itself. While it is paused there is no timer, so nothing is drawn or sent."""

from collections.abc import Callable

from textual.dom import DOMNode
from textual.timer import Timer

from tracker.analysis.playback import Reel

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 32)  # entries a second


class Playback:
    def __init__(self, owner: DOMNode, reel: Reel, moved: Callable[[], object]) -> None:
        self._owner, self._reel, self._moved = owner, reel, moved
        self.speed: float = 1
        self._timer: Timer | None = None

    @property
    def is_playing(self) -> bool:
        return self._timer is not None

    def toggle(self) -> None:
        """At the end, it plays from the start."""
        if self.is_playing:
            self.pause()
            return
        if self._reel.at == len(self._reel.entries):
            self._reel.go(0)
        self._play()
        self.tick()

    def pause(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None

    def change_speed(self, step: int) -> None:
        self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + step, len(SPEEDS) - 1))]
        if self.is_playing:
            self._play()

    def _play(self) -> None:
        self.pause()
        self._timer = self._owner.set_interval(1 / self.speed, self.tick)

    def tick(self) -> None:
        if not self.is_playing:  # it was already on its way when the GM paused
            return
        reel = self._reel
        reel.step("entry", 1)
        if reel.at == len(reel.entries):
            self.pause()
        self._moved()
