"""Changing a character's levels, when it states some of its figures itself."""

from msgspec.structs import replace

from tracker.characters.building import built
from tracker.formats.builds import unbuilt
from tracker.formats.creatures import Library
from tracker.model.creature import Build, Creature
from tracker.model.ruleset import RuleSet
from tracker.rules.d20.stat_bonuses import proficiency_bonus


def with_build(rules: RuleSet, creature: Creature, build: Build | None, library: Library) -> Creature:
    """Its own parts under another build. A sheet's finished figures move by as much as ours would."""
    own = unbuilt(creature)
    if not (own.build and own.build.classes and build) or build.classes == own.build.classes:
        return replace(own, build=build)
    plain = replace(own, hp=0, slots=(), level=1)
    old, new = built(rules, plain, library), built(rules, replace(plain, build=build), library)
    step = proficiency_bonus(rules, new) - proficiency_bonus(rules, old)

    def trained(character: Creature, name: str) -> int:
        times = 2 if name in character.expert else name in character.proficient
        return times * proficiency_bonus(rules, character)

    def moved(totals: dict[str, int]) -> dict[str, int]:
        return {name: total + trained(new, name) - trained(old, name) for name, total in totals.items()}

    weapons = tuple(
        weapon if weapon.attack is None or weapon.untrained else replace(weapon, attack=weapon.attack + step)
        for weapon in build.weapons
    )
    return replace(
        own,
        build=replace(build, weapons=weapons),
        level=max(own.level + new.level - old.level, 1) if own.level > old.level else 1,
        hp=own.hp and max(own.hp + new.hp - old.hp, 1),
        slots=own.slots if new.slots == old.slots else (),
        spell_dc=own.spell_dc and own.spell_dc + step,
        spell_attack=own.spell_attack and own.spell_attack + step,
        saves=moved(own.saves),
        skills=moved(own.skills),
    )
