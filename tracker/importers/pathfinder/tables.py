"""An ability that rolls a die to see which of its listed effects it has."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from tracker.importers.pathfinder.block import Ability
from tracker.importers.pathfinder.notes import shown
from tracker.importers.pathfinder.outcomes import read_outcome
from tracker.importers.pathfinder.phrases import DAMAGE, SAVE, pattern
from tracker.importers.pathfinder.pieces import Scope, Steps
from tracker.importers.pathfinder.saves import read_save
from tracker.model import action as a

ROLLS = "The die decides."  # stands where the table is rolled
DOUBLES = "A critical hit doubles this damage."
_ROLL = pattern(r"\broll (?:1d(\d)|on [\w§ ]{3,40} list)")
_HEAD = re.compile(r"^1d(\d) [A-Z][\w ]*$", re.MULTILINE)
_OR_AFFECTED = pattern(rf"[^.]*?must succeed at an? ({SAVE.pattern}) or be affected\.")
_OF_THE_ROWS = pattern(r"[^.\n]*(?:on a roll of|appropriate type|\broll 1d\d|\broll on )[^.\n]*\.")
_ADDED = pattern(r"\bdeals an (?:additional|extra) ")
_SWING = re.compile(r" and (?:then )?makes an? (\w+) Strike")
_CUE = pattern(r"\s*((?:when|whenever) [^,]+), roll ")


def split_table(ability: Ability, strikes: Mapping[str, a.Action]) -> tuple[str, a.Chance] | None:
    """The other words, with `ROLLS` where it is rolled, and the table. Its rows close the text."""
    text = re.sub(r"^(\d)\n", r"\1 ", ability.text, flags=re.MULTILINE)
    rolled, head = _ROLL.search(text), _HEAD.search(text)
    sides = int(head[1] if head else rolled[1] or 0) if rolled else 0
    lines = [line for line in _HEAD.sub("", text).splitlines() if line]
    if not 1 < sides < len(lines):
        return None
    words, rows = "\n".join(lines[:-sides]), lines[-sides:]
    shared = _OR_AFFECTED.search(words)
    is_numbered = all(row.startswith(f"{at} ") for at, row in enumerate(rows, 1))
    has_dice = all(DAMAGE.search(row) or SAVE.search(row) for row in rows)
    if not (_ROLL.search(words) and ((is_numbered and has_dice) or (shared and not is_numbered))):
        return None
    scope = Scope(ability.name)
    bands = tuple(
        a.Band(at, _row(row[2:] if is_numbered else row, shared[1] if shared else "", scope))
        for at, row in enumerate(rows, 1)
    )
    if (swing := _SWING.search(words)) and (strike := strikes.get(swing[1])):
        words = words.replace(swing[0], "")
        bands = tuple(a.Band(band.least, (_delivered(strike.steps[0], band.steps),)) for band in bands)

    def in_its_place(found: re.Match[str]) -> str:
        cue = _CUE.match(found[0])
        if cue or _ROLL.search(found[0]):
            return f" {cue[1]}, {ROLLS.lower()}" if cue else f" {ROLLS}"
        if _ADDED.search(found[0]):
            return f" {DOUBLES}"
        return "".join(f" {part.strip().capitalize()}" for part in found[0].split(";")[1:])

    words = _OF_THE_ROWS.sub(in_its_place, words.replace(shared[0], "") if shared else words)
    return words.strip(), a.Chance(f"1d{sides}", bands)


def _delivered(attack: a.Step, steps: Steps) -> a.Attack:
    assert isinstance(attack, a.Attack)
    damage = tuple(part for step in steps if isinstance(step, a.Damage) for part in step.damage)
    return replace(attack, damage=damage, hit=tuple(step for step in steps if not isinstance(step, a.Damage)))


def _row(row: str, save: str, scope: Scope) -> Steps:
    row = re.sub(r"^[A-Z][\w ]{2,20}: ", "", row)
    if save and (found := SAVE.search(save)):
        return (a.Save(found[4].lower(), int(found[2]), failure=read_outcome(row, scope).steps),)
    if called := read_save(row, scope):
        return (*(shown(row),) * bool(called.unread.strip()), called.roll.built())
    return read_outcome(row, scope).steps
