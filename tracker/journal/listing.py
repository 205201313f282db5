"""The user's folder of fights: naming a new journal, and listing those that are there."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from tracker.config.folders import user_data
from tracker.files.folders import listed_files
from tracker.journal.codec import BOM, has_seal, is_whole, looks_like_header
from tracker.text import folded

SUFFIX = ".jsonl"
_REPAIRED = "-repaired"


class _Rules(msgspec.Struct):
    name: str


class _Progress(msgspec.Struct):
    round: int = 0
    finished: bool = False
    title: str = ""  # if the fight has been given a new one


class _Opening(msgspec.Struct):
    title: str
    rules: _Rules
    start: _Progress
    encounter: str = ""


class SavedFight(msgspec.Struct, frozen=True):
    path: Path
    title: str
    rules: str
    encounter: str
    round: int
    finished: bool
    changed: float  # seconds since the epoch
    damaged: bool = False  # in its first or last line. Only `Journal.read` finds damage between them
    junk: bool = False  # it has no trace of a journal, so there is nothing to resume or repair


def slug_of(title: str) -> str:
    return re.sub("[^a-z0-9]+", "-", folded(title)).strip("-")[:40] or "fight"


def new_journal_path(title: str) -> Path:
    """A name of its own for a new fight, even if another terminal starts the same one this second."""
    return user_data("fights") / f"{time.strftime('%Y-%m-%d')}-{slug_of(title)}-{os.urandom(3).hex()}{SUFFIX}"


def repaired_path(journal: Path) -> Path:
    return journal.with_name(f"{journal.stem}{_REPAIRED}{SUFFIX}")


def is_journal(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return path.suffix.lower() == SUFFIX or looks_like_header(file.read(200))
    return False


def saved_fights(folder: str = "fights") -> list[SavedFight]:
    """The latest first, with each repaired copy in place of its original. Only their ends are read."""
    summaries = map(_summary, listed_files(user_data(folder), SUFFIX))
    found = {fight.path: fight for fight in summaries if fight}

    def is_replaced(fight: SavedFight) -> bool:
        copy = found.get(repaired_path(fight.path))
        return copy is not None and copy.changed >= fight.changed

    return sorted(
        (fight for fight in found.values() if not is_replaced(fight)), key=lambda fight: -fight.changed
    )


def unfinished_fight(encounter: str | None = None) -> SavedFight | None:
    """The latest unfinished fight, or the latest that was opened from this encounter."""
    going = (fight for fight in saved_fights() if not (fight.finished or fight.junk))
    return next((fight for fight in going if encounter in (None, fight.encounter)), None)


def is_damaged_at_an_end(path: Path) -> bool:
    fight = _summary(path)
    return fight is not None and fight.damaged


def _summary(path: Path) -> SavedFight | None:
    """Nothing for an empty file. A damaged one is listed, so that opening it says what is wrong."""
    try:
        changed = path.stat().st_mtime
        with path.open("rb") as file:
            first = file.readline().removeprefix(BOM).strip()
            last, ends_well = _last_whole_line(file)
    except (OSError, MemoryError):
        return None
    if not (first or last):
        return None
    opening = _Opening(path.stem, _Rules(""), _Progress())
    with suppress(msgspec.DecodeError, ValueError, RecursionError):
        opening = msgspec.json.decode(first, type=_Opening)
    progress = opening.start
    with suppress(msgspec.DecodeError, ValueError, RecursionError):
        progress = msgspec.json.decode(last, type=_Progress)
    return SavedFight(
        path=path,
        title=progress.title or opening.title,
        rules=opening.rules.name,
        encounter=opening.encounter,
        round=progress.round,
        finished=progress.finished,
        changed=changed,
        damaged=not (is_whole(first) and ends_well),
        junk=not (last or looks_like_header(first) or has_seal(first)),
    )


def _last_whole_line(file: BinaryIO) -> tuple[bytes, bool]:
    """The line, if there is one, and whether only blank lines follow it."""
    start, end, span = file.tell(), file.seek(0, os.SEEK_END), 4096
    while True:
        at = file.seek(max(start, end - span))
        lines = list(filter(None, map(bytes.strip, file.read().splitlines())))
        whole = next(filter(is_whole, reversed(lines)), b"")
        if whole or at == start:
            return whole, not lines or lines[-1] == whole
        span *= 8
