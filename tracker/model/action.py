"""An action is a short tree of steps. Dice are kept as text, and parsed once on first use."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, Literal

from msgspec.structs import replace

from tracker.model.base import Record
from tracker.model.predicate import When

Reach = Literal["melee", "ranged"]
SPLASH = "splash"  # a quality: the parts of its damage that are never doubled come even on a plain miss
FLAT = "flat"  # in place of a skill: a bare d20
Recipient = Literal["target", "self"]
TurnEdge = Literal["start", "end"]
ActionKind = Literal["action", "bonus", "reaction", "legendary", "lair", "trait"]
"""A `trait`, such as an aura or a death burst, is set off and not taken, so even the dead can use it."""

SourceState = Literal["able", "alive"]


class DamagePart(Record):
    dice: str
    type: str = ""
    when: str | None = None  # one clause, such as "advantage"
    doubles: bool = True  # on a critical hit
    persistent: bool = False  # it is not dealt now, but by an effect with the short modifier `persistent`


class Duration(Record):
    """Whichever part comes first ends the effect. With none, it lasts until it is cleared."""

    rounds: int | None = None
    until: TurnEdge | None = None  # of the next turn of `whose`
    whose: Literal["source", "target"] = "source"
    save: str = ""  # repeated at the end of each of the bearer's turns
    dc: int = 0
    source: SourceState | None = None  # it lasts only while its source is so
    dice: str = ""  # that multiply `rounds`


class Victims(Record):
    """Whom a step can affect. A creature whose size or type is not given is taken to be one of them."""

    largest: str = ""  # size
    only: tuple[str, ...] = ()  # types
    unless: tuple[str, ...] = ()


class _Step(Record, tag_field="step", kw_only=True, cache_hash=True):
    when: When = ()  # weighed for each target, who is `other`
    says: str | None = None  # in place of the words that are made from it and its `when`


class Attack(_Step, tag="attack"):
    bonus: int | None = None  # the whole bonus; without it, attribute and proficiency are added up
    reach: Reach = "melee"
    damage: tuple[DamagePart, ...] = ()
    attribute: str = ""  # instead of the rule set's own for this reach
    untrained: bool = False
    times: int = 1  # rays or beams, each of which may go to another target
    hit: "tuple[Step, ...]" = ()
    miss: "tuple[Step, ...]" = ()
    critical: "tuple[Step, ...] | None" = None  # instead of `hit`, on a critical success
    fumble: "tuple[Step, ...] | None" = None  # instead of `miss`, on a critical failure
    elements: "tuple[Element, ...]" = ()  # that the attacker bears for this roll
    deadly: str = ""  # dice that a critical hit adds, and does not double
    fatal: int = 0  # on a critical hit its first dice have this many sides, and one more is added
    bursts: str = ""  # so many times at the most, a die of its first damage on its highest face adds another


class Save(_Step, tag="save"):
    """Its damage is rolled once for all its targets, and a critical hit never doubles it."""

    save: str
    dc: int | str  # a number, or an amount such as "5+{damage}"
    damage: tuple[DamagePart, ...] = ()
    half: bool = False
    failure: "tuple[Step, ...]" = ()
    success: "tuple[Step, ...]" = ()
    victims: Victims | None = None
    basic: bool = False  # none, half, all or double the damage, by the degree
    critical: "tuple[Step, ...] | None" = None  # instead of `success`, on a critical success
    fumble: "tuple[Step, ...] | None" = None  # instead of `failure`, on a critical failure
    concentration: bool = False  # what helps concentration saves helps this one
    elements: "tuple[Element, ...]" = ()  # that each target bears for this roll
    to: Recipient = "target"
    or_save: str = ""  # each target makes this one instead if its bonus is higher


class Damage(_Step, tag="damage"):
    """Damage that needs no d20."""

    damage: tuple[DamagePart, ...]
    to: Recipient = "target"
    times: int = 1  # darts, each of which may go to another target
    half: bool = False
    double: bool = False
    name: str = ""  # what the log says that it is from
    shared: bool = False  # among a save's results, like dice are one roll for all the targets


class Heal(_Step, tag="heal"):
    dice: str
    to: Recipient = "target"
    shared: bool = False  # each target in turn takes what it lacks, until none is left
    up_to: str = ""  # the hit points above which it heals nobody


class TempHp(_Step, tag="temp"):
    dice: str
    to: Recipient = "target"
    replaces: bool = False  # even more of them, so that "0" takes them away
    own: bool = False  # it `replaces` only those that an action or effect of this name gave
    pool: bool = False  # they are the hit points of a `pooled` form, and any others stay beside them


class Drain(_Step, tag="drain"):
    """Feed on the damage that this swing has dealt the target: all of it, or that of one type."""

    type: str = ""
    max_hp: bool = True  # the target's maximum drops by as much
    heals: Literal["all", "half"] | None = None  # what the user regains
    dice: str = ""  # instead of the damage
    hit_points: bool = False  # the target loses its `dice` in hit points, which is not damage
    restores: bool = False  # it undoes all draining instead, or as much as `dice`
    spares: bool = False  # the maximum stays at 1 or more


class FormLimits(Record):
    """A shape beyond these is still taken, since the GM may allow it, and the log says so."""

    type: str = ""  # or several, as "beast or fey"
    challenge: str = ""  # at the most, such as "1/4". "own" is the bearer's rating or level
    lacks: tuple[str, ...] = ()  # kinds of speed
    largest: str = ""  # size
    unless: tuple[str, ...] = ()  # types
    names: tuple[str, ...] = ()  # the only creatures that it can be


class Form(Record):
    """Another stat block to wear."""

    name: str = ""  # one of the user's own `forms`; without it, the creature that the command names
    keeps: tuple[str, ...] = ()  # attributes, and fields of the stat block, that stay the bearer's own
    # Lists, such as `traits`, in which the bearer's are added to the shape's. Its weapons and spells are
    # among its `actions` only if it also `keeps` those, and its spells stay if it keeps "spells".
    adds: tuple[str, ...] = ()
    pooled: bool = False  # its temporary hit points stand for the shape's own: they heal, and `hp` means them
    changes: tuple[str, ...] = ()  # instead of those: the only fields that it takes from the shape
    limits: FormLimits | None = None
    sheds_species: bool = False  # what only its species gave it is not among what it `adds`


class AddEffect(_Step, tag="condition"):
    """A condition of the rule set, or, under any other name, an effect with its own elements."""

    name: str
    duration: Duration = Duration()
    elements: "tuple[Element, ...]" = ()
    to: Recipient = "target"
    note: str = ""
    during: str = ""  # it ends when the effect of this name does
    victims: Victims | None = None
    level: int | str = 0  # the levels gained, or an effect's own count or stage
    escape: int | str | None = None  # the DC to break free
    again: bool = False  # while its user bears this, the action can be taken again at no cost
    form: Form | None = None
    escape_with: tuple[str, ...] = ()  # skills or attributes, instead of the rule set's
    moves: bool = False  # it leaves whoever had it from this source, as a hex does
    adds: bool = False  # its level is added to that of the one that is there
    tags: tuple[str, ...] = ()  # such as "curse"
    capacity: int = 0  # how many can bear it from one source at once
    outlasts: bool = False  # it does not hang on the concentration of its spell
    cast_at: int = 0  # it stands for a spell of this level that was cast earlier, and can be dispelled as one
    steadfast: bool = False  # it can be neither dispelled nor suppressed
    sustains: bool = False  # a summons that holds its bearer lasts as long, without concentration
    # It is on one of its bearer's weapons: the one that the command names, or else the first of this reach.
    weapon: Literal["any", Reach] | None = None


class RemoveEffect(_Step, tag="clear"):
    name: str = ""  # without it, the effect whose trigger this is
    to: Recipient = "target"
    levels: int = 0  # only this many are taken off
    mine: bool = False  # only one that came from the user
    everywhere: bool = False  # it takes what came from the user off everyone, and not off its targets alone
    tag: str = ""  # instead of a name
    one: bool = False  # of those with the tag, only the latest
    sources: tuple[str, ...] = ()  # only one from a creature of these types, or from nobody known
    mundane: bool = False  # only one that is not magical


class EndConcentration(_Step, tag="end_concentration"):
    to: Recipient = "target"


class Enter(_Step, tag="enter"):
    """The targets are in the user's area of this name, or else of the action's name."""

    area: str = ""
    settled: bool = False  # the action has dealt with them, so this does not count as their entering
    to: Recipient = "target"


class Fate(_Step, tag="fate"):
    """Life or death by a rule, and not by damage.

    With `up`, it is left with `hp`, and with `down` it drops to 0 and meets its usual rules for that.
    `gone` leaves the fight, and `turned` changes sides.
    """

    fate: Literal["up", "down", "dying", "stable", "dead", "gone", "turned"]
    to: Recipient = "target"
    hp: str = "1"
    awake: bool = False  # if `dying` or `stable`, it is spared the rule set's condition for the fallen
    remains: str = ""  # if `dead`, an effect that marks the body, even of one who has died already


class Count(_Step, tag="count"):
    """Raise or lower a resource. "slot" is the spell slot of the level that the command names."""

    resource: str
    change: str
    to: Recipient = "self"
    strict: bool = False  # the command is refused unless it can change by all that much
    beyond: bool = False  # it can rise above its size


class Cancel(_Step, tag="cancel"):
    """In a trigger that interrupts: the spell, the attack, the hit or the damage does not happen."""

    refunds: bool = False  # the spell's slot is not spent
    reflects: bool = False  # the action, or the one attack, is turned on its user instead


class Boost(_Step, tag="boost"):
    """In a trigger that interrupts: elements that hold only for the roll or the damage under way."""

    elements: "tuple[Element, ...]"
    to: Recipient = "target"


class Check(_Step, tag="check"):
    """Each target makes a check with the best of these skills or attributes. Nothing changes a "flat" one."""

    skills: tuple[str, ...]
    dc: int | str  # with 0 there is none, and the total is all
    failure: "tuple[Step, ...]" = ()
    success: "tuple[Step, ...]" = ()
    to: Recipient = "target"
    by: Recipient = "target"  # with "self" the user rolls, once against each target
    critical: "tuple[Step, ...] | None" = None  # instead of `success`, on a critical success
    fumble: "tuple[Step, ...] | None" = None  # instead of `failure`, on a critical failure
    attack: bool = False  # it counts as one
    shared: bool = False  # the user's one roll stands against all the targets
    opposed: str = ""  # a skill, an attribute or "casting": the source's check with it is added to the DC


class Stage(Record):
    steps: "tuple[Step, ...]" = ()
    rounds: int = 1  # until the next save


class Affliction(_Step, tag="affliction"):
    """An effect of stages. A save moves it by one, or by two if it is critical, and ends it below the first.

    A stage's steps run each time that it is reached. Their effects that are `during` it end with the stage.
    """

    name: str
    save: str
    dc: int
    stages: tuple[Stage, ...]
    rounds: int | None = None  # at the most
    virulent: bool = False  # it takes a critical success, or two successes in a row, to go down one stage
    worsens: bool = True  # with each new exposure
    under_way: bool = False  # this is its own later save, and no exposure
    rallied: bool = False  # the last of those succeeded
    frail: bool = False  # any success ends it
    elements: "tuple[Element, ...]" = ()  # that its victim bears for each save against it


class Dispel(_Step, tag="dispel"):
    """End the spells on each target up to the slot's level, and higher ones on a check.

    In a trigger on `casting`, the spell is the one that is being cast.
    """

    areas: bool = False  # the lasting areas that the target is in, instead of the spells on it
    dc: int = 0  # its caster's, for a target that must save against being dispelled


class Budget(_Step, tag="budget"):
    """Roll a total of hit points.

    The steps reach the weakest targets first, for as long as it covers them.
    """

    dice: str
    steps: "tuple[Step, ...]"


class Each(_Step, tag="each"):
    """The steps are taken for one target after another, so that each has its own dice and figures."""

    steps: "tuple[Step, ...]"
    first: bool = False  # for the first target only


class Offer(_Step, tag="offer"):
    """Steps that wait for the GM's word, for each target, on terms that only the table can judge."""

    terms: str  # such as "if it is flying"
    steps: "tuple[Step, ...]"
    otherwise: "tuple[Step, ...]" = ()  # that are taken until then. Like steps of the two share their dice
    to: Recipient = "target"


