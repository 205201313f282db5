"""Every trigger of every bundled monster is set off, wherever it lies, and its results are worded."""

import pytest
from msgspec.structs import replace

from tests.library.test_monsters import LIBRARIES, POST, monsters
from tracker.dice import RandomDice
from tracker.formats.rule_sets import load_rules
from tracker.model import events as e
from tracker.model.action import AddEffect, Attack, Save, walk
from tracker.model.commands import Add, NextTurn, Start
from tracker.model.element import Area, Grant, Trigger
from tracker.model.state import Effect, Recruit, State
from tracker.rules.actions.triggers import fire
from tracker.rules.context import Context
from tracker.rules.elements.index import Borne
from tracker.rules.elements.listening import Firing
from tracker.rules.elements.predicate import holds
from tracker.rules.elements.shorthands import all_expanded
from tracker.rules.elements.situation import Occasion, Situation
from tracker.rules.resolve import resolve
from tracker.wording.elements import elements_words

MONSTER, VICTIM = 1, 2


def in_elements(rules, elements, name, bearer, effect=None):
    """Each trigger, with who bears it and as what."""
    for element in all_expanded(rules, elements):
        if isinstance(element, Trigger):
            yield bearer, Borne(name, element, effect)
            yield from in_steps(rules, element.steps, bearer)
        elif isinstance(element, Area):
            member = Effect(0, name, elements=element.inside, source=MONSTER, inside=True)
            yield from in_elements(rules, element.inside, name, VICTIM, member)
        elif isinstance(element, Grant):
            for action in element.actions:
                yield from in_action(rules, action)


def in_steps(rules, steps, user):
    for step in walk(steps):
        if isinstance(step, AddEffect):
            effect = Effect(0, step.name, int(bool(step.level)), step.elements, MONSTER)
            yield from in_elements(
                rules, step.elements, step.name, user if step.to == "self" else VICTIM, effect
            )


def in_action(rules, action):
    for trigger in action.triggers:
        yield MONSTER, Borne(action.name, trigger, action=action)
        yield from in_steps(rules, trigger.steps, MONSTER)
    for steps in (action.steps, *(way.steps for way in action.alternatives)):
        yield from in_steps(rules, steps, MONSTER)


def triggers_of(rules, creature):
    yield from in_elements(rules, creature.elements, "trait", MONSTER)
    for trait in creature.traits:
        yield from in_elements(rules, trait.elements, trait.name, MONSTER)
    for action in creature.actions:
        yield from in_action(rules, action)


@pytest.mark.parametrize("library", LIBRARIES)
def test_every_trigger_of_every_monster_is_set_off(library):
    rules, dice, count = load_rules(library), RandomDice(1), 0
    occasion = Occasion("test", attack=Attack(5), save=Save("con", 10), damage=12, types=("fire",))
    for creature in monsters(library):
        found = list(triggers_of(rules, creature))
        recruits = (Recruit(creature, initiative=20), Recruit(POST, side="party", initiative=1))
        state = State()
        for command in (Add(recruits), Start()) if found else ():
            _, state = resolve(rules, state, command, dice)
        for bearer, borne in found:
            fight, trigger = Context(rules, state, dice, (), fire), borne.element
            other = MONSTER + VICTIM - bearer
            if borne.effect:
                # Put on bare, so that nothing of it is set off but the one trigger.
                fight.emit(e.EffectAdded(bearer, replace(borne.effect, id=900, elements=())))
                borne = replace(borne, effect=fight[bearer].effects[-1])
            if trigger.to in ("members", "held"):
                name = trigger.held_by or borne.cause
                hold = Effect(901, name, source=bearer, inside=trigger.to == "members")
                fight.emit(e.EffectAdded(other, hold))  # even on one who is immune to it
            holds(trigger.when, Situation(fight, fight[bearer], fight[other], occasion, borne.effect))
            forced = replace(trigger, when=(), offer=False, quiet=False)
            fire(fight, Firing(trigger.on[0], bearer, other, borne, forced, occasion))
            what = creature.name, borne.cause, elements_words(rules, [trigger])
            assert any(type(event) is e.Triggered and not event.offered for event in fight.events), what
            resolve(rules, fight.state, NextTurn(), dice)
            count += 1
    assert count > 150
