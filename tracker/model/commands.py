"""What the GM asks for. Keys, forms and text all make these, and `resolve` takes them."""

from typing import Literal

from tracker.model.action import Action, DamagePart, Duration
from tracker.model.base import Record
from tracker.model.creature import Creature
from tracker.model.element import Element, Quality
from tracker.model.state import Beaten, Recruit, Side


class Mods(Record, cache_hash=True):
    """The circumstances of a command's d20 tests."""

    advantage: bool = False
    disadvantage: bool = False
    bonuses: tuple[str, ...] = ()  # "2", "-1", "1d4"
    distance: Literal["near", "far"] | None = None
    proficient: bool = False
    expert: bool = False
    half_proficient: bool = False
    ruling: bool | None = None  # a success or a failure without dice
    options: tuple[str, ...] = ()  # the exact names of an alternative and of optional traits
    cover: str = ""  # a condition that the target has for this command only
    knock_out: bool = False  # a creature that this drops is left alive
    critical: bool = False  # any hit is critical, and so is damage that follows one, such as a smite's
    points: int | None = None  # how much of a pool
    form: Creature | None = None  # what the action turns its target into
    weapon: str = ""  # the one of its target's actions that it is for


NO_MODS = Mods()


class Attempt(Record):
    """What a creature tries in a check: a skill, an attribute, or a skill using another attribute."""

    skill: str = ""
    attribute: str = ""
    mods: Mods = NO_MODS


class _Command(Record, tag_field="do"):
    pass


class Add(_Command, tag="add"):
    recruits: tuple[Recruit, ...]


class Remove(_Command, tag="remove"):
    targets: tuple[int, ...]
    beaten: Beaten | None = None


class Edit(_Command, tag="edit"):
    """Replace stat blocks. Hit points keep their distance from the maximum."""

    creatures: dict[int, Creature]


class GiveAction(_Command, tag="give_action"):
    """Add an action, or replace the one of that name."""

    targets: tuple[int, ...]
    action: Action
    creatures: dict[int, Creature] = {}  # characters as they are with it, whose Extra Attack it may change


class Details(Record):
    """Facts about a creature that are not in its stat block. None leaves one as it is."""

    hidden: bool | None = None
    alias: str | None = None
    note: str | None = None
    side: Side | None = None
    group: str | None = None
    own_dice: bool | None = None
    death_saves: bool | None = None


class SetDetails(_Command, tag="set_details"):
    targets: tuple[int, ...]
    details: Details


class CallWave(_Command, tag="call_wave"):
    """Bring in the next reinforcements now."""


class SetReserves(_Command, tag="set_reserves"):
    """Replace the waves that have not arrived."""

    reserves: tuple[Recruit, ...]


class Retitle(_Command, tag="retitle"):
    title: str


class Surprise(_Command, tag="surprise"):
    targets: tuple[int, ...]


class SetInitiative(_Command, tag="set_initiative"):
    results: dict[int, int]


class RollInitiative(_Command, tag="roll_initiative"):
    targets: tuple[int, ...]
    skill: str = ""  # instead of the usual bonus


class Start(_Command, tag="start"):
    pass


class NextTurn(_Command, tag="next_turn"):
    group: bool = False  # the rest of the acting creature's group have their turns too


class Ready(_Command, tag="ready"):
    who: int
    text: str


class Move(_Command, tag="move"):
    """Put a creature just before or after another in the order."""

    who: int
    beside: int
    after: bool = False


class Delay(_Command, tag="delay"):
    """Put off the current turn until after another creature's; without one, the next."""

    after: int | None = None


class EndFight(_Command, tag="end_fight"):
    pass


class GoOn(_Command, tag="go_on"):
    """The evening goes on in another fight, and whoever watches this one follows."""

    journal: str  # its path, from this journal's folder
    title: str


class UseAction(_Command, tag="use_action"):
    """Each actor takes the action in turn. If several attack, each has the next of the `targets`.

    The swings of a multiattack go to `targets` in order, which may repeat; the last takes the rest.
    """

    actors: tuple[int, ...]
    action: str  # its exact name; empty for each actor's first attack
    targets: tuple[int, ...] = ()
    mods: Mods = NO_MODS
    slot: int | None = None
    spell: Action | None = None  # one from the library that the actor does not list


class AnnounceHit(_Command, tag="announce_hit"):
    actor: int | None
    target: int
    total: int
    damage: tuple[DamagePart, ...]
    qualities: tuple[Quality, ...] = ()
    critical: bool = False
    mods: Mods = NO_MODS  # only cover, distance, knocking out and options matter
    action: str = ""  # whose hit or miss it is
    slot: int | None = None
    spell: Action | None = None  # one from the library that the actor does not list
    rider: "CallSave | AddCondition | None" = None  # comes only on a hit


