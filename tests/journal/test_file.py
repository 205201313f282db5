"""Nothing is lost: torn lines, damage, full disks, vanished files and second writers."""

import errno
import os
from random import Random

import pytest
from filelock import FileLock

from tests.effort import effort
from tests.playing import play
from tests.table import Table
from tracker.commands import Scene, parse
from tracker.errors import BadFile, NotStored, Refused
from tracker.formats.rule_sets import load_rules
from tracker.journal import file as journal_module
from tracker.journal.listing import saved_fights, unfinished_fight
from tracker.journal.recordings import recorded_samples
from tracker.model.commands import WriteNote
from tracker.model.requests import Request
from tracker.session import Session


@pytest.fixture
def path(tmp_path):
    return tmp_path / "my fights" / "night one.jsonl"


@pytest.fixture
def table(path):
    return Table("d20", "add Ogg pc ac 9 hp 99", "damage ogg 1", "damage ogg 2", "damage ogg 4", path=path)


def do(session, command):
    return session.submit(parse(command, Scene.at_head(session.timeline)))


def hp_in(path):
    return Session.resume(path).state.creatures[1].hp


def test_the_file_is_only_appended_to(table, path):
    before = path.read_bytes()
    table.do("undo", "redo", "undo", "damage ogg 8")
    assert path.read_bytes().startswith(before)
    assert hp_in(path) == 99 - 1 - 2 - 8


def test_a_command_is_synced_before_it_shows(table, monkeypatch):
    seen = []
    monkeypatch.setattr(os, "fsync", lambda _: seen.append(table["ogg"].hp))
    table.do("damage ogg 8")
    assert (seen, table["ogg"].hp) == ([92], 84)


def test_a_cut_at_any_byte_keeps_every_whole_line_and_the_fight_goes_on(table, path):
    whole = path.read_bytes()
    ends = [at for at, byte in enumerate(whole) if byte == ord("\n")]
    for cut in range(ends[2], len(whole) + 1):
        path.write_bytes(whole[:cut])
        session = Session.resume(path)
        expected = 92 if cut >= ends[4] else 96 if cut >= ends[3] else 98
        assert session.state.creatures[1].hp == expected
        assert path.read_bytes() == whole[:cut], "reading changes nothing"
        if cut % 7 == 0 or any(abs(cut - end) < 3 for end in ends):
            do(session, "damage ogg 8")
            assert hp_in(path) == expected - 8


def test_a_tail_of_zeros_from_a_power_cut_is_a_torn_line(table, path):
    path.write_bytes(path.read_bytes() + bytes(4096))
    session = Session.resume(path)
    assert "cut short" in session.journal.notices[0]
    do(session, "damage ogg 8")
    assert hp_in(path) == 84


@pytest.mark.parametrize(
    ("spoil", "line"),
    [
        (lambda lines: [*lines[:3], lines[3].replace(b'"hp":96', b'"hp":98'), *lines[4:]], 4),
        (lambda lines: [*lines[:2], lines[2][:40] + b"\n", *lines[3:]], 3),
        (lambda lines: [*lines[:2], *lines[3:]], 3),
        (lambda lines: [*lines, lines[-1]], 6),
        (lambda lines: [*lines, b"hello\n"], 6),
        (lambda lines: [lines[0].replace(b"Strength", b"Strangth"), *lines[1:]], 1),
        (lambda lines: [b"title = 'Not a journal'\n"], 1),
    ],
)
def test_other_damage_is_reported_with_its_line_and_left_alone(table, path, spoil, line):
    spoilt = b"".join(spoil(path.read_bytes().splitlines(keepends=True)))
    path.write_bytes(spoilt)
    with pytest.raises(BadFile, match=f"night one.jsonl: line {line}: "):
        Session.resume(path)
    assert path.read_bytes() == spoilt


def test_a_newer_journal_is_refused_and_left_alone(table, path):
    newer = path.read_bytes().replace(b'"version":2', b'"version":3', 1)
    path.write_bytes(newer)
    with pytest.raises(BadFile, match="newer tracker"):
        Session.resume(path)
    assert path.read_bytes() == newer


def test_a_journal_that_an_editor_has_saved_still_opens(table, path):
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    do(Session.resume(path), "damage ogg 8")
    assert hp_in(path) == 84


@pytest.mark.parametrize("fault", [errno.ENOSPC, errno.EROFS, errno.EIO])
def test_what_cannot_be_stored_is_not_done_and_the_fight_goes_on(table, path, monkeypatch, fault):
    def fail(_):
        raise OSError(fault, os.strerror(fault))

    before = path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        for command in ("damage ogg 8", "undo"):
            with pytest.raises(NotStored, match=os.strerror(fault)):
                table.do(command)
    assert (table["ogg"].hp, path.read_bytes()) == (92, before)
    table.do("damage ogg 16")
    assert hp_in(path) == 76


@pytest.mark.parametrize(
    "mishap",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-900]),
    ],
)
def test_a_deleted_or_shortened_journal_is_written_again_in_full(table, path, mishap):
    table.do(*["temp ogg 0"] * 10)
    mishap(path)
    table.do("damage ogg 8")
    assert hp_in(path) == 84
    assert "written again" in table.session.journal.notices[0]


