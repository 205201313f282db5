"""The top of a printed stat block: from the armor class down to the challenge rating."""

import re

from tracker.importers.statblock.block import StatBlock
from tracker.importers.statblock.figures import challenge_of, proficiency_at
from tracker.importers.statblock.prose import (
    ABILITY,
    CONDITION,
    DAMAGE_TYPE,
    DICE,
    SIZE,
    abilities_in,
    pattern,
)
from tracker.importers.statblock.scores import is_score_row, read_scores
from tracker.library.conversion import fifth_edition
from tracker.rules.d20.stat_bonuses import score_modifier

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
    "vulnerability": "vulnerabilities",
    "vulnerable": "vulnerabilities",
    "weaknesses": "vulnerabilities",
    "resistance": "resistances",
    "resistant": "resistances",
    "resists": "resistances",
    "resist": "resistances",
    "immunity": "immunities",
    "immune": "immunities",
    "saving throw": "saves",
    "saving throw proficiencies": "saves",
    "save proficiencies": "saves",
    "skill proficiencies": "skills",
    "weakness": "vulnerabilities",
    "movement": "speed",
    "init": "initiative",
    "hit dice": "hit dice",
    "senses": "senses",
    "passive perception": "passive",
    "challenge rating": "challenge",
    "challenge": "challenge",
    "cr": "challenge",
    "languages": "",
    "language": "",
    "gear": "",
    "proficiency bonus": "proficiency",
    "proficiency": "proficiency",
}
_ANY_LABEL = "|".join(sorted(_LABELS, key=len, reverse=True))
# A label starts with a capital, unless it starts its line.
LABEL = re.compile(
    rf"(?:^|\b(?=[A-Z]))((?i:{_ANY_LABEL}))\b"
    rf"(?: \((?:AC|HP|CR|\w{{1,12}}(?=\):))\))?(?: to\b)?(?: ?[:.=]| -(?= )| —)?",
    re.M | re.A,
)
_SKILL = r"[a-z]{3,13}(?: of hand| handling)?"
_NOTHING = r"(?:none\b|n/a|[-—⏤]|$)"
_DEFENCE = (
    rf"(?:{DAMAGE_TYPE}(?!-)|{CONDITION}|exhaust|charm|paraly|non-?magic|all\b|b/p|damage from|{_NOTHING})"
)
# What shows that a word is a label, and does not merely begin a sentence.
_FOLLOWS = {
    **dict.fromkeys(("ac", "hp", "hit dice", "challenge", "initiative", "passive"), r"[+~(-]?\d|$"),
    **dict.fromkeys(("resistances", "immunities", "vulnerabilities", "conditions"), _DEFENCE),
    **dict.fromkeys(
        ("saves", "skills"), rf"[a-z ]{{3,20}}:? ?\(?[+-] ?\d|[+-]\d|{_SKILL}(?:,| and|$)|{_NOTHING}"
    ),
    "speed": r"(?:\w+:? )?\d|$",
    "senses": rf"\w+ ?(?:vision|sight|sense)|passive|perception|{_NOTHING}",
    **dict.fromkeys(("", "proficiency"), r"[^.]*$"),
}
_VALUES = {key: pattern(rf" ?(?:{words})") for key, words in _FOLLOWS.items()}
SIZE_LINE = pattern(
    rf"({SIZE}(?:(?: or |/| to ){SIZE}| or smaller| or larger)?),? ([a-z][^,;(.]*(?:\([^)]*\))?)"
)
_ALIGNMENT = pattern(r" (?:(?:lawful|chaotic|neutral|true) (?:good|evil|neutral)|unaligned)\b.*")
_AMONG_SENSES = pattern(r"(?<!passive )perception [+-]\d+")
_BONUS = pattern(r"\b([a-z]+(?: of hand| handling)?)[:.]? ?\(?([+-] ?\d{1,3}|(?<=[a-z] )\d{1,2}(?=[,;]|$))")
_BESIDE_NAME = pattern(rf" \({ABILITY}\)|(?<=[a-z]) sav(?:e|ing throw)s?(?=:? ?[+-])")
_BONUS_FIRST = pattern(r"([+-]\d{1,2}) ([a-z]+(?: of hand| handling)?)")
_BROKEN_LABEL = re.compile(
    r"^(Armou?r|Hit|Saving|Damage|Condition|Magic|Legendary|Turn)\n(?=Class|Points|Throws|Resis"
    r"|Immun|Vulner)",
    re.M,
)
_BROKEN_OPENING = re.compile(
    r"\b(Melee|Ranged|Weapon|Spell|Attack)\n(?=(?:(?:Weapon |Spell )?Attack(?: Roll)?|Roll):)"
)
_LOOSE_MARK = re.compile(r"(?<=[a-z)]) (?=[.,](?: |$))", re.MULTILINE)
_SIGN_FIRST = re.compile(r"^([+-]\d{1,2}) (?:to )?init(?:iative)?$", re.MULTILINE | re.IGNORECASE)
_OTHER_LABELS = [
    (re.compile(rf"^(?:{words})(?=:? ~?\d{{1,4}}\b(?! \w+ \w))", re.MULTILINE), label)
    for words, label in (
        ("Armou?r|ArmorClass|Armor Class \\(AC\\)", "Armor Class"),
        (
            "Health|Hitpoints|Hit-Points|Max(?:imum)? (?:HP|Hit Points)|Hit Point Max(?:imum)?|HP Max",
            "Hit Points",
        ),
    )
]
_SKILL_LINE = pattern(rf"(?:{_SKILL}(?: \(\w{{3}}\))?:? ?[+-]\d\d?(?: expertise| proficient)?[,; ]*)+")
_SAVE_LINE = pattern(rf"(?:{ABILITY} sav(?:e|ing throw):? ?[+-]\d\d?[,; ]*)+")
_SPEED_LINE = pattern(r"(?:fly|swim|climb|burrow)(?: speed)?:? \d{2,3} ?(?:ft\.?|feet)(?:,? \(?hover\)?)?")
_DEFENCE_LAST = pattern(rf"({DAMAGE_TYPE}|{CONDITION}|exhaustion):? (immun\w+|resist\w*|vulnerab\w+)")
_RUN_TOGETHER = re.compile(
    r"^(?:Armou?r Class|Hit Points|Speed|Challenge|AC|HP|CR)(?=\d)"
    r"|^(?:Saving Throws|Skills|Languages)(?=[A-Z][a-z]|under|any|all|the|tele)"
    r"|^(?:(?:Damage |Condition )?(?:Resistances|Immunities|Vulnerabilities)|Senses)(?=[A-Za-z]{3})"
    r"|(?<=[a-z)]{2})[.:](?=[A-Z][a-z ]|[+]\d)|(?<=\d\))\.(?=[A-Z])",
    re.MULTILINE,
)
_DEFENCE_LINES = ("resistances", "immunities", "vulnerabilities", "conditions")
_XP = pattern(r"(?<![\d/])(\d{1,6}(?:[,.]\d{3})?) ?XP|XP:? (\d{1,6}(?:[,.]\d{3})?)")
_ASIDE = re.compile(r" ?\([^()]{0,200}\)")
_REST_OF_FORMULA = pattern(r" ?(?:[+*×]|x ?\d|- (?:your|the|its)\b|(?:x|plus|minus|times|per|for each)\b)")
_SPAN = pattern(r"(\d{1,6}) ?(?:-|to ) ?(\d{1,6})\b")
_SEVERAL = pattern(r"(?:,|,? or) \d")
_FIGURE = re.compile(r"[+-]? ?\d{1,6}(?:,\d{3})?(?!\d| ?[dD] ?\d)")


