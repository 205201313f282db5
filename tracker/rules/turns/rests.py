"""Short and long rests."""

from math import prod

from tracker.errors import Refused
from tracker.model import events as e
from tracker.model.action import Heal
from tracker.model.commands import Mods, Rest, UseAction
from tracker.model.element import Refresh
from tracker.model.ruleset import RuleSet
from tracker.model.state import UNEASED, Combatant, Effect
from tracker.rules.actions.interpreter import run_steps
from tracker.rules.actions.resources import refresh
from tracker.rules.actions.run import SwingTargets
from tracker.rules.actions.use import begin_action
from tracker.rules.context import Context
from tracker.rules.damage import hit_points
from tracker.rules.effects.durations import retime
from tracker.rules.effects.lifecycle import ease, end_concentration, end_effects
from tracker.rules.effects.max_hp import set_max_hp
from tracker.rules.elements.listening import listeners
from tracker.rules.elements.pools import remaining
from tracker.rules.elements.predicate import number
from tracker.rules.elements.queries import forbidden_by
from tracker.rules.elements.situation import NO_OCCASION, Situation

LONG_REST = 4800  # rounds
DAY = 14_400


def rest(fight: Context, command: Rest) -> None:
    resting = []
    for who in fight.living(command.targets):
        if fight[who].status == "dying":
            _regenerate(fight, who)
        sleeper = fight[who]
        curse = forbidden_by(fight, sleeper, "rest") or forbidden_by(
            fight, sleeper, "long_rest" if command.long else "short_rest"
        )
        if curse or sleeper.status == "dying":
            fight.emit(
                e.Noted(f"{sleeper.label} gains nothing from this rest: {curse.cause if curse else 'dying'}.")
            )
        else:
            resting.append(who)
    if not resting:
        return
    fight.emit(e.Rested(tuple(resting), command.long))
    over_by = max(fight.state.round, 1) + (LONG_REST if command.long else fight.rules.short_rest)
    periods: tuple[Refresh, ...] = (
        ("turn", "round", "rest", "day") if command.long else ("turn", "round", "rest")
    )

    def runs_out(effect: Effect) -> bool:
        return bool(effect.save) or any(expiry.round <= over_by for expiry in effect.expiries)

    for who in resting:
        refresh(fight, who, periods, "rest")
        end_effects(fight, who, runs_out, "rest")
        if command.long or ((ends := fight[who].concentration_ends) and ends.round <= over_by):
            end_concentration(fight, who, "rest")
        if command.long:
            _age(fight, who, over_by)
            _sleep(fight, who)
        if who in command.hit_dice:
            _spend_hit_dice(fight, who, command.hit_dice[who])
        if who in command.healing:
            roll = fight.roll(command.healing[who], "rest", who, "healing")
            hit_points.heal(fight, who, hit_points.as_received(fight, who, roll), None, "rest")


def _regenerate(fight: Context, who: int) -> None:
    """What would heal it as its next turn starts has the time to."""
    for firing in listeners(fight, "turn_start", who, None, NO_OCCASION):
        if firing.bearer == who and firing.trigger.to == "self" and Heal in map(type, firing.trigger.steps):
            fight.pending.append(firing)
    fight.settle()


def hit_dice_left(rules: RuleSet, who: Combatant) -> dict[str, int]:
    """By the names of the actions that spend them, the largest first."""
    actions = (action for action in who.creature.actions if "rest" in action.tags and action.pool)
    return {action.name: remaining(rules, who, action.resource) for action in actions}


def _spend_hit_dice(fight: Context, who: int, count: int) -> None:
    label, left = fight[who].label, hit_dice_left(fight.rules, fight[who])
    if "classes" in fight.rules.lacks:
        raise Refused(f"Give the hit points that {label} regains: {label} +9")
    if not left:
        raise Refused(
            f"{label} has no class, so its hit dice are not known. Give what it regains: {label} +9"
        )
    if count > sum(left.values()):
        raise Refused(f"{label} has only {sum(left.values())} of its hit dice left.")
    for pool, (name, most) in enumerate(left.items()):
        spent = min(count, most)
        count -= spent
        command = UseAction((who,), name, mods=Mods(points=spent))
        if spent and (begun := begin_action(fight, fight[who], command, SwingTargets(()))):
            run, steps = begun
            run_steps(run, f"rest.{pool}", steps)  # each size of die is a roll of its own


def _age(fight: Context, who: int, over_by: int) -> None:
    """There is no clock, so a long rest stands for a day. What lasts a day or less ends with the next one."""
    retime(fight, who, lambda ends: max(ends - DAY, min(ends - LONG_REST, over_by)))


def _sleep(fight: Context, who: int) -> None:
    conditions = fight.rules.conditions
    ease(
        fight,
        who,
        lambda effect: (
            effect.name in conditions and conditions[effect.name].eased_by_rest and UNEASED not in effect.tags
        ),
        1,
        "rest",
    )
    if not forbidden_by(fight, fight[who], "max_hp_recovery"):
        set_max_hp(fight, who, fight[who].true_form.hp, "rest")
    if fight[who].temp_hp:
        fight.emit(e.TempHpGained(who, 0, 0))
    sleeper = fight[who]
    if bar := forbidden_by(fight, sleeper, "healing") or forbidden_by(fight, sleeper, "healing_sleep"):
        fight.emit(e.Noted(f"{sleeper.label} regains no hit points: {bar.cause}."))
        return
    if factors := [number(amount, Situation(fight, sleeper)) for amount in fight.rules.sleep_heals]:
        if sleeper.hp < sleeper.max_hp:
            hit_points.heal(fight, who, prod(factors), None, " × ".join(map(str, factors)))
        return
    hit_points.set_hp(fight, who, sleeper.max_hp, "rest")
    hit_points.get_up(fight, who)
