"""Sums that the creature's own figures settle, such as "1d8 + STR" or "DC 8 + PB + its Wisdom modifier"."""

import re

from tracker.importers.statblock.block import StatBlock
from tracker.importers.statblock.figures import challenge_of, proficiency_at
from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.prose import ABILITY, pattern
from tracker.model.base import MAX_TEXT
from tracker.rules.d20.stat_bonuses import score_modifier

_OWNER = r"(?:its|his|her|their|(?:the )?[\w-]+(?: [\w-]+)?['’]s) "
_PROFICIENCY = r"(?:pb|prof(?:iciency)?(?: bonus)?)\b"
_TERM = (
    rf"(?P<owner>{_OWNER})?(?:{_PROFICIENCY}|(?P<ability>{ABILITY})(?: mod(?:ifier)?\b"
    r"|(?<!\w{4})(?! (?:sav|check|score|dc\b|or\b|st\b))))"
)
_ANY_TERM = re.sub(r"\?P<\w+>", "?:", _TERM)
_ONE_TERM = Lazy(rf"{_TERM}|(?P<flat>\d+)")
_SUM = Lazy(
    rf"(?:(?P<dc>\bdc (?:= |of |equals? (?:to )?)?)(?P<base>\d\d?)|(?P<dice>\b\d\d?d\d\d?))"
    rf"(?P<terms>(?: ?(?:\+|plus) ?(?:{_ANY_TERM}|\d\d?\b(?! ?d))){{1,3}}+)(?! ?(?:\+|plus|[x×]|times|/))"
)
_TIMES = Lazy(rf"\ba number of times equal to (?P<terms>{_ANY_TERM})(?: \(min[^()]{{1,20}}\))?(?! ?\+| plus)")
_NAMES_A_FIGURE = pattern(r"(?:\+|plus|equal to) ?(?:[\w'’-]+ ){0,3}(?:pb|prof|str|dex|con|int|wis|cha)")
_ANOTHER = pattern(r"\b(?:target|creature|ally|victim)")


def worked_out(text: str, block: StatBlock) -> str:
    if len(text) > MAX_TEXT or not _NAMES_A_FIGURE.search(text):
        return text

    def summed(found: re.Match[str]) -> str:
        if not re.search("[a-oq-z]{2}|pb", found["terms"].lower().replace("plus", "")):
            return found[0]
        if (total := _total(found, block)) is None:
            return found[0]
        if found["dc"]:
            return f"DC {int(found['base']) + total}"
        return found["dice"] + (f" {'-' if total < 0 else '+'} {abs(total)}" if total else "")

    def counted(found: re.Match[str]) -> str:
        total = _total(found, block)
        return found[0] if total is None else f"{max(total, 1)} times"

    return _TIMES.regex.sub(counted, _SUM.regex.sub(summed, text))


def _total(found: re.Match[str], block: StatBlock) -> int | None:
    """None if a figure is not known, or may be another creature's."""
    scores = {key.strip()[:3].lower(): score for key, score in block.scores.items()}
    challenge, total = challenge_of(block.challenge), 0
    for term in _ONE_TERM.regex.finditer(found["terms"].replace("plus", "+")):
        if term["flat"]:
            total += int(term["flat"])
        elif term["owner"] and not _is_its_own(term["owner"].lower(), found, block.name.lower()):
            return None
        elif term["ability"] and (score := scores.get(term["ability"][:3].lower())):
            total += score_modifier(score)
        elif challenge and not term["ability"] and "your " not in found.string:  # or it is its master's
            total += proficiency_at(challenge)
        else:
            return None
    return total


def _is_its_own(owner: str, found: re.Match[str], name: str) -> bool:
    if owner.endswith(("'s ", "’s ")):
        return owner[:-3].split()[-1] in re.findall(r"[\w-]+", name)
    sentence = found.string[found.string.rfind(". ", 0, found.start()) + 1 : found.start()]
    return owner in ("his ", "her ") or not _ANOTHER.search(sentence)
