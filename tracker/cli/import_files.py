"""`tracker import`: add other tools' creatures, encounters and parties to the user's own."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import click

from tracker.cli import complain
from tracker.text import printable

T = TypeVar("T")


def _encoding(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    try:
        "a".encode(name or "utf-8")
    except (LookupError, ValueError) as error:
        raise click.BadParameter("it is not an encoding. Try utf-8, cp1252, cp1250 or mac-roman.") from error
    return name


@click.command("import")
@click.argument(
    "files", nargs=-1, required=True, metavar="FILE...", type=click.Path(readable=False, path_type=Path)
)
@click.option("--party", metavar="NAME", help="Add the characters to this saved party, or update them there.")
@click.option("--replace", is_flag=True, help="Write over what you have of the same name.")
@click.option("--rules", metavar="NAME", default="d20", show_default=True, help="For encounters and parties.")
@click.option("--encoding", metavar="NAME", callback=_encoding, help="Of text files, such as mac-roman.")
@click.option("--all-notes", is_flag=True, help="List every name and note, uncut.")
def command(
    files: tuple[Path, ...],
    party: str | None,
    replace: bool,
    rules: str,
    encoding: str | None,
    all_notes: bool,
) -> None:
    """Import stat blocks, characters, encounters and parties.

    Takes a PDF, copied text, Markdown, Obsidian notes, the files of 5etools, Open5e, 5e-bits, Foundry,
    Tetra-cube, Fight Club and Improved Initiative, a party as CSV, or a folder of them. A character may come
    from D&D Beyond (PDF or JSON), Wizards' fillable sheet, Foundry or Roll20. Pathfinder's come from Foundry,
    Pathbuilder or copied text.
    """
    from tracker.formats.rule_sets import load_rules
    from tracker.importers import read_files, store_import, summary

    haul = read_files(files, load_rules(rules), _with_progress, encoding=encoding, spells_alone=True)
    stored = store_import(haul, replace=replace, party=party or "")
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
