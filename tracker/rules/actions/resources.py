"""Paying for actions and traits, and getting back what was spent."""

from typing import Literal

from tracker.dice import parse
from tracker.errors import Refused
from tracker.model.action import Action, Attack, Step, Use, walk
from tracker.model.creature import Creature, Trait
from tracker.model.element import Bonus, Forbidden, Refresh, Trigger
from tracker.model.events import DiceRolled, ResourceChanged
from tracker.model.ruleset import RuleSet
from tracker.model.state import LEGENDARY_ACTIONS, REACTION, Combatant, slot_resource
from tracker.rules.context import Context
from tracker.rules.elements.index import index_of
from tracker.rules.elements.pools import pools_of, recharging, remaining
from tracker.rules.elements.queries import forbidden_by, why_helpless

Costs = list[tuple[str, int]]

AGAIN = "again"  # the tag of a lasting spell that acts once more, which is no casting

_COMES_BACK: dict[Refresh, str] = {
    "turn": "Wait until the next turn, or type",
    "round": "Wait until its turn, or type",
    "rest": "Wait until it rests, or type",
    "day": "Wait until its next long rest, or type",
    "never": "To give it back, type",
}
_NEEDS: dict[str, Forbidden] = {"bonus": "bonus_actions", "reaction": "reactions"}
_HINDERING = frozenset(
    ("actions", *_NEEDS.values(), "spells", "speech", "extra_attacks", "attacks", "concentration")
)


def slot_for(who: Combatant, level: int, asked: int | None) -> int:
    """The slot that was asked for, or else the lowest that is left and high enough."""
    if asked is not None:
        return asked
    slots = who.creature.slots
    for higher in range(level, len(slots) + 1):
        if who.spent.get(slot_resource(higher), 0) < slots[higher - 1]:
            return higher
    return level


def takes_slot(creature: Creature, action: Action) -> bool:
    return bool(action.level and creature.slots and not (action.uses or action.recharge or action.at_will))


def uses_slot(who: Combatant, action: Action, asked: int | None) -> bool:
    """This time. One that may take `or_slot` does so once its own uses are spent, or if a slot is named."""
    if not who.creature.slots:
        return False
    if action.or_slot and action.level:
        return asked is not None or who.spent.get(action.resource, 0) >= (action.uses or 0)
    return takes_slot(who.creature, action)


def costs_of(who: Combatant, action: Action, slot: int | None = None, points: int | None = None) -> Costs:
    costs: Costs = []
    if action.level and uses_slot(who, action, slot):
        costs.append((slot_resource(slot_for(who, action.level, slot)), 1))
    elif action.or_pool and who.spent.get(action.resource, 0) >= (action.uses or 0):
        costs.append((action.or_pool, action.cost))
    elif action.recharge or action.uses:
        costs.append((action.resource, 1))
    elif action.pool:
        costs.append((action.pool, points or (1 if action.kind == "legendary" else action.cost)))
    if action.kind == "reaction":
        costs.insert(0, (REACTION, 1))
    elif action.kind == "legendary" and who.creature.legendary_actions and action.cost:
        costs.append((LEGENDARY_ACTIONS, action.cost))
    return costs


def trait_costs(who: Combatant, trait: Trait, slot: int | None = None) -> Costs:
    costs: Costs = [(trait.pool or trait.name, trait.cost)] if trait.uses or trait.pool else []
    if trait.slot and who.creature.slots:
        costs.append((slot_resource(slot_for(who, trait.slot, slot)), 1))
    return costs


def can_pay(rules: RuleSet, who: Combatant, costs: Costs) -> bool:
    pools = pools_of(rules, who.creature)
    for resource, needed in costs:
        if resource not in pools or pools[resource].most - who.spent.get(resource, 0) < needed:
            return False
    return True


