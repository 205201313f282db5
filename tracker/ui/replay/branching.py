"""Taking the moment being looked at elsewhere: into a new fight, or into an encounter file."""

import re
from typing import TYPE_CHECKING

from tracker.errors import Refused
from tracker.formats.encounters import encounter_path
from tracker.library.save import keep_encounter
from tracker.model.base import MAX_NAME
from tracker.session import Session
from tracker.ui.fight.view import FightView
from tracker.ui.prompts.form import Field, Form, Values

if TYPE_CHECKING:
    from tracker.ui.replay.view import ReplayView

_REMARK = re.compile(r" \(from (round \d+|before the first round)\)$")  # a branch of a branch gets only one


def _moment(view: "ReplayView") -> str:
    return f"round {view.state.round}" if view.state.round else "before the first round"


def _title_field(view: "ReplayView", remark: str) -> Field:
    title = _REMARK.sub("", view.header.title)[: MAX_NAME - len(remark) - 3]
    return Field("title", "Title", f"{title} ({remark})", needed=True)


def ask_branch(view: "ReplayView") -> None:
    header, state, moment = view.header, view.state, _moment(view)

    def branch(values: Values) -> None:
        session = Session.begin(header.rules, title=values["title"], notes=header.notes, start=state)
        session.store()
        fight = FightView(session)
        fight.say(f"This is a new fight, from {moment}. The original is as it was.", "good")
        app = view.app
        if view.live:
            app.pop_screen()  # the branch takes the place of the fight that was being run
        app.switch_screen(fight)

    about = "Plays on from this entry in a new journal. The original stays as it is."
    view.open(
        Form("Branch into a new fight", [_title_field(view, f"from {moment}")], branch, lambda _: about)
    )


def ask_encounter(view: "ReplayView") -> None:
    header, state = view.header, view.state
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
        view.say(f"Saved. Open it with: tracker play {path.stem}", "good")

    view.open(Form("Save this moment as an encounter", [_title_field(view, _moment(view))], keep, preview))
