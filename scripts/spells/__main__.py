"""Build tracker/data/spells, checking every spell against the printed text.

It writes nothing while a difference from the text is neither mended nor excused in corrections.toml.
"""

import sys
from pathlib import Path

import msgspec

from scripts.spells import sources
from scripts.spells.clauses import Classed, Ruling, classed, rulings_of, shares
from scripts.spells.entries import copied, entry_faults, entry_of, printed_runs, wording_of
from scripts.spells.limits import dropped_limits
from scripts.spells.proofs import faults
from scripts.spells.recipes import recipes_of
from scripts.spells.unfolding import spell_of
from scripts.srd import build_arguments
from tracker.config.folders import DATA
from tracker.files.atomic import write_atomically
from tracker.formats.rule_sets import load_rules
from tracker.library.spell_entries import ENTRIES, SpellEntry
from tracker.library.spellbook import Spell
from tracker.text import folded

HERE = Path(__file__).parent


class Corrections(msgspec.Struct, forbid_unknown_fields=True):
    misprints: dict[str, dict[str, str]] = {}  # spell -> as printed -> as meant
    schools: dict[str, str] = {}
    excused: dict[str, dict[str, str]] = {}  # spell -> fault -> why it is none


def build(library: str, printed: dict[str, sources.Printed]) -> tuple[list[Spell], list[str]]:
    """The edition's spells, and what is wrong with them."""
    recipes, twice = recipes_of(library)
    problems = [f"{name}: written twice" for name in twice]
    problems += [f"{key}: no such spell" for key in recipes.keys() - map(folded, printed)]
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
        spells.append(spell_of(source, recipes.get(folded(name)), library))
        found = {*faults(source, spells[-1], conditions), *dropped_limits(source, spells[-1].action)}
        problems += [f"{name}: {fault}" for fault in sorted(found - excused.get(name, {}).keys())]
        problems += [f"{name}: needless excuse, {fault}" for fault in excused.get(name, {}).keys() - found]
    return spells, problems


def main() -> None:
    given = build_arguments("spells", __doc__).parse_args()
    editions = {"srd-5.1": sources.srd_5_1(given.wheels), "srd-5.2": sources.srd_5_2(given.text)}
    runs = printed_runs(spell for printed in editions.values() for spell in printed.values())
    built = {library: build(library, printed) for library, printed in editions.items()}
    problems = [f"{library} {problem}" for library, (_, found) in built.items() for problem in found]
    entries: dict[str, list[SpellEntry]] = {library: [] for library in editions}
    classes: dict[str, dict[str, Classed]] = {library: {} for library in editions}
    for library, printed in editions.items():
        wording, rulings = wording_of(library), rulings_of(library)
        for spell in built[library][0]:
            name, source = spell.action.name, printed[spell.action.name]
            clauses = classes[library][name] = classed(
                source, spell.action, rulings.get(folded(name), Ruling())
            )
            entries[library].append(entry := entry_of(source, wording, clauses.left))
            found = (*clauses.faults, *entry_faults(source, entry), *copied(entry.text, runs))
            problems += [f"{library} {name}: {fault}" for fault in found]
    if problems:
        sys.exit("\n".join(problems))
    for library, (spells, _) in built.items():
        for folder, records in ((DATA / "spells", spells), (ENTRIES, entries[library])):
            lines = (msgspec.json.encode(record) + b"\n" for record in records)
            write_atomically(folder / f"{library}.jsonl", b"".join(lines))
        print(shares(library, classes[library]))


if __name__ == "__main__":
    main()
