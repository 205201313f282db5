"""`tracker replay`: step through a fight, or print its log."""

import sys
from collections.abc import Iterator

import click
from click.shell_completion import CompletionItem

from tracker.analysis.playback import Reel
from tracker.cli import complain, completions, has_terminal
from tracker.journal.file import Journal
from tracker.journal.recordings import find_journal, recorded_samples
from tracker.text import printable
from tracker.wording.lines import plain
from tracker.wording.replay import reel_lines


def _complete(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    return completions(typed, recorded_samples() if typed else ())


@click.command("replay")
@click.argument("journal", required=False, shell_complete=_complete)
@click.option("--undone", is_flag=True, help="Also show what was undone, or replaced by an amendment.")
@click.option("--plain", "as_text", is_flag=True, help="Print the log, as happens without a terminal.")
@click.option("--low-bandwidth", is_flag=True, help="Send as little to the terminal as possible.")
def command(journal: str | None, undone: bool, as_text: bool, low_bandwidth: bool) -> None:
    """Step, scrub and play back a fight (a title, a journal or a sample's name; else the latest)."""
    read = Journal.read(find_journal(journal))
    if has_terminal() and not as_text:
        from tracker.ui.app import TrackerApp
        from tracker.ui.screens.replay.screen import ReplayScreen

        sys.exit(TrackerApp(lambda: ReplayScreen(read, undone=undone), low_bandwidth=low_bandwidth).launch())
    for notice in read.notices:
        complain(notice)
    sys.stdout.writelines(f"{text}\n" for text in _log(Reel(read.timeline, undone=undone)))
    sys.stdout.flush()


def _log(reel: Reel) -> Iterator[str]:
    from tracker.rules.turns.victory import winner
    from tracker.wording.roster import roster_lines
    from tracker.wording.turn import summary_lines

    header = reel.timeline.header
    yield from map(printable, (f"{header.title} ({header.rules.name})", *header.notes.splitlines()))
    if header.start.creatures:
        # Before the fight, the roster's first line only says how to begin it.
        yield from map(plain, roster_lines(header.rules, header.start)[not header.start.round :])
    for entry in reel.entries:
        yield from map(plain, reel_lines(reel, entry))
    if reel.end.ended or winner(reel.end):
        yield from map(plain, summary_lines(header.rules, reel.end))
