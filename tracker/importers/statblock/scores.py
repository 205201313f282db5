"""The table of ability scores, wherever it stands in a header and whichever way it runs."""

import re
from itertools import pairwise
from typing import NamedTuple

from tracker.importers.statblock.prose import ABILITY, pattern

_SIGNED = r"[+-] ?\d{1,2}\b"
_GAP = r"[\s,;:|/·•=.]{0,6}+"
_CAPTION = r"(?:(?:score|mod(?:ifier)?|save|value)s?\b|saving throws?\b(?=:? [+-]\d))"
_CELL = rf"(?:(?:{_SIGNED}|\d{{1,2}}\b(?! ?ft)|[()\[\]]|-(?=\s)|—|{_CAPTION}){_GAP})"
_GROUP = rf"\b(?P<heads>(?:{ABILITY}{_GAP}){{1,6}}+)(?P<cells>{_CELL}{{1,80}}+)"
_GROUPS = pattern(_GROUP)
_TABLE = pattern(
    rf"(?:\b(?:abilit(?:y|ies)|stats|attributes|scores?|mod|save)\b{_GAP}){{0,12}}"
    rf"(?:{re.sub(r'[?]P<[a-z]+>', '?:', _GROUP)}){{1,12}}"
)
_ROW = pattern(rf"(?:{ABILITY}{_GAP}|{_CELL}|(?:abilit(?:y|ies)|stats?|attributes?)\b{_GAP}){{1,120}}+")
_HEAD = pattern(ABILITY)
_NUMBER = re.compile(r"([+-]?) ?(\d{1,2})")
_SAVES = pattern(r"\b(?:save|saving throw)s?\b")
_SAVES_BEFORE = pattern(r"(?:saving throws?|saves)\W{0,4}$")
# Small capitals come out of a PDF with a space too many or too few.
_ODD_ABILITY = pattern(r"\b(?:S tr|D ex|C on|I nt|W is|C ha)\b|\b(?:str|dex|con|int|wis|cha)(?=\d)")
# A column that a PDF gives as two scores, and then both their modifiers and saves.
_SPLIT_COLUMN = pattern(
    rf"\b({ABILITY} \d{{1,2}})\s+({ABILITY} \d{{1,2}})\s+(?:mod save\s+)?({_SIGNED} {_SIGNED})"
    rf" ({_SIGNED} {_SIGNED})"
)
# Six figures in the usual order, under one label.
_UNNAMED = pattern(
    r"(?m)(?:^(?:stats|abilities|ability scores|scores|attributes):? \[?|^\[| \[)"
    r"((?:\d\d?(?: ?\([+-]\d\d?\))?[,/ ]{1,3}){5}\d\d?\b)"
)
_TRAINED = pattern(r"(?<=\d) ?(?:\((?:prof[a-z.]*|p|trained)\)|[*✓✔●])")
_WITH_MODIFIER = re.compile(r"\d{1,2} ?\(?[+-]\d")
_FEWEST = 3  # abilities that make a table


class Scores(NamedTuple):
    scores: dict[str, int]
    saves: dict[str, int]  # those that differ from their modifier
    rest: str  # the header without the table


def is_score_row(line: str) -> bool:
    return bool(_ROW.fullmatch(_TRAINED.sub("", line)) or _UNNAMED.match(line))


def score_for(modifier: int) -> int:
    """For a block that prints only modifiers."""
    return max(1, 10 + 2 * modifier)


