"""Traits that change rolls, recognised by what they say and not by their names."""

import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from tracker.importers.statblock.hindrances import TESTS, defence, edge, on_tests
from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.leftovers import Tally, bears, has_proviso, passes_over
from tracker.importers.statblock.phrases import OTHER
from tracker.importers.statblock.printed_damage import CHARGES
from tracker.importers.statblock.prose import (
    ABILITY,
    AMOUNT,
    CONDITION,
    DAMAGE_TYPE,
    DICE,
    abilities_in,
    dice_in,
    sentences,
    words_in,
)
from tracker.library.conversion import fifth_edition
from tracker.model.action import Action, AddEffect, Duration, Note, Use
from tracker.model.creature import Trait
from tracker.model.element import DamageRule, Degree, Edge, Element, Modifier, Trigger
from tracker.model.predicate import Combination

_MAGIC_RESISTANCE = Lazy(
    rf"(?<!dis)advantage on (?:all )?((?:{ABILITY},? (?:and )?){{0,6}})sav(?:ing throws|es) (?:made )?"
    rf"(?:against|vs\.?)"
    r" (?:(?:all other |all )?spells(?:(?: and| or|/) ?(?:other )?magic(?:al)?(?: effects)?)?"
    r"|magic(?:al effects)?|poison, spells, and illusions(?:, as well as to resist being charmed or"
    r" paralyzed)?)"
)
_MAGIC_WEAPONS = Lazy(
    r"(?:weapon )?attacks (?:are treated as|are|count as) (?:considered )?((?:(?:,? and |, )?(?:magical"
    r"|silvered"
    r"|adamantine)){1,3})"
    r"(?: for the purposes? of overcoming (?:damage )?resistances?(?: and immunit(?:y|ies))?"
    r"(?: to nonmagical attacks(?: and damage)?)?)?"
)
_REGENERATES = Lazy(
    rf"^[\w' -]{{1,50}} regains ({AMOUNT}) (?:hit points|hp) at the (?:start|beginning) of (?:each of )?\w+"
    r" turns?(?: if (?:it|he|she|the \w+) has at least (?:1|one) (?:hit(?:\.? points?)?|hp))?"
)
_KINDS = rf"{DAMAGE_TYPE}(?: damage)?(?:(?:,? or |, ){DAMAGE_TYPE}(?: damage)?){{0,5}}"
_STOPPED_BY = Lazy(
    r"\bif [\w' -]{1,50} (?:takes|took|has taken) ([^.]{1,120}?),? (?:this trait|it|its regeneration) "
    r"(?:doesn't|does not)(?: function| work)?(?: (?:at the start of|on) [\w' -]{1,40} next turn)?"
)
_DAMAGE_KINDS = Lazy(_KINDS)
_UNDYING = Lazy(
    r"(?:dies|is destroyed) only if (?:it|he|she) starts \w+ turn with 0"
    r"(?: (?:hit points|hp) and (?:doesn't|does not|can't|is unable to) regenerate)?"
)
_FORTITUDE = Lazy(
    rf"(?:(?:if|when) damage reduces {OTHER} )?"
    rf"to 0 (?:hit points|hp), (?:it|he|she|you) (?:must make|makes|can make) an? ({ABILITY}) sav(?:e"
    rf"|ing throw)"
    r" (?:with a |\()dc (?:of )?(\d{1,2}) ?(?:\+|plus) ?(?:the )?damage(?: taken)?\)?"
    rf"(,? unless the damage is (?:{_KINDS})?(?:,? ?(?:or )?from a critical hit)?)?"
    rf"(?:\. on a success(?:ful save)?, {OTHER} drops to 1 (?:hit point|hp) instead)?"
)
_EVASION = Lazy(
    rf"(?:(?:if|when) {OTHER} is subjected to an effect that allows \w+ to make an? )?"
    rf"({ABILITY}) saving throw to take only half damage, [\w' -]{{1,50}}? (?:instead )?takes no damage"
    r"(?: if \w+ succeeds(?: on the sav(?:e|ing throw))?,? and (?:only )?half damage if \w+ fails)?"
    r"(?:,? provided \w+ isn't incapacitated|\. it can't use this trait if it has the incapacitated"
    r" condition)?"
)
_BLURRED = Lazy(
    r"^attack rolls against the [\w -]{1,40} (?:are made with|have)"
    r" disadvantage( unless [\w ]{1,60} incapacitated)?(?: condition)?\."
)
_INVISIBLE = Lazy(rf"^the {OTHER} (?:is invisible|has the invisible condition)\.$")
_QUICK = Lazy(rf"^{OTHER} has advantage on initiative(?: rolls| checks)?\.?$")
_NO_HEALING = Lazy(r"the swarm can't regain (?:hit points|hp) or gain temporary(?: hit points| hp)?")
_DEFENDED = Lazy(
    rf"(?:^|, and )(?:{OTHER} )??(?:is|has) (resistan(?:t|ce)|immun(?:e|ity)|vulnerab(?:le|ility))"
    r" (?:to|against)"
    rf" ({DAMAGE_TYPE}(?: damage)?(?:(?:,? and |, ){DAMAGE_TYPE}(?: damage)?){{0,5}})"
)
_EDGE = Lazy(rf"\b(?:has|have|gains?) ((?:dis)?advantage) (on an attack roll|{TESTS})")
_OF_ANOTHER = Lazy(
    r"(?<!^the )\b(?:target|creatures?|enem(?:y|ies)|foes?|attackers?|(?<!and its )allies)\b(?!.* can"
    r" see\b)[^,.]*$"
)
_RESISTS_STATE = Lazy(r"(?:advantage on|and on) (?:[\w ,]{0,40} )?saving throws (?:made )?(?:against|to)")
_BLOODIED = Lazy(r"while bloodied, ")
_EXTRA = Lazy(
    rf"(?:deals?|takes|does|inflicts) (?:an (?:extra|additional) |\+ ?)({AMOUNT}) (?:({DAMAGE_TYPE}) )?damage"
)
# What an optional trait could do besides what was built.
_DOES = Lazy(
    r"\b(?:(?:dis)?advantage on(?! the attack)|and on|and (?:any|all|its allies)|resistan|immun|vulnerab"
    r"|regains?|must|bonus to"
    r"|penalty|critical"
    r"|instead|takes \d|gains \d|speed|can make|can't|ignores?|double|half|reroll)|\dd\d"
)
_ONCE_A_TURN = Lazy(r"once (?:per|a|each|on each of \w+) turn")
_LIMITED = Lazy(r"\b(?:once|twice|first|times)\b|\bper (?:day|round|rest)")
_SUCCEEDS_INSTEAD = Lazy(
    r"(?:if|when) [\w' -]{1,50} (?:fails|would fail) a sav(?:e|ing throw)|(?:choose to )?succeeds?"
    r"(?: on it)?(?: instead)?"
    r"|instead|\d ?/ ?day"
)
_CRITICAL_RANGE = Lazy(
    r"(?:(?:weapon )?attacks )?scores? (?:a )?critical hits? on (?:a roll of |rolls of |an? )?(1[5-9])"
    r"(?:-| or | to |, 19,? or )20"
)
_WHEN_ANOTHER = Lazy(
    r"\b(?:when(?:ever)?|if) (?:an?|any) (?:\w+ )?creature (?:starts|ends|enters)[^.]*, it $"
)
_RESISTS_MAGIC = Lazy(
    r"(?:(?:adv\w*|saves?|saving|throws|on|against|spells?|magic\w*|effects?|and|other)\b|\W){1,40}"
)
_THRESHOLD = Lazy(
    r"(?:has a )?damage threshold(?: of|:)? (\d{1,3})"
    r"|(?:doesn't take|takes no|ignores) damage from any (?:source|attack|hit) that deals "
    r"(?:it )?less than (\d{1,3})"
    r"(?: damage)?(?: at once)?"
)
_SOMETIMES = Lazy(
    r"\b(?:if|when(?:ever)?|while|unless|against|can|may|that|in|made|to \w+ \w+|once|during)\b"
)
_SOAKS = Lazy(
    rf"(?:reduces all (?P<kinds>(?:{DAMAGE_TYPE},? (?:and )?){{0,5}})damage(?: it takes| taken)?"
    rf"|all (?P<types>(?:{DAMAGE_TYPE},? (?:and )?){{0,5}})damage (?:dealt to"
    rf"|taken by) {OTHER} is reduced) by (?P<by>\d{{1,2}})\b"
)
_SLOT = Lazy(rf"expend a spell slot\b.{{0,400}} increases by ({DICE}) for each")
_POUNCES = Lazy(
    rf" ?if the target is prone, the {OTHER} can make"
    r" (?:one (\w+) attack|(?:one|another) attack with its (\w+))"
    r" against it as a bonus action\."
)
_RAMPAGES = Lazy(
    rf"^when the {OTHER} reduces a creature to 0 (?:hit points|hp) with a melee attack on its turn,"
    r" [\w ]{1,30} can take"
    r" a bonus action to move up to half its speed and make an? (\w+) attack"
)
_RECKLESS = Lazy(r"attack rolls against it have advantage until the start of its next turn")
_WHILE_BLOODIED = Lazy(r" while it is bloodied\.?")
_IN_ALL_CHECKS = Lazy(r"\.?$| and on sav")
_SKILL = Lazy(r"\((perception|stealth|insight)\) checks$")
_BY_AN_ALLY = Lazy(r"\b(?:ally|allies|friend)\b")
_KNOWN_TARGETS = {
    Lazy(r"against any creature that doesn't have all its hit points\.?$"): "other missing_hp > 0",
    Lazy(r"against any creature grappled by it\.?$"): "other held grappled",
}
_AGAINST_BEING = Lazy(
    rf"(?:(?P<saves>{ABILITY} and {ABILITY}) )?(?:saving throws (?:made )?against"
    rf" (?:being|effects that would knock it)|as well as to resist being)"
    r" (?P<states>[\w ,]{1,120}?)(?:\.|, and magic|$)"
)
_AGAINST_TURNING = Lazy(
    r"has advantage on saving throws against (?:any effect that turns|effects that turn) undead"
)


