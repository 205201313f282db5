"""A fight at one moment. Creatures go by id, never by name or position."""

from functools import lru_cache
from typing import Literal

from tracker.model.action import SourceState, TurnEdge
from tracker.model.base import Record
from tracker.model.creature import Creature
from tracker.model.element import Area, Element, Restriction

Side = Literal["party", "ally", "foe", "lair"]
"""A `lair` is only a place in the order with its owner's lair actions. Nothing can target it."""

Status = Literal["up", "dying", "stable", "dead"]

Beaten = Literal["fled", "surrendered"]

# Resources other than these are counted under the name of their action, pool or trait.
REACTION = "reaction"
ACTIONS = "actions"
ABIDING = "abiding"  # a tag: the effect is a thing apart from its bearer, and works on after that one's death
HIGHEST = "highest"  # a tag: each effect of that name has its own duration, and only the highest holds
READIED = "readied"  # the name and the tag of the effect that stands for a readied action
UNEASED = "uneased"  # a tag: a night's rest takes no level off this condition
EARLIER_SPELLS = "earlier_spells"  # what can be suppressed: spells by their own level
EARLIER_CASTINGS = "earlier_castings"  # and by that of their slot
LEGENDARY_ACTIONS = "legendary actions"
LEGENDARY_RESISTANCE = "legendary resistance"


@lru_cache(maxsize=32)
@lru_cache(maxsize=32)
def slot_resource(level: int) -> str:
    return f"slot {level}"


def usual_side(creature: Creature, otherwise: Side = "foe") -> Side:
    return "party" if creature.character else otherwise


def swing_mark(who: int, action: str) -> tuple[int, str]:
    """In `State.this_turn`, one attack of an action that has been paid for."""
    return who, f"a swing of {action}"


class Expiry(Record):
    """An effect ends at this edge of the first turn of `place` that is late enough."""

    place: int | None  # None is the top of the round
    edge: TurnEdge = "start"
    round: int = 0  # not before this round


class Effect(Record):
    """A condition of the rule set, an effect with elements of its own, or a plain tag."""

    id: int
    name: str
    level: int = 0
    elements: tuple[Element, ...] = ()  # beyond those that the rule set gives its name
    source: int | None = None
    concentration: bool = False  # it ends with its source's concentration
    expiries: tuple[Expiry, ...] = ()
    save: str = ""  # that ends it, tried at the end of each of the bearer's turns
    dc: int = 0
    magical: bool = False
    downed: bool = False  # it came with dropping, and ends with healing
    note: str = ""
    during: str = ""  # it ends when the bearer's effect of this name, from the same source, does
    falls_to: int = 0  # the level that is left when a passing rise in level ends
    secret: bool = False  # it came in a secret entry, or from someone whom the players could not name
    slot: int | None = None  # the level at which its spell was cast
    escape: int | None = None  # the DC to break free
    again: bool = False  # its bearer can take the action of its name again, at no cost
    needs_source: SourceState | None = None  # it ends when its source is no longer so
    inside: bool = False  # its bearer is a member of the source's area of this name
    watches: bool = False  # it has a trigger on what its source does
    form: Creature | None = None  # the stat block that its bearer wears
    escape_with: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    steadfast: bool = False  # it can be neither dispelled nor suppressed
    pooled: bool = False  # its bearer's temporary hit points stand for those of its form
    spell: str = ""  # the one that it is part of
    spell_level: int = 0  # that spell's own, whatever the slot
    weapon: str = ""  # the one of its bearer's actions that it is on

    def shuts_out(self, earlier: "Effect", suppresses: tuple[str, ...]) -> bool:
        """Whether it suppresses that one as a spell up to its own level, which the bearer had before it."""
        if not earlier.spell or earlier.spell == self.spell or earlier.again or earlier.steadfast:
            return False
        if EARLIER_CASTINGS in suppresses:
            return (earlier.slot or earlier.spell_level) <= self.level
        return EARLIER_SPELLS in suppresses and earlier.spell_level <= self.level


class Recruit(Record):
    """Creatures that are about to join a fight, with whatever they bring from the last one."""

    creature: Creature
    count: int = 1
    side: Side = "foe"
    initiative: int | None = None
    hidden: bool = False
    alias: str = ""  # the name that players see
    note: str = ""
    group: str = ""  # those who name one group share an initiative roll
    own_dice: bool = False
    death_saves: bool = False  # as a party member always does
    surprised: bool = False
    wave: int | None = None  # the round in which they arrive
    hp: int | None = None
    max_hp: int | None = None
    temp_hp: int = 0
    status: Status | None = None  # without it, what its hit points imply
    effects: tuple[Effect, ...] = ()  # they get new ids, and the `round` of an expiry is the rounds left
    spent: dict[str, int] = {}
    death_successes: int = 0
    death_failures: int = 0
    member: str = ""  # which member of which saved party it is
    switched_off: tuple[str, ...] = ()
    summoner: int | None = None  # it leaves when this creature's concentration ends
    earned_xp: int = 0

    def status_at_zero(self, max_hp: int) -> Status:
        return "dying" if max_hp and (self.side == "party" or self.death_saves) else "dead"


