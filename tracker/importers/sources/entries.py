"""A trait or action that comes as fields, in a record or a table's row, as the prose of a book."""

import re
from collections import Counter
from functools import lru_cache

from tracker.files.schema import MAX_DEPTH
from tracker.importers.sources.fivetools_tags import prose
from tracker.importers.statblock import Passage
from tracker.importers.statblock.prose import ABILITY, CONDITION, DAMAGE_TYPE, DICE, pattern, words_in
from tracker.importers.statblock.shorthand import ATTACKS
from tracker.importers.values import ABILITY_NAMES, Table, as_list, as_number, as_table, as_text, passage


def labels(words: str) -> tuple[str, ...]:
    """The ways in which people spell one key, the likeliest first."""
    return tuple(words.split())


NAMES = labels("name title action attack weapon ability trait feature label")
TEXTS = labels("desc description text content entries effect details value notes special")
_TO_HIT = labels("attackbonus tohit tohitbonus hitbonus attackmodifier attackmod attackroll atkbonus hitmod")
_MAY_BE_TO_HIT = (*_TO_HIT, *labels("atk hitdc attack hit bonus"))
_OWN_GROUPS = labels("attack weapon roll mechanics hit")
_GROUP = pattern(rf"{'|'.join(_OWN_GROUPS)}|onhit|effects?|riders?")
_DAMAGE = pattern(
    r"(extra|additional|bonus|secondary|second|plus|)(?:damage|dmg)(?:dice|die|roll|formula|s)?(\d?)"
)
_SAVE = labels("save savingthrow savedc dc saveability savetype savestat dctype saveeffect onsave onsuccess")
_OUTCOMES = labels("condition conditions onfail onfailure failure status")
_LIMITS = labels("recharge usage uses usesperday perday frequency limit")
_DICE = pattern(DICE)
_FIGURE = re.compile(rf"\dd(?:10|12|20|\d)|dc\d+|{CONDITION}")
_DC = pattern(r"\bdc\W{0,3}\d")
_LONE_FIGURE = pattern(r"(?:\d{0,2}d20 ?)?([+-]? ?\d{1,2})(?: to hit)?")


@lru_cache(maxsize=1024)
def label(key: object) -> str:
    """A key or a heading, in lower case and with only its letters and digits."""
    return re.sub(r"[^a-z0-9]", "", str(key).lower())


def said(value: object, key: str = "", depth: int = 0) -> list[str]:
    """Every value with the words of its key, so that `{"save_dc": 13}` reads as "save dc 13"."""
    if isinstance(value, dict | list):
        pairs = value.items() if isinstance(value, dict) else ((key, item) for item in value)
        inner = ((f"{key} {own}" if own in ("value", "dice") else own, item) for own, item in pairs)
        return [line for own, item in inner if depth < MAX_DEPTH for line in said(item, own, depth + 1)]
    words = " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", str(key)[:60]).lower().split())
    text = as_text(value)
    if label(key) in _TO_HIT and (bonus := _bonus(text)):
        return [f"{bonus:+} to hit"]
    if value is True or text:
        return [text if label(key) in TEXTS else f"{words.removesuffix(' value')} {text}".strip()]
    return []


