"""`tracker bestiary`: search the library of creatures and spells."""

import shutil
import sys
from collections.abc import Sequence

import click

from tracker.errors import Refused
from tracker.formats.rule_sets import DEFAULT_RULES, load_rules
from tracker.library.search import Match, search
from tracker.model.ruleset import RuleSet
from tracker.text import folded, printable
from tracker.wording.lines import Line
from tracker.wording.search_results import match_cells, match_columns, match_lines

_MOST_OTHERS = 8
_WIDEST = (34, 9, 24, 7, 7, 8)  # of each column; a longer cell pushes only its own row
_FIGURES = (3, 4)  # the columns that are set to the right


@click.command("bestiary")
@click.argument("query", nargs=-1)
@click.option("--rules", metavar="NAME", default=DEFAULT_RULES, show_default=True, help="Whose library.")
@click.option("--list", "as_list", is_flag=True, help="Show the table even if one match is exact.")
@click.option("--forget", metavar="NAME", help="Remove a creature that you imported.")
def command(query: tuple[str, ...], rules: str, as_list: bool, forget: str | None) -> None:
    """Search creatures and spells.

    QUERY holds any of a name, a type and a challenge rating: goblin, undead, dragon cr 5-10, spell level 3.
    """
    text = " ".join(query)
    if forget is not None:
        if query:
            raise click.UsageError("--forget takes one name. Put a name with spaces in quotes.")
        from tracker.library import user_library

        shelf = load_rules(rules).shelf

        click.echo(printable(f"Removed {user_library.forget(forget, shelf)} from your library."))
        return
    rule_set = load_rules(rules)
    matches = search(rule_set, text)
    if not matches:
        raise Refused(f'Nothing in the {rule_set.name} library matches "{text}".')
    if not as_list and (len(matches) == 1 or folded(matches[0].name) == folded(text)):
        _show(rule_set, *matches)
    else:
        click.echo("\n".join(_table(match_columns(rule_set), [match_cells(match) for match in matches])))


def _show(rules: RuleSet, match: Match, *others: Match) -> None:
    lines = [_styled(line) for line in match_lines(rules, match)]
    if others:
        more = f", and {len(others) - _MOST_OTHERS} more (--list)" * (len(others) > _MOST_OTHERS)
        lines += ["", printable(f"Also: {', '.join(other.name for other in others[:_MOST_OTHERS])}{more}.")]
    if sys.stdout.isatty():
        width = max(shutil.get_terminal_size().columns, 20)
        lines = [click.wrap_text(line, width, subsequent_indent="  ") for line in lines]
    click.echo("\n".join(lines))


def _styled(spans: Line) -> str:
    """Weight only, which suits any terminal's colours."""
    return "".join(
        click.style(text, bold=True) if role in ("heading", "strong") else text for text, role in spans
    )


def _table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    cells = [[printable(cell) for cell in row] for row in (columns, *rows)]
    widths = [min(max(_width(row[at]) for row in cells), most) for at, most in enumerate(_WIDEST)]

    def padded(at: int, cell: str) -> str:
        room = " " * (widths[at] - _width(cell))
        return room + cell if at in _FIGURES else cell + room

    used = [at for at in range(len(columns)) if any(row[at] for row in rows)]
    heading, *lines = ("  ".join(padded(at, row[at]) for at in used).rstrip() for row in cells)
    return [click.style(heading, bold=True), *lines]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
