"""The damage and the save of an action that gives them as fields."""

import re

from tracker.importers.sources.keys import label, labels, said
from tracker.importers.statblock.prose import ABILITY, CONDITION, DAMAGE_TYPE, DICE, pattern, words_in
from tracker.importers.values import (
    ABILITY_NAMES,
    Table,
    as_dice,
    as_list,
    as_number,
    as_table,
    as_text,
    is_given,
    texts_in,
)

DAMAGE = pattern(
    rf"(extra|additional|bonus|secondary|second|plus|save|{DAMAGE_TYPE}|)(?:attack|base|hit|primary)?(?:damage|dmg)"
    r"(?:dice|die|roll|rolls|formula|expr(?:ession)?|parts|s)?(?:primary)?(\d?|secondary|extra)"
)
_SAVE = pattern(r"(?:save|savingthrow|dc)(?:dc|value|ability|type|stat|attribute|effect)?|on(?:save|success)")
_OUTCOME = pattern(r"(?:applies|inflicts?|apply)?(?:conditions?|status)\w*|(?:on)?fail\w*")
_COUNTS = labels("count dicecount number num numdice dice n quantity")
_SIDES = labels("sides dicesides diesides die dicevalue dicetype dietype diesize dicesize faces size")
_ADDED = labels("bonus modifier mod damagebonus flat plus constant")
_HALF = pattern(r"\bhal(?:f|ves)")
_DICE = pattern(DICE)


def labelled(value: object) -> Table:
    return {label(key): own for key, own in as_table(value).items() if is_given(own)}


def dice_of(value: object, added: object = None) -> str:
    """From "2d6 + 1", `{"dice": "2d6", "bonus": 1}` or `{"count": 2, "die": "d6", "modifier": 1}`."""
    table = labelled(value)
    count, sides = (
        next((text for key in keys if (text := as_text(table.get(key)).lstrip("dD")).isdecimal()), "")
        for keys in (_COUNTS, _SIDES)
    )
    inner = (dice_of(own) for own in table.values() if isinstance(own, dict))
    dice = (
        f"{count}d{sides}" if count and sides else as_dice(texts_in(value)) or next(filter(None, inner), "")
    )
    bonus = as_number(next((table[key] for key in _ADDED if key in table), added))
    return f"{dice}{bonus:+}" if bonus and re.fullmatch(r"\d+ ?d ?\d+", dice) else dice


def damage_of(fields: Table) -> str:
    """Such as "1d6+2 piercing damage plus 1d4 fire damage"."""
    parts = []
    for key, value in fields.items():
        if not (found := DAMAGE.fullmatch(key)) or found[1] == "save":
            continue
        first, number = found[1], found[2]
        if first == "bonus" and not _DICE.search(str(value)):
            continue
        keys = [f"{first}{word}type{number}" for word in ("damage", "dmg")]
        keys += [] if first else [f"damage{number}type", f"type{number}", "damagetypeprimary" * (not number)]
        kind = as_text([*map(fields.get, keys), first])
        added = (
            None
            if first or number
            else fields.get("damagebonus", fields.get("damagemodifier", fields.get("damagemod")))
        )
        parts += [(key, _part(part, kind, added)) for part in as_list(value)]
    # An average may stand beside the dice.
    rolled = any(_DICE.search(words) for _, words in parts)
    return " plus ".join(
        words
        for key, words in parts
        if words and not (rolled and key == "damage" and as_text(fields[key]).isdecimal())
    )


def _part(part: object, kind: str, added: object) -> str:
    """One roll of damage, from "1d6+2 fire" or `{"dice": "1d6", "bonus": 2, "type": "fire"}`."""
    words = re.sub(r"^(\d+) ?\+ ?(\d+d\d+)", r"\2+\1", as_text(part))
    if table := labelled(part):
        kind = " ".join(words_in(DAMAGE_TYPE, " ".join(texts_in(part)))) or kind
        flat = (as_text(table[key]) for key in ("amount", "value", "average", "flat") if key in table)
        words = dice_of(part, added) or next(flat, "")
    elif bonus := as_number(added):
        words = re.sub(r"^(\d+d\d+)(?![\d ]*[+-])", rf"\g<1>{bonus:+}", words)
    if not re.match(r"\(?\d", words):
        return ""
    if "damage" in words.lower() or words_in(DAMAGE_TYPE, words):
        return re.sub(rf"(?i)\b({DAMAGE_TYPE})\.?$", r"\1 damage", words).rstrip(".")
    return " ".join((words, *words_in(DAMAGE_TYPE, kind)[:1], "damage"))


def save_of(fields: Table, text: str) -> str:
    """Such as "DC 13 Dexterity saving throw", if the fields give both."""
    given = {key: value for key, value in fields.items() if _SAVE.fullmatch(key)}
    lines = [_DICE.sub("", line) for line in said(given)]
    numbers = (
        re.search(r"\b[12]?\d\b(?!d)", line)
        for line in sorted(lines, key=lambda own: "dc" not in own.lower())
    )
    dc = next(filter(None, numbers), None)
    words = " ".join((*lines, as_text(fields.get("ability")) * bool(given)))
    named = words_in(ABILITY, words) or re.findall(rf"({ABILITY}) sav", text.lower())
    ability = next((name for name in ABILITY_NAMES if named and name[:3] == named[0][:3]), "")
    return f"DC {dc[0]} {ability.title()} saving throw" if dc and int(dc[0]) and ability else ""


def save_sentence(fields: Table, save: str, text: str, damage: str = "") -> str:
    """The save, with its own damage or the one given, and the one condition that it wards off."""
    own = [
        labelled(value) for key, value in fields.items() if _SAVE.fullmatch(key) or _OUTCOME.fullmatch(key)
    ]
    own += [
        labelled(item)
        for table in own
        for key in table
        if _OUTCOME.fullmatch(key)
        for item in as_list(table[key])
    ]
    flat = {key.removeprefix("save"): value for key, value in fields.items() if key.startswith("saved")}
    damage = damage or next(
        (words for table in (*own, flat) if (words := damage_of(table)) and _DICE.search(words)), ""
    )
    told = " ".join(
        said({key: fields[key] for key in fields if _SAVE.fullmatch(key) or _OUTCOME.fullmatch(key)})
    )
    conditions = words_in(CONDITION, told.replace("_", " "))
    condition = conditions[0] if len(conditions) == 1 and conditions[0] not in text.lower() else ""
    lasts = next(filter(None, (_duration(table) for table in (fields, *own))), "")
    if condition and (found := re.search(rf"(?i){condition} ((?:for|until) [\w ']+)", told)):
        lasts = lasts or f" {found[1]}"
    if not damage:
        return (
            f"The target must succeed on a {save} or be {condition}{lasts}."
            if condition
            else f"The target makes a {save}."
        )
    halves = _HALF.search(" ".join((text, *said(fields))))
    half = ", or half as much damage on a successful one" if halves else ""
    also = f" On a failed save, the target is also {condition}{lasts}." if condition else ""
    return f"The target must make a {save}, taking {damage} on a failed save{half}.{also}"


def _duration(table: Table) -> str:
    key = next((key for key in table if "duration" in key), "")
    lasts = as_text(table.get(key)).replace("_", " ")
    lasts = f"{lasts} {'minutes' if 'minute' in key else 'rounds'}" if lasts.isdecimal() else lasts
    return f"{' for' * lasts[:1].isdigit()} {lasts}".rstrip()
