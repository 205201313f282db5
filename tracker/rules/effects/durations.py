"""The point in the order at which an effect will run out."""

from collections.abc import Callable

from msgspec.structs import replace

from tracker.model import events as e
from tracker.model.action import Duration, TurnEdge
from tracker.model.state import Combatant, Effect, Expiry, State
from tracker.rules.context import Context


def next_turn_of(state: State, who: int, edge: TurnEdge) -> Expiry:
    """An edge of the creature's next turn that has not begun yet."""
    begun = who == state.turn or who in state.delayed
    return Expiry(who, edge, state.round + 1 if begun else 0)


def after_rounds(state: State, rounds: int, edge: TurnEdge = "start") -> Expiry:
    return Expiry(state.turn, edge, max(state.round, 1) + rounds)


def timed(fight: Context, effect: Effect, duration: Duration, whose: int) -> Effect:
    """The effect with a duration that starts now. `whose` is the creature that `until` means."""
    state = fight.state
    # Rounds that begin as a turn ends must take in as many of that creature's turns.
    edge: TurnEdge = "end" if state.turn and state.turn == fight.ending else "start"
    expiries: tuple[Expiry, ...] = (after_rounds(state, duration.rounds, edge),) if duration.rounds else ()
    if duration.until:
        expiries += (next_turn_of(state, whose, duration.until),)
    return replace(
        effect, expiries=expiries, save=duration.save, dc=duration.dc, needs_source=duration.source
    )


def is_timeless(who: Combatant) -> bool:
    return any("timeless" in effect.tags for effect in who.effects)


def retime(fight: Context, who: int, new_round: Callable[[int], int]) -> None:
    """Move the round in which each of its effects ends."""
    for effect in fight[who].effects:
        if effect.expiries:
            waiting = len(fight.pending)
            expiries = tuple(replace(expiry, round=new_round(expiry.round)) for expiry in effect.expiries)
            fight.emit(e.EffectAdded(who, replace(effect, expiries=expiries)))
            del fight.pending[waiting:]  # it does not begin anew
