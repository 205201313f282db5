"""A stat block: what a creature is before anything happens to it."""

from functools import cached_property

from tracker.model.action import Action, Refresh
from tracker.model.base import Record, Sheet
from tracker.model.modifier import Caused, Modifier


class Trait(Record):
    """Its modifiers always hold, unless it is `optional`: then the GM names it for one roll.

    Pack Tactics is an optional advantage. A sneak attack or a smite is optional damage.
    """

    name: str
    text: str = ""
    modifiers: tuple[Modifier, ...] = ()
    optional: bool = False
    uses: int | None = None
    per: Refresh = "day"
    slot: int | None = None  # an optional trait that takes a spell slot of at least this level
    upcast: str = ""  # dice added for each slot level above that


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
    modifiers: tuple[Modifier, ...] = ()  # nameless and always on, as a resistance to non-magical attacks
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

    @cached_property
    def actions_by_name(self) -> dict[str, Action]:
        return {action.name: action for action in self.actions}

    @cached_property
    def standing_modifiers(self) -> tuple[Caused, ...]:
        """The modifiers that hold without the GM asking."""
        traits = [(t.name, each) for t in self.traits if not t.optional for each in t.modifiers]
        return (*(("", each) for each in self.modifiers), *traits)
