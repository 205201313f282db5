"""A creature's name, out of the heading that it stands in."""

import re

from tracker.importers.statblock.prose import one_line, pattern

_BLOCK = r"(?:(?:5e|d&d(?: 5e)?|combat|creature|monster|npc|game|full|quick|base|basic|core) )?"
_BLOCK += r"(?:stat[ -]?blocks?|stats|statistics)"
_RATING = r"(?:cr|challenge(?: rating)?):? ?~?[\d½¼⅛][\d/.]{0,4}"
_BESIDE = pattern(
    rf" ?[(\[](?:{_RATING}[^()\[\]]{{0,40}}|{_BLOCK}|[x×] ?\d{{1,3}}|\d{{1,3}} ?[x×])[)\]]"
    rf"|(?: -| ?[—|,:·]) ?{_RATING}.*| {_RATING}$| [x×]\d{{1,3}}$"
    rf"|^{_BLOCK}(?: ?[:—]| -| for) ?|(?:'s| -| ?[—:])? {_BLOCK}$|^(?:name|title|monster|creature|npc): ?"
    r"|^\d{1,2}[.)] |^0\d{1,3} | ?\{#[\w-]{1,60}\}"
)
_ORNAMENT = re.compile(r"^[^\w(\"'\[]+|[ :—-]+$")
_GENERIC = pattern(
    rf"(?:{_BLOCK}|(?:main|basic|general|core|quick|key) (?:info(?:rmation)?|details|reference|facts)"
    r"|\w+ info(?:rmation)?|examples?"
    r"|info(?:box|rmation)?|overview|summary|details|description|appearance|lore|background|history|notes"
    r"|personality|combat(?: \w+)?|mechanics|attributes|abilit(?:ies|y scores)|defen[cs]es?|vitals|basics"
    r"|profile|(?:character )?sheet|(?:monster |creature )?traits|actions|tactics)"
    r"(?: ?\(.*\)| (?:and|&) [\w ]+)?:?"
)


def creature_name(heading: str) -> str:
    """Without its challenge rating, its number in the encounter or the words "stat block"."""
    words = _ORNAMENT.sub("", one_line(heading[:400]))
    return words if _GENERIC.fullmatch(words) else _ORNAMENT.sub("", _BESIDE.sub("", words)) or words


def without_shouting(name: str) -> str:
    """A name in capitals, as "Plague of Rats"."""
    if not name.isupper():
        return name
    return re.sub(r"(?<= )(?:Of|The|And|In)\b|(?<=\w)'S\b", lambda found: found[0].lower(), name.title())


def is_generic(heading: str) -> bool:
    """Whether a heading, such as "Stat Block", could stand in any creature's note."""
    name = creature_name(heading)
    return not name or bool(_GENERIC.fullmatch(name))
