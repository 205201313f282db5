"""Checking that a rule set, or a creature under it, uses only words and figures that make sense."""

from collections.abc import Collection, Iterable
from typing import get_args

from tracker.dice import parse
from tracker.errors import Misfit, Place, Refused
from tracker.model import action as a
from tracker.model.base import MAX_NAME, MAX_STAT, MAX_SWINGS
from tracker.model.creature import Creature
from tracker.model.modifier import Modifier, Quality
from tracker.model.ruleset import RuleSet
from tracker.text import suggestion

_QUALITIES = get_args(Quality)
_ON_TESTS = ("advantage", "disadvantage", "bonus", "fail")
_WITH_AMOUNT = ("bonus", "defence", "damage", "ongoing", "regenerate", "fortitude")
_MAX_USE_DEPTH = 8


def _known(words: Iterable[str], known: Collection[str], what: str, place: Place) -> None:
    for word in words:
        if word not in known:
            hint = suggestion(word, known) or (f" Use one of {', '.join(known)}." if known else "")
            raise Misfit(f'"{word}" is not {what}.{hint}', place)


def _given(word: str) -> tuple[str, ...]:
    return (word,) if word else ()


def _within(number: int | None, least: int, most: int, what: str, place: Place) -> None:
    if number is not None and not least <= number <= most:
        raise Misfit(f"{what} must be from {least:,} to {most:,}.", place)


def _dice(text: str, place: Place) -> None:
    try:
        parse(text)
    except Refused as error:
        raise Misfit(str(error), place) from error


def check_name(name: str, place: Place = ("name",)) -> None:
    if not name.strip() or len(name) > MAX_NAME:
        raise Misfit(f"A name must have from 1 to {MAX_NAME} characters.", place)


def check_rule_set(rules: RuleSet) -> None:
    for field in ("melee", "ranged", "initiative"):
        _known([getattr(rules, field)], rules.attributes, "an attribute", (field,))
    for field in ("saves", "skills", "borrowed_attributes"):
        for key, attribute in getattr(rules, field).items():
            _known([attribute], rules.attributes, "an attribute", (field, key))
    _known(rules.borrowed_saves.values(), rules.saves, "a save", ("borrowed_saves",))
    if not rules.any_skill:
        for origin, skills in rules.origins.items():
            _known(skills, rules.skills, "a skill", ("origins", origin))
    _known(_given(rules.watchfulness), [*rules.skills, *rules.attributes], "a skill", ("watchfulness",))
    _known(_given(rules.concentration.save), rules.saves, "a save", ("concentration", "save"))
    _known(_given(rules.surprise), rules.conditions, "a condition", ("surprise",))
    _known(_given(rules.dying.condition), rules.conditions, "a condition", ("dying", "condition"))
    _within(rules.critical_range, 2, 20, "The critical range", ("critical_range",))
    for field in ("successes", "failures"):
        _within(getattr(rules.dying, field), 1, 20, "The number of death saves", ("dying", field))
    _within(rules.dying.knocked_out_hp, 0, 1, "This", ("dying", "knocked_out_hp"))
    if not rules.proficiency:
        raise Misfit("Give the proficiency bonus of at least one level.", ("proficiency",))
    bounds = rules.target_range
    if bounds and (len(bounds) != 2 or bounds[0] > bounds[1]):
        raise Misfit("Give the least and then the most, such as [5, 30].", ("target_range",))
    for name, condition in rules.conditions.items():
        place = ("conditions", name)
        for field in ("includes", "leaves", "replaces"):
            _known(getattr(condition, field), rules.conditions, "a condition", (*place, field))
        _within(condition.levels, 0, 100, "The number of levels", (*place, "levels"))
        check_modifiers(rules, condition.modifiers, place)


def check_modifiers(rules: RuleSet, modifiers: Iterable[Modifier], place: Place = ()) -> None:
    for index, modifier in enumerate(modifiers):
        _check_modifier(rules, modifier, (*place, "modifiers", index))


def _check_modifier(rules: RuleSet, modifier: Modifier, place: Place) -> None:
    kind, only, unless = modifier.kind, (*place, "only"), (*place, "unless")
    if kind in _WITH_AMOUNT:
        if not modifier.amount:
            raise Misfit(f'A "{kind}" modifier needs an amount.', place)
        _dice(modifier.amount, (*place, "amount"))
        if (kind in ("defence", "fortitude") or modifier.per_level) and parse(modifier.amount).pools:
            raise Misfit("This amount must be a number, not dice.", (*place, "amount"))
    if kind in _ON_TESTS:
        if not modifier.on:
            raise Misfit(f'Say what the {kind} is on, such as on = ["attack"].', place)
        if not rules.any_skill:
            _known(
                modifier.only, {**rules.saves, **rules.attributes, **rules.skills}, "a save or skill", only
            )
        _known(modifier.unless, rules.conditions, "a condition", unless)
    elif kind in ("evasion", "fortitude"):
        _known(modifier.only or (("",) if kind == "fortitude" else ()), rules.saves, "a save", only)
        _known(modifier.unless, (*rules.damage_types, "critical"), "a damage type", unless)
    elif kind == "quality":
        _known(modifier.only, _QUALITIES, "a quality", only)
    elif kind == "regenerate":
        _known(modifier.unless, rules.damage_types, "a damage type", unless)
    else:
        conditions = rules.conditions if kind == "immune" else ()
        _known(modifier.only, (*rules.damage_types, *conditions), "a damage type", only)
        _known(modifier.unless, _QUALITIES, "a quality", unless)


