"""Turning faces into a total, and showing the arithmetic afterwards."""

from collections.abc import Callable

from msgspec import Struct

from tracker.dice.notation import Expression, Pool, parse

MAX_REPEATS = 20  # rerolls or explosions of one die; the face after that stands

Face = Callable[[int], int]  # sides -> the face that came up


class Roll(Struct, frozen=True, gc=False, array_like=True):
    """Every face as it fell, and the total. Dice without faces were announced as a total."""

    dice: str
    faces: tuple[int, ...]
    total: int


def roll_with(expression: Expression, face: Face) -> Roll:
    """Roll an expression, taking each die from `face`."""
    faces: list[int] = []
    total = expression.flat
    for pool in expression.pools:
        if pool.options:
            total += pool.sign * sum(value for value, _ in _roll_pool(pool, face, faces))
        else:
            for _ in range(pool.count):
                fallen = face(pool.sides)
                faces.append(fallen)
                total += pool.sign * fallen
    return Roll(expression.text, tuple(faces), total)


def _roll_pool(pool: Pool, face: Face, faces: list[int]) -> list[tuple[int, str]]:
    """Return what each die counts for and how it reads, adding what fell to `faces`."""
    dice = [_roll_die(pool, face, faces) for _ in range(pool.count)]
    ranked = sorted(range(pool.count), key=lambda index: dice[index][0])
    for index in ranked[: pool.drop_lowest] + ranked[pool.count - pool.drop_highest :]:
        dice[index] = (0, f"({dice[index][1]})")
    return dice


def _roll_die(pool: Pool, face: Face, faces: list[int]) -> tuple[int, str]:
    fallen = [face(pool.sides)]
    while fallen[-1] in pool.reroll and len(fallen) <= (MAX_REPEATS if pool.reroll_again else 1):
        fallen.append(face(pool.sides))
    value = max(fallen[-1], pool.minimum)
    shown = "→".join(map(str, fallen if value == fallen[-1] else [*fallen, value]))
    for _ in range(MAX_REPEATS):
        if fallen[-1] not in pool.explode:
            break
        fallen.append(face(pool.sides))
        value += fallen[-1]
        shown += f"!{fallen[-1]}"
    faces += fallen
    return value, shown


def explain(roll: Roll) -> str:
    """Word a roll as `2d6 [4 1] +2`. Dropped dice are in brackets, and a reroll reads `1→5`."""
    if "d" not in roll.dice:
        return roll.dice
    if not roll.faces:
        return f"{roll.dice}, announced"
    fallen = iter(roll.faces)
    words, flat = [], roll.total
    # Term by term, because a critical hit may double an expression past the limit on dice.
    for term in roll.dice.replace("-", "+-").split("+"):
        for pool in _pools_of(term):
            dice = _roll_pool(pool, lambda _: next(fallen), [])
            flat -= pool.sign * sum(value for value, _ in dice)
            words.append(f"{'-' if pool.sign < 0 else '+'}{pool} [{' '.join(shown for _, shown in dice)}]")
    if flat:
        words.append(f"{flat:+}")
    return " ".join(words).removeprefix("+")


def _pools_of(term: str) -> tuple[Pool, ...]:
    count, die, rest = term.partition("d")
    if not die:
        return ()
    if rest.isdigit():
        return (Pool(abs(int(count)), int(rest), -1 if count[0] == "-" else 1),)
    return parse(term).pools


def highest(expression: Expression) -> int:
    """The total when every added die shows its top face and every subtracted die a 1. Nothing explodes."""
    return expression.flat + sum(
        _kept(pool) * (pool.sides if pool.sign > 0 else -pool.minimum) for pool in expression.pools
    )


def lowest(expression: Expression) -> int:
    """The total when every added die shows its least and every subtracted die its top face."""
    return expression.flat + sum(
        _kept(pool) * (pool.minimum if pool.sign > 0 else -pool.sides) for pool in expression.pools
    )


def average(expression: Expression) -> int:
    """The figure that a stat block prints: midway between the least and the most, rounded down."""
    return (lowest(expression) + highest(expression)) // 2


def _kept(pool: Pool) -> int:
    return pool.count - pool.drop_lowest - pool.drop_highest
