"""Opening an encounter, which may have an unfinished fight."""

import time
from collections.abc import Callable

from tracker.errors import TrackerError
from tracker.formats.encounters import Encounter
from tracker.journal.listing import unfinished_fight
from tracker.session import Session
from tracker.ui.fight.view import FightView
from tracker.ui.prompts.menu import Choice, Menu


def view_of_encounter(encounter: Encounter, seed: int | None = None) -> FightView:
    """Its unfinished fight with the offer to begin again, or else a new fight. Nothing is overwritten."""

    def begin() -> FightView:
        return FightView(Session.from_encounter(encounter, seed=seed))

    saved = unfinished_fight(encounter.source) if encounter.source else None
    if saved is None:
        return begin()
    try:
        view = FightView(Session.resume(saved.path, seed))
    except TrackerError as error:
        view = begin()
        view.say(f"! This is a new fight: the unfinished one cannot be resumed. {error}", "warning")
        return view
    _offer(view, saved.changed, begin)
    return view


def _offer(view: FightView, changed: float, begin: Callable[[], FightView]) -> None:
    """Any other key resumes and then does its work, so none that was typed ahead starts a new fight."""
    when = time.strftime("%d %b, %H:%M", time.localtime(changed))
    where = f"in round {view.state.round}" if view.state.round else "before its first round"
    choices = [
        Choice(f"Resume it {where}", lambda: None, when, "Carry on from where you left off.", key="r"),
        Choice(
            "Begin a new fight",
            lambda: view.app.switch_screen(begin()),
            about="The unfinished one is kept.",
            key="N",
        ),
    ]
    view.open(Menu("This encounter has an unfinished fight", choices))
