"""The players' view of a crowd with secrets, and of many effects, against the same at a tenth of the size."""

import gc
import time
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from benchmarks.report import heading, row
from tracker.cli import COLLECT_AFTER
from tracker.commands import Scene, parse
from tracker.formats.rule_sets import load_rules
from tracker.journal.timeline import Timeline
from tracker.session import Session
from tracker.wording.players.feed import PlayersFeed

SMALL, LARGE = 100, 1_000
AT_MOST = 12


def _crowd(count: int, field: str = "") -> list[str]:
    return ["add Ana pc ac 15 hp 20 init 20", f"add {count} Grunt ac 9 hp 9 init 5 {field}", "start"]


CROWDS: dict[str, Callable[[int], list[str]]] = {
    "Hiding": lambda count: [*_crowd(count), "hide foes"],
    "Revealing": lambda count: [*_crowd(count, "hidden"), "reveal foes"],
    "Aliasing": lambda count: [*_crowd(count), "alias foes Stranger"],
}
ONE_BY_ONE: dict[str, Callable[[int], list[str]]] = {
    "Hiding, a command each": lambda count: [*_crowd(count), *(f"hide g{n + 1}" for n in range(count))],
    "Effects on one creature": lambda count: [
        *_crowd(1),
        *(f"effect ana Boon{number} +1 saves" for number in range(count)),
    ],
}


def _played(commands: list[str]) -> Timeline:
    session = Session.begin(load_rules("srd-5.2"), path=Path("unwritten.jsonl"), seed=1)
    session.journal.writing = nullcontext
    session.journal.append = session.timeline.add
    for command in commands:
        session.submit(parse(command, Scene.at_head(session.timeline)))
    return session.timeline


def _milliseconds(played: Timeline, work: Callable[[Timeline], object]) -> float:
    """The least CPU time of several runs, each on a timeline that has worked out no state yet."""
    times, usual = [], gc.get_threshold()
    gc.set_threshold(COLLECT_AFTER)  # as `watch` and `export` build the view
    for _ in range(7):
        timeline = Timeline(played.header)
        for record in played.records:
            timeline.add(record)
        gc.collect()
        began = time.process_time()
        work(timeline)
        times.append(time.process_time() - began)
    gc.set_threshold(*usual)
    return 1000 * min(times)


def measure() -> None:
    heading(f"The players' view of {LARGE:,}, against {SMALL}")
    for what, commands in (CROWDS | ONE_BY_ONE).items():
        fights = [_played(commands(count)) for count in (SMALL, LARGE)]
        small, large = (_milliseconds(fight, PlayersFeed) for fight in fights)
        replay_small, replay_large = (_milliseconds(fight, lambda fresh: fresh.state) for fight in fights)
        row(what, large, "ms", small, at_most=AT_MOST)
        row("  of which replaying the events", replay_large, "ms", replay_small)
        row("  and the view's own work", large - replay_large, "ms", small - replay_small)
