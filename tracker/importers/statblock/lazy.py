"""Patterns that are compiled and tried only for a text that has their words."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any

from tracker.importers.statblock.prose import pattern

_TOKEN = re.compile(
    r"(?P<open>\((?:\?(?:P<\w+>|<?[=!]|:))?)|(?P<words>(?:[\w ,':;](?![?*{]))+)"
    r"|\\.|\[[^]]*\]|\{[\d,]*\}|\)[?*{]?|.",
    re.DOTALL,
)
_SHORTEST_CLUE = 3  # characters


def _clues(tokens: Iterator[re.Match[str]]) -> list[tuple[str, ...]]:
    """Up to the end of this group: sets of words, of each of which a matching text has one."""
    branches: list[list[tuple[str, ...]]] = [[]]
    optional = False
    for token in tokens:
        if token["open"]:
            inner = _clues(tokens)
            branches[-1] += [] if token[0].endswith("!") else inner
        elif token[0][0] == ")":
            optional = len(token[0]) > 1
            break
        elif token[0] == "|":
            branches.append([])
        elif token["words"] and len(token[0]) >= _SHORTEST_CLUE and token[0].strip(",0123456789"):
            branches[-1].append((token[0].lower(),))
    if optional or not all(branches):
        return []
    ranked = [sorted(clues, key=lambda clue: -min(map(len, clue))) for clues in branches]
    return ranked[0] if len(ranked) == 1 else [tuple(word for clues in ranked for word in clues[0])]


_lower = lru_cache(maxsize=32)(str.lower)


class Lazy:
    def __init__(self, source: str) -> None:
        self.pattern = source

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return pattern(self.pattern)

    @cached_property
    def _clues(self) -> list[tuple[str, ...]]:
        return _clues(_TOKEN.finditer(self.pattern))

    def may_match(self, lower: str) -> bool:
        for clue in self._clues:
            for words in clue:
                if words in lower:
                    break
            else:
                return False
        return True

    def search(self, text: str, *span: int) -> re.Match[str] | None:
        return self.regex.search(text, *span) if self.may_match(_lower(text)) else None

    def match(self, text: str, at: int = 0) -> re.Match[str] | None:
        return self.regex.match(text, at) if self.may_match(_lower(text)) else None

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self.regex.fullmatch(text) if self.may_match(_lower(text)) else None

    def finditer(self, text: str, at: int = 0) -> Iterator[re.Match[str]]:
        return self.regex.finditer(text, at) if self.may_match(_lower(text)) else iter(())

    def findall(self, text: str) -> list[Any]:
        return self.regex.findall(text) if self.may_match(_lower(text)) else []

    def sub(self, instead: str, text: str) -> str:
        return self.regex.sub(instead, text) if self.may_match(_lower(text)) else text
