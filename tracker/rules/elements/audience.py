"""What a forecast tells the core: whose triggers may be listening, and which offers to take.

Play asks about every moment, and leaves offers to the GM. A forecast has no GM and emits millions of events.
"""

from collections.abc import Callable, Container, Iterable, Mapping
from typing import Literal, get_args

from tracker.model.base import MAX_CREATURES
from tracker.model.element import Moment, Restriction, Trigger
from tracker.model.state import Expiry, State
from tracker.rules.elements.index import Borne, Index

_ANYONE = range(2 * MAX_CREATURES + 2)  # each may have a lair

# Beside the moments:
EXPIRY = "expiry"  # the places in the order at which something may end
COVER = "cover"  # whoever may be out of reach

EVERYTHING: Mapping[str, Container[int]] = dict.fromkeys((*get_args(Moment), EXPIRY, COVER), _ANYONE)

Verdict = Literal["never", "at once", "after the roll"]


class Audience:
    """It holds for any number of fights from one state. It must `admit` each index that a creature gets."""

    def __init__(self, verdict_on: Callable[[Borne], Verdict]) -> None:
        self.verdict_on = verdict_on
        self.has_second_chances = False  # an offer may come after a roll
        self.area_owners: set[int] = set()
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
        if index.areas:
            self.area_owners.add(who)
        for moment, triggers in index.triggers.items():
            for borne in triggers:
                subjects, trigger = self.heard[moment], borne.element
                if not isinstance(trigger, Trigger):
                    continue
                verdict = self.verdict_on(borne) if trigger.offer else "at once"
                self.has_second_chances |= verdict == "after the roll"
                if verdict == "never" or not isinstance(subjects, set):
                    continue
                if trigger.whose == "self":
                    subjects.add(who)
                elif trigger.whose == "source":
                    subjects.add(borne.effect.source or 0 if borne.effect else 0)
                else:
                    self.heard[moment] = _ANYONE
