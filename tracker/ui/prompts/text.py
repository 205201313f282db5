"""One line to type at the foot of the screen, under a preview of what Enter will do."""

from collections.abc import Callable

from textual.geometry import Region

from tracker.ui.frame import Frame
from tracker.ui.prompts.base import Prompt, checked, choices_row
from tracker.ui.prompts.editor import Completer, Editor
from tracker.ui.rows import Row, width_of
from tracker.ui.view import draw_hints


class TextPrompt(Prompt):
    """`accept` and `preview` are given the text, and may raise `Refused`."""

    def __init__(
        self,
        label: str,
        accept: Callable[[str], object],
        *,
        text: str = "",
        example: str = "",
        preview: Callable[[str], Row | str] = lambda text: "",
        completer: Completer | None = None,
        history: list[str] | None = None,
    ) -> None:
        self.label, self.example = label, example
        self.editor = Editor(text, completer)
        self._accept, self._preview = accept, preview
        self._history = history
        self._earlier: list[str] = []  # what was being typed, then the commands that start with it
        self._back = 0

    def press(self, key: str) -> None:
        if key in ("up", "down"):
            self._recall(1 if key == "up" else -1)
            return
        self._earlier = []
        if key == "escape":
            self.close()
        elif key == "enter":
            self._enter()
        elif key in ("tab", "shift+tab"):
            self.editor.complete(1 if key == "tab" else -1)
        else:
            self.editor.press(key)

    def paste(self, text: str) -> None:
        self.editor.insert(" ".join(text.splitlines()))

    def _enter(self) -> None:
        text = self.editor.text.strip()
        self.finish(lambda: self._accept(text))
        if self._history is not None and text:
            self._history[:] = [*(each for each in self._history if each != text), text]

    def _recall(self, step: int) -> None:
        if not self._earlier:
            typed = self.editor.text
            self._earlier = [
                typed,
                *(each for each in reversed(self._history or []) if each.startswith(typed)),
            ]
            self._back = 0
        self._back = max(0, min(self._back + step, len(self._earlier) - 1))
        self.editor.set(self._earlier[self._back])

    def draw(self, frame: Frame) -> None:
        editor, roomy = self.editor, self.view.HINT_ROWS > 1
        status = self.view.message or checked(lambda: self._preview(editor.text.strip()))
        self.view.draw_status(frame, status, self.view.HINT_ROWS)
        label = ((f" {self.label} ", "key"),)
        typed = editor.row(frame.width - width_of(label), self.example)
        frame.put(0, frame.height - 1 - roomy, (*label, *typed), frame.width)
        if not roomy:
            return
        if editor.completions:
            row = ((" tab", "key"), *choices_row(editor.completions, editor.chosen, frame.width - 4))
            frame.fill(Region(0, frame.height - 1, frame.width, 1), [row])
        else:
            earlier = [("↑", "earlier", lambda: self.press("up"))] if self._history else []
            draw_hints(frame, [self.hint("enter", "do it"), *earlier, self.hint("escape", "cancel")])
