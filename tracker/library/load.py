"""Opening encounters and parties, with the library at hand for the creatures and spells that they name."""

from pathlib import Path

from msgspec.structs import replace

from tracker.formats.builds import EDITIONS, in_edition, own_character_files
from tracker.formats.encounters import Encounter, find_encounter, load_encounter
from tracker.formats.parties import load_party
from tracker.model.action import Action
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit


class _LateLibrary:
    """A file that has all its stat blocks whole never loads the library."""

    def creature(self, rules: RuleSet, name: str) -> Creature:
        from tracker.library.lookup import find_creature

        return find_creature(rules, name)

    def spell(self, rules: RuleSet, name: str, caster: Creature) -> Action:
        """One that only the other edition has is borrowed, so that a party can play under either."""
        from tracker.library.spellbook import spellbook
        from tracker.library.spells import find_spell, spell_named, spells_of

        rules = in_edition(rules, caster.build)
        if set(EDITIONS).intersection(rules.libraries) and not spell_named(spells_of(rules), name):
            both = tuple(dict.fromkeys((*rules.libraries, *EDITIONS)))
            rules = replace(rules, libraries=both) if spell_named(spellbook(both), name) else rules
        return find_spell(rules, name, caster)

    def built(self, rules: RuleSet, creature: Creature) -> Creature:
        """With all that its classes, species, feats, weapons and origin give it."""
        if not (creature.build or (creature.origin and own_character_files())):
            return creature
        from tracker.characters.building import built

        return built(rules, creature, self)


LIBRARY = _LateLibrary()


def open_encounter(name_or_path: str | Path, rules: RuleSet | None = None) -> Encounter:
    return load_encounter(find_encounter(name_or_path), LIBRARY, rules)


def open_party(name_or_path: str | Path, rules: RuleSet | None = None) -> tuple[Recruit, ...]:
    return load_party(name_or_path, rules, LIBRARY)
