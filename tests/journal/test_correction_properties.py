"""What holds of every correction. CORRECTION_SEEDS=400 tries more fights."""

import os
from itertools import count
from pathlib import Path
from random import Random
from shutil import copy

import pytest
from msgspec.structs import replace

from tests.playing import play, play_with_features
from tests.table import Table
from tracker.dice import RandomDice, TableDice
from tracker.errors import Refused
from tracker.model import commands as c
from tracker.model import events as e
from tracker.model.apply import apply
from tracker.model.requests import Correct
from tracker.rules.amendments.offers import rolls_in
from tracker.rules.newcomers import Returning
from tracker.rules.resolve import resolve
from tracker.rules.turns.order import takes_turns
from tracker.session import Session

RULES = ["d20", "dodge", "srd-5.1", "srd-5.2", "pf2e"]
SEEDS = range(int(os.environ.get("CORRECTION_SEEDS", "15")))
_CORRECTIONS = (
    *("drop", "drop", "first damage {a} 7", "first heal {a} 5", "first kill {a}", "first revive {a}"),
    *("first cond {a} stunned 1r", "first effect {a} bless +1d4 attacks saves", "first wave", "first next"),
    *("first effect {a} rage resist all", "resist {a}", "first flee {a}"),
    *("overrule {a} success", "overrule {a} failure", "adjust {a} adv", "retarget {a}"),
)


def played(seed):
    table = Table(RULES[seed % 5], seed=seed)
    if seed % 3:
        play_with_features(table, seed, 90)
    else:
        list(play(table, seed, 80))
    return table


def begun_under_version_1(rules, folder):
    table = Table(rules)
    table.session = Session.resume(
        Path(copy(Path(__file__).with_name("version_1") / f"{rules}.jsonl", folder))
    )
    return table


def without_notes(state):
    return replace(state, creatures={key: replace(who, note="") for key, who in state.creatures.items()})


def faces_in(entries):
    return sorted((made.key, made.roll.faces) for entry in entries for made in rolls_in(entry.events))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_correction_that_changes_nothing_gives_the_same_state(seed):
    table = played(seed)
    timeline = table.session.timeline
    before, faces, senders = table.state, faces_in(timeline.line), [entry.by for entry in timeline.line]
    # A note makes every later state differ, so that each entry is really resolved again.
    table.do(f"back {len(timeline.line) - 1} first note ana changed")
    assert table.state.creatures[1].note == "changed"
    assert (without_notes(table.state), faces_in(timeline.line)) == (before, faces)
    assert [entry.by for entry in timeline.line[:-1] if not entry.inserted] == senders
    assert table.entry.events[0].left_out == ()


@pytest.mark.parametrize("rules", RULES[:4])
def test_a_fight_of_version_1_keeps_its_dice(rules, tmp_path):
    table = begun_under_version_1(rules, tmp_path)
    timeline = table.session.timeline
    faces = faces_in(timeline.line)
    table.do(f"back {len(timeline.line) - 1} first note ana changed")
    assert faces_in(timeline.line) == faces


def played_anew(timeline, entries, state):
    """Each command with its amendments and its dice, and none left to chance. Newcomers get the same ids."""
    for entry in entries:
        dice = TableDice(RandomDice(0), (), entry.dice)
        joined = [event.combatant for event in entry.events if type(event) is e.CreatureJoined]
        waves = {who.id: wave for who, wave in zip(joined, arriving(state, entry), strict=False)}
        returning = Returning(joined, joined, waves)
        _, state = resolve(timeline.rules, state, entry.command, dice, entry.amendments, returning=returning)
        assert not dice.by_chance
    return state


def arriving(state, entry):
    for event in entry.events:
        if type(event) is e.ReservesChanged and event.arriving:
            for recruit in state.reserves:
                yield from [recruit.wave] * recruit.count * (recruit not in event.reserves)


def seen_by_the_rules(state):
    """Without the players' labels, which the session adds."""
    creatures = {key: replace(who, public_label="", hidden=False) for key, who in state.creatures.items()}
    return replace(state, creatures=creatures)


def check_corrections(table, seed, *, from_the_start=True):
    timeline, random, corrected = table.session.timeline, Random(seed), 0
    old, end = {entry.id: entry for entry in timeline.line}, table.state
    labels = [who.label for who in end.creatures.values()]
    for attempt in count():
        assert attempt < 500
        words = random.choice(_CORRECTIONS).format(a=random.choice(labels))
        try:
            table.do(f"back {random.randint(2, 25)} {words}")
        except Refused:
            continue
        record, state = table.entry, table.state
        assert isinstance(record.command, Correct)
        depth = 0 if from_the_start else len(timeline.line) - len(record.rebuilt) - 1
        anew = played_anew(timeline, timeline.line[depth:-1], timeline.state_at(depth))
        assert seen_by_the_rules(anew) == seen_by_the_rules(state), words
        assert state == apply(timeline.header.start, (event for one in timeline.line for event in one.events))
        check_only_what_is_named_differs(old, record)
        if not isinstance(record.command.first or old[record.command.entry].command, c.NextTurn):
            check_it_comes_back(timeline, end, words)
        assert table.do("undo").state == end
        if (corrected := corrected + 1) == 12:
            return


def check_only_what_is_named_differs(old, record):
    kept = {entry.origin: entry for entry in record.rebuilt if entry.origin}
    for origin, entry in kept.items():
        was = old[origin]
        if entry.command != was.command:  # it has lost targets that are not there
            assert replace(entry.command, targets=was.command.targets) == was.command
            assert set(entry.command.targets) < set(was.command.targets)
        for key, fallen in was.dice.items():
            for sides, faces in fallen.faces.items():
                assert entry.dice[key].faces[sides][: len(faces)] == faces
    gone = {old[key].command.__struct_config__.tag for key in old.keys() - kept if key > record.command.entry}
    assert gone - {"next_turn"} <= {mention.do for mention in record.events[0].left_out}


def check_it_comes_back(timeline, end, words):
    """To the same turn. It is further on only if that creature could not take it, or lost its place."""
    state, record = timeline.state, timeline.line[-1]
    if (state.round, state.turn) == (end.round, end.turn) or end.turn is None:
        return
    assert (record.events[0].turn or state.turn is None) and state.round >= end.round, words
    depth = len(timeline.line) - 1
    states = [timeline.state_at(at) for at in range(depth - len(record.rebuilt), depth + 1)]
    assert any(
        end.turn not in then.creatures
        or end.turn in then.late
        or not takes_turns(then, then.creatures[end.turn])
        for then in states
        if then.round >= end.round - 1
    ) or {"delay", "move"} & {mention.do for mention in record.events[0].left_out}, words


@pytest.mark.parametrize("seed", SEEDS)
def test_any_other_gives_the_state_of_a_fight_that_was_played_that_way(seed):
    check_corrections(played(seed), seed)


@pytest.mark.parametrize("rules", RULES[:4])
def test_so_it_does_in_a_fight_of_version_1(rules, tmp_path):
    """What 1.0.0 resolved before the corrected entry stands as it is."""
    check_corrections(begun_under_version_1(rules, tmp_path), len(SEEDS), from_the_start=False)
