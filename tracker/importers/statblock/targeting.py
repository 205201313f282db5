"""Whom an action can reach: its range, its area and what it needs of its target."""

from typing import NamedTuple

from tracker.importers.statblock.prose import CONDITION, COUNT, FEET, SIZE, number, pattern, words_in

_REACH = pattern(rf"\b(?:reach|range)d? (\d{{1,4}}(?: ?(?:{FEET})? ?/ ?\d{{1,4}})?)")
_SHAPE = pattern(
    rf"(\d{{1,4}})[- ]?{FEET}(?:[- ]?(?:long|radius))?,? (?:\d{{1,3}}-?foot-?(?:wide|high|tall) )?"
    r"(cone|line|cube|sphere|emanation|cylinder|radius|cloud)"
)
_LONG_LINE = pattern(rf"\bline\b[a-z ]{{0,30}} (\d{{1,4}}) {FEET} long")
_WITHIN = pattern(rf"within (\d{{1,4}}) {FEET}")
_MANY = pattern(
    r"\b(?:each|every|any|all|one or more)\b(?! (?:of (?:its|which|the)|turn|time|equipment|curse))"
    r"(?:(?! the )[\w' -]){0,30}?\b(?:creatures?|humanoids?|enem(?:y|ies)|targets?|beasts?)\b"
)
_SEVERAL = pattern(rf"\b({COUNT}) (?:creatures|targets|bolts|humanoids)\b(?! (?:\w+ )?at a time)")
_NEEDS = pattern(
    rf"\b(?:one|each|an?) (?:{SIZE} or smaller )?(?:{CONDITION} (?:creature|target)"
    rf"|(?:willing |object held or )?(?:creature|target)\b[\w ,]{{0,50}}?(?<!not )(?<!n't )\b"
    rf"(?:{CONDITION}|it is grappling)"
    rf"(?:(?:,? or |, | by the \w+, ){CONDITION}){{0,3}})|\bcreatures grappled"
)
_SIZE = pattern(rf"\b(?:one|an?) ({SIZE} or smaller)")


class Targeting(NamedTuple):
    range: str
    area: bool
    targets: int
    choosy: bool  # its target must be grappled, prone or the like


def read_aim(words: str) -> Targeting:
    """From the words that come before an action's outcome."""
    area = bool(_MANY.search(words))
    shape, line, within = _SHAPE.search(words), _LONG_LINE.search(words), _WITHIN.findall(words)
    if reaches := _REACH.findall(words):
        parts = [" or ".join(f"{'/'.join(words_in('[0-9]+', each))} ft." for each in reaches[:2])]
    elif shape or line:
        kind = shape[2].lower().replace("cloud", "radius") if shape else "line"
        parts = [f"{shape[1] if shape else line and line[1]}-ft. {kind}"]
        parts[0] += f" within {within[0]} ft." if within and kind in ("sphere", "cylinder") else ""
        area = True
    elif area and len(within) > 1 and within[0] != within[-1]:
        parts = [f"{within[-1]}-ft. radius within {within[0]} ft."]
    else:
        parts = [f"{'within ' * area}{within[0]} ft."] if within else []
    if size := _SIZE.search(words):
        parts.append(size[1])
    if needs := _NEEDS.search(words):
        parts.append(f"{' or '.join(words_in(CONDITION, needs[0])) or 'grappled'} only")
    several = _SEVERAL.search(words)
    return Targeting(
        ", ".join(parts), area and not several, number(several[1]) if several else 1, bool(needs)
    )
