"""Spells that meet other spells, and the limits of shapes and summons. Everyone has DC 15."""

import pytest

from tests.table import Table

BOTH = pytest.mark.parametrize("rules", ["srd-5.1", "srd-5.2", "d20"])


def fight(rules, *commands):
    return Table(
        rules,
        "add Ana pc ac 10 hp 60 level 5 wis 18 init 20, Oaf ac 10 hp 200 level 5 int 18 init 10",
        "add Bo pc ac 10 hp 40 level 5 wis 18 init 5",
        "action all club +4 1d6+2 bludgeoning",
        "start",
        *commands,
    )


@pytest.mark.parametrize("spell", ["phantasmal killer", "weird"])
def test_the_old_nightmares_strike_as_a_turn_ends(spell):
    table = fight("srd-5.1", f"cast {spell} on o1 rolled 2", "next")
    assert table["o1"].hp == 200
    assert table.do("next rolled 2 5 5 5 5")["o1"].hp == 180


def test_the_old_polymorph_does_nothing_at_zero():
    assert "Polymorph" not in fight("srd-5.1", "bo -40", "cast polymorph on bo into wolf willing").has("bo")


def test_real_temporary_hit_points_lie_over_those_of_an_old_form():
    table = fight("srd-5.1", "temp bo 20", "cast polymorph on bo into wolf willing")
    assert (table["bo"].shown_hp, table["bo"].temp_hp) == (11, 31)
    table.do("bo -24", "temp bo 5", "heal bo 2")
    assert (table["bo"].shown_hp, table["bo"].temp_hp) == (9, 14)
    assert table.do("clear ana concentration")["bo"].temp_hp == 5


def test_damage_goes_through_both_and_then_to_the_true_body():
    table = fight("srd-5.1", "cast polymorph on bo into wolf willing", "temp bo 5", "bo -20")
    assert (table["bo"].hp, table["bo"].temp_hp, table.has("bo")) == (36, 0, [])


@pytest.mark.parametrize(
    ("rules", "cast"),
    [("srd-5.1", "enhance ability on bo constitution"), ("srd-5.2", "polymorph on bo into wolf willing")],
)
def test_a_spell_takes_back_only_its_own_temporary_hit_points(rules, cast):
    assert fight(rules, f"cast {cast}", "clear ana concentration")["bo"].temp_hp == 0
    assert fight(rules, "temp bo 20", f"cast {cast}", "clear ana concentration")["bo"].temp_hp == 20


@pytest.mark.parametrize(
    ("cast", "warning"),
    [
        ("polymorph on bo into mammoth willing", "above CR 5"),
        ("polymorph on bo into ogre willing", "no beast"),
        ("animal shapes on bo into elephant", "bigger than Large"),
        ("shapechange into zombie", "type undead"),
        ("conjure animals into tiger eight", "above CR 1/4"),
        ('conjure elemental into "invisible stalker"', "above CR 5"),
    ],
)
def test_a_shape_or_summons_past_its_limit_is_warned_of(cast, warning):
    assert warning in fight("srd-5.1", f"cast {cast}").log


def test_a_higher_slot_raises_the_limit():
    assert "beyond" not in fight("srd-5.1", 'cast conjure elemental into "invisible stalker" slot 6').log


def test_one_casting_can_bring_a_mix():
    table = fight("srd-5.1", "cast conjure animals into wolf eight points 4")
    table.do("cast conjure animals into tiger two points 1")
    assert sorted(who.name for who in table.state.fighters() if who.summoned) == ["Tiger", *["Wolf"] * 4]
    assert table.do("next").has("ana") == []


def test_planar_binding_keeps_a_summons_without_concentration():
    table = fight("srd-5.1", 'cast conjure elemental into "earth elemental"')
    table.do("cast planar binding on e1 by bo failure")
    assert (table["ana"].concentrating, table["e1"].side) == (None, "ally")
    assert len({effect.expiries for effect in table["e1"].effects}) == 1


