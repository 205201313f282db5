"""The user's folder of fights: naming a new journal, and listing those that are there."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from tracker.config.folders import user_data
from tracker.journal.codec import is_whole, looks_like_header
from tracker.text import folded

SUFFIX = ".jsonl"


class _Rules(msgspec.Struct):
    name: str


class _Progress(msgspec.Struct):
    round: int = 0
    finished: bool = False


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


def new_journal_path(title: str) -> Path:
    """A name of its own for a new fight, even if another terminal starts the same one this second."""
    slug = re.sub("[^a-z0-9]+", "-", folded(title)).strip("-")[:40] or "fight"
    return user_data("fights") / f"{time.strftime('%Y-%m-%d')}-{slug}-{os.urandom(3).hex()}{SUFFIX}"


def is_journal(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return path.suffix.lower() == SUFFIX or looks_like_header(file.read(200))
    return False


def saved_fights() -> list[SavedFight]:
    """The latest first. Only each journal's first and last lines are read."""
    found = [_summary(path) for path in user_data("fights").glob(f"*{SUFFIX}")]
    return sorted((each for each in found if each), key=lambda each: -each.changed)


def unfinished_fight(encounter: str | None = None) -> SavedFight | None:
    """The latest unfinished fight, or the latest that was opened from this encounter."""
    return next(
        (each for each in saved_fights() if encounter in (None, each.encounter) and not each.finished), None
    )


def _summary(path: Path) -> SavedFight | None:
    try:
        changed = path.stat().st_mtime
        with path.open("rb") as file:
            first, last = file.readline(), _last_whole_line(file)
    except OSError:
        return None
    if not first:
        return None
    try:
        opening = msgspec.json.decode(first, type=_Opening)
        progress = msgspec.json.decode(last, type=_Progress) if last else opening.start
    except (msgspec.DecodeError, ValueError, RecursionError):  # listed, so that opening it says what is wrong
        return SavedFight(path, path.stem, "", "", 0, False, changed)
    return SavedFight(
        path, opening.title, opening.rules.name, opening.encounter, progress.round, progress.finished, changed
    )


def _last_whole_line(file: BinaryIO) -> bytes:
    start, end, span = file.tell(), file.seek(0, os.SEEK_END), 4096
    while True:
        at = file.seek(max(start, end - span))
        whole = [line for line in file.read().splitlines()[-2:] if is_whole(line)]
        if whole or at == start:
            return whole[-1] if whole else b""
        span *= 8
