"""A hit that a player announces and a save that the GM calls for, with what rides on them."""

from collections.abc import Sequence

from msgspec.structs import replace

from tracker.dice import Roll, parse
from tracker.errors import Refused
from tracker.model import action as a
from tracker.model.amendments import Reface
from tracker.model.commands import AddCondition, AnnounceHit, CallSave, UseAction
from tracker.model.events import ActionUsed, Noted, SwingsLeft
from tracker.model.state import swing_mark
from tracker.rules.actions.attack_plans import attack_key, attack_occasion, with_extras
from tracker.rules.actions.attacks import is_foiled, splash
from tracker.rules.actions.economy import count_attack, take_actions
from tracker.rules.actions.interpreter import follow_degree, reachable, run_steps
from tracker.rules.actions.options import check_options, with_own_way
from tracker.rules.actions.resources import use_traits
from tracker.rules.actions.run import ActionRun, SwingTargets, is_out_of_reach
from tracker.rules.actions.use import action_named, begin_action, end_action
from tracker.rules.amendments.reactions import react_to_attack
from tracker.rules.context import Context
from tracker.rules.d20.rolling import RolledTest, adjusted, conclude, judge, throw
from tracker.rules.d20.saves import force_saves, is_immune
from tracker.rules.d20.setup import attack_test, check_typed_dc
from tracker.rules.damage.arithmetic import Sourced, defences_against, with_critical_dice
from tracker.rules.damage.dealing import (
    as_part,
    deal,
    halves_at_worst,
    own_parts,
    roll_damage,
    typed_parts,
    with_first_roll_extras,
)
from tracker.rules.elements.queries import bonuses_on
from tracker.rules.elements.situation import Occasion, Situation
from tracker.rules.gm_commands import add_condition, check_condition

_HIT = "hit"  # the path of the announced attack


def announce_hit(fight: Context, command: AnnounceHit) -> None:
    fight.living([command.target])
    if isinstance(command.rider, CallSave):
        _check_save(fight, command.rider)
    elif command.rider:
        check_condition(fight.rules, command.rider)
    attacker = fight.present(command.actor) if command.actor else None
    if attacker and command.action:
        _with_action(fight, command, attacker.id)
        return
    mods = adjusted(fight, attack_key(_HIT, command.actor or 0), command.mods)
    if attacker and mods.options:
        check_options(fight, attacker, a.Action("this hit"), mods.options, command.slot)
    occasion = Occasion(_HIT, distance=mods.distance, options=mods.options, slot=command.slot)
    _ride(fight, command, _strike(fight, command, occasion))
    if attacker:
        take_actions(fight, attacker.id, 1)


def _with_action(fight: Context, command: AnnounceHit, who: int) -> None:
    """All that the action does and costs, with the player's figures in place of its first attack's."""
    action = command.spell or action_named(fight[who], command.action)
    targets = SwingTargets((command.target,), (command.target,))
    paid_for = fight.state.this_turn.count(swing_mark(who, action.name))
    if paid_for:  # a later ray of the same casting
        run = ActionRun(fight, who, action, targets, command.mods, command.slot)
        steps = action.steps_for(*with_own_way(fight, who, action, command.mods.options))
        fight.emit(ActionUsed(who, action.name, (command.target,), command.mods.options))
    else:
        use = UseAction((who,), action.name, (command.target,), command.mods, command.slot, command.spell)
        if not (begun := begin_action(fight, fight[who], use, targets)):
            return
        run, steps = begun
    run, steps = _unfolded(run, steps)
    at, attack = _first_attack(action, steps)
    if not paid_for:
        run_steps(run, "before", steps[:at])
    if paid_for or attack.times > 1:
        fight.emit(SwingsLeft(who, action.name, (paid_for or attack.times) - 1))
    mods = adjusted(fight, attack_key(_HIT, who), command.mods)
    usual = next((part.type for part in attack.damage), "")
    damage = tuple(replace(part, type=part.type or usual) for part in command.damage)
    if damage and not any(part.persistent for part in damage):  # no total can include it
        damage += tuple(part for part in attack.damage if part.persistent)
    occasion = attack_occasion(run, _HIT, attack, fight[command.target], mods)
    outcome = _strike(fight, replace(command, damage=damage), occasion)
    follow_degree(run, _HIT, attack, command.target, outcome)
    _ride(fight, command, outcome)
    fight.settle()
    if not paid_for:
        run_steps(run, "after", [step for step in steps[at:] if not isinstance(step, a.Attack)])
        end_action(run, steps)


