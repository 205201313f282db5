"""A creature's whole stat block."""

from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.ui.dialogs.reader import Reader
from tracker.wording.lines import plain
from tracker.wording.statblock import combatant_lines


def stat_block_reader(rules: RuleSet, state: State, who: Combatant) -> Reader:
    title, *lines = combatant_lines(rules, state, who)
    return Reader(plain(title), lambda width: lines)
