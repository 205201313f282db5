"""Initiative, turns, labels and arrivals."""

import pytest
from msgspec.structs import replace

from tests.table import Table, duel
from tracker.model.action import Action, Note
from tracker.model.commands import SetReserves
from tracker.model.creature import Creature
from tracker.model.requests import Request
from tracker.model.state import Recruit
from tracker.rules.turns.order import next_up


def four():
    adds = ", ".join(
        f"{name} pc ac 9 hp 9 init {n}" for name, n in (("Al", 40), ("Bo", 30), ("Cy", 20), ("Di", 10))
    )
    return Table("d20", f"add {adds}", "start")


@pytest.mark.parametrize(("rules", "field"), [("d20", "dex 16"), ("dodge", "agility 3")])
def test_start_rolls_only_the_missing_initiatives(rules, field):
    table = Table(rules, f"add Al pc ac 9 hp 9 init 12, Oaf ac 9 hp 9 {field}", "start rolled 10")
    assert (table.order, table["o1"].initiative, table.state.round, table.tests) == ("O1 Al", 13, 1, [])


def test_ties_go_to_the_modifier_then_the_party_then_the_order_of_adding():
    table = Table(
        "d20", "add 2 Oaf ac 9 hp 9 init 5, Al pc ac 9 hp 9 init 5, Urk ac 9 hp 9 dex 12 init 5", "start"
    )
    assert table.order == "U1 Al O1 O2"


def test_the_dead_are_skipped_and_the_dying_are_not():
    assert four().do("kill bo", "damage cy 9").turns(3) == "Cy Di Al"


def test_a_newcomer_above_the_turn_waits_and_one_below_acts():
    table = four().do("next", "add Ed pc ac 9 hp 9 init 35, Flo pc ac 9 hp 9 init 25")
    assert (table.turn, table.turns(6)) == ("Bo", "Flo Cy Di Al Ed Bo")


def test_a_newcomer_whose_initiative_is_put_right_acts_in_this_round():
    assert four().do("next", "add Ed pc ac 9 hp 9 init 35", "init ed 15").turns(3) == "Cy Ed Di"


@pytest.mark.parametrize("move", ["init di 50", "move di before al"])
def test_one_moved_above_the_turn_before_acting_goes_next(move):
    table = four().do("next", move)
    assert (table.turn, table.turns(5)) == ("Bo", "Di Cy Di Al Bo")


def test_one_moved_down_after_acting_does_not_act_twice():
    assert four().do("next", "init al 15").turns(5) == "Cy Di Bo Cy Al"


def test_moving_the_current_creature_keeps_the_turn_and_skips_nobody():
    table = four().do("init al 5")
    assert (table.turn, table.turns(4), table.state.round) == ("Al", "Bo Cy Di Bo", 2)


def test_a_reordering_holds_through_arrivals_and_rounds():
    table = four().do("move cy before bo", "add Ed pc ac 9 hp 9 init 25")
    table.turns(5)
    assert table.order == "Al Cy Bo Ed Di"


def test_adding_and_reordering_expire_nothing():
    table = four().do("cond al charmed until start di", "move di before al", "add Ed pc ac 9 hp 9 init 99")
    assert table.has("al") == ["charmed"]


def test_removing_the_current_creature_starts_the_next_turn():
    table = four().do("remove al")
    assert (table.turn, table.state.round) == ("Bo", 1)
    assert (table.do("next", "next", "remove di").turn, table.state.round) == ("Bo", 2)


def test_a_fight_with_nobody_left_goes_on_when_someone_comes():
    table = four().do("remove party")
    assert table.state.turn is None
    table.refuses("next", "Nobody")
    assert table.do("add Ed pc ac 9 hp 9", "next").turn == "Ed"


def test_a_delayed_turn_resumes_without_starting_again():
    table = four().do("effect bo burning ongoing 1 fire", "next", "delay after cy")
    assert (table.turn, table.turns(2), table["bo"].hp) == ("Cy", "Bo Di", 8)
    assert table.order == "Al Cy Bo Di"
    table.refuses("delay", "last to act")


def test_next_and_start_each_have_their_time():
    Table("d20", "add Oaf ac 9 hp 9").refuses("next", "start")
    Table("d20").refuses("start", "Add")
    four().refuses("start", "already")


