"""What a creature heals by itself, and which damage stops that, found by asking the rules."""

from tracker.dice import RandomDice, parse
from tracker.dice.rolling import average
from tracker.model import action as a
from tracker.model.commands import DealDamage
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.rules.elements.listening import listeners
from tracker.rules.elements.predicate import filled, holds
from tracker.rules.elements.situation import Board, Occasion, Situation
from tracker.rules.resolve import resolve

_HALF_HURT = 10**5  # hit points, so that a little damage neither drops it nor is lost to a resistance


def coming_healing(board: Board, who: int) -> int:
    """What it would regain at the start of its next turn, as things stand."""
    healing = 0
    for firing in listeners(board, "turn_start", who, None, Occasion()):
        situation = Situation(board, board.state.creatures[firing.bearer], effect=firing.borne.effect)
        if firing.bearer == who and firing.trigger.to == "self" and holds(firing.trigger.when, situation):
            heals = (step.dice for step in firing.trigger.steps if isinstance(step, a.Heal))
            healing += sum(average(parse(filled(dice, situation))) for dice in heals)
    return healing


def stoppers(rules: RuleSet, creature: Creature) -> dict[str, int]:
    """The healing that damage of each type prevents."""
    state = State({1: Combatant(1, "1", creature, "foe", _HALF_HURT, 2 * _HALF_HURT)}, (1,))
    usual, found = coming_healing(Board(rules, state), 1), {}
    for kind in rules.damage_types if usual else ():
        _, after = resolve(rules, state, DealDamage((1,), (a.DamagePart("20", kind),)), RandomDice(0))
        if prevented := usual - coming_healing(Board(rules, after), 1):
            found[kind] = prevented
    return found
