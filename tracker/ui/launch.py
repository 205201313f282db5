"""Where the command line enters the app."""

import gc

from tracker.formats.encounters import Encounter
from tracker.session import Session


def run_app(
    session: Session | None,
    *,
    encounter: Encounter | None = None,
    seed: int | None = None,
    low_bandwidth: bool = False,
) -> int:
    """Open a fight, an encounter, or with neither the start screen. Returns the exit status."""
    gc.disable()  # imports make next to no garbage, and searching them for it slows the launch
    try:
        from tracker.ui.app import TrackerApp
        from tracker.ui.fight.resuming import view_of_encounter
        from tracker.ui.fight.view import FightView
        from tracker.ui.view import View
    finally:
        gc.freeze()
        gc.enable()

    def first() -> View:
        if session:
            return FightView(session)
        if encounter:
            return view_of_encounter(encounter, seed)
        from tracker.ui.prepare.start import StartView

        return StartView(seed)

    return TrackerApp(first, low_bandwidth=low_bandwidth).launch()
