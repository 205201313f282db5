"""What an imported ability does at each degree. The wordings are invented, in the books' manner."""

import pytest
from msgspec.structs import replace

from tests.pathfinder.test_importing import ANA, ability, actor, fight
from tests.pathfinder.test_rules import actions_left, bears
from tests.table import Table
from tracker.model.state import Recruit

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
        (
            graded("It is dazzled.", "As failure, but blinded if wet."),
            FUMBLE,
            ["dazzled"],
            "(if wet) may apply",
        ),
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


OR = f"The target must succeed at a {SAVE} save or "


@pytest.mark.parametrize(
    "text",
    [
        OR + "be slowed 1 whenever a bell rings.",
        OR
        + "take a -1 status penalty to Stealth checks, Deception checks, and Athletics checks against owls.",
        OR + "be immune to fire for 1 round.",
        "The mudlark gains a +2 circumstance bonus to AC, and is glad, all against one attack.",
        f"The mudlark hums a tune ({SAVE} save to resist).",
    ],
)
def test_a_clause_with_an_unread_word_does_not_run_and_says_so(text):
    table = after(text, FAILURE)
    assert (bears(table, "ana"), bears(table, "m1")) == ([], [])
    assert "Left to you" in table.log or text in table.log


def test_a_pronoun_after_the_target_is_not_the_creature():
    table = after(
        f"The mudlark pecks the target's nose. They must succeed at a {SAVE} save or be dazzled.", FAILURE
    )
    assert (bears(table, "ana"), bears(table, "m1")) == (["dazzled"], [])


def test_a_value_mounts_up_to_its_maximum():
    text = OR + "be clumsy 1. If it's already clumsy, the value increases by 1, to a maximum of clumsy 2."
    table = fight(actor(ability("Wail", text)))
    assert [bears(table.do("use wail on ana rolled 9"), "ana") for _ in range(3)] == [
        ["clumsy 1"],
        *[["clumsy 2"]] * 2,
    ]


def test_a_typed_penalty_runs_for_its_time():
    table = after(OR + "take a -2 status penalty to AC and Will saves for 1 round.", FAILURE)
    assert [table.defence("ana"), table.do("next", "next").defence("ana")] == [8, 10]


def test_it_heals_by_the_damage_that_it_deals():
    text = "The target takes @Damage[1d6[void]] damage and the mudlark regains an equal number of Hit Points."
    assert fight(actor(ability("Sip", text))).do("m1 -10", "use sip on ana rolled 4")["m1"].hp == 54


def test_an_ending_that_only_the_map_knows_is_shown():
    table = after(OR + "be slowed 1 until it leaves the mud.", FAILURE)
    assert (bears(table, "ana"), "until it leaves the mud" in table.log) == (["slowed 1"], True)


@pytest.mark.parametrize(("way", "total"), [("", 16), ("short", 14)])
def test_a_charge_has_its_bonus_unless_it_was_short(way, total):
    text = "The mudlark Strides and makes a beak Strike. As long as it moved at least 10 feet, it gains a"
    record = actor(ability("Rush", f"{text} +2 circumstance bonus to its attack roll."))
    assert fight(record).do(f"use rush on ana {way} rolled 5 1").test.total == total


def test_an_onset_is_offered_after_a_rest_and_the_stages_follow():
    text = "<p>Saving Throw @Check[fortitude|dc:15]</p><p>Onset 1 day</p><p>Stage 1 clumsy 1 (1 day)</p>"
    table = fight(actor(ability("Ague", f"{text}<p>Stage 2 clumsy 2 (1 day)</p>", "passive", ["disease"])))
    assert bears(table.do("use ague on ana rolled 9"), "ana") == ["Ague (onset)"]
    assert bears(table.do("rest long", "accept ana"), "ana") == ["Ague 1", "clumsy 1"]
    assert bears(table.do("rest long", "accept ana rolled 9"), "ana") == ["Ague 2", "clumsy 2"]


@pytest.mark.parametrize(("vision", "rolls"), [("Smoke Vision", 1), ("Darkvision", 2)])
def test_mist_costs_a_flat_check_both_ways(vision, rolls):
    text = "A puff lasts for 1 minute. This has the effects of mist."
    table = fight(actor(ability("Puff", text), ability(vision, "", "passive"))).do("use puff on ana")
    assert len(table.do("attack ana rolled 5 5 1").tests) == rolls
    assert len(table.do("m1 20 1 by ana rolled 10").tests) == 2


