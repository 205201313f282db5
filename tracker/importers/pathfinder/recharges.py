"""The sentence that says when an action can be taken again."""

import re
from collections.abc import Iterable

from tracker.importers.pathfinder.notes import is_story, shown, told
from tracker.importers.pathfinder.phrases import SPAN, duration_of, pattern
from tracker.importers.pathfinder.readings import Reading
from tracker.importers.pathfinder.subjects import SELF
from tracker.model.action import Cancel
from tracker.model.element import Trigger

_NAME = r"[A-Z]\w+(?: [A-Z]\w+){0,3}"
_RECHARGE = pattern(
    rf"(?P<before>(?:{SELF}|it|they|s?he|(?:the )?(?!creature|target|victim)\w+)"
    rf"(?: [^,;]*? and)?) (?:can(?:'t|not) (?P<what>[^,;]{{1,100}}?) for"
    rf"|can (?P<use>use [^,;]{{1,60}}) once every) (?P<span>{SPAN})(?P<during>, during which .+)?\.?"
)
_SPENT = pattern(
    rf"(?P<story>.+?)(?: for (?P<span>{SPAN}), during which (?:time )?it can(?:'t|not) use (?P<what>[\w ]+)"
    rf"|, and this ability can't be used again until (?P<wait>{SPAN}) has passed)\.?"
)


def read_recharge(sentence: str, ability: str, strikes: Iterable[str], reading: Reading) -> bool:
    """Whether it is that sentence. If so, `reading` now has all that it says."""
    if (spent := _SPENT.fullmatch(sentence)) and is_story(spent["story"], ability):
        is_this = (spent["what"] or "this ability").lower() in ("this ability", ability.lower())
        lasts = duration_of(spent["span"] or spent["wait"])
        if is_this and not lasts.dice:
            reading.cooldown = str(lasts.rounds)
            reading.main.items.append(shown(sentence))
            return True
    if not (found := _RECHARGE.fullmatch(sentence)):
        return False
    what, lasts = (found["what"] or found["use"]).lower(), duration_of(found["span"])
    stems = [word[:5] for word in ability.lower().split() if len(word) > 3]
    is_this = "this ability" in what or what.endswith(" again") or any(stem in what for stem in stems)
    if not is_this or (lasts.dice and lasts.rounds != 1):
        return False
    reading.cooldown = lasts.dice or str(lasts.rounds)
    if " or " in what:
        both = re.fullmatch(rf"use ({_NAME}) or {_NAME}(?: again)?", found["what"] or "")
        reading.pool = both[1] if both else ""
        barred = _also_barred(found["what"] or "", strikes)
        when = (f"action {barred}", f"has {(reading.pool or ability).lower()} recharging")
        reading.elements += [Trigger(("beginning",), (Cancel(),), when=when)] * bool(barred)
        reading.main.items.append((shown if barred else told)(sentence))
    elif found["during"] or found["before"].endswith(" and"):
        is_idle = is_story(f"{found['before']} {found['during'] or ''}")
        reading.main.items.append((shown if is_idle else told)(sentence))
    return True


def _also_barred(what: str, strikes: Iterable[str]) -> str:
    """A Strike, or an action that is named with capitals."""
    other = what.partition(" or ")[2].removesuffix(" again")
    named = other.lower() * bool(re.fullmatch(_NAME, other))
    return next((name for name in strikes if name in other.lower()), named)
