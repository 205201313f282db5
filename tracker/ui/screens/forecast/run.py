"""A forecast that the app keeps an eye on, whether or not its screen is in front."""

from collections.abc import Callable

from msgspec.structs import replace
from textual.timer import Timer

from tracker.analysis.forecast.running import Forecast, new_seed
from tracker.analysis.forecast.scenario import Assumptions, Scenario
from tracker.errors import TrackerError
from tracker.ui.screens.base import TrackerScreen
from tracker.wording.forecast import verdict_line

_POLL, _SLOW_POLL = 0.25, 1.5  # seconds; the second with low bandwidth


class Run:
    """It keeps its seed, so that a change of tactics is compared on the same dice."""

    def __init__(self, origin: TrackerScreen, scenario: Scenario) -> None:
        self.origin, self.scenario, self.seed = origin, scenario, new_seed()
        self.forecast: Forecast | None = None
        self.error = ""
        self.on_change: Callable[[], object] | None = None  # while its screen is in front
        self._timer: Timer | None = None

    @property
    def is_running(self) -> bool:
        return self._timer is not None

    def start(self, assumptions: Assumptions, fights: int | None = None) -> None:
        self.stop()
        self.scenario, self.error = replace(self.scenario, assumptions=assumptions), ""
        self.forecast = Forecast(
            self.scenario, fights or self.scenario.usual_fights(), self.seed, yielding=True
        )
        app = self.origin.tracker
        self._timer = app.set_interval(_SLOW_POLL if app.settings.low_bandwidth else _POLL, self._poll)

    def stop(self) -> None:
        if self.forecast:
            self.forecast.stop()
        if self._timer:
            self._timer.stop()
            self._timer = None

    def _poll(self) -> None:
        assert self.forecast
        try:
            grew = self.forecast.collect()
        except TrackerError as error:
            grew, self.error = True, str(error)
        if self.error or self.forecast.is_done or not self.origin.is_attached:
            self.stop()
        if self.on_change:
            if grew:
                self.on_change()
        elif self.origin.is_attached and not self.is_running:
            self.origin.message = (
                ((f"! {self.error}", "warning"),)
                if self.error
                else verdict_line(self.scenario, self.forecast.tally)
            )
            self.origin.tracker.repaint()
