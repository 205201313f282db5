"""A process that plays its share of a forecast: a `Job` on stdin, and a `Report` a line on stdout.

It lives only while its stdin is open, so it ends with its parent however the parent ends.
"""

import gc
import os
import signal
import sys
import threading
import time

from msgspec import json

from tracker.analysis.forecast.running import Job, Report
from tracker.analysis.forecast.simulation import Simulation
from tracker.analysis.forecast.tally import Tally
from tracker.errors import TrackerError

_BETWEEN_REPORTS = 0.2  # seconds
_COLLECT_AFTER = 100_000  # new objects. Fights leave next to no cycles


def _end_with_stdin() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    os._exit(1)


def _send(report: Report) -> None:
    sys.stdout.buffer.write(json.encode(report) + b"\n")
    sys.stdout.buffer.flush()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on
    job = json.decode(sys.stdin.buffer.readline(), type=Job)
    threading.Thread(target=_end_with_stdin, daemon=True).start()
    gc.freeze()
    gc.set_threshold(_COLLECT_AFTER)
    tally = Tally(began=time.time())
    try:
        skirmish = Simulation(job.scenario)
        numbers = range(job.first, job.fights, job.step)
        for number in numbers:
            skirmish.play(job.seed, number, tally)
            tally.ended = time.time()
            if tally.seconds > _BETWEEN_REPORTS or number == numbers[-1]:
                _send(Report(tally))
                tally = Tally(began=tally.ended)
    except TrackerError as error:
        _send(Report(error=str(error)))


if __name__ == "__main__":
    main()
