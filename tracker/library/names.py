"""Choosing among a library's names from what the GM typed."""

import re
from collections.abc import Callable, Collection, Iterator

from tracker.errors import Refused
from tracker.grammar.prefixes import ambiguous, matches
from tracker.text import folded, suggestion

_WORD = re.compile("[a-z0-9]+")  # so that hyphens and apostrophes need not be typed
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("i", "us"))
_FORM = re.compile(r"(?:, | \(| )(?:human(?:oid)?|hybrid|bat|bear|boar|mist|rat|tiger|vampire|wolf) form\)?$")
_INDEXED = re.compile(r"([^,]+), ([^,(]+?)( \(.*)?")


def other_names(name: str) -> list[str]:
    """What other tools' "werewolf, hybrid form", "rat, giant" and "elf, drow" are called here."""
    if (whole := _FORM.sub("", name)) != name:
        return [whole]
    found = _INDEXED.fullmatch(name)
    return [f"{found[2]} {found[1]}{found[3] or ''}", found[2]] if found else []


def singulars(word: str) -> list[str]:
    """What a word would be the plural of: "goblins", "harpies", "wolves"."""
    return [word.removesuffix(many) + one for many, one in _PLURALS if word.endswith(many) and word != many]


def choose(typed: str, keys: Collection[str], spelt: Callable[[str], str], what: str) -> str:
    """The one of the folded `keys` that `typed` stands for. `spelt` gives a key's name for messages."""
    wanted = folded(typed)
    for found in _readings(wanted, keys) if wanted else ():
        if len(found) == 1:
            return found[0]
        if found:
            found.sort(key=lambda key: (len(key.split()), key))
            raise ambiguous(typed, [spelt(key) for key in found])
    raise Refused(f'There is no {what} "{typed}" in the library.{suggestion(typed, map(spelt, keys))}')


def _readings(wanted: str, keys: Collection[str]) -> Iterator[list[str]]:
    """The surest first: the name, its beginning, its plural, each word's beginning, a second name."""
    yield [wanted] if wanted in keys else matches(wanted, keys)
    yield [key for key in singulars(wanted) if key in keys]
    yield [key for key in other_names(wanted) if key in keys][:1]
    words = _WORD.findall(wanted) or [wanted]
    begun = ((key, _WORD.findall(key)) for key in keys if key.startswith(words[0]))
    yield [key for key, own in begun if len(own) >= len(words) and all(map(str.startswith, own, words))]
    yield [key for key in keys if key.endswith((f"/{wanted}", f"({wanted})"))]  # "Succubus/Incubus"
