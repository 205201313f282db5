"""Fitting the app's own labels, examples and help to a game that lacks what they speak of."""

import re
from collections.abc import Iterable

from tracker.model.ruleset import Feature, RuleSet

_MENTIONS: dict[Feature, str] = {
    "legendary": r"legendary|\blair\b",
    "concentration": r"concentrat",
    "bonus actions": r"^bonus$|bonus action",
    "advantage": r"advantage",
    "classes": r"^class\b|species|feats|hit dice|half proficient|\[class\]",
    "challenge": r"challenge",
    "surprise": r"surprise",
    "passive": r"^passive\b",
}


reworded = RuleSet.reworded


def is_foreign(rules: RuleSet, text: str) -> bool:
    """Whether it speaks of something that the game lacks, even in the game's own phrases."""
    text = reworded(rules, text)
    return any(re.search(_MENTIONS[feature], text, re.IGNORECASE) for feature in rules.lacks)


def own_rows(rules: RuleSet, rows: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Of help, each a term and its meaning."""
    kept = (row for row in rows if not any(is_foreign(rules, text) for text in row[:2]))
    return [tuple(reworded(rules, text) for text in row) for row in kept]
