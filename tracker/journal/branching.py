"""A new fight that goes on from some entry of another."""

import time

from msgspec.structs import replace

from tracker.journal.file import Journal
from tracker.journal.listing import new_journal_path
from tracker.journal.timeline import Timeline
from tracker.model.commands import GoOn, Retitle
from tracker.model.entry import VERSION, Entry


def branch(timeline: Timeline, entry_id: int, title: str) -> Journal:
    """Its log is the entries that led up to that one, without any that were undone, and its dice are new.

    Nothing is written until the journal's first `writing`.
    """
    leading: list[Entry] = []
    while entry_id:
        leading.append(timeline.entries[entry_id])
        entry_id = leading[-1].parent
    header = replace(
        timeline.header,
        version=VERSION,
        title=title,
        began=round(time.time(), 1),
        encounter="",
        seed=None,
        follows="",
    )
    journal = Journal(new_journal_path(title), header)
    kept = (entry for entry in reversed(leading) if not isinstance(entry.command, Retitle | GoOn))
    for parent, entry in enumerate(kept):
        journal.timeline.add(replace(entry, id=parent + 1, parent=parent, amends=None, rebuilt=(), title=""))
    return journal
