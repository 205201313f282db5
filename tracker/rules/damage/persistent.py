"""Damage that is not dealt at once, but again and again by an effect."""

from collections.abc import Iterable
from typing import Self

from tracker.dice import parse
from tracker.dice.notation import added
from tracker.dice.rolling import average
from tracker.model.action import DamagePart
from tracker.model.element import Modifier
from tracker.model.events import EffectResisted, Noted
from tracker.model.state import Effect
from tracker.rules.context import Context
from tracker.rules.damage.arithmetic import Share
from tracker.rules.effects.lifecycle import add_effect, end_effects
from tracker.rules.elements.queries import immunity_to

_WHOLE, _HALF, _DOUBLE = "persistent", "half_persistent", "double_persistent"  # kinds of modifier
_TIMES = {_WHOLE: 1, _HALF: 0.5, _DOUBLE: 2}


class WithPersistent(dict[str, int]):
    """Damage by type that has been rolled, and the persistent parts that came with it."""

    parts: tuple[tuple[DamagePart, bool], ...] = ()  # each with whether a critical hit doubles it

    @classmethod
    def adding(cls, amounts: dict[str, int], part: DamagePart, *, doubled: bool) -> Self:
        more = cls(amounts)
        more.parts = (*getattr(amounts, "parts", ()), (part, doubled))
        return more


def persist(
    fight: Context, who: int, source: int | None, parts: Iterable[tuple[DamagePart, bool]], share: Share
) -> None:
    """Of two persistent damages of one type, only the higher on average stays."""
    for part, doubled in parts if fight[who].status != "dead" else ():
        name = f"persistent {part.type or 'damage'}"
        if immunity_to(fight, fight[who], part.type):
            fight.emit(EffectResisted(who, name))
            continue
        kind = _HALF if share == "half" else _DOUBLE if doubled or share == "double" else _WHOLE
        modifier = Modifier(kind, only=(part.type,) * bool(part.type), amount=part.dice)
        new = Effect(0, name, elements=(modifier,), source=source, tags=(_WHOLE,))
        old = [effect for effect in fight[who].effects if effect.name == name]
        if any(_mean(effect) >= _mean(new) for effect in old):
            fight.emit(Noted(f"{fight[who].label} keeps the {name} that it has, which is no less."))
            continue
        end_effects(fight, who, old.__contains__, "replaced")
        add_effect(fight, who, new)


def _mean(effect: Effect) -> float:
    return sum(
        average(added(parse("0"), parse(element.amount), 2)) / 2 * _TIMES[element.kind]
        for element in effect.elements
        if isinstance(element, Modifier) and element.kind in _TIMES
    )
