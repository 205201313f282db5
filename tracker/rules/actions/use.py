"""Taking an action: who may, at whom, and what it costs."""

from collections.abc import Sequence
from functools import lru_cache

from tracker.dice import TableDice
from tracker.errors import Refused
from tracker.model import action as a
from tracker.model.amendments import Adjust
from tracker.model.commands import UseAction
from tracker.model.events import ActionUsed, Noted, SwingsHeld
from tracker.model.state import Combatant
from tracker.rules.actions.attack_plans import attack_key, attack_occasion
from tracker.rules.actions.casting import as_cast
from tracker.rules.actions.countering import countered, is_lost
from tracker.rules.actions.economy import cool_down, take_actions
from tracker.rules.actions.interpreter import SWINGS, run_action
from tracker.rules.actions.options import check_options, check_ways, note_unused, with_own_way
from tracker.rules.actions.particulars import needs_target, stands_alone
from tracker.rules.actions.resources import (
    Costs,
    costs_of,
    pay,
    why_not_acting,
    why_short,
    why_unavailable,
)
from tracker.rules.actions.run import ActionRun, SwingTargets
from tracker.rules.context import Context
from tracker.rules.d20.rolling import adjusted, throw
from tracker.rules.d20.setup import attack_test
from tracker.rules.d20.stat_bonuses import first_attack
from tracker.rules.effects.lifecycle import begin_concentration, release_if_idle
from tracker.rules.elements.queries import why_helpless
from tracker.rules.elements.situation import NO_OCCASION

MAX_SLOT = 20


def action_named(who: Combatant, name: str) -> a.Action:
    """Without a name, its first attack."""
    action = who.creature.actions_by_name.get(name) if name else first_attack(who.creature)
    if action is not None:
        return action
    if name:
        raise Refused(f'{who.label} has no action "{name}".')
    raise Refused(
        f"{who.label} has no attack. Announce one (hit TARGET TOTAL DAMAGE), "
        f"or give it one (action {who.label} NAME +5 1d8+3)."
    )


def use_action(fight: Context, command: UseAction) -> None:
    targets, creatures, already_down = command.targets, fight.state.creatures, []
    for who in targets:
        target = creatures.get(who)
        if target is None or target.status != "up" or target.effects or target.left or target.side == "lair":
            target = fight.present(who)
            if target.is_down or target.side == "lair":
                already_down.append(who)
    if already_down:
        targets = _without_the_dead(fight, command)
    if len(command.actors) != 1:
        _act_as_a_group(fight, command, targets, already_down)
        return
    if len(targets) > 1 and not fight.audience:
        _throw_together(fight, command, {command.actors[0]: targets})
    _take(fight, fight.present(command.actors[0]), command, SwingTargets(targets, already_down))


def _without_the_dead(fight: Context, command: UseAction) -> tuple[int, ...]:
    if (command.spell or action_named(fight.present(command.actors[0]), command.action)).raises:
        return command.targets
    alive = fight.living(command.targets)
    return tuple(who for who in command.targets if who in alive)


def _act_as_a_group(
    fight: Context, command: UseAction, targets: tuple[int, ...], already_down: list[int]
) -> None:
    """Those who cannot act stand by. If none can, the first one's reason is given."""
    able = [who for who in dict.fromkeys(command.actors) if not why_helpless(fight.rules, fight.present(who))]
    actors = able or fight.named(command.actors)[:1]
    action = command.spell or action_named(fight[actors[0]], command.action)
    spreads = len(targets) > 1 and not action.area and not SWINGS.isdisjoint(map(type, action.steps))
    # Each one's own target comes first, and then those that it turns to if that one has fallen.
    choices = {who: _rotated(targets, at) if spreads else targets for at, who in enumerate(actors)}
    _throw_together(fight, command, {who: own[:1] if spreads else own for who, own in choices.items()})
    for who in actors:
        aim = SwingTargets(choices[who], already_down)
        standing = aim.standing(fight)
        if who != actors[0] and targets and not standing:
            fight.emit(SwingsHeld(who, 1))
        elif who == actors[0] or fight.ask(_is_able, fight, who):
            aim.named = standing[:1] if spreads else aim.named
            _take(fight, fight.present(who), command, aim)


def _rotated(targets: tuple[int, ...], by: int) -> tuple[int, ...]:
    return targets[by % len(targets) :] + targets[: by % len(targets)]


def _is_able(fight: Context, who: int) -> bool:
    return not why_helpless(fight.rules, fight[who])


def _throw_together(fight: Context, command: UseAction, aims: dict[int, tuple[int, ...]]) -> None:
    """Lone attacks by or at several creatures take their d20s first, as a GM rolls a handful at once.

    The dice are kept by their keys, so each attack finds its own when its time comes.
    """
    for who, targets in aims.items() if isinstance(fight.dice, TableDice) else ():
        actor = fight.present(who)
        action = command.spell or action_named(actor, command.action)
        attack = next(iter(action.steps_for(*command.mods.options)), None)
        if (
            isinstance(attack, a.Attack)
            and attack.times == 1
            and not why_unavailable(fight.rules, actor, action, command.slot)
        ):
            run = ActionRun(fight, who, action, SwingTargets(targets), command.mods, command.slot)
            for swing, target in enumerate(targets):
                key = attack_key(f"{who}.0.{swing}", who)
                mods = adjusted(fight, key, command.mods)
                occasion = attack_occasion(run, "", attack, fight[target], mods)
                throw(fight, attack_test(fight, actor, fight[target], occasion, mods), key, occasion)


