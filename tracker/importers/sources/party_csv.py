"""A party from a spreadsheet: a row of headings, then a row for each member."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from tracker.errors import Refused
from tracker.files.schema import key_of
from tracker.formats.creatures import creature_aliases
from tracker.formats.rule_sets import load_rules
from tracker.importers.found import Find, Found, Member
from tracker.importers.sources.markdown_tables import cells_of, tables_in, unquoted
from tracker.importers.values import as_number
from tracker.model.ruleset import RuleSet
from tracker.text import folded

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 30  # that may stand above the headings
_HEADINGS = {
    "name": ("character", "character_name", "char_name", "pc", "pc_name", "hero", "member", "adventurer"),
    "hp": ("hit_points", "hitpoints", "health"),
    "max_hp": ("maxhp", "hp_max", "max_hit_points", "hit_points_max", "maximum_hp", "hit_point_maximum"),
    "current_hp": ("hp_current", "current_hit_points", "cur_hp"),
    "temp_hp": ("temporary_hp", "temporary_hit_points"),
    "level": ("lvl", "lv"),
    "init_bonus": ("init", "initiative", "init_mod", "initiative_mod", "initiative_modifier", "modifier"),
    "passive": ("pp", "passive_perception", "passive_wisdom"),
    "prof": ("proficiencies", "saves", "saving_throws", "skills"),
    "proficiency": ("proficiency_bonus", "prof_bonus", "pb"),
    "note": ("notes",),
    "conditions": ("condition",),
    "weapon": ("attack_name",),
    "attack": ("to_hit", "attack_bonus"),
    "spell_dc": ("spell_save_dc",),
    **dict.fromkeys(("defence", "damage", "expert", "resist", "immune", "vulnerable"), ()),
    **dict.fromkeys(("spell_attack", "speed", "senses", "origin"), ()),
}
_OF_MONSTERS = {"cr", "challenge", "monster", "creature", "enemy", "npc", "count", "qty", "number"}
_SUMS = ("total", "totals", "sum", "average", "mean")


def find_members(text: str, rules: RuleSet) -> list[Find]:
    """Nothing, unless a row near the top has two of the headings that a party needs."""
    top = "\n".join(text[: 1000 * _TITLE_ROWS].split("\n")[:_TITLE_ROWS])
    in_markdown = any(tables_in([unquoted(line) for line in top.split("\n")]))
    for separator in _SEPARATORS.replace("|", "") if in_markdown else _SEPARATORS:
        for index, (_, row) in enumerate(_rows(top, separator)):
            own = load_rules("dodge") if "dodge" in map(_key, row) and rules.defence == "AC" else rules
            keys = _fields(own, row) if len(row) > 1 else []
            if len({"name", "hp", "max_hp", "defence"} & set(keys)) > 1:
                _check_headings(own, keys, row)
                return [
                    Find(f"line {line}", partial(_member, own, keys, row, cells))
                    for line, cells in islice(_rows(text, separator), index + 1, None)
                    if _is_member(keys, row, cells)
                ]
    return []


def find_in_markdown(text: str, rules: RuleSet) -> tuple[list[Find], str]:
    """The members of the first table that is a party's, and the text without that table."""
    if "|" not in text:
        return [], text
    lines = text.split("\n")
    rows = [unquoted(line) for line in lines]
    for top, end in tables_in(rows):
        headings = cells_of(rows[top])
        keys = _fields(rules, headings)
        if "name" not in keys and _key(headings[0]) in ("", "player"):
            keys[0] = "name"
        if not {"name", "defence"} <= set(keys) or not {"hp", "max_hp"} & set(keys):
            continue
        members = [(at + 1, cells_of(rows[at])) for at in range(top + 2, end)]
        # A monster has a challenge rating or hit dice, or is alone in its table with actions below it.
        monstrous = not _OF_MONSTERS.isdisjoint(map(_key, headings)) or re.search(
            r"\(\d+d\d", "".join(rows[top:end])
        )
        if monstrous or (len(members) == 1 and "to hit" in text):
            continue
        _check_headings(rules, keys, headings)
        lines[top:end] = [""] * (end - top)
        return [
            Find(f"line {line}", partial(_member, rules, keys, headings, cells))
            for line, cells in members
            if _is_member(keys, headings, cells)
        ], "\n".join(lines)
    return [], text


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            yield reader.line_num, [cell.strip() for cell in row]
    except csv.Error as error:
        raise Refused(f"Line {reader.line_num} cannot be read as CSV: {error}.") from error