def why_short(rules: RuleSet, who: Combatant, costs: Costs) -> str | None:
    """Why it cannot pay, with the way to restore what is spent."""
    pools = pools_of(rules, who.creature)
    for resource, needed in costs:
        if (pool := pools.get(resource)) is None:
            return f"{who.label} has no {resource}."
        left = pool.most - who.spent.get(resource, 0)
        if left < needed:
            way_out = rules.reworded(_COMES_BACK[pool.per])
            if pool.cools:
                way_out = "Wait until it has recharged, or type"
            if pool.recharge:
                way_out = f"Wait until its turn starts with a d6 of {pool.recharge} or more, or type"
            state = f"has only {left} left of its" if left > 0 else "has spent its"
            return f"{who.label} {state} {resource}. {way_out}: restore {who.label} {resource}"
    return None


def why_unavailable(rules: RuleSet, who: Combatant, action: Action, slot: int | None = None) -> str | None:
    """Why it cannot take this action now, if it cannot."""
    return why_not_acting(rules, who, action) or why_short(rules, who, costs_of(who, action, slot))


def why_not_acting(rules: RuleSet, who: Combatant, action: Action) -> str | None:
    if action.kind == "trait" or (
        who.status == "up" and _HINDERING.isdisjoint(index_of(rules, who).forbidding)
    ):
        return None
    return _why_hindered(rules, who, action)


def _why_hindered(rules: RuleSet, who: Combatant, action: Action) -> str | None:
    cause, what = why_helpless(rules, who, _NEEDS.get(action.kind, "actions")), "act"
    if not cause and action.level is not None and AGAIN not in action.tags:
        cause, what = why_helpless(rules, who, "spells"), "cast spells"
        if not cause and "silent" not in action.tags:
            cause, what = why_helpless(rules, who, "speech"), "speak a spell"
    if (
        not cause
        and action.kind == "action"
        and action.level is None
        and _most_attacks(who, action.steps) > 1
    ):
        cause, what = why_helpless(rules, who, "extra_attacks"), "attack more than once"
    if not cause and action.steps and type(action.steps[0]) is Attack:
        cause, what = why_helpless(rules, who, "attacks"), "attack"
    if not cause and action.concentration:
        cause, what = why_helpless(rules, who, "concentration"), "concentrate"
    if not cause:
        return None
    if what == "act" and not why_helpless(rules, who):
        what = f"take {_NEEDS[action.kind].replace('_', ' ')}"
    is_effect = any(effect.name == cause for effect in who.effects)
    undoing = f"clear {who.label} {cause}" if is_effect else f"switch {who.label} {cause} off"
    way_out = f" To let it: {undoing}" if who.status == "up" else ""
    state = "is" if who.status != "up" or cause in rules.conditions else "is under"
    return f"{who.label} {state} {cause}, and cannot {what}.{way_out}"


def _most_attacks(who: Combatant, steps: tuple[Step, ...]) -> int:
    """Those that hang on a die, a count or a hit are included."""
    most = 0
    for step in walk(steps):
        if type(step) is Attack:
            most += step.times
        elif type(step) is Use and (used := who.creature.actions_by_name.get(step.action)):
            most += (step.times + bool(step.for_each)) * any(type(part) is Attack for part in used.steps)
    return most


def spend(fight: Context, who: int, resource: str, amount: int = 1, *, by: str = "") -> None:
    payer = fight.state.creatures[who]
    pool, spent = pools_of(fight.rules, payer.creature).get(resource), payer.spent.get(resource, 0) + amount
    if pool is None or spent > pool.most:
        raise Refused(why_short(fight.rules, payer, [(resource, amount)]))
    fight.emit(ResourceChanged(who, resource, spent, pool.most, "used", by, pool.per == "turn"))


def pay(fight: Context, who: int, costs: Costs) -> None:
    for resource, amount in costs:
        spend(fight, who, resource, amount)


