"""Casting what an action alone cannot say: a spell that goes on acting, or one that grows unevenly."""

import re

from msgspec.structs import replace

from tracker.library.spells import Spell, find_spell, spell_named, spells_of
from tracker.library.step_rewriting import every_step, with_steps_changed
from tracker.model import action as a
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant
from tracker.rules.actions.resources import slot_for, takes_slot
from tracker.rules.actions.upcasting import upcast

_CAST_AT = re.compile(r"; level (\d\d?)$")  # the end of the note on a caster's mark


def as_cast(rules: RuleSet, caster: Combatant, action: a.Action, slot: int | None) -> a.Action | None:
    """What to give as `UseAction.spell`, or None if `action` is right as it stands.

    While the caster bears a spell's mark and names no slot, the spell acts again at no cost.
    """
    spell = spell_named(spells_of(rules), action.name) if action.level else None
    if not (spell and action.level and (spell.repeats or spell.higher)):
        return None
    name = spell.action.name
    marks = [each for each in caster.effects if each.name == name and each.source == caster.id]
    if spell.repeats and marks and slot is None:
        cast_at = _CAST_AT.search(marks[-1].note)
        return _again(
            name, _raised(rules, caster.creature, spell, action, int(cast_at[1])) if cast_at else action
        )
    if takes_slot(caster.creature, action):
        slot = slot_for(caster, action.level, slot)
    return _raised(rules, caster.creature, spell, action, slot) if slot and slot > action.level else None


def _is_mark(name: str, step: a.Step) -> bool:
    return isinstance(step, a.AddEffect) and step.to == "self" and step.name == name


def _again(name: str, action: a.Action) -> a.Action:
    def unmarked(steps: tuple[a.Step, ...]) -> tuple[a.Step, ...]:
        return tuple(step for step in steps if not _is_mark(name, step))

    ways = tuple(replace(way, steps=unmarked(way.steps)) for way in action.alternatives)
    free = replace(action, level=None, upcast=None, uses=None, recharge=None, concentration=False)
    return replace(free, steps=unmarked(action.steps), alternatives=ways)


def _raised(rules: RuleSet, creature: Creature, spell: Spell, action: a.Action, slot: int) -> a.Action:
    def with_level(step: a.Step) -> a.Step:
        if isinstance(step, a.AddEffect) and spell.repeats and _is_mark(spell.action.name, step):
            return replace(step, note=f"{step.note}; level {slot}")
        return step

    if spell.higher:
        higher = find_spell(rules, spell.action.name, _as_in(action, creature), slot=slot)
        action = replace(action, steps=higher.steps, alternatives=higher.alternatives, text=higher.text)
    else:
        action = upcast(action, slot)
    return replace(with_steps_changed(action, with_level), level=slot)


def _as_in(action: a.Action, creature: Creature) -> Creature:
    """The caster with the action's own figures, which may be from a second spell list or a typed DC."""
    for step in every_step(action):
        if isinstance(step, a.Attack):
            return replace(creature, spell_attack=step.bonus, spell_dc=None)
        if isinstance(step, a.Save):
            return replace(creature, spell_attack=None, spell_dc=step.dc)
        if isinstance(step, a.AddEffect) and step.duration.dc:
            return replace(creature, spell_attack=None, spell_dc=step.duration.dc)
    return creature
