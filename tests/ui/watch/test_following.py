import pytest

from tests.ui.playing import PARTY, session_after
from tests.ui.watch.fights import do
from tracker.ui.screens.watch.following import Follower


@pytest.fixture
def session():
    return session_after(PARTY, "start", "ana -4")


def ana(follower):
    follower.poll()
    return follower.view.order[0].vitals.hp


def test_a_torn_line_counts_once_it_is_whole(session):
    path = session.journal.path
    do(session, "ana -6")
    whole = path.read_bytes()
    path.write_bytes(whole[:-40])
    follower = Follower(path)
    assert (ana(follower), follower.trouble) == (26, None)
    path.write_bytes(whole)
    assert ana(follower) == 20
    assert not follower.poll()


def test_a_torn_line_may_be_cut_off_by_the_next_command(session):
    follower = Follower(session.journal.path)
    with session.journal.path.open("ab") as file:
        file.write(b'{"id": 4, "par')
    assert ana(follower) == 26
    do(session, "ana -1")
    assert ana(follower) == 25


def test_a_deleted_journal_is_followed_again_when_it_comes_back(session):
    follower = Follower(session.journal.path)
    session.journal.path.unlink()
    assert ana(follower) == 26
    assert "cannot be read" in str(follower.trouble)
    do(session, "ana -1")
    assert (ana(follower), follower.trouble) == (25, None)


@pytest.mark.parametrize("in_place", [True, False])
@pytest.mark.parametrize("commands", [1, 9], ids=["shorter", "longer"])
def test_another_fight_may_take_its_place(session, in_place, commands):
    follower = Follower(path := session.journal.path)
    other = session_after("add Zed pc ac 10 hp 50", *["zed -1"] * commands).journal.path
    path.write_bytes(other.read_bytes()) if in_place else other.replace(path)
    assert ana(follower) == 50 - commands
    assert [each.label for each in follower.view.order] == ["Zed"]


def test_a_damaged_line_leaves_the_last_view_until_it_is_mended(session):
    follower = Follower(path := session.journal.path)
    sound = path.read_bytes()
    path.write_bytes(sound + b"{}\n")
    assert ana(follower) == 26
    assert "line 5" in str(follower.trouble)
    path.write_bytes(sound)
    do(session, "ana -1")
    assert (ana(follower), follower.trouble) == (25, None)
