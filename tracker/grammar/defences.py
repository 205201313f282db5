"""A resistance or a weakness by a number: `physical 5 except silvered`, `holy 10`."""

from collections.abc import Sequence
from typing import Literal

from tracker.model.element import QUALITIES, DamageRule
from tracker.model.predicate import Combination
from tracker.model.ruleset import RuleSet

ALL = "all"


def defence_words(rules: RuleSet) -> list[str]:
    """What one can be against, or make an exception of."""
    return list(dict.fromkeys((*rules.damage_types, *rules.damage_groups, ALL, *QUALITIES, *rules.qualities)))


def flat_defence(
    rules: RuleSet, change: Literal["resist", "vulnerable"], word: str, amount: int, but: Sequence[str] = ()
) -> DamageRule:
    """One against a quality counts once for a hit, however many types of damage that has."""
    exceptions = tuple(name for given in but for name in rules.damage_groups.get(given, (given,)))
    unless = (Combination(none=exceptions),) if exceptions else ()
    types = (word,) if word in rules.damage_types else rules.damage_groups.get(word, ())
    says = f"{'resists' if change == 'resist' else 'weak to'} {word} {amount}"
    says += f" (except {', '.join(but)})" * bool(but)
    if types or word == ALL:
        return DamageRule(change, only=types, amount=str(amount), when=unless, says=says)
    return DamageRule(change, first=True, amount=str(amount), when=(word, *unless), says=says)