def spaced(text: str) -> str:
    """Mend what copying does to bold words: "Armor Class17", "Bite.Melee", a label on two lines."""
    text = _SIGN_FIRST.sub(r"Initiative \1", _BROKEN_LABEL.sub(r"\1 ", _LOOSE_MARK.sub("", text)))
    for words, label in _OTHER_LABELS:
        text = words.sub(label, text)
    return _RUN_TOGETHER.sub(r"\g<0> ", _BROKEN_OPENING.sub(r"\1 ", text))


def is_header_line(line: str) -> bool:
    """Whether it is a label with what suits that label, or a row of the table of scores."""
    if label := LABEL.match(line):
        return bool(_VALUES[_LABELS[label[1].lower()]].match(line, label.end()))
    return is_score_row(line)


def with_its_label(line: str) -> str:
    """A row such as "Stealth +4" or "Cold Immune", as a book's header would have it."""
    if _SKILL_LINE.fullmatch(line) and _bonuses(line).keys() & fifth_edition().skills.keys():
        return f"Skills {line}"
    if _SAVE_LINE.fullmatch(line):
        return f"Saves {line}"
    if _SPEED_LINE.fullmatch(line):
        return f"Speed {line[0].lower()}{line[1:]}"
    found = _DEFENCE_LAST.fullmatch(line)
    return f"{found[2].title()} {found[1]}" if found else line