class Recover(_Step, tag="recover"):
    """What a short rest gives back comes back, though no time passes."""


class Summon(_Step, tag="summon"):
    """Creatures join on the user's side, and leave with its concentration or when the duration ends."""

    creature: str = ""  # one of the user's `forms`. Without it, `stat_block` or a copy, the command names it
    stat_block: "Creature | None" = None
    own_copy: bool = False  # of the user, one size smaller
    of_source: bool = (
        False  # of the kind and the side of the effect's source. Its `hp` leaves the maximum whole
    )
    likeness: bool = False  # of the target, if the command names one
    type: str = ""  # in place of the stat block's
    count: int | str = 1
    hp: int | str | None = None
    defence: int | str | None = None
    duration: Duration = Duration()
    shares_initiative: bool = False  # they act just after the user
    elements: "tuple[Element, ...]" = ()  # that they bear while it lasts, in place of leaving as it ends
    replaces: bool = False  # those whom the action brought before leave
    limits: FormLimits | None = None
    tags: tuple[str, ...] = ()  # of the effect that they bear


class Band(Record):
    least: int  # the lowest total that leads here
    steps: "tuple[Step, ...]" = ()


class Chance(_Step, tag="chance"):
    """Roll dice, and take the highest band that the total reaches."""

    dice: str
    bands: tuple[Band, ...]


