"""Clauses that many passages share and that need only be shown, in our words, by the source's wording."""

from msgspec.structs import replace

from tracker.importers.statblock.prose import one_line, pattern
from tracker.model.creature import Creature, Trait

_LEVEL = pattern(r"(\d+)\w\w-level spellcaster")
_ASIDES = {
    "It needs no components.": pattern(r"no (?:spell )?components"),
    "It needs only the words.": pattern(r"only verbal components|no somatic or material"),
    "It needs no materials.": pattern(r"no material components"),
    "Its gear is invisible too.": pattern(r"wears or carries is invisible with"),
    "Its light is invisible too.": pattern(r"and its light magically become invisible"),
    "Gear goes along.": pattern(r"teleports.* along with any equipment"),
    "It keeps its gear.": pattern(r"remain in its possession"),
    "Its gear grows too.": pattern(r"increases in size, along with"),
    "Its new life starts at full hp.": pattern(r"(?:reviv\w+ with|and regains|life with) all its hit points"),
    "Other magic may also undo it.": pattern(r"spell or (?:other|similar) magic\b"),
    "It spreads round corners.": pattern(r"spreads? around corners"),
    "It also lights what can burn.": pattern(r"creature or a flammable object"),
    "It covers its gear too, and death ends it.": pattern(r"covers herself and anything"),
    "The victim stays aware.": pattern(r"the target (?:of|retains) awareness"),
    "The mist weighs nothing.": pattern(r"It is weightless"),
    "With nobody in reach, it attacks an object.": pattern(r"attacks an object\."),
    "With nobody in reach, it attacks an object, a smaller one if it can.": pattern(
        r"attacks an object, with"
    ),
    "An object can be pulled out too.": pattern(r"pull a creature or (?:an )?object"),
    "Loose objects are struck too.": pattern(r"each creature and each object"),
    "Both keep its initiative.": pattern(r"acts on its Initiative"),
}


def _asides_of(source: str) -> list[str]:
    text = one_line(source)
    level = [f"A caster of level {found[1]}."] if (found := _LEVEL.search(text)) else []
    return level + [ours for ours, words in _ASIDES.items() if words.search(text)]


def with_asides(creature: Creature, name: str, source: str, *, is_trait: bool) -> Creature:
    if not (said := " ".join(_asides_of(source))):
        return creature
    if not is_trait:
        actions = (
            replace(each, text=f"{each.text} {said}".strip()) if name in (each.name, each.pool) else each
            for each in creature.actions
        )
        return replace(creature, actions=tuple(actions))
    traits = {trait.name: trait for trait in creature.traits}
    trait = traits.get(name, Trait(name))
    traits[name] = replace(trait, text=f"{trait.text} {said}".strip())
    return replace(creature, traits=tuple(traits.values()))
