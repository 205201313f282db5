"""A line of text in spans, each with a role that a theme, a terminal or a page can colour."""

from collections.abc import Iterable
from typing import Literal, cast

from tracker.text import printable

Role = Literal[
    "plain",
    "dim",  # arithmetic, reminders
    "strong",  # totals, names of actions
    "heading",
    "party",  # a label or a name, by side; allies count as the party
    "foe",
    "good",  # a hit, a success, healing
    "bad",  # a miss, a failure
    "damage",
    "critical",
    "death",
    "effect",
    "warning",
]

Span = tuple[str, Role]
Line = tuple[Span, ...]


def line(*pieces: str | Span | Iterable[Span]) -> Line:
    """Join pieces into a line. Every line is made here, so that no control character gets into one."""
    spans: list[Span] = []
    for piece in pieces:
        match piece:
            case str():
                spans.append((piece, "plain"))
            case (str(text), role):
                spans.append((text, cast(Role, role)))
            case _:
                spans.extend(piece)
    return tuple((printable(text), role) for text, role in spans if text)


def plain(spans: Line) -> str:
    return "".join(text for text, _ in spans)
