"""Asking for a real die, with the facts: what has happened so far, and the number to beat."""

from msgspec.structs import replace

from tracker.model.events import Triggered
from tracker.model.ruleset import RuleSet
from tracker.rules.resolve import Paused
from tracker.wording.lines import Line
from tracker.wording.log import NOTHING, entry_lines


def so_far_lines(rules: RuleSet, paused: Paused) -> list[Line]:
    """For the GM alone."""
    # What waits for the GM's word is among the prompt's own offers.
    events = tuple(
        event for event in paused.so_far.events if not (type(event) is Triggered and event.offered)
    )
    lines = entry_lines(rules, paused.state, replace(paused.so_far, events=events))
    return [] if lines == [NOTHING] else lines


def question(rules: RuleSet, paused: Paused, *, totals: bool = False) -> str:
    """`Ana rolls concentration save (1d20 +2) vs DC 12`. A player who gives `totals` adds the modifier."""
    modifier = f" {paused.modifier:+}" * bool(paused.modifier and not totals)
    against = f" vs {rules.defence if paused.role == 'attack' else 'DC'} {paused.target}"
    roller = paused.state.creatures[paused.roller].label
    return f"{roller} rolls {paused.role} ({paused.expression.text}{modifier})" + against * bool(
        paused.target
    )
