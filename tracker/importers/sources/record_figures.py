"""The header of a labelled record: hit dice, speeds, scores, bonuses and defences, in any shape."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tracker.importers.sources.entry_rolls import dice_of
from tracker.importers.sources.keys import is_entry
from tracker.importers.sources.record_fields import WAYS, Fields, by_label, figure_in, role_of, spaced_name
from tracker.importers.statblock import StatBlock
from tracker.importers.statblock.header import trained
from tracker.importers.statblock.prose import CONDITION, DAMAGE_TYPE, pattern
from tracker.importers.statblock.scores import read_scores, score_for
from tracker.importers.values import (
    ABILITY_NAMES,
    HIT_DIE,
    Table,
    as_hit_points,
    as_list,
    as_number,
    as_table,
    as_text,
    bonuses,
    figures,
    named_lines,
    skills_among,
    texts_in,
)
from tracker.library.conversion import fifth_edition
from tracker.rules.d20.stat_bonuses import score_modifier

DEFENCES = ("resistances", "immunities", "vulnerabilities", "condition_immunities")

_DIE = pattern(r"1?d?(4|6|8|10|12|20)")
_WITH_CONSTITUTION = pattern(
    r"(\d{1,3}d\d{1,2}) ?\+ ?(?:(\d{1,3}) ?[x×]? ?)?\(?con(?:stitution)?(?:[ _]mod\w*)?\)?"
)
_WAY = pattern(WAYS)
_IDENTIFIER = pattern(rf"(?:\w{{1,12}}[_:./])+({DAMAGE_TYPE}|{CONDITION}|exhaustion)")
_AFFINITY = pattern(r"(resis)|(immun)|(vuln|weak)")
_FLAG = pattern(r"true|false|none|null|\d+")


def hit_points_of(fields: Fields, size: str, constitution: int) -> tuple[int | str | None, str, list[str]]:
    """The figure, the dice, and a doubt if the dice had to be worked out."""
    written = fields.take("hit points", "plain hit points")
    figure, modifier = figure_in(written), score_modifier(constitution)
    rolls = [*fields.take_all("hit point dice").values(), written]
    if by_rule := _WITH_CONSTITUTION.fullmatch(as_text(figure)):
        return None, f"{by_rule[1]}{int(by_rule[2] or 1) * modifier:+}", []
    stated = as_hit_points(figure)
    formula = next(filter(None, (dice_of(roll) for roll in rolls)), "")
    given = list(fields.take_all("hit dice").values())
    count = as_number(fields.take("hit dice count"))
    bonus = as_number(fields.take("hit point bonus"))
    dice = next(filter(None, map(dice_of, given)), "")
    # "hit_die" beside a level or a count is one die of several.
    counted = count or next(
        (own for key in ("hitdice", "hd") if (own := _whole(fields.every.get(key)))), None
    )
    times = counted or as_number(figure_in(next(iter(fields.of("level").values()), None)))
    if not (formula or re.match(r"(?!1d\d+$)\d", dice)) and times:
        sides = [
            own for key, own in fields.of("hit dice").items() if count or key != "hitdice" or not _whole(own)
        ]
        die = next((found[1] for own in sides if (found := _DIE.fullmatch(as_text(own)))), "")
        die = die or (str(HIT_DIE.get(size.lower(), "")) if counted else "")
        dice = f"{times}d{die}" if die and (stated is None or counted) else ""
    if formula or not re.fullmatch(r"\d+ ?d ?\d+", dice):
        return stated, formula or dice, []
    if bonus is not None or stated is not None:
        return stated, f"{dice}{bonus:+}" if bonus else dice, []
    added = int(dice.partition("d")[0]) * modifier
    whole = f"{dice}{added:+}" if added else dice
    guessed = added or dice not in map(dice_of, given)
    return None, whole, [f"Hit points: none are given, so they are the average of {whole}"] if guessed else []


def _whole(value: object) -> int | None:
    return int(text) if (text := as_text(value)).isdecimal() and len(text) < 4 else None


def speed_of(fields: Fields) -> str:
    """One field may have the walking speed as a number, and another all of them as words."""
    line = max(map(named_lines, fields.take_all("speed").values()), key=len, default="")
    ways = {way[0]: feet for key, feet in fields.take_all("way").items() if (way := _WAY.search(key))}
    more = {way: feet for way, feet in ways.items() if not (line if way == "walk" else way in line.lower())}
    line = ", ".join(filter(None, (line, named_lines(more))))
    return line + " (hover)" * (fields.take("hover") is True and "hover" not in line)


def senses_of(fields: Fields) -> str:
    line = named_lines(fields.take("senses"))
    own = {re.sub("range$|ft$", "", key): feet for key, feet in fields.take_all("sense").items()}
    more = {
        key.replace("passive", "passive "): feet for key, feet in own.items() if key[:7] not in line.lower()
    }
    return ", ".join(filter(None, (line, named_lines(more))))


def _by_ability(value: object) -> Table:
    """Each ability's value, from a table of them or a list of tables that name theirs."""
    table = by_label(value)
    for item in map(by_label, value if isinstance(value, list) else ()):
        keys = (key for key in item if key.startswith(("ability", "key", "name", "stat", "type")))
        named = next((as_text(item[key]) for key in keys), "")
        table |= {named.lower(): item} if named else item
    if "chr" in table:
        table.setdefault("cha", table["chr"])
    spellings = ((name, (name, name[:3], f"{name}score", f"{name[:3]}score")) for name in ABILITY_NAMES)
    return {name: table[key] for name, keys in spellings for key in reversed(keys) if key in table}


