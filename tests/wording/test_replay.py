import pytest

from tests.table import Table
from tracker.analysis.playback import Reel
from tracker.wording.lines import plain
from tracker.wording.replay import LogSearch, Query, reel_lines


@pytest.fixture
def reel():
    table = Table("d20", "add Zoë pc ac 15 hp 30, 10 Goblin ac 12 hp 60")
    table.do("damage g1 5 fire", "damage g10 15 cold", "damage zoe 5 fire", "damage g1-3 1", "log a (b* [c]")
    return Reel(table.do("damage g4 9 acid", "undo").session.timeline)


def found(reel, text):
    search, places = LogSearch(reel), []
    while (place := search.find(Query(text), 1)) and place not in places:
        places.append(place)
        reel.go(place)
    return places


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("FIRE", [2, 4]),
        ("fire goblin", [2]),
        ("g1", [1, 2, 5]),
        ("g2", [1, 5]),
        ("5 cold", []),
        ("zoe fi", [4]),
        ("ZOË fi", [4]),
        ("(b* [", [6]),
        ("acid", []),
    ],
)
def test_a_search_takes_words_in_any_order_names_and_whole_numbers(reel, text, places):
    assert found(reel, text) == places


def test_a_search_goes_backward_and_round_and_keeps_to_what_is_listed(reel):
    search = LogSearch(reel)
    assert search.find(Query("fire"), -1) == 4
    reel.keep_to(reel.end.creatures[2])
    assert search.find(Query("fire"), -1) == 2
    reel.keep_to(None)
    reel.show_undone(True)
    assert search.find(Query("undone"), 1) == 7


def test_matches_are_counted_as_far_as_the_log_has_been_read(reel):
    search = LogSearch(reel)
    reading = search.reading()
    next(reading), next(reading)
    assert search.count(Query("fire")) == (1, False)
    list(reading)
    assert search.count(Query("fire")) == (2, True)


def test_every_line_of_an_undone_entry_is_marked_and_names_its_own_creatures():
    table = Table(
        "d20", "add Imp ac 9 hp 6, Oaf ac 9 hp 9", "damage all 2", "undo", "undo", "add Rat ac 9 hp 2"
    )
    reel = Reel(table.session.timeline, undone=True)
    assert [plain(each) for each in reel_lines(reel, reel.entries[0])] == [
        "[undone] I1: joined (Imp)",
        "[undone] O1: joined (Oaf)",
    ]
    assert plain(reel_lines(reel, reel.entries[2])[0]) == "R1: joined (Rat)"
