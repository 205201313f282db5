"""Checking that a rule set, or a creature under it, uses only words and figures that make sense."""

from tracker.rules.validation.elements import check_action, check_elements
from tracker.rules.validation.stat_blocks import check_creature, check_rule_set
from tracker.rules.validation.words import check_name

__all__ = ["check_action", "check_creature", "check_elements", "check_name", "check_rule_set"]
