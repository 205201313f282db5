"""`tracker repair`: save what can be saved of a damaged journal."""

from pathlib import Path

import click

from tracker.errors import as_argument
from tracker.text import printable


@click.command("repair")
@click.argument("journal")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A new file [NAME-repaired.jsonl, beside JOURNAL].",
)
@click.option("--rules", metavar="R", help="The fight's rule set, if its header is damaged.")
def command(journal: str, output: Path | None, rules: str | None) -> None:
    """Copy all that can be saved of a damaged journal, and say what was lost."""
    from tracker.formats.rule_sets import load_rules
    from tracker.journal.recordings import find_journal
    from tracker.journal.repair import repair

    repaired = repair(find_journal(journal), output, load_rules(rules) if rules else None)
    for sentence in (*repaired.report, f"To go on: tracker play {as_argument(repaired.path)}"):
        click.echo(printable(sentence))
