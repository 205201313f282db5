"""States that an author makes up, such as "encased": one sentence gives it, and another says what it does."""

import re

from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.leftovers import has_proviso
from tracker.importers.statblock.outcome import Outcome
from tracker.importers.statblock.phrases import DURATION, duration_in
from tracker.importers.statblock.prose import CONDITION
from tracker.importers.statblock.sentence_patterns import ANCHOR, LABEL

_KNOWN = Lazy(rf"{CONDITION}|cursed|diseased|swallowed|engulfed|possessed|attached|affected|targeted|thrown")
_GIVES = Lazy(
    r"(?:^|\b(?:the target|(?:the|a) creature|it|and|or) )(?:is|be|becomes?) (?:also )?"
    r"(?P<state>[a-z]+e[dn])\b"
)
_CHOOSES = Lazy(r"\b(?:can|may|either|choice|random)\b")


def states_gone_on_from(sentences: list[str]) -> set[str]:
    """Those of "While encased, …" and "An ignited target…"."""
    anchors = filter(None, map(ANCHOR.match, sentences[1:]))
    named = {(found["state"] or found["adjective"]).lower() for found in anchors}
    return {state for state in named if not _KNOWN.fullmatch(state)}


def give_own_state(sentence: str, states: set[str], outcome: Outcome) -> None:
    """An effect for the later sentence to hang on, unless something in this one limits who gets it."""
    if not states:
        return
    start = label.end() if (label := LABEL.match(sentence)) else 0
    for found in _GIVES.finditer(sentence[start:]):
        lead, rest = found.string[: found.start()], found.string[found.end() :]
        limited = has_proviso(lead) or _CHOOSES.search(lead) or re.search(r"\b(?:if|unless|only)\b", rest)
        if (state := found["state"].lower()) in states and not limited:
            effect = outcome.effect(state)
            if timed := DURATION.search(rest):
                effect.lasts(**duration_in(timed))
