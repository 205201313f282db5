"""The hit point maximum, as elements raise and lower it."""

from msgspec.structs import replace

from tracker.dice import parse
from tracker.model import events as e
from tracker.model.state import Combatant
from tracker.rules.context import Context
from tracker.rules.elements.index import index_of
from tracker.rules.elements.queries import bonuses_on
from tracker.rules.elements.situation import Board


def max_hp_from(board: Board, who: Combatant, base: int) -> int:
    """Elements leave a creature at least one hit point to have."""
    added = bonuses_on(board, "max_hp", replace(who, base_max_hp=base))
    return max(base + sum(parse(amount).flat for _, amount in added), 1) if base else 0


def base_max_hp(board: Board, who: Combatant) -> int:
    """Its maximum without what its elements do. A saved party has only the result, so that is worked back."""
    if who.base_max_hp is not None:
        return who.base_max_hp
    base = who.true_form.hp
    for _ in range(24):  # enough for a halving of the largest figure
        base = max(base + who.max_hp - max_hp_from(board, who, base), 0)
    return base


def set_max_hp(fight: Context, who: int, base: int, cause: str, *, gained: int = 0) -> None:
    target = fight[who]
    most = max_hp_from(fight, target, base)
    changed = "max_hp" in index_of(fight.rules, target).on
    if (most, base if changed else None) != (target.max_hp, target.base_max_hp):
        hp = min(target.hp + gained, most)
        fight.emit(e.MaxHpChanged(who, most - target.max_hp, hp, most, cause, base if changed else None))


def follow_max_hp(fight: Context, now: Combatant, before: Combatant) -> None:
    """Once it bears other elements than before."""
    (boon, wound), (old_boon, old_wound) = _wounding(fight, now), _wounding(fight, before)
    change = min(wound - old_wound, 0) + (boon - old_boon if now.hp else 0)
    cause = _cause_of_max_hp(fight, now, before)
    set_max_hp(fight, now.id, base_max_hp(fight, before), cause, gained=max(change, -now.hp))


def _wounding(board: Board, who: Combatant) -> tuple[int, int]:
    """What is added to the maximum, and what is taken off it, by the elements that move hit points too."""
    added = bonuses_on(board, "max_hp", who)
    amounts = [parse(amount).flat for borne, amount in added if getattr(borne.element, "wounds", False)]
    return sum(max(amount, 0) for amount in amounts), sum(min(amount, 0) for amount in amounts)


def _cause_of_max_hp(board: Board, now: Combatant, before: Combatant) -> str:
    old, new = ({borne.cause for borne, _ in bonuses_on(board, "max_hp", who)} for who in (before, now))
    return min(old ^ new or new, default="")
