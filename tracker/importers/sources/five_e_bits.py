"""The monsters of 5e-bits (dnd5eapi.co), whose top fields are those of Open5e v1."""

from msgspec.structs import replace

from tracker.importers.sources.open5e import read_v1
from tracker.importers.statblock import Passage, StatBlock
from tracker.importers.values import (
    Table,
    as_armour,
    as_dice,
    as_list,
    as_number,
    as_table,
    as_text,
    figures,
    passage,
    tables_in,
)


def read_monster(record: Table) -> StatBlock:
    get = record.get
    block = read_v1(record)
    trained = [
        (as_text(proficiency.get("proficiency", proficiency)).partition(": "), proficiency.get("value"))
        for proficiency in tables_in(get("proficiencies"))
    ]
    return replace(
        block,
        ac=as_armour(_usual_armour(as_list(get("armor_class")))),
        hit_dice=as_dice(get("hit_points_roll")) or block.hit_dice,
        saves=figures((name, value) for (kind, _, name), value in trained if kind == "Saving Throw"),
        skills=figures((name, value) for (kind, _, name), value in trained if kind == "Skill"),
        xp=as_number(get("xp")),
        traits=_passages(get("special_abilities")),
        actions=_passages(get("actions")),
        bonus_actions=_passages(get("bonus_actions")),
        reactions=_passages(get("reactions")),
        legendary_actions=_passages(get("legendary_actions")),
    )


def _usual_armour(listed: list[object]) -> object:
    """There is an AC for each circumstance, and each piece of armour adds to the one before it."""
    worn = [armour for armour in listed if as_table(armour).get("type") not in ("spell", "condition")]
    usual = (worn or listed[:1] or [None])[-1]
    return as_table(usual).get("value", usual)


def _passages(value: object) -> tuple[Passage, ...]:
    return tuple(
        passage(entry.get("name"), entry.get("desc"), _limit(as_table(entry.get("usage"))))
        for entry in tables_in(value)
        if entry
    )


def _limit(usage: Table) -> str:
    times, least = as_number(usage.get("times")), as_number(usage.get("min_value"))
    match usage.get("type"):
        case "per day" if times:
            return f"{times}/Day"
        case "recharge on roll" if least:
            return "Recharge 6" if least == 6 else f"Recharge {least}-6"
        case "recharge after rest":
            short = "short" in as_list(usage.get("rest_types"))
            return f"Recharges after a {'Short or ' if short else ''}Long Rest"
    return ""
