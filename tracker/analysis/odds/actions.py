"""What a command is likely to do to its targets."""

from collections.abc import Iterable, Sequence
from itertools import islice

from msgspec.structs import replace

from tracker.analysis.odds.d20_chances import prospect
from tracker.analysis.odds.distributions import Unknowable
from tracker.analysis.odds.worlds import Budget, Outlook, Reckoning
from tracker.model import action as a
from tracker.model.commands import CallSave, UseAction
from tracker.model.ruleset import RuleSet
from tracker.model.state import State
from tracker.rules.actions.use import action_named
from tracker.rules.elements.queries import why_helpless
from tracker.rules.elements.situation import Uncertain
from tracker.rules.resolve import carry_out

_MOST_CREATURES = 12  # that act, or that are aimed at and differ from each other


def action_outlook(rules: RuleSet, state: State, command: UseAction, *, drops: bool = True) -> Outlook:
    """Reactions and Legendary Resistance are the GM's to choose afterwards, and are not counted."""
    named = (state.creatures[who] for who in dict.fromkeys(command.actors))
    actors = list(islice((actor for actor in named if not why_helpless(rules, actor)), _MOST_CREATURES + 1))
    if not actors or len(actors) > _MOST_CREATURES:
        return Outlook(damage=None if actors else 0.0)
    actions = [command.spell or action_named(actor, command.action) for actor in actors]
    alike = all(_reaches_all(action.steps_for(*command.mods.options)) for action in actions)
    return _outlook(rules, state, replace(command, actors=tuple(actor.id for actor in actors)), alike, drops)


def save_outlook(rules: RuleSet, state: State, command: CallSave) -> Outlook:
    return _outlook(rules, state, command, one_by_one=True, drops=True)


def _reaches_all(steps: Iterable[a.Step]) -> bool:
    """Whether each target meets all of it, whoever else is named."""
    return not any(
        isinstance(step, a.Attack | a.Use) or (isinstance(step, a.Damage) and step.times > 1)
        for step in steps
    )


def _outlook(
    rules: RuleSet, state: State, command: UseAction | CallSave, one_by_one: bool, drops: bool
) -> Outlook:
    creatures = state.creatures
    living = [who for who in command.targets if creatures[who].status != "dead" and not creatures[who].owner]
    groups: dict[object, list[Sequence[int]]] = {}
    if one_by_one:
        acting = command.actors if isinstance(command, UseAction) else ()
        for who in dict.fromkeys(living):
            target = creatures[who]
            health = (target.status, target.side, *((target.hp, target.temp_hp) if drops else ()))
            like = (id(target.creature), target.effects, target.concentrating, target.switched_off, health)
            groups.setdefault(who if who in acting or target.watched_by else like, []).append((who,))
    elif living:
        groups[None] = [living]
    if len(groups if one_by_one else set(living)) > _MOST_CREATURES:
        return Outlook(damage=None)
    outlook, budget, damage, dropped = Outlook(), Budget(), 0.0, []
    try:
        for group in groups.values():
            reckoning, first = (
                Reckoning(rules, state, set(group[0]), outlook, budget, drops),
                len(outlook.saves),
            )
            aimed = replace(command, targets=tuple(group[0]))
            if isinstance(aimed, CallSave):
                reckoning.beat(carry_out, reckoning, aimed)
            else:
                carry_out(reckoning, aimed)
            healths = {(creatures[who].hp, creatures[who].temp_hp) for who, *_ in group}
            if reckoning.read_hit_points and len(healths) > 1:
                raise Unknowable("It depends on hit points, in which the targets differ.")
            outlook.saves += outlook.saves[first:] * (len(group) - 1)
            damage += len(group) * reckoning.mean
            outlook.backlash += len(group) * reckoning.backlash
            chance = reckoning.drop_chance()
            dropped.append(None if chance is None else len(group) * chance)
    except (Unknowable, Uncertain):
        # The first test against a lone target still holds. A range over some of the targets would not.
        test = reckoning.first if len(set(living)) == 1 else None
        attacks, saves = (
            [prospect(test)] if test and test.kind == kind else [] for kind in ("attack", "save")
        )
        return Outlook(attacks, saves, outlook.harmful, None)
    known = [chance for chance in dropped if chance is not None]
    return replace(outlook, damage=damage, drops=sum(known) if known and known == dropped else None)
