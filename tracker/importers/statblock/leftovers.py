"""Accounting for a passage's words: which of them no pattern that was used has spelt out.

Scenery is endless, but the words that limit a rule are few, and so are the game's terms. A pattern's wildcard
may pass over the first kind and never over the others.
"""

import re
from functools import cache

from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.prose import CONDITION, pattern, sentences

_WORD = re.compile(r"as if\b|[a-z]+(?:'t)?|\d+d\d+")
_PROVISOS = frozenset(
    _WORD.findall(
        "if unless while whilst until when whenever except only provided instead otherwise after before"
        " during without whether once again cumulative"
    )
)
_TERMS = frozenset(
    _WORD.findall(
        "damage advantage disadvantage save saves saving dc ac check checks resistance resistant immune"
        " immunity vulnerable vulnerability bonus penalty reaction reactions attack attacks hit hits hp"
        " regains regain exhaustion concentration dies half double twice automatically can't cannot isn't"
        " aren't doesn't don't not non lasts round rounds minute minutes hour hours turn turns"
        f" {CONDITION}"
    )
)
_BEARING = _PROVISOS | _TERMS
# With what only a map knows, which the stat block shows.
_PLAIN = frozenset(
    _WORD.findall(
        "a an the this that these those its it itself his her him he she their them they s of to in on at by"
        " from and or is are be has have can must also then each every any all one single other another"
        " target targets creature creatures enemy enemies within inside area feet foot ft reach range ranged"
        " everyone themselves may himself herself melee see sees hear choice chooses chosen point space"
        " ground"
        " centered originating radius cone line cube"
        " sphere cylinder emanation long wide high tall square path there here caught monster"
    )
)
_VICTIM = pattern(
    r"\b(?:(?:each|every|any|one|an?) (?:[\w-]+,? ){0,2}?)?"
    r"(?:creatures?|targets?|enem(?:y|ies)|humanoids?|anyone|everyone|all(?:y|ies))\b"
)
_CLAUSE_END = pattern(r"[.;](?: |$)|,? and (?:it|its|the|is|isn't|has|can|can't|deals?)\b")
_LONGEST_NAME = 3  # words
_NAMING = {"the": _LONGEST_NAME, "its": 1, "this": 1}


@cache
def _spelt_out(source: str) -> tuple[frozenset[str], tuple[str, ...]]:
    """A pattern's whole words, and the stems to which it adds endings."""
    source = re.sub(r"\\[a-zA-Z]|\(\?P<\w+>|\[[^]]*\]", " ", source).lower()
    words = _WORD.findall(source) + re.findall(r"([a-z]+)[a-z]\?", source)
    return frozenset(words), tuple(re.findall(r"([a-z]{3,})\(\?:[a-z]", source))


def _is_spelt(word: str, by: re.Pattern[str]) -> bool:
    words, stems = _spelt_out(by.pattern)
    if word[0].isdigit():
        return r"d ?\d" in by.pattern or r"d\d" in by.pattern
    return word in words or word.startswith(stems) or (word == "disadvantage" and "dis" in words)


def bears(text: str) -> bool:
    """Whether the words are more than scenery."""
    return any(word in _BEARING or word[0].isdigit() for word in _WORD.findall(text.lower()))


def has_proviso(text: str) -> bool:
    return not _PROVISOS.isdisjoint(_WORD.findall(text.lower()))


def passes_over(found: re.Match[str], kept: str = "") -> bool:
    """Whether a wildcard took a proviso, which is not in the words that are `kept` either."""
    taken = _PROVISOS.intersection(_WORD.findall(found[0].lower())).difference(_WORD.findall(kept.lower()))
    return not all(_is_spelt(word, found.re) for word in taken)


class Tally:
    """A text, and the matches that something was built from."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.used: list[re.Match[str]] = []
        self._spans: list[range] = []

    def find(self, words: re.Pattern[str] | Lazy, start: int = 0) -> re.Match[str] | None:
        if found := words.search(self.text, start):
            self.used.append(found)
        return found

    def find_all(self, words: re.Pattern[str] | Lazy) -> list[re.Match[str]]:
        self.used += (found := list(words.finditer(self.text)))
        return found

    def understood(self, start: int, end: int) -> None:
        """Every word of this stretch was read by something else."""
        self._spans.append(range(start, end))

    def left(self, *, scenery: bool = False) -> list[str]:
        """The sentences with a word to spare. With `scenery`, any may stand before a victim is named."""
        found, at = [], 0
        for sentence in sentences(self.text):
            strict = start = self.text.index(sentence, at)
            at = start + len(sentence)
            if scenery:
                victim = _VICTIM.search(self.text, start, at)
                strict = victim.start() if victim else at
            if self.spare(start, at, strict):
                found.append(sentence)
        return found

    def qualifies(self, found: re.Match[str]) -> bool:
        """Whether the match's sentence has a word to spare before it, or in the rest of its clause."""
        start = self.text.rfind(". ", 0, found.start()) + 1
        end = _CLAUSE_END.search(self.text, found.end() - 1)
        return bool(self.spare(start, end.start() if end else len(self.text), start))

    def spare(self, start: int, end: int, strict: int) -> list[str]:
        """Words that bear on a fight and, from `strict` on, any that are neither plain nor a name."""
        spare, naming = [], _LONGEST_NAME  # a sentence may open with a name
        for found in _WORD.finditer(self.text.lower(), start, end):
            word, at = found[0], found.start()
            spelt = any(used.start() <= at < used.end() and _is_spelt(word, used.re) for used in self.used)
            if spelt or word in _PLAIN or any(at in span for span in self._spans):
                naming = _NAMING.get(word, 0)
            elif word in _BEARING or word[0].isdigit() or (at >= strict and not naming):
                spare.append(word)
            else:
                naming = max(naming - 1, 0)
        return spare
