"""A teleport or a push may part a grapple, and is offered to as a spell's is."""

from msgspec.structs import replace

from tracker.importers.statblock.prose import pattern
from tracker.library.spells import spell_for
from tracker.library.step_rewriting import every_step, with_steps_changed
from tracker.model import action as a
from tracker.model.creature import Creature

_TELEPORTS = pattern(r"\bteleports(?! from the)")
_WITH_OTHERS = pattern(r"teleports itself (?:and up to|or a willing)")
_PUSHED = pattern(r"Pushed|Flung")


def with_partings(creature: Creature, action: a.Action, source: str) -> a.Action:
    def after_pushes(steps: tuple[a.Step, ...]) -> tuple[a.Step, ...]:
        push = next((step for step in steps if isinstance(step, a.Note) and _PUSHED.match(step.text)), None)
        if push is None:
            return steps
        parting = _parting_of("Thunderwave", creature)
        return (*steps, replace(parting, when=(*push.when, *parting.when)))

    if action.level is not None:
        return action
    if action.kind == "reaction" or not _TELEPORTS.search(source):
        return with_steps_changed(action, lambda step: a.with_branches(step, after_pushes))
    parting = _parting_of("Misty Step", creature)
    ways = tuple(replace(way, steps=(*way.steps, parting)) for way in action.alternatives)
    others = (_parting_of("Dimension Door", creature),) if _WITH_OTHERS.search(source) else ()
    return replace(action, steps=(*action.steps, *others, parting), alternatives=ways)


def _parting_of(name: str, creature: Creature) -> a.AddEffect:
    spell = spell_for(name, replace(creature, spell_dc=10), (creature.source,))
    assert spell is not None
    return next(step for step in every_step(spell) if isinstance(step, a.AddEffect))
