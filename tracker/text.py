"""Keeping users' text harmless, and comparing it the way people type it."""

import re
from collections.abc import Iterable
from functools import lru_cache

# C0 and C1 controls, line separators, bidirectional overrides, and surrogates from undecodable bytes.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Return one line that cannot move a terminal's cursor or change its state."""
    return _CONTROLS.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def in_ascii(text: str) -> str:
    """Spell a name with the letters of a plain keyboard."""
    if text.isascii():
        return text
    from anyascii import anyascii

    return anyascii(text)


@lru_cache(maxsize=16384)
def folded(text: str) -> str:
    """Return the form in which names are compared: no case, accents or extra spaces."""
    return " ".join(in_ascii(text).lower().split())


def suggestion(word: str, known: Iterable[str], closeness: float = 0.6) -> str:
    """Return ` Did you mean X?` for a near miss, and otherwise nothing."""
    from difflib import get_close_matches

    spellings = {folded(spelling): spelling for spelling in known}
    close = get_close_matches(folded(word)[:80], spellings, n=1, cutoff=closeness)
    return f' Did you mean "{spellings[close[0]]}"?' if close else ""
