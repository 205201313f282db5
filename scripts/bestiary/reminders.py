"""Our own line for each passage that is not wholly modelled. The lines themselves are in reminders/."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from tracker.importers.statblock import Passage
from tracker.importers.statblock.prose import ABILITY, DAMAGE_TYPE, DICE, FEET, dice_in, pattern

MAX_LENGTH = 160

_DAMAGE = pattern(rf"\(({DICE})\) (?:({DAMAGE_TYPE}) )?damage")
_FIGURES = {
    "dc": pattern(r"(?<!escape )DC (\d+)"),
    "feet": pattern(rf"(\d+)[ -]?{FEET}"),
    "span": pattern(r"(\d+ (?:minute|hour)s?)"),
}
_SAVE = pattern(rf"DC (?P<dc>\d+) ({ABILITY}) saving|({ABILITY}) Saving Throw: DC (?P<late>\d+)")


class Reminders:
    """Looks for "Monster/Passage" and then "Passage", in the library's table and then in `both`."""

    def __init__(self) -> None:
        self.lines: dict[tuple[str, str], str] = {}
        for path in sorted(Path(__file__).with_name("reminders").glob("*.toml")):
            for table, lines in tomllib.loads(path.read_text(encoding="utf-8")).items():
                self.lines |= {(table, key): line for key, line in lines.items()}
        self.used: set[tuple[str, str]] = set()
        self.missing: list[str] = []

    def line(self, library: str, monster: str, passage: Passage) -> str:
        name = passage.name.partition(" (")[0]
        keys = [(table, key) for key in (f"{monster}/{name}", name) for table in (library, "both")]
        key = next((each for each in keys if each in self.lines), None)
        if key:
            self.used.add(key)
            try:
                return self.lines[key].format_map(_figures(passage.text))
            except KeyError as error:
                name += f", which has no {error}"
        self.missing.append(f"{library}: {monster}/{name}")
        return ""

    def faults(self) -> Iterator[str]:
        yield from (f"no reminder for {each}" for each in dict.fromkeys(self.missing))
        yield from (f"the reminder {key} is not used" for key in self.lines if key not in self.used)
        yield from (
            f"the reminder {key} is too long" for key, line in self.lines.items() if len(line) > MAX_LENGTH
        )


def _figures(text: str) -> dict[str, str]:
    """What a line may name in braces: the first such figure of the passage."""
    figures = {name: found[1] for name, words in _FIGURES.items() if (found := words.search(text))}
    if found := _DAMAGE.search(text):
        figures["damage"] = f"{dice_in(found[1])} {(found[2] or '').lower()}".strip()
    if found := _SAVE.search(text):
        figures["save"] = f"{(found[2] or found[3])[:3].title()} {found['dc'] or found['late']}"
    if found := re.search(r"(\d+) (?:hit points|damage)", text, re.IGNORECASE):
        figures["hp"] = found[1]
    return figures
