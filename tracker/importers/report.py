"""What an import tells the GM when it ends."""

from textwrap import shorten

from tracker.importers.characters.check_line import check_line, check_lines
from tracker.importers.characters.convert import ImportedCharacter
from tracker.importers.result import ImportResult, Left
from tracker.importers.store import Stored
from tracker.text import printable

_MOST_NAMES = 12
_MOST_DOUBTS = 40
_MOST_NOTES = 10
_NOTE_WIDTH = 100
_PROVISO_WIDTH = 300


def summary(haul: ImportResult, stored: Stored, *, in_full: bool = False) -> list[str]:
    """Harmless lines on what was stored, needs checking, stayed a note or was left alone."""

    def listed(names: list[str]) -> str:
        more = 0 if in_full else max(len(names) - _MOST_NAMES, 0)
        return ", ".join(names[: len(names) - more]) + (f" and {more:,} more." if more else ".")

    lines = [
        f"Imported {len(names):,} {one if len(names) == 1 else many}: {listed(names)}"
        for names, one, many in (
            (stored.creatures, "creature", "creatures"),
            (stored.characters, "character", "characters"),
            (stored.spells, "spell", "spells"),
            (stored.parties, "party", "parties"),
            (stored.encounters, "encounter", "encounters"),
        )
        if names
    ]
    if stored.worded:
        lines.append(
            f"Bundled already, so ours runs and the lookup shows your wording: {listed(stored.worded)}"
        )
    lines = [*lines, *stored.party_news] or ["Nothing was imported."]
    kept = set(stored.left_alone)
    for game in dict.fromkeys(rules.name for rules in haul.games.values()):
        lines.append(f"{'It is' if len(haul.games) == 1 else 'They are'} in the library of the {game} rules.")
    for place, rules in haul.games.items():
        if (creature := haul.creatures[place]).character:
            figures = check_line(rules, ImportedCharacter(creature, creature.type.title(), None, [], []))
            lines.append(f"Check against the sheet: {figures}")
    notes = [note for note in haul.notes if note.owner not in kept]
    doubts, partly = [note for note in notes if note.urgent], [note for note in notes if note.partly]
    others = [note for note in notes if not (note.urgent or note.partly)]
    if doubts:
        lines.append(f"Check {'this' if len(doubts) == 1 else f'these ({len(doubts):,})'}:")
        lines += _listed(doubts, None if in_full else _MOST_DOUBTS, None)
    if partly:
        lines.append(
            f"Check what is left to you in these, which run{f' ({len(partly):,})' * (len(partly) > 1)}:"
        )
        lines += _listed(partly, *((None, None) if in_full else (_MOST_DOUBTS, _PROVISO_WIDTH)))
    if others:
        lines.append(f"Left as {'a note' if len(others) == 1 else f'notes ({len(others):,})'}:")
        lines += _listed(others, *((None, None) if in_full else (_MOST_NOTES, _NOTE_WIDTH)))
    if stored.left_alone:
        lines.append(f"Not imported, because you have another of that name: {listed(stored.left_alone)}")
    if haul.rules and (characters := [own for own in haul.characters if own.creature.name not in kept]):
        lines += check_lines(haul.rules, characters, listed)
    return [printable(line) for line in lines]


def _listed(notes: list[Left], most: int | None, width: int | None) -> list[str]:
    texts = [f"{note.owner}, {note.text}" for note in notes[:most]]
    lines = [f"  {shorten(text, width, placeholder='…') if width else text}" for text in texts]
    more = len(notes) - len(lines)
    return lines + ([f"  and {more:,} more, which --all-notes lists."] if more else [])
