"""One rolled attack and its damage."""

from collections.abc import Iterable

from msgspec.structs import replace

from tracker.dice import parse
from tracker.model.action import SPLASH, Attack, DamagePart
from tracker.model.commands import Mods
from tracker.model.events import Noted, Tested
from tracker.model.state import Combatant, Effect
from tracker.rules.actions.attack_plans import (
    AttackPlan,
    attack_key,
    damage_of_a_hit,
    plan_attack,
)
from tracker.rules.actions.resources import use_traits
from tracker.rules.actions.run import ActionRun
from tracker.rules.amendments.reactions import guard_against, react_to_attack
from tracker.rules.context import Context
from tracker.rules.d20.rolling import RolledTest, adjusted, conclude, judge, throw
from tracker.rules.damage.arithmetic import takes_averages
from tracker.rules.damage.bursting import with_bursts
from tracker.rules.damage.dealing import (
    deal,
    halves_at_worst,
    own_parts,
    roll_damage,
    typed_parts,
    with_first_roll_extras,
)
from tracker.rules.elements.audience import ATTACK, GRANTS
from tracker.rules.elements.situation import Occasion


def strike(run: ActionRun, path: str, attack: Attack, who: int) -> Occasion:
    """Roll one attack and deal its damage. What comes back has no test if a trigger cancelled it."""
    fight, mods, actor = run.fight, run.mods, run.actor
    key = attack_key(path, actor)
    if fight.amendments:
        mods = adjusted(fight, key, mods)
    state = fight.state
    attacker, target = state.creatures[actor], state.creatures[who]
    plan = plan_attack(run, attack, attacker, target, mods)
    occasion = replace(plan.occasion, path=path)
    watched = actor in fight.heard[ATTACK] or who in fight.heard[ATTACK]
    if watched:
        if who in fight.heard["before_attacked"] and fight.interrupt("before_attacked", who, actor, occasion):
            return occasion
        fight.interrupt("before_test", actor, who, occasion)
    if attack.elements:
        fight.boost(actor, Effect(0, run.action.name, elements=attack.elements), interrupting=False)
    if fight.state is not state or fight.amendments:
        target = react_to_attack(fight, key, who, actor)
        state, attacker = fight.state, fight[actor]
        plan = plan_attack(run, attack, attacker, target, mods)
    thrown = throw(fight, replace(plan.test, who=actor, against=who), key, occasion)
    tested = judge(fight, thrown)
    if tested.success and fight.audience and who in fight.audience.guarded:
        tested = _guarded(run, attack, thrown, tested)
    tested = conclude(fight, thrown, tested)
    fight.attacks_made += 1
    if mods.options:
        occasion.options = use_traits(fight, attacker, mods.options, run.slot, hit=bool(tested.success))
    if watched and tested.success and is_foiled(fight, run.actor, who, occasion):
        occasion.test = replace(tested, success=False, critical=False)  # for whatever else would answer a hit
        return replace(occasion, test=None)
    if tested.success:
        if fight.state is not state:
            attacker, target = _with_own_elements(run, attack), fight[who]
            plan = plan_attack(run, attack, attacker, target, mods)
        _hit(fight, plan, attacker, target, occasion, mods)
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


def _guarded(run: ActionRun, attack: Attack, thrown: RolledTest, hit: Tested) -> Tested:
    """With no GM to amend the hit, its target reacts at once, and the same total meets its new defence."""
    fight = run.fight
    assert fight.audience and hit.against
    if not (reaction := fight.audience.guard(fight, hit)):
        return hit
    target = guard_against(fight, hit.against, (reaction,))
    new = plan_attack(run, attack, fight[run.actor], target, run.mods).test
    test = replace(thrown.test, target=new.target, target_terms=new.target_terms, results={})
    return judge(fight, replace(thrown, test=replace(test, terms=hit.terms, dice=())))


def _with_own_elements(run: ActionRun, attack: Attack) -> Combatant:
    """The roll has used the attack's elements, and its damage does too."""
    attacker = run.fight[run.actor]
    if not attack.elements:
        return attacker
    return replace(
        attacker, effects=(*attacker.effects, Effect(-1, run.action.name, elements=attack.elements))
    )


def _hit(
    fight: Context, plan: AttackPlan, attacker: Combatant, target: Combatant, occasion: Occasion, mods: Mods
) -> None:
    parts, twice, least = damage_of_a_hit(fight, plan, attacker, target, occasion)
    if not parts:
        return
    damage = roll_damage(
        fight,
        occasion.path,
        attacker.id,
        parts,
        critical=occasion.critical,
        averaged=takes_averages(fight.rules, attacker),
        twice=twice,
        target=target.id,
    )
    if occasion.attack and occasion.attack.bursts:
        damage = with_bursts(fight, occasion.path, attacker.id, damage, parse(occasion.attack.bursts).flat)
    if least and not fight.chances and sum(damage.values()) < least:
        damage = {next(iter(damage)): least}
    deal(fight, target.id, attacker.id, damage, occasion, spare=mods.knock_out)


def is_foiled(fight: Context, attacker: int | None, who: int, occasion: Occasion) -> bool:
    """The target answers a hit first, so that nothing is spent on one that does not land."""
    if who in fight.heard["hit"] and fight.interrupt("hit", who, attacker, occasion):
        return True
    if attacker and attacker in fight.heard["hitting"]:
        fight.interrupt("hitting", attacker, who, occasion)
    return False