@BOTH
@pytest.mark.parametrize(
    "cage",
    [
        "wall of force on o1",
        "resilient sphere on o1 failure",
        "rope trick on o1",
        "imprisonment on o1 failure",
    ],
)
def test_nothing_gets_out_of_an_enclosure(rules, cage):
    table = fight(
        rules, f"cast {cage}", "cast fireball on ana,bo by o1", "cast hold person on bo by o1 failure"
    )
    assert (table.do("hit bo 20 5 by o1")["bo"].hp, table["ana"].hp, table.has("bo")) == (40, 60, [])


def test_those_shut_in_together_reach_each_other():
    assert fight("srd-5.2", "cast forcecage on o1,bo box", "hit bo 20 5 by o1")["bo"].hp == 35


@BOTH
@pytest.mark.parametrize(
    "shelter", ["globe of invulnerability by o1", "antimagic field by o1", "maze on o1 by bo"]
)
def test_a_lasting_area_does_not_reach_the_sheltered(rules, shelter):
    table = fight(
        rules, "cast spirit guardians", f"cast {shelter}", "enter o1 spirit guardians", "next", "next"
    )
    assert table["o1"].hp == 200


def test_a_globe_stays_behind_when_its_caster_leaves():
    table = fight("srd-5.2", "cast globe of invulnerability by o1", "leave o1 globe of invulnerability")
    assert table.do("cast magic missile on o1")["o1"].hp < 200


def test_a_summons_winks_out_in_antimagic_and_comes_back_whole():
    table = fight("srd-5.2", "cast summon dragon by bo", "cast antimagic field on d1")
    assert "incapacitated" in table.has("d1")
    assert table.do("leave d1 antimagic field").has("d1") == ["Summon Dragon"]


def test_each_spell_is_dispelled_on_its_own_check():
    table = fight("srd-5.2", "cast stoneskin on o1", "cast death ward on o1")
    assert table.do("cast dispel magic on o1 by bo rolled 2 19").has("o1") == ["Stoneskin"]


def test_a_dispelled_hex_cannot_be_moved_on():
    table = fight("srd-5.2", "cast hex on o1", "cast dispel magic on o1 by bo")
    assert (table.has("ana"), table["ana"].concentrating) == ([], None)


@BOTH
def test_hallow_lifts_a_fiends_fright(rules):
    table = fight(rules, "add imp", "cond bo frightened from i1", "cast hallow on bo", "accept bo")
    assert not table.do("attack o1 by bo").test.disadvantage


def test_breaking_an_enchantment_leaves_a_mortals():
    table = fight("srd-5.2", "add imp", "cond bo frightened from i1", "cond bo charmed from o1")
    assert table.do("cast dispel evil and good on bo break").has("bo") == ["charmed"]


def test_shrugging_off_hallows_fear_keeps_its_ward():
    assert fight("srd-5.1", "cast hallow on o1 fear", "accept o1 rolled 19").has("o1") == ["Hallow"]


def test_an_immunity_quells_the_condition_that_is_there():
    table = fight("srd-5.2", "cond bo frightened", "cast heroism on bo", "attack o1 by bo")
    assert not table.test.disadvantage


@pytest.mark.parametrize("spell", ["fear", "irresistible dance"])
def test_a_spell_ends_with_the_condition_that_it_hangs_on(spell):
    assert fight("srd-5.2", f"cast {spell} on o1 failure", "cast power word heal on o1 by bo").has("o1") == []


def test_two_castings_on_a_weapon_do_not_add_up():
    table = fight("srd-5.2", "cast magic weapon on bo", "cast magic weapon on bo by o1 slot 6")
    assert table.do("attack o1 by bo rolled 10").test.total == 17


def test_a_spiked_mind_is_no_better_for_being_invisible():
    table = fight("srd-5.2", "cast mind spike on o1 failure", "cond o1 invisible")
    assert not table.do("attack o1").test.disadvantage
    assert table.do("attack o1 by bo").test.disadvantage


@pytest.mark.parametrize(("slot", "left"), [(3, None), (4, "Darkness")])
def test_daylight_dispels_darkness_up_to_level_3(slot, left):
    table = fight("srd-5.2", f"cast darkness on o1 by bo slot {slot}", "cast daylight on o1")
    assert table["bo"].concentrating == left


