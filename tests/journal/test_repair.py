"""Damage costs at most the lines that it touches, and the report says what it cost."""

from random import Random

import pytest

from tests.effort import effort
from tests.playing import play
from tests.table import Table
from tracker.commands import Scene, parse
from tracker.errors import BadFile, DamagedJournal, Refused
from tracker.formats.rule_sets import load_rules
from tracker.journal.file import Journal
from tracker.journal.rebuilding import LOST_NOTE
from tracker.journal.repair import repair
from tracker.library.load import open_encounter
from tracker.model.creature import Creature
from tracker.model.entry import Entry
from tracker.session import Session
from tracker.wording.players.feed import PlayersFeed
from tracker.wording.recap.gm import gm_recap

PAIR = "add Ana pc ac 15 hp 30 init 20, Oaf ac 12 hp 60 init 10"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "night one.jsonl"


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)


def lines_of(path):
    return path.read_bytes().splitlines(keepends=True)


def repaired(path, content):
    """The repair and its timeline, which can be written up and played on."""
    path.write_bytes(content)
    result = repair(path)
    assert path.read_bytes() == content
    timeline = Journal.read(result.path).timeline
    gm_recap(timeline)
    PlayersFeed(timeline)
    assert sorted(timeline.state.places) == list(timeline.state.creatures)
    session = Session.resume(result.path)
    for command in ("add Newt ac 9 hp 9", "next" if session.state.round else "start"):
        session.submit(parse(command, Scene.at_head(session.timeline)))
    result.path.unlink()
    return result, timeline


def without(path, number):
    """With that line zeroed."""
    lines = lines_of(path)
    lines[number - 1] = bytes(len(lines[number - 1]) - 1) + b"\n"
    return repaired(path, b"".join(lines))


def test_any_one_changed_missing_or_extra_byte_is_mended_outright(path):
    table = Table("d20", "add Ogg pc ac 9 hp 99", "damage ogg 1", "undo", "damage ogg 4", path=path)
    whole, lines, random = path.read_bytes(), lines_of(path), Random(1)
    start = len(whole) - len(lines[-1]) - len(lines[-2]) - 25
    for at in [*range(start, start + 140), *range(len(whole) - 22, len(whole)), *range(0, 60, 3)]:
        for new in (random.choice([b"\n", b"\0", b"7", b"\xff"]), b"", b"x" + whole[at : at + 1]):
            path.write_bytes(whole[:at] + new + whole[at + 1 :])
            result = repair(path)
            timeline = Journal.read(result.path).timeline
            assert (timeline.header, timeline.records) == (
                table.session.timeline.header,
                table.session.timeline.records,
            ), (at, new)
            assert result.report[-1] == "Nothing was lost."
            result.path.unlink()


def test_four_zeroed_bytes_are_mended_outright(path):
    table = Table("d20", PAIR, "damage o1 7", path=path)
    result, timeline = repaired(path, path.read_bytes().replace(b'"hp":53', b'"hp\0\0\0\0'))
    assert timeline.state == table.state
    assert "Mended exactly, by the checksum: line 3." in result.report


def test_a_lost_arrival_gets_a_hidden_stand_in_with_what_later_entries_show(path):
    Table("d20", "add Ana pc ac 15 hp 30", "add Oaf ac 12 hp 60", "hit o1 19 7", "damage ana 2", path=path)
    result, timeline = without(path, 3)
    ana, oaf = timeline.state.creatures.values()
    assert (ana.hp, oaf.hp, oaf.max_hp, oaf.creature.defence, oaf.hidden) == (28, 53, 60, 12, True)
    assert (result.kept, result.lost) == (3, 1)
    assert "Lost: 1 entry (number 2) before line 4, before the first round." in result.report
    assert "Lost2" in result.report[-1]


def test_creatures_that_are_legible_in_a_damaged_line_are_kept(path):
    table = Table("d20", PAIR, "damage ana 2", path=path)
    result, timeline = repaired(path, path.read_bytes().replace(b'"recruits"', bytes(10)))
    assert timeline.state.creatures == table.state.creatures
    assert result.report[-1].endswith(": Ana, O1.")


