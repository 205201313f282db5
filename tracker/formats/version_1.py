"""What version 1 stored, turned into today's structs as it is read. Nothing else knows the old shapes."""

import re
from functools import cache
from typing import Any

import msgspec
from msgspec.structs import replace

from tracker.config.folders import DATA
from tracker.grammar.stock_phrases import ESCAPE, typed_action, typed_creature
from tracker.model import action as a
from tracker.model.creature import Creature
from tracker.model.entry import VERSION

Table = dict[str, Any]

# A line with none of these has the same shape in both versions, and most have none.
_DIFFERENT = re.compile(rb'"(?:modifiers|steps|note|contest|header)"|"cause":"(?!rolled|turn|given)')
_AGAIN = re.compile(r"again (?:as|on) [^;]*(?:; level ([0-9]{1,2}))?")
_FAILED_BY_ITSELF = ("paralyzed", "petrified", "stunned", "unconscious")


class _Spells(msgspec.Struct):
    """Version 1 looked these up by name at each casting, so its stat blocks do not say it themselves."""

    again: frozenset[str]
    growing: dict[str, dict[str, str]]  # a piece of the spell's JSON -> the same with `{upcast}` in it


@cache
def _spells() -> _Spells:
    return msgspec.json.decode((DATA / "version-1-spells.json").read_bytes(), type=_Spells)


def upgraded_spell(action: a.Action) -> a.Action:
    """It leaves alone any other action, and a spell that says all this already."""
    if not action.level:
        return action

    def marked(steps: tuple[a.Step, ...]) -> tuple[a.Step, ...]:
        return tuple(
            replace(step, again=True)
            if isinstance(step, a.AddEffect)
            and (step.to, step.name, step.elements) == ("self", action.name, ())
            else step
            for step in steps
        )

    if action.name in _spells().again:
        ways = tuple(replace(way, steps=marked(way.steps)) for way in action.alternatives)
        action = replace(action, steps=marked(action.steps), alternatives=ways)
    gain = action.upcast or a.Upcast()
    growing = _spells().growing  # only concentration tells the two editions of one spell apart
    pieces = (action.concentration and growing.get(f"{action.name}, with concentration")) or growing.get(
        action.name
    )
    if pieces and not (gain.steps or action.uses or action.recharge or action.at_will):
        text = plain = msgspec.json.encode(
            replace(gain, steps=action.steps, alternatives=action.alternatives, text=action.text)
        ).decode()
        for old, new in pieces.items():
            if not (gain.dice and old.startswith('"dice"')):  # in the other edition those dice grow evenly
                text = text.replace(old, new)
        if text != plain:
            action = replace(action, upcast=msgspec.json.decode(text, type=a.Upcast))
    return action


def upgraded_creature(line: bytes, version: int) -> bytes:
    """A line of the user's library. One that could not be read when the library was upgraded is still old."""
    if version > 1 and b'"modifiers":[{' not in line:
        return line
    return msgspec.json.encode(_walk(msgspec.json.decode(line)))


def upgraded_line(line: bytes) -> bytes:
    """A line of a journal, without regard to its checksum."""
    if not _DIFFERENT.search(line):
        return line
    record = _walk(msgspec.json.decode(line))
    if not isinstance(record, dict):
        return line
    if record.get("line") == "header":
        _upgrade_rules(record["rules"])
        return msgspec.json.encode(record | {"version": VERSION})
    keys = _upgrade_events(record)
    line = msgspec.json.encode(record)
    for old, new in keys:
        line = line.replace(msgspec.json.encode(old)[:-1], msgspec.json.encode(new)[:-1])
    return line


def upgraded_part(part: Any) -> Any:
    """What is legible of a damaged line, whose version cannot be told."""
    if isinstance(part, dict) and "melee" in part and "shorthands" not in part:
        part = _walk(part)
        _upgrade_rules(part)
    return _walk(part) if b'"modifiers":[{' in msgspec.json.encode(part) else part


