"""Clauses of SRD 5.1's monsters that are easily half run, one for each kind."""

import pytest

from tests.library.test_monster_rules import against, effects, old
from tracker.errors import Refused

CLERIC = "add Cy cleric 5 ac 10 init 1"


@pytest.mark.parametrize("rules", ["srd-5.1", "srd-5.2"])
@pytest.mark.parametrize(("face", "lost"), [(5, 0), (6, 6)])
def test_a_carapace_turns_a_spell_on_its_caster(rules, face, lost):
    table = against("tarrasque", f"cast magic missile on t1 by ana rolled {face} 1 1 1", rules=rules)
    assert (200 - table["ana"].hp, table["t1"].hp) == (lost, table["t1"].max_hp)


def test_each_ray_is_reflected_or_not_by_itself():
    table = old("tarrasque", "cast scorching ray on t1 by ana rolled 6 15 1 1 1 1")
    assert table["ana"].hp == 198


def test_a_ghost_acts_by_the_body_on_its_own_turn():
    table = old("ghost", "action ana Sword +5 3", "use possession on ana failure", "next")
    assert "incapacitated" in table.has("ana")
    assert "frightened" not in table.do("cond ana frightened").has("ana")
    table.do("next").do("next")
    assert table.do("attack bo by ana rolled 6")["bo"].hp == 200  # +5, less a proficiency of 2
    assert table.do("attack bo by ana rolled 7")["bo"].hp == 197


@pytest.mark.parametrize("command", ["use leave body", "use turn undead on g1 by cy failure"])
def test_a_ghost_leaves_or_is_turned_out(command):
    table = old("ghost", CLERIC, "use possession on ana failure", command)
    assert effects(table, "ana") == {"immune to possession"}
    assert "possessing" not in effects(table, "g1")


def test_the_newer_ghost_borrows_the_bodys_strength():
    table = against("ghost", "edit ana str 18", "use possession on ana failure", "check g1 str rolled 10")
    assert "= 14" in table.log


@pytest.mark.parametrize(
    ("monster", "kept", "lost"),
    [("couatl", "Bless", "Constrict"), ("deva", "Mace", ""), ("adult gold dragon", "Bite", "Claw")],
)
def test_a_changed_shape_keeps_what_its_text_says(monster, kept, lost):
    table = old(monster, "use change shape into wolf")
    actions = table[f"{monster[0]}1"].creature.actions_by_name
    assert (actions["Bite"].steps[0].bonus, kept in actions, lost in actions) == (4, True, False)


def test_mundane_healing_is_taken_back_from_the_diseased():
    table = old('"giant rat (diseased)"', "attack ana success rolled 1 1", "ana +2", "accept ana")
    assert (table["ana"].hp, table.do("rest long")["ana"].hp) == (197, 197)


def test_a_long_rest_does_not_heal_one_who_cannot_regain_hit_points():
    table = old("mummy", "attack ana with rotting success rolled 1 1 1 1 1 1", "rest long")
    assert table["ana"].hp == 192


@pytest.mark.parametrize(("targets", "tail"), [("ana", False), ("ana,ana", False), ("ana,bo", True)])
def test_a_tail_goes_only_to_another_target(targets, tail):
    table = old("tyrannosaurus", f"use multiattack on {targets} success")
    assert ("Tail →" in table.log, table["bo"].hp < 200) == (tail, tail)


@pytest.mark.parametrize(("feet", "lost"), [("points 35", 3), ("points 90", 6), ("", 6)])
def test_the_flung_take_a_die_for_each_ten_feet(feet, lost):
    assert old("kraken", f"use flung on ana {feet} rolled 1 1 1 1 1 1 1 1 1")["ana"].hp == 200 - lost


@pytest.mark.parametrize(
    ("monster", "commands", "part"),
    [
        ("werewolf", ["use shapechanger wolf", "use multiattack on ana"], "Claws"),
        ("marilith", ["attack bo with tail success", "use multiattack on ana"], "Tail"),
        ("behir", ["add hill giant", "use multiattack on h1"], "Constrict"),
        ("androsphinx", ["use first roar on ana", "use third roar on ana"], "Third Roar"),
    ],
)
def test_what_it_may_not_use_is_pointed_out(monster, commands, part):
    assert f"may use {part} only" in old(monster, *commands).log


def test_a_multiattack_suits_the_form():
    table = old("werewolf", "use multiattack on ana")
    assert ("Claws" in table.log, "may use" in table.log) == (True, False)
    assert table.do("use shapechanger humanoid").do("use multiattack on ana").log.count("Spear →") == 2


def test_a_beasts_form_has_its_size():
    assert old("weretiger", "use shapechanger tiger")["w1"].creature.size == "large"


