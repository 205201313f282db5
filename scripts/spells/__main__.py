"""Build tracker/data/spells, checking every spell against the printed text.

It writes nothing while a difference from the text is neither mended nor excused in corrections.toml.
"""

import sys
from pathlib import Path

import msgspec

from scripts.spells import sources
from scripts.spells.entries import copied, entry_faults, entry_of, printed_runs, wording_of
from scripts.spells.proofs import faults
from scripts.spells.recipes import Recipe, spell_of
from scripts.srd import build_arguments
from tracker.config.folders import DATA
from tracker.files.atomic import write_atomically
from tracker.formats.rule_sets import load_rules
from tracker.library.spell_entries import ENTRIES
from tracker.library.spells import Spell
from tracker.text import folded

HERE = Path(__file__).parent


class Corrections(msgspec.Struct, forbid_unknown_fields=True):
    misprints: dict[str, dict[str, str]] = {}  # spell -> as printed -> as meant
    schools: dict[str, str] = {}
    excused: dict[str, dict[str, str]] = {}  # spell -> fault -> why it is none


def _recipes(name: str) -> dict[str, Recipe]:
    table = msgspec.toml.decode((HERE / f"{name}.toml").read_bytes(), type=dict[str, Recipe])
    return {folded(key): recipe for key, recipe in table.items()}


def build(library: str, printed: dict[str, sources.Printed]) -> tuple[list[Spell], list[str]]:
    """The edition's spells, and what is wrong with them."""
    shared, own = _recipes("both"), _recipes(library)
    problems = [f"{key}: written twice" for key in shared.keys() & own.keys()]
    problems += [f"{key}: no such spell" for key in (shared | own).keys() - map(folded, printed)]
    every = msgspec.toml.decode((HERE / "corrections.toml").read_bytes(), type=dict[str, Corrections])
    misprints, excused = every[library].misprints, every["both"].excused.copy()
    for name, excuses in every[library].excused.items():
        excused[name] = excused.get(name, {}) | excuses
    conditions = set(load_rules(library).conditions)
    spells = []
    for name, source in sorted(printed.items()):
        for wrong, right in misprints.get(name, {}).items():
            source = source._replace(text=source.text.replace(wrong, right))
        source = source._replace(school=every[library].schools.get(name, source.school))
        spells.append(spell_of(source, (shared | own).get(folded(name)), library))
        found = set(faults(source, spells[-1], conditions))
        problems += [f"{name}: {fault}" for fault in sorted(found - excused.get(name, {}).keys())]
        problems += [f"{name}: needless excuse, {each}" for each in excused.get(name, {}).keys() - found]
    return spells, problems


def main() -> None:
    given = build_arguments("spells", __doc__).parse_args()
    editions = {"srd-5.1": sources.srd_5_1(given.wheels), "srd-5.2": sources.srd_5_2(given.text)}
    runs = printed_runs(spell for printed in editions.values() for spell in printed.values())
    built = {library: build(library, printed) for library, printed in editions.items()}
    entries = {
        library: [entry_of(source, wording) for _, source in sorted(editions[library].items())]
        for library, wording in zip(editions, map(wording_of, editions), strict=True)
    }
    problems = [f"{library} {problem}" for library, (_, found) in built.items() for problem in found]
    for library, printed in editions.items():
        for entry in entries[library]:
            found = (*entry_faults(printed[entry.name], entry), *copied(entry.text, runs))
            problems += [f"{library} {entry.name}: {fault}" for fault in found]
    if problems:
        sys.exit("\n".join(problems))
    for library, (spells, _) in built.items():
        for folder, records in ((DATA / "spells", spells), (ENTRIES, entries[library])):
            lines = (msgspec.json.encode(record) + b"\n" for record in records)
            write_atomically(folder / f"{library}.jsonl", b"".join(lines))
        print(f"{library}: {len(spells)} spells")


if __name__ == "__main__":
    main()