def check_creature(rules: RuleSet, creature: Creature) -> None:
    """Raise `Misfit`, with the place in the stat block, unless the rules can run it."""
    check_name(creature.name)
    _within(creature.hp, 1, MAX_STAT, "Hit points", ("hp",))
    _within(creature.defence, 0, MAX_STAT, rules.defence, ("defence",))
    _within(creature.level, 0, 100, "A level", ("level",))
    for field in ("legendary_actions", "legendary_resistance"):
        _within(getattr(creature, field), 0, 100, "This", (field,))
    for count in creature.slots:
        _within(count, 0, 100, "A number of slots", ("slots",))
    if creature.hit_dice:
        _dice(creature.hit_dice, ("hit_dice",))
    _known(creature.attributes, rules.attributes, "an attribute", ("attributes",))
    _known(_given(creature.casting), rules.attributes, "an attribute", ("casting",))
    _known(creature.saves, rules.saves, "a save", ("saves",))
    if rules.origins:
        _known(_given(creature.origin), rules.origins, "an origin", ("origin",))
    if not rules.any_skill:
        _known(creature.skills, rules.skills, "a skill", ("skills",))
        for field in ("proficient", "expert", "half"):
            _known(getattr(creature, field), {**rules.saves, **rules.skills}, "a save or skill", (field,))
    _known(creature.resist, rules.damage_types, "a damage type", ("resist",))
    _known(creature.vulnerable, rules.damage_types, "a damage type", ("vulnerable",))
    _known(
        creature.immune, (*rules.damage_types, *rules.conditions), "a damage type or condition", ("immune",)
    )
    check_modifiers(rules, creature.modifiers)
    for index, trait in enumerate(creature.traits):
        check_name(trait.name, ("traits", index, "name"))
        check_modifiers(rules, trait.modifiers, ("traits", index))
        _within(trait.uses, 1, MAX_STAT, "Uses", ("traits", index, "uses"))
        if trait.upcast:
            _dice(trait.upcast, ("traits", index, "upcast"))
    names: set[str] = set()
    for index, action in enumerate(creature.actions):
        if action.name.lower() in names:
            raise Misfit(f'Two actions are called "{action.name}".', ("actions", index, "name"))
        names.add(action.name.lower())
        check_action(rules, creature, action, ("actions", index))


def check_action(rules: RuleSet, creature: Creature, action: a.Action, place: Place = ()) -> None:
    check_name(action.name, (*place, "name"))
    _within(action.recharge, 1, 6, "Recharge", (*place, "recharge"))
    _within(action.uses, 1, MAX_STAT, "Uses", (*place, "uses"))
    _within(action.cost, 0, 100, "A cost", (*place, "cost"))
    _within(action.level, 0, 20, "A spell's level", (*place, "level"))
    if action.upcast:
        _dice(action.upcast.dice or "0", (*place, "upcast"))
        _within(action.upcast.times, 0, 4, "This", (*place, "upcast", "times"))
    for steps in (action.steps, *(each.steps for each in action.alternatives)):
        _check_steps(rules, creature, steps, place)
        _count_swings(creature, steps, (action.name,), place)


def _check_steps(rules: RuleSet, creature: Creature, steps: tuple[a.Step, ...], place: Place) -> None:
    for step in steps:
        if isinstance(step, a.Attack | a.Save | a.Damage):
            for part in step.damage:
                _dice(part.dice, (*place, "damage"))
                _known(_given(part.type), rules.damage_types, "a damage type", (*place, "damage"))
        if isinstance(step, a.Save | a.AddEffect) and step.victims and rules.sizes:
            _known(_given(step.victims.largest), rules.sizes, "a size", (*place, "victims"))
        if isinstance(step, a.Attack | a.Damage | a.Use):
            _within(step.times, 1, MAX_SWINGS, "The number of times", (*place, "times"))
        match step:
            case a.Attack():
                _known(_given(step.attribute), rules.attributes, "an attribute", (*place, "attribute"))
            case a.Save():
                _known([step.save], rules.saves, "a save", (*place, "save"))
            case a.Heal() | a.TempHp():
                _dice(step.dice, place)
            case a.AddEffect():
                check_name(step.name, place)
                _known(_given(step.duration.save), rules.saves, "a save", (*place, "duration"))
                _within(step.duration.rounds, 1, MAX_STAT, "The number of rounds", (*place, "duration"))
                check_modifiers(rules, step.modifiers, place)
            case a.Use():
                _known([step.action], creature.actions_by_name, f"an action of {creature.name}", place)
                ways = [each.name for each in creature.actions_by_name[step.action].alternatives]
                _known(_given(step.alternative), ways, f"a way to use {step.action}", place)
        _check_steps(rules, creature, a.branches(step), place)


def _count_swings(creature: Creature, steps: tuple[a.Step, ...], using: tuple[str, ...], place: Place) -> int:
    count = 0
    for step in steps:
        inner = _count_swings(creature, a.branches(step), using, place)
        if isinstance(step, a.Use) and (used := creature.actions_by_name.get(step.action)):
            if step.action in using or len(using) > _MAX_USE_DEPTH:
                raise Misfit(
                    f'"{using[0]}" goes round in a circle: {" → ".join((*using, step.action))}.', place
                )
            inner = _count_swings(creature, used.steps_for(step.alternative), (*using, step.action), place)
        count += getattr(step, "times", 1) * max(inner, 1)
        if count > MAX_SWINGS:
            raise Misfit(f'"{using[0]}" unfolds into more than {MAX_SWINGS} steps.', place)
    return count
