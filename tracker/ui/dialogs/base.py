"""What every dialog shares."""

from collections.abc import Callable, Sequence

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget

from tracker.errors import TrackerError
from tracker.text import printable
from tracker.ui.base_app import Page
from tracker.ui.keys import shown
from tracker.ui.panes.base import Pane
from tracker.ui.rows import Row, fit, wrap
from tracker.ui.widgets.line_input import STYLESHEET

Hint = tuple[str, str]  # a key, and what it does
_NARROW = 96  # columns below which a box takes them all, and leaves no slivers at its sides


class Box(Widget):
    """A dialog's frame, with its title on the top edge and its keys on the bottom one."""

    ALLOW_SELECT = False

    def __init__(self, title: str, *children: Widget) -> None:
        super().__init__(*children, id="box", classes="-narrow" * (self.app.size.width < _NARROW))
        self.border_title = Content(printable(title))  # a plain string would be read as markup
        self._hints: Sequence[Hint] = ()

    def show_hints(self, hints: Sequence[Hint]) -> None:
        if hints != self._hints:
            self._hints = hints
            self.border_subtitle = Content("  ").join(
                Content.assemble((shown(key), "bold $key"), " ", (words, _pressing(key)))
                for key, words in hints
            )


def _pressing(key: str) -> Style:
    return Style.from_meta({"@click": f"app.simulate_key({key!r})"})


class Dialog(Page, ModalScreen[None]):
    """Dialogs do not stack: one that opens takes the place of the last."""

    CSS_PATH = STYLESHEET
    BINDINGS = [Binding("escape", "close", priority=True)]
    ALLOW_SELECT = False

    def render_lines(self, crop: Region) -> list[Strip]:
        """The screen behind as it is, without its footer. Textual would draw and tint it all for each key."""
        stack = self.app.screen_stack
        behind = stack[stack.index(self) - 1] if self in stack else None
        strips = behind.picture()[:-1] if isinstance(behind, Page) else []
        blank = self.tracker.inks.strip(fit((), crop.width))
        return (strips + [blank] * (crop.bottom - len(strips)))[crop.y : crop.bottom]

    def action_close(self) -> None:
        if self.app.screen is self:
            self.dismiss()

    def interrupt(self) -> None:
        self.action_close()

    def finish(self, deed: Callable[[], object]) -> None:
        """Do it and close. If it is refused, stay open to be put right."""
        with self.tracker.reporting():
            deed()
            self.action_close()

    def pass_on(self, key: events.Key) -> None:
        """A key that means nothing here closes the dialog and does what it usually does."""
        key.stop()
        self.action_close()
        self.tracker.press_again(key)

    def is_outside(self, click: events.Click) -> bool:
        return click.widget is self

    def show_note(self, pane: Pane, note: Row) -> None:
        """Under a rule, and in place of it whatever was just refused."""
        row = self.message or note
        pane.show(lambda width, height: [(("─" * width, "border"),), *wrap(row, width, 0)])
        if (height := max(3, min(1 + len(wrap(row, pane.outer_size.width or 72, 0)), 6))) != 3 or (
            pane.outer_size.height > 3
        ):
            pane.styles.height = height


def as_row(words: Row | str, ink: str = "plain") -> Row:
    return ((words, ink),) * bool(words) if isinstance(words, str) else words


def checked(describe: Callable[[], Row | str]) -> Row:
    """What Enter will do, or what is wrong."""
    try:
        return as_row(describe())
    except TrackerError as error:
        return ((f"! {error}", "warning"),)


def choices_row(choices: Sequence[str], chosen: int | None, width: int) -> Row:
    """Words side by side, from far enough along that the chosen one is in sight."""
    start = 0
    while chosen and start < chosen and sum(len(word) + 2 for word in choices[start : chosen + 1]) >= width:
        start += 1
    words = enumerate(choices[start : start + width // 3 + 1], start)
    return tuple((f" {word} ", "badge" if index == chosen else "dim") for index, word in words)
