"""A character's new sheet over its old stat block. What the GM added or put right stays."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from tracker.formats.builds import unbuilt, weapon_title
from tracker.importers.characters.draft import part_names
from tracker.library.load import LIBRARY
from tracker.model.creature import Build, Creature
from tracker.model.element import Element, Resource
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit, slot_resource
from tracker.rules.elements.pools import pools_of
from tracker.text import folded


class Update(NamedTuple):
    creature: Creature
    news: list[str]  # what changed and what was kept, in a few words each


def is_same_character(before: Creature, now: Creature) -> bool:
    """Classes are gained but never lost, so a namesake with none in common is someone else."""
    old, new = ({taken.name for taken in who.build.classes} if who.build else set() for who in (before, now))
    return folded(before.name) == folded(now.name) and (not (old and new) or not old.isdisjoint(new))


def brought_by(sheet: Creature) -> list[str]:
    """Its parts and its choices. The next import tells the GM's own from them."""
    build = sheet.build or Build()
    choices = [_choice("species", build.species), *(_choice("feat", feat) for feat in build.feats)]
    choices += [_choice(taken.name, taken.subclass) for taken in build.classes]
    choices += [_choice("without", name) for name in build.without]
    return [*_parts(sheet), *choices]


def _choice(what: str, name: str) -> str:
    return folded(f"{what}/{name}")


def _parts(creature: Creature) -> list[str]:
    own = unbuilt(creature)
    carried = (*map(weapon_title, own.build.weapons), *own.build.spells) if own.build else ()
    return [folded(name) for name in (*part_names(own), *carried)]


def updated(rules: RuleSet, old: Creature, new: Creature, brought: Collection[str]) -> Update:
    """`brought` is the last sheet's. Without it, whatever the new one lacks is taken for the GM's own."""
    known = {*brought, *map(folded, part_names(new))}
    own, merged = unbuilt(old), unbuilt(new)
    added = [name for name in _parts(old) if name not in known]
    merged = replace(
        merged,
        actions=(*merged.actions, *(action for action in own.actions if folded(action.name) in added)),
        traits=(*merged.traits, *(trait for trait in own.traits if folded(trait.name) in added)),
        elements=(*merged.elements, *(part for part in own.elements if _is_own(part, merged))),
        text=old.text,
        origin=old.origin,
        origin_skills=own.origin_skills,
    )
    choices = _Choices(brought)
    if own.build and merged.build:
        weapons = (weapon for weapon in own.build.weapons if folded(weapon_title(weapon)) in added)
        spells = (spell for spell in own.build.spells if folded(spell) in added)
        build = choices.merged(own.build, merged.build)
        build = replace(build, weapons=(*build.weapons, *weapons), spells=(*build.spells, *spells))
        merged = replace(merged, build=build)
    creature = LIBRARY.built(rules, merged)
    figures = (
        ("level", old.level, creature.level),
        ("hit points", old.hp, creature.hp),
        ("defence", old.defence, creature.defence),
    )
    news = [f"{what} {was} → {now}" for what, was, now in figures if was != now] + choices.replaced
    kept = [*choices.kept, *(name for name in part_names(creature) if folded(name) in added)]
    news += [f"your own {', '.join(kept)} kept"] * bool(kept)
    news += [f"still without {', '.join(choices.left_out)}"] * bool(choices.left_out)
    return Update(creature, news)


class _Choices:
    """The GM's species, subclass or feat holds for as long as the sheet says what it said before."""

    def __init__(self, brought: Collection[str]) -> None:
        self._brought = brought
        self.kept, self.replaced, self.left_out = list[str](), list[str](), list[str]()

    def merged(self, old: Build, new: Build) -> Build:
        subclasses = {taken.name: taken.subclass for taken in old.classes}
        own_feats = [feat for feat in old.feats if feat not in new.feats and not self._came("feat", feat)]
        struck = [feat for feat in new.feats if feat not in old.feats and self._came("feat", feat)]
        dropped = [
            name for name in old.without if name not in new.without and not self._came("without", name)
        ]
        self.kept += own_feats
        self.left_out += struck + dropped
        return replace(
            new,
            species=self._one("species", old.species, new.species),
            classes=tuple(
                replace(taken, subclass=self._one(taken.name, subclasses.get(taken.name, ""), taken.subclass))
                for taken in new.classes
            ),
            feats=(*(feat for feat in new.feats if feat not in struck), *own_feats),
            without=(*new.without, *dropped),
        )

    def _came(self, what: str, name: str) -> bool:
        return _choice(what, name) in self._brought

    def _one(self, what: str, old: str, new: str) -> str:
        if old == new or not old:
            return new
        if not self._came(what, old) and (not new or self._came(what, new)):
            self.kept.append(old)
            return old
        self.replaced.append(f"{old} → {new or 'one that the tracker lacks'}")
        return new


def _is_own(element: Element, new: Creature) -> bool:
    """A resource is a sheet's or a class's, and the new one replaces it."""
    return element not in new.elements and not isinstance(element, Resource)


def with_state(rules: RuleSet, before: Recruit, creature: Creature) -> Recruit:
    """As much is missing of its hit points and resources as before. One who is down stays down."""
    gain, pools = creature.hp - before.creature.hp, pools_of(rules, creature)
    most = None if before.max_hp is None else max(before.max_hp + gain, min(before.max_hp, 1))
    spent = {}
    for name, count in before.spent.items():
        if name not in pools and name.startswith("slot "):  # a pact's slots rise in level
            name = slot_resource(len(creature.slots))
        if name in pools:
            spent[name] = min(count, pools[name].most)
    return replace(
        before, creature=creature, hp=before.hp and max(before.hp + gain, 1), max_hp=most, spent=spent
    )


def in_brief(news: list[str]) -> str:
    """The end of a sentence that says who was updated."""
    return f": {'; '.join(news)}." if news else "."
