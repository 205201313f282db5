"""Dying as a condition whose level rises and falls, in a game that has that instead of death saves.

The level that kills is watched where effects change, in `lifecycle.follow_change`.
"""

from tracker.model.events import InitiativeSet, OrderChanged
from tracker.model.state import Effect
from tracker.rules.context import Context
from tracker.rules.effects.lifecycle import add_effect, end_effects
from tracker.rules.elements.predicate import number
from tracker.rules.elements.situation import Situation


def follow_status(fight: Context, who: int, *, critical: bool = False) -> None:
    """A fallen creature is on the track for as long as it is dying."""
    dying, fallen = fight.rules.dying, fight[who]
    if fallen.status != "dying":
        end_effects(fight, who, lambda effect: effect.name == dying.track, fallen.status)
    elif all(effect.name != dying.track for effect in fallen.effects):
        if dying.moves_up:
            _move_before_this_turn(fight, who)
        extra = number(dying.track_extra, Situation(fight, fallen))
        add_effect(fight, who, Effect(0, dying.track), gained=1 + critical + extra)


def worsen(fight: Context, who: int, *, critical: bool) -> None:
    add_effect(fight, who, Effect(0, fight.rules.dying.track), gained=1 + critical)


def _move_before_this_turn(fight: Context, who: int) -> None:
    """This gives everyone else a turn in which to help it."""
    state = fight.state
    if state.turn in (None, who) or who in state.delayed or fight[who].initiative is None:
        return
    others = [place for place in state.places if place != who]
    fight.emit(InitiativeSet(who, fight[state.turn].initiative or 0, "moved"))
    fight.emit(OrderChanged(((who, others.index(state.turn)),), passed=(who,)))
