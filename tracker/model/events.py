"""What happened. Events hold outcomes, so a replay needs no rules and rolls nothing.

Tags and field names are the journal's format.
"""

from typing import Literal

from tracker.dice import Roll, Typed
from tracker.model.amendments import AnyAmendment
from tracker.model.base import Record
from tracker.model.commands import Details
from tracker.model.corrections import Difference, Mention
from tracker.model.creature import Creature
from tracker.model.element import DegreeName
from tracker.model.predicate import When
from tracker.model.ruleset import CriticalDamage
from tracker.model.state import Beaten, Combatant, Effect, Expiry, Recruit, Status, Swing

TestKind = Literal["attack", "save", "check", "passive", "initiative"]

Purpose = Literal["healing", "temporary hit points", "hit points", "recharge", "roll"]

Decision = Literal[
    "announced",  # the total came from a player
    "automatic",  # a condition failed it, without a die
    "ruled",  # by the GM, without a die
    "overruled",
    "legendary",  # Legendary Resistance
    "setback",  # a success at a price: failing forward, or a tied contest
]


class Term(Record, array_like=True):
    """One modifier and where it came from. The source of a stated total, such as +4 to hit, is empty."""

    source: str
    value: int
    roll: Roll | None = None
    key: str = ""  # of the roll


class _Event(Record, tag_field="event"):
    pass


class Tested(_Event, tag="tested"):
    """One d20 test."""

    key: str
    who: int | None  # None for an attack announced without an attacker
    kind: TestKind
    name: str  # the action, save, skill or attribute; "death" for a death save
    faces: tuple[int, ...]
    natural: int | None
    terms: tuple[Term, ...]
    total: int | None  # None where nothing was rolled or announced
    target: int | None
    success: bool | None
    critical: bool = False
    fumble: bool = False
    against: int | None = None  # whom it attacks, whose action it resists, or the rival in a contest
    advantage: tuple[str, ...] = ()  # the causes
    disadvantage: tuple[str, ...] = ()
    target_terms: tuple[Term, ...] = ()  # already in `target`: cover, a reaction, the rule set's range
    decision: Decision | None = None
    cause: str = ""  # of a save: "concentration", an effect, a trait or an action
    note: str = ""  # what failed it or changed its degree, or the setback
    ends: bool = False  # it is the save that would end the effect named in `cause`
    contest: bool = False

    @property
    def degree(self) -> DegreeName | None:
        if self.success is None:
            return None
        if self.success:
            return "critical success" if self.critical else "success"
        return "critical failure" if self.fumble else "failure"


class Triggered(_Event, tag="triggered"):
    """Comes before what a trigger does, which names it as its cause."""

    key: str
    who: int
    cause: str
    offered: bool = False  # it did not run, and waits for the GM's word
    mark: str = ""  # under which it has had its once for this turn
    quiet: bool = False  # it is offered with no line in the log
    moment: str = ""


class BeganOverhearing(_Event, tag="began_overhearing"):
    """It now has a trigger that listens to others. The rest need not be asked at every moment."""

    who: int


class Switched(_Event, tag="switched"):
    who: int
    name: str
    on: bool


class NeedUnmet(_Event, tag="need_unmet"):
    """An action is taken though what it asks of its user or its target is not so.

    That is the GM's to allow.
    """

    who: int
    action: str
    needs: When


class Cancelled(_Event, tag="cancelled"):
    """A trigger has kept something from happening."""

    who: int
    what: Literal["action", "attack", "hit", "damage", "spell"]
    cause: str
    refunds: bool = False  # the spell's slot


class GroupChecked(_Event, tag="group_checked"):
    passed: int
    of: int
    success: bool


class ActionUsed(_Event, tag="action_used"):
    who: int
    action: str
    targets: tuple[int, ...] = ()
    options: tuple[str, ...] = ()
    slot: int | None = None


class AttackCounted(_Event, tag="attack_counted"):
    swing: Swing


class SwingsHeld(_Event, tag="swings_held"):
    """Attacks that were not made, because their targets were down."""

    who: int
    count: int