class Charge(NamedTuple):
    attack: str
    outcome: str


def read_charge(text: str) -> Charge | None:
    found = CHARGES.match(text)
    if not (found and found[2]) or found[2].lower().startswith(("melee", "weapon")):
        return None  # it names no one attack
    return Charge(found[2], _POUNCES.sub("", text[found.end() :]))


def beyond_legendary_resistance(text: str) -> list[str]:
    tally = Tally(text)
    for found in tally.find_all(_SUCCEEDS_INSTEAD):
        if not passes_over(found):
            tally.understood(*found.span())
    return tally.left()


class TraitRead(NamedTuple):
    trait: Trait  # without its text. If it has no elements, it is left to the GM
    standing: tuple[Element, ...] = ()  # where an optional trait is known to hold, it does so unasked
    unread: tuple[str, ...] = ()  # the sentences that say more than was built


def read_trait(title: Action, text: str) -> TraitRead:
    trait, tally = Trait(title.name or "Note", uses=title.uses, per=title.per), Tally(text)
    if title.name.lower() == "magic resistance" and _RESISTS_MAGIC.fullmatch(text or "-"):
        return TraitRead(replace(trait, elements=(Modifier("advantage", ("save",), when="magical"),)))
    if elements := _standing(tally) or _follow_up(tally):
        read = TraitRead(replace(trait, elements=elements), _against_conditions(text))
    elif defences := _defences(tally):
        rest = _DEFENDED.sub("", text)
        read = _optional(trait, rest)
        unread = _beyond_the_option(read.trait, rest) if read.trait.elements else _unread(tally)
        return TraitRead(read.trait, (*read.standing, *defences), tuple(unread))
    else:
        read = _optional(trait, text)
        return read._replace(unread=tuple(_beyond_the_option(read.trait, text)))
    return TraitRead(read.trait, (*read.standing, *_defences(tally)), _unread(tally))


