"""Tables of rewordings. None may drop a proviso that it does not name."""

import re
from collections.abc import Callable, Mapping

from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.leftovers import passes_over
from tracker.importers.statblock.prose import pattern

Instead = str | Callable[[re.Match[str]], str]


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
        if found[0][:1].isupper() and text.endswith(". ", 0, found.start()):  # or two sentences would be one
            new = new[:1].upper() + new[1:]
        return found[0] if passes_over(found, new) else new

    return words.sub(safely, text)
