"""Changing an entry, the latest or an older one, with only what applies on offer."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from tracker.commands.foresight import what_will_differ
from tracker.dice import parse
from tracker.errors import Refused
from tracker.journal.differences import actors_of, mention
from tracker.model import commands as c
from tracker.model.action import Action
from tracker.model.amendments import AnyAmendment, Decide, Halve, React, ResistLegendarily
from tracker.model.requests import Correct, Request
from tracker.model.state import Combatant
from tracker.rules.amendments.offers import Offer, free_reactions, offers, rolls_in
from tracker.ui.dialogs.base import checked
from tracker.ui.dialogs.line import LineDialog
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.rows import Row, joined
from tracker.ui.screens.fight import acting
from tracker.ui.screens.fight.command_bar import ask
from tracker.ui.screens.fight.controls import FightControls
from tracker.ui.screens.fight.real_dice import roll_prompt
from tracker.wording.corrections import mention_spans
from tracker.wording.lines import line, plain
from tracker.wording.words import titled

_MOST_KEYED = 30


def amend(screen: FightControls, back: int = 1) -> None:
    _Amending(screen, back).choose()


class _Amending:
    def __init__(self, screen: FightControls, back: int) -> None:
        timeline = screen.session.timeline
        if (entry := timeline.counted_back(back)) is None:
            raise Refused("There is nothing to amend.")
        self._screen, self._back, self._entry, self._head = screen, back, entry, timeline.head
        depth = timeline.depth_of(entry.id)
        self._before, self._after = timeline.state_at(depth), timeline.state_at(depth + 1)

    def choose(self) -> None:
        screen, back = self._screen, self._back
        found = offers(screen.rules, self._before, self._after, self._entry)
        bonus = next((offer for offer in found if offer.needs == "mods"), None)
        choices = [self._choice(offer, key="+" * (offer is bonus)) for offer in found]
        if back == 1:  # after those that the entry itself offers
            powers = next((at for at, offer in enumerate(found) if not _is_a_power(offer)), len(found))
            choices[powers:powers] = _reactions(screen)
        put_before = partial(
            ask, screen, "Before it:", f"back {back} first ", about="Any command, as of then."
        )
        choices.append(Choice("Put a command before it…", put_before, key="i"))
        if not isinstance(self._entry.command, c.Start | c.Delay | c.GoOn):
            drop = Correct(self._entry.id)
            choices.append(self._explained("Drop it", partial(self._do, drop), drop, key="x"))
        named = plain(line(mention_spans(mention(self._entry, self._after))))
        title = "Amend what just happened" if back == 1 else f"Correct {back} back: {named}"
        screen.open(Menu(title, choices, search=len(choices) > _MOST_KEYED))

    def _choice(self, offer: Offer, key: str) -> Choice:
        if offer.needs:
            return Choice(f"{offer.label}…", partial(self._fill_in, offer), key=key)
        correction = self._correction(offer.amendment)
        return self._explained(offer.label, partial(self._do, correction), correction)

    def _explained(self, label: str, run: Callable[[], object], change: Correct, key: str = "") -> Choice:
        detail = partial(checked, partial(self._outcome, change))
        return Choice(
            label, run, about="All later entries keep their dice." * (self._back > 1), key=key, detail=detail
        )

    def _correction(self, amendment: AnyAmendment) -> Correct:
        return Correct(self._entry.id, amendment)

    def _outcome(self, change: Correct) -> Row:
        return joined(what_will_differ(self._screen.session, Request(change)))

    def _do(self, change: Correct) -> None:
        self._screen.require_head(self._head)
        self._screen.do(change.amendment if change.amendment and self._back == 1 else change)

    def _fill_in(self, offer: Offer) -> None:
        screen, amendment = self._screen, offer.amendment
        screen.require_head(self._head)

        def filled(value: object) -> Correct:
            return self._correction(replace(amendment, **{offer.needs: value}))

        def ask_for(label: str, example: str, read: Callable[[str], object]) -> None:
            def preview(text: str) -> Row:
                return joined([((offer.label, "plain"),), self._outcome(filled(read(text))) if text else ()])

            screen.open(
                LineDialog(label, lambda text: self._do(filled(read(text))), example=example, preview=preview)
            )

        match offer.needs:
            case "defence":
                ask_for(f"More {screen.rules.defence}", "5", _number)
            case "amount":
                ask_for("How much", "5", _positive)
            case "mods":
                ask_for("Bonus", "+2, -1 or 1d4", lambda text: c.Mods(bonuses=(parse(text).text,)))
            case "setback":
                ask_for("Setback", "what it costs them", str)
            case "to":
                others = [
                    who for who in self._before.fighters() if who.id != amendment.who and who.status != "dead"
                ]
                choices = [
                    self._explained(
                        plain(line(titled(who))), partial(self._do, filled(who.id)), filled(who.id)
                    )
                    for who in others
                ]
                screen.open(Menu("The right target", choices, search=len(choices) > _MOST_KEYED))
            case "typed":
                rolled = next(roll for roll in rolls_in(self._entry.events) if roll.key == amendment.key)
                who = self._after.creatures[rolled.who] if rolled.who else None
                dice = parse(rolled.roll.dice)
                screen.open(
                    roll_prompt(
                        who,
                        rolled.role,
                        dice,
                        lambda typed: self._do(filled(typed)),
                        lambda typed: self._outcome(filled(typed)),
                    )
                )


def _is_a_power(offer: Offer) -> bool:
    return isinstance(offer.amendment, React | Halve | ResistLegendarily | Decide)


def _reactions(screen: FightControls) -> Iterator[Choice]:
    """Of anyone who could react. They follow the entry, and are aimed at whoever acted in it."""
    latest = screen.session.timeline.counted_back(1)
    actors = actors_of(latest.command) if latest else ()

    def take_over(who: Combatant, action: Action | None) -> None:
        screen.aim.reset()
        screen.aim.choose((who.id,))
        screen.aim.cursor = next((actor for actor in actors if actor != who.id), screen.state.turn or who.id)
        if action:
            acting.use(screen, action)
            screen.aim.choose(())
        else:
            screen.say(f"{who.label} acts now. {screen.keymap.key_for('cancel')} goes back to the turn.")

    for who in screen.order:
        if effect := who.readied:
            yield Choice(
                f"{who.label} takes the readied action: {effect.note}", partial(take_over, who, None)
            )
    for who, action in free_reactions(screen.rules, screen.state):
        if who.id not in actors:
            yield Choice(
                f"{who.label} reacts with {action.name}", partial(take_over, who, action), about=action.text
            )


def _positive(text: str) -> int:
    if (amount := _number(text)) < 1:
        raise Refused("Type a number above 0, such as 5.")
    return amount


def _number(text: str) -> int:
    if parse(text).pools:
        raise Refused("Type a number, such as 5.")
    return parse(text).flat
