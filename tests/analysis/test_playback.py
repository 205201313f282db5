import pytest

from tests.playing import play
from tests.table import Table, duel
from tracker.analysis.playback import Reel, involved


@pytest.fixture
def table():
    """Entries 1 to 5 set it up, and Ana's turn of round 1 begins at 5."""
    return duel().do(
        "attack o1 rolled 20 8 8",  # 6
        "next",  # 7
        "attack ana rolled 2",  # 8
        "next",  # 9, round 2
        "damage ana 30",  # 10
        "next",  # 11
        "kill o1",  # 12
    )


def visits(reel, unit, step):
    return list(iter(lambda: reel.step(unit, step) and reel.at + 1, False))


@pytest.mark.parametrize(
    ("unit", "places"),
    [("entry", range(1, 12)), ("turn", [5, 7, 9, 11]), ("round", [5, 9])],
)
def test_stepping_goes_both_ways_and_then_to_the_end(table, unit, places):
    reel = Reel(table.session.timeline)
    assert [each - 1 for each in visits(reel, unit, 1)] == [*places, 12]
    assert [each - 1 for each in visits(reel, unit, -1)] == [*reversed(places), 0]


def test_highlights_are_criticals_falls_and_deaths_and_stepping_stops_at_the_last(table):
    reel = Reel(table.session.timeline)
    assert reel.highlights == [(6, "critical"), (10, "down"), (12, "death")]
    reel.go(7)
    assert (reel.step("highlight", -1), reel.step("highlight", -1), reel.at) == (True, False, 6)


def test_a_filter_keeps_to_a_creatures_entries_and_turns_but_the_state_is_whole(table):
    reel = Reel(table.session.timeline)
    reel.keep_to(table["o1"])
    assert reel.stops == [1, 4, 6, 7, 8, 11, 12]
    assert [each - 1 for each in visits(reel, "turn", 1)] == [7, 11, 12]
    assert reel.state == table.state
    assert [each.kind for each in reel.highlights] == ["critical", "death"]


def test_whoever_is_behind_an_effect_is_involved():
    table = duel().do("concentrate o1 hex", "cond ana blinded from o1")
    assert involved(table.entry) == {table["ana"].id, table["o1"].id}


@pytest.mark.parametrize(
    ("commands", "fates"),
    [
        ("undo", ["undone"]),
        ("undo, redo", [None]),
        ("overrule ana success", ["replaced", None]),
        ("overrule ana success, undo", [None, "undone"]),
        ("overrule ana success, undo, redo", ["replaced", None]),
        ("overrule ana success, undo, undo", ["undone", "undone"]),
    ],
)
def test_what_does_not_count_is_left_out_or_has_a_fate(commands, fates):
    timeline = duel().do("attack o1 rolled 2", *commands.split(", ")).session.timeline
    reel = Reel(timeline, undone=True)
    assert [reel.fate(each) for each in reel.entries[5:]] == fates
    assert len(Reel(timeline).entries) == 5 + fates.count(None)


def test_an_undone_critical_is_no_highlight():
    timeline = duel().do("attack o1 rolled 20", "undo").session.timeline
    assert Reel(timeline, undone=True).highlights == []


def test_showing_and_hiding_the_undone_keeps_the_moment():
    reel = Reel(duel().do("damage o1 1", "undo", "damage o1 2").session.timeline)
    reel.go(6)
    reel.show_undone(True)
    assert (reel.at, reel.state.creatures[2].hp) == (7, 58)
    reel.step("entry", -1)
    assert reel.state.creatures[2].hp == 59
    reel.show_undone(False)
    assert (reel.at, reel.state.creatures[2].hp) == (5, 60)


def test_a_filter_tells_apart_creatures_that_had_one_id():
    table = duel().do("add Imp ac 9 hp 6")
    imp = table["i1"]
    table.do("kill i1", "undo", "undo", "add Rat ac 9 hp 2", "kill r1")
    reel = Reel(table.session.timeline, undone=True)
    reel.keep_to(table["r1"])
    assert reel.stops == [8, 9]
    reel.keep_to(imp)
    assert (reel.stops, reel.highlights) == ([6, 7], [])
    reel.show_undone(False)
    assert reel.only is None


def test_the_state_is_right_all_through_a_long_run_of_undone_entries():
    table = Table("d20", "add Oaf ac 9 hp 500", *["damage o1 1"] * 100, *["undo"] * 100)
    reel = Reel(table.session.timeline, undone=True)
    for place in (101, 2, 70, 69, 34, 100):
        reel.go(place)
        assert reel.state.creatures[1].hp == 501 - place


def test_a_reel_stands_still_while_the_fight_goes_on():
    table = Table("d20")
    list(play(table, 3, 120))
    states = [table.session.timeline.state_at(at) for at in range(len(table.session.timeline.line) + 1)]
    reel = Reel(table.session.timeline)
    table.do(*["undo"] * 40, "add Rat ac 9 hp 2")
    for place in reversed(range(len(states))):
        reel.go(place)
        assert reel.state == states[place]
