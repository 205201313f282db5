"""Traits as they are written in a file."""

import msgspec
from msgspec.structs import replace

from tracker.files.fields import Fields, shapes_of
from tracker.formats.action_steps import Table
from tracker.formats.actions import read_name
from tracker.formats.elements import read_element, read_trigger, write_elements
from tracker.model.creature import Trait
from tracker.model.ruleset import RuleSet

_AS_STORED = shapes_of(Trait).keys() - {"name", "elements"}
_FIELDS = ("name", "modifiers", "trigger", *sorted(_AS_STORED))
_ALIASES = {"description": "text", "modifier": "modifiers", "elements": "modifiers", "triggers": "trigger"}


def read_trait(rules: RuleSet, written: object) -> Trait:
    """A `trigger` table is short for one among its `modifiers`."""
    fields = Fields({"name": written} if isinstance(written, str) else written, _FIELDS, _ALIASES)
    elements = fields.each("modifiers", lambda table: read_element(rules, table))
    elements += fields.each("trigger", lambda table: read_trigger(rules, table))
    return Trait(read_name(fields), elements=elements, **fields.given(Trait, _AS_STORED))


def write_trait(rules: RuleSet, trait: Trait) -> Table:
    table: Table = msgspec.to_builtins(replace(trait, elements=()))
    return table | ({"modifiers": write_elements(rules, trait.elements)} if trait.elements else {})
