"""Counting a turn's actions and attacks, in a game that does, and the rounds until an action is back."""

from tracker.model.action import Action, Count
from tracker.model.element import Trigger
from tracker.model.events import AttackCounted, Noted, ResourceChanged
from tracker.model.state import ACTIONS, Effect, Swing
from tracker.rules.context import Context
from tracker.rules.effects.durations import after_rounds
from tracker.rules.effects.lifecycle import add_effect
from tracker.rules.elements.situation import Occasion


def take_actions(fight: Context, who: int, count: int) -> None:
    """Only its own turn is counted. Nothing is refused, since the GM can always allow more."""
    most = fight.rules.actions_a_turn
    if not (most and count and fight.state.turn == who):
        return
    spent = fight[who].spent.get(ACTIONS, 0)
    if spent < most:
        fight.emit(ResourceChanged(who, ACTIONS, min(spent + count, most), most))
    if (over := spent + count - most) > 0:
        fight.emit(Noted(f"that takes {over} more than the actions that it had left.", who))


def count_attack(fight: Context, who: int | None, target: int | None, outcome: Occasion) -> None:
    if fight.rules.actions_a_turn and who and fight.state.turn == who:
        name = outcome.action.name if outcome.action else ""
        fight.emit(AttackCounted(Swing(name, target, bool(outcome.test and outcome.test.success))))


def cool_down(fight: Context, who: int, action: Action) -> None:
    """The use comes back as an effect ends, so the list shows the rounds that are left."""
    if fight.chances:
        return
    if action.cooldown.isdecimal():
        rounds = int(action.cooldown)
    else:
        own, fight.dice = fight.dice, fight.later_dice  # typed faces go to the action's own rolls first
        rounds = fight.roll(action.cooldown, "cooldown", who, "roll", f"{action.name} to recharge").total
        fight.dice = own
    back = Trigger(("effect_ends",), (Count(action.resource, "1"),), says="")
    ends = (after_rounds(fight.state, max(rounds, 1)),)
    # It is its own source, so that what the action leaves can last `during` it.
    wait = Effect(0, f"{action.resource} recharging", 0, (back,), who, expiries=ends, secret=True)
    add_effect(fight, who, wait)
