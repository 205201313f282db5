"""Which of the triggers that wait for the GM a forecast takes.

A creature uses what its own stat block offers at a price or against an enemy. What only the table can
confirm, such as sunlight or a fall, never happens.
"""

from functools import lru_cache

from tracker.model import action as a
from tracker.model.element import BEFORE_THE_RESULT, Trigger
from tracker.rules.elements.audience import Verdict
from tracker.rules.elements.index import Borne
from tracker.rules.elements.predicate import facts_in

_ON_A_HIT = frozenset(("hitting", "attacks"))
_RESULTS = frozenset(("success", "failure", "critical", "fumble"))


def verdict_on(borne: Borne, answering: a.Action | None) -> Verdict:
    trigger = borne.element
    assert isinstance(trigger, Trigger)
    if borne.action and borne.action.concentration:
        return "never"
    if answering and not answering.level and trigger.on == ("casting",):  # nothing is spent against a cantrip
        return "never"
    return _verdict(trigger, borne.effect is None, bool(trigger.spends or borne.action))


def is_never_taken(trigger: Trigger) -> bool:
    """Whoever bears it, and whatever it costs."""
    return all(_verdict(trigger, own=True, priced=priced) == "never" for priced in (True, False))


@lru_cache(maxsize=1024)
def _verdict(trigger: Trigger, own: bool, priced: bool) -> Verdict:
    if any(isinstance(step, a.Note) for step in trigger.steps):  # the rest of it is left to the GM
        return "never"
    if set(trigger.on).issubset(BEFORE_THE_RESULT):
        if _RESULTS.isdisjoint(facts_in(trigger.when)):
            return "at once" if own and trigger.quiet and not priced else "never"
        # A die that was given to it, or its own second chance.
        mends_its_own_roll = trigger.whose == "self" and (priced or trigger.once)
        return "after the roll" if mends_its_own_roll or (own and priced and not trigger.quiet) else "never"
    if trigger.quiet:
        return "at once" if own and priced and set(trigger.on).issubset(_ON_A_HIT) else "never"
    return "at once" if own and (priced or trigger.to != "self") else "never"
