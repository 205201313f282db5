"""One attack, rolled or announced, and its damage."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from tracker.dice import parse
from tracker.dice.notation import added
from tracker.model.action import SPLASH, Attack, DamagePart
from tracker.model.amendments import Adjust
from tracker.model.commands import Mods
from tracker.model.element import Edge, Grant
from tracker.model.events import Noted
from tracker.model.state import Combatant, Effect
from tracker.rules.actions.resources import slot_for, use_traits
from tracker.rules.actions.run import ActionRun
from tracker.rules.amendments.reactions import react_to_attack
from tracker.rules.context import Context
from tracker.rules.d20 import stat_bonuses
from tracker.rules.d20.rolling import adjusted, conclude, throw
from tracker.rules.d20.setup import attack_test, distance_of
from tracker.rules.damage.arithmetic import Sourced, takes_averages, with_critical_dice
from tracker.rules.damage.dealing import (
    as_part,
    deal,
    halves_at_worst,
    improved,
    own_parts,
    retyped,
    roll_damage,
    typed_parts,
    with_first_roll_extras,
)
from tracker.rules.effects.lifecycle import use_up
from tracker.rules.elements.audience import ATTACK, GRANTS
from tracker.rules.elements.index import index_of
from tracker.rules.elements.predicate import number
from tracker.rules.elements.queries import bonuses_on, holding, is_unknown
from tracker.rules.elements.situation import Occasion, Situation


def attack_key(path: str, who: int) -> str:
    return f"{path}/{who}/attack"


def attack_occasion(run: ActionRun, path: str, attack: Attack, target: Combatant, mods: Mods) -> Occasion:
    fight, action = run.fight, run.action
    occasion = Occasion(
        path, action, attack, distance_of(attack, mods), action.qualities, mods.options, run.slot, mods.points
    )
    occasion.uses = (stat_bonuses.attack_attribute(fight.rules, attack),)
    if run.actor in fight.heard[GRANTS]:
        attacker = fight[run.actor]
        for borne in holding(fight, index_of(fight.rules, attacker).grants, attacker, target, occasion):
            if isinstance(borne.element, Grant):
                occasion.qualities += borne.element.qualities
    return occasion


def strike(run: ActionRun, path: str, attack: Attack, who: int) -> Occasion:
    """Roll one attack and deal its damage. What comes back has no test if a trigger cancelled it."""
    fight, mods, actor = run.fight, run.mods, run.actor
    key, attacker, target = attack_key(path, actor), fight.state.creatures[actor], fight.state.creatures[who]
    if fight.amendments:
        mods = adjusted(fight, key, mods)
    occasion = attack_occasion(run, path, attack, target, mods)
    watched = actor in fight.heard[ATTACK] or who in fight.heard[ATTACK]
    if watched:
        if fight.interrupt("before_attacked", who, run.actor, occasion):
            return occasion
        fight.interrupt("before_test", run.actor, who, occasion)
        attacker, target = fight[run.actor], fight[who]
    if attack.elements:
        fight.boost(run.actor, Effect(0, run.action.name, elements=attack.elements), interrupting=False)
        attacker = fight[run.actor]
    if fight.amendments:
        target = react_to_attack(fight, key, who)
    thrown = throw(fight, attack_test(fight, attacker, target, occasion, mods), key, occasion)
    tested = conclude(fight, thrown)
    if mods.options:
        occasion.options = use_traits(fight, attacker, mods.options, run.slot, hit=bool(tested.success))
    if watched and tested.success and is_foiled(fight, run.actor, who, occasion):
        occasion.test = replace(tested, success=False, critical=False)  # for whatever else would answer a hit
        return replace(occasion, test=None)
    if tested.success:
        _hit(run, attack, fight.state.creatures[actor], fight.state.creatures[who], occasion, mods)
    elif actor in fight.heard[GRANTS] and attack.damage and halves_at_worst(fight, actor, occasion):
        parts = with_first_roll_extras(
            fight, actor, who, occasion, own_parts(attack.damage, run.situation, who)
        )
        deal(fight, who, actor, roll_damage(fight, path, actor, parts), occasion, share="half")
    if SPLASH in occasion.qualities:
        splash(fight, actor, who, occasion, attack.damage)
    return occasion


def splash(
    fight: Context, actor: int | None, who: int, outcome: Occasion, damage: Iterable[DamagePart]
) -> None:
    """A hit has dealt it to the target already. Only the GM knows who stands near."""
    parts = tuple(part for part in damage if not part.doubles)
    if not parts or not outcome.test or (outcome.test.fumble and not outcome.test.success):
        return
    if not outcome.test.success:
        rolled = roll_damage(fight, outcome.path, actor, typed_parts(parts))
        deal(fight, who, actor, rolled, outcome, cause=SPLASH)
    elif not fight.chances:
        amount = " and ".join(f"{part.dice} {part.type}".strip() for part in parts)
        fight.emit(
            Noted(f"everyone within 5 feet of {fight[who].label} takes {amount} splash damage.", actor)
        )


def _hit(
    run: ActionRun, attack: Attack, attacker: Combatant, target: Combatant, occasion: Occasion, mods: Mods
) -> None:
    fight, critical, twice = run.fight, occasion.critical, False
    if attack.elements:  # the roll has used them, and its damage does too
        lent = Effect(-1, run.action.name, elements=attack.elements)
        attacker = replace(attacker, effects=(*attacker.effects, lent))
    parts = own_parts(attack.damage, lambda _: Situation(fight, attacker, target, occasion), target.id)
    if not parts:
        return
    own = index_of(fight.rules, attacker)
    if critical and (attack.deadly or attack.fatal):
        parts = with_critical_dice(attack, parts)
    if own.grants:
        parts = retyped(fight, attacker, target, occasion, parts)
    if "damage_roll" in own.on:
        parts = with_first_roll_extras(fight, attacker.id, target.id, occasion, parts)
    if "damage" in own.on or "damage_taken" in index_of(fight.rules, target).on:
        twice = _rolls_twice(fight, attacker, target, occasion)
        parts = with_extras(fight, attacker, target, occasion, parts)
    averaged = takes_averages(fight.rules, attacker)
    damage = roll_damage(
        fight,
        occasion.path,
        attacker.id,
        parts,
        critical=critical,
        averaged=averaged,
        twice=twice,
        target=target.id,
    )
    if "damage" in own.on and not fight.chances:
        damage = _at_least(fight, attacker, target, occasion, damage)
    deal(fight, target.id, attacker.id, damage, occasion, spare=mods.knock_out)


def is_foiled(fight: Context, attacker: int | None, who: int, occasion: Occasion) -> bool:
    """The target answers a hit first, so that nothing is spent on one that does not land."""
    if fight.interrupt("hit", who, attacker, occasion):
        return True
    if attacker:
        fight.interrupt("hitting", attacker, who, occasion)
    return False


def _rolls_twice(fight: Context, attacker: Combatant, target: Combatant, occasion: Occasion) -> bool:
    found = holding(fight, index_of(fight.rules, attacker).on.get("damage", ()), attacker, target, occasion)
    return any(isinstance(borne.element, Edge) and borne.element.roll for borne in found)


def _at_least(
    fight: Context, attacker: Combatant, target: Combatant, occasion: Occasion, damage: Mapping[str, int]
) -> Mapping[str, int]:
    for borne in holding(
        fight, index_of(fight.rules, attacker).on.get("damage", ()), attacker, target, occasion
    ):
        if isinstance(borne.element, Edge) and borne.element.least_total:
            least = number(
                borne.element.least_total, Situation(fight, attacker, target, occasion, borne.effect)
            )
            if sum(damage.values()) < least:
                return {next(iter(damage)): least}
    return damage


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
