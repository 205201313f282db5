"""What a correction will change, before it is made."""

from tracker.model.events import Corrected
from tracker.model.requests import Correct, Request
from tracker.rules.resolve import Paused
from tracker.session import Answers, Session
from tracker.wording.corrections import correction_lines
from tracker.wording.lines import Line, line
from tracker.wording.prompts import question


def what_will_differ(session: Session, request: Request, answers: Answers | None = None) -> list[Line]:
    """The dice that the tracker rolls for it are those that it will get. Empty for any other request."""
    if not isinstance(request.command, Correct):
        return []
    asking = [who.id for who in session.state.creatures.values() if who.own_dice]
    try:
        summary = session.trial(request, answers or {}, asking).events[0]
    except Paused as paused:
        return [line((f"It depends on a new roll: {question(session.rules, paused)}", "warning"))]
    return correction_lines(summary) if isinstance(summary, Corrected) else []
