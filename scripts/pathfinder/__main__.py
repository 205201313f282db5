"""Build tracker/data/bestiary/pf2e.jsonl from creatures.txt, which is read as a pasted stat block is."""

from pathlib import Path

import msgspec

from tracker.config.folders import DATA
from tracker.files.atomic import write_atomically
from tracker.importers import read_import

TARGET = DATA / "bestiary" / "pf2e.jsonl"


def built() -> bytes:
    found = read_import(Path(__file__).with_name("creatures.txt").read_text("utf-8"), source="pf2e")
    if problems := [*found.failures, *(note for note in found.notes if note.urgent)]:
        raise ValueError(problems)
    creatures = sorted(found.creatures, key=lambda creature: creature.name)
    return b"".join(msgspec.json.encode(creature) + b"\n" for creature in creatures)


if __name__ == "__main__":
    write_atomically(TARGET, built())