class RolledDamage(Record, array_like=True):
    type: str
    roll: Roll
    amount: int  # the roll's total, unless the rule set takes averages or multiplies criticals
    key: str
    source: str = ""  # the trait or effect that added it


class DamageRolled(_Event, tag="damage_rolled"):
    """Comes once before the `DamageTaken` of all who share it."""

    who: int | None
    parts: tuple[RolledDamage, ...]
    critical: CriticalDamage | None = None
    averaged: bool = False


class TypedDamage(Record, array_like=True):
    """The damage of one type in one hit, before and after `changes` such as "half" and "resistant"."""

    type: str
    rolled: int
    amount: int
    changes: tuple[str, ...] = ()


class DamageTaken(_Event, tag="damage_taken"):
    key: str
    who: int
    source: int | None
    harms: tuple[TypedDamage, ...]
    amount: int
    hp: int
    max_hp: int
    temp_hp: int = 0
    absorbed: int = 0  # the part of `amount` that temporary hit points took
    cause: str = ""  # a trigger
    set: bool = False  # a rule or the GM set the hit points, and it is no wound
    heard: bool = False  # a trigger may ask about it for the rest of the turn


class DiceRolled(_Event, tag="dice_rolled"):
    """Dice that are neither a test nor damage. Comes before the event that uses them."""

    key: str
    who: int | None
    purpose: Purpose
    roll: Roll
    name: str = ""  # what tries to recharge, or what the roll decides
    needed: int | None = None


class Healed(_Event, tag="healed"):
    who: int
    source: int | None
    amount: int  # what it really regained
    hp: int
    max_hp: int
    cause: str = ""
    set: bool = False  # a rule or the GM set the hit points, and it is no cure


class TempHpGained(_Event, tag="temp_hp_gained"):
    who: int
    offered: int
    temp_hp: int
    cause: str = ""
    gift: str = ""  # the action or effect that gave those that it now has
    pool: int = 0  # how many of `temp_hp` stand for the hit points of a form
    to_pool: bool = False  # it is those that have changed


class MaxHpChanged(_Event, tag="max_hp_changed"):
    who: int
    change: int
    hp: int
    max_hp: int
    cause: str = ""
    base: int | None = None  # the maximum without what elements do to it, if they do anything


class StatusChanged(_Event, tag="status_changed"):
    """Also clears the count of death saves."""

    who: int
    status: Status
    cause: str = ""
    by: int | None = None
    lingering: tuple[Effect, ...] = ()  # through death


class DeathSavesCounted(_Event, tag="death_saves_counted"):
    who: int
    successes: int
    failures: int


class EffectAdded(_Event, tag="effect_added"):
    """Replaces the bearer's effect of the same id, if it has one."""

    who: int
    effect: Effect
    cause: str = ""  # a trigger


class EffectEnded(_Event, tag="effect_ended"):
    who: int
    effect: int
    name: str
    cause: str = ""  # "expired", "saved", "concentration", "healed"…; empty if the GM cleared it


class EffectResisted(_Event, tag="effect_resisted"):
    """The creature is immune."""

    who: int
    name: str


class ConcentrationBegan(_Event, tag="concentration_began"):
    who: int
    name: str
    ends: Expiry | None = None


class ConcentrationEnded(_Event, tag="concentration_ended"):
    who: int
    name: str
    cause: str = ""


class ResourceChanged(_Event, tag="resource_changed"):
    who: int
    resource: str
    spent: int
    most: int  # what it starts with. A counter that has risen above that has a negative `spent`
    cause: Literal["used", "recharged", "turn", "rest", "restored", "counted"] = "used"
    by: str = ""  # a trigger
    this_turn: bool = False  # it comes back with the next turn, whoever's that is


class Rested(_Event, tag="rested"):
    who: tuple[int, ...]
    long: bool


class CreatureJoined(_Event, tag="creature_joined"):
    """It takes the last place, until an `OrderChanged` gives it another."""

    combatant: Combatant


