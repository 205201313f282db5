"""The top of a printed stat block: from the armor class down to the challenge rating."""

import re

from tracker.importers.statblock.block import StatBlock
from tracker.importers.statblock.prose import ABILITY, DICE, SIZE, pattern
from tracker.library.conversion import ABILITIES

_LABELS = {
    "armor class": "ac",
    "armour class": "ac",
    "ac": "ac",
    "hit points": "hp",
    "hp": "hp",
    "initiative": "initiative",
    "speed": "speed",
    "saving throws": "saves",
    "saves": "saves",
    "skills": "skills",
    "damage vulnerabilities": "vulnerabilities",
    "damage vulnerability": "vulnerabilities",
    "vulnerabilities": "vulnerabilities",
    "damage resistances": "resistances",
    "damage resistance": "resistances",
    "resistances": "resistances",
    "condition immunities": "conditions",
    "condition immunity": "conditions",
    "damage immunities": "immunities",
    "damage immunity": "immunities",
    "immunities": "immunities",
    "senses": "senses",
    "challenge rating": "challenge",
    "challenge": "challenge",
    "cr": "challenge",
    "languages": "",
    "gear": "",
    "proficiency bonus": "",
}
# A label starts with a capital, unless it starts its line.
LABEL = re.compile(rf"(?:^|\b(?=[A-Z]))((?i:{'|'.join(_LABELS)}))\b[:.]?", re.MULTILINE | re.ASCII)
SIZE_LINE = pattern(
    rf"({SIZE}(?:(?: or |/| to ){SIZE}| or smaller| or larger)?),? ([a-z][^,(.]*(?:\([^)]*\))?)"
)
_TABLE = pattern(rf"\b(?:mod save|ability score|{ABILITY}(?! modifier))")
_SIGNED = r"[+-] ?\d{1,3}"
_NAMED_SCORE = pattern(rf"\b({ABILITY}):? (\d{{1,2}})\b(?: \(?({_SIGNED})\)?(?: ([+-]?\d{{1,2}})\b)?)?")
_HEADS = pattern(r"\b" + r"\W{1,3}".join(rf"({ABILITY})" for _ in ABILITIES))
_SCORE = re.compile(r"(?<![+\d(-])\b\d{1,2}\b")
_BONUS = pattern(rf"\b([a-z]+(?: of hand| handling)?):? ?({_SIGNED})")
# Small capitals come out of a PDF with a space too many or too few.
_ODD_ABILITY = pattern(r"\b(?:S tr|D ex|C on|I nt|W is|C ha)\b|\b(?:str|dex|con|int|wis|cha)(?=\d)")
_XP = pattern(r"(\d[\d,]{0,8}) ?XP|XP (\d[\d,]{0,8})")
_ASIDE = re.compile(r" ?\([^()]{0,200}\)")
_REST_OF_FORMULA = pattern(r" ?(?:[+*×]|x ?\d|- (?:your|the|its)\b|(?:x|plus|minus|times|per|for each)\b)")
_SEVERAL = pattern(r"(?:,|,? or) \d")
_FIGURE = re.compile(r"[+-]? ?\d{1,6}(?:,\d{3})?(?!\d| ?[dD] ?\d)")


def read_header(name: str, kind: str, header: str) -> StatBlock:
    """`kind` is the line with the size and type. Several labels may share a line of `header`."""
    pieces = LABEL.split(_ODD_ABILITY.sub(lambda found: found[0].replace(" ", "") + " ", header))
    fields: dict[str, str] = {}
    table = ""
    for label, words in zip(pieces[1::2], pieces[2::2], strict=True):
        key, value = _LABELS[label.lower()], " ".join(words.split())
        if key not in ("saves", "skills") and (found := _TABLE.search(value)):
            value, table = value[: found.start()].strip(), f"{table} {value[found.start() :]}"
        fields.setdefault(key, value)
    scores, saves = _scores(table)
    size = SIZE_LINE.match(kind)
    hit_dice = re.search(DICE, fields.get("hp", ""))
    challenge = re.match(r"\d{1,2}(?:[/.]\d{1,3})?", fields.get("challenge", ""))
    xp = _XP.search(fields.get("challenge", ""))
    return StatBlock(
        name=name,
        size=size[1] if size else "",
        type=size[2].strip() if size else "",
        ac=read_armour(fields.get("ac", "")),
        hp=read_hit_points(fields.get("hp", "")),
        hit_dice=hit_dice[0] if hit_dice else "",
        speed=fields.get("speed", ""),
        scores=scores,
        saves=saves | _bonuses(fields.get("saves", "")),
        skills=_bonuses(fields.get("skills", "")),
        initiative=_first_number(fields.get("initiative", "")),
        resistances=fields.get("resistances", ""),
        immunities=fields.get("immunities", ""),
        vulnerabilities=fields.get("vulnerabilities", ""),
        condition_immunities=fields.get("conditions", ""),
        senses=fields.get("senses", ""),
        challenge=challenge[0] if challenge else "",
        xp=int((xp[1] or xp[2]).replace(",", "")) if xp else None,
    )


def read_armour(words: str) -> int | str | None:
    """The figure of "12 (15 with mage armor)". A formula, such as "11 + the spell's level", stays words."""
    figure = _first_number(words)
    if figure is None or _REST_OF_FORMULA.match(_after_figure(words)):
        return words or None
    return figure


def read_hit_points(words: str) -> int | str | None:
    """Likewise, but dice alone are None, and a choice such as "20 (air) or 30 (land)" stays words."""
    dice = re.search(DICE, words)
    if not dice:
        return words if _SEVERAL.match(_after_figure(words)) else read_armour(words)
    if _first_number(words) is not None:
        return read_armour(words)
    before, after = words[: dice.start()], words[dice.end() :].removeprefix(")")
    return words if _REST_OF_FORMULA.search(before[-20:]) or _REST_OF_FORMULA.match(after) else None


def _after_figure(words: str) -> str:
    return _FIGURE.sub("", _ASIDE.sub("", words), count=1)


def _first_number(value: str) -> int | None:
    found = _FIGURE.match(value)
    return int(re.sub("[ ,]", "", found[0])) if found else None


def _bonuses(value: str) -> dict[str, int]:
    return {name.lower(): int(bonus.replace(" ", "")) for name, bonus in _BONUS.findall(value)}


def _scores(table: str) -> tuple[dict[str, int], dict[str, int]]:
    """The scores, and the saves that differ from their modifier, from a table in rows or columns."""
    if heads := _HEADS.search(table):
        values = _SCORE.findall(re.sub(r"(?<=[+-]) ", "", table[heads.end() :]))
        if len(values) < len(ABILITIES):
            return {}, {}
        return {head[:3].lower(): int(value) for head, value in zip(heads.groups(), values, strict=False)}, {}
    scores, saves = {}, {}
    for ability, score, modifier, save in _NAMED_SCORE.findall(table):
        key = ability[:3].lower()
        scores[key] = int(score)
        # A PDF can lose the minus of a save that only repeats the modifier.
        if save and modifier.replace(" ", "") not in (save, f"-{save}", f"+{save}"):
            saves[key] = int(save)
    return scores, saves
