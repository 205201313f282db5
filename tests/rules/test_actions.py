"""Actions as data, what they cost, and amending them."""

import pytest
from msgspec.structs import replace

from tests.table import Table, duel
from tracker.commands import parse
from tracker.dice import RollNeeded, Total
from tracker.model import action as a
from tracker.model.creature import Creature, Trait
from tracker.model.element import Modifier
from tracker.model.events import SwingsHeld
from tracker.model.requests import Request
from tracker.model.state import Recruit
from tracker.rules.elements.pools import remaining
from tracker.rules.turns.order import legendary_offers


def hurt(dice, kind="", **more):
    return (a.DamagePart(dice, kind, **more),)


CLAW = a.Action("Claw", (a.Attack(5, damage=hurt("1d6")),))
VENOM = a.Save("con", 12, hurt("2d4", "poison"), True, failure=(a.AddEffect("poisoned", a.Duration(1)),))
STING = a.Action("Sting", (a.Attack(5, damage=hurt("1d6"), hit=(VENOM,)),))
BREATH = a.Action("Fire Breath", (a.Save("dex", 13, hurt("2d6", "fire"), True),), area=True, recharge=5)
FLURRY = a.Action("Multiattack", (a.Use("Claw", 3),))
BLAST = a.Action("Blast", (a.Damage(hurt("2d6")),), level=1, upcast=a.Upcast("1d6"), qualities=("magical",))


def monster(*actions, **stats):
    """M1 has the first turn, before Ana and Bo."""
    recruit = Recruit(Creature("Menace", 14, 50, actions=actions, **stats), initiative=30)
    party = "add Ana pc ac 12 hp 30 init 20, Bo pc ac 12 hp 30 init 10"
    return Table("srd-5.2", party, "start", recruits=[recruit])


def test_an_attached_save_follows_a_hit_and_its_damage_is_not_doubled():
    table = monster(STING).do("attack ana rolled 20 1 2 11 3 4")
    assert (table["ana"].hp, table.has("ana")) == (30 - 3 - 7, ["poisoned"])
    table.do("attack bo adv rolled 2 10 1 12 3 4")
    assert (table["bo"].hp, table.has("bo"), table.tests[1].faces) == (30 - 1 - 3, [], (12,))
    assert len(table.do("attack bo rolled 2").tests) == 1


def test_a_hit_and_its_attached_save_are_one_blow():
    table = monster(STING).do("concentrate ana web", "attack ana rolled 10 6 2 4 4 15")
    assert [each.cause for each in table.tests] == ["", "Sting", "concentration"]
    table.do("damage bo 29", "attack bo rolled 10 6 2 4 4")
    assert (table["bo"].status, table["bo"].death_failures) == ("dying", 0)


def test_a_multiattack_goes_swing_by_swing_and_the_last_target_takes_the_rest():
    table = monster(CLAW, FLURRY).do("use multiattack on ana,bo rolled 10 1 10 2 10 3")
    assert (table["ana"].hp, table["bo"].hp) == (29, 25)
    table.do("use multi on ana,ana,bo rolled 10 1 2 10 3")
    assert (table["ana"].hp, table["bo"].hp) == (28, 22)


def test_the_fallen_are_not_hit_again():
    table = monster(CLAW, FLURRY).do("add Pup ac 5 hp 1", "use multiattack on p1 rolled 10 1")
    assert (len(table.tests), SwingsHeld(1, 2) in table.entry.events) == (1, True)
    table.do("damage ana 29", "use multiattack on bo,ana rolled 10 1 10 1 10 1")
    assert (table["ana"].death_failures, table["bo"].hp) == (0, 28)
    table.refuses("attack p1", "dead")


def test_each_of_a_group_attacks_unless_it_cannot():
    table = Table(
        "d20", "add 3 Pawn ac 9 hp 9, Ana pc ac 12 hp 30", "action p* jab +2 1d4", "cond p2 stunned"
    )
    assert table.do("attack ana by p* rolled 10 11 1 4")["ana"].hp == 25
    assert len(table.tests) == 2


def test_an_alternative_replaces_the_steps():
    grip = a.Alternative("two-handed", (a.Attack(5, damage=hurt("1d10")),))
    table = monster(replace(CLAW, alternatives=(grip,)), FLURRY)
    assert table.do("attack ana two rolled 10 10")["ana"].hp == 20
    assert table.do("use multiattack on bo two rolled 10 9 2 2")["bo"].hp == 21