def test_a_gust_scatters_a_cloud():
    table = fight("srd-5.2", "cast fog cloud on o1 by bo", "cast gust of wind on o1", "accept o1")
    assert table["bo"].concentrating is None


def test_fallen_layers_of_a_prismatic_wall_do_nothing():
    table = fight("srd-5.2", "cast prismatic wall", *["use a layer falls"] * 5)
    assert len(table.do("cast prismatic wall on o1 crossing").tests) == 2
    assert table.do("use a layer falls", "use a layer falls").has("ana") == []


def test_a_cure_comes_before_the_healing():
    table = fight("srd-5.1", "cast harm on o1 failure", "cast heal on o1 slot 9")
    assert table["o1"].hp == 200


def test_lesser_restoration_ends_one_thing_that_is_there():
    table = fight("srd-5.2", "cond bo paralyzed", "cond bo blinded", "cast lesser restoration on bo")
    assert table.has("bo") == ["blinded"]


def test_a_globe_stops_a_spell_that_a_legendary_action_casts():
    table = fight("srd-5.2", "add adult red dragon", "cast globe of invulnerability")
    assert table.do("use fiery rays on ana by a1")["ana"].hp == 60 and not table.tests


def test_a_wish_saps_strength():
    assert fight("srd-5.2", "cast wish strain", "check ana str 10 rolled 10").test.total == 6


def test_the_slowed_make_one_attack_even_with_a_spell_of_many():
    table = fight("srd-5.1", "cast slow on o1 failure", "next", "cast eldritch blast on bo rolled 1 15 4 15")
    assert [test.success for test in table.tests] == [True, False]


def test_a_circle_spares_a_type_that_it_does_not_name():
    table = fight("srd-5.2", "add zombie", "cast magic circle on bo")
    assert table.do("attack bo by z1").test.disadvantage
    assert not table.do("use exempt from the ward on z1", "attack bo by z1").test.disadvantage


def test_a_step_does_not_silence_the_next_one_by_changing_what_both_ask():
    assert "flees" in fight("srd-5.2", "cast dissonant whispers on o1 failure").log


def test_a_curse_adds_its_die_once_to_darts_that_strike_together():
    table = fight("srd-5.2", "cast bestow curse on o1 wound failure", "cast magic missile on o1")
    assert table.log.count("necrotic") == 1


def test_an_area_without_concentration_outlives_its_caster():
    table = fight("srd-5.2", "cast grease on ana by o1 success", "kill o1", "enter bo grease rolled 2")
    assert (table.has("ana"), table.has("bo")) == (["Grease"], ["Grease", "prone"])
    assert "Grease" not in table.do(*["next"] * 22).has("ana")


def test_the_spirit_grips_on_entering_only_if_the_gm_says_so():
    table = fight("srd-5.2", "cast conjure elemental", "enter o1 conjure elemental")
    assert table["o1"].hp == 200
    assert "restrained" in table.do("accept o1 rolled 2").has("o1")


def test_a_commanded_reaction_costs_the_casters():
    table = fight("srd-5.2", "cast dominate person on o1 failure", "attack bo by o1", "accept o1")
    assert table["ana"].spent == {"reaction": 1}


def test_a_dead_casters_guardian_still_leaves_at_60():
    table = fight("srd-5.2", "cast guardian of faith on o1", "next rolled 2", "kill ana")
    assert table.do("next", "next rolled 2", "next", "next rolled 2").has("o1") == []
    assert table["o1"].hp == 140


def test_a_globe_goes_by_a_spells_own_level_when_it_acts_again():
    table = fight("srd-5.1", "cast spiritual weapon idle slot 6", "cast globe of invulnerability by o1")
    assert not table.do("cast spiritual weapon on o1").tests


def test_what_a_spell_does_as_it_ends_is_still_there_to_use():
    table = fight("srd-5.2", "cast reverse gravity on o1 failure", "clear ana concentration")
    assert table.do("use fall on o1 points 20 rolled 3 3")["o1"].hp == 194


