"""Traits that change rolls, recognised by what they say and not by their names."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from tracker.importers.statblock.clauses import OTHER
from tracker.importers.statblock.hindrances import TESTS, edge, on_tests
from tracker.importers.statblock.printed_damage import CHARGE
from tracker.importers.statblock.prose import (
    ABILITY,
    AMOUNT,
    DAMAGE_TYPE,
    DICE,
    abilities_in,
    dice_in,
    pattern,
    words_in,
)
from tracker.model.action import Action
from tracker.model.creature import Trait
from tracker.model.element import Modifier

_MAGIC_RESISTANCE = pattern(
    rf"advantage on ((?:{ABILITY},? (?:and )?){{0,6}})sav(?:ing throws|es) against"
    r" (?:(?:all other )?spells(?: and| or|\.)|magic(?:al effects)?(?:\.|$)|poison, spells)"
)
_MAGIC_WEAPONS = pattern(
    r"attacks (?:are|count as) (?:considered )?((?:magical|silvered|adamantine)[a-z, ]{0,30})"
)
_REGENERATES = pattern(
    r"^[\w' -]{1,50} regains (\d{1,3}) (?:hit points|hp) at the (?:start|beginning) of (?:each of )?\w+"
    r" turns?([^.]*)"
)
_STOPPED_BY = pattern(
    r"\bif [\w' -]{1,50} (?:takes|took|has taken) ([^.]{1,120}?), (?:this trait|it|its regeneration) "
    r"(?:doesn't|does not)"
)
_STILL_ALIVE = pattern(r"(?: if (?:it|he|she) has at least (?:1|one) (?:hit|hp).*)?$")
_UNDYING = pattern(r"(?:dies|is destroyed) only if (?:it|he|she) starts \w+ turn with 0")
_FORTITUDE = pattern(
    rf"to 0 (?:hit points|hp), (?:it|he|she) (?:must make|makes) an? ({ABILITY}) saving throw"
    r" (?:with a |\()dc (?:of )?(\d{1,2}) ?(?:\+|plus) ?the damage taken([^.]{0,150})"
)
_EVASION = pattern(rf"({ABILITY}) saving throw to take only half damage, [\w' -]{{1,50}} takes no damage")
_BLURRED = pattern(
    r"^attack rolls against the [\w -]{1,40} (?:are made with|have)"
    r" disadvantage( unless [\w ]{1,60} incapacitated)?(?: condition)?\."
)
_INVISIBLE = pattern(rf"^the {OTHER} (?:is invisible|has the invisible condition)\.$")
_QUICK = pattern(rf"{OTHER} has advantage on initiative(?: rolls| checks)?\.?$")
_NO_HEALING = pattern(r"the swarm can't regain (?:hit points|hp) or gain temporary")
_EDGE = pattern(rf"\b(?:has|have|gains?) ((?:dis)?advantage) (on an attack roll|{TESTS})")
_RESISTS_STATE = pattern(r"(?:advantage on|and on) (?:[\w ,]{0,40} )?saving throws (?:made )?(?:against|to)")
_BLOODIED = pattern(r"while bloodied, ")
_EXTRA = pattern(rf"(?:deals?|takes) an (?:extra|additional) ({AMOUNT}) (?:({DAMAGE_TYPE}) )?damage")
_SLOT = pattern(rf"expend a spell slot\b.{{0,400}} increases by ({DICE}) for each")
_CHARGE = pattern(
    rf"if [\w' -]{{1,50}} {CHARGE} an? (?:target|creature) and then hits it with (?:an?|its|his|her)"
    rf" ([\w' -]{{1,30}}?)"
    r"(?: attack)? (?:on|during|in) the same turn, "
)


class Charge(NamedTuple):
    attack: str
    outcome: str


def read_charge(text: str) -> Charge | None:
    found = _CHARGE.match(text)
    return Charge(found[2], text[found.end() :]) if found else None


def read_trait(title: Action, text: str) -> Trait:
    """The trait without its text. If it has no modifiers, it is left to the GM."""
    trait = Trait(title.name or "Note", uses=title.uses, per=title.per)
    if standing := _standing(text):
        return replace(trait, elements=standing)
    if (extra := _EXTRA.search(text)) and dice_in(extra[1]):
        if (
            re.search("included|critical", text, re.IGNORECASE)
            or not re.search(r"\bhits?\b", text)
            or read_charge(text)
        ):
            return trait
        only = (extra[2].lower(),) if extra[2] else ()
        trait = replace(
            trait, elements=(Modifier("damage", only=only, amount=dice_in(extra[1])),), optional=True
        )
        if slot := _SLOT.search(text):
            return replace(trait, slot=1, upcast=dice_in(slot[1]))
        return (
            replace(trait, uses=1, per="round") if re.search("once (?:per|a) turn", text.lower()) else trait
        )
    if found := _EDGE.search(text):
        modifiers = on_tests(edge(found[1]), found[2].lower().replace("an attack roll", "attack rolls"))
        if (
            _BLOODIED.match(text)
            and text[found.end() :] in (".", "")
            and not any(each.when for each in modifiers)
        ):
            return replace(trait, elements=tuple(replace(each, when="bloodied") for each in modifiers))
        # Whether it holds depends on who stands where, or on what the roll is against.
        return replace(trait, elements=modifiers, optional=True)
    if _RESISTS_STATE.search(text) and "disadvantage" not in text.lower():
        return replace(trait, elements=(Modifier("advantage", ("save",)),), optional=True)
    return trait


def _standing(text: str) -> tuple[Modifier, ...]:
    """The modifiers that hold without the GM asking."""
    if re.match(r"while|when|if (?!damage|.{1,50} is subjected)|as an? ", text, re.IGNORECASE):
        return ()
    if found := _MAGIC_RESISTANCE.search(text):
        return (Modifier("advantage", ("save",), abilities_in(found[1]), "magical"),)
    if _QUICK.match(text):
        return (Modifier("advantage", ("initiative",)),)
    if found := _MAGIC_WEAPONS.search(text):
        return (Modifier("quality", only=words_in("(?:magical|silvered|adamantine)", found[1])),)
    if (found := _REGENERATES.search(text)) and _STILL_ALIVE.match(found[2]):
        stopped = _STOPPED_BY.search(text)
        regenerate = Modifier(
            "regenerate", amount=found[1], unless=words_in(DAMAGE_TYPE, stopped[1] if stopped else "")
        )
        return (regenerate, Modifier("undying")) if _UNDYING.search(text) else (regenerate,)
    if found := _FORTITUDE.search(text):
        unless = words_in(f"(?:{DAMAGE_TYPE}|critical)", found[3])
        return (Modifier("fortitude", only=abilities_in(found[1]), amount=found[2], unless=unless),)
    if found := _EVASION.search(text):
        able = "incapacitated" in text.lower()
        return (Modifier("evasion", only=abilities_in(found[1]), when="able" if able else None),)
    if found := _BLURRED.search(text):
        return (Modifier("disadvantage", ("attacked",), when="able" if found[1] else None),)
    if _INVISIBLE.search(text):
        return (Modifier("advantage", ("attack",)), Modifier("disadvantage", ("attacked",)))
    return (Modifier("no_healing"), Modifier("no_temp_hp")) if _NO_HEALING.search(text) else ()
