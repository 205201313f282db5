"""Tidying copied text, and the patterns that every part of the reader shares."""

import re
import unicodedata
from difflib import get_close_matches
from functools import lru_cache

from tracker.dice import parse
from tracker.errors import Refused
from tracker.text import printable

ABILITY = r"(?:str(?:ength)?|dex(?:terity)?|con(?:stitution)?|int(?:elligence)?|wis(?:dom)?|cha(?:risma)?)\b"
DAMAGE_TYPE = (
    "(?:acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder)"
)
CONDITION = (
    "(?:blinded|charmed|deafened|frightened|grappled|incapacitated|invisible|paralyzed|petrified|poisoned"
    "|prone|restrained|stunned|unconscious)"
)
SIZE = "(?:tiny|small|medium|large|huge|gargantuan)"
DICE = r"\d{1,3} ?d ?\d{1,3}(?: ?[+-] ?(?:\d{1,3}d\d{1,3}|\d{1,5})){0,3}"
AMOUNT = rf"(?:\d{{1,5}} ?\( ?{DICE} ?\)|{DICE}(?: \(\d{{1,5}}\))?|\(?{DICE}\)|\d{{1,5}}(?: \(\d{{1,5}}\))?)"
_KIND = r"(?:melee|ranged?|weapon|spell|magic(?:al)?|attack)"
ATTACK_KIND = rf"{_KIND}(?:(?:,? or | and | ?/ ?| )(?:{_KIND}|roll|damage)){{0,6}}"  # "Melee Weapon Attack"
FEET = r"(?:ft\b\.?|feet|foot)"
NUMBERS = {
    **dict.fromkeys(("a", "an", "one", "once"), 1),
    **dict(
        zip(
            ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
            range(2, 11),
            strict=True,
        )
    ),
    "twice": 2,
    "thrice": 3,
}
COUNT = rf"(?:{'|'.join(NUMBERS)}|[1-9]\d?)\b"


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.ASCII)


_SPELLING = str.maketrans(
    {
        **dict.fromkeys("‐‑‒–−\x96", "-"),
        **dict.fromkeys("‘’ʼ\x92", "'"),
        **dict.fromkeys("“”", '"'),
        **dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff"),
        "⁄": "/",
    }
)
# A PDF gives one hyphen as three characters, and a soft hyphen for the dash of "5–6" or for a minus.
_HYPHEN = re.compile("-\xad-?|\xad-|(?<=[\\d (])\xad(?=[ \\d])")
_SOFT_BREAK = re.compile("\xad *\n?")
_SENTENCE_END = re.compile(
    r"[ \n](?:(?<=\n)|(?<=[.!?] )(?:(?<!\bft\. )(?=[A-Z])|(?=The |If |It |Each |Hit\b|Fail)))"
)
_DICE = pattern(DICE)


def tidy(text: str) -> str:
    """Plain letters, hyphens and single spaces, with the line breaks kept."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split()) if "  " in text else text.strip()
    if not text.isascii():
        # Some PDF viewers copy each space as a tab, a return and two spaces.
        text = unicodedata.normalize("NFKC", text.replace("\t\r \xa0", " ")).translate(_SPELLING)
        text = _SOFT_BREAK.sub("", _HYPHEN.sub("-", text.replace("\r\n", "\n")))
    return "\n".join(printable(" ".join(line.split())) for line in text.splitlines()).strip()


def one_line(text: str) -> str:
    return " ".join(tidy(text).split())


def sentences(text: str) -> list[str]:
    return [sentence for piece in _SENTENCE_END.split(text) if (sentence := piece.strip())]


def number(word: str) -> int:
    return NUMBERS.get(word.lower()) or int(word)


def dice_in(amount: str) -> str:
    """The dice of "7 (2d6)", or the number if there are none. Empty if they cannot be rolled."""
    found = _DICE.search(amount)
    try:
        return parse(found[0] if found else amount.partition(" ")[0]).text
    except Refused:
        return ""


def words_in(kind: str, text: str) -> tuple[str, ...]:
    """Each damage type or condition that the text names, once."""
    return tuple(dict.fromkeys(re.findall(rf"\b{kind}\b", text.lower())))


@lru_cache(maxsize=256)
def spelt_type(word: str) -> str:
    """The damage type that a word misspells by a letter, such as "nectrotic", or else the word."""
    if re.fullmatch(CONDITION, word) or word.startswith("poison"):
        return word
    close = get_close_matches(word.lower(), DAMAGE_TYPE[3:-1].split("|"), n=1, cutoff=0.85)
    return close[0] if close else word


def spelt_ability(word: str) -> str:
    """Likewise, for such as "Constituion"."""
    names = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
    return word if word.lower() in names else next(iter(get_close_matches(word.lower(), names, 1, 0.8)), word)


def abilities_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word[:3] for word in words_in(ABILITY, text)))
