"""`when`: the one predicate that elements and steps share. `rules/facts.py` has its words."""

from msgspec import field

from tracker.model.base import Record


class Combination(Record):
    """Holds if each part that is given holds."""

    all: "When" = ()
    any: "When" = ()
    none: "When" = field(default=(), name="not")


When = tuple[str | Combination, ...]
"""Clauses that must all hold: facts such as `bloodied` or `not other prone`, and comparisons such as
`damage >= 25`."""
