"""An effect whose note says that somebody can end it is offered to end when they could."""

from collections.abc import Iterator

from msgspec.structs import replace

from tracker.importers.statblock.prose import pattern
from tracker.model import action as a
from tracker.model.element import Trigger
from tracker.rules.joining import LEAVES

_BY_A_FRIEND = pattern(r"an action wakes it|the stake is drawn")
_BY_ANYONE = pattern(
    r"action (?:puts it out|pulls it off)|holy water ends it|the (?:web|rope|tentacle) is destroyed"
)
# What only the table can see is asked about once a round too.
_BY_ITS_SOURCE = pattern(r"its source can (?:end|let)|another plane ends it|(?:wind|current) clears it")
_LEAVES_PRONE = pattern(r"leaves it prone")


def with_offered_endings(step: a.Step) -> a.Step:
    if not isinstance(step, a.AddEffect):
        return step
    offers = (each for each in _offers(step.note) if each not in step.elements)
    return replace(step, elements=(*step.elements, *offers))


def with_dismissal(step: a.Summon) -> a.Summon:
    """Each of those whom it brings is offered to leave as its summoner's turn starts."""
    offer = Trigger(("turn_start",), (a.RemoveEffect(to="self"),), whose="source", offer=True, quiet=True)
    return replace(step, elements=(LEAVES, replace(offer, says="its source can send it away")))


def _offers(note: str) -> Iterator[Trigger]:
    steps: tuple[a.Step, ...] = (a.RemoveEffect(to="self"),)
    if _LEAVES_PRONE.search(note):
        steps = (a.AddEffect("prone"), *steps)
    offer = Trigger(("turn_start",), steps, offer=True, quiet=True, says="")
    if _BY_ANYONE.search(note):
        yield replace(offer, when=("able",))
    # Only the one who burns can roll on the ground.
    if (_BY_ANYONE.search(note) or _BY_A_FRIEND.search(note)) and not _LEAVES_PRONE.search(note):
        yield replace(offer, whose="ally", when=("other able",))
    if _BY_ITS_SOURCE.search(note):
        yield replace(offer, whose="source")
