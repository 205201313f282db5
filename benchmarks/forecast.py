"""Attacks resolved a second, against PyPI d20's `roll("1d20+5")`, and keys while a forecast runs."""

import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import d20

from benchmarks.fights import record_fight
from benchmarks.keys import DOWN, timed
from benchmarks.report import heading, row
from benchmarks.terminal import TRACKER, Program, scratch
from tracker.analysis.forecast.running import Forecast
from tracker.analysis.forecast.scenario import Scenario, of_encounter
from tracker.dice import RandomDice
from tracker.formats.rule_sets import load_rules
from tracker.library.load import open_encounter
from tracker.library.lookup import find_creature
from tracker.model.action import Action, Attack, DamagePart
from tracker.model.commands import UseAction
from tracker.model.creature import Creature
from tracker.model.state import Recruit
from tracker.rules.resolve import resolve

CORES = 2
RUNS = 3
RELEASE = "8d23a30"  # 1.0.0


def _party_of(sample: str) -> list[Recruit]:
    return [each for each in open_encounter(sample).recruits if each.side == "party"]


def _armed(name: str, defence: int, hp: int, dice: str, count: int) -> Recruit:
    weapon = Action("Weapon", (Attack(damage=(DamagePart(dice, "slashing"),)),))
    creature = Creature(name, defence, hp, level=2, attributes={"str": 16, "dex": 14}, actions=(weapon,))
    return Recruit(creature, count, "party")


def _against_goblins(party: list[Recruit], goblins: int) -> Scenario:
    rules = load_rules("srd-5.1")
    return of_encounter(rules, [*party, Recruit(find_creature(rules, "goblin"), goblins)])


def _with_weapons(times: int) -> Scenario:
    party = (
        ("Ana", 18, 20, "1d8+3"),
        ("Bo", 14, 25, "1d12+3"),
        ("Cy", 15, 17, "1d6+3"),
        ("Di", 16, 17, "1d6+2"),
    )
    return _against_goblins([_armed(*each, times) for each in party], 6 * times)


def _legendary() -> Scenario:
    rules = load_rules("srd-5.1")
    foes = [Recruit(find_creature(rules, name)) for name in ("adult black dragon", "mage")]
    return of_encounter(rules, [*_party_of("the-thing-in-the-cistern"), *foes])


def _a_second(call: Callable[[], object], times: int = 40_000) -> float:
    began = time.perf_counter()
    for _ in range(times):
        call()
    return times / (time.perf_counter() - began)


def _baseline() -> float:
    return _a_second(lambda: d20.roll("1d20+5"))


def _forecast(what: str, scenario: Scenario, fights: int, at_least: float | None = None) -> None:
    attacks, speeds, baselines = [], [], []
    for seed in range(RUNS):
        baselines.append(_baseline())
        with Forecast(scenario, fights, seed, cores=CORES) as forecast:
            while not forecast.is_done:
                forecast.collect(wait=1)
        attacks.append(forecast.tally.attacks / forecast.tally.seconds)
        speeds.append(fights / forecast.tally.seconds)
    row(what, median(attacks), "/s", median(baselines), at_least=at_least)
    row("  whole fights", median(speeds), "/s")


def _bare_core() -> None:
    scenario, dice, attack = _with_weapons(1), RandomDice(1), UseAction((5,), "Scimitar", (1,))
    speed = median(
        _a_second(lambda: resolve(scenario.rules, scenario.state, attack, dice)) for _ in range(RUNS)
    )
    row("resolve alone, on one core", speed, "/s", _baseline())


def _keys() -> None:
    """Nobody drops in this fight, so its forecast outlasts the timing."""
    script = (("move", DOWN), ("attack", "1"), ("undo", "u"))
    with scratch() as folder:
        journal = record_fight(folder / "fight.jsonl", 12, 1_000)
        with Program(*TRACKER, "play", journal, ready="help") as program:
            usual = timed(program, script)
            program.press("f")
            program.press("b")
            during = timed(program, script)
            # It raises if the forecast's processes are no longer there.
            subprocess.run(["pgrep", "-P", str(program.process.pid)], check=True, capture_output=True)
    for name, answer in during.items():
        row(f"Key during a forecast, against without: {name}", answer.ms, "ms", usual[name].ms, at_most=1.5)


def _fights_a_second(checkout: Path, sample: Path) -> float:
    """Of as many fights as a GM gets unasked."""
    arguments = ("forecast", str(sample), "--json", "--seed", "1", "--cores", str(CORES))
    done = subprocess.run([*TRACKER, *arguments], cwd=checkout, capture_output=True, check=True)
    report = json.loads(done.stdout)
    return float(report["fights"] / report["seconds"])


def _against_the_release() -> None:
    """Both play the release's own files. Two samples have since been given classes, and are timed so too."""
    heading("Forecast: fights a second, against 1.0.0")
    here = Path(__file__).parents[1]
    with scratch() as folder:
        archive = subprocess.run(
            ["git", "archive", RELEASE], cwd=here, capture_output=True, check=True
        ).stdout
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        for old in sorted((folder / "sample_encounters").glob("*.toml")):
            new = here / "sample_encounters" / old.name
            trials = [(folder, old), (here, old), *[(here, new)] * (new.read_bytes() != old.read_bytes())]
            runs = [[_fights_a_second(*trial) for trial in trials] for _ in range(RUNS)]
            release, *speeds = map(median, zip(*runs, strict=True))
            for what, speed in zip((old.stem, f"{old.stem}, with classes"), speeds, strict=False):
                row(what, speed, "/s", release, at_least=1)


def measure() -> None:
    heading(f'Forecast: attack rolls a second on {CORES} cores, against d20.roll("1d20+5") on one')
    _forecast("4 party members with weapons against 6 goblins", _with_weapons(1), 8_000, at_least=0.7)
    _forecast(
        "The same with spells, shields and healing",
        _against_goblins(_party_of("ambush-at-the-ford"), 6),
        5_000,
    )
    _forecast("A dragon and a mage against 4 of level 9, with spells", _legendary(), 1_500)
    _forecast("100 creatures", _with_weapons(10), 600)
    _bare_core()
    _keys()
    _against_the_release()


if __name__ == "__main__":
    measure()