@pytest.mark.parametrize(
    ("monster", "command"),
    [
        ("cockatrice", "attack i1 success"),
        ("androsphinx", "use first roar on i1"),
        ("basilisk", "use petrifying gaze on i1"),
    ],
)
def test_magic_resistance_helps_against_a_magical_save(monster, command):
    assert "advantage: Magic Resistance" in old(monster, "add imp", command).log


@pytest.mark.parametrize(
    ("command", "helped"),
    [
        ("save d1 con 12 2d6 poison", True),
        ("cast bane on d1 by ana", True),
        ("use fright on d1 by l1", False),
    ],
)
def test_a_duergar_resists_poison_and_spells_but_not_all_magic(command, helped):
    assert ("advantage" in old("duergar", "add lich", command).log) is helped


def test_a_lich_resists_turning_unasked():
    assert "advantage" in old("lich", CLERIC, "use turn undead on l1 by cy").log


def test_faerie_fire_shows_the_always_invisible():
    table = old("invisible stalker", "attack bo")
    assert "advantage" in table.log
    assert "advantage" not in table.do("cast faerie fire on i1 by ana failure").do("attack bo").log


def test_a_pounce_needs_the_charge():
    table = old("lion", "cond ana prone", "attack ana with claw success")
    assert "Pounce" not in table.log
    assert "Pounce" in table.do("attack ana with claw charge success").log


def test_the_killing_blow_is_shared_too():
    table = old("rug of smothering", "attack ana success", "r1 -9")
    assert (table["ana"].hp, table.do("r1 -100")["ana"].hp) == (195, 145)


def test_an_auras_action_does_all_that_the_aura_does():
    assert "wandering" in effects(old("gibbering mouther", "use gibbering on ana rolled 1 5"), "ana")


def test_an_archmage_may_come_prepared():
    table = old("archmage", "accept a1")
    assert effects(table, "a1") == {"Mage Armor", "Stoneskin", "Mind Blank"}


def test_a_shillelagh_is_magical():
    table = old("druid", "add werewolf", "attack w1 with quarterstaff shillelagh success rolled 1")
    assert table["w1"].hp == 55


def test_a_fiend_always_fails_against_heart_sight():
    assert "alignment" in old("sprite", "add imp", "use heart sight on i1 rolled 20 20").log


@pytest.mark.parametrize("monster", ["azer", "balor", "remorhaz"])
def test_a_retort_is_offered_once_for_an_announced_hit(monster):
    assert old(monster, f"hit {monster[0]}1 25 5 by ana").log.count("may apply") == 1


def test_a_gaze_does_not_put_off_its_own_second_save():
    table = old("medusa", "enter ana petrifying gaze", "next", "accept ana rolled 10", "next", "next", "next")
    assert "may apply" not in table.log
    assert "petrified" in table.do("next rolled 1").has("ana")


def test_a_disease_that_has_taken_hold_needs_heal():
    table = old("aboleth", "attack ana with tentacle success rolled 1 1 1", "next", "rest short")
    assert effects(table.do("cast lesser restoration on ana by bo disease"), "ana") == {"slimy"}
    assert (effects(table.do("cast heal on ana by bo"), "ana"), table["ana"].hp) == (set(), 200)


def test_a_withering_ends_once_the_maximum_is_restored():
    table = old("clay golem", "attack ana with slam success rolled 1 1 1", "rest long")
    assert (effects(table, "ana"), table["ana"].max_hp) == ({"withered"}, 193)
    assert not effects(table.do("cast greater restoration on ana by bo maximum", "accept ana"), "ana")


def test_a_cloud_outlasts_its_maker():
    table = old("dretch", "use fetid cloud on ana", "d1 -100", "next rolled 1")
    assert "poisoned" in table.has("ana")


def test_mummy_rot_leaves_dust():
    commands = (
        "add Cy pc ac 10 hp 18",
        "attack cy with rotting success rolled 1 1 1 1 1 1",
        "rest long",
        "accept cy rolled 6 6 6",
    )
    assert effects(old("mummy", *commands), "cy") == {"Dust"}


@pytest.mark.parametrize(
    ("monster", "command", "edge"),
    [
        ("wolf", "check w1,ana perception 12 keen", "(advantage: Keen"),
        ("gladiator", "save g1,ana wis 12 brave", "(advantage: Brave"),
        ("shadow", "save s1,ana dex 12 2d6 fire half sunlight", "(disadvantage: Sunlight"),
    ],
)
def test_a_check_or_a_save_may_name_an_optional_trait(monster, command, edge):
    assert old(monster, command).log.count(edge) == 1


def test_the_deafened_cannot_echolocate():
    table = old("bat", "cond ana invisible", "attack ana")
    assert "disadvantage" not in table.log
    assert "disadvantage" in table.do("cond b1 deafened").do("attack ana").log


