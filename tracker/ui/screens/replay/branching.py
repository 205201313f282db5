"""Taking the moment being looked at elsewhere: into a new fight, or into an encounter file."""

import re

from tracker.errors import Refused
from tracker.formats.encounters import encounter_path
from tracker.journal.branching import branch
from tracker.library.save import keep_encounter
from tracker.model.base import MAX_NAME
from tracker.session import Session
from tracker.ui.dialogs.form import Field, Form, Values
from tracker.ui.navigation import OpenFight
from tracker.ui.screens.replay.controls import ReplayControls

_REMARK = re.compile(r" \(from (round \d+|before the first round)\)$")  # a branch of a branch gets only one


def _moment(screen: ReplayControls) -> str:
    return f"round {screen.state.round}" if screen.state.round else "before the first round"


def _title_field(screen: ReplayControls, remark: str) -> Field:
    title = _REMARK.sub("", screen.timeline.title)[: MAX_NAME - len(remark) - 3]
    return Field("title", "Title", f"{title} ({remark})", needed=True)


def ask_branch(screen: ReplayControls) -> None:
    entry, moment = screen.reel.entry, _moment(screen)

    def play_on(values: Values) -> None:
        session = Session(branch(screen.timeline, entry.id if entry else 0, values["title"]))
        session.store()
        screen.app.post_message(
            OpenFight(session, f"This is a new fight, from {moment}. The original is as it was.")
        )

    about = "Plays on from this entry in a new journal. The original stays as it is."
    screen.open(
        Form(
            "Branch into a new fight",
            [_title_field(screen, f"from {moment}")],
            play_on,
            lambda _: about,
            verb="branch",
        )
    )


def ask_encounter(screen: ReplayControls) -> None:
    header, state = screen.timeline.header, screen.state
    if not (state.in_order() or state.reserves):
        raise Refused("Nobody is in the fight at this entry.")

    def preview(values: Values) -> str:
        path = encounter_path(values["title"])
        if path.exists():
            raise Refused(f"There is an encounter {path.stem} already. Choose another title.")
        return "Saves everyone as they are here, but not whose turn it is or timed effects."

    def keep(values: Values) -> None:
        preview(values)
        path = keep_encounter(header, state, values["title"])
        screen.say(f"Saved. Open it with: tracker play {path.stem}", "good")

    screen.open(
        Form("Save this moment as an encounter", [_title_field(screen, _moment(screen))], keep, preview)
    )
