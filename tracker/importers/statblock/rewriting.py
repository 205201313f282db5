"""Long tables of patterns, each of which is compiled and tried only for a text that has its words."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from tracker.importers.statblock.leftovers import passes_over
from tracker.importers.statblock.prose import pattern

Instead = str | Callable[[re.Match[str]], str]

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


class Lazy:
    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return pattern(self._source)

    @cached_property
    def _clues(self) -> list[tuple[str, ...]]:
        return _clues(_TOKEN.finditer(self._source))

    def may_match(self, lower: str) -> bool:
        for clue in self._clues:
            for words in clue:
                if words in lower:
                    break
            else:
                return False
        return True


class Rewriter:
    """Each group is applied in order, and only to a text in which its key is found."""

    def __init__(self, *groups: tuple[str, Mapping[str, Instead]]) -> None:
        self._groups = [
            (pattern(key), [(Lazy(words), instead) for words, instead in group.items()])
            for key, group in groups
        ]

    def __call__(self, text: str) -> str:
        lower = text.lower()
        for key, group in self._groups:
            for words, instead in group if key.search(text) else ():
                if words.may_match(lower) and words.regex.search(text):
                    text = _rewritten(words.regex, instead, text)
                    lower = text.lower()
        return text


def _rewritten(words: re.Pattern[str], instead: Instead, text: str) -> str:
    def safely(found: re.Match[str]) -> str:
        new = found.expand(instead) if isinstance(instead, str) else instead(found)
        return found[0] if passes_over(found, new) else new

    return words.sub(safely, text)
