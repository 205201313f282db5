"""Where our figures differ from the packages' structured fields. The prose wins, so this is only a report."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from scripts.srd import Row
from tracker.dice import parse
from tracker.library.step_rewriting import every_step
from tracker.model import action as a
from tracker.model.creature import Creature


def _steps(creature: Creature, name: str) -> list[a.Step]:
    bare = name.partition(" (")[0]
    named = (action for action in creature.actions if bare in (action.name.partition(" (")[0], action.pool))
    return [step for action in named for step in every_step(action)]


def _damage(steps: list[a.Step]) -> list[a.DamagePart]:
    return [part for step in steps if isinstance(step, a.Attack | a.Save | a.Damage) for part in step.damage]


def against_5_1(creature: Creature, row: Row) -> Iterator[str]:
    for action in row["actions"] + row["legendary_actions"]:
        steps = _steps(creature, action["name"])
        bonuses = {step.bonus for step in steps if isinstance(step, a.Attack)}
        if action.get("attack_bonus") and action["attack_bonus"] not in bonuses:
            yield f"{action['name']}: {action['attack_bonus']} to hit"
        saves = {(step.save, step.dc) for step in steps if isinstance(step, a.Save)}
        if (dc := action.get("dc")) and (dc["dc_type"]["index"], dc["dc_value"]) not in saves:
            yield f"{action['name']}: {dc['dc_type']['index']} DC {dc['dc_value']}"
        for part in action.get("damage", []):
            if "damage_dice" in part:
                theirs = a.DamagePart(parse(part["damage_dice"]).text, part["damage_type"]["index"])
                if theirs not in _damage(steps):
                    yield f"{action['name']}: {theirs.dice} {theirs.type}"


def against_5_2(creature: Creature, row: Row) -> Iterator[str]:
    pairs: dict[str, tuple[Any, Any]] = {
        "AC": (creature.defence, row["ac"]),
        "hit points": (creature.hp, row["hp"]),
        "scores": (creature.attributes, row["ability_scores"]),
        "challenge": (Fraction(creature.challenge), Fraction(row["cr"] or 0)),
    }
    for key, total in row["saving_throws"].items():
        modifier = (creature.attributes[key] - 10) // 2
        pairs[f"{key} save"] = (creature.saves.get(key, modifier), modifier if total is None else total)
    for kind, ours in (("resistances", creature.resist), ("vulnerabilities", creature.vulnerable)):
        pairs[kind] = (sorted(ours), sorted(row[f"damage_{kind}"]))
    pairs["immunities"] = (
        sorted(creature.immune),
        sorted(row["damage_immunities"] + row["condition_immunities"]),
    )
    pairs["skills"] = (
        set(creature.skills),
        {key.replace("_", " ") for key, total in row["skills"].items() if total},
    )
    yield from (f"{what} {theirs}" for what, (ours, theirs) in pairs.items() if ours != theirs)
    for action in row["actions"] + row["legendary_actions"]:
        steps = _steps(creature, action["name"])
        dice = {
            (pool.count, pool.sides, part.type) for part in _damage(steps) for pool in parse(part.dice).pools
        }
        for activity in action["activities"][:1] if dice else []:
            for part in activity.get("damage", {}).get("parts", []):
                theirs = {(part["number"], part["denomination"], kind) for kind in part["types"]}
                if part["number"] and theirs and not theirs & dice:
                    kinds = "/".join(part["types"])
                    yield f"{action['name']}: {part['number']}d{part['denomination']} {kinds}"
            saves = {step.dc for step in steps if isinstance(step, a.Save)}
            if saves and "save" in activity and (dc := _dc(row, activity["save"]["dc"])) and dc not in saves:
                yield f"{action['name']}: DC {dc}"


def odd_saves(creature: Creature) -> Iterator[str]:
    """A save is its modifier, with or without proficiency. Any other was misread from the PDF's columns."""
    for key, score in creature.attributes.items():
        modifier = (score - 10) // 2
        if creature.saves.get(key, modifier) not in (modifier, modifier + (creature.proficiency or 0)):
            yield f"{creature.name} has an odd {key} save: {creature.saves.get(key)}"


def _dc(row: Row, dc: Row) -> int | None:
    if score := row["ability_scores"].get(dc["calculation"]):
        return int(8 + row["proficiency_bonus"] + (score - 10) // 2)
    return int(dc["formula"]) if not dc["calculation"] and dc["formula"].isdigit() else None
