"""`tracker odds`."""

import shutil

import click

from tracker.dice import parse


@click.command("odds", context_settings={"ignore_unknown_options": True})
@click.argument("expression", nargs=-1, required=True)
def command(expression: tuple[str, ...]) -> None:
    """Draw the exact distribution of dice, such as 8d6 or 4d6kh3."""
    from tracker.analysis.odds.distributions import WITHIN_A_WAIT, chances_of
    from tracker.wording.charts import distribution_lines
    from tracker.wording.lines import plain

    dice = parse(" ".join(expression))
    width = min(shutil.get_terminal_size().columns, 100)
    for line in distribution_lines(dice.text, chances_of(dice, limit=WITHIN_A_WAIT), width):
        click.echo(plain(line))
