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
    r"(?P<when>(?:while|when|if|in|during|under)\b[^()]{1,150})\)?"
)
_NOT_A_BOON = Lazy(
    r"\b(?:except|other \w+ are|overcom|ignor|bypass|damage from (?!non)|(?:that|who) [^,]{0,60}(?:resist"
    r"|immun|vuln)"
    r"|if [\w' ]{1,40} (?:has|is) (?:resist|immun"
    r"|vuln))"
)
_ESCAPE = Lazy(r"escaped?:? dc (\d\d?)")
_GIVEN = Lazy(
    r"\b(?:is|are|be|becomes?|falls?|turns?|knock\w+|lands?|has the|have the|gains? the|and|or|(?:one|1"
    r"|a) level of) (?:also )?$|: $"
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
    rf"(?:(?P<verb>adds?|subtracts?) (?:an? )?(?P<dice>{AMOUNT}|d\d+)|(?P<amount>{AMOUNT}) (?P<noun>bonus"
    rf"|penalty))"
    r" (?:to|from|on) (?:(?:all|its|their|the|any) )?(?P<next>next |one )?"
    r"(?P<tests>(?:(?:attack(?: rolls?)?|ability checks?|sav(?:ing throws?|es?))(?:,? (?:and|or) |, )?){1,3})"
    r"(?![\w ]*(?:str|dex|con|int|wis|cha)\w* sav)"
)
_IN_A_GRAPPLE = Lazy(r"until th\w+ grapple ends|while grappled")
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
        if name in held or not _GIVEN.search(before(found)):
            continue
        effect, stop = outcome.effect(name), BREAK.search(words, found.end())
        if timed := DURATION.search(words, found.end(), stop.start() if stop else len(words)):
            effect.lasts(**duration_in(timed))
        if name == "grappled" and (escape := _ESCAPE.search(words)):
            effect.escape = int(escape[1])
        elif name != "grappled" and _IN_A_GRAPPLE.search(words):
            effect.during = "grappled"
    return outcome.effects


def _on_tests(found: re.Match[str], held: set[str]) -> list[Element]:
    words = found["dice"] or found["amount"]
    dice = dice_in(f"1{words}" if words[0] in "dD" else words)
    if "d" not in dice or dice in held or not dice.replace("d", "").isdigit():
        return []
    sign = "-" if (found["verb"] or found["noun"]).lower().startswith(("sub", "pen")) else ""
    scopes = tuple(scope for scope in ALL_TESTS if scope[:3] in found["tests"].lower())
    return [Modifier("bonus", scopes, amount=sign + dice, once=bool(found["next"]))]


def boon_in(sentence: str, label: str, held: set[str], *, counted: bool) -> Effect | None:
    """Its bonuses and defences as one effect. `counted`: the stat block includes its bonus to armor class."""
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
        boons += _on_tests(found, held)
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
