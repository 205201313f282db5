"""Searching a rule set's creatures and spells by name, type and challenge rating, forgiving typos."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from math import inf
from typing import NamedTuple

from tracker.errors import Refused
from tracker.library.catalogue import Card, Catalogue
from tracker.library.lookup import cards
from tracker.library.names import other_names, singulars
from tracker.library.spellbook import Listed, Spellbook
from tracker.library.spells import spells_of
from tracker.model.base import MAX_NAME
from tracker.model.creature import rating_words
from tracker.model.ruleset import RuleSet
from tracker.text import folded

MAX_QUERY = 2 * MAX_NAME

_FIGURE = r"\d+/[1-9]\d*|\d*\.\d+|\d+"
_RANGE = re.compile(
    rf"\b(cr|challenge|level|lvl)(?![a-z])[ :=]*(?P<sign>[<>]=?)? *(?P<least>{_FIGURE})?/?"
    rf"(?: *(?P<more>-|to\b|\.\.|\+) *(?P<most>{_FIGURE})?/?)?"
)
_WORD = re.compile(r"[a-z0-9]+")
_CLOSE = 0.75  # how alike a word and its typo are
# How well one word of a query fits: a word of the name, its beginning, of the type, inside the name.
_WHOLE, _BEGUN, _KIND, _INSIDE = range(4)


class Match(NamedTuple):
    """A row of results. `lookup.ready(rules, match.card)` is a creature's stat block."""

    name: str
    kind: str  # "Huge dragon", "evocation spell"
    rating: str  # "CR 1/4", "level 3", "cantrip"
    library: str
    card: Card | None = None
    spell: Listed | None = None


class _Index:
    def __init__(self, creatures: Catalogue, spells: Spellbook) -> None:
        self.creatures, self.spells = creatures, spells
        self.keys = [*creatures, *spells]
        self.matches = [*map(_creature, creatures.values()), *map(_spell, spells.listed.values())]
        self.challenges = [_number(card.heading.challenge) for card in creatures.values()]
        self.names: dict[str, list[int]] = {}
        self.kinds: dict[str, list[int]] = {}
        for at, (key, match) in enumerate(zip(self.keys, self.matches, strict=True)):
            kind = f"{match.kind} {'' if match.card else match.rating}"
            for words, text in ((self.names, key), (self.kinds, folded(kind))):
                for word in _words(text):
                    words.setdefault(word, []).append(at)

    def fits(self, word: str) -> dict[int, int]:
        """How well the word fits each row that it fits at all."""
        found: dict[int, int] = {}
        for readings in self._readings(word):
            for reading in readings:
                for rank, rows in self._rows(reading):
                    for at in rows:
                        found[at] = min(rank, found.get(at, rank))
            if found:
                break
        return found

    def _readings(self, word: str) -> Iterator[list[str]]:
        yield [
            word,
            *(singular for singular in singulars(word) if singular in self.names or singular in self.kinds),
        ]
        # A typo is compared with whole words, and then, as it may be half typed, with their beginnings.
        vocabulary = self.names.keys() | self.kinds.keys()
        for cut in (None, len(word)):
            like = {known[:cut] for known in vocabulary if abs(len(known[:cut]) - len(word)) <= 2}
            yield get_close_matches(word, like, n=1, cutoff=_CLOSE)

    def _rows(self, word: str) -> Iterator[tuple[int, list[int]]]:
        for own, rows in self.names.items():
            if own.startswith(word):
                yield _WHOLE if own == word else _BEGUN, rows
            elif len(word) > 2 and word in own:
                yield _INSIDE, rows
        yield from ((_KIND, rows) for own, rows in self.kinds.items() if own.startswith(word))

    def figure(self, at: int, what: str) -> float | None:
        match = self.matches[at]
        if what in ("cr", "challenge"):
            return self.challenges[at] if match.card else None
        if match.card:
            return None if match.card.heading.challenge else match.card.heading.level
        return match.spell.action.level if match.spell else None


_indexes: dict[tuple[str, ...], _Index] = {}


def search(rules: RuleSet, query: str, *, spells: bool = True) -> list[Match]:
    """What fits every part of the query, best first. An empty query lists every creature."""
    if len(query) > MAX_QUERY:
        raise Refused(f"A search may have at most {MAX_QUERY} characters.")
    index, text = _index(rules), folded(query)
    text = next((name for name in (text, *other_names(text)) if name in index.creatures), text)
    ranges = [] if text in index.creatures else list(_RANGE.finditer(text))
    name = " ".join(_RANGE.sub(" ", text).split()) if ranges else text
    words = _words(name)
    if name and not words:
        return []
    ranks = dict.fromkeys(range(len(index.keys if spells and text else index.creatures)), 0)
    for word in words:
        ranks = {at: ranks[at] + rank for at, rank in index.fits(word).items() if at in ranks}
        if not ranks:
            return []
    for found in ranges:
        ranks = {at: rank for at, rank in ranks.items() if _within(index.figure(at, found[1]), found)}

    def order(at: int) -> tuple[object, ...]:
        key = index.keys[at]
        figure = index.figure(at, ranges[0][1]) if ranges else 0
        bare = ranks[at] < _KIND and len(key.split()) == len(words)  # "Goblin" before "Goblin Boss"
        return (
            key != name,
            at >= len(index.creatures),
            figure,
            ranks[at],
            not bare,
            not key.startswith(name),
            key,
        )

    return [index.matches[at] for at in sorted(ranks, key=order)]


def _index(rules: RuleSet) -> _Index:
    creatures, spells = cards(rules), spells_of(rules)
    index = _indexes.get(rules.libraries)
    if index is None or index.creatures is not creatures or index.spells is not spells:
        index = _indexes[rules.libraries] = _Index(creatures, spells)
    return index


def _creature(card: Card) -> Match:
    heading = card.heading
    rating = rating_words(heading.challenge, heading.level)
    return Match(heading.name, f"{heading.size} {heading.type}".strip(), rating, card.library, card=card)


def _spell(spell: Listed) -> Match:
    rating = f"level {spell.action.level}" if spell.action.level else "cantrip"
    return Match(spell.action.name, f"{spell.school} spell", rating, spell.library, spell=spell)


def _words(text: str) -> list[str]:
    return list(dict.fromkeys(_WORD.findall(text.replace("'", ""))))


def _number(text: str) -> float | None:
    if not (found := re.match(_FIGURE, text)):
        return None
    over, _, under = found[0].partition("/")
    return float(over) / float(under or 1)


def _within(figure: float | None, found: re.Match[str]) -> bool:
    """A range that is half typed, such as `cr 5-`, is open at that end."""
    if figure is None:
        return False
    least, most = _number(found["least"] or ""), _number(found["most"] or "")
    if least is None:
        return most is None or figure <= most
    if sign := found["sign"]:
        return "=" in sign if figure == least else (figure < least) == ("<" in sign)
    low, high = sorted((least, (inf if found["more"] else least) if most is None else most))
    return low <= figure <= high
