"""`tracker export`: write up a fight."""

from pathlib import Path

import click

from tracker.errors import Refused


@click.command("export")
@click.argument("journal", required=False)
@click.option(
    "--format",
    "kind",
    type=click.Choice(["md", "html", "csv", "json"], case_sensitive=False),
    help="Without it, what the name after -o ends in, or else md.",
)
@click.option("--players", is_flag=True, help="Only what the players saw.")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write to this file, not to stdout.")
@click.option("--force", is_flag=True, help="Replace that file even if it is not a recap.")
def command(journal: str | None, kind: str | None, players: bool, output: Path | None, force: bool) -> None:
    """Write a recap of a fight: Markdown, a web page, a row for each roll, or JSON.

    JOURNAL is a fight's title or its journal. Without it, the fight is the one that was played last.
    """
    from tracker.cli import complain
    from tracker.journal.file import Journal
    from tracker.journal.recordings import find_journal
    from tracker.wording.recap.export import NotARecap, recap_content, write_recap

    read = Journal.read(find_journal(journal))
    for notice in read.notices:
        complain(notice)
    if output is None or output == Path("-"):
        click.echo(recap_content(read.timeline, kind or "md", players=players), nl=False)
        return
    try:
        write_recap(read.timeline, output, kind, players=players, force=force)
    except NotARecap as refusal:
        raise Refused(f"{refusal} Name another file, or add --force to replace it.") from refusal