class Use(_Step, tag="use"):
    """Another of the creature's actions, as in a multiattack. Spells and legendary costs are waived."""

    action: str
    times: int = 1
    alternative: str = ""
    for_each: str = ""  # a counter that multiplies `times`, such as a hydra's heads
    elsewhere: bool = False  # only at a target that no earlier swing of this action went to


class Guard(_Step, tag="guard"):
    """A reaction to being hit, offered as an amendment: more defence, or half the damage."""

    defence: int = 0
    lasts: bool = False  # until the user's next turn starts, instead of for the one attack
    halve: bool = False
    elements: "tuple[Element, ...]" = ()  # that come with a defence that `lasts`
    melee: bool = False  # it is not offered against an action that only attacks at range


class Note(_Step, tag="note"):
    """What is left to the GM. It is shown in the stats pane and logged when it is reached."""

    text: str


Step = (
    Attack
    | Save
    | Damage
    | Heal
    | TempHp
    | Drain
    | AddEffect
    | RemoveEffect
    | EndConcentration
    | Enter
    | Fate
    | Count
    | Cancel
    | Boost
    | Check
    | Affliction
    | Dispel
    | Budget
    | Each
    | Offer
    | Recover
    | Summon
    | Chance
    | Use
    | Guard
    | Note
)

BRANCHES = ("hit", "miss", "failure", "success", "critical", "fumble", "steps", "otherwise")


def branches(step: Step) -> tuple[Step, ...]:
    """The steps that hang on this one's outcome."""
    if isinstance(step, Chance):
        return tuple(inner for band in step.bands for inner in band.steps)
    if isinstance(step, Affliction):
        return tuple(inner for stage in step.stages for inner in stage.steps)
    if not isinstance(step, Attack | Save | Check | Budget | Each | Offer):
        return ()
    return tuple(inner for name in BRANCHES for inner in getattr(step, name, None) or ())


def walk(steps: Iterable[Step]) -> Iterator[Step]:
    """These steps, and all that hang on their outcomes."""
    for step in steps:
        yield step
        yield from walk(branches(step))


def with_branches(step: Step, change: Callable[[tuple[Step, ...]], tuple[Step, ...]]) -> Step:
    if isinstance(step, Chance):
        return replace(step, bands=tuple(replace(band, steps=change(band.steps)) for band in step.bands))
    if isinstance(step, Affliction):
        return replace(step, stages=tuple(replace(stage, steps=change(stage.steps)) for stage in step.stages))
    changed = {name: change(steps) for name in BRANCHES if (steps := getattr(step, name, None))}
    return replace(step, **changed) if changed else step


class Alternative(Record):
    """Another way to take an action, such as two-handed. Its steps replace the action's."""

    name: str
    steps: tuple[Step, ...]
    when: When = ()  # it is taken unasked while this holds of the user


class Upcast(Record):
    """What each slot level above the spell's own adds."""

    dice: str = ""  # to the first damage part, healing or temporary hit points
    times: int = 0  # rays or darts
    targets: int = 0
    # For uneven growth, what replaces the spell's own. In their amounts and notes, `{upcast}` is those
    # levels.
    steps: tuple[Step, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    text: str = ""
    rounds: tuple[int, ...] = ()  # how long it lasts, from its own level up. 0 is until it is ended
    unheld: int = 0  # from this many levels above its own, it takes no concentration


class Action(Record, cache_hash=True):
    name: str
    steps: tuple[Step, ...] = ()
    kind: ActionKind = "action"
    alternatives: tuple[Alternative, ...] = ()
    qualities: "tuple[Quality, ...]" = ()  # a spell is "magical"
    area: bool = False
    targets: int = 1  # how many it is meant for, unless it is an area; the GM may name more
    range: str = ""  # shown only: "10 ft.", "60-ft. cone"
    recharge: int | None = None  # comes back on this or more on a d6
    uses: int | None = None
    per: "Refresh" = "day"
    pool: str = ""  # actions that name one pool share their recharge or uses, or spend that resource
    cost: int = 1  # in legendary actions, or of a pool that is a resource
    level: int | None = None  # of a spell; it takes a slot if the caster has slots and it has no `uses`
    at_will: bool = False  # a spell that takes no slot
    upcast: Upcast | None = None
    concentration: bool = False
    text: str = ""  # a reminder, or an imported action's own words
    lasts: int | None = None  # rounds, after which its concentration ends
    tags: tuple[str, ...] = ()  # for `when` to ask about, such as "finesse"
    needs: When = ()  # what it asks of its user and its target. The forecast heeds it, and the GM decides
    follows_hit: bool = False  # it is taken just after a hit, as a smite is
    raises: bool = False  # it can be aimed at the dead
    or_slot: bool = False  # a spell whose `uses` are spent takes a slot
    or_pool: str = ""  # once its `uses` are spent, it takes `cost` of this resource
    actions: int = 1  # of a turn's, in a game that counts them
    cooldown: str = ""  # the rounds after which a use comes back, such as "1d4"
    triggers: "tuple[Trigger, ...]" = ()  # ways in which it is taken at a moment, at its own cost
    says: str = ""  # in a stat block, in place of the words for its steps, alternatives and triggers
    own_level: int = 0  # of a spell whose `level` is that of the higher slot that it is fixed at
    again_kind: ActionKind | None = None  # what acting again takes, if that differs from the casting

    @property
    def resource(self) -> str:
        """The name under which its recharge or uses are counted."""
        return self.pool or self.name

    def steps_for(self, *options: str) -> tuple[Step, ...]:
        """The steps of the alternatives that `options` names, or else the usual ones."""
        for way in self.alternatives:
            if way.name in options:
                return (len(options) > 1 and self.combined(options)) or way.steps
        return self.steps

    def combined(self, options: Collection[str]) -> tuple[Step, ...] | None:
        """Several ways to make one attack go together if each changes another part of it."""
        ways = [way.steps for way in self.alternatives if way.name in options]
        if len(ways) < 2:
            return ways[0] if ways else self.steps
        if any(len(steps) != 1 or type(steps[0]) is not Attack for steps in (self.steps, *ways)):
            return None
        steps: tuple[Step, ...] | None = _with_each_change(self.steps, ways)
        return steps


def _with_each_change(usual: Any, versions: Sequence[Any]) -> Any:
    """None if two of the versions change one part."""
    changed = [version for version in versions if version != usual]
    if all(version == changed[0] for version in changed):
        return changed[0] if changed else usual
    if isinstance(usual, Attack | DamagePart):
        names = [
            name
            for name in usual.__struct_fields__
            if any(getattr(version, name) != getattr(usual, name) for version in changed)
        ]
        parts = {
            name: _with_each_change(getattr(usual, name), [getattr(version, name) for version in changed])
            for name in names
        }
        return None if None in parts.values() else replace(usual, **parts)
    if isinstance(usual, tuple) and all(len(version or ()) == len(usual) for version in changed):
        items = tuple(
            _with_each_change(item, [version[at] for version in changed]) for at, item in enumerate(usual)
        )
        return None if None in items else items
    return None


# Steps hold elements and stat blocks, which hold steps, and msgspec looks for those names in this module.
from tracker.model.creature import Creature  # noqa: E402
from tracker.model.element import Element, Quality, Refresh, Trigger  # noqa: E402
