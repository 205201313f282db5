"""The arithmetic of damage, with no dice and no state. Exact odds use these functions too."""

from collections.abc import Mapping, Sequence
from typing import Literal

from tracker.dice import Expression, parse
from tracker.dice.notation import with_dice_doubled
from tracker.dice.rolling import highest
from tracker.model.events import TypedDamage
from tracker.model.modifier import Caused
from tracker.model.ruleset import CriticalDamage, RuleSet
from tracker.model.state import Combatant
from tracker.rules.effects.active import holds, modifiers_of, of_kind

Share = Literal["full", "half", "evaded half", "evaded", "none"]
"""How much of a save's damage reaches a creature."""


def critical_dice(mode: CriticalDamage | None, dice: str) -> Expression:
    """The dice to roll. `mode` is None for an ordinary hit."""
    return with_dice_doubled(dice) if mode == "twice_the_dice" else parse(dice)


def critical_amount(mode: CriticalDamage | None, expression: Expression, total: int) -> int:
    """What those dice are worth."""
    match mode:
        case "dice_times_two":
            return 2 * total - expression.flat
        case "maximum_plus_roll":
            return total + highest(expression) - expression.flat
        case "total_times_two":
            return 2 * total
    return total


def takes_averages(rules: RuleSet, who: Combatant) -> bool:
    return rules.monster_damage == "average" and who.side != "party" and not who.own_dice


def share_after_save(rules: RuleSet, who: Combatant, save: str, half: bool, success: bool) -> Share:
    if half and any(
        (not modifier.only or save in modifier.only) and holds(rules, who, modifier)
        for _, modifier in of_kind(rules, who, "evasion")
    ):
        return "evaded" if success else "evaded half"
    if not success:
        return "full"
    return "half" if half else "none"


def after_defences(
    rules: RuleSet,
    who: Combatant,
    amounts: Mapping[str, int],
    qualities: Sequence[str],
    share: Share = "full",
) -> tuple[TypedDamage, ...]:
    """For each type: never below 0, halved on a save, then immunity, resistance and vulnerability."""
    creature, modifiers = who.creature, modifiers_of(rules, who)
    harms = []
    for kind, rolled in amounts.items():
        amount = rolled if rolled > 0 else 0
        changes: tuple[str, ...] = ()
        if share == "half":
            amount, changes = amount // 2, ("half",)
        elif share != "full":
            amount, changes = amount // 2 if share == "evaded half" else 0, ("evasion",)
        borne = _borne_against(rules, who, modifiers, kind, qualities) if modifiers else {}
        if kind in creature.immune or "immune" in borne:
            amount, changes = 0, (*changes, _because("immune", borne.get("immune")))
        else:
            if kind in creature.resist or "resist" in borne:
                amount, changes = amount // 2, (*changes, _because("resistant", borne.get("resist")))
            if kind in creature.vulnerable or "vulnerable" in borne:
                amount, changes = amount * 2, (*changes, _because("vulnerable", borne.get("vulnerable")))
        harms.append(TypedDamage(kind, rolled, amount, changes))
    return tuple(harms)


def _borne_against(
    rules: RuleSet, who: Combatant, modifiers: Sequence[Caused], kind: str, qualities: Sequence[str]
) -> dict[str, str]:
    return {
        modifier.kind: cause
        for cause, modifier in modifiers
        if modifier.kind in ("immune", "resist", "vulnerable")
        and (not modifier.only or kind in modifier.only)
        and not any(quality in modifier.unless for quality in qualities)
        and holds(rules, who, modifier, qualities)
    }


def _because(change: str, cause: str | None) -> str:
    return f"{change}: {cause}" if cause else change


def halved(harms: tuple[TypedDamage, ...], cause: str) -> tuple[TypedDamage, ...]:
    """Half of the whole, rounded down once and not for each type."""
    result, so_far = [], 0
    for harm in harms:
        amount = (so_far + harm.amount) // 2 - so_far // 2
        so_far += harm.amount
        result.append(TypedDamage(harm.type, harm.rolled, amount, (*harm.changes, f"halved: {cause}")))
    return tuple(result)
