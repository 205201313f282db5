"""Correcting an older entry."""

import pytest

from tests.table import Table, duel
from tracker.analysis.playback import Reel
from tracker.commands import parse
from tracker.dice import RollNeeded
from tracker.errors import Refused
from tracker.journal.repair import repair
from tracker.model.amendments import Resist
from tracker.model.events import Amended
from tracker.model.requests import Correct, Request
from tracker.session import Session

RULES = ["d20", "dodge", "srd-5.1", "srd-5.2"]


def three(rules="d20", **options):
    """Ana, then the Brute with 5 hit points, then Bo, who is dying."""
    return Table(
        rules,
        "add Ana pc ac 15 hp 30 init 20, Brute ac 12 hp 5 init 15, Bo pc ac 12 hp 20 init 10",
        "action ana Sword +5 1d8+3 slashing",
        "action b1 Club +4 1d6 bludgeoning",
        "dying bo",
        "start",
        **options,
    )


@pytest.mark.parametrize("rules", RULES)
def test_a_forgotten_bonus_changes_what_followed_and_is_one_step_to_undo(rules):
    table = duel(rules).do("attack o1 rolled 4", "next", "attack ana rolled 15 3")
    before, records = table.state, len(table.session.timeline.records)
    table.do("back 3 adjust ana +1d4 rolled 3 5")
    assert (table["o1"].hp, table["ana"].hp, table.turn) == (52, 25, "O1")
    assert len(table.session.timeline.records) == records + 1
    assert "Corrected, 3 entries back: amended Ana's Sword → O1" in table.log
    assert "Now: O1 60 → 52 hp" in table.log
    after = table.state
    assert (table.do("undo").state, table.do("redo").state) == (before, after)


def test_a_correction_is_no_entry_of_its_own():
    table = duel().do("attack o1 rolled 4", "damage ana 3", "back 2 overrule ana success rolled 2")
    assert table.do("halve ana")["ana"].hp == 29
    assert table.do("back 2 drop")["o1"].hp == 60


def test_what_the_dead_did_is_named_and_left_out_and_the_next_turn_keeps_its_die():
    table = three().do(
        "attack b1 rolled 4", "next", "attack ana rolled 15 6", "hit ana 20 3", "next rolled 1"
    )
    table.do("back 5 overrule ana success rolled 8")
    assert (table["ana"].hp, table.turn, table["bo"].death_failures) == (30, "Bo", 2)
    assert (
        "Left out: B1's Club → Ana (B1 is dead, and cannot act); B1's hit → Ana (B1 is dead); B1's turn"
        in table.log
    )


def test_one_who_lived_after_all_has_a_turn_and_the_fight_comes_back_to_the_same_one():
    table = three().do("attack b1 rolled 15 8", "next rolled 1", "back 2 overrule ana failure")
    assert (table["b1"].hp, table.turn, table["bo"].death_failures) == (5, "Bo", 2)
    assert "A turn has passed unused for B1" in table.log


def test_if_the_acting_creature_has_died_the_next_has_the_turn():
    table = three().do("next", "damage b1 3", "back 1 first damage b1 3")
    assert (table["b1"].status, table.turn, table.state.round) == ("dead", "Bo", 1)


def test_what_others_did_in_a_lost_turn_comes_before_the_next_begins():
    table = three().do("heal bo 5", "damage b1 1", "next", "spend bo reaction", "next")
    assert table.do("back 4 first kill b1")["bo"].spent == {}
    assert table.turn == "Bo"


def test_one_who_is_raised_in_its_turn_still_has_it():
    table = three().do("next", "kill b1", "revive b1", "back 3 first kill b1")
    assert (table.turn, table["b1"].hp) == ("B1", 1)


def test_an_extra_next_is_dropped_and_each_turn_keeps_its_dice():
    table = three().do("next", "damage ana 3", "next rolled 1", "damage ana 4", "next", "back 5 drop")
    assert (table.turn, table.state.round, table["ana"].hp, table["bo"].death_failures) == ("Bo", 1, 23, 2)
    assert "The turn is now Bo's" in table.log
    assert (table.do("back 1 drop").turn, table["bo"].death_failures) == ("B1", 0)


def test_a_forgotten_next_is_put_in():
    table = three().do("cond ana poisoned 1r", "next", "back 2 first next rolled 1")
    assert (table.turn, table["bo"].death_failures) == ("Bo", 2)
    assert table["ana"].effects[0].expiries[0].place == table["b1"].id


def test_turns_are_not_shifted_past_a_delay():
    three().do("next", "delay").refuses("back 2 drop", "other than next")


@pytest.mark.parametrize("correction", ["back 5 drop", "back 3 first wave", "back 2 first wave"])
def test_a_wave_keeps_its_own_creatures_whenever_it_comes(correction):
    table = duel().do("add Imp ac 9 hp 9 wave 2", "add Imp ac 9 hp 20 wave 3", "wave", "wave", "damage i2 4")
    assert table.do(correction)["i2"].hp == 16


def test_creatures_keep_their_ids_and_labels():
    table = duel().do("add Imp ac 9 hp 9", "add Imp ac 9 hp 9", "damage i2 4")
    second = table["i2"].id
    table.do("back 3 drop", "back 2 first add Imp ac 9 hp 9")
    assert {who.label: who.hp for who in table.state.fighters() if who.name == "Imp"} == {"I2": 5, "I3": 9}
    assert table["i2"].id == second
    assert table.do("add Imp ac 9 hp 9")["i4"].id > table["i3"].id


