"""Serving the players' page from the app: starting and stopping, and hearing from the server."""

from contextlib import suppress
from functools import partial

from tracker.errors import TrackerError
from tracker.remote.web import control
from tracker.remote.web.app_link import AppLink, running_server
from tracker.remote.web.fight import real_path
from tracker.ui.base_app import BaseApp
from tracker.ui.dialogs.reader import Reader
from tracker.ui.screens.fight import hosting
from tracker.ui.screens.fight.controls import FightControls
from tracker.ui.screens.fight.phones_panel import PhonesPanel
from tracker.ui.screens.fight.phones_rolls import GmsRollCall, PlayersRollCall


def share(screen: FightControls) -> None:
    """Start serving, or show the link again. Phones that show another fight are brought to this."""
    link = screen.tracker.phones or _connect(screen, may_start=True)
    if not link.shows(screen.session):
        link.show(screen.session)
    screen.open(PhonesPanel(screen, link))


def join_running_server(screen: FightControls) -> None:
    """One that `tracker serve --web` has started for this fight."""
    if (door := running_server()) and door.journal == str(real_path(screen.session)):
        _connect(screen, may_start=False)


def stop_serving(screen: FightControls) -> None:
    """Both the page and the screen over SSH."""
    app = screen.tracker
    if app in hosting.HOSTS or not app.phones:
        hosting.stop(screen)
    if app.phones:
        app.phones.stop()
        app.phones = None
        screen.say("The players are no longer served.")


def say_what_the_gm_is_at(app: BaseApp) -> None:
    """The fight must not change under a half-typed command, so players' commands wait for such a dialog."""
    top = app.screen
    if app.phones and isinstance(top, GmsRollCall):
        app.phones.be_busy(top.busy)
    elif app.phones:
        only_looks = isinstance(top, Reader | PhonesPanel | PlayersRollCall)
        app.phones.be_busy(control.Busy(holds=top.is_modal and not only_looks))


def _connect(screen: FightControls, *, may_start: bool) -> AppLink:
    app = screen.tracker
    app.phones = AppLink(screen.session, partial(_heard, app), partial(_ended, app), may_start=may_start)
    return app.phones


def _heard(app: BaseApp, report: control.Report) -> None:
    if not app.screen_stack:  # it is ending
        return
    top, page = app.screen, app.pages[0]
    if isinstance(report, control.Notice):
        app.pages[-1].say(f"! {report.text}", "warning")
    elif isinstance(report, control.Answered):
        if isinstance(top, GmsRollCall):
            top.take(report)
    elif isinstance(top, PlayersRollCall):
        top.heard_a_phone()
    if isinstance(page, FightControls):
        with suppress(TrackerError):  # the screen's own look at the journal reports it
            page.session.journal.catch_up()
        page.follow()
    say_what_the_gm_is_at(app)
    app.repaint()


def _ended(app: BaseApp, why: str) -> None:
    app.phones = None
    if why and app.screen_stack:
        if isinstance(app.screen, PhonesPanel):
            app.close_dialog()
        app.notices.append(f"The players' page is not being served. {why}")
        app.repaint()
