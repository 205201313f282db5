"""One command's rolls, asked of several phones at once."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from tracker.commands.real_dice import gives_totals
from tracker.dice import RollNeeded, Typed, parse
from tracker.dice.sources import key_of_the_like
from tracker.errors import Refused
from tracker.model.entry import Entry
from tracker.model.events import Tested
from tracker.model.requests import Correct, Redo, Request, Undo
from tracker.remote.web.control import Roll, Seat
from tracker.rules.resolve import Paused
from tracker.session import Answers, PlayersAnswer, Session
from tracker.wanted_rolls import wanted_rolls
from tracker.wording.players.feed import PlayersFeed
from tracker.wording.players.own_roll import ASKED_KINDS, OwnRoll, own_roll, tested_in


def may_ask_phones(session: Session, request: Request, answers: Answers, seats: Sequence[Seat]) -> bool:
    """At the cost of one trial. Most commands have no roll for a phone, and need go no further."""
    if not seats or request.secret or isinstance(request.command, Undo | Redo | Correct):
        return False
    try:
        events = session.trial(request, answers, ()).events
    except Refused:
        return False
    names, creatures = {seat.character for seat in seats}, session.state.creatures
    return any(
        type(event) is Tested
        and event.kind in ASKED_KINDS
        and event.key not in answers
        and event.who in creatures
        and creatures[event.who].true_form.name in names
        for event in events
    )


class RollCall:
    """`rolls` is who is asked now. When all have answered, `advance` finds whether more is wanted."""

    def __init__(self, session: Session, request: Request, answers: Answers) -> None:
        self.session, self.request, self.answers = session, request, dict(answers)
        self.rolls: list[Roll] = []
        self.paused: Paused | None = None  # at the first of them, with what has happened so far

    @property
    def missing(self) -> list[Roll]:
        return [roll for roll in self.rolls if roll.answer is None]

    def advance(self, feed: PlayersFeed, seats: Iterable[Seat]) -> None:
        """No `rolls` means that the command can be submitted."""
        feed.update()
        (sight, _), creatures = feed.at_head(), self.session.state.creatures
        players = {who.id: seat.player for seat in seats if (who := seat.found_in(sight))}
        asking = {*players, *(who.id for who in creatures.values() if who.own_dice)}
        while True:
            wanted, entries = wanted_rolls(self.session, self.request, self.answers, asking)
            self.rolls, self.paused, known = [], next(iter(wanted), None), len(self.answers)
            for needed in wanted:
                who, player = creatures.get(needed.roller), players.get(needed.roller, "")
                shown = _as_shown(feed, entries, needed.key) if player else None
                if not player or shown or (who and who.own_dice and self._is_for_the_gm(needed, player)):
                    tests = (tested_in(entry, needed.key) for entry in entries)
                    targets = {test.target if test else None for test in tests}
                    roll = Roll(
                        key=needed.key,
                        label=who.label if who else "",
                        who=needed.roller,
                        role=needed.role,
                        dice=needed.expression.text,
                        target=targets.pop() if len(targets) == 1 else None,
                        totals=gives_totals(who, needed.role),
                        player=player if shown else "",
                        shown=shown,
                    )
                    self.rolls.append(roll)
                else:
                    self.answers[needed.key] = ()
            if len(self.answers) == known:
                return

    def _is_for_the_gm(self, needed: RollNeeded, player: str) -> bool:
        """Real dice that no phone is asked for. Not those of an action that the player has tapped to roll."""
        return self.request.by != player and not needed.role.endswith("bonus")

    def answer(self, key: str, typed: tuple[Typed, ...], player: str = "") -> None:
        """With nothing typed, the tracker rolls. A player answers once, and the GM has the last word."""
        for index, roll in enumerate(self.rolls):
            if roll.key == key and not (player and roll.answer is not None):
                faces = self.answers[key] = PlayersAnswer(typed or self._rolled(roll))
                faces.by = player
                self.rolls[index] = replace(roll, answer=tuple(faces))

    def answer_the_like(self, key: str, typed: tuple[Typed, ...]) -> None:
        """For this roll, the like that are missing, and those that their creatures have yet to be asked."""
        for roll in such_rolls(self.rolls, key):
            self.answer(roll.key, typed)
            self.answers[key_of_the_like(parse(roll.dice), roll.key, roll.who)] = typed

    def roll_the_rest(self) -> None:
        for roll in self.missing:
            self.answer(roll.key, ())

    def _rolled(self, roll: Roll) -> tuple[int, ...]:
        """At once, so that the player sees it, and by its key, so that the others' answers cannot change it.

        A phone is rolled the dice that it was asked for, as their number could show a secret edge.
        """
        dice = self.session.dice_for(roll.key)
        if roll.shown:
            return tuple(dice.face(20) for _ in range(1 + abs(roll.shown.edge)))
        return tuple(dice.face(pool.sides) for pool in parse(roll.dice).pools for _ in range(pool.count))


def such_rolls(rolls: Sequence[Roll], key: str) -> list[Roll]:
    """The one with this key, and those of its kind and dice that have no answer yet."""
    kinds = [(roll.role, roll.dice) for roll in rolls if roll.key == key]
    return [
        roll for roll in rolls if roll.key == key or (roll.answer is None and (roll.role, roll.dice) in kinds)
    ]


def _as_shown(feed: PlayersFeed, entries: Sequence[Entry], key: str) -> OwnRoll | None:
    """What has happened so far is told only if no missing roll could change it."""
    first, *others = [own_roll(feed, entry, key) for entry in entries] or [None]
    return replace(first, so_far=()) if first and any(other != first for other in others) else first
