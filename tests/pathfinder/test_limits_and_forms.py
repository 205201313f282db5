"""Strikes of other forms, double limits, and what ends or spares a condition. The wordings are invented."""

import pytest

from tests.pathfinder.test_importing import ability, actor, fight, imported
from tests.pathfinder.test_rules import bears
from tests.pathfinder.test_wordings import SAVE, with_
from tests.table import Table
from tracker.model.creature import Creature
from tracker.model.state import Recruit


def granting(name, *rules):
    item = ability(name, f"The one it bites must succeed at a {SAVE} save or be dazzled.", "passive")
    item["system"]["rules"] = list(rules)
    return item


def strike(label, *predicate):
    base = {"dice": 2, "die": "d6", "modifier": 3, "damageType": "slashing"}
    return {"key": "Strike", "label": label, "attackModifier": 4, "damage": {"base": base}} | {
        "predicate": list(predicate)
    }


def test_a_strike_that_is_a_rule_element_has_its_figures_and_its_rider():
    note = {"key": "Note", "selector": "tusk-damage", "title": "{item|name}"}
    rules = strike("X.Attack.RearHoof", "shape:mule"), strike("X.Attack.Tusk", {"not": "shape:mule"}), note
    table = fight(actor(granting("Glitter", *rules)))
    assert [action.name for action in table["m1"].creature.actions][:3] == [
        "Beak",
        "Tusk",
        "Rear Hoof (mule)",
    ]
    table.do("attack ana with tusk rolled 6 2 5 9")
    assert (table["ana"].hp, bears(table, "ana")) == (90, ["dazzled"])


def test_a_recharge_neither_lifts_a_daily_limit_nor_is_lifted_by_it():
    text = "<p>Frequency twice per day</p><p>Effect The target takes 3 cold damage.</p>"
    table = with_(text + "<p>It can't Wail again for 1 round.</p>").do("use wail on ana")
    table.refuses("use wail on ana", "recharged")
    table.do("next", "next", "use wail on ana", "next", "next").refuses("use wail on ana", "Wail uses")


def test_already_slowed_by_either_of_two_abilities():
    blink = ability("Blink", f"It must succeed at a {SAVE} save or be slowed 1.")
    worse = (
        "If the target is already slowed by Blink or this ability, a failed save causes it to be paralyzed."
    )
    stare = ability("Stare", f"It must succeed at a {SAVE} save or be slowed 1. {worse}")
    table = fight(actor(blink, stare)).do("use blink on ana failure", "use stare on ana failure")
    assert "paralyzed" in bears(table, "ana")


def test_a_cloud_that_forms_around_a_creature_is_not_entered():
    text = "The fog lasts for 1 minute. This has the effects of mist. "
    table = with_(text + "A creature that enters the fog or starts its turn there takes 4 cold damage.")
    assert table.do("use wail on ana")["ana"].hp == 100 and "in mist" in bears(table, "ana")
    assert table.do("next")["ana"].hp == 96


HELD_FAST = f"It must succeed at a {SAVE} save or be immobilized (Escape DC 12)."


def test_persistent_damage_while_held_ends_with_the_escape():
    table = with_(f"{HELD_FAST} While it is immobilized, it takes 2 persistent acid damage.")
    assert "persistent acid" in bears(table.do("use wail on ana failure"), "ana")
    assert bears(table.do("next", "escape ana success"), "ana") == []


def test_a_hold_ends_when_it_melts():
    table = with_(f"{HELD_FAST} The wax melts after 1 round.").do("use wail on ana failure", "next")
    assert bears(table, "ana") == ["immobilized"]
    assert bears(table.do("next"), "ana") == []


@pytest.mark.parametrize(("immunity", "left"), [("fear", []), ("sleep", ["frightened 1"])])
def test_a_condition_with_traits_of_its_own_spares_the_immune(immunity, left):
    text = (
        "It takes 4 cold damage with a @Check[will|dc:15|basic] save. A creature that fails is frightened 1."
    )
    table = with_(f"{text} This added effect has the fear trait.").do(f"edit ana immune {immunity}")
    assert (table.do("use wail on ana failure")["ana"].hp, bears(table, "ana")) == (96, left)


def test_an_aura_that_works_each_round_on_the_living():
    text = f"20 feet. A living creature in this area must succeed at a {SAVE} save each round or be dazzled."
    assert "vs DC 15" in with_(text, "passive", ["aura"]).do("enter ana wail", "next").log


@pytest.mark.parametrize(("size", "is_taken"), [("medium", True), ("large", False)])
def test_engulfing_takes_the_helpless_and_spares_the_larger(size, is_taken):
    record = actor(ability("Engulf", "@Check[reflex|dc:2], 3 acid damage"))
    record["system"]["traits"] = {"size": {"value": "med"}}
    recruits = [Recruit(imported(record).creatures[0]), Recruit(Creature("Ox", 10, 50, size=size))]
    table = Table("pf2e", "cond o1 paralyzed", "use engulf by m1 on o1", recruits=recruits)
    assert ("engulfed" in bears(table, "o1")) == is_taken


def test_a_trigger_on_a_tradition_hears_abilities_too():
    flash = "<p>Trigger It uses a primal ability or casts a spell</p>"
    flash += f"<p>Effect Each creature must attempt a {SAVE}"
    items = ability("Flash", flash + " save or be dazzled.</p>", "free", ["primal"])
    table = fight(actor(items, ability("Wail", "The target takes 3 cold damage.", traits=["primal"])))
    assert "use Flash" in table.do("use wail on ana").log
    assert "use Flash" not in table.do("use flash on ana").log


@pytest.mark.parametrize(("face", "left"), [(6, []), (7, ["dazzled"])])
def test_a_save_aimed_at_a_blurred_creature_needs_the_flat_check(face, left):
    text = "Creatures targeting the mudlark must succeed at a DC 7 flat check to do so,"
    text += " as if the mudlark were hidden."
    wail = ability("Wail", f"The target must succeed at a {SAVE} save or be dazzled.")
    mudlark = Recruit(imported(actor(ability("Shimmer", text, "passive"), wail)).creatures[0])
    table = Table("pf2e", f"use wail by m1 on m2 rolled {face} 1", recruits=[mudlark, mudlark])
    assert bears(table, "m2") == left
