"""A dictionary that can go back, so that an undo costs only what it takes back."""

from bisect import bisect_right
from operator import itemgetter
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class History(Generic[Key, Value]):
    """Each value is set at a depth of the timeline's line, and never at a smaller one than the last."""

    def __init__(self, default: Value) -> None:
        self.latest: dict[Key, Value] = {}
        self._default = default
        self._past: dict[Key, list[tuple[int, Value]]] = {}
        self._keys_set: list[Key] = []

    def __getitem__(self, key: Key) -> Value:
        return self.latest.get(key, self._default)

    def at(self, key: Key, depth: int) -> Value:
        past = self._past.get(key, [])
        count = bisect_right(past, depth, key=itemgetter(0))
        return past[count - 1][1] if count else self._default

    def set(self, key: Key, depth: int, value: Value) -> None:
        self.latest[key] = value
        self._past.setdefault(key, []).append((depth, value))
        self._keys_set.append(key)

    def rewind(self, depth: int) -> None:
        """Forget what was set after this depth."""
        while self._keys_set and self._past[self._keys_set[-1]][-1][0] > depth:
            key = self._keys_set.pop()
            past = self._past[key]
            past.pop()
            self.latest[key] = past[-1][1] if past else self._default
