"""The figures that each monster's source prints, by which an import knows it for ours."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from scripts.bestiary.corrections import corrected, corrections
from scripts.bestiary.sources import block_5_1
from scripts.srd import table_5_1
from tracker.files.atomic import write_atomically
from tracker.importers.bundled import FINGERPRINTS, fingerprint
from tracker.importers.statblock import StatBlock
from tracker.text import folded


def write_fingerprints(libraries: dict[str, list[StatBlock]], wheels: Path) -> None:
    """A copy of a shapechanger may give the armor class and speed of any of its forms."""
    forms = [block_5_1(row) for row in table_5_1(wheels, "monsters") if "," in row["name"]]
    prints = {}
    for library, blocks in libraries.items():
        copies = {block.name: [block] for block in blocks}
        for form in forms if library == "srd-5.1" else ():
            own = copies.get(form.name.partition(",")[0], [])
            own += [replace(block, ac=form.ac, speed=form.speed) for block in own[:1]]
        prints[library] = {
            folded(block.name): fingerprint(block, copies.get(block.name, []))
            for block in corrected(blocks, corrections(library))
        }
    content = msgspec.json.encode(prints, order="deterministic")
    write_atomically(FINGERPRINTS, content.replace(b'"figures"', b'\n"figures"') + b"\n")  # a line for each