def _unfolded(run: ActionRun, steps: tuple[a.Step, ...]) -> tuple[ActionRun, tuple[a.Step, ...]]:
    """An action that only repeats one attack, as a flurry does, is that attack so many times."""
    match steps:
        case (a.Use(action=name, times=times, alternative=way),):
            used = run.fight[run.actor].creature.actions_by_name.get(name)
            match used.steps_for(way, *run.mods.options) if used else ():
                case (a.Attack() as attack,) if used:
                    return replace(run, action=used), (replace(attack, times=times * attack.times),)
    return run, steps


def _first_attack(action: a.Action, steps: Sequence[a.Step]) -> tuple[int, a.Attack]:
    for at, step in enumerate(steps):
        if isinstance(step, a.Attack):
            return at, step
    raise Refused(f"{action.name} has no attack roll of its own. Name one attack, or type: use {action.name}")


def _strike(fight: Context, command: AnnounceHit, occasion: Occasion) -> Occasion:
    """What comes back has no test if a trigger cancelled the attack."""
    who, actor, key = command.target, command.actor, attack_key(_HIT, command.actor or 0)
    mods = adjusted(fight, key, command.mods)
    occasion.announced, occasion.qualities = True, (*occasion.qualities, *command.qualities)
    if is_out_of_reach(fight, actor, who) or not reachable(fight, actor, [who], occasion):
        return occasion
    if fight.interrupt("before_attacked", who, actor, occasion):
        count_attack(fight, actor, who, occasion)
        return occasion
    if actor:
        fight.interrupt("before_test", actor, who, occasion)
    attacker = fight[actor] if actor else None
    test = attack_test(fight, attacker, react_to_attack(fight, key, who, actor), occasion, mods)
    fight.end_boosts()
    thrown = RolledTest(test, key, Roll("1d20", (), command.total), occasion)
    if fight.amended(Reface, key):
        thrown = throw(fight, test, key, occasion)
    tested = judge(fight, thrown)
    if command.critical:
        tested = replace(tested, success=True, critical=True, fumble=False)
    tested = conclude(fight, thrown, tested)
    count_attack(fight, actor, who, occasion)
    if attacker and mods.options:
        occasion.options = use_traits(fight, attacker, mods.options, command.slot, hit=bool(tested.success))
    if tested.success and is_foiled(fight, actor, who, occasion):
        occasion.test = replace(tested, success=False, critical=False)
        return replace(occasion, test=None)
    if tested.success and command.damage:
        parts = typed_parts(command.damage)
        # Where the margin decides, a player does not know of a critical hit until told.
        is_final = command.critical or fight.rules.critical_margin is None
        if tested.critical and occasion.attack and (parse(command.damage[0].dice).pools or not is_final):
            parts = with_critical_dice(occasion.attack, parts)
            if occasion.attack.fatal and not parse(command.damage[0].dice).pools:
                text = f"its dice become d{occasion.attack.fatal}s. Undo if the total was of other dice."
                fight.emit(Noted(text, actor))
        if actor:
            parts = with_extras(fight, fight[actor], fight[who], occasion, parts)
        damage = roll_damage(
            fight, _HIT, actor, parts, critical=tested.critical, numbers_stand=is_final, target=who
        )
        if actor and len({part.type for part in command.damage}) == 1:
            _note_hidden_types(fight, actor, who, occasion, parts)
        deal(fight, who, actor, damage, occasion, spare=mods.knock_out)
    elif not tested.success and actor and occasion.attack and halves_at_worst(fight, actor, occasion):
        _half_on_a_miss(fight, actor, command, occasion)
    if a.SPLASH in occasion.qualities:
        own = occasion.attack.damage if occasion.attack else ()
        splash(fight, actor, who, occasion, command.damage if a.SPLASH in command.qualities else own)
    return occasion


