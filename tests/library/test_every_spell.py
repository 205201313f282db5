"""Every spell is cast in every way, and every trigger that it leaves is set off."""

import msgspec
import pytest
from msgspec.structs import replace

from tracker.dice import roll_with
from tracker.formats.rule_sets import load_rules
from tracker.library.spells import find_spell, spell_names
from tracker.library.step_rewriting import every_step
from tracker.model import action as a
from tracker.model import events as e
from tracker.model.commands import Add, Mods, NextTurn, Start, UseAction
from tracker.model.creature import Creature
from tracker.model.element import Grant, Trigger
from tracker.model.state import Recruit, State
from tracker.rules.actions.interpreter import run_steps
from tracker.rules.actions.run import ActionRun, SwingTargets
from tracker.rules.actions.triggers import fire
from tracker.rules.context import Context
from tracker.rules.elements.index import index_of
from tracker.rules.elements.listening import Firing
from tracker.rules.elements.situation import Occasion
from tracker.rules.resolve import resolve
from tracker.wording.elements import elements_words

MAGE = Creature("Mage", 12, 300, level=5, spell_dc=15, slots=(4,) * 9)
MODS = Mods(form=Creature("Wolf", 12, 11, type="beast"), points=10)
# Whatever a spell asks of its target's type, this one is.
VICTIM = Creature("Victim", 12, 900, size="tiny", type="humanoid beast fiend")


class Always:
    """Every d20 shows one face, so that both outcomes of every test are reached."""

    def __init__(self, d20):
        self.d20 = d20

    def roll(self, expression, key, roller):
        return roll_with(expression, lambda sides: self.d20 if sides == 20 else 1)


def opening(rules):
    recruits = Recruit(MAGE, side="party", initiative=20), Recruit(VICTIM, initiative=5, hp=100)
    return resolve(rules, resolve(rules, State(), Add(recruits), Always(1))[1], Start(), Always(1))[1]


def set_off(rules, state, face, seen):
    """Take the steps of each trigger and lent action that anyone bears, whatever its `when` says."""
    for who in state.fighters():
        other = 2 if who.id == 1 else 1
        for borne in index_of(rules, who).every:
            element = borne.element
            if not (borne.effect or borne.action) or (element, face) in seen:
                continue
            seen.add((element, face))
            assert "{" not in elements_words(rules, [element])
            if isinstance(element, Trigger):
                fight = Context(rules, state, Always(face), (), fire)
                occasion = Occasion("test", damage=5, slot=3, level=1)
                firing = Firing(element.on[0], who.id, other, borne, element, occasion)
                targets = [who.id if element.to == "self" else other]
                action = borne.action or a.Action(borne.cause)
                run = ActionRun(
                    fight, who.id, action, SwingTargets(targets, targets), MODS, None, firing=firing
                )
                run_steps(run, "test", element.steps)
                fight.settle()
                if fight[1].status != "dead":
                    set_off(rules, fight.state, face, seen)
            for lent in element.actions if isinstance(element, Grant) else ():
                command = UseAction((who.id,), lent.name, (other,), MODS, spell=replace(lent, kind="trait"))
                assert len(resolve(rules, state, command, Always(face))[0]) > 1, lent.name


@pytest.mark.parametrize("name", ["srd-5.1", "srd-5.2", "d20", "dodge"])
def test_every_spell_can_be_cast_in_every_way_and_its_triggers_run(name):
    rules, seen = load_rules(name), set()
    start = opening(rules)
    assert len(spell_names(rules)) > 300
    for title in spell_names(rules):
        spell = find_spell(rules, title, MAGE)
        written = msgspec.json.encode(spell).decode()
        assert not any(left in written for left in ("MOD", "TYPE", "NAME", "{dc}", "{mod}")), title
        assert written.count('"dc":0') <= written.count('"opposed"'), title
        if spell.triggers:
            caster = replace(start.creatures[1], creature=replace(MAGE, actions=(spell,)))
            for face in (1, 20):
                set_off(rules, replace(start, creatures=start.creatures | {1: caster}), face, seen)
        for way in ["", *(way.name for way in spell.alternatives)]:
            mods = replace(MODS, options=(way,) if way else ())
            for face, slot in ((1, None), (20, 9 if spell.level else None)):
                command = UseAction((1,), title, (2,), mods, slot=slot, spell=spell)
                events, state = resolve(rules, start, command, Always(face))
                assert isinstance(events[0], e.ActionUsed), title
                if any(isinstance(step, a.AddEffect | a.Summon) for step in every_step(spell)):
                    set_off(rules, state, face, seen)
                    for _ in range(2 if not way else 0):
                        _, state = resolve(rules, state, NextTurn(), Always(face))
    assert sum(isinstance(element, Trigger) for element, _ in seen) > 200
