"""A screen's keys as a table, which also gives its hints, its help, its palette and rebinding."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

_SHOWN = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "esc", "delete": "del"}
_SHOWN |= {"pageup": "pgup", "pagedown": "pgdn"}

Run = Callable[[Any], object]  # given the view


@dataclass(frozen=True, slots=True)
class Key:
    name: str  # in the settings file
    keys: str  # with spaces between; none leaves it to the palette
    about: str
    run: Run
    hint: str = ""  # its word at the foot of the screen
    when: Callable[[Any], object] | None = None  # whether the hint is of use now
    listed: bool = True  # in the help and the palette
    shown: str = ""  # in place of its keys, where one row of the help stands for several


KeyTable = Mapping[str, Iterable[Key]]
"""Keys under the headings of the help."""


class Keymap:
    def __init__(self, table: KeyTable, rebound: Mapping[str, tuple[str, ...]]) -> None:
        """A key that the user has given to one thing is taken from whatever had it."""
        self.table = table
        self.named = {each.name: each for group in table.values() for each in group}
        self.bound = {
            key: each for each in self.named.values() if each.name not in rebound for key in each.keys.split()
        }
        self.bound |= {
            key: self.named[name] for name in rebound if name in self.named for key in rebound[name]
        }
        self._keys: dict[str, list[str]] = {name: [] for name in self.named}
        for key, each in self.bound.items():
            self._keys[each.name].append(shown(key))

    def keys_for(self, name: str) -> list[str]:
        return self._keys[name]

    def key_for(self, name: str) -> str:
        """The key to name in a hint."""
        return next(iter(self._keys[name]), "")


def late(target: str, *arguments: object) -> Run:
    """A function named as `fight.forms:ask_save`, imported when its key is pressed and not at launch."""
    module, name = target.split(":")
    return lambda view: getattr(import_module(f"tracker.ui.{module}"), name)(view, *arguments)


def shown(key: str) -> str:
    return _SHOWN.get(key, key)