def _defences(tally: Tally) -> tuple[Element, ...]:
    """Those that nothing in the trait limits."""
    if has_proviso(tally.text) or not (found := tally.find(_DEFENDED)):
        return ()
    end = tally.text.find(".", found.end())
    whole = not tally.text[found.end() : end if end >= 0 else None].strip()
    opens = not found.start() or (found[0].startswith(",") and "." not in tally.text[: found.start()])
    if (
        whole
        and opens
        and not re.search(r"(?i)\b(?:can|creatures?|target|all(?:y|ies))\b", tally.text[: found.end()])
    ):
        return (defence(found[1], found[2]),)
    tally.used.remove(found)
    return ()


def _unread(tally: Tally) -> tuple[str, ...]:
    """A sentence that nothing was built from, and that has none of the game's words, is only shown."""
    partly = (sentence for sentence in sentences(tally.text) if "against poison, spells" in sentence)
    return (*filter(bears, tally.left()), *partly)


def _beyond_the_option(trait: Trait, text: str) -> list[str]:
    """When an optional trait holds is the GM's to judge. What else it does must be said."""
    if not trait.elements:
        return []
    kinds = {element.kind for element in trait.elements if isinstance(element, Modifier)}
    built = _EXTRA.search(text) if "damage" in kinds else _EDGE.search(text) or _RESISTS_STATE.search(text)
    unread = []
    for sentence in sentences(text):
        if built and built[0] in sentence:
            more = bool(_DOES.search(_RECKLESS.sub("", sentence.replace(built[0], ""))))
            more = more or (
                trait.optional and not _SOMETIMES.search(sentence)
            )  # it must still be named each time
            unread += [sentence] if more or (_LIMITED.search(sentence) and not trait.uses) else []
        elif bears(sentence) and not (trait.upcast and "increases by" in sentence):
            unread.append(sentence)
    return unread


