"""A stat block on its way from a sheet: the sheet's own parts, and the build that brings the rest."""

import re

from msgspec.structs import replace

from tracker.characters.building import feature_names
from tracker.characters.catalogue import options_of
from tracker.errors import Refused
from tracker.formats.builds import in_edition
from tracker.formats.rule_sets import load_rules
from tracker.importers.characters.known_build import known_build, spellings
from tracker.importers.characters.sheet import CharacterSheet
from tracker.library.load import LIBRARY
from tracker.model.action import Action
from tracker.model.creature import Build, Creature
from tracker.rules.d20.stat_bonuses import proficiency_bonus
from tracker.rules.elements.pools import pools_of
from tracker.text import folded


def part_names(creature: Creature) -> list[str]:
    return [action.name for action in creature.actions] + [trait.name for trait in creature.traits]


class Draft:
    """`plain` is what the two give without the sheet's attacks and spells."""

    def __init__(self, sheet: CharacterSheet) -> None:
        self.sheet, self.rules = sheet, load_rules(sheet.rules)
        self.doubts, self.as_text = list(sheet.doubts), list[str]()
        self.options = options_of(in_edition(self.rules, Build(edition=sheet.edition)))
        self.build = known_build(self.rules, self.options, sheet, self.doubts)
        self.covered = feature_names(self.rules, self.build)
        self.own = self._figures()
        self.plain = self.built()
        self._leave_out_inborn()
        self._taken = set(map(folded, part_names(self.plain)))
        self.covered |= self._taken | set(map(folded, pools_of(self.rules, self.plain)))
        self.doubts += [f"{source}: {what}" for source, what in sheet.unapplied if not self.runs(source)]

    def built(self) -> Creature:
        build = None if self.build == Build() else self.build
        return LIBRARY.built(self.rules, replace(self.own, build=build))

    def runs(self, name: str) -> bool:
        return any(folded(spelling) in self.covered for spelling in spellings(name))

    def claim(self, name: str) -> bool:
        """Whether no trait or action has this name yet."""
        is_free = folded(name) not in self._taken
        self._taken.add(folded(name))
        return is_free

    def add(self, action: Action) -> None:
        self.own = replace(self.own, actions=(*self.own.actions, action))

    def _leave_out_inborn(self) -> None:
        """Those traits of our species that the sheet's is known to lack, or that the sheet says more of."""
        sheet, plain = self.sheet, self.plain
        inborn = [name for name in part_names(plain) if plain.build and name in plain.build.inborn]
        counted = {folded(name) for part in sheet.features if part.uses for name in spellings(part.name)}
        bare = {trait.name for trait in plain.traits if not trait.elements} - set(plain.actions_by_name)
        left_out = [name for name in inborn if name in bare and folded(name) in counted]
        is_of_other_edition = self.build.species and sheet.species_edition not in ("", sheet.edition)
        if is_of_other_edition:
            self.doubts.append(
                "Its species is of another edition than its class, and runs as in the class's."
            )
        if sheet.species_traits and (is_of_other_edition or not self.options.species_named(sheet.species)):
            listed = {folded(spelling) for name in sheet.species_traits for spelling in spellings(name)}
            lacking = [name for name in dict.fromkeys(inborn) if folded(name) not in listed]
            self.doubts += [f"The sheet lacks {', '.join(lacking)}, so that does not run."] * bool(lacking)
            left_out += lacking
        if left_out:
            self.build = replace(self.build, without=(*self.build.without, *dict.fromkeys(left_out)))
            self.covered -= set(map(folded, left_out))
            self.plain = self.built()

    def _figures(self) -> Creature:
        sheet, rules = self.sheet, self.rules
        if sheet.defence is None:
            raise Refused(f"The sheet gives no {rules.defence} that can be read.")
        if not sheet.hp and (not sheet.classes or len(self.build.classes) < len(sheet.classes)):
            raise Refused("The sheet gives no hit point maximum.")
        if not sheet.classes:
            self.doubts.append("The sheet gives no class and level, so no class feature runs.")
        if missing := [key.title() for key in rules.attributes if key not in sheet.scores]:
            self.doubts.append(f"The sheet gives no score for {', '.join(missing)}, which counts as +0.")
        own = Creature(
            sheet.name,
            sheet.defence,
            sheet.hp or 0,
            level=max(sheet.level, 1),
            attributes=sheet.scores,
            resist=self._known_words("Resistance", sheet.resist, rules.damage_types),
            immune=self._known_words("Immunity", sheet.immune, (*rules.damage_types, *rules.conditions)),
            vulnerable=self._known_words("Vulnerability", sheet.vulnerable, rules.damage_types),
            casting=sheet.casting if sheet.casting in rules.attributes else "",
            size=sheet.size,
            speed=sheet.speed,
            senses=sheet.senses,
            character=True,
        )
        usual = sheet.proficiency in (None, proficiency_bonus(rules, own))
        return own if usual else replace(own, proficiency=sheet.proficiency)

    def _known_words(self, what: str, written: list[str], known: tuple[str, ...]) -> tuple[str, ...]:
        words = dict.fromkeys(filter(None, map(folded, written)))
        others = [
            word for word in words if word not in known and not re.search("sleep|disease|advantage", word)
        ]
        self.doubts += [f"{what} is not applied: {', '.join(others)}."] if others else []
        return tuple(word for word in words if word in known)
