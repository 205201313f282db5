"""The statistics and the chart of hit points."""

from tracker.analysis.statistics import statistics
from tracker.journal.timeline import Timeline
from tracker.ui.dialogs.reader import Reader
from tracker.wording.statistics import statistics_lines


def statistics_reader(
    title: str, timeline: Timeline, depth: int | None = None, *, ascii_only: bool
) -> Reader:
    figures = statistics(timeline, depth)
    return Reader(title, lambda width: statistics_lines(figures, width, ascii_only=ascii_only), widest=116)
