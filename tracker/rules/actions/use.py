"""Taking an action: who may, at whom, and what it costs."""

from collections.abc import Sequence

from tracker.dice import TableDice
from tracker.errors import Refused
from tracker.model import action as a
from tracker.model.commands import Adjust, UseAction
from tracker.model.creature import Creature
from tracker.model.events import ActionUsed, Noted, SwingsHeld
from tracker.model.state import Combatant
from tracker.rules.actions.attacks import attack_key
from tracker.rules.actions.interpreter import ActionRun, SwingTargets, needs_target, with_own_way
from tracker.rules.actions.resources import (
    costs_of,
    pay,
    slot_for,
    takes_slot,
    trait_costs,
    why_not_acting,
    why_short,
    why_unavailable,
)
from tracker.rules.actions.upcasting import upcast
from tracker.rules.context import Context
from tracker.rules.d20.rolling import adjusted, throw
from tracker.rules.d20.setup import attack_test
from tracker.rules.d20.stat_bonuses import first_attack
from tracker.rules.effects.active import why_helpless
from tracker.rules.effects.lifecycle import begin_concentration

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


def options_for(creature: Creature, action: a.Action) -> list[str]:
    """The names that `Mods.options` may hold: the action's alternatives, its parts', and optional traits."""
    parts = (creature.actions_by_name.get(step.action) for step in action.steps if isinstance(step, a.Use))
    ways = [way.name for each in (action, *parts) if each for way in each.alternatives]
    return list(dict.fromkeys(ways + [trait.name for trait in creature.traits if trait.optional]))


def with_slot(who: Combatant, action: a.Action, slot: int | None) -> tuple[a.Action, int | None]:
    """A spell as it is when cast with the slot that was asked for, or else the lowest left, and that slot."""
    if action.level and takes_slot(who.creature, action):
        slot = slot_for(who, action.level, slot)
    return upcast(action, slot), slot


def use_action(fight: Context, command: UseAction) -> None:
    targets, already_down = command.targets, []
    for who in targets:
        target = fight.present(who)
        if target.is_down or target.side == "lair":
            already_down.append(who)
    if already_down:
        alive = fight.living(targets)
        targets = tuple(who for who in targets if who in alive)
    if len(command.actors) == 1:
        if len(targets) > 1:
            _throw_together(fight, command, command.actors, targets)
        _take(fight, fight.present(command.actors[0]), command, SwingTargets(targets, already_down))
        return
    # In a group, those who cannot act stand by. If none can, the first one's reason is given.
    able = [who for who in dict.fromkeys(command.actors) if not why_helpless(fight.rules, fight.present(who))]
    actors = able or fight.named(command.actors)[:1]
    _throw_together(fight, command, actors, targets)
    for who in actors:
        aim = SwingTargets(targets, already_down)
        if who != actors[0] and targets and not aim.standing(fight):
            fight.emit(SwingsHeld(who, 1))
        elif who == actors[0] or not why_helpless(fight.rules, fight[who]):
            _take(fight, fight.present(who), command, aim)


def _throw_together(
    fight: Context, command: UseAction, actors: Sequence[int], targets: Sequence[int]
) -> None:
    """Lone attacks by or at several creatures take their d20s first, as a GM rolls a handful at once.

    The dice are kept by their keys, so each attack finds its own when its time comes.
    """
    for who in actors if isinstance(fight.dice, TableDice) else ():
        actor = fight.present(who)
        action = command.spell or action_named(actor, command.action)
        attack = next(iter(action.steps_for(*command.mods.options)), None)
        if (
            isinstance(attack, a.Attack)
            and attack.times == 1
            and not why_unavailable(fight.rules, actor, action, command.slot)
        ):
            for swing, target in enumerate(targets):
                key = attack_key(f"{who}.0.{swing}", who)
                throw(
                    fight,
                    attack_test(
                        fight.rules, actor, fight[target], "", attack, adjusted(fight, key, command.mods)
                    ),
                    key,
                )


def _take(fight: Context, actor: Combatant, command: UseAction, aim: SwingTargets) -> None:
    action = command.spell or action_named(actor, command.action)
    slot, options = command.slot, command.mods.options
    if slot is not None and not (action.level or 1) <= slot <= MAX_SLOT:
        raise Refused(f"{action.name} takes a slot from level {action.level or 1} to {MAX_SLOT}.")
    costs = costs_of(actor, action, slot)
    if reason := why_not_acting(fight.rules, actor, action) or (costs and why_short(actor, costs)):
        raise Refused(reason)
    for amendment in fight.amendments:
        if isinstance(amendment, Adjust) and amendment.who == actor.id:
            options += amendment.mods.options
    if options:
        _check_options(actor, action, options, slot)
    if action.level:
        action, slot = with_slot(actor, action, slot)
    if action.alternatives:
        options = with_own_way(actor, action, options)
    steps = action.steps_for(*options) if options else action.steps
    if not aim.targets and needs_target(actor.creature, steps):
        raise Refused(f"{action.name} needs a target: add on TARGETS.")
    fight.events.append(ActionUsed(actor.id, action.name, tuple(aim.targets), options, slot))
    if costs:
        pay(fight, actor.id, costs)
    if action.concentration:
        begin_concentration(fight, actor.id, action.name)
    if not steps and action.text:
        fight.emit(Noted(action.text, actor.id))
    ActionRun(fight, actor.id, action, aim, command.mods, slot).run(str(actor.id), steps)
    if aim.held:
        fight.emit(SwingsHeld(actor.id, aim.held))


def _check_options(actor: Combatant, action: a.Action, options: tuple[str, ...], slot: int | None) -> None:
    known = options_for(actor.creature, action)
    for name in options:
        if name not in known:
            raise Refused(f'{actor.label} has no "{name}" to use with {action.name}.')
    for trait in actor.creature.traits:
        if trait.optional and trait.name in options:
            if trait.slot and slot is not None and slot < trait.slot:
                raise Refused(f"{trait.name} takes a slot of level {trait.slot} or more.")
            if reason := why_short(actor, trait_costs(actor, trait, slot)):
                raise Refused(reason)