def _optional(trait: Trait, text: str) -> TraitRead:
    if (extra := _EXTRA.search(text)) and dice_in(extra[1]):
        return TraitRead(_extra_damage(trait, text, extra))
    found = _EDGE.search(text)
    if found and not (_OF_ANOTHER.search(lead := text[: found.start()][-200:]) or _WHEN_ANOTHER.search(lead)):
        trait = _with_an_edge(trait, text, found)
    elif not found and _RESISTS_STATE.search(text) and "disadvantage" not in text.lower():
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
        or not re.search(r"\bhits?\b|\battacks? deals?\b|advantage", text)
        or read_charge(text)
    ):
        return trait
    only = (extra[2].lower(),) if extra[2] else ()
    trait = replace(trait, elements=(Modifier("damage", only=only, amount=dice_in(extra[1])),), optional=True)
    trait = replace(trait, needs_ally=bool(_BY_AN_ALLY.search(text)))
    if slot := _SLOT.search(text):
        return replace(trait, slot=1, upcast=dice_in(slot[1]))
    return replace(trait, uses=1, per="turn") if _ONCE_A_TURN.search(text) else trait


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
    elif (
        _IN_ALL_CHECKS.match(rest)
        and (skill := _SKILL.search(found[2]))
        and not Tally(text).spare(0, found.start(), 0)
    ):
        return replace(trait, elements=(Modifier(edge(found[1]), ("check",), (skill[1].lower(),)),))
    # Whether it holds depends on who stands where, or on what the roll is against.
    return replace(trait, elements=elements, optional=True, needs_ally=bool(_BY_AN_ALLY.search(text)))


def _against_conditions(text: str) -> tuple[Element, ...]:
    if _AGAINST_TURNING.search(text):
        return (Edge(("save",), "advantage", when=("action turn undead",), says=""),)
    found = _AGAINST_BEING.search(text)
    names = words_in(CONDITION, found["states"]) if found and "disadvantage" not in text.lower() else ()
    if (
        not (found and names)
        or has_proviso(text[: found.end()])
        or _OF_ANOTHER.search(text[: found.start()][-200:])
    ):
        return ()
    gives = Combination(any=tuple(f"gives {name}" for name in names))
    return (Edge(("save",), "advantage", abilities_in(found["saves"] or ""), when=(gives,), says=""),)