def _key(heading: str) -> str:
    return key_of(re.sub(r"[^\w ]+", " ", folded(heading[:100])))


def _fields(rules: RuleSet, headings: list[str]) -> list[str]:
    """For each column, a field of a party file, or nothing."""
    known = {spelling: key for key, others in _HEADINGS.items() for spelling in (key, *others)}
    known |= {key_of(key): key_of(key) for key in rules.attributes}
    known |= {
        alias: known[key]
        for alias, key in creature_aliases(rules).items()
        if key in known and alias not in known
    }
    spellings = {word.replace("_", ""): key for word, key in known.items()}
    keys = [spellings.get(_key(heading).replace("_", ""), "") for heading in headings]
    # Beside a column for the character, "Name" is the player's.
    if keys.count("name") > 1:
        keys = ["" if _key(heading) == "name" else key for key, heading in zip(keys, headings, strict=True)]
    return keys


def _check_headings(rules: RuleSet, keys: list[str], headings: list[str]) -> None:
    for key in set(keys) - {"", "prof"}:
        if keys.count(key) > 1:
            twins = " and ".join(
                f'"{heading}"' for heading, own in zip(headings, keys, strict=True) if own == key
            )
            raise Refused(f"The columns {twins} mean the same. Keep one.")
    if "name" not in keys or "defence" not in keys or not {"hp", "max_hp"} & set(keys):
        raise Refused(f"A party needs one column each for Name, {rules.defence} and HP.")


def _is_member(keys: list[str], headings: list[str], cells: list[str]) -> bool:
    """Not an empty row, a rule, a repeat of the headings, a sum or a remark."""
    filled = [cell for cell in cells if cell.strip("-: ")]
    if not filled or cells == headings or filled[0].lower().rstrip(":") in _SUMS:
        return False
    return len(filled) > 1 or (
        len(cells) >= len(keys) and not filled[0].startswith("#") and len(filled[0].split()) < 4
    )


def _member(rules: RuleSet, keys: list[str], headings: list[str], cells: list[str]) -> list[Found]:
    if any(cells[len(keys) :]):
        raise Refused(
            "This row has more cells than there are headings. Put quotes round a cell with a comma."
        )
    fields: dict[str, Any] = {}
    others = []
    for key, heading, cell in zip(keys, headings, cells, strict=False):
        if cell in ("", "-", "—", "–") or cell.lower() in ("n/a", "none"):
            continue
        if not key:
            others.append(f"{heading}: {cell}" if heading else cell)
        elif key == "prof" and key in fields:
            fields[key] += f", {cell}"
        else:
            fields[key] = re.sub(r"^([+-]?\d+)(?:[.,]0+| ?\([^()]*\))$", r"\1", cell)
    for key, word in (("name", "name"), ("defence", rules.defence)):
        if key not in fields:
            raise Refused(f"This row has no {word}.")
    if "hp" not in fields and "max_hp" not in fields:
        raise Refused("This row has no hit points.")
    if several := re.fullmatch(r"(\d+) ?(?:/|or) ?\d.*", fields["defence"]):  # with and without a shield
        others.append(f"{rules.defence}: {fields['defence']}, of which the first is used")
        fields["defence"] = several[1]
    # A spreadsheet drops the plus from a modifier, and no adventurer has scores so low.
    scores = [key for key in map(key_of, rules.attributes) if key in fields]
    if scores and all(fields[key] in tuple("012345") for key in scores):
        fields[scores[0]] = f"+{fields[scores[0]]}"
    if "/" in fields.get("hp", "") and "max_hp" not in fields:
        fields["hp"], _, fields["max_hp"] = fields["hp"].partition("/")
    if passive := fields.pop("passive", ""):
        if (score := as_number(passive)) is not None and rules.watchfulness in rules.skills:
            fields["skills"] = {rules.watchfulness: score - rules.passive_base}
        else:
            others.append(f"Passive: {passive}")
    weapon = {key: fields.pop(key) for key in ("weapon", "attack", "damage") if key in fields}
    if "attack" in weapon:
        fields["action"] = {"name": weapon.pop("weapon", "Attack"), **weapon}
    else:
        others += [f"{key.title()}: {cell}" for key, cell in weapon.items()]
    if others:
        fields["note"] = "; ".join(filter(None, (fields.get("note"), *others)))
    return [Member(rules, fields, tuple(others))]
