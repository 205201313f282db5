"""A stat block as it is written in a file: whole, or as changes to a creature of the library."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol, TypeVar

import msgspec
from msgspec.structs import replace

from tracker.errors import Misfit, Place, Refused
from tracker.files.fields import Fields, shapes_of, within
from tracker.files.schema import fit, key_of
from tracker.formats.action_steps import Table, read_attribute, read_save
from tracker.formats.actions import read_action, read_name, with_exact_uses, write_action
from tracker.formats.builds import BUILD_ALIASES, BUILD_FIELDS, read_build, unbuilt, write_build
from tracker.formats.elements import read_element, write_elements
from tracker.formats.traits import read_trait, write_trait
from tracker.model.action import Action
from tracker.model.creature import Creature, Trait
from tracker.model.ruleset import RuleSet
from tracker.rules.d20.stat_bonuses import score_for
from tracker.rules.validation import check_creature
from tracker.text import folded, suggestion

Named = TypeVar("Named", Action, Trait)

# A field of `Creature` -> its name in a file, where the two differ.
_RENAMED = {
    "initiative": "init_bonus",
    "proficient": "prof",
    "actions": "action",
    "traits": "trait",
    "elements": "modifiers",
    "forms": "form",
}
_WORD_LISTS = ("proficient", "expert", "half", "resist", "immune", "vulnerable", "origin_skills")
_AS_STORED = (
    *("name", "defence", "hp", "hit_dice", "level", "proficiency", "legendary_actions"),
    *("legendary_resistance", "slots", "spell_dc", "spell_attack", "size", "type", "speed", "senses"),
    *("challenge", "xp", "source", "lair_resistance", "lair_legendary", "lair_xp", "languages", "character"),
)
CREATURE_FIELDS = (
    *(_RENAMED.get(key, key) for key in shapes_of(Creature) if key != "build"),
    *("library", "max_hp", "spells", "lair", *BUILD_FIELDS),
)
_ALIASES = {
    **{stored: written for stored, written in _RENAMED.items() if stored != "initiative"},
    **{"defense": "defence", "hit_points": "hp", "initiative_bonus": "init_bonus", "cr": "challenge"},
    **{"spell": "spells", "from": "library", "resistances": "resist", "immunities": "immune"},
    "vulnerabilities": "vulnerable",
    **BUILD_ALIASES,
}


class Library(Protocol):
    """Where a file's creatures and spells are looked up by name. Both raise `Refused` for an unknown one."""

    def creature(self, rules: RuleSet, name: str) -> Creature: ...

    def spell(self, rules: RuleSet, name: str, caster: Creature) -> Action: ...

    def built(self, rules: RuleSet, creature: Creature) -> Creature: ...


class Troupe:
    """A library, behind the creatures that one file has defined so far: a second wave needs only a name."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._own: dict[str, Creature] = {}

    def define(self, creature: Creature) -> None:
        self._own[folded(creature.name)] = creature

    def creature(self, rules: RuleSet, name: str) -> Creature:
        return self._own.get(folded(name)) or self._library.creature(rules, name)

    def spell(self, rules: RuleSet, name: str, caster: Creature) -> Action:
        return self._library.spell(rules, name, caster)

    def built(self, rules: RuleSet, creature: Creature) -> Creature:
        return self._library.built(rules, creature)


def creature_aliases(rules: RuleSet) -> dict[str, str]:
    """Other names for fields, the rule set's own words among them."""
    aliases = {key_of(name): key_of(key) for key, name in rules.attributes.items()} | _ALIASES
    if rules.defence == "AC":
        aliases |= {"armor_class": "defence", "armour_class": "defence"}
    return aliases | {key_of(rules.defence): "defence"}


