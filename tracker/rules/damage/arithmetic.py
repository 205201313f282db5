"""The arithmetic of damage, with no dice and no events."""

from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tracker.dice import Expression, parse
from tracker.dice.notation import with_dice_doubled
from tracker.dice.rolling import highest
from tracker.model.action import Attack, DamagePart, Save
from tracker.model.element import DamageChange, DamageRule, Grant
from tracker.model.events import Tested, TypedDamage
from tracker.model.ruleset import CriticalDamage, RuleSet
from tracker.model.state import Combatant
from tracker.rules.elements.index import Borne, index_of
from tracker.rules.elements.predicate import filled
from tracker.rules.elements.queries import holding
from tracker.rules.elements.situation import Board, Occasion, Situation

Share = Literal["double", "full", "half", "none"]
"""How much of a save's damage reaches a creature."""

Sourced = tuple[str, DamagePart]
"""A part of the damage, after the trait or effect that adds it, or nothing."""


class Adjustment(NamedTuple):
    """One thing that is done to an amount. `says` is how the log names it."""

    does: Literal["times", "halve", "add", "take", "reduce", "absorb", "least"]
    amount: int
    says: str


class Defences(NamedTuple):
    """All that stands between the dice and a creature's hit points, in the order in which it applies."""

    by_type: tuple[tuple[str, tuple[Adjustment, ...]], ...] = ()
    threshold: Adjustment | None = None


NO_DEFENCES = Defences()
_SHARES: dict[Share, tuple[Adjustment, ...]] = {
    "double": (Adjustment("times", 2, "double"),),
    "full": (),
    "half": (Adjustment("halve", 0, "half"),),
}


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


def with_critical_dice(attack: Attack, parts: list[Sourced]) -> list[Sourced]:
    """The damage of a critical hit by a `deadly` or a `fatal` attack."""
    (source, first), *others = parts
    extras = [("deadly", attack.deadly)] if attack.deadly else []
    if attack.fatal:
        for pool in parse(first.dice).pools[:1]:
            first = replace(first, dice=first.dice.replace(f"d{pool.sides}", f"d{attack.fatal}", 1))
        extras.append(("fatal", f"1d{attack.fatal}"))
    added = [(name, DamagePart(dice, first.type, doubles=False)) for name, dice in extras]
    return [(source, first), *others, *added]


def takes_averages(rules: RuleSet, who: Combatant) -> bool:
    return rules.monster_damage == "average" and who.side != "party" and not who.own_dice


def share_after_save(save: Save, tested: Tested) -> Share:
    if tested.success:
        return "half" if (save.half or save.basic) and not (save.basic and tested.critical) else "none"
    return "double" if save.basic and tested.fumble else "full"


def defences_against(
    board: Board,
    who: Combatant,
    source: Combatant | None,
    types: Collection[str],
    occasion: Occasion,
    share: Share,
    roll: Callable[[str, str], int],
) -> tuple[Defences, list[Borne]]:
    """For damage of these types, and the elements that had a part in it.

    `roll` takes dice and their cause.
    """
    creature, candidates = who.creature, index_of(board.rules, who).damage_rules
    least = board.rules.least_damage
    by_type: list[tuple[str, tuple[Adjustment, ...]]] = []
    used, threshold = [], None
    for kind in types:
        rules: dict[DamageChange, list[tuple[int, Borne | None]]] = {}
        for change, listed in (
            ("immune", creature.immune),
            ("resist", creature.resist),
            ("vulnerable", creature.vulnerable),
        ):
            if kind in listed:
                rules[change] = [(0, None)]  # type: ignore[index]
        of_this_type = replace(occasion, types=(kind,)) if candidates else occasion
        for borne in holding(board, candidates, who, source, of_this_type):
            if isinstance(rule := borne.element, DamageRule) and (not rule.only or kind in rule.only):
                if rule.first and by_type:
                    continue
                dice = parse(
                    filled(rule.amount or "0", Situation(board, who, source, of_this_type, borne.effect))
                )
                amount = roll(dice.text, borne.cause) if dice.pools else dice.flat
                if amount > 0 or not rule.amount:
                    rules.setdefault(rule.change, []).append((amount, borne))
                    used.append(borne)
        if source and "resist" in rules and _pierces(board, source, who, kind, occasion):
            rules["resist"] = [rule for rule in rules["resist"] if rule[0]]
        steps = _adjustments(rules, share) if rules else _SHARES[share]
        if least:  # after halving, and before doubling
            at = int(share == "half")
            steps = (*steps[:at], Adjustment("least", least, f"at least {least}"), *steps[at:])
        by_type.append((kind, steps))
        if "threshold" in rules:
            bar, borne_by = max(rules["threshold"], key=lambda rule: rule[0])
            threshold = Adjustment("times", bar, _because(f"under the threshold of {bar}", borne_by))
    if not (threshold or any(steps for _, steps in by_type)):
        return NO_DEFENCES, used
    return Defences(tuple(by_type), threshold), used


def _pierces(board: Board, source: Combatant, who: Combatant, kind: str, occasion: Occasion) -> bool:
    grants = holding(board, index_of(board.rules, source).grants, source, who, occasion)
    return any(isinstance(borne.element, Grant) and kind in borne.element.pierces for borne in grants)


