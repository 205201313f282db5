"""A few labelled fields over a preview of what Enter will do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from textual.geometry import Region

from tracker.text import folded
from tracker.ui.frame import Frame
from tracker.ui.prompts.base import Prompt, checked, choices_row, window
from tracker.ui.prompts.editor import Completions, Editor
from tracker.ui.rows import Row, fit, width_of
from tracker.ui.view import draw_hints

Values = dict[str, str]


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    label: str
    text: str = ""
    example: str = ""  # shown while it is empty
    choices: Sequence[str] = ()  # offered, though anything may be typed
    needed: bool = False
    usual: bool = False  # it may stay empty, but Enter stops at it


class Form(Prompt):
    """Enter goes on to the next field that is usual, or needed and empty, and after the last submits.

    `submit` and `preview` are given the text of each field by its name, and may raise `Refused`.
    """

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        submit: Callable[[Values], object],
        preview: Callable[[Values], Row | str] = lambda values: "",
    ) -> None:
        self.title, self.fields = title, fields
        self._submit, self._preview = submit, preview
        self._editors = [Editor(each.text, partial(_matching, each.choices)) for each in fields]
        self._refused: Values | None = None
        self._go(self._missing() or 0)

    @property
    def values(self) -> Values:
        return {
            each.name: editor.text.strip() for each, editor in zip(self.fields, self._editors, strict=True)
        }

    def _missing(self) -> int | None:
        values = self.values
        return next(
            (at for at, each in enumerate(self.fields) if each.needed and not values[each.name]), None
        )

    def _next_stop(self) -> int | None:
        usual = (at for at in range(self.at + 1, len(self.fields)) if self.fields[at].usual)
        return min((at for at in (self._missing(), next(usual, None)) if at is not None), default=None)

    def _go(self, index: int) -> None:
        self.at = index % len(self.fields)
        self._untouched = True  # typing replaces what the field came with

    def point_out(self, index: int) -> None:
        """Go to a refused field, which is there to be put right and not typed over."""
        self._go(index)
        self._refused, self._untouched = self.values, False

    def press(self, key: str) -> None:
        editor, choices = self._editors[self.at], self.fields[self.at].choices
        if key == "escape":
            self.close()
        elif key in ("tab", "down", "shift+tab", "up"):
            self._go(self.at + (1 if key in ("tab", "down") else -1))
        elif key == "enter" and (stop := self._next_stop()) is not None:
            self._go(stop)
        elif key == "enter":
            self.finish(lambda: self._submit(self.values))
        elif key in ("left", "right") and editor.completions and editor.caret == len(editor.text):
            step = 1 if key == "right" else -1
            if editor.text in choices and editor.chosen is None:
                editor.set(choices[(choices.index(editor.text) + step) % len(choices)])
            else:
                editor.complete(step, then="")
        else:
            if self._untouched and len(key) == 1:
                editor.set("")
            self._untouched = False
            editor.press(key)

    def paste(self, text: str) -> None:
        self._untouched = False
        self._editors[self.at].insert(" ".join(text.splitlines()))

    def draw(self, frame: Frame) -> None:
        area = self.panel(frame, 66, len(self.fields))
        labels = min(28, max(width_of(((each.label, ""),)) for each in self.fields))
        rows: list[Row] = []
        shown = window(len(self.fields), self.at, area.height - 2)
        sign = ("! ", "bad") if self.view.message and self._refused == self.values else ("» ", "key")
        for index in shown:
            field, editor, here = self.fields[index], self._editors[index], index == self.at
            value: Row = ((editor.text, "strong") if editor.text else (field.example, "dim"),)
            value = editor.row(area.width - labels - 8, field.example) if here else value
            label = fit(((field.label, "key" if here else "plain"),), labels)
            frame.clicks.append(
                (Region(area.x, area.y + 1 + len(rows), area.width, 1), partial(self._go, index))
            )
            rows.append((sign if here else ("  ", "key"), *label, ("  ", "plain"), *value))
        beyond = (("▲", shown.start), ("▼", len(self.fields) - shown.stop))
        note = "  ".join(f"{arrow} {count} more" for arrow, count in beyond if count)
        frame.box(area, ((self.title, "heading"),), rows, ((note, "key"),) * bool(note))
        frame.wheels.append((area, lambda step: self._go(self.at + step)))
        self._draw_foot(frame)

    def _draw_foot(self, frame: Frame) -> None:
        field, editor, missing = self.fields[self.at], self._editors[self.at], self._missing()
        if missing is None:
            status = checked(lambda: self._preview(self.values))
        else:
            status = ((f"Still needed: {self.fields[missing].label}", "dim"),)
        last = self._next_stop() is None
        hints = [self.hint("enter", "do it" if last else "next field")]
        hints += [self.hint("tab", "any field")] * (len(self.fields) > 1)
        hints.append(self.hint("escape", "cancel"))
        self.draw_foot(frame, status, hints)
        offered = field.choices if editor.text in field.choices else editor.completions
        if offered and self.view.HINT_ROWS > 1:
            chosen = offered.index(editor.text) if editor.text in offered else None
            row = ((" ←→", "key"), *choices_row(offered, chosen, frame.width - 3))
            frame.clicks[:] = [each for each in frame.clicks if each[0].y < frame.height - 2]
            frame.put(0, frame.height - 2, row, frame.width)
            draw_hints(frame, hints)


def _matching(choices: Sequence[str], text: str) -> Completions:
    return [(0, each) for each in choices if folded(each).startswith(folded(text))]
