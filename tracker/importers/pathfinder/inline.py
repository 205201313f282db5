"""Foundry's HTML and inline tags, such as `@Check[will|dc:20]`, in the words that a book prints."""

import re

from tracker.importers.markup import without_html
from tracker.importers.pathfinder.block import our_word, pathfinder

_LABEL = r"(?:\{([^{}]{0,200})\})?"
_TAG = re.compile(r"@(\w{1,20})\[((?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]{0,60}\]){0,200}\]){0,400})\]" + _LABEL)
_ROLL = re.compile(r"\[\[/(\w{1,8}) ((?:[^\[\]]|\[[^\[\]]{0,60}\]){0,200})\]\]" + _LABEL)
_PART = re.compile(r"([^\[\],]{1,100}(?:\[(?:splash|precision)\]\)*)?)(?:\[([^\[\]]{0,60})\])?")
_DICE = re.compile(r"\d{1,4}(?:d\d{1,3})?(?:[+-]\d{1,4}(?:d\d{1,3})?){0,4}")
_GLOSSARY = re.compile(r"@Localize\[[\w.]{0,60}Glossary\.(\w{1,40})\]")
_LIST_ITEM = re.compile(r"<(?:li|tr)\b[^<>]{0,100}>")
_LIGATURE = re.compile(r"\b(?:(?:[Pp]etri|[Ss]tupe)f(?=ed\b)|Ref(?=ex\b))")  # lost in copying from a book
_CELL_END = re.compile(r"\s*</t[dh]>\s*")


def stock_name(html: str) -> str:
    """The name of the glossary's ability that this text stands for, in lower case."""
    found = _GLOSSARY.search(html)
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", found[1]).lower() if found else ""


def printed(html: str) -> str:
    text = _ROLL.sub(_roll, _TAG.sub(_tag, html))
    text = without_html(_CELL_END.sub(" ", _LIST_ITEM.sub("\n", text)))
    text = _LIGATURE.sub(lambda found: found[0] + ("l" if found[0] == "Ref" else "i"), text)
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(filter(None, lines)).replace(" damage damage", " damage").replace("’", "'")


def _tag(found: re.Match[str]) -> str:
    kind, label = found[1], found[3] or ""
    first, *rest = found[2].split("|")
    fields = {key: value for key, _, value in (part.partition(":") for part in (first, *rest))}
    what = fields.get("type", first)
    if kind == "Check":
        return _check(what, fields)
    if kind == "Damage":
        return _damage(first) or label or first
    if kind == "Template":
        return label or f"{fields.get('distance', '')}-foot {what}"
    if kind == "Localize" or "Effect: " in first or "Effect: " in label:
        return ""
    return label or first.rpartition(".")[2]


def _check(what: str, fields: dict[str, str]) -> str:
    name = "flat check" if what == "flat" else what.capitalize()
    if not fields.get("dc", "").isdecimal():
        return name
    return f"DC {fields['dc']} {'basic ' * (fields.get('basic', 'false') != 'false')}{name}"


def _damage(formula: str) -> str:
    """Nothing, if any part is a formula that only Foundry can work out."""
    parts = []
    for found in _PART.finditer(formula):
        dice = re.sub(r"[() ]|\[\w+\]", "", found[1])
        kinds = [our_word(word) for word in (found[2] or "").split(",")]
        if not _DICE.fullmatch(dice):
            return ""
        if "healing" in kinds:
            parts.append(f"{dice} healing")
            continue
        kind = next((word for word in kinds if word in pathfinder().damage_types), "untyped")
        lasts = "persistent " * ("persistent" in kinds or kind == "bleed")
        splash = "splash " * ("[splash]" in found[1])
        parts.append(f"{dice} {lasts}{splash}{'precision' if '[precision]' in found[1] else kind} damage")
    return " and ".join(parts)


def _roll(found: re.Match[str]) -> str:
    if found[1] != "act":
        return found[3] or found[2].partition("#")[0].strip()
    dc = re.search(r"dc=(\d{1,3})", found[2])
    name = found[3] or found[2].partition(" ")[0].replace("-", " ").title()
    if not dc or dc[1] in name:
        return name
    return (
        f"{name} (Escape DC {dc[1]})" if found[3] and found[2].startswith("escape") else f"{name} DC {dc[1]}"
    )
