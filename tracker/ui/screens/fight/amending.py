"""One key to change what just happened, offering only what applies."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from tracker.dice import parse
from tracker.errors import Refused
from tracker.model import commands as c
from tracker.rules.amendments.offers import Offer, offers, rolls_in
from tracker.ui.dialogs.line import LineDialog
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.screens.fight.controls import FightControls
from tracker.ui.screens.fight.real_dice import roll_prompt

_MOST_KEYED = 30


def amend(screen: FightControls) -> None:
    timeline = screen.session.timeline
    if not timeline.line:
        raise Refused("There is nothing to amend.")
    found = offers(screen.rules, timeline.state_at(len(timeline.line) - 1), timeline.state, timeline.line[-1])
    if not found:
        raise Refused(f"The latest entry has no roll to amend. {screen.keymap.key_for('undo')} undoes it.")
    choices = [
        Choice(offer.label + "…" * bool(offer.needs), partial(_take, screen, offer, timeline.head))
        for offer in found
    ]
    screen.open(Menu("Amend what just happened", choices, search=len(choices) > _MOST_KEYED))


def _take(screen: FightControls, offer: Offer, head: int) -> None:
    amendment = offer.amendment
    screen.require_head(head)

    def do(filled_in: c.AnyAmendment) -> None:
        screen.require_head(head)
        screen.do(filled_in)

    def ask(label: str, example: str, read: Callable[[str], object]) -> None:
        def accept(text: str) -> None:
            do(replace(amendment, **{offer.needs: read(text)}))

        def preview(text: str) -> str:
            if text:
                read(text)
            return offer.label

        screen.open(LineDialog(label, accept, example=example, preview=preview))

    match offer.needs:
        case "defence":
            ask(f"More {screen.rules.defence}", "5", _number)
        case "mods":
            ask("Bonus", "+2, -1 or 1d4", lambda text: c.Mods(bonuses=(parse(text).text,)))
        case "setback":
            ask("Setback", "what it costs them", str)
        case "typed":
            rolled = next(roll for roll in rolls_in(screen.entries[-1].events) if roll.key == amendment.key)
            who = screen.state.creatures[rolled.who] if rolled.who else None
            retype = partial(c.Reface, amendment.key, amendment.who)
            screen.open(
                roll_prompt(who, rolled.role, parse(rolled.roll.dice), lambda typed: do(retype(typed)))
            )
        case _:
            screen.do(amendment)


def _number(text: str) -> int:
    if parse(text).pools:
        raise Refused("Type a number, such as 5.")
    return parse(text).flat