@pytest.mark.parametrize(("faces", "is_slowed"), [("5 1 9 1", True), ("1 9 1", False), ("5 1 2", False)])
def test_what_needs_two_hits(faces, is_slowed):
    text = "The mudlark makes two beak Strikes. If both hit, the target is slowed 1 for 1 round."
    table = fight(actor(ability("Drum", text))).do(f"use drum on ana rolled {faces}")
    assert (len(table.tests), "slowed 1" in bears(table, "ana")) == (2, is_slowed)


def test_a_condition_that_stays_until_the_cure_comes_back():
    text = (
        "<p>The unconscious condition from ague can't end until the ague is cured.</p>"
        "<p>Saving Throw @Check[fortitude|dc:15]</p><p>Stage 1 unconscious (1 day)</p>"
    )
    table = fight(actor(ability("Ague", text, "passive", ["disease"]))).do("use ague on ana rolled 9")
    assert "unconscious" in bears(table.do("ana -1"), "ana")
    assert "unconscious" not in bears(table.do("clear ana ague", "ana -1"), "ana")


def test_damage_by_the_number_of_actions_shares_one_use():
    text = (
        "<p>Frequency once per round</p><p>Effect Foes nearby attempt"
        f" a basic {SAVE} save. The damage depends on"
        " the number of actions.</p><p>1 1d4 slashing damage</p><p>3 1d4+9 slashing damage</p>"
    )
    table = fight(actor(ability("Mob", text))).do("use mob three on ana rolled 10 1")
    assert (table["ana"].hp, actions_left(table, "m1")) == (90, 0)
    table.refuses("use mob one on ana", "spent")


def test_a_repeated_save_grows_easier():
    text = (
        OR
        + "be paralyzed. It can attempt a new save at the end of each of its turns, and the DC cumulatively"
    )
    table = after(f"{text} decreases by 1 on each save.", FAILURE)
    assert [table.do("next", f"next rolled {face}").test.target for face in (10, 13)] == [14, 13]
    assert bears(table, "ana") == []


def test_later_sentences_give_a_hold_its_dc_and_its_damage():
    text = (
        OR + "be immobilized. The DC to Escape is 12. At the start of its turn, a creature still immobilized"
    )
    table = after(f"{text} takes @Damage[3[cold]] damage.", FAILURE).do("next")
    assert (table["ana"].hp, table.do("escape ana rolled 12").test.target, bears(table, "ana")) == (
        97,
        12,
        [],
    )


def test_a_stage_of_some_rounds_is_over_by_a_rest_or_the_next_fight():
    text = "<p>Saving Throw @Check[fortitude|dc:15]</p><p>Stage 1 clumsy 1 (5 rounds)</p>"
    table = fight(actor(ability("Ague", text, "passive"))).do("use ague on ana rolled 9")
    (ague, _) = table["ana"].effects
    assert table.do("next", "next").tests == []
    assert bears(table.do("rest short rolled 15"), "ana") == []
    carried = Recruit(replace(ANA.creature, elements=ague.elements), side="party")
    assert Table("pf2e", "start", recruits=[carried]).tests[-1].target == 15


def test_a_value_that_further_failures_raise_leaves_out_what_others_gave():
    text = OR + "be clumsy 1. Further failed saves increase the clumsy value by 1, to a maximum of clumsy 4."
    table = fight(actor(ability("Wail", text))).do("cond ana clumsy 2")
    assert [table.do("use wail on ana rolled 9").defence("ana") for _ in range(3)] == [8, 8, 7]


@pytest.mark.parametrize(("kind", "hp"), [("humanoid", 55), ("undead", 50), ("construct", 50)])
def test_vitality_heals_only_the_living(kind, hp):
    record = actor(ability("Balm", "The target regains 5 Hit Points.", traits=["healing", "vitality"]))
    record["system"]["traits"] = {"value": [kind]}
    assert fight(record).do("m1 -10", "use balm on m1")["m1"].hp == hp


def test_the_bodiless_cannot_be_grappled():
    record = actor()
    record["system"]["traits"] = {"value": ["incorporeal"]}
    assert fight(record).do("use grapple on m1 by ana").tests == []
