"""How an effect ends: "for 1 minute", "until it Escapes", "as long as it's frightened"."""

import re
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from tracker.importers.pathfinder.block import our_word
from tracker.importers.pathfinder.phrases import CONDITIONS, SPAN, duration_of, pattern
from tracker.importers.pathfinder.subjects import SELF
from tracker.model import action as a
from tracker.model.element import Element, Trigger

# These have their own way of ending, so a duration that closes a list of conditions is not theirs.
ENDS_BY_ITSELF = ("frightened", "sickened", "prone", "drained", "doomed", "wounded", "stunned", "fatigued")
PERSISTING = "persistent"  # as `during`, until the damage's type is known
HOLD = "its hold"  # as `during`, for whichever of grabbed and restrained it has
LIKEWISE = "the rest"  # as `during`, until it is known what that is
LASTING = "lasting"  # the tag of an effect that outlasts whatever gave it
OWN_GRIP = "{passive athletics}"

_IS = r"(?:it|they|the creature|the target)(?:'s|'re| is| are| remains?| stays?)"
_ESCAPE = (
    r"(?:escapes?|gets? free|(?:is freed with|succeeds at) a (?:successful )?(?:DC \d+ )?check to escape)"
)
_WAYS = {
    "span": rf"for (?:only |the next )?({SPAN})",
    "turn": (
        r"until (?:the (start|beginning|end) of )?(its|their|your|his|her"
        rf"|{SELF}'s|the [\w' -]{{1,30}}'s) next turn"
    ),
    "ever": r"permanently|(?:with|for) an unlimited duration|until the curse is removed",
    "held": (
        rf"(?:for )?as long as (?:{SELF} has (?:it|the creature)"
        rf"|{_IS}) grabbed(?: or restrained)?|until freed"
    ),
    "during": rf"(?:(?:for )?as long as|while)(?: {_IS})? ({CONDITIONS})(?: in this way)?",
    "inside": (
        rf"(?:(?:(?:for )?as long as|while) {_IS} (?:with)?in|until it leaves) the (?:aura|area|emanation)"
    ),
    "burning": r"(?:for )?as long as the persistent damage continues",
    "likewise": r"for as long as the rest",
    "hurt": r"until (?:it|they) takes? damage",
    "healed": r"until (?:it|they) (?:receives? (?:any (?:kind or amount of )?)?healing|(?:is|are) healed)",
    "shaken": r"until it recovers due to taking damage",  # as anyone who is confused may
    "escape": (
        rf"(?:until (?:it|they) {_ESCAPE} )?\(?(?:escape )?DC "
        rf"(\d{{1,2}})\)?|until (?:it|they) {_ESCAPE}"
    ),
}
_EACH = {name: pattern(way) for name, way in _WAYS.items()}
_ONE = "|".join(re.sub(r"(?<!\\)\((?!\?)", "(?:", way) for way in _WAYS.values())
ENDING = rf"(?:{_ONE})(?:(?: or |,? )(?:{_ONE}))?"
_NEXT = pattern(_ONE)


class Ending(NamedTuple):
    duration: a.Duration = a.Duration()
    during: str = ""
    escape: int | str | None = None
    elements: tuple[Element, ...] = ()


def read_ending(text: str, ability: str, dc: int = 0, *, own: bool = False) -> Ending:
    """Of words that match `ENDING`. A grip with no DC of its own has the save's."""
    ending = Ending()
    for words in _NEXT.findall(text):
        way, found = next((way, found) for way, each in _EACH.items() if (found := each.fullmatch(words)))
        if way == "span":
            ending = ending._replace(duration=duration_of(found[1]))
        elif way == "turn":
            whose = found[2].lower()
            is_bearers = not own and (whose in ("its", "their") or whose.endswith(("target's", "creature's")))
            edge: a.TurnEdge = "end" if found[1] == "end" else "start"
            ending = ending._replace(duration=a.Duration(None, edge, "target" if is_bearers else "source"))
        elif way == "escape":
            ending = ending._replace(escape=int(found[1]) if found[1] else dc or OWN_GRIP)
        elif way in ("hurt", "healed"):
            ends = Trigger(("damaged" if way == "hurt" else "healed",), (a.RemoveEffect(),))
            ending = ending._replace(elements=(ends,))
        elif way == "during":
            ending = ending._replace(during=our_word(found[1]))
        elif anchor := {"held": HOLD, "inside": ability, "burning": PERSISTING, "likewise": LIKEWISE}.get(
            way
        ):
            ending = ending._replace(during=anchor)
    return ending


def is_endless(step: a.Step) -> bool:
    return (
        isinstance(step, a.AddEffect)
        and (step.duration, step.during, step.escape) == (a.Duration(), "", None)
        and step.name not in ENDS_BY_ITSELF
        and LASTING not in step.tags
    )


def ended(effect: a.AddEffect, ending: Ending) -> a.AddEffect:
    return replace(
        effect,
        duration=ending.duration,
        during=ending.during,
        escape=effect.escape if ending.escape is None else ending.escape,
        elements=(*effect.elements, *ending.elements),
    )


def all_ended(steps: list[a.Step], ending: Ending) -> list[a.Step]:
    """For those that have no end yet. One escape frees from them all, and one roll times them all."""
    done: list[a.Step] = []
    for step in steps:
        if isinstance(step, a.AddEffect) and is_endless(step):
            step = ended(step, ending)
            ending = Ending(during=step.name) if ending.escape or ending.duration.dice else ending
        elif isinstance(step, a.Offer):
            step = a.with_branches(step, partial(_each_ended, ending))
        done.append(step)
    return done


def _each_ended(ending: Ending, steps: tuple[a.Step, ...]) -> tuple[a.Step, ...]:
    return tuple(all_ended(list(steps), ending))
