"""The real program on a real pseudo-terminal, with a terminal emulator reading what it writes."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time

import pyte

PATIENCE = 30  # seconds; only a failing test waits this long


class _Screen(pyte.Screen):
    def report_device_status(self, *args, **options):
        pass


class Terminal:
    def __init__(self, *arguments, size=(80, 24), env=None, controlling=True, program=("-m", "tracker")):
        self.master, slave = pty.openpty()
        self.screen = _Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.output = b""
        self._set_size(*size)
        ignored = ("COLORTERM", "NO_COLOR", "COLUMNS", "LINES", "TEXTUAL_COLOR_SYSTEM")
        environment = {name: value for name, value in os.environ.items() if name not in ignored}
        self.process = subprocess.Popen(
            [sys.executable, *program, *map(str, arguments)],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=environment | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"} | (env or {}),
            start_new_session=True,
            preexec_fn=(lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)) if controlling else None,
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def send(self, keys):
        os.write(self.master, keys if isinstance(keys, bytes) else keys.encode())

    def read(self, wait):
        try:
            data = os.read(self.master, 1 << 16) if select.select([self.master], [], [], wait)[0] else b""
        except OSError:
            data = b""
        self.output += data
        # The emulator does not know the keyboard protocol's requests, and would print their ends.
        self._stream.feed(data.replace(b"\x1b[>25u", b"").replace(b"\x1b[<u", b"").replace(b"$p", b"z"))
        return data

    def until(self, wanted):
        deadline = time.monotonic() + PATIENCE
        while not (wanted() if callable(wanted) else wanted in self.text):
            assert time.monotonic() < deadline, f"Never saw {wanted!r} in:\n{self.text}"
            self.read(0.05)

    def settle(self, quiet=0.3):
        """All that is written until it has been quiet for a while."""
        return b"".join(iter(lambda: self.read(quiet), b""))

    def status(self):
        self.until(lambda: self.process.poll() is not None)
        self.settle(0.05)
        return self.process.returncode

    def resize(self, width, height):
        self.screen.resize(height, width)
        self._set_size(width, height)

    def _set_size(self, width, height):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", height, width, 0, 0))

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            self.master = None
