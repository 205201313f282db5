"""Where the command line enters the app."""

from textual.screen import Screen

from tracker.session import Session
from tracker.storage.encounters import Encounter
from tracker.storage.rulesets import load_rules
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
        if encounter and not session:
            return view_of_encounter(encounter, seed)
        return FightView(session or Session.begin(load_rules(), seed=seed))

    return TrackerApp(first, low_bandwidth=low_bandwidth).launch()
