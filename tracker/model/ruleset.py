"""A rule set with its `extends` already folded in. Words are strings; mechanisms are closed enums."""

from functools import cached_property
from typing import Literal

from tracker.model.base import Record, Sheet
from tracker.model.modifier import Caused, Modifier

Natural = Literal["decides", "named", "nothing"]
"""What a natural 20 or 1 does: settles the test, is only called a critical or a fumble, or neither."""

CriticalDamage = Literal["twice_the_dice", "dice_times_two", "maximum_plus_roll", "total_times_two"]


class Condition(Record):
    about: str = ""  # one line for the stats pane
    modifiers: tuple[Modifier, ...] = ()
    includes: tuple[str, ...] = ()  # conditions that hold for as long as this one does
    leaves: tuple[str, ...] = ()  # conditions that come with this one and outlast it
    replaces: tuple[str, ...] = ()  # conditions that this one ends, as one degree of cover ends another
    levels: int = 0
    until_next_turn: bool = False  # without a duration, it ends when its bearer's next turn starts
    held: bool = False  # it ends when its source is incapacitated or gone
    eased_by_rest: bool = False  # a long rest takes off a level, or ends it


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


class Concentration(Record):
    save: str = ""  # without one, damage never breaks concentration
    least_dc: int = 10
    most_dc: int | None = None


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

    @cached_property
    def condition_modifiers(self) -> dict[str, tuple[Caused, ...]]:
        """Each condition's modifiers, with those of the conditions that it includes."""
        return {
            name: tuple(
                (name, modifier)
                for each in self.included(name)
                for modifier in self.conditions[each].modifiers
            )
            for name in self.conditions
        }

    def included(self, name: str) -> list[str]:
        """A condition and all that it includes, however indirectly."""
        names = [name]
        for each in names:
            names += [more for more in self.conditions[each].includes if more not in names]
        return names
