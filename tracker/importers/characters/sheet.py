"""A character as its sheet has it, whichever tool kept it. It has no place for an account, an id or a link.

A figure that is given is finished: it holds all that the sheet adds, and wins over ours. One that is None
is left to the classes, or reported as missing.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from tracker.model.action import ActionKind
from tracker.model.creature import ClassLevel
from tracker.model.element import Refresh

EDITION_2014, EDITION_2024 = "srd-5.1", "srd-5.2"


class Extra(NamedTuple):
    """What a feature or an item adds to an attack."""

    source: str
    attack: int = 0
    damage: str = ""  # such as "2" or "1d6 fire"


class SheetAttack(NamedTuple):
    """Either the finished `bonus` and `damage`, or else the `dice` and the rest that they follow from."""

    name: str
    bonus: int | None = None
    damage: str = ""  # such as "1d8+3 slashing + 1d6 fire"
    save: str = ""  # instead of an attack roll
    dc: int = 0
    weapon: str = ""  # the plain weapon that it is one of
    ranged: bool = False
    mastery: bool = False
    magic: int = 0  # to hit and to damage
    magical: bool = False
    text: str = ""
    finished: bool = True
    by_hand: bool = False  # a player wrote it, and may add the modifier at the table
    dice: str = ""
    damage_type: str = ""
    attributes: tuple[str, ...] = ()  # of which the best counts
    trained: bool = True
    extras: tuple[Extra, ...] = ()


class SheetFeature(NamedTuple):
    """A feature, a feat, a choice such as a fighting style, or a magic item."""

    name: str
    text: str = ""
    uses: int = 0
    per: Refresh = "day"
    kind: ActionKind | None = None
    item: bool = False
    part_of: str = ""  # the feature of which it is one use
    switched_on: bool = False  # it is a passing one, but the sheet's figures have it in them


class SheetSpell(NamedTuple):
    name: str
    level: int | None = None
    text: str = ""
    prepared: bool | None = None  # None where that does not matter, or the sheet does not say
    uses: int = 0
    per: Refresh = "day"
    at_will: bool = False
    or_slot: bool = False  # when its uses are spent
    casting: str = ""  # its own attribute
    kind: ActionKind = "action"
    concentration: bool = False


@dataclass
class CharacterSheet:
    """Attributes, saves and skills go by the keys of `rules`. Damage types and conditions may be any text."""

    name: str
    rules: str = "d20"  # the rule set in whose words it is
    edition: str = ""  # if the sheet says
    classes: list[ClassLevel] = field(default_factory=list)  # the one that it began with comes first
    species: str = ""
    species_edition: str = ""  # if the sheet says
    species_traits: list[str] = field(default_factory=list)  # their names, if the sheet has them all
    scores: dict[str, int] = field(default_factory=dict)
    defence: int | None = None
    hp: int | None = None
    current_hp: int | None = None
    proficiency: int | None = None
    saves: dict[str, int] = field(default_factory=dict)
    skills: dict[str, int] = field(default_factory=dict)
    initiative: int | None = None
    initiative_edge: int = 0  # 1 for advantage, -1 for disadvantage
    critical_from: dict[str, int] = field(default_factory=dict)  # a face below 20, for "weapon" or "spell"
    size: str = ""
    speed: str = ""
    senses: str = ""
    resist: list[str] = field(default_factory=list)
    immune: list[str] = field(default_factory=list)
    vulnerable: list[str] = field(default_factory=list)
    casting: str = ""
    spell_dc: int | None = None
    spell_attack: int | None = None
    slots: dict[int, int] = field(default_factory=dict)  # by level, with those of a pact
    casters: dict[str, str] = field(default_factory=dict)  # by class: "pact", or a kind of `caster_level`
    attacks: list[SheetAttack] = field(default_factory=list)
    features: list[SheetFeature] = field(default_factory=list)
    spells: list[SheetSpell] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # what could not be worked out
    unapplied: list[tuple[str, str]] = field(default_factory=list)  # the same by feature, unless we run that

    @property
    def level(self) -> int:
        return sum(taken.level for taken in self.classes)
