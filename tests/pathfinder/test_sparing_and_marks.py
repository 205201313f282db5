"""Whom an ability spares, and what it must remember. The wordings are invented, in the books' manner."""

import pytest

from tests.pathfinder.test_importing import ability, actor, fight, imported
from tests.pathfinder.test_results import SAVE, graded
from tests.pathfinder.test_rules import actions_left, bears, duel
from tests.pathfinder.test_wordings import with_


def staged(*stages, opening="", traits=("poison",)):
    rows = "".join(f"<p>Stage {at} {text}</p>" for at, text in enumerate(stages, 1))
    return with_(f"<p>{opening}</p><p>Saving Throw {SAVE}</p>{rows}", "passive", traits)


def test_damage_by_degree_is_one_roll_for_all():
    table = with_(f"Each creature must succeed at a {SAVE} save or take 9d12 cold damage.")
    table.do("add Bo pc ac 10 hp 200", "use wail on ana,bo failure")
    assert 100 - table["ana"].hp == 200 - table["bo"].hp > 0


@pytest.mark.parametrize(("more", "effects"), [("", []), (" and 2 slashing damage", ["prone"])])
def test_immunity_to_its_own_type_spares_its_conditions(more, effects):
    text = f"It takes 5 cold damage{more} (@Check[reflex|dc:15|basic] save). If it fails, it is prone."
    table = with_(text, traits=["cold"]).do("edit ana immune cold", "use wail on ana failure")
    assert bears(table, "ana") == effects


def test_a_last_stage_without_an_interval_is_not_repeated():
    table = staged("clumsy 1 (1 round)", "7 poison damage").do("use wail on ana rolled 1")
    assert table.do("next", "next")["ana"].hp == 93
    assert "vs DC" not in table.log


def test_a_rule_of_a_stage_leaves_the_affliction_in_place():
    table = staged("can't use reactions (1 round)", "7 poison damage (1 round)").do("use wail on ana failure")
    assert table.do("next", "next rolled 10")["ana"].hp == 93


def test_a_rule_of_an_aura_ends_on_leaving_it():
    text = f"10 feet. A creature that enters the aura must succeed at a {SAVE} save or take"
    text += " a -1 status penalty to AC while it remains in the aura."
    table = with_(text, "passive", ["aura"]).do("enter ana wail rolled 10")
    assert (table.defence("ana"), table.do("leave ana wail").defence("ana")) == (9, 10)


def test_a_further_rule_on_a_critical_failure_keeps_the_conditions():
    text = graded("It is dazzled for 1 hour.", "As failure, but it can't use reactions.")
    assert "dazzled" in bears(with_(text).do("use wail on ana rolled 1"), "ana")


def test_a_later_saves_results_stay_with_that_save():
    text = f"The target must succeed at a {SAVE} save or be petrified. Each dawn, the victim can attempt a "
    text += f"{SAVE} save. On a success, it becomes flesh again, but is slowed 1 for 1 hour."
    assert bears(with_(text).do("use wail on ana rolled 16"), "ana") == []


@pytest.mark.parametrize(
    ("by", "is_stone"), [("use cold stare on ana failure", True), ("cond ana slowed 1", False)]
)
def test_already_slowed_by_another_ability(by, is_stone):
    slows = f"It must succeed at a {SAVE} save or be slowed 1."
    glare = f"{slows} If it was already slowed by its stare, a failed save causes it to be petrified."
    table = fight(actor(ability("Cold Stare", slows), ability("Glare", glare)))
    assert ("petrified" in bears(table.do(by, "use glare on ana failure"), "ana")) == is_stone


def test_full_hit_points_end_bleeding():
    table = duel().do("b1 -9", "b1 -1d4 persistent bleed", "b1 +8")
    assert bears(table, "b1") == ["persistent bleed"]
    assert bears(table.do("b1 +1"), "b1") == []


def test_bleeding_that_healing_does_not_end():
    text = "The target takes 1d4 persistent bleed damage. The DC to stanch the bleeding with Administer First"
    table = with_(f"{text} Aid is 22, and healing it fully doesn't end the bleeding.").do("use wail on ana")
    assert "persistent bleed" in bears(table.do("ana -5", "ana +5"), "ana")


@pytest.mark.parametrize("command", ["m1 30 5 by ana", "use demoralize on m1 by ana"])
def test_as_if_hidden_takes_one_flat_check(command):
    text = "Creatures targeting the mudlark must succeed at a DC 11 flat check to do so, as if the mudlark"
    table = with_(f"{text} were hidden.", "passive").do("cond ana dazzled", f"{command} rolled 10")
    assert [(test.total, test.success) for test in table.tests] == [(10, False)]


@pytest.mark.parametrize(("faces", "effects"), [("1", []), ("5 10", ["prone"])])
def test_a_strike_that_deals_no_damage(faces, effects):
    text = f"This attack deals no damage, but on a hit, the target must succeed at a {SAVE} save or be prone."
    table = with_(text, "passive").do(f"use wail on ana rolled {faces}")
    assert (table["ana"].hp, bears(table, "ana")) == (100, effects)


def test_a_critical_hit_doubles_the_damage_of_a_riders_table():
    text = (
        "<p>When the mudlark hits with a beak Strike, roll 1d2. The beak deals an additional 7 damage of the"
    )
    text += " appropriate type.</p><p>1d2 Sort</p><p>1 7 cold damage</p><p>2 7 acid damage</p>"
    table = with_(text, "passive").do("attack ana rolled 15 1 1 1")
    assert table["ana"].hp == 100 - 2 * 3 - 1 - 2 * 7


def test_words_that_lean_on_another_ability_are_not_taken_for_story():
    text = f"Each creature must succeed at a {SAVE} save or be immobilized, as tar pit."
    found = imported(actor(ability("Tar Pit", "It is sticky."), ability("Spray", text)))
    assert any("as tar pit" in note.text for note in found.notes)


def as_its_turn_starts(result):
    text = (
        f"10 feet. A creature that starts its turn in the aura must succeed at a {SAVE} save or be {result}."
    )
    return with_(text, "passive", ["aura"]).do("enter ana wail")


@pytest.mark.parametrize(
    ("result", "left", "effects"),
    [("stunned 1", 2, []), ("stunned 4", 0, ["stunned 1"]), ("slowed 2 for 1 round", 1, ["slowed 2"])],
)
def test_actions_are_lost_in_the_turn_that_is_starting(result, left, effects):
    table = as_its_turn_starts(result).do("next rolled 10")
    assert (actions_left(table, "ana"), bears(table, "ana")[1:]) == (left, effects)


def test_a_round_of_being_slowed_costs_one_turn_and_does_not_add_up():
    table = as_its_turn_starts("slowed 1 for 1 round").do("next rolled 10", "next", "next rolled 16")
    assert actions_left(table, "ana") == 3
    assert actions_left(table.do("next", "cond ana slowed 1", "next rolled 10"), "ana") == 2


def test_a_reaction_to_a_turns_start_slows_that_turn():
    text = f"<p>Trigger A creature in sight starts its turn</p><p>Effect It must succeed at a {SAVE} save"
    table = with_(f"{text} or be slowed 1 for 1 minute.</p>", "reaction").do("next", "accept m1 rolled 10")
    assert actions_left(table, "ana") == 2


def test_all_around_vision_is_never_flanked():
    table = fight(actor(ability("All-Around Vision", "", "passive"))).do("m1 16 5 by ana flanked")
    assert not table.test.success
