"""Damage, healing, dying and concentration."""

import pytest

from tests.table import Table, duel
from tracker.model.creature import Creature, Trait
from tracker.model.element import Modifier
from tracker.rules.turns.victory import experience, is_finished, winner


@pytest.mark.parametrize(
    ("fields", "damage", "taken"),
    [
        ("resist fire", "7 fire + 3 cold", 3 + 3),
        ("resist fire", "3 fire + 3 fire", 3),
        ("vulnerable fire", "7 fire", 14),
        ("resist fire vulnerable fire", "7 fire", 6),
        ("immune fire vulnerable fire", "7 fire", 0),
        ("resist fire", "7", 7),
        ("", "1d4-9 fire + 2 cold", 2),
        ("resist slashing nonmagical", "8 slashing", 4),
        ("resist slashing nonmagical", "8 slashing magical", 8),
        ("resist slashing nonmagical", "8 slashing silvered", 4),
        ("immune slashing nonmagical nonsilvered", "8 slashing silvered", 8),
        ("immune slashing nonmagical nonadamantine", "8 slashing", 0),
    ],
)
def test_each_type_meets_its_defences(fields, damage, taken):
    assert duel(oaf=fields).do(f"damage o1 {damage}")["o1"].hp == 60 - taken


def test_a_save_halves_before_resistance_and_vulnerability():
    assert duel(oaf="vulnerable fire").do("save o1 dex 5 7 fire half rolled 9")["o1"].hp == 60 - 6
    assert duel(oaf="resist fire").do("save o1 dex 5 7 fire half rolled 9")["o1"].hp == 60 - 1


def test_an_area_rolls_once_and_each_target_saves():
    table = Table("d20", "add 3 Pawn ac 9 hp 30", "save p* dex 12 2d6 fire half rolled 12 11 2 6 5")
    assert [table[f"p{n}"].hp for n in (1, 2, 3)] == [25, 19, 19]
    table.do("save p1-2 dex 12 4 fire rolled 12 11")
    assert [table[f"p{n}"].hp for n in (1, 2, 3)] == [25, 15, 19]


@pytest.mark.parametrize(
    ("save", "face", "taken"), [("dex", 19, 0), ("dex", 2, 4), ("con", 19, 4), ("con", 2, 9)]
)
def test_evasion(save, face, taken):
    assert duel(ana="evasion").do(f"save ana {save} 12 9 fire half rolled {face}")["ana"].hp == 30 - taken


def test_temporary_hit_points_go_first_after_defences_and_the_higher_stays():
    table = duel(ana="resist fire").do("temp ana 4", "temp ana 6", "temp ana 5", "damage ana 16 fire")
    assert (table["ana"].temp_hp, table["ana"].hp) == (0, 28)


def test_healing_stops_at_the_maximum_and_raises_nobody():
    table = duel().do("damage ana 3", "heal ana 2d8 rolled 8 8", "damage o1 60", "heal o1 5")
    assert (table["ana"].hp, table["o1"].hp, table["o1"].status) == (30, 0, "dead")
    assert (table.do("revive o1")["o1"].hp, table["o1"].status) == (1, "up")


def test_an_announced_hit_meets_defence_and_resistance():
    table = duel(oaf="resist slashing")
    assert table.do("hit o1 11 9 slashing")["o1"].hp == 60
    assert table.do("hit o1 12 9 slashing")["o1"].hp == 56
    assert table.do("hit o1 3 1d6 fire crit rolled 5 5")["o1"].hp == 46


def test_monsters_may_deal_average_damage_and_roll_hit_points():
    table = duel(monster_damage="average").do("attack ana by o1 rolled 15 6", "attack o1 rolled 15 8")
    assert (table["ana"].hp, table["o1"].hp) == (30 - 5, 60 - 11)
    assert Table("srd-5.1", "add goblin rolled 6 5", monster_hp="rolled")["g1"].max_hp == 11
    assert Table("srd-5.1", "add goblin rolled 6 5")["g1"].max_hp == 7


def downed(rules="srd-5.2"):
    """Ana is dying, and hers is the next turn."""
    return duel(rules).do("next", "damage ana 30")


