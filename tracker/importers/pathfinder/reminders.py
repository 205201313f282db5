"""An ability that the GM must judge is named in the log at the moment when it may be due."""

import re

from tracker.importers.pathfinder.block import pathfinder
from tracker.importers.pathfinder.phrases import note
from tracker.model import element as el
from tracker.model.creature import Trait
from tracker.model.predicate import Combination, When

_AT_DEATH = re.compile(
    r"When (?:killed|a creature (?:slays|kills) the"
    r"|[\w' -]{1,40} (?:dies|is (?:killed|slain|destroyed|reduced to 0)))"
)
_ITS_CRITICAL = re.compile(
    r"(?i)critically hit by|(?<!creature )(?<!that )(?:critically hits|scores a critical hit)"
)
_HARMED = re.compile(
    r"(?i)\b(?:creature|enemy|foe|attacker|anyone) (?:\w+ ){0,4}?"
    r"(?:hits|damages|strikes|deals (?:\w+ ){0,4}damage to)\b"
    r"|\b(?:when(?:ever)?|if|each time|trigger)"
    r" (?:they|(?:the|an?) (?!creature|target|enemy|ally)[\w'-]+(?: [\w'-]+)?)"
    r" (?:takes? (?:\w+,? ){0,5}damage|(?:is|are) (?:critically )?(?:hit|damaged|struck))"
)
_AURA_MOMENTS: dict[el.Moment, str] = {
    "effect_begins": r"\benter(?:s|ing)?\b|\bmoves? into\b",
    "turn_start": r"(?:starts?|begins?|start of) (?:its|their) turn",
    "turn_end": r"(?:ends?|end of) (?:its|their) turn",
}


def aura_moments(text: str) -> tuple[el.Moment, ...]:
    return tuple(moment for moment, words in _AURA_MOMENTS.items() if re.search(words, text))


def aura_reminder(action: str, moments: tuple[el.Moment, ...]) -> el.Area:
    due = note(f"{action} may apply. If it does, its owner must use it.")
    return el.Area((el.Trigger(moments, (due,), once_a_turn=True),))


def reminder(action: str, text: str, *, is_reaction: bool = False) -> Trait | None:
    """`text` says when the action of this name is due."""
    if death := _AT_DEATH.match(text):
        whom = "its slayer" if death[0].endswith(" the") else "those in its reach"
        return Trait(action, "When it dies.", (el.Trigger(("dies",), (note(f"use {action} on {whom}."),)),))
    due, able = (note(f"{action} may apply. If it does: use {action}"),), ("able",) * is_reaction
    if harm := _HARMED.search(text):
        types = tuple(kind for kind in pathfinder().damage_types if kind in harm[0])
        clauses: When = (
            *able,
            *("critical",) * ("critical" in text),
            *([Combination(any=types)] if types else []),
        )
        return Trait(action, "When it is hurt.", (el.Trigger(("damaged",), due, when=clauses),))
    if _ITS_CRITICAL.search(text):
        when = (*able, "critical", "success")
        return Trait(action, "On its critical hit.", (el.Trigger(("attacks",), due, when=when),))
    return None
