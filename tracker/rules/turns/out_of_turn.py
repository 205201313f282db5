"""Acting before one's place in the order: with one's group, or with a readied action."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from tracker.errors import Refused
from tracker.model.base import MAX_TEXT
from tracker.model.commands import AnnounceHit, Ready, UseAction
from tracker.model.state import REACTION, READIED, Effect
from tracker.rules.actions.announced import announce_hit
from tracker.rules.actions.resources import spend
from tracker.rules.actions.use import use_action
from tracker.rules.context import Context
from tracker.rules.effects.durations import next_turn_of
from tracker.rules.effects.lifecycle import add_effect, end_effects
from tracker.rules.elements.pools import remaining
from tracker.rules.elements.queries import why_helpless
from tracker.rules.turns.rounds import share_turn

Acting = TypeVar("Acting", UseAction, AnnounceHit)


def _is_readied(effect: Effect) -> bool:
    return READIED in effect.tags


def ready(fight: Context, command: Ready) -> None:
    (who,) = fight.living([command.who])
    if cause := why_helpless(fight.rules, fight[who]):
        raise Refused(f"{fight[who].label} is {cause}, and cannot ready an action.")
    if not 0 < len(command.text) <= MAX_TEXT:
        raise Refused(f"Say what is readied, in 1 to {MAX_TEXT:,} characters.")
    end_effects(fight, who, _is_readied, "replaced")
    lapses = (next_turn_of(fight.state, who, "start"),)
    add_effect(fight, who, Effect(0, READIED, expiries=lapses, note=command.text, tags=(READIED,)))


def use(fight: Context, command: UseAction) -> None:
    if command.actors == (fight.state.turn,):
        use_action(fight, command)
    else:
        _act(use_action, fight, command, command.actors)


def announce(fight: Context, command: AnnounceHit) -> None:
    _act(announce_hit, fight, command, (command.actor or fight.state.turn or 0,))


def _act(
    handler: Callable[[Context, Acting], None], fight: Context, command: Acting, actors: tuple[int, ...]
) -> None:
    """Have `handler` carry out the command, with what it means to take it in another's turn."""
    turn = fight.state.turn
    if turn is None or actors == (turn,) or fight.chances:
        handler(fight, command)
        return
    action = command.spell or fight.present(actors[0]).creature.actions_by_name.get(command.action)
    kind = action.kind if action else "action"
    if kind in ("action", "bonus"):
        could_act = _any_can_act(fight, actors)
        share_turn(fight, actors)
        if could_act and not _any_can_act(fight, actors):  # the start of their turns has stopped them
            return
    handler(fight, command)
    for who in actors if kind in ("action", "bonus", "reaction") else ():
        if who != turn and fight[who].readied:
            if remaining(fight.rules, fight[who], REACTION):
                spend(fight, who, REACTION)
            end_effects(fight, who, _is_readied, "used")


def _any_can_act(fight: Context, actors: Sequence[int]) -> bool:
    return any(not why_helpless(fight.rules, fight.present(who)) for who in actors)
