"""Launching, resuming, memory and idling."""

from benchmarks.fights import record_fight
from benchmarks.report import heading, row
from benchmarks.terminal import BASELINES, TRACKER, Program, empty_launch_ms, launch_ms, scratch

SAMPLE = (*TRACKER, "play", "ambush-at-the-ford")


def measure() -> None:
    heading("Launch, against an empty Textual app")
    with scratch() as folder:
        empty = empty_launch_ms()
        row("Stock-widget app", launch_ms(*BASELINES, "stock", ready="Quit"), "ms", empty)
        row("Sample fight", launch_ms(*SAMPLE, ready="help"), "ms", empty, at_most=1.6)
        row("Start screen", launch_ms(*TRACKER, ready="quit"), "ms", empty)
        with Program(*BASELINES, "empty", ready="ready") as bare, Program(*SAMPLE, ready="help") as ours:
            ours.press("n")
            ours.press("1")
            ours.listen(1)
            row("Memory with a sample fight open", ours.megabytes, "MB", bare.megabytes, at_most=1.6)
            row("Written in 3 idle seconds", ours.listen(3), "B", at_most=0)

        def resume(creatures: int, entries: int) -> float:
            journal = record_fight(folder / "fight.jsonl", creatures, entries)
            return launch_ms(*TRACKER, "play", journal, ready="help", runs=5)

        short = resume(12, 10)
        row("Resuming 10,000 entries adds", resume(12, 10_000) - short, "ms", empty, at_most=1)
        row(
            "Resuming 10,000 entries of 500 creatures adds",
            resume(500, 10_000) - short,
            "ms",
            empty,
            at_most=1,
        )
        row("Resuming 100,000 entries adds", resume(12, 100_000) - short, "ms", empty, at_most=12)
