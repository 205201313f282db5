"""Writing all that can be saved of a damaged journal to a new file, and saying what was lost."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tracker.config.folders import bundled, user_data
from tracker.errors import BadFile, Refused
from tracker.files.atomic import write_atomically
from tracker.files.documents import read_bytes
from tracker.journal import codec
from tracker.journal.file import MAX_JOURNAL, content_of, entries_in, unused_path
from tracker.journal.listing import repaired_path
from tracker.journal.lost_header import recover_header, with_creatures
from tracker.journal.rebuilding import Rebuilding, Survivor
from tracker.journal.salvage import Piece, pieces_of
from tracker.model.entry import VERSION, Entry, Header
from tracker.model.events import CreatureJoined
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant

_MOST_NAMED = 12  # lines or creatures in one sentence
_SHORTEST_LINE = 20  # bytes. Fewer than this between two whole lines were never a record


class Repair(Struct, frozen=True):
    """`report` is sentences for the GM. They name hidden creatures, so they are not for the players."""

    path: Path
    report: tuple[str, ...]
    kept: int  # entries, with those that were undone
    lost: int  # entries that are known to be missing. The end of the file may have held more
    complete: bool  # nothing was lost, and nothing is in doubt


class _Reading:
    """The pieces of a file, sorted into its header, the records that survive and what is unreadable."""

    def __init__(self, path: Path) -> None:
        self.header: Header | None = None
        self.header_remains = b""
        self.survivors: list[Survivor] = []
        self.mended: list[int] = []
        self.repeated: list[int] = []
        self.unreadable: list[Piece] = []
        self.tail: list[Piece] = []  # unreadable, with no survivor after it
        self.other_fight = 0  # the line at which one starts
        self.whole_bytes = 0
        for piece in pieces_of(read_bytes(path, MAX_JOURNAL)):
            if piece.whole and codec.is_header(piece.content):
                header = codec.decode_header(path, piece.content)
                if self.header not in (None, header):
                    self.other_fight = piece.line
                    break
                self.repeated += [piece.line] * (self.header is not None)
                self.header = header
            elif not (piece.whole and self._survives(piece)):
                self.tail.append(piece)
            self.mended += [piece.line] * piece.mended
        if not self.survivors:
            self._set_header_apart()

    def _survives(self, piece: Piece) -> bool:
        try:
            record = codec.decode_record(piece.content)
        except codec.Damaged:
            return False
        if not self.survivors:
            self._set_header_apart()
        self.survivors.append(Survivor(piece.line, record, b"\n".join(part.content for part in self.tail)))
        self.unreadable += self.tail
        self.tail = []
        self.whole_bytes += len(piece.content) + 1
        return True

    def _set_header_apart(self) -> None:
        while self.header is None and self.tail and not codec.starts_record(self.tail[0].content):
            self.header_remains += self.tail.pop(0).content


def repair(journal: Path, output: Path | None = None, rules: RuleSet | None = None) -> Repair:
    """Write the fight to `output`, or beside the journal. No file is ever changed or replaced.

    `rules` are used only if the header is damaged.
    """
    if output is not None and os.path.lexists(output):
        raise Refused(f"{output} is there already, and a repair replaces nothing. Name a new file.")
    reading = _Reading(journal)
    header = reading.header
    entries = [survivor.record for survivor in reading.survivors if isinstance(survivor.record, Entry)]
    losses: list[str] = []
    stand_ins: list[Combatant] = []
    if header is None:
        codec.refuse_if_newer(journal, reading.header_remains)
        if not entries and not codec.looks_like_header(reading.header_remains):
            raise BadFile(journal, "nothing of a fight's journal can be found in it. Nothing was written.")
        header, losses, stand_ins = recover_header(journal, reading.header_remains, entries, rules)
    header = replace(header, version=VERSION)
    rebuilt = Rebuilding(header, reading.survivors)
    if owed := rebuilt.owed:
        needed = [event.combatant.id for event in owed.get(0, []) if isinstance(event, CreatureJoined)]
        start, more = with_creatures(header.start, header.start.creatures, max(needed, default=0), entries)
        stand_ins += more
        rebuilt = Rebuilding(replace(header, start=start), reading.survivors, owed)
    if output is None:
        is_sample = journal.resolve().is_relative_to(bundled("sample_encounters"))
        output = unused_path(repaired_path(user_data("fights") / journal.name if is_sample else journal))
    write_atomically(output, content_of(rebuilt.timeline))

    losses += [*_losses(reading, rebuilt), *_doubts(rebuilt, stand_ins)]
    lost = sum(len(gap.ids) for gap in rebuilt.gaps)
    kept = len(rebuilt.timeline.entries) - lost
    report = (
        f"Saved {_entries(kept)} of {header.title} in {output}. The original has not been changed.",
        *_mends(reading, rebuilt),
        *(losses or ["Nothing was lost."]),
    )
    return Repair(path=output, report=report, kept=kept, lost=lost, complete=not losses)


def _mends(reading: _Reading, rebuilt: Rebuilding) -> Iterator[str]:
    if reading.mended:
        yield f"Mended exactly, by the checksum: {_lines(reading.mended)}."
    if repeated := reading.repeated + rebuilt.repeated:
        yield f"Left out as a copy of an earlier line: {_lines(repeated)}."
    if rebuilt.misplaced:
        yield f"Put back in order: {_lines(rebuilt.misplaced)}."


def _losses(reading: _Reading, rebuilt: Rebuilding) -> Iterator[str]:
    if unreadable := [piece for piece in reading.unreadable if len(piece.content) >= _SHORTEST_LINE]:
        size = sum(len(piece.content) for piece in unreadable)
        yield f"Could not be read: {size:,} bytes, at {_lines(piece.line for piece in unreadable)}."
    for gap in rebuilt.gaps:
        ids = f"number {gap.ids[0]}" if len(gap.ids) == 1 else f"numbers {gap.ids[0]} to {gap.ids[-1]}"
        when = f"in round {gap.round}" if gap.round else "before the first round"
        yield f"Lost: {_entries(len(gap.ids))} ({ids}) before line {gap.before_line}, {when}."
    if rebuilt.gaps:
        yield "A note in the log marks each lost entry. Check hit points and conditions against the table."
    if rebuilt.missing_moves:
        yield f"Lost: an undo or a redo before {_lines(rebuilt.missing_moves)}."
    if rebuilt.left_out:
        yield f"Lost: {_lines(rebuilt.left_out)}, which does not follow from the rest."
    if rebuilt.trimmed:
        yield f"Lost: the part of {_lines(rebuilt.trimmed)} that rested on what is missing."
    tail = b"\n".join(piece.content for piece in reading.tail)
    if len(tail) >= _SHORTEST_LINE or tail.startswith((b"{", b"\0")):
        held = entries_in(tail, reading.whole_bytes, len(reading.survivors))
        yield f"Lost: the end of the file, from line {reading.tail[0].line}: {held}."
    if reading.other_fight:
        yield f"Left out: another fight, from line {reading.other_fight} on. It needs a file of its own."


def _doubts(rebuilt: Rebuilding, opening_stand_ins: Sequence[Combatant]) -> Iterator[str]:
    if rebuilt.legible:
        labels = _some(combatant.label for combatant in rebuilt.legible)
        yield f"Read from a damaged line, so check their figures and their places in the order: {labels}."
    if stand_ins := [*opening_stand_ins, *rebuilt.stand_ins]:
        yield (
            f"Stand-ins for creatures whose arrival was lost: {_some(who.label for who in stand_ins)}. "
            "Each is a hidden foe with what later entries show. Check its figures and side, and reveal it."
        )
    if rebuilt.reordered:
        yield "Part of the initiative order was worked out from the turns that were taken. Check it."


def _entries(count: int) -> str:
    return "1 entry" if count == 1 else f"{count:,} entries"


def _lines(numbers: Iterable[int]) -> str:
    distinct = sorted(set(numbers))
    return f"{'line' if len(distinct) == 1 else 'lines'} {_some(map(str, distinct))}"


def _some(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = len(distinct) - _MOST_NAMED
    return ", ".join(distinct[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
