"""`tracker watch`: the players' screen, or their log as lines."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING

import click

from tracker.cli import complain, has_terminal
from tracker.errors import Refused

if TYPE_CHECKING:
    from tracker.ui.screens.watch.following import Follower
    from tracker.wording.lines import Line


@click.command("watch")
@click.argument("journal", required=False, type=click.Path(path_type=Path))
@click.option("--plain", is_flag=True, help="Print the public log line by line, and keep following it.")
@click.option("--low-bandwidth", is_flag=True, help="Send as little to the terminal as possible.")
@click.option("--remote", is_flag=True, hidden=True)  # for `tracker serve`: the viewer is not the GM
def command(journal: Path | None, plain: bool, low_bandwidth: bool, remote: bool) -> None:
    """Show the players' screen, live and read-only. Without JOURNAL, for the latest unfinished fight."""
    from tracker.journal.file import Journal
    from tracker.journal.listing import is_damaged_at_an_end
    from tracker.ui.screens.watch.following import Follower

    is_live = plain or has_terminal() or sys.stdout.isatty()
    follower = Follower(journal or latest_journal(), goes_on=is_live)
    if follower.trouble and not remote:
        raise follower.trouble
    if not remote and is_damaged_at_an_end(follower.path):
        for notice in Journal.read(follower.path).notices:
            complain(notice)
    if has_terminal() and not plain:
        from tracker.ui.launch import run_watch

        sys.exit(run_watch(follower, remote=remote, low_bandwidth=low_bandwidth))
    _print(follower.log)
    if is_live:
        with suppress(KeyboardInterrupt):
            _follow(follower, remote)


def latest_journal() -> Path:
    from tracker.journal.listing import unfinished_fight

    found = unfinished_fight()
    if found is None:
        raise Refused("There is no unfinished fight. Name a journal, or begin one with: tracker play")
    return found.path


def _print(lines: "list[Line]") -> None:
    from tracker.wording.lines import plain

    click.echo("".join(f"{plain(line)}\n" for line in lines), nl=False)


def _follow(follower: "Follower", remote: bool) -> None:
    from tracker.ui.screens.watch.following import POLL

    left = Event()
    if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        Thread(target=_wait_for_leaving, args=(left,), daemon=True).start()
    printed, path = list(follower.log), follower.path
    while not left.wait(POLL):
        if not follower.poll():
            continue
        if follower.trouble:
            click.echo("Waiting for the GM…") if remote else complain(follower.trouble)
            continue
        if path != follower.path:
            printed, path = [], follower.path
            click.echo("The next fight.")
        log = follower.log
        shared = min(len(printed), len(log))
        kept = next((at for at in range(shared) if printed[at] != log[at]), shared)
        if count := len(printed) - kept:
            click.echo(f"Taken back: the last {'line' if count == 1 else f'{count} lines'}.")
        _print(log[kept:])
        printed[kept:] = log[kept:]


def _wait_for_leaving(left: Event) -> None:
    """Until q, Ctrl+C or Ctrl+D, or the terminal goes away."""
    with suppress(OSError):
        while (typed := os.read(0, 1024)) and not set(typed) & set(b"q\x03\x04"):
            pass
    left.set()
