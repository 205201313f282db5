"""The weapons and natural attacks in D&D Beyond's JSON."""

from collections.abc import Iterator

from tracker.characters.catalogue import Options, name_words, options_of
from tracker.characters.weapons import UNARMED
from tracker.dice import parse
from tracker.dice.rolling import average
from tracker.importers.characters.beyond_modifiers import (
    Figures,
    ability_of,
    definition,
    granted,
    is_trimmed,
    plus_in_name,
    tables,
    whole,
)
from tracker.importers.characters.reading import as_name, as_prose
from tracker.importers.characters.sheet import Extra, SheetAttack
from tracker.importers.values import Table, as_table, as_text
from tracker.library.conversion import fifth_edition

_DAMAGE_TYPES = (  # by the site's ids
    *("", "bludgeoning", "piercing", "slashing", "necrotic", "acid", "cold", "fire"),
    *("lightning", "thunder", "poison", "psychic", "radiant", "force"),
)
_RANGED, _ACTION = 2, 1
_CATEGORIES = {1: "simple-weapons", 2: "martial-weapons", 3: "firearms"}
# The kinds of a player's own adjustments to a weapon.
_NAME, _DAMAGE_BONUS, _HIT_BONUS, _HIT_OVERRIDE, _HEX_WEAPON, _PACT_WEAPON = 8, 10, 12, 13, 28, 29
_TRAINING, _PROFICIENT = 33, 3


def attacks_of(figures: Figures) -> Iterator[SheetAttack]:
    """Those in hand come first."""
    for item in sorted(figures.items, key=lambda item: not item.get("equipped")):
        own = definition(item)
        if is_trimmed(item):
            yield from _by_name(figures, item)
            continue
        for form in [own] if own.get("filterType") == "Weapon" else tables(own.get("weaponBehaviors"))[:1]:
            if as_table(form.get("damage")).get("diceString") or whole(form.get("fixedDamage")):
                yield _weapon(figures, item, form)
    for listed in as_table(figures.data.get("actions")).values():
        yield from (_natural(figures, action) for action in tables(listed) if is_plain_attack(action))
    if extras := tuple(_extras(figures, ["unarmed-attacks"])):
        yield SheetAttack(UNARMED, weapon=UNARMED, finished=False, extras=extras)


def _by_name(figures: Figures, item: Table) -> Iterator[SheetAttack]:
    own, options = definition(item), options_of(fifth_edition())
    name = as_name(own)
    if plain := options.weapon_named(as_name(own.get("type"))) or options.weapon_named(name):
        yield SheetAttack(
            name,
            weapon=plain,
            mastery=_has_mastery(figures, plain),
            magic=plus_in_name(item),
            finished=False,
            trained=_is_trained(figures, item, plain, f"{_category(options, plain)}-weapons"),
        )
    elif own.get("damage"):
        figures.doubts.append(f"{name} is not among its attacks, as the file does not say what weapon it is.")


def _category(options: Options, weapon: str) -> str:
    return "martial" if "martial" in str(options.find("weapon", weapon).table.get("tags")) else "simple"


def _is_trained(figures: Figures, item: Table, weapon: str, category: str | None) -> bool:
    words = name_words(weapon)
    return any(
        training.target == category
        or name_words(training.target) == words
        or (training.target == "self" and training.item is item)
        for training in figures.modifiers
        if training.kind == "proficiency"
    )


def _has_mastery(figures: Figures, weapon: str) -> bool:
    words = name_words(weapon)
    return any(
        rule.kind == "weapon-mastery" and words < name_words(rule.target) for rule in figures.modifiers
    )


def is_plain_attack(action: Table) -> bool:
    """Such as a claw: an attack with an action, as often as it likes."""
    at_will = (
        not action.get("limitedUse")
        and whole(as_table(action.get("activation")).get("activationType")) == _ACTION
    )
    return bool(at_will and action.get("attackTypeRange") and as_table(action.get("dice")).get("diceString"))