def read_scores_of(fields: Table) -> dict[str, int]:
    for value in (fields, *(own for key, own in fields.items() if role_of(key) == "scores")):
        if isinstance(value, str):
            scores = read_scores(f"Stats {value}").scores
        elif isinstance(value, list) and not any(isinstance(item, dict) for item in value):
            scores = figures(zip(ABILITY_NAMES, value, strict=False))
        else:
            scores = figures((name, figure_in(own)) for name, own in _by_ability(value).items())
        if scores:
            # No creature's scores are all this low.
            modifiers = any(scores.values()) and min(scores.values()) < 1 and max(scores.values()) < 8
            return {name: score_for(own) for name, own in scores.items()} if modifiers else scores
    flat = {re.sub("(?:mod(?:ifier)?|bonus)$", "", key): own for key, own in fields.items()}
    tables = (flat, *(own for key, own in fields.items() if role_of(key) == "modifiers"))
    given = next(filter(None, (figures(_by_ability(table).items()) for table in tables)), {})
    return {name: score_for(own) for name, own in given.items()}


def saves_of(fields: Fields, scores: dict[str, int], proficiency: int | None) -> dict[str, int]:
    """Beside the scores, as in `{"dex": {"score": 14, "save": 4}}`, in fields of their own, or in a list."""
    own = {
        name: by_label(inner)
        for table in (fields.every, *fields.of("scores").values())
        for name, inner in _by_ability(table).items()
    }
    beside = ((name, key, value) for name, inner in own.items() for key, value in inner.items())
    marks = {name: value for name, key, value in beside if re.match("sav|prof", key) and _says(value)}
    marks |= {
        re.sub(r"^sav(?:e|ingthrow)s?", "", key)[:3]: value for key, value in fields.take_all("save").items()
    }
    return _totals(marks, scores, proficiency) | _listed_totals(fields, "saves", scores, proficiency)


def _says(value: object) -> bool:
    return value in (True, "true") or as_number(value) is not None


def skills_of(fields: Fields, scores: dict[str, int], proficiency: int | None) -> dict[str, int]:
    return _listed_totals(fields, "skills", scores, proficiency) or skills_among(fields.every)


def _listed_totals(
    fields: Fields, role: str, scores: dict[str, int], proficiency: int | None
) -> dict[str, int]:
    found: dict[str, int] = {}
    for key, value in fields.of(role).items():
        read = _totals(value, scores, proficiency)
        if read or not re.search(r"[1-9A-Za-z]{3}|[1-9]", _listed(value).replace("None", "")):
            fields.take_key(key)
        given = found | read if "prof" not in key else read | found
        found = {spaced_name(name): bonus for name, bonus in given.items()}
    return found