@pytest.mark.parametrize("line", [3, 4, 5])
def test_a_lost_start_of_a_round_or_a_turn_does_not_cost_the_turns_after(path, line):
    table = Table("d20", PAIR, "start", "next", "next", "damage ana 2", "next", path=path)
    assert without(path, line)[1].state == table.state


def test_a_lost_undo_is_worked_out_from_the_next_entry(path):
    Table("d20", PAIR, "damage ana 1", "undo", "damage o1 2", path=path)
    result, timeline = without(path, 4)
    assert [creature.hp for creature in timeline.state.creatures.values()] == [30, 58]
    assert any("an undo or a redo before line 5" in sentence for sentence in result.report)


def test_a_lost_amendment_leaves_the_entry_that_it_amended(path):
    Table("d20", PAIR, "damage o1 8", "halve o1", "damage ana 1", path=path)
    assert [creature.hp for creature in without(path, 4)[1].state.creatures.values()] == [29, 52]


@pytest.mark.parametrize(
    ("written", "title"), [(b"The long night", "The long night"), (b"Caf\xe9 brawl", "Caf\ufffd brawl")]
)
def test_an_edited_title_is_kept_with_the_whole_fight(path, written, title):
    table = Table("dodge", "damage o1 2", recruits=[Creature("Oaf", 12, 60)], path=path)
    _, timeline = repaired(path, path.read_bytes().replace(b"New fight", written))
    assert (timeline.header.title, timeline.header.seed) == (title, 1)
    assert (timeline.rules, timeline.state) == (table.session.rules, table.state)


def test_damaged_rules_are_taken_from_the_installed_set_and_the_creatures_kept(path):
    session = Session.from_encounter(open_encounter("ambush-at-the-ford"), path)
    session.store()
    whole = path.read_bytes()
    at = whole.index(b'"rules"')
    result, timeline = repaired(path, whole[:at] + bytes(300) + whole[at + 300 :])
    assert (timeline.rules, timeline.state) == (session.rules, session.state)
    assert f"It now has {session.rules.name}" in result.report[-1]


def test_a_header_that_is_gone_costs_no_entry(path):
    table = Table("dodge", PAIR, "save o1 reflex 10", "damage o1 2", path=path)
    _, timeline = without(path, 1)
    assert (timeline.rules.name, timeline.state) == ("dodge", table.state)
    with pytest.raises(DamagedJournal, match="tracker repair"):
        Journal.read(path)
    assert Journal.read(repair(path, rules=load_rules("d20")).path).timeline.rules.name == "d20"


def test_a_zeroed_tail_is_measured_and_a_copy_is_kept_before_it_is_cut_off(path):
    Table("d20", "add Ogg pc ac 9 hp 999", *["damage ogg 1"] * 99, path=path)
    lines = lines_of(path)
    spoilt = b"".join(lines[:-25]) + bytes(len(b"".join(lines[-25:])))
    assert "about 25 entries" in repaired(path, spoilt)[0].report[-1]
    session = Session.resume(path)
    assert "about 25 entries" in session.journal.notices.pop()
    session.submit(parse("damage ogg 1", Scene.at_head(session.timeline)))
    copy = path.with_name("night one.jsonl.damaged")
    assert copy.read_bytes() == spoilt
    assert str(copy) in session.journal.notices.pop()


def test_no_file_is_replaced_and_nothing_is_made_of_another_kind_of_file(path):
    Table("d20", PAIR, path=path)
    assert [repair(path).path.stem for _ in range(2)] == ["night one-repaired", "night one-repaired-2"]
    with pytest.raises(Refused, match="replaces nothing"):
        repair(path, path)
    path.write_text("eggs\nmilk\n")
    with pytest.raises(BadFile, match="nothing of a fight"):
        repair(path)


