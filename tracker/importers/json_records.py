"""Finding the records in a JSON or YAML file, and which tool wrote each."""

import re
from collections.abc import Iterator
from functools import partial

from tracker.errors import Refused
from tracker.files.documents import parse_json
from tracker.files.schema import MAX_DEPTH
from tracker.importers.audit import audited, prose_in
from tracker.importers.characters.detect import sheet_reader
from tracker.importers.found import Find, Found, Remark, ready
from tracker.importers.pathfinder.detect import record_reader
from tracker.importers.sources import (
    fantasy_statblocks,
    five_e_bits,
    fivetools,
    foundry,
    improved_initiative,
    labelled,
    open5e,
    spell_records,
    tetra_cube,
)
from tracker.importers.sources.labelled_passages import as_name
from tracker.importers.sources.record_fields import OWN_NAMES, by_label, is_labelled
from tracker.importers.sources.record_figures import without_placeholders
from tracker.importers.sources.spell_records import is_spell
from tracker.importers.statblock import StatBlock
from tracker.importers.values import Table, as_table, tables_in

_START = re.compile(r'\s*(?:\[\s*){0,3}(?:\{\s*["}]|\]\s*$)')
_LINES = re.compile(r'\{".*\}\r?\n\{"')
_LISTS = (
    "monster",
    "monsters",
    "results",
    "creatures",
    "npcs",
    "bestiary",
    "data",
    "object",
    "spell",
    "spells",
)
_OWN_KEYS = ("name", "Name", "HP", "hp", "hit_points")


def is_json(text: str) -> bool:
    """Homebrewery's Markdown can begin with braces too, and a note with a link."""
    return bool(_START.match(text))


def parse_records(text: str) -> object:
    """Foundry's packs have a record on each line."""
    return (
        [parse_json(line) for line in text.splitlines() if line.strip()]
        if _LINES.match(text)
        else parse_json(text)
    )


def find_records(data: object, lairs: fivetools.Lairs, *, named: bool = True) -> list[Find]:
    """`lairs` gathers those of the whole import. A file that was not `named` may be about anything."""
    lairs.update(fivetools.lairs_of(as_table(data)))
    records = [record for record in _records(data, 0) if not foundry.is_folder(as_table(record))]
    if not named and not any(map(_may_fight, records)):
        records = []
    finds = [
        Find(_place(number, record), partial(_read, record, lairs), early=is_spell(as_table(record)))
        for number, record in enumerate(records, 1)
    ]
    for find, record in zip(list(finds), map(as_table, records), strict=True):
        if foundry.is_actor(record) and record.get("type") == "npc" and not record_reader(record):
            finds += [ready(find.place, spell) for spell in foundry.own_spells(record)]
    return finds


def _may_fight(record: object) -> bool:
    table = as_table(record)
    marks = ("StatBlock", "Combatants", "strPoints", "_copy", "extends", "fields")
    if record_reader(table) or sheet_reader(table) or is_spell(table):
        return True
    actor = foundry.is_actor(table) and table.get("type") == "npc"
    return isinstance(record, str) or actor or is_labelled(table) or any(key in table for key in marks)


def _place(number: int, record: object) -> str:
    name = as_table(record).get("name") or as_table(record).get("Name")
    return f"record {number} ({name[:60]})" if isinstance(name, str) and name else f"record {number}"


def _records(data: object, depth: int) -> Iterator[object]:
    """One record, a list of them, a table of them by name, a page of an API's answer, or a whole export."""
    table = as_table(data)
    if depth > MAX_DEPTH:
        yield data
    elif isinstance(data, list):
        # Fantasy Statblocks keeps each creature in a pair, after its name.
        paired = depth and len(data) == 2 and isinstance(data[0], str) and isinstance(data[1], dict)
        for item in data[1:] if paired else data:
            yield from _records(item, depth + 1)
    elif exported := [value for key, value in table.items() if improved_initiative.is_exported(key)]:
        yield from exported
    elif foundry.is_actor(table) or _may_fight(table):
        yield data
    elif keys := [key for key in _LISTS if isinstance(table.get(key), list)]:
        for key in keys:
            yield from _records(table[key], depth + 1)
    elif inner := list(_within(table, depth)):
        yield from inner
    elif (depth and not isinstance(data, str)) or _may_fight(data) or not table.keys().isdisjoint(_OWN_KEYS):
        yield from [data] if not isinstance(data, str) or is_json(data) else []


