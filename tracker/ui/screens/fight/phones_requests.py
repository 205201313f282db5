"""What players have asked for on their phones. It waits in the status line until the GM answers."""

from tracker.errors import Refused
from tracker.remote.web import control
from tracker.remote.web.app_link import AppLink
from tracker.ui.rows import Row, shortened
from tracker.ui.screens.fight.controls import FightControls
from tracker.ui.screens.fight.phones_rolls import PlayersRollCall


def first_waiting(screen: FightControls, link: AppLink) -> control.Waiting | None:
    return next(iter(link.waiting(screen.session)), None)


def status_row(screen: FightControls, link: AppLink) -> Row:
    accept, panel = screen.keymap.key_for("accept"), screen.keymap.key_for("serve")
    if not link.shows(screen.session):
        return screen.instruction("serve", "brings the phones to this fight") if link.status.players else ()
    if link.status.missing:
        return (f" {accept} ", "badge"), (f" {link.status.missing}", "warning")
    if not (waiting := link.waiting(screen.session)):
        return ()
    others = f"{len(waiting) - 1} more" if waiting[1:] else "decline or trust"
    words = shortened(((f" {waiting[0].sentence}", "warning"),), screen.app.size.width - len(others) - 10)
    return (f" {accept} ", "badge"), *words, (f"  {panel} ", "key"), (others, "dim")


def accept_first(screen: FightControls) -> None:
    link = screen.tracker.phones
    if link and link.status.missing and link.shows(screen.session):
        screen.open(PlayersRollCall(link))
    elif link and (waiting := first_waiting(screen, link)):
        accept(screen, link, waiting)
    else:
        raise Refused("No player is waiting for an answer.")


def accept(screen: FightControls, link: AppLink, waiting: control.Waiting) -> None:
    """A command is submitted here and now, so that the GM's next key finds the fight as it has left it."""
    if waiting.request:
        link.accepting = waiting, len(screen.session.timeline.entries)
        screen.submit(waiting.request)
        link.waiting(screen.session)
    else:
        link.decide(waiting, "accept")
