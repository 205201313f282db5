"""Labels: short, in plain ASCII, never changed and never used twice in one fight."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, count, product
from string import ascii_lowercase

from tracker.text import in_ascii

# Words that the command language would not read as a name. A test keeps this in step with its verbs.
_RESERVED = """
accept action add adjust alias all attack back by cast check clear concentrate cond contest damage delay
dice dying edit effect end enter escape flee foes forward group halve heal help hide hit init keep kill
knockout learn leave legendary level log maxhp move next note odds overrule party passive quit react
ready redo reface remove resist rest restore retarget reveal revive roll rolled save say secret show side
skip spare spend stabilise stabilize start status surprise surrender switch temp then title undo use wave
with"""
RESERVED = frozenset(_RESERVED.split())

# What a label passes over at the start of a name.
_TITLES = """
a an the
mr mrs ms miss mister madam madame master mistress dr doctor prof professor
sir ser dame lord lady king queen prince princess duke duchess baron baroness count countess earl
emperor empress
captain capt commander general admiral colonel major lieutenant lt sergeant sgt corporal chief
sheriff mayor elite weak
brother sister father mother friar abbot abbess bishop saint st reverend elder
uncle aunt auntie granny grandma grandpa grandmother grandfather"""
TITLES = frozenset(_TITLES.split())
EPITHETS = frozenset(("old", "young", "little", "big"))  # only before a first name


def stem_of(label: str) -> str:
    return label.rstrip("0123456789")


def is_personal(side: str) -> bool:
    """Whether it goes by a first name, and not by an initial and a number."""
    return side in ("party", "lair")


def _words_of(name: str, titles: frozenset[str]) -> list[str]:
    """From the first that is no title or article. Of a name that has nothing else, the last."""
    plain = (re.sub("[^A-Za-z0-9]", "", word) for word in re.split(r"\s|(?<=\w\w)\.", in_ascii(name)))
    words = [word for word in plain if word]
    for at, word in enumerate(words[:-1]):
        # In "Captain of the Guard" and "Captain 2", the title is the name.
        if word.lower() not in titles or words[at + 1].lower() == "of" or not words[at + 1][0].isalpha():
            return words[at:]
    return words[-1:]


class Labeller:
    def __init__(self, given: Iterable[tuple[str, str, bool]]) -> None:
        """`given` is each label so far, with the name it stands for and whether it is a first name."""
        self._taken: set[str] = set()
        self._numbers: dict[str, int] = {}  # stem -> the highest so far
        self._stems: dict[str, str] = {}  # name -> stem
        # These go on from where they stopped, so that a thousand alike cost no more each than ten.
        self._namesakes: dict[str, Iterator[int]] = {}
        self._spare_stems: dict[str, Iterator[str]] = {}  # by initial
        for label, name, personal in given:
            self._record(label, name, personal)

    def label(self, name: str, personal: bool) -> str:
        """A party member's first name; for anyone else, an initial and a number."""
        if personal:
            first = next((word for word in _words_of(name, TITLES | EPITHETS) if word[:1].isalpha()), "Pc")[
                :12
            ]
            stem = first[0].upper() + first[1:]
            reserved = stem.lower() in RESERVED
            numbers = self._namesakes.setdefault(stem.lower(), count(1 if reserved else 2))
            numbered = (f"{stem}{number}" for number in numbers)
            label = stem if not reserved and stem.lower() not in self._taken else self._first_free(numbered)
        else:
            stem = self._stems.get(name.lower()) or self._free_stem(name)
            label = self._first_free(f"{stem}{n}" for n in count(self._numbers.get(stem.lower(), 0) + 1))
        self._record(label, name, personal)
        return label

    def _free_stem(self, name: str) -> str:
        """G, Gh, Gho, and then Ga, Gb… for a name whose beginnings are all taken."""
        letters = re.sub("[^a-z]", "", "".join(_words_of(name, TITLES)).lower()) or "x"
        beginnings = (letters[:length] for length in range(1, 5))
        spare = self._spare_stems.setdefault(letters[0], _stems_from(letters[0]))
        return next(stem for stem in chain(beginnings, spare) if stem not in self._numbers).capitalize()

    def _first_free(self, labels: Iterator[str]) -> str:
        return next(label for label in labels if label.lower() not in self._taken)

    def _record(self, label: str, name: str, personal: bool) -> None:
        stem = stem_of(label)
        self._taken.add(label.lower())
        self._numbers[stem.lower()] = max(self._numbers.get(stem.lower(), 0), int(label[len(stem) :] or 0))
        if not personal:
            self._stems.setdefault(name.lower(), stem)


@lru_cache(maxsize=16)
def next_labels(
    given: tuple[tuple[str, str, bool], ...], wanted: tuple[tuple[str, bool], ...]
) -> tuple[str, ...]:
    """For each name that is `wanted`. Each fight of a forecast asks the same for its reinforcements."""
    labeller = Labeller(given)
    return tuple(labeller.label(name, personal) for name, personal in wanted)


def _stems_from(initial: str) -> Iterator[str]:
    for length in count(1):
        for more in product(ascii_lowercase, repeat=length):
            yield initial + "".join(more)