def damaged(kind, lines, random):
    """The spoilt bytes, and the range of the original's bytes that may be lost."""
    whole = b"".join(lines)
    at = random.randrange(len(lines[0]) * (random.random() < 0.85), len(whole))
    end = min(at + random.choice([5, 40, 300, 2000]), len(whole))
    first = random.randrange(1, len(lines) - 1)
    last = first + random.randint(1, 4)
    before, block, after = (b"".join(part) for part in (lines[:first], lines[first:last], lines[last:]))
    return {
        "flipped": (whole[:at] + bytes([whole[at] ^ 1 << random.randrange(8)]) + whole[at + 1 :], range(0)),
        "merged": (before + block.replace(b"\n", b"") + after, range(0)),
        "split": (whole[:at] + b"\r\n" + whole[at:], range(0)),
        "duplicated": (before + block + block + after, range(0)),
        "zeroed": (whole[:at] + bytes(end - at) + whole[end:], range(at, end)),
        "garbled": (whole[:at] + random.randbytes(end - at) + whole[end:], range(at, end)),
        "missing": (whole[:at] + whole[end:], range(at, end)),
        "deleted lines": (before + after, range(len(before), len(before + block))),
        "zeroed tail": (whole[:at] + bytes(len(whole) - at), range(at, len(whole))),
    }[kind]


KINDS = ["flipped", "merged", "split", "duplicated", "zeroed", "garbled", "missing", "deleted lines"]


@pytest.mark.stress
@pytest.mark.parametrize("kind", [*KINDS, "zeroed tail"])
def test_damage_costs_only_the_entries_that_it_touches(path, kind):
    for seed in range(effort(2, 40)):
        path.unlink(missing_ok=True)
        table = Table(["d20", "dodge"][seed % 2], path=path, seed=seed)
        list(play(table, seed, 50))
        original, lines, random = table.session.timeline, lines_of(path), Random(f"{kind}{seed}")
        for _ in range(effort(8, 25)):
            content, harmed = damaged(kind, lines, random)
            if harmed and harmed.start < 60 and harmed.stop > sum(map(len, lines[:-1])):
                continue  # nothing is left
            result, timeline = repaired(path, content)
            if not harmed:
                assert (timeline.state, timeline.entries) == (original.state, original.entries)
                assert result.complete
            offset = len(lines[0])
            for line, record in zip(lines[1:], original.records, strict=True):
                touched = harmed.start < offset + len(line) - 1 and offset < harmed.stop
                offset += len(line)
                if isinstance(record, Entry) and not touched:
                    saved = timeline.entries[record.id]
                    events = iter(saved.events)
                    assert (saved.command, saved.parent) == (record.command, record.parent)
                    assert all(event in events for event in record.events)
            notes = [
                entry
                for entry in timeline.entries.values()
                if entry.command != original.entries[entry.id].command
            ]
            assert all(note.command.text == LOST_NOTE for note in notes)
            assert (result.lost, result.kept) == (len(notes), len(timeline.entries) - len(notes))
            # Whole lines that are cut from the end leave no trace.
            if result.complete and not b"".join(lines).startswith(content):
                assert timeline.state == original.state


def test_zeros_that_begin_in_a_seal_are_not_taken_for_its_only_damage(path):
    Table("d20", PAIR, "damage oaf 1", "damage oaf 2", "damage oaf 4", path=path)
    lines = lines_of(path)
    result, timeline = repaired(path, b"".join(lines[:-2])[:-3] + bytes(3 + len(b"".join(lines[-2:]))))
    assert timeline.state.creatures[2].hp == 59
    assert not result.complete and "Lost: the end of the file" in " ".join(result.report)


def test_an_undo_beside_a_copy_of_its_like_is_kept(path, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1.0)
    Table("d20", PAIR, "damage oaf 1", "undo", "damage oaf 2", "undo", "damage oaf 4", path=path)
    lines = lines_of(path)
    result, timeline = repaired(path, b"".join([*lines[:-2], *lines[-4:-2], *lines[-2:]]))
    assert (timeline.state.creatures[2].hp, result.complete) == (56, True)


def test_the_undo_of_a_lost_entry_is_not_called_lost(path):
    Table("d20", PAIR, "damage ana 1", "undo", "damage o1 2", path=path)
    result, timeline = without(path, 3)
    assert [creature.hp for creature in timeline.state.creatures.values()] == [30, 58]
    assert not any("an undo or a redo" in sentence for sentence in result.report)
