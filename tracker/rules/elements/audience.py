"""For each moment, the creatures about whom some trigger may be listening.

Play asks every time. A forecast emits millions of events, so it keeps an `Audience` and skips the rest.
"""

from collections.abc import Container, Mapping
from typing import get_args

from tracker.model.base import MAX_CREATURES
from tracker.model.element import Moment, Trigger
from tracker.rules.elements.index import Index

_ANYONE = range(2 * MAX_CREATURES + 2)  # each may have a lair

Heard = Mapping[str, Container[int | None]]
EVERYTHING: Heard = dict.fromkeys(get_args(Moment), _ANYONE)


class Audience:
    """It only grows, so it holds for any number of fights. It must `admit` each index that a creature gets."""

    def __init__(self) -> None:
        self.heard: dict[str, Container[int | None]] = {moment: set() for moment in EVERYTHING}

    def admit(self, who: int, index: Index) -> None:
        for moment, triggers in index.triggers.items():
            for borne in triggers:
                subjects, trigger = self.heard[moment], borne.element
                if not (isinstance(subjects, set) and isinstance(trigger, Trigger)):
                    break
                if trigger.whose == "self":
                    subjects.add(who)
                elif trigger.whose == "source":
                    subjects.add(borne.effect and borne.effect.source)
                else:
                    self.heard[moment] = _ANYONE
