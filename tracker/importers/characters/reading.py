"""What the formats have in common: names, texts, classes and damage as players write them."""

import re
from collections.abc import Iterable

from tracker.characters.catalogue import name_words, options_of
from tracker.formats.rule_sets import load_rules
from tracker.importers.characters.sheet import CharacterSheet, SheetAttack
from tracker.importers.values import DAMAGE_INITIALS, as_number, as_text
from tracker.library.conversion import fifth_edition
from tracker.model.base import MAX_NAME, MAX_TEXT
from tracker.model.creature import ClassLevel
from tracker.rules.d20.stat_bonuses import score_modifier
from tracker.text import printable

MAX_PARTS = 1_000  # items, features and spells on one sheet

_LINK = re.compile(r"(?:https?://|www\.)\S+")
_NUMBER = r"(?:[0-9]{0,3}d[0-9]{1,3}|[0-9]{1,4})"
_DAMAGE = re.compile(rf"({_NUMBER}(?: ?[+-] ?{_NUMBER}){{0,6}})(?![0-9])[ /,(\[]*([a-z]{{0,20}})\.?[)\]]?")
_BETWEEN_PARTS = re.compile(r"(?: damage| dmg)? ?(?:\+|plus|and) ?")
_LEVEL = re.compile(r"\b(?:level|lvl|lv)?\.? ?([0-9]{1,2})(?:st|nd|rd|th)?\b(?:[ -]level)?", re.IGNORECASE)
_SAVE = re.compile(r"(?=.*\b(str|dex|con|int|wis|cha))\D*([0-9]{1,2})", re.IGNORECASE)


def as_name(value: object) -> str:
    text = _LINK.sub("", as_text(value)[: 4 * MAX_NAME])
    return printable(" ".join(text.split()))[: MAX_NAME - 10].strip()


def as_prose(value: object) -> str:
    lines = _LINK.sub("", as_text(value)[:MAX_TEXT]).splitlines()
    return "\n".join(printable(" ".join(line.split())) for line in lines if line.strip())


def modifiers_of(scores: dict[str, int]) -> dict[str, int]:
    return {key: score_modifier(scores.get(key, 10)) for key in fifth_edition().attributes}


def proficiency_at(level: int) -> int:
    by_level = fifth_edition().proficiency
    return by_level[min(max(level, 1), len(by_level)) - 1]


def fixed_roll(sides: int) -> int:
    """What a sheet takes for a hit die that was not rolled."""
    return sides // 2 + 1


def distances(feet: dict[str, int]) -> str:
    """Speeds or senses. Walking goes without its name."""
    return ", ".join(
        f"{name.removeprefix('walk')} {far} ft.".strip() for name, far in feet.items() if far > 0
    )


def without_brackets(name: str) -> str:
    return " ".join(re.sub(r"\([^()]*(?:\)|$)|\[[^\[\]]*\]", " ", name).split())


def damage_in(text: str) -> tuple[str, str]:
    """The damage that a text begins with, as we write it, and the rest of the text."""
    text = " ".join(text.lower().replace("−", "-").replace("–", "-").split())[:200].replace("+ -", "-")
    text = text.replace("+-", "-")
    parts, at = [], 0
    while found := _DAMAGE.match(text, at):
        word = found[2]
        kinds = [kind for kind in fifth_edition().damage_types if len(word) > 1 and kind.startswith(word)]
        kind = DAMAGE_INITIALS.get(word) or (kinds[0] if len(kinds) == 1 else "")
        parts.append(f"{found[1].replace(' ', '')} {kind}".strip())
        at = found.end() if kind else found.end(1)
        if not (kind and (between := _BETWEEN_PARTS.match(text, at)) and _DAMAGE.match(text, between.end())):
            break
        at = between.end()
    return " + ".join(parts), text[at:].strip(" .,").removeprefix("damage").removeprefix("dmg").strip()


def finished_attack(sheet: CharacterSheet, name: str, to_hit: str, written: str, notes: str) -> SheetAttack:
    """A row of a sheet's table of attacks."""
    name, (damage, rest), save = as_name(name), damage_in(written), _SAVE.match(to_hit[:40])
    # Two-handed dice, as in "1d8/1d10", need no doubt: the library has them.
    if rest.strip("-") and not re.fullmatch(r"[/(] ?[0-9]d[0-9]+.*", rest):
        sheet.doubts.append(f'{name}: of its damage, "{as_name(rest)}" was not read.')
    is_save = save and not to_hit.lstrip().startswith(("+", "-"))
    return SheetAttack(
        name,
        bonus=as_number(to_hit),
        damage=damage,
        save=save[1].lower() if save and is_save else "",
        dc=int(save[2]) if save else 0,
        ranged=bool(re.search(r"(?i)\bammunition|\brange", notes)) and "thrown" not in notes.lower(),
        magical=bool(re.search(r"\+[1-3]\b", name)),
        text=as_prose(notes),
    )


def classes_in(text: str) -> list[ClassLevel]:
    """From "Fighter 3 / Wizard 2" or "5th level Life Cleric". One without a level has level 0."""
    text = re.sub(r" ?/ ?(?=[0-9]+\s*$)", " ", text[:300])
    text = re.sub(r"(?<=[a-z])(?=[0-9])", " ", text)
    options, found = options_of(load_rules()), []
    parts = re.split(r"[/;&+|\n]", text)
    if len(parts) == 1 and len(_LEVEL.findall(text)) > 1:
        parts = text.split(",") if "," in text else re.split(r"(?<=[0-9]) (?=[A-Za-z])", text)
    for part in parts:
        level = _LEVEL.search(part)
        words = re.findall(r"[^\W\d][\w'’-]*", _LEVEL.sub(" ", part))
        name = next((word for word in words if options.class_named(word)), "")
        if words:
            others = " ".join(word for word in words if word != name)
            found.append(ClassLevel(name or others, int(level[1]) if level else 0, others if name else ""))
    return found


def longest_within(name: str, known: Iterable[str]) -> str:
    """The one with most words among those whose words are all in the name."""
    words = name_words(name)
    within = [candidate for candidate in known if name_words(candidate) <= words]
    return max(within, key=lambda candidate: len(name_words(candidate)), default="")
