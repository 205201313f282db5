"""Amounts and DAMAGE: `1d8+3 slashing + 2d6 fire magical`."""

import re

from msgspec.structs import replace

from tracker.dice import parse
from tracker.errors import Refused
from tracker.grammar.prefixes import choose, matches
from tracker.grammar.words import Words
from tracker.model.action import SPLASH, DamagePart
from tracker.model.element import QUALITIES, Quality
from tracker.model.ruleset import RuleSet

MAX_PARTS = 20

Harmful = tuple[tuple[DamagePart, ...], tuple[Quality, ...]]

_AMOUNT = re.compile(r"[+-]?(?:[0-9]|d[0-9%])")


def is_amount(word: str) -> bool:
    return bool(_AMOUNT.match(word))


def take_amount(words: Words, what: str = "an amount") -> str:
    """A number or dice, with any signed numbers straight after it."""
    text = words.take_raw() if words.peek() in ("+", "-") and is_amount(words.peek(1)) else ""
    if not is_amount(words.peek()):
        raise words.missing(what)
    text += words.take_raw()
    while True:
        word = words.peek()
        if word in ("+", "-") and is_amount(words.peek(1)):
            text += words.take_raw() + words.take_raw()
        elif is_amount(word) and (word[0] in "+-" or text[-1] in "+-"):
            text += words.take_raw()
        else:
            return parse(text).text


def take_damage(words: Words, rules: RuleSet, *, mods_follow: bool = False) -> Harmful:
    """Where `mods_follow`, a `+2` after the type is a MOD unless another type comes after it."""
    parts: list[DamagePart] = []
    qualities: list[Quality] = []
    while True:
        amount = take_amount(words, "the damage")
        if not parse(amount).pools and parse(amount).flat < 0:
            raise Refused("Damage cannot be negative.")
        _take_qualities(words, qualities, ())
        persistent = bool(words.accept("persistent", "pers"))
        named = len(qualities)
        if SPLASH in rules.qualities and words.accept(SPLASH):
            qualities.append(SPLASH)
        parts.append(DamagePart(amount, words.maybe_pick(rules.damage_types) or "", persistent=persistent))
        if len(parts) > MAX_PARTS:
            raise Refused(f"Damage may have at most {MAX_PARTS} parts.")
        if words.peek() == "damage":
            words.take()
        _take_qualities(words, qualities, rules.qualities)
        if SPLASH in qualities[named:] and len(parts) > 1:
            parts[-1] = replace(parts[-1], doubles=False)
        word = words.peek()
        if word in ("+", "plus", "and", ",") and is_amount(words.peek(1)):
            words.take_raw()
        elif not (
            word.startswith("+")
            and is_amount(word)
            and (not mods_follow or matches(words.peek(1), rules.damage_types))
        ):
            return tuple(parts), tuple(dict.fromkeys(qualities))


def _take_qualities(words: Words, qualities: list[Quality], more: tuple[Quality, ...]) -> None:
    while quality := words.accept(*QUALITIES, *more) or (
        len(words.peek()) > 2 and words.maybe_pick(QUALITIES)
    ):
        qualities.append(quality)


def read_damage(rules: RuleSet, text: str) -> Harmful:
    words = Words(text)
    damage = take_damage(words, rules)
    if words.peek().isalpha() and not damage[0][-1].type:
        choose(words.peek(), rules.damage_types, "a damage type")
    words.finish()
    return damage


def write_damage(parts: tuple[DamagePart, ...], qualities: tuple[Quality, ...] = ()) -> str:
    splash = f" {SPLASH}" if SPLASH in qualities and not all(part.doubles for part in parts) else ""
    texts = (
        f"{part.dice}{' persistent' * part.persistent}{splash * (not part.doubles)} {part.type}".strip()
        for part in parts
    )
    qualities = tuple(quality for quality in qualities if not (splash and quality == SPLASH))
    return " ".join([" + ".join(texts), *qualities])