def death_saves(table, *faces):
    for face in faces:
        table.do(f"next rolled {face}")
        if table["ana"].status != "dead":
            table.do("next")
    return table["ana"]


def test_at_0_a_party_member_is_unconscious_and_dying():
    table = downed()
    assert (table["ana"].status, table.has("ana")) == ("dying", ["unconscious", "prone"])


@pytest.mark.parametrize(("damage", "status"), [(59, "dying"), (60, "dead")])
def test_massive_damage(damage, status):
    assert duel().do(f"damage ana {damage}")["ana"].status == status


@pytest.mark.parametrize(
    ("faces", "status", "hp"),
    [
        ((10, 9, 10, 9, 10), "stable", 0),
        ((9, 10, 9, 10, 9), "dead", 0),
        ((1,), "dying", 0),
        ((1, 9), "dead", 0),
        ((9, 9, 20), "up", 1),
    ],
)
@pytest.mark.parametrize("rules", ["d20", "dodge", "srd-5.1", "srd-5.2"])
def test_death_saves(rules, faces, status, hp):
    ana = death_saves(downed(rules), *faces)
    assert (ana.status, ana.hp) == (status, hp)
    if status != "dying":
        assert (ana.death_successes, ana.death_failures) == (0, 0)


def test_a_death_save_takes_bonuses_to_saves_but_no_attribute():
    table = duel(ana="con 20 prof con").do(
        "effect ana luck +1 saves", "next", "damage ana 30", "next rolled 9"
    )
    assert (table.test.total, table["ana"].death_successes) == (10, 1)


def test_damage_at_0():
    assert downed().do("damage ana 1")["ana"].death_failures == 1
    assert downed().do("attack ana rolled 15 15 1 1")["ana"].death_failures == 2
    assert downed().do("damage ana 30")["ana"].status == "dead"
    ana = downed().do("stabilise ana", "damage ana 1")["ana"]
    assert (ana.status, ana.death_failures) == ("dying", 1)


def test_the_stable_roll_no_death_saves():
    assert downed().do("stabilise ana", "next").tests == []


def test_healing_clears_the_count_and_leaves_it_prone():
    table = downed().do("damage ana 1", "heal ana 4")
    assert (table["ana"].status, table["ana"].hp, table["ana"].death_failures) == ("up", 4, 0)
    assert table.has("ana") == ["prone"]


@pytest.mark.parametrize(("rules", "hp", "status"), [("srd-5.1", 0, "stable"), ("srd-5.2", 1, "up")])
@pytest.mark.parametrize("way", [("damage o1 99 nonlethal",), ("damage o1 99", "spare o1"), ("knockout o1",)])
def test_knocking_out(rules, hp, status, way):
    table = duel(rules).do(*way)
    assert (table["o1"].hp, table["o1"].status) == (hp, status)
    assert "unconscious" in table.has("o1")
    assert winner(table.state) == "party"


def test_a_monster_may_be_given_death_saves():
    table = duel().do("damage o1 60", "dying o1", "next rolled 12")
    assert (table.turn, table["o1"].death_successes) == ("O1", 1)


def test_changes_to_the_maximum():
    table = duel().do("damage ana 4", "maxhp ana -10")
    assert (table["ana"].hp, table["ana"].max_hp) == (20, 20)
    assert (table.do("maxhp ana +5")["ana"].hp, table["ana"].max_hp) == (25, 25)
    assert table.do("rest long")["ana"].max_hp == 30
    assert table.do("maxhp ana -30")["ana"].status == "dead"


def test_undead_fortitude():
    trait = Trait(
        "Grit", elements=(Modifier("fortitude", only=("con",), amount="5", unless=("radiant", "critical")),)
    )
    table = Table("srd-5.2", recruits=[Creature("Husk", 8, 5, traits=(trait,))])
    assert (table.do("damage h1 9 rolled 14")["h1"].hp, table.test.target) == (1, 14)
    for blow in ("damage h1 9 rolled 13", "damage h1 1 radiant rolled 20", "hit h1 20 1 crit rolled 20"):
        assert table.do(blow)["h1"].status == "dead"
        table.do("undo")