def _walk(value: Any) -> Any:
    if isinstance(value, list):
        return [_walk(item) for item in value]
    if not isinstance(value, dict):
        return value
    table = {key: _walk(inner) for key, inner in value.items()}
    if isinstance(table.get("modifiers"), list):
        table["elements"] = [{"element": "short"} | modifier for modifier in table.pop("modifiers")]
    if isinstance(table.get("name"), str) and isinstance(table.get("defence"), int) and "hp" in table:
        creature = msgspec.convert(table, Creature)
        return msgspec.to_builtins(
            typed_creature(replace(creature, actions=tuple(map(upgraded_spell, creature.actions))))
        )
    for key in ("spell", "action") if "do" in table else ():
        if isinstance(table.get(key), dict):
            table[key] = msgspec.to_builtins(
                typed_action(upgraded_spell(msgspec.convert(table[key], a.Action)))
            )
    if table.get("do") == "contest":
        sides = [[table.pop(side), table.pop(f"{side}_attempt")] for side in ("first", "second")]
        table["contestants"] = sides
    if (
        isinstance(table.get("id"), int)
        and isinstance(table.get("name"), str)
        and isinstance(table.get("note"), str)
    ):
        _upgrade_effect(table)
    return table


def _upgrade_effect(effect: Table) -> None:
    if found := ESCAPE.match(effect["note"]):
        effect |= {"escape": int(found[1]), "note": effect["note"][found.end() :]}
    elif effect["name"] in _spells().again and (found := _AGAIN.fullmatch(effect["note"])):
        effect |= {"again": True, "slot": found[1] and int(found[1])}


def _upgrade_rules(rules: Table) -> None:
    """It gains what was Python then.

    A game that borrows saves loses the fault that kept a stun from ending.
    """
    # Imported late, since `rule_sets` imports this module by way of `actions`.
    from tracker.formats.rule_sets import is_called_cover, load_rules

    today: Table = msgspec.to_builtins(load_rules("srd-5.2"))
    rules["shorthands"] = today["shorthands"]
    rules.setdefault("concentration", {})["elements"] = today["concentration"]["elements"]
    if rules["attributes"].keys() == today["attributes"].keys():
        rules |= {"tools": today["tools"], "xp_budgets": today["xp_budgets"]}
        rules["escape_skills"] = [
            skill for skill in today["escape_skills"] if skill in rules.get("skills", ())
        ]
    borrowed = rules.get("borrowed_saves", {})
    spared = {save for word, save in borrowed.items() if word not in ("str", "dex")}
    for name, condition in rules.get("conditions", {}).items():
        condition["cover"] = is_called_cover(name)
        for modifier in condition.get("elements", ()) if name in _FAILED_BY_ITSELF else ():
            if modifier["kind"] == "fail" and (
                kept := [save for save in modifier.get("only", ()) if save not in spared]
            ):
                modifier["only"] = kept


def _upgrade_events(entry: Table) -> list[tuple[str, str]]:
    """Flag what only a key or a cause told then.

    Returns the beginnings of the dice keys that differ today.
    """
    paths: list[tuple[str, str]] = []
    saves: list[tuple[str, str]] = []
    events: list[Table] = entry.get("events", [])
    for event, following in zip(events, [*events[1:], {}], strict=False):
        kind, who, cause = event.get("event"), event.get("who"), event.get("cause", "")
        path = event.get("key", "").partition("/")[0]
        if kind == "healed":
            event["set"] = event["source"] is None and bool(cause and event["amount"])
        elif kind == "damage_taken" and not path:
            event["set"] = True
        elif kind == "damage_taken" and ".ongoing" in path:
            paths.append((path, f"turn_{path.partition('.')[0]}~{who}.{cause or 'ongoing damage'}.0.0"))
        elif kind == "dice_rolled" and path.startswith("start.regenerate"):
            paths.append((path, f"turn_start~{who}.{following.get('cause')}.0"))
        elif kind == "tested" and entry["command"]["do"] == "contest":
            event["contest"] = True
        elif kind == "tested" and cause and re.fullmatch(r"end\.[0-9]+", path):
            event["ends"] = True
            earlier = sum(old.endswith(f"/{who}/{cause} save") for old, _ in saves)
            saves.append((event["key"], f"end.{earlier + 1}/{who}/{cause} save"))
        elif kind == "tested" and cause and event["key"].endswith(f"/{cause} save"):
            role = cause if cause == "concentration" else event["name"]
            saves.append((event["key"], f"{dict(paths).get(path, path)}~{who}.{cause}.0/{who}/{role} save"))
    return [*saves, *((f"{old}/", f"{new}/") for old, new in paths)]
