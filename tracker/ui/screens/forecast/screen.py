"""The forecast's screen: results that sharpen as fights come in, and keys for its assumptions."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import get_args

from msgspec.structs import replace
from textual.widget import Widget

from tracker.analysis.forecast.scenario import Assumptions, Scenario, Targeting, of_encounter, of_fight
from tracker.errors import Refused
from tracker.formats.encounters import Encounter
from tracker.journal.timeline import Timeline
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.keys import HELP, PALETTE, Key, KeyTable, bindings
from tracker.ui.panes.base import Panel, Scroll, Section
from tracker.ui.rows import Row, joined, titled_line, wrap_all
from tracker.ui.screens.base import Hints, TrackerScreen
from tracker.ui.screens.forecast.run import Run
from tracker.wording.forecast import progress_line, report_lines, scenario_difficulty, unarmed_words

_MORE = 4  # times as many fights halve the margins
_MOST_FIGHTS = 1_000_000
_WIDEST = 120  # columns of the report

_latest: list[Run] = []  # one at a time


def forecast_fight(screen: TrackerScreen, timeline: Timeline) -> None:
    _open(screen, timeline.title, of_fight(timeline))


def forecast_encounter(screen: TrackerScreen, encounter: Encounter) -> None:
    _open(screen, encounter.title, of_encounter(encounter.rules, encounter.recruits))


def _open(screen: TrackerScreen, title: str, scenario: Scenario) -> None:
    """If nothing has changed since the last one, that one is shown again."""
    last = _latest[0] if _latest and _latest[0].origin is screen else None
    chosen = last.scenario.assumptions if last else Assumptions()

    def begin(stand_ins: bool) -> None:
        for earlier in _latest:
            earlier.stop()
        _latest[:] = [run := Run(screen, scenario)]
        run.start(replace(chosen, stand_ins=stand_ins))
        screen.open(ForecastScreen(title, run))

    usable = last and last.forecast and (last.is_running or last.forecast.is_done)
    if last and usable and last.scenario == replace(scenario, assumptions=chosen):
        screen.open(ForecastScreen(title, last))
    elif _unarmed(scenario) and not (last and _unarmed(last.scenario) == _unarmed(scenario)):
        screen.open(_stand_in_menu(scenario, begin))
    else:
        begin(chosen.stand_ins)


def _unarmed(scenario: Scenario) -> set[str]:
    return {who.name for who in scenario.unarmed()}


def _stand_in_menu(scenario: Scenario, begin: Callable[[bool], None]) -> Menu:
    about = ((f"{unarmed_words(scenario)}, and cannot be simulated honestly.", "warning"),)
    choices = [
        Choice("Let a plain fighter of the same level stand in", partial(begin, True), about=about),
        Choice("Forecast with no damage from them", partial(begin, False), about=about),
    ]
    return Menu("Forecast: some of the party have no attacks", choices)


_KEYS: KeyTable = {
    "Assumptions": [
        Key("party_tactics", "t", "How the party picks targets", "tactics('party')"),
        Key("foe_tactics", "o", "How its foes pick targets", "tactics('foes')"),
        Key("wider", "+ =", "An area catches one more", "resize_area(1)", shown="+ -"),
        Key("narrower", "-", "An area catches one fewer", "resize_area(-1)", listed=False),
        Key("stand_ins", "s", "Stand-ins, on or off"),
    ],
    "The forecast": [
        Key("sharpen", "m", "Play more fights, for half the margins"),
        Key("halt", "x", "Stop, and keep what there is"),
        Key("background", "b f", "Go back, and hear when it is done"),
        Key("back", "escape q", "Cancel it and go back"),
    ],
    "Moving": [
        Key("down", "down j", "Scroll down", "read(1)"),
        Key("up", "up k", "Scroll up", "read(-1)"),
        Key("page_down", "pagedown space", "Scroll a page down", "read_pages(1)"),
        Key("page_up", "pageup", "Scroll a page up", "read_pages(-1)"),
        Key("top", "home", "Go to the top", "read(-1000000)"),
        Key("bottom", "end", "Go to the bottom", "read(1000000)"),
        PALETTE,
        HELP,
    ],
}


class ForecastScreen(TrackerScreen):
    KEYS = _KEYS
    BINDINGS = bindings(KEYS)

    def __init__(self, title: str, run: Run) -> None:
        super().__init__()
        self.subject, self.forecasting = title, run
        self.has_unarmed = bool(run.scenario.unarmed())
        self._panel, self._reading = Panel(id="body"), Scroll()
        self._panel.on_wheel = self._reading.wheel
        self._report: tuple[object, list[Row]] = (None, [])
        run.on_change = self._changed

    def _changed(self) -> None:
        self.tracker.repaint()

    def on_unmount(self) -> None:
        if self.forecasting.on_change == self._changed:
            self.forecasting.stop()

    @property
    def assumptions(self) -> Assumptions:
        return self.forecasting.scenario.assumptions

    def assume(self, **changes: object) -> None:
        self.forecasting.start(replace(self.assumptions, **changes))

    def action_sharpen(self) -> None:
        forecast = self.forecasting.forecast
        assert forecast
        fights = forecast.fights * (_MORE if forecast.is_done else 1)
        self.forecasting.start(self.assumptions, min(fights, _MOST_FIGHTS))

    def action_tactics(self, side: str) -> None:
        ways = get_args(Targeting)
        self.assume(**{side: ways[(ways.index(getattr(self.assumptions, side)) + 1) % len(ways)]})

    def action_resize_area(self, step: int) -> None:
        if self.assumptions.area + step < 1:
            raise Refused("An area catches at least one enemy.")
        self.assume(area=self.assumptions.area + step)

    def action_stand_ins(self) -> None:
        if not self.has_unarmed:
            raise Refused("Everyone in the party has an attack, so nobody needs a stand-in.")
        self.assume(stand_ins=not self.assumptions.stand_ins)

    def action_halt(self) -> None:
        self.forecasting.stop()

    def action_background(self) -> None:
        self.forecasting.on_change = None
        self.action_leave()

    def action_back(self) -> None:
        self.forecasting.stop()
        self.action_background()

    def action_read(self, rows: int) -> None:
        self._reading.by(rows)

    def action_read_pages(self, pages: int) -> None:
        self._reading.by(pages * self._reading.page)

    def hints(self) -> Hints:
        hints = {"party_tactics": "party", "foe_tactics": "foes", "wider": "area"}
        hints |= {"stand_ins": "stand-ins"} if self.has_unarmed else {}
        hints |= (
            {"halt": "stop", "background": "play on"}
            if self.forecasting.is_running
            else {"sharpen": "more fights"}
        )
        return hints | {"back": "back", "help": "help"}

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
            rating = scenario_difficulty(run.scenario, tally)
            self._report = key, wrap_all([rating] * bool(rating) + lines, width)
        return self._report[1]

    def header(self) -> tuple[Row, Row]:
        scenario = self.forecasting.scenario
        since = f" from round {scenario.state.round}" if scenario.state.round else ""
        title = f"{self.subject[: self.app.size.width // 3]} · {scenario.rules.name} "
        return ((" Forecast ", "badge"), (since, "strong")), ((title, "dim"),)

    def body(self) -> Iterable[Widget]:
        yield self._panel

    def redraw_body(self) -> None:
        self._panel.show_sections(self._sections)

    def _sections(self, width: int, height: int) -> list[Section]:
        chosen = self.assumptions
        settings = (("party", chosen.party), ("foes", chosen.foes), ("area", str(chosen.area)))
        heading = joined(
            [*(((f"{name} ", "dim"), (value, "heading")) for name, value in settings), (("no map", "dim"),)]
        )
        margin = " " * max(1, (width - _WIDEST) // 2)
        rows: list[Row] = [((margin, "plain"), *row) for row in self._rows_for(min(width - 2, _WIDEST))]
        return [(titled_line(heading, (), width), self._reading.window(rows, width, height, " more"))]
