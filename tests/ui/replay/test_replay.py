import random
from pathlib import Path

import pytest
from textual import events

from tests.effort import effort
from tests.playing import play as play_at_random
from tests.table import Table, duel
from tests.ui.playing import FOES, PARTY, SIZES, session_after
from tests.ui.terminal import Terminal
from tracker.journal.file import Journal
from tracker.journal.listing import saved_fights
from tracker.library.load import open_encounter
from tracker.ui.keys import shown
from tracker.ui.screens.fight.screen import FightScreen
from tracker.ui.screens.replay.keys import KEYS
from tracker.wording import replay as words

TRACK = 20  # its row at 80×24


def mouse(player, kind, x, y=TRACK, button=1):
    player.send(kind(None, x, y, 0, 0, button, False, False, False))


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("rules", "seed"), [("d20", 1), ("srd-5.1", 2), ("srd-5.2", 3), ("srd-5.2", 4), ("dodge", 5)]
)
def test_the_state_at_every_entry_is_the_one_that_the_live_fight_had(
    replay, tmp_path, monkeypatch, rules, seed
):
    monkeypatch.setattr("os.fsync", lambda _: None)
    table = Table(rules, seed=seed, path=tmp_path / "fight.jsonl")
    live, submit = {0: table.state}, table.session.submit

    def remembering(request):
        submit(request)
        live.setdefault(table.session.timeline.head, table.state)

    table.session.submit = remembering
    list(play_at_random(table, seed, 200))
    counting = [0, *(each.id for each in table.session.timeline.line)]
    assert 60 < len(counting) < len(live)
    player = replay(Journal.read(tmp_path / "fight.jsonl"))
    view, chance = player.view, random.Random(seed)
    for ids in (counting, sorted(live)):
        for step, order in ((1, ids), (-1, ids[::-1])):
            for entry_id in order:
                assert view.state == live[entry_id]
                view.action_step("entry", step)
        for place in chance.sample(range(len(ids)), len(ids)):
            view.action_go(place)
            assert view.state == live[ids[place]]
        player.press("gu")


def test_keys_step_by_entry_turn_and_round_and_go_to_either_end(replay):
    player = replay()
    places = []
    for key in [
        "l",
        "<right>",
        "h",
        "]",
        "]",
        "[",
        "}",
        "}",
        "{",
        "<end>",
        "l",
        "<home>",
        "h",
        "r3<enter>",
        "m",
    ]:
        player.press(key)
        places.append(player.view.reel.at)
    assert places == [1, 2, 1, 3, 5, 3, 23, 38, 23, 62, 62, 0, 0, 38, 41]
    assert "CRITICAL HIT" in player.text
    player.press("r9<enter>")
    assert "The rounds run from 1 to 4" in player.text


def test_stepping_back_keeps_the_log_full(replay):
    player = replay()
    player.press("G")
    assert "entry 62 of 62" in player.text
    for _ in range(12):
        player.press("h")
        assert player.rows[TRACK - 1].startswith("▌")


def test_the_cursor_follows_the_turn_until_it_is_moved(replay):
    player = replay()
    labels = []
    for keys in ("]", "]", "j", "]]", "<escape>"):
        player.press(keys)
        labels.append(player.view.under_cursor.label)
    assert labels == ["Wick", "R1", "Ana", "Ana", "W1"]


def test_playback_runs_to_the_end_and_stops_and_then_starts_over(replay):
    player = replay(duel().session.journal)
    player.press("+++++ ")
    assert "Playing 32×" in player.text
    for _ in range(300):
        if player.view.playback.is_playing:
            player.wait()
    assert (player.view.reel.at, "Paused" in player.text) == (5, True)
    player.press("------- ")
    assert (player.view.reel.at, "Playing 0.25×" in player.text) == (1, True)


@pytest.mark.parametrize("key", [" ", "h", "b", "<escape>"])
def test_a_step_or_a_prompt_pauses_playback(replay, key):
    player = replay()
    player.press(f"+++++ {key}")
    at = player.view.reel.at
    player.wait(0.1)
    assert (player.view.playback.is_playing, player.view.reel.at) == (False, at)