def _adjustments(
    rules: Mapping[DamageChange, list[tuple[int, Borne | None]]], share: Share
) -> tuple[Adjustment, ...]:
    """The save's share, then immunity, then flat changes, then halving and doubling.

    None of these stacks with its like.
    """
    steps = list(_SHARES[share])
    for change, does in (("take_half", "halve"), ("take_none", "times")):
        for _, borne in rules.get(change, ()):  # type: ignore[call-overload]
            steps = [Adjustment(does, 0, borne.cause.lower() or change.replace("_", "s "))]  # type: ignore[arg-type]
    if "absorb" in rules:
        return (*steps, Adjustment("absorb", 0, _because("absorbed", rules["absorb"][-1][1])))
    if "immune" in rules:
        return (*steps, Adjustment("times", 0, _because("immune", rules["immune"][-1][1])))
    weak, resistant = (
        max(rules.get(change, ()), key=lambda rule: rule[0], default=(0, None)) for change in _FLAT
    )
    if weak[0]:
        steps.append(Adjustment("add", weak[0], _because(f"weakness {weak[0]}", weak[1])))
    if resistant[0] and (left := resistant[0] - sum(amount for amount, _ in rules.get("erode", ()))) > 0:
        steps.append(Adjustment("take", left, _because(f"resistance {left}", resistant[1])))
    steps += [
        Adjustment("reduce", amount, _because(f"less {amount}", borne))
        for amount, borne in rules.get("reduce", ())
    ]
    if halving := [borne for amount, borne in rules.get("resist", ()) if not amount]:
        steps.append(Adjustment("halve", 0, _because("resistant", halving[-1])))
    if doubling := [borne for amount, borne in rules.get("vulnerable", ()) if not amount]:
        steps.append(Adjustment("times", 2, _because("vulnerable", doubling[-1])))
    return tuple(steps)


_FLAT: tuple[DamageChange, ...] = ("vulnerable", "resist")


def _because(change: str, borne: Borne | None) -> str:
    return f"{change}: {borne.cause}" if borne and borne.cause else change


def after_defences(defences: Defences, amounts: Mapping[str, int]) -> tuple[tuple[TypedDamage, ...], int]:
    """The damage of each type, which is never below 0, and what is absorbed as healing."""
    if defences is NO_DEFENCES:
        return tuple([TypedDamage(kind, rolled, max(rolled, 0)) for kind, rolled in amounts.items()]), 0
    harms, absorbed = [], 0
    reduced: dict[Adjustment, int] = {}  # a reduction is for the whole hit, whatever its types
    for kind, adjustments in defences.by_type:
        amount, changes = max(amounts[kind], 0), []
        for adjustment in adjustments:
            does, by, says = adjustment
            if does == "reduce":
                by = min(by - reduced.get(adjustment, 0), amount)
                reduced[adjustment] = reduced.get(adjustment, 0) + by
            if does == "absorb":
                absorbed += amount
            if does == "halve":
                amount //= 2
            elif does in ("times", "absorb"):
                amount *= by
            elif does == "least":
                if amount >= by:
                    continue
                amount = by
            elif not (amount and by):
                continue
            else:
                amount = amount + by if does == "add" else max(amount - by, 0)
            changes.append(says)
        harms.append(TypedDamage(kind, amounts[kind], amount, tuple(changes)))
    if (threshold := defences.threshold) and sum(harm.amount for harm in harms) < threshold.amount:
        harms = [replace(harm, amount=0, changes=(*harm.changes, threshold.says)) for harm in harms]
    return tuple(harms), absorbed


class Harm(Struct, frozen=True, gc=False):
    """What gets through a creature's defences."""

    parts: tuple[TypedDamage, ...]
    amount: int
    types: tuple[str, ...]  # of the parts that came to anything
    absorbed: int

    @classmethod
    def of(cls, parts: tuple[TypedDamage, ...], absorbed: int) -> "Harm":
        felt = tuple(part.type for part in parts if part.amount)
        return cls(parts, sum(part.amount for part in parts), felt, absorbed)


def harm_after(defences: Defences, amounts: Mapping[str, int]) -> Harm:
    if defences is NO_DEFENCES and len(amounts) == 1:  # most hits
        ((kind, amount),) = amounts.items()
        if amount > 0:
            return Harm((TypedDamage(kind, amount, amount),), amount, (kind,), 0)
    return _harm_after(defences, *amounts.items())


@lru_cache(maxsize=4096)
def _harm_after(defences: Defences, *amounts: tuple[str, int]) -> Harm:
    return Harm.of(*after_defences(defences, dict(amounts)))


def halved(harm: Harm, cause: str) -> Harm:
    """Half of the whole, rounded down once and not for each type."""
    result, so_far = [], 0
    for part in harm.parts:
        amount = (so_far + part.amount) // 2 - so_far // 2
        so_far += part.amount
        result.append(TypedDamage(part.type, part.rolled, amount, (*part.changes, f"halved: {cause}")))
    return Harm.of(tuple(result), harm.absorbed)
