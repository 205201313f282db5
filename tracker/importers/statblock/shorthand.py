"""Attacks as notes list them on one line: "Scimitar +4 (1d6+2 slashing), Shortbow (+4 to hit, 1d6+2)"."""

import re
from collections.abc import Iterator

from tracker.importers.statblock.block import Passage
from tracker.importers.statblock.prose import ABILITY, DAMAGE_TYPE, DICE, pattern

ATTACKS = pattern(
    rf"\d\)? to hit|(?:attack(?: roll| bonus)?|to hit)\W{{1,3}}[+-]\d|(?<![\w+])\+\d\d?\b(?![d/]| to [^h])"
    rf"(?:[^.+]|(?<=ft)\.){{0,40}}?(?<!extra )\b{DICE}"
)
"""Whether some words make an attack, in a book's wording or in shorthand."""

_NO_NAME = (
    rf"(?!(?i:(?:hit|miss|damage|dmg|reach|range|save|dc|on|if|the|to|with|plus|and|or|each|target|success"
    rf"|failure|effect|one|two|three|attack roll|(?:melee|ranged)\b[a-z ]{{0,20}}attack"
    rf"|{DAMAGE_TYPE}\b(?! [a-z]))\b"
    rf"|{ABILITY}))"
)
_LIMIT = r"(?: \((?i:recharge|\d ?/|[x×] ?\d|\d ?[x×])[^()]{0,30}\))?"
_ITEM = re.compile(
    rf"{_NO_NAME}(?P<name>[A-Za-z][A-Za-z'-]{{1,20}}(?: [A-Za-z'-]{{1,20}}){{0,3}}{_LIMIT})"
    r"(?:(?::|,| -| ?—)? (?=\(?(?:(?i:melee|ranged),? )?\+\d\d?\b(?!d))"
    r"|(?<=\))[:.]? |(?P<any>: | - | ?— ?| (?=\(?(?:DC ?\d|\d+d\d)|\(\d+[ -]?f)))"
)
_BREAK = re.compile(r"[()\[\]]|(?:[;,]|(?<!\bft)\.)? (?:or|and) |(?:[;,]|\.) |\n(?:- )?")
_BARE_BONUS = pattern(
    rf"^((?:melee |ranged )?\+\d\d?)(?:(?: to hit)?(?:[,;:/]| for| ->| -| ?—| ?→| (?=r(?:ange|each)))"
    rf" ?(?=.{{0,40}}{DICE})"
    rf"|(?: to hit)? (?={DICE}))"
)
_BRACKETED = re.compile(r"^((?:\+\d\d?(?: to hit)?,? )?)\(((?:[^()]|\([^()]*+\))*+)\)")


def pieces(text: str) -> Iterator[tuple[int, int]]:
    """Where each comma, stop or "or" outside brackets begins and ends."""
    depth = 0
    for found in _BREAK.finditer(text):
        if found[0] in "()[]":
            depth = max(depth + (1 if found[0] in "([" else -1), 0)
        elif not depth:
            yield found.span()


def listed_passages(text: str) -> list[Passage]:
    """Each named item, after one without a name for any words before the first."""
    found, name, start = [], "", 0
    for end, at in ((0, 0), *pieces(text)):
        item = _ITEM.match(text, at)
        if not item or at < start:
            continue
        rolls = ATTACKS.match(text[item.end() : item.end() + 80].lstrip("(")) or item["name"].endswith(")")
        if item["name"][0].isupper() or (rolls and not item["any"]):
            found.append(Passage(name, spelt_out(text[start:end])))
            name, start = item["name"][0].upper() + item["name"][1:], item.end()
    found.append(Passage(name, spelt_out(text[start:])))
    return [part for part in found if part.name or part.text]


def spelt_out(text: str) -> str:
    """Such as "+4 (1d6+2 slashing)" as "+4 to hit, 1d6+2 slashing"."""
    text = _BRACKETED.sub(r"\1\2", text.strip(" ,;"))
    return _BARE_BONUS.sub(r"\1 to hit, ", text)
