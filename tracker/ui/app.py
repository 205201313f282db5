"""The app: its first screen, going from one screen to another, and a safe way out."""

import gc
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tracker.config.history import save_histories
from tracker.config.settings import Settings
from tracker.errors import TrackerError
from tracker.rules.resolve import load_handlers
from tracker.text import printable
from tracker.ui.base_app import BaseApp
from tracker.ui.keys import Keymap
from tracker.ui.navigation import OfferRepair, OpenEncounter, OpenFight, OpenStart
from tracker.ui.rows import Topic
from tracker.ui.screens.base import TrackerScreen

_START_UP = 0.2  # seconds


class TrackerApp(BaseApp):
    """`TrackerApp(lambda: SomeScreen(…)).launch()` runs a screen and returns the exit status."""

    CSS_PATH = Path(__file__).with_name("app.tcss")

    def __init__(self, first: Callable[[], TrackerScreen], *, low_bandwidth: bool = False) -> None:
        super().__init__(low_bandwidth=low_bandwidth)
        self._first = first
        self._latest: list[TrackerScreen] = []  # the stack, which Textual empties as it ends

    def launch(self) -> int:
        gc.disable()  # until the first frame: starting up makes next to no garbage
        try:
            self.run(mouse=self.settings.mouse)
        except Exception as error:
            self.crash = self.crash or error
        save_histories(vars(self).get("histories", {}))
        farewell = next(filter(None, (screen.farewell() for screen in reversed(self._latest))), "")
        if isinstance(self.crash, TrackerError):
            raise self.crash
        if self.crash:
            from tracker.config.crash_reports import report_crash

            with suppress(OSError):
                print(report_crash(self.crash, farewell), file=sys.stderr)
            return 1
        if farewell:
            with suppress(OSError):
                print(printable(farewell), file=sys.stderr)
        return self.return_code or 0

    def on_mount(self) -> None:
        self.screen_change_signal.subscribe(self, self._remember_screens, immediate=True)
        self.push_screen(self._first())
        if not gc.isenabled():
            self.set_timer(_START_UP, _finish_starting)

    def first_steps(self) -> list[Topic]:
        from tracker.ui.screens.fight import help_topics, keys

        return help_topics.first_steps(Keymap(keys.KEYS, self.settings.keys))

    def _remember_screens(self, _: object) -> None:
        if screens := [screen for screen in self.screen_stack if isinstance(screen, TrackerScreen)]:
            self._latest = screens

    def _go_to(self, screen: TrackerScreen) -> None:
        """In place of all that are open. Textual's own blank screen stays at the bottom."""
        while len(self.screen_stack) > 2:
            self.pop_screen()
        self.switch_screen(screen)

    def on_open_fight(self, message: OpenFight) -> None:
        from tracker.ui.screens.fight.screen import FightScreen

        self._go_to(screen := FightScreen(message.session))
        if message.remark:
            screen.say(message.remark, "good")
        if message.report:
            from tracker.ui.dialogs.reader import Reader

            screen.open(Reader("Repaired", lambda width: [((line, "plain"),) for line in message.report]))

    def on_offer_repair(self, message: OfferRepair) -> None:
        from tracker.ui.screens.repairing import offer_repair

        offer_repair(self._latest[-1], message.damage)

    def on_open_encounter(self, message: OpenEncounter) -> None:
        from tracker.ui.screens.fight.resuming import screen_of_encounter

        with self.reporting():
            self._go_to(screen_of_encounter(message.encounter, message.seed))

    def on_open_start(self, message: OpenStart) -> None:
        from tracker.ui.screens.prepare.start import StartScreen

        self._go_to(StartScreen(message.seed))


class RemoteApp(TrackerApp):
    """A player gets none of the GM's settings, and none of the notices that name the GM's files."""

    def read_settings(self) -> Settings:
        return Settings(mouse=False)

    def on_load(self) -> None:
        self.notices.clear()


def _finish_starting() -> None:
    load_handlers()  # before the first key needs them
    gc.freeze()  # or a full collection would walk the whole journal, in the middle of some key
    gc.set_threshold(700)  # often and briefly, now that someone is waiting on each key
    gc.enable()