def test_a_phantom_steed_takes_a_minute_to_fade():
    table = fight("srd-5.2", "cast phantom steed", "r1 -1")
    assert table.has("r1") == ["Fading"]
    assert table.do(*["next"] * 44)["r1"].left


def test_a_dragons_breath_and_its_shared_resistance_are_two_choices():
    table = fight("srd-5.2", "cast summon dragon acid", 'cast summon dragon "cold resistance"')
    assert table.do("ana -10 cold", "ana -10 acid")["ana"].hp == 45


@BOTH
def test_aid_does_not_stack_and_takes_its_hit_points_with_it(rules):
    table = fight(rules, "cast aid on bo", "bo -20", "cast aid on bo slot 3", "cast aid on bo")
    assert (table["bo"].hp, table["bo"].max_hp) == (30, 50)
    assert table.do("clear bo aid")["bo"].hp == 20


def test_aid_drops_the_one_that_it_kept_up_and_raises_the_fallen():
    table = fight("srd-5.2", "cast aid on bo", "bo -42", "clear bo aid")
    assert table["bo"].status == "dying"
    assert (table.do("cast aid on bo")["bo"].hp, table["bo"].status) == (5, "up")


def test_the_old_harm_gives_back_only_what_it_took():
    table = fight("srd-5.1", "o1 -7", "cast harm on o1 failure", "maxhp o1 -10", "clear o1 harm")
    assert table["o1"].max_hp == 190


def test_raising_the_dead_leaves_a_magical_disease():
    table = fight("srd-5.1", "cast contagion on bo by o1 rolled 19", "kill bo", "cast raise dead on bo")
    assert "Contagion" in table.has("bo")


def test_a_neighbour_can_make_the_check_to_escape():
    table = fight("srd-5.2", "cast ensnaring strike on o1 failure", "escape o1 by bo rolled 19")
    assert [test.who for test in table.tests] == [table["bo"].id]
    assert table.has("o1") == []


@BOTH
def test_indifference_may_end_when_a_friend_is_hurt(rules):
    table = fight(rules, "cast calm emotions on bo indifferent failure", "ana -3")
    assert table.has("bo") == ["Calm Emotions"]
    assert table.do("accept bo").has("bo") == []


def test_the_old_restoration_can_undo_one_drain_of_several():
    table = fight("srd-5.1", "maxhp o1 -10", "maxhp o1 -7")
    assert table.do("cast greater restoration on o1 maximum points 7")["o1"].max_hp == 190
    assert table.do("cast greater restoration on o1 maximum")["o1"].max_hp == 200


@BOTH
@pytest.mark.parametrize(("face", "status"), [(2, "dead"), (19, "up")])
def test_a_soul_may_die_with_its_host(rules, face, status):
    assert (
        fight(rules, "cast magic jar on o1 failure", f"damage o1 300 rolled {face}")["ana"].status == status
    )


def test_only_the_first_entry_of_a_turn_counts_and_ending_it_there_counts_too():
    table = fight("srd-5.1", "cast insect plague idle", "next", "enter o1 insect plague")
    assert not table.do("leave o1 insect plague", "enter o1 insect plague").tests
    assert table.do("next").tests


@pytest.mark.parametrize("first", [[], ["clear ana concentration"]])
def test_a_conjured_elemental_is_gone_after_its_hour(first):
    table = fight("srd-5.1", 'cast conjure elemental into "fire elemental"', *first, "rest short")
    assert table["f1"].left


def test_an_old_steed_shares_a_spell_on_its_rider_alone():
    table = fight("srd-5.1", "cast find steed into warhorse", "cast blur on w1,bo")
    assert ["Blur" in table.has(who) for who in ("ana", "w1", "bo")] == [True, True, False]


def test_mass_heal_can_be_shared_out_by_hand():
    table = fight(
        "srd-5.2", "bo -30", "o1 -30", "cast mass heal on bo points 10", "cast mass heal on o1 points 5"
    )
    assert (table["bo"].hp, table["o1"].hp) == (20, 175)


