"""Correcting an older entry."""

from contextlib import suppress
from pathlib import Path
from random import Random
from shutil import copy

import pytest
from msgspec.structs import replace

from tests.playing import play
from tests.table import Table, duel
from tracker.analysis.playback import Reel
from tracker.commands import parse
from tracker.dice import RandomDice, RollNeeded, TableDice
from tracker.errors import Refused
from tracker.journal.repair import repair
from tracker.model.events import Corrected
from tracker.model.requests import Correct, Request
from tracker.rules.amendments.offers import rolls_in
from tracker.rules.resolve import resolve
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
        ("back 1 drop", "same turn"),
        ("back 2 first next", "same turn"),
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


def without_notes(state):
    return replace(state, creatures={key: replace(who, note="") for key, who in state.creatures.items()})


def faces_in(entries):
    return sorted((key, roll.faces) for entry in entries for key, _, roll in rolls_in(entry.events))


@pytest.mark.parametrize("seed", range(16))
def test_a_correction_that_changes_nothing_gives_the_same_state(seed):
    table = Table(RULES[seed % 4], seed=seed)
    list(play(table, seed, 120))
    timeline = table.session.timeline
    before, faces = table.state, faces_in(timeline.line)
    # A note makes every later state differ, so that each entry is really resolved again.
    table.do(f"back {len(timeline.line) - 1} first note ana changed")
    assert table["ana"].note == "changed"
    assert (without_notes(table.state), faces_in(timeline.line)) == (before, faces)
    assert table.entry.events[0].left_out == ()


@pytest.mark.parametrize("rules", RULES)
def test_a_fight_of_version_1_keeps_its_dice(rules, tmp_path):
    path = copy(Path(__file__).with_name("version_1") / f"{rules}.jsonl", tmp_path)
    table = Table(rules)
    table.session = Session.resume(Path(path))
    timeline = table.session.timeline
    faces = faces_in(timeline.line)
    table.do(f"back {len(timeline.line) - 1} first note ana changed")
    assert faces_in(timeline.line) == faces


_CORRECTIONS = (
    *("drop", "first damage {a} 7", "first heal {a} 5", "first kill {a}", "first cond {a} stunned 1r"),
    *("first effect {a} bless +1d4 attacks saves", "first effect {a} rage resist all", "resist {a}"),
    *("overrule {a} success", "overrule {a} failure", "adjust {a} adv", "retarget {a}"),
)


def played_from_the_start(timeline, commands):
    """Each command with its amendments and its dice. No die is left to chance."""
    state = timeline.header.start
    for entry in commands:
        dice = TableDice(RandomDice(0), (), entry.dice)
        with suppress(Refused):
            _, state = resolve(timeline.rules, state, entry.command, dice, entry.amendments)
            assert not dice.by_chance
    return state


def seen_by_the_rules(state):
    """Without the players' labels, which the session adds."""
    creatures = {key: replace(who, public_label="", hidden=False) for key, who in state.creatures.items()}
    return replace(state, creatures=creatures)


@pytest.mark.parametrize("seed", range(16))
def test_any_other_gives_the_state_of_a_fight_that_was_played_that_way(seed):
    table, random, corrected = Table(RULES[seed % 4], seed=seed), Random(seed), 0
    list(play(table, seed, 70))
    timeline = table.session.timeline
    old, end = {entry.id: entry for entry in timeline.line}, table.state
    for _ in range(30):
        words = random.choice(_CORRECTIONS).format(a=random.choice(["ana", "bo", "p1", "p2"]))
        try:
            table.do(f"back {random.randint(2, 25)} {words}")
        except Refused:
            continue
        summary, rebuilt, state = table.entry.events[0], table.entry.rebuilt, table.state
        assert isinstance(summary, Corrected)
        if state.creatures.keys() == end.creatures.keys():
            corrected += 1
            fresh = played_from_the_start(timeline, timeline.line[:-1])
            assert seen_by_the_rules(fresh) == seen_by_the_rules(state), words
        # It is the old fight but for the one change and what is named, with each die that had fallen.
        kept = [entry for entry in rebuilt if entry.origin]
        for entry in kept:
            assert (
                entry.command == old[entry.origin].command or state.creatures.keys() != end.creatures.keys()
            )
            for key, fallen in old[entry.origin].dice.items():
                for sides, faces in fallen.faces.items():
                    assert entry.dice[key].faces[sides][: len(faces)] == faces
        gone = [entry for key, entry in old.items() if key > table.entry.command.entry]
        gone = [entry for entry in gone if entry.id not in {kept_one.origin for kept_one in kept}]
        named = [mention.do for mention in summary.left_out]
        assert all(
            tag in named for entry in gone if (tag := entry.command.__struct_config__.tag) != "next_turn"
        )
        then = state.creatures.get(end.turn)
        if then and then.status != "dead" and not then.left and not {"delay", "move"} & set(named):
            assert (state.round, state.turn) == (end.round, end.turn), words
        assert table.do("undo").state == end
    assert corrected > 5


def test_a_correction_of_an_entry_that_was_undone_is_refused():
    table = duel().do("damage o1 3", "damage o1 4")
    stale = Request(Correct(table.entry.id))
    with pytest.raises(Refused, match="no longer counts"):
        table.do("undo").session.submit(stale)
