"""Eight players over the real `ssh`: how soon each sees an action, and what they cost the GM."""

import os
import select
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from benchmarks.fights import record_fight
from benchmarks.report import heading, row
from benchmarks.terminal import TRACKER, Program, scratch

VIEWERS = 8
ROUNDS = 12
KEYS = "nnun"  # each changes what the players see
QUIET = 0.15  # seconds after which everyone has been answered


@contextmanager
def served(folder: Path, journal: Path) -> Iterator[list[object]]:
    """The `ssh` command that joins, with a throw-away key."""
    key = folder / "key"
    if not key.exists():
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    command = [*TRACKER, "serve", journal, "--port", "0", "--authorized-keys", f"{key}.pub"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            *_, port, place = server.stdout.readline().split()
            settings = f"UserKnownHostsFile={folder}/hosts", "StrictHostKeyChecking=no", "IdentityAgent=none"
            yield [
                "ssh",
                "-F",
                "/dev/null",
                "-i",
                key,
                *(f"-o{each}" for each in settings),
                "-p",
                port,
                place,
            ]
        finally:
            server.terminate()
            server.communicate()


def press(gm: Program, players: list[Program], key: str) -> list[float]:
    """Milliseconds from the key to the last byte on each screen, the GM's first."""
    screens = [each.master for each in (gm, *players)]
    last: dict[int, float] = {}
    began = time.perf_counter()
    os.write(gm.master, key.encode())
    while ready := select.select(screens, [], [], QUIET if len(last) == len(screens) else 5)[0]:
        now = 1000 * (time.perf_counter() - began)
        for each in ready:
            os.read(each, 1 << 16)
            last[each] = now
    if len(last) < len(screens):
        raise RuntimeError(f"{key!r} did not reach every screen.")
    return [last[each] for each in screens]


def presses(gm: Program, players: list[Program], rounds: int) -> list[list[float]]:
    for each in (gm, *players):
        each.listen(0.2)
    return [press(gm, players, key) for key in KEYS * rounds]


def measure() -> None:
    heading(f"{VIEWERS} players over ssh, whose clients run on this machine too")
    if not shutil.which("ssh"):
        print("Skipped: there is no ssh here.")
        return
    for creatures, entries in ((12, 200), (500, 10_000)):
        with scratch() as folder, ExitStack() as stack:
            journal = record_fight(folder / "fight.jsonl", creatures, entries)
            gm = stack.enter_context(Program(*TRACKER, "play", journal, ready="help"))
            alone = presses(gm, [], ROUNDS // 2)
            with served(folder, journal) as ssh, ExitStack() as table:
                players = [table.enter_context(Program(*ssh, ready="quit")) for _ in range(VIEWERS)]
                watched = presses(gm, players, ROUNDS)
            alone += presses(gm, [], ROUNDS // 2)
        what = f"{creatures} creatures, {entries:,} entries"
        slowest = sorted(max(each[1:]) for each in watched)
        row(f"{what}: joining", median(each.launch_ms for each in players), "ms")
        row(f"{what}: the last player, median", median(slowest), "ms", at_most=100)
        row(f"{what}: the last player, at worst", slowest[-1], "ms", at_most=100)
        ours, baseline = (median(each[0] for each in times) for times in (watched, alone))
        row(f"{what}: the GM's key", ours, "ms", baseline, at_most=1.5)
