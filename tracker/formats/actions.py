"""Actions as they are written in a file."""

import re
from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from tracker.errors import Misfit, Refused
from tracker.files.fields import Fields, shapes_of
from tracker.files.schema import fit
from tracker.formats.action_steps import (
    STEP_ALIASES,
    STEP_FIELDS,
    Table,
    read_steps,
    write_steps,
)
from tracker.formats.version_1 import upgraded_spell
from tracker.model.action import Action, Alternative, Step, Use
from tracker.model.ruleset import RuleSet
from tracker.text import folded

_AS_STORED = tuple(
    key for key in shapes_of(Action) if key not in ("name", "steps", "alternatives", "recharge", "triggers")
)
ACTION_FIELDS = ("name", *STEP_FIELDS, *_AS_STORED, "recharge", "alternative", "trigger")
_ALIASES = STEP_ALIASES | {"alternatives": "alternative", "description": "text", "triggers": "trigger"}


def read_name(fields: Fields) -> str:
    if not (name := fields.text("name")):
        raise Misfit('"name" is missing.')
    return name


def read_action(rules: RuleSet, written: object, find: Callable[[str], Action | None]) -> Action:
    """`find` gives the action, if any, that one of this name changes: a library creature's, or a spell."""
    fields = Fields({"name": written} if isinstance(written, str) else written, ACTION_FIELDS, _ALIASES)
    name = read_name(fields)
    with fields.at("name"):
        action = find(name) or Action(name)
    changes = fields.given(Action, _AS_STORED)
    steps, qualities = read_steps(rules, fields)
    if steps:
        if action.steps and not any(key in fields for key in ("attack", "save", "steps")):
            _refuse_partial_change(action, steps)
        changes |= {"steps": steps, "alternatives": ()}
        # The upcast versions were made from the steps that are being replaced.
        if action.upcast and "upcast" not in fields:
            changes["upcast"] = replace(action.upcast, steps=(), alternatives=(), text="")
    if "alternative" in fields:
        changes["alternatives"] = fields.each("alternative", lambda table: _alternative(rules, table))
    if "trigger" in fields:
        from tracker.formats.elements import read_trigger  # elements can lend actions in their turn

        changes["triggers"] = fields.each("trigger", lambda table: read_trigger(rules, table))
    if "recharge" in fields:
        changes["recharge"] = fields.read("recharge", _recharge)
    if "per" in fields and not action.uses:
        fields.need("per", "uses")
    if "cooldown" in fields and not action.uses:
        changes = {"uses": 1, "per": "rest"} | changes
    if "tags" in fields:
        changes["tags"] = fields.words("tags")
    action = upgraded_spell(replace(action, **changes))
    return replace(action, qualities=tuple(dict.fromkeys(action.qualities + qualities)))


def _refuse_partial_change(action: Action, steps: tuple[Step, ...]) -> None:
    """New damage alone would quietly turn an attack into damage that needs no roll."""
    if type(steps[0]) is not type(action.steps[0]):
        raise Misfit(f'This replaces all that "{action.name}" does, so give its attack or save as well.')


def _recharge(written: object) -> int:
    if found := re.fullmatch(r"([1-6]) ?(?:[-–] ?6|\+)?", fit(written, str)):
        return int(found[1])
    raise Refused('Write the least face of a d6 that recharges it, such as 5 or "5-6".')


def _alternative(rules: RuleSet, written: object) -> Alternative:
    """One that is called `bloodied` is taken when its user is, unless it says otherwise."""
    fields = Fields(written, ("name", "when", *STEP_FIELDS), STEP_ALIASES)
    name = read_name(fields)
    when = fields.given(Alternative, ["when"]).get("when", ("bloodied",) if name == "bloodied" else ())
    return Alternative(name, read_steps(rules, fields)[0], when)


def with_exact_uses(actions: tuple[Action, ...]) -> tuple[Action, ...]:
    """Let a multiattack name its actions in any letter case."""
    names = {folded(action.name): action.name for action in actions} | {
        action.name: action.name for action in actions
    }

    def exact(steps: tuple[Step, ...]) -> tuple[Step, ...]:
        return tuple(
            replace(step, action=names.get(step.action) or names.get(folded(step.action), step.action))
            if isinstance(step, Use)
            else step
            for step in steps
        )

    return tuple(
        replace(
            action,
            steps=exact(action.steps),
            alternatives=tuple(replace(way, steps=exact(way.steps)) for way in action.alternatives),
        )
        for action in actions
    )


def write_action(rules: RuleSet, action: Action) -> Table:
    rest: Table = msgspec.to_builtins(replace(action, steps=(), alternatives=(), triggers=()))
    if not action.uses:
        rest.pop("per", None)
    table = {"name": action.name} | write_steps(rules, action.steps) | rest
    if action.triggers:
        from tracker.formats.elements import write_elements

        table["trigger"] = write_elements(rules, action.triggers)
    if action.alternatives:
        table["alternative"] = [
            {"name": way.name}
            | ({"when": msgspec.to_builtins(way.when)} if way.when else {})
            | write_steps(rules, way.steps)
            for way in action.alternatives
        ]
    return table
