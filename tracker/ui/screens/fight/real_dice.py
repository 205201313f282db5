"""Asking for a roll that was made at the table, and saying how the answer is being read."""

from collections.abc import Callable

from tracker.commands.asking import Asking
from tracker.commands.foresight import what_will_differ
from tracker.commands.real_dice import gives_totals, read_roll
from tracker.dice import Expression, Typed
from tracker.model.requests import Request
from tracker.model.state import Combatant
from tracker.rules.resolve import Paused
from tracker.session import Answers, Session
from tracker.ui.dialogs.line import LineDialog
from tracker.ui.rows import Row, joined


def roll_prompt(
    who: Combatant | None,
    role: str,
    dice: Expression,
    accept: Callable[[tuple[Typed, ...]], object],
    outcome: Callable[[tuple[Typed, ...]], Row],
) -> LineDialog:
    totals = gives_totals(who, role)
    label = f"{who.label} rolls {role}" if who else role.capitalize()

    def preview(text: str) -> Row:
        typed, reading = read_roll(text, dice, totals)
        return joined([((reading, "plain"),), outcome(typed)], " ")

    return LineDialog(
        f"{label} ({dice.text}):",
        lambda text: accept(read_roll(text, dice, totals)[0]),
        example="the total" if totals else "",
        preview=preview,
    )


def paused_prompt(
    session: Session,
    request: Request,
    answers: Answers,
    paused: Paused,
    go_on: Callable[[Request, Answers], object],
) -> LineDialog:
    """With what has happened so far, and the reactions that may come first."""
    asking = Asking(session.rules, request, paused)

    def accept(text: str) -> None:
        answer, _ = asking.read(text)
        if isinstance(answer, Request):
            go_on(answer, answers)
        else:
            go_on(request, {**answers, asking.key_for(text): answer})

    def preview(text: str) -> Row:
        answer, reading = asking.read(text)
        outcome = (
            []
            if isinstance(answer, Request)
            else what_will_differ(session, request, {**answers, asking.key_for(text): answer})
        )
        return joined([((reading, "plain"),), *outcome], " ")

    return LineDialog(
        f"{asking.question}:",
        accept,
        example="the total" if asking.totals else "",
        preview=preview,
        facts=[*asking.facts, *asking.offer_lines(), *asking.hint_lines()],
    )
