"""Conditions, bonuses and defences out of a sentence that was not understood as a whole."""

import re

from tracker.importers.statblock.accounting import (
    INCLUDED,
    OF_AN_OBJECT,
    ON_ROLLS,
    armour_changes,
    conditions_given,
)
from tracker.importers.statblock.hindrances import TESTS, defence, edge, on_rolls, on_tests
from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.outcome import Effect, Outcome
from tracker.importers.statblock.phrases import DURATION, duration_in
from tracker.importers.statblock.prose import (
    AMOUNT,
    CONDITION,
    DAMAGE_TYPE,
    dice_in,
    number,
)
from tracker.model import action as a
from tracker.model.element import ALL_TESTS, Element, Modifier

_NEAR = 120  # characters
BREAK = Lazy(
    r"[;:]|,? (?:if|unless|when(?:ever)?|while|after|before|each time|every|for e(?:ach|very)|instead"
    r"|at the (?:start|end|beginning)|and must|or (?:takes? )?\d)\b"
)
_AGAINST = rf"(?:(?:the|all|being|non-?magical|damage|and|or|{DAMAGE_TYPE}|{CONDITION})\b,? ?)+"
_DEFENCE = Lazy(
    r"(?<!that )(?<!who )\b(?:ha(?:s|ve)|gain(?:s|ing)?|is|are|becomes?|and|grant(?:s|ing) \w+) (resistan"
    r"(?:t|ce)"
    r"|immun"
    r"(?:e|ity)|vulnerab(?:le|ility)) to"
    rf" ({_AGAINST}"
    r"(?:from non-?magical \w+)?)"
)
_SOMETIMES = Lazy(
    rf"(?P<against>{_AGAINST}(?:from non-?magical \w+ )?)\(?(?:only )?"
    r"(?P<when>(?:while|when|if|in|during|under|after|for|with)\b[^()]{1,150}"
    r"|(?<=\()(?!except|unless|not\b|but\b|from|against|by\b)[^()]{1,60})\)?"
)
_NOT_A_BOON = Lazy(
    r"\b(?:except|unless \w+ is (?:immun|resist)|other \w+ are|overcom|ignor|bypass|damage from (?!non)"
    r"|(?:that|who) [^,]{0,60}(?:resist|immun|vuln)"
    r"|if [\w' ]{1,40} (?:has|is) (?:resist|immun|vuln))"
)
_ESCAPE = Lazy(r"escaped?:? dc (\d\d?)")
_GIVEN = Lazy(
    r"(?:\b(?:is|are|be|being|becom\w+|fall\w*|turn\w*|knock\w+(?: it| them)?|lands?|(?:has|have"
    r"|gains?) the|and|or"
    r"|levels? of|rendered|remains|leaving \w+)|(?<=it)'s) (?:also |instead |\w+ly )?$|: $|^$"
    rf"|\b(?:is|are|be|becomes?) (?:{CONDITION}, ){{1,3}}$"
)
_ANOTHER = Lazy(
    r"creature|target|\ball(?:y|ies)\b|victim|attacker|enem|\bfoes?\b|humanoid|whoever|anyone|\bwho\b"
    r"|to hit|\bdc\b"
)
_BY_NAME = Lazy(
    r"(?:^|[,.] |and )the (?!\w* ?(?:target|creature|ally|victim|attacker))[\w-]+(?: [\w-]+)? "
    r"(?:can )?\w+ (?:an? )?$"
)
_EDGE = Lazy(rf"\b(?:has|gains?) ((?:dis)?advantage) ({TESTS})(?=[,.]| and)")
DICE_ON_TESTS = Lazy(
    rf"(?:(?P<verb>adds?|subtracts?|bonus) (?:an? )?(?P<dice>{AMOUNT}|d\d+)|(?P<amount>{AMOUNT}) "
    r"(?P<noun>bonus"
    r"|penalty)|rolls? (?:an? )?(?P<die>\d?d\d+) and (?P<then>add|subtract)s? (?:it|that number"
    rf"|the [\w ]{{1,15}}?))"
    r" (?:to|from|on) (?:(?:all|its|their|the|any|that) )?(?P<next>next |one |first )?"
    r"(?P<tests>(?:(?:attack(?: rolls?)?|ability checks?|sav(?:ing throws?|es?))(?:,? (?:and|or) "
    r"|, )?){1,3}|roll\b)"
    r"(?![\w ]*(?:str|dex|con|int|wis|cha)\w* sav)"
)
_LEVELS = Lazy(r"\b(two|three|[2-6]) levels of $")
_IN_A_GRAPPLE = Lazy(r"until th\w+ grapple ends|while grappled")
_A_TEST = Lazy(r"\b(att(?=ack)|che(?=ck)|sav)")
_FOR_ONE_ATTACK = Lazy(r"against (?:that|the|one|an?) (?:\w+ )?attack")
_MOST_CONDITIONS = 8


