"""What a creature can run out of or count: uses, slots, pools, counters and legendary powers."""

from collections.abc import Collection, Mapping

from msgspec import Struct

from tracker.model.creature import Creature
from tracker.model.element import Refresh, Resource
from tracker.model.ruleset import RuleSet
from tracker.model.state import (
    ACTIONS,
    LEGENDARY_ACTIONS,
    LEGENDARY_RESISTANCE,
    REACTION,
    Combatant,
    slot_resource,
)
from tracker.rules.elements.index import standing_elements
from tracker.rules.elements.predicate import number
from tracker.rules.elements.situation import Board, Situation
from tracker.rules.stat_cache import Derived, derived


class Pool(Struct, frozen=True, gc=False):
    most: int  # what it starts with
    per: Refresh
    recharge: int | None = None
    regain: int = 0  # on a short rest
    limit: int | None = None  # to which a counter can rise
    cools: bool = False  # it comes back after some rounds


def pools_of(rules: RuleSet, creature: Creature) -> Mapping[str, Pool]:
    known: Derived | None = getattr(creature, "derived", None)
    if known is None or known.rules is not rules:
        known = derived(rules, creature)
    if known.pools is None:
        known.pools = {}  # for a size that names a resource
        known.pools = _pools(rules, creature)
    return known.pools


def recharging(rules: RuleSet, creature: Creature) -> list[tuple[str, Pool]]:
    known = derived(rules, creature)
    if known.recharging is None:
        known.recharging = [(name, pool) for name, pool in pools_of(rules, creature).items() if pool.recharge]
    return known.recharging


def _pools(rules: RuleSet, creature: Creature) -> dict[str, Pool]:
    found = {REACTION: Pool(1, "round")}
    if rules.actions_a_turn:
        found[ACTIONS] = Pool(rules.actions_a_turn, "round")
    if creature.legendary_actions:
        found[LEGENDARY_ACTIONS] = Pool(creature.legendary_actions, "round")
    if creature.legendary_resistance:
        found[LEGENDARY_RESISTANCE] = Pool(creature.legendary_resistance, "day")
    for level, count in enumerate(creature.slots, 1):
        if count:
            found[slot_resource(level)] = Pool(count, "day")
    for borne in standing_elements(rules, creature):
        if isinstance(resource := borne.element, Resource):
            rested = Combatant(0, "", creature, "foe", creature.hp, creature.hp)
            size = max(number(resource.size, Situation(Board(rules), rested)), 0)
            starts, limit = (size, None) if resource.starts is None else (resource.starts, size)
            found[resource.name] = Pool(starts, resource.per, regain=resource.regain, limit=limit)
    for trait in creature.traits:
        if trait.uses:
            found.setdefault(trait.pool or trait.name, Pool(trait.uses, trait.per))
    for action in creature.actions:
        if action.recharge or action.uses:
            per = "rest" if action.recharge else action.per
            found.setdefault(
                action.resource, Pool(action.uses or 1, per, action.recharge, cools=bool(action.cooldown))
            )
    return found


def remaining(rules: RuleSet, who: Combatant, resource: str) -> int:
    pool = pools_of(rules, who.creature).get(resource)
    return pool.most - who.spent.get(resource, 0) if pool else 0


def grown_slot(pools: Collection[str], name: str) -> str | None:
    """The lowest slot that there is, from the one of this name up. A pact's slots rise with its level."""
    slots = [slot_resource(level) for level in range(1, 10)]
    return (
        next((slot for slot in slots[slots.index(name) :] if slot in pools), None) if name in slots else None
    )
