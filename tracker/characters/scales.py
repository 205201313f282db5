"""What varies in a character file: `$name`, values by level or by edition, and variants of one entry."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

from tracker.dice import parse
from tracker.errors import Misfit, Refused
from tracker.files.fields import listed, within
from tracker.files.schema import MAX_DEPTH, as_table, fit, key_of
from tracker.formats.action_steps import Table
from tracker.formats.builds import EDITIONS
from tracker.model.base import MAX_TEXT
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant
from tracker.rules.elements.predicate import filled
from tracker.rules.elements.situation import Board, Situation
from tracker.rules.validation.words import OWN, check_amount
from tracker.text import suggestion

MAX_VARIANTS = 100

Scales = Mapping[str, str]

_NONE = re.compile("0|-[0-9]+")
_FRACTION = re.compile("1/[248]")  # a challenge rating, and no sum
_SCALE = re.compile(r"\$(?:([a-z_]+)|\{([a-z_]+)\})")


def with_scales(value: Any, scales: Scales, depth: int = 0) -> Any:
    """The same tables, lists and texts, with each `$name` filled in."""
    if depth > MAX_DEPTH:
        raise Refused("This is nested too deeply.")
    if isinstance(value, str):
        return _with_scales(value, scales) if "$" in value else value
    if isinstance(value, list):
        return [_within(index, item, scales, depth) for index, item in enumerate(value)]
    if isinstance(value, dict):
        return {key: _within(key, item, scales, depth) for key, item in value.items()}
    return value


def _within(step: str | int, value: Any, scales: Scales, depth: int) -> Any:
    try:
        found = with_scales(value, scales, depth + 1)
    except Refused:
        with within(step):
            raise
    # Uses that go by a modifier would otherwise be refused, or unlimited, for a weak character.
    is_none = step == "uses" and found != value and isinstance(found, str) and _NONE.fullmatch(found)
    return "1" if is_none else found


def _with_scales(text: str, scales: Scales) -> str:
    def figure(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        if name not in scales:
            raise Refused(f'There is no scale "{name}".{suggestion(name, scales)}')
        return scales[name]

    if sum(len(figure(found)) for found in _SCALE.finditer(text)) > MAX_TEXT:
        raise Refused(f"A text may have at most {MAX_TEXT:,} characters.")
    return _SCALE.sub(figure, text).replace("+-", "-")


def _narrowed(value: Any, pick: Callable[[Table], list[Any] | None], depth: int = 0) -> Any:
    """`pick` gives the one value that a table stands for, or none, or None if it is a plain table."""
    if depth > MAX_DEPTH:
        raise Refused("This is nested too deeply.")
    if isinstance(value, list):
        items = (_narrowed(item, pick, depth + 1) for item in value)
        return [item for item in items if item is not None]
    if not (value and isinstance(value, dict)):
        return value
    if (picked := pick(value)) is not None:
        return _narrowed(picked[0], pick, depth + 1) if picked else None
    fields = ((key, _narrowed(item, pick, depth + 1)) for key, item in value.items())
    return {key: item for key, item in fields if item is not None}


def in_rules(table: Table, edition: str) -> Table:
    """A table of editions stands for its value in this one, or else for `otherwise`, or for nothing."""

    def pick(values: Table) -> list[Any] | None:
        if values.keys() <= {*EDITIONS, "otherwise"}:
            return [values[key] for key in (edition, "otherwise") if key in values]
        return None

    return _narrowed(table, pick) or {}


def at_level(value: Any, level: int) -> Any:
    """A table of levels stands for the value of the highest that is reached, or for nothing."""
    return _narrowed(
        value, lambda values: by_level(values, level)[-1:] if all(map(str.isdecimal, values)) else None
    )


def by_level(written: object, level: int) -> list[Any]:
    """Of a table from levels to values, those that are reached, the highest last. Anything else always is."""
    if not isinstance(written, dict):
        return [written]
    for key in written:
        if not (key.isdecimal() and len(key) <= 3):
            raise Misfit(f'A level belongs here, not "{key}".', (key,))
    return [written[key] for key in sorted(written, key=int) if int(key) <= level]


def at_rest(rules: RuleSet, creature: Creature) -> Situation:
    return Situation(Board(rules), Combatant(0, "", creature, "party", creature.hp, creature.hp))


def worked_out(rules: RuleSet, creature: Creature, amount: str) -> str:
    """With the creature's figures in it, and as one number if it has no dice."""
    if "{" in amount:
        check_amount(rules, amount, OWN, ())
        amount = filled(amount, at_rest(rules, creature))
    with suppress(Refused):
        if amount[:1] in "0123456789-" and not _FRACTION.fullmatch(amount):
            return parse(amount).text
    return amount


def read_scales(rules: RuleSet, creature: Creature, written: object, level: int, known: Scales) -> Scales:
    """Each may name those before it. Below its first level, a scale is 0."""
    scales = dict(known)
    for name, steps in as_table(written, ()).items():
        with within(name):
            value = fit([0, *by_level(steps, level)][-1], str)
            scales[key_of(name)] = worked_out(rules, creature, with_scales(value, scales))
    return scales


def variants_of(table: Table, keys: Collection[str]) -> Iterator[tuple[Table, Table]]:
    """Each variant's scales, and these fields with them filled in. A plain table is its only variant."""
    fields = {key: value for key, value in table.items() if key_of(key) in keys}
    written = next((value for key, value in table.items() if key_of(key) == "variants"), None)
    if written is None:
        yield {}, fields
        return
    with within("variants"):
        named = written if isinstance(written, dict) else {fit(name, str): {} for name in listed(written)}
        if len(named) > MAX_VARIANTS:
            raise Refused(f"There may be at most {MAX_VARIANTS} variants.")
        variants = [{"variant": name} | fit(own, dict[str, str]) for name, own in named.items()]
    for variant in variants:
        yield variant, with_scales(fields, variant)
