"""Creatures whose arrival was lost, and events that make later entries fit after a loss."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any

from msgspec import to_builtins

from tracker.journal import codec
from tracker.model import events as e
from tracker.model.base import MAX_CREATURES
from tracker.model.creature import Creature
from tracker.model.entry import Entry
from tracker.model.state import Combatant, State

# Wherever a field of one of these names holds whole numbers, they are creatures' ids.
_CREATURE_FIELDS = frozenset(
    {
        "who",
        "targets",
        "source",
        "against",
        "by",
        "after",
        "beside",
        "owner",
        "place",
        "acting",
        "contestants",
        "watched_by",
    }
)
_UNKNOWN = 10  # a stand-in's defence and hit points, where no later entry shows them


def highest_creature(value: object) -> int:
    """The highest id that it mentions."""
    return max((who for who in _mentions(to_builtins(value), "") if who <= MAX_CREATURES), default=0)


def _mentions(node: Any, field: str) -> Iterator[int]:
    if type(node) is int and field in _CREATURE_FIELDS:
        yield node
    elif isinstance(node, dict):
        for key, value in node.items():
            if key != "spent":  # its keys are the user's words
                yield from _mentions(value, key)
    elif isinstance(node, list | tuple):
        for value in node:
            yield from _mentions(value, field)


def creatures_lacking(state: State, event: e.Event, seen_to_join: Container[int]) -> list[int]:
    """Those who must have joined before this event, and have not.

    Ids are given in order, so lower ones are lacking too. But a correction leaves a gap where it drops
    an arrival, and that arrival is among the entries that were read.
    """
    if isinstance(event, e.CreatureJoined):
        named, highest = set(), event.combatant.id - 1
    else:
        moved = [who for who, _ in event.moves] if isinstance(event, e.OrderChanged) else None
        named = {who for who in moved or _mentions(to_builtins(event), "") if 0 < who <= MAX_CREATURES}
        highest = max(named, default=0)
    lower = (
        who for who in range(max(state.creatures, default=0) + 1, highest + 1) if who not in seen_to_join
    )
    return sorted({*named, *lower} - state.creatures.keys())


def legible_creatures(remains: bytes) -> dict[int, Combatant]:
    """Those that can still be read in a damaged line. No checksum vouches for them."""
    found = codec.legible_parts(remains, rb'(?=\{"id":\d+,"label":)', Combatant)
    return {combatant.id: combatant for combatant in found if 0 < combatant.id <= MAX_CREATURES}


def stand_in(who: int, later: Iterable[Entry]) -> Combatant:
    """A creature made from what later entries say of it. It is hidden, since the lost one may have been."""
    creature = defence = health = None
    for event in (event for entry in later for event in entry.events):
        if isinstance(event, e.CreatureJoined) and event.combatant.id == who:
            break  # on another branch the id is another creature's
        if isinstance(event, e.CreatureEdited) and event.who == who:
            creature = creature or event.creature
        elif isinstance(event, e.Tested) and event.kind == "attack" and event.against == who and event.target:
            defence = defence or event.target - sum(term.value for term in event.target_terms)
        elif isinstance(event, e.DamageTaken | e.Healed | e.MaxHpChanged) and event.who == who:
            health = health or event.max_hp
    health = health or (creature.hp if creature else _UNKNOWN)
    creature = creature or Creature(name="Lost creature", defence=defence or _UNKNOWN, hp=health)
    return Combatant(
        id=who, label=f"Lost{who}", creature=creature, side="foe", hp=health, max_hp=health, hidden=True
    )


def lost_round(state: State, entry: Entry) -> Sequence[e.Event]:
    """The start of the round that the entry is in, if the fight has not got there."""
    started = next((event.round for event in entry.events if isinstance(event, e.RoundStarted)), None)
    return [e.RoundStarted(entry.round)] if started is None and entry.round > state.round else []


def lost_place(state: State, event: e.Event) -> Sequence[e.Event]:
    """If a creature's turn comes when it is not waiting, then its place is just after the current turn."""
    if not isinstance(event, e.TurnStarted) or event.who is None or event.who in state.waiting:
        return []
    others = [place for place in state.places if place != event.who]
    index = others.index(state.turn) + 1 if state.turn in others else state.places.index(event.who)
    return [e.OrderChanged(moves=((event.who, index),), acting=(event.who,))]
