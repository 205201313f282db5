"""The statistics and the chart of hit points, over any view."""

from typing import TYPE_CHECKING

from tracker.analysis.statistics import statistics
from tracker.journal.timeline import Timeline
from tracker.ui.prompts.pager import Pager
from tracker.ui.view import View
from tracker.wording.statistics import statistics_lines

if TYPE_CHECKING:
    from tracker.ui.fight.view import FightView
    from tracker.ui.replay.view import ReplayView


def _show(view: View, title: str, timeline: Timeline, depth: int | None = None) -> None:
    figures, ascii_only = statistics(timeline, depth), view.tracker.painter.ascii_only
    view.open(Pager(title, lambda width: statistics_lines(figures, width, ascii_only=ascii_only), widest=116))


def show_live_statistics(view: "FightView") -> None:
    _show(view, "Statistics", view.session.timeline)


def show_statistics(view: "ReplayView") -> None:
    _show(view, "Statistics of the whole fight", view.reel.timeline)


def show_statistics_so_far(view: "ReplayView") -> None:
    _show(view, f"Statistics as far as entry {view.reel.at:,}", view.reel.timeline, view.reel.depth)
