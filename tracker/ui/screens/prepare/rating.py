"""Rating an encounter by a short forecast, where there is no XP to rate it by."""

from textual.timer import Timer

from tracker.analysis.forecast.scenario import Assumptions, of_encounter
from tracker.errors import TrackerError
from tracker.formats.encounters import Encounter
from tracker.ui.rows import Row
from tracker.ui.screens.base import TrackerScreen
from tracker.ui.screens.forecast.run import Run
from tracker.wording.forecast import forecast_rating

_PAUSE = 0.4  # seconds without a change before it starts, so that a run of keys starts only one
_FIGHTS = 400


class ForecastRating:
    def __init__(self, screen: TrackerScreen, encounter: Encounter) -> None:
        self.encounter, self._screen = encounter, screen
        self._run: Run | None = None
        self._error = ""
        self._timer: Timer = screen.set_timer(_PAUSE, self._start)

    def _start(self) -> None:
        try:
            run = Run(self._screen, of_encounter(self.encounter.rules, self.encounter.recruits))
            run.on_change = self._screen.tracker.repaint
            run.start(Assumptions(stand_ins=True), min(_FIGHTS, run.scenario.usual_fights()))
            self._run = run
        except TrackerError as error:
            self._error = str(error)
            self._screen.tracker.repaint()

    def stop(self) -> None:
        self._timer.stop()
        if self._run:
            self._run.stop()

    def line(self) -> Row:
        run = self._run
        if error := self._error or (run and run.error):
            return ((f"It cannot be rated. {error}", "dim"),)
        if not (run and run.forecast and run.forecast.is_done):
            return (("There is no XP to go by, so a forecast is rating it…", "dim"),)
        return forecast_rating(run.forecast.tally)
