"""What a forecast tells the core: whose triggers may be listening, and which offers to take.

Play asks about every moment, and leaves offers to the GM. A forecast has no GM and emits millions of events.
"""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Mapping
from typing import TYPE_CHECKING, Literal, get_args

from tracker.model import events as e
from tracker.model.action import Action, TurnEdge
from tracker.model.amendments import React
from tracker.model.element import Moment, Trigger
from tracker.model.state import Expiry, State
from tracker.rules.elements.index import Borne, Index

if TYPE_CHECKING:
    from tracker.rules.elements.situation import Board, Occasion

_ANYONE = range(2**31)
_REMEMBERED = 4096

# Beside the moments:
ATTACK = "attack"  # about whom any moment of an attack is heard
GRANTS = "grants"  # whose attacks an element may change the kind of
COVER = "cover"  # whoever may be out of reach
COUNTERS = "counters"  # whoever may answer another's casting

_OF_AN_ATTACK = frozenset(("before_attacked", "before_test", "hit", "hitting"))
# The commonest events, and the moments that they can be.
_EVENTS: dict[type, tuple[Moment, ...]] = {
    e.Tested: ("attacks", "attacked", "saves", "checks"),
    e.DamageTaken: ("damaged", "deals_damage"),
    e.ActionUsed: ("acts",),
    e.TurnStarted: ("turn_start",),
    e.StatusChanged: ("dies", "kills"),
    e.RoundStarted: ("fight_start",),
}

EVERYTHING: Mapping[str, Container[int]] = dict.fromkeys(
    (*get_args(Moment), ATTACK, GRANTS, COVER, COUNTERS), _ANYONE
)

Verdict = Literal["never", "at once", "after the roll"]


class Audience(ABC):
    """It holds for any number of fights from one state. It must `admit` each index that a creature gets."""

    def __init__(self) -> None:
        self.has_second_chances = False  # an offer may come after a roll
        self.events: set[type] = {e.EffectAdded, e.EffectEnded, e.Healed}  # that may be moments
        self.area_owners: set[int] = set()
        self.guarded: set[int] = set()  # who has a reaction to being hit
        self.tireless: set[int] = set()  # those `counterers` who need no reaction, or hear their own
        self.wards: set[Trigger] = set()  # what may answer the aiming of an action
        self._is_warded: dict[str, bool] = {}  # by the name of the action
        self.expiries: set[tuple[int | None, TurnEdge | None, int]] = set()  # places, edges and rounds
        self._admitted: dict[tuple[int, Index], bool] = {}  # and whether it brings a second chance
        self.heard: dict[str, Container[int]] = {moment: set() for moment in EVERYTHING}
        self.counterers: set[int] = set()
        self.heard[COUNTERS] = self.counterers

    @abstractmethod
    def verdict_on(self, borne: Borne, answering: Action | None = None) -> Verdict:
        """When this offer is taken."""

    @abstractmethod
    def guard(self, board: "Board", hit: e.Tested) -> React | None:
        """The reaction with which the target turns this hit."""

    @abstractmethod
    def halvings(self, board: "Board", who: int, occasion: "Occasion", amount: int) -> list[str]:
        """The reactions with which the creature halves this damage."""

    @abstractmethod
    def may_answer(self, trigger: Trigger, action: str) -> bool:
        """False if the trigger waits for an action of another name."""

    def is_warded(self, action: str) -> bool:
        """Shield listens to every action that is aimed at its caster, and answers only one."""
        if action not in self._is_warded:
            self._is_warded[action] = any(self.may_answer(ward, action) for ward in self.wards)
        return self._is_warded[action]

    def begin(self, state: State) -> None:
        """Another fight starts from this state."""
        self.expiries.clear()
        for who in state.creatures.values():
            for effect in who.effects:
                self.expect(effect.expiries, state.round)
            if who.concentration_ends:
                self.expect((who.concentration_ends,), state.round)

    def expect(self, expiries: Iterable[Expiry], now: int) -> None:
        """One that may end in this round will have ended in the next."""
        for expiry in expiries:
            for due in (expiry.round,) if expiry.round > now else (now, now + 1):
                self.expiries.update(((expiry.place, expiry.edge, due), (expiry.place, None, due)))

    def admit(self, who: int, index: Index) -> None:
        if (who, index) not in self._admitted:
            if len(self._admitted) >= _REMEMBERED:
                self._admitted.clear()
            self._admitted[who, index] = self._listen(who, index)
        self.has_second_chances |= self._admitted[who, index]

    def _listen(self, who: int, index: Index) -> bool:
        """Returns whether one of its offers comes after a roll."""
        is_late = False
        if "being_targeted" in index.forbidding:
            self.heard[COVER] = _ANYONE
        for borne in index.triggers.get("casting", ()):
            self.counterers.add(who)
            is_reaction = borne.action and borne.action.kind == "reaction"
            if not is_reaction or getattr(borne.element, "whose", "") in ("self", "source"):
                self.tireless.add(who)
        if index.grants:
            self._hear(GRANTS, who)
        if index.areas:
            self.area_owners.add(who)
        for moment, triggers in index.triggers.items():
            for borne in triggers:
                if isinstance(trigger := borne.element, Trigger):
                    verdict = self.verdict_on(borne) if trigger.offer else "at once"
                    is_late |= verdict == "after the roll"
                    if verdict != "never":
                        source = borne.effect.source or 0 if borne.effect else 0
                        self._hear(moment, {"self": who, "source": source}.get(trigger.whose))
                        if moment in ("aims", "targeted") and trigger not in self.wards:
                            self.wards.add(trigger)
                            self._is_warded.clear()
        return is_late

    def _hear(self, moment: str, subject: int | None) -> None:
        """Without a subject, about anyone."""
        if not self.heard[moment]:
            self.events |= {kind for kind, moments in _EVENTS.items() if moment in moments}
        if subject is None:
            self.heard[moment] = _ANYONE
        elif isinstance(subjects := self.heard[moment], set):
            subjects.add(subject)
        if moment in _OF_AN_ATTACK:
            self._hear(ATTACK, subject)
