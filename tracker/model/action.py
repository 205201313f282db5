"""An action is a short tree of steps. Dice are kept as text, and parsed once on first use."""

from typing import Literal

from tracker.model.base import Record
from tracker.model.modifier import Modifier, Quality

Reach = Literal["melee", "ranged"]
Recipient = Literal["target", "self"]
Edge = Literal["start", "end"]
ActionKind = Literal["action", "bonus", "reaction", "legendary", "lair", "trait"]
"""A `trait`, such as an aura or a death burst, is set off and not taken, so even the dead can use it."""

BLOODIED = "bloodied"  # the alternative that is taken unasked at half hit points or fewer, as by a swarm

Refresh = Literal["day", "rest", "round"]  # a long rest; any rest; the start of the owner's turn


class DamagePart(Record):
    dice: str
    type: str = ""
    when: Literal["advantage"] | None = None  # only if the attack had advantage


class Duration(Record):
    """Whichever part comes first ends the effect. With none, it lasts until it is cleared."""

    rounds: int | None = None
    until: Edge | None = None  # of the next turn of `whose`
    whose: Literal["source", "target"] = "source"
    save: str = ""  # repeated at the end of each of the bearer's turns
    dc: int = 0


class Victims(Record):
    """Whom a step can affect. A creature whose size or type is not given is taken to be one of them."""

    largest: str = ""  # size
    only: tuple[str, ...] = ()  # types
    unless: tuple[str, ...] = ()


class _Step(Record, tag_field="step"):
    pass


class Attack(_Step, tag="attack"):
    bonus: int | None = None  # the whole bonus; without it, attribute and proficiency are added up
    reach: Reach = "melee"
    damage: tuple[DamagePart, ...] = ()
    attribute: str = ""  # instead of the rule set's own for this reach
    untrained: bool = False
    times: int = 1  # rays or beams, each of which may go to another target
    hit: "tuple[Step, ...]" = ()
    miss: "tuple[Step, ...]" = ()


class Save(_Step, tag="save"):
    """Its damage is rolled once for all its targets, and a critical hit never doubles it."""

    save: str
    dc: int
    damage: tuple[DamagePart, ...] = ()
    half: bool = False
    failure: "tuple[Step, ...]" = ()
    success: "tuple[Step, ...]" = ()
    victims: Victims | None = None


class Damage(_Step, tag="damage"):
    """Damage that needs no d20."""

    damage: tuple[DamagePart, ...]
    to: Recipient = "target"
    times: int = 1  # darts, each of which may go to another target


class Heal(_Step, tag="heal"):
    dice: str
    to: Recipient = "target"


class TempHp(_Step, tag="temp"):
    dice: str
    to: Recipient = "target"


class Drain(_Step, tag="drain"):
    """Feed on the damage that this swing has dealt the target: all of it, or that of one type."""

    type: str = ""
    max_hp: bool = True  # the target's maximum drops by as much
    heals: Literal["all", "half"] | None = None  # what the user regains


class AddEffect(_Step, tag="condition"):
    """A condition of the rule set, or, under any other name, an effect with its own modifiers."""

    name: str
    duration: Duration = Duration()
    modifiers: tuple[Modifier, ...] = ()
    to: Recipient = "target"
    note: str = ""  # such as "escape DC 13"
    during: str = ""  # it ends when the effect of this name does
    victims: Victims | None = None


class RemoveEffect(_Step, tag="clear"):
    name: str
    to: Recipient = "target"


class Use(_Step, tag="use"):
    """Another of the creature's actions, as in a multiattack. Spells and legendary costs are waived."""

    action: str
    times: int = 1
    alternative: str = ""


class Guard(_Step, tag="guard"):
    """A reaction to being hit, offered as an amendment: more defence, or half the damage."""

    defence: int = 0
    lasts: bool = False  # until the user's next turn starts, instead of for the one attack
    halve: bool = False


class Note(_Step, tag="note"):
    """What cannot be modelled. It is shown in the stats pane and logged when it is reached."""

    text: str


Step = Attack | Save | Damage | Heal | TempHp | Drain | AddEffect | RemoveEffect | Use | Guard | Note


def branches(step: Step) -> tuple[Step, ...]:
    """The steps that hang on this one's outcome."""
    if isinstance(step, Attack):
        return step.hit + step.miss
    return step.failure + step.success if isinstance(step, Save) else ()


class Alternative(Record):
    """Another way to take an action, such as two-handed. Its steps replace the action's."""

    name: str
    steps: tuple[Step, ...]


class Upcast(Record):
    """What each slot level above the spell's own adds."""

    dice: str = ""  # to the first damage part, healing or temporary hit points
    times: int = 0  # rays or darts
    targets: int = 0


class Action(Record):
    name: str
    steps: tuple[Step, ...] = ()
    kind: ActionKind = "action"
    alternatives: tuple[Alternative, ...] = ()
    qualities: tuple[Quality, ...] = ()  # a spell is "magical"
    area: bool = False
    targets: int = 1  # how many it is meant for, unless it is an area; the GM may name more
    range: str = ""  # shown only: "10 ft.", "60-ft. cone"
    recharge: int | None = None  # comes back on this or more on a d6
    uses: int | None = None
    per: Refresh = "day"
    pool: str = ""  # actions that name one pool share their recharge or uses
    cost: int = 1  # in legendary actions
    level: int | None = None  # of a spell; it takes a slot if the caster has slots and it has no `uses`
    at_will: bool = False  # a spell that takes no slot
    upcast: Upcast | None = None
    concentration: bool = False
    text: str = ""  # a reminder, or an imported action's own words

    @property
    def resource(self) -> str:
        """The name under which its recharge or uses are counted."""
        return self.pool or self.name

    def steps_for(self, *options: str) -> tuple[Step, ...]:
        """The steps of the alternative that `options` names, or else the usual ones."""
        return next((each.steps for each in self.alternatives if each.name in options), self.steps)
