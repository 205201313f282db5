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
from tracker.rules import gm_commands, joining
from tracker.rules.actions import announced, use
from tracker.rules.actions.triggers import fire
from tracker.rules.amendments.offers import keys_in
from tracker.rules.amendments.retargeting import retargeted
from tracker.rules.context import Context
from tracker.rules.d20 import checks
from tracker.rules.effects import areas
from tracker.rules.elements.audience import Audience
from tracker.rules.newcomers import NOBODY_RETURNS, Returning
from tracker.rules.turns import order, out_of_turn, rests, rounds

_HANDLERS: dict[type, Callable[[Context, Any], None]] = {
    c.Add: joining.add,
    c.Edit: joining.edit,
    c.GiveAction: joining.give_action,
    c.SetDetails: joining.set_details,
    c.CallWave: joining.call_wave,
    c.SetReserves: gm_commands.set_reserves,
    c.Retitle: gm_commands.retitle,
    c.SetInitiative: order.set_initiative,
    c.Move: order.move,
    c.Start: rounds.start,
    c.NextTurn: rounds.next_turn,
    c.Delay: rounds.delay,
    c.Remove: rounds.remove,
    c.EndFight: rounds.end_fight,
    c.RollInitiative: order.roll_again,
    c.Ready: out_of_turn.ready,
    c.GoOn: gm_commands.go_on,
    c.UseAction: lambda fight, command: out_of_turn.act(use.use_action, fight, command),
    c.AnnounceHit: lambda fight, command: out_of_turn.act(announced.announce_hit, fight, command),
    c.CallSave: announced.call_save,
    c.CallCheck: checks.call_check,
    c.Contest: checks.contest,
    c.Rest: rests.rest,
    c.DealDamage: gm_commands.deal_damage,
    c.GiveHealing: gm_commands.give_healing,
    c.GiveTempHp: gm_commands.give_temp_hp,
    c.ChangeMaxHp: gm_commands.change_max_hp,
    c.SetFate: gm_commands.set_fate,
    c.AddCondition: gm_commands.add_condition,
    c.ClearCondition: gm_commands.clear_condition,
    c.Surprise: gm_commands.surprise,
    c.Concentrate: gm_commands.concentrate,
    c.MarkArea: areas.mark_area,
    c.Escape: checks.escape,
    c.Switch: gm_commands.switch,
    c.ChangeResource: gm_commands.change_resource,
    c.RollDice: gm_commands.roll_dice,
    c.WriteNote: gm_commands.write_note,
}


_WITH_OWN_DICE = (c.UseAction, c.AnnounceHit, c.CallSave, c.DealDamage)


def carry_out(fight: Context, command: c.Command) -> None:
    _HANDLERS[type(command)](fight, command)
    if fight.pending:
        fight.beat(fight.settle)
    if (turn := fight.state.turn) and fight.state.creatures[turn].left:
        rounds.pass_turn_of_the_gone(fight)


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
        trial = Context(rules, state, dice, amendments, fire)
        trial.later_dice, trial.returning = dice.provisional(), returning
        with suppress(RollNeeded):  # the faces have run out
            carry_out(trial, command)
    fight = Context(rules, state, dice, amendments, fire, audience)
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
