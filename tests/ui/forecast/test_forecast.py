import pytest

from tests.effort import effort
from tests.ui.playing import FOES, PARTY, press_at_random, session_after
from tracker.analysis.forecast.scenario import Scenario
from tracker.formats.encounters import Encounter, recruits_of
from tracker.library.load import open_encounter
from tracker.ui.screens.fight.screen import FightScreen
from tracker.ui.screens.forecast.screen import ForecastScreen
from tracker.ui.screens.prepare.builder import BuilderScreen

ARMED = (PARTY, *FOES, "action party Sword +7 3d8+4 slashing", "start", "next")


@pytest.fixture(autouse=True)
def few_fights(monkeypatch):
    monkeypatch.setattr("tracker.ui.screens.forecast.run.new_seed", lambda: 1)
    monkeypatch.setattr("tracker.analysis.forecast.running.all_cores", lambda: 1)
    monkeypatch.setattr("tracker.analysis.forecast.running._LOWEST_PRIORITY", 0)  # or other tests starve it
    monkeypatch.setattr(Scenario, "usual_fights", lambda _: 40)


def forecast(player):
    player.press("f")
    return player


def finished(player, run=None):
    run = run or player.view.forecasting
    while run.is_running:
        player.wait(0.05)
    return player


@pytest.mark.parametrize("size", [(80, 24), (200, 60)], ids=["80x24", "200x60"])
def test_an_encounter_being_built(play, snapshot, size):
    player = play(lambda: BuilderScreen(open_encounter("ambush-at-the-ford")), size=size)
    assert finished(forecast(player)).words == snapshot


def test_a_live_fight_is_left_as_it_was(play, snapshot):
    session = session_after(*ARMED)
    before, journal = session.state, session.journal.path.read_bytes()
    player = finished(forecast(play(session)))
    assert player.words == snapshot
    player.press("<escape>")
    assert isinstance(player.view, FightScreen)
    assert (session.state, session.journal.path.read_bytes()) == (before, journal)


def test_stand_ins_are_offered_and_then_named(play):
    player = forecast(play(session_after(PARTY, *FOES)))
    assert "Ana, Bo, Cy and Di have no action that deals damage" in player.text
    assert isinstance(player.view, FightScreen)
    player.press("1")
    assert "Ana is played by a level 1 stand-in: +5, 1d8+3 slashing." in finished(player).text
    player.press("s")
    assert "so the party is stronger" in finished(player).text


def test_changing_an_assumption_plays_it_again(play):
    player = finished(forecast(play(session_after(*ARMED))))
    before = player.view.forecasting.forecast.tally
    player.press("to+")
    assert "party spread · foes random · area 4" in player.text
    assert player.view.forecasting.forecast.tally is not before
    assert finished(player).view.forecasting.forecast.tally.rounds != before.rounds
    player.press("m")
    assert "160 fights." in finished(player).text


def test_cancelling_ends_its_processes(play, monkeypatch):
    monkeypatch.setattr(Scenario, "usual_fights", lambda _: 10**6)
    player = forecast(play(session_after(*ARMED)))
    (worker,) = player.view.forecasting.forecast._workers
    player.press("<escape>")
    assert worker.wait(10) != 0


def test_it_can_go_on_behind_the_fight(play):
    player = forecast(play(session_after(*ARMED)))
    run = player.view.forecasting
    player.press("b")
    assert "Forecast from round 1: the party wins" in finished(player, run).text
    assert isinstance(forecast(player).view, ForecastScreen)
    assert player.view.forecasting is run
    player.press("qn")
    assert finished(forecast(player)).view.forecasting is not run


@pytest.mark.stress
def test_random_keys_raise_nothing(play):
    player = forecast(play(session_after(*ARMED)))
    bound = player.view.keymap.bound
    staying = [
        f"<{key}>" if len(key) > 1 else key for key in bound if key not in ("q", "escape", "b", "ctrl+c")
    ]
    press_at_random(player, 1, effort(25, 300), [*staying, "<enter>", "<down>", "z", "龍"])
    assert not player.app._exception


def test_the_builder_rates_by_the_forecast_where_there_is_no_xp(play):
    armed = session_after(PARTY, "add Oaf ac 9 hp 9", "action party Sword +7 3d8+4 slashing")
    player = play(
        lambda: BuilderScreen(Encounter("No XP", armed.rules, "", recruits_of(armed.rules, armed.state)))
    )
    assert "a forecast is rating it" in player.text
    for _ in range(600):
        if "rating it" in player.text:
            player.wait(0.05)
    assert "the party wins" in player.rows[-2]
    player.press("<end>+")
    assert "a forecast is rating it" in player.text
