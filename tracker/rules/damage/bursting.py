"""Damage dice that earn more of themselves."""

from collections.abc import Mapping

from msgspec.structs import replace

from tracker.dice import parse
from tracker.model.action import DamagePart
from tracker.model.events import DamageRolled, RolledDamage
from tracker.rules.context import Context
from tracker.rules.damage.dealing import roll_damage


def with_bursts(
    fight: Context, path: str, who: int, damage: Mapping[str, int], most: int
) -> Mapping[str, int]:
    """The damage that has just been rolled, and a die more for each on its highest face. It is one whole."""
    if fight.chances:
        fight.chances.leave_out(["the dice that high faces add"])
        return damage
    rolled = fight.events[-1]
    if not isinstance(rolled, DamageRolled) or not rolled.parts:
        return damage
    earned, extras = _earned(rolled.parts[0]), list[RolledDamage]()
    while len(extras) < min(most, len(earned)):
        roll_damage(fight, f"{path}.{len(extras)}", who, [("burst", earned[len(extras)])])
        extra = fight.events.pop()
        assert isinstance(extra, DamageRolled)
        extras += extra.parts
        earned += _earned(extras[-1])
    fight.events[-1] = replace(rolled, parts=(*rolled.parts, *extras))
    kind = rolled.parts[0].type
    return {**damage, kind: damage[kind] + sum(part.amount for part in extras)}


def _earned(part: RolledDamage) -> list[DamagePart]:
    sides = next((pool.sides for pool in parse(part.roll.dice).pools), 0)
    return [DamagePart(f"1d{sides}", part.type)] * part.roll.faces.count(sides)
