"""Elements: all that a trait, a condition, an effect or a rule set does by itself.

An amount is dice or a number, and may name figures in braces: `1d8+{str}`, `{damage/2 min 10}`.
"""

from typing import Literal

from tracker.model.base import Record
from tracker.model.predicate import When

Scope = Literal["attack", "save", "check", "initiative", "death", "concentration", "attacked"]
"""Which d20 tests an element reaches. `attacked` is attacks against the bearer. `save` covers death
and concentration saves too, and `check` covers initiative and passive tests."""

ALL_TESTS: tuple[Scope, ...] = ("attack", "save", "check")

DiceScope = Literal[Scope, "damage", "damage_roll", "healing", "healed"]
"""`damage` is that of the bearer's hits, and `damage_roll` the first of any of its actions. `healing` is
that of its actions, and `healed` what it receives."""

Stat = Literal[DiceScope, "damage_taken", "defence", "dc", "max_hp"]
"""`damage_taken` is that of hits on the bearer, and `dc` that of the saves that it forces."""

Quality = str
QUALITIES = ("magical", "silvered", "adamantine")
"""Those of every game. A rule set may add its own."""

DegreeName = Literal["critical failure", "failure", "success", "critical success"]
DEGREES: tuple[DegreeName, ...] = ("critical failure", "failure", "success", "critical success")

Refresh = Literal["day", "rest", "round", "turn", "never"]
"""A long rest; any rest; the start of the owner's turn; the start of anyone's turn; not by itself."""

Forbidden = Literal[
    "anything",  # it is incapacitated: no actions, reactions or concentration, and it lets go of others
    "actions",
    "bonus_actions",
    "reactions",
    "attacks",
    "spells",
    "speech",  # and so any spell that lacks the tag "silent"
    "extra_attacks",  # an action that is made of others
    "draining",  # of its maximum
    "slaying",  # another's effect that kills without damage
    "concentration",
    "sight",  # for `when` to ask about, as in fog
    "blindsight",
    "healing",
    "healing_sleep",  # the hit points that a long rest gives back
    "temp_hp",
    "death_saves",
    "rest",
    "short_rest",
    "long_rest",
    "max_hp_recovery",
    "slot_recovery",
    "death_at_zero",  # it falls as a party member does
    "critical_damage",  # to it
    "being_targeted",  # by anyone but the source of the effect: total cover
]

Interruption = Literal[
    "beginning",
    "casting",
    "aims",
    "targeted",
    "before_test",
    "before_attacked",
    "hitting",
    "hit",
    "before_damage",
    "drops",
    "damaged_at_zero",
]
"""Moments whose triggers run at once, so that they can change what is about to happen."""

BEFORE_THE_RESULT = ("before_test", "before_attacked")

FORESTALLING = (
    *("beginning", "casting", "aims", "targeted", "before_test", "before_attacked"),
    *("hitting", "hit", "before_damage"),
)
"""Those that come before a roll or its damage."""

CHOSEN_MOMENTS = ("acts", "before_test", "hitting", "attacks", "deals_damage")
"""Those of a creature's own action. A command takes an offer at one of them by naming it."""

Moment = Literal[
    Interruption,
    "fight_start",
    "turn_start",
    "turn_end",
    "acts",
    "acted",  # the action is over
    "attacks",
    "attacked",
    "saves",
    "checks",
    "struck",  # damage has reached it, even if none got through
    "damaged",
    "deals_damage",
    "healed",
    "loses_temp_hp",  # they are taken away, and neither by damage nor by what gave them
    "heals",  # someone else, once for each step of an action
    "dies",
    "kills",
    "gains",  # any condition or effect
    "effect_begins",  # the one that the trigger belongs to. Entering an area begins an effect
    "effect_ends",
    "rests",
]


class _Element(Record, tag_field="element", kw_only=True, cache_hash=True):
    level: int = 0  # holds from this level of its condition
    says: str | None = None  # in place of the words that are made from it


class _Conditional(_Element, kw_only=True):
    when: When = ()
    once: bool = False  # what it belongs to ends with the first thing that it changes


class Bonus(_Conditional, tag="bonus"):
    on: tuple[Stat, ...]
    amount: str
    only: tuple[str, ...] = ()  # saves, skills or attributes
    type: str = ""  # of one type, only the best bonus and the worst penalty count
    damage_type: str = ""  # without it, that of the hit
    announced: bool = False  # a player cannot know of it, so it is added to what they announce too
    doubles: bool = True  # on a critical hit
    sets: Literal["at least", "exactly"] | None = None  # the amount is the whole defence
    name: str = ""  # in the log, where its cause has given another bonus already
    wounds: bool = False  # what it takes off the maximum, it takes off the hit points too


