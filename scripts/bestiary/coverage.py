"""That a monster has its source's figures, and none of its sentences."""

import re
from collections.abc import Iterator

from scripts.bestiary.assembly import Monster
from scripts.bestiary.entries import SHOWN
from tracker.importers.statblock import StatBlock
from tracker.importers.statblock.accounting import held_figures, leaves, printed_figures
from tracker.importers.statblock.prose import one_line
from tracker.model.creature import Creature

_SHARED_WORDS = 7


def lost_figures(monster: Monster) -> Iterator[str]:
    """Every to-hit, DC and roll of dice must be in the monster's data, or else in the entry's words."""
    held = held_figures(monster.creature)
    for passage in monster.passages:
        entry = passage.entry
        if "Spellcasting" in passage.name or (entry and entry.because and entry.kind not in SHOWN):
            continue
        said = printed_figures(f"{entry.text} {entry.note}") if entry else []
        for figure in printed_figures(one_line(passage.source)):
            if figure not in held and figure not in said:
                yield f"{passage.name} has lost {figure}"


def copied(block: StatBlock, creature: Creature) -> Iterator[str]:
    """Any text of ours that has a run of words from the source."""

    def runs(text: str) -> set[tuple[str, ...]]:
        words = re.findall(r"[\w']+", text.lower())
        return {tuple(words[at : at + _SHARED_WORDS]) for at in range(len(words) - _SHARED_WORDS + 1)}

    passages = (
        *block.traits,
        *block.actions,
        *block.bonus_actions,
        *block.reactions,
        *block.legendary_actions,
    )
    source = runs(" ".join(one_line(passage.text) for passage in passages))
    ours = {str(text) for key, text in leaves(creature) if key in ("text", "note", "range", "says")}
    # A spell list has only names.
    prose = (text for text in ours if not re.match(r"Also |DC \d|[+]\d+ to hit|at will: |\d/day: ", text))
    return (f"{creature.name} repeats the source: {text}" for text in sorted(prose) if runs(text) & source)