def test_a_reaction_that_is_spent_by_then_is_left_out():
    table = duel().do("next", "attack ana rolled 12 4", "react ana +5", "back 1 first spend ana reaction")
    assert table["ana"].hp == 24
    assert "Left out: an amendment to O1's Club → Ana" in table.log


def test_an_amendment_about_one_who_never_joined_is_left_out():
    table = duel().do("add Imp ac 10 hp 20", "damage i1,o1 10 fire")
    table.session.submit(Request(Resist("", table["i1"].id)))
    table.do("back 2 drop")
    assert [(who.label, who.hp) for who in table.state.fighters() if who.side == "foe"] == [("O1", 50)]
    events = [event for entry in table.session.timeline.line for event in entry.events]
    assert not any(isinstance(event, Amended) for event in events)


def test_a_new_die_is_asked_for_and_no_other():
    table = duel().do("attack o1 rolled 4", "attack o1 rolled 15 2", "dice ana own")
    request, answers, asked = parse("back 3 overrule ana success", table.scene), {}, []
    while not asked or table["o1"].hp == 55:
        try:
            table.session.submit(request, answers)
        except RollNeeded as needed:
            asked.append(needed.role)
            answers[needed.key] = (8,)
    assert (asked, table["o1"].hp) == (["slashing damage"], 44)


@pytest.mark.parametrize(
    ("command", "because"),
    [
        ("back 99 drop", "no entry 99 back"),
        ("back 3 drop", "The start, a delay"),
        ("back 2 first delay", "The start, a delay"),
        ("back 2 damage o1 3", "back 2 first"),
        ("back 2 first undo", "cannot go into the past"),
        ("back 2 overrule ana success rolled 9", "no face 9"),
    ],
)
def test_refusals(command, because):
    duel().do("attack o1 rolled 4", "next").refuses(command, because)


def test_the_journal_the_replay_and_a_repair_hold_it(tmp_path):
    table = three(path=tmp_path / "fight.jsonl").do("attack b1 rolled 4", "next")
    old = list(table.session.timeline.line[-2:])
    table.do("back 2 overrule ana success rolled 8", "heal bo 3")
    timeline = Session.resume(tmp_path / "fight.jsonl").timeline
    assert (timeline.state, timeline.line) == (table.state, table.session.timeline.line)
    assert [Reel(timeline).fate(entry) for entry in old] == ["replaced", "replaced"]
    lines = (tmp_path / "fight.jsonl").read_bytes().splitlines(keepends=True)
    (tmp_path / "fight.jsonl").write_bytes(b"".join([*lines[:3], lines[2], *lines[3:]]))
    repair(tmp_path / "fight.jsonl", tmp_path / "mended.jsonl")
    assert Session.resume(tmp_path / "mended.jsonl").state == table.state


def repaired(folder, without=None):
    """The fight's journal after a repair, with the line that holds these bytes cut short."""
    lines = (folder / "fight.jsonl").read_bytes().splitlines(keepends=True)
    lost = next(line for line in lines if without in line) if without else None
    (folder / "cut.jsonl").write_bytes(
        b"".join(line[:30] + b"\n" if line is lost else line for line in lines)
    )
    return repair(folder / "cut.jsonl", folder / "mended.jsonl"), Session.resume(
        folder / "mended.jsonl"
    ).state


def test_a_repair_keeps_a_correction_that_rests_on_a_lost_entry_and_all_after_it(tmp_path):
    table = three(path=tmp_path / "fight.jsonl").do("add Imp ac 9 hp 9", "damage ana 3", "damage i1 4")
    table.do("back 2 drop", "damage ana 7")
    done, state = repaired(tmp_path, without=b"Imp")
    assert (done.lost, [who.hp for who in state.creatures.values()]) == (1, [23, 5, 0, 5])


def test_a_repair_makes_up_nobody_for_an_arrival_that_was_dropped(tmp_path):
    table = three(path=tmp_path / "fight.jsonl").do("add Imp ac 9 hp 9", "add Elk ac 9 hp 9", "back 2 drop")
    table.do("back 1 drop", "back 1 first add Owl ac 9 hp 9", "add Ox ac 9 hp 9")
    done, state = repaired(tmp_path)
    assert (done.complete, state) == (True, table.state)


def test_a_correction_that_was_cut_short_leaves_the_fight_as_it_was(tmp_path):
    path = tmp_path / "fight.jsonl"
    table = three(path=path).do("damage ana 3", "next")
    before, size = table.state, path.stat().st_size
    table.do("back 2 drop")
    whole = path.read_bytes()
    for length in range(size, len(whole) - 1, 97):
        path.write_bytes(whole[:length])
        assert Session.resume(path).state == before


def test_two_terminals_share_a_correction_and_neither_corrects_blind(tmp_path):
    one, other = three(path=tmp_path / "fight.jsonl").do("damage ana 3", "next"), Table()
    other.session = Session.resume(tmp_path / "fight.jsonl")
    one.do("back 2 drop")
    with pytest.raises(Refused, match="Another terminal"):
        other.do("back 2 drop")
    other.do("damage ana 5")
    assert one.do("heal ana 1")["ana"].hp == 26


def test_a_correction_of_an_entry_that_was_undone_is_refused():
    table = duel().do("damage o1 3", "damage o1 4")
    stale = Request(Correct(table.entry.id))
    with pytest.raises(Refused, match="no longer counts"):
        table.do("undo").session.submit(stale)
