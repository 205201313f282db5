"""The chances of the damage that one hit or one save deals, after the target's defences."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from tracker.analysis.odds.distributions import (
    WITHIN_A_KEY,
    Chances,
    Unknowable,
    chances_of,
    gathered,
    mean,
    summed,
)
from tracker.dice import Expression
from tracker.dice.rolling import average
from tracker.model.ruleset import CriticalDamage
from tracker.rules.damage.arithmetic import NO_DEFENCES, Defences, after_defences, critical_amount

Part = tuple[str, Expression, CriticalDamage | None]
"""A type of damage, its dice, and how a critical hit raises them."""


class Unrolled(dict[str, int]):
    """Damage by type, as the rules pass it on, with the dice instead of their result."""

    def __init__(self, dice: Sequence[Part], averaged: bool) -> None:
        super().__init__((kind, 0) for kind, *_ in dice)
        self.dice, self.averaged = tuple(dice), averaged


class Hurt(NamedTuple):
    mean: float
    parts: tuple[Chances, ...]  # independent. They are added up only when more than the mean is wanted
    most: int
    types: tuple[str, ...]  # that may get through
    certain: bool  # each of those always does
    absorbs: bool


def hurt(damage: Unrolled, defences: Defences) -> Hurt:
    return _hurt(damage.dice, damage.averaged, defences)


@lru_cache(maxsize=1024)
def _hurt(dice: tuple[Part, ...], averaged: bool, defences: Defences) -> Hurt:
    rolled = {kind: _rolled((part for part in dice if part[0] == kind), averaged) for kind, *_ in dice}
    does = {adjustment.does for _, adjustments in defences.by_type for adjustment in adjustments}
    # A reduction or a threshold is for the whole hit, so then the types cannot be taken one by one.
    groups = [list(rolled)] if defences.threshold or "reduce" in does else [[kind] for kind in rolled]
    parts: list[Chances] = []
    through: dict[str, set[bool]] = {kind: set() for kind in rolled}
    for kinds in groups:
        if defences == NO_DEFENCES and min(rolled[kinds[0]]) > 0:
            parts.append(rolled[kinds[0]])
            through[kinds[0]].add(True)
            continue
        if prod(len(rolled[kind]) for kind in kinds) > WITHIN_A_KEY // 12:
            raise Unknowable("The damage has too many results.")
        adjustments = dict(defences.by_type)
        own = defences._replace(by_type=tuple((kind, adjustments.get(kind, ())) for kind in kinds))
        results = []
        for amounts in product(*(rolled[kind].items() for kind in kinds)):
            harms, _ = after_defences(
                own, {kind: amount for kind, (amount, _) in zip(kinds, amounts, strict=True)}
            )
            for harm in harms:
                through[harm.type].add(harm.amount > 0)
            results.append((sum(harm.amount for harm in harms), prod(chance for _, chance in amounts)))
        parts.append(gathered(results))
    return Hurt(
        mean=sum(map(mean, parts)),
        parts=tuple(parts),
        most=sum(map(max, parts)),
        types=tuple(kind for kind, seen in through.items() if True in seen),
        certain=all(len(seen) == 1 for seen in through.values()),
        absorbs="absorb" in does,
    )


def _rolled(dice: Iterable[Part], averaged: bool) -> Chances:
    total: Chances = {0: 1.0}
    for _, expression, mode in dice:
        chances = {average(expression): 1.0} if averaged else chances_of(expression)
        if len(total) * len(chances) > WITHIN_A_KEY or len(chances) > WITHIN_A_KEY // 12:
            raise Unknowable("The damage has too many results.")
        total = summed(total, {critical_amount(mode, expression, k): p for k, p in chances.items()})
    return total
