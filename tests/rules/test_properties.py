"""What must hold after any run of commands."""

import pytest

from tests.playing import play
from tests.table import Table
from tracker.errors import Refused
from tracker.model.apply import apply
from tracker.model.events import EffectEnded, RoundStarted, TurnStarted
from tracker.model.requests import Request
from tracker.rules.amendments.offers import rolls_in
from tracker.rules.turns.order import next_up
from tracker.session import Session

RULES = ["d20", "dodge", "srd-5.1", "srd-5.2"]
runs = pytest.mark.parametrize("seed", range(24))


@runs
def test_hit_points_and_status_stay_in_range(seed):
    table = Table(RULES[seed % 4], seed=seed)
    for command, _ in play(table, seed, 250):
        for each in table.state.fighters():
            assert 0 <= each.hp <= each.max_hp and each.temp_hp >= 0, command
            assert (each.hp > 0) == (each.status == "up"), command
            assert each.death_successes < 3 and each.death_failures < 3
        assert not table.session.timeline.line or table.log


@runs
def test_the_order_holds_through_adding_removing_and_reordering(seed):
    changes = ["add Urk ac 9 hp 6 init {n}", "add Urk ac 9 hp 6", "init {a} {n}", "move {a} before {b}"]
    table = Table(seed=seed)
    acted, owed = set(), set()
    forms = [*["next"] * 8, *changes, "remove {a}", "kill {a}", "delay", "cond {a} prone until start {b}"]
    for command, before in play(table, seed, 200, forms):
        state, events = table.state, table.entry.events
        if command.startswith(("add", "init", "move")):
            assert (state.turn, state.round) == (before.turn, before.round)
            assert not any(isinstance(each, EffectEnded) and each.cause == "expired" for each in events)
        able = {each.id for each in state.fighters() if each.status != "dead"}
        for event in events:
            if isinstance(event, RoundStarted):
                assert owed & able <= acted, "somebody was skipped"
                acted, owed = set(), able
            elif isinstance(event, TurnStarted) and event.who and not event.resumed:
                assert event.who not in acted, "somebody acted twice"
                assert event.who in able
                acted.add(event.who)
        results = [each.initiative for each in state.in_order() if each.initiative is not None]
        assert results == sorted(results, reverse=True)
        assert sorted(state.places) == sorted(state.creatures)


@runs
def test_no_effect_is_stranded(seed):
    table = Table(RULES[seed % 4], seed=seed)
    for _ in play(table, seed, 120):
        for bearer in table.state.fighters():
            for effect in bearer.effects:
                assert not effect.concentration or table.state.creatures[effect.source].concentrating
            assert bearer.status == "up" or not bearer.concentrating
    table.do("add Witness ac 9 hp 999")
    last = table.state.round + 4
    while table.state.round < last and next_up(table.state):
        table.do("next" if table.state.round else "start")
    assert [effect for each in table.state.fighters() for effect in each.effects if effect.expiries] == []


@runs
def test_an_amendment_never_changes_another_roll(seed):
    table = Table(RULES[seed % 4], seed=seed)
    amended = 0
    for _ in play(table, seed, 50):
        if not table.session.timeline.line:
            continue
        fallen = {made.key: made.roll.faces for made in rolls_in(table.entry.events)}
        for offer in [each for each in table.offers if not each.needs][:6]:
            try:
                table.session.submit(Request(offer.amendment))
            except Refused:
                continue
            amended += 1
            for made in rolls_in(table.entry.events):
                shared = min(len(made.roll.faces), len(fallen.get(made.key, ())))
                assert made.roll.faces[:shared] == fallen.get(made.key, ())[:shared], offer.label
            table.do("undo")
    assert amended


@pytest.mark.parametrize("seed", range(8))
def test_a_journal_reloads_to_the_same_fight_at_every_entry(seed, tmp_path):
    table = Table(RULES[seed % 4], seed=seed, path=tmp_path / "fight.jsonl")
    live = {}
    for _ in play(table, seed, 150):
        live[table.session.timeline.head] = table.state
    again = Session.resume(tmp_path / "fight.jsonl").timeline
    assert (again.state, again.line) == (table.state, table.session.timeline.line)
    assert again.redo_target == table.session.timeline.redo_target
    assert {entry: again.state_after(entry) for entry in live} == live
    assert apply(again.header.start, (event for entry in again.line for event in entry.events)) == table.state
