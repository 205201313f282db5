"""What a passage says of how its spells are cast: the caster's level, and the components spared."""

from msgspec.structs import replace

from tracker.importers.statblock.prose import one_line, pattern
from tracker.model import action as a
from tracker.model.creature import Creature, Trait

_LEVEL = pattern(r"(\d+)\w\w-level spellcaster")
_COMPONENTS = {
    "It needs no components.": pattern(r"no (?:spell )?components"),
    "It needs only the words.": pattern(r"only verbal components|no somatic or material"),
    "It needs no materials.": pattern(r"no material components"),
}


def with_casting_terms(creature: Creature, name: str, source: str, *, is_trait: bool) -> Creature:
    text = one_line(source)
    level = [f"A caster of level {found[1]}."] if (found := _LEVEL.search(text)) else []
    terms = " ".join(level + [ours for ours, words in _COMPONENTS.items() if words.search(text)])
    if not terms:
        return creature
    if not is_trait:
        actions = (
            _with_terms(action, terms) if name in (action.name, action.pool) else action
            for action in creature.actions
        )
        return replace(creature, actions=tuple(actions))
    traits = {trait.name: trait for trait in creature.traits}
    trait = traits.get(name, Trait(name))
    traits[name] = replace(trait, text=f"{trait.text} {terms}".strip())
    return replace(creature, traits=tuple(traits.values()))


def _with_terms(action: a.Action, terms: str) -> a.Action:
    return replace(action, text=f"{action.text} {terms}".strip())
