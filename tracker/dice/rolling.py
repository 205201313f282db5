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
    if expression.plain:
        fallen = tuple(map(face, expression.plain))
        return Roll(expression.text, fallen, sum(fallen, expression.flat))
    faces: list[int] = []
    total = expression.flat
    for pool in expression.pools:
        if pool.reroll or pool.explode:
            values = [_roll_die(pool, face, faces) for _ in range(pool.count)]
        else:
            faces += (values := list(map(face, (pool.sides,) * pool.count)))
            if values and min(values) < pool.minimum:
                values = [max(value, pool.minimum) for value in values]
        if pool.drop_lowest or pool.drop_highest:
            values = sorted(values)[pool.drop_lowest : pool.count - pool.drop_highest]
        total += pool.sign * sum(values)
    return Roll(expression.text, tuple(faces), total)


def _kept_of(pool: Pool, values: list[int]) -> list[int]:
    """The indexes of the dice that count."""
    return sorted(range(pool.count), key=values.__getitem__)[
        pool.drop_lowest : pool.count - pool.drop_highest
    ]


def _roll_die(pool: Pool, face: Face, faces: list[int], shown: list[str] | None = None) -> int:
    """What one die counts for. What fell is added to `faces`, and how it reads to `shown`."""
    first = len(faces)
    faces.append(value := face(pool.sides))
    if shown is None and value >= pool.minimum and value not in pool.reroll and not pool.explode:
        return value
    while faces[-1] in pool.reroll and len(faces) - first <= (MAX_REPEATS if pool.reroll_again else 1):
        faces.append(face(pool.sides))
    settled, raised = len(faces), max(faces[-1], pool.minimum)
    value = raised
    while faces[-1] in pool.explode and len(faces) - settled < MAX_REPEATS:
        faces.append(face(pool.sides))
        value += faces[-1]
    if shown is not None:
        tries = faces[first:settled] + [raised] * (raised != faces[settled - 1])
        shown.append("!".join(["→".join(map(str, tries)), *map(str, faces[settled:])]))
    return value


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
            shown: list[str] = []
            values = [_roll_die(pool, lambda _: next(fallen), [], shown) for _ in range(pool.count)]
            kept = set(_kept_of(pool, values))
            flat -= pool.sign * sum(values[index] for index in kept)
            dice = " ".join(face if index in kept else f"({face})" for index, face in enumerate(shown))
            words.append(f"{'-' if pool.sign < 0 else '+'}{pool} [{dice}]")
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
