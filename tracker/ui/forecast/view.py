"""The forecast's screen: results that sharpen as fights come in, and keys for its assumptions."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from msgspec.structs import replace
from textual.geometry import Region

from tracker.analysis.forecast.scenario import Assumptions, Scenario, Targeting, of_encounter, of_fight
from tracker.errors import Refused
from tracker.ui import common
from tracker.ui.forecast.run import Run
from tracker.ui.frame import Frame
from tracker.ui.keys import Key, KeyTable
from tracker.ui.panes.layout import draw_header
from tracker.ui.prompts.menu import Choice, Menu
from tracker.ui.rows import Row, joined, wrap_all
from tracker.ui.view import View
from tracker.wording.forecast import progress_line, report_lines, scenario_difficulty, unarmed_words

_MORE = 4  # times as many fights halve the margins
_MOST_FIGHTS = 1_000_000
_FAR = 10**6

_latest: list[Run] = []  # one at a time


def open_forecast(view: Any) -> None:
    """If nothing has changed since the last one, that one is shown again."""
    if hasattr(view, "session"):
        title, scenario = view.session.timeline.header.title, of_fight(view.session.timeline)
    else:
        title, scenario = view.encounter.title, of_encounter(view.encounter.rules, view.encounter.recruits)
    last = _latest[0] if _latest and _latest[0].origin is view else None
    chosen = last.scenario.assumptions if last else Assumptions()

    def begin(stand_ins: bool) -> None:
        for each in _latest:
            each.stop()
        _latest[:] = [run := Run(view, scenario)]
        run.start(replace(chosen, stand_ins=stand_ins))
        view.app.push_screen(ForecastView(title, run))

    usable = last and last.forecast and (last.is_running or last.forecast.is_done)
    if last and usable and last.scenario == replace(scenario, assumptions=chosen):
        view.app.push_screen(ForecastView(title, last))
    elif _unarmed(scenario) and not (last and _unarmed(last.scenario) == _unarmed(scenario)):
        view.open(_stand_in_menu(scenario, begin))
    else:
        begin(chosen.stand_ins)


def _unarmed(scenario: Scenario) -> set[str]:
    return {each.name for each in scenario.unarmed()}


def _stand_in_menu(scenario: Scenario, begin: Callable[[bool], None]) -> Menu:
    about = ((f"{unarmed_words(scenario)}, and cannot be simulated honestly.", "warning"),)
    choices = [
        Choice("Let a plain fighter of the same level stand in", partial(begin, True), about=about),
        Choice("Forecast with no damage from them", partial(begin, False), about=about),
    ]
    return Menu("Forecast: some of the party have no attacks", choices)


def _next_targeting(view: "ForecastView", side: str) -> None:
    ways = get_args(Targeting)
    view.assume(**{side: ways[(ways.index(getattr(view.assumptions, side)) + 1) % len(ways)]})


def _resize_area(view: "ForecastView", step: int) -> None:
    if view.assumptions.area + step < 1:
        raise Refused("An area catches at least one enemy.")
    view.assume(area=view.assumptions.area + step)


def _toggle_stand_ins(view: "ForecastView") -> None:
    if not view.has_unarmed:
        raise Refused("Everyone in the party has an attack, so nobody needs a stand-in.")
    view.assume(stand_ins=not view.assumptions.stand_ins)


def _is_running(view: "ForecastView") -> bool:
    return view.forecasting.is_running


# fmt: off
_KEYS: KeyTable = {
    "Assumptions": [
        Key("party_tactics", "t", "How the party picks targets", partial(_next_targeting, side="party"),
            "party"),
        Key("foe_tactics", "o", "How its foes pick targets", partial(_next_targeting, side="foes"), "foes"),
        Key("wider", "+ =", "An area catches one more", partial(_resize_area, step=1), "area", shown="+ -"),
        Key("narrower", "-", "An area catches one fewer", partial(_resize_area, step=-1), listed=False),
        Key("stand_ins", "s", "Stand-ins, on or off", _toggle_stand_ins, "stand-ins",
            lambda view: view.has_unarmed),
    ],
    "The forecast": [
        Key("sharpen", "m", "Play more fights, for half the margins", lambda view: view.sharpen(),
            "more fights", lambda view: not _is_running(view)),
        Key("halt", "x", "Stop, and keep what there is", lambda view: view.forecasting.stop(), "stop",
            _is_running),
        Key("background", "b f", "Go back, and hear when it is done", lambda view: view.go_back(), "play on",
            _is_running),
        Key("back", "escape q", "Cancel it and go back", lambda view: view.cancel(), "back"),
    ],
    "Moving": [
        Key("down", "down j", "Scroll down", lambda view: view.scroll_by(1)),
        Key("up", "up k", "Scroll up", lambda view: view.scroll_by(-1)),
        Key("page_down", "pagedown space", "Scroll a page down", lambda view: view.scroll_by(view.page)),
        Key("page_up", "pageup", "Scroll a page up", lambda view: view.scroll_by(-view.page)),
        Key("top", "home", "Go to the top", lambda view: view.scroll_by(-_FAR)),
        Key("bottom", "end", "Go to the bottom", lambda view: view.scroll_by(_FAR)),
        common.PALETTE,
        common.HELP,
    ],
}
# fmt: on


class ForecastView(View):
    KEYS = _KEYS
    HINT_ROWS = 1

    def __init__(self, title: str, run: Run) -> None:
        super().__init__()
        self.subject, self.forecasting = title, run
        self.has_unarmed = bool(run.scenario.unarmed())
        self.page, self._top = 10, 0
        self._difficulty = scenario_difficulty(run.scenario)
        self._report: tuple[object, list[Row]] = (None, [])
        run.on_change = self.repaint

    def on_unmount(self) -> None:
        if self.forecasting.on_change == self.repaint:
            self.forecasting.stop()

    @property
    def assumptions(self) -> Assumptions:
        return self.forecasting.scenario.assumptions

    def assume(self, **changes: object) -> None:
        self.forecasting.start(replace(self.assumptions, **changes))

    def sharpen(self) -> None:
        forecast = self.forecasting.forecast
        assert forecast
        fights = forecast.fights * (_MORE if forecast.is_done else 1)
        self.forecasting.start(self.assumptions, min(fights, _MOST_FIGHTS))

    def go_back(self) -> None:
        self.forecasting.on_change = None
        self.leave()

    def cancel(self) -> None:
        self.forecasting.stop()
        self.go_back()

    def scroll_by(self, step: int) -> None:
        self._top = max(0, self._top + step)

    def farewell(self) -> str:
        return self.forecasting.origin.farewell()

    def status(self) -> Row:
        run = self.forecasting
        assert run.forecast
        if run.error:
            return ((f"! {run.error}", "warning"),)
        if run.is_running:
            return progress_line(run.forecast.tally, run.forecast.fights)
        stopped = "" if run.forecast.is_done else "Stopped after "
        return ((f"{stopped}{run.forecast.tally.fights:,} fights. Margins hold 95% of the time.", "plain"),)

    def _rows_for(self, width: int) -> list[Row]:
        run = self.forecasting
        assert run.forecast
        tally = run.forecast.tally
        if self._report[0] != (key := (run.scenario.assumptions, tally.fights, width)):
            lines = report_lines(run.scenario, tally, width) if tally.fights else []
            self._report = key, wrap_all([self._difficulty] * bool(self._difficulty) + lines, width)
        return self._report[1]

    def draw(self, frame: Frame, area: Region) -> None:
        scenario, chosen = self.forecasting.scenario, self.assumptions
        since = f" from round {scenario.state.round}" if scenario.state.round else ""
        title = f"{self.subject[: area.width // 3]} · {scenario.rules.name} "
        area = draw_header(frame, area, ((f" Forecast{since}", "strong"),), ((title, "dim"),))
        rows, height = self._rows_for(min(area.width - 2, 100)), area.height - 1
        self._top, self.page = max(0, min(self._top, len(rows) - height)), max(1, height - 1)
        below = len(rows) - self._top - height
        settings = (("party", chosen.party), ("foes", chosen.foes), ("area", str(chosen.area)))
        heading = joined(
            [*(((f"{name} ", "dim"), (value, "heading")) for name, value in settings), (("no map", "dim"),)]
        )
        body = frame.rule(area, heading, ((f"▼ {below} more", "key"),) if below > 0 else ())
        frame.fill(body, rows[self._top : self._top + height])
        frame.wheels.append((area, lambda step: self.scroll_by(3 * step)))
