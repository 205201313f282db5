"""Build tracker/data/bestiary/srd-5.1.jsonl and srd-5.2.jsonl, and print how much of them runs by itself."""

import sys
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from scripts.bestiary import crosscheck, sources
from scripts.bestiary.assembly import Monster, assembled
from scripts.bestiary.classification import TARGET, Shares
from scripts.bestiary.corrections import corrected, corrections
from scripts.bestiary.coverage import copied, lost_figures
from scripts.bestiary.entries import Entries
from scripts.bestiary.fingerprints import write_fingerprints
from scripts.srd import build_arguments
from tracker.config.folders import DATA
from tracker.errors import Misfit
from tracker.files.atomic import write_atomically
from tracker.formats.rule_sets import load_rules
from tracker.importers.statblock import StatBlock, read_stat_block
from tracker.model.creature import Creature
from tracker.rules.validation import check_creature


def read_library(library: str, blocks: list[StatBlock], entries: Entries) -> list[Monster]:
    monsters = []
    blocks = sorted(corrected(blocks, corrections(library)), key=lambda block: block.name)
    # Twice, because one monster may summon another as its entries leave it.
    others = {block.name: read_stat_block(block, keep_text=False).creature for block in blocks}
    for _ in range(2):
        monsters = [assembled(library, block, entries, others) for block in blocks]
        others = {block.name: replace(creature, forms=()) for block, creature, _ in monsters}
    return monsters


def misfits(library: str, creature: Creature) -> Iterator[str]:
    try:
        check_creature(load_rules(library), creature)
    except Misfit as misfit:
        yield f"{creature.name}, {misfit.place}: {misfit}"


def main() -> int:
    parser = build_arguments("bestiary", __doc__)
    parser.add_argument("--differences", action="store_true", help="list where the packages' fields disagree")
    given = parser.parse_args()
    old_rows, new_rows = sources.rows_5_1(given.wheels), sources.rows_5_2(given.wheels)
    editions = {
        "srd-5.1": ([sources.block_5_1(row) for row in old_rows.values()], old_rows, crosscheck.against_5_1),
        "srd-5.2": (sources.blocks_5_2(given.text), new_rows, crosscheck.against_5_2),
    }
    entries, faults, built = Entries(), list[str](), {}
    for library, (blocks, rows, against) in editions.items():
        monsters = read_library(library, blocks, entries)
        built[library] = [
            replace(
                creature,
                languages=sources.languages_of(block, rows.get(block.name)),
                traits=creature.traits + sources.gear_of(block),
            )
            for block, creature, _ in monsters
        ]
        shares = Shares([passage for monster in monsters for passage in monster.passages])
        print(f"{library}: {len(monsters)} monsters", shares.report(), sep="\n")
        found = [fault for passage in shares.passages for fault in passage.faults()]
        for monster in monsters:
            found += [
                *misfits(library, monster.creature),
                *lost_figures(monster),
                *copied(monster.block, monster.creature),
            ]
            found += crosscheck.odd_saves(monster.creature) if library == "srd-5.2" else ()
        found += ["too few entries run or are offered"] if shares.share < TARGET else []
        faults += [f"{library}: {fault}" for fault in found]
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
    faults += entries.unused()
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