def read_entry(written: Table) -> Passage:
    """Figures in fields of their own are used only where the prose has none. None of them is dropped."""
    fields = {
        label(key): value for key, value in written.items() if value not in (None, "", [], {}, "-", "—")
    }
    for key in [key for key in fields if _GROUP.fullmatch(key)]:
        inner, *others = as_list(fields[key])
        if (
            isinstance(inner, dict)
            and not others
            and (key in _OWN_GROUPS or "damage" not in map(label, inner))
        ):
            fields.pop(key)
            fields = {label(own): value for own, value in inner.items()} | fields
    name = next((as_text(fields.pop(key)) for key in NAMES if key in fields), "")
    texts = [fields.pop(key) for key in TEXTS if key in fields and not isinstance(fields[key], dict)]
    text = "\n".join(dict.fromkeys(as_text(prose(own) if "{@" in str(own) else own, "\n") for own in texts))
    limits = [_limit(key, fields.pop(key)) for key in _LIMITS if key in fields]
    cost = as_number(fields.pop("cost", fields.pop("actioncost", None))) or 1
    bonus = next(
        (own for key in _MAY_BE_TO_HIT if (own := _bonus(as_text(fields.get(key)))) is not None), None
    )
    if isinstance(fields.get("hit"), str) and _DICE.search(fields["hit"]):
        fields.setdefault("damage", fields.pop("hit"))
    has_dice, damage = bool(_DICE.search(text)), _damage(fields)
    save = "" if _DC.search(text) else _save(fields, text)
    rider = _rider(fields, save, text)
    if bonus is not None and (damage or has_dice) and not ATTACKS.search(text) and (bonus or not has_dice):
        first = _DICE.search(damage)
        in_prose = has_dice and (not first or first[0].replace(" ", "") in text.replace(" ", ""))
        hit = f"{text} {rider}" if in_prose else f"{damage}. {rider} {text}"
        text = f"{_opening(fields, bonus)} Hit: {re.sub(r'(?i)^hit: ', '', ' '.join(hit.split()))}"
    elif save and damage and not has_dice:
        halves = re.search(r"(?i)\bhalf", " ".join((text, *said(fields))))
        outcome = (
            "on a failed save, or half as much damage on a successful one" if halves else "on a failed save"
        )
        text = f"Each target must make a {save}, taking {damage} {outcome}. {text}"
    elif save:
        text = f"{rider} {text}".strip()
    elif name.lower().startswith("multi") and not text:
        text = _routine(fields)
    return passage(
        name, " ".join((text, *_unsaid(fields, text))), *limits, f"Costs {cost} Actions" * (cost > 1)
    )


def _bonus(text: str) -> int | None:
    found = _LONE_FIGURE.fullmatch(text)
    return int(found[1].replace(" ", "")) if found else None


def _limit(key: str, value: object) -> str:
    text = " ".join(as_text(own) for own in value.values()) if isinstance(value, dict) else as_text(value)
    if isinstance(value, dict) and (figure := re.search(r"\b\d\b", text)):
        return (
            f"Recharge {figure[0]}"
            if "recharge" in f"{key} {text}".lower()
            else f"{figure[0]}/{_period(text)}"
        )
    if key != "recharge" and text.isdigit():
        return f"{text}/Day" if as_number(text) else ""
    return re.sub(r"^(?:D(\d)|(\d(?:\W{1,2}6|\+)?))$", lambda found: f"Recharge {found[1] or found[2]}", text)


def _period(text: str) -> str:
    return next(
        (period for period in ("Short Rest", "Turn", "Round") if period[:4].lower() in text.lower()), "Day"
    )


def _opening(fields: Table, bonus: int) -> str:
    kind = as_text([fields.get(key) for key in ("type", "attacktype", "kind")]).lower()
    reach, far = (as_text(fields.get(key)) for key in ("reach", "range"))
    ranged = (
        "range" in kind or "/" in far or (not reach and "melee" not in kind and (as_number(far) or 0) > 20)
    )
    feet = re.search(r"\d+(?:/\d+)?", far if ranged else reach or far)
    distance = f", {'range' if ranged else 'reach'} {feet[0]} ft." if feet else "."
    means = "Spell" if "spell" in kind else "Weapon"
    return f"{'Ranged' if ranged else 'Melee'} {means} Attack: {bonus:+} to hit{distance}"


def _damage(fields: Table) -> str:
    parts = []
    for key, value in fields.items():
        if not (found := _DAMAGE.fullmatch(key)) or (found[1] == "bonus" and not _DICE.search(str(value))):
            continue
        first, number = found[1], found[2]
        keys = (
            f"{first}damagetype{number}",
            f"{first}dmgtype{number}",
            f"damage{number}type",
            f"type{number}",
        )
        kind = as_text([fields.get(own) for own in keys if not first or own.startswith(first)])
        extra = None if first or number else fields.get("damagebonus", fields.get("damagemodifier"))
        parts += [_part(part, kind, extra) for part in as_list(value)]
    return " plus ".join(filter(None, parts))


