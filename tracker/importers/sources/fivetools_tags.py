"""5etools' entries and `{@tag …}` markup, as the prose that its site would show."""

import re

from tracker.importers.values import ABILITY_NAMES, as_list, as_table, as_text

_INNERMOST = re.compile(r"\{@(\w{1,40}) ?([^{}]{0,2000})\}")
_RENAMED_SPELL = re.compile(r"\{@spell ([^{}|]{1,80})\|[^{}]{0,200}\}")
_MAX_NESTING = 8
_FIXED = {
    "h": "Hit: ",
    "m": "Miss: ",
    "hom": "Hit or Miss: ",
    "actSaveSuccess": "Success:",
    "actSaveSuccessOrFail": "Failure or Success:",
    "actTrigger": "Trigger:",
    "actResponse": "Response:",
}
_ORDINALS = {"1": "First ", "2": "Second ", "3": "Third "}
_SHOWN_SECOND = ("dice", "damage", "d20", "chance", "autodice")
_SHOWN_FIRST = (
    "filter",
    "link",
    "5etools",
    "book",
    "adventure",
    "footnote",
    "color",
    "highlight",
    "help",
    "note",
)


def prose(entries: object) -> str:
    """One line for each paragraph or item."""
    if isinstance(entries, list):
        return "\n".join(filter(None, map(prose, entries)))
    if not isinstance(entries, dict):
        return _untagged(entries) if isinstance(entries, str) else as_text(entries)
    rows = [" ".join(prose(row).split("\n")) for row in as_list(entries.get("rows"))]
    body = prose([*(entries.get(key) for key in ("entry", "entries", "items")), *rows])
    if not (name := prose(entries.get("name"))):
        return body
    return f"{name if name[-1] in '.:!?' else name + '.'} {body}"


def spell_listed(entry: object) -> str:
    """By its own name, though the site may show it under another."""
    return prose(_RENAMED_SPELL.sub(r"\1", entry) if isinstance(entry, str) else entry)


def items_of(entries: object) -> list[object]:
    """The items of the lists among these entries, as lair actions are written."""
    return [item for entry in as_list(entries) for item in as_list(as_table(entry).get("items"))]


def _untagged(text: str) -> str:
    for _ in range(_MAX_NESTING):
        if "{@" not in text:
            break
        text = _INNERMOST.sub(lambda found: _shown(found[1], found[2]), text)
    return text


def _shown(tag: str, argument: str) -> str:
    first, second, third = [*(part.strip() for part in argument.split("|")), "", ""][:3]
    match tag:
        case "atk" | "atkr":
            reach = " or ".join(word for word in ("Melee", "Ranged") if word[0].lower() in first)
            means = "Weapon" if "w" in first else "Spell" if "s" in first else ""
            return " ".join(filter(None, (reach, means, "Attack:" if tag == "atk" else "Attack Roll:")))
        case "hit":
            return f"+{first}" if first[:1].isdigit() else first
        case "dc":
            return f"DC {second or first}"
        case "recharge":
            return f"(Recharge {first[0]}-6)" if first not in ("", "6") else "(Recharge 6)"
        case "actSave":
            name = next((ability for ability in ABILITY_NAMES if ability[:3] == first[:3].lower()), first)
            return f"{name.title()} Saving Throw:"
        case "actSaveFail":
            return f"{_ORDINALS.get(first, '')}Failure:"
        case "actSaveFailBy":
            return f"Failure by {first} or More:"
        case "hitYourSpellAttack":
            return first or "your spell attack modifier"
        case "skillCheck" | "savingThrow":
            bonus = first.rpartition(" ")[2]
            return f"+{bonus}" if bonus.isdigit() else bonus
    if tag in _FIXED:
        return _FIXED[tag]
    if tag in _SHOWN_SECOND:
        return second or (f"{first} percent" if tag == "chance" else first)
    return first if tag in _SHOWN_FIRST else third or first