def read_creature(rules: RuleSet, fields: Fields, library: Troupe, attributes: dict[str, str]) -> Creature:
    """`attributes` has the fields that stand for an attribute, each with that attribute's key."""
    base = _base(rules, fields, library)
    borrowed = bool(base.hp) and not ("library" in fields and "name" in fields)
    base = unbuilt(base)
    changes = fields.given(Creature, _AS_STORED)
    if "max_hp" in fields:
        changes["hp"] = fields.get("max_hp", int)
    if borrowed:
        changes.pop("name", None)  # as the library spells it
    if "hp" in changes:
        changes.setdefault("hit_dice", "")  # or a house rule would roll over the figure that was given
    for stored in _WORD_LISTS:
        if (key := _RENAMED.get(stored, stored)) in fields:
            changes[stored] = fields.words(key)
    if "text" in fields:  # an imported stat block's, which only the size of the file limits
        changes["text"] = fields.raw("text") if isinstance(fields.raw("text"), str) else fields.text("text")
    if "init_bonus" in fields:
        changes["initiative"] = fields.get("init_bonus", int)
    creature = replace(
        base,
        attributes=base.attributes
        | _figures(fields, "attributes", lambda word: read_attribute(rules, word))
        | _attribute_values(rules, fields, attributes),
        saves=base.saves | _figures(fields, "saves", lambda word: read_save(rules, word)),
        skills=base.skills | _figures(fields, "skills", lambda word: word.replace("_", " ").strip()),
        origin=fields.text("origin").lower() or base.origin,
        casting=fields.read("casting", lambda word: read_attribute(rules, word)) or base.casting,
        elements=base.elements + fields.each("modifiers", lambda table: read_element(rules, table)),
        forms=fields.each("form", lambda table: _form(rules, table, library, attributes)) or base.forms,
        build=read_build(fields, base.build),
        **changes,
    )
    _refuse_slips(rules, fields, creature)
    creature = _with_actions(rules, fields, library, creature)
    if not borrowed:
        library.define(creature)
    return creature.in_its_lair() if fields.flag("lair") else creature


def _form(rules: RuleSet, written: object, library: Troupe, attributes: dict[str, str]) -> Creature:
    known = (*CREATURE_FIELDS, *attributes)
    aliases = {alias: key for alias, key in creature_aliases(rules).items() if key in known}
    fields = Fields({"name": written} if isinstance(written, str) else written, known, aliases)
    return read_creature(rules, fields, Troupe(library), attributes)


class _NoLibrary:
    def creature(self, rules: RuleSet, name: str) -> Creature:
        raise Refused("This stat block must stand here whole.")

    def spell(self, rules: RuleSet, name: str, caster: Creature) -> Action:
        raise Refused("Write this spell out as an action.")

    def built(self, rules: RuleSet, creature: Creature) -> Creature:
        if creature.build:
            raise Refused("This stat block must stand here whole, without a class, species, feat or weapon.")
        return creature


def read_stat_block(rules: RuleSet, written: object) -> Creature:
    """One that is part of an action."""
    attributes = {key_of(key): key for key in rules.attributes if key_of(key) not in CREATURE_FIELDS}
    return _form(rules, written, Troupe(_NoLibrary()), attributes)


def _refuse_slips(rules: RuleSet, fields: Fields, creature: Creature) -> None:
    """Any name may be a tool or a skill of the GM's own, but one that is nearly a known one is taken for a
    slip.
    """
    known = [*rules.saves, *rules.skills, *rules.tools]
    for stored in () if rules.any_skill else ("proficient", "expert", "half", "skills"):
        key = _RENAMED.get(stored, stored)
        for word in getattr(creature, stored) if key in fields else ():
            if word not in known and (
                hint := suggestion(word, [*known, *map(str.lower, rules.attributes.values())], closeness=0.8)
            ):
                raise Misfit(f'"{word}" is not a save or skill.{hint}', fields.place(key))


def _base(rules: RuleSet, fields: Fields, library: Library) -> Creature:
    """The library's creature, or a blank without hit points if the file has the whole stat block."""
    if "library" in fields:
        with fields.at("library"):
            return library.creature(rules, fit(fields.raw("library"), str))
    name = read_name(fields)
    if "defence" in fields and ("hp" in fields or "max_hp" in fields or "class" in fields):
        return Creature(name, 0, 0)
    if "class" in fields:
        with suppress(Refused):
            if folded((known := library.creature(rules, name)).name) == folded(name):
                return known
        raise Misfit(f'"{key_of(rules.defence)}" is missing. A class does not say what it wears.')
    try:
        return library.creature(rules, name)
    except Refused as error:
        hint = f'For a creature of your own, give both "{key_of(rules.defence)}" and "hp".'
        raise Misfit(f"{error} {hint}", fields.place("name")) from error


def _figures(fields: Fields, key: str, read_word: Callable[[str], str]) -> dict[str, int]:
    figures = {}
    for word, figure in (fields.get(key, dict[str, int]) or {}).items():
        with within(*fields.place(key), word):
            figures[read_word(word)] = figure
    return figures


