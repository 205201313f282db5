"""Undo and redo for what is being edited and is in no journal."""

from collections.abc import Callable
from typing import Generic, TypeVar

from tracker.errors import Refused
from tracker.ui.keys import Key

T = TypeVar("T")
UNDO_KEYS = (Key("undo", "u", "Undo", "step(-1)"), Key("redo", "U", "Redo", "step(1)"))


class History(Generic[T]):
    def __init__(self, first: T, changed: Callable[[], object]) -> None:
        self._versions, self._at, self._changed = [first], 0, changed

    @property
    def now(self) -> T:
        return self._versions[self._at]

    def change(self, version: T) -> None:
        if version != self.now:
            self._versions[self._at + 1 :] = [version]
            self.step(1)

    def can_step(self, step: int) -> bool:
        return 0 <= self._at + step < len(self._versions)

    def step(self, step: int) -> None:
        if not self.can_step(step):
            raise Refused(f"There is nothing to {'undo' if step < 0 else 'redo'}.")
        self._at += step
        self._changed()


def shifted(items: tuple[T, ...], index: int, step: int) -> tuple[T, ...]:
    rest, place = (*items[:index], *items[index + 1 :]), max(0, index + step)
    return (*rest[:place], items[index], *rest[place:])
