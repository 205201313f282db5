"""A line of text being typed, with the shell's editing keys and completion."""

import re
from collections.abc import Callable, Sequence

from tracker.model.base import MAX_TEXT
from tracker.text import printable
from tracker.ui.rows import Row, cut, harmless, width_of

Completions = Sequence[tuple[int, str]]
"""Words, each with the index from which it takes the place of what was typed."""

Completer = Callable[[str], Completions]  # given the text before the caret


class Editor:
    def __init__(self, text: str = "", completer: Completer | None = None) -> None:
        self.text, self.caret = text, len(text)
        self._completer = completer
        self._offered: Completions | None = None
        self._typed = ""  # before the caret, when Tab was first pressed
        self.chosen: int | None = None  # among the completions, while Tab goes round them

    def set(self, text: str, caret: int | None = None) -> None:
        self.text = text[:MAX_TEXT]
        self.caret = len(self.text) if caret is None else max(0, min(caret, len(self.text)))
        self._offered = self.chosen = None

    def insert(self, text: str) -> None:
        text = printable(text)
        self.set(self.text[: self.caret] + text + self.text[self.caret :], self.caret + len(text))

    def press(self, key: str) -> bool:
        """Whether it was a key for editing."""
        before, after = self.text[: self.caret], self.text[self.caret :]
        if len(key) == 1 or key == "space":
            self.insert(" " if key == "space" else key)
        elif key in ("backspace", "ctrl+h"):
            self.set(before[:-1] + after, self.caret - 1)
        elif key in ("delete", "ctrl+d"):
            self.set(before + after[1:], self.caret)
        elif key in ("left", "ctrl+b", "right", "ctrl+f"):
            self.set(self.text, self.caret + (1 if key in ("right", "ctrl+f") else -1))
        elif key in ("home", "ctrl+a", "end", "ctrl+e"):
            self.set(self.text, 0 if key in ("home", "ctrl+a") else None)
        elif key in ("ctrl+w", "ctrl+backspace", "ctrl+left"):
            kept = before[: before.rstrip().rfind(" ") + 1]
            self.set(self.text if key == "ctrl+left" else kept + after, len(kept))
        elif key == "ctrl+right":
            self.set(self.text, len(self.text) - len(re.sub(r"^\s*\S*", "", after)))
        elif key in ("ctrl+u", "ctrl+k"):
            self.set(*((after, 0) if key == "ctrl+u" else (before, len(before))))
        else:
            return False
        return True

    @property
    def completions(self) -> Sequence[str]:
        return [word for _, word in self._offer()]

    def _offer(self) -> Completions:
        if self._offered is None:
            self._offered = self._completer(self.text[: self.caret]) if self._completer else ()
        return self._offered

    def complete(self, step: int = 1, *, then: str = " ") -> None:
        """Take the only completion, followed by `then`, or the next of several."""
        if not (offered := self._offer()):
            return
        if self.chosen is None:
            self._typed = self.text[: self.caret]
        chosen = (min(step, 0) if self.chosen is None else self.chosen + step) % len(offered)
        start, word = offered[chosen]
        head = self._typed[:start] + word + then * (len(offered) == 1)
        self.set(head + self.text[self.caret :], len(head))
        if len(offered) > 1:
            self._offered, self.chosen = offered, chosen

    def row(self, width: int, placeholder: str = "") -> Row:
        """With the caret in sight. It does not blink, so nothing is written while the GM thinks."""
        if not self.text:
            return (placeholder[:1] or " ", "caret"), (placeholder[1:], "dim")
        before = harmless(((self.text[max(0, self.caret - width) : self.caret], "strong"),))
        at, after = self.text[self.caret : self.caret + 1], self.text[self.caret + 1 : self.caret + width]
        if (size := width_of(before)) > width - 3:
            before = (("…", "dim"), *cut(before, size - width + 4, size))
        return (*before, (at or " ", "caret"), (after, "strong"))
