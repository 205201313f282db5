"""The exact distribution of a dice expression. The work is reckoned first, so a huge one costs nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import accumulate, chain, repeat
from math import comb, inf
from operator import sub

from tracker.dice import Expression, Pool
from tracker.dice.rolling import MAX_REPEATS
from tracker.errors import Refused

Chances = Mapping[int, float]
"""Each possible result, and how likely it is."""

# Work is counted in multiplications, of which a machine does about ten million a second.
WITHIN_A_KEY = 6_000
WITHIN_A_WAIT = 20_000_000


class Unknowable(Refused):
    """Exact odds are out of reach, so none are given."""


def summed(first: Chances, second: Chances) -> dict[int, float]:
    """Two independent results added up."""
    total: dict[int, float] = {}
    for one, chance in first.items():
        for other, its_chance in second.items():
            total[one + other] = total.get(one + other, 0.0) + chance * its_chance
    return total


def gathered(results: Iterable[tuple[int, float]]) -> dict[int, float]:
    total: dict[int, float] = {}
    for result, chance in results:
        total[result] = total.get(result, 0.0) + chance
    return total


def mapped(chances: Chances, change: Callable[[int], int]) -> dict[int, float]:
    return gathered((change(result), chance) for result, chance in chances.items())


def mean(chances: Chances) -> float:
    return sum(result * chance for result, chance in chances.items())


def percentile(chances: Chances, share: float) -> int:
    """The least result that at least this share of all rolls do not exceed."""
    results = sorted(chances)
    so_far = accumulate(chances[result] for result in results)
    return next((result for result, up_to in zip(results, so_far, strict=True) if up_to >= share - 1e-12))


@lru_cache(maxsize=512)
def chances_of(*expressions: Expression, limit: int = WITHIN_A_KEY) -> Chances:
    """The chance of each total of these expressions, added together."""
    pools = [pool for expression in expressions for pool in expression.pools]
    if _work(pools) > limit:
        raise Unknowable(
            f"{'+'.join(term.text for term in expressions)} has too many results to work out exactly. "
            "Use fewer dice, or smaller ones."
        )
    total: Chances = {sum(expression.flat for expression in expressions): 1.0}
    for pool in pools:
        total = summed(total, {pool.sign * result: chance for result, chance in _pool(pool).items()})
    return total


def _dropped(pool: Pool) -> int:
    return pool.drop_lowest + pool.drop_highest


def _work(pools: Iterable[Pool]) -> float:
    work, results = 0.0, 1
    for pool in pools:
        kept, faces = pool.count - _dropped(pool), pool.sides * (MAX_REPEATS + 1 if pool.explode else 1)
        if _dropped(pool):
            work += faces * kept * (kept * kept * faces / 6 + 3 * pool.count) + kept * pool.count**2 / 8
        elif pool.options:
            work += kept * (kept - 1) * faces * faces / 2
        else:
            work += kept * kept * faces * (0.4 + kept * faces.bit_length() / 5_000)
        work += faces * (len(pool.explode) + 2) * (MAX_REPEATS / 2 if len(pool.explode) > 1 else 1)
        work += results * kept * faces
        results += kept * faces
        if work > WITHIN_A_WAIT:
            return inf
    return work


def _pool(pool: Pool) -> Chances:
    if not pool.options:
        return _plain(pool.count, pool.sides)
    total = die = _die(pool)
    if _dropped(pool):
        return _kept(die, pool.count, pool.count - _dropped(pool), highest=bool(pool.drop_lowest))
    for _ in range(pool.count - 1):
        total = summed(total, die)
    return total


def _plain(count: int, sides: int) -> Chances:
    """Each further die is a moving sum over the ways so far, in whole numbers so that no tail is lost."""
    ways = [1]
    for _ in range(count):
        ways = list(accumulate(map(sub, chain(ways, repeat(0, sides - 1)), chain(repeat(0, sides), ways))))
    all_ways = sides**count
    return {total: ways_to_it / all_ways for total, ways_to_it in enumerate(ways, count)}


def _die(pool: Pool) -> Chances:
    """One die, rerolled, raised and exploded."""
    faces, fair = range(1, pool.sides + 1), 1 / pool.sides
    again, rerolls = len(pool.reroll) * fair, MAX_REPEATS if pool.reroll_again else 1
    stands = sum(again**times for times in range(rerolls + 1))
    first = {face: fair * (again**rerolls if face in pool.reroll else stands) for face in faces}
    extra: Chances = {0: 1.0}
    for _ in range(MAX_REPEATS if pool.explode else 0):
        extra = _exploded(pool, dict.fromkeys(faces, fair), extra, 1)
    return _exploded(pool, first, extra, pool.minimum)


def _exploded(pool: Pool, faces: Chances, extra: Chances, minimum: int) -> Chances:
    return gathered(
        (max(face, minimum) + more, chance * its_chance)
        for face, chance in faces.items()
        for more, its_chance in (extra.items() if face in pool.explode else ((0, 1.0),))
    )


def _kept(die: Chances, count: int, keep: int, *, highest: bool) -> Chances:
    """From the best face down, by how many dice have shown a better one and what those add up to."""
    faces = sorted(die, reverse=highest)
    worse = [*accumulate((die[face] for face in reversed(faces)), initial=0.0)][-2::-1]
    total: dict[int, float] = defaultdict(float)
    placed: list[dict[int, float]] = [defaultdict(float) for _ in range(keep)]
    placed[0][0] = 1.0
    picks = [[float(comb(count - better, k)) for k in range(count - better + 1)] for better in range(keep)]
    for face, below in zip(faces, worse, strict=True):
        for better in reversed(range(keep)):
            left, room = count - better, keep - better
            ways = [orders * die[face] ** showing for showing, orders in enumerate(picks[better])]
            filled = sum(ways[showing] * below ** (left - showing) for showing in range(room, left + 1))
            for so_far, chance in placed[better].items():
                total[so_far + room * face] += chance * filled
                for showing in range(1, room):
                    placed[better + showing][so_far + showing * face] += chance * ways[showing]
    return dict(total)