def _follow_up(tally: Tally) -> tuple[Element, ...]:
    """An attack that it may make as a bonus action. Its name is matched to an action's later."""
    if (charge := CHARGES.match(tally.text)) and charge[2] and (found := _POUNCES.search(tally.text)):
        when = ("success", "other prone", "way charge", f"action {charge[2].lower()}")
        return (Trigger(("attacks",), (Use(found[1] or found[2]),), to="other", when=when, offer=True),)
    if found := tally.find(_RAMPAGES):
        prompt = Note(f"As a bonus action it may move half its speed and use {found[1]}")
        tally.understood(found.start(1), found.end(1))
        return (Trigger(("deals_damage",), (prompt,), when=("melee", "turn", "other felled")),)
    return ()


def _standing(tally: Tally) -> tuple[Element, ...]:
    """The modifiers that hold without the GM asking, because nothing in their clause limits them."""
    elements: tuple[Element, ...] = ()
    for words, build in _STANDING:
        own = Tally(tally.text)
        if (found := own.find(words)) and not own.qualifies(found):
            elements += build(found, own)
            tally.used += own.used
    return elements


def _regeneration(found: re.Match[str], tally: Tally) -> tuple[Element, ...]:
    stopped = tally.find(_STOPPED_BY)
    if stopped:
        tally.find(_DAMAGE_KINDS, stopped.start(1))
    unless = words_in(DAMAGE_TYPE, stopped[1] if stopped else "")
    regenerate = Modifier("regenerate", amount=dice_in(found[1]) or "0", unless=unless)
    return (regenerate, Modifier("undying")) if tally.find(_UNDYING) else (regenerate,)


def _fortitude(found: re.Match[str], tally: Tally) -> tuple[Element, ...]:
    spared = re.search(r"(?i)\b(?:unless|doesn't (?:work|function))\b[^.]*", tally.text)
    unless = words_in(f"(?:{DAMAGE_TYPE}|critical)", spared[0] if spared else "")
    return (Modifier("fortitude", only=abilities_in(found[1]), amount=found[2], unless=unless),)


def _evasion(found: re.Match[str], _: Tally) -> tuple[Element, ...]:
    able = "incapacitated" in found[0].lower()
    return (Modifier("evasion", only=abilities_in(found[1]), when="able" if able else None),)


def _soak(found: re.Match[str], _: Tally) -> tuple[Element, ...]:
    kinds = words_in(DAMAGE_TYPE, found["kinds"] or found["types"] or "")
    return (DamageRule("resist" if kinds else "reduce", kinds, found["by"]),)


def _unseen(*_: object) -> tuple[Element, ...]:
    unseen = fifth_edition().conditions["invisible"].elements  # which know who sees it all the same
    return tuple(
        element for element in unseen if isinstance(element, Edge) and "initiative" not in element.on
    )


_STANDING: list[tuple[Lazy, Callable[[re.Match[str], Tally], tuple[Element, ...]]]] = [
    (
        _MAGIC_RESISTANCE,
        lambda found, _: (Modifier("advantage", ("save",), abilities_in(found[1]), "magical"),),
    ),
    (_QUICK, lambda *_: (Modifier("advantage", ("initiative",)),)),
    (
        _MAGIC_WEAPONS,
        lambda found, _: (Modifier("quality", only=words_in("(?:magical|silvered|adamantine)", found[1])),),
    ),
    (_REGENERATES, _regeneration),
    (_FORTITUDE, _fortitude),
    (_EVASION, _evasion),
    (
        _BLURRED,
        lambda found, _: (Modifier("disadvantage", ("attacked",), when="able" if found[1] else None),),
    ),
    (_INVISIBLE, _unseen),
    (_SOAKS, _soak),
    (_THRESHOLD, lambda found, _: (DamageRule("threshold", amount=found[1] or found[2]),)),
    (_CRITICAL_RANGE, lambda found, _: (Degree(("attack",), critical_range=int(found[1])),)),
    (_NO_HEALING, lambda *_: (Modifier("no_healing"), Modifier("no_temp_hp"))),
]
