"""Saves and attacks as homebrewers word them."""

import pytest

from tests.importers.written import HIT, STALKER, TOP, only, provisos
from tracker.importers import read_import
from tracker.model import action as a


def steps(text):
    return only(f"{TOP}Actions\nTrick. {text}").actions[0].steps


def effects(listed):
    return [step.name for step in listed if isinstance(step, a.AddEffect)]


@pytest.mark.parametrize(
    "rider",
    [
        "The target creature must succeed on a DC +12 Dexterity saving throw or be knocked prone.",
        "The target must make a Dexterity saving throw (DC 12) or fall prone.",
        "Dex save DC 12 or prone.",
        "DC12 DEX or prone.",
        "In addition, the target needs to pass a DC 12 Dex save or be knocked prone as the mud gives way.",
        "A Large or smaller target that is hit must succeed on a DC 12 Dexterity save or be knocked prone.",
    ],
)
def test_a_save_after_a_hit(rider):
    [save] = [step for step in steps(f"{HIT} {rider}")[0].hit if isinstance(step, a.Save)]
    assert (save.save, save.dc, effects(save.failure)) == ("dex", 12, ["prone"])


@pytest.mark.parametrize(
    "text",
    [
        "15-foot cone, DC 13 Dex save, 4d6 fire damage, half on success.",
        "Each creature in a 15-foot cone takes 4d6 fire damage (DC 13 Dex save for half).",
        "15 ft cone, 4d6 fire (DC 13 Dex halves).",
    ],
)
def test_a_save_for_half_in_shorthand(text):
    save = steps(text)[0]
    assert (save.save, save.dc, save.half, save.damage) == ("dex", 13, True, (a.DamagePart("4d6", "fire"),))


@pytest.mark.parametrize(
    "save",
    [
        "Whoever bleeds from it must succeed on a DC 15 Constitution saving throw or be poisoned.",
        "It rolls Constitution against DC 15, and is poisoned.",
    ],
)
def test_what_hangs_on_a_save_that_is_not_understood_does_not_run(save):
    text = f"{HIT} {save} The target takes 16 (3d10) acid damage at the start of each of its turns."
    assert all(isinstance(step, a.Note) for step in steps(text)[0].hit)
    assert save in provisos(read_import(f"{TOP}Actions\nTrick. {text}"))[0]


def test_a_stun_that_lasts_for_a_grapple_comes_with_the_grapple():
    rider = (
        "If the target is Medium or smaller, it is grappled (escape DC 15) and must succeed on a DC 15"
        " Intelligence saving throw or be stunned until this grapple ends."
    )
    hit = steps(f"{HIT} {rider}")[0].hit
    [save] = [step for step in hit if isinstance(step, a.Save)]
    assert (effects(hit), effects(save.failure), save.failure[0].during) == (
        ["grappled"],
        ["stunned"],
        "grappled",
    )


@pytest.mark.parametrize(
    ("routine", "uses"),
    [
        ("It makes two weapon attacks, one of which can be with its dart.", [("Beak", 2)]),
        ("It makes three melee attacks, up to one of which can be a Beak.", [("Spur (Left)", 3)]),
        (
            "It makes one Spur (Left) attack and two Spur (Right) attacks.",
            [("Spur (Left)", 1), ("Spur (Right)", 2)],
        ),
    ],
)
def test_multiattacks(routine, uses):
    text = f"{STALKER}Spur (Left). {HIT}\nSpur (Right). {HIT}\nDart. {HIT}\nMulti-attack. {routine}"
    assert [(use.action, use.times) for use in only(text).actions_by_name["Multiattack"].steps] == uses


def test_a_legendary_action_does_not_take_the_short_name_of_an_action():
    text = f"{TOP}Actions\nBite (Wolf Form Only). {HIT}\nLegendary Actions\nBite. It makes one bite attack."
    assert list(only(text).actions_by_name) == ["Bite (Wolf Form Only)", "Legendary Bite"]
