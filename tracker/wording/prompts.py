"""Asking for a real die, with the facts: what has happened so far, and the number to beat."""

from tracker.model.ruleset import RuleSet
from tracker.rules.resolve import Paused
from tracker.wording.lines import Line
from tracker.wording.log import NOTHING, entry_lines


def so_far_lines(rules: RuleSet, paused: Paused) -> list[Line]:
    """For the GM alone."""
    lines = entry_lines(rules, paused.state, paused.so_far)
    return [] if lines == [NOTHING] else lines


def question(rules: RuleSet, paused: Paused, *, totals: bool = False) -> str:
    """`Ana rolls concentration save (1d20 +2) vs DC 12`. A player who gives `totals` adds the modifier."""
    modifier = f" {paused.modifier:+}" * bool(paused.modifier and not totals)
    against = f" vs {rules.defence if paused.role == 'attack' else 'DC'} {paused.target}"
    roller = paused.state.creatures[paused.roller].label
    return f"{roller} rolls {paused.role} ({paused.expression.text}{modifier})" + against * bool(
        paused.target
    )
