"""The spells that features give."""

import re
from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from tracker.characters.catalogue import HEADING, Options
from tracker.characters.features import Feature
from tracker.characters.progression import Track
from tracker.files.fields import Fields
from tracker.files.schema import key_of
from tracker.formats.actions import read_action
from tracker.formats.creatures import Library
from tracker.model.action import Action
from tracker.model.creature import Creature, SpellList
from tracker.model.ruleset import RuleSet
from tracker.rules.actions.casting import upcast
from tracker.rules.effects.binding import with_figures
from tracker.text import folded

_CHANGES = ("slot", "die")
_DIE = re.compile(r"(?<=[0-9}])d[0-9]+")


def granted_spells(
    rules: RuleSet, library: Library, creature: Creature, features: Iterable[Feature]
) -> list[Action]:
    """Those that do something in a fight. One with a figure of its own, such as `uses`, comes first."""
    spells: list[Action] = []
    for feature in features:
        caster = creature
        if feature.spells and feature.casting not in ("", creature.casting):
            caster = replace(creature, casting=feature.casting, spell_dc=None, spell_attack=None)
        if feature.spells and feature.casting:
            caster = caster.casting_with(feature.casting)
        with feature.at("spells"):
            spells += map(partial(_granted, rules, library, caster), feature.spells)
    return sorted(
        (spell for spell in spells if spell.steps), key=lambda spell: not (spell.uses or spell.at_will)
    )


def spell_lists(
    rules: RuleSet, options: Options, by_class: Iterable[tuple[Track, list[Feature]]]
) -> tuple[SpellList, ...]:
    """Only a character with several casting classes needs them. What a class grants is on its list."""
    casting = [(track, gained) for track, gained in by_class if track.casting(rules)]
    lists = []
    for track, gained in sorted(casting, key=lambda pair: -pair[0].level) if len(casting) > 1 else ():
        names = [_name_of(spell) for feature in gained for spell in feature.spells]
        for entry in filter(None, (options.exact("spell_list", own.name) for own in track.entries)):
            with entry.at():
                names += Fields(entry.table, (*HEADING, "spells"), {}).words("spells")
        lists.append(SpellList(track.name, track.casting(rules), tuple(dict.fromkeys(map(folded, names)))))
    return tuple(lists)


def _name_of(written: object) -> str:
    table = written if isinstance(written, dict) else {"name": written}
    return next((str(value).strip() for key, value in table.items() if key_of(key) == "name"), "")


def _granted(rules: RuleSet, library: Library, caster: Creature, written: object) -> Action:
    """With a `slot` it is always cast at that level, and with a `die` it rolls that one."""
    table = written if isinstance(written, dict) else {"name": str(written).strip()}
    changes = Fields({key: value for key, value in table.items() if key_of(key) in _CHANGES}, _CHANGES, {})
    rest = {key: value for key, value in table.items() if key_of(key) not in _CHANGES}
    spell = read_action(rules, rest, lambda name: library.spell(rules, name, caster))
    if slot := changes.number("slot", 1, 20):
        spell = replace(upcast(spell, slot), level=slot, upcast=None)
    if sides := changes.number("die", 2, 100):
        spell = with_figures(spell, Action, _DIE, lambda _: f"d{sides}")
    return spell


def as_arcanum(creature: Creature, spell: Action, highest: int) -> Action:
    """Up to this level, a spell that it has no slot for is cast once a day."""
    if not spell.level or spell.level > highest or spell.uses or spell.at_will:
        return spell
    return (
        spell
        if any(creature.slots[spell.level - 1 :])
        else replace(spell, uses=1, pool=f"arcanum {spell.level}")
    )
