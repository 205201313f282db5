"""A list to choose from, by a key beside each choice or by typing part of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from textual.geometry import Region

from tracker.text import folded
from tracker.ui.frame import Frame
from tracker.ui.prompts.base import Prompt, window
from tracker.ui.prompts.editor import Editor
from tracker.ui.rows import Row, joined, over, spread, text_of, width_of

_KEYS = "123456789abcdefghilmnoprstvwxyz"  # without those that move, quit and undo
_STEPS = {"up": -1, "shift+tab": -1, "ctrl+p": -1, "down": 1, "tab": 1, "ctrl+n": 1}
_STEPS |= {"pageup": -10, "pagedown": 10}


@dataclass(frozen=True, slots=True)
class Choice:
    label: Row | str
    run: Callable[[], object]
    note: Row | str = ""  # at the right
    about: Row | str = ""  # on the status line while it is chosen
    key: str = ""  # instead of the next free one
    detail: Callable[[], Row] = tuple  # goes before `about`, and is worked out only while it is chosen


def _row(words: Row | str, ink: str = "plain") -> Row:
    return ((words, ink),) * bool(words) if isinstance(words, str) else words


class Menu(Prompt):
    def __init__(
        self, title: str, choices: Sequence[Choice], *, search: bool = False, start: int = 0
    ) -> None:
        self.title, self._all, self.choices = title, choices, choices
        self.chosen = start
        self._search = Editor() if search else None
        free = (key for key in _KEYS if all(key != each.key for each in choices))
        self._keys = [] if search else [each.key or next(free, "") for each in choices]
        sizes = (width_of(_row(each.label)) + width_of(_row(each.note)) for each in choices)
        self._width = min(100, max(len(title) + 2, 30, max(sizes, default=0) + 7))

    def press(self, key: str) -> None:
        if key == "escape":
            self.close()
        elif key == "enter":
            self._choose(self.chosen)
        elif key in self._keys:
            self._choose(self._keys.index(key))
        elif key in _STEPS or (not self._search and key in ("j", "k")):
            self._move(_STEPS.get(key) or (1 if key == "j" else -1))
        elif self._search:
            self._search.press(key)
            self._narrow(self._search.text)
        else:
            self.pass_on(key)

    def paste(self, text: str) -> None:
        if self._search:
            self._search.insert(text)
            self._narrow(self._search.text)

    def _move(self, step: int) -> None:
        if count := len(self.choices):
            self.chosen = (self.chosen + step) % count if abs(step) == 1 else self.chosen + step
            self.chosen = max(0, min(self.chosen, count - 1))

    def _choose(self, index: int) -> None:
        if index < len(self.choices):
            self.chosen = index
            self.finish(self.choices[index].run)

    def _narrow(self, text: str) -> None:
        """Those with every word typed. Labels that start with it come first, then those that hold it."""
        wanted = folded(text)
        ranked = []
        for index, each in enumerate(self._all):
            label = folded(text_of(_row(each.label)))
            whole = f"{label} {folded(text_of(_row(each.note)))} {folded(text_of(_row(each.about)))}"
            if all(word in whole for word in wanted.split()):
                ranked.append((not label.startswith(wanted), f" {wanted}" not in f" {label}", index))
        self.choices, self.chosen = [self._all[index] for *_, index in sorted(ranked)], 0

    def draw(self, frame: Frame) -> None:
        head = 1 if self._search else 0
        area = self.panel(frame, self._width, head + len(self._all))
        width, shown = area.width - 4, window(len(self.choices), self.chosen, area.height - 2 - head)
        rows: list[Row] = [self._search.row(width, "Type to search")] if self._search else []
        for index in shown:
            each, key = self.choices[index], f"{self._keys[index]:1} " if self._keys else ""
            left = (("» " if index == self.chosen else "  ", "strong"), (key, "key"), *_row(each.label))
            row = spread(left, ((" ", "plain"), *_row(each.note, "dim")), width)
            frame.clicks.append(
                (Region(area.x, area.y + 1 + len(rows), area.width, 1), partial(self._choose, index))
            )
            rows.append(over(row, "cursor") if index == self.chosen else row)
        place = f"{self.chosen + 1} of {len(self.choices)}" if len(shown) < len(self.choices) else ""
        frame.box(area, ((self.title, "heading"),), rows, _row(place, "dim"))
        frame.clicks.insert(0, (frame.area, self.close))
        frame.wheels.append((area, self._move))
        about = _row("Nothing matches.")
        if self.choices:
            about = joined([self.choices[self.chosen].detail(), _row(self.choices[self.chosen].about)])
        hints = [("↑↓", "move", None), self.hint("enter", "choose"), self.hint("escape", "close")]
        self.draw_foot(frame, about, hints)