@pytest.mark.parametrize("rules", ["srd-5.1", "srd-5.2"])
def test_a_web_walker_is_not_caught_in_a_web(rules):
    commands = ("cast web on p1,bo by ana dc 30", "next", "next", "next")
    table = against("phase spider", *commands, rules=rules)
    assert ("restrained" in table.has("p1"), "restrained" in table.has("bo")) == (False, True)


def test_a_sphinx_refuses_a_divination():
    assert not effects(old("gynosphinx", "cast hunter's mark on g1 by ana"), "g1")


def test_a_dragon_keeps_its_skills_and_its_limits_in_another_shape():
    table = old("adult bronze dragon", "use change shape into wolf", "check a1 perception rolled 1")
    assert "= 13" in table.log
    assert "is above CR 15" in table.do("use true form").do("use change shape into tarrasque").log


@pytest.mark.parametrize(("genie", "element"), [("djinni", "Air"), ("efreeti", "Fire")])
def test_a_genie_conjures_its_own_element_and_leaves_no_body(genie, element):
    table, label = old(genie, "cast conjure elemental"), f"{genie[0]}1"
    assert table[f"{element[0]}1"].creature.name == f"{element} Elemental"
    assert table.do(f"{label} -300").do(f"cast revivify on {label} by ana")[label].status == "dead"


@pytest.mark.parametrize(("reach", "offered"), [("melee", True), ("ranged", False)])
def test_a_parry_is_not_offered_against_a_shot(reach, offered):
    table = old("knight", f"action ana Jab {reach} +5 1", "attack k1 by ana rolled 13")
    assert any("Parry" in offer.label for offer in table.offers) is offered


def test_a_prone_ankheg_is_easier_to_hit():
    assert old("ankheg", "cond a1 prone", "hit a1 11 1 by ana")["a1"].hp == 38


@pytest.mark.parametrize(
    ("monster", "lack", "action"),
    [("vrock", "deafened", "Stunning Screech"), ("mummy", "blinded", "Dreadful Glare")],
)
def test_a_target_that_cannot_see_or_hear_it_is_pointed_out(monster, lack, action):
    assert old(monster, f"use {action} on ana").tests
    assert "Ana is not affected" in old(monster, f"cond ana {lack}", f"use {action} on ana").log


@pytest.mark.parametrize("healer", ["planetar", "unicorn"])
def test_a_cure_comes_before_the_healing_that_goes_with_it(healer):
    poisoning = "attack ana with beard by b1 success rolled 1 1"
    table = old(healer, "add bearded devil", poisoning, "use healing touch on ana")
    assert (table["ana"].hp, effects(table, "ana")) == (200, set())


def test_a_wall_falls_with_its_maker():
    table = old("ice devil", "use wall of ice on ana")
    assert "Wall of Ice" in effects(table, "i1")
    assert "Wall of Ice" not in effects(table.do("cond i1 stunned"), "i1")


def test_a_dryad_charms_one_humanoid_and_some_beasts():
    table = old("dryad", "add wolf", "use fey charm on ana failure")
    assert "may use" not in table.do("use fey charm on w1 failure").log
    assert "may use" in table.do("use fey charm on bo").log
    assert effects(table.do("ana -1").do("accept ana rolled 20"), "ana") == {"immune to fey charm"}


def test_the_lured_ignore_another_harpy():
    table = old("harpy", "add harpy", "use luring song on ana failure", "use luring song on ana by h2")
    assert "Ana is not affected" in table.log


@pytest.mark.parametrize("commands", [["next", "accept h1"], ["use hazard on ana success"]])
def test_a_song_ends_with_the_singing_or_at_a_hazard(commands):
    table = old("harpy", "use luring song on ana failure")
    assert "charmed" in table.has("ana")
    for command in commands:
        table.do(command)
    assert "charmed" not in table.has("ana")


def test_an_animated_thing_stops_in_an_antimagic_field():
    table = old("flying sword", "cast antimagic field on f1 by ana")
    with pytest.raises(Refused, match="cannot act"):
        table.do("attack bo by f1")


@pytest.mark.parametrize(
    ("monster", "action"),
    [("ghost", "etherealness"), ("phase spider", "ethereal jaunt"), ("nightmare", "ethereal stride")],
)
def test_the_ethereal_are_out_of_reach_until_they_return(monster, action):
    label = f"{monster[0]}1"
    table = old(monster, f"use {action}", f"hit {label} 25 5 force by ana")
    assert table[label].hp == table[label].max_hp
    assert table.do(f"use {action}").do(f"hit {label} 25 5 force by ana")[label].hp == table[label].max_hp - 5
