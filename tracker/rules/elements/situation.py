"""What a predicate or an amount is weighed against."""

from msgspec import Struct, field

from tracker.errors import Refused
from tracker.model.action import Action, Attack, Save
from tracker.model.events import Tested
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, Effect, State
from tracker.rules.elements.audience import EVERYTHING, Audience


class Uncertain(Refused):
    """Exact odds have met something that they do not follow, such as the hit points of the wounded."""


class Board:
    """A fight to look at and not to change. Without a state, it is nobody's turn."""

    __slots__ = ("audience", "heard", "rules", "state", "unsteady")

    def __init__(self, rules: RuleSet, state: State = State()) -> None:  # noqa: B008 - it is frozen
        self.rules, self.state, self.heard = rules, state, EVERYTHING
        self.audience: Audience | None = None
        self.unsteady = 0  # how often something has been weighed whose result must not be remembered

    def known(self, who: Combatant) -> Combatant:
        """The same creature, for a look at its hit points. Exact odds may not know them."""
        return who


class Occasion(Struct, gc=False):
    """What is going on, as far as it is known by now."""

    path: str = ""  # its place within the command, which keys the dice of what it sets off
    action: Action | None = None
    attack: Attack | None = None
    distance: str | None = None  # "near" or "far"
    qualities: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # the optional traits that count
    slot: int | None = None
    points: int | None = None
    save: Save | None = None
    uses: tuple[str, ...] = ()  # the save, skill and attribute of the test
    test: Tested | None = None
    critical: bool = False
    damage: int | None = 0  # None where exact odds do not know it
    types: tuple[str, ...] = ()  # of the damage
    effect: Effect | None = None  # that is gained
    long_rest: bool = False
    level: int | None = None  # the least slot of a trigger that has spent one
    announced: bool = False  # an attack of which only the total is known
    cast_level: int = 0  # of the spell that is being cast
    shared: int = 0  # the half of the damage that a `share` has spared its bearer
    excess: int = 0  # the damage that is left over at 0 hit points
    is_attack: bool = False  # a check that counts as one
    granted: tuple[int, str] | None = None  # the target, and a condition that it has for this attack alone


NO_OCCASION = Occasion()


class Situation(Struct, gc=False):
    board: Board
    own: Combatant  # the bearer of the element, or the user of the step
    other: Combatant | None = None
    occasion: Occasion = field(default_factory=Occasion)
    effect: Effect | None = None  # that the element belongs to
