"""A creature's name, out of the heading that it stands in."""

import re
from collections import Counter

from tracker.importers.statblock.prose import SIZE, one_line, pattern

_BLOCK = r"(?:(?:5e|d&d(?: 5e)?|combat|creature|monster|npc|game|full|quick|base|basic|core) )?"
_BLOCK += r"(?:stat[ -]?blocks?|stats|statistics)"
_RATING = r"(?:cr|challenge(?: rating)?):? ?~?[\d½¼⅛][\d/.]{0,4}"
_BESIDE = pattern(
    rf" ?[(\[](?:{_RATING}[^()\[\]]{{0,40}}|{_BLOCK}|[x×] ?\d{{1,3}}|\d{{1,3}} ?[x×])[)\]]"
    rf"|(?: -| ?[—|,:·]) ?{_RATING}(?:[^()]*(?=\)$)|.*)| {_RATING}$| [x×] ?\d{{1,3}}$"
    rf"|^{_BLOCK}(?: ?[:—]| -| for) ?|(?:'s| -| ?[—:])? {_BLOCK}$|^(?:name|title|monster|creature|npc): ?"
    r"|^\d{1,2}[.)] |^0\d{1,3} | ?\{#[\w-]{1,60}\}"
)
_ORNAMENT = re.compile(r"^[^\w(\"'\[]+|[ :—-]+$")
# A heading made only of these words could stand in any creature's note.
_GENERIC_WORD = pattern(
    r"stat(?:s|istics|blocks?)?|blocks?|numbers|profile|sheet|info(?:box|rmation)?|main|basics?|general|core"
    r"|quick|key|full|base|compact|condensed|version|details|reference|facts|examples?|overview|summary|data"
    r"|description|appearance|lore|background|history|notes|personality|combat|battle|mechanic"
    r"(?:s|al)|vitals?"
    r"|attributes|abilit(?:y|ies)|scores|defen[cs]es?|offen[cs]e|traits|actions|tactics|character"
    r"|monsters?|npcs?|creatures?|enemies|foes|combatants"
    r"|game(?:play)?|rules|play|in|and|&|if|needed|for|the|dnd|d&d|5e|2014|2024|other|name|insert"
    r"|type|at|a|glance|dm|gm"
    r"|current|snapshot|official|final|updated|revised|suggested|custom|homebrew"
)
_NOT_ALONE = {"monster", "creature", "npc", "character", "example", "the", "other", "key", "general", "a"}
_PLACEHOLDER = pattern(rf"\(?{_RATING}\)?$|https?:|=this\.|<%|\w+ info(?:rmation)?$")
_HOW_MANY = pattern(
    r"^(?:\d{1,2} ?[x×]? (?=\D)|(?:mini-?|final )?(?:boss|bbeg|enemy|villain|minions?): )"
    r"| \(\d\d?(?:-\d\d?)?\)$"
    r"| \((?:mini-?|final )?boss\)$| [-—] (?:mini-?|final )?boss$"
    rf"|(?<=\w) {SIZE} [a-z]+(?: \([^()]*\))?, [a-z ]*(?:good|evil|neutral|unaligned|alignment)$"
)
_OF_FIGURES = pattern(r"\b(?:stat|mechanic|combat|encounter|numer|design|rules|block)")
_SUBJECT = re.compile(r"\bThe ([a-z][a-z-]+?)(?:'s| (?:can|has|makes|is|knows|magically|uses|regains))\b")


def creature_name(heading: str) -> str:
    """Without its challenge rating, its number in the encounter or the words "stat block"."""
    words = _ORNAMENT.sub("", one_line(heading[:400]))
    return words if _is_only_generic(words) else _ORNAMENT.sub("", _BESIDE.sub("", words)) or words


def without_shouting(name: str) -> str:
    """A name in capitals, as "Plague of Rats"."""
    if not name.isupper() or re.fullmatch(r"\S*\d\S*", name):
        return name
    return re.sub(r"(?<= )(?:Of|The|And|In)\b|(?<=\w)'S\b", lambda found: found[0].lower(), name.title())


def is_generic(heading: str) -> bool:
    """Whether a heading, such as "Stat Block", could stand in any creature's note."""
    name = creature_name(heading)
    return not name or _is_only_generic(name) or bool(_PLACEHOLDER.match(name))


def _is_only_generic(name: str) -> bool:
    words = re.findall(r"[\w&]+", re.sub(r"(?<=\w) ?\(.*", "", name.lower()))
    return all(map(_GENERIC_WORD.fullmatch, words)) and not (len(words) == 1 and words[0] in _NOT_ALONE)


def better_name(heading: str, title: str, text: str) -> str:
    """The note's title, where the heading speaks of figures and the block's own words use only the title."""
    words, named = re.findall(r"\w{3,}", heading.lower()), re.findall(r"\w{4,}", title.lower())
    own = [word for word in words if not _GENERIC_WORD.fullmatch(word)]
    said = set(re.findall(r"\w+", text.lower()))
    of_figures = _OF_FIGURES.search(heading) and said.isdisjoint(own)
    return title if of_figures and said.intersection(named) and not is_generic(title) else heading


def without_count(heading: str) -> str:
    """An encounter's heading may say how many there are, and what part they play."""
    return _HOW_MANY.sub("", creature_name(heading)) or heading


def subject_of(text: str) -> str:
    """What a block's own sentences call the creature, if they agree."""
    subjects = Counter(_SUBJECT.findall(text))
    del subjects["target"], subjects["creature"]
    return next((word.title() for word, count in subjects.most_common(1) if count > 1), "")
