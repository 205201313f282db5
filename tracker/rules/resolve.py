"""`resolve`: a command and dice in, events out. It decides, or refuses with nothing changed."""

from collections.abc import Callable, Container
from contextlib import suppress
from typing import Any

from tracker.dice import Dice, RollNeeded, TableDice
from tracker.errors import Refused
from tracker.model import commands as c
from tracker.model.amendments import AnyAmendment, Decide, Overrule, Reface, Retarget
from tracker.model.entry import Entry
from tracker.model.events import Amended, Event
from tracker.model.ruleset import RuleSet
from tracker.model.state import State
from tracker.rules import joining
from tracker.rules.amendments.offers import keys_in
from tracker.rules.amendments.retargeting import retargeted
from tracker.rules.context import Context
from tracker.rules.elements.audience import Audience
from tracker.rules.elements.listening import Firing
from tracker.rules.newcomers import NOBODY_RETURNS, Returning

# Opening an encounter only adds creatures, so a launch need not wait for the rest of the rules.
_HANDLERS: dict[type, Callable[[Context, Any], None]] = {c.Add: joining.add}


_WITH_OWN_DICE = (c.UseAction, c.AnnounceHit, c.CallSave, c.DealDamage)


def load_handlers() -> None:
    from tracker.rules.handlers import HANDLERS

    _HANDLERS.update(HANDLERS)


def _once_loaded(fight: Context, command: c.Command) -> None:
    load_handlers()
    _HANDLERS[type(command)](fight, command)


def _fire(fight: Context, firing: Firing) -> None:
    from tracker.rules.actions.triggers import fire

    fire(fight, firing)


def carry_out(fight: Context, command: c.Command) -> None:
    _HANDLERS.get(type(command), _once_loaded)(fight, command)
    if fight.pending:
        fight.beat(fight.settle)
    if (turn := fight.state.turn) and fight.state.creatures[turn].left:
        from tracker.rules.turns.rounds import pass_turn_of_the_gone

        pass_turn_of_the_gone(fight)


class Paused(RollNeeded):
    """A roll is needed, with all that has happened so far."""

    def __init__(self, needed: RollNeeded, command: c.Command, before: State, fight: Context) -> None:
        super().__init__(needed.expression, needed.key, needed.roller)
        self.target, self.modifier = needed.target, needed.modifier
        self.before, self.events, self.state = before, fight.events, fight.state
        self.so_far = Entry(0, 0, 0, command, (*map(Amended, fight.amendments), *fight.events))
        self.fallen = fight.dice.fallen if isinstance(fight.dice, TableDice) else {}
        self.in_the_past = False  # it is for a correction


def resolve(
    rules: RuleSet,
    state: State,
    command: c.Command,
    dice: Dice,
    amendments: tuple[AnyAmendment, ...] = (),
    audience: Audience | None = None,
    returning: Returning = NOBODY_RETURNS,
) -> tuple[list[Event], State]:
    """The events, and the state that applying them gives.

    To amend an entry, resolve its command again from the state before it, with the dice that fell.
    """
    if amendments:
        command = retargeted(command, amendments)
    if type(dice) is TableDice and dice.unused and isinstance(command, _WITH_OWN_DICE):
        # Typed faces go to all of the command's own dice first. So it is tried once with other dice for
        # whatever it sets off, after which its own are kept by their keys and the rest of the faces are free.
        trial = Context(rules, state, dice, amendments, _fire)
        trial.later_dice, trial.returning = dice.provisional(), returning
        with suppress(RollNeeded):  # the faces have run out
            carry_out(trial, command)
    fight = Context(rules, state, dice, amendments, _fire, audience)
    fight.returning = returning
    try:
        carry_out(fight, command)
    except RollNeeded as needed:
        raise Paused(needed, command, state, fight) from None
    if not amendments:
        return fight.events, fight.state
    keys = keys_in(fight.events) | {""}
    if not _is_in_place(amendments[-1], keys, fight.state):
        raise Refused("That entry has no such roll to amend.")
    # An earlier one may have lost its point: its attack now misses, or a later ruling replaces it.
    standing = {
        (type(amendment), amendment.key)
        if isinstance(amendment, Overrule | Reface | Decide)
        else index: amendment
        for index, amendment in enumerate(amendments)
        if _is_in_place(amendment, keys, fight.state)
    }
    return [*map(Amended, standing.values()), *fight.events], fight.state


def _is_in_place(amendment: AnyAmendment, keys: Container[str], state: State) -> bool:
    """A correction may have taken away its roll, or a creature that it names."""
    named = amendment.who, amendment.to if isinstance(amendment, Retarget) else None
    return amendment.key in keys and all(who is None or who in state.creatures for who in named)
