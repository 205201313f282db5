"""Build tracker/data/bestiary/srd-5.1.jsonl and srd-5.2.jsonl, and print how much of them runs by itself."""

import sys
from functools import partial

import msgspec
from msgspec.structs import replace

from scripts.bestiary import crosscheck, sources
from scripts.bestiary.corrections import corrected, corrections
from scripts.bestiary.coverage import copied, coverage
from scripts.bestiary.fingerprints import write_fingerprints
from scripts.bestiary.reminders import Reminders
from scripts.srd import build_arguments
from tracker.config.folders import DATA
from tracker.files.atomic import write_atomically
from tracker.formats.rule_sets import load_rules
from tracker.importers.statblock import StatBlock, read_stat_block
from tracker.model.creature import Creature
from tracker.rules.validation import check_creature


def read_library(
    library: str, blocks: list[StatBlock], reminders: Reminders
) -> list[tuple[StatBlock, Creature]]:
    rules, monsters = load_rules(library), []
    for block in sorted(corrected(blocks, corrections(library)), key=lambda each: each.name):
        reading = read_stat_block(block, keep_text=False, remind=partial(reminders.line, library, block.name))
        check_creature(rules, reading.creature)
        monsters.append((block, replace(reading.creature, source=library)))
    return monsters


def main() -> int:
    parser = build_arguments("bestiary", __doc__)
    parser.add_argument("--differences", action="store_true", help="list where the packages' fields disagree")
    given = parser.parse_args()
    old_rows, new_rows = sources.rows_5_1(given.wheels), sources.rows_5_2(given.wheels)
    editions = {
        "srd-5.1": ([sources.block_5_1(row) for row in old_rows.values()], old_rows, crosscheck.against_5_1),
        "srd-5.2": (sources.blocks_5_2(given.text), new_rows, crosscheck.against_5_2),
    }
    reminders, faults, built = Reminders(), [], {}
    for library, (blocks, rows, against) in editions.items():
        monsters = read_library(library, blocks, reminders)
        built[library] = [creature for _, creature in monsters]
        print(f"{library}: {len(monsters)} monsters")
        for tally in coverage(monsters):
            print(tally.report())
            faults += (
                [f"{library} is short of its target for {tally.what}"] if tally.share < tally.target else []
            )
        faults += [fault for each in monsters for fault in copied(*each)]
        differences = [
            f"    {creature.name}, {each}"
            for creature in built[library]
            for each in (
                against(creature, rows[creature.name]) if creature.name in rows else ["not in the package"]
            )
        ]
        print(
            f"  the package differs in {len(differences)} places", *differences * given.differences, sep="\n"
        )
    faults += reminders.faults()
    if faults:
        print(*faults, "Nothing was written.", sep="\n", file=sys.stderr)
        return 1
    for library, creatures in built.items():
        write_atomically(
            DATA / "bestiary" / f"{library}.jsonl", msgspec.json.Encoder().encode_lines(creatures)
        )
    write_fingerprints({library: blocks for library, (blocks, _, _) in editions.items()}, given.wheels)
    return 0


if __name__ == "__main__":
    sys.exit(main())
