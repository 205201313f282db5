"""Elements as they are written in a file: short with a `kind`, or in full with an `element`."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec.structs import replace

from tracker.files.fields import Fields, shapes_of
from tracker.files.schema import as_table, fit, key_of
from tracker.formats.action_steps import STEP_ALIASES, STEP_FIELDS, Table, read_steps, step_table, write_steps
from tracker.formats.actions import read_action, write_action
from tracker.model import element as el
from tracker.model.ruleset import RuleSet

_OF_A_TRIGGER = tuple(key for key in shapes_of(el.Trigger) if key != "steps")
_WORDS = ("only", "unless", "conditions")


def read_element(rules: RuleSet, written: object) -> el.Element:
    table = as_table(written, ())
    kind = next((key_of(str(value)) for key, value in table.items() if key_of(key) == "element"), None)
    if kind == "trigger":
        return read_trigger(rules, table)
    if kind == "area":
        fields = Fields(table, ("element", *shapes_of(el.Area)), {})
        inside = fields.each("inside", lambda inner: read_element(rules, inner))
        return el.Area(inside, **fields.given(el.Area, ("when", "has_bearer", "capacity", "level", "says")))
    if kind == "grant":
        fields = Fields(table, ("element", *shapes_of(el.Grant)), {"action": "actions"})
        actions = fields.each("actions", lambda action: read_action(rules, action, lambda _: None))
        return el.Grant(actions, **fields.given(el.Grant, shapes_of(el.Grant).keys() - {"actions"}))
    shape: Any = el.Modifier if kind is None else el.FullElement
    element: el.Element = fit(table, shape)
    words: dict[str, Any] = {
        key: tuple(map(str.lower, value)) for key in _WORDS if (value := getattr(element, key, ()))
    }
    if isinstance(element, el.Modifier):
        words |= {"kind": key_of(element.kind), "when": element.when and element.when.lower()}
    elif isinstance(element, el.Bonus):
        words |= {"type": element.type.lower(), "damage_type": element.damage_type.lower()}
    return replace(element, **words)


def read_trigger(rules: RuleSet, written: object) -> el.Trigger:
    """What it does is written as an action's is."""
    table = as_table(written, ())
    own = {key: value for key, value in table.items() if key_of(key) in _OF_A_TRIGGER}
    rest = {key: value for key, value in table.items() if key not in own}
    steps, _ = read_steps(rules, Fields(rest, ("element", *_OF_A_TRIGGER, *STEP_FIELDS), STEP_ALIASES))
    return replace(fit(own | {"steps": []}, el.Trigger), steps=steps)


def write_elements(rules: RuleSet, elements: Iterable[el.Element]) -> list[Table]:
    return [_write_element(rules, element) for element in elements]


def _write_element(rules: RuleSet, element: el.Element) -> Table:
    table: Table = msgspec.to_builtins(element)
    if isinstance(element, el.Modifier):
        del table["element"]
    elif isinstance(element, el.Trigger):
        del table["steps"]
        steps = write_steps(rules, element.steps)
        table |= {"steps": [step_table(rules, step) for step in element.steps]} if "to" in steps else steps
    elif isinstance(element, el.Area) and element.inside:
        table["inside"] = write_elements(rules, element.inside)
    elif isinstance(element, el.Grant) and element.actions:
        table["actions"] = [write_action(rules, action) for action in element.actions]
    return table
