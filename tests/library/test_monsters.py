import msgspec
import pytest

from tracker.dice import RandomDice, parse
from tracker.formats.rule_sets import load_rules
from tracker.library.catalogue import bundled_catalogue
from tracker.library.step_rewriting import every_step
from tracker.model import events as e
from tracker.model.action import Attack, Note, RemoveEffect, Save, Use
from tracker.model.commands import Add, Mods, NextTurn, Start, UseAction
from tracker.model.creature import Creature
from tracker.model.element import Modifier
from tracker.model.state import Recruit, State
from tracker.rules.resolve import resolve
from tracker.rules.validation import check_creature

LIBRARIES = {"srd-5.1": 322, "srd-5.2": 330}
# It is always hit and fails every save, so that each action goes down its longest branch.
POST = Creature("Post", 0, 5_000, saves=dict.fromkeys(("str", "dex", "con", "int", "wis", "cha"), -30))


def monsters(library):
    return [card.creature() for card in bundled_catalogue(library).values()]


def monster(library, name):
    return bundled_catalogue(library)[name].creature()


@pytest.mark.parametrize("library", LIBRARIES)
def test_every_monster_is_whole_and_fits_its_rules(library):
    rules, found = load_rules(library), monsters(library)
    assert [each.name for each in found] == sorted(each.name for each in found)
    assert len(found) == LIBRARIES[library]
    for each in found:
        check_creature(rules, each)
        dice = parse(each.hit_dice)
        assert each.hp == max(1, dice.pools[0].count * (dice.pools[0].sides + 1) // 2 + dice.flat), each.name
        assert (each.source, each.text, len(each.attributes)) == (library, "", 6), each.name
        assert all(trait.text for trait in each.traits), each.name
        assert all(action.steps for action in each.actions), each.name


@pytest.mark.parametrize("library", LIBRARIES)
def test_every_action_of_every_monster_can_be_used_in_every_way(library):
    rules, dice = load_rules(library), RandomDice(1)
    for creature in monsters(library):
        state = State()
        recruits = (Recruit(creature, initiative=20), Recruit(POST, side="party", initiative=1))
        for command in (Add(recruits), Start()):
            _, state = resolve(rules, state, command, dice)
        for action in creature.actions:
            for options in ((), *((way.name,) for way in action.alternatives)):
                command = UseAction((1,), action.name, (2,), Mods(options=options, form=POST))
                events, after = resolve(rules, state, command, dice)
                what = (creature.name, action.name, options)
                # To end what nobody has, or to reach nobody, is no result.
                idle = all(step.when or type(step) is RemoveEffect for step in action.steps_for(*options))
                assert len(events) > 1 or action.level is not None or idle, what
                if any(
                    isinstance(step, Attack | Save) and not step.when for step in action.steps_for(*options)
                ):
                    assert any(isinstance(each, e.Tested) for each in events), what
                # Whatever it left on the target must get through a round too.
                for _ in range(2):
                    _, after = resolve(rules, after, NextTurn(), dice)


def test_figures_that_the_packages_have_wrong():
    assert monster("srd-5.1", "kraken").actions_by_name["Bite"].steps[0].bonus == 17
    assert monster("srd-5.1", "basilisk").defence == 15
    assert monster("srd-5.1", "azer").defence == 17
    assert monster("srd-5.1", "lich").actions_by_name["Disrupt Life"].steps[0].half
    assert monster("srd-5.2", "behir").actions_by_name["Lightning Breath"].steps[0].damage[0].dice == "12d10"
    assert monster("srd-5.2", "aboleth").initiative == 7


@pytest.mark.parametrize("library", LIBRARIES)
def test_traits_that_change_rolls(library):
    def standing(name):
        return [
            part for trait in monster(library, name).traits if not trait.optional for part in trait.elements
        ]

    assert Modifier("advantage", ("save",), when="magical") in standing("imp")
    assert Modifier("fortitude", only=("con",), amount="5", unless=("radiant", "critical")) in standing(
        "zombie"
    )
    assert [(each.kind, each.unless) for each in standing("troll") if isinstance(each, Modifier)] == [
        ("regenerate", ("acid", "fire")),
        ("undying", ()),
    ]
    assert monster(library, "adult red dragon").legendary_resistance == 3
    (pack,) = (each for each in monster(library, "wolf").traits if each.name == "Pack Tactics")
    assert (pack.optional, pack.elements) == (True, (Modifier("advantage", ("attack",)),))


def test_a_dragons_multiattack_leaves_its_presence_to_the_gm():
    steps = monster("srd-5.1", "adult red dragon").actions_by_name["Multiattack"].steps
    assert steps == (Use("Bite"), Use("Claw", 2), Note("Before these, it may use Frightful Presence"))


@pytest.mark.parametrize("library", LIBRARIES)
def test_notes_are_one_line_with_their_figures_filled_in(library):
    for each in monsters(library):
        actions = [action for action in each.actions if action.name != "Spellcasting"]
        notes = [step.text for action in actions for step in every_step(action) if isinstance(step, Note)]
        assert all(0 < len(note) <= 160 and "{" not in note for note in notes), each.name
        assert b"saving throw" not in msgspec.json.encode(each).lower(), each.name
