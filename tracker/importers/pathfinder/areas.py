"""What holds for everyone in an aura or a cloud, with no roll: concealment, penalties, lasting fear."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from tracker.importers.pathfinder.block import pathfinder
from tracker.importers.pathfinder.clauses import read_clause
from tracker.importers.pathfinder.phrases import pattern
from tracker.importers.pathfinder.pieces import Scope, flat_check, offered_boost
from tracker.importers.pathfinder.subjects import SELF
from tracker.model import action as a
from tracker.model import element as el
from tracker.model.predicate import Combination

IN_MIST = "in mist"
_IN = r"(?:with)?in(?:side)? (?:the|this) \w+"
_MIST = pattern(
    r"this has the effects of (?:obscuring )?mist(?:, except it fills the \w+'s area)?"
    rf"|any creature {_IN} is concealed and treats other creatures as concealed"
    rf"|(?:all )?creatures {_IN} (?:become|are) concealed, and (?:all )?creatures"
    r" outside the \w+ (?:become|are) concealed to creatures within it"
    r"|this [\w ]+ grants concealment to everything within it and conceals everything outside[\w ]*"
)
_HAZE = pattern(rf"(?:everything|anything) {_IN}(?P<own>, including {SELF},)? is concealed(?: by \w+)?")
_VEIL = pattern(
    rf"creatures {_IN} are concealed to those outside it"
    r"(?P<both>, and creatures outside the \w+ are concealed to creatures within it)?"
)
_MEANWHILE = pattern(
    rf"while {_IN}, creatures (.+)|creatures(?: and objects)? {_IN}(?: other than {SELF})? ((?:take|have) .+)"
)
_STAYS_AFRAID = pattern(
    r"(?:a creature|creatures) can't reduce (?:its|their) frightened \w+ below 1 (?:as long as|while) [\w' ]+"
    r"(?:aura|emanation|area)"
)
_HARDER_FOR_SOME = pattern(r"([\w ]{3,40}) take a ([-–]\d) (circumstance|status) penalty to this save")
_ENDS_BY = pattern(rf"[\w ]+ ends if {SELF} takes damage from (?:its|their) (\w+) weakness")
_UNSEEN = Combination(
    none=(
        "concealed",
        "hidden",
        "tagged as if hidden",
        "other blinded",
        "other dazzled",
        "other trait smoke vision",
    )
)
_HARD_TO_SEE = replace(flat_check(5, "before_attacked", (_UNSEEN,)), to="other")
_IN_SMOKE = a.AddEffect("concealed by smoke", elements=(_HARD_TO_SEE,))
_SEES_OUT = (
    Combination(any=("announced", "does attack", "does use")),
    Combination(none=("other concealed", "other hidden", "blinded", "dazzled", "trait smoke vision")),
)


class Surroundings(NamedTuple):
    inside: tuple[el.Element, ...]  # for each member
    own: tuple[el.Element, ...] = ()  # for its owner


def is_about_the_save(sentence: str) -> bool:
    """Its offer is a quiet one, so the log needs the sentence."""
    return bool(_HARDER_FOR_SOME.match(sentence))


def read_surroundings(sentence: str, scope: Scope) -> Surroundings | None:
    sentence, name = sentence.strip(" .;"), scope.ability

    def on_entering(effect: a.AddEffect) -> tuple[el.Element, ...]:
        return (el.Trigger(("effect_begins",), (replace(effect, during=name),)),)

    if _MIST.fullmatch(sentence):
        return Surroundings(on_entering(a.AddEffect(IN_MIST)))
    if found := _HAZE.fullmatch(sentence):
        own = (el.Trigger(("fight_start",), (_IN_SMOKE,)),) * bool(found["own"] and scope.is_aura)
        return Surroundings(on_entering(_IN_SMOKE), own)
    if found := _VEIL.fullmatch(sentence):
        outsider = (f"not other within {name.lower()}", "not source")
        says = "attacks from outside need a DC 5 flat check"
        veiled = replace(_HARD_TO_SEE, when=(_UNSEEN, *outsider), says=says)
        dimmed = replace(
            flat_check(5, "aims", (*_SEES_OUT, *outsider)), says="so do its own on those outside"
        )
        own = (replace(veiled, when=(_UNSEEN, outsider[0])),)
        return Surroundings((veiled, *(dimmed,) * bool(found["both"])), own)
    if _STAYS_AFRAID.fullmatch(sentence):  # the rule set's frightened asks for this tag
        return Surroundings(on_entering(a.AddEffect("stays frightened", tags=("lasting fear",))))
    if found := _HARDER_FOR_SOME.fullmatch(sentence):  # whom no stat block marks out
        harder = el.Bonus(("save",), found[2].replace("–", "-"), type=found[3])
        asks = offered_boost(harder, f"for {found[1].lower()}", f"action {name.lower()}")
        return Surroundings((replace(asks, quiet=True),))
    if (found := _ENDS_BY.fullmatch(sentence)) and found[1] in pathfinder().qualities:
        return Surroundings((), (el.Trigger(("damaged",), (a.RemoveEffect(),), when=(found[1],)),))
    if found := _MEANWHILE.fullmatch(sentence):
        match read_clause(re.sub("^have ", "", found[1] or found[2]), scope._replace(own=False)).steps:
            case [a.AddEffect(elements=elements)] if elements:
                return Surroundings(elements)
    return None
