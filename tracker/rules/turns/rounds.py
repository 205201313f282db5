"""Turns and rounds, and all that happens by itself as they start and end."""

from collections.abc import Sequence

from tracker.errors import Refused
from tracker.model import events as e
from tracker.model.commands import Delay, EndFight, NextTurn, Remove, Start
from tracker.rules.actions.resources import refresh, roll_recharges
from tracker.rules.context import Context
from tracker.rules.d20.saves import save_to_end
from tracker.rules.damage.hit_points import death_save
from tracker.rules.effects.areas import areas_around
from tracker.rules.effects.durations import is_timeless, retime
from tracker.rules.effects.lifecycle import ease, end_effects, expire, leave
from tracker.rules.elements.queries import is_quelled, why_helpless
from tracker.rules.joining import bring_in_wave
from tracker.rules.turns.order import (
    group_key,
    next_up,
    put_beside,
    rest_of_group,
    roll_initiative,
    take_places,
    takes_turns,
)


def start(fight: Context, _: Start) -> None:
    state = fight.state
    if state.round:
        raise Refused("The fight has already begun. Use next.")
    if next_up(state) is None:
        raise Refused("Nobody is here to fight. Add creatures first.")
    present = [who for who in state.creatures.values() if not who.left]
    roll_initiative(fight, [who.id for who in present])
    take_places(fight, [who.id for who in present if who.initiative is None])
    _advance(fight)


def next_turn(fight: Context, command: NextTurn) -> None:
    state = fight.state
    if not state.round:
        raise Refused("The fight has not begun. Use start.")
    if state.turn is not None:
        _end_turn(fight, state.turn)
        if fight.state.creatures[state.turn].effects and _goes_again(fight, state.turn):
            return
    elif next_up(state) is None:
        raise Refused("Nobody is left to take a turn.")
    members = rest_of_group(fight.rules, state) if command.group else ()
    _advance(fight)
    while members and (member := fight.state.turn) and member in members and fight.state.round == state.round:
        fight.settle()
        _end_turn(fight, member)
        _advance(fight)


def share_turn(fight: Context, actors: Sequence[int]) -> None:
    """Those who act with their group before their own places begin their turns now, and not afterwards."""
    for who in rest_of_group(fight.rules, fight.state):
        if who in actors and who not in fight.state.delayed:
            fight.emit(e.TurnShared(who))
            fight.announce("turn_start", who)
            _begin_turn(fight, who)
            fight.settle()


def delay(fight: Context, command: Delay) -> None:
    state = fight.state
    if state.turn is None:
        raise Refused("It is nobody's turn.")
    to_come = [who for who in state.waiting if takes_turns(state, fight[who])]
    if not to_come:
        raise Refused(f"{fight[state.turn].label} is the last to act in this round.")
    after = command.after or to_come[0]
    if after not in to_come:
        raise Refused(f"{fight.present(after).label} has no turn to come in this round.")
    fight.emit(e.TurnDelayed(state.turn, after))
    put_beside(fight, state.turn, after, after=True, to_act=True)
    _advance(fight)


def remove(fight: Context, command: Remove) -> None:
    named = dict.fromkeys(fight.present(who).id for who in command.targets)
    if not named:
        raise Refused("Name at least one creature.")
    lairs = [lair.id for lair in fight.state.in_order() if lair.owner in named and lair.id not in named]
    for who in (*named, *lairs):
        leave(fight, who, command.beaten if who in named else None)


def pass_turn_of_the_gone(fight: Context) -> None:
    """Whatever took away the creature whose turn it is, the next one's starts."""
    while (turn := fight.state.turn) is not None and fight[turn].left:
        expire(fight, turn, "end")
        _advance(fight)
        fight.settle()


def end_fight(fight: Context, _: EndFight) -> None:
    if fight.state.ended:
        raise Refused("The fight has already ended. Undo or next takes it up again.")
    fight.emit(e.FightEnded())


def _advance(fight: Context) -> None:
    while True:
        state = fight.state
        for place in state.waiting:
            if fight.pending:
                fight.settle()
            if takes_turns(fight.state, who := fight.state.creatures[place]) and not (
                who.owner and why_helpless(fight.rules, fight[who.owner])
            ):
                _start_turn(fight, place)
                return
            expire(fight, place)
        if next_up(fight.state) is None:
            fight.emit(e.TurnStarted(None))
            return
        fight.emit(e.RoundStarted(state.round + 1))
        expire(fight, None, "start")
        if state.reserves:
            bring_in_wave(fight, state.round + 1)


def _goes_again(fight: Context, who: int) -> bool:
    """Each level of an effect tagged `extra turns` is one more turn in a row."""
    for effect in fight.state.creatures[who].effects:
        if "extra turns" in effect.tags and takes_turns(fight.state, fight[who]):
            ease(fight, who, effect.__eq__, 1, "used")
            _start_turn(fight, who)
            return True
    return False


def _start_turn(fight: Context, who: int) -> None:
    state, fight.ending = fight.state, None
    if fight.audience:  # the rest of the event is only for the log
        fight.emit(e.TurnStarted(who, who in state.delayed))
    else:
        actor, previous = state.creatures[who], state.creatures.get(state.turn or 0)
        follows = (
            previous is not None
            and previous.initiative == actor.initiative
            and group_key(fight.rules, previous) == group_key(fight.rules, actor)
        )
        fight.emit(e.TurnStarted(who, who in state.delayed, follows, areas_around(actor)))
    if state.this_turn:
        for user in dict(state.this_turn):
            refresh(fight, user, ("turn",), "turn")
    if who not in state.delayed:
        _begin_turn(fight, who)


def _begin_turn(fight: Context, who: int) -> None:
    actor = fight.state.creatures[who]
    if actor.spent:
        refresh(fight, who, ("round",), "turn")
    # Before expiry, so that an effect of N rounds works N times whoever's turn it began in.
    if fight.pending:
        fight.settle()
    expire(fight, who, "start")
    if actor.spent and fight.state.creatures[who].status != "dead":
        roll_recharges(fight, who)
    if actor.status == "dying" and fight[who].status == "dying":
        death_save(fight, who)


def _end_turn(fight: Context, who: int) -> None:
    actor, fight.ending = fight.state.creatures[who], who
    if who in fight.heard["turn_end"]:
        if is_timeless(actor):
            retime(fight, who, lambda ends: ends + 1)
            expire(fight, who, "end")
            return
        fight.announce("turn_end", who)
    if fight.pending:
        fight.settle()
    expire(fight, who, "end")
    tried: tuple[str, ...] = ()
    for effect in actor.effects:
        if effect.save and effect in fight[who].effects and not is_quelled(fight.rules, fight[who], effect):
            tried += (effect.name,)
            if save_to_end(fight, who, effect, f"end.{tried.count(effect.name)}"):
                end_effects(fight, who, effect.__eq__, "saved")
