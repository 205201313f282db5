"""Finding the records in a JSON file, and which tool wrote each."""

import re
from collections.abc import Iterator
from functools import partial

from tracker.errors import Refused
from tracker.files.documents import parse_json
from tracker.files.schema import MAX_DEPTH
from tracker.importers.found import Find, Found
from tracker.importers.sources import fantasy_statblocks, five_e_bits, fivetools, improved_initiative, open5e
from tracker.importers.values import Table, as_table

_START = re.compile(r'\s*(?:\[\s*){0,3}(?:\{\s*["}]|\]\s*$)')
_LISTS = ("monster", "monsters", "results", "creatures", "data")


def is_json(text: str) -> bool:
    """Homebrewery's Markdown can begin with braces too, and a note with a link."""
    return bool(_START.match(text))


def find_records(text: str) -> list[Find]:
    data = parse_json(text)
    lairs = fivetools.lairs_of(as_table(data))
    return [
        Find(_place(number, record), partial(_read, record, lairs))
        for number, record in enumerate(_records(data, 0), 1)
    ]


def _place(number: int, record: object) -> str:
    name = as_table(record).get("name") or as_table(record).get("Name")
    return f"record {number} ({name[:60]})" if isinstance(name, str) and name else f"record {number}"


def _records(data: object, depth: int) -> Iterator[object]:
    """One record, a list of them, a page of an API's answer, or a whole export."""
    table = as_table(data)
    if depth > MAX_DEPTH:
        yield data
    elif isinstance(data, list):
        for each in data:
            yield from _records(each, depth + 1)
    elif exported := [value for key, value in table.items() if improved_initiative.is_exported(key)]:
        yield from exported
    elif key := next((key for key in _LISTS if isinstance(table.get(key), list)), None):
        yield from _records(table[key], depth + 1)
    elif depth or not table.keys().isdisjoint(("name", "Name", "HP", "hp", "hit_points")):
        yield data


def _read(written: object, lairs: dict[str, object]) -> list[Found]:
    # Older exports of Improved Initiative hold each record as a string of JSON.
    record = as_table(parse_json(written) if isinstance(written, str) and is_json(written) else written)
    record = _from_database(record) if "fields" in record else record

    def has(*keys: str) -> bool:
        return any(key in record for key in keys)

    if has("StatBlock", "Combatants", "HP", "AC"):
        return [improved_initiative.read_record(record)]
    if has("ability_scores", "resistances_and_immunities"):
        return [open5e.read_v2(record)]
    if has("proficiencies", "hit_points_roll") or isinstance(record.get("armor_class"), list):
        return [five_e_bits.read_monster(record)]
    if has("armor_class", "hit_points"):
        return [open5e.read_v1(record)]
    if has("stats", "skillsaves", "extends"):
        return list(fantasy_statblocks.read_fields(record))
    if has("ac", "hp", "_copy"):
        return [fivetools.read_monster(record, lairs)]
    raise Refused("This has no armor class and no hit points, so it is not a stat block.")


def _from_database(record: Table) -> Table:
    """Open5e's own data files wrap each record, and hold its lists as strings of JSON."""
    return {
        key.removesuffix("_json"): parse_json(value)
        if key.endswith("_json") and isinstance(value, str) and value
        else value
        for key, value in as_table(record["fields"]).items()
    }
