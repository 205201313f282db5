"""Textual's command palette, over a screen's keys and whatever else it offers."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from textual.command import CommandInput, CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from tracker.ui.base_app import tracker_of
from tracker.ui.dialogs.base import Dialog, as_row
from tracker.ui.dialogs.menu import Choice, matching
from tracker.ui.keys import Keymap
from tracker.ui.rows import fit, text_of

_MOST = 14  # results, since each is laid out again for every letter
_WIDTH = 66  # of a result


class _Choices(Provider):
    async def discover(self) -> Hits:
        for choice in self._choices[:_MOST]:
            yield DiscoveryHit(self._worded(choice), partial(self._run, choice), text="")

    async def search(self, query: str) -> Hits:
        # With no hit at all, the last ones would stay for a moment, and a quick Enter would run one.
        found = matching(self._choices, query)[:_MOST] or [Choice("Nothing matches.", lambda: None)]
        for rank, choice in enumerate(found):
            yield Hit(1 - rank / _MOST, self._worded(choice), partial(self._run, choice), text="")

    @property
    def _choices(self) -> Sequence[Choice]:
        return self.app.screen.choices if isinstance(self.app.screen, Palette) else ()

    def _worded(self, choice: Choice) -> Content:
        key, width = text_of(as_row(choice.note)), min(_WIDTH, self.app.size.width - 6)
        return Content.assemble(
            text_of(fit(as_row(choice.label), width - len(key) - 1)), " ", (key, "bold $key")
        )

    def _run(self, choice: Choice) -> None:
        app = tracker_of(self.screen)
        with app.reporting():
            choice.run()
        app.repaint()


class Palette(CommandPalette, Dialog):
    def __init__(
        self,
        keymap: Keymap,
        run: Callable[[str], object],
        more: Iterable[Choice] = (),
        *,
        first: Sequence[str] = (),
    ) -> None:
        """Until something is typed it shows the keys named `first`."""
        super().__init__([_Choices], placeholder="What do you want to do? Type a word")
        keys = [
            key for key in keymap.named.values() if key.listed and not key.shown and key.name != "palette"
        ]
        keys.sort(
            key=lambda key: first.index(key.name) if key.name in first else len(first) + (not key.words)
        )
        self.choices: Sequence[Choice] = [
            *(
                Choice(key.about, partial(run, key.name), keymap.key_for(key.name), words=key.words)
                for key in keys
            ),
            *more,
        ]

    def on_mount(self) -> None:
        self.query_one(CommandInput).cursor_blink = False
