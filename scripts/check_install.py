"""Install the tracker in clean environments outside the checkout, and use it there.

    python scripts/check_install.py [--python PATH]… [wheel] [sdist] [git] [oldest]

`git` installs what is committed. `oldest` installs the wheel with each dependency at its lower bound,
and runs the tests against those.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WAYS = ("wheel", "sdist", "git", "oldest")

# Opens the installed app without a terminal, changes the theme, and makes an attack.
_APP = """
import asyncio
from tracker.library.load import open_encounter
from tracker.session import Session
from tracker.ui.app import TrackerApp
from tracker.ui.screens.fight.screen import FightScreen

async def play():
    session = Session.from_encounter(open_encounter("the-salt-mine"), seed=1)
    app = TrackerApp(lambda: FightScreen(session))
    async with app.run_test() as pilot:
        await pilot.press("T", "down", "enter", "n", "1")
        await app.painted()
    print(len(session.timeline.line), "entries in the theme", app.inks.theme.name)

asyncio.run(play())
"""

# The phones' server can be imported, and its page has been installed with it.
_PAGE = """
from pathlib import Path
import tracker.remote.web.server as server

print([path.name for path in Path(server.__file__).parent.rglob("*.html")])
"""


def run(*command: object, folder: Path, typed: str = "", expect: str = "") -> None:
    environment = os.environ | {"XDG_DATA_HOME": f"{folder}/data", "XDG_CONFIG_HOME": f"{folder}/config"}
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=environment,
        input=typed,
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode or expect not in done.stdout:
        sys.exit(f"{command} failed:\n{done.stdout[-4000:]}{done.stderr[-4000:]}")


def lower_bounds() -> list[str]:
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    return [re.sub(r">=([^,]*).*", r"==\1", each) for each in wanted]


def check(python: str, way: str, built: Path) -> None:
    wheel, sdist = next(built.glob("*.whl")), next(built.glob("*.tar.gz"))
    wanted = {
        "wheel": [wheel],
        "sdist": [sdist],
        "git": [f"git+{ROOT.as_uri()}"],
        "oldest": [f"{wheel}[dev]", *lower_bounds()],
    }[way]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        inside, tracker = folder / "env/bin/python", folder / "env/bin/tracker"
        run(python, "-m", "venv", "env", folder=folder)
        run(inside, "-m", "pip", "install", *wanted, folder=folder)
        fight = ("play", "the-observatory", "--journal", "fight.jsonl")
        run(tracker, *fight, folder=folder, typed="start\nadd 2 wolf\nnext\n", expect="Round 1")
        run(tracker, "replay", "fight.jsonl", folder=folder, expect="Round 1")
        run(tracker, "export", "fight.jsonl", "--format", "html", folder=folder, expect="</html>")
        run(tracker, "bestiary", "owlbear", folder=folder, expect="Multiattack")
        hero = "add Bo pc barbarian 5 ac 15\nshow rage\nshow fireball\n"
        run(tracker, "play", folder=folder, typed=hero, expect="8d6")
        run(tracker, "play", "the-flooded-mill", folder=folder, typed="start\n", expect="Round 1")
        run(inside, "-c", _PAGE, folder=folder, expect="index.html")
        run(tracker, "odds", "2d6", folder=folder, expect="7")
        run(
            tracker,
            "forecast",
            "the-salt-mine",
            "--fights",
            "20",
            "--json",
            folder=folder,
            expect="party_wins",
        )
        run(inside, "-c", _APP, folder=folder, expect="2 entries")
        if way == "oldest":
            run(inside, "-m", "pytest", "-q", "-n", "auto", "-p", "no:cacheprovider", ROOT, folder=folder)
    print(f"{way} on {python}: works", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--python", action="append", help="an interpreter to install for; may be repeated")
    parser.add_argument("ways", nargs="*", help=f"any of {', '.join(WAYS)}; all of them by default")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        run(sys.executable, "-m", "build", "--outdir", name, ROOT, folder=Path(name))
        for python in arguments.python or [sys.executable]:
            for way in arguments.ways or WAYS:
                check(python, way, Path(name))


if __name__ == "__main__":
    main()
