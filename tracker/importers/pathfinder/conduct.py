"""What a creature must or must not do, which no roll enforces. It is an effect, to be seen and to end."""

import re
import textwrap
from collections.abc import Sequence

from msgspec.structs import replace

from tracker.importers.pathfinder.endings import is_endless
from tracker.importers.pathfinder.phrases import DAMAGE
from tracker.importers.pathfinder.subjects import SELF, as_printed
from tracker.model import action as a
from tracker.model.element import Trigger

CONDUCT = "conduct"  # the tag of such an effect
_MORE = (
    r"(?:(?!\b(?:and|but|for(?! [a-z]+ful| [a-z]+less)|until"
    r"|while(?! avoiding)|unless|if|as long)\b)[^,;()]){0,130}"
)
CONDUCT_RULE = (
    r"can't (?:(?:use|take) hostile actions|aid|flank|remove(?= armor)|target|be a willing|step|stride|fly)\b"
    rf"{_MORE}|(?:doesn't|don't|can't) (?:treat|count) [\w ]{{3,30}} as (?:its |an )?all(?:y|ies)"
    rf"|treats no one as an ally|must spend [\w ]{{0,15}}actions (?:on its turn )?(?:to move|moving) {_MORE}"
    r"|(?:go|goes) berserk|can't reduce (?:its|their) sickened \w+(?: while [\w ]{3,40})?"
)
_OF_THE_MIND = ("confused", "controlled", "fascinated", "fleeing", "frightened", "sickened")
_LONGEST_NAME = 32


def conduct(words: str) -> tuple[a.Step, ...] | None:
    """Of words that match `CONDUCT_RULE`."""
    if DAMAGE.search(words):
        return None
    stays = Trigger(
        ("aims",), (a.Cancel(),), offer=True, when=("source",) * bool(re.search(SELF, words)), says=""
    )
    return (marking(re.sub("^go(?:es)? ", "", words), (stays,) * ("hostile" in words)),)


def anchored(effect: a.AddEffect, earlier: Sequence[a.Step]) -> a.AddEffect:
    """One with no end of its own lasts as long as the state of mind that it came with."""
    if CONDUCT not in effect.tags or not is_endless(effect):
        return effect
    states = (getattr(step, "name", "") for step in reversed(earlier))
    return replace(effect, during=next((name for name in states if name in _OF_THE_MIND), ""))


def marking(words: str, elements: tuple[Trigger, ...] = ()) -> a.AddEffect:
    words = as_printed(words[:1].lower() + words[1:])
    name = textwrap.shorten(words, _LONGEST_NAME, placeholder="…")
    return a.AddEffect(name, elements=elements, note=words * (name != words), tags=(CONDUCT,))
