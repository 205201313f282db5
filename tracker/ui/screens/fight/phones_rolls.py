"""Rolls that players answer on their phones, all at once, while the GM sees who is missing."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count

from textual.app import ComposeResult
from textual.binding import Binding

from tracker.commands import Scene
from tracker.commands.asking import Asking
from tracker.commands.preview import preview
from tracker.commands.real_dice import is_for_all, read_answer
from tracker.dice import Total, Typed, parse
from tracker.errors import Refused
from tracker.model.commands import Start
from tracker.model.requests import Request
from tracker.remote.web import control
from tracker.remote.web.app_link import AppLink
from tracker.remote.web.roll_call import RollCall, may_ask_phones, such_rolls
from tracker.session import Answers, Session
from tracker.ui.dialogs.base import Box, Dialog, as_row, checked
from tracker.ui.panes.base import Pane
from tracker.ui.rows import Row, fit, over, spread, width_of, wrap_all
from tracker.ui.screens.base import TrackerScreen
from tracker.ui.widgets.line_input import Labelled, LineInput
from tracker.wording.words import listed

Resume = Callable[[Request, Answers], object]

_LINGER = 0.6  # seconds after the last answer, so that a key meant for the dialog does not reach the fight
_call_numbers = count(1)


def ask_phones(
    screen: TrackerScreen,
    session: Session,
    request: Request,
    answers: Answers,
    resume: Resume,
) -> Answers | None:
    """The answers to submit with, or None if phones are being asked. `resume` is then given theirs too."""
    link = screen.tracker.phones
    assert link
    link.refuse_if_overtaken(session, request)
    if isinstance(request.command, Start) and not link.shows(session):
        link.show(session)
    seats = [player.seat for player in link.status.players if player.seat]
    if not (link.shows(session) and may_ask_phones(session, request, answers, seats)):
        return answers
    call = RollCall(session, request, answers)
    call.advance(link.feed_of(session), seats)
    if not any(roll.player for roll in call.rolls):
        return call.answers
    screen.open(GmsRollCall(link, call, resume))
    return None


class RollCallDialog(Dialog):
    """A row for each roll. No phone moves the choice of row, or closes it while the GM is typing."""

    ESCAPE_DOES = "close"
    BINDINGS = [
        Binding("enter", "enter", priority=True),
        Binding("down,tab", "move(1)", priority=True),
        Binding("up,shift+tab", "move(-1)", priority=True),
    ]

    def __init__(self, link: AppLink, title: str) -> None:
        super().__init__()
        self._link, self._heading, self._chosen = link, title, 0
        self._line = LineInput()

    @property
    def rolls(self) -> Sequence[control.Roll]:
        raise NotImplementedError

    @property
    def facts(self) -> Sequence[Row]:
        """What has happened so far."""
        raise NotImplementedError

    def reaction(self, text: str) -> tuple[Callable[[], object], str] | None:
        """If that is what was typed in place of a die: how to take it, and its words."""
        return None

    def answer(self, key: str, typed: tuple[Typed, ...], *, for_all: bool) -> None:
        raise NotImplementedError

    def roll_the_rest(self) -> None:
        raise NotImplementedError

    def go_on(self) -> None:
        """Every roll has its answer."""

    def on_mount(self) -> None:
        self._chosen = next((at for at, roll in enumerate(self.rolls) if not roll.player), 0)

    def heard_a_phone(self) -> None:
        if self._is_complete:
            self.set_timer(_LINGER, self._close_unless_typing)

    @property
    def _is_complete(self) -> bool:
        return all(roll.answer is not None for roll in self.rolls)

    def _close_unless_typing(self) -> None:
        if self.app.screen is self and self._is_complete and not self._line.value:
            self.finish(self.go_on)
            self.tracker.repaint()

    def action_move(self, step: int) -> None:
        self._chosen = (self._chosen + step) % max(len(self.rolls), 1)

    def _answered_by(self, text: str) -> list[control.Roll]:
        chosen = self.rolls[self._chosen]
        return such_rolls(self.rolls, chosen.key) if is_for_all(text) else [chosen]

    def action_enter(self) -> None:
        rolls = self.rolls
        text = self._line.value.strip()
        if reaction := self.reaction(text):
            self.finish(reaction[0])
            return
        if rolls and text:
            roll, answered = rolls[self._chosen], self._answered_by(text)
            typed, _ = read_answer(text, parse(roll.dice), roll.totals)
            self.answer(roll.key, typed, for_all=is_for_all(text))
            self._line.put("")
            later = (at % len(rolls) for at in range(self._chosen + 1, self._chosen + len(rolls)))
            if missing := [at for at in later if rolls[at].answer is None and rolls[at] not in answered]:
                self._chosen = min(missing, key=lambda at: bool(rolls[at].player))
                return
        else:
            self.roll_the_rest()
        self.finish(self.go_on)

    def compose(self) -> ComposeResult:
        self._list, self._note = Pane(ground="popup"), Pane(id="note", ground="popup")
        self._facts, line = Pane(ground="popup"), Labelled((("Die ", "key"),), self._line)
        self._box = Box(self._heading, self._facts, self._list, line, self._note)
        self._fit()
        yield self._box

    def _fit(self) -> None:
        """The rolls come first. Of facts that do not fit, the last are shown."""
        width, room = min(self.app.size.width - 4, 72), self.app.size.height - 9
        self._list.styles.height = height = max(1, min(len(self.rolls), room))
        facts = wrap_all(self.facts, width)
        facts = facts[max(0, len(facts) - room + height) :]
        self._facts.styles.height = len(facts)
        self._facts.show_rows(facts)

    def redraw(self) -> None:
        rolls, text = self.rolls, self._line.value.strip()
        self._chosen = min(self._chosen, max(len(rolls) - 1, 0))
        self._fit()
        self._list.show(self._rows)
        missing = [roll.label for roll in rolls if roll.answer is None]
        if reaction := self.reaction(text):
            note = as_row(reaction[1])
        elif text and rolls:
            roll, labels = rolls[self._chosen], listed(each.label for each in self._answered_by(text))
            note = checked(lambda: f"{labels}: {read_answer(text, parse(roll.dice), roll.totals)[1]}")
        elif missing:
            note = ((f"Enter rolls for {listed(missing)}. Or type the die for the row with ».", "plain"),)
        else:
            note = (("All have answered.", "good"),)
        self.show_note(self._note, note)
        verb = "answer" if text else "roll the rest" if missing else "go on"
        self._box.show_hints([("enter", verb), ("down", "next row"), ("escape", self.ESCAPE_DOES)])

    def _rows(self, width: int, height: int) -> list[Row]:
        here = {player.seat.player for player in self._link.status.players if player.seat and player.address}
        label_width = min(20, max((width_of(((roll.label, ""),)) for roll in self.rolls), default=0))
        rows = []
        for at, roll in enumerate(self.rolls):
            beat = "" if roll.target is None else f", DC {roll.target}"
            left = (
                ("» " if at == self._chosen else "  ", "key"),
                *fit(((roll.label, "party"),), label_width),
                (f"  {roll.role}{beat} ", "plain"),
                (f"({roll.dice})", "dim"),
            )
            row = spread(left, _standing(roll, is_here=roll.player in here), width)
            rows.append(over(row, "cursor") if at == self._chosen else row)
        return rows[max(0, self._chosen - height + 1) :]


def _standing(roll: control.Roll, *, is_here: bool) -> Row:
    if roll.answer is not None:
        faces = (f"={face.total}" if isinstance(face, Total) else str(face) for face in roll.answer)
        return (("rolled ", "good"), (" ".join(faces), "strong"))
    if not roll.player:
        return (("yours to type", "plain"),)
    return ((f"waiting for {roll.player}{'' if is_here else ' (away)'}", "warning"),)


class GmsRollCall(RollCallDialog):
    """For a command that the app is to submit."""

    ESCAPE_DOES = "call it off"

    def __init__(self, link: AppLink, call: RollCall, resume: Resume) -> None:
        super().__init__(link, preview(call.request, Scene.at_head(call.session.timeline)))
        assert call.paused
        self._call, self._resume, self._number = call, resume, next(_call_numbers)
        self._asking = Asking(call.session.rules, call.request, call.paused)

    @property
    def rolls(self) -> Sequence[control.Roll]:
        return self._call.rolls

    @property
    def facts(self) -> Sequence[Row]:
        return [*self._asking.facts, *self._asking.offer_lines()]

    def reaction(self, text: str) -> tuple[Callable[[], object], str] | None:
        with suppress(Refused):
            request, words = self._asking.read(text)
            if isinstance(request, Request):
                return partial(self._resume, request, self._call.answers), words
        return None

    @property
    def busy(self) -> control.Busy:
        return control.Busy(holds=True, call=self._number, rolls=tuple(self.rolls))

    def answer(self, key: str, typed: tuple[Typed, ...], *, for_all: bool) -> None:
        if for_all:
            self._call.answer_the_like(key, typed)
        else:
            self._call.answer(key, typed)

    def take(self, answered: control.Answered) -> None:
        if answered.call == self._number:
            self._call.answer(answered.key, answered.typed, answered.player)
            self.heard_a_phone()

    def roll_the_rest(self) -> None:
        self._call.roll_the_rest()

    def go_on(self) -> None:
        self._resume(self._call.request, self._call.answers)


class PlayersRollCall(RollCallDialog):
    """For a trusted player's command, which the server is to submit."""

    def __init__(self, link: AppLink) -> None:
        super().__init__(link, link.status.calling)
        self._submitted = link.status.submitted

    @property
    def rolls(self) -> Sequence[control.Roll]:
        status = self._link.status
        return status.rolls if status.submitted == self._submitted else ()

    @property
    def facts(self) -> Sequence[Row]:
        return self._link.status.so_far

    def answer(self, key: str, typed: tuple[Typed, ...], *, for_all: bool) -> None:
        self._link.send(control.Answer(key, typed, for_all))

    def roll_the_rest(self) -> None:
        if self.rolls:
            self._link.send(control.Answer())
