"""For each moment, the creatures about whom some trigger may be listening.

Play asks every time. A forecast emits millions of events, so it keeps an `Audience` and skips the rest.
"""

from collections.abc import Container, Iterable, Mapping
from typing import get_args

from tracker.model.base import MAX_CREATURES
from tracker.model.element import Moment, Restriction, Trigger
from tracker.model.state import Expiry, State
from tracker.rules.elements.index import Index

_ANYONE = range(2 * MAX_CREATURES + 2)  # each may have a lair

# Beside the moments:
EXPIRY = "expiry"  # the places in the order at which something may end
COVER = "cover"  # whoever may be out of reach

EVERYTHING: Mapping[str, Container[int]] = dict.fromkeys((*get_args(Moment), EXPIRY, COVER), _ANYONE)


class Audience:
    """It holds for any number of fights from one state. It must `admit` each index that a creature gets."""

    def __init__(self) -> None:
        self.heard: dict[str, Container[int]] = {moment: set() for moment in EVERYTHING}

    def begin(self, state: State) -> None:
        """Another fight starts from this state."""
        self.heard[EXPIRY] = set()
        for who in state.creatures.values():
            for effect in who.effects:
                self.expect(effect.expiries)
            if who.concentration_ends:
                self.expect((who.concentration_ends,))

    def expect(self, expiries: Iterable[Expiry]) -> None:
        if isinstance(places := self.heard[EXPIRY], set):
            for expiry in expiries:
                places.add(expiry.place or 0)

    def admit(self, who: int, index: Index) -> None:
        for borne in index.restrictions:
            if isinstance(rule := borne.element, Restriction) and "being_targeted" in rule.forbids:
                self.heard[COVER] = _ANYONE
        for moment, triggers in index.triggers.items():
            for borne in triggers:
                subjects, trigger = self.heard[moment], borne.element
                if not (isinstance(subjects, set) and isinstance(trigger, Trigger)):
                    break
                if trigger.whose == "self":
                    subjects.add(who)
                elif trigger.whose == "source":
                    subjects.add(borne.effect.source or 0 if borne.effect else 0)
                else:
                    self.heard[moment] = _ANYONE
