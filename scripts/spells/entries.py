"""Each spell's entry for look-up, and the check that its words are our own."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from scripts.spells.recipes import in_edition
from scripts.spells.sources import Printed
from tracker.library.spell_entries import SpellEntry
from tracker.text import folded

LONGEST_SHARED_RUN = 7  # words. Lists of damage types or of creature types reach this
_KEPT_WORDS = ("corners", "difficult terrain", "obscured")  # rules of the map, which only the entry can give


class Wording(msgspec.Struct, forbid_unknown_fields=True):
    texts: dict[str, str]
    materials: dict[str, str]


def wording_of(library: str) -> Wording:
    """By folded name, in this edition's words."""
    written = msgspec.toml.decode((Path(__file__).parent / "entries.toml").read_bytes(), type=Wording)

    def own(table: dict[str, str]) -> dict[str, str]:
        return {folded(name): in_edition(text, library) for name, text in table.items()}

    return Wording(own(written.texts), own(written.materials))


def entry_of(printed: Printed, wording: Wording, left: str = "") -> SpellEntry:
    key = folded(printed.name)
    material = wording.materials.get(key)
    time = re.sub(r"^1 (?=\w*\s?(re)?action)|, which .*", "", printed.casting_time.lower())
    duration = re.sub(r"^(concentration,? )?up to ", "", printed.duration.lower())
    return SpellEntry(
        printed.name,
        time=time + " or ritual" * (printed.ritual and "ritual" not in time),
        range=printed.range.lower().replace(" feet", " ft."),
        components=", ".join(printed.components) + (f" ({material})" if material else ""),
        duration=f"concentration, up to {duration}" if printed.concentration else duration,
        text=wording.texts.get(key, ""),
        left=left,
    )


def _runs(text: str) -> Iterator[str]:
    words = re.findall(r"[a-z0-9']+", text.lower())
    for start in range(len(words) - LONGEST_SHARED_RUN):
        yield " ".join(words[start : start + LONGEST_SHARED_RUN + 1])


def printed_runs(spells: Iterable[Printed]) -> set[str]:
    return {run for printed in spells for run in _runs(printed.text)}


def copied(text: str, runs: set[str]) -> list[str]:
    return [f'copied "{run}"' for run in _runs(text) if run in runs][:1]


def entry_faults(printed: Printed, entry: SpellEntry) -> Iterator[str]:
    """Dice and saves that only one of the two has, and a costly component that goes unnamed."""
    if not entry.text:
        yield "no entry"
    if re.search(r"[\[\]|]|\.\.", entry.text):
        yield "stray punctuation in the entry"
    theirs = re.sub(r"\(\d+d\d+\)", "", printed.text)  # a cantrip's later dice
    for dice in set(re.findall(r"\b\d+d\d+\b", theirs)):
        if not re.search(rf"\b(1|{dice.partition('d')[0]})?d{dice.partition('d')[2]}\b", entry.text):
            yield f"{dice} not in the entry"
    for ability in set(re.findall(r"(?:makes?|succeeds? on) an? (\w{3})\w+ saving throw", theirs.lower())):
        if ability in "str dex con int wis cha" and not re.search(rf"\b{ability}\b", entry.text.lower()):
            yield f"{ability} save not in the entry"
    for word in _KEPT_WORDS:
        if word in theirs.lower() and word not in entry.text.lower():
            yield f'"{word}" not in the entry'
    if re.search(r"\bgp\b|consume", printed.material.lower()) and "(" not in entry.components:
        yield "material not in the entry"