def test_a_click_on_a_mark_goes_to_its_entry_and_a_drag_may_stray(replay):
    player = replay()
    mouse(player, events.MouseDown, player.rows[TRACK].index("▼"))
    assert "Isolde 0/20, DYING" in player.text
    mouse(player, events.MouseMove, 79, y=5)
    assert player.view.reel.at == 62
    mouse(player, events.MouseMove, 0)
    mouse(player, events.MouseUp, 0)
    mouse(player, events.MouseMove, 40, y=5)
    assert player.view.reel.at == 0


def test_marks_differ_in_shape_in_ascii_too(replay, monkeypatch):
    monkeypatch.setattr("locale.getencoding", lambda: "ascii")
    player = replay()
    drawn = player.rows[TRACK]
    assert drawn.replace("-", "").strip() == "+x+v+*vx+x*"


def test_in_a_long_fight_criticals_leave_the_rounds_their_marks(replay):
    player = replay(duel().do(*["hit o1 20 0 crit", "next"] * 200).session.journal)
    track, numbers = player.rows[TRACK], player.rows[TRACK + 1]
    assert (track.count("┼"), track.count("*") > 60) == (11, True)
    assert numbers.split()[-10:] == [str(each) for each in range(10, 101, 10)]


def test_search_counts_goes_from_match_to_match_and_says_when_there_is_none(replay):
    player = replay()
    player.press("/death save")
    for _ in range(300):
        if "so far" in player.text:
            player.wait()
    assert "2 entries match." in player.text
    player.press("<enter>")
    assert "Isolde death save" in player.text
    player.press("n")
    assert "Brannoch death save" in player.text
    player.press("n")
    assert "this is the first match" in player.text
    at = player.view.reel.at
    player.press("/dragon<enter>")
    assert ('None of the entries has "dragon"' in player.text, player.view.reel.at) == (True, at)


def test_a_filter_lists_and_steps_through_one_creatures_entries(replay):
    player = replay(size=(120, 40))
    player.press("Fh2<enter>r4<enter>")
    assert ("only H2" in player.text, "H2 Bite" in player.text, "H1 Bite" in player.text) == (
        True,
        True,
        False,
    )
    player.press("<escape>")
    assert "H1 Bite" in player.text


def test_undone_entries_show_only_when_asked_for(replay):
    player = replay(
        duel().do("damage o1 7", "undo", "attack o1 rolled 2", "overrule ana success").session.journal,
        size=(120, 40),
    )
    player.press("G")
    assert "[undone]" not in player.text
    assert "[replaced]" not in player.text
    player.press("uh")
    assert "[replaced] Ana Sword" in player.text
    assert "Replaced by an amendment" in player.text
    player.press("h")
    assert ("[undone] O1: 7" in player.text, player.who("O1").hp) == (True, 53)


def test_opening_and_jumping_word_only_what_is_in_sight(replay, monkeypatch):
    worded, entry_lines = [], words.entry_lines
    monkeypatch.setattr(words, "entry_lines", lambda *given: worded.append(given) or entry_lines(*given))
    player = replay(duel().do(*["next"] * 1000).session.journal)
    for key in "G{f":
        player.press(key)
        assert "turn" in player.text
    assert len(worded) < 30


def test_statistics_are_of_the_whole_fight_or_as_far_as_the_entry(replay):
    player = replay(duel().do("hit o1 15 7", "hit o1 15 20").session.journal, size=(120, 40))
    dealt = []
    for keys in ("Gh%", "<escape>t"):
        player.press(keys)
        dealt.append(next(row for row in player.rows if "│ Party" in row).split()[2])
        assert "Hit points" in player.text
    assert dealt == ["27", "7"]


def test_a_branch_plays_on_from_the_moment_in_a_journal_of_its_own(replay, tmp_path):
    table = duel(path=(path := tmp_path / "original.jsonl")).do("cond o1 prone 2r", "next")
    moment, leading = table.state, [entry.events for entry in table.session.timeline.line]
    table.do("kill o1")
    original = path.read_bytes()
    player = replay(Journal.read(path))
    player.press("Ghb<enter>")
    assert (type(player.view), player.view.state) == (FightScreen, moment)
    player.press("n")
    (saved,) = saved_fights()
    assert (saved.title, saved.round, path.read_bytes()) == ("New fight (from round 1)", 2, original)
    assert [entry.events for entry in player.view.entries[:-1]] == leading
    assert Journal.read(saved.path).timeline.state == player.view.state
    player.press("[b")
    assert "Title  New fight (from round 2)" in player.text


