"""The `encounter` blocks of Obsidian's Initiative Tracker plugin."""

import re

from tracker.errors import Refused
from tracker.importers.found import Entry, Plan
from tracker.importers.values import as_list, as_number, as_table, as_text

_FRIENDLY = {"friend", "friendly", "ally"}
_COUNTED = re.compile(r"([0-9]{1,6}(?:d[0-9]{1,4}(?: ?[+-] ?[0-9]{1,4})?)?)(?:: ?| )(.+)", re.IGNORECASE)


def read_plan(written: object) -> Plan:
    fields = {key.lower(): value for key, value in as_table(written).items()}
    entries = [entry for listed in as_list(fields.get("creatures")) for entry in _entries(listed)]
    if not entries:
        raise Refused("An encounter needs a list of creatures.")
    party = as_text(fields.get("party"))
    return Plan(as_text(fields.get("name")), entries, f"For the party {party}." if party else "")


def _entries(written: object) -> list[Entry]:
    if isinstance(written, dict) and "creature" not in written:
        return [_entry(creature, count) for count, creature in written.items()]
    if isinstance(written, str) and (counted := _COUNTED.fullmatch(written)):
        return [_entry(counted[2], counted[1])]
    return [_entry(written, "1")] if written else []


def _entry(written: object, count: str) -> Entry:
    """`Goblin, 7, 15, 2`, the same as a list whose first item may be [creature, name], or a table."""
    if isinstance(written, dict):
        names = [written.get("creature"), written.get("name")]
        numbers = [written.get(key) for key in ("hp", "ac", "mod", "xp")]
        flags = {key for key, value in written.items() if as_text(value).lower() in ("true", "yes")}
    else:
        first, *rest = (written.split(",") if isinstance(written, str) else as_list(written)) or [""]
        flags = {as_text(detail).lower() for detail in rest} & {"hidden", *_FRIENDLY}
        numbers = [detail for detail in rest if as_text(detail).lower() not in flags]
        names = as_list(first)
        if isinstance(written, list) and numbers and len(names) == 1 and as_number(numbers[0]) is None:
            names = [*names, numbers.pop(0)]
    creature, name = [*map(as_text, names), "", ""][:2]
    hp, ac, initiative, xp = [*map(as_number, numbers), None, None, None, None][:4]
    return Entry(
        creature,
        number=count,
        name=name,
        hp=hp,
        ac=ac,
        initiative=initiative,
        xp=xp,
        hidden="hidden" in flags,
        ally=bool(flags & _FRIENDLY),
    )
