"""Build tracker/data/bestiary/dodge.jsonl from creatures.toml."""

from pathlib import Path

import msgspec

from tracker.config.folders import DATA
from tracker.files.atomic import write_atomically
from tracker.library.load import open_encounter

TARGET = DATA / "bestiary" / "dodge.jsonl"


def built() -> bytes:
    recruits = open_encounter(Path(__file__).with_name("creatures.toml")).recruits
    creatures = sorted((recruit.creature for recruit in recruits), key=lambda creature: creature.name)
    return b"".join(
        msgspec.json.encode(msgspec.structs.replace(c, source="dodge")) + b"\n" for c in creatures
    )


if __name__ == "__main__":
    write_atomically(TARGET, built())
