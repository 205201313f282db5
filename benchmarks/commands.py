"""Each subcommand and plain mode, at the usual size and at ten times that."""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from shutil import copy
from statistics import median

from benchmarks.fights import record_fight
from benchmarks.report import heading, row
from benchmarks.terminal import TRACKER, empty_launch_ms, scratch

GROWTH = 12  # times as long, at most, for ten times the input

_STAT_BLOCK = """Marsh Lurker {number}
Large monstrosity, unaligned
Armor Class 14 (natural armor)
Hit Points 52 (7d10 + 14)
Speed 30 ft., swim 40 ft.
STR DEX CON INT WIS CHA
17 (+3) 12 (+1) 15 (+2) 4 (-3) 12 (+1) 6 (-2)
Damage Resistances cold
Challenge 3 (700 XP)
Actions
Multiattack. The lurker makes two attacks: one with its bite and one with its tail.
Bite. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 10 (2d6 + 3) piercing damage, and the
target must succeed on a DC {dc} Constitution saving throw or be poisoned for 1 minute.
Tail. Melee Weapon Attack: +5 to hit, reach 10 ft., one target. Hit: 7 (1d8 + 3) bludgeoning damage.

"""

_CREATURE = """[[creature]]
name = "Pikeman {number}"
ac = 14
hp = 11
action = [{{ name = "Pike", attack = 3, damage = "1d10+1 piercing" }}]
"""

_CLASSES = ("fighter", "cleric", "wizard", "monk", "paladin", "druid")

_ROUND = (
    "attack ana by g1",
    "g2 17 1 sl",
    "g* dex 12 1d4 fire half",
    "o poisoned 1r",
    "check ana stealth 12",
    "overrule ana success",
    "undo",
    "heal foes 9",
    "heal ana 20",
    "next",
)


def run_ms(
    *arguments: object, typed: str = "", before: Callable[[], object] | None = None, runs: int = 3
) -> float:
    times = []
    for _ in range(runs):
        if before:
            before()
        began = time.perf_counter()
        subprocess.run(
            [*TRACKER, *map(str, arguments)], input=typed.encode(), capture_output=True, check=True
        )
        times.append(1000 * (time.perf_counter() - began))
    return median(times)


def _written(path: Path, text: str) -> Path:
    path.write_text(text, "utf-8")
    return path


def _growth(what: str, size: int, timing: Callable[[int], float]) -> None:
    usual = timing(size)
    row(what.format(f"{size:,}"), usual, "ms")
    row(what.format(f"{10 * size:,}"), timing(10 * size), "ms", usual, at_most=GROWTH)


def measure() -> None:
    with scratch() as folder:
        heading("Quick commands, against the launch of an empty Textual app")
        empty = empty_launch_ms()
        for arguments in (("roll", "4d6kh3"), ("check", "ambush-at-the-ford"), ("bestiary", "owlbear")):
            row(f"tracker {' '.join(arguments)}", run_ms(*arguments, runs=7), "ms", empty, at_most=1)

        heading("Commands from start to exit, and at ten times the size")

        def play(*options: str, goblins: int = 6, commands: int = 100) -> float:
            opening = f"add Ana pc ac 15 hp 900, {goblins} goblin hp 900, ogre hp 900\nstart\n"
            return run_ms("play", *options, typed=opening + "\n".join(_ROUND * (commands // len(_ROUND))))

        def journal(entries: int) -> Path:
            path = folder / f"{entries}.jsonl"
            return path if path.exists() else record_fight(path, 12, entries)

        def damaged(entries: int) -> Path:
            content = bytearray(journal(entries).read_bytes())
            content[content.index(b"command", len(content) // 2)] = ord("x")
            (path := folder / "damaged.jsonl").write_bytes(content)
            return path

        def encounter(creatures: int) -> Path:
            return _written(folder / "e.toml", "".join(_CREATURE.format(number=n) for n in range(creatures)))

        def imported(blocks: int) -> float:
            text = "".join(_STAT_BLOCK.format(number=n, dc=10 + n % 9) for n in range(blocks))
            return run_ms("import", "--replace", _written(folder / "blocks.txt", text), runs=1)

        _growth("roll, {} dice", 100, lambda n: run_ms("roll", f"{n}d6"))
        _growth("odds, {} dice", 10, lambda n: run_ms("odds", f"{n}d6"))
        _growth("play --plain, {} commands", 300, lambda n: play("--plain", commands=n))
        _growth("play --json, {} commands", 300, lambda n: play("--json", commands=n))
        _growth("play --json, 100 commands on {} goblins", 20, lambda n: play("--json", goblins=n))
        _growth(
            "play --plain, resuming {} entries",
            1_000,
            lambda n: run_ms("play", copy(journal(n), folder / "c.jsonl")),
        )
        heroes = "add Hero pc {} 11 ac 15 str 16 wis 16 weapon longsword mastery\n"
        _growth(
            "play --plain, adding {} characters",
            6,
            lambda n: run_ms("play", typed="".join(heroes.format(_CLASSES[at % 6]) for at in range(n))),
        )
        _growth(
            "play --plain, {} turns of Pathfinder",
            100,
            lambda n: run_ms("play", "the-flooded-mill", "--seed", 1, typed="start\n" + "next\n" * n),
        )
        _growth(
            "repair, {} entries",
            1_000,
            lambda n: run_ms("repair", damaged(n), "-o", folder / f"mended {n}.jsonl", runs=1),
        )
        _growth("check, {} creatures", 50, lambda n: run_ms("check", encounter(n)))
        for name in ("replay", "watch"):
            _growth(
                f"{name} without a terminal, {{}} entries",
                1_000,
                lambda n, name=name: run_ms(name, journal(n)),
            )
        for options in (["md"], ["html"], ["csv"], ["json"], ["html", "--players"]):
            what = f"export --format {' '.join(options)}, {{}} entries"
            _growth(
                what, 1_000, lambda n, options=options: run_ms("export", journal(n), "--format", *options)
            )
        _growth(
            "forecast, {} fights", 300, lambda n: run_ms("forecast", "the-salt-mine", "--fights", n, runs=1)
        )
        _growth("import, {} stat blocks", 300, imported)
        row(
            "bestiary, searching with those 3,000 too",
            run_ms("bestiary", "dragon", "cr", "5-10"),
            "ms",
            empty,
        )
