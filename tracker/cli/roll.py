"""`tracker roll`."""

import click

from tracker.dice import RandomDice, TableDice, Typed, explain, parse


@click.command("roll", context_settings={"ignore_unknown_options": True})
@click.argument("expression", nargs=-1, required=True)
@click.option("--seed", type=int, help="Roll the same dice every time.")
def command(expression: tuple[str, ...], seed: int | None) -> None:
    """Roll dice, such as 2d6+3 or 4d6kh3. End with `rolled 4 2` to add up real ones."""
    notation, rolled, faces = " ".join(expression).lower().partition("rolled")
    typed: tuple[Typed, ...] = ()
    if rolled:
        from tracker.grammar.faces import take_faces
        from tracker.grammar.words import Words

        typed = take_faces(Words(faces))
    roll = TableDice(RandomDice(seed), typed).roll(parse(notation.strip()), "", None)
    click.echo(f"{explain(roll)} = {roll.total}")
