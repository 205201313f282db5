"""A stat block: what a creature is before anything happens to it."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, ClassVar

from msgspec.structs import replace

from tracker.model.action import Action
from tracker.model.base import Record, Sheet
from tracker.model.element import Element, Refresh
from tracker.model.predicate import When


class Trait(Record):
    """Its elements always hold, unless it is `optional`: then the GM names it for one roll.

    Pack Tactics is an optional advantage. A sneak attack or a smite is optional damage.
    """

    name: str
    text: str = ""
    elements: tuple[Element, ...] = ()
    optional: bool = False
    uses: int | None = None
    per: Refresh = "day"
    slot: int | None = None  # an optional trait that takes a spell slot of at least this level
    upcast: str = ""  # dice added for each slot level above that
    pool: str = ""  # a resource of which an optional trait spends one
    needs_ally: bool = False  # an optional trait that holds with a friend close by, as the forecast assumes
    cost: int = 1  # of its `pool`
    needs: When = ()  # what an optional trait asks of the action that it is named with


class ClassLevel(Record):
    name: str
    level: int
    subclass: str = ""


class Weapon(Record):
    """One of the library's, as a creature carries it."""

    name: str
    bonus: int = 0  # a magic weapon's, to hit and to damage
    mastery: bool = False
    title: str = ""  # the name of its action, if that is another
    attack: int | None = None  # a sheet's finished bonus
    damage: str = ""  # a sheet's finished damage
    untrained: bool = False


class SpellList(Record):
    name: str  # of its class, in lower case
    casting: str
    spells: tuple[str, ...]  # folded


class Build(Record):
    """The choices that a stat block was worked out from. The stat block is whole without it."""

    classes: tuple[ClassLevel, ...] = ()  # the first gives the saves
    species: str = ""
    feats: tuple[str, ...] = ()  # and every other choice: fighting styles, invocations, manoeuvres
    weapons: tuple[Weapon, ...] = ()
    spells: tuple[str, ...] = ()
    without: tuple[str, ...] = ()  # traits and actions that are left out
    edition: str = ""  # the library whose features and spells it has, whichever the game prefers
    order: tuple[str, ...] = ()  # of its actions, if the GM has changed that
    inborn: tuple[str, ...] = ()  # the names of what only its species gave it
    spell_lists: tuple[SpellList, ...] = ()  # if several of its classes cast, that of most levels first
    given: dict[str, int] = {}  # a checksum of each part that it gave, to tell those from the GM's own


class Creature(Sheet):
    """Attributes, saves, skills, damage types and conditions go by the rule set's lower-case keys."""

    name: str
    defence: int
    hp: int
    hit_dice: str = ""
    level: int = 1
    proficiency: int | None = None  # instead of the bonus for its level
    attributes: dict[str, int] = {}  # as written; one that is missing gives a modifier of 0
    proficient: tuple[str, ...] = ()  # saves and skills
    expert: tuple[str, ...] = ()
    half: tuple[str, ...] = ()
    origin: str = ""
    saves: dict[str, int] = {}  # whole totals, used as they are
    skills: dict[str, int] = {}
    initiative: int | None = None  # the whole bonus
    resist: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()  # damage types and conditions
    vulnerable: tuple[str, ...] = ()
    elements: tuple[Element, ...] = ()  # nameless and always on, as a resistance to non-magical attacks
    traits: tuple[Trait, ...] = ()
    actions: tuple[Action, ...] = ()  # their names differ
    legendary_actions: int = 0
    legendary_resistance: int = 0
    slots: tuple[int, ...] = ()  # spell slots, from level 1 up
    casting: str = ""  # the spellcasting attribute
    spell_dc: int | None = None
    spell_attack: int | None = None
    size: str = ""
    type: str = ""
    speed: str = ""
    senses: str = ""
    challenge: str = ""
    xp: int = 0
    source: str = ""  # the library or file that it came from
    text: str = ""  # the full text of an imported stat block
    origin_skills: tuple[str, ...] = ()  # of an origin that the rule set lacks
    forms: "tuple[Creature, ...]" = ()  # that its own actions can turn it into, or summon
    lair_resistance: int = 0  # its Legendary Resistances in its lair, if there are more there
    lair_legendary: int = 0  # likewise its legendary actions
    lair_xp: int = 0
    languages: str = ""
    build: Build | None = None
    character: bool = False  # a player's: unless it is told otherwise, it joins on the party's side

    # `rules/stat_cache.py` keeps here, on each stat block, what follows from it under one rule set. A default
    # would slow each look at it.
    derived: ClassVar[Any]

    def __hash__(self) -> int:
        """So that a command that holds a stat block can be remembered."""
        return hash((self.name, self.hp))

    def casting_with(self, attribute: str) -> "Creature":
        """Whichever of its classes lists the spell."""
        build = self.build
        if build and build.spell_lists:
            build = replace(
                build, spell_lists=tuple(replace(own, casting=attribute) for own in build.spell_lists)
            )
        return replace(self, casting=attribute, build=build)

    def in_its_lair(self) -> "Creature":
        return replace(
            self,
            legendary_resistance=self.lair_resistance or self.legendary_resistance,
            legendary_actions=self.lair_legendary or self.legendary_actions,
            xp=self.lair_xp or self.xp,
        )

    @cached_property
    def actions_by_name(self) -> dict[str, Action]:
        return {action.name: action for action in self.actions}


def rating_words(challenge: str, level: int) -> str:
    return f"CR {challenge}" if challenge else f"level {level}"


def classes_words(classes: Iterable[ClassLevel]) -> str:
    """`Fighter 3 (Champion) / Wizard 2`."""
    return " / ".join(
        f"{taken.name} {taken.level}" + f" ({taken.subclass})" * bool(taken.subclass) for taken in classes
    )
