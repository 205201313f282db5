"""A creature's elements, sorted by what they bear on, so that a goblin pays nothing for a lich's traits."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.model import element as el
from tracker.model.action import Action
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import HIGHEST, Combatant, Effect
from tracker.rules.elements.shorthands import all_expanded, concentration_elements, expanded
from tracker.rules.stat_cache import Derived, derived

CONCENTRATION = "concentration"  # the cause of what the rule set gives whoever concentrates

_BEARERS_REMEMBERED = 64  # for each stat block
_INDEXES_REMEMBERED = 256
_KINDS_REMEMBERED = 4096  # of effect, for each rule set
_PART_OF_ANYTHING = ("actions", "bonus_actions", "reactions", "attacks", "spells", "concentration")

_Unfolded = tuple[tuple[el.FullElement, ...], tuple[el.Trigger, ...]]  # all, and the triggers among them


class Borne(Struct, gc=False):
    """An element, with its cause for the log, and the effect or optional trait that it is part of."""

    cause: str
    element: el.FullElement
    effect: Effect | None = None
    option: str = ""
    action: Action | None = None  # whose trigger it is
    place: int | None = None  # in an index, that of its effect among the bearer's

    def on(self, bearer: Combatant) -> "Borne":
        """With the very effect that this creature bears, which has an id and expiries."""
        if self.place is None:
            return self
        return Borne(self.cause, self.element, bearer.effects[self.place])


class Index:
    """It serves all who have one stat block and like effects, so its effects have no id and no expiries."""

    __slots__ = (
        *("areas", "damage_rules", "every", "forbidding", "grants", "immunities"),
        *("known", "on", "overhears", "restrictions", "triggers"),
    )

    def __init__(self, every: list[Borne]) -> None:
        self.every = every
        self.on: dict[str, list[Borne]] = {}  # bonuses, edges and degrees
        self.triggers: dict[str, list[Borne]] = {}  # by moment
        self.damage_rules: list[Borne] = []
        self.restrictions: list[Borne] = []
        self.forbidding: dict[str, list[Borne]] = {}  # the restrictions, by what they forbid
        self.immunities: dict[str, list[Borne]] = {}  # by condition or type of damage
        self.grants: list[Borne] = []
        self.areas: list[Borne] = []
        self.overhears = False
        self.known: dict[Hashable, Any] = {}  # see `remembering.py`
        for borne in every:
            element = borne.element
            if type(element) is el.Bonus or type(element) is el.Edge or type(element) is el.Degree:
                _shelve(self.on, element.on, borne)
            elif type(element) is el.Restriction:
                self.restrictions.append(borne)
                implied = _PART_OF_ANYTHING if "anything" in element.forbids else ()
                _shelve(self.forbidding, {*element.forbids, *implied}, borne)
                _shelve(self.immunities, element.conditions, borne)
            elif type(element) is el.Trigger:
                self.overhears |= element.whose not in ("self", "source") and element.on != ("casting",)
                _shelve(self.triggers, element.on, borne)
            elif type(element) is el.DamageRule:
                self.damage_rules.append(borne)
                _shelve(self.immunities, element.only if element.change == "immune" else (), borne)
            elif type(element) is el.Grant:
                self.grants.append(borne)
            elif type(element) is el.Area:
                self.areas.append(borne)


def _shelve(shelves: dict[str, list[Borne]], names: Iterable[str], borne: Borne) -> None:
    for name in names:
        shelves.setdefault(name, []).append(borne)


def index_of(rules: RuleSet, who: Combatant) -> Index:
    """The rule set's elements, then the stat block's, then those of its effects from the oldest."""
    try:
        known: Derived = who.creature.derived
    except AttributeError:
        return _like_index(rules, who)
    if known.indexed_for is rules:
        if not (who.effects or who.concentrating or who.switched_off):
            return known.index
        if found := known.bearers.get(id(who.effects)):
            _, concentrating, switched_off, index = found
            if concentrating == who.concentrating and switched_off is who.switched_off:
                return index
    return _like_index(rules, who)


def _like_index(rules: RuleSet, who: Combatant) -> Index:
    known = derived(rules, who.creature)
    if known.indexed_for is None:
        known.index, known.indexed_for = Index(list(standing_elements(rules, who.creature))), rules
    if not (who.effects or who.concentrating or who.switched_off):
        return known.index
    # The id of a boost, which is below 0, says what it is.
    effects = tuple([replace(effect, id=-(effect.id < 0), expiries=()) for effect in who.effects])
    key = effects, who.concentrating, who.switched_off
    if (index := known.indexes.get(key)) is None:
        if len(known.indexes) >= _INDEXES_REMEMBERED:
            known.indexes.clear()
        index = known.indexes[key] = _new_index(rules, known.index, replace(who, effects=effects))
    if len(known.bearers) >= _BEARERS_REMEMBERED:
        known.bearers.clear()
    # While the effects are kept, no other tuple can have their identity.
    known.bearers[id(who.effects)] = who.effects, who.concentrating, who.switched_off, index
    return index


def _new_index(rules: RuleSet, standing: Index, who: Combatant) -> Index:
    every = standing.every.copy()
    for place, effect in enumerate(who.effects):
        if not (effect.level and _is_outranked(rules, who, place)):
            elements, _ = _unfolded(rules, effect)
            every += [Borne(effect.name, element, effect, place=place) for element in elements]
    if who.concentrating:
        every += [Borne(CONCENTRATION, element) for element in concentration_elements(rules)]
    quelling = [
        borne for borne in every if type(borne.element) is el.Restriction and borne.element.suppresses
    ]
    if quelling or who.switched_off:
        at_work = (borne for borne in every if borne.cause not in who.switched_off)
        every = [borne for borne in at_work if not any(_is_suppressed(borne, by) for by in quelling)]
    return Index(every)


def _is_suppressed(borne: Borne, by: Borne) -> bool:
    effect, names = borne.effect, getattr(by.element, "suppresses", ())
    if effect is None or effect is by.effect or effect.steadfast:
        return False
    if effect.magical and "magic" in names:
        return True
    if by.effect and (borne.place or 0) < (by.place or 0) and by.effect.shuts_out(effect, names):
        return True
    # Only the condition is set aside, so damage still ends the spell that gave it.
    is_ending = type(borne.element) is el.Trigger and "damaged" in borne.element.on
    return not is_ending and (effect.name in names or effect.during in names)


def _is_outranked(rules: RuleSet, who: Combatant, place: int) -> bool:
    """What is there at several levels, each with its own duration, holds at the highest."""
    effect = who.effects[place]
    if HIGHEST in effect.tags:  # of two that are as high, the later
        return any(
            other.name == effect.name and (other.level, at) > (effect.level, place)
            for at, other in enumerate(who.effects)
        )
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


def triggers_of(rules: RuleSet, effect: Effect) -> tuple[el.Trigger, ...]:
    known: _Unfolded | None = rules.unfolded_effects.get((effect.name, effect.level, effect.elements))
    return (known or _unfolded(rules, effect))[1]


def _unfolded(rules: RuleSet, effect: Effect) -> _Unfolded:
    """Those of the condition of its name and of all that it includes, and its own, that hold at its level."""
    known: dict[object, _Unfolded] = rules.unfolded_effects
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
