import subprocess
import sys

import pytest

from tracker.errors import BadFile, NotStored, Refused
from tracker.files.notices import take_notices
from tracker.library.user_library import forget, shelf, shelf_path, shelve
from tracker.model.creature import Creature

IMP, ORC = Creature("Imp", 13, 10, text="Line one.\nLine\u2028two."), Creature("Örc", 13, 15)


def test_creatures_come_back_whole_under_their_folded_names():
    assert set(shelf()) == set()
    assert shelve(iter([IMP, ORC])) == []
    assert set(shelf()) == {"imp", "orc"}
    assert shelf()["imp"].creature() == IMP


def test_nothing_is_replaced_unless_that_is_asked_for():
    shelve([IMP])
    stronger = Creature("IMP", 13, 30)
    assert shelve([stronger, ORC, Creature("orc", 1, 1)]) == ["IMP", "orc"]
    assert [card.creature() for card in shelf().values()] == [IMP, ORC]
    assert shelve([stronger], replace=True) == []
    assert shelf()["imp"].creature() == stronger


def test_the_same_creature_from_another_file_is_no_clash():
    shelve([Creature("Imp", 13, 10, source="a.json")])
    assert shelve([Creature("Imp", 13, 10, source="b.json")]) == []


def test_forgetting_takes_the_whole_name():
    shelve([IMP, ORC])
    with pytest.raises(Refused, match='Did you mean "Imp"'):
        forget("im")
    assert forget("ORC") == "Örc"
    assert set(shelf()) == {"imp"}


def test_a_file_saved_by_an_editor_reads_the_same():
    shelve([IMP, ORC])
    path = shelf_path()
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert [card.creature() for card in shelf().values()] == [IMP, ORC]


@pytest.mark.parametrize(
    ("old", "new", "message", "left"),
    [
        (b'"format"', b'"formal"', "line 1: this line is damaged", {"imp", "orc"}),
        (b'"hp":15}', b'"hp":1', "line 3: this line is damaged", {"imp"}),
        (b'"hp":15', b'"hp":15,"wings":2', "line 3: this line is damaged", {"imp", "orc"}),
        (b"\xc3\x96rc", b"\xffrc", "line 3: this line is damaged", {"imp"}),
        (b"\xc3\x96rc", b"imp", 'line 3: "imp" is also on line 2', {"imp"}),
    ],
)
def test_a_bad_line_costs_only_itself_and_stays_in_the_file(old, new, message, left):
    shelve([IMP, ORC])
    shelf_path().write_bytes(shelf_path().read_bytes().replace(old, new))
    (bad,) = (line for line in shelf_path().read_bytes().splitlines() if new in line and b"Imp" not in line)
    assert set(shelf()) == left
    shelve([Creature("Elk", 10, 13)])
    assert forget("elk") == "Elk"
    assert shelf()["imp"].creature() == IMP
    assert shelf_path().read_bytes().splitlines().count(bad) == 1
    (notice,) = take_notices()
    assert f"creatures.jsonl: {message}" in notice


def test_a_newer_file_is_reported_and_left_alone():
    shelve([IMP])
    newer = shelf_path().read_bytes().replace(b'"version":', b'"version":9')
    shelf_path().write_bytes(newer)
    assert not shelf()
    assert "newer version" in take_notices()[0]
    with pytest.raises(BadFile, match="newer version"):
        shelve([ORC])
    assert shelf_path().read_bytes() == newer


def test_a_folder_that_cannot_be_made_is_a_message():
    folder = shelf_path().parent
    folder.parent.mkdir(parents=True)
    folder.write_text("in the way")
    assert set(shelf()) == set()
    with pytest.raises(NotStored, match="could not be written"):
        shelve([IMP])


def test_imports_at_the_same_time_lose_nothing():
    program = (
        "import sys\nfrom tracker.library.user_library import shelve\n"
        "from tracker.model.creature import Creature\n"
        "for n in range(10): shelve([Creature(f'{sys.argv[1]} {n}', 10, 10)])"
    )
    writers = [subprocess.Popen([sys.executable, "-c", program, name]) for name in "abc"]
    assert [each.wait() for each in writers] == [0, 0, 0]
    assert len(set(shelf())) == 30
