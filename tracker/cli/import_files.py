"""`tracker import`: add other tools' creatures, encounters and parties to the user's own."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import click

from tracker.cli import complain
from tracker.text import printable

T = TypeVar("T")


@click.command("import")
@click.argument(
    "files", nargs=-1, required=True, metavar="FILE...", type=click.Path(readable=False, path_type=Path)
)
@click.option("--replace", is_flag=True, help="Write over what you have of the same name.")
@click.option("--rules", metavar="NAME", default="d20", show_default=True, help="For encounters and parties.")
@click.option("--all-notes", is_flag=True, help="List every name and note, uncut.")
def command(files: tuple[Path, ...], replace: bool, rules: str, all_notes: bool) -> None:
    """Import stat blocks, encounters and parties.

    Takes text copied from a PDF or a web page, Homebrewery and GM Binder Markdown, Obsidian notes, JSON from
    5etools, Open5e, 5e-bits and Improved Initiative, a party as CSV, or a folder of them.
    """
    from tracker.formats.rule_sets import load_rules
    from tracker.importers import read_files, store_import, summary

    haul = read_files(files, load_rules(rules), _with_progress)
    stored = store_import(haul, replace=replace)
    for failure in (*haul.failures, *stored.failures):
        complain(printable(str(failure)))
    click.echo("\n".join(summary(haul, stored, in_full=all_notes)))
    if stored.left_alone:
        click.echo("Add --replace to write over yours.")
    if haul.failures or stored.failures:
        raise SystemExit(1)


def _with_progress(records: Sequence[T]) -> Iterator[T]:
    hidden = len(records) < 2 or not sys.stderr.isatty()
    with click.progressbar(records, label="Reading", file=sys.stderr, hidden=hidden) as bar:
        yield from bar
