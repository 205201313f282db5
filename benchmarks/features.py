"""Each feature of the app, by its keys and by the command bar, at the usual size and at ten times that."""

from pathlib import Path

from benchmarks.fights import record_fight
from benchmarks.keys import stock_answers
from benchmarks.report import heading, row
from benchmarks.terminal import TRACKER, Answer, Program, scratch, usual

SIZES = ((12, 300), (120, 3_000))  # creatures, entries
ESCAPE, ENTER = "\x1b", "\r"

DOWN = "\x1b[B"

# What is timed, the keys that are typed first, the key that is timed, and the keys that put things back.
OPENING = (
    ("Command bar", "", ":", ESCAPE),
    ("Save form", "", "s", ESCAPE),
    ("New creature form", "", "N", ESCAPE),
    ("Amend menu", "1", "m", ESCAPE),
    ("Look-up", "", "/", ESCAPE),
    ("A spell's entry", "/fireb", ENTER, ESCAPE),
    ("Picking an entry to correct", "", "B", ESCAPE),
    ("Palette", "", "p", ESCAPE),
    ("Help", "", "?", ESCAPE),
    ("Statistics", "", "%", ESCAPE),
    ("Bestiary", "", "b", ESCAPE),
    ("Creature editor", " ", "e", ESCAPE * 2),
    ("Look back", "", "[", "q"),
)
INSIDE = (
    ("A letter in the command bar", ":save foes dex 15 8d6 f", "i", ESCAPE),
    ("Completing a bestiary name", ":add 4 hobgoblin w", "\t", ESCAPE),
    ("A letter in a form", f"sdex{ENTER}1", "5", ESCAPE),
    ("The next field of a form", "sdex", ENTER, ESCAPE),
    ("A move in a menu", "o", DOWN, ESCAPE),
    ("A letter in the palette", "pco", "n", ESCAPE),
    ("A letter in the look-up", "/fi", "r", ESCAPE),
    ("A letter in the help", "?ad", "v", ESCAPE),
    ("A letter in the bestiary", "bdra", "g", ESCAPE),
)
COMMANDS = (
    ("Add 4 from the bestiary", ":add 4 zombie", ENTER, "u"),
    ("Add a level 9 paladin", ":add Zed pc paladin 9 devotion ac 18 str 18 cha 16", ENTER, "u"),
    ("Fireball on every foe", ":foes dex 15 8d6 fi half", ENTER, "u"),
    ("Announced hit", ":hit 1ST 25 9 sl", ENTER, "u"),
    ("Condition on the party", ":party poisoned 2r", ENTER, "u"),
    ("Group check", ":check party stealth 12", ENTER, "u"),
    ("Damage", "d5", ENTER, "u"),
)


def _answer(program: Program, first: str, key: str, back: str) -> Answer:
    """Without the first time, which imports what it needs."""
    answers = []
    for _ in range(4):
        if first:
            program.press(first, 0.15)
        answers.append(program.press(key, 0.15))
        program.send(back)
    return usual(answers[1:])


def _first_label(journal: Path) -> str:
    from tracker.session import Session

    return Session.resume(journal).state.creatures[2].label


def _amending(journal: Path) -> tuple[str, str, str, str]:
    """An attack is overruled, so that every later entry meets another state and is resolved again."""
    from tracker.rules.amendments.offers import tests_in
    from tracker.session import Session

    timeline = Session.resume(journal).timeline
    for back, entry in enumerate(timeline.line[-50::-1], 50):
        for test in tests_in(entry.events):
            if test.kind == "attack" and test.who:
                label, verdict = timeline.state.creatures[test.who].label, "miss" if test.success else "hit"
                return f"Amend the entry {back} back", f":back {back} overrule {label} {verdict}", ENTER, "u"
    raise LookupError(journal)


def measure() -> None:
    heading("Dialogs and commands, against an attack in the stock-widget app")
    with scratch() as folder:
        stock = stock_answers()["attack"]
        for creatures, entries in SIZES:
            journal = record_fight(folder / "fight.jsonl", creatures, entries)
            amending = _amending(journal)
            label, is_usual = _first_label(journal), creatures == SIZES[0][0]
            with Program(*TRACKER, "play", journal, ready="help") as program:
                program.listen(0.5)
                for kind, cases, target in (
                    ("Run", (amending,), 1),  # first, while the entries are as it has counted them
                    ("Open", OPENING, 1),
                    ("Key", INSIDE, 1 / 5),
                    ("Run", COMMANDS, None),
                ):
                    for what, first, key, back in cases:
                        answer = _answer(program, first.replace("1ST", label), key, back)
                        title = f"{creatures} creatures, {kind.lower()}: {what}"
                        row(title, answer.ms, "ms", stock.ms, at_most=target if is_usual else None)
            if is_usual:
                with Program(*TRACKER, "play", journal, "--low-bandwidth", ready="help") as program:
                    program.listen(0.5)
                    for what, *keys in OPENING:
                        size = _answer(program, *keys).size
                        row(f"Bytes with low bandwidth, open: {what}", size, "B", stock.size, at_most=1 / 5)