class CallSave(_Command, tag="call_save"):
    targets: tuple[int, ...]
    save: str
    dc: int
    damage: tuple[DamagePart, ...] = ()
    qualities: tuple[Quality, ...] = ()
    half: bool = False
    mods: Mods = NO_MODS
    actor: int | None = None  # who is credited with the damage
    basic: bool = False  # none, half, all or double the damage, by the degree
    condition: "AddCondition | None" = None  # for each who fails


class CallCheck(_Command, tag="call_check"):
    """With several creatures and a DC, the group succeeds if at least half of it does."""

    targets: tuple[int, ...]
    attempt: Attempt
    dc: int | None = None
    passive: bool = False


class Contest(_Command, tag="contest"):
    contestants: tuple[tuple[int, Attempt], ...]


class DealDamage(_Command, tag="deal_damage"):
    targets: tuple[int, ...]
    damage: tuple[DamagePart, ...]
    qualities: tuple[Quality, ...] = ()
    critical: bool = False  # doubles its dice, and counts twice against the dying
    knock_out: bool = False
    actor: int | None = None


class GiveHealing(_Command, tag="give_healing"):
    targets: tuple[int, ...]
    dice: str
    actor: int | None = None


class GiveTempHp(_Command, tag="give_temp_hp"):
    """A plain 0 takes them away."""

    targets: tuple[int, ...]
    dice: str


class ChangeMaxHp(_Command, tag="change_max_hp"):
    """Until a long rest. A rise brings as many hit points with it."""

    targets: tuple[int, ...]
    dice: str  # signed


class SetFate(_Command, tag="set_fate"):
    """The GM's word on life and death. `dying` has a fallen monster make death saves."""

    targets: tuple[int, ...]
    fate: Literal["stable", "knocked_out", "dying", "dead", "revived"]


class AddCondition(_Command, tag="add_condition"):
    targets: tuple[int, ...]
    name: str
    level: int | None = None  # without it, a condition with levels gains one
    duration: Duration = Duration()
    whose: int | None = None  # the creature whose turn `duration.until` means; without it, each target
    source: int | None = None  # such as the grappler; without it, whoever's turn it is
    concentration: bool = False  # it hangs on the concentration of `source`
    elements: tuple[Element, ...] = ()


class ClearCondition(_Command, tag="clear_condition"):
    targets: tuple[int, ...]
    name: str


class Concentrate(_Command, tag="concentrate"):
    who: int
    name: str | None  # None ends it


class MarkArea(_Command, tag="mark_area"):
    """Say who is in a creature's aura or lasting area."""

    targets: tuple[int, ...]
    owner: int
    area: str
    inside: bool = True


class Escape(_Command, tag="escape"):
    """A check against what holds it, with its best allowed skill."""

    who: int
    name: str = ""  # of the effect; without it, the oldest that can be escaped
    mods: Mods = NO_MODS
    by: int | None = None  # another who makes the check for it


class Switch(_Command, tag="switch"):
    """Have a trait or an effect do nothing for these creatures, or work again."""

    targets: tuple[int, ...]
    name: str
    on: bool


class ChangeResource(_Command, tag="change_resource"):
    targets: tuple[int, ...]
    resource: str
    spend: int | None  # negative gives some back, and None all


class Rest(_Command, tag="rest"):
    targets: tuple[int, ...]
    long: bool = False
    hit_dice: dict[int, int] = {}  # how many each spends
    healing: dict[int, str] = {}  # what each regains, where the tracker does not know its hit dice


class RollDice(_Command, tag="roll_dice"):
    dice: str


class WriteNote(_Command, tag="write_note"):
    """A line in the GM's log and, if it is `public`, in the players'."""

    text: str
    public: bool = False


Command = (
    Add
    | Remove
    | Edit
    | GiveAction
    | SetDetails
    | CallWave
    | SetReserves
    | Retitle
    | Surprise
    | SetInitiative
    | Start
    | NextTurn
    | RollInitiative
    | Ready
    | GoOn
    | Move
    | Delay
    | EndFight
    | UseAction
    | AnnounceHit
    | CallSave
    | CallCheck
    | Contest
    | DealDamage
    | GiveHealing
    | GiveTempHp
    | ChangeMaxHp
    | SetFate
    | AddCondition
    | ClearCondition
    | Concentrate
    | MarkArea
    | Escape
    | Switch
    | ChangeResource
    | Rest
    | RollDice
    | WriteNote
)
