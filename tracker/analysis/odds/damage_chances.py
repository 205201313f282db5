"""The chances of the damage that one hit or one save deals, after the target's defences."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tracker.analysis.odds.distributions import (
    WITHIN_A_KEY,
    Chances,
    Unknowable,
    chances_of,
    mapped,
    mean,
    summed,
)
from tracker.dice.rolling import average
from tracker.model.action import DamagePart
from tracker.model.ruleset import CriticalDamage, RuleSet
from tracker.model.state import Combatant
from tracker.rules.damage.arithmetic import Share, after_defences, critical_amount, critical_dice


class Hurt(NamedTuple):
    """`by_type` are independent. They are added up only when more than the mean is wanted."""

    mean: float = 0.0
    by_type: tuple[Chances, ...] = ()


_REMEMBERED = 1024
_known: dict[object, tuple[float, Chances]] = {}


def hurt(
    rules: RuleSet,
    target: Combatant,
    parts: Iterable[DamagePart],
    qualities: Sequence[str],
    *,
    share: Share = "full",
    critical: bool = False,
    averaged: bool = False,
) -> Hurt:
    if share == "none":
        return Hurt()
    mode = rules.critical_damage if critical else None
    dice: dict[str, tuple[str, ...]] = {}
    for part in parts:
        dice[part.type] = (*dice.get(part.type, ()), part.dice)
    total, by_type = 0.0, []
    # What defences do to one amount they do to all, so their names are enough to remember a result by.
    for harm in after_defences(rules, target, dict.fromkeys(dice, 0), qualities, share):
        key = (dice[harm.type], mode, averaged, harm.changes, share)
        if key not in _known:
            if len(_known) >= _REMEMBERED:
                _known.clear()

            def taken(amount: int, kind: str = harm.type) -> int:
                return after_defences(rules, target, {kind: amount}, qualities, share)[0].amount

            rolled = _rolled(dice[harm.type], mode, averaged)
            chances = mapped(rolled, taken) if harm.changes or min(rolled) < 0 else rolled
            _known[key] = mean(chances), chances
        total += _known[key][0]
        by_type.append(_known[key][1])
    return Hurt(total, tuple(by_type))


def _rolled(dice: Iterable[str], mode: CriticalDamage | None, averaged: bool) -> Chances:
    total: Chances = {0: 1.0}
    for each in dice:
        expression = critical_dice(mode, each)
        chances = {average(expression): 1.0} if averaged else chances_of(expression)
        if len(total) * len(chances) > WITHIN_A_KEY or len(chances) > WITHIN_A_KEY // 12:
            raise Unknowable("The damage has too many results.")
        total = summed(total, {critical_amount(mode, expression, k): p for k, p in chances.items()})
    return total
