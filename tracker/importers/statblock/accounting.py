"""Accounting for a block's text: which printed figures did not end up in the creature.

These patterns are simple on purpose, and share nothing with the parts of the reader that they check.
"""

import re
from collections.abc import Iterator
from textwrap import shorten

import msgspec

from tracker.importers.statblock.block import StatBlock
from tracker.importers.statblock.prose import CONDITION, DAMAGE_TYPE, one_line, pattern
from tracker.library.conversion import ABILITIES
from tracker.model.creature import Creature

_TO_HIT = pattern(
    r"([+-] ?\d{1,2}|\b\d{1,2})\)? to hit\b"
    r"|\b(?:attack(?: roll| bonus)?|to hit)\W{1,3}?([+-] ?\d{1,2})\b(?!d)"
)
_DC = pattern(r"\bdc[ :=]{0,3}\+?(\d{1,2})\b")
_DICE = pattern(r"\b(\d{1,3}) ?d ?(\d{1,3})\b(?: ?([+-]) ?(\d{1,4})\b(?! ?d ?\d))?")
# The creature holds only what these dice add to the usual ones.
_WITH_ADVANTAGE = pattern(r"or \d{1,3} \([\dd +]{3,12}\)(?= \w+ damage if the [\w ]{1,30} had advantage)")
_FLAT = pattern(rf"(?<![\w+-])(?<![+-] )(\d{{1,4}}) {DAMAGE_TYPE} damage")
_TYPED = pattern(rf"\d\)? ({DAMAGE_TYPE})\b")
_INFLICTED = pattern(
    rf"\b(?:be|becomes?|knocked|falls?|or|(?:target|it|and) (?:is|has the))(?: also)? ({CONDITION})\b"
)
_UNLESS = pattern(r"\b(?:if|while|that|unless|can't|isn't|not)\b[^,.]*$")
_HALF = pattern(r"\bhalf(?: as much| the| that)? damage\b|\bhalf (?:on|with) |\bfor half\b|\bhalves\b")
_SAVE_DC = pattern(r"\bdc (\d{1,2}) (str|dex|con|int|wis|cha)[a-z]* sav")
_LIMIT = pattern(r"\brecharges?\b|\b\d ?(?:/|per) ?(?:day|(?:short |long )?rest)")
_RECHARGE = pattern(r"\brecharge:? \d")
_SAVE = pattern(r"\b(?:succeeds? on|makes?|fails?) an? (?:\w+ ){1,2}sav(?:e|ing throw)\b(?! against)")
_DEFENCE = pattern(
    rf"\b(?:resistan(?:t|ces?)|immun(?:e|ity|ities)|vulnerab(?:le|ility|ilities))(?: to|:)? "
    rf"(?:all |non-?magical )?({DAMAGE_TYPE}|damage)"
    rf"|\b({DAMAGE_TYPE}) (?:resistance|immunity|vulnerability)"
)
_WORDS = ("text", "note", "range")  # fields that are shown and not run
_LIMITS = {"recharge", "uses", "legendary_resistance"}
_MOST_STRAYS = 5

NO_ACTIONS = "Actions: none were read"


def leaves(part: object) -> Iterator[tuple[str, object]]:
    """Every value in a creature or a part of one, with the name of its field."""
    pending: list[tuple[str, object]] = [("", msgspec.to_builtins(part))]
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict):
            pending += value.items()
            if value.get("save") and "dc" in value:
                yield "save", f"dc {value['dc']} {value['save']}"
        elif isinstance(value, list | tuple):
            pending += [(key, item) for item in value]
        elif value is not None:
            yield key, value


def printed_figures(text: str) -> list[str]:
    """Each to-hit, DC and roll of dice, spelt in one way."""
    text = _WITH_ADVANTAGE.sub("", text) if "dvantage" in text else text
    figures = [f"{int((old or new).replace(' ', '')):+} to hit" for old, new in _TO_HIT.findall(text)]
    figures += [f"DC {int(dc)}" for dc in _DC.findall(text)]
    figures += [
        f"{count}d{sides}{sign + flat if flat.strip('0') else ''}"
        for count, sides, sign, flat in _DICE.findall(text)
    ]
    return list(dict.fromkeys(figures))


