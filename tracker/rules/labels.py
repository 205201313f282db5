"""Labels: short, in plain ASCII, never changed and never used twice in one fight."""

import re
from collections.abc import Iterable, Iterator
from itertools import count, product
from string import ascii_lowercase

from tracker.text import in_ascii

# Words that the command language would not read as a name. A test keeps this in step with its verbs.
_RESERVED = """
action add adjust alias all attack by cast check clear concentrate cond contest damage delay dice
dying effect end foes forward group halve heal help hide hit init keep kill knockout learn legendary log maxhp
move next note odds overrule party passive quit react redo reface remove rest restore reveal revive roll
rolled save secret show side spare spend stabilise stabilize start status surprise temp undo use wave with"""
RESERVED = frozenset(_RESERVED.split())


def stem_of(label: str) -> str:
    return label.rstrip("0123456789")


class Labeller:
    def __init__(self, given: Iterable[tuple[str, str, bool]]) -> None:
        """`given` is each label so far, with the name it stands for and whether it is a first name."""
        self._taken: set[str] = set()
        self._numbers: dict[str, int] = {}  # stem -> the highest so far
        self._stems: dict[str, str] = {}  # name -> stem
        for label, name, personal in given:
            self._record(label, name, personal)

    def label(self, name: str, personal: bool) -> str:
        """A party member's first name; for anyone else, an initial and a number."""
        if personal:
            words = (re.sub("[^A-Za-z0-9]", "", word) for word in in_ascii(name).split())
            first = next((word for word in words if word[:1].isalpha()), "Pc")[:12]
            stem = first[0].upper() + first[1:]
            reserved = stem.lower() in RESERVED
            numbered = (f"{stem}{number}" for number in count(1 if reserved else 2))
            label = stem if not reserved and stem.lower() not in self._taken else self._first_free(numbered)
        else:
            stem = self._stems.get(name.lower()) or next(
                s for s in _stems_for(name) if s.lower() not in self._numbers
            )
            label = self._first_free(f"{stem}{n}" for n in count(self._numbers.get(stem.lower(), 0) + 1))
        self._record(label, name, personal)
        return label

    def _first_free(self, labels: Iterator[str]) -> str:
        return next(label for label in labels if label.lower() not in self._taken)

    def _record(self, label: str, name: str, personal: bool) -> None:
        stem = stem_of(label)
        self._taken.add(label.lower())
        self._numbers[stem.lower()] = max(self._numbers.get(stem.lower(), 0), int(label[len(stem) :] or 0))
        if not personal:
            self._stems.setdefault(name.lower(), stem)


def _stems_for(name: str) -> Iterator[str]:
    """G, Gh, Gho, and then Ga, Gb… for a name whose beginnings are all taken."""
    letters = re.sub("[^a-z]", "", in_ascii(name).lower()) or "x"
    for length in range(1, min(len(letters), 4) + 1):
        yield letters[:length].capitalize()
    for length in count(1):
        for more in product(ascii_lowercase, repeat=length):
            yield letters[0].upper() + "".join(more)
