"""What an action must be told: a target, a creature, a slot, options, or how much of a pool."""

from collections.abc import Iterable, Sequence

from tracker.model.action import (
    Action,
    AddEffect,
    Attack,
    Cancel,
    Chance,
    Count,
    Enter,
    Guard,
    Note,
    Step,
    Summon,
    Use,
    branches,
    walk,
)
from tracker.model.creature import Creature
from tracker.model.element import Trigger
from tracker.model.state import Combatant
from tracker.rules.actions.options import fits, is_choice, options_for
from tracker.rules.elements.predicate import BRACES, holds, read_formula
from tracker.rules.elements.situation import Board, Occasion, Situation


def needs_target(creature: Creature, steps: Sequence[Step]) -> bool:
    """An area that lasts needs none, since it can be made with nobody in it."""
    if steps and type(steps[-1]) is Enter and Attack not in map(type, steps):
        return False
    for step in steps:
        if isinstance(step, Use):
            used = creature.actions_by_name.get(step.action)
            if used is None or needs_target(creature, used.steps_for(step.alternative)):
                return True
        elif isinstance(step, Chance):
            if needs_target(creature, branches(step)):
                return True
        elif is_incidental(step):
            continue
        elif (
            not isinstance(step, Guard | Note | Cancel | Enter | Summon)
            and getattr(step, "to", "target") == "target"
        ):
            return True
    return False


def is_incidental(step: Step) -> bool:
    """Whether it is for any who are named, though nobody need be, as with those who teleport along."""
    return isinstance(step, AddEffect) and "incidental" in step.tags


def stands_alone(steps: Sequence[Step]) -> bool:
    """Whether they make a thing, such as a wall, that can be made with nobody in its way."""
    if any(isinstance(step, Attack) for step in walk(steps)):
        return False
    return any(isinstance(step, AddEffect) and "standing" in step.tags for step in steps)


def takes_a_creature(steps: Iterable[Step]) -> bool:
    """Whether the GM must name a creature to turn into or to summon."""
    return any(
        (
            isinstance(step, Summon)
            and not (step.creature or step.stat_block or step.own_copy or step.of_source)
        )
        or (isinstance(step, AddEffect) and step.form is not None and not step.form.name)
        for step in walk(steps)
    )


def counts_slots(steps: Iterable[Step]) -> list[Count]:
    """The steps that spend or give back a slot of the level that is named."""
    return [step for step in walk(steps) if isinstance(step, Count) and step.resource == "slot"]


def scales_with_points(steps: Iterable[Step]) -> bool:
    """Whether spending more of its pool does more."""
    amounts = (
        amount
        for step in walk(steps)
        for amount in (
            getattr(step, "dice", ""),
            getattr(step, "change", ""),
            *(part.dice for part in getattr(step, "damage", ())),
        )
    )
    formulas = (read_formula(text) for amount in amounts for text in BRACES.findall(amount))
    return any(formula.word.key in ("points", "cost") for formula in formulas)


def swings(action: Action) -> int:
    return sum(step.times for step in action.steps if isinstance(step, Attack | Use))


def fitting_options(board: Board, who: Combatant, action: Action) -> list[str]:
    """Those of `options_for` that are worth offering. One that does not say what it is for is for attacks."""
    creature, ways = who.creature, [way.name for way in action.alternatives]
    acting = Situation(board, who, None, Occasion(action=action, slot=action.level, level=action.level))
    fitting = dict.fromkeys(ways, True)
    for trait in creature.traits:
        triggers = (element for element in trait.elements if isinstance(element, Trigger))
        as_it_acts = [trigger for trigger in triggers if is_choice(trigger) and "acts" in trigger.on]
        if trait.needs:
            fitting[trait.name] = any(fits(board, who, trait, action, (way,)) for way in ("", *ways))
        elif as_it_acts:
            fitting[trait.name] = any(holds(trigger.when, acting) for trigger in as_it_acts)
    return [name for name in options_for(creature, action) if fitting.get(name, swings(action))]


def slots_of_options(creature: Creature) -> dict[str, int]:
    """The options that can be paid for with a slot, each with the lowest level that does."""
    levels = {trait.name: trait.slot for trait in creature.traits if trait.optional and trait.slot}
    for trait in creature.traits:
        for element in filter(is_choice, trait.elements):
            if isinstance(element, Trigger) and "slot" in element.spends:
                levels[trait.name] = element.slot
    for action in creature.actions:
        if action.level and any(map(is_choice, action.triggers)):
            levels[action.name] = action.level
    return levels
