"""`tracker export`: write up a fight."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tracker.errors import NotStored, Refused

if TYPE_CHECKING:
    from tracker.wording.recap.model import Recap

_BY_SUFFIX = {".md": "md", ".markdown": "md", ".html": "html", ".htm": "html", ".csv": "csv", ".json": "json"}


@click.command("export")
@click.argument("journal")
@click.option(
    "--format",
    "kind",
    type=click.Choice(["md", "html", "csv", "json"], case_sensitive=False),
    help="Without it, what the name after -o ends in, or else md.",
)
@click.option("--players", is_flag=True, help="Only what the players saw.")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write to this file, not to stdout.")
def command(journal: str, kind: str | None, players: bool, output: Path | None) -> None:
    """Write a recap of a fight: Markdown, a web page, a row for each roll, or JSON."""
    from tracker.cli import complain
    from tracker.journal.file import Journal
    from tracker.journal.recordings import find_journal

    read = Journal.read(find_journal(journal))
    for notice in read.notices:
        complain(notice)
    if players:
        from tracker.wording.players.feed import PlayersFeed
        from tracker.wording.recap.public import players_recap

        feed = PlayersFeed(read.timeline)
        recap = players_recap(feed.view_at(0), feed.steps)
    else:
        from tracker.wording.recap.gm import gm_recap

        recap = gm_recap(read.timeline)
    content = _writer(kind or _BY_SUFFIX.get(output.suffix.lower() if output else "", "md"))(recap).encode()
    if output is None or output == Path("-"):
        click.echo(content, nl=False)
    else:
        _write(output, content)


def _writer(kind: str) -> "Callable[[Recap], str]":
    from tracker.wording.recap.data import as_csv, as_json
    from tracker.wording.recap.markdown import as_markdown
    from tracker.wording.recap.page import as_html

    return {"md": as_markdown, "html": as_html, "csv": as_csv, "json": as_json}[kind]


def _write(path: Path, content: bytes) -> None:
    from tracker.files.atomic import write_atomically
    from tracker.formats.rosters import SUFFIXES
    from tracker.journal.listing import is_journal

    try:
        if path.exists() and not path.is_file():  # a pipe or a device is written to, never replaced
            path.write_bytes(content)
            return
        if is_journal(path):
            raise Refused(f"{path} is a fight's journal, and a recap will not replace it. Name another file.")
        if path.suffix.lower() in SUFFIXES and path.exists() and not _is_recap(path):
            raise Refused(
                f"{path} may be an encounter or a party, and a recap will not replace it. Name another file."
            )
    except OSError as error:
        raise NotStored(f"{path}: could not be written: {error.strerror}.") from error
    write_atomically(path, content)


def _is_recap(path: Path) -> bool:
    from tracker.wording.recap.data import FORMAT

    with path.open("rb") as file:
        start = file.read(100)
    return not start or FORMAT.encode() in start
