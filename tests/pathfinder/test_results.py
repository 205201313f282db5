"""What an imported ability does at each degree. The wordings are invented, in the books' manner."""

import pytest

from tests.pathfinder.test_importing import ability, actor, fight
from tests.pathfinder.test_rules import bears

SAVE = "@Check[will|dc:15]"
FUMBLE, FAILURE, CRITICAL = 2, 10, 20


def after(text, face, *more):
    return fight(actor(ability("Wail", text))).do(f"use wail on ana rolled {face} {' '.join(more)}")


def graded(failure, fumble):
    return f"<p>It attempts a {SAVE} save.</p><p>Failure {failure}</p><p>Critical Failure {fumble}</p>"


@pytest.mark.parametrize(
    ("text", "face", "effects", "said"),
    [
        (graded("It is clumsy 1 for 1 round.", "As failure, but clumsy 3."), FUMBLE, ["clumsy 3"], "1 round"),
        (graded("It is dazzled for 1 round.", "As failure, but for 1 hour."), FUMBLE, ["dazzled"], "1 hour"),
        (
            graded("It is slowed 1. If wet, it sinks.", "As failure, but slowed 2."),
            FUMBLE,
            ["slowed 2"],
            "sinks",
        ),
        (graded("It is dazzled.", "As failure, but it can't sing."), FUMBLE, ["dazzled"], "can't sing"),
        (graded("It is dazzled.", "As failure, but blinded if wet."), FUMBLE, [], "blinded if wet"),
        (f"A foe becomes sickened 1 unless it succeeds at a {SAVE} save.", FAILURE, ["sickened 1"], ""),
        (
            f"It must succeed at a {SAVE} save or be pushed 5 feet and knocked prone.",
            FAILURE,
            ["prone"],
            "5 feet",
        ),
        (
            f"It must succeed at a {SAVE} save or be slowed 1 for 1 round; "
            "on a critical failure, it lasts 1 hour.",
            FUMBLE,
            ["slowed 1"],
            "1 hour",
        ),
        (
            f"It attempts a {SAVE} save. If it fails, it's prone, and if it critically fails, it's blinded.",
            FUMBLE,
            ["blinded"],
            "",
        ),
        (
            f"It attempts a {SAVE} save, after which it is temporarily immune for 1 minute.",
            CRITICAL,
            ["immune to Wail"],
            "",
        ),
    ],
)
def test_conditions_and_durations_by_degree(text, face, effects, said):
    table = after(text, face)
    assert bears(table, "ana") == effects
    assert said in table.log


def test_a_critical_failure_doubles_damage_that_the_failure_names():
    assert (
        after(graded("It takes 1d6 sonic damage.", "As failure, but double damage."), FUMBLE, "4")["ana"].hp
        == 92
    )


def test_a_save_that_comes_later_is_not_rolled_at_once_and_is_pointed_to():
    text = f"The target glows for 1 minute. After that time, it must succeed at a {SAVE} save or be fatigued."
    table = fight(actor(ability("Wail", text))).do("use wail on ana")
    assert "use Wail 2" in table.log and "Will save:" not in table.log


def test_an_aura_tells_what_it_leaves_to_the_gm():
    text = f"10 feet. A creature that moves into the aura must succeed at a {SAVE} save or be dazzled."
    text += " Moths take a -2 penalty."
    table = fight(actor(ability("Glow", text, "passive"))).do(f"enter ana glow rolled {FAILURE}")
    assert "dazzled" in bears(table, "ana") and "Moths" in table.log


def test_a_creatures_own_roll_is_its_own():
    text = f"<p>The mudlark must attempt a {SAVE} save.</p><p>Failure The mudlark is dazzled.</p>"
    assert bears(after(text, 5), "m1") == ["dazzled"]
    table = after("The mudlark takes @Damage[1d6[mental]] damage.", 4)
    assert (table["m1"].hp, table["ana"].hp) == (56, 100)
    assert after("A foe that hears the mudlark takes @Damage[1d6[mental]] damage.", 4)["ana"].hp == 96
    assert after("A foe next to the mudlark takes @Damage[1d6[mental]] damage.", 4)["ana"].hp == 96


def test_no_sentence_after_the_roll_is_lost():
    text = f"The target must succeed at a {SAVE} save or be dazzled. The mudlark is then bare of mud."
    assert "bare of mud" in after(text, FAILURE).log


def test_damage_whose_save_is_named_later_is_not_dealt_without_it():
    text = f"<p>It deals 2d6 damage (DC 15 basic save as below).</p><p>Red 2d6 fire damage (basic {SAVE})</p>"
    table = fight(actor(ability("Wail", text))).do("use wail on ana")
    assert table["ana"].hp == 100 and "use Wail 2" in table.log


def test_a_vulnerability_hurts_its_owner():
    flaw = ability(
        "Salt Vulnerability", "When it is salted, the fiend takes @Damage[1d6[mental]] damage.", "passive"
    )
    assert fight(actor(flaw)).do("use salt vulnerability rolled 4")["m1"].hp == 56


def test_an_aura_that_only_follows_an_action_waits_for_the_gm():
    text = (
        f"10 feet. After the mudlark breathes, gas stays. A foe that enters the aura attempts a {SAVE} save."
    )
    assert "Gas may apply" in fight(actor(ability("Gas", text, "passive"))).do("enter ana gas").log
