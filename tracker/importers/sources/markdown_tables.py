"""The tables of a note. Those of labels, of creatures and of actions become the lines that they stand for."""

import re
from collections.abc import Iterator

from tracker.importers.markup import plain, without_wikilinks
from tracker.importers.sources.entries import read_entry
from tracker.importers.sources.keys import NAMES, label
from tracker.importers.statblock.header import LABEL
from tracker.importers.statblock.prose import ABILITY, pattern

_QUOTES = re.compile(r"(?:[ \t]*+>)*+[ \t]*+")
_RULE = re.compile(r"\|? *+:?-++:? *+(?:\| *+:?-++:? *+)++\|?")
_ABILITY = pattern(ABILITY)
_OF_ACTIONS = {"tohit", "hit", "attackbonus", "atk", "bonus", "attack", "attacks", "hitdc", "damage", "dmg"}
_ARMOUR = {"ac", "armorclass", "armourclass"}
_ROWS_BELOW = 40
_HIT_POINTS = {"hp", "hitpoints"}
_CREATURES = {"name", "monster", "creature", "enemy", "npc", "unit", "foe", "combatant", "type", ""}


def cells_of(row: str) -> list[str]:
    return [
        plain(cell) for cell in without_wikilinks(row).strip().removeprefix("|").removesuffix("|").split("|")
    ]


def tables_in(rows: list[str]) -> Iterator[tuple[int, int]]:
    """The row of each table's headings, and the row after its last."""
    at = 1
    while at < len(rows):
        if "|" in rows[at - 1] and _RULE.fullmatch(rows[at]):
            top = at - 1
            while at < len(rows) and "|" in rows[at]:
                at += 1
            yield top, at
        at += 1


def unquoted(line: str) -> str:
    marks = _QUOTES.match(line)
    return line[marks.end() if marks else 0 :].strip()


def spell_out_tables(rows: list[str]) -> None:
    """Each row keeps its place, though it may now hold several lines."""
    for top, end in list(tables_in(rows)):
        heads, body = cells_of(rows[top]), [cells_of(row) for row in rows[top + 2 : end]]
        if lines := _spelt_out(heads, body):
            rest = ["\n".join(lines[len(body) - 1 :])] if body else []
            rows[top:end] = [*["", "", *lines[: len(body) - 1], *rest], *[""] * len(body)][: end - top]
        elif _only_labels(heads):
            rows[top] = ""
            # A row of a name and dashes only points to the entry under the table.
            below = {plain(row).partition(".")[0] for row in rows[end : end + _ROWS_BELOW]}
            for at, (name, *cells) in enumerate(body, top + 2):
                if name and name in below and not "".join(cells).strip("-— "):
                    rows[at] = ""


def _only_labels(heads: list[str]) -> bool:
    """Whether the headings say nothing of the creature, and would be taken for an entry."""
    if any(head[:1].isdigit() for head in heads):
        return False
    of_actions = label(heads[0]) in ("action", "actions") and "damage" in map(label, heads)
    return of_actions or any(LABEL.fullmatch(head) for head in heads[1:])


def _spelt_out(heads: list[str], body: list[list[str]]) -> list[str]:
    keys = [label(head) for head in heads]
    if not body or any(head[:1].isdigit() for head in heads):
        return []
    armours = next((row[1:] for row in body if label(row[0]) in _ARMOUR), [])
    if len(armours) > 1 and all(cell[:1].isdigit() for cell in armours) and all(heads[1:]):
        # Each column is a creature.
        labels, *columns = zip(*(row for row in (heads, *body) if len(row) == len(heads)), strict=True)
        return [_creature(list(labels), list(column)) for column in columns]
    if (
        (len(body) > 1 or _OF_ACTIONS & {*keys})
        and keys[0] in _CREATURES
        and _ARMOUR & {*keys}
        and _HIT_POINTS & {*keys}
    ):
        return [_creature(heads, row) for row in body]
    if len(body) == 1 and any(LABEL.fullmatch(head) for head in heads[1:]):
        cells = sorted(zip(heads, body[0], strict=False), key=lambda pair: bool(_ABILITY.fullmatch(pair[0])))
        return [
            f"**{head}** {cell}" if LABEL.fullmatch(head) or _ABILITY.fullmatch(head) else f"{head}: {cell}"
            for head, cell in cells
        ]
    if (
        keys[0].removesuffix("s") in NAMES
        and {"damage", "dmg", "damagetype"} & {*keys}
        and len(_OF_ACTIONS & {*keys[1:]}) > 1
    ):
        entries = (read_entry(dict(zip(("name", *heads[1:]), row, strict=False))) for row in body)
        return [f"- **{entry.name}.** {' '.join(entry.text.split())}" for entry in entries]
    return []


def _creature(heads: list[str], cells: list[str]) -> str:
    """A row of a table of creatures, as one line of a note."""
    pairs = [(head, cell) for head, cell in zip(heads[1:], cells[1:], strict=False) if cell.strip("-— ")]
    labelled = [f"{head} {cell}" for head, cell in pairs if LABEL.fullmatch(head) or _ABILITY.fullmatch(head)]
    others = {head: cell for head, cell in pairs if not (LABEL.fullmatch(head) or _ABILITY.fullmatch(head))}
    entry = read_entry({"name": "Attack", **others})
    rest = (
        [f"Attack: {entry.text}"]
        if "Hit: " in entry.text
        else [f"{key}: {cell}" for key, cell in others.items()]
    )
    return f"- **{cells[0]}**: {'; '.join((*labelled, *rest))}"