def test_extra_damage_with_advantage():
    stab = a.Action("Stab", (a.Attack(5, damage=hurt("1d6") + hurt("1d4", when="advantage")),))
    table = monster(stab)
    assert table.do("attack ana rolled 10 1 4")["ana"].hp == 29
    assert table.do("attack ana adv rolled 10 10 1 4")["ana"].hp == 24
    assert table.do("attack ana adv dis rolled 10 1 4")["ana"].hp == 23


SNEAK = Trait("Sneak Attack", elements=(Modifier("damage", amount="2d6"),), optional=True)


def test_optional_damage_is_doubled_on_a_critical_and_goes_to_the_first_hit_only():
    table = monster(CLAW, FLURRY, traits=(SNEAK,))
    assert table.do("attack ana sneak rolled 20 1 1 2 2 2 2")["ana"].hp == 20
    assert table.do("use multiattack on bo sneak rolled 2 10 1 3 3 10 1")["bo"].hp == 22


def test_a_smite_takes_its_slot_only_on_a_hit_and_grows_with_it():
    radiance = (Modifier("damage", only=("radiant",), amount="2d8"),)
    table = monster(CLAW, traits=(Trait("Smite", "", radiance, True, slot=1, upcast="1d8"),), slots=(1, 1))
    assert table.do("attack ana smite rolled 2")["m1"].spent == {}
    assert table.do("attack ana smite slot 2 rolled 10 1 2 2 2")["ana"].hp == 23
    assert table.do("attack ana smite rolled 10 1 2 2 2")["ana"].hp == 18
    table.refuses("attack ana smite", "slot 1")


def test_traits_that_change_rolls():
    pack = Trait("Pack Tactics", elements=(Modifier("advantage", ("attack",)),), optional=True)
    ward = Trait(
        "Ward",
        elements=(Modifier("advantage", ("save",), when="magical"), Modifier("quality", only=("magical",))),
    )
    table = monster(CLAW, traits=(pack, ward)).do("add Were ac 5 hp 9 immune slashing nonmagical")
    assert table.do("attack ana").test.advantage == ()
    assert table.do("attack ana pack").test.advantage == ("Pack Tactics",)
    assert table.do("save m1 dex 10").test.advantage == ()
    assert table.do("save m1 dex 10 magical").test.advantage == ("Ward",)
    assert table.do("action m1 rake +9 3 slashing", "attack w1 with rake rolled 9")["w1"].hp == 6


def test_healing_and_draining():
    mend = a.Action("Mend", (a.Heal("1d8+2"),))
    bite = a.Action(
        "Bite",
        (a.Attack(5, damage=hurt("3") + hurt("4", "necrotic"), hit=(a.Drain("necrotic", heals="all"),)),),
    )
    table = monster(bite, mend).do("damage m1 9", "attack ana rolled 10")
    assert (table["ana"].hp, table["ana"].max_hp, table["m1"].hp) == (23, 26, 45)
    assert table.do("use mend on m1 rolled 1")["m1"].hp == 48
    table.refuses("use mend", "needs a target")


def test_a_breath_is_spent_until_its_recharge_comes_up():
    table = monster(BREATH).do("use breath on party rolled 13 12 4 5")
    assert (table["ana"].hp, table["bo"].hp) == (26, 21)
    table.refuses("use breath on ana", "restore M1 Fire Breath")
    assert remaining(table.session.rules, table.do("next", "next", "next rolled 4")["m1"], "Fire Breath") == 0
    assert remaining(table.session.rules, table.do("next", "next", "next rolled 5")["m1"], "Fire Breath") == 1
    assert table.do("use breath on ana", "restore M1 Fire Breath")["m1"].spent == {}


def test_actions_in_one_pool_share_it():
    table = monster(replace(BREATH, pool="Breath"), replace(BREATH, name="Frost", pool="Breath"))
    table.do("use frost on ana").refuses("use fire on ana", "spent")


def test_uses_and_slots_count_down_and_rests_bring_them_back():
    table = monster(replace(CLAW, uses=2), replace(STING, uses=1, per="rest"), BLAST, slots=(1, 1))
    table.do("attack ana rolled 2", "attack ana rolled 2", "attack ana with sting rolled 2")
    table.refuses("attack ana", "long rest")
    assert table.do("use blast on bo rolled 1 1 1")["bo"].hp == 28
    assert table.do("use blast on bo rolled 1 1 1")["bo"].hp == 25
    table.refuses("use blast on bo", "slot 1")
    assert table.do("rest short m1")["m1"].spent == {"Claw": 2, "slot 1": 1, "slot 2": 1}
    assert table.do("rest long all")["m1"].spent == {}
    assert table["bo"].hp == 30