def held_figures(parts: object) -> set[str]:
    """What these traits or actions run, spelt as `printed_figures` spells it, and their other values."""
    held: set[str] = set()
    for key, value in leaves(parts):
        if isinstance(value, bool):
            held |= {key} if value else set()
        elif isinstance(value, int):
            held |= {f"{value:+} to hit"} if key in ("bonus", "spell_attack") else set()
            held |= {f"DC {value}"} if key.endswith(("dc", "escape")) else set()
            held |= {"limit"} if key in _LIMITS and value else {str(value)}
        elif key == "note":  # an effect shows its escape DC, and the conditions that end with it
            held |= {*printed_figures(str(value)), *re.findall(r"also (\w+)", str(value))}
        elif key not in _WORDS:
            held |= {str(value).lower(), *printed_figures(str(value))}
    return held


def unaccounted(name: str, text: str, held: set[str], *, acts: bool) -> list[str]:
    """What a passage prints and is not among the figures `held`. `acts`: it is an action."""
    text = one_line(text)
    printed = printed_figures(text)
    if acts and not printed:
        printed += ["a save without a DC"] if _SAVE.search(text) and "save" not in held else []
    elif acts:
        # One DC may serve an escape and a save, of which only the first was read.
        printed += [f"dc {dc} {key.lower()}" for dc, key in _SAVE_DC.findall(text) if f"DC {dc}" in held]
        printed += [figure for figure in _FLAT.findall(text) if not _DICE.search(text)]
        printed += [kind.lower() for kind in _TYPED.findall(text)]
        printed += [
            found[1].lower()
            for found in _INFLICTED.finditer(text, max(text.find("Hit:"), 0))
            if not _UNLESS.search(text[max(found.start() - 60, 0) : found.start() + 3])
        ]
        printed += ["half"] if _HALF.search(text) and _DC.search(text) else []
        printed += ["a save without a DC"] if _SAVE.search(text) and not _DC.search(text) else []
    if (_LIMIT.search(name) or _RECHARGE.search(text)) and "limit" not in held:
        printed.append("its recharge or uses")
    lost = [figure for figure in dict.fromkeys(printed) if figure not in held]
    lost = [f"the {figure.upper()} save" if figure.startswith("dc") else figure for figure in lost]
    return [
        f"{figure} damage" if re.fullmatch(rf"half|\d+|{DAMAGE_TYPE}", figure) else figure for figure in lost
    ]


def defences_in(text: str, creature: Creature) -> list[str]:
    """The defences that some words give, and that the creature lacks."""
    if not (found := list(_DEFENCE.finditer(one_line(text)))):
        return []
    held = held_figures((creature.resist, creature.immune, creature.vulnerable, creature.elements))
    return [defence[0].lower() for defence in found if (defence[1] or defence[2]).lower() not in held]


def header_doubts(block: StatBlock, creature: Creature, *, inherits: bool) -> list[str]:
    """What the top of the block lacks, and figures in its text that belong to no trait or action."""
    doubts = list(block.doubts)
    if missing := [key.title() for key in ABILITIES if key not in creature.attributes]:
        which = "none were read" if len(missing) == len(ABILITIES) else f"{', '.join(missing)} not read"
        doubts.append(f"Ability scores: {which}, so those rolls are at +0")
    if odd := [
        f"{key} {bonus:+}" for key, bonus in block.saves.items() if key.strip()[:3].lower() not in ABILITIES
    ]:
        doubts.append(f"Saves: the tracker will not apply {', '.join(odd)}")
    if not (creature.actions or inherits):
        doubts.append(NO_ACTIONS)
    if not block.unread.strip():
        return doubts
    held = held_figures(creature)
    strays = []
    for line in one_line(block.unread.replace("\n", " ¶ ")).split("¶"):
        lost = [figure for figure in printed_figures(line) if figure not in held] + defences_in(
            line, creature
        )
        if lost:
            words = shorten(line[:200], 50, placeholder="…")
            strays.append(f'Not part of any action: {", ".join(lost[:6])} in "{words}"')
    more = len(strays) - _MOST_STRAYS
    return doubts + strays[:_MOST_STRAYS] + ([f"Not part of any action: {more} more lines"] * (more > 0))
