"""The function that carries out each kind of command."""

from collections.abc import Callable
from typing import Any

from tracker.model import commands as c
from tracker.rules import gm_commands, joining
from tracker.rules.actions import announced
from tracker.rules.context import Context
from tracker.rules.d20 import checks
from tracker.rules.effects import areas
from tracker.rules.turns import order, out_of_turn, rests, rounds

HANDLERS: dict[type, Callable[[Context, Any], None]] = {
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
    c.UseAction: out_of_turn.use,
    c.AnnounceHit: out_of_turn.announce,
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