def read_header(name: str, kind: str, header: str) -> StatBlock:
    """`kind` is the line with the size and type. Several labels may share a line of `header`."""
    scores, saves, rest = read_scores(header)
    pieces = LABEL.split(rest)
    fields: dict[str, str] = {}
    unread, again = [pieces[0]], []
    for label, words in zip(pieces[1::2], pieces[2::2], strict=True):
        key, value = _LABELS[label.lower()], " ".join(words.split()).strip(" ,;·•")
        if key in (*_DEFENCE_LINES, "saves", "skills"):
            fields[key] = "; ".join(filter(None, (fields.get(key), value)))
        elif key == "speed" and fields.get(key) and _SPEED_LINE.fullmatch(value):
            fields[key] += f", {value}"
        elif key == "passive":
            fields["senses"] = f"{fields.get('senses', '')}{_joint(rest, label)}{label} {value}".strip(" ,;")
        elif not fields.get(key) or (key == "challenge" and len(value) > len(fields[key])):
            fields[key] = value
        elif key in ("ac", "hp") and _first_number(value) not in (None, _first_number(fields[key])):
            again.append(f"{label}: it is given twice. {fields[key][:20]} is used, and not {value[:20]}")
        unread += [] if key in (*_DEFENCE_LINES, "hp", "hit dice") else [f"{label} {words}"]
    size = SIZE_LINE.match(kind)
    hit_dice = re.search(DICE, f"{fields.get('hp', '')} {fields.get('hit dice', '')}")
    challenge = re.match(r"\d{1,2}(?:[/.]\d{1,3})?", fields.get("challenge", "").lstrip("~( "))
    proficiency = proficiency_of(
        _first_number(fields.get("proficiency", "")), challenge[0] if challenge else ""
    )
    listed = {
        key: _bonuses(fields.get(key, "")) or trained(fields.get(key, ""), scores, proficiency)
        for key in ("saves", "skills")
    }
    xp = _XP.search(fields.get("challenge", ""))
    return StatBlock(
        name=name,
        size=size[1] if size else "",
        type=_ALIGNMENT.sub("", size[2]).strip() if size else "",
        ac=read_armour(fields.get("ac", "")),
        armours=fields.get("ac", ""),
        hp=read_hit_points(fields.get("hp", "")),
        hit_dice=hit_dice[0] if hit_dice else "",
        speed=fields.get("speed", ""),
        scores=scores,
        saves=saves | listed["saves"],
        skills=_bonuses(" ".join(_AMONG_SENSES.findall(fields.get("senses", "")))) | listed["skills"],
        initiative=_initiative(fields.get("initiative", "")),
        resistances=fields.get("resistances", ""),
        immunities=fields.get("immunities", ""),
        vulnerabilities=fields.get("vulnerabilities", ""),
        condition_immunities=fields.get("conditions", ""),
        senses=fields.get("senses", ""),
        challenge=challenge[0] if challenge else "",
        xp=int(re.sub("[,.]", "", xp[1] or xp[2])) if xp else None,
        unread="\n".join(unread),
        doubts=(
            *again,
            *(doubt for key in listed for doubt in unread_bonuses(key, fields.get(key, ""), listed[key])),
        ),
    )


