"""A filled-in PDF: D&D Beyond's export, or Wizards' fillable sheet of 2014, from which that one was made."""

import re
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from tracker.characters.catalogue import options_of
from tracker.errors import Refused
from tracker.importers.characters.reading import (
    as_name,
    as_prose,
    classes_in,
    finished_attack,
    longest_within,
    without_brackets,
)
from tracker.importers.characters.sheet import (
    EDITION_2014,
    EDITION_2024,
    CharacterSheet,
    SheetAttack,
    SheetFeature,
    SheetSpell,
)
from tracker.importers.sources.pdf import opened_pdf
from tracker.importers.values import ABILITY_NAMES, as_number
from tracker.library.conversion import ABILITIES, fifth_edition
from tracker.model.action import ActionKind
from tracker.model.base import MAX_TEXT
from tracker.model.element import Refresh
from tracker.rules.d20.stat_bonuses import score_for, score_modifier

MAX_FORM_PAGES = 30
MAX_FORM_FIELDS = 10_000

Form = list[tuple[str, str]]  # in the file's order. A field's name is in lower case, without spaces

# The fields of a widespread copy of Wizards' sheet that adds up by itself, and theirs.
_RENAMED = {
    **{f"{name[:3]}save": f"st{name}" for name in ABILITY_NAMES},
    **{f"{key}score": key for key in ABILITIES},
    **{f"attack{row}": f"wpnname{row if row > 1 else ''}" for row in range(1, 7)},
    **{f"{field}{row}": f"wpn{row}{field}" for field in ("atkbonus", "damage") for row in range(1, 7)},
    **{f"slotstot{level}": f"slotstotal{level}" for level in range(1, 10)},
    **{"anhan": "animal", "featurestraits": "featuresandtraits", "attacksspellsmisc": "attacksspellcasting"},
    **{"spellability": "spellcastingability2", "spellsavedc": "spellsavedc2", "sab": "spellatkbonus2"},
}
_OF_ANY_SHEET = ("charactername", "classlevel", "pcname", "race")  # how the names of fields end
_USES = re.compile(r"([0-9]{1,3}) ?(?:/|per) ?(short|long|day|sr\b|lr\b)", re.IGNORECASE)
_KINDS: dict[str, ActionKind] = {"bonus action": "bonus", "reaction": "reaction", "action": "action"}
_CASTING_TIMES: dict[str, ActionKind] = {"1BA": "bonus", "1R": "reaction"}
_OF_2024 = re.compile(r"PHB-2024|free-rules|BR-2024|\* Core \w+ Traits")
_ATTACK_LINE = re.compile(
    r"[-*• ]*([^\W\d][^+:|]{1,40}?)[:|, ]+([+-][0-9]{1,2})(?: to hit)?[,;:| ]+(\(?[0-9]?d[0-9].*)"
)
_DEFENCES = re.compile(r"(?i)(resist|immun|vulnerab)\w* - ")


def read_form(path: Path) -> Form:
    """Nothing if it is no character sheet. D&D Beyond's values are only in the pages' annotations."""
    form: Form = []
    try:
        with opened_pdf(path) as reader:
            for page in reader.pages if len(reader.pages) <= MAX_FORM_PAGES else ():
                annotations: Any = page.get("/Annots")
                widgets = annotations.get_object() if annotations is not None else []
                for widget in widgets if isinstance(widgets, list) else ():
                    form.append(_field(widget.get_object()))
                    if len(form) > MAX_FORM_FIELDS:
                        raise Refused(f"This sheet has more than {MAX_FORM_FIELDS:,} fields.")
    except Refused:
        if _is_a_sheet(form):  # any other PDF may still have text that can be read
            raise
    if _is_a_sheet(form):
        return form
    filled = [re.sub("[^a-z]", "", name) for name, value in form if value.strip()]
    if any(name.endswith(_OF_ANY_SHEET) for name in filled):
        raise Refused(
            "This character sheet's fields are not those of D&D Beyond's or of Wizards' sheet of 2014, "
            "the two that are read."
        )
    return []


