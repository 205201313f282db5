"""Offering to repair a damaged journal, wherever the app meets one."""

from collections.abc import Callable
from pathlib import Path

from tracker.errors import DamagedJournal
from tracker.journal.repair import repair
from tracker.session import Session
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.navigation import OpenFight
from tracker.ui.screens.base import TrackerScreen


def offer_repair(
    screen: TrackerScreen,
    damage: DamagedJournal,
    *,
    instead: str = "Leave it as it is",
    then: Callable[[], object] = lambda: None,
) -> None:
    """The first choice is not to: it says `instead`, and does `then`."""
    path = Path(str(damage.file))

    def mend() -> None:
        repaired = repair(path)
        screen.app.post_message(OpenFight(Session.resume(repaired.path), report=repaired.report))

    about = ": ".join(filter(None, (path.name, damage.place, damage.cause)))
    choices = [
        Choice(instead, then, about=about, key="l"),
        Choice("Repair it, and open the copy", mend, about="The damaged file stays as it is.", key="r"),
    ]
    screen.open(Menu("This fight's journal is damaged", choices))
