"""What a creature adds to a test, for showing it and not for rolling it."""

from tracker.model.commands import Attempt
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant
from tracker.rules.d20.setup import D20Test, check_test, initiative_test, passive_terms, save_test
from tracker.rules.d20.stat_bonuses import total
from tracker.rules.elements.situation import Board, Occasion

INITIATIVE = "initiative"


def at_rest(creature: Creature) -> Combatant:
    return Combatant(1, "", creature, "party", creature.hp, creature.hp)


def usual_bonus(rules: RuleSet, creature: Creature, name: str) -> int:
    """For a save, a skill or initiative, with its traits and when nothing else is going on."""
    board, who = Board(rules), at_rest(creature)
    if name == INITIATIVE:
        return total(initiative_test(board, who).terms)
    return total(
        (
            _save(board, who, name) if name in rules.saves else check_test(board, who, Attempt(name), None)
        ).terms
    )


def passive_score(rules: RuleSet, who: Combatant, name: str) -> int:
    """For a skill, an attribute or a save, with what the creature bears now."""
    if name in rules.saves and name not in rules.attributes:
        return total(passive_terms(rules, _save(Board(rules), who, name)))
    attempt = Attempt(skill=name) if name in rules.skills else Attempt(attribute=name)
    return total(passive_terms(rules, check_test(Board(rules), who, attempt, None)))


def _save(board: Board, who: Combatant, name: str) -> D20Test:
    return save_test(board, who, name, 10, Occasion(uses=(name, board.rules.saves[name])))
