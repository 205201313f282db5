"""What an adapter finds in a file, before the stat block reader has seen it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from tracker.importers.characters.sheet import CharacterSheet
from tracker.importers.statblock import StatBlock
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet


class Variant(NamedTuple):
    """Changes to another creature, of this import or of the library."""

    base: str
    block: StatBlock
    without: tuple[str, ...] = ()  # the names of traits and actions
    replaces: frozenset[str] = frozenset()  # fields of the block, and "spellcasting", that are not inherited
    others: tuple[str, ...] = ()  # more bases, whose traits and actions it has too
    library: str = ""  # the bundled one whose edition its tool means


class PrintedSpell(NamedTuple):
    name: str
    level: int
    school: str
    time: str
    range: str
    duration: str  # with "Concentration", if it needs that
    text: str

    @property
    def wording(self) -> str:
        return f"Casting time: {self.time}. Range: {self.range}. Duration: {self.duration}.\n{self.text}"


class Remark(NamedTuple):
    """Something to tell the GM about a file as a whole."""

    text: str
    urgent: bool = True


class Character(NamedTuple):
    """A player's stat block. It goes into the library, and with the others of its file into a party."""

    block: StatBlock
    level: int | None = None
    hp: int | None = None


class Member(NamedTuple):
    """One of a party, with the fields of a party file."""

    rules: RuleSet
    fields: dict[str, Any]
    left: tuple[str, ...] = ()


class Entry(NamedTuple):
    """Creatures in an encounter, by name or with their stat block."""

    creature: str | StatBlock
    number: str = "1"  # may be dice
    name: str = ""
    hp: int | None = None
    ac: int | None = None
    initiative: int | None = None
    xp: int | None = None
    hidden: bool = False
    ally: bool = False
    pc: bool = False
    current_hp: int | None = None
    temp_hp: int = 0
    tags: tuple[str, ...] = ()  # conditions, or any other words


class Plan(NamedTuple):
    """An encounter."""

    title: str
    entries: list[Entry]
    notes: str = ""


class Finished(NamedTuple):
    """A creature or a character of another game than fifth edition, which its own reader has made."""

    rules: RuleSet
    creature: Creature
    doubts: list[str]  # a figure may be wrong or missing
    left: list[str]  # that the GM must run


Found = StatBlock | Variant | Character | Member | Plan | Remark | PrintedSpell | CharacterSheet | Finished


class Find(NamedTuple):
    """One record. `read` is called apart from every other, so its `Refused` costs only this one."""

    place: str
    read: Callable[[], list[Found]]
    early: bool = False  # a spell, which the creatures of the same import may cast


def ready(place: str, found: Found) -> Find:
    return Find(place, lambda: [found], early=isinstance(found, PrintedSpell))