def test_surprise_in_2024_is_disadvantage_on_initiative():
    table = Table("srd-5.2", "add Oaf ac 9 hp 9", "surprise o1", "start rolled 18 4")
    assert (table["o1"].initiative, table.has("o1")) == (4, [])


def test_surprise_in_2014_costs_the_first_turn():
    table = Table("srd-5.1", "add Oaf ac 9 hp 9 surprised, Al pc ac 9 hp 9 init 1", "action o1 club +1 1")
    table.do("start rolled 18").refuses("attack al", "surprised")
    assert table.do("next").has("o1") == []


def test_groups_share_one_roll():
    table = Table(
        "d20", "add 3 Oaf ac 9 hp 9, Urk ac 9 hp 9", "start rolled 7 15", monster_initiative="group"
    )
    assert [each.initiative for each in table.state.fighters()] == [15, 7, 7, 7]
    assert table.do("add Oaf ac 9 hp 9")["o4"].initiative == 7
    table = Table("d20", "add Oaf ac 9 hp 9 group van, Urk ac 9 hp 9 group van", "start rolled 7 15")
    assert [each.initiative for each in table.state.fighters()] == [7, 7]


def test_a_lair_acts_at_20_loses_ties_and_stops_with_its_owner():
    owner = Creature("Wyrm", 9, 9, actions=(Action("Tremor", (Note("The floor shakes."),), "lair"),))
    table = Table(
        "d20", "add Al pc ac 9 hp 9 dex 1 init 20", "start", recruits=[Recruit(owner, initiative=5)]
    )
    assert table.order == "Al Lair W1"
    assert "shakes" in table.do("next", "use tremor").log
    table.refuses("damage lair 3", "not a creature")
    assert table.do("kill w1").turns(2) == "Al Al"


def test_a_wave_arrives_at_the_top_of_its_round_and_acts_in_it():
    table = duel().do("add 2 Pup ac 9 hp 9 init 25 wave 2")
    assert table.order == "Ana O1"
    assert (table.turns(4), table.state.reserves) == ("O1 P1 P2 Ana", ())


def test_who_is_next():
    table = four().do("kill bo")
    assert next_up(table.state).label == "Cy"
    assert next_up(table.do("next", "next").state).label == "Al"


@pytest.mark.parametrize(
    ("added", "labels"),
    [
        (["2 Grunt", "Gnasher", "Grunt", "Gnat"], "G1 G2 Gn1 G3 Gna1"),
        (['"Ana Vale" pc', '"Ana Roe" pc', "Next pc", "Zoë pc"], "Ana Ana2 Next1 Zoe"),
        (["Ёж", "1 '3 Eyes'", "???", "Иван pc"], "E1 Ey1 X1 Ivan"),
        (["G1 pc", "Grunt"], "G1 Gr1"),
    ],
)
def test_labels(added, labels):
    assert Table("d20", *(f"add {each} ac 9 hp 9" for each in added)).order == labels


def test_a_label_is_never_used_again():
    assert Table("d20", "add 2 Oaf ac 9 hp 9", "remove o2", "add Oaf ac 9 hp 9").order == "O1 O3"


def test_players_labels_show_neither_gaps_nor_real_names():
    table = Table(
        "d20", "add Oaf ac 9 hp 9 hidden, 3 Oaf ac 9 hp 9, Vampyr ac 9 hp 9 alias Butler", "hide o2"
    )
    assert [each.public_label for each in table.state.fighters()] == ["", "", "O1", "O2", "B1"]
    assert table.do("start", "reveal o1")["o1"].public_label == "O3"


def test_a_fight_has_a_limit_on_creatures():
    Table("d20", "add 5 Oaf ac 9 hp 9").refuses("add 1996 Oaf ac 9 hp 9", "2,000")


def test_a_fight_can_be_retitled_and_that_undone():
    table = Table("d20", "add ogre", "title The Long Night")
    assert (table.session.timeline.title, table.entry.title) == ("The Long Night", "The Long Night")
    assert table.do("undo").session.timeline.title == "New fight"


def test_a_waiting_wave_can_be_changed():
    table = Table("d20", "add Ana pc ac 10 hp 9, 2 Urk ac 9 hp 6 wave 3", "start")
    (wave,) = table.state.reserves
    table.session.submit(Request(SetReserves((replace(wave, count=3, wave=2),))))
    assert len(table.do("next").state.creatures) == 4
