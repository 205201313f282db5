"""The bundled spells in words. They are kept apart from what runs, so that casting never reads them."""

from functools import cache

import msgspec

from tracker.config.folders import DATA
from tracker.files.documents import read_bytes
from tracker.library.catalogue import bundled_libraries, numbered_lines
from tracker.model.base import Record

ENTRIES = DATA / "spells" / "entries"


class SpellEntry(Record):
    name: str
    time: str
    range: str
    components: str
    duration: str
    text: str
    left: str = ""  # what bears on a fight and is neither run nor offered


@cache
def spell_entries(library: str) -> dict[str, SpellEntry]:
    """By name. The GM's own spells have none."""
    if library not in bundled_libraries("spells"):
        return {}
    decode = msgspec.json.Decoder(SpellEntry).decode
    entries = (decode(line) for _, line in numbered_lines(read_bytes(ENTRIES / f"{library}.jsonl")))
    return {entry.name: entry for entry in entries}
