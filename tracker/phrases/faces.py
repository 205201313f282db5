"""Real dice, as the GM types them."""

import re

from tracker.dice import Expression, RandomDice, TableDice, Total, Typed
from tracker.errors import Refused
from tracker.model.base import MAX_STAT
from tracker.phrases.words import Words

_TOTAL = re.compile(r"=(-?[0-9]{1,7})")


def take_faces(words: Words) -> tuple[Typed, ...]:
    """Faces as they fell, `=17` for an announced total, and `?` for a die that the tracker rolls."""
    typed: list[Typed] = []
    while not words.done or not typed:
        if total := _TOTAL.fullmatch(words.peek()):
            words.take()
            typed.append(Total(min(max(int(total[1]), -MAX_STAT), MAX_STAT)))
        elif words.accept("?"):
            typed.append(None)
        elif not words.accept(","):
            typed.append(words.number("a die's face"))
    return tuple(typed)


def read_answer(text: str, expression: Expression) -> tuple[Typed, ...]:
    """The answer to a request for real dice. Nothing has the tracker roll them.

    One number is a face if one die is asked for and has that face, and otherwise the total.
    """
    if not text.strip():
        return ()
    typed = take_faces(Words(text))
    first, *others = expression.pools
    if len(typed) == 1 and isinstance(number := typed[0], int):
        fits = 1 <= number <= first.sides
        if fits and first.sides == 20 and first.count == 2 and first.options:
            raise Refused(f"Give both d20s, or the total as ={number}.")
        if others or first.count > 1 or not fits:
            return (Total(number),)
    trial = TableDice(RandomDice(0), typed)
    trial.roll(expression, "", None)
    if trial.unused:
        raise Refused(f"That is more faces than {expression.text} has dice.")
    return typed