def _is_a_sheet(form: Form) -> bool:
    return {"charactername", "ac", "ststrength"} <= {name for name, _ in form}


def _field(widget: Any) -> tuple[str, str]:
    def inherited(key: str) -> str:
        for holder in (widget, widget["/Parent"] if "/Parent" in widget else {}):  # noqa: SIM401  (get does not resolve)
            if key in holder:
                return holder[key][:MAX_TEXT] if isinstance(holder[key], str) else ""
        return ""

    if not isinstance(widget, dict):
        return "", ""
    name = "".join(inherited("/T").lower().split())
    return _RENAMED.get(name, name), re.sub(r"\r\n?", "\n", inherited("/V"))


def read_pdf_sheet(form: Form) -> CharacterSheet:
    values = {name: value.strip() for name, value in reversed(form) if value.strip()}

    def text(*names: str) -> str:
        return next((values[name] for name in names if name in values), "")

    if not text("charactername", "classlevel", "ac", "hpmax", "maxhp"):
        raise Refused(
            "This character sheet is blank. Fill it in and save it; printing to PDF loses its fields."
        )
    skills = {
        name: "animal" if name == "animal handling" else name.replace(" ", "")
        for name in fifth_edition().skills
    }
    sheet = CharacterSheet(
        as_name(text("charactername", "charactername2")),
        classes=classes_in(as_prose(text("classlevel"))),
        species=as_name(text("race")),
        defence=as_number(text("ac")),
        hp=as_number(text("maxhp", "hpmax")) or None,
        current_hp=as_number(text("currenthp", "hpcurrent")),
        proficiency=as_number(text("profbonus")) or None,
        saves=_numbers({name[:3]: text(f"st{name}") for name in ABILITY_NAMES}),
        skills=_numbers({skill: text(field) for skill, field in skills.items()}),
        initiative=as_number(text("init", "initiative")),
        size=as_name(text("size")),
        speed=re.sub(r"^[0-9]+$", r"\g<0> ft.", as_name(text("speed")).replace(" (Walking)", "")),
        senses=as_name(text("additionalsenses")),
        casting=text("spellcastingability0", "spellcastingability2")[:3].lower(),
        spell_dc=as_number(text("spellsavedc0", "spellsavedc2")) or None,
        spell_attack=as_number(text("spellatkbonus0", "spellatkbonus2")),
    )
    for label, field in (
        ("AC", "ac"),
        ("The hit point maximum", "hpmax"),
        ("The spell save DC", "spellsavedc2"),
    ):
        if len(re.findall("[0-9]+", text(field))) > 1:
            sheet.doubts.append(
                f'{label} is written "{as_name(text(field))}", and the first figure is taken.'
            )
    _read_scores(sheet, values)
    _read_attacks(sheet, values)
    if any(name == "maxhp" for name, _ in form):
        _read_exported_features(sheet, form)
        _read_exported_spells(sheet, form)
    else:
        sheet.attacks = [attack._replace(by_hand=True) for attack in sheet.attacks]
        _read_written_features(sheet, values)
        _read_written_spells(sheet, form)
    return sheet


def _numbers(texts: dict[str, str]) -> dict[str, int]:
    return {name: number for name, text in texts.items() if (number := as_number(text)) is not None}


def _read_scores(sheet: CharacterSheet, values: dict[str, str]) -> None:
    """Either box may have the score, and the other the modifier."""
    for key in ABILITIES:
        boxes = [values.get(key, ""), values.get(f"{key}mod", "")]
        figures = [number for box in boxes if (number := as_number(box)) is not None]
        if not figures:
            continue
        score = max(figures)
        if len(figures) == 1 and (score < 6 or "".join(boxes)[0] == "+"):
            score = score_for(score)
        elif len(figures) == 2 and score_modifier(score) != min(figures):
            sheet.doubts.append(
                f"{key.title()} is {score} but has {min(figures):+} beside it. The score is taken."
            )
        sheet.scores[key] = score


