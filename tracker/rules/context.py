"""The working space of one `resolve`: its events, the state that they lead to, and what they set off."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, TypeVarTuple

from msgspec.structs import replace

from tracker.dice import Dice, Expression, Roll, parse
from tracker.errors import Refused
from tracker.model import events as e
from tracker.model.amendments import Amendment, AnyAmendment
from tracker.model.apply import CHANGES
from tracker.model.element import Interruption, Moment, Trigger
from tracker.model.ruleset import CriticalDamage, RuleSet
from tracker.model.state import Combatant, Effect, State
from tracker.rules.elements.audience import EVERYTHING, Audience
from tracker.rules.elements.index import index_of
from tracker.rules.elements.listening import MOMENTS, Firing, listeners, merged
from tracker.rules.elements.situation import NO_OCCASION, Board, Occasion
from tracker.rules.newcomers import NOBODY_RETURNS

if TYPE_CHECKING:
    from tracker.rules.d20.setup import D20Test
    from tracker.rules.damage.arithmetic import Defences

A = TypeVar("A", bound=Amendment)
T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# A form that ends brings back the elements of the stat block, which were admitted as it joined.
_CHANGE_ELEMENTS = frozenset(
    (e.CreatureJoined, e.CreatureEdited, e.EffectAdded, e.ConcentrationBegan, e.Switched)
)


class Chances(Protocol):
    """What exact odds put in place of the dice. All else is the same code as in play."""

    def verdict(self, test: "D20Test", occasion: Occasion) -> tuple[bool | None, bool, bool]: ...

    def damage(
        self, dice: Sequence[tuple[str, Expression, CriticalDamage | None]], averaged: bool
    ) -> Mapping[str, int]: ...

    def hurt(
        self,
        who: int,
        source: int | None,
        damage: Mapping[str, int],
        defences: "Defences",
        occasion: Occasion,
    ) -> None: ...

    def doubt(self, firing: Firing) -> None:
        """Record that the odds leave this trigger out."""

    def unsettle(self, who: int) -> None:
        """Its hit points have changed by an amount that is not followed."""

    def leave_out(self, causes: Iterable[str]) -> None:
        """Name what the figures do not count."""


class Context(Board):
    """`fire` carries out a trigger. It is given from above, because a trigger can take any step."""

    __slots__ = (
        *(
            "amendments",
            "attacks_made",
            "audible",
            "blow",
            "boosted",
            "cancelled",
            "chain",
            "chances",
            "dice",
            "ending",
            "events",
            "fire",
            "fired",
        ),
        *("later_dice", "overkill", "pending", "returning", "traits_used"),
    )

    def __init__(
        self,
        rules: RuleSet,
        state: State,
        dice: Dice,
        amendments: tuple[AnyAmendment, ...],
        fire: Callable[["Context", Firing], None],
        audience: Audience | None = None,
    ) -> None:
        self.audience = audience
        self.heard = audience.heard if audience else EVERYTHING
        self.audible: Container[type] = audience.events if audience else MOMENTS
        self.rules = rules
        self.state = state
        self.unsteady = 0
        self.dice = self.later_dice = dice  # the second is for what the command's own dice set off
        self.amendments = amendments
        self.fire = fire
        self.chances: Chances | None = None
        self.events: list[e.Event] = []
        self.pending: list[Firing] = []
        self.chain: tuple[tuple[int, str, Trigger], ...] = ()  # the triggers under way, the outermost first
        self.fired: dict[str, int] = {}  # how often, by key
        self.cancelled = False
        self.ending: int | None = None  # whose turn is ending
        self.attacks_made = 0  # rolled ones, for a forecast's figures
        self.boosted: tuple[int, ...] = ()  # who may bear a boost
        # A hit and the save attached to it are one blow: one concentration save, one failed death save.
        self.blow: list[e.DamageTaken] = []
        self.overkill: dict[int, int] = {}
        self.traits_used: tuple[tuple[int, str], ...] = ()
        self.returning = NOBODY_RETURNS

    def go_on_from(self, state: State) -> None:
        """For the next command, after one that was not refused. That is quicker than a new context."""
        self.state, self.events, self.traits_used = state, [], ()
        if self.fired or self.blow or self.boosted:
            self.fired, self.blow, self.overkill, self.boosted = {}, [], {}, ()

    # Events and triggers

    def emit(self, event: e.Event, occasion: Occasion = NO_OCCASION) -> None:
        """Record and apply an event, and queue the triggers that listen to it."""
        self.events.append(event)
        kind = type(event)
        if kind in self.audible:
            MOMENTS[kind](self, event, occasion, self.pending)
        if kind in CHANGES:
            self.state = CHANGES[kind](self.state, event)
            if kind in _CHANGE_ELEMENTS and self.audience:
                self._tell(self.audience, event)

    def _tell(self, audience: Audience, event: Any) -> None:
        if type(event) is e.EffectAdded:
            audience.expect(event.effect.expiries, self.state.round)
        elif type(event) is e.ConcentrationBegan and event.ends:
            audience.expect((event.ends,), self.state.round)
        self._admit(event.combatant.id if type(event) is e.CreatureJoined else event.who)

    def _admit(self, who: int) -> None:
        if self.audience:
            self.audience.admit(who, index_of(self.rules, self.state.creatures[who]))

    def announce(
        self, moment: Moment, who: int, other: int | None = None, occasion: Occasion = NO_OCCASION
    ) -> None:
        """Queue the triggers of a moment that leaves no event of its own."""
        if who in self.heard[moment]:
            self.pending += listeners(self, moment, who, other, occasion)

    def settle(self) -> None:
        """End a blow, and run what is queued. What each trigger sets off comes before the next."""
        if self.blow:
            self.blow, self.overkill = [], {}
        if self.boosted:
            self.end_boosts()
        while self.pending:
            queued, self.pending = self.pending, []
            for firing in merged(queued):
                self.fire(self, firing)

    def interrupt(self, moment: Interruption, who: int, other: int | None, occasion: Occasion) -> bool:
        """Run this moment's triggers at once, and say whether one of them has cancelled what was to come."""
        if who not in self.heard[moment] or not (firings := listeners(self, moment, who, other, occasion)):
            return False
        return self.interrupt_with(firings)

    def interrupt_with(self, firings: Sequence[Firing]) -> bool:
        outer = self.pending, self.blow, self.overkill, self.cancelled
        self.pending, self.blow, self.overkill, self.cancelled = [], [], {}, False
        for firing in firings:
            if not self.cancelled:
                earlier, self.pending = self.pending, []  # offers that wait for the result
                self.fire(self, firing)
                self.pending = earlier + self.pending
        cancelled, waiting = self.cancelled, self.pending
        self.pending, self.blow, self.overkill, self.cancelled = outer
        self.pending += waiting
        return cancelled

    # A boost is an effect that is never logged. Its id is below 0, and says how deep in triggers its roll is.

    def boost(self, who: int, effect: Effect, *, interrupting: bool) -> None:
        self.boosted += (who,)
        self._bear(who, (*self[who].effects, replace(effect, id=interrupting - 1 - len(self.chain))))
        self._admit(who)

    def end_boosts(self) -> None:
        """End the boosts of the roll or the damage that has just been set up."""
        for who in self.boosted:
            self._bear(who, tuple(effect for effect in self[who].effects if effect.id >= -len(self.chain)))
        self.boosted = self.boosted if self.chain else ()

    def _bear(self, who: int, effects: tuple[Effect, ...]) -> None:
        self.state = replace(
            self.state, creatures=self.state.creatures | {who: replace(self[who], effects=effects)}
        )

    # Exact odds follow every way that things may stand, and need to be told where each piece of work begins.

    def beat(self, work: Callable[[*Arguments], object], *arguments: *Arguments) -> None:
        """Do one swing, save or other step."""
        work(*arguments)

    def ask(self, question: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Look at the fight between two beats, to decide which comes next."""
        return question(*arguments)

    # Creatures

    def __getitem__(self, who: int) -> Combatant:
        """A creature as it is now. It goes stale with the next event."""
        return self.state.creatures[who]

    def present(self, who: int) -> Combatant:
        """A creature, or a lair, that a command names."""
        found = self.state.creatures.get(who)
        if found is None or found.left:
            raise Refused(f"{found.label if found else 'That creature'} is not in the fight.")
        return found

    def named(self, targets: Iterable[int]) -> list[int]:
        """The creatures that a command names, each once."""
        found = [self.present(who) for who in dict.fromkeys(targets)]
        if not found:
            raise Refused("Name at least one creature.")
        for target in found:
            if target.side == "lair":
                raise Refused(f"{target.label} is a lair, not a creature.")
        return [target.id for target in found]

    def living(self, targets: Iterable[int]) -> list[int]:
        """As `named`, without the dead. It is refused if that leaves nobody."""
        named = self.named(targets)
        alive = [who for who in named if self[who].status != "dead"]
        if not alive:
            labels = ", ".join(self[who].label for who in named[:8])
            raise Refused(f"{labels} {'is' if len(named) == 1 else 'are'} dead. Undo, or use revive.")
        return alive

    # Dice

    def amended(self, kind: type[A], key: str) -> list[A]:
        return [
            amendment for amendment in self.amendments if amendment.key == key and isinstance(amendment, kind)
        ]

    def roll(self, dice: str, path: str, who: int | None, purpose: e.Purpose, name: str = "") -> Roll:
        """Roll and log dice that are neither a test nor damage."""
        key = f"{path}/{who or 0}/{purpose}"
        roll = self.dice.roll(parse(dice), key, who)
        if "d" in roll.dice or purpose == "roll":
            self.emit(e.DiceRolled(key, who, purpose, roll, name))
        return roll
