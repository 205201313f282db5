"""Adding an entry's words and data to what the reader made of a passage."""

from collections.abc import Iterable, Mapping

import msgspec
from msgspec.structs import replace

from scripts.bestiary.entries import Cloud, Entry, PartSpell, Table
from scripts.bestiary.limits import with_aura_only_if, with_sound_holds
from tracker.formats.actions import read_action
from tracker.formats.elements import read_element, read_trigger
from tracker.formats.traits import read_trait
from tracker.importers.statblock.outcome import only_if
from tracker.library.conversion import fifth_edition
from tracker.library.spells import spell_for
from tracker.library.step_rewriting import with_steps_changed
from tracker.model import action as a
from tracker.model.creature import Creature, Trait
from tracker.model.element import Area, Edge, Element, Trigger
from tracker.rules.d20.stat_bonuses import attribute_modifier


def with_trait_entry(
    creature: Creature, name: str, entry: Entry, library: Mapping[str, Creature]
) -> Creature:
    traits = []
    for trait in creature.traits:
        if trait.name == name:
            if entry.modifiers is not None:
                trait = replace(trait, elements=_elements(entry.modifiers), optional=False, needs_ally=False)
            trait = msgspec.convert(msgspec.to_builtins(trait) | entry.set, Trait)
            trait = with_aura_only_if(trait, entry.clauses)
            spells = trait.text if "Spellcasting" in name else ""
            trait = replace(
                trait, text=f"{spells} {entry.text}".strip(), elements=trait.elements + _elements(entry.more)
            )
        traits.append(trait)
    actions = (
        _with_effects(_as_its_area(action, entry), entry) if action.name == name else action
        for action in creature.actions
    )
    standing = tuple(each for each in creature.elements if not (entry.alone and isinstance(each, Edge)))
    creature = replace(creature, traits=tuple(traits), actions=tuple(actions), elements=standing)
    return _with_extras(creature, entry, library)


def _as_its_area(action: a.Action, entry: Entry) -> a.Action:
    """A trait's action, for those who were not marked, does what the entry's area does to those inside."""
    areas = (element for element in _elements(entry.modifiers or ()) if isinstance(element, Area))
    inside = [element for area in areas for element in area.inside if isinstance(element, Trigger)]
    return replace(action, steps=inside[0].steps, says="As the trait says") if inside else action


def with_action_entry(
    creature: Creature, name: str, entry: Entry, library: Mapping[str, Creature]
) -> Creature:
    def patched(action: a.Action) -> a.Action:
        return _patched(_obscuring(creature, action, entry.obscures) if entry.obscures else action, entry)

    actions = (patched(action) if action.name == name else action for action in creature.actions)
    return _with_extras(replace(creature, actions=tuple(actions)), entry, library)


def with_proficiencies(creature: Creature) -> Creature:
    """A stat block states totals, but one that keeps its proficiencies in another form must know them."""
    forms = (
        step.form for action in creature.actions for step in action.steps if isinstance(step, a.AddEffect)
    )
    if not any(form and "proficient" in form.keeps for form in forms):
        return creature
    rules, bonus = fifth_edition(), creature.proficiency or 0
    over = {
        name: total - attribute_modifier(rules, creature, rules.skills.get(name, name))
        for name, total in (creature.saves | creature.skills).items()
    }
    return replace(
        creature,
        proficient=tuple(name for name, more in over.items() if more == bonus),
        expert=tuple(name for name, more in over.items() if more == 2 * bonus),
    )


def _elements(written: Iterable[Table]) -> tuple[Element, ...]:
    return tuple(read_element(fifth_edition(), table) for table in written)


def _steps(written: list[Table]) -> tuple[a.Step, ...]:
    return (
        read_action(fifth_edition(), {"name": "steps", "steps": written}, lambda _: None).steps
        if written
        else ()
    )


def _patched(action: a.Action, entry: Entry) -> a.Action:
    rules = fifth_edition()
    if entry.set:
        blank = replace(action, steps=(), alternatives=()) if "steps" in entry.set else action
        action = read_action(rules, {"name": action.name} | entry.set, lambda _: blank)

    def extended(step: a.Step) -> a.Step:
        if isinstance(step, a.Attack):
            return replace(
                step, hit=step.hit + _steps(entry.hit), elements=step.elements + _elements(entry.swing)
            )
        if isinstance(step, a.Save):
            return replace(
                step,
                failure=step.failure + _steps(entry.failure),
                success=step.success + _steps(entry.success),
            )
        if isinstance(step, a.Summon) and entry.brings:
            return replace(step, creature=entry.brings, limits=None)
        return step

    def whole(steps: tuple[a.Step, ...]) -> tuple[a.Step, ...]:
        steps = (*_steps(entry.first), *map(extended, steps), *_steps(entry.then))
        for clause in reversed(entry.clauses):
            steps = only_if(clause, steps)
        said = [step.text for step in a.walk(steps) if isinstance(step, a.Note)]
        return (*steps, a.Note(entry.logged)) if entry.logged not in ("", *said) else steps

    ways = tuple(replace(way, steps=whole(way.steps)) for way in action.alternatives)
    action = _with_effects(replace(action, steps=whole(action.steps), alternatives=ways), entry)
    if entry.usual:
        action = replace(
            action, alternatives=(*action.alternatives, a.Alternative(entry.usual, action.steps))
        )
    if entry.lingers:
        action = _lingering(action, entry.lingers)
    for moment in entry.at:
        trigger = read_trigger(rules, {"note": "its steps"} | moment)
        action = replace(action, triggers=(*action.triggers, replace(trigger, steps=action.steps, says="")))
    return action if entry.text == entry.logged and not action.says else replace(action, text=entry.text)


