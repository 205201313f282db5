"""What a newcomer looks for: the footer, the help, the palette, the last roll, the log and the recap."""

import pytest
from textual import events

from tests.ui.playing import FOES, PARTY, session_after
from tracker.config.settings import settings_path
from tracker.wording.last_roll import rolls_of
from tracker.wording.lines import plain


def test_the_help_opens_with_the_first_steps_and_the_signs_and_can_be_searched(fight):
    fight.press("?")
    assert all(words in fight.text for words in ("The first five steps", "»", "►", "45% ~2.2"))
    fight.press("recap")
    assert "Export a recap" in fight.text
    assert "first five" not in fight.text
    fight.press("<ctrl+u>?")
    assert fight.dialog is None


@pytest.mark.parametrize(
    ("word", "found"),
    [
        ("replay", "Replay"),
        ("recap", "Export"),
        ("export", "Export"),
        ("html", "Export"),
        ("rename", "Rename"),
    ],
)
def test_the_palette_knows_the_words_that_gms_use(fight, word, found):
    fight.press(f"p{word}")
    assert fight.rows[4].partition("│ ")[2].startswith(found)


def test_the_end_of_a_fight_offers_the_recap_and_the_replay(fight):
    fight.press(":foes -99<enter>")
    assert "ctrl+e recap  [ replay" in fight.rows[-1]


def test_a_recap_is_for_the_players_unless_asked_and_never_replaces_a_file_unasked(
    fight, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    fight.press(":hide ogre<enter>:log The ogre is bribed<enter><ctrl+e><enter><enter><enter>")
    first = (path := tmp_path / "new-fight.html").read_text()
    assert ("Ana" in first, "bribed" in first) == (True, False)
    fight.press("<ctrl+e><enter><enter>gm<enter><enter><escape>")
    assert path.read_text() == first
    fight.press("<ctrl+e><enter><enter>gm<enter>y")
    assert "bribed" in path.read_text()
    fight.press("<ctrl+e>notes.md<ctrl+s>")
    assert (tmp_path / "notes.md").read_text().startswith("# ")


def test_a_fight_is_retitled(fight):
    fight.press("prename<enter>The Bridge<enter>")
    assert "The Bridge" in fight.rows[0]
    fight.press("[b<enter>")
    assert fight.view.session.timeline.title == "The Bridge (from round 1)"


def test_a_waiting_wave_is_changed_and_called_off(fight):
    fight.press("Wb2 wolf<enter>W1c5<enter>1<ctrl+s>")
    assert "Give a round after 1." in fight.text
    fight.press("<backspace>4<ctrl+s>")
    assert [(wave.count, wave.wave) for wave in fight.view.state.reserves] == [(5, 4)]
    fight.press("W1e<enter><tab>19<ctrl+s>S")
    assert fight.view.state.reserves[0].creature.defence == 19
    fight.press("W1x")
    assert fight.view.state.reserves == ()


def test_a_wide_screen_has_both_stat_blocks_and_the_last_roll(play):
    player = play(
        session_after(PARTY, *FOES, "start", "next", "next", "attack ana rolled 14 5"), size=(200, 60)
    )
    assert all(words in player.text for words in ("attacker", "target", "HP 40/40", "HP 23/30", "Last roll"))
    (roll,) = rolls_of(player.view.rules, player.view.state, player.latest)
    assert [(figure.text, figure.caption) for figure in roll.figures] == [
        ("14", "d20 +4"),
        ("18", "vs AC 16"),
        ("7", "damage"),
    ]
    assert plain(roll.verdict) == "HIT · Ana 23/30"


def test_a_save_by_many_is_one_roll(fight):
    fight.press(":g* dex 11 10 half rolled 2 3 19 4<enter>")
    (roll,) = rolls_of(fight.view.rules, fight.view.state, fight.latest)
    assert [figure.text for figure in roll.figures] == ["3", "1", "10"]
    assert plain(roll.verdict) == "Failed: G1, G2, G4"


def test_the_log_rules_off_rounds_and_sets_in_what_happens_in_a_turn(fight):
    fight.press("n" * 7 + ":log A scream<enter>")
    rows = [row[2:].rstrip() for row in fight.rows]
    at = next(y for y, row in enumerate(rows) if row.startswith("─ Round 2 ───"))
    assert rows[at + 1] == "Ana's turn"
    assert rows[at + 2].startswith("  ")


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
def test_dragging_over_the_log_copies_its_words(play, size):
    player = play(session_after(PARTY, "start", "log A distant scream"), size=size)
    y, row = next((y, row) for y, row in enumerate(player.rows) if "A distant" in row)
    x = row.index("distant")
    for column, kind in ((x, events.MouseDown), (x + 14, events.MouseMove), (x + 14, events.MouseUp)):
        player.mouse_at(column, y, kind)
    assert player.app.clipboard == "distant scream"


def test_markup_in_a_name_stays_text_in_every_dialog(play):
    player = play(session_after('add "[/] [b]x" ac 9 hp 9', "start"))
    for keys in ("i", "E", "e", "e<enter>"):
        player.press(keys)
        assert "[/] [b]x" in player.text.lower()
        player.press("<escape><escape>")


def test_enter_submits_only_from_the_last_field_in_sight(play):
    player = play(session_after())
    player.press("Mkessa<enter>15<enter>22<enter>3<enter>str 16 dex 8<enter>+5<enter>")
    assert (player.view.order, "enter: add" in player.text) == ([], True)
    player.press("1d8<enter>")
    (kessa,) = player.view.order
    assert (kessa.creature.attributes["str"], kessa.creature.attributes["dex"]) == (16, 8)


def test_a_key_can_be_left_to_the_palette(play):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text('[keys]\nnext = []\nundo = ","')
    player = play(session_after(PARTY))
    player.press("n")
    assert player.view.state.round == 0
    player.press("pnext turn<enter>")
    assert player.view.state.round == 1
    player.press(",")
    assert player.view.state.round == 0


def test_enter_typed_ahead_of_no_match_in_the_palette_does_nothing(fight):
    count = len(fight.view.entries)
    fight.press("pnext turnx<enter>")
    assert (len(fight.view.entries), fight.dialog) == (count, None)