def test_legendary_actions_are_offered_between_turns_and_come_back():
    swipe = a.Action("Swipe", (a.Use("Claw"),), "legendary", cost=2)
    table = monster(CLAW, swipe, legendary_actions=3)
    assert legendary_offers(table.session.rules, table.state) == []
    assert legendary_offers(table.session.rules, table.do("next").state) == [(table["m1"], [swipe])]
    table.do("use swipe on ana by m1").refuses("use swipe on ana by m1", "only 1 left")
    assert table.do("next", "next")["m1"].spent == {}


def test_a_spell_holds_its_effects_by_concentration():
    hold = a.Action(
        "Hold",
        (a.Save("wis", 15, failure=(a.AddEffect("paralyzed", a.Duration(1)),)),),
        concentration=True,
        qualities=("magical",),
    )
    table = monster(hold).do("use hold on ana rolled 2", "use hold on bo rolled 2")
    assert (table.has("ana"), table.has("bo")) == ([], ["paralyzed"])
    table.turns(3)
    assert (table.has("bo"), table["m1"].concentrating) == ([], None)


def test_a_library_spell_needs_the_casters_figures():
    table = duel()
    table.refuses("cast fireball on o1", "dc 14")
    assert table.do("cast fireball on o1 dc 14 slot 4 rolled 13" + " 1" * 9)["o1"].hp == 51


def test_a_reaction_turns_the_hit_and_all_that_followed_from_it():
    table = monster(STING).do("damage ana 29", "concentrate ana web", "attack ana rolled 10 6 2 4 4")
    table.do("react ana +5")
    ana = table["ana"]
    assert (table.test.success, ana.hp, ana.status, ana.concentrating) == (False, 1, "up", "web")
    assert (table.defence("ana"), table.do("next").defence("ana")) == (17, 12)
    assert table["ana"].spent == {}


def test_a_reaction_is_spent_even_if_the_attack_still_hits():
    table = monster(CLAW).do("attack ana rolled 19 3", "react ana +2")
    assert (table["ana"].hp, table["ana"].spent) == (27, {"reaction": 1})
    table.do("attack ana rolled 19 3").refuses("react ana +2", "reaction")


def test_a_reaction_holds_from_the_picked_swing_on():
    table = monster(CLAW, FLURRY).do("use multiattack on ana rolled 10 1 10 2 10 3", "react ana +5 #2")
    assert ([each.success for each in table.tests], table["ana"].hp) == ([True, False, False], 29)


def test_a_creatures_own_reactions_are_offered_and_parry_is_for_one_attack():
    parry = a.Action("Parry", (a.Guard(2),), "reaction")
    table = monster(parry, a.Action("Roll With It", (a.Guard(halve=True),), "reaction")).do(
        "next", "hit m1 15 9"
    )
    assert "Parry" in table.offers[0].label
    table.session.submit(Request(table.offers[0].amendment))
    assert (table["m1"].hp, table.defence("m1")) == (50, 14)
    assert not any("Parry" in each.label or "halve" in each.label for each in table.do("hit m1 19 1").offers)
    assert table.do("undo", "undo", "react m1 roll")["m1"].hp == 46


def test_halving_rounds_the_whole_down_once():
    assert duel().do("damage ana 7 fire + 3 cold", "halve ana")["ana"].hp == 25


def test_legendary_resistance():
    table = monster(legendary_resistance=1).do("save m1 dex 15 20 fire half rolled 2")
    assert "Legendary" in table.offers[0].label
    assert (table.do("legendary m1")["m1"].hp, table.test.natural) == (40, 2)
    table.do("save m1 dex 15 rolled 2").refuses("legendary m1", "spent")
    assert not any("Legendary" in each.label for each in table.offers)


def test_what_was_forgotten_is_added_to_the_same_die():
    table = monster(CLAW, traits=(SNEAK,)).do("attack ana rolled 6")
    assert table.do("adjust m1 +1 rolled 4")["ana"].hp == 26
    assert table.do("adjust m1 adv rolled 20 1").test.faces == (6, 20)
    assert table["ana"].hp == 25
    assert table.do("adjust m1 sneak rolled 1 1 1 1")["ana"].hp == 21
    assert table.do("undo", "undo")["ana"].hp == 26
    assert table.do("undo")["ana"].hp == 30
    assert table.do("redo", "redo", "redo")["ana"].hp == 21


