"""A creature as far as the choice of an action goes. The fewer of these there are, the less is appraised."""

from msgspec import Struct
from msgspec.structs import replace

from tracker.analysis.forecast.plays import Repertoire
from tracker.model.element import Area, Element, Restriction, Trigger
from tracker.model.predicate import Combination, When
from tracker.model.ruleset import RuleSet
from tracker.model.state import Effect
from tracker.rules.elements.predicate import read_clause
from tracker.rules.elements.queries import WHO_SET_IT, asks_who_set_it
from tracker.rules.elements.shorthands import all_expanded

# The rolls, moments and restrictions that have no part in a creature's own action, or in one against it.
_IN_NEITHER = frozenset(
    (
        *("initiative", "death", "concentration", "healing", "healed", "heals", "temp_hp", "max_hp"),
        *(
            "fight_start",
            "turn_start",
            "turn_end",
            "effect_begins",
            "effect_ends",
            "rests",
            "dies",
            "reactions",
        ),
    )
)
ACTING = _IN_NEITHER | {
    "attacked",
    "defence",
    "damage_taken",
    "targeted",
    "before_attacked",
    "hit",
    "damaged",
}
TARGETED = _IN_NEITHER | {"attack", "damage", "damage_roll", "dc", "acts", "aims", "hitting", "attacks"}
EITHER = ACTING & TARGETED


class Figure(Struct, frozen=True, cache_hash=True):
    repertoire: Repertoire
    effects: frozenset[tuple[str, int, tuple[Element, ...]]] = frozenset()  # names, levels and elements
    attacks: int = 0  # that it has made in this turn, in a game that counts them


def in_role(rules: RuleSet, figure: Figure, idle: frozenset[str]) -> Figure:
    """Without the effects that bear only on what is `idle`. Conditions stay, as rules ask about them."""
    kept = (
        (name, level, elements)
        for name, level, elements in figure.effects
        if name in rules.conditions
        or not all(_is_idle(element, idle) for element in all_expanded(rules, elements))
    )
    return replace(figure, effects=frozenset(kept))


def as_met_by(rules: RuleSet, attacker: int, effect: Effect) -> Effect:
    """A mark is of no use to anyone but the one who set it."""
    if effect.source in (None, attacker) or not asks_who_set_it(rules, effect):
        return effect
    kept: list[Element] = []
    for element in all_expanded(rules, effect.elements):
        if isinstance(element, Trigger) and element.whose != "self":
            kept.append(element)
        elif (when := _for_a_stranger(getattr(element, "when", ()))) is not None:
            kept.append(replace(element, when=when) if hasattr(element, "when") else element)
    return replace(effect, elements=tuple(kept))


def _for_a_stranger(when: When) -> When | None:
    """What is left to ask when the other is not the effect's source, or None if it cannot hold."""
    left: list[str | Combination] = []
    for part in when:
        if isinstance(part, str):
            negated, fact, _ = read_clause(part)
            if not (fact and fact.key in WHO_SET_IT):
                left.append(part)
            elif (fact.key == "others") == negated:
                return None
            continue
        every = _for_a_stranger(part.all)
        some, banned = (
            [Combination(rest) for one in parts if (rest := _for_a_stranger((one,))) is not None]
            for parts in (part.any, part.none)
        )
        if every is None or (part.any and not some):
            return None
        left.append(Combination(every, tuple(some), tuple(banned)))
    return tuple(left)


def _is_idle(element: Element, idle: frozenset[str]) -> bool:
    if isinstance(element, Trigger) and element.offer:  # the odds leave offers out
        return True
    if isinstance(element, Restriction):
        return idle.issuperset(element.forbids) and not (element.conditions or element.suppresses)
    if isinstance(element, Trigger) and element.whose != "self":
        return _IN_NEITHER.issuperset(element.on)
    return isinstance(element, Area) or idle.issuperset(getattr(element, "on", None) or ("anything",))
