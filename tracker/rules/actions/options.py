"""What a command may name beside its action: other ways to take it, optional traits, and offered triggers."""

from collections.abc import Hashable, Iterator

from tracker.errors import Refused
from tracker.model import action as a
from tracker.model.creature import Creature, Trait
from tracker.model.element import CHOSEN_MOMENTS, Bonus, Trigger
from tracker.model.events import Noted
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant
from tracker.rules.actions.resources import trait_costs, why_short
from tracker.rules.context import Context
from tracker.rules.d20.stat_bonuses import attribute_behind
from tracker.rules.elements.index import index_of
from tracker.rules.elements.predicate import facts_in, holds
from tracker.rules.elements.remembering import remember
from tracker.rules.elements.shorthands import all_expanded
from tracker.rules.elements.situation import Board, Occasion, Situation


def _parts(creature: Creature, action: a.Action) -> list[a.Action]:
    """The action, and those that it is made of in any of its ways."""
    steps = (*action.steps, *(step for way in action.alternatives for step in way.steps))
    used = dict.fromkeys(step.action for step in steps if isinstance(step, a.Use))
    return [action, *(creature.actions_by_name[name] for name in used if name in creature.actions_by_name)]


def choices_of(creature: Creature) -> list[str]:
    """The features that would be offered during its own action. Naming one takes it at its first chance."""
    owners = (
        *((trait.name, trait.elements) for trait in creature.traits if not trait.optional),
        *((action.name, action.triggers) for action in creature.actions),
    )
    return [name for name, elements in owners if any(map(is_choice, elements))]


def is_choice(element: object) -> bool:
    return (
        isinstance(element, Trigger)
        and element.offer
        and element.whose == "self"
        and not set(element.on).isdisjoint(CHOSEN_MOMENTS)
        # One that mends a roll waits for its result.
        and not ("before_test" in element.on and {"success", "failure"}.intersection(facts_in(element.when)))
    )


def options_for(creature: Creature, action: a.Action) -> list[str]:
    """The names that `Mods.options` may hold."""
    ways = [way.name for part in _parts(creature, action) for way in part.alternatives]
    traits = [trait.name for trait in creature.traits if trait.optional]
    return list(dict.fromkeys((*ways, *traits, *choices_of(creature))))


def _occasions(
    board: Board, who: Combatant, action: a.Action, options: tuple[str, ...]
) -> Iterator[Occasion]:
    if not action.steps:  # a hit that is announced with no action
        yield Occasion(options=options, announced=True)
    for step in action.steps_for(*options):
        if isinstance(step, a.Use) and (used := who.creature.actions_by_name.get(step.action)):
            yield from _occasions(board, who, used, (step.alternative, *options))
        elif isinstance(step, a.Attack):
            uses = (attribute_behind(board.rules, who.creature, step),)
            yield Occasion(action=action, attack=step, options=options, uses=uses)
        else:
            yield Occasion(action=action, options=options)


def fits(board: Board, who: Combatant, trait: Trait, action: a.Action, options: tuple[str, ...]) -> bool:
    """Whether the action, with what else is named, is one that the optional trait `needs`."""
    return not trait.needs or any(
        holds(trait.needs, Situation(board, who, None, occasion))
        for occasion in _occasions(board, who, action, options)
    )


def adds_to_a_hit(rules: RuleSet, trait: Trait) -> bool:
    """Whether it does more than change the d20, which a player has rolled already."""
    return any(
        isinstance(element, Trigger) or (isinstance(element, Bonus) and "damage" in element.on)
        for element in all_expanded(rules, trait.elements)
    )


def check_ways(creature: Creature, action: a.Action, options: tuple[str, ...]) -> None:
    for part in _parts(creature, action):
        if part.combined(options) is None:
            named = " and ".join(way.name for way in part.alternatives if way.name in options)
            raise Refused(f"{part.name} is taken in one of these ways at a time: {named}.")


def check_options(
    board: Board, actor: Combatant, action: a.Action, options: tuple[str, ...], slot: int | None
) -> None:
    known: dict[Hashable, list[Trait]] = index_of(board.rules, actor).known
    key = _named_traits, action, options
    if (traits := known.get(key)) is None:
        traits = remember(board, known, key, _named_traits, board, actor, action, options)
    for trait in traits:
        if trait.slot and slot is not None and slot < trait.slot:
            raise Refused(f"{trait.name} takes a slot of level {trait.slot} or more.")
        if reason := why_short(board.rules, actor, trait_costs(actor, trait, slot)):
            raise Refused(reason)


def _named_traits(board: Board, actor: Combatant, action: a.Action, options: tuple[str, ...]) -> list[Trait]:
    """The optional ones. A name that does not go with the action is refused."""
    known = options_for(actor.creature, action) if options else ()
    for name in options:
        if name not in known:
            raise Refused(f'{actor.label} has no "{name}" to use with {action.name}.')
        if name in actor.switched_off:
            raise Refused(f"{name} is switched off. To let it: switch {actor.label} {name} on")
    traits = [trait for trait in actor.creature.traits if trait.optional and trait.name in options]
    for trait in traits:
        if not fits(board, actor, trait, action, options):
            raise Refused(f"{trait.name} does not go with {action.name}. {trait.text}".strip())
    return traits


def note_unused(fight: Context, who: int, options: tuple[str, ...]) -> None:
    """Say so if a choice that was named has found no moment, as after a miss."""
    for name in choices_of(fight[who].creature):
        if name in options and (who, name) not in fight.traits_used:
            fight.emit(Noted(f"{name} was not used.", who))


def with_own_way(fight: Context, who: int, action: a.Action, options: tuple[str, ...]) -> tuple[str, ...]:
    """The options that were named or, if none is an alternative, with the one that is taken unasked."""
    if not (options and any(way.name in options for way in action.alternatives)):
        for way in action.alternatives:
            if way.when and holds(way.when, Situation(fight, fight[who])):
                return (*options, way.name)
    return options
