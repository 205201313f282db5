"""A screen's keys as one table, which gives its bindings, its help and its palette."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from textual.binding import Binding, BindingType

_SHOWN = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "esc", "delete": "del"}
_SHOWN |= {"pageup": "pgup", "pagedown": "pgdn"}
_NO_KEY = "unbound"  # Textual has no binding without a key, and no terminal sends this one


class Key(NamedTuple):
    name: str  # the binding's id, and its name in the settings file
    keys: str  # with spaces between; none leaves it to the palette
    about: str
    action: str = ""  # as Textual writes one, if the method is not `action_<name>`
    words: str = ""  # others that a GM might search for it by
    listed: bool = True  # in the help and the palette
    shown: str = ""  # in place of its keys, where one row of the help stands for several


KeyTable = Mapping[str, Iterable[Key]]
"""Keys under the headings of the help."""

THEME = Key("theme", "T", "Choose a theme", words="colours colors dark light")
PALETTE = Key("palette", "p ctrl+p", "Search all that can be done")
QUIT = Key("quit", "q", "Quit", "app.quit", words="exit close")
HELP = Key("help", "? f1", "Help", words="keys manual signs")


def textual_keys(keys: Iterable[str]) -> str:
    """`?` is `question_mark` to Textual."""
    bindings = Binding.make_bindings(Binding({",": "comma", " ": "space"}.get(key, key), "") for key in keys)
    return ",".join(binding.key for binding in bindings) or _NO_KEY


def bindings(table: KeyTable, *, priority: bool = False) -> list[BindingType]:
    """With `priority` they come before those of a line that is being typed in."""
    return [
        Binding(
            textual_keys(key.keys.split()), key.action or key.name, key.about, priority=priority, id=key.name
        )
        for group in table.values()
        for key in group
    ]


def textual_keymap(rebound: Mapping[str, tuple[str, ...]]) -> dict[str, str]:
    return {name: textual_keys(keys) for name, keys in rebound.items()}


class Keymap:
    """Which keys to name, once the user's settings have moved some."""

    def __init__(self, table: KeyTable, rebound: Mapping[str, tuple[str, ...]]) -> None:
        self.table = table
        self.named = {key.name: key for group in table.values() for key in group}
        usual = (key for key in self.named.values() if key.name not in rebound)
        self.bound = {pressed: key for key in usual for pressed in key.keys.split()}
        # A key that the user has given to one thing is taken from whatever had it.
        self.bound |= {
            pressed: self.named[name] for name in rebound if name in self.named for pressed in rebound[name]
        }
        self.pressed: dict[str, list[str]] = {name: [] for name in self.named}
        for pressed, key in self.bound.items():
            self.pressed[key.name].append(pressed)

    def keys_for(self, name: str) -> list[str]:
        return [shown(pressed) for pressed in self.pressed[name]]

    def key_for(self, name: str) -> str:
        """The key to name in a hint."""
        return next(iter(self.keys_for(name)), "")


def shown(key: str) -> str:
    return _SHOWN.get(key, key)
