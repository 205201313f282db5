"""Where the command line enters the app."""

import gc
from typing import TYPE_CHECKING

from tracker.formats.encounters import Encounter
from tracker.session import Session

if TYPE_CHECKING:
    from tracker.ui.screens.watch.following import Follower


def run_app(
    session: Session | None,
    *,
    encounter: Encounter | None = None,
    seed: int | None = None,
    low_bandwidth: bool = False,
) -> int:
    """Open a fight, an encounter, or with neither the start screen. Returns the exit status."""
    gc.disable()  # imports make next to no garbage. The app turns it on again once it is up
    from tracker.ui.app import TrackerApp
    from tracker.ui.screens.base import TrackerScreen
    from tracker.ui.screens.fight.resuming import screen_of_encounter
    from tracker.ui.screens.fight.screen import FightScreen

    def first() -> TrackerScreen:
        if session:
            return FightScreen(session)
        if encounter:
            return screen_of_encounter(encounter, seed)
        from tracker.ui.screens.prepare.start import StartScreen

        return StartScreen(seed)

    return TrackerApp(first, low_bandwidth=low_bandwidth).launch()


def run_watch(follower: "Follower", *, remote: bool = False, low_bandwidth: bool = False) -> int:
    """Open the players' screen. Returns the exit status."""
    from tracker.ui.app import RemoteApp, TrackerApp
    from tracker.ui.screens.watch.screen import WatchScreen

    app = RemoteApp if remote else TrackerApp
    return app(lambda: WatchScreen(follower, remote=remote), low_bandwidth=low_bandwidth).launch()