def test_the_real_die_replaces_one_roll_only():
    table = duel().do("attack o1 rolled 10 2", "reface ana 11")
    assert (table.test.natural, table["o1"].hp) == (11, 55)
    assert (table.do("reface ana damage 8").test.natural, table["o1"].hp) == (11, 49)
    assert table.do("reface ana =11")["o1"].hp == 60
    table.refuses("reface ana 21", "no face")


def test_overruling_picks_the_last_test_or_the_numbered_one():
    table = monster(CLAW, FLURRY).do("use multiattack on ana rolled 10 1 10 2 10 3")
    assert table.do("overrule m1 failure")["ana"].hp == 27
    assert table.do("overrule m1 failure #1")["ana"].hp == 28
    table.refuses("overrule m1 success #4", "#3")
    table.refuses("overrule bo success", "no test")


def test_overruling_a_death_save_or_a_contest():
    table = duel().do("next", "damage ana 30", "next rolled 1", "overrule ana success")
    assert (table["ana"].death_successes, table["ana"].death_failures) == (1, 0)
    table = duel().do("contest ana str o1 str rolled 2 19", "overrule ana success")
    assert [each.success for each in table.tests] == [True, False]


def test_real_dice_are_asked_for_one_by_one_and_nothing_is_written_meanwhile():
    table = duel().do("dice party own")
    request, answers, asked = parse("save all dex 12 2d6 fire half", table.scene), {}, []
    written = len(table.session.timeline.records)
    for answer in [(Total(12),), (3, 4)]:
        with pytest.raises(RollNeeded) as needed:
            table.session.submit(request, answers)
        asked.append(needed.value.role)
        answers[needed.value.key] = answer
    assert (asked, len(table.session.timeline.records)) == (["dex save", "fire damage"], written)
    table.session.submit(request, answers)
    assert (table["ana"].hp, table.tests[0].natural, len(table.tests[1].faces)) == (27, None, 1)


def test_acting_after_an_undo_rolls_new_dice():
    table = duel()
    faces = set()
    for _ in range(5):
        faces.add(table.do("attack o1").test.natural)
        table.do("undo")
    assert len(faces) > 1


def test_an_effect_for_one_test_ends_with_it():
    table = duel().do(
        "effect ana inspired +1d6 saves once", "effect o1 lit adv attacked once", "check ana str"
    )
    assert table.do("attack ana by o1").has("o1") == ["lit"]
    assert (len(table.do("attack o1").test.faces), table.has("o1"), table.has("ana")) == (2, [], ["inspired"])
    assert (table.do("save ana str 9 rolled 5 4").test.total, table.has("ana")) == (9, [])


def test_a_mark_adds_damage_only_to_its_casters_hits_on_its_bearer():
    table = duel().do("add Pup ac 5 hp 20", "cast hunter's mark on o1")
    assert table.do("attack o1 rolled 15 1 6")["o1"].hp == 50
    assert table.do("attack p1 rolled 15 1 6")["p1"].hp == 16
    assert table.do("attack p1 by o1 rolled 15 1 6")["p1"].hp == 13


def test_crit_doubles_a_smite_and_makes_a_hit_critical():
    table = duel().do("cast divine smite on o1 crit rolled 1 2 3 4")
    assert table["o1"].hp == 50
    assert table.do("attack o1 crit rolled 10 1 1")["o1"].hp == 45


def test_a_lasting_spell_acts_again_without_another_slot():
    table = monster(slots=(0, 1)).do(
        "learn m1 spiritual weapon dc 13", "use spiritual on ana", "use spiritual on bo"
    )
    assert table["m1"].spent == {"slot 2": 1}


@pytest.mark.parametrize(("wound", "damage"), [(11, 2), (12, 1)])
def test_a_bloodied_swarm_deals_its_lesser_damage_unasked(wound, damage):
    table = Table("srd-5.1", "add Ana pc ac 5 hp 30, swarm of rats", f"damage s1 {wound}")
    assert table.do("attack ana by s1 rolled 10 1 1")["ana"].hp == 30 - damage


def test_the_dead_can_still_burst():
    table = Table("srd-5.2", "add Ana pc ac 5 hp 30, magma mephit", "kill m1")
    assert table.do("use death burst on ana by m1 rolled 2 3 4")["ana"].hp == 23
    table.refuses("attack ana by m1", "dead")


def test_one_attack_at_several_targets_takes_all_its_d20s_first():
    table = monster(CLAW).do("attack ana,bo rolled 2 15 6")
    assert ([each.natural for each in table.tests], table["ana"].hp, table["bo"].hp) == ([2, 15], 30, 24)


