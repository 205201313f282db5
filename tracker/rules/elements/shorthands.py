"""Unfolding a short modifier into the elements that the rule set says it stands for."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import msgspec

from tracker.dice import parse
from tracker.errors import Refused
from tracker.model.base import MAX_STAT
from tracker.model.element import Element, FullElement, Modifier
from tracker.model.ruleset import RuleSet

Fields = Mapping[str, Sequence[str]]

PLACEHOLDER = re.compile(r"\$([a-z_]+)")
TURN_EDGES = ("start", "end")
_REMEMBERED = 4096


def expanded(rules: RuleSet, element: Element) -> tuple[FullElement, ...]:
    """Equal elements give the very same objects, which is how an effect that is there twice counts once."""
    known: dict[Element, tuple[FullElement, ...]] = rules.__dict__.setdefault("expanded", {})
    if (found := known.get(element)) is None:
        if len(known) >= _REMEMBERED:
            known.clear()
        found = known[element] = _unfolded(rules, element) if isinstance(element, Modifier) else (element,)
    return found


def all_expanded(rules: RuleSet, elements: Iterable[Element]) -> Iterator[FullElement]:
    for element in elements:
        yield from expanded(rules, element)


def concentration_elements(rules: RuleSet) -> tuple[FullElement, ...]:
    known: tuple[FullElement, ...] | None = rules.__dict__.get("concentration elements")
    if known is None:
        rule = rules.concentration
        fields = {
            "save": [rule.save] if rule.save else [],
            "least_dc": [str(rule.least_dc)],
            "most_dc": [str(rule.most_dc or MAX_STAT)],
        }
        known = tuple(_element(table) for _, table in _filled_templates(rule.elements, fields))
        rules.__dict__["concentration elements"] = known
    return known


def fields_of(rules: RuleSet, modifier: Modifier) -> Fields:
    amount = modifier.amount
    if modifier.per_level:
        amount = f"{{value*{parse(amount).flat}}}"
    return {
        "on": modifier.on,
        "only": modifier.only,
        "types": [word for word in modifier.only if word not in rules.conditions],
        "conditions": [word for word in modifier.only if word in rules.conditions],
        "unless": modifier.unless,
        "amount": [amount] if amount else [],
        "edge": ["end" if modifier.when == "end" else "start"],
    }


def fields_used(rules: RuleSet, kind: str) -> set[str]:
    """The fields of a modifier that its kind's templates name."""
    templates = rules.shorthands[kind].elements
    named = {table[key] for table in templates for key in ("with", "without") if key in table}
    return named | set(PLACEHOLDER.findall(msgspec.json.encode(templates).decode()))


def _unfolded(rules: RuleSet, modifier: Modifier) -> tuple[FullElement, ...]:
    """`when`, `unless`, `once` and `level` go on each of its elements, but for one marked `always`."""
    if modifier.kind not in rules.shorthands:
        raise Refused(f'There is no kind of modifier "{modifier.kind}" under {rules.name}.')
    clauses: list[object] = [modifier.when] if modifier.when and modifier.when not in TURN_EDGES else []
    if modifier.unless and "unless" not in fields_used(rules, modifier.kind):
        clauses.append({"not": modifier.unless})
    elements = []
    templates = rules.shorthands[modifier.kind].elements
    for template, table in _filled_templates(templates, fields_of(rules, modifier)):
        if not template.get("always"):
            table |= {"when": [*table.get("when", ()), *clauses]} if clauses else {}
            table |= {"once": True} if modifier.once else {}
        elements.append(_element(table | {"level": modifier.level}))
    return tuple(elements)


def _element(table: dict[str, Any]) -> FullElement:
    shape: Any = FullElement
    try:
        element: FullElement = msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        raise Refused(f"This does not make an element: {error}.") from error
    return element


def _filled_templates(
    templates: Iterable[dict[str, Any]], fields: Fields
) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Each that applies, as it is and filled in.

    `with` and `without` name a field that must be given, or not.
    """
    for template in templates:
        if ("with" not in template or fields.get(template["with"])) and not fields.get(
            template.get("without", "")
        ):
            own = {key: value for key, value in template.items() if key not in ("with", "without", "always")}
            yield template, _filled(own, fields)


def _filled(value: Any, fields: Fields) -> Any:
    """In a list, a text with a field stands once for each of the field's words.

    Elsewhere it takes the first.
    """
    if isinstance(value, dict):
        return {key: _filled(inner, fields) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        items = []
        for item in value:
            if isinstance(item, str) and (found := PLACEHOLDER.search(item)):
                items += [item.replace(found[0], word) for word in fields.get(found[1], ())]
            else:
                items.append(_filled(item, fields))
        return items
    if isinstance(value, str):
        return PLACEHOLDER.sub(lambda found: next(iter(fields.get(found[1], ())), ""), value)
    return value
