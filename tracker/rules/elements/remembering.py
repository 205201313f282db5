"""Remembering what elements come to, since a fight sets up the same few rolls again and again.

A result is kept with the bearer's `Index`, which stands for its stat block and its effects. It is kept only
if all the words that were weighed on the way are steady, so a rule that asks about hit points, the turn or
a roll is weighed anew each time.
"""

from collections.abc import Callable, Hashable
from typing import TypeVar, TypeVarTuple

from tracker.model.state import Combatant
from tracker.rules.elements.index import index_of
from tracker.rules.elements.situation import Board, Occasion

T = TypeVar("T")
B = TypeVar("B", bound=Board)
Other = TypeVar("Other", bound=Combatant | None)
Arguments = TypeVarTuple("Arguments")

_REMEMBERED = 512  # for each index

OF_THE_ACTION = frozenset(("action", "tag", "kind", "area", "limited"))
"""The facts that ask about the action alone."""

OF_THE_ATTACK = OF_THE_ACTION | {"attack", "save", "melee", "ranged", "spell", "weapon"}
"""Those that are settled once it is known to be a rolled attack."""

# Steady words read only stat blocks, effects, ids and what the roll is for. Any other word is unsteady.
_FACTS = """
able concentrating has cannot is senses trait tagged within does source others near far magical silvered
adamantine half uses gives way skill trained counted resists deals announced named upholds critical wielded
advantage disadvantage"""
_FIGURES = """
form_hp defence level size proficiency casting spell_dc value score drop slot spell_level upcast cost save
challenge xp modifier die dice"""
STEADY_FACTS = OF_THE_ATTACK.union(_FACTS.split())
STEADY_FIGURES = frozenset(_FIGURES.split())


def recalled(
    work: Callable[[B, Combatant, Other, Occasion, *Arguments], T],
    board: B,
    own: Combatant,
    other: Other,
    occasion: Occasion,
    *more: *Arguments,
) -> T:
    """What `work` gives for these arguments. It may be shared with like creatures, so must not be changed."""
    index = index_of(board.rules, own)
    theirs: Combatant | None = other
    key = (
        work,
        more,
        theirs and index_of(board.rules, theirs),
        theirs and (own.effects or theirs.effects) and (own.id, theirs.id),  # an effect knows its source
        occasion.action,
        occasion.attack,
        occasion.save,
        occasion.test and (occasion.test.kind, occasion.test.advantage, occasion.test.disadvantage),
        occasion.effect and occasion.effect.name,
        occasion.distance,
        occasion.qualities,
        occasion.options,
        occasion.slot,
        occasion.points,
        occasion.uses,
        occasion.critical,
        occasion.types,
        occasion.level,
        occasion.announced,
        occasion.is_attack,
        occasion.granted,
    )
    found: T | None = index.known.get(key)
    return found or remember(board, index.known, key, work, board, own, other, occasion, *more)


def remember(
    board: Board,
    known: dict[Hashable, T],
    key: Hashable,
    work: Callable[[*Arguments], T],
    *arguments: *Arguments,
) -> T:
    """Do the work, and keep its result under this key. The key must cover all that steady words read."""
    before = board.unsteady
    result = work(*arguments)
    if board.unsteady == before:
        if len(known) >= _REMEMBERED:
            known.clear()
        known[key] = result
    return result