@pytest.mark.parametrize(
    ("attack", "spared", "victim", "condition"),
    [
        ("by wolf", "adult red dragon", "bandit", "prone"),
        ("with claw by ghoul", "zombie", "bandit", "paralyzed"),
    ],
)
def test_a_rider_spares_the_wrong_size_or_type(attack, spared, victim, condition):
    table = Table("srd-5.2", f"add wolf, ghoul, {spared}, {victim}, Ana pc ac 9 hp 30")
    for target, expected in ((spared, []), (victim, [condition]), ("ana", [condition])):
        assert (
            table.do(f"attack {target} {attack} rolled 19 1 1").has(
                target[0] + "1" if target != "ana" else "ana"
            )
            == expected
        )


@pytest.mark.parametrize("release", ["kill g1", "cond g1 stunned", "remove g1", "clear ana grappled"])
def test_a_grapple_and_what_hangs_on_it_end_together(release):
    table = Table("srd-5.1", "add Ana pc ac 12 hp 99, giant constrictor snake")
    assert table.do("attack ana with constrict by g1 rolled 15").has("ana") == ["grappled", "restrained"]
    assert table.do(release).has("ana") == []


def test_a_spell_that_is_thrown_off_needs_no_more_concentration():
    table = duel().do("cast hold person on o1 dc 15 rolled 2", "next", "next rolled 15")
    assert (table.has("o1"), table["ana"].concentrating) == ([], None)


def test_whom_a_spell_knocks_prone_stays_so():
    table = duel().do("cast hideous laughter on o1 dc 15 rolled 2", "clear ana concentration")
    assert table.has("o1") == ["prone"]


def test_the_log_gives_the_amendments_that_stand_and_the_dice_that_were_not_typed():
    table = duel().do("attack o1 rolled 2", "overrule ana success")
    assert "rolled here" in table.log
    assert table.do("halve o1", "overrule ana failure").log.count("Amended") == 1
    assert table["o1"].spent == {}


def test_the_work_of_one_command_has_a_limit():
    table = Table("srd-5.1", "add 200 mage, 200 tarrasque")
    table.refuses("use fireball on t* by m*", "One command may")
    table.do("action m* hail +99 1000d2 fire").refuses("attack t1 with hail by m*", "100,000 dice")


def test_what_a_lasting_spell_does_later_also_ends_with_its_concentration():
    table = duel().do("add Pup ac 9 hp 9", "learn ana web dc 15", "use web on o1", "enter p1 web rolled 2")
    assert (table.has("o1"), table.has("p1")) == (["Web"], ["Web", "restrained"])
    assert (table.do("clear ana concentration").has("o1"), table.has("p1")) == ([], [])


def test_an_amendment_changes_the_swing_that_it_names_and_no_other():
    table = Table("srd-5.1", "add Ana pc ac 10 hp 100, Bo pc ac 10 hp 100, veteran")
    table.do("attack ana,bo with longsword by v1 rolled 15 15 4 4", "adjust v1 #2 two-handed rolled 10")
    assert (table["ana"].hp, table["bo"].hp) == (93, 87)


def test_temporary_hit_points_can_be_taken_away():
    assert duel().do("temp ana 9", "temp ana 0")["ana"].temp_hp == 0


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        (
            "save dex 13 6d6 fire half recharge 5-6",
            'save = "dex 13", damage = "6d6 fire", half = true, recharge = "5-6", area = true',
        ),
        (
            "+6 1d6 piercing save con 12 2d6 poison poisoned, prone 1r bonus",
            'attack = 6, damage = "1d6 piercing", save = "con 12", save_damage = "2d6 poison", '
            'condition = "poisoned, prone", duration = "1r", kind = "bonus"',
        ),
        (
            "melee 1d4 grappled escape 13 uses 2 per rest",
            'attack = "melee", damage = "1d4", condition = "grappled", escape = 13, uses = 2, per = "rest"',
        ),
        (
            "save wis 12 stunned save wis 12 targets 2",
            'save = "wis 12", condition = "stunned", duration = "save wis 12", targets = 2',
        ),
        ("guard 2 reaction", 'guard = 2, kind = "reaction"'),
    ],
)
def test_a_command_and_a_file_write_the_same_action(typed, written):
    by_file = Table.of_toml(
        f'creature = [{{ name = "Oaf", ac = 9, hp = 9, action = [{{ name = "Move", {written} }}] }}]'
    )
    by_command = Table("srd-5.2", "add Oaf ac 9 hp 9", f"action o1 Move {typed}")
    assert by_command["o1"].creature == by_file["o1"].creature