def _take(fight: Context, actor: Combatant, command: UseAction, targets: SwingTargets) -> None:
    if begun := begin_action(fight, actor, command, targets):
        run, steps = begun
        run_action(run, steps)
        end_action(run, steps)


def begin_action(
    fight: Context, actor: Combatant, command: UseAction, targets: SwingTargets
) -> tuple[ActionRun, tuple[a.Step, ...]] | None:
    """Check it and pay for it. Returns its steps, unless it is stopped before they begin."""
    rules, action = fight.rules, command.spell or action_named(actor, command.action)
    slot, options = command.slot, command.mods.options
    if slot is not None and not (action.level or 1) <= slot <= MAX_SLOT:
        raise Refused(f"{action.name} takes a slot from level {action.level or 1} to {MAX_SLOT}.")
    if action.level or actor.effects:
        action, slot = as_cast(actor, action, slot)
    costs = costs_of(actor, action, slot, command.mods.points)
    reason = why_not_acting(rules, actor, action)
    if costs and not (reason or fight.audience):  # a forecast is refused as it pays, and needs no reason
        reason = why_short(rules, actor, costs)
    if reason and not fight.chances:  # the odds of what is spent are still of use
        raise Refused(reason)
    if options or fight.amendments:
        _check_choices(fight, actor, action, options, slot)
    if action.alternatives:
        options = fight.ask(with_own_way, fight, actor.id, action, options)
    steps = action.steps_for(*options) if options else action.steps
    if not targets.named and needs_target(actor.creature, steps) and not stands_alone(steps):
        aimless = (way.name for way in action.alternatives if not needs_target(actor.creature, way.steps))
        raise Refused(f"{action.name} needs a target: add {', or '.join(('on TARGETS', *aimless))}.")
    run = ActionRun(fight, actor.id, action, targets, command.mods, slot)
    if fight.chances:
        fight.beat(_begin, run, options, [] if reason else costs)
    else:
        _begin(run, options, costs)
    if run.stopped:
        return None
    if action.level is not None and not action.area and len(targets.named) > action.targets:
        _note_extra_targets(run)
    if not steps and action.text:
        fight.emit(Noted(action.text, actor.id))
    return run, steps


def _note_extra_targets(run: ActionRun) -> None:
    """The spell still reaches them all, since the GM has the last word."""
    action, named = run.action, len(set(run.targets.named))
    states_a_number = action.targets > 1 or (action.upcast and action.upcast.targets)
    if states_a_number and named > action.targets:
        run.fight.emit(
            Noted(f"{named} are named, but {action.name} reaches {action.targets} as cast.", run.actor)
        )


def _check_choices(
    fight: Context, actor: Combatant, action: a.Action, options: tuple[str, ...], slot: int | None
) -> None:
    named = options
    for amendment in fight.amendments:
        if isinstance(amendment, Adjust) and amendment.who == actor.id:
            named += amendment.mods.options
    check_options(fight, actor, action, named, slot)
    if len(options) > 1:
        check_ways(actor.creature, action, options)


def end_action(run: ActionRun, steps: Sequence[a.Step]) -> None:
    fight = run.fight
    if run.action.concentration and _leaves_effects(tuple(steps)):
        fight.beat(release_if_idle, fight, run.actor)  # everyone may have saved
    if run.actor in fight.heard["acted"] and not fight.chances:
        fight.announce("acted", run.actor, None, run.occasion("acted"))
        fight.settle()
    if run.mods.options and not (fight.chances or fight.audience):
        note_unused(fight, run.actor, run.mods.options)
    if run.targets.held:
        fight.emit(SwingsHeld(run.actor, run.targets.held))


@lru_cache(maxsize=256)
def _leaves_effects(steps: tuple[a.Step, ...]) -> bool:
    return any(isinstance(step, a.AddEffect | a.Summon) for step in a.walk(steps))


def _begin(run: ActionRun, options: tuple[str, ...], costs: Costs) -> None:
    fight, action = run.fight, run.action
    occasion = NO_OCCASION
    if run.actor in fight.heard["acts"]:
        occasion = run.occasion("acts")
        occasion.options = options
    fight.emit(ActionUsed(run.actor, action.name, tuple(run.targets.named), options, run.slot), occasion)
    if run.actor in fight.heard["beginning"] and is_lost(fight, run.actor, run.occasion("beginning")):
        run.stopped = True
    elif action.level is not None and run.actor in fight.heard["casting"]:
        owed = countered(fight, run.actor, action, run.slot, costs, str(run.actor))
        run.stopped, costs = owed is not None, costs if owed is None else owed
    if costs:
        pay(fight, run.actor, costs)
        if action.cooldown:
            cool_down(fight, run.actor, action)
    if fight.rules.actions_a_turn and action.kind == "action":
        take_actions(fight, run.actor, action.actions)
    if action.concentration and not run.stopped:
        begin_concentration(fight, run.actor, action.name, action.lasts)
    if fight.pending:
        fight.settle()