def _part(part: object, kind: str, extra: object) -> str:
    """One roll of damage, from "1d6+2 fire" or `{"dice": "1d6", "bonus": 2, "type": "fire"}`."""
    table = {label(key): value for key, value in as_table(part).items()}
    words = " ".join(said(part)) if table else as_text(part)
    if table:
        count, sides = (
            next((as_text(table[key]).lstrip("dD") for key in keys if key in table), "")
            for keys in (
                ("count", "dicecount", "number", "numdice"),
                ("sides", "die", "dicevalue", "dicetype"),
            )
        )
        dice = _DICE.search(f"{words} {count}d{sides}")
        flat = next((as_text(table[key]) for key in ("amount", "value", "average") if key in table), "")
        kind = " ".join(words_in(DAMAGE_TYPE, words)) or kind
        extra = next(
            (table[key] for key in ("bonus", "modifier", "mod", "damagebonus") if key in table), extra
        )
        words = dice[0] if dice else flat
    if not re.match(r"\(?\d", words):
        return ""
    if added := as_number(extra):
        words = re.sub(r"^(\d+d\d+)(?![\d ]*[+-])", rf"\g<1>{added:+}", words)
    if "damage" in words.lower() or words_in(DAMAGE_TYPE, words):
        return re.sub(rf"(?i)\b({DAMAGE_TYPE})\.?$", r"\1 damage", words).rstrip(".")
    return " ".join((words, *words_in(DAMAGE_TYPE, kind)[:1], "damage"))


def _save(fields: Table, text: str) -> str:
    """Such as "DC 13 Dexterity saving throw", if the fields give both."""
    words = " ".join(said({key: fields[key] for key in _SAVE if key in fields}))
    dc = re.search(r"\b[12]?\d\b(?!d)", _DICE.sub("", words))
    named = words_in(ABILITY, words) or re.findall(rf"({ABILITY}) sav", text.lower())
    ability = next((name for name in ABILITY_NAMES if named and name[:3] == named[0][:3]), "")
    return f"DC {dc[0]} {ability.title()} saving throw" if dc and ability else ""


def _rider(fields: Table, save: str, text: str) -> str:
    """The save, with the one condition that it wards off."""
    outcome = " ".join(said({key: fields[key] for key in (*_SAVE, *_OUTCOMES) if key in fields}))
    conditions = words_in(CONDITION, outcome)
    if not save or len(conditions) != 1 or conditions[0] in text.lower():
        return save and f"The target makes a {save}."
    lasts = as_text(fields.get("duration", as_table(fields.get("save")).get("duration")))
    lasts = f"{lasts} rounds" if lasts.isdigit() else lasts
    outcome = f"{conditions[0]}{' for' * lasts[:1].isdigit()} {lasts}"
    return f"The target must succeed on a {save} or be {outcome.strip()}."


def _routine(fields: Table) -> str:
    """From `{"attacks": ["Bite", "Claw", "Claw"]}`, a list with counts, or only a count."""
    counts: Counter[str] = Counter()
    for item in as_list(
        next((fields[key] for key in ("attacks", "actions", "sequence") if key in fields), None)
    ):
        own = {label(key): value for key, value in as_table(item).items()}
        name = next((as_text(own[key]) for key in (*NAMES, "actionname") if key in own), as_text(item))
        counts[name.replace("_", " ").title()] += as_number(own.get("count", own.get("times"))) or 1
    total = as_number(fields.get("count", fields.get("attacks")))
    made = " and ".join(f"{count} {name} attack{'s' * (count > 1)}" for name, count in counts.items())
    return f"It makes {total} attacks." if total and len(counts) < 2 else made and f"It makes {made}."


def _unsaid(fields: Table, text: str) -> list[str]:
    """The other fields whose figures the text lacks, so that the account of its figures finds them."""
    held = set(_FIGURE.findall(text.lower().replace(" ", "")))
    has_dice, has_dc = _DICE.search(text), _DC.search(text)
    unsaid = []
    for key, value in fields.items():
        if has_dice and (found := _DAMAGE.fullmatch(key)) and not (found[1] or found[2]):
            continue  # it repeats the prose, often wrongly
        for words in said(value, key):
            figures = _FIGURE.findall(words.lower().replace(" ", ""))
            lacks = any(own not in held and not (has_dc and own.startswith("dc")) for own in figures)
            if lacks or (ATTACKS.search(words) and not (has_dice or ATTACKS.search(text))):
                spelt = re.sub(r"(?<=save) ?dc|\bdc\b", " DC", words).strip(" .")
                unsaid.append(f"{spelt[0].upper()}{spelt[1:]}.")
    return unsaid
