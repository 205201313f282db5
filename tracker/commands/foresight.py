"""What a correction will change, before it is made."""

from tracker.journal.differences import differences
from tracker.model.apply import apply
from tracker.model.events import Corrected
from tracker.model.requests import Correct, Request
from tracker.rules.resolve import Paused
from tracker.session import Answers, Session
from tracker.wording.corrections import correction_lines, differences_line
from tracker.wording.lines import Line, line
from tracker.wording.prompts import question


def what_will_differ(session: Session, request: Request, answers: Answers | None = None) -> list[Line]:
    """The dice that the tracker rolls for it are those that it will get. Empty for any other request."""
    if not isinstance(request.command, Correct):
        return []
    asking = [who.id for who in session.state.creatures.values() if who.own_dice]
    try:
        entry = session.trial(request, answers or {}, asking)
    except Paused as paused:
        return [line((f"It depends on a new roll: {question(session.rules, paused)}", "warning"))]
    if isinstance(entry.command, Correct):
        return correction_lines(next(event for event in entry.events if isinstance(event, Corrected)))
    if entry.dice != session.timeline.line[-1].dice:  # the table is about to see that die fall
        return []
    after = apply(session.timeline.state_after(entry.parent), entry.events)
    return [differences_line(tuple(differences(session.state, after)))]