def test_a_troll_gets_up_unless_it_was_burnt():
    regrows = (Modifier("regenerate", amount="10", unless=("fire",)), Modifier("undying"))
    table = Table(
        "srd-5.2", recruits=[Creature("Brute", 8, 30, traits=(Trait("Regrowth", elements=regrows),))]
    )
    table.do("init b1 5", "add Ana pc ac 9 hp 9 init 9", "start", "damage b1 99")
    assert winner(table.state) is None
    assert table.do("next")["b1"].hp == 10
    assert table.do("next", "damage b1 1 fire", "next")["b1"].hp == 9
    assert table.do("next", "next")["b1"].hp == 19
    assert table.do("next", "damage b1 40 fire", "next")["b1"].status == "dead"


def concentrating(rules="srd-5.2"):
    return duel(rules, ana="hp 300").do("concentrate ana web", "cond o1 restrained from ana")


@pytest.mark.parametrize(
    ("rules", "damage", "save", "dc"),
    [
        ("srd-5.2", 3, "con", 10),
        ("srd-5.2", 23, "con", 11),
        ("srd-5.2", 80, "con", 30),
        ("srd-5.1", 80, "con", 40),
        ("dodge", 23, "fortitude", 11),
        ("dodge", 80, "fortitude", 30),
    ],
)
def test_damage_calls_for_a_concentration_save(rules, damage, save, dc):
    test = concentrating(rules).do("temp ana 99", f"damage ana {damage}").test
    assert (test.name, test.target) == (save, dc)


def test_no_damage_calls_for_no_save_and_a_success_keeps_the_spell():
    table = concentrating()
    assert table.do("damage ana 0").tests == []
    assert (table.do("damage ana 1 rolled 10")["ana"].concentrating, table.has("o1")) == (
        "web",
        ["restrained"],
    )


@pytest.mark.parametrize(
    "ending",
    [
        *("damage ana 1 rolled 9", "cond ana stunned", "damage ana 300", "kill ana", "remove ana"),
        *("concentrate ana fog", "clear ana concentration"),
    ],
)
def test_what_ends_concentration_ends_its_effects(ending):
    table = concentrating().do(ending)
    assert table["ana"].concentrating != "web"
    assert table.has("o1") == []


def test_the_end_of_a_fight_is_noticed():
    table = duel(oaf="xp 450").do("add Pup ac 9 hp 1 xp 10 wave 3", "damage o1 60")
    assert winner(table.state) is None
    table.do("wave", "damage p1 1")
    assert (winner(table.state), is_finished(table.state), experience(table.session.rules, table.state)) == (
        "party",
        True,
        460,
    )
    assert (winner(downed().state), is_finished(downed().state)) == ("foes", False)


def test_adamantine_gets_past_what_it_should():
    assert duel(oaf="immune slashing nonadamantine").do("damage o1 8 slashing adamantine")["o1"].hp == 52


def test_becoming_stable_clears_the_count():
    assert downed().do("damage ana 1", "stabilise ana")["ana"].death_failures == 0


def test_damage_at_0_is_a_failure_even_into_temporary_hit_points():
    ana = downed().do("temp ana 40", "damage ana 35")["ana"]
    assert (ana.status, ana.death_failures, ana.temp_hp) == ("dying", 1, 5)


def test_the_dying_cannot_be_woken_without_healing():
    downed().refuses("clear ana unconscious", "Heal")


def test_ongoing_damage_tests_concentration():
    table = concentrating().do("effect ana burning ongoing 2 fire", "next", "next rolled 3")
    assert (table["ana"].concentrating, table.has("o1")) == (None, [])


def test_the_maximum_stays_within_what_a_file_can_hold():
    assert duel(ana="hp 1000000").do("maxhp ana +1000000")["ana"].max_hp == 1_000_000


@pytest.mark.parametrize("rules", ["srd-5.1", "srd-5.2"])
def test_a_swarm_neither_heals_nor_gains_temporary_hit_points(rules):
    swarm = Table(rules, "add swarm of rats", "s1 -5", "s1 +5", "temp s1 5")["s1"]
    assert (swarm.max_hp - swarm.hp, swarm.temp_hp) == (5, 0)
