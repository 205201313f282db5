"""What a command is likely to do to its targets."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from msgspec.structs import replace

from tracker.analysis.odds.distributions import Unknowable
from tracker.analysis.odds.outlook import Budget, Outlook, Reckoning
from tracker.model import action as a
from tracker.model.commands import CallSave, UseAction
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.rules.actions.interpreter import SwingTargets
from tracker.rules.actions.use import action_named, with_slot
from tracker.rules.effects.active import why_helpless

_MOST_CREATURES = 12  # that act, or that are aimed at and differ from each other


def action_outlook(rules: RuleSet, state: State, command: UseAction, *, drops: bool = True) -> Outlook:
    """Reactions and Legendary Resistance are the GM's to choose afterwards, and are not counted."""
    named = (state.creatures[who] for who in dict.fromkeys(command.actors))
    actors = list(islice((each for each in named if not why_helpless(rules, each)), _MOST_CREATURES + 1))
    if len(actors) > _MOST_CREATURES:
        return Outlook(damage=None)
    actions = [
        (each, *with_slot(each, command.spell or action_named(each, command.action), command.slot))
        for each in actors
    ]

    def reckon(reckoning: Reckoning, targets: Sequence[int]) -> None:
        for actor, action, slot in actions:
            reckoning.take(actor.id, action, SwingTargets(targets, targets), command.mods, slot)

    alike = all(_reaches_all(action.steps_for(*command.mods.options)) for _, action, _ in actions)
    return _outlook(rules, state, actors, command.targets, reckon, alike, drops)


def save_outlook(rules: RuleSet, state: State, command: CallSave) -> Outlook:
    save = a.Save(command.save, command.dc, command.damage, command.half)

    def reckon(reckoning: Reckoning, targets: Sequence[int]) -> None:
        reckoning.save(reckoning.start, command.actor, save, targets[0], command.mods, command.qualities)

    return _outlook(rules, state, [], command.targets, reckon, True, True)


def _reaches_all(steps: Iterable[a.Step]) -> bool:
    """Whether each target meets all of it, whoever else is named."""
    return not any(
        isinstance(step, a.Attack | a.Use) or (isinstance(step, a.Damage) and step.times > 1)
        for step in steps
    )


def _outlook(
    rules: RuleSet,
    state: State,
    actors: list[Combatant],
    targets: Sequence[int],
    reckon: Callable[[Reckoning, Sequence[int]], None],
    one_by_one: bool,
    drops: bool,
) -> Outlook:
    living = [who for who in targets if (each := state.creatures[who]).status != "dead" and not each.owner]
    groups: dict[object, list[Sequence[int]]] = {}
    if one_by_one:
        acting = {each.id for each in actors}
        for who in dict.fromkeys(living):
            each = state.creatures[who]
            health = (each.hp, each.temp_hp, each.status) if drops else ()
            like = (id(each.creature), each.effects, each.concentrating, each.is_bloodied, health)
            groups.setdefault(who if who in acting else like, []).append((who,))
    elif living:
        groups[None] = [living]
    if len(groups if one_by_one else set(living)) > _MOST_CREATURES:
        return Outlook(damage=None)
    outlook, budget, damage, dropped = Outlook(), Budget(), 0.0, []
    try:
        for group in groups.values():
            reckoning = Reckoning(rules, state, actors, group[0], outlook, budget, drops)
            first = len(outlook.saves)
            reckon(reckoning, group[0])
            outlook.saves += outlook.saves[first:] * (len(group) - 1)
            damage += len(group) * reckoning.damage
            chance = reckoning.drop_chance()
            dropped.append(None if chance is None else len(group) * chance)
    except Unknowable:
        # The first test against a lone target still holds. A range over some of the targets would not.
        alone = len(set(living)) == 1
        return Outlook(outlook.attacks[:alone], outlook.saves[:alone], outlook.harmful, None)
    known = [each for each in dropped if each is not None]
    return replace(outlook, damage=damage, drops=sum(known) if known and known == dropped else None)