class Combatant(Record):
    """A creature in a fight."""

    id: int
    label: str
    creature: Creature
    side: Side
    hp: int
    max_hp: int
    temp_hp: int = 0
    status: Status = "up"
    initiative: int | None = None
    effects: tuple[Effect, ...] = ()
    concentrating: str | None = None
    death_successes: int = 0
    death_failures: int = 0
    spent: dict[str, int] = {}  # resource -> how much of it is used up
    hidden: bool = False
    alias: str = ""
    public_label: str = ""  # what players call it; empty until they first see it
    note: str = ""
    group: str = ""
    own_dice: bool = False
    death_saves: bool = False
    owner: int | None = None  # of a lair
    left: bool = False  # it was removed, and is kept for the log and for effects that end at its place
    member: str = ""  # which member of which saved party it is
    own_creature: Creature | None = None  # while effects give `creature` another form or more actions
    base_max_hp: int | None = None  # while elements change `max_hp`, what it is without them
    concentration_ends: Expiry | None = None
    switched_off: tuple[str, ...] = ()  # traits and effects that do nothing for now
    watched_by: tuple[int, ...] = ()  # who has ever borne an effect that `watches` this one
    summoned: bool = False
    lingering: tuple[Effect, ...] = ()  # what it bore as it died, and has again if it is raised
    beaten: Beaten | None = None  # how it left, if that counts as a defeat
    earned_xp: int = 0  # before this fight
    temp_gift: str = ""  # the action or effect that gave its temporary hit points
    pool: int = 0  # at most this many of those stand for the hit points of a form
    died_in: int = 0  # the round

    @property
    def name(self) -> str:
        return self.creature.name

    @property
    def true_form(self) -> Creature:
        return self.own_creature or self.creature

    @property
    def standing_areas(self) -> tuple[str, ...]:
        """What outlives it: the areas that linger or take no concentration, and what is abiding."""
        return tuple(
            effect.name
            for effect in self.effects
            if ABIDING in effect.tags
            or (
                (effect.spell or "lingering" in effect.tags)
                and not effect.concentration
                and Area in map(type, effect.elements)
            )
        )

    @property
    def readied(self) -> Effect | None:
        return next((effect for effect in self.effects if READIED in effect.tags), None)

    @property
    def pool_hp(self) -> int:
        """The hit points of its form. Damage takes its real temporary hit points first."""
        return min(self.pool, self.temp_hp)

    @property
    def wears_pool(self) -> bool:
        """Whether some of its temporary hit points stand for the hit points of a form."""
        return self.pool_hp > 0 and any(effect.pooled for effect in self.effects)

    @property
    def quells_magic(self) -> bool:
        """Whether an effect on it suppresses magic."""
        elements = (element for effect in self.effects for element in effect.elements)
        return any(type(element) is Restriction and "magic" in element.suppresses for element in elements)

    def shuts_out(self, effect: Effect) -> bool:
        """Whether a later effect on it suppresses this spell."""
        return any(
            type(element) is Restriction and later.shuts_out(effect, element.suppresses)
            for later in self.effects[self.effects.index(effect) + 1 :]
            for element in later.elements
        )

    @property
    def shown_hp(self) -> int:
        """Those of the body that it has now, as rules that go by hit points see them."""
        return self.pool_hp if self.pool and self.wears_pool else self.hp

    @property
    def is_bloodied(self) -> bool:
        return 2 * self.hp <= self.max_hp

    @property
    def is_down(self) -> bool:
        """Dead, at 0 hit points or knocked out."""
        for effect in self.effects:
            if effect.downed:
                return True
        return self.status != "up"


class Swing(Record, array_like=True):
    """An attack that a creature has made in its own turn."""

    action: str
    target: int | None
    hit: bool


class State(Record):
    creatures: dict[int, Combatant] = {}  # all that ever joined, by id. A correction can leave gaps
    places: tuple[int, ...] = ()  # the initiative order, with those who left
    waiting: tuple[int, ...] = ()  # the places still to come in this round
    round: int = 0
    turn: int | None = None
    late: tuple[int, ...] = ()  # who joined in this round above the current turn
    delayed: tuple[int, ...] = ()  # whose turn has begun and is still to end: put off, or shared with a group
    effects_made: int = 0
    reserves: tuple[Recruit, ...] = ()  # waves that have not arrived
    ended: bool = False  # by the GM's word
    this_turn: tuple[tuple[int, str], ...] = ()  # once-a-turn triggers and resources used, with whose
    wounds: tuple[tuple[int, int | None, int], ...] = ()  # in this turn: whose, from whom, and how much
    overhearing: tuple[int, ...] = ()  # who has ever had a trigger that listens to others
    attacks: tuple[Swing, ...] = ()  # of whoever's turn it is, in a game that counts actions
    title: str = ""  # if it is no longer the one that the fight began with

    def in_order(self) -> list[Combatant]:
        """The rows of the initiative list, lairs included."""
        return [who for place in self.places if not (who := self.creatures[place]).left]

    def rounds_until(self, expiry: Expiry) -> int:
        """A round that has begun counts as a whole one."""
        to_come = expiry.place in self.waiting and expiry.place not in self.delayed
        return max(expiry.round - max(self.round, 1) + to_come, 1)

    def fighters(self) -> list[Combatant]:
        """The creatures in the fight, dead or alive, in initiative order."""
        return [creature for creature in self.in_order() if creature.side != "lair"]
