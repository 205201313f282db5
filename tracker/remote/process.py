"""Starting a server's process, and what it needs, whichever it serves."""

import asyncio
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from queue import Full, Queue
from threading import Thread

import tracker
from tracker.errors import Refused


def start_server(journal: Path | str, *options: str) -> subprocess.Popen[bytes]:
    """`tracker serve` for the app, which talks to it through its pipes."""
    try:
        return subprocess.Popen(
            [sys.executable, "-m", "tracker", "serve", "--for-app", *options, "--", str(journal)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=Path(tracker.__file__).parent.parent,
        )
    except OSError as error:
        raise Refused(f"The server could not be started: {error.strerror}.") from error


class Reports:
    """Lines for the GM. A stuck terminal loses some of them instead of holding up the players."""

    def __init__(self) -> None:
        self._lines: Queue[str] = Queue(100)
        Thread(target=self._write, daemon=True).start()

    def add(self, line: str) -> None:
        with suppress(Full):
            self._lines.put_nowait(line)

    def _write(self) -> None:
        with suppress(OSError):
            while True:
                os.write(1, f"{self._lines.get()}\n".encode())


def stop_on_signals() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) if os.name == "posix" else ():
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop
