"""A rule set with its `extends` already folded in. Words are strings; mechanisms are closed enums."""

from functools import cached_property
from typing import Any, Literal

from tracker.model.action import Action
from tracker.model.base import Record, Sheet
from tracker.model.element import Element

Natural = Literal["decides", "named", "shifts", "nothing"]
"""What a natural 20 or 1 does: settles the test, is only called a critical or a fumble, moves the result one
degree, or none of these."""

Feature = Literal[
    "legendary", "concentration", "bonus actions", "advantage", "classes", "challenge", "surprise", "passive"
]
"""What a game may do without, so that the screens need not speak of it."""

CriticalDamage = Literal["twice_the_dice", "dice_times_two", "maximum_plus_roll", "total_times_two"]


class Condition(Record):
    about: str = ""  # one line for the stats pane
    elements: tuple[Element, ...] = ()
    includes: tuple[str, ...] = ()  # conditions that hold for as long as this one does
    leaves: tuple[str, ...] = ()  # conditions that come with this one and outlast it
    replaces: tuple[str, ...] = ()  # conditions that this one ends, as one degree of cover ends another
    levels: int = 0
    until_next_turn: bool = False  # without a duration, it ends when its bearer's next turn starts
    held: bool = False  # it ends when its source is incapacitated or gone
    eased_by_rest: bool = False  # a long rest takes off a level, or ends it
    levels_add: bool = True  # otherwise, of the level that it has and one that it gains, the higher stays
    cover: bool = False  # a single command may grant it. The first such is plain `cover`


class Shorthand(Record):
    """What one `kind` of modifier stands for. `rules/elements/shorthands.py` fills in its `$` fields."""

    elements: tuple[dict[str, Any], ...]
    name: str = ""  # the cause in the log, where the modifier belongs to nothing that has a name
    says: str = ""  # its wording, if that of its elements would be clumsy
    field: bool = False  # `add` takes it as a FIELD: its kind, its amount, and any types that stop it


class Template(Record):
    """A stronger or weaker version of any creature, which also bears the short modifier of this name."""

    level: str = "0"  # what it adds to each, as amounts that go by the creature as it was
    hp: str = "0"


class Naturals(Record):
    attack: Natural = "decides"
    save: Natural = "nothing"
    check: Natural = "nothing"


class Dying(Record):
    death_saves: bool = True  # otherwise a party member at 0 is down but stable
    dc: int = 10
    successes: int = 3
    failures: int = 3
    massive_damage: bool = True
    condition: str = ""  # held while at 0
    knocked_out_hp: int = 0
    revival_eases: bool = False  # the dead come back with a level less of what a long rest eases
    track: str = ""  # a condition whose level stands in for death saves. Its own triggers roll for it
    track_extra: str = "0"  # added to the level at which the track starts
    track_limit: str = "4"  # the level that kills
    moves_up: bool = False  # whoever starts to die goes just before the current turn in the order


class Concentration(Record):
    save: str = ""  # without one, damage never breaks concentration
    least_dc: int = 10
    most_dc: int | None = None
    elements: tuple[dict[str, Any], ...] = ()  # of whoever concentrates, with the fields above after `$`


class RuleSet(Sheet):
    name: str
    defence: str  # as it is shown: "AC", "Dodge"
    attributes: dict[str, str]  # key -> full name; the key with a capital is the short name
    melee: str
    ranged: str
    initiative: str
    saves: dict[str, str]  # key -> attribute
    title: str = ""
    attribute_values: Literal["score", "modifier"] = "score"
    check_name: str = "ability check"
    skills: dict[str, str] = {}  # key -> attribute
    any_skill: bool = False  # a skill may have any name, with an attribute that the GM picks
    tools: dict[str, str] = {}  # that serve as skills -> the usual attribute
    origins: dict[str, tuple[str, ...]] = {}  # -> the skills that it makes proficient
    watchfulness: str = ""  # the skill or attribute whose passive score is shown for the party
    damage_types: tuple[str, ...] = ()
    sizes: tuple[str, ...] = ()  # the smallest first
    proficiency: tuple[int, ...] = (2,)  # by level; the last holds for all above
    half_proficiency: Literal["down", "up"] = "down"
    difficulties: dict[str, int] = {}
    target_range: tuple[int, ...] = ()  # the least and the most, or none
    naturals: Naturals = Naturals()
    critical_range: int = 20
    critical_margin: int | None = None  # a total this far above or below the target is critical
    critical_damage: CriticalDamage = "twice_the_dice"
    passive_base: int = 10
    passive_advantage: int = 5
    contest_tie: Literal["nothing", "higher_attribute"] = "nothing"
    contest_naturals: Natural = "named"  # never more than `naturals.check` allows
    monster_damage: Literal["rolled", "average"] = "rolled"
    monster_hp: Literal["average", "rolled"] = "average"
    monster_initiative: Literal["each", "group"] = "each"
    lair_initiative: int = 20
    surprise: str = ""  # the condition of a surprised creature
    surprise_ends: Literal["initiative", "first_turn"] = "initiative"
    dying: Dying = Dying()
    concentration: Concentration = Concentration()
    conditions: dict[str, Condition] = {}
    libraries: tuple[str, ...] = ()  # bundled bestiaries, the first preferred
    borrowed_saves: dict[str, str] = {}  # a save of fifth edition -> this game's
    borrowed_attributes: dict[str, str] = {}  # an ability of fifth edition -> this game's attribute
    elements: tuple[Element, ...] = ()  # that every creature bears
    escape_skills: tuple[str, ...] = ()  # or attributes; without them, that of melee attacks
    shorthands: dict[str, Shorthand] = {}
    xp_budgets: dict[str, tuple[int, ...]] = {}  # grade, the lowest first -> for one character, by level
    xp_offsets: dict[str, int] = {}  # grade -> added to the whole party's budget
    xp_by_level: tuple[int, ...] = ()  # a foe's worth, where the middle one is for the party's own level
    xp_shares: int = 1  # how many times over the party shares out the XP
    actions_a_turn: int = 0  # without it, neither actions nor attacks are counted
    actions: tuple[Action, ...] = ()  # that anyone can take
    qualities: tuple[str, ...] = ()  # that an action or damage can have, beside those of every game
    merging_types: tuple[str, ...] = ()  # of damage that becomes the hit's own, unless it is resisted
    bonus_types: tuple[str, ...] = ()  # that `effect` takes
    damage_groups: dict[str, tuple[str, ...]] = {}  # a word for several types
    least_damage: int = 0  # of each type, after penalties and a save for half
    templates: dict[str, Template] = {}
    initiative_ties: Literal["modifier", "foes"] = "modifier"
    expertise: int | None = None  # what it adds to proficiency, instead of doubling it
    dc_base: int = 8  # a spell DC, less the spell attack bonus
    short_rest: int = 600  # rounds
    sleep_heals: tuple[str, ...] = ()  # amounts whose product a long rest heals; without them, all is healed
    shelf: str = ""  # games that name one keep the user's creatures apart from other games'
    lacks: tuple[Feature, ...] = ()
    phrases: tuple[tuple[str, str], ...] = ()  # of the app's labels, examples and help; then the game's own
    flat_defences: bool = False  # a resistance or a vulnerability is an amount, and not half or double
    spell_level: str = "level"  # what it is called

    @cached_property
    def left_behind(self) -> frozenset[str]:
        """The conditions that others leave when they end, such as prone."""
        return frozenset(name for condition in self.conditions.values() for name in condition.leaves)

    @cached_property
    def unfolded_effects(self) -> dict[object, Any]:
        """Where `rules/elements/index.py` keeps the elements of each kind of effect."""
        return {}

    def reworded(self, text: str) -> str:
        """One of the app's own texts, in the game's phrases."""
        for usual, own in self.phrases:
            text = text.replace(usual, own)
        return text

    def included(self, name: str) -> list[str]:
        """A condition and all that it includes, however indirectly."""
        names = [name]
        for known in names:
            names += [more for more in self.conditions[known].includes if more not in names]
        return names
