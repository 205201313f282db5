"""Real dice, as the GM types them."""

import re

from tracker.dice import Total, Typed
from tracker.grammar.words import Words
from tracker.model.base import MAX_STAT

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
