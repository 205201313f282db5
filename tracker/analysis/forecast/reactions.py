"""How creatures react when no GM decides for them: shields, parries, and the offers that they take."""

from tracker.analysis.forecast.offers import verdict_on
from tracker.model.action import Action, Guard
from tracker.model.amendments import React
from tracker.model.element import Trigger
from tracker.model.events import Tested
from tracker.model.state import Combatant
from tracker.rules.actions.resources import can_pay, costs_of, why_not_acting
from tracker.rules.amendments.reactions import guard_of
from tracker.rules.elements.audience import Audience, Verdict
from tracker.rules.elements.index import Borne, index_of
from tracker.rules.elements.predicate import awaited_action, holds
from tracker.rules.elements.situation import Board, Occasion, Situation


class Reactions(Audience):
    def verdict_on(self, borne: Borne, answering: Action | None = None) -> Verdict:
        return verdict_on(borne, answering)

    def may_answer(self, trigger: Trigger, action: str) -> bool:
        return all(awaited_action(clause) in (None, action.lower()) for clause in trigger.when)

    def guard(self, board: Board, hit: Tested) -> React | None:
        if hit.against and hit.total is not None and hit.target is not None and hit.natural != 20:
            target = board.state.creatures[hit.against]
            for action, guard in _guards(board, target):
                if (
                    hit.total < hit.target + guard.defence
                    and _can_take(board, target, action)
                    and holds(action.needs, Situation(board, target, board.state.creatures.get(hit.who or 0)))
                ):
                    return React(hit.key, target.id, guard.defence, action.name)
        return None

    def halvings(self, board: Board, who: int, occasion: Occasion, amount: int) -> list[str]:
        if amount > 1 and occasion.attack and occasion.test and occasion.test.success:
            target = board.state.creatures[who]
            for action, guard in _guards(board, target):
                if guard.halve and _can_take(board, target, action):
                    return [action.name]
        return []


def _guards(board: Board, who: Combatant) -> list[tuple[Action, Guard]]:
    known = index_of(board.rules, who).known
    if _guards not in known:
        known[_guards] = [(action, guard) for action in who.creature.actions if (guard := guard_of(action))]
    guards: list[tuple[Action, Guard]] = known[_guards]
    return guards


def _can_take(board: Board, who: Combatant, reaction: Action) -> bool:
    return can_pay(board.rules, who, costs_of(who, reaction)) and not why_not_acting(
        board.rules, who, reaction
    )
