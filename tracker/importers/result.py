"""All that an import has read. Nothing of it is stored yet."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tracker.errors import BadFile
from tracker.formats.encounters import Encounter
from tracker.importers.characters.convert import ImportedCharacter
from tracker.library.books import Excerpt
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit


class Party(NamedTuple):
    name: str
    rules: RuleSet
    recruits: list[Recruit]


class Left(NamedTuple):
    """Something that could not be modelled, and stayed a note."""

    owner: str  # the creature's name or the encounter's title
    text: str
    urgent: bool = False  # a figure is missing from the creature, or may be wrong
    partly: bool = False  # it runs, and these of its words are the GM's to judge


@dataclass
class ImportResult:
    creatures: list[Creature] = field(default_factory=list)  # in fifth edition's keys, but for `games`
    # The rules of creatures from another game, by their index in `creatures`.
    games: dict[int, RuleSet] = field(default_factory=dict)
    characters: list[ImportedCharacter] = field(default_factory=list)
    rules: RuleSet | None = None  # that the characters are to be checked under
    parties: list[Party] = field(default_factory=list)
    encounters: list[Encounter] = field(default_factory=list)
    # Those of `creatures` that are ours, and that the rule set already finds by their name.
    bundled: list[Creature] = field(default_factory=list)
    excerpts: list[Excerpt] = field(default_factory=list)  # new spells, and the wording of what we bundle
    notes: list[Left] = field(default_factory=list)
    failures: list[BadFile] = field(default_factory=list)

    def of_shelf(self, shelf: str) -> list[Creature]:
        shelves = {place: rules.shelf for place, rules in self.games.items()}
        return [creature for place, creature in enumerate(self.creatures) if shelves.get(place, "") == shelf]
