"""House styles give what a book's wording gives."""

import pytest
from msgspec.structs import replace

from tests.importers.written import HIT, SCORES
from tracker.importers.statblock import Passage, StatBlock, read_stat_block
from tracker.model import action as a

FROST = "Each creature must make a DC 13 Constitution saving throw"
HALVED = f"{FROST}, taking 2d6 cold damage on a failed save, or half as much on a success."


def reading(*actions, traits=()):
    passages = tuple(Passage(*action) for action in actions)
    block = StatBlock("Mother Sedge", ac=13, hp=30, scores=SCORES, actions=passages)
    return read_stat_block(replace(block, traits=tuple(Passage(*trait) for trait in traits)))


def action(text):
    read = reading(("Spur", text))
    assert read.doubts == ()
    return read.creature.actions[0]


@pytest.mark.parametrize(
    ("homespun", "printed"),
    [
        ("+5 to hit, 5ft. reach, Hit: (1d8 + 3 piercing) damage.", HIT),
        ("Melee Weapon Atack. 5 ft. +5 to hit. 1d8+3 damage (piercing)", HIT),
        (HIT.replace("piercing", "piercng"), HIT),
        (HIT.replace("piercing", "of piercing"), HIT),
        (HALVED.replace("a success", "a succesful one"), HALVED),
        (f"{FROST} and suffer 2d6 cold damage on a fail, or half as much on a success.", HALVED),
        (f"{FROST}: on a fail, they suffer 2d6 cold damage, otherwise half as much damage.", HALVED),
        (
            "13 CON save or be frightened of the hag for one turn.",
            "It must succeed on a DC 13 Constitution saving throw or be frightened for 1 round.",
        ),
        (
            f"{HIT} On a failed DC 12 Wisdom saving throw, the target is"
            " stunned until the end of her next turn.",
            f"{HIT} It must succeed on a DC 12 Wisdom saving throw or be stunned"
            " until the end of the hag's next turn.",
        ),
        (
            f"{HIT} Sedge regains hit points equal to half the damage dealt.",
            f"{HIT} The hag regains hit points equal to half the damage dealt.",
        ),
        ("Heal 2d4 + 2.", "The hag regains 7 (2d4 + 2) hit points."),
    ],
)
def test_the_same_steps_as_in_a_book(homespun, printed):
    assert action(homespun).steps == action(printed).steps
    assert not isinstance(action(printed).steps[0], a.Note)


@pytest.mark.parametrize(
    "text",
    [
        f"{HIT} If the target is soaked, it takes an extra 2d4 cold damage.",
        f"{HIT} If the target is soaked, the spur deals an additional 2d4 cold damage.",
        f"{HIT[:-1]}, plus 2d4 cold damage if the target is soaked.",
    ],
)
def test_a_proviso_that_only_the_gm_can_judge_is_a_way_of_its_own(text):
    spur = action(text)
    [way] = spur.alternatives
    assert [part.dice for part in spur.steps[0].damage] == ["1d8+3"]
    assert (way.name, [part.dice for part in way.steps[0].damage]) == ("if soaked", ["1d8+3", "2d4"])


def test_a_second_save_does_not_hang_on_the_first():
    saves = (
        action(
            f"{HIT} The target must succeed on a DC 12 Strength saving throw or be knocked prone."
            " Additionally, the target must succeed on a DC 14 Constitution saving throw or be poisoned."
        )
        .steps[0]
        .hit
    )
    assert [(save.dc, save.failure[0].name) for save in saves] == [(12, "prone"), (14, "poisoned")]


def test_damage_at_the_start_of_the_next_turn_comes_once():
    [effect] = action(f"{FROST} or take 1d8 cold damage at the start of its next turn.").steps[0].failure
    [trigger] = effect.elements
    assert (trigger.on, trigger.steps) == (
        ("turn_start",),
        (a.Damage((a.DamagePart("1d8", "cold"),)), a.RemoveEffect()),
    )


def test_a_save_that_halves_only_a_part_does_not_halve_it_all():
    read = reading(
        (
            "Spur",
            f"{FROST}. Failure: 2d6 cold damage plus 2d8 piercing damage. Success: half piercing, no cold.",
        )
    )
    assert not read.creature.actions[0].steps[0].half
    assert "half damage" in read.doubts[0]


def test_a_bonus_to_its_own_armor_class():
    [effect] = action("The hag gains a +2 bonus to AC until the start of its next turn.").steps
    assert (effect.to, effect.elements[0].amount, effect.duration.until) == ("self", "2", "start")


def test_an_escape_from_being_restrained():
    [effect] = action(f"{HIT} The target is restrained in reeds (escape DC 12).").steps[0].hit
    assert (effect.name, effect.escape) == ("restrained", 12)


@pytest.mark.parametrize(
    "text",
    [
        "Mother Sedge makes two attacks using Reed Lash, Spur, or a combination of them.",
        "The hag makes two Reed Lassh attacks.",
    ],
)
def test_a_routine_in_other_words(text):
    routine = reading(("Multiattack", text), ("Reed Lash", HIT), ("Spur", HIT)).creature.actions[0]
    assert routine.steps == (a.Use("Reed Lash", 2),)


def test_a_trait_that_hinders_others_does_not_hinder_its_bearer():
    read = reading(("Spur", HIT), traits=[("Reek", "Creatures near it have disadvantage on saving throws.")])
    assert read.creature.traits[0].elements == ()


@pytest.mark.parametrize(
    ("trait", "kind", "step"),
    [
        (("Wind (1/Day)", "As a bonus action, the hag can regain 20 hit points."), "bonus", a.Heal),
        (("Frost (Recharge 5-6)", HALVED), "action", a.Save),
        (("Undertow", f"{FROST} or be pulled 5 feet toward the hag."), "trait", a.Save),
        (
            ("Echo", "A creature that listens knows it for false with a successful DC 10 Wisdom check."),
            "trait",
            a.Check,
        ),
    ],
)
def test_a_trait_that_rolls_can_be_used(trait, kind, step):
    read = reading(("Spur", HIT), traits=[trait])
    [used] = [own for own in read.creature.actions if own.name != "Spur"]
    assert (used.kind, type(used.steps[0]), read.doubts + read.trait_doubts) == (kind, step, ())
