"""One player's SSH session, joined to a `tracker watch` process of its own on a pseudo-terminal."""

import asyncio
import os
import re
import signal
import subprocess
import sys
import termios
import time
import tty
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import asyncssh

import tracker

LARGEST_WINDOW = (300, 100)  # columns and rows; a larger one is drawn at this size
KEYS_A_SECOND = 60

_USUAL_WINDOW = (80, 24)
_USUAL_TERMINAL = "xterm-256color"
_ASCII_TERMINALS = {"ansi", "vt100", "vt220"}
_TERMINALS = {"dumb", "linux", "screen", "screen-256color", "tmux", "tmux-256color", "xterm"}
_TERMINALS |= {_USUAL_TERMINAL, *_ASCII_TERMINALS}
_INHERITED = ("HOME", "PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "LD_LIBRARY_PATH", "XDG_DATA_HOME")

# All that reaches the process. Other sequences could resize it past the limit, or paste without end.
_KEYS = re.compile(rb"\x1b[\[O][ABCDF]|\x1b\[[456]~|[qjk \x03\x04\x0c]")
_UNFINISHED = re.compile(rb"\x1b(?:[\[O][456]?)?\Z")
_RESTORE = b"\x1b[m\x1b[?2004l\x1b[?1004l\x1b[?7h\x1b[?1049l\x1b[?25h"
_SETTLE = 0.05  # seconds; dragging a window's corner repaints no more often than this


class Viewer(asyncssh.SSHServerSession[bytes]):
    """Commands, subsystems, signals and breaks are refused or ignored by the base class."""

    def __init__(self, journal: Path, started: Callable[[], object], ended: Callable[[], object]) -> None:
        self._journal, self._started, self._ended = journal, started, ended
        self._loop = asyncio.get_running_loop()
        self._terminal, self._window = "dumb", _USUAL_WINDOW
        self._has_pty = False
        self._process: subprocess.Popen[bytes] | None = None
        self._master: int | None = None
        self._resizing = False
        self._unfinished = b""
        self._second, self._keys_left = 0, 0

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def pty_requested(
        self, term_type: str, term_size: tuple[int, ...], term_modes: Mapping[int, int]
    ) -> bool:
        if self._process:
            return False
        self._terminal, self._has_pty = terminal_for(term_type), True
        self._window = window_for(*term_size[:2])
        return True

    def shell_requested(self) -> bool:
        """This is how `ssh` asks for a session with no command. It gets the screen, and there is no shell."""
        return True

    def session_started(self) -> None:
        try:
            self._master, slave = os.openpty()
            try:
                self._process = self._spawn(slave)
            finally:
                os.close(slave)
        except OSError:
            self.dismiss("The screen could not be started. Try again.", 1)
            return
        os.set_blocking(self._master, False)
        self.resume_writing()
        self._started()

    def _spawn(self, slave: int) -> subprocess.Popen[bytes]:
        modes = termios.tcgetattr(slave)
        modes[tty.LFLAG] &= ~(termios.ECHO | termios.ICANON | termios.ISIG)
        modes[tty.OFLAG] &= ~0 if self._has_pty else ~termios.OPOST
        termios.tcsetattr(slave, termios.TCSANOW, modes)
        termios.tcsetwinsize(slave, self._window[::-1])
        # With no locale named, Python chooses UTF-8.
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment |= {"TERM": self._terminal, "TEXTUAL_DISABLE_KITTY_KEY": "1"}
        environment |= {"LC_ALL": "C"} if self._terminal in _ASCII_TERMINALS else {}
        # Its stderr stays the GM's. It gets no session of its own, where Linux would ignore its low priority.
        return subprocess.Popen(
            [sys.executable, "-m", "tracker", "watch", "--remote", "--", str(self._journal)],
            stdin=slave,
            stdout=slave,
            env=environment,
            cwd=Path(tracker.__file__).parent.parent,
            process_group=0,
        )

    # From the player

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        data = self._unfinished + data[:1024]
        self._unfinished = found[0] if (found := _UNFINISHED.search(data)) else b""
        if self._second != (now := int(time.monotonic())):
            self._second, self._keys_left = now, KEYS_A_SECOND
        keys = _KEYS.findall(data)[: self._keys_left]
        self._keys_left -= len(keys)
        if keys and self._master is not None:
            with suppress(OSError):
                os.write(self._master, b"".join(keys))

    def eof_received(self) -> bool:
        """A player with nothing more to type still watches."""
        return True

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self._window = window_for(width, height)
        if not self._resizing:
            self._resizing = True
            self._loop.call_later(_SETTLE, self._resize)

    def _resize(self) -> None:
        self._resizing = False
        if self._process and self._master is not None:
            termios.tcsetwinsize(self._master, self._window[::-1])
            self._process.send_signal(signal.SIGWINCH)

    # To the player

    def _forward(self, master: int) -> None:
        try:
            data = os.read(master, 1 << 16)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if data:
            with suppress(OSError):  # the channel is closing, and `connection_lost` follows
                self._channel.write(data)
        else:
            self._loop.remove_reader(master)
            self._await_exit()

    def _await_exit(self) -> None:
        if not self._process or self._master is None:
            return
        if (status := self._process.poll()) is None:
            self._loop.call_later(_SETTLE, self._await_exit)
        elif status:
            self.dismiss("The screen has stopped. Join again to carry on.", 1)
        else:
            self._channel.exit(0)

    def pause_writing(self) -> None:
        """Nothing piles up for a stalled player: the process skips frames until its terminal is read."""
        if self._master is not None:
            self._loop.remove_reader(self._master)

    def resume_writing(self) -> None:
        if self._master is not None:
            self._loop.add_reader(self._master, self._forward, self._master)

    # The end

    def dismiss(self, why: str, status: int = 0) -> None:
        """End the process, and leave the player's terminal as it was found."""
        self._stop()
        with suppress(OSError):
            self._channel.write(_RESTORE * (self._terminal != "dumb") + why.encode() + b"\r\n")
        self._channel.exit(status)

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop()
        self._ended()

    def _stop(self) -> None:
        if self._process and self._process.poll() is None:
            self._process.kill()  # it has nothing to save
            self._loop.run_in_executor(None, self._process.wait)
        if self._master is not None:
            self._loop.remove_reader(self._master)
            os.close(self._master)
            self._master = None


def terminal_for(named: str) -> str:
    """The client's own words never reach the environment. Newer terminals all speak xterm's language."""
    return named if named in _TERMINALS else _USUAL_TERMINAL if named else "dumb"


def window_for(width: int, height: int) -> tuple[int, int]:
    """A client that does not know its size says 0."""
    return min(width or _USUAL_WINDOW[0], LARGEST_WINDOW[0]), min(
        height or _USUAL_WINDOW[1], LARGEST_WINDOW[1]
    )
