"""What follows from a stat block and a rule set alone, worked out once and kept with the stat block."""

from typing import TYPE_CHECKING

from tracker.model.creature import Creature
from tracker.model.events import Term
from tracker.model.ruleset import RuleSet

if TYPE_CHECKING:
    from tracker.rules.elements.index import Index
    from tracker.rules.elements.pools import Pool

Terms = tuple[Term, ...]


class Derived:
    """Each field is filled in by the one function that knows how."""

    __slots__ = (
        "attacks",
        "bearers",
        "index",
        "indexed_for",
        "indexes",
        "initiative",
        "is_checked",
        "pools",
        "recharging",
        "rules",
        "saves",
    )

    index: "Index"  # without effects

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self.is_checked = False
        self.attacks: dict[tuple[str, str, bool], Terms] = {}
        self.saves: dict[str, Terms] = {}
        self.initiative: Terms | None = None
        self.pools: dict[str, Pool] | None = None
        self.recharging: list[tuple[str, Pool]] | None = None
        self.indexed_for: RuleSet | None = None  # `rules`, once there is an `index`
        self.indexes: dict[object, Index] = {}  # by the effects, without their ids and expiries
        # By the identity of a tuple of effects: it, what is concentrated on and switched off, and the index.
        self.bearers: dict[int, tuple[object, str | None, tuple[str, ...], Index]] = {}


def derived(rules: RuleSet, creature: Creature) -> Derived:
    try:
        known: Derived = creature.derived
        if known.rules is rules:
            return known
    except AttributeError:
        pass
    known = creature.__dict__["derived"] = Derived(rules)
    return known
