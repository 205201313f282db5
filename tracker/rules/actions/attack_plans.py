"""What an attack comes to before any die is rolled: its test, and the damage of a hit."""

from collections.abc import Hashable
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tracker.dice import parse
from tracker.dice.notation import added
from tracker.model.action import Attack
from tracker.model.amendments import Adjust
from tracker.model.commands import Mods
from tracker.model.element import Edge, Grant
from tracker.model.state import Combatant
from tracker.rules.actions.resources import slot_for
from tracker.rules.actions.run import ActionRun
from tracker.rules.context import Context
from tracker.rules.d20 import stat_bonuses
from tracker.rules.d20.setup import D20Test, attack_test, distance_of
from tracker.rules.damage.arithmetic import Sourced, with_critical_dice
from tracker.rules.damage.dealing import as_part, improved, own_parts, retyped, with_first_roll_extras
from tracker.rules.effects.lifecycle import use_up
from tracker.rules.elements.index import index_of
from tracker.rules.elements.predicate import number
from tracker.rules.elements.queries import bonuses_on, holding, is_unknown
from tracker.rules.elements.remembering import remember
from tracker.rules.elements.situation import Occasion, Situation


class HitDamage(NamedTuple):
    parts: list[Sourced]
    twice: bool = False  # the weapon's own dice are rolled twice, and the better stands
    least: int = 0


class AttackPlan(Struct):
    """Like attacks share one, so its occasion and its test are copied for use."""

    occasion: Occasion
    test: D20Test
    hits: dict[Hashable, HitDamage] = {}


def attack_key(path: str, who: int) -> str:
    return f"{path}/{who}/attack"


def attack_occasion(run: ActionRun, path: str, attack: Attack, target: Combatant, mods: Mods) -> Occasion:
    fight, action, attacker = run.fight, run.action, run.fight[run.actor]
    distance = distance_of(attack, mods)
    uses = (stat_bonuses.attribute_behind(fight.rules, attacker.creature, attack),)
    occasion = Occasion(
        path, action, attack, distance, action.qualities, mods.options, run.slot, mods.points, None, uses
    )
    if grants := index_of(fight.rules, attacker).grants:
        for borne in holding(fight, grants, attacker, target, occasion):
            if isinstance(borne.element, Grant):
                occasion.qualities += borne.element.qualities
    if (
        action.level is None
        and "magical" in occasion.qualities
        and (attacker.quells_magic or target.quells_magic)
    ):
        occasion.qualities = tuple(quality for quality in occasion.qualities if quality != "magical")
    return occasion


def plan_attack(
    run: ActionRun, attack: Attack, attacker: Combatant, target: Combatant, mods: Mods
) -> AttackPlan:
    rules = run.fight.rules
    known: dict[Hashable, AttackPlan] = index_of(rules, attacker).known
    ids = (attacker.effects or target.effects) and (attacker.id, target.id)  # an effect knows its source
    key = attack, run.action, mods, run.slot, index_of(rules, target), ids
    return known.get(key) or remember(run.fight, known, key, _plan, run, attack, attacker, target, mods)


def _plan(run: ActionRun, attack: Attack, attacker: Combatant, target: Combatant, mods: Mods) -> AttackPlan:
    occasion = attack_occasion(run, "", attack, target, mods)
    return AttackPlan(occasion, attack_test(run.fight, attacker, target, occasion, mods))


def damage_of_a_hit(
    fight: Context, plan: AttackPlan, attacker: Combatant, target: Combatant, occasion: Occasion
) -> HitDamage:
    spent = tuple(attacker.spent.items()) if occasion.options else ()  # a smite takes the slot that is left
    edges = occasion.test and (occasion.test.advantage, occasion.test.disadvantage)
    key = occasion.critical, occasion.options, occasion.qualities, spent, edges
    return plan.hits.get(key) or remember(fight, plan.hits, key, _damage, fight, attacker, target, occasion)


def _damage(fight: Context, attacker: Combatant, target: Combatant, occasion: Occasion) -> HitDamage:
    attack = occasion.attack
    assert attack is not None
    parts = own_parts(attack.damage, lambda _: Situation(fight, attacker, target, occasion), target.id)
    if not parts:
        return HitDamage(parts)
    if occasion.critical and (attack.deadly or attack.fatal):
        parts = with_critical_dice(attack, parts)
    parts = retyped(fight, attacker, target, occasion, parts)
    parts = with_first_roll_extras(fight, attacker.id, target.id, occasion, parts)
    twice, least = False, 0
    candidates = index_of(fight.rules, attacker).on.get("damage", ())
    for borne in holding(fight, candidates, attacker, target, occasion):
        if isinstance(edge := borne.element, Edge):
            situation = Situation(fight, attacker, target, occasion, borne.effect)
            twice, least = twice or bool(edge.roll), max(least, number(edge.least_total or 0, situation))
    return HitDamage(with_extras(fight, attacker, target, occasion, parts), twice, least)


def with_extras(
    fight: Context, attacker: Combatant, target: Combatant, occasion: Occasion, parts: list[Sourced]
) -> list[Sourced]:
    """A hit's damage, with what the attacker's and the target's elements add."""
    usual = parts[0][1].type
    extras = [(attacker, extra) for extra in bonuses_on(fight, "damage", attacker, target, occasion)]
    extras += [(target, extra) for extra in bonuses_on(fight, "damage_taken", target, attacker, occasion)]
    if occasion.announced:
        # What a player has named is in the damage already. A trait that was named since is not.
        amendments = fight.amended(Adjust, attack_key(occasion.path, attacker.id))
        forgotten = {name for amendment in amendments for name in amendment.mods.options}
        extras = [
            (bearer, extra)
            for bearer, extra in extras
            if (
                extra.borne.cause in forgotten
                if extra.borne.cause in occasion.options
                else is_unknown(extra.borne)
            )
        ]
    for bearer, (borne, amount) in sorted(extras, key=lambda extra: bool(extra[1].borne.option)):
        for trait in attacker.creature.traits if borne.option else ():
            if trait.name == borne.option and trait.slot and trait.upcast:
                levels = slot_for(attacker, trait.slot, occasion.slot) - trait.slot
                amount = added(parse(amount), parse(trait.upcast), max(levels, 0)).text
        parts.append(as_part(borne, amount, usual))
        use_up(fight, bearer.id, (borne,))
    if occasion.announced or "damage" not in index_of(fight.rules, attacker).on:
        return parts
    dice = improved(fight, "damage", attacker, target, occasion, [part.dice for _, part in parts])
    return [(source, replace(part, dice=text)) for (source, part), text in zip(parts, dice, strict=True)]
