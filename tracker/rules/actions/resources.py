"""What a creature can run out of: recharges, uses, spell slots, its reaction and legendary powers."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from tracker.dice import parse
from tracker.errors import Refused
from tracker.model.action import Action, Refresh
from tracker.model.creature import Creature, Trait
from tracker.model.events import DiceRolled, ResourceChanged
from tracker.model.ruleset import RuleSet
from tracker.model.state import LEGENDARY_ACTIONS, LEGENDARY_RESISTANCE, REACTION, Combatant, slot_resource
from tracker.rules.context import Context
from tracker.rules.effects.active import why_helpless

Costs = list[tuple[str, int]]


class Resource(NamedTuple):
    most: int
    per: Refresh
    recharge: int | None = None


def resources_of(creature: Creature) -> Mapping[str, Resource]:
    """Worked out once, and kept with the stat block."""
    known: Mapping[str, Resource] | None = creature.__dict__.get("resources")
    if known is None:
        known = creature.__dict__["resources"] = _resources(creature)
    return known


def _resources(creature: Creature) -> dict[str, Resource]:
    found = {REACTION: Resource(1, "round")}
    if creature.legendary_actions:
        found[LEGENDARY_ACTIONS] = Resource(creature.legendary_actions, "round")
    if creature.legendary_resistance:
        found[LEGENDARY_RESISTANCE] = Resource(creature.legendary_resistance, "day")
    for level, count in enumerate(creature.slots, 1):
        if count:
            found[slot_resource(level)] = Resource(count, "day")
    for trait in creature.traits:
        if trait.uses:
            found.setdefault(trait.name, Resource(trait.uses, trait.per))
    for action in creature.actions:
        if action.recharge or action.uses:
            per = "rest" if action.recharge else action.per
            found.setdefault(action.resource, Resource(action.uses or 1, per, action.recharge))
    return found


def remaining(who: Combatant, resource: str) -> int:
    known = resources_of(who.creature).get(resource)
    return known.most - who.spent.get(resource, 0) if known else 0


def slot_for(who: Combatant, level: int, asked: int | None) -> int:
    """The slot that was asked for, or else the lowest that is left and high enough."""
    if asked is not None:
        return asked
    slots = who.creature.slots
    for each in range(level, len(slots) + 1):
        if who.spent.get(slot_resource(each), 0) < slots[each - 1]:
            return each
    return level


def takes_slot(creature: Creature, action: Action) -> bool:
    return bool(action.level and creature.slots and not (action.uses or action.recharge or action.at_will))


def costs_of(who: Combatant, action: Action, slot: int | None = None) -> Costs:
    costs: Costs = []
    if action.recharge or action.uses:
        costs.append((action.resource, 1))
    if action.kind == "reaction":
        costs.append((REACTION, 1))
    elif action.kind == "legendary" and who.creature.legendary_actions and action.cost:
        costs.append((LEGENDARY_ACTIONS, action.cost))
    if action.level and takes_slot(who.creature, action):
        costs.append((slot_resource(slot_for(who, action.level, slot)), 1))
    return costs


def trait_costs(who: Combatant, trait: Trait, slot: int | None = None) -> Costs:
    costs: Costs = [(trait.name, 1)] if trait.uses else []
    if trait.slot and who.creature.slots:
        costs.append((slot_resource(slot_for(who, trait.slot, slot)), 1))
    return costs


def can_pay(who: Combatant, costs: Costs) -> bool:
    return not costs or all(remaining(who, resource) >= count for resource, count in costs)


def why_short(who: Combatant, costs: Costs) -> str | None:
    """Why it cannot pay, with the way to restore what is spent."""
    for resource, count in costs:
        known = resources_of(who.creature).get(resource)
        if known is None:
            return f"{who.label} has no {resource}."
        left = known.most - who.spent.get(resource, 0)
        if left < count:
            when = {"round": "its turn", "rest": "it rests", "day": "its next long rest"}[known.per]
            if known.recharge:
                when = f"its turn starts with a d6 of {known.recharge} or more"
            state = f"has only {left} left of its" if left > 0 else "has spent its"
            way_out = f"restore {who.label} {resource}"
            return f"{who.label} {state} {resource}. Wait until {when}, or type: {way_out}"
    return None


def why_unavailable(rules: RuleSet, who: Combatant, action: Action, slot: int | None = None) -> str | None:
    """Why it cannot take this action now, if it cannot."""
    return why_not_acting(rules, who, action) or why_short(who, costs_of(who, action, slot))


def why_not_acting(rules: RuleSet, who: Combatant, action: Action) -> str | None:
    if (cause := why_helpless(rules, who)) and action.kind != "trait":
        way_out = f" To let it: clear {who.label} {cause}" if who.status == "up" else ""
        return f"{who.label} is {cause}, and cannot act.{way_out}"
    return None


def spend(fight: Context, who: int, resource: str, count: int = 1) -> None:
    if reason := why_short(fight[who], [(resource, count)]):
        raise Refused(reason)
    most = resources_of(fight[who].creature)[resource].most
    fight.emit(ResourceChanged(who, resource, fight[who].spent.get(resource, 0) + count, most))


def pay(fight: Context, who: int, costs: Costs) -> None:
    for resource, count in costs:
        spend(fight, who, resource, count)


def give_back(fight: Context, who: int, resource: str, count: int | None) -> None:
    known, spent = resources_of(fight[who].creature).get(resource), fight[who].spent.get(resource, 0)
    if known and spent:
        fight.emit(ResourceChanged(who, resource, max(spent - (count or spent), 0), known.most, "restored"))


def refresh(fight: Context, who: int, periods: tuple[Refresh, ...], cause: Literal["turn", "rest"]) -> None:
    known = resources_of(fight[who].creature)
    for name in fight[who].spent:
        if name in known and known[name].per in periods:
            fight.emit(ResourceChanged(who, name, 0, known[name].most, cause))


def roll_recharges(fight: Context, who: int) -> None:
    for name, resource in resources_of(fight[who].creature).items():
        if resource.recharge and name in fight[who].spent:
            key = f"start/{who}/recharge of {name}"
            roll = fight.dice.roll(parse("1d6"), key, who)
            fight.emit(DiceRolled(key, who, "recharge", roll, name, resource.recharge))
            if roll.total >= resource.recharge:
                fight.emit(ResourceChanged(who, name, 0, resource.most, "recharged"))
