"""Groups that attack and take their turns together, readied actions, and leaving a fight."""

import pytest

from tests.table import Table, duel
from tracker.rules.turns.victory import experience, winner
from tracker.wording.lines import plain
from tracker.wording.roster import roster_lines


def horde(rules="d20"):
    return Table(
        rules,
        "add Ana pc ac 10 hp 50 init 5, Bo pc ac 10 hp 50 init 4, Cy pc ac 10 hp 4 init 3",
        "add 6 Gob ac 10 hp 5 xp 25 group mob init 15",
        "action g* Jab +0 1d4 piercing",
        "start",
    )


def victims(table):
    return " ".join(table.state.creatures[test.against].label for test in table.tests)


@pytest.mark.parametrize("rules", ["d20", "dodge", "srd-5.1", "srd-5.2"])
def test_attackers_take_the_targets_in_turn(rules):
    table = horde(rules).do("attack party by g* rolled 15 15 15 2 15 15 1 2 1 3 1")
    assert victims(table) == "Ana Bo Cy Ana Bo Cy"
    assert [table[who].hp for who in ("ana", "bo", "cy")] == [49, 45, 2]


def test_a_mob_turns_from_the_fallen_unless_they_are_named():
    table = horde().do("attack party by g* rolled 2 2 15 2 2 2 4")
    assert victims(table) == "Ana Bo Cy Ana Bo Ana"
    assert victims(table.do("attack party by g1-3")) == "Ana Bo Ana"
    assert victims(table.do("attack ana,cy by g1-2")) == "Ana Cy"


def test_each_member_has_its_own_start_and_end():
    table = horde().do("effect g2 burning ongoing 2 fire", "cond g5 blinded save con 5", "kill g3")
    table.do("next group rolled 19")
    assert (table.turn, table.state.round, table["g2"].hp, table["g5"].effects) == ("Ana", 1, 3, ())


def test_next_group_ends_with_the_round_when_the_group_is_alone():
    table = horde().do("remove party", "next", "next group")
    assert (table.turn, table.state.round) == ("G1", 2)


def test_members_begin_their_turns_before_they_attack_and_only_once():
    table = horde().do("effect g2 burning ongoing 9 fire", "effect g3 smoke ongoing 2 fire")
    table.do("cond g4 stunned until start g4", "attack ana by g* rolled 2 2 2 2 2")
    assert [table.state.creatures[test.who].label for test in table.tests] == ["G1", "G3", "G4", "G5", "G6"]
    table.do("cond g6 dodging", "next group")
    assert (table["g3"].hp, list(table.has("g6")), table.turn) == (3, ["dodging"], "Ana")


def test_a_group_rolls_initiative_again_as_one():
    table = horde().do("init all roll rolled 3 18 2 9")
    assert table.order == "Bo G1 G2 G3 G4 G5 G6 Ana Cy"
    assert (table.turn, table["g6"].initiative) == ("G1", 9)


def test_those_who_flee_or_surrender_are_beaten_and_the_removed_are_not():
    table = horde().do("flee g1-3", "surrender g4", "kill g5", "remove g6")
    assert (experience(table.session.rules, table.state), winner(table.state)) == (125, "party")


def test_a_readied_action_is_used_with_the_reaction_or_lapses():
    table = duel().do("ready ana shoot whoever moves", "attack o1", "next")
    assert list(table.has("ana")) == ["readied"]
    table.do("hit o1 15 4 by ana")
    assert (table["ana"].effects, table["ana"].spent) == ((), {"reaction": 1})
    assert table.do("undo", "next")["ana"].effects == ()


def test_a_groups_attacks_are_gathered_into_a_line_for_each_target():
    assert horde().do("attack party by g* rolled 15 2 3 12 3 20 1 4 2 3").log.splitlines() == [
        "G1-6 Jab (+0): 3 of 6 hit",
        "Ana: G1 15, G4 12 hit AC 10. 1+4 = 5 piercing. 45/50 hp",
        "Bo: 2 miss AC 10",
        "Cy: G6 CRITICAL hit AC 10; 1 miss. 5 piercing. 0/4 hp, DYING, unconscious, prone",
    ]


def test_a_groups_initiative_is_one_item_in_the_log():
    assert horde().do("init g* 12 ana 3").log == "Initiative: G1-6 12, Ana 3"


def test_the_status_gives_one_line_to_members_who_stand_alike():
    table = Table("srd-5.2", "add 8 Pawn ac 11 hp 9 init 5", "start", "p4 -2")
    lines = [plain(line).partition(":")[0] for line in roster_lines(table.session.rules, table.state)]
    assert lines == ["Round 1.", "P1 (its turn)", "P2, P3, P5-8", "P4"]