def _half_on_a_miss(fight: Context, actor: int, command: AnnounceHit, occasion: Occasion) -> None:
    """A player who knows of the miss may give no damage, and then the attack's own is rolled."""
    who, parts = command.target, typed_parts(command.damage)
    if not parts and occasion.attack:
        situation = Situation(fight, fight[actor], fight[who], occasion)
        own = own_parts(occasion.attack.damage, lambda _: situation, who)
        parts = with_first_roll_extras(fight, actor, who, occasion, own)
    if parts:
        damage = roll_damage(fight, _HIT, actor, parts)
        deal(fight, who, actor, damage, occasion, share="half", spare=command.mods.knock_out)


def _note_hidden_types(
    fight: Context, actor: int, who: int, occasion: Occasion, parts: Sequence[Sourced]
) -> None:
    """Only the player knows how much of a total is a smite's, so the GM is told when its type matters."""
    attacker, target, usual = fight[actor], fight[who], parts[0][1].type

    def defences(kind: str) -> object:
        found, _ = defences_against(fight, target, attacker, (kind,), occasion, "full", lambda *_: 1)
        return [steps for _, steps in found.by_type if steps]

    added = {cause for cause, _ in parts}
    rolled = replace(occasion, announced=False)
    for borne, amount in (
        *bonuses_on(fight, "damage", attacker, target, rolled),
        *bonuses_on(fight, "damage_taken", target, attacker, rolled),
    ):
        cause, part = as_part(borne, amount, usual)
        if cause not in added and defences(part.type) != defences(usual):
            example = f"9 {usual}".strip() + f" + 7 {part.type}"
            text = (
                f"{target.label} takes the {part.type} damage of {cause} differently from the rest. "
                f"If it is in that total, undo and give it apart, such as: {example}"
            )
            fight.emit(Noted(text, actor))


def _ride(fight: Context, command: AnnounceHit, outcome: Occasion) -> None:
    if not (command.rider and outcome.test and outcome.test.success):
        return
    if isinstance(command.rider, AddCondition):
        _put_on(fight, command.rider, [command.target], command.actor)
    elif fight[command.target].status != "dead":
        mods = replace(command.rider.mods, knock_out=command.mods.knock_out)
        call_save(fight, replace(command.rider, targets=(command.target,), actor=command.actor, mods=mods))


def _check_save(fight: Context, command: CallSave) -> None:
    check_typed_dc(fight.rules, command.dc)
    if command.condition:
        check_condition(fight.rules, command.condition)


def call_save(fight: Context, command: CallSave) -> None:
    _check_save(fight, command)
    actor, condition = fight.present(command.actor).id if command.actor else None, command.condition
    # Named as a step too, so that what helps against this condition helps the save.
    failure = (a.AddEffect(condition.name),) if condition else ()
    outcomes = force_saves(
        fight,
        a.Save(command.save, command.dc, command.damage, command.half, failure, basic=command.basic),
        [who for who in fight.living(command.targets) if not is_immune(fight, who, command.qualities)],
        Occasion("save", distance=command.mods.distance, qualities=command.qualities),
        parts=typed_parts(command.damage),
        mods=command.mods,
        source=actor,
        roller=actor,
        # Typed faces go to the dice as they are written, and a bonus die is written after the damage.
        damage_first=any(parse(bonus).pools for bonus in command.mods.bonuses),
    )
    if condition:
        failed = [who for who, outcome in outcomes.items() if outcome.test and not outcome.test.success]
        _put_on(fight, condition, failed, actor)


def _put_on(fight: Context, condition: AddCondition, targets: list[int], source: int | None) -> None:
    if alive := tuple(who for who in targets if fight[who].status != "dead" and not fight[who].left):
        add_condition(fight, replace(condition, targets=alive, source=condition.source or source))
