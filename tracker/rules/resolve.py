"""`resolve`: a command and dice in, events out. It decides, or refuses with nothing changed."""

from collections.abc import Callable
from typing import Any

from tracker.dice import Dice
from tracker.errors import Refused
from tracker.model import commands as c
from tracker.model.events import Amended, Event
from tracker.model.ruleset import RuleSet
from tracker.model.state import State
from tracker.rules import actions, attacks, checks, joining, order, rests, rulings, saves, turns
from tracker.rules.offers import keys_in
from tracker.rules.resolution import Resolution

_HANDLERS: dict[type, Callable[[Resolution, Any], None]] = {
    c.Add: joining.add,
    c.Edit: joining.edit,
    c.GiveAction: joining.give_action,
    c.SetDetails: joining.set_details,
    c.CallWave: joining.call_wave,
    c.SetInitiative: order.set_initiative,
    c.Move: order.move,
    c.Start: turns.start,
    c.NextTurn: turns.next_turn,
    c.Delay: turns.delay,
    c.Remove: turns.remove,
    c.EndFight: turns.end_fight,
    c.UseAction: actions.use_action,
    c.AnnounceHit: attacks.announce_hit,
    c.CallSave: saves.call_save,
    c.CallCheck: checks.call_check,
    c.Contest: checks.contest,
    c.Rest: rests.rest,
    c.DealDamage: rulings.deal_damage,
    c.GiveHealing: rulings.give_healing,
    c.GiveTempHp: rulings.give_temp_hp,
    c.ChangeMaxHp: rulings.change_max_hp,
    c.SetFate: rulings.set_fate,
    c.AddCondition: rulings.add_condition,
    c.ClearCondition: rulings.clear_condition,
    c.Surprise: rulings.surprise,
    c.Concentrate: rulings.concentrate,
    c.ChangeResource: rulings.change_resource,
    c.RollDice: rulings.roll_dice,
    c.WriteNote: rulings.write_note,
}


def resolve(
    rules: RuleSet, state: State, command: c.Command, dice: Dice, amendments: tuple[c.AnyAmendment, ...] = ()
) -> tuple[list[Event], State]:
    """The events, and the state that applying them gives.

    To amend an entry, resolve its command again from the state before it, with the dice that fell.
    """
    fight = Resolution(rules, state, dice, amendments)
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