def test_a_ward_against_a_fiends_fright_stops_all_of_its_fear():
    table = fight("srd-5.2", "add imp", "cast magic circle on bo", "cast fear on bo by i1 failure")
    assert table.has("bo") == ["Magic Circle"]


@pytest.mark.parametrize(("slot", "held"), [(3, True), (5, False)])
def test_a_glyph_stores_a_spell_only_up_to_its_slot(slot, held):
    table = fight("srd-5.2", f"cast glyph of warding spell slot {slot}", "cast hold monster on o1 failure")
    assert bool(table["ana"].concentrating) is held


def test_a_steeds_glare_ends_with_its_summoners_next_turn():
    table = fight("srd-5.2", "cast find steed fiend", "next", "use fell glare on o1 failure", *["next"] * 3)
    assert table.has("o1") == ["frightened"]
    assert table.do("next").has("o1") == []


def test_an_area_is_dispelled_through_one_who_is_in_it():
    table = fight("srd-5.2", "cast symbol on o1 by bo success", "kill bo")
    assert table.do("cast dispel magic on o1 area slot 7").has("o1") == []


def test_the_new_entangle_spares_its_caster():
    table = fight("srd-5.2", "cast entangle on o1,ana failure")
    assert ["restrained" in table.has(who) for who in ("o1", "ana")] == [True, False]


@pytest.mark.parametrize(("ending", "left"), [("rest short", False), ("clear ana concentration", True)])
def test_a_wall_of_stone_stays_if_it_is_held_throughout(ending, left):
    assert (
        fight("srd-5.2", "cast wall of stone idle", "cast wall of stone section", ending)["w1"].left is left
    )


def test_a_messenger_has_no_challenge_at_all():
    table = fight("srd-5.2", "add venomous snake, rat", "cast animal messenger on v1,r1 failure")
    assert (table.has("v1"), table.has("r1")) == ([], ["Animal Messenger"])


def test_a_save_as_the_turn_starts_does_not_cover_coming_back_in():
    table = fight("srd-5.1", "cast black tentacles on o1", "next rolled 19", "leave o1 black tentacles")
    assert table.do("enter o1 black tentacles").tests


@BOTH
def test_two_veils_hide_no_better_than_one(rules):
    table = fight(rules, "cast pass without trace on bo", "cast pass without trace on ana by bo")
    assert table.do("check bo stealth rolled 5").test.total == 15


@BOTH
def test_mage_armor_takes_the_place_of_a_borrowed_hide(rules):
    table = fight(rules, "cast mage armor on bo", "cast polymorph on bo into crocodile willing")
    assert table.defence("bo") == 13


@BOTH
@pytest.mark.parametrize("shape", ["cage", "box"])
def test_a_teleport_out_of_a_forcecage_takes_a_save(rules, shape):
    table = fight(rules, f"cast forcecage on o1 {shape}", "cast misty step by o1", "accept o1 rolled 2")
    assert "Teleports" not in table.log
    assert table.has("o1") == ["Caged"]
    assert table.do("cast misty step by o1", "accept o1 rolled 19").has("o1") == []


@BOTH
def test_berries_come_only_from_a_casting_and_add_up(rules):
    table = fight(rules, "cast goodberry on bo", "cast goodberry idle")
    assert [effect.level for effect in table["ana"].effects if effect.name == "Berries"] == [9]
    table.do("cast goodberry idle slot 1", "cast goodberry on bo slot 1")
    assert [effect.level for effect in table["ana"].effects if effect.name == "Berries"] == [28]


@BOTH
def test_each_humanoid_slain_in_a_round_rises(rules):
    table = fight(
        rules, "add 2 Serf ac 10 hp 4 init 1", "cast finger of death on s1", "cast finger of death on s2"
    )
    table.turns(3)
    assert [each.creature.name for each in table.state.in_order()].count("Zombie") == 2


@BOTH
def test_a_second_mass_heal_has_its_own_700(rules):
    table = fight(rules, "cast mass heal on bo", "bo -30", "cast mass heal on bo slot 9")
    assert table["bo"].hp == 40