def test_a_file_that_took_the_journals_place_is_not_touched(table, path):
    path.write_bytes(b"my shopping list\n" * 2000)
    table.do("damage ogg 8")
    assert path.read_bytes() == b"my shopping list\n" * 2000
    assert hp_in(table.session.journal.path) == 84
    assert str(table.session.journal.path) in table.session.journal.notices[0]


def test_two_terminals_lose_none_of_each_others_entries(table, path):
    other = Session.resume(path)
    do(other, "damage ogg 8")
    table.do("damage ogg 16")
    assert other.journal.catch_up()
    assert not other.journal.catch_up()
    assert other.state == table.state
    path.unlink()
    do(other, "damage ogg 32")
    table.do("damage ogg 1")
    assert (hp_in(path), table.session.journal.path) == (92 - 8 - 16 - 32 - 1, path)


def test_an_undo_or_an_amendment_never_hits_an_entry_that_the_gm_has_not_seen(table, path):
    do(Session.resume(path), "damage ogg 8")
    with pytest.raises(Refused, match="Another terminal"):
        table.do("undo")
    assert table.do("undo")["ogg"].hp == 92


def test_a_held_lock_is_reported(table, path, monkeypatch):
    monkeypatch.setattr(journal_module, "LOCK_WAIT", 0.01)
    with FileLock(path.with_name(f".{path.name}.lock")), pytest.raises(NotStored, match="another tracker"):
        table.do("damage ogg 8")
    assert table.do("damage ogg 8")["ogg"].hp == 84


def test_an_untouched_fight_leaves_no_file_and_the_list_knows_what_is_finished():
    session = Session.begin(load_rules(), title="Tuesday", encounter="sample:x")
    assert saved_fights() == []
    for command in ("add Ana pc ac 9 hp 9, 200 Oaf ac 9 hp 1", "start"):
        do(session, command)
    assert (unfinished_fight("sample:x").round, unfinished_fight("sample:y")) == (1, None)
    do(session, "damage foes 1")
    assert (unfinished_fight("sample:x"), saved_fights()[0].title) == (None, "Tuesday")
    do(session, "undo")
    assert unfinished_fight("sample:x").path == session.journal.path


@pytest.mark.stress
def test_a_mangled_journal_opens_as_a_moment_of_the_fight_or_is_refused(path):
    table = Table(path=path)
    states = [table.state]
    states += [before for _, before in play(table, 1, 20)] + [table.state]
    whole, random = path.read_bytes(), Random(1)
    for _ in range(effort(300, 100_000)):
        at = random.randrange(len(whole))
        path.write_bytes(
            whole[:at] + random.randbytes(random.randint(0, 3)) + whole[at + random.randint(0, 900) :]
        )
        try:
            assert Session.resume(path).state in states
        except BadFile as error:
            assert "line" in str(error)


def test_a_branch_is_listed_at_its_round_and_a_sample_is_never_written_to(table):
    Session.begin(table.session.rules, start=table.do("start", "next").state).store()
    assert saved_fights()[0].round == 2
    with pytest.raises(Refused, match="is a sample"):
        Session.resume(next(iter(recorded_samples().values())))


@pytest.mark.parametrize(
    "spoil", [lambda text: text.replace(b"Ogg", b"Egg", 1), lambda text: text + b"junk\n"]
)
def test_damage_during_a_fight_is_left_alone_and_the_fight_goes_on_in_a_sound_file(table, path, spoil):
    spoilt = spoil(path.read_bytes())
    path.write_bytes(spoilt)
    os.utime(path, (1, 1))
    table.do("damage ogg 8")
    assert (path.read_bytes(), hp_in(table.session.journal.path)) == (spoilt, 84)


def test_a_journal_that_was_only_touched_goes_on_in_place(table, path):
    os.utime(path, (1, 1))
    table.do("damage ogg 8")
    assert (table.session.journal.path, table.session.journal.notices, hp_in(path)) == (path, [], 84)


def test_the_command_that_would_pass_the_limit_is_not_done(table, path, monkeypatch):
    monkeypatch.setattr(journal_module, "MAX_JOURNAL", path.stat().st_size + 50)
    with pytest.raises(NotStored, match="limit"):
        table.do("damage ogg 8")
    assert (table["ogg"].hp, hp_in(path)) == (92, 92)
    path.unlink()
    monkeypatch.setattr(journal_module, "MAX_JOURNAL", 50)
    with pytest.raises(NotStored, match="limit"):
        table.session.store()
    assert not path.exists()


def test_what_could_not_be_read_back_is_not_written(table, path):
    with pytest.raises(NotStored, match="cannot keep"):
        table.session.submit(Request(WriteNote("half a letter: \ud83d")))
    assert hp_in(path) == 92
    with pytest.raises(NotStored, match="cannot keep"):
        Session.begin(table.session.rules, notes=None).store()
    assert saved_fights() == []
