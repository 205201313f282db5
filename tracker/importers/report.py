"""What an import tells the GM when it ends."""

from textwrap import shorten

from tracker.importers.result import ImportResult
from tracker.importers.store import Stored
from tracker.text import printable

_MOST_NAMES = 12
_MOST_NOTES = 20
_NOTE_WIDTH = 100


def summary(haul: ImportResult, stored: Stored, *, in_full: bool = False) -> list[str]:
    """Harmless lines on what was stored, what stayed a note and what was left alone. Failures are apart."""

    def listed(names: list[str]) -> str:
        more = 0 if in_full else max(len(names) - _MOST_NAMES, 0)
        return ", ".join(names[: len(names) - more]) + (f" and {more:,} more." if more else ".")

    lines = [
        f"Imported {len(names):,} {one if len(names) == 1 else many}: {listed(names)}"
        for names, one, many in (
            (stored.creatures, "creature", "creatures"),
            (stored.parties, "party", "parties"),
            (stored.encounters, "encounter", "encounters"),
        )
        if names
    ] or ["Nothing was imported."]
    kept = set(stored.left_alone)
    if notes := [each for each in haul.notes if each.owner not in kept]:
        shown = notes if in_full else notes[:_MOST_NOTES]
        lines.append(f"Left as {'a note' if len(notes) == 1 else f'notes ({len(notes):,})'}:")
        for owner, text in shown:
            line = f"{owner}, {text}"
            lines.append(f"  {line if in_full else shorten(line, _NOTE_WIDTH, placeholder='…')}")
        if len(notes) > len(shown):
            lines.append(f"  and {len(notes) - len(shown):,} more, which --all-notes lists.")
    if stored.left_alone:
        lines.append(f"Not imported, because you have another of that name: {listed(stored.left_alone)}")
    return [printable(line) for line in lines]
