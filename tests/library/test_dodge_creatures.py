from scripts.dodge.__main__ import TARGET, built
from tracker.dice import RandomDice
from tracker.formats.rule_sets import load_rules
from tracker.library.lookup import creature_names, find_creature
from tracker.library.step_rewriting import every_step
from tracker.model.action import Attack
from tracker.model.commands import Add, Start, UseAction
from tracker.model.creature import Creature
from tracker.model.state import Recruit, State
from tracker.rules.d20.stat_bonuses import attack_terms, total
from tracker.rules.resolve import resolve

DODGE = load_rules("dodge")


def test_the_bundled_file_is_what_its_source_builds():
    assert TARGET.read_bytes() == built()


def test_melee_takes_strength_and_ranged_takes_perception():
    wyrm = find_creature(DODGE, "kiln")  # level 10, Strength 5, Perception 3
    attacks = (wyrm.actions_by_name[name].steps[0] for name in ("Jaws", "Spit Slag"))
    assert [total(attack_terms(DODGE, wyrm, each)) for each in attacks] == [9, 7]


def test_every_creature_has_two_words_and_can_take_each_of_its_actions():
    names = creature_names(DODGE)
    assert len(names) >= 12
    for creature in (find_creature(DODGE, name) for name in names):
        assert len(creature.name.split()) == 2
        state, dice = State(), RandomDice(1)
        for command in (Add((Recruit(creature), Recruit(Creature("Post", 10, 900), side="party"))), Start()):
            _, state = resolve(DODGE, state, command, dice)
        post = next(each.id for each in state.creatures.values() if each.name == "Post")
        for action in creature.actions:
            assert all(step.bonus is None for step in every_step(action) if isinstance(step, Attack))
            events, _ = resolve(DODGE, state, UseAction((1,), action.name, (post,)), dice)
            assert len(events) > 1, action.name