def proficiency_of(stated: int | None, challenge: str) -> int | None:
    rating = challenge_of(challenge)
    return stated or (None if rating is None else proficiency_at(rating))


def trained(names: str, scores: dict[str, int], proficiency: int | None) -> dict[str, int]:
    """The bonuses of saves or skills that are only named. None, unless all of them can be worked out."""
    own = {key[:3].lower(): score for key, score in scores.items()}
    named = [
        name
        for part in re.split(r"[,;]| and ", names.lower().replace("_", " "))
        if (name := part.strip(" ."))
    ]
    keys = [
        name[:3] if re.fullmatch(ABILITY, name) else fifth_edition().skills.get(name, "") for name in named
    ]
    if not proficiency or not own.keys() >= set(keys):
        return {}
    return {name: score_modifier(own[key]) + proficiency for name, key in zip(named, keys, strict=True)}


def unread_bonuses(label: str, words: str, read: dict[str, int]) -> list[str]:
    """A doubt, if a line of saves or skills has more in it than was read."""
    figures = len(re.findall(r"\d+", _ASIDE.sub("", words) if read else words))
    named = len(abilities_in(_ASIDE.sub("", words))) if label == "saves" else 0
    if re.match(_NOTHING, words, re.IGNORECASE) or len(read) >= max(figures, named, 1):
        return []
    return [f'{label.title()}: {"not every" if read else "no"} bonus was read in "{words[:60]}"']


def read_armour(words: str) -> int | str | None:
    """The figure of "12 (15 with mage armor)". A formula, such as "11 + the spell's level", stays words."""
    figure = _first_number(words)
    if figure is None or _REST_OF_FORMULA.match(_after_figure(words)):
        return words or None
    return figure


def read_hit_points(words: str) -> int | str | None:
    """Likewise, but dice alone are None, and a choice such as "20 (air) or 30 (land)" stays words."""
    dice = re.search(DICE, words)
    if (span := _SPAN.match(words)) and int(span[1]) < int(span[2]):
        return words
    if not dice:
        return words if _SEVERAL.match(_after_figure(words)) else read_armour(words)
    if _first_number(words) is not None:
        return read_armour(words)
    before, after = words[: dice.start()], words[dice.end() :].removeprefix(")")
    if total := re.fullmatch(r" ?(?:\((\d{1,5})\)|= ?(\d{1,5}))", after):  # "3d8 (15)"
        return int(total[1] or total[2])
    return words if _REST_OF_FORMULA.search(before[-20:]) or _REST_OF_FORMULA.match(after) else None


def _initiative(words: str) -> int | None:
    """The bonus. A figure of 10 or more without a sign is the score, which is 10 more."""
    figure = _first_number(words)
    return figure - 10 if figure is not None and figure >= 10 and words[0].isdigit() else figure


def _after_figure(words: str) -> str:
    return _FIGURE.sub("", _ASIDE.sub("", words), count=1)


def _first_number(value: str) -> int | None:
    found = _FIGURE.match(value.lstrip("~!"))
    return int(re.sub("[ ,]", "", found[0])) if found else None


def _bonuses(value: str) -> dict[str, int]:
    value = _BESIDE_NAME.sub("", value)
    pairs = (
        [pair[::-1] for pair in _BONUS_FIRST.findall(value)] if value[:1] in "+-" else _BONUS.findall(value)
    )
    return {name.lower(): int(bonus.replace(" ", "")) for name, bonus in pairs}


def _joint(header: str, label: str) -> str:
    """The mark that was printed before a label in the middle of a line."""
    return "; " if re.search(rf";\s{label}", header) else ", "