def _within(table: Table, depth: int) -> Iterator[object]:
    """Creatures under keys of the author's own. One without a name has its key's."""
    for key, value in table.items() if depth < 4 else ():
        for item in value if isinstance(value, list) else [value]:
            if is_labelled(item):
                named = by_label(item).keys() & OWN_NAMES
                yield item if named else {"name": table.get("name", as_name(key)), **item}
            elif isinstance(item, dict):
                yield from _within(item, depth + 1)


def _read(written: object, lairs: fivetools.Lairs) -> list[Found]:
    # Older exports of Improved Initiative hold each record as a string of JSON.
    record = as_table(parse_json(written) if isinstance(written, str) and is_json(written) else written)
    record = _from_database(record) if "fields" in record else record
    if read_pathfinder := record_reader(record):
        return read_pathfinder()
    if read_sheet := sheet_reader(record):
        return [read_sheet()]
    if is_spell(record):
        return [spell_records.read_spell(record)]
    if foundry.is_actor(record):
        return [foundry.read_actor(record)]
    if "strPoints" in record:
        return [tetra_cube.read_monster(record)]
    read = _read_monster(record, lairs)
    filled = (without_placeholders(own) if isinstance(own, StatBlock) else own for own in read)
    return [own for found in filled for own in audited(found, prose_in(record))]


def _read_monster(record: Table, lairs: fivetools.Lairs) -> list[Found]:
    def has(*keys: str) -> bool:
        return any(key in record for key in keys)

    if has("StatBlock", "Combatants") or "Value" in as_table(record.get("HP")) | as_table(record.get("AC")):
        return [improved_initiative.read_record(record)]
    if has("resistances_and_immunities", "skill_bonuses", "challenge_rating_text"):
        return [labelled.with_other_keys(open5e.read_v2(record), record)]
    armours = tables_in(record.get("armor_class")) if isinstance(record.get("armor_class"), list) else []
    if any("type" in own for own in armours) or (has("strength") and has("proficiencies", "hit_points_roll")):
        return [labelled.with_other_keys(five_e_bits.read_monster(record), record)]
    if (
        has("strength")
        and has("armor_class", "hit_points")
        and has("slug", "strength_save", "legendary_desc")
        and all("desc" in action for action in tables_in(record.get("actions")))
    ):
        return [labelled.with_other_keys(open5e.read_v1(record), record)]
    if (
        has("skillsaves", "extends")
        or isinstance(record.get("monster"), str)
        or (isinstance(record.get("stats"), list) and has("ac", "hp"))
    ):
        return list(fantasy_statblocks.read_fields(record))
    if fivetools.is_monster(record):
        found = fivetools.read_monster(record, lairs)
        return [labelled.with_other_keys(found, record) if isinstance(found, StatBlock) else found]
    block = labelled.read_labelled(record)
    if block.ac is None and block.hp is None:
        if has("layout") and not block.actions:  # the plugin's store lists notes that have no figures yet
            return [Remark(f"{block.name[:60]} has no figures, and was passed over", urgent=False)]
        keys = ", ".join(key[:20] for key in list(record)[:5]) or "none"
        raise Refused(
            f"This record has no armor class and no hit points, so it is not a stat block. Its keys: {keys}."
        )
    return [block]


def _from_database(record: Table) -> Table:
    """Open5e's own data files wrap each record, and hold its lists as strings of JSON."""
    return {
        key.removesuffix("_json"): parse_json(value)
        if key.endswith("_json") and isinstance(value, str) and value
        else value
        for key, value in as_table(record["fields"]).items()
    }
