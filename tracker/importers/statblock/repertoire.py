"""The actions that a routine may name, and finding their names among its words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache

from tracker.importers.statblock.actions import Read
from tracker.importers.statblock.prose import NUMBERS
from tracker.model import action as a

Token = str | list[str]
"""A word, or a name as the actions that it may mean."""

WORD = re.compile(r"[\w'-]+|[,:]")
FILLER = frozenset(
    WORD.findall(
        "attack with its his her their the it make use using of either both can also weapon to in any"
        " combination time strike other melee ranged and or , : action ability spell instead he she it'"
        " choosing between"
        " from feature"
    )
)
_LONGEST_NAME = 6  # words


@lru_cache(maxsize=1024)
def _stem(word: str) -> str:
    word = word.lower()
    if word in ("its", "his", "as"):
        return word
    return re.sub(r"(?<=[sc]h)es$|(?<!s)s$", "", word.replace("hooves", "hoof").replace("knives", "knife"))


def _plainly(found: re.Match[str]) -> str:
    """Neither "casts a spell" nor "with a bow" counts an attack."""
    return "" if found[1] is None else "uses spellcasting"


def unbracketed(name: str) -> str:
    return name.replace("(", "").replace(")", "")


@lru_cache(maxsize=1024)
def _key(name: str) -> tuple[str, ...]:
    return tuple(_stem(word) for word in WORD.findall(re.sub(r",? ?\+\d", "", name.partition(" (")[0])))


@dataclass
class Repertoire:
    """What a routine may name: the creature's other actions, and spells that it only lists."""

    actions: dict[str, Read]
    listed: Iterable[str] = ()
    names: dict[tuple[str, ...], list[str]] = field(default_factory=dict)
    words: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        parts: dict[tuple[str, ...], list[str]] = {}
        for name, (action, *_) in self.actions.items():
            key = _key(name)
            self.names.setdefault(key, [name])
            self.names.setdefault(_key(unbracketed(name)), [name])
            if action.level is None:
                aside = _key(name.partition(" (")[2]) if "only" not in name.lower() else ()
                for part in {key[-1:], key[:1], key[-2:], _key(action.pool), aside}:
                    parts.setdefault(part, []).append(name)
        for name in (*self.listed, "Spellcasting"):
            self.names.setdefault(_key(name), [name])
        attacks = set(self.attacks())
        for part, names in parts.items():
            if part and part[0] not in FILLER and part[0] not in NUMBERS:
                self.names.setdefault(part, sorted(names, key=lambda name: name not in attacks))
        self.names.pop(("attack",), None)
        self.words = {"attack", "strike", *(word for name in self.actions for word in _key(name))}

    def tokens(self, text: str) -> list[Token]:
        text = re.sub(r"\b(?:throws|hurls|takes|fires)\b(?! (?:its|a use))|\bmakes up to\b", "makes", text)
        text = re.sub(r"(?<=with )(?:an?|one of \w+) (?=(?:melee |ranged )?weapon)|\+\d ", "", text)
        text = re.sub(
            r"\b(?:as well as|followed by|plus|then)\b|(?<= )[&+](?= )",
            "and",
            re.sub(r"\bmay\b", "can", text),
        )
        text = re.sub(r"\bcast(s?) (?:an?|one) (?:spell|cantrip)\b|(?<=with )an? ", _plainly, text)
        text = re.sub(r"\bcasts\b", "uses", re.sub(r"(?<=\d) ?[x×](?= )", "", text))
        text = re.sub(r"(?<= )[x×] ?(\d)\b", r"\1 times", text)
        words = [_stem(word) for word in WORD.findall(re.sub("--|—| - ", ": ", text))]
        words = [self._meant(word) for word in self._with_compounds(words)]
        found: list[Token] = []
        at = 0
        while at < len(words):
            size = next(
                (n for n in range(_LONGEST_NAME, 0, -1) if tuple(words[at : at + n]) in self.names), 0
            )
            found.append(self.names[tuple(words[at : at + size])] if size else words[at])
            at += size or 1
        return found

    def _with_compounds(self, words: list[str]) -> list[str]:
        """As "tail spike" is written for an action named "Tailspike"."""
        joined: list[str] = []
        for word in words:
            if joined and joined[-1] + word in self.words:
                joined[-1] += word
            else:
                joined.append(word)
        return joined

    def _meant(self, word: str) -> str:
        """The word of a name that this one misspells, or that misspells this one."""
        if len(word) < 4 or word in FILLER or word in NUMBERS or word in self.words:
            return word
        return next(
            iter(get_close_matches(word, self.words, n=1, cutoff=0.88 if len(word) < 7 else 0.85)), word
        )

    def named(self, text: str) -> list[str]:
        return list(
            dict.fromkeys(name for token in self.tokens(text) if isinstance(token, list) for name in token)
        )

    def attacks(self, reach: str = "") -> list[str]:
        return [
            name
            for name, (action, *_) in self.actions.items()
            if action.kind == "action" and action.level is None and self.is_free(name)
            if action.steps and isinstance(first := action.steps[0], a.Attack)
            if reach in ("", first.reach) or self.way(name, reach)
        ]

    def way(self, name: str, reach: str) -> str:
        ways = self.actions[name].action.alternatives if name in self.actions else ()
        return reach if any(way.name == reach for way in ways) else ""

    def is_free(self, name: str) -> bool:
        """Whether it can be used on any target, on any turn."""
        if name not in self.actions:
            return False
        action = self.actions[name].action
        return not (action.range.endswith(" only") or action.recharge or action.uses)
