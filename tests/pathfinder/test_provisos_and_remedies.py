"""Terms, endings and named spells in imported abilities. The wordings are invented, in the books' manner."""

import pytest

from tests.pathfinder.test_importing import ability, actor, fight
from tests.pathfinder.test_results import SAVE
from tests.pathfinder.test_rules import bears
from tests.pathfinder.test_sparing_and_marks import staged
from tests.pathfinder.test_wordings import with_
from tracker.importers.pathfinder.named_spells import SPELLS, spell_steps


def failed(result, *commands, traits=()):
    table = with_(f"The target must succeed at a {SAVE} save or {result}", traits=traits)
    table.do("use wail on ana rolled 10")
    assert "Left to you" not in table.log
    return table.do(*commands)


def test_terms_that_only_the_table_knows_are_offered():
    table = with_("The target takes 3 cold damage. If the target is wet, it is slowed 1.").do(
        "use wail on ana"
    )
    assert (bears(table, "ana"), bears(table.do("accept ana"), "ana")) == ([], ["slowed 1"])


def test_a_choice_of_conditions_is_offered():
    table = failed("become either clumsy 1 or dazzled (the mudlark's choice).")
    assert bears(table, "ana") == []
    assert table.log.count("may apply") == 2


def test_a_rule_of_conduct_lasts_as_long_as_its_condition():
    table = failed("be frightened 1 and can't Aid.")
    assert bears(table, "ana") == ["frightened 1", "can't Aid"]
    assert bears(table.do("next", "next"), "ana") == []


@pytest.mark.parametrize("name", SPELLS.removeprefix("(?-i:").removesuffix(")").split("|"))
def test_each_named_spell_can_be_read(name):
    assert spell_steps(name, 15, "Wail")


@pytest.mark.parametrize(("face", "effects"), [(20, []), (16, ["stunned 1"]), (10, ["controlled"])])
def test_a_named_spell_has_its_results(face, effects):
    table = with_(f"The target is affected by a {SAVE} Dominate spell.").do(f"use wail on ana rolled {face}")
    assert bears(table, "ana") == effects


def test_a_check_removes_what_is_lodged():
    table = failed("be clumsy 1. Removing the burr requires a successful DC 12 Medicine check.")
    assert bears(table.do("escape ana rolled 11"), "ana") == ["clumsy 1"]
    assert bears(table.do("escape ana rolled 12"), "ana") == []


def test_enough_damage_of_a_type_frees():
    frees = "An ally can free it by dealing a total of 9 fire damage."
    table = failed(f"be immobilized (Escape DC 30). {frees}", "ana -5 fire")
    assert "immobilized" in bears(table, "ana")
    assert bears(table.do("ana -4 fire"), "ana") == []


def test_persistent_damage_ends_with_its_source():
    table = failed("take 1d4 persistent acid damage. The persistent damage ends if the mudlark dies.")
    assert bears(table.do("m1 -60"), "ana") == []


def test_resistances_are_lowered():
    table = failed("it reduces all its resistances by 2.", "edit ana resist fire 5", "ana -9 fire")
    assert table["ana"].hp == 94


def test_fear_does_not_fade_in_the_aura():
    text = "10 feet. A creature can't reduce its frightened value below 1 while it is in the aura."
    table = with_(text, "passive", ["aura"]).do("enter ana wail", "cond ana frightened 2", *["next"] * 4)
    assert "frightened 1" in bears(table, "ana")


def test_a_veil_hides_its_members_only_from_those_outside():
    text = "10 feet. Creatures inside the murk are concealed to those outside it."
    table = with_(text, "passive", ["aura"])
    assert "flat check" in table.do("m1 30 5 by ana").log
    assert "flat check" not in table.do("enter ana wail", "m1 30 5 by ana").log


def test_a_riders_dc_is_higher_after_a_critical_hit():
    text = f"A creature hit by the mudlark's beak must attempt a {SAVE} save (DC 19 Will if the attack was a"
    table = fight(actor(ability("Venom", f"{text} critical hit). If it fails, it is dazzled.", "passive")))
    assert "vs DC 19" in table.do("attack ana rolled 15").log
    assert "vs DC 15" in table.do("attack ana rolled 6").log


def test_a_diseases_damage_does_not_heal():
    opening = "A victim can't heal damage it takes from wail until it is cured."
    table = staged("6 acid damage (1 day)", opening=opening, traits=["disease"]).do("use wail on ana failure")
    assert table.do("ana +20")["ana"].hp == 94


def test_an_affliction_is_otherwise_for_some():
    opening = (
        "To humanoid creatures, this is a curse instead and deals spirit damage instead of poison damage"
    )
    assert (
        "4 spirit" in staged("4 poison damage (1 round)", opening=opening).do("use wail on ana failure").log
    )


