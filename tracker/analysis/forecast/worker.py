"""A process that plays part of a forecast. It reads a `Job` and then `Batch`es, and writes `Report`s.

It lives only while its stdin is open, so it ends with its parent however the parent ends.
"""

import gc
import os
import signal
import sys
import threading
import time
from queue import SimpleQueue

from msgspec import json

from tracker.analysis.forecast.running import Batch, Job, Report
from tracker.analysis.forecast.simulation import Simulation
from tracker.analysis.forecast.tally import Tally
from tracker.errors import TrackerError
from tracker.rules.resolve import load_handlers

_BETWEEN_REPORTS = 0.2  # seconds
_COLLECT_AFTER = 100_000  # new objects. Fights leave next to no cycles


def _read_stdin(lines: SimpleQueue[bytes]) -> None:
    # With a buffer of its own, since Python aborts if it exits while a thread is reading from `sys.stdin`.
    with open(sys.stdin.fileno(), "rb", closefd=False) as stdin:
        for line in stdin:
            lines.put(line)
    os._exit(1)


def _send(report: Report) -> None:
    sys.stdout.buffer.write(json.encode(report) + b"\n")
    sys.stdout.buffer.flush()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on
    lines: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_read_stdin, args=(lines,), daemon=True).start()
    job = json.decode(lines.get(), type=Job)
    load_handlers()
    gc.freeze()
    gc.set_threshold(_COLLECT_AFTER)
    tally = Tally(began=time.time())
    try:
        skirmish = Simulation(job.scenario)
        while batch := json.decode(lines.get(), type=Batch):
            for number in range(batch.first, batch.stop):
                skirmish.play(job.seed, number, tally)
                tally.ended = time.time()
                if tally.seconds > _BETWEEN_REPORTS or number + 1 == batch.stop:
                    _send(Report(tally))
                    tally = Tally(began=tally.ended)
    except TrackerError as error:
        _send(Report(error=str(error)))


if __name__ == "__main__":
    main()
