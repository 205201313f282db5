"""Fights that follow one another. The last entry of each points on, and the header of each points back."""

import os
from collections.abc import Callable
from pathlib import Path

from tracker.journal.file import Journal
from tracker.model.commands import GoOn


def link(source: Path, target: Path) -> str:
    """How one journal names another: in one folder by its name alone, so that they can move together."""
    source, target = (Path(os.path.realpath(path)) for path in (source, target))
    return target.name if source.parent == target.parent else str(target)


def _linked(journal: Journal, name: str) -> Path | None:
    path = Path(os.path.realpath(journal.path)).parent / name
    return path if name and path.is_file() else None


def next_journal(journal: Journal) -> Path | None:
    """Where the GM has gone on from this fight, unless that was undone or this fight was taken up again."""
    line = journal.timeline.line
    return _linked(journal, line[-1].command.journal) if line and isinstance(line[-1].command, GoOn) else None


def previous_journal(journal: Journal) -> Path | None:
    return _linked(journal, journal.timeline.header.follows)


def last_of_the_evening(journal: Journal) -> Journal:
    return _chain(journal, next_journal)[-1]


def evening_until(journal: Journal) -> list[Journal]:
    """The fights that led up to this one, the first first, and then this one."""
    return _chain(journal, previous_journal)[::-1]


def _chain(journal: Journal, step: Callable[[Journal], Path | None]) -> list[Journal]:
    chain, seen = [journal], {journal.path.resolve()}
    while (path := step(chain[-1])) and path.resolve() not in seen:  # files can be renamed into a circle
        seen.add(path.resolve())
        chain.append(Journal.read(path))
    return chain