def _totals(value: object, scores: dict[str, int], proficiency: int | None) -> dict[str, int]:
    """Each has its bonus, or is only named or marked as trained."""
    given = bonuses(value)
    if isinstance(value, str):
        return given or trained(value, scores, proficiency)
    for name, mark in _marks(value):
        if name not in given and not re.search(r"\d", name):
            words = " ".join([*texts_in(mark), *(key for key, own in as_table(mark).items() if own is True)])
            if mark in (True, "true") or re.search("(?i)prof|expert|trained", words):
                times = 2 if "expert" in words.lower() else 1
                given |= trained(spaced_name(name), scores, proficiency and times * proficiency)
    return given


def _marks(value: object) -> Iterator[tuple[str, object]]:
    for item in as_list(value):
        name = next(
            (as_table(item)[key] for key in ("name", "skill", "ability") if key in as_table(item)), ""
        )
        if isinstance(item, dict):
            yield from [(as_text(name), item if len(item) > 1 else True)] if name else item.items()
        else:
            yield as_text(item), True


def without_placeholders(block: StatBlock) -> StatBlock:
    """A form may have a 0 for each save or skill that the creature is not trained in."""
    modifiers = {key[:3].lower(): score_modifier(score) for key, score in block.scores.items()}
    skills = fifth_edition().skills

    def meant(totals: dict[str, int]) -> dict[str, int]:
        zeros = [name.lower().replace("_", " ") for name, bonus in totals.items() if not bonus]
        own = [modifiers.get(skills.get(name, name[:3]), 0) for name in zeros]
        # Training can bring a modifier of -2 or less up to 0, and no other.
        unfilled = len(zeros) > 1 and (
            any(modifier == -1 or modifier > 0 for modifier in own) or len(zeros) == 6
        )
        return {name: bonus for name, bonus in totals.items() if bonus} if unfilled else totals

    return replace(block, saves=meant(block.saves), skills=meant(block.skills))


def defences_of(fields: Fields) -> dict[str, str]:
    lines: dict[str, list[str]] = {}
    for role in DEFENCES:
        for key, value in fields.of(role).items():
            # Numbers of a program's own may only repeat a field that has the names.
            if (words := _listed(value)) or lines.get(role) or not any(map(as_number, texts_in(value))):
                fields.take_key(key)
                lines.setdefault(role, []).append(words)
    for key, value in fields.of("affinities").items():
        for item in as_list(value):
            pairs = [(own, inner) for own, inner in as_table(item).items() if isinstance(inner, str)]
            rows = [[*pair] for pair in pairs] if item is value else [[inner for _, inner in pairs]]
            for row in rows:
                if said := next(filter(None, map(_AFFINITY.match, row)), None):
                    fields.take_key(key)
                    words = " ".join(word for word in row if word != said.string)
                    lines.setdefault(DEFENCES[(said.lastindex or 1) - 1], []).append(words)
    return {role: "; ".join(filter(None, dict.fromkeys(words))) for role, words in lines.items()}


def _listed(value: object) -> str:
    """Names, from a text, a list, a table of lists, or a table that says true or false of each."""
    if isinstance(value, dict) and not is_entry(value):
        names = (
            key if own and (own is True or as_number(own) is not None) else _listed(own)
            for key, own in value.items()
        )
    else:
        names = (as_text(own) or _qualified(as_table(own)) for own in as_list(value))
    words = (
        found[1] if (found := _IDENTIFIER.fullmatch(name)) and not re.match("(?i)non|magic", name) else name
        for name in names
    )
    return "; ".join(spaced_name(name) for name in words if name and not _FLAG.fullmatch(name))


def _qualified(table: Table) -> str:
    """Such as `{"types": ["piercing", "slashing"], "nonmagical": true}`."""
    return " ".join(
        filter(None, (spaced_name(key) if own is True else as_text(own) for key, own in table.items()))
    )
