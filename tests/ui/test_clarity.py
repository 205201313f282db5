"""The fight screen says what a GM needs, and offers nothing that cannot be done."""

import pytest

from tests.ui.playing import FOES, PARTY, session_after
from tests.ui.terminal import Terminal
from tracker.config.folders import user_data
from tracker.config.history import load_histories, save_histories
from tracker.library.load import open_encounter
from tracker.model.action import Action, Damage, DamagePart, Note
from tracker.model.creature import Creature
from tracker.model.state import Recruit

BURN = (Damage((DamagePart("3", "fire"),)),)
IMP = Creature(
    "Imp",
    10,
    5,
    actions=(
        Action("Burst", BURN, kind="trait"),
        Action("Vanish", (Note("It is gone."),)),
        Action("Scorch", BURN),
    ),
)


def status(player):
    return player.rows[-2].strip()


@pytest.mark.parametrize("key", ["1", "<enter>"])
def test_no_hit_is_asked_for_on_the_dead(play, key):
    player = play(session_after(PARTY, *FOES, "start"))
    player.press(f":foes -99<enter>{key}")
    assert player.dialog is None
    assert "G1 is dead" in status(player)


def test_the_status_line_names_conditions_and_leaves_explaining_to_the_stats(play):
    player = play(session_after(PARTY, *FOES, "start", "cond bo prone", "cond bo poisoned 2r", "next"))
    assert status(player) == "Bo: prone, poisoned 2r"


def test_initiatives_are_asked_for_only_while_some_are_missing(play):
    player = play(session_after("add Ana pc ac 9 hp 9, Oaf ac 9 hp 9"))
    assert status(player).startswith("I enters")
    player.press("I12<enter>")
    assert status(player).startswith("n begins")


def test_actions_that_resolve_come_before_mere_words_and_traits_last(play):
    player = play(session_after(PARTY, "start", recruits=[Recruit(IMP, initiative=30)]))
    assert [each.name for each in player.view.aim.actions(player.view.state)] == ["Scorch", "Vanish", "Burst"]


def test_the_dead_still_show_what_their_traits_set_off(play):
    player = play(session_after(PARTY, *FOES, "start", "i1 -9", recruits=[Recruit(IMP, initiative=1)]))
    player.point_at("I1")
    player.press("a")
    player.point_at("Bo")
    assert "3 Burst" in player.text
    assert "Scorch" not in player.text
    player.press("3")
    assert player.who("Bo").hp == 24 - 3


def test_a_caster_is_told_how_to_upcast_and_what_its_spells_do(play):
    encounter = open_encounter("the-observatory")
    player = play(session_after("init ilse 40", "start", rules="srd-5.2", recruits=encounter.recruits))
    assert status(player) == "o casts with a higher slot"
    assert "Bless +1d4 to attacks" in player.text


def test_in_ascii_the_turn_and_the_cursor_have_signs_of_their_own(play, monkeypatch):
    monkeypatch.setattr("locale.getencoding", lambda: "ascii")
    rows = play(session_after(PARTY, *FOES, "start", "next", "next")).rows
    assert (rows[2][:2], rows[4][:2]) == ("> ", " *")


@pytest.mark.parametrize("height", [16, 24, 40])
def test_the_list_is_full_and_has_the_cursor_wherever_it_goes(play, height):
    player = play(
        session_after("add 50 Rat ac 10 hp 2", "cond r9-30 restrained save str 11"), size=(80, height)
    )
    for key in ["j"] * 52 + ["<end>", "<home>"] + ["k"] * 52:
        player.press(key)
        rows = [row[:40] for row in player.rows[2:]]
        rows = rows[: next(y for y, row in enumerate(rows) if "─ Log" in row)]
        assert any(row.startswith("»") and f" {player.view.under_cursor.label} " in row for row in rows)
        assert sum(not row.strip() for row in rows) <= 1  # a creature of two rows may not fit


def test_what_was_typed_is_recalled_in_the_next_run():
    journal = session_after(PARTY).journal.path
    with Terminal("play", journal) as terminal:
        terminal.send(":bo -7\rq")
        assert terminal.status() == 0
    with Terminal("play", journal) as terminal:
        terminal.send(":\x1b[A")
        terminal.until(": bo -7")


@pytest.mark.parametrize("content", [b"", b"[1]", b'{"": [3]}', b'{"": ["\xff"]}'])
def test_a_damaged_history_is_begun_again_and_a_long_one_is_cut(content):
    user_data("history.json").parent.mkdir(parents=True, exist_ok=True)
    user_data("history.json").write_bytes(content)
    assert load_histories() == {}
    save_histories({"": [str(each) for each in range(300)]})
    assert load_histories() == {"": [str(each) for each in range(100, 300)]}


def test_full_bars_in_the_chart_do_not_touch(fight):
    fight.resize(80, 60)
    fight.press("%")
    tops = {row.split()[1]: row.split()[2][-1] for row in fight.rows if "▆" in row}
    assert tops["Ana"] == tops["Bo"] == tops["Party"] == "▆"


def test_the_footer_keeps_its_gaps_after_a_dialog_and_a_resize(fight):
    before = fight.rows[-1].rstrip()
    fight.press("?")
    fight.resize(100, 30)
    fight.press("<escape>")
    fight.wait()
    assert fight.rows[-1].rstrip() == before
