"""Key to last byte, and bytes for a key, against the stock-widget app."""

import os
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from shutil import copy
from statistics import median

from benchmarks.fights import record_fight
from benchmarks.report import heading, row
from benchmarks.terminal import BASELINES, TRACKER, Answer, Program, scratch, usual

DOWN, UP, RIGHT, LEFT, HOME, END = "\x1b[B", "\x1b[A", "\x1b[C", "\x1b[D", "\x1b[H", "\x1b[F"
ROUNDS = 25

Script = Sequence[tuple[str, str]]  # what is timed, and its key

FIGHT: Script = (("move", DOWN), ("attack", "1"), ("undo", "u"), ("attack", "1"), ("next", "n"))
REPLAY: Script = (("replay step", LEFT), ("replay step", LEFT), ("replay step", RIGHT))


def timed(program: Program, script: Script, rounds: int = ROUNDS, quiet: float = 0.06) -> dict[str, Answer]:
    program.listen(0.5)
    answers = defaultdict(list)
    for _ in range(rounds):
        for name, key in script:
            answers[name].append(program.press(key, quiet))
    return {name: usual(each) for name, each in answers.items()}


def stock_answers() -> dict[str, Answer]:
    with Program(*BASELINES, "stock", ready="Quit") as program:
        script = [("move", DOWN), ("attack", "1")] * 8 + [("move", UP), ("attack", "1")] * 8
        return timed(program, script, rounds=2, quiet=0.15)


def _click(column: int, line: int) -> str:
    return f"\x1b[<0;{column};{line}M\x1b[<0;{column};{line}m"


def sync_ms() -> float:
    with tempfile.NamedTemporaryFile(dir=Path.cwd(), buffering=0) as file:
        times = []
        for _ in range(50):
            file.write(b"x" * 500)
            began = time.perf_counter()
            os.fsync(file.fileno())
            times.append(1000 * (time.perf_counter() - began))
    return median(times)


def measure() -> None:
    heading("Keys with 10,000 entries behind them, against the stock-widget app")
    with scratch() as folder:
        stock = stock_answers()
        for creatures in (12, 500):
            journal = record_fight(folder / "fight.jsonl", creatures, 10_000)
            with Program(*TRACKER, "play", copy(journal, folder / "live.jsonl"), ready="help") as program:
                ours = timed(program, FIGHT)
            with Program(*TRACKER, "replay", journal, ready="help") as program:
                ours |= timed(program, [("replay jump", END), ("replay jump", HOME)], rounds=1)
                jumps = [("replay jump", _click(column, TIMELINE_LINE)) for column in (100, 30, 75, 18, 60)]
                ours |= timed(program, jumps, rounds=6)
                ours |= timed(program, REPLAY, rounds=12)
            with Program(*TRACKER, "play", journal, "--low-bandwidth", ready="help") as program:
                low = timed(program, FIGHT, rounds=12, quiet=0.15)
            for name, answer in ours.items():
                baseline = stock.get(name, stock["move" if "replay" in name else "attack"])
                row(f"{creatures} creatures, {name}", answer.ms, "ms", baseline.ms, at_most=1 / 5)
            for name, baseline in stock.items():
                what = f"{creatures} creatures, bytes for {'an' if name == 'attack' else 'a'} {name}"
                row(what, ours[name].size, "B", baseline.size, at_most=1 / 3)
                row(f"{what}, low bandwidth", low[name].size, "B", baseline.size, at_most=1 / 10)
    row("Syncing a line to this disk, on top of a command", sync_ms(), "ms")


TIMELINE_LINE = 37
