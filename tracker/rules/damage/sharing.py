"""Damage that one creature passes on to another stays what it was."""

from collections.abc import Mapping

from tracker.model.events import DamageTaken
from tracker.rules.context import Context

SHARED = "{shared}"


def as_it_came(fight: Context, sharer: int, amount: int) -> Mapping[str, int]:
    """The amount, split among the types of the sharer's last damage as they got through its defences."""
    events = reversed(fight.events)
    harms = next((event.harms for event in events if type(event) is DamageTaken and event.who == sharer), ())
    weights = {harm.type: harm.amount for harm in harms if harm.amount}
    # Of a single point the sharer kept nothing, so only the roll says what it was.
    weights = weights or {harm.type: 1 for harm in harms if harm.rolled and "immune" not in harm.changes}
    whole, so_far, amounts = sum(weights.values()), 0, {}
    for kind, weight in weights.items():
        amounts[kind] = amount * (so_far + weight) // whole - amount * so_far // whole
        so_far += weight
    return {kind: part for kind, part in amounts.items() if part} or {"": amount}