class Edge(_Conditional, tag="edge"):
    on: tuple[DiceScope, ...]
    # With `again`, a new die is rolled and stands.
    roll: Literal["advantage", "disadvantage", "again", "no advantage"] | None = None
    only: tuple[str, ...] = ()
    reroll: int = 0  # a die that shows this or less is rolled again, once
    least: int = 0  # a lower face counts as this
    least_total: str = ""


class Degree(_Conditional, tag="degree"):
    """Changes the result of a test."""

    on: tuple[Scope, ...]
    only: tuple[str, ...] = ()
    fails: bool = False  # without a roll
    critical_range: int | None = None
    was: DegreeName | None = None  # `becomes` and `shift` change only this result
    becomes: DegreeName | None = None
    shift: int = 0  # degrees up


DamageChange = Literal[
    "take_none",  # instead of what a save would leave
    "take_half",
    "immune",
    "absorb",  # it heals instead
    "vulnerable",  # double; with an amount, that much more of each type
    "resist",  # half; with an amount, that much less of each type
    "erode",  # each resistance with an amount is that much lower
    "reduce",  # that much less of the whole hit
    "threshold",  # a hit of less than the amount does nothing
    "share",  # half of what is left; a trigger can deal the rest, which is the figure `shared`
]


class DamageRule(_Conditional, tag="damage_rule"):
    change: DamageChange
    only: tuple[str, ...] = ()  # damage types; none means all
    amount: str = ""
    first: bool = False  # it is for the first type of a hit, and not for each


class Restriction(_Conditional, tag="restriction"):
    forbids: tuple[Forbidden, ...] = ()
    conditions: tuple[str, ...] = ()  # that it is immune to
    suppresses: tuple[str, ...] = ()  # conditions, or "magic", that do nothing meanwhile


class Resource(_Element, tag="resource"):
    """A pool that actions spend or, with `starts`, a counter that steps raise and lower."""

    name: str
    size: str
    per: Refresh = "day"  # when it is as it started again
    starts: int | None = None  # without it, full
    regain: int = 0  # on a short rest


class Grant(_Conditional, tag="grant"):
    actions: "tuple[Action, ...]" = ()
    qualities: tuple[Quality, ...] = ()  # of its attacks
    half: bool = False  # its damage is halved, and not lost, on a miss or a successful save
    damage_type: str = ""  # that its attacks deal instead of their own
    replaces: tuple[str, ...] = ()  # the only types that `damage_type` takes the place of
    waives: int = 0  # a spell up to this level takes no slot
    unheld: bool = False  # nor concentration
    pierces: tuple[str, ...] = ()  # types of its damage that no resistance halves
    stored: bool = False  # the waived spell was cast earlier, so it comes to one who cannot act too


class Trigger(_Conditional, tag="trigger"):
    """Steps that run when something happens to the bearer, or to another that it listens to."""

    on: tuple[Moment, ...]
    steps: "tuple[Step, ...]"
    to: Literal["self", "other", "source", "members", "held"] = "self"  # whom the steps are aimed at
    whose: Literal["self", "source", "ally", "enemy", "anyone"] = (
        "self"  # if not its own, that one is `other`
    )
    offer: bool = False  # it waits for the GM's word
    once_a_turn: bool = False  # shared by all the triggers of its trait or effect
    spends: tuple[str, ...] = ()  # one of each resource. "slot" is a spell slot of at least the level `slot`
    order: int = 0  # among those that one moment sets off, lowest first
    quiet: bool = False  # an offer that is among the amendments, with no line in the log
    slot: int = 1
    held_by: str = ""  # `held` is all who bear an effect of this name from the bearer
    qualities: tuple[Quality, ...] = ()  # of what it does
    only_entering: bool = False  # `once_a_turn` limits only its `effect_begins`


class Area(_Element, tag="area"):
    """Makes its trait or effect an area. A member bears an effect of that name with the `inside` elements."""

    inside: "tuple[Element, ...]" = ()
    when: When = ()  # who can be a member
    has_bearer: bool = False  # its bearer has the same elements already, so does not enter
    capacity: int = 0  # how many can be members at once


class Modifier(_Element, tag="short"):
    """The short way to write common elements. The rule set's `shorthands` say what each `kind` stands for."""

    kind: str
    on: tuple[Scope, ...] = ()
    only: tuple[str, ...] = ()
    when: str | None = None  # one clause, or `start` or `end` of the bearer's turn
    amount: str = ""
    unless: tuple[str, ...] = ()
    per_level: bool = False  # a flat amount is multiplied by the level
    once: bool = False


FullElement = Bonus | Edge | Degree | DamageRule | Restriction | Resource | Grant | Trigger | Area
Element = FullElement | Modifier

# Steps hold elements and elements hold steps, and msgspec looks for both names in each module.
from tracker.model.action import Action, Step  # noqa: E402
