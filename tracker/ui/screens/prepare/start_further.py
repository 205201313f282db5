"""What a large start screen shows beside the preview."""

from collections.abc import Callable
from contextlib import suppress

from tracker.journal.file import Journal
from tracker.library.load import open_encounter
from tracker.ui.rows import Row, Topic, fit
from tracker.ui.screens.prepare.rosters import at_a_glance
from tracker.ui.screens.prepare.start_items import QUICK, Opening
from tracker.wording.log import entry_lines

_LAST_ENTRIES, _LAST_LINES = 24, 30
_TERM_COLUMNS = 13


def further_of(opening: Opening, first_steps: Callable[[], list[Topic]]) -> list[Row]:
    match opening.sort:
        case "draft" | "encounter" | "sample":
            encounter = open_encounter(opening.path)
            return [(("What they can do", "heading"),), *at_a_glance(encounter.rules, encounter.recruits)]
        case "unfinished" | "finished" | "recorded" | "deleted":
            return [(("What happened last", "heading"),), *_last_lines(opening)]
    rows: list[Row] = []
    for topic in first_steps():
        rows.append(((topic.heading, "heading"),))
        for term, about, *_ in topic.entries:
            rows += [(), (*fit(((term, "key"),), _TERM_COLUMNS), (about, "plain"))]
        rows += [(), ()]
    return rows


def _last_lines(opening: Opening) -> list[Row]:
    with suppress(OSError):
        if opening.path.stat().st_size <= QUICK:
            timeline = Journal.read(opening.path).timeline
            entries = timeline.line[-_LAST_ENTRIES:]
            lines = [row for entry in entries for row in entry_lines(timeline.rules, timeline.state, entry)]
            return [*lines[-_LAST_LINES:]]
    return [(("It is too long to read from here.", "dim"),)]
