"""What every screen has: a header, a status line, a footer, help, the palette and themes."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding
from textual.geometry import Size
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer

from tracker.files.notices import take_notices
from tracker.model.ruleset import RuleSet
from tracker.ui.base_app import Page
from tracker.ui.keys import Key, Keymap, KeyTable, textual_keys
from tracker.ui.panes.base import Pane
from tracker.ui.rows import Row, Topic, spread, wrap
from tracker.wording.own_words import is_foreign, own_rows, reworded

_MESSAGE_ROWS = 4
_LONGEST_PATHS = 4000  # characters

Hints = dict[str, str]
"""The names of the keys of use now, each with its word. The best come first, and the last always shows."""


class _Footer(Footer):
    """Textual's makes its keys again whenever the focus moves. This does so when they change."""

    _shown: object = None

    def bindings_changed(self, screen: Screen[object]) -> None:
        if self._shown != (now := [active.binding for active in screen.active_bindings.values()]):
            self._shown = now
            super().bindings_changed(screen)


class TrackerScreen(Page):
    """Subclasses give `KEYS`, `BINDINGS = bindings(KEYS)`, an action for each, `body` and `redraw_body`."""

    BLANK = True
    KEYS: ClassVar[KeyTable] = {}
    LEAST: ClassVar[Size] = Size(60, 16)

    def __init__(self) -> None:
        super().__init__()
        self._header, self._status = Pane(id="header", ground="bar"), Pane(id="status", ground="bar")
        self._hinted: object = None

    @cached_property
    def keymap(self) -> Keymap:
        table = self.KEYS
        if rules := self.own_game:
            table = {heading: [_fitted(rules, key) for key in keys] for heading, keys in table.items()}
        return Keymap(table, self.tracker.settings.keys)

    @property
    def own_game(self) -> RuleSet | None:
        """The screen's rule set, if that has other words than the app's or does without something."""
        rules: RuleSet | None = getattr(self, "rules", None)
        return rules if rules and (rules.lacks or rules.phrases) else None

    # For subclasses

    def body(self) -> Iterable[Widget]:
        """The widgets between the header and the status line."""
        raise NotImplementedError

    def redraw_body(self) -> None:
        raise NotImplementedError

    def header(self) -> tuple[Row, Row]:
        """Its left and its right."""
        raise NotImplementedError

    def status(self) -> Row:
        """What the line above the footer says when there is no message."""
        return ()

    def alert(self) -> Row:
        """What must be seen even while there is a message."""
        return ()

    def hints(self) -> Hints:
        return {}

    def help_topics(self) -> tuple[list[Topic], list[Topic]]:
        """What the help has before the keys, and after them."""
        return [], []

    def farewell(self) -> str:
        """How to come back to this, for when the app has ended."""
        return ""

    def pasted(self, text: str) -> None:
        """Text was pasted while no dialog was open."""

    # Going elsewhere

    @property
    def dialog(self) -> Screen[object] | None:
        return self.app.screen if self.app.screen.is_modal else None

    def open(self, page: Page) -> None:
        """Show a dialog, or a screen whose `action_leave` comes back here."""
        if (rules := self.own_game) and (fit_to := getattr(page, "fit_to", None)):
            fit_to(rules)
        self.tracker.close_dialog()
        self.app.push_screen(page)

    def action_leave(self) -> None:
        """Go back to the screen below, or out of the app."""
        self.tracker.close_dialog()
        if len(self.app.screen_stack) > 2:
            self.app.pop_screen()
        else:
            self.app.exit()

    def interrupt(self) -> None:
        if not self._copy_selection():
            self.app.exit()
        self.clear_selection()

    def run(self, name: str) -> None:
        """Do what the key of this name does."""
        self.app.call_later(self.app.run_action, self.keymap.named[name].action or name, self)

    def instruction(self, name: str, words: str) -> Row:
        return (self.keymap.key_for(name), "key"), (f" {words}", "plain")

    def action_help(self) -> None:
        from tracker.ui.dialogs.help import Help

        first, last = self.help_topics()
        if rules := self.own_game:
            first, last = (
                [Topic(heading, own_rows(rules, rows)) for heading, rows in part] for part in (first, last)
            )
        self.open(Help(self.keymap, first, last))

    def action_palette(self) -> None:
        from tracker.ui.dialogs.palette import Palette

        self.open(Palette(self.keymap, self.run))

    def action_theme(self) -> None:
        from tracker.ui.dialogs.themes import theme_menu

        self.open(theme_menu(self))

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        with self.tracker.reporting():
            self.pasted(event.text)

    def on_text_selected(self) -> None:
        self._copy_selection()

    def _copy_selection(self) -> bool:
        if text := self.get_selected_text():
            self.app.copy_to_clipboard(text)
            self.say("Copied, if your terminal lets programs do that.")
        return bool(text)

    # Drawing

    def compose(self) -> ComposeResult:
        yield self._header
        yield from self.body()
        yield self._status
        yield _Footer(show_command_palette=False, compact=True)

    def redraw(self) -> None:
        width, height = self.app.size
        if width < self.LEAST.width or height < self.LEAST.height:
            needed = f"{self.LEAST.width}×{self.LEAST.height}"
            text = f"This terminal is too small: it is {width}×{height}, and the tracker needs {needed}."
            self._header.styles.height = height
            self._header.show_rows(wrap(((text, "warning"),), width, 0))
            return
        self.tracker.notices += take_notices()
        if notices := self.tracker.notices:
            self.say(f"! {' '.join(notices)}", "warning")
            notices.clear()
        self.redraw_body()
        rows = wrap(self.message, width - 2)[:_MESSAGE_ROWS] if self.message else (self.status(),)
        if self.message and (alert := self.alert()):
            rows += (alert,)
        self._header.styles.height, self._status.styles.height = 1, len(rows)
        self._header.show_rows([spread(*self.header(), width)])
        self._status.show_rows([((" ", "plain"), *row) for row in rows])
        if self._hinted != (hinted := (self.hints(), width)):
            self._hinted = hinted
            self.refresh_bindings()

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """For the footer: only the hints, and as many as fit. Every key works whether or not it is shown."""
        found = []
        for name, word in self.hints().items():
            if pressed := self.keymap.pressed[name][:1]:
                display = self.keymap.named[name].shown or self.keymap.key_for(name)
                found.append(Binding(textual_keys(pressed), name, word, key_display=display))
        while len(found) > 1 and (
            sum(len(f" {hint.key_display} {hint.description} ") for hint in found) > self.app.size.width
        ):
            del found[-2]
        return {hint.key: ActiveBinding(self, hint, enabled=True) for hint in found}


def is_document(pasted: str) -> bool:
    """Several lines, JSON or a file's path: something to import, and not a few words to type."""
    if len(pasted.strip().splitlines()) > 1 or pasted.lstrip().startswith(("{", "[")):
        return True
    return any(path.suffix for path in files_named(pasted))


def files_named(text: str) -> list[Path]:
    """Nothing unless all exist. Files that are dropped on a terminal come in quotes, or with escapes."""
    import shlex

    from tracker.formats.rosters import existing_file

    if len(text) > _LONGEST_PATHS:
        return []
    readings = [[text.strip().strip("'\"")]]
    with suppress(ValueError):
        readings.append(shlex.split(text))
    for names in readings:
        paths = [path for name in names if name and (path := existing_file(name, Path()))]
        if len(paths) == len(names):
            return paths
    return []


def _fitted(rules: RuleSet, key: Key) -> Key:
    is_listed = key.listed and not is_foreign(rules, key.about)
    return key._replace(about=reworded(rules, key.about), listed=is_listed)