def before(found: re.Match[str]) -> str:
    return found.string[max(found.start() - _NEAR, 0) : found.start()]


def is_its_own(lead: str) -> bool:
    """Whether what follows these words is the monster's: it is named, or nobody else has been."""
    return bool(_BY_NAME.search(lead[-_NEAR:])) or not _ANOTHER.search(lead)


def conditions_in(words: str, held: set[str]) -> list[Effect]:
    outcome = Outcome()
    for found in conditions_given(words)[:_MOST_CONDITIONS]:
        name = found[1].lower()
        if (
            name in held
            or (name == "exhaustion" and "number of" in before(found))
            or not _GIVEN.search(before(found))
        ):
            continue
        effect, stop = outcome.effect(name), BREAK.search(words, found.end())
        if timed := DURATION.search(words, found.end(), stop.start() if stop else len(words)):
            effect.lasts(**duration_in(timed))
        if name == "exhaustion" and (levels := _LEVELS.search(before(found))):
            effect.level = number(levels[1])
        if name == "grappled" and (escape := _ESCAPE.search(words)):
            effect.escape = int(escape[1])
        elif name != "grappled" and _IN_A_GRAPPLE.search(words):
            effect.during = "grappled"
    return outcome.effects


def dice_on_tests(found: re.Match[str], text: str, held: set[str]) -> list[Element]:
    words = found["dice"] or found["amount"] or found["die"]
    dice = dice_in(f"1{words}" if words[0] in "dD" else words)
    if "d" not in dice or dice in held or not dice.replace("d", "").isdigit():
        return []
    sign = "-" if (found["verb"] or found["noun"] or found["then"]).lower().startswith(("sub", "pen")) else ""
    # "The roll" is one of those that the passage has named, and the GM gives the die for each.
    one = found["tests"].lower() == "roll"
    named = (text[: text.find(found[0])] if one else found["tests"]).lower()
    scopes = tuple(scope for scope in ALL_TESTS if scope[:3] in _A_TEST.findall(named))
    once = bool(found["next"]) or (one and "while" not in found.string.lower())
    return [Modifier("bonus", scopes, amount=sign + dice, once=once)] if scopes else []


def boon_in(sentence: str, text: str, label: str, held: set[str]) -> Effect | None:
    """The bonuses and defences of one sentence of the `text`, as one effect."""
    counted = INCLUDED.search(text)  # in its armor class
    if OF_AN_OBJECT.search(sentence) or INCLUDED.search(sentence):
        return None
    changes = [change for change in armour_changes(sentence) if not counted and f"AC {change:+}" not in held]
    boons: list[Element] = [Modifier("defence", amount=str(change)) for change in changes[:1]]
    for amount, rolls in ON_ROLLS.findall(sentence):
        boons += on_rolls(amount, rolls) if f"{int(amount):+} on rolls" not in held else ()
    for word, against in [] if _NOT_A_BOON.search(sentence) else _DEFENCE.findall(sentence):
        modifier = defence(word, against)
        if (modifier.only or "damage" in against) and not held >= {modifier.kind, *modifier.only}:
            boons.append(modifier)
    for found in DICE_ON_TESTS.finditer(sentence):
        boons += dice_on_tests(found, text, held)
    if not boons:
        return None
    for word, tests in _EDGE.findall(sentence):
        boons += on_tests(edge(word), tests)
    effect = Effect(label, elements=boons)
    if timed := DURATION.search(re.split(r" (?:unless|if|when) ", sentence)[0]):
        effect.lasts(**duration_in(timed))
    elif _FOR_ONE_ATTACK.search(sentence):
        effect.lasts(until="start")
    return effect


def limited_defence(kind: str, words: str) -> a.AddEffect | None:
    """From a piece of a line of defences. None if it names nothing, or only some sources of it."""
    found = _SOMETIMES.fullmatch(words)
    modifier = defence(kind, found["against"]) if found else None
    if not (found and modifier and (modifier.only or "all" in found["against"].lower().split())):
        return None
    return a.AddEffect(found["when"].lower()[:60], elements=(modifier,), to="self")
