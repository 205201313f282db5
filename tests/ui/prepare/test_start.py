import os

from tests.ui.playing import FOES, PARTY, session_after
from tests.ui.prepare.making import user_file
from tests.ui.terminal import Terminal
from tracker.journal.listing import saved_fights
from tracker.journal.recordings import recorded_samples
from tracker.ui.screens.fight.screen import FightScreen
from tracker.ui.screens.prepare.start import StartScreen
from tracker.ui.screens.replay.screen import ReplayScreen


def aged(session, seconds):
    os.utime(session.journal.path, (seconds, seconds))
    return session.journal.path


def test_enter_goes_back_to_the_latest_unfinished_fight_and_loses_no_key(start):
    aged(session_after(PARTY, *FOES, "start"), 1000)
    latest = aged(session_after(PARTY, *FOES, "start", "next"), 2000)
    aged(session_after(PARTY, "start", "end"), 3000)
    player = start()
    player.press("<enter>n")
    assert player.view.session.journal.path == latest
    assert player.view.state.turn == player.who("G1").id


def test_sections_come_in_order(start):
    session_after(PARTY, "start")
    session_after(PARTY, "start", "end")
    user_file("encounters/mill.toml", 'title = "Mill"\ncreature = ["2 goblin"]')
    sorts = list(dict.fromkeys(each.sort for each in start().view.items))
    assert sorts == ["fight", "build", "unfinished", "encounter", "sample", "finished", "recorded"]


def test_typing_filters_and_q_quits_only_while_nothing_is_typed(start):
    user_file("encounters/old.toml", 'title = "The Old Quarry"\ncreature = ["2 goblin"]')
    player = start()
    player.press("old qu")
    assert [each.title for each in player.view.items] == ["The Old Quarry"]
    assert "2 × Goblin" in player.text
    player.press("x")
    assert "Nothing matches." in player.text
    player.press("<enter><escape>")
    assert not player.app._exit
    player.press("q")
    assert player.app._exit


def test_a_long_section_is_folded_until_it_is_asked_for(start):
    for _ in range(9):
        session_after("roll 1d6")
    player = start()
    assert "4 more…" in player.text
    player.press("<down>" * 5 + "<enter>")
    assert [each.sort for each in player.view.items].count("unfinished") == 9


def test_a_damaged_file_says_why_and_stays_as_it_is(start):
    files = {"fights/torn.jsonl": "{nonsense\n", "encounters/bent.toml": "title = = 1\n"}
    paths = {user_file(name, text): text for name, text in files.items()}
    player = start(size=(200, 40))
    for name in ("torn.jsonl", "bent.toml"):
        assert "Cannot be opened" in player.text
        player.press("<enter>")
        assert name in player.view.message[0][0]
        player.press("<ctrl+e><ctrl+r><tab>")
        assert isinstance(player.view, StartScreen)
    assert {path: path.read_text() for path in paths} == paths


def test_a_new_fight_has_the_chosen_rules_and_q_comes_back_to_it(start):
    player = start()
    player.press("<ctrl+n>2:roll 1d6<enter>")
    assert player.view.rules.name == "dodge"
    player.press("Q")
    assert player.view.item.sort == "unfinished"
    player.press("<enter>Q<enter>")
    assert len(player.view.entries) == 1
    assert len(saved_fights()) == 1


def test_the_recorded_fight_is_replayed_and_never_resumed(start):
    before = {path: path.read_bytes() for path in recorded_samples().values()}
    player = start()
    player.press("recorded<ctrl+o>")
    assert isinstance(player.view, StartScreen)
    player.press("<enter>")
    assert isinstance(player.view, ReplayScreen)
    player.press("q")
    assert isinstance(player.view, StartScreen)
    assert {path: path.read_bytes() for path in before} == before


def test_a_click_chooses_and_a_second_opens(start):
    player = start()
    player.mouse("The Salt Mine")
    assert player.view.item.title == "The Salt Mine"
    player.mouse("» The Salt Mine")
    assert isinstance(player.view, FightScreen)


def test_keys_typed_ahead_through_every_screen_on_a_real_terminal():
    with Terminal() as terminal:
        terminal.until("Samples")
        terminal.send("\x14\rb2 ogre\re\r\t\t44\x13Snnn")
        terminal.until("Round 1")
        assert terminal.text.count("44/44") >= 2
        terminal.send("q")
        assert terminal.status() == 0


def test_a_search_reaches_the_titles_of_encounters_that_are_folded_away(start):
    for number in range(9):
        os.utime(
            user_file(f"encounters/{number}.toml", f'title = "Room {"ABCDEFGHI"[number]}z"'), (number, number)
        )
    player = start()
    assert (player.view.items[2].title, "Room Az" in player.text) == ("Room Iz", False)
    player.press("room az")
    assert [each.title for each in player.view.items] == ["Room Az"]


def test_a_deleted_fight_can_be_brought_back_now_or_another_day(start):
    path = session_after(PARTY, "start").journal.path
    content, player = path.read_bytes(), start()
    player.press("<delete>")
    assert saved_fights() == []
    player.press("<ctrl+z>")
    assert path.read_bytes() == content
    player.press("<delete>")
    start().press("deleted<enter>")
    assert path.read_bytes() == content


def test_a_won_fight_says_why_it_is_unfinished(start):
    session_after(PARTY, *FOES, "start", "cy -18", "foes -99")
    assert "The party has won, but Cy is still dying." in start(size=(120, 40)).text


def test_a_damaged_journal_is_repaired_into_a_copy(start):
    path = session_after(PARTY, *FOES, "start", "g1 -3", "g2 -4").journal.path
    path.write_bytes(damaged := path.read_bytes().replace(b'"amount":3', b'"amount":#'))
    player = start()
    player.press("<enter>")
    assert "journal is damaged" in player.text
    player.press("r")
    assert "Repaired" in player.text
    player.press("<escape>")
    assert (player.who("G2").hp, path.read_bytes()) == (36, damaged)
