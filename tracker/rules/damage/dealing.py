"""Rolling damage, dealing it, and what taking it sets off."""

from collections.abc import Iterable, Mapping, Sequence

from tracker.dice import Roll, parse
from tracker.dice.rolling import average
from tracker.model import events as e
from tracker.model.action import DamagePart
from tracker.model.commands import Halve, Spare
from tracker.model.state import Combatant, Effect
from tracker.rules.amendments.reactions import take_reaction
from tracker.rules.context import Context
from tracker.rules.d20.rolling import make_save
from tracker.rules.damage import arithmetic
from tracker.rules.damage.hit_points import knock_out, reach_zero, set_hp
from tracker.rules.effects.active import modifiers_of, of_kind
from tracker.rules.effects.lifecycle import add_effect, end_concentration, next_turn_of

REGENERATION_STOPPED = "no regeneration"

Sourced = tuple[str, DamagePart]
"""A part of the damage, after the trait or effect that adds it, or nothing."""


def roll_damage(
    fight: Context,
    step: str,
    who: int | None,
    parts: Iterable[Sourced],
    critical: bool = False,
    averaged: bool = False,
) -> dict[str, int]:
    """Roll and log the damage, and return the amount of each type."""
    mode = fight.rules.critical_damage if critical else None
    amounts: dict[str, int] = {}
    rolled = []
    keys: list[str] = []
    for source, part in parts:
        expression = arithmetic.critical_dice(mode, part.dice)
        key = f"{step}/{who or 0}/{source or part.type or 'plain'} damage"
        if key in keys:
            key += f"#{len(keys)}"
        keys.append(key)
        if averaged:
            roll = Roll(str(average(expression)), (), average(expression))
        else:
            roll = fight.dice.roll(expression, key, who)
        announced = expression.pools and not roll.faces and not averaged
        amount = (
            arithmetic.critical_amount(mode, expression, roll.total) if mode and not announced else roll.total
        )
        amounts[part.type] = amounts.get(part.type, 0) + amount
        rolled.append(e.RolledDamage(part.type, roll, amount, key, source))
    fight.events.append(e.DamageRolled(who, tuple(rolled), mode, averaged))
    return amounts


def unsourced(parts: Iterable[DamagePart]) -> list[Sourced]:
    return [("", part) for part in parts if part.when is None]


def deal(
    fight: Context,
    step: str,
    who: int,
    source: int | None,
    amounts: Mapping[str, int],
    qualities: Sequence[str] = (),
    share: arithmetic.Share = "full",
    critical: bool = False,
    spare: bool = False,
    cause: str = "",
) -> None:
    """Deal damage as part of a blow, which the caller ends with `settle`."""
    key = f"{step}/{who}/damage taken"
    target = fight.state.creatures[who]
    harms = arithmetic.after_defences(fight.rules, target, amounts, qualities, share)
    if fight.amendments:
        for reaction in fight.amended(Halve, key):
            harms = arithmetic.halved(harms, take_reaction(fight, who, reaction.action))
        spare = spare or bool(fight.amended(Spare, key))
        target = fight[who]
    amount = 0
    for each in harms:
        amount += each.amount
    absorbed = min(amount, target.temp_hp) if target.temp_hp else 0
    through = amount - absorbed
    hp = target.hp - through if target.hp > through else 0
    taken = e.DamageTaken(
        key, who, source, harms, amount, hp, target.max_hp, target.temp_hp - absorbed, absorbed, cause
    )
    fight.emit(taken)
    fight.blow.append(taken)
    bears_any = modifiers_of(fight.rules, target)
    if bears_any:
        _stop_regeneration(fight, target, harms)
    if hp or not amount:
        return
    if spare and (target.hp or fight[who].is_down):
        knock_out(fight, who, source)
    elif not (bears_any and target.hp and _endures(fight, step, target, taken, critical)):
        reach_zero(fight, target, through - target.hp, critical, source)


def _stop_regeneration(fight: Context, target: Combatant, harms: tuple[e.TypedDamage, ...]) -> None:
    stoppers = [
        kind for _, modifier in of_kind(fight.rules, target, "regenerate") for kind in modifier.unless
    ]
    if stoppers and any(each.amount and each.type in stoppers for each in harms):
        until = next_turn_of(fight.state, target.id, "start")
        add_effect(fight, target.id, Effect(0, REGENERATION_STOPPED, expiries=(until,)))


def _endures(fight: Context, step: str, target: Combatant, taken: e.DamageTaken, critical: bool) -> bool:
    """Whether a trait such as Undead Fortitude leaves it with 1 hit point."""
    suffered = [each.type for each in taken.harms if each.amount] + ["critical"] * critical
    for cause, modifier in of_kind(fight.rules, target, "fortitude"):
        if not any(each in modifier.unless for each in suffered):
            dc = parse(modifier.amount).flat + taken.amount
            if make_save(fight, step, target.id, modifier.only[0], dc, cause or "fortitude"):
                set_hp(fight, target.id, 1, cause)
                return True
    return False


def settle(fight: Context, step: str) -> None:
    """End a blow: whoever it hurt saves for concentration."""
    blow, fight.blow = fight.blow, []
    fight.overkill.clear()
    hurt: dict[int, int] = {}
    for taken in blow:
        if taken.amount and fight.state.creatures[taken.who].concentrating:
            hurt[taken.who] = hurt.get(taken.who, 0) + taken.amount
    for who, amount in hurt.items():
        rule = fight.rules.concentration
        dc = max(rule.least_dc, amount // 2)
        dc = min(dc, rule.most_dc or dc)
        if (
            rule.save
            and fight[who].concentrating
            and not make_save(fight, step, who, rule.save, dc, "concentration")
        ):
            end_concentration(fight, who, "failed save")
