"""What a forecast tells the core: whose triggers may be listening, and which offers to take.

Play asks about every moment, and leaves offers to the GM. A forecast has no GM and emits millions of events.
"""

from collections.abc import Callable, Container, Iterable, Mapping
from typing import Literal, get_args

from tracker.model import events as e
from tracker.model.element import Moment, Restriction, Trigger
from tracker.model.state import Expiry, State
from tracker.rules.elements.index import Borne, Index

_ANYONE = range(2**31)

# Beside the moments:
EXPIRY = "expiry"  # the places in the order at which something may end
ATTACK = "attack"  # about whom any moment of an attack is heard
GRANTS = "grants"  # whose attacks an element may change the kind of
COVER = "cover"  # whoever may be out of reach

_OF_AN_ATTACK = frozenset(("before_attacked", "before_test", "hit", "hitting"))
# The commonest events, and the moments that they can be.
_EVENTS: dict[type, tuple[Moment, ...]] = {
    e.Tested: ("attacks", "attacked", "saves", "checks"),
    e.DamageTaken: ("damaged", "deals_damage"),
    e.ActionUsed: ("acts",),
    e.TurnStarted: ("turn_start",),
}

EVERYTHING: Mapping[str, Container[int]] = dict.fromkeys(
    (*get_args(Moment), EXPIRY, ATTACK, GRANTS, COVER), _ANYONE
)

Verdict = Literal["never", "at once", "after the roll"]


class Audience:
    """It holds for any number of fights from one state. It must `admit` each index that a creature gets."""

    def __init__(self, verdict_on: Callable[[Borne], Verdict]) -> None:
        self.verdict_on = verdict_on
        self.has_second_chances = False  # an offer may come after a roll
        self.unheard = set(_EVENTS)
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
        if index.grants:
            self._hear(GRANTS, who)
        if index.areas:
            self.area_owners.add(who)
        for moment, triggers in index.triggers.items():
            for borne in triggers:
                if isinstance(trigger := borne.element, Trigger) and trigger.steps:
                    verdict = self.verdict_on(borne) if trigger.offer else "at once"
                    self.has_second_chances |= verdict == "after the roll"
                    if verdict != "never":
                        source = borne.effect.source or 0 if borne.effect else 0
                        self._hear(moment, {"self": who, "source": source}.get(trigger.whose))

    def _hear(self, moment: str, subject: int | None) -> None:
        """Without a subject, about anyone."""
        if not self.heard[moment]:
            self.unheard -= {kind for kind, moments in _EVENTS.items() if moment in moments}
        if subject is None:
            self.heard[moment] = _ANYONE
        elif isinstance(subjects := self.heard[moment], set):
            subjects.add(subject)
        if moment in _OF_AN_ATTACK:
            self._hear(ATTACK, subject)
