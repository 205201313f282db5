"""Telling wounds and cures from hit points that a rule or the GM simply set, as a knockout or a rest does."""

from tracker.model.events import DamageTaken, Healed


def is_damage(event: DamageTaken) -> bool:
    """Damage belongs to a step of its command, which its key begins with."""
    return not event.key.startswith("/")


def is_healing(event: Healed) -> bool:
    """Healing that is blocked has a cause and no amount."""
    return event.source is not None or not event.cause or not event.amount