def test_one_dose_must_be_refilled():
    table = staged("4 poison damage (1 round)", opening="It has one dose of this.").do("use wail on ana")
    table.refuses("use wail on ana")
    table.do("use refill wail", "use wail on ana")


def test_a_maneuver_apart_from_the_penalty_with_damage_on_offer():
    text = "The mudlark attempts to Reposition a creature. This attempt neither applies nor counts toward its"
    table = with_(f"{text} multiple attack penalty. It can drag it over stones, dealing 6 slashing damage.")
    assert table.do("use wail on ana rolled 5", "accept ana")["ana"].hp == 94
    assert table.do("attack ana rolled 5").test.total == 14


@pytest.mark.parametrize(("resists", "effects"), [(1, ["drained 1"]), (5, [])])
def test_a_result_for_those_who_were_hurt(resists, effects):
    text = "It takes 4 acid damage (@Check[reflex|dc:15|basic] save). A creature that takes any acid damage"
    table = with_(f"{text} is drained 1 until it is healed.").do(f"edit ana resist acid {resists}")
    assert bears(table.do("use wail on ana failure"), "ana") == effects
    assert bears(table.do("ana +1"), "ana") == []


def test_a_stage_from_which_nothing_wakes():
    table = staged("unconscious and can't wake up (1 day)").do("use wail on ana failure", "ana -3")
    assert "unconscious" in bears(table, "ana")


def test_an_affliction_keeps_its_condition_up():
    opening = "A victim can't reduce its sickened condition while afflicted"
    table = staged("sickened 1 (1 day)", opening=opening).do("use wail on ana failure", "clear ana sickened")
    assert "sickened 1" in bears(table.do("next", "next"), "ana")


def test_an_aura_for_some_is_offered_as_their_turns_start():
    text = "10 feet. Hatless folk take 3 cold damage each round within the aura."
    table = with_(text, "passive", ["aura"]).do("enter ana wail", "next")
    assert (table["ana"].hp, table.do("accept ana")["ana"].hp) == (100, 97)


def test_off_guard_to_its_kin_is_offered():
    table = failed("be off-guard to the mudlark and to larks.", "add Lark ac 9 hp 9", "ana 8 3 by lark")
    assert (table["ana"].hp, table.do("accept ana")["ana"].hp) == (100, 97)


def test_a_critical_failure_after_unless():
    text = f"A foe becomes clumsy 1 unless it succeeds at a {SAVE} save (clumsy 3 on a critical failure)."
    assert bears(with_(text).do("use wail on ana rolled 1"), "ana") == ["clumsy 3"]


def test_a_flaw_with_a_condition_and_a_place_where_it_cannot_heal():
    text = "Salt stings the mudlark, dealing 5 acid damage to it and causing it to be sickened 2."
    text += " The mudlark can't heal when it is on dry land."
    table = fight(actor(ability("Salt Vulnerability", text, "passive"))).do("use salt vulnerability")
    assert (table["m1"].hp, bears(table, "m1")) == (55, ["sickened 2"])
    assert table.do("m1 +3", "accept m1")["m1"].hp == 55


def test_temporary_hit_points_that_lapse():
    table = with_("The mudlark gains 9 temporary Hit Points that last for 1 round.").do("use wail")
    assert (table["m1"].temp_hp, table.do("next", "next")["m1"].temp_hp) == (9, 0)


def test_a_result_that_lets_go():
    table = with_(f"It attempts a {SAVE} save. On a success, it is no longer grabbed.")
    assert bears(table.do("cond ana grabbed from m1", "use wail on ana success"), "ana") == []


def test_temporary_hit_points_equal_to_the_damage():
    assert (
        failed("take 7 mental damage. The mudlark gains temporary Hit Points equal to the damage.")[
            "m1"
        ].temp_hp
        == 7
    )


def test_a_cloud_lingers_only_while_its_action_recharges():
    text = "The target takes 3 cold damage. It can't use Wail again for 1 round, during which the fog stays."
    table = with_(f"{text} This has the effects of mist.").do("use wail on ana")
    assert "in mist" in bears(table, "ana")
    assert bears(table.do("next", "next"), "ana") == []


def test_full_hit_points_do_not_end_the_bleeding_of_what_is_lodged():
    text = (
        "The target takes 1d4 persistent bleed damage and is clumsy 1. Neither can be healed while the burr"
    )
    table = with_(f"{text} remains.").do("use wail on ana", "ana -3", "ana +3")
    assert "persistent bleed" in bears(table, "ana")


def test_one_who_cannot_be_targeted_is_safe_from_the_source_too():
    table = failed("vanish for 1 minute. The creature can't act, or be targeted.", "attack ana rolled 15")
    assert table["ana"].hp == 100
