"""A character's classes, species, feats and weapons in a file, and telling its own parts from theirs."""

import re
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec
from msgspec.structs import replace

from tracker.config.folders import user_config
from tracker.errors import Refused
from tracker.files.fields import Fields
from tracker.files.folders import listed_files
from tracker.files.schema import fit
from tracker.formats.action_steps import Table
from tracker.grammar.prefixes import choose
from tracker.model.base import MAX_STAT
from tracker.model.creature import Build, ClassLevel, Creature, Weapon
from tracker.model.ruleset import RuleSet
from tracker.text import folded

BUILD_FIELDS = ("class", "species", "feats", "weapons", "without", "order", "edition")
BUILD_ALIASES = {"classes": "class", "race": "species", "feat": "feats", "weapon": "weapons"}
EDITIONS = ("srd-5.2", "srd-5.1")  # each lends the other what it lacks, as tables mix them

# What a build can give: whole figures, and items of lists.
FIGURES = ("hp", "level", "slots", "casting", "size", "type", "speed", "senses", "origin_skills")
LISTS = ("proficient", "expert", "half", "resist", "immune", "elements", "traits", "actions")

_BLANK = Creature("", 0, 0)
_CLASS = re.compile(r"(.+?) +([0-9]{1,6})(?: +\(?(.+?)\)?)?")
_BONUS = re.compile(r"[+-][0-9]{1,2}")
WEAPON_FLAGS = ("mastery", "untrained")


def own_character_files() -> list[Path]:
    """The user's classes, subclasses, species, origins, feats and weapons."""
    return listed_files(user_config("characters"), ".toml")


def read_build(fields: Fields, inherited: Build | None) -> Build | None:
    """Each field replaces that of a library character."""
    changes: dict[str, Any] = {}
    if "class" in fields:
        written = fields.each(
            "class", lambda item: [item] if isinstance(item, dict) else fit(item, str).split("/")
        )
        with fields.at("class"):
            changes["classes"] = tuple(read_class(part) for parts in written for part in parts)
    if "species" in fields:
        changes["species"] = fields.text("species")
    if "edition" in fields:
        changes["edition"] = fields.read(
            "edition", lambda word: choose(fit(word, str), EDITIONS, "an edition")
        )
    if "weapons" in fields:
        changes["weapons"] = fields.each("weapons", read_weapon)
    for key in ("feats", "without", "order"):
        if key in fields:
            changes[key] = fields.each(key, lambda name: fit(name, str))
    build = replace(inherited or Build(), **changes)
    return None if build == Build() else build


def in_edition(rules: RuleSet, build: Build | None) -> RuleSet:
    """The same game, looking first in the build's own edition."""
    if not (build and build.edition) or rules.libraries[:1] == (build.edition,):
        return rules
    if set(EDITIONS).isdisjoint(rules.libraries):
        return rules
    name = build.edition if rules.name in EDITIONS else rules.name  # a feature may name either
    return replace(rules, name=name, libraries=tuple(dict.fromkeys((build.edition, *rules.libraries))))


def read_class(written: object) -> ClassLevel:
    if isinstance(written, dict):
        return fit(written, ClassLevel)
    if not (found := _CLASS.fullmatch(fit(written, str))):
        raise Refused('Write a class with its level, and then any subclass, such as "fighter 5 champion".')
    return ClassLevel(found[1], int(found[2]), found[3] or "")


def read_weapon(written: object) -> Weapon:
    """Such as `+1 longsword mastery`, or a table."""
    if isinstance(written, dict):
        return fit(written, Weapon)
    words = fit(written, str).split()
    bonuses = [word for word in words if _BONUS.fullmatch(word)]
    flags = {word.lower() for word in words}.intersection(WEAPON_FLAGS)
    name = " ".join(word for word in words if word not in bonuses[:1] and word.lower() not in flags)
    return Weapon(name, int(bonuses[0]) if bonuses else 0, "mastery" in flags, untrained="untrained" in flags)


def weapon_title(weapon: Weapon) -> str:
    return weapon.title or weapon.name


def class_words(build: Build) -> list[str]:
    return [f"{taken.name} {taken.level} {taken.subclass}".strip() for taken in build.classes]


def write_build(build: Build | None) -> Table:
    if build is None:
        return {}
    table = {
        "class": _line(class_words(build)),
        "species": build.species,
        "feats": _line(list(build.feats)),
        "weapons": _line([_write_weapon(weapon) for weapon in build.weapons]),
        "spells": _line(list(build.spells)),
        "without": _line(list(build.without)),
        "order": _line(list(build.order)),
        "edition": build.edition,
    }
    return {key: value for key, value in table.items() if value}


def _write_weapon(weapon: Weapon) -> object:
    flags = [flag for flag in WEAPON_FLAGS if getattr(weapon, flag)]
    text = " ".join([*[f"{weapon.bonus:+}"] * bool(weapon.bonus), weapon.name, *flags])
    return text if read_weapon(text) == weapon else msgspec.to_builtins(weapon)


def _line(items: list[Any]) -> object:
    plain = all(isinstance(item, str) and not set(item) & set(",;") for item in items)
    return ", ".join(items) if plain else items


def _checksum(value: object) -> int:
    return crc32(msgspec.json.encode(value))


def _key(field: str, item: object) -> str:
    name = item if isinstance(item, str) else getattr(item, "name", "")
    return f"{field}/{name}"


def given_parts(own: Creature, whole: Creature) -> dict[str, int]:
    """For `Build.given`: what the whole stat block has beyond the character's own parts."""
    given = {
        field: _checksum(value)
        for field in FIGURES
        if (value := getattr(whole, field)) != getattr(own, field)
    }
    for field in LISTS:
        owned = {_key(field, item) for item in getattr(own, field)}
        given |= {
            _key(field, item): _checksum(item)
            for item in getattr(whole, field)
            if _key(field, item) not in owned
        }
    return given | {f"place/{action.name}": place for place, action in enumerate(whole.actions)}


def _order(creature: Creature, build: Build) -> tuple[str, ...]:
    """The order of its actions now, if any has been moved since it was built."""
    names = tuple(action.name for action in creature.actions)
    places = [build.given.get(f"place/{name}", MAX_STAT) for name in names]
    return build.order if places == sorted(places) else names


def unbuilt(creature: Creature) -> Creature:
    """Only its own parts, from which it can be built again. What was changed since it was built is its own.

    It has 0 hit points if its classes gave them.
    """
    build = creature.build
    if not (build and build.given):
        return creature
    given = build.given
    changes = {
        field: getattr(_BLANK, field)
        for field in FIGURES
        if given.get(field) == _checksum(getattr(creature, field))
    }
    for field in LISTS:
        items = getattr(creature, field)
        changes[field] = tuple(item for item in items if given.get(_key(field, item)) != _checksum(item))
    kept = {_key(field, item) for field in ("traits", "actions") for item in getattr(creature, field)}
    gone = {
        folded(name): name
        for field, _, name in (key.partition("/") for key in given if key not in kept)
        if field in ("traits", "actions")
    }
    carried = {folded(name) for name in (*map(weapon_title, build.weapons), *build.spells)}
    build = replace(
        build,
        weapons=tuple(weapon for weapon in build.weapons if folded(weapon_title(weapon)) not in gone),
        spells=tuple(spell for spell in build.spells if folded(spell) not in gone),
        without=(*build.without, *(name for key, name in gone.items() if key not in carried)),
        order=_order(creature, build),
        inborn=(),
        spell_lists=(),
        given={},
    )
    return replace(creature, build=None if build == Build() else build, **changes)