class CreatureLeft(_Event, tag="creature_left"):
    who: int
    beaten: Beaten | None = None


class CreatureEdited(_Event, tag="creature_edited"):
    who: int
    creature: Creature
    action: str = ""  # the one that it was given, if that is all


class DetailsChanged(_Event, tag="details_changed"):
    who: int
    details: Details
    public_label: str | None = None


class ReservesChanged(_Event, tag="reserves_changed"):
    reserves: tuple[Recruit, ...]
    arriving: bool = False  # a wave comes in; otherwise one was put in reserve


class InitiativeSet(_Event, tag="initiative_set"):
    who: int
    initiative: int
    cause: Literal["given", "rolled", "group", "moved"] = "given"


class OrderChanged(_Event, tag="order_changed"):
    """These creatures are taken out of the order, and put back at their indexes, lowest first."""

    moves: tuple[tuple[int, int], ...]
    acting: tuple[int, ...] = ()  # those who join the creatures still to act in this round
    passed: tuple[int, ...] = ()  # those who no longer are


class RoundStarted(_Event, tag="round_started"):
    round: int


class TurnStarted(_Event, tag="turn_started"):
    """The places that were waiting ahead of it have been passed over."""

    who: int | None  # None when nobody is left to act
    resumed: bool = False  # it had begun already
    follows: bool = False  # another of its group, in the same round
    inside: tuple[str, ...] = ()  # the areas that it starts in


class TurnDelayed(_Event, tag="turn_delayed"):
    who: int
    after: int


class TurnShared(_Event, tag="turn_shared"):
    """It acts with its group, so its turn begins now. The turn ends at its own place."""

    who: int


class SwingsLeft(_Event, tag="swings_left"):
    """How many more attacks of an action that is paid for can be announced in this turn."""

    who: int
    action: str
    count: int


class WentOn(_Event, tag="went_on"):
    title: str  # of the next fight


class FightEnded(_Event, tag="fight_ended"):
    pass


class Retitled(_Event, tag="retitled"):
    title: str


class Noted(_Event, tag="noted"):
    """A note of the GM's own, or a part of an action that is left to the GM."""

    text: str
    who: int | None = None
    public: bool = False  # the players see it too


class Amended(_Event, tag="amended"):
    """Opens the events of an entry that was resolved again; one for each amendment so far."""

    amendment: AnyAmendment


class Corrected(_Event, tag="corrected"):
    """An older entry was changed, and those after it were resolved again."""

    back: int
    how: Literal["amended", "dropped", "preceded"]
    entry: Mention
    differences: tuple[Difference, ...] = ()
    left_out: tuple[Mention, ...] = ()
    passed_over: tuple[str, ...] = ()  # who now had a turn, in which nothing was entered
    turn: str = ""  # whose it is now, if that has changed


class FacesTyped(_Event, tag="faces_typed"):
    """What did not match after `rolled`: faces that the tracker had to roll, and those left over."""

    rolled: tuple[int, ...] = ()
    unused: tuple[Typed, ...] = ()


Event = (
    Tested
    | Triggered
    | BeganOverhearing
    | Switched
    | NeedUnmet
    | Cancelled
    | GroupChecked
    | ActionUsed
    | SwingsHeld
    | AttackCounted
    | DamageRolled
    | DamageTaken
    | DiceRolled
    | Healed
    | TempHpGained
    | MaxHpChanged
    | StatusChanged
    | DeathSavesCounted
    | EffectAdded
    | EffectEnded
    | EffectResisted
    | ConcentrationBegan
    | ConcentrationEnded
    | ResourceChanged
    | Rested
    | CreatureJoined
    | CreatureLeft
    | CreatureEdited
    | DetailsChanged
    | ReservesChanged
    | InitiativeSet
    | OrderChanged
    | RoundStarted
    | TurnStarted
    | TurnDelayed
    | TurnShared
    | SwingsLeft
    | WentOn
    | FightEnded
    | Retitled
    | Noted
    | Amended
    | Corrected
    | FacesTyped
)
