"""The lines of resistances, immunities and vulnerabilities."""

import re
from difflib import get_close_matches
from typing import Literal, NamedTuple

from tracker.importers.statblock.prose import CONDITION, DAMAGE_TYPE, one_line, pattern, spelt_type, words_in
from tracker.model.element import Modifier

_WORD = rf"(?:{DAMAGE_TYPE}|{CONDITION}|exhaustion)"
_OTHER_SPELLINGS = {
    "exhausted": "exhaustion",
    "paralysis": "paralyzed",
    "paralysed": "paralyzed",
    "charm": "charmed",
    "fear": "frightened",
    "petrification": "petrified",
    "blind": "blinded",
    "blindness": "blinded",
    "deaf": "deafened",
    "deafness": "deafened",
    "frighten": "frightened",
    "grapple": "grappled",
    "stun": "stunned",
    "electric": "lightning",
    "unconsciousness": "unconscious",
}
_SPELLINGS = pattern(rf"\b(?:{'|'.join(_OTHER_SPELLINGS)})\b")
_SHORTHAND = pattern(r"\b(?:[bps]/[bps]/[bps]|bps|physical|(?:^|(?<=[,;] ))weapon damage)\b")
_SLIPS = [
    (pattern(words), instead)
    for words, instead in {
        rf",? (?:or|&) (?={DAMAGE_TYPE})": " and ",
        r" \+ |\. (?=[a-z])": "; ",
        r"(?<=[a-z])- (?=[a-z])": "",
        r"\bform(?= non)": "from",
        r"\bmundane\b": "nonmagical",
        r"(?<=ing) \(?nm\b\)?": " from nonmagical attacks",
        r"(?<=magical source)\b": "s",
        r"(?:^|(?<=; ))(?:(?:damage|condition) )?(?:immunit|resistanc|vulnerabilit)\w+:? ": "",
    }.items()
]
_ANY_WEAPON = pattern(
    r"(?:^|(?<=[,;] ))non-?magical (?:weapons?|attacks|damage)(?: attacks| damage)?(?=[,;.]|$)"
)
_AND_CONDITION = pattern(r"poison \((?:both )?damage (?:and|&) condition\)|poison damage (?:and|&) condition")
_POISON = pattern(r"\bpoison(?= ?(?:[,;.]|and |$))")
_ALL = pattern(
    rf"(?:^|(?<=; ))all(?: damage(?: types)?)?"
    rf"(?:,? \(?(?:except|but)(?: for)? ((?:{DAMAGE_TYPE}(?:, )?(?: ?(?:and|or) )?)+)"
    r"(?: damage)?\)?)?(?=\.?(?:;|$))"
)
_NOTHING = pattern(r"n/a|[—⏤]")
# Brackets that only say where a defence comes from.
_ORIGIN = pattern(r" ?\((?:granted by|from (?:its|his|her|the)|thanks to|due to|racial|see )[^()]{0,80}\)")
_LIST = pattern(rf"(?:(?:{_WORD}|and|damage|none|conditions?)\b|[,&./ -])*")
_OF_MAGIC = pattern(r"from (?:(spells)|magic(?:al)? (?:weapons|attacks))\.?")
_OTHER_METALS = pattern(
    r"from non-?magical (?:attacks|weapons) (?:that (?:aren't|are not)|not made (?:with|of)) (.+)"
)
_QUALIFIES = pattern(r"\(|non|(?:from|by|while|when|if|that|except|but|only|unless|in|against|made|dealt)\b")
_WEAPON = r"(?:bludgeoning|piercing|slashing)"
_WEAPONS_LAST = pattern(rf"(?:{_WEAPON}(?:,? and |, |/)?){{1,3}}(?: damage)? ?$")
_MUNDANE_FIRST = pattern(
    rf"non-?magical ({_WEAPON}(?:(?:,? and |, |/)(?:non-?magical )?{_WEAPON}){{0,2}})(?: damage)?"
)
_MUNDANE = pattern(
    r"\(?(?:(?:from|by|that is|with) )?non[- ]?magic(?:al)?"
    r"(?:(?:,? (?:and |or )?|/)non-?(?:silver(?:ed)?|adamantine))?"
    r"(?: (?:weapon )?(?:attacks?|weapons?|sources))?"
    r"(?: (?:that (?:aren't|are not)|not made (?:with|of|w/)) ?(?:silver(?:ed)?|adamantine)"
    r"(?: or (?:silvered|adamantine))?"
    r"(?: weapons?)?)?\)?\.?$"
)