def _weapon(figures: Figures, item: Table, form: Table) -> SheetAttack:
    def adjustment(kind: int) -> object:
        return figures.adjustment(kind, item.get("id"))

    name, plain = as_name(adjustment(_NAME) or definition(item).get("name")), as_name(form.get("type"))
    properties = {as_text(tag.get("name")) for tag in tables(form.get("properties"))}
    ranged, own = whole(form.get("attackType")) == _RANGED, list(granted(item))
    magical = bool(definition(item).get("magic"))
    magic = sum(bonus.value for bonus in own if (bonus.kind, bonus.target) == ("bonus", "magic"))
    attributes = ["dex", "str"] if "Finesse" in properties else ["dex" if ranged else "str"]
    attributes += [
        change.ability or change.target[:3] for change in own if change.kind == "replace-weapon-ability"
    ]
    attributes += ["int"] * bool(magical and figures.of("bonus", "magic-item-attack-with-intelligence"))
    bonded = adjustment(_HEX_WEAPON) or adjustment(_PACT_WEAPON)
    replaces = any(
        change.kind == "replace-weapon-ability" and not change.item for change in figures.modifiers
    )
    attributes += ["cha"] * bool(bonded and (replaces or figures.of("enable-feature", "enable-hex-weapon")))
    words = name_words(plain)
    dice = [as_text(as_table(form.get("damage")).get("diceString")) or str(whole(form.get("fixedDamage")))]
    if any(rule.kind == "monk-weapon" and name_words(rule.target) == words for rule in figures.modifiers):
        attributes.append("dex")
        dice += _martial_arts_dice(figures)
    by_hand = whole(figures.adjustment(_TRAINING, form.get("baseItemId"))) >= _PROFICIENT
    category = _CATEGORIES.get(whole(form.get("categoryId")))
    trained = bool(by_hand or adjustment(_PACT_WEAPON)) or _is_trained(figures, item, plain, category)
    reach = "ranged" if ranged else "melee"
    targets = [
        "weapon-attacks",
        f"{reach}-attacks",
        f"{reach}-weapon-attacks",
        plain.lower().replace(" ", "-"),
    ]
    targets += ["one-handed-melee-attacks"] * (not ranged and "Two-Handed" not in properties)
    extras = list(_extras(figures, targets))
    for rider in (rider for rider in own if rider.kind == "damage" and rider.target not in targets):
        amount = rider.dice or str(rider.value)
        kind = rider.target if rider.target in fifth_edition().damage_types else ""
        if amount == "0":
            continue
        if rider.restriction:
            figures.doubts.append(f'{name}: {amount} {kind} is not added, as it says "{rider.restriction}".')
        else:
            extras.append(Extra(name, damage=f"{amount} {kind}".strip()))
    to_hit = whole(adjustment(_HIT_BONUS))
    if stated := whole(adjustment(_HIT_OVERRIDE)):
        usual = (
            max(figures.abilities.get(key, 0) for key in attributes) + magic + figures.proficiency * trained
        )
        to_hit = stated - usual - sum(extra.attack for extra in extras)
    if to_hit or whole(adjustment(_DAMAGE_BONUS)):
        extras.append(Extra("the player", to_hit, str(whole(adjustment(_DAMAGE_BONUS)) or "")))
    changed = [change.target for change in own if change.kind == "replace-damage-type"]
    return SheetAttack(
        name,
        weapon=plain,
        ranged=ranged,
        mastery=_has_mastery(figures, plain),
        magic=magic,
        magical=magical,
        finished=False,
        dice=max(dice, key=lambda text: average(parse(text))),
        damage_type=changed[0] if changed else as_text(form.get("damageType")).lower(),
        attributes=tuple(attributes),
        trained=trained,
        extras=tuple(extras),
    )


def _martial_arts_dice(figures: Figures) -> list[str]:
    """For a weapon that only a feature that we may lack makes a monk's."""
    features = (feature for taken in figures.classes for feature in tables(taken.get("classFeatures")))
    scales = (
        feature.get("levelScale") for feature in features if as_name(definition(feature)) == "Martial Arts"
    )
    return [
        text for scale in scales if (text := as_text(as_table(as_table(scale).get("dice")).get("diceString")))
    ]


def _extras(figures: Figures, targets: list[str]) -> Iterator[Extra]:
    for bonus in figures.of("bonus", *targets):
        if not bonus.is_switch and not bonus.restriction:
            yield Extra(bonus.source, attack=figures.amount(bonus))
    for bonus in figures.of("damage", *targets):
        if not bonus.is_switch and not bonus.restriction:
            yield Extra(bonus.source, damage=bonus.dice or str(figures.amount(bonus)))


def _natural(figures: Figures, action: Table) -> SheetAttack:
    ranged, kind = whole(action.get("attackTypeRange")) == _RANGED, whole(action.get("damageTypeId"))
    ability = ability_of(action.get("abilityModifierStatId")) or ("dex" if ranged else "str")
    is_monk = action.get("isMartialArts") and _martial_arts_dice(figures)
    return SheetAttack(
        as_name(action.get("name")),
        ranged=ranged,
        text=words_of(action),
        finished=False,
        dice=as_text(action["dice"]["diceString"]),
        damage_type=_DAMAGE_TYPES[kind] if 0 < kind < len(_DAMAGE_TYPES) else "",
        attributes=(ability, "dex") if is_monk else (ability,),
        trained=bool(action.get("isProficient")),
    )


def words_of(feature: Table) -> str:
    """The short text, unless it has gaps that the site would fill in."""
    short, full = as_prose(feature.get("snippet")), as_prose(feature.get("description"))
    return (full or short) if "{{" in short else (short or full)