def _with_effects(action: a.Action, entry: Entry) -> a.Action:
    """An effect gains the `modifiers` that the entry has for it, and its other fields are replaced."""
    met = set()

    def changed(step: a.Step) -> a.Step:
        if not (isinstance(step, a.AddEffect) and (table := entry.effects.get(step.name))):
            return step
        met.add(step.name)
        (new,) = _steps([{"step": "condition", "name": step.name} | table])
        fields = {key: getattr(new, key) for key in table if key != "modifiers"}
        return replace(step, elements=step.elements + _elements(table.get("modifiers", ())), **fields)

    action = with_steps_changed(action, changed)
    if missing := entry.effects.keys() - met:
        raise SystemExit(f"{action.name} gives no effect {missing}: {entry.text}")
    return action


def _lingering(action: a.Action, lingers: Table) -> a.Action:
    """Its steps become what happens to those who are in an area that lasts."""
    (effect,) = _steps([{"step": "condition", "name": action.name, "to": "self"} | lingers["effect"]])
    inside = Trigger(tuple(lingers["on"]), action.steps, once_a_turn=lingers.get("once_a_turn", False))
    area = Area(
        (inside, *_elements(lingers.get("inside", ()))), has_bearer=lingers.get("spares_itself", False)
    )
    return replace(action, steps=(replace(effect, elements=(area,)), a.Enter()), area=True)


def _obscuring(creature: Creature, action: a.Action, cloud: Cloud) -> a.Action:
    """A reaction has no targets, so its area starts empty."""
    effect, enter = _part_spell(creature, PartSpell(cloud.like, slot=2, dc=0)).steps
    # Only its hiding is borrowed: what the spell dispels, and what dispels it, are the spell's own.
    areas = (element for element in getattr(effect, "elements", ()) if isinstance(element, Area))
    hiding = tuple(inner for area in areas for inner in area.inside if not isinstance(inner, Trigger))
    duration = a.Duration(rounds=cloud.rounds)
    area = Area(hiding + _elements(cloud.inside))
    steps: tuple[a.Step, ...] = (
        replace(effect, name=action.name, duration=duration, elements=(area,), tags=()),
    )
    steps += (a.Enter(to="self"),) * cloud.around_it + (enter,) * (action.kind != "reaction")
    return replace(action, steps=steps, area=True)


def _with_extras(creature: Creature, entry: Entry, library: Mapping[str, Creature]) -> Creature:
    rules = fifth_edition()
    actions = {action.name: action for action in creature.actions}
    further = (with_sound_holds(read_action(rules, table, lambda _: None)) for table in entry.actions)
    actions |= {action.name: action for action in further}
    actions |= {spell.name: _part_spell(creature, spell) for spell in entry.spells}
    return replace(
        creature,
        actions=tuple(actions.values()),
        traits=creature.traits + tuple(read_trait(rules, table) for table in entry.traits),
        forms=creature.forms + tuple(_form(creature, table, library) for table in entry.forms),
    )


def _part_spell(creature: Creature, spell: PartSpell) -> a.Action:
    action = spell_for(spell.name, replace(creature, spell_dc=spell.dc), (creature.source,), slot=spell.slot)
    if action is None:
        raise SystemExit(f"{creature.name} has no spell {spell.name} to cast")
    return replace(action, kind="trait", at_will=True, upcast=None, needs=(*action.needs, *spell.needs))


def _form(creature: Creature, table: Table, library: Mapping[str, Creature]) -> Creature:
    """Another monster, perhaps with only some of its actions, or else a bare shape."""
    fields = dict(table)
    base = library[fields.pop("base")] if "base" in fields else Creature("", creature.defence, creature.hp)
    if kept := fields.pop("keeps", None):
        base = replace(base, actions=tuple(action for action in base.actions if action.name in kept))
    if need := fields.pop("needs", None):
        base = replace(base, actions=tuple(replace(action, needs=(need,)) for action in base.actions))
    fields["attributes"] = base.attributes | fields.get("attributes", {})
    return msgspec.convert(msgspec.to_builtins(base) | fields, Creature)
