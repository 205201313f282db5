"""A creature's elements, sorted by what they bear on, so that a goblin pays nothing for a lich's traits."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from tracker.model import element as el
from tracker.model.action import Action
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, Effect
from tracker.rules.elements.shorthands import all_expanded, concentration_elements, expanded
from tracker.rules.stat_cache import Derived, derived

CONCENTRATION = "concentration"  # the cause of what the rule set gives whoever concentrates

_REMEMBERED = 64  # sets of effects, for each stat block
_KINDS_REMEMBERED = 4096  # of effect, for each rule set
_ON_A_FIGURE = el.Bonus, el.Edge, el.Degree

_Unfolded = tuple[tuple[el.FullElement, ...], tuple[el.Trigger, ...]]  # all, and the triggers among them


class Borne(Struct, gc=False):
    """An element, with its cause for the log, and the effect or optional trait that it is part of."""

    cause: str
    element: el.FullElement
    effect: Effect | None = None
    option: str = ""
    action: Action | None = None  # whose trigger it is


class Index:
    """It keeps a `bearer` for which it holds, so that no later tuple of effects can have the same id."""

    __slots__ = (
        *("areas", "bearer", "damage_rules", "every", "grants"),
        *("on", "overhears", "restrictions", "triggers"),
    )

    def __init__(self, every: list[Borne], bearer: Combatant) -> None:
        self.every, self.bearer = every, bearer
        self.on: dict[str, list[Borne]] = {}  # bonuses, edges and degrees
        self.triggers: dict[str, list[Borne]] = {}  # by moment
        self.damage_rules: list[Borne] = []
        self.restrictions: list[Borne] = []
        self.grants: list[Borne] = []
        self.areas: list[Borne] = []
        self.overhears = False
        for borne in every:
            element = borne.element
            if isinstance(element, _ON_A_FIGURE):
                for stat in element.on:
                    self.on.setdefault(stat, []).append(borne)
            elif type(element) is el.Restriction:
                self.restrictions.append(borne)
            elif type(element) is el.Trigger:
                self.overhears |= element.whose not in ("self", "source") and element.on != ("casting",)
                for moment in element.on:
                    self.triggers.setdefault(moment, []).append(borne)
            elif type(element) is el.DamageRule:
                self.damage_rules.append(borne)
            elif type(element) is el.Grant:
                self.grants.append(borne)
            elif type(element) is el.Area:
                self.areas.append(borne)

    def put_after(self, base: "Index") -> None:
        """Take in an index that is sorted already, as a character has many more elements than its effects."""
        self.every = base.every + self.every
        self.on, self.triggers = _joined(base.on, self.on), _joined(base.triggers, self.triggers)
        self.damage_rules[:0], self.restrictions[:0] = base.damage_rules, base.restrictions
        self.grants[:0], self.areas[:0] = base.grants, base.areas
        self.overhears |= base.overhears


def _joined(first: dict[str, list[Borne]], second: dict[str, list[Borne]]) -> dict[str, list[Borne]]:
    joined = first | second
    for key in first.keys() & second.keys():
        joined[key] = first[key] + second[key]
    return joined


def index_of(rules: RuleSet, who: Combatant) -> Index:
    """The rule set's elements, then the stat block's, then those of its effects from the oldest."""
    known: Derived = who.creature.derived
    if known.indexed_for is rules:
        if not (who.effects or who.concentrating or who.switched_off):
            return known.index
        found = known.indexes.get(id(who.effects))
        if (
            found
            and found.bearer.concentrating == who.concentrating
            and found.bearer.switched_off is who.switched_off
        ):
            return found
    return _new_index(rules, who)


def _new_index(rules: RuleSet, who: Combatant) -> Index:
    known = derived(rules, who.creature)
    if known.indexed_for is None:
        known.index, known.indexed_for = Index(list(standing_elements(rules, who.creature)), who), rules
    if not (who.effects or who.concentrating or who.switched_off):
        return known.index
    added: list[Borne] = []
    for effect in who.effects:
        if not (effect.level and _is_outranked(rules, who, effect)):
            added += effect_elements(rules, effect)
    if who.concentrating:
        added += [Borne(CONCENTRATION, element) for element in concentration_elements(rules)]
    index = Index(added, who)
    if known.index.every:
        index.put_after(known.index)
    quelling = [borne for borne in index.restrictions if getattr(borne.element, "suppresses", None)]
    if quelling or who.switched_off:
        at_work = (borne for borne in index.every if borne.cause not in who.switched_off)
        index = Index(
            [borne for borne in at_work if not any(_is_suppressed(borne, by) for by in quelling)], who
        )
    if len(known.indexes) >= _REMEMBERED:
        known.indexes.clear()
    known.indexes[id(who.effects)] = index
    return index


def _is_suppressed(borne: Borne, by: Borne) -> bool:
    effect, names = borne.effect, getattr(by.element, "suppresses", ())
    if effect is None or effect is by.effect or effect.steadfast:
        return False
    return effect.name in names or effect.during in names or (effect.magical and "magic" in names)


def _is_outranked(rules: RuleSet, who: Combatant, effect: Effect) -> bool:
    """A condition that is there at several levels, each with its own duration, holds at the highest."""
    return effect.name in rules.conditions and any(
        other.name == effect.name and other.level > effect.level for other in who.effects
    )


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
    name = effect.name
    return [Borne(name, element, effect) for element in _unfolded(rules, effect)[0]]


def triggers_of(rules: RuleSet, effect: Effect) -> tuple[el.Trigger, ...]:
    return _unfolded(rules, effect)[1]


def _unfolded(rules: RuleSet, effect: Effect) -> _Unfolded:
    """Those of the condition of its name and of all that it includes, and its own, that hold at its level."""
    known: dict[object, _Unfolded] = rules.__dict__.setdefault("effects", {})
    key = effect.name, effect.level, effect.elements
    if key not in known:
        if len(known) >= _KINDS_REMEMBERED:
            known.clear()
        conditions = rules.included(effect.name) if effect.name in rules.conditions else ()
        written = [element for name in conditions for element in rules.conditions[name].elements]
        elements = tuple(
            element
            for element in all_expanded(rules, (*written, *effect.elements))
            if element.level <= effect.level
        )
        known[key] = elements, tuple(element for element in elements if isinstance(element, el.Trigger))
    return known[key]
