"""Reading the answer to a request for a roll that was made at the table."""

import re

from tracker.dice import Expression, Total, Typed
from tracker.errors import Refused
from tracker.model.state import Combatant
from tracker.wording.words import listed

_ANSWER = re.compile(r"(=|nat|n)?\s*(-?[0-9]{1,6}(?:[\s,]+[0-9]{1,6})*)", re.IGNORECASE)
_FOR_ALL = re.compile(r"(?:(.*)\s)?all", re.IGNORECASE)


def gives_totals(who: Combatant | None, role: str) -> bool:
    """Whether the tracker has no modifier for this d20 test, so that a bare face would come out too low."""
    if who is None or who.creature.attributes or not role.endswith(("save", "check", "initiative")):
        return False
    creature = who.creature
    if role == "initiative":
        return creature.initiative is None
    return role != "death save" and role.rpartition(" ")[0] not in {*creature.saves, *creature.skills}


def is_for_all(text: str) -> bool:
    """Whether this answers every such roll of the command: `14 all`, or `all`."""
    return bool(_FOR_ALL.fullmatch(text))


def read_answer(text: str, dice: Expression, totals: bool = False) -> tuple[tuple[Typed, ...], str]:
    """As `read_roll`, for a roll within a command, where the answer may be for all such rolls."""
    if not (for_all := _FOR_ALL.fullmatch(text)):
        return read_roll(text, dice, totals)
    typed, reading = read_roll((for_all[1] or "").strip(), dice, totals)
    lead = f"{reading.partition(' For ')[0].rstrip('.')}. So it is for" if typed else "The tracker makes"
    return typed, f"{lead} each such roll of this command."


def read_roll(text: str, dice: Expression, totals: bool = False) -> tuple[tuple[Typed, ...], str]:
    """What was typed for a roll, and in words how it is taken."""
    if not text:
        return (), "Enter has the tracker roll. Or type the dice, or a total such as =17."
    if not (found := _ANSWER.fullmatch(text)):
        raise Refused("Type the faces as they fell, such as 15 or 3 5, or a total such as =17.")
    sign, numbers = (found[1] or "").lower(), [int(face) for face in re.split(r"[\s,]+", found[2])]
    sides = [pool.sides for pool in dice.pools for _ in range(pool.count)]
    is_d20 = len(dice.pools) == 1 and sides[0] == 20 and dice.pools[0].options in ("", "kh1", "kl1")
    is_d20 &= len(sides) == 1 or bool(dice.pools[0].options)
    if len(numbers) == 1:
        number = numbers[0]
        is_face = 1 <= number <= sides[0] and (is_d20 or len(sides) == 1)
        if sign == "=" or (not sign and (totals or not is_face)):
            if number < 0 and not is_d20:
                raise Refused("This total cannot be less than 0.")
            other = f" For the face of the die: nat {number}" if is_face and not sign else ""
            return (Total(number),), f"A total of {number}: nothing more is added.{other}"
        if is_face:
            comes_to = "" if is_d20 or not dice.flat else f", which makes {number + dice.flat}"
            die = "on the d20 that counts" if len(sides) > 1 else f"on the d{sides[0]}"
            added = ", before modifiers" * is_d20
            return (number,) * len(sides), f"{number} {die}{comes_to}{added}. For a total: ={number}"
    elif sign == "=":
        raise Refused("A total is one number.")
    if is_d20 or not any(pool.options for pool in dice.pools):  # rerolls and explosions take more faces
        if len(numbers) > len(sides):
            raise Refused(f"{dice.text} has only {len(sides)} {'die' if len(sides) == 1 else 'dice'}.")
        for number, most in zip(numbers, sides, strict=False):
            if not 1 <= number <= most:
                raise Refused(f"A d{most} has no face {number}.")
    missing = len(sides) - len(numbers)
    rest = f" The tracker rolls the other {missing}." if missing > 0 else ""
    return tuple(numbers), f"The dice show {listed(map(str, numbers))}.{rest}"
