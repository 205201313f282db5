"""Points, charges and cooldowns, and sums that the creature's own scores settle."""

import pytest

from tests.importers.written import HIT, TOP, doubts, only
from tracker.importers import read_import
from tracker.model import action as a
from tracker.model.element import Modifier, Resource

STUN = "The target must succeed on a DC 12 Constitution saving throw or be stunned for 1 round."
FOCUS = "Focus. The stalker has 4 ki points, which come back after a short rest."


def written(action, trait=""):
    return f"{TOP}{trait}\nActions\nBeak. {HIT}\n{action}\n"


@pytest.mark.parametrize("action", [f"Jolt (2 Ki). {STUN}", f"Jolt. The stalker spends 2 ki points. {STUN}"])
def test_an_action_spends_the_points_that_a_trait_gives(action):
    result = read_import(written(action, FOCUS))
    [creature] = result.creatures
    jolt = creature.actions_by_name["Jolt"]
    assert (jolt.pool, jolt.cost, doubts(result)) == ("Ki", 2, [])
    assert Resource("Ki", "4", "rest") in creature.elements


def test_a_cost_of_points_that_it_lacks_is_reported():
    result = read_import(written(f"Jolt. The stalker expends 2 charges. {STUN}"))
    assert doubts(result) == ["Jolt: the tracker will not apply its cost of 2 Charges"]


def test_only_the_rider_of_an_attack_costs():
    actions = only(written(f"Kick. {HIT} It can spend 1 ki point to leap away.", FOCUS)).actions_by_name
    assert (actions["Kick"].pool, actions["After Kick"].pool) == ("", "Ki")


@pytest.mark.parametrize(
    ("action", "limits"),
    [
        (f"Jolt (5-6). {STUN}", (5, None, "")),
        (f"Jolt. {STUN} Recharges on a 5 or 6.", (5, None, "")),
        (f"Jolt (Once per encounter). {STUN}", (None, 1, "")),
        (f"Jolt (3 charges). {STUN}", (None, 3, "")),
        (f"Jolt (Recharge 3 Rounds). {STUN}", (None, 1, "3")),
        (f"Jolt (1/Minute). {STUN}", (None, 1, "10")),
        (f"Jolt. {STUN} It can't use this action again for 1d4 rounds.", (None, 1, "1d4")),
        (
            f"Jolt. {STUN} It can use this a number of times equal to its Strength modifier per day.",
            (None, 3, ""),
        ),
    ],
)
def test_limits(action, limits):
    result = read_import(written(action))
    jolt = result.creatures[0].actions_by_name["Jolt"]
    assert ((jolt.recharge, jolt.uses, jolt.cooldown), doubts(result)) == (limits, [])


def test_sums_of_its_own_figures():
    text = (
        "Jolt. The target must make a DC 8 + PB + CON Dexterity saving throw or take 2d6 + STR fire damage."
    )
    save = only(written(text)).actions_by_name["Jolt"].steps[0]
    assert (save.dc, save.damage) == (12, (a.DamagePart("2d6+3", "fire"),))


def test_a_sum_of_the_targets_figures_is_reported():
    text = "Jolt. One creature takes fire damage equal to 2d6 + its Strength modifier."
    assert "Strength modifier" in doubts(read_import(written(text)))[0]


def test_a_save_that_is_repeated_at_an_odd_moment_ends_the_effect_when_the_gm_says():
    again = "Whenever it hears a bell, it can repeat the saving throw, ending the effect on a success."
    save = only(written(f"Jolt. {STUN} {again}")).actions_by_name["After Jolt"].steps[0]
    assert save == a.Save("con", 12, success=(a.RemoveEffect("stunned", mine=True),))


def test_a_die_that_is_added_to_a_roll():
    text = "Cheer. When an ally makes an attack roll or a saving throw, the ally can add a d6 to its roll."
    steps = (step for action in only(written(text)).actions for step in action.steps)
    [effect] = [step for step in steps if isinstance(step, a.AddEffect)]
    assert effect.elements == (Modifier("bonus", ("attack", "save"), amount="1d6", once=True),)


@pytest.mark.parametrize(
    ("words", "half"),
    [("(DC 12 Con save for half)", True), ("on a failed DC 12 Constitution save", False)],
)
def test_damage_that_is_printed_before_its_save_hangs_on_it(words, half):
    attack = only(written(f"Sting. {HIT[:-1]} plus 7 (2d6) poison damage {words}.")).actions[1].steps[0]
    assert attack.damage == (a.DamagePart("1d8+3", "piercing"),)
    assert attack.hit == (a.Save("con", 12, (a.DamagePart("2d6", "poison"),), half),)
