"""Opening an encounter, which may have an unfinished fight."""

import time
from collections.abc import Callable

from tracker.errors import DamagedJournal, TrackerError
from tracker.formats.encounters import Encounter
from tracker.journal.listing import unfinished_fight
from tracker.session import Session
from tracker.ui.navigation import OpenFight
from tracker.ui.screens.fight.screen import FightScreen


def screen_of_encounter(encounter: Encounter, seed: int | None = None) -> FightScreen:
    """Its unfinished fight with the offer to begin again, or else a new fight. Nothing is overwritten."""

    def begin() -> Session:
        return Session.from_encounter(encounter, seed=seed)

    saved = unfinished_fight(encounter.source) if encounter.source else None
    if saved is None:
        return FightScreen(begin())
    try:
        screen = FightScreen(Session.resume(saved.path, seed))
    except DamagedJournal as damage:
        from tracker.ui.screens.repairing import offer_repair

        screen = FightScreen(begin())
        screen.call_later(offer_repair, screen, damage, instead="Leave it, and begin a new fight")
        return screen
    except TrackerError as error:
        screen = FightScreen(begin())
        screen.say(f"! This is a new fight: the unfinished one cannot be resumed. {error}", "warning")
        return screen
    screen.call_later(_offer, screen, saved.changed, begin)
    return screen


def _offer(screen: FightScreen, changed: float, begin: Callable[[], Session]) -> None:
    """Any other key resumes and then does its work, so none that was typed ahead starts a new fight."""
    from tracker.ui.dialogs.menu import Choice, Menu

    when = time.strftime("%d %b, %H:%M", time.localtime(changed))
    where = f"in round {screen.state.round}" if screen.state.round else "before its first round"
    choices = [
        Choice(f"Resume it {where}", lambda: None, when, "Carry on from where you left off.", key="r"),
        Choice(
            "Begin a new fight",
            lambda: screen.app.post_message(OpenFight(begin())),
            about="The unfinished one is kept.",
            key="N",
        ),
    ]
    screen.open(Menu("This encounter has an unfinished fight", choices))
