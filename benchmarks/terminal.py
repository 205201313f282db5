"""A program on a real pseudo-terminal, timed from a key to the last byte of its answer."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple, Self

SIZE = (120, 40)
TRACKER = (sys.executable, "-m", "tracker")
BASELINES = (sys.executable, str(Path(__file__).with_name("baselines.py")))
PATIENCE = 120  # seconds


@contextmanager
def scratch() -> Iterator[Path]:
    """The user's folders for a run. They are in memory where possible, as the disk is timed apart."""
    memory = Path("/dev/shm")
    with tempfile.TemporaryDirectory(dir=memory if os.access(memory, os.W_OK) else None) as name:
        before = os.environ.copy()
        for unwanted in ("PYTHONDONTWRITEBYTECODE", "NO_COLOR", "COLUMNS", "LINES"):
            os.environ.pop(unwanted, None)
        os.environ.update(XDG_DATA_HOME=f"{name}/data", XDG_CONFIG_HOME=f"{name}/config")
        os.environ.update(TERM="xterm-256color", COLORTERM="truecolor", LC_ALL="C.UTF-8")
        try:
            yield Path(name)
        finally:
            os.environ.clear()
            os.environ.update(before)


class Answer(NamedTuple):
    ms: float
    size: float  # bytes


class Program:
    """`launch_ms` runs from the start of the process until `ready`, the last words of a frame, is seen."""

    def __init__(self, *command: object, ready: str) -> None:
        self.master, slave = pty.openpty()
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", SIZE[1], SIZE[0], 0, 0))
        began = time.perf_counter()
        self.process = subprocess.Popen(
            list(map(str, command)), stdin=slave, stdout=slave, stderr=slave, start_new_session=True
        )
        os.close(slave)
        seen = b""
        while ready.encode() not in seen:
            if not (more := self._read(PATIENCE)):
                raise RuntimeError(f"{command} never showed {ready!r}: {seen[-2000:]!r}")
            seen += more
        self.launch_ms = 1000 * (time.perf_counter() - began)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.master)

    def _read(self, wait: float) -> bytes:
        try:
            return os.read(self.master, 1 << 16) if select.select([self.master], [], [], wait)[0] else b""
        except OSError:
            return b""

    def listen(self, quiet: float) -> int:
        """Wait until it has been quiet for so many seconds, and return how many bytes came."""
        return sum(map(len, iter(lambda: self._read(quiet), b"")))

    def send(self, keys: str) -> None:
        """One at a time and untimed, whether or not they change the screen."""
        for key in keys:
            os.write(self.master, key.encode())
            self.listen(0.15)

    def press(self, keys: str, quiet: float = 0.06) -> Answer:
        began = last = time.perf_counter()
        os.write(self.master, keys.encode())
        size = 0
        while data := self._read(quiet if size else 2):
            size, last = size + len(data), time.perf_counter()
        if not size:
            raise RuntimeError(f"{keys!r} changed nothing on the screen.")
        return Answer(1000 * (last - began), size)

    @property
    def megabytes(self) -> float:
        kilobytes = subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])
        return int(kilobytes) / 1024


def usual(answers: Iterable[Answer]) -> Answer:
    """The median time, and the mean bytes so that an occasional scroll is counted."""
    times, sizes = zip(*answers, strict=True)
    return Answer(median(times), mean(sizes))


def launch_ms(*command: object, ready: str, runs: int = 7) -> float:
    """The median, after one run that warms the caches."""
    times = []
    for _ in range(runs + 1):
        with Program(*command, ready=ready) as program:
            times.append(program.launch_ms)
    return median(times[1:])


def empty_launch_ms() -> float:
    return launch_ms(*BASELINES, "empty", ready="ready")