def read_scores(header: str) -> Scores:
    header = _ODD_ABILITY.sub(lambda found: found[0].replace(" ", "") + " ", header)
    header = _TRAINED.sub("", header)
    header = _UNNAMED.sub(r"\nStr Dex Con Int Wis Cha \1", header)
    header = _SPLIT_COLUMN.sub(r"\1 \3 \2 \4", header)
    scores: dict[str, int] = {}
    saves: dict[str, int] = {}

    def taken(table: re.Match[str]) -> str:
        listed = bool(_SAVES_BEFORE.search(header[max(table.start() - 20, 0) : table.start()]))
        groups = list(_GROUPS.finditer(table[0]))
        # "Saving Throws Str +7" may run straight into the table.
        while listed and groups and len(_HEAD.findall(groups[0]["heads"])) == 1:
            if not groups[0]["cells"].startswith(("+", "-")):
                break
            groups.pop(0)
        groups, end = _until_repeated(groups, len(table[0]))
        read = [_group(group["heads"], group["cells"]) for group in groups]
        found = {key: score for own, _ in read for key, score in own.items()}
        # A page break can cut a table into pieces, of which each still has its scores and modifiers.
        piece = all(_WITH_MODIFIER.match(group["cells"]) for group in groups)
        if (len(found) < _FEWEST and not piece) or found.keys() <= scores.keys():
            return table[0]
        scores.update(found | scores)
        saves.update({key: save for _, own in read for key, save in own.items()})
        last = groups[-1]["cells"]
        label = re.search(r"(?i)\bsaves\W*$", last)
        return (
            f"{table[0][: groups[0].start()] if listed else ''}\n{label[0] if label else ''}{table[0][end:]}"
        )

    rest = _TABLE.sub(taken, header)
    return Scores(scores, saves, rest)


def _until_repeated(groups: list[re.Match[str]], end: int) -> tuple[list[re.Match[str]], int]:
    """A table has each ability once. What names one again is a list of saves that follows it."""
    seen: set[str] = set()
    for at, group in enumerate(groups):
        keys = {head[:3].lower() for head in _HEAD.findall(group["heads"])}
        if keys <= seen:
            return groups[:at], group.start()
        seen |= keys
    return groups, end


def _group(heads: str, cells: str) -> tuple[dict[str, int], dict[str, int]]:
    """Some abilities in a row, and the figures that follow them."""
    keys = [head[:3].lower() for head in _HEAD.findall(heads)]
    numbers = _NUMBER.findall(re.sub(r"(?<!\()-(?=\s)", "", cells) if len(keys) > 1 else cells)
    if len(keys) == 1:
        return _one(keys[0], numbers)
    if len(numbers) >= 2 * len(keys) and not any(sign for sign, _ in numbers[: 2 * len(keys) : 2]):
        pairs = zip(numbers[::2], numbers[1::2], strict=False)
        if any(sign for (_, _), (sign, _) in list(pairs)[: len(keys) // 2 + 1]) or "(" in cells[:6]:
            numbers = numbers[::2]  # each with its modifier, which may lack its sign
    plain = [int(digits) for sign, digits in numbers if not sign and digits != "0"]
    if len(plain) < len(keys):
        if len(numbers) < len(keys) or plain:
            return {}, {}
        plain = [score_for(int(sign + digits)) for sign, digits in numbers]
    scores = dict(zip(keys, plain, strict=False))
    _, *labelled = _SAVES.split(cells)  # one label heads the row, or each cell has its own
    row = _NUMBER.findall(" ".join(labelled if len(labelled) == len(keys) else labelled[-1:]))
    signed = [number for number in numbers if number[0] or number[1] == "0"]
    row = signed[len(keys) :] if len(signed) == 2 * len(keys) and len(row) != len(keys) else row
    totals = zip(keys, (int(sign + digits) for sign, digits in row), strict=False)
    saves = {key: save for key, save in totals if save != scores[key] // 2 - 5}
    return scores, saves if len(row) == len(keys) else {}


def _one(key: str, numbers: list[tuple[str, str]]) -> tuple[dict[str, int], dict[str, int]]:
    if not numbers:
        return {}, {}
    if numbers[0][0]:  # the modifier comes first, or alone
        later = next((int(digits) for sign, digits in numbers[1:2] if not sign), None)
        return {key: later or score_for(int("".join(numbers[0])))}, {}
    if len(numbers) > 3 or (numbers[1:] and not numbers[1][0] and len(numbers) > 2):
        # A sheet works the score out in several columns, of which the last stands before its modifier.
        pairs = enumerate(pairwise(numbers))
        fits = [
            at
            for at, (own, after) in pairs
            if not own[0] and after[0] and int(own[1]) // 2 - 5 == int("".join(after))
        ]
        numbers = numbers[fits[-1] :] if fits else numbers
    score, modifier, save = [*("".join(number) for number in numbers), "", ""][:3]
    # A PDF can lose the minus of a save that only repeats the modifier.
    differs = save and modifier not in (save, f"-{save}", f"+{save}")
    return {key: int(score)}, {key: int(save)} if differs else {}
