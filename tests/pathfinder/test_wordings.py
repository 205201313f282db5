"""Tables, falls and other rarer wordings. They are invented, in the books' manner."""

from tests.pathfinder.test_importing import ability, actor, fight
from tests.pathfinder.test_rules import bears

SAVE = "@Check[will|dc:15]"


def with_(text, kind="action", traits=()):
    return fight(actor(ability("Wail", text, kind, traits)))


def test_a_table_is_rolled_and_one_row_runs():
    rows = "<p>1d2 Sort</p><p>1 7 cold damage</p><p>2 7 acid damage</p>"
    table = with_(f"<p>Roll 1d2 on this table.</p>{rows}").do("use wail on ana")
    assert ("7 cold" in table.log) != ("7 acid" in table.log)


def test_a_throw_ends_the_grip_and_deals_the_fall():
    table = with_("The mudlark throws the creature into the air, 8 feet high.").do("cond ana grabbed")
    assert "4 bludgeoning" in table.do("use wail on ana").log
    assert bears(table, "ana") == ["prone"]


def test_an_attack_without_a_roll_counts_for_the_penalty():
    table = with_(f"It must succeed at a {SAVE} save or be dazzled.", traits=["attack"]).do("use wail on ana")
    assert "-4" in table.do("attack ana").log
    assert bears(table.do("next"), "m1") == []


def test_a_visual_aura_spares_the_blind():
    text = f"10 feet. A creature that enters the aura must succeed at a {SAVE} save or be slowed 1."
    table = with_(text, "passive", ["aura", "visual"]).do("cond ana blinded").do("enter ana wail")
    assert "vs DC" not in table.log


def test_immunity_to_poison_leaves_the_other_damage():
    text = "It takes 3 poison damage and 5 cold damage with a @Check[fortitude|dc:15|basic] save."
    table = with_(text, traits=["poison"]).do("edit ana immune poison").do("use wail on ana failure")
    assert "5 cold" in table.log


def test_a_stage_runs_what_is_understood_and_may_end_the_affliction():
    text = f"<p>Saving Throw {SAVE}</p><p>Stage 1 Clumsy 1, and the DC to whistle is 9 (1 round)</p>"
    text += "<p>Stage 2 3 cold damage, and the affliction ends</p>"
    table = with_(text, "passive", ["poison"]).do("use wail on ana failure")
    assert "clumsy 1" in bears(table, "ana") and "Left to you" in table.log
    assert bears(table.do("use wail on ana failure"), "ana") == []


def test_slow_recovery_lowers_the_flat_check():
    text = "It takes a -3 status penalty to flat checks to recover from persistent damage"
    table = with_(f"{text} and saves against afflictions.", "passive").do("m1 -1d4 persistent fire")
    assert [term.value for term in table.do("next").test.terms] == [-3]
