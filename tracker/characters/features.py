"""One feature of a class, a species or an origin, or one feat, as a character has it at its level."""

from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from tracker.characters.catalogue import HEADING, Entry
from tracker.characters.scales import Scales, at_level, by_level, variants_of, with_scales, worked_out
from tracker.files.fields import Fields, listed, shapes_of
from tracker.files.schema import as_table, fit, key_of
from tracker.formats.action_steps import Table, read_attribute
from tracker.formats.actions import read_action, read_name
from tracker.formats.traits import read_trait
from tracker.model.action import Action
from tracker.model.base import Record
from tracker.model.creature import Creature, Trait
from tracker.model.element import Resource
from tracker.model.ruleset import RuleSet

MAX_LEVEL = 100


class WeaponChange(Record):
    """What a feature does to the weapons that have one of these tags."""

    tags: tuple[str, ...]
    unless: tuple[str, ...] = ()  # tags
    attribute: str = ""  # that they may use instead
    die: str = ""  # that they may roll instead
    types: tuple[str, ...] = ()  # of damage that they may deal instead
    masteries: tuple[str, ...] = ()  # that those with a mastery may have instead

    def reaches(self, tags: Collection[str]) -> bool:
        return not set(self.tags).isdisjoint(tags) and set(self.unless).isdisjoint(tags)


class Gains(Record):
    """A feature's plain fields."""

    hp: int = 0  # on top of the fixed hit points
    attacks: int = 1  # with one action
    caster: Literal["full", "half", "half up", "third"] | None = None
    pact_slots: int = 0  # which a short rest brings back
    pact_level: int = 1
    arcanum: int = 0  # up to this level, a spell that it has no slot for is cast once a day
    faster: int = 0  # feet
    size: str = ""
    type: str = ""
    speed: int = 0  # feet
    senses: str = ""
    aura: str = ""  # the area whose members bear its modifiers too
    weapon: WeaponChange | None = None
    stacks: bool = False  # its resource is added to another class's of that name


class Feature(NamedTuple):
    name: str
    gains: Gains
    words: dict[str, tuple[str, ...]]  # by the stat block's field
    traits: tuple[Trait, ...]
    actions: tuple[Action, ...]
    resources: tuple[Resource, ...]
    spells: tuple[Any, ...]  # as they are written, since they wait for the caster's figures
    casting: str  # the attribute for those, if its class has one
    at: Callable[..., AbstractContextManager[None]]


class Written(NamedTuple):
    """A feature that is still a table."""

    name: str
    level: int
    replaces: tuple[str, ...]
    requires: tuple[str, ...]  # other features
    table: Table
    variant: Scales
    at: Callable[..., AbstractContextManager[None]]


WORD_LISTS = {
    "prof": "proficient",
    "expert": "expert",
    "half": "half",
    "resist": "resist",
    "immune": "immune",
}
_OF_A_TRAIT = ("modifiers", "trigger", *(key for key in shapes_of(Trait) if key not in ("name", "elements")))
_OPENING = ("name", "level", "rules", "replaces", "requires")
FEATURE_FIELDS = (
    *_OPENING,
    *_OF_A_TRAIT,
    "action",
    "trait",
    "resource",
    "spells",
    *WORD_LISTS,
    *shapes_of(Gains),
)
FEATURE_ALIASES = {
    **{f"{key}s": key for key in ("action", "trait", "trigger", "resource")},
    **{"description": "text", "modifier": "modifiers", "spell": "spells"},
}


def features_in(entry: Entry, fields: Fields) -> Iterator[Written]:
    """All of them, at any level, that are for the rules in use. A feat is its own first feature."""
    tables: list[tuple[Any, tuple[str | int, ...]]] = []
    if entry.kind in ("feat", "hit_dice"):
        own = {key: fields.raw(key) for key in FEATURE_FIELDS if key in fields and key not in HEADING}
        tables.append((own | {"name": entry.name}, ()))
    written = listed(fields.raw("feature") or [])
    tables += [(table, (*fields.place("feature"), index)) for index, table in enumerate(written)]
    for table, place in tables:
        with entry.at(*place):
            table = as_table(table, ())
            found = [
                (variant, Fields(opening, _OPENING, {})) for variant, opening in variants_of(table, _OPENING)
            ]
            features = [
                Written(
                    name=read_name(opening),
                    level=opening.number("level", 1, MAX_LEVEL) or 1,
                    replaces=opening.words("replaces"),
                    requires=opening.words("requires"),
                    table={key: value for key, value in table.items() if key_of(key) != "variants"},
                    variant=variant,
                    at=partial(entry.at, *place),
                )
                for variant, opening in found
                if "rules" not in opening or set(opening.words("rules")).intersection(entry.edition)
            ]
        yield from features


def read_feature(
    rules: RuleSet, creature: Creature, written: Written, scales: Scales, level: int, casting: str
) -> Feature:
    with written.at():
        table = {
            key: value if key_of(key) in ("spell", "spells") else at_level(value, level)
            for key, value in written.table.items()
        }
        table = with_scales(
            {key: value for key, value in table.items() if value is not None}, {**scales, **written.variant}
        )
        fields = Fields(table, FEATURE_FIELDS, FEATURE_ALIASES)
        name = read_name(fields)
        gains = Gains(**fields.given(Gains, shapes_of(Gains)))
        if gains.weapon and gains.weapon.attribute:
            with fields.at("weapon"):
                attribute = read_attribute(rules, gains.weapon.attribute)
            gains = replace(gains, weapon=replace(gains.weapon, attribute=attribute))

        def named(table: object) -> Table:
            own = as_table(table, ())
            return own if "name" in map(key_of, own) else {"name": name} | own

        def resource(table: object) -> Resource:
            pool = fit(named(table), Resource)
            return replace(pool, size=worked_out(rules, creature, pool.size))

        actions = fields.each("action", lambda table: read_action(rules, named(table), lambda _: None))
        trait = read_trait(
            rules, {"name": name} | {key: fields.raw(key) for key in _OF_A_TRAIT if key in fields}
        )
        traits = fields.each("trait", lambda table: read_trait(rules, table))
        if actions and not (trait.elements or trait.optional):
            actions = (replace(actions[0], text=actions[0].text or trait.text), *actions[1:])
        elif trait != Trait(name):
            traits = (trait, *traits)
        with fields.at("spells"):
            spells = _spells(fields.raw("spells"), level)
        return Feature(
            name=name,
            gains=gains,
            words={stored: fields.words(key) for key, stored in WORD_LISTS.items()},
            traits=traits,
            actions=actions,
            resources=tuple(pool for pool in fields.each("resource", resource) if pool.size != "0"),
            spells=spells,
            casting=casting,
            at=written.at,
        )


def _spells(written: object, level: int) -> tuple[Any, ...]:
    """A list of them, or a table with one for each level."""
    is_one = isinstance(written, dict) and "name" in map(key_of, written)
    groups = [[written]] if is_one else at_level(by_level(written or [], level), level)
    return tuple(
        spell for group in groups for spell in (group.split(",") if isinstance(group, str) else listed(group))
    )