def test_a_moment_is_saved_as_an_encounter_and_never_over_another(replay):
    player = replay()
    player.press("r2<enter>SSecond wind<enter>")
    assert "tracker play second-wind" in player.text
    player.press("GSSecond wind<enter>")
    assert "already" in player.text
    recruits = open_encounter("second-wind").recruits
    assert {each.creature.name: each.hp for each in recruits}["Isolde"] == 12


def test_looking_back_in_a_live_fight_changes_nothing_and_returns(play, home):
    session = session_after(PARTY, *FOES, "start", "g1 -9", "next")
    player = play(session)
    fight, files = player.view, files_under(home)
    player.press("[hh")
    assert ("Looking back" in player.text, player.who("G1").hp) == (True, 40)
    player.press("u1n<escape>")
    assert (player.view, player.who("G1").hp, files_under(home)) == (fight, 31, files)
    player.press("%")
    assert "Taken" in player.text
    player.press("<escape>[ qn")
    assert len(session.timeline.line) == 8


def test_a_branch_of_a_live_fight_takes_its_place(play):
    session = session_after(PARTY, *FOES, "start", "g1 -9")
    player = play(session)
    player.press("[hb<enter>n")
    player.wait()
    assert (len(player.app.screen_stack), player.who("G1").hp, len(session.timeline.line)) == (2, 40, 6)
    assert len(saved_fights()) == 2


@pytest.mark.stress
@pytest.mark.parametrize("seed", range(effort(4, 18)))
def test_random_keys_and_clicks_raise_nothing_and_write_nothing(replay, monkeypatch, home, seed):
    chance, table, size = random.Random(seed), Table("srd-5.2"), SIZES[seed % len(SIZES)]
    list(play_at_random(table, seed, 150)) if seed else None
    player = replay(table.session.journal, size=size)
    monkeypatch.setattr(player.app, "exit", lambda *args, **options: None)
    writers = ("branch", "save_moment", "theme", "palette", "export")
    keys = [
        key
        for group in KEYS.values()
        for each in group
        if each.name not in writers
        for key in each.keys.split()
    ]
    keys = [f"<{key}>" if len(key) > 1 else key for key in keys]
    keys += ["<enter>", "<escape>"] * 4 + [
        "<backspace>",
        "é",
        "\u0301",
        "(",
        "/p1<enter>",
        "r2<enter>",
        "b<escape>",
        "S<escape>",
    ]
    kinds = [events.MouseDown, events.MouseMove, events.MouseUp, events.MouseScrollUp, events.MouseScrollDown]
    for _ in range(effort(100, 2000)):
        player.press(chance.choice(keys))
        player.assert_whole()
        if player.dialog is None and chance.random() < 0.2:
            x, y = chance.randrange(size[0]), chance.randrange(size[1] - 2)
            player.send(chance.choice(kinds)(None, x, y, 0, 0, chance.choice([1, 3]), False, False, False))
    assert files_under(home) == {}


def test_on_a_terminal_it_plays_is_silent_while_paused_and_leaves_no_file(tmp_path, home):
    duel(path=tmp_path / "played.jsonl").do(*["next"] * 40)
    (folder := tmp_path / "sent").mkdir()
    files = {
        (tmp_path / "played.jsonl").rename(folder / "fight.jsonl"): (folder / "fight.jsonl").read_bytes()
    }
    with Terminal("replay", folder / "fight.jsonl") as terminal:
        terminal.until("entry 0 of 45")
        terminal.send("+++ ")
        terminal.until("Round 2")
        terminal.send(" ")
        terminal.until("Paused")
        terminal.settle()
        assert terminal.read(0.5) == b""
        terminal.send("q")
        assert terminal.status() == 0
    assert (files_under(folder), files_under(home)) == (files, {})


def test_every_key_is_in_the_manual():
    rows = (Path(__file__).parents[3] / "docs" / "recaps.md").read_text().splitlines()
    for each in (each for group in KEYS.values() for each in group):
        (row,) = (row for row in rows if f"| {each.about} | `{each.name}` |" in row)
        assert all(f"`{shown(key)}`" in row for key in each.keys.split())
