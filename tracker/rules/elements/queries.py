"""Asking a creature's elements: which hold, what they add up to, and what they forbid."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from tracker.dice import parse
from tracker.dice.rolling import average
from tracker.model import element as el
from tracker.model.events import Term
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, Effect
from tracker.rules.elements.index import Borne, index_of
from tracker.rules.elements.predicate import facts_in, filled, holds
from tracker.rules.elements.shorthands import all_expanded
from tracker.rules.elements.situation import NO_OCCASION, Board, Occasion, Situation

WHO_SET_IT = frozenset(("source", "others"))  # facts
_OF_TESTS = frozenset((el.Bonus, el.Edge, el.Degree))


class Added(NamedTuple):
    """A bonus that counts, with its figures filled in."""

    borne: Borne
    amount: str


def holding(
    board: Board,
    candidates: Iterable[Borne],
    own: Combatant,
    other: Combatant | None = None,
    occasion: Occasion = NO_OCCASION,
) -> list[Borne]:
    """Those of its index that hold here. An effect that is there twice counts once."""
    found = []
    for borne in candidates:
        if borne.option and borne.option not in occasion.options:
            continue
        element: Any = borne.element
        if type(element) in _OF_TESTS and element.only and not set(element.only).intersection(occasion.uses):
            continue
        if borne.effect:
            borne = borne.on(own)
        if not element.when or holds(element.when, Situation(board, own, other, occasion, borne.effect)):
            found.append(borne)
            board.unsteady += element.once  # it is used up, which must not be skipped
    if len(found) > 1:
        return list({(borne.cause.lower(), id(borne.element)): borne for borne in found}.values())
    return found


def bonuses(
    board: Board,
    found: Sequence[Borne],
    own: Combatant,
    other: Combatant | None = None,
    occasion: Occasion = NO_OCCASION,
) -> list[Added]:
    """The bonuses among elements that hold. Of each type, only the best and the worst penalty count."""
    added: dict[object, Added] = {}
    setting = []
    for place, borne in enumerate(found):
        bonus = borne.element
        if isinstance(bonus, el.Bonus):
            amount = bonus.amount
            if "{" in amount:
                amount = filled(amount, Situation(board, own, other, occasion, borne.effect))
            if bonus.sets:
                setting.append((bonus.sets, borne, parse(amount).flat))
                continue
            key: object = place
            if bonus.type:
                worth = average(parse(amount))
                key = bonus.type, worth < 0
                if key in added and abs(average(parse(added[key].amount))) >= abs(worth):
                    continue
            added[key] = Added(borne, amount)
    for sets, borne, whole in sorted(setting, key=lambda found: found[0]) if setting else ():
        short = whole - own.creature.defence - sum(parse(amount).flat for _, amount in added.values())
        if short > 0 or sets == "exactly":
            added[sets, id(borne)] = Added(borne, str(short))
    return list(added.values())


def bonuses_on(
    board: Board,
    stat: el.Stat,
    own: Combatant,
    other: Combatant | None = None,
    occasion: Occasion = NO_OCCASION,
) -> list[Added]:
    candidates = index_of(board.rules, own).on.get(stat)
    return (
        bonuses(board, holding(board, candidates, own, other, occasion), own, other, occasion)
        if candidates
        else []
    )


def is_unknown(borne: Borne) -> bool:
    """Whether a player who announces a roll has not added this. A boost is chosen after they have spoken."""
    is_boost = borne.effect is not None and borne.effect.id < 0
    if isinstance(borne.element, el.Bonus):
        return borne.element.announced or is_boost
    return is_boost and isinstance(borne.element, el.Degree)


def as_terms(added: Iterable[Added]) -> tuple[Term, ...]:
    terms: list[Term] = []
    for borne, amount in added:
        name = getattr(borne.element, "name", "")
        is_again = name and any(term.source == borne.cause for term in terms)
        terms.append(Term(name if is_again else borne.cause, parse(amount).flat))
    return tuple(terms)


def defence_terms(rules: RuleSet, who: Combatant) -> tuple[Term, ...]:
    """What its effects add to its defence, whoever attacks."""
    return as_terms(bonuses_on(Board(rules), "defence", who))


def defence_of(rules: RuleSet, who: Combatant) -> int:
    if "defence" not in index_of(rules, who).on:
        return who.creature.defence
    return who.creature.defence + sum(term.value for term in defence_terms(rules, who))


def conditions_of(who: Combatant) -> list[str]:
    return list(dict.fromkeys(effect.name for effect in who.effects))


def forbidden_by(board: Board, who: Combatant, what: str) -> Borne | None:
    for borne in index_of(board.rules, who).forbidding.get(what, ()):
        if found := holding(board, (borne,), who):
            return found[0]
    return None


def asks_who_set_it(rules: RuleSet, effect: Effect) -> bool:
    """As a mark does, which helps only its source."""
    elements = all_expanded(rules, effect.elements)
    return any(not WHO_SET_IT.isdisjoint(facts_in(getattr(element, "when", ()))) for element in elements)


def is_quelled(rules: RuleSet, who: Combatant, effect: Effect) -> bool:
    """Whether it is magic, and magic does nothing to this creature for now."""
    suppressed = (getattr(borne.element, "suppresses", ()) for borne in index_of(rules, who).restrictions)
    is_magic = effect.magical and not effect.steadfast
    return is_magic and (any("magic" in names for names in suppressed) or who.shuts_out(effect))


def immunity_to(
    board: Board, who: Combatant, name: str, source: Combatant | None = None, occasion: Occasion = NO_OCCASION
) -> Borne | None:
    """What makes it immune to a condition or a type of damage."""
    if name in who.creature.immune:
        return Borne("", el.Restriction(conditions=(name,)))
    candidates = index_of(board.rules, who).immunities.get(name)
    return next(iter(holding(board, candidates, who, source, occasion)), None) if candidates else None


def is_immune_to(rules: RuleSet, who: Combatant, condition: str) -> bool:
    return immunity_to(Board(rules), who, condition) is not None


def why_helpless(rules: RuleSet, who: Combatant, to: el.Forbidden = "actions") -> str | None:
    """What keeps it from taking actions, such as "stunned", if anything does."""
    if who.status != "up":
        return "at 0 hit points" if who.status == "stable" else who.status
    if to in index_of(rules, who).forbidding and (borne := forbidden_by(Board(rules), who, to)):
        return borne.cause or "unable"
    return None
