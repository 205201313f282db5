"""`resolve`: a command and dice in, events out. It decides, or refuses with nothing changed."""

from collections.abc import Callable
from typing import Any

from tracker.dice import Dice
from tracker.errors import Refused
from tracker.model import commands as c
from tracker.model.events import Amended, Event
from tracker.model.ruleset import RuleSet
from tracker.model.state import State
from tracker.rules import gm_commands, joining
from tracker.rules.actions import attacks, use
from tracker.rules.amendments.offers import keys_in
from tracker.rules.context import Context
from tracker.rules.d20 import checks, saves
from tracker.rules.turns import order, rests, rounds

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
    c.UseAction: use.use_action,
    c.AnnounceHit: attacks.announce_hit,
    c.CallSave: saves.call_save,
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
    c.ChangeResource: gm_commands.change_resource,
    c.RollDice: gm_commands.roll_dice,
    c.WriteNote: gm_commands.write_note,
}


def resolve(
    rules: RuleSet, state: State, command: c.Command, dice: Dice, amendments: tuple[c.AnyAmendment, ...] = ()
) -> tuple[list[Event], State]:
    """The events, and the state that applying them gives.

    To amend an entry, resolve its command again from the state before it, with the dice that fell.
    """
    fight = Context(rules, state, dice, amendments)
    _HANDLERS[type(command)](fight, command)
    if not amendments:
        return fight.events, fight.state
    keys = keys_in(fight.events)
    if amendments[-1].key not in keys:
        raise Refused("The latest entry has no such roll to amend.")
    # An earlier one may have lost its point: its attack now misses, or a later ruling replaces it.
    standing = {
        (type(each), each.key) if isinstance(each, c.Overrule | c.Reface) else index: each
        for index, each in enumerate(amendments)
        if each.key in keys
    }
    return [*map(Amended, standing.values()), *fight.events], fight.state
