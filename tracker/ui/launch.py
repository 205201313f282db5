"""Where the command line enters the app."""

from textual.screen import Screen

from tracker.session import Session
from tracker.storage.encounters import Encounter
from tracker.ui.app import TrackerApp
from tracker.ui.fight.resuming import view_of_encounter
from tracker.ui.fight.view import FightView


def run_app(
    session: Session | None,
    *,
    encounter: Encounter | None = None,
    seed: int | None = None,
    low_bandwidth: bool = False,
) -> int:
    """Open a fight, an encounter, or with neither the start screen. Returns the exit status."""

    def first() -> Screen[None]:
        if session:
            return FightView(session)
        if encounter:
            return view_of_encounter(encounter, seed)
        from tracker.ui.prepare.start import StartView

        return StartView(seed)

    return TrackerApp(first, low_bandwidth=low_bandwidth).launch()
