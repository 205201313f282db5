"""Dice notation: text such as `4d6kh3 + 2` to an `Expression`."""

import re
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from tracker.errors import Refused

MAX_DICE = 1_000
MAX_SIDES = 1_000
MAX_NUMBER = 1_000_000
MAX_LENGTH = 500

_TERM = re.compile(r"([+-]?)(?:(\d*)d(\d+|%)([^+-]*)|(\d+))", re.ASCII)
_OPTION = re.compile(r"(kh|kl|k|dh|dl|rr|ro|r|min|mi|!)(<=|>=|<|>|=)?(\d*)", re.ASCII)


class Pool(Struct, frozen=True, gc=False):
    """Like dice rolled together. Each die is rerolled, raised and exploded before any is dropped."""

    count: int
    sides: int
    sign: int = 1
    options: str = ""  # as written after the sides; empty for ordinary dice
    reroll: range = range(0)
    reroll_again: bool = False
    minimum: int = 1
    explode: range = range(0)
    drop_lowest: int = 0
    drop_highest: int = 0

    def __str__(self) -> str:
        return f"{self.count}d{self.sides}{self.options}"


class Expression(Struct, frozen=True, gc=False):
    """A sum of pools and a flat number. `text` is its tidy spelling, which parses to the same."""

    pools: tuple[Pool, ...]
    flat: int
    text: str
    plain: tuple[int, ...] = ()  # the sides of each die, if all are simply added


def spell(pools: tuple[Pool, ...], flat: int) -> Expression:
    """Build an expression from its terms."""
    text = "".join(f"{'-' if pool.sign < 0 else '+'}{pool}" for pool in pools)
    if flat or not pools:
        text += f"{flat:+}"
    is_plain = not any(pool.options or pool.sign < 0 for pool in pools)
    plain = tuple(pool.sides for pool in pools if is_plain for _ in range(pool.count))
    return Expression(pools, flat, text.removeprefix("+"), plain)


@lru_cache(maxsize=4096)
def parse(text: str) -> Expression:
    """Read dice notation in any case and spacing."""
    if len(text) > MAX_LENGTH:
        raise Refused(f"A dice expression may have at most {MAX_LENGTH} characters.")
    if re.search(r"\d\s+\d", text):
        raise Refused(f'"{text}" is not dice: put + or - between two numbers.')
    tidy = re.sub("[−–]", "-", "".join(text.lower().split()))
    pools: list[Pool] = []
    flat = at = 0
    while at < len(tidy) or not at:
        term = _TERM.match(tidy, at)
        if not term or (at and not term[1]):
            raise Refused(f'"{text}" is not dice. Write them like 2d6+3, 4d6kh3 or d%.')
        sign = -1 if term[1] == "-" else 1
        if term[5]:
            flat += sign * int(term[5])
        else:
            sides = 100 if term[3] == "%" else int(term[3])
            pools.append(_pool(int(term[2] or 1), sides, sign, term[4]))
        at = term.end()
    if sum(pool.count for pool in pools) > MAX_DICE:
        raise Refused(f"One expression may roll at most {MAX_DICE:,} dice.")
    if abs(flat) > MAX_NUMBER:
        raise Refused(f"A number may be at most {MAX_NUMBER:,}.")
    return spell(tuple(pools), flat)


def _pool(count: int, sides: int, sign: int, options: str) -> Pool:
    if count < 1:
        raise Refused("Roll at least one die.")
    if not 1 <= sides <= MAX_SIDES:
        raise Refused(f"A die has from 1 to {MAX_SIDES:,} sides.")
    pool = Pool(count, sides, sign, options)
    seen: set[str] = set()
    at = 0
    while at < len(options):
        option = _OPTION.match(options, at)
        if not option or (option[2] and (option[1][0] not in "r!" or not option[3])):
            raise Refused(
                f'"{options[at:]}" in {pool} is no dice option. Use kh, kl, dh, dl, r, rr, min or !.'
            )
        kind = option[1][0].replace("d", "k")
        if kind in seen:
            raise Refused(f"{pool} has two options of one kind.")
        seen.add(kind)
        pool = _with_option(pool, option[1], option[2], int(option[3]) if option[3] else None)
        at = option.end()
    return pool


def _with_option(pool: Pool, name: str, comparison: str | None, number: int | None) -> Pool:
    if name[0] in "kd":
        named = 1 if number is None else number
        dropped = pool.count - named if name[0] == "k" else named
        if not 0 <= dropped < pool.count:
            raise Refused(f"{pool} must keep from 1 to {pool.count} dice.")
        if name in ("kh", "k", "dl"):
            return replace(pool, drop_lowest=dropped)
        return replace(pool, drop_highest=dropped)
    if name[0] == "m":
        if number is None or not 1 <= number <= pool.sides:
            raise Refused(f"The minimum in {pool} must be a face of the die.")
        return replace(pool, minimum=number)
    usual = pool.sides if name == "!" else 1
    faces = _faces(pool.sides, comparison, usual if number is None else number)
    if not 0 < len(faces) < pool.sides:
        raise Refused(f"{pool} must {'explode on' if name == '!' else 'reroll'} some faces, but not all.")
    if name == "!":
        return replace(pool, explode=faces)
    return replace(pool, reroll=faces, reroll_again=name == "rr")


def _faces(sides: int, comparison: str | None, number: int) -> range:
    bounds = {"<": (1, number - 1), "<=": (1, number), ">": (number + 1, sides), ">=": (number, sides)}
    low, high = bounds.get(comparison or "=", (number, number))
    return range(max(low, 1), min(high, sides) + 1)


@lru_cache(maxsize=1024)
def with_dice_doubled(text: str) -> Expression:
    """Twice the dice and the same flat number. A pool that drops dice is rolled twice over."""
    expression = parse(text)
    pools: list[Pool] = []
    for pool in expression.pools:
        pools += [pool, pool] if pool.options else [replace(pool, count=2 * pool.count)]
    return spell(tuple(pools), expression.flat)


@lru_cache(maxsize=1024)
def with_low_faces_helped(text: str, reroll: int, least: int) -> Expression:
    """Faces up to `reroll` are rolled again once, and those below `least` count as that."""
    expression, pools = parse(text), []
    for pool in expression.pools:
        options = pool.options
        if reroll and pool.sign > 0 and not pool.reroll and pool.sides > 1:
            options += f"r<={min(reroll, pool.sides - 1)}"
        if least > 1 and pool.sign > 0 and "m" not in options:
            options += f"min{min(least, pool.sides)}"
        pools.append(_pool(pool.count, pool.sides, pool.sign, options))
    return spell(tuple(pools), expression.flat)


def added(first: Expression, second: Expression, times: int = 1) -> Expression:
    """`first` plus `times` of `second`, with like dice gathered: 8d6 and twice 1d6 is 10d6."""
    pools = list(first.pools)
    for pool in second.pools * times:
        like = (pool.sides, pool.sign, "")
        at = next((i for i, old in enumerate(pools) if (old.sides, old.sign, old.options) == like), None)
        if at is None or pool.options:
            pools.append(pool)
        else:
            pools[at] = replace(pool, count=pools[at].count + pool.count)
    return parse(spell(tuple(pools), first.flat + times * second.flat).text)
