"""Ids and labels for creatures that join."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.model.state import Combatant, State
from tracker.rules.labels import Labeller, is_personal


class Returning(NamedTuple):
    """Those who joined in entries that a correction resolves again. Later entries name them by their ids."""

    expected: Sequence[Combatant] = ()  # in this entry
    everyone: Sequence[Combatant] = ()


NOBODY_RETURNS = Returning()


class Newcomers:
    def __init__(self, state: State, returning: Returning) -> None:
        known = [*state.creatures.values(), *returning.everyone]
        self._labeller = Labeller((who.label, who.name, is_personal(who.side)) for who in known)
        self._last_id = max((who.id for who in known), default=0)
        self._expected: dict[str, list[Combatant]] = {}  # by name, the first to come last
        for who in reversed(returning.expected):
            if who.id not in state.creatures:
                self._expected.setdefault(who.name, []).append(who)

    def identity(self, name: str, label_from: str, personal: bool) -> tuple[int, str]:
        """Its id and its label."""
        if expected := self._expected.get(name):
            who = expected.pop()
            return who.id, who.label
        self._last_id += 1
        return self._last_id, self._labeller.label(label_from, personal)
