"""A character sheet as a stat block. The classes run what they know, and the sheet's figures win."""

import re
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.importers.characters.attacks import take_attacks
from tracker.importers.characters.draft import Draft
from tracker.importers.characters.edges import take_edges
from tracker.importers.characters.features import take_features
from tracker.importers.characters.reading import MAX_PARTS, as_name
from tracker.importers.characters.sheet import CharacterSheet
from tracker.importers.characters.spells import take_casting, take_spells
from tracker.importers.characters.totals import with_totals
from tracker.library.load import LIBRARY
from tracker.model.creature import Creature, classes_words
from tracker.model.state import Recruit
from tracker.rules.d20.stat_bonuses import attribute_modifier
from tracker.rules.d20.totals import INITIATIVE
from tracker.rules.validation import check_creature
from tracker.text import folded

MAX_ATTACKS = 100
_HIGHEST_SCORE = 99
_UNNAMED = re.compile(r"\S+['’]s Character\b")  # as D&D Beyond calls one until its player names it


class ImportedCharacter(NamedTuple):
    creature: Creature
    title: str  # its species and classes, in the sheet's words
    current_hp: int | None
    doubts: list[str]  # what could not be worked out, or may be wrong
    as_text: list[str]  # the features, items and spells that do not run

    @property
    def recruit(self) -> Recruit:
        return Recruit(self.creature, side="party", hp=self.current_hp)


def add_character(characters: list[ImportedCharacter], new: ImportedCharacter) -> None:
    """A second character of one name gets a number, so that neither is lost."""
    name, taken = new.creature.name, {folded(known.creature.name): known.creature for known in characters}
    for number in count(1):
        creature = replace(new.creature, name=name if number == 1 else f"{name} ({number})")
        if (namesake := taken.get(folded(creature.name))) is None:
            renamed = [f"Renamed: this import has another {name}."] * (number > 1)
            characters.append(new._replace(creature=creature, doubts=renamed + new.doubts))
        if namesake in (None, creature):
            return


def imported_character(sheet: CharacterSheet) -> ImportedCharacter:
    if not sheet.name:
        raise Refused("This character has no name. Give it one on its sheet.")
    if len(sheet.attacks) + len(sheet.features) + len(sheet.spells) > MAX_PARTS:
        raise Refused(f"A sheet may have at most {MAX_PARTS:,} attacks, features and spells.")
    if len(set(sheet.attacks)) > MAX_ATTACKS:
        raise Refused(f"A sheet may have at most {MAX_ATTACKS} different attacks.")
    if wrong := [key for key, score in sheet.scores.items() if not 0 <= score <= _HIGHEST_SCORE]:
        raise Refused(f"Its {wrong[0].title()} comes to {sheet.scores[wrong[0]]}, which is no ability score.")
    if _UNNAMED.match(sheet.name):
        sheet.name = as_name(f"{sheet.species} {sheet.classes[0].name if sheet.classes else 'Character'}")
        sheet.doubts.insert(0, "It has no name but its player's account, which is dropped.")
    draft = Draft(sheet)
    rules = draft.rules
    take_casting(draft)
    take_spells(draft, take_attacks(draft))
    take_features(draft)
    take_edges(draft)
    wanted = sheet.saves | sheet.skills | ({} if sheet.initiative is None else {INITIATIVE: sheet.initiative})
    built = draft.built()
    untrained = [
        save.title()
        for save, total in sheet.saves.items()
        if save in built.proficient and total == attribute_modifier(rules, built, save)
    ]
    if untrained:
        draft.doubts.append(
            f"The sheet's saves lack the training that its class has: {', '.join(untrained)}."
        )
    creature, auras = with_totals(rules, built, wanted)
    draft.doubts += [f"The sheet's saves leave out {name}, which the tracker adds." for name in auras]
    creature = LIBRARY.built(rules, creature)
    check_creature(rules, creature)
    if sheet.hp is None:
        draft.doubts.append(f"The sheet gives no hit points, so it has its classes' fixed {creature.hp}.")
    classes = classes_words(sheet.classes)
    wounded = sheet.current_hp is not None and 0 <= sheet.current_hp < creature.hp
    return ImportedCharacter(
        creature,
        title=f"{sheet.species} {classes}".strip(),
        current_hp=sheet.current_hp if wounded else None,
        doubts=list(dict.fromkeys(draft.doubts)),
        as_text=draft.as_text,
    )