def _with_actions(rules: RuleSet, fields: Fields, library: Library, creature: Creature) -> Creature:
    caster = (
        _built(rules, fields, library, creature) if "action" in fields or "spells" in fields else creature
    )
    inherited = {folded(action.name): action for action in caster.actions}

    def action(written: object) -> Action:
        return read_action(rules, written, lambda name: inherited.get(folded(name)))

    def spell(written: object) -> Action:
        return read_action(rules, written, lambda name: library.spell(rules, name, caster))

    actions, spells = fields.each("action", action), fields.each("spells", spell)
    if (build := creature.build) and build.classes:  # a spell that is only named follows the level
        named = [cast.name for cast in spells if cast == library.spell(rules, cast.name, caster)]
        spells = tuple(cast for cast in spells if cast.name not in named)
        creature = replace(creature, build=replace(build, spells=(*build.spells, *named)))
    traits = fields.each("trait", lambda table: read_trait(rules, table))
    creature = replace(
        creature,
        actions=with_exact_uses(overlaid(creature.actions, actions + spells)),
        traits=overlaid(creature.traits, traits),
    )
    creature = _built(rules, fields, library, creature)
    try:
        check_creature(rules, creature)
    except Misfit as misfit:
        own = {"actions": {"action": actions, "spells": spells}, "traits": {"trait": traits}}
        raise Misfit(str(misfit), _as_written(fields, creature, own, misfit.place)) from misfit
    return creature


def _built(rules: RuleSet, fields: Fields, library: Library, creature: Creature) -> Creature:
    try:
        return library.built(rules, creature)
    except Misfit as misfit:
        place = misfit.place and (*fields.place(str(misfit.place[0])), *misfit.place[1:])
        raise Misfit(str(misfit), place) from misfit


def overlaid(inherited: tuple[Named, ...], own: tuple[Named, ...]) -> tuple[Named, ...]:
    """Each of `own` takes the place of the inherited one of its name, or else goes last."""
    merged = list(inherited)
    places = {folded(item.name): index for index, item in enumerate(inherited)}
    for added in own:
        if (index := places.pop(folded(added.name), None)) is None:
            merged.append(added)
        else:
            merged[index] = added
    return tuple(merged)


def _as_written(fields: Fields, creature: Creature, own: dict[str, Any], place: Place) -> Place:
    """Where in the file a place in the finished stat block came from."""
    stored = str(place[0])
    if stored not in own:
        return (*fields.place(_RENAMED.get(stored, stored)), *place[1:])
    name = getattr(creature, stored)[place[1]].name
    found = [
        (*fields.place(key), index, *place[2:])
        for key, items in own[stored].items()
        for index, item in enumerate(items)
        if item.name == name
    ]
    return found[-1] if found else ()


def _attribute_values(rules: RuleSet, fields: Fields, attributes: dict[str, str]) -> dict[str, int]:
    """A small number with a sign is no score, so then they are all modifiers."""
    given = {field: key for field, key in attributes.items() if field in fields}
    values = {key: fields.get(field, int) or 0 for field, key in given.items()}
    signed = [
        field
        for field, key in given.items()
        if str(fields.raw(field)).lstrip()[:1] in "+-−" and values[key] < 10
    ]
    if not signed or rules.attribute_values != "score":
        return values
    if max(values.values()) > 10:
        raise Misfit(
            "This is a modifier beside scores. Give all as one or the other.", fields.place(signed[0])
        )
    return {key: score_for(figure) for key, figure in values.items()}


def write_creature(rules: RuleSet, creature: Creature, attributes: dict[str, str], defence: str) -> Table:
    """`defence` is the field for its defence, and `attributes` is as for `read_creature`."""
    flat = {key: field for field, key in attributes.items()}
    creature = unbuilt(creature)
    table: Table = {"name": creature.name} | write_build(creature.build)
    for key, value in msgspec.to_builtins(replace(creature, actions=(), build=None)).items():
        if key == "hp" and creature.build and not value:
            continue
        if key == "attributes" and flat.keys() >= value.keys():
            table |= {flat[attribute]: score for attribute, score in value.items()}
        elif key in _WORD_LISTS and not any(mark in word for word in value for mark in ",;"):
            table[_RENAMED.get(key, key)] = ", ".join(value)
        elif key == "elements":
            table["modifiers"] = write_elements(rules, creature.elements)
        elif key == "traits":
            table["trait"] = [write_trait(rules, trait) for trait in creature.traits]
        elif key == "forms":
            table["form"] = [write_creature(rules, form, attributes, defence) for form in creature.forms]
        else:
            table[defence if key == "defence" else _RENAMED.get(key, key)] = value
    if creature.actions:
        table["action"] = [write_action(rules, action) for action in creature.actions]
    return table
