"""Traits that change rolls, recognised by what they say and not by their names."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from tracker.importers.statblock.hindrances import TESTS, edge, on_tests
from tracker.importers.statblock.phrases import OTHER
from tracker.importers.statblock.printed_damage import CHARGE
from tracker.importers.statblock.prose import (
    ABILITY,
    AMOUNT,
    CONDITION,
    DAMAGE_TYPE,
    DICE,
    abilities_in,
    dice_in,
    pattern,
    words_in,
)
from tracker.library.conversion import fifth_edition
from tracker.model.action import Action, AddEffect, Duration, Note, Use
from tracker.model.creature import Trait
from tracker.model.element import Edge, Element, Modifier, Trigger
from tracker.model.predicate import Combination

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
_OF_ANOTHER = pattern(
    r"(?<!^the )\b(?:target|creatures?|enem(?:y|ies)|foes?|attackers?)\b(?!.* can see\b)[^,.]*$"
)
_RESISTS_STATE = pattern(r"(?:advantage on|and on) (?:[\w ,]{0,40} )?saving throws (?:made )?(?:against|to)")
_BLOODIED = pattern(r"while bloodied, ")
_EXTRA = pattern(rf"(?:deals?|takes) an (?:extra|additional) ({AMOUNT}) (?:({DAMAGE_TYPE}) )?damage")
_SLOT = pattern(rf"expend a spell slot\b.{{0,400}} increases by ({DICE}) for each")
_CHARGE = pattern(
    rf"if [\w' -]{{1,50}} {CHARGE} an? (?:target|creature) and then hits it with (?:an?|its|his|her)"
    rf" ([\w' -]{{1,30}}?)"
    r"(?: attack)? (?:on|during|in) the same turn, "
)
_POUNCES = pattern(
    rf" ?if the target is prone, the {OTHER} can make"
    r" (?:one (\w+) attack|(?:one|another) attack with its (\w+))"
    r" against it as a bonus action\."
)
_RAMPAGES = pattern(
    rf"when the {OTHER} reduces a creature to 0 hit points with a melee attack on its turn,"
    r" [\w ]{1,30} can take"
    r" a bonus action to move up to half its speed and make an? (\w+) attack"
)
_RECKLESS = pattern(r"attack rolls against it have advantage until the start of its next turn")
_WHILE_BLOODIED = pattern(r" while it is bloodied\.?")
_IN_ALL_CHECKS = pattern(r"\.?$| and on sav")
_SKILL = pattern(r"\((perception|stealth|insight)\) checks$")
_BY_AN_ALLY = pattern(r"\b(?:ally|allies|friend)\b")
_KNOWN_TARGETS = {
    pattern(r"against any creature that doesn't have all its hit points\.?$"): "other missing_hp > 0",
    pattern(r"against any creature grappled by it\.?$"): "other held grappled",
}
_AGAINST_BEING = pattern(
    rf"(?:(?P<saves>{ABILITY} and {ABILITY}) )?(?:saving throws (?:made )?against"
    rf" (?:being|effects that would knock it)|as well as to resist being)"
    r" (?P<states>[\w ,]{1,120}?)(?:\.|, and magic|$)"
)
_AGAINST_TURNING = pattern(
    r"has advantage on saving throws against (?:any effect that turns|effects that turn) undead"
)


class Charge(NamedTuple):
    attack: str
    outcome: str


def read_charge(text: str) -> Charge | None:
    found = _CHARGE.match(text)
    return Charge(found[2], _POUNCES.sub("", text[found.end() :])) if found else None


class TraitRead(NamedTuple):
    trait: Trait  # without its text. If it has no elements, it is left to the GM
    standing: tuple[Element, ...] = ()  # where an optional trait is known to hold, it does so unasked


def read_trait(title: Action, text: str) -> TraitRead:
    trait = Trait(title.name or "Note", uses=title.uses, per=title.per)
    if standing := _standing(text):
        return TraitRead(replace(trait, elements=standing), _against_conditions(text))
    if follow_up := _follow_up(text):
        return TraitRead(replace(trait, elements=(follow_up,)))
    if (extra := _EXTRA.search(text)) and dice_in(extra[1]):
        return TraitRead(_extra_damage(trait, text, extra))
    if (found := _EDGE.search(text)) and not _OF_ANOTHER.search(text[: found.start()][-200:]):
        trait = _with_an_edge(trait, text, found)
    elif _RESISTS_STATE.search(text) and "disadvantage" not in text.lower():
        trait = replace(trait, elements=(Modifier("advantage", ("save",)),), optional=True)
    if not trait.optional:
        return TraitRead(trait)
    known = next((clause for words, clause in _KNOWN_TARGETS.items() if words.search(text)), "")
    if known and found:
        melee = ("melee",) if "melee" in found[2] else ()
        return TraitRead(trait, (Edge(("attack",), "advantage", when=(*melee, known), says=""),))
    return TraitRead(trait, _against_conditions(text))


def _extra_damage(trait: Trait, text: str, extra: re.Match[str]) -> Trait:
    if (
        re.search("included|critical", text, re.IGNORECASE)
        or not re.search(r"\bhits?\b|\battacks? deals?\b", text)
        or read_charge(text)
    ):
        return trait
    only = (extra[2].lower(),) if extra[2] else ()
    trait = replace(trait, elements=(Modifier("damage", only=only, amount=dice_in(extra[1])),), optional=True)
    trait = replace(trait, needs_ally=bool(_BY_AN_ALLY.search(text)))
    if slot := _SLOT.search(text):
        return replace(trait, slot=1, upcast=dice_in(slot[1]))
    return replace(trait, uses=1, per="turn") if re.search("once (?:per|a) turn", text.lower()) else trait


def _with_an_edge(trait: Trait, text: str, found: re.Match[str]) -> Trait:
    words = found[2].lower().replace("an attack roll", "attack rolls")
    elements: tuple[Element, ...] = on_tests(edge(found[1]), words)
    rest = text[found.end() :]
    if (_BLOODIED.match(text) and rest in (".", "")) or _WHILE_BLOODIED.fullmatch(rest):
        bloodied = (
            Edge(test.on, "advantage", test.only, when=(*filter(None, [test.when]), "bloodied"))
            for test in on_tests("advantage", words)
        )
        return replace(trait, elements=tuple(bloodied)) if edge(found[1]) == "advantage" else trait
    if _RECKLESS.search(rest):
        exposed = (Edge(("attacked",), "advantage"), Edge(("attack",), "advantage", when=("melee", "turn")))
        effect = AddEffect(trait.name.lower(), Duration(until="start"), exposed)
        elements += (Trigger(("attacks",), (effect,)),)
    elif _IN_ALL_CHECKS.match(rest) and (skill := _SKILL.search(found[2])):
        return replace(trait, elements=(Modifier(edge(found[1]), ("check",), (skill[1].lower(),)),))
    # Whether it holds depends on who stands where, or on what the roll is against.
    return replace(trait, elements=elements, optional=True, needs_ally=bool(_BY_AN_ALLY.search(text)))


def _against_conditions(text: str) -> tuple[Element, ...]:
    if _AGAINST_TURNING.search(text):
        return (Edge(("save",), "advantage", when=("action turn undead",), says=""),)
    found = _AGAINST_BEING.search(text)
    names = words_in(CONDITION, found["states"]) if found and "disadvantage" not in text.lower() else ()
    if not (found and names) or text.lower().startswith(("while", "if")):
        return ()
    gives = Combination(any=tuple(f"gives {name}" for name in names))
    return (Edge(("save",), "advantage", abilities_in(found["saves"] or ""), when=(gives,), says=""),)


def _follow_up(text: str) -> Trigger | None:
    """An attack that it may make as a bonus action. Its name is matched to an action's later."""
    if (charge := _CHARGE.match(text)) and (found := _POUNCES.search(text)):
        when = ("success", "other prone", "way charge", f"action {charge[2].lower()}")
        return Trigger(("attacks",), (Use(found[1] or found[2]),), to="other", when=when, offer=True)
    if found := _RAMPAGES.match(text):
        prompt = Note(f"As a bonus action it may move half its speed and use {found[1]}")
        return Trigger(("deals_damage",), (prompt,), when=("melee", "turn", "other felled"))
    return None


def _standing(text: str) -> tuple[Element, ...]:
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
        unseen = fifth_edition().conditions["invisible"].elements  # which know who sees it all the same
        return tuple(
            element for element in unseen if isinstance(element, Edge) and "initiative" not in element.on
        )
    return (Modifier("no_healing"), Modifier("no_temp_hp")) if _NO_HEALING.search(text) else ()
