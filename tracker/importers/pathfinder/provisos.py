"""A sentence on terms that only the table can judge, such as "If it is flying, it takes…", as an offer."""

import re

from tracker.importers.pathfinder.clauses import read_clause
from tracker.importers.pathfinder.notes import any_told, shown
from tracker.importers.pathfinder.phrases import DAMAGE, SAVE, pattern
from tracker.importers.pathfinder.pieces import Scope, Steps, offer
from tracker.importers.pathfinder.subjects import SELF
from tracker.model import action as a

_LEADING = pattern(r"if (?P<terms>[^,]{3,200}), (?P<what>.+?)(?:, if not, (?P<otherwise>.+))?")
_TRAILING = pattern(r"(?P<what>[^,]+?) if (?P<terms>[^,]{3,120})(?P<otherwise>)")
# Terms about a roll, or about a later time, cannot be judged as the step is taken.
_NOT_NOW = pattern(
    r"\b(?:fail\w*|\w*succe\w+|would|hits?|miss\w*|critical\w*|saves?|already|dies|ends|starts|attempts"
    r"|moves|uses|later|again|next|each|when|takes|reduced|destroyed|slain|killed|attacked|so)\b"
)


def on_terms(sentence: str, scope: Scope) -> Steps | None:
    """None unless all that it does is understood."""
    sentence = sentence.strip(" .;")
    found = _LEADING.fullmatch(sentence) or _TRAILING.fullmatch(sentence)
    if not found or re.search(r"\binstead\b", sentence) or SAVE.search(sentence):
        return None
    terms = found["terms"]
    if _NOT_NOW.search(terms) or DAMAGE.search(terms):
        return None
    scope = scope._replace(own=bool(re.match(rf"{SELF} ", terms)))
    read, usual = (read_clause(found[part] or "unaffected", scope) for part in ("what", "otherwise"))
    runs = [step for step in read.steps if not isinstance(step, a.Note)]
    if not runs or read.share or any_told((*read.steps, *usual.steps)):
        return None
    return shown(sentence), offer(f"if {terms}", read.steps, usual.steps)
