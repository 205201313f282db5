"""What follows from a stat block and a rule set alone, worked out once and kept with the stat block."""

from tracker.model.creature import Creature
from tracker.model.events import Term
from tracker.model.modifier import Caused
from tracker.model.ruleset import RuleSet
from tracker.model.state import Effect

Terms = tuple[Term, ...]


class Derived:
    """Each field is filled in by the one function that knows how."""

    __slots__ = ("attacks", "borne", "initiative", "rules", "saves")

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self.attacks: dict[tuple[str, str, bool], Terms] = {}
        self.saves: dict[str, Terms] = {}
        self.initiative: Terms | None = None
        # By the identity of a tuple of effects, which is kept so that no other can take its place.
        self.borne: dict[int, tuple[tuple[Effect, ...], tuple[Caused, ...]]] = {}


def derived(rules: RuleSet, creature: Creature) -> Derived:
    known: Derived | None = creature.__dict__.get("derived")
    if known is None or known.rules is not rules:
        known = creature.__dict__["derived"] = Derived(rules)
    return known
