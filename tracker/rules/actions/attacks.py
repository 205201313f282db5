"""One attack, rolled or announced, and its damage."""

from collections.abc import Sequence

from msgspec.structs import replace

from tracker.dice import Roll, parse
from tracker.dice.notation import added
from tracker.model.action import Action, Attack, DamagePart
from tracker.model.commands import AnnounceHit, Mods
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant
from tracker.rules.actions.resources import pay, slot_for, trait_costs
from tracker.rules.amendments.reactions import react_to_attack
from tracker.rules.context import Context
from tracker.rules.d20.rolling import RolledTest, adjusted, conclude, judge, make_test
from tracker.rules.d20.setup import attack_circumstances, attack_test
from tracker.rules.damage.arithmetic import takes_averages
from tracker.rules.damage.dealing import Sourced, deal, roll_damage, settle, unsourced
from tracker.rules.effects.active import effect_modifiers, holds, modifiers_of, of_kind


def hit_damage(
    rules: RuleSet,
    attacker: Combatant,
    attack: Attack,
    mods: Mods,
    advantage: bool,
    slot: int | None = None,
    target: Combatant | None = None,
) -> list[Sourced]:
    """The parts that a hit deals: the attack's, those of effects, and those of the traits in `mods`."""
    parts = [("", part) for part in attack.damage if part.when is None or advantage]
    modifiers = modifiers_of(rules, attacker)
    marks = target.effects if target else ()
    if not parts or not (modifiers or marks or mods.options):
        return parts
    extras = [
        (cause, each, each.amount) for cause, each in modifiers if each.kind == "damage" and not each.on
    ]
    extras += [
        (cause, each, each.amount)
        for mark in marks
        if mark.source == attacker.id
        for cause, each in effect_modifiers(rules, mark)
        if each.kind == "damage" and each.on
    ]
    for trait in attacker.creature.traits:
        if trait.optional and trait.name in mods.options:
            levels = slot_for(attacker, trait.slot, slot) - trait.slot if trait.slot and trait.upcast else 0
            extras += [
                (trait.name, each, added(parse(each.amount), parse(trait.upcast or "0"), max(levels, 0)).text)
                for each in trait.modifiers
                if each.kind == "damage"
            ]
    circumstances = attack_circumstances(attack, mods)
    return parts + [
        (cause, DamagePart(dice, modifier.only[0] if modifier.only else parts[0][1].type))
        for cause, modifier, dice in extras
        if holds(rules, attacker, modifier, circumstances)
    ]


def attack_qualities(rules: RuleSet, attacker: Combatant, action: Action) -> Sequence[str]:
    if not modifiers_of(rules, attacker):
        return action.qualities
    return [
        *action.qualities,
        *(each for _, modifier in of_kind(rules, attacker, "quality") for each in modifier.only),
    ]


def attack_key(step: str, who: int) -> str:
    return f"{step}/{who}/attack"


def strike(
    fight: Context,
    step: str,
    who: int,
    action: Action,
    attack: Attack,
    target: int,
    mods: Mods,
    slot: int | None,
) -> bool:
    """Roll one attack and deal its damage. Returns whether it hit."""
    rules, key = fight.rules, attack_key(step, who)
    if fight.amendments:
        mods = adjusted(fight, key, mods)
        defender = react_to_attack(fight, key, target)
    else:
        defender = fight.state.creatures[target]
    attacker = fight.state.creatures[who]
    test = attack_test(rules, attacker, defender, action.name, attack, mods)
    tested = make_test(fight, test, key)
    paying = mods
    if mods.options:
        paying = use_traits(fight, attacker, mods, slot, bool(tested.success))
    if not tested.success:
        return False
    if parts := hit_damage(rules, attacker, attack, paying, test.edge > 0, slot, defender):
        amounts = roll_damage(fight, step, who, parts, tested.critical, takes_averages(rules, attacker))
        qualities = attack_qualities(rules, attacker, action)
        deal(fight, step, target, who, amounts, qualities, "full", tested.critical, mods.knock_out)
    return True


def use_traits(fight: Context, attacker: Combatant, mods: Mods, slot: int | None, hit: bool) -> Mods:
    """Pay for the named traits, each once a command. Extra damage waits for the first hit.

    Returns the circumstances with only the traits that this swing has paid for.
    """
    paid = []
    for trait in attacker.creature.traits:
        named = trait.optional and trait.name in mods.options
        due = hit or all(each.kind != "damage" for each in trait.modifiers)
        if named and due and (attacker.id, trait.name) not in fight.traits_used:
            fight.traits_used += ((attacker.id, trait.name),)
            pay(fight, attacker.id, trait_costs(attacker, trait, slot))
            paid.append(trait.name)
    return replace(mods, options=tuple(paid))


def announce_hit(fight: Context, command: AnnounceHit) -> None:
    (target,) = fight.living([command.target])
    attacker = fight.present(command.actor) if command.actor else None
    key = attack_key("hit", command.actor or 0)
    mods = adjusted(fight, key, command.mods)
    test = attack_test(fight.rules, attacker, react_to_attack(fight, key, target), "", None, mods)
    tested = judge(fight, RolledTest(test, key, Roll("1d20", (), command.total)))
    if command.critical:
        tested = replace(tested, success=True, critical=True)
    tested = conclude(fight, tested, test.critical_by)
    if tested.success and command.damage:
        amounts = roll_damage(fight, "hit", command.actor, unsourced(command.damage))
        deal(
            fight,
            "hit",
            target,
            command.actor,
            amounts,
            command.qualities,
            "full",
            tested.critical,
            mods.knock_out,
        )
        settle(fight, "hit")
