"""Each feature of the app, by its keys and by the command bar, at the usual size and at ten times that."""

from pathlib import Path

from benchmarks.fights import record_fight
from benchmarks.keys import stock_answers
from benchmarks.report import heading, row
from benchmarks.terminal import TRACKER, Program, scratch, usual

SIZES = ((12, 300), (120, 3_000))  # creatures, entries
ESCAPE, ENTER = "\x1b", "\r"

# What is timed, its keys, and the keys that put things back. All but the last key are typed first.
FEATURES = (
    ("Type a letter in the command bar", ":save foes dex 15 8d6 fi", ESCAPE),
    ("Complete a bestiary name", ":add 4 hobgoblin w\t", ESCAPE),
    ("Add 4 from the bestiary", f":add 4 zombie{ENTER}", "u"),
    ("Fireball on every foe", f":foes dex 15 8d6 fi half{ENTER}", "u"),
    ("Announced hit", f":hit 1ST 25 9 sl{ENTER}", "u"),
    ("Condition on the party", f":party poisoned 2r{ENTER}", "u"),
    ("Group check", f":check party stealth 12{ENTER}", "u"),
    ("Damage form", f"d5{ENTER}", "u"),
    ("Amend menu", "1m", ESCAPE),
    ("Help", "?", ESCAPE),
    ("Palette search", "pcon", ESCAPE),
    ("Bestiary search", "bdrag", ESCAPE * 2),
    ("Creature editor", "e", ESCAPE),
    ("Look back", "[", "q"),
    ("Statistics", "%", ESCAPE),
)


def _time(program: Program, keys: str, back: str) -> float:
    answers = []
    for _ in range(4):
        if keys[:-1]:
            program.press(keys[:-1], 0.15)
        answers.append(program.press(keys[-1], 0.15))
        program.send(back)
    return usual(answers[1:]).ms


def _first_label(journal: Path) -> str:
    from tracker.session import Session

    return Session.resume(journal).state.creatures[2].label


def measure() -> None:
    heading("Features in the app, against an attack in the stock-widget app")
    with scratch() as folder:
        stock = stock_answers()["attack"].ms
        for creatures, entries in SIZES:
            journal = record_fight(folder / "fight.jsonl", creatures, entries)
            label = _first_label(journal)
            with Program(*TRACKER, "play", journal, ready="help") as program:
                program.listen(0.5)
                for what, keys, back in FEATURES:
                    row(
                        f"{creatures} creatures: {what}",
                        _time(program, keys.replace("1ST", label), back),
                        "ms",
                        stock,
                    )
