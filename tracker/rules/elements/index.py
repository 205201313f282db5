"""A creature's elements, sorted by what they bear on, so that a goblin pays nothing for a lich's traits."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from tracker.model import element as el
from tracker.model.action import Action
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, Effect
from tracker.rules.elements.shorthands import concentration_elements, expanded
from tracker.rules.stat_cache import Derived, derived

CONCENTRATION = "concentration"  # the cause of what the rule set gives whoever concentrates

_REMEMBERED = 64  # sets of effects, for each stat block


class Borne(Struct, gc=False):
    """An element, with its cause for the log, and the effect or optional trait that it is part of."""

    cause: str
    element: el.FullElement
    effect: Effect | None = None
    option: str = ""
    action: Action | None = None  # whose trigger it is


class Index:
    __slots__ = ("areas", "damage_rules", "every", "grants", "on", "overhears", "restrictions", "triggers")

    def __init__(self, every: list[Borne]) -> None:
        self.every = every
        self.on: dict[str, list[Borne]] = {}  # bonuses, edges and degrees
        self.triggers: dict[str, list[Borne]] = {}  # by moment
        self.damage_rules: list[Borne] = []
        self.restrictions: list[Borne] = []
        self.grants: list[Borne] = []
        self.areas: list[Borne] = []
        self.overhears = False
        for borne in every:
            element = borne.element
            if isinstance(element, el.Bonus | el.Edge | el.Degree):
                for stat in element.on:
                    self.on.setdefault(stat, []).append(borne)
            elif isinstance(element, el.Trigger):
                self.overhears |= element.whose not in ("self", "source")
                for moment in element.on:
                    self.triggers.setdefault(moment, []).append(borne)
            elif isinstance(element, el.DamageRule):
                self.damage_rules.append(borne)
            elif isinstance(element, el.Restriction):
                self.restrictions.append(borne)
            elif isinstance(element, el.Grant):
                self.grants.append(borne)
            elif isinstance(element, el.Area):
                self.areas.append(borne)


def index_of(rules: RuleSet, who: Combatant) -> Index:
    """The rule set's elements, then the stat block's, then those of its effects from the oldest."""
    known: Derived | None = who.creature.__dict__.get("derived")
    if known is None or known.rules is not rules:
        known = derived(rules, who.creature)
    standing = known.index
    if standing is None:
        standing = known.index = Index(list(standing_elements(rules, who.creature)))
    if not (who.effects or who.concentrating or who.switched_off):
        return standing
    key = id(who.effects), who.concentrating is None, who.switched_off
    if (found := known.indexes.get(key)) is None:
        if len(known.indexes) >= _REMEMBERED:
            known.indexes.clear()
        # The effects are kept, so that no other tuple can take their identity.
        found = known.indexes[key] = who.effects, _with_effects(rules, who, standing)
    return found[1]


def _with_effects(rules: RuleSet, who: Combatant, standing: Index) -> Index:
    every = list(standing.every)
    for effect in who.effects:
        every += effect_elements(rules, effect)
    if who.concentrating:
        every += [Borne(CONCENTRATION, element) for element in concentration_elements(rules)]
    if who.switched_off:
        return Index([borne for borne in every if borne.cause not in who.switched_off])
    return Index(every) if len(every) > len(standing.every) else standing


def standing_elements(rules: RuleSet, creature: Creature) -> Iterator[Borne]:
    yield from _named(rules, "", (*rules.elements, *creature.elements))
    for trait in creature.traits:
        yield from _named(rules, trait.name, trait.elements, trait.name if trait.optional else "")
    for action in creature.actions:
        for trigger in action.triggers:
            yield Borne(action.name, trigger, action=action)


def _named(rules: RuleSet, name: str, elements: Iterable[el.Element], option: str = "") -> Iterator[Borne]:
    for written in elements:
        for element in expanded(rules, written):
            cause = name or (rules.shorthands[written.kind].name if isinstance(written, el.Modifier) else "")
            if not cause and (isinstance(element, el.Trigger) or getattr(element, "once", False)):
                cause = "trait"  # the log must name it, and it can be switched off
            yield Borne(cause, element, None, option)


def effect_elements(rules: RuleSet, effect: Effect) -> list[Borne]:
    """Those of the condition of its name and of all that it includes, and its own, that hold at its level."""
    elements = _condition_elements(rules).get(effect.name, ())
    for written in effect.elements:
        elements += expanded(rules, written)
    return [Borne(effect.name, element, effect) for element in elements if element.level <= effect.level]


def _condition_elements(rules: RuleSet) -> dict[str, tuple[el.FullElement, ...]]:
    known: dict[str, tuple[el.FullElement, ...]] | None = rules.__dict__.get("condition elements")
    if known is None:
        known = rules.__dict__["condition elements"] = {
            name: tuple(
                element
                for included in rules.included(name)
                for written in rules.conditions[included].elements
                for element in expanded(rules, written)
            )
            for name in rules.conditions
        }
    return known
