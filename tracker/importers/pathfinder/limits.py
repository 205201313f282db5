"""What an action costs, how often it can be taken, and what it asks for."""

import re

from msgspec.structs import replace

from tracker.importers.pathfinder.block import Ability
from tracker.importers.pathfinder.glossary import stock_name
from tracker.importers.pathfinder.notes import told
from tracker.importers.pathfinder.phrases import COUNTS, count_of, duration_of, pattern
from tracker.importers.pathfinder.readings import Reading
from tracker.importers.pathfinder.subjects import HELD
from tracker.model import action as a
from tracker.model.element import Refresh, Resource

_FREQUENCY = pattern(
    rf"(\d{{1,2}}|{'|'.join(COUNTS)})(?: times)? (?:per|every) "
    rf"(?:(\d{{1,2}}) )?(round|turn|minute|hour|day)s?"
)
_PERIODS: dict[str, Refresh] = {
    "round": "round",
    "turn": "turn",
    "minute": "rest",
    "hour": "rest",
    "day": "day",
}
_HOLDS = pattern(r"(?!.*(?:paralyzed|willing)).*\bgrabbed\b")
_IN_ITS_GRIP = pattern(
    r"[^.]*?\b(?:creature (?:it has|they have) grabbed(?: or restrained)?|a grabbed creature)(?!,| or )"
)
_OF_THE_HELD = ("constrict", "greater constrict", "swallow whole")


def limited_action(action: a.Action, ability: Ability, reading: Reading) -> a.Action:
    headings, stock = reading.headings, stock_name(ability)
    if reading.cooldown:
        action = replace(
            action, uses=1, per="rest" if "d" in reading.cooldown else "day", cooldown=reading.cooldown
        )
        action = replace(action, pool=reading.pool)
    if "Frequency" in headings:
        action = _as_often_as(action, headings["Frequency"])
        action = _with_both_limits(action, reading) if reading.cooldown else action
    is_held = _IN_ITS_GRIP.match(ability.text.rpartition("Effect ")[2]) and ability.kind == "action"
    is_bound = bool(re.search(r"grab|knockdown|push|constrict|rend$|swallow", stock))
    # These are for the forecast, which cannot see whether a requirement is met.
    tags = ("situational",) * (is_bound or "Requirement" in headings or "Trigger" in headings)
    return replace(
        action,
        actions={"action": ability.actions, "free": 0}.get(ability.kind, 1),
        needs=HELD
        if is_held or stock in _OF_THE_HELD or _HOLDS.match(headings.get("Requirement", ""))
        else (),
        tags=(*tags, *("follow-up",) * (stock in ("grab", "knockdown"))),
    )


def _with_both_limits(action: a.Action, reading: Reading) -> a.Action:
    """A recharge gives a use back, so several uses are counted apart from it."""
    if action.cooldown != reading.cooldown:  # the frequency is a longer wait
        return action
    if action.uses == 1:
        return replace(action, cooldown="") if action.per == "day" else action
    uses = Resource(f"{action.name} uses", str(action.uses), action.per)
    reading.elements += [uses] * (uses not in reading.elements)
    steps = (a.Count(uses.name, "-1", strict=True, says=f"{action.uses} times a {action.per}"), *action.steps)
    return replace(action, uses=1, per="rest", steps=steps)


def _as_often_as(action: a.Action, frequency: str) -> a.Action:
    """Once in some minutes or hours is counted in rounds, so that no rest brings it back too soon."""
    found = _FREQUENCY.match(frequency)
    if not found or found.end() < len(frequency) or (found[2] and found[3] == "day"):
        action = replace(action, steps=action.steps and (told(f"Frequency: {frequency}"), *action.steps))
    if not found:
        return action
    uses, unit = count_of(found[1]) or 1, found[3].lower()
    if uses == 1 and unit != "turn" and (unit in ("minute", "hour") or (found[2] and unit == "round")):
        return replace(action, uses=1, per="day", cooldown=str(duration_of(f"{found[2] or 1} {unit}").rounds))
    return replace(action, uses=uses, per=_PERIODS[unit])
