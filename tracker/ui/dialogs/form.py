"""A few labelled fields over a preview of what will be done, with the less usual ones folded away."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widgets import Collapsible, Input, Switch

from tracker.errors import Misfit, TrackerError
from tracker.model.ruleset import RuleSet
from tracker.text import folded, printable
from tracker.ui.dialogs.base import Box, Dialog, as_row, choices_row
from tracker.ui.panes.base import Pane
from tracker.ui.rows import Row, fit, spread, width_of, wrap
from tracker.ui.widgets.line_input import Labelled, LineInput
from tracker.wording.own_words import is_foreign, reworded

Values = dict[str, str]
YES_NO = ("no", "yes")


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    label: str
    text: str = ""
    example: str = ""  # shown while it is empty
    choices: Sequence[str] = ()  # offered, though anything may be typed
    needed: bool = False
    usual: bool = False  # it may stay empty, but is not folded away
    switch: bool = False  # its text is "yes" or "no"


class Toggle(Switch, inherit_bindings=False):
    BINDINGS = [
        Binding("space,left,right", "toggle_switch"),
        Binding("y,Y", "turn(True)"),
        Binding("n,N", "turn(False)"),
    ]

    def action_turn(self, on: bool) -> None:
        self.value = on


class ChoiceInput(LineInput):
    """At the end of its text, ← and → go through the choices."""

    def __init__(self, field: Field) -> None:
        super().__init__(field.text, field.example, replaces=True)
        self._choices, self._typed = field.choices, ""

    @property
    def offered(self) -> Sequence[str]:
        if self.value not in self._choices:
            self._typed = self.value
        found = [choice for choice in self._choices if folded(choice).startswith(folded(self._typed))]
        return self._choices if self.value in self._choices and len(found) < 2 else found

    def _step(self, step: int) -> bool:
        offered = self.offered if self.cursor_at_end else ()
        if offered:
            at = offered.index(self.value) + step if self.value in offered else min(step, 0)
            self.put(offered[at % len(offered)])
        return bool(offered)

    def action_cursor_left(self, select: bool = False) -> None:
        if select or not self._step(-1):
            super().action_cursor_left(select)

    def action_cursor_right(self, select: bool = False) -> None:
        if select or not self._step(1):
            super().action_cursor_right(select)


class FieldRow(Labelled):
    """A field, with what is wrong with it underneath."""

    def __init__(self, field: Field, label_width: int) -> None:
        self.field, self._label_width = field, label_width
        self.control = Toggle(field.text == "yes", animate=False) if field.switch else ChoiceInput(field)
        super().__init__(fit((), label_width + 4), self.control)
        self._cue = ""

    @property
    def text(self) -> str:
        """What it came with, line ends and all, for as long as that is unchanged."""
        if isinstance(self.control, Switch):
            now, first = YES_NO[self.control.value], self.field.text or "no"
        else:
            now, first = self.control.value, printable(self.field.text)
        return self.field.text.strip() if now == first else now.strip()

    def show_field(self, *, here: bool, error: str, cue: str, width: int) -> int:
        """`cue` goes at its right end. Returns its height."""
        indent = self._label_width + 4
        sign = ("! ", "warning") if error else ("» " if here else "  ", "key")
        label = (sign, *fit(((self.field.label, "key" if here else "plain"),), self._label_width))
        if isinstance(self.control, Switch):
            label += ((f"{'':7}{YES_NO[self.control.value]}", "strong"),)
        if cue != self._cue:
            self._cue, self.control.styles.margin = cue, (0, len(cue) + 1, 0, indent)
        errors = wrap(((" " * indent, "plain"), (error, "warning")), width, 0)[:3] if error else ()
        self.styles.height = 1 + len(errors)
        self.show(lambda width, height: [spread(label, ((cue, "badge" if here else "dim"),), width), *errors])
        return 1 + len(errors)


class Form(Dialog):
    """Enter goes through every field in sight, and submits only from the last, which says so.

    `submit` and `preview` are given the text of each field by its name, and may raise `Refused`. A `Misfit`
    whose place is a field's name is shown beside that field. `verb` is what submitting does.
    """

    AUTO_FOCUS = ""
    BINDINGS = [
        Binding("enter", "enter", priority=True),
        Binding("ctrl+s", "submit", priority=True),
        Binding("tab,down", "move(1)", priority=True),
        Binding("shift+tab,up", "move(-1)", priority=True),
    ]

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        submit: Callable[[Values], object],
        preview: Callable[[Values], Row | str] = lambda values: "",
        *,
        verb: str = "save",
    ) -> None:
        super().__init__()
        self._heading, self._submit, self._preview, self._verb = title, submit, preview, verb
        self._left_out: Values = {}
        self._lay_out(fields)
        self._refused: tuple[Values, TrackerError] | None = None
        self._fold: Collapsible | None = None

    def _lay_out(self, fields: Sequence[Field]) -> None:
        usual = [field for field in fields if field.needed or field.usual] or list(fields)
        self.fields = usual + [field for field in fields if field not in usual]
        self._usual = len(usual)
        self._label_width = min(28, max(width_of(((field.label, ""),)) for field in fields))
        self._rows = [FieldRow(field, self._label_width) for field in usual]  # the rest when first unfolded

    def fit_to(self, rules: RuleSet) -> None:
        """In the game's own words. A field for what it lacks is left out, and keeps its text."""
        foreign = [field for field in self.fields if is_foreign(rules, field.label)]
        self._left_out = {field.name: field.text.strip() for field in foreign}
        self._heading = reworded(rules, self._heading)
        self._lay_out(
            [
                replace(
                    field,
                    label=reworded(rules, field.label),
                    example=reworded(rules, field.example),
                    choices=[choice for choice in field.choices if not is_foreign(rules, choice)],
                )
                for field in self.fields
                if field not in foreign
            ]
        )

    def compose(self) -> ComposeResult:
        if folded_away := self.fields[self._usual :]:
            names = printable(", ".join(field.label.lower() for field in folded_away))
            title = f"{len(folded_away)} more: {names if len(names) < 54 else names[:52] + '…'}"
            self._fold = Collapsible(title=title.replace("[", "("), collapsed_symbol="+", expanded_symbol="-")
        self._list = VerticalScroll(*self._rows, *filter(None, [self._fold]), id="fields", can_focus=False)
        self._list.styles.height = self._usual + bool(self._fold)
        self._choices, self._note = Pane(id="choices", ground="popup"), Pane(id="note", ground="popup")
        self._box = Box(self._heading, self._list, self._choices, self._note)
        yield self._box

    def on_mount(self) -> None:
        self.set_focus(self._rows[self._missing() or 0].control)

    @property
    def values(self) -> Values:
        texts = {field.name: field.text.strip() for field in self.fields}
        return {**self._left_out, **texts} | {row.field.name: row.text for row in self._rows}

    @property
    def at(self) -> int:
        return next((index for index, row in enumerate(self._rows) if row.control is self.focused), 0)

    @property
    def _in_sight(self) -> int:
        return self._usual if not self._fold or self._fold.collapsed else len(self._rows)

    def _missing(self) -> int | None:
        values = self.values
        return next(
            (at for at, field in enumerate(self.fields) if field.needed and not values[field.name]), None
        )

    async def _unfold(self) -> None:
        if self._fold and len(self._rows) == self._usual:
            self._rows += [FieldRow(field, self._label_width) for field in self.fields[self._usual :]]
            await self._fold.query_one(Collapsible.Contents).mount_all(self._rows[self._usual :])

    async def on_collapsible_expanded(self) -> None:
        await self._unfold()

    async def _go(self, index: int) -> None:
        if self._fold and index >= self._usual:
            await self._unfold()
            self._fold.collapsed = False
        self.set_focus(self._rows[index].control, scroll_visible=False)
        self.call_after_refresh(self._list.scroll_to_widget, self._rows[index], animate=False, immediate=True)

    async def action_move(self, step: int) -> None:
        await self._go((self.at + step) % (len(self.fields) if step > 0 else self._in_sight))

    async def action_enter(self) -> None:
        await (self._go(self.at + 1) if self.at + 1 < self._in_sight else self.action_submit())

    async def action_submit(self) -> None:
        if (missing := self._missing()) is not None:
            await self._go(missing)
            return
        try:
            self._submit(self.values)
        except TrackerError as error:
            self._refused = self.values, error
            if (index := self._field_of(error)) is None:
                raise
            await self._go(index)
            if isinstance(control := self._rows[index].control, Input):
                control.call_later(control.action_end)  # it is there to be put right, and not typed over
        else:
            self.action_close()

    def _field_of(self, error: TrackerError) -> int | None:
        place = error.place if isinstance(error, Misfit) else ()
        return next((index for index, field in enumerate(self.fields) if (field.name,) == place), None)

    def on_click(self, event: events.Click) -> None:
        if isinstance(event.widget, FieldRow):
            self.set_focus(event.widget.control)
        elif not any(row.control is self.focused for row in self._rows[: self._in_sight]):
            self.set_focus(self._rows[self._in_sight - 1].control)

    def _outlook(self) -> tuple[Row, int | None, str]:
        """The preview, or else the field at fault and what is wrong with it."""
        if (missing := self._missing()) is not None:
            return ((f"Still needed: {self.fields[missing].label}", "dim"),), None, ""
        refused = self._refused[1] if self._refused and self._refused[0] == self.values else None
        try:
            if refused is None:
                return as_row(self._preview(self.values)), None, ""
        except TrackerError as error:
            wrong = error
        else:
            wrong = refused
        index = self._field_of(wrong)
        # What is only half typed is not yet a mistake, and the fields stay put meanwhile.
        if index is None or index >= self._in_sight or (index == self.at and not refused):
            label = "" if index is None else f"{self.fields[index].label}: "
            return ((f"! {label}{wrong}", "warning"),), None, ""
        return (), index, str(wrong)

    def redraw(self) -> None:
        (note, at_fault, error), at, last = self._outlook(), self.at, self._in_sight - 1
        height = sum(
            row.show_field(
                here=index == at,
                error=error * (index == at_fault),
                cue=f" enter: {self._verb} " * (index == last),
                width=min(71, self.app.size.width - 5),
            )
            for index, row in enumerate(self._rows[: last + 1])
        )
        self._list.styles.height = max(1, min(height + bool(self._fold), self.app.size.height - 8))
        control = self._rows[at].control
        offered = control.offered if isinstance(control, ChoiceInput) else ()
        chosen = offered.index(text) if (text := self._rows[at].text) in offered else None
        self._choices.show(
            lambda width, height: [(("←→", "key"), *choices_row(offered, chosen, width - 3))] * bool(offered)
        )
        self.show_note(self._note, note)
        hints = [("enter", self._verb)] if at == last else [("enter", "next field"), ("ctrl+s", self._verb)]
        self._box.show_hints(
            [*hints, *[("tab", "more")] * (at == last < len(self.fields) - 1), ("escape", "cancel")]
        )
