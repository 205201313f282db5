"""The moments at which an action or a spell can be stopped."""

from tracker.model.action import Action
from tracker.model.events import Cancelled
from tracker.model.state import REACTION, slot_resource
from tracker.rules.actions.resources import Costs
from tracker.rules.context import Context
from tracker.rules.effects.lifecycle import end_concentration
from tracker.rules.elements.audience import Audience
from tracker.rules.elements.listening import casting_listeners, listeners
from tracker.rules.elements.pools import remaining
from tracker.rules.elements.situation import Occasion, Uncertain


def is_lost(fight: Context, who: int, occasion: Occasion) -> bool:
    """Whether a trigger of its user's stops an action as it begins. It is paid for all the same."""
    firings = list(listeners(fight, "beginning", who, None, occasion))
    if firings and fight.chances:
        raise Uncertain("The action may be lost.")
    return bool(firings and fight.interrupt_with(firings))


def countered(
    fight: Context, who: int, spell: Action, slot: int | None, costs: Costs, path: str
) -> Costs | None:
    """If a trigger stops this spell, what its caster must pay all the same."""
    if spell.level is None or "again" in spell.tags:
        return None
    if fight.audience and not _may_be_answered(fight, fight.audience, who):
        return None
    occasion = Occasion(f"{path}.cast", spell, qualities=spell.qualities, slot=slot)
    occasion.cast_level = slot or spell.level
    firings = casting_listeners(fight, who, occasion)
    if fight.chances:
        if not all(firing.trigger.offer for firing in firings):
            raise Uncertain("The spell may fail.")
        return None
    if not (firings and fight.interrupt_with(firings)):
        return None
    stop = next(event for event in reversed(fight.events) if type(event) is Cancelled)
    if spell.concentration:  # it let go of the last spell as it began this one
        end_concentration(fight, who, spell.name)
    return [cost for cost in costs if not (stop.refunds and slot and cost[0] == slot_resource(slot))]


def _may_be_answered(fight: Context, audience: Audience, caster: int) -> bool:
    """Most of a forecast's spells are cast when nobody has a reaction left to stop them."""
    for who in audience.counterers:
        other = fight.state.creatures.get(who)
        is_able = other and who != caster and other.status == "up"
        if who in audience.tireless or (other and is_able and remaining(fight.rules, other, REACTION) > 0):
            return True
    return False
