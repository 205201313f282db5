"""`tracker export`: write up a fight."""

from pathlib import Path

import click

from tracker.errors import Refused


@click.command("export")
@click.argument("journals", metavar="[JOURNAL]...", nargs=-1)
@click.option("--evening", is_flag=True, help="With the fights that led up to it, and that followed.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(["md", "html", "csv", "json"], case_sensitive=False),
    help="Without it, what the name after -o ends in, or else md.",
)
@click.option("--players", is_flag=True, help="Only what the players saw.")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write to this file, not to stdout.")
@click.option("--force", is_flag=True, help="Replace that file even if it is not a recap.")
def command(
    journals: tuple[str, ...],
    evening: bool,
    kind: str | None,
    players: bool,
    output: Path | None,
    force: bool,
) -> None:
    """Write a recap of a fight: Markdown, a web page, a row for each roll, or JSON.

    JOURNAL is a fight's title or its journal. Without it, the fight is the one that was played last.
    Several make one recap.
    """
    from tracker.cli import complain
    from tracker.journal.evening import evening_until, last_of_the_evening
    from tracker.journal.file import Journal
    from tracker.journal.recordings import find_journal
    from tracker.wording.recap.export import NotARecap, recap_content, write_recap

    read = [Journal.read(find_journal(name)) for name in journals or (None,)]
    if evening:
        linked = (fight for journal in read for fight in evening_until(last_of_the_evening(journal)))
        read = list({fight.path.resolve(): fight for fight in linked}.values())
    for notice in (notice for journal in read for notice in journal.notices):
        complain(notice)
    fights = [journal.timeline for journal in read]
    if output is None or output == Path("-"):
        click.echo(recap_content(fights, kind or "md", players=players), nl=False)
        return
    try:
        write_recap(fights, output, kind, players=players, force=force)
    except NotARecap as refusal:
        raise Refused(f"{refusal} Name another file, or add --force to replace it.") from refusal
