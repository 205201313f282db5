"""Ids and labels for creatures that join."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tracker.model.state import Combatant, State
from tracker.rules.labels import Labeller, is_personal


class Returning(NamedTuple):
    """Those who joined in entries that a correction resolves again. Later entries name them by their ids."""

    expected: Sequence[Combatant] = ()  # in this entry
    everyone: Sequence[Combatant] = ()
    waves: Mapping[int, int] = {}  # of those who came from the reserves, who are expected in any entry


NOBODY_RETURNS = Returning()


class Newcomers:
    def __init__(self, state: State, returning: Returning) -> None:
        known = [*state.creatures.values(), *returning.everyone]
        self._labeller = Labeller((who.label, who.name, is_personal(who.side)) for who in known)
        self._last_id = max((who.id for who in known), default=0)
        self._expected: dict[tuple[str, int | None], list[Combatant]] = {}  # the first to come is last
        waves = returning.waves
        direct = [who for who in returning.expected if who.id not in waves]
        for who in reversed([*direct, *(who for who in returning.everyone if who.id in waves)]):
            if who.id not in state.creatures:
                self._expected.setdefault((who.name, waves.get(who.id)), []).append(who)

    def identity(
        self, name: str, label_from: str, personal: bool, wave: int | None = None
    ) -> tuple[int, str]:
        """A newcomer's id and label."""
        if expected := self._expected.get((name, wave)):
            who = expected.pop()
            return who.id, who.label
        self._last_id += 1
        return self._last_id, self._labeller.label(label_from, personal)
