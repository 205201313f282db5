"""What a server's process needs, whichever it serves."""

import asyncio
import os
import signal
from contextlib import suppress
from queue import Full, Queue
from threading import Thread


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