def _read_attacks(sheet: CharacterSheet, values: dict[str, str]) -> None:
    rows = [
        (
            values.get(f"wpnname{row if row > 1 else ''}", ""),
            values.get(f"wpn{row}atkbonus", ""),
            values.get(f"wpn{row}damage", ""),
            values.get(f"wpnnotes{row}", ""),
        )
        for row in range(1, 7)
    ]
    box = as_prose(values.get("attacksspellcasting"))
    named = {name.strip().lower() for name, *_ in rows}
    more = filter(None, map(_ATTACK_LINE.fullmatch, box.splitlines()))
    rows += [(row[1], row[2], row[3].strip("()"), "") for row in more if row[1].lower() not in named]
    sheet.attacks += [finished_attack(sheet, *row) for row in rows if row[0]]
    sheet.features += [SheetFeature("Attacks and Spellcasting", box)] if box else []


def _uses(text: str) -> tuple[int, Refresh]:
    found = _USES.search(text)
    return (int(found[1]), "rest" if found[2].lower() in ("short", "sr") else "day") if found else (0, "day")


# D&D Beyond's export


def _read_exported_features(sheet: CharacterSheet, form: Form) -> None:
    """The text runs from box to box. `* Name • book` begins a feature, and `| Name` a choice or a use."""
    text = ""
    for box in (value.strip(" ") for name, value in form if name.startswith("featurestraits")):
        text += ("\n" if box.lstrip().startswith(("* ", "| ", "===")) else " ") + box
    sheet.edition = EDITION_2024 if _OF_2024.search(text) else EDITION_2014
    heading = feature = ""
    for block in re.split(r"(?m)^ *(?=[*|] |===)", text):
        first, _, rest = block.partition("\n")
        if first.startswith("==="):
            heading = first.strip("= ").lower()
        if not first.startswith(("* ", "| ")):
            continue
        label, (uses, per) = first[2:].partition("•")[0].strip(), _uses(first)
        name = as_name(
            re.sub(
                r"(?:^|: )(?:[0-9]+ (?:/|\w*\s*Action|Reaction|Minute|Hour).*|Special|No Action)$", "", label
            )
        )
        kind = next((kind for words, kind in _KINDS.items() if f"1 {words}" in first.lower()), None)
        if first[0] == "*":
            feature = name
        elif _names_a_subclass(feature) and name == label:
            sheet.classes = [
                replace(taken, subclass=taken.subclass or name)
                if heading.startswith(taken.name.lower())
                else taken
                for taken in sheet.classes
            ]
        if sheet.features and (name or feature) == sheet.features[-1].name:
            last = sheet.features[-1]
            sheet.features[-1] = last._replace(
                uses=uses or last.uses, per=per if uses else last.per, kind=kind
            )
        elif name:
            is_a_use = first[0] == "|" and (uses or kind) and name.lower().startswith(feature.lower())
            sheet.features.append(
                SheetFeature(name, as_prose(rest), uses, per, kind, part_of=feature if is_a_use else "")
            )
    sheet.features += [
        SheetFeature(as_name(value), item=True)
        for name, value in form
        if name.startswith("attunedname") and value
    ]
    _read_packed_weapons(sheet, form)
    _, *parts = _DEFENCES.split(dict(form).get("defenses", ""))
    for defence, words in zip(parts[::2], parts[1::2], strict=True):
        listed = {"r": sheet.resist, "i": sheet.immune, "v": sheet.vulnerable}[defence[0].lower()]
        listed += map(as_name, re.split("[,\n]", words.replace("*", " (at times)")))


def _read_packed_weapons(sheet: CharacterSheet, form: Form) -> None:
    """The table of attacks has only those in hand, and no more than six."""
    options = options_of(fifth_edition())
    listed = {longest_within(attack.name, options.names("weapon")) for attack in sheet.attacks}
    carried = (options.weapon_named(as_name(value)) for name, value in form if name.startswith("eqname"))
    if packed := [weapon for weapon in dict.fromkeys(carried) if weapon and weapon not in listed]:
        sheet.attacks += [SheetAttack(weapon, weapon=weapon, finished=False) for weapon in packed]
        sheet.doubts.append(
            f"Only among its equipment, so worked out as for one who is trained: {', '.join(packed)}."
        )


def _names_a_subclass(feature: str) -> bool:
    ends = ("Subclass", "Archetype", "Tradition", "Domain", "Patron", "Origin", "Conclave")
    others = ("Primal Path", "Bard College", "Druid Circle", "Sacred Oath", "Artificer Specialist")
    return feature.endswith(ends) or feature in others


def _read_exported_spells(sheet: CharacterSheet, form: Form) -> None:
    """A heading gives the level of the rows after it. Each page counts its rows anew."""
    level, rows = 0, list[tuple[int, dict[str, str]]]()
    current: dict[str, dict[str, str]] = {}
    for name, value in form:
        if not (field := re.fullmatch(r"spell([a-z]+)([0-9]+)", name)):
            continue
        if field[1] == "header" and value.strip():
            level = as_number(value.strip("= ")) or 0
        elif (
            field[1] == "slotheader"
            and level
            and (counts := re.findall(r"([0-9]{1,2}) (?:Slot|Pact)", value))
        ):
            sheet.slots[level] = sum(map(int, counts))
        else:
            if field[1] in current.setdefault(field[2], {}):
                current[field[2]] = {}
            current[field[2]][field[1]] = value
            rows += [(level, current[field[2]])] if field[1] == "name" and value.strip() else []
    for level, row in sorted(rows, key=lambda pair: pair[1].get("prepared") != "P"):
        uses, per = _uses(row.get("notes", ""))
        facts = (row.get(key, "").strip("- ") for key in ("savehit", "range", "duration", "notes"))
        sheet.spells.append(
            SheetSpell(
                without_brackets(as_name(row["name"])),
                level,
                as_prose("; ".join(filter(None, facts))),
                uses=uses,
                per=per,
                kind=_CASTING_TIMES.get(row.get("castingtime", ""), "action"),
                concentration="Concentration" in row.get("duration", ""),
            )
        )


# Wizards' sheet, in the player's own words


def _read_written_features(sheet: CharacterSheet, values: dict[str, str]) -> None:
    """A line that begins with a short name is a feature, and any other line belongs to the one before."""
    sheet.edition = EDITION_2014
    text = "\n".join(values.get(field, "") for field in ("featuresandtraits", "feat+traits"))
    found: list[SheetFeature] = []
    for line in as_prose(re.sub(r"(?m)^\W*[*•]", "", text)).splitlines():
        line = line.lstrip("-–>=# ")
        name, *said = re.split(r"[:.]| ?[-–—] |--", line, maxsplit=1)
        if re.match(r"(?i)(?:fighting style|feats?|metamagic|(?:eldritch )?invocations?)$", name) and said:
            found += [
                SheetFeature(as_name(choice))
                for choice in re.split(r"[,.:(]| - ", said[0])[:6]
                if _is_title(choice)
            ]
            found.append(SheetFeature(as_name(name), said[0].strip()))
        elif _is_title(without_brackets(name)):
            found.append(
                SheetFeature(without_brackets(as_name(name)), line[len(name) :].strip(":.-–— "), *_uses(line))
            )
            found += [SheetFeature(as_name(name))] if name.lower().startswith("fighting style (") else []
        elif found:
            found[-1] = found[-1]._replace(text=f"{found[-1].text}\n{line}".strip()[:MAX_TEXT])
        else:
            found.append(SheetFeature("Features and Traits", line))
    sheet.features += found


def _is_title(text: str) -> bool:
    return text.strip()[:1].isupper() and len(text.split()) <= 4


def _read_written_spells(sheet: CharacterSheet, form: Form) -> None:
    """The totals of slots are numbered from 19 on Wizards' three pages, and from 1 on a page by itself."""
    for name, value in form:
        if (slot := re.fullmatch(r"slotstotal([0-9]{1,2})", name)) and (count := as_number(value)):
            sheet.slots[int(slot[1]) % 18] = count
        elif re.fullmatch(r"spells[0-9]+", name) and (spell := without_brackets(as_name(value))):
            sheet.spells.append(SheetSpell(re.split(r" [-–] |:", spell)[0].strip(), text=as_prose(value)))
