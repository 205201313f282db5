"""A forecast under way in other processes. Each fight has its own dice, so it is the same on any of them."""

import os
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from math import ceil
from queue import Empty, SimpleQueue
from typing import Self

from msgspec import DecodeError, Struct, field, json

from tracker.analysis.forecast.scenario import Scenario
from tracker.analysis.forecast.tally import Tally
from tracker.errors import TrackerError

_LOWEST_PRIORITY = 19
_BATCHES_A_CORE = 4  # among the fights that are left


class Job(Struct):
    scenario: Scenario
    seed: int


class Batch(Struct):
    """The fights numbered from `first` up to `stop`."""

    first: int
    stop: int


class Report(Struct):
    """The fights since the last report, or why there will be no more."""

    tally: Tally = field(default_factory=Tally)
    error: str = ""


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def new_seed() -> int:
    return int.from_bytes(os.urandom(3))


def _batches(fights: int, cores: int) -> Iterator[Batch]:
    """They shrink towards the end, so that a slow core does not keep the others waiting."""
    first = 0
    while first < fights:
        stop = first + ceil((fights - first) / (_BATCHES_A_CORE * cores))
        yield Batch(first, stop)
        first = stop


class Forecast:
    """It starts at once. Call `collect` until it `is_done`, and `stop` it in any case."""

    def __init__(
        self, scenario: Scenario, fights: int, seed: int, *, cores: int | None = None, yielding: bool = False
    ) -> None:
        """A `yielding` one runs at the lowest priority."""
        self.scenario, self.fights, self.seed = scenario, fights, seed
        self.tally = Tally()
        self._reports: SimpleQueue[Report] = SimpleQueue()
        self._workers: list[subprocess.Popen[bytes]] = []
        self._attendants: list[threading.Thread] = []
        count = min(cores or all_cores(), fights)
        self._batches = deque(_batches(fights, count))
        try:
            for _ in range(count):
                self._start(Job(scenario, seed), yielding)
        except OSError as error:
            self.stop()
            raise TrackerError(f"The forecast could not start: {error.strerror}.") from error

    def _start(self, job: Job, yielding: bool) -> None:
        # It finds modules where this process does, and not in whatever folder the GM happens to be.
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(folder or os.curdir for folder in sys.path)},
        )
        self._workers.append(worker)
        if yielding and hasattr(os, "setpriority"):
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, worker.pid, _LOWEST_PRIORITY)
        attendant = threading.Thread(target=self._attend, args=(worker, job), daemon=True)
        attendant.start()
        self._attendants.append(attendant)

    def _attend(self, worker: "subprocess.Popen[bytes]", job: Job) -> None:
        assert worker.stdin and worker.stdout
        try:
            with worker:
                worker.stdin.write(json.encode(job) + b"\n")
                while batch := self._next_batch():
                    worker.stdin.write(json.encode(batch) + b"\n")
                    worker.stdin.flush()
                    owed = batch.stop - batch.first
                    while owed:
                        self._reports.put(report := json.decode(worker.stdout.readline(), type=Report))
                        owed -= report.tally.fights
        except (OSError, DecodeError):
            self._reports.put(Report(error="one of its processes ended early."))

    def _next_batch(self) -> Batch | None:
        with suppress(IndexError):
            return self._batches.popleft()
        return None

    @property
    def is_done(self) -> bool:
        return self.tally.fights >= self.fights

    def collect(self, wait: float = 0.0) -> bool:
        """Add what has come in to `tally`, waiting so many seconds for the first. Returns whether it grew."""
        before = self.tally.fights
        with suppress(Empty):
            while self._workers:
                report = self._reports.get(timeout=wait if self.tally.fights == before else 0)
                if report.error:
                    self.stop()
                    raise TrackerError(f"The forecast has stopped: {report.error}")
                self.tally.add(report.tally)
        return self.tally.fights > before

    def stop(self) -> None:
        """End its processes. Their attendants clear them away, and `tally` stays as it is."""
        while self._workers:
            self._workers.pop().kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        for attendant in self._attendants:
            attendant.join()