class Defences(NamedTuple):
    always: tuple[str, ...]
    modifiers: tuple[Modifier, ...]
    left: tuple[str, ...]


def read_defences(kind: Literal["resist", "immune", "vulnerable"], line: str) -> Defences:
    always: list[str] = []
    modifiers, left = [], []
    line = _SPELLINGS.sub(lambda found: _OTHER_SPELLINGS[found[0]], _ORIGIN.sub("", one_line(line)).lower())
    for slip, instead in _SLIPS if line.strip("; ") else ():
        line = slip.sub(instead, line)
    line = re.sub(r"[a-z]{6,}", lambda found: _spelt(found[0]), line)
    line = _ALL.sub(_all_but, _AND_CONDITION.sub("poison, poisoned", line))
    line = _SHORTHAND.sub("bludgeoning, piercing, and slashing", line)
    line = _ANY_WEAPON.sub("bludgeoning, piercing, and slashing from nonmagical attacks", line)
    line = _NOTHING.sub(
        "", re.sub("non magical|mundane", "nonmagical", line).replace("non-magic ", "nonmagical ")
    )
    line = _MUNDANE_FIRST.sub(
        lambda found: f"{re.sub('non-?magical ', '', found[1])} from nonmagical attacks", line
    )
    for group in line.split(";"):
        while group := group.strip(" ,"):
            listed = _LIST.match(group)
            head, proviso = group[: listed.end() if listed else 0], group[listed.end() if listed else 0 :]
            if not proviso:
                always += words_in(_WORD, head)
                break
            # A proviso is about the weapons' types before it, or else about the last word.
            weapons = _WEAPONS_LAST.search(head[-60:])
            at = len(head) - len(weapons[0]) if weapons else head.rfind(",") + 1
            if not _QUALIFIES.match(proviso) and not head[-1:].isalpha() and head.rstrip()[-1:] in ",/&":
                at = len(head)  # one more item, which is not known
            elif not weapons and not proviso.startswith("(") and head[at:].strip():
                at = 0
            always += words_in(_WORD, head[:at])
            more = re.search(rf", (?={_WORD})(?![^(]{{0,200}}\))", proviso)
            proviso, group = (proviso[: more.start()], proviso[more.end() :]) if more else (proviso, "")
            if (types := words_in(DAMAGE_TYPE, head[at:])) and _MUNDANE.match(proviso):
                metals = [quality for quality in ("silvered", "adamantine") if quality[:6] in proviso]
                modifiers.append(Modifier(kind, only=types, unless=("magical", *metals)))
            elif types and (other := _OTHER_METALS.fullmatch(proviso)):
                passes = [quality for quality in ("silvered", "adamantine") if quality[:6] in other[1]]
                modifiers.append(Modifier(kind, only=types, unless=("magical", *passes)))
                left.append(f"the exception for every weapon that is {other[1].rstrip('.')}")
            elif (types or kind == "resist") and (source := _OF_MAGIC.fullmatch(proviso)):
                modifiers.append(Modifier(kind, only=types, when="spell" if source[1] else "magical"))
            else:
                left.append((head[at:] + proviso).strip())
    known = (
        damage_type for damage_type in always if kind == "immune" or re.fullmatch(DAMAGE_TYPE, damage_type)
    )
    left += [word for word in always if kind != "immune" and not re.fullmatch(DAMAGE_TYPE, word)]
    return Defences(tuple(dict.fromkeys(known)), tuple(modifiers), tuple(left))


def as_conditions(line: str) -> str:
    """Among the conditions, "poison" is no damage."""
    return _POISON.sub("poisoned", line)


def _all_but(found: re.Match[str]) -> str:
    if found[0] == "all":  # which may as well be conditions
        return found[0]
    return ", ".join(kind for kind in re.findall(r"\w+", DAMAGE_TYPE) if kind not in (found[1] or ""))


def _spelt(word: str) -> str:
    """The damage type or condition that a word misspells by a letter, or else the word."""
    if re.fullmatch(_WORD, word := spelt_type(word)):
        return word
    return next(iter(get_close_matches(word, re.findall(r"\w+", _WORD), n=1, cutoff=0.83)), word)
