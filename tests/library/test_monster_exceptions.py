"""Where a monster's own clause overrides a general rule, or hangs on what it sees."""

import pytest

from tests.library.test_monster_rules import against, effects, old, swallowed
from tests.table import Table


@pytest.mark.parametrize(
    ("name", "hindrance", "sees"),
    [
        ("knight", "cond ana invisible", False),
        ("knight", "cast fog cloud on ana by bo", False),
        ("knight", "cond foes blinded", False),
        ("knight", "cond ana prone", True),
        ("marilith", "cond ana invisible", True),
    ],
)
def test_a_parry_needs_sight_of_the_attacker(name, hindrance, sees):
    label = f"{name[0]}1"
    table = old(name, hindrance, f"hit {label} 19 4 by ana", f"react {label} parry")
    assert ("only if" not in table.log) == sees


def test_a_remark_names_only_what_is_amiss():
    log = old("vampire", "cond ana invisible", "use charm on ana").log
    assert "not invisible" in log
    assert "not blinded" not in log


def test_the_swallowed_are_warned_off_those_outside():
    assert "outside" in swallowed("hit bo 20 3 by ana").log
    assert "outside" not in swallowed("hit p1 20 3 by ana").log


def test_a_poison_that_spares_does_so_however_great_the_damage():
    table = against("phase spider", "add Cy pc ac 10 hp 4", "attack cy rolled 15 8 8 8")
    assert table["cy"].status == "stable"
    assert "paralyzed" in effects(table, "cy")


def test_it_spares_only_from_the_poison_if_that_is_what_it_says():
    table = old("giant spider", "add Cy pc ac 10 hp 5", "attack cy with bite rolled 15 1 1 8 8")
    assert table["cy"].status == "stable"
    table = old("giant spider", "add Cy pc ac 10 hp 4", "attack cy with bite rolled 15 1 1 8 8")
    assert table["cy"].status == "dead"


def test_a_sure_success_against_magic_beats_a_conditions_sure_failure():
    table = against("rakshasa", "cond r1 stunned", "cast fireball on r1 by ana dc 30")
    assert table.tests[0].success
    assert not table.do("save r1 dex 1").tests[0].success


def test_shared_damage_keeps_its_types():
    table = old("shield guardian", "use amulet on ana")
    whole = table["s1"].hp
    table.do("ana -10 poison + 7 fire")
    assert (table["ana"].hp, table["s1"].hp) == (192, whole - 4)  # its 5 poison does nothing
    assert table.do("ana -1 poison")["s1"].hp == whole - 4


def corroded(fields, times):
    return old("gray ooze", f"add Cy pc hp 200 {fields}", *("attack cy success", "accept g1") * times)


def test_armor_is_destroyed_when_nothing_is_left_of_it():
    table = corroded("ac 12", 2)
    assert "armor destroyed" in effects(table, "cy")
    assert "may apply" not in table.do("attack cy success").log


def test_armor_corrodes_below_10_on_the_clumsy():
    assert corroded("ac 10 dex 8", 1).do("hit cy 1 1").tests[0].target == 9


def test_without_its_armor_a_creature_has_its_dexterity_again():
    table = corroded("ac 14 dex 14", 3).do("use armor destroyed by cy")
    assert table.do("hit cy 1 1").tests[0].target == 12


def test_a_weapon_is_destroyed_at_its_fifth_corrosion():
    table = old("rust monster", *("use antennae on ana weapon failure",) * 5)
    assert "destroyed" in table.log
    assert not effects(table, "ana")


def test_a_multiattack_takes_any_mix():
    table = against("assassin", "use multiattack on ana two light crossbow")
    swings = [test.name for test in table.tests if test.kind == "attack"]
    assert swings == ["Shortsword", "Light Crossbow", "Light Crossbow"]


@pytest.mark.parametrize("rules", ["srd-5.1", "srd-5.2"])
def test_a_lycanthrope_starts_as_a_hybrid_unless_it_has_a_form(rules):
    assert against("werebear", rules=rules)["w1"].creature.size == "large"
    table = Table(rules, "add werebear", "use shape humanoid by w1", "start")
    assert effects(table, "w1") == {"humanoid form"}


@pytest.mark.parametrize("name", ["vrock", "magmin", "deva"])
def test_what_leaves_no_body_cannot_be_revived(name):
    label = f"{name[0]}1"
    assert against(name, f"kill {label}", f"cast revivify on {label} by ana")[label].status == "dead"


def test_a_fiend_slain_at_home_leaves_its_body():
    assert against("vrock", "kill v1", "skip v1", "cast revivify on v1 by ana")["v1"].status == "up"


def test_who_looks_away_from_a_gaze_cannot_see_its_owner():
    table = old("basilisk", "enter ana petrifying", "next", "accept b1", "action ana Axe +5 1 slashing")
    assert table.do("attack b1 by ana").tests[0].disadvantage
    assert not table.do("attack bo by ana").tests[0].disadvantage
    assert table.do("attack ana by b1").tests[0].advantage
    assert "Petrifying Gaze may apply" in table.do("next", "next", "next").log
    assert "averting its eyes" in effects(table.do("accept b1"), "ana")


def test_the_surprised_cannot_look_away():
    assert "Looking Away" not in old("sea hag", "enter ana horrific", "cond ana surprised", "next").log
    assert "Looking Away" in old("sea hag", "enter ana horrific", "next").log


def test_the_eyeless_meet_no_gaze():
    table = old("medusa", "add grimlock ally", "use petrifying gaze on g1,ana by m1")
    assert [test.who for test in table.tests] == [table["ana"].id]


def test_a_teleport_offers_to_end_a_grapple():
    table = old("marilith", "cond m1 grappled by ana", "use teleport", "accept m1")
    assert "grappled" not in effects(table, "m1")


def test_a_push_offers_to_end_a_grapple():
    table = old(
        "adult bronze dragon", "cond ana grappled by bo", "use repulsion on ana failure", "accept ana"
    )
    assert "grappled" not in effects(table, "ana")
