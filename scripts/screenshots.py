"""Draw the pictures in the README and the manual from the real app: `make screenshots`."""

import asyncio
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from scripts.phone_pictures import draw_phones
from tracker.commands import Scene, parse
from tracker.journal.file import Journal
from tracker.journal.recordings import find_journal
from tracker.library.load import open_encounter
from tracker.session import Session
from tracker.ui.app import TrackerApp
from tracker.ui.screens.base import TrackerScreen
from tracker.ui.screens.fight.screen import FightScreen
from tracker.ui.screens.replay.screen import ReplayScreen

PICTURES = Path(__file__).resolve().parent.parent / "docs" / "pictures"
SAMPLE = "ambush-at-the-ford"

_FIGHT = """init wick 21 r1 17 isolde 15 g1 13 g2 12 ana 11 w1 9 g3 7 brannoch 4
start
attack g3 sneak rolled 20 4 5 3 2 6 1
next
use multiattack on ana rolled 16 5 4
next
use fan on g1,g2 rolled 15 6 4 2 5
next
attack isolde rolled 14 4
react isolde ward
next
use net on brannoch rolled 6
next"""


def sample_session() -> Session:
    session = Session.from_encounter(open_encounter(SAMPLE), seed=1)
    for line in _FIGHT.splitlines():
        session.submit(parse(line, Scene.at_head(session.timeline)))
    return session


def fight() -> TrackerScreen:
    return FightScreen(sample_session())


def replay() -> TrackerScreen:
    return ReplayScreen(Journal.read(find_journal(f"sample:{SAMPLE}")))


async def draw(name: str, first: Callable[[], TrackerScreen], size: tuple[int, int], *keys: str) -> None:
    app = TrackerApp(first)
    async with app.run_test(size=size) as pilot:
        await pilot.press(*keys)
        await app.painted()
        picture = app.export_screenshot(title="tracker", simplify=True)
    # Without its web fonts, so that looking at it fetches nothing.
    (PICTURES / f"{name}.svg").write_text(re.sub(r"(?s)@font-face \{.*?\}|<!--.*?-->", "", picture), "utf-8")


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(
            XDG_DATA_HOME=home, XDG_CONFIG_HOME=home, TERM="xterm-256color", COLORTERM="truecolor"
        )
        os.environ.pop("NO_COLOR", None)
        asyncio.run(draw("fight", fight, (120, 36), "tab"))
        asyncio.run(draw("replay", replay, (120, 36), *["right"] * 30))
        draw_phones(sample_session(), PICTURES / "phones.png")


if __name__ == "__main__":
    main()
