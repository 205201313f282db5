"""A Pathfinder stat block as any source gives it, with its abilities still in a book's words."""

from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from tracker.formats.rule_sets import load_rules
from tracker.model.ruleset import RuleSet

AbilityKind = Literal["action", "free", "reaction", "passive"]

# The game's words, where the rule set has others.
_OURS = {
    "silver": "silvered",
    "dawnsilver": "silvered",
    "magic": "magical",
    "all-damage": "all",
    "area": "area-effect",
    "axes": "axe",
    "axe-vulnerability": "axe",
    "negative": "void",
    "positive": "vitality",
    "good": "holy",
    "evil": "unholy",
    "flat-footed": "off-guard",
    "paralyze": "paralyzed",
    "paralysis": "paralyzed",
}


@cache
def pathfinder() -> RuleSet:
    return load_rules("pf2e")


def our_word(written: str) -> str:
    """For a type of damage, a trait or a condition: "Cold Iron" is cold-iron, and "fear effects" is fear."""
    word = "-".join(written.lower().split())
    word = _OURS.get(word, word).removesuffix("-effects").removesuffix("-damage")
    return _OURS.get(word, word)


class Defence(NamedTuple):
    """An immunity, a weakness or a resistance."""

    word: str
    amount: int = 0
    exceptions: tuple[str, ...] = ()
    doubled: bool = False  # against what is not magical
    when: tuple[str, ...] = ()  # comparisons of its hit points


class Strike(NamedTuple):
    name: str
    bonus: int
    ranged: bool
    traits: tuple[str, ...]
    damage: tuple[str, ...]  # each as it is printed: "1d6 persistent fire"
    effects: tuple[str, ...] = ()  # the names of abilities that come with a hit
    range: str = ""


class Ability(NamedTuple):
    name: str
    kind: AbilityKind
    text: str  # a line for each paragraph or heading, such as "Stage 1"
    actions: int = 1
    traits: tuple[str, ...] = ()
    stock: str = ""  # the name in the glossary of the ability that it is, if its own is another


class Spell(NamedTuple):
    name: str
    rank: int  # as it is cast
    dc: int = 0
    attack: int = 0
    uses: int | None = None  # a day
    takes_slot: bool = False
    pool: str = ""
    actions: int | None = 2  # none for a reaction
    traits: tuple[str, ...] = ()
    damage: tuple[str, ...] = ()  # at that rank
    save: str = ""
    basic: bool = False
    area: str = ""
    duration: str = ""
    text: str = ""
    changed: bool = False  # its text says that it does more at this rank, beyond its damage


@dataclass
class Block:
    name: str
    ac: int
    hp: int
    level: int = 1
    size: str = ""
    traits: list[str] = field(default_factory=list)
    attributes: dict[str, int] = field(default_factory=dict)
    saves: dict[str, int] = field(default_factory=dict)
    skills: dict[str, int] = field(default_factory=dict)  # with Perception
    initiative: int | None = None  # if it is not Perception
    senses: str = ""
    speed: str = ""
    save_notes: str = ""  # "+1 status to all saves vs. magic"
    hp_notes: str = ""  # "regeneration 20 (deactivated by fire)"
    hardness: int = 0
    shield: tuple[int, int, int] | None = None  # its bonus to AC, its Hardness and its hit points
    immunities: list[Defence] = field(default_factory=list)
    weaknesses: list[Defence] = field(default_factory=list)
    resistances: list[Defence] = field(default_factory=list)
    strikes: list[Strike] = field(default_factory=list)
    abilities: list[Ability] = field(default_factory=list)
    spells: list[Spell] = field(default_factory=list)
    slots: list[int] = field(default_factory=list)  # from rank 1 up
    focus_points: int = 0
    template: str = ""  # "elite" or "weak", which its figures are without
    character: bool = False
    doubts: list[str] = field(default_factory=list)
