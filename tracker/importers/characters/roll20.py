"""A character of Roll20's fifth edition sheet of 2014, as the VTT Enhancement Suite exports it."""

import re

from tracker.errors import Refused
from tracker.importers.characters.reading import as_name, as_prose, finished_attack
from tracker.importers.characters.sheet import (
    EDITION_2014,
    CharacterSheet,
    SheetAttack,
    SheetFeature,
    SheetSpell,
)
from tracker.importers.values import ABILITY_NAMES, Table, as_number, as_table, as_text, kind_by_time
from tracker.library.conversion import fifth_edition
from tracker.model.creature import ClassLevel

_ROW = re.compile(r"repeating_([a-z0-9-]+)_([^_]+)_(.+)")
_ABILITY = re.compile("|".join(ABILITY_NAMES))


def is_roll20(record: Table) -> bool:
    return isinstance(_character(record).get("attribs"), list)


def _character(record: Table) -> Table:
    return as_table(record.get("character")) or record


def read_roll20(record: Table) -> CharacterSheet:
    values: Table = {}
    sections: dict[str, dict[str, Table]] = {}
    for attribute in map(as_table, _character(record)["attribs"]):
        name, holder = str(attribute.get("name")), values
        if found := _ROW.fullmatch(name):
            name, holder = found[3], sections.setdefault(found[1], {}).setdefault(found[2], {})
        holder[name], holder[f"{name}.max"] = attribute.get("current"), attribute.get("max")
    if as_number(values.get("npc")) == 1:
        raise Refused("This is a Roll20 NPC. Only players' characters are read.")
    if "base_level" not in values and "class" not in values:
        raise Refused(
            "This Roll20 character is not on the sheet “D&D 5E by Roll20” of 2014, the one that is read."
        )

    def numbers(fields: dict[str, str]) -> dict[str, int]:
        return {
            key: number
            for key, field in fields.items()
            if (number := as_number(values.get(field))) is not None
        }

    casting = _ABILITY.search(str(values.get("spellcasting_ability")))
    race, subrace = as_name(values.get("race")), as_name(values.get("subrace"))
    sheet = CharacterSheet(
        as_name(_character(record).get("name")),
        edition=EDITION_2014,
        classes=_classes(values),
        species=subrace if race in subrace else f"{subrace} {race}".strip(),
        scores=numbers({name[:3]: name for name in ABILITY_NAMES}),
        defence=as_number(values.get("ac")),
        hp=as_number(values.get("hp.max")) or None,
        current_hp=_sum(as_text(values.get("hp"))),
        proficiency=as_number(values.get("pb")) or None,
        saves=numbers({name[:3]: f"{name}_save_bonus" for name in ABILITY_NAMES}),
        skills=numbers({skill: f"{skill.replace(' ', '_')}_bonus" for skill in fifth_edition().skills}),
        initiative=as_number(values.get("initiative_bonus")),
        size=as_name(values.get("size")),
        speed=re.sub(r"^[0-9]+$", r"\g<0> ft.", as_name(values.get("speed"))),
        casting=casting[0][:3] if casting else "",
        spell_dc=as_number(values.get("spell_save_dc")) if casting else None,
        spell_attack=as_number(values.get("spell_attack_bonus")) if casting else None,
        slots={
            level: count
            for level in range(1, 10)
            if (count := as_number(values.get(f"lvl{level}_slots_total")))
        },
    )
    sheet.attacks = [_attack(sheet, row) for row in sections.get("attack", {}).values()]
    sheet.features = _features(values, sections)
    for level in range(10):
        rows = sections.get(f"spell-{level or 'cantrip'}", {}).values()
        sheet.spells += [_spell(row, level) for row in rows]
    for kind in ("tohit", "damage", "save", "skill"):
        for row in sections.get(f"{kind}mod", {}).values():
            word = "attack" if kind == "tohit" else kind
            if as_number(row.get(f"global_{word}_active_flag")):
                name = as_name(row.get(f"global_{word}_name"))
                sheet.doubts.append(
                    f"The global {word} modifier {name} is ticked in the sheet, and is left out."
                )
    return sheet


def _sum(text: str) -> int | None:
    """Players leave their arithmetic in the box: "32-6"."""
    terms = re.fullmatch(r"[0-9]{1,4}(?:[+-][0-9]{1,4}){0,20}", text.replace(" ", ""))
    return sum(map(int, re.findall(r"[+-]?[0-9]+", terms[0]))) if terms else None


def _classes(values: Table) -> list[ClassLevel]:
    first = "cust_classname" if as_number(values.get("custom_class")) else "class"
    fields = [(first, "base_level", "subclass")] + [
        (field, f"{field}_lvl", f"{field}_subclass")
        for field in ("multiclass1", "multiclass2", "multiclass3")
        if as_number(values.get(f"{field}_flag"))
    ]
    return [
        ClassLevel(
            as_name(values[name]).title(), as_number(values.get(level)) or 1, as_name(values.get(subclass))
        )
        for name, level, subclass in fields
        if as_name(values.get(name))
    ]


def _attack(sheet: CharacterSheet, row: Table) -> SheetAttack:
    """A save is written "DC13" where the bonus would be, and has its ability in another field."""
    to_hit = as_text(row.get("atkbonus"))
    if to_hit.startswith("DC"):
        to_hit = f"{as_text(row.get('saveattr')) or 'Strength'} {to_hit}"
    reach = as_text(row.get("atkrange"))
    attack = finished_attack(sheet, as_text(row.get("atkname")), to_hit, as_text(row.get("atkdmgtype")), "")
    return attack._replace(
        ranged=(as_number(reach) or 0) > 15,
        magical=attack.magical or bool(as_number(row.get("atkmagic"))),
        text=as_prose(row.get("atk_desc")),
    )


def _features(values: Table, sections: dict[str, dict[str, Table]]) -> list[SheetFeature]:
    """The sheet counts resources apart from the traits of their names, and does not say when they return."""
    counters = [(values, "class_resource"), (values, "other_resource")]
    counters += [
        (row, f"resource_{side}")
        for row in sections.get("resource", {}).values()
        for side in ("left", "right")
    ]
    uses = {
        as_name(holder.get(f"{field}_name")): most
        for holder, field in counters
        if (most := as_number(holder.get(f"{field}.max")) or 0) > 0
    }
    texts = {
        as_name(row.get("name")): as_prose(row.get("description"))
        for row in sections.get("traits", {}).values()
    }
    return [SheetFeature(name, texts.get(name, ""), uses.get(name, 0)) for name in texts | uses]


def _spell(row: Table, level: int) -> SheetSpell:
    time = as_text(row.get("spellcastingtime")).lower()
    return SheetSpell(
        as_name(row.get("spellname")),
        level,
        as_prose(row.get("spelldescription")),
        prepared=bool(as_number(row.get("spellprepared"))) if level and not row.get("innate") else None,
        kind=kind_by_time(time),
        concentration="concentration=1" in str(row.get("spellconcentration")),
    )
