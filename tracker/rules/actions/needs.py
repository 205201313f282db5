"""What an action asks of its user and its target. The GM may take it regardless."""

from collections.abc import Iterable

from tracker.model.action import Action
from tracker.model.predicate import When
from tracker.rules.elements.predicate import holds
from tracker.rules.elements.situation import Situation


def unmet(action: Action, situations: Iterable[Situation]) -> When:
    """Those of its `needs` that fail in any of the situations."""
    each = list(situations)
    return tuple(need for need in action.needs if not all(holds((need,), one) for one in each))
