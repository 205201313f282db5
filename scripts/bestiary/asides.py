"""Clauses that many passages share and that need only be shown, in our words, by the source's wording."""

from msgspec.structs import replace

from tracker.importers.statblock.prose import one_line, pattern
from tracker.model.creature import Creature, Trait

_LEVEL = pattern(r"(\d+)\w\w-level spellcaster")
_ABILITY = pattern(r"using (\w{3})\w+ as the spellcasting ability")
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
    "It is as if the spell came from there.": pattern(r"as though it originated from"),
    "One whom that kills stays inside.": pattern(r"doesn't kill it, the \w+ disgorges"),
    "The spot cannot be in mid-air.": pattern(r"that isn't in the air"),
    "It carries the engulfed along, and they escape to a free space beside it.": pattern(
        r"cube moves, the engulfed"
    ),
    "Those inside can be seen.": pattern(r"inside the \w+ can be seen"),
    "As mist at 0 hp it cannot change back, and if it is late it is destroyed.": pattern(
        r"2 hours or be destroyed"
    ),
    "Its skin turns slimy.": pattern(r"skin becomes (?:translucent and )?slimy"),
    "The death must have been violent.": pattern(r"died violently"),
    "It has none of the victim's knowledge.": pattern(r"access to the target's knowledge"),
    "The caster must be within 5 ft.": pattern(r"spell on the guardian while within 5"),
    "One such die at a time.": pattern(r"only one Leadership die"),
    "With nobody in reach, a 7 or 8 does nothing.": pattern(r"does nothing if it can't make such"),
    "It rolls again as its next turn starts.": pattern(r"resumes rolling for"),
    "Both keep its initiative.": pattern(r"acts on its Initiative"),
    "Its half is rounded down.": pattern(r"(?:dealt to it|damage it takes) \(round(?:ed)? down"),
    "The cube is around it.": pattern(r"Cube centered on itself"),
    "Anyone may try the escape check for the target.": pattern(r"including the target, can take its action"),
    "It enters one within reach, and comes out within 5 ft. of the other.": pattern(r"of the second tree"),
    "It keeps its alignment, and Leave Body is a bonus action.": pattern(r"ghost ends it as a bonus action"),
}


def _asides_of(name: str, source: str) -> list[str]:
    text = one_line(source)
    level = [f"A caster of level {found[1]}."] if (found := _LEVEL.search(text)) else []
    # The Spellcasting passage has a line of its own for that.
    casts_with = (
        [f"Cast with {found[1]}."] if name != "Spellcasting" and (found := _ABILITY.search(text)) else []
    )
    return level + casts_with + [ours for ours, words in _ASIDES.items() if words.search(text)]


def with_asides(creature: Creature, name: str, source: str, *, is_trait: bool) -> Creature:
    if not (said := " ".join(_asides_of(name, source))):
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