def use_traits(
    fight: Context, who: Combatant, named: tuple[str, ...], slot: int | None, *, hit: bool
) -> tuple[str, ...]:
    """Pay for the named traits, each once a command, and return those that this roll has paid for.

    One that adds damage or has a trigger waits for the first hit. Other names are passed on.
    """
    optional, waits = _optional_traits(fight, who)
    passed_on = [name for name in named if name not in optional]
    for name, trait in optional.items():
        if name in named and (hit or name not in waits) and (who.id, name) not in fight.traits_used:
            fight.traits_used += ((who.id, name),)
            pay(fight, who.id, trait_costs(who, trait, slot))
            passed_on.append(name)
    return tuple(filter(passed_on.__contains__, named))


def _optional_traits(fight: Context, who: Combatant) -> tuple[dict[str, Trait], set[str]]:
    """By name, and those of them that wait for a hit. One that has helped the roll is spent, hit or miss."""
    index = index_of(fight.rules, who)
    if _optional_traits not in index.known:
        waits = {
            borne.option
            for borne in index.every
            if isinstance(borne.element, Trigger)
            or (isinstance(borne.element, Bonus) and "damage" in borne.element.on)
        }
        optional = {trait.name: trait for trait in who.creature.traits if trait.optional}
        index.known[_optional_traits] = (
            optional,
            waits - {borne.option for borne in index.on.get("attack", ())},
        )
    found: tuple[dict[str, Trait], set[str]] = index.known[_optional_traits]
    return found


def count(
    fight: Context,
    who: int,
    resource: str,
    change: int,
    by: str,
    *,
    strict: bool = False,
    beyond: bool = False,
) -> None:
    """Raise or lower a resource, as far as it can go."""
    if strict and (reason := why_short(fight.rules, fight[who], [(resource, -change)])):
        raise Refused(reason)
    if pool := pools_of(fight.rules, fight[who].creature).get(resource):
        old = remaining(fight.rules, fight[who], resource)
        most = old + change if beyond else pool.most if pool.limit is None else pool.limit
        new = min(max(old + change, 0), max(most, old))
        if strict and new != old + change:
            raise Refused(f"{fight[who].label} has not spent that much of its {resource}.")
        if new != old:
            fight.emit(
                ResourceChanged(who, resource, pool.most - new, pool.most, "counted", by, pool.per == "turn")
            )


def give_back(fight: Context, who: int, resource: str, amount: int | None) -> None:
    """Without an amount, the resource goes back to where it started."""
    pool, spent = pools_of(fight.rules, fight[who].creature).get(resource), fight[who].spent.get(resource, 0)
    if pool and pool.limit is not None and amount:
        count(fight, who, resource, amount, "")
    elif pool and spent:
        fight.emit(
            ResourceChanged(who, resource, max(spent - amount, 0) if amount else 0, pool.most, "restored")
        )


def refresh(
    fight: Context, who: int, periods: tuple[Refresh, ...], cause: Literal["turn", "rest", "restored"]
) -> None:
    """What is `restored` comes back as in a rest, and the log lists it."""
    user = fight.state.creatures[who]
    pools = pools_of(fight.rules, user.creature)
    if cause != "turn" and forbidden_by(fight, user, "slot_recovery"):
        slots = set(map(slot_resource, range(1, len(user.creature.slots) + 1)))
        pools = {name: pool for name, pool in pools.items() if name not in slots}
    for name, spent in user.spent.items():
        if (pool := pools.get(name)) and pool.per in periods:
            fight.emit(ResourceChanged(who, name, 0, pool.most, cause))
        elif pool and pool.regain and cause != "turn" and spent > 0:
            fight.emit(ResourceChanged(who, name, max(spent - pool.regain, 0), pool.most, cause))


def roll_recharges(fight: Context, who: int) -> None:
    for name, pool in recharging(fight.rules, fight.state.creatures[who].creature):
        if pool.recharge and name in fight[who].spent:
            key = f"start/{who}/recharge of {name}"
            roll = fight.dice.roll(parse("1d6"), key, who)
            fight.emit(DiceRolled(key, who, "recharge", roll, name, pool.recharge))
            if roll.total >= pool.recharge:
                fight.emit(ResourceChanged(who, name, 0, pool.most, "recharged"))
