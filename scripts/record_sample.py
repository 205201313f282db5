"""Play the recorded sample fight: `python scripts/record_sample.py [JOURNAL]`.

Every die is typed in and the clock is the script's own, so the same file comes out each time.
"""

import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

from tracker.commands import Scene, parse
from tracker.config.folders import bundled
from tracker.files.atomic import write_atomically
from tracker.library.load import open_encounter
from tracker.session import Session

NAME = "ambush-at-the-ford"
EVENING = datetime(2026, 11, 14, 19, 40, tzinfo=UTC)

# The seconds that the table took over each command, and the command.
PLAY = """
 40 log The toll keeper wants the horses. Ana says no.
 35 init wick 21 r1 17 ana 15 w1 14 g1 12 g2 12 g3 12 isolde 9 brannoch 6
  6 start

 48 attack g1 with shortbow rolled 13 4
  7 next
 31 use "fire pot" on ana,isolde,brannoch rolled 14 6 9 5 3
 12 next
 37 attack r1 with longsword rolled 12 5
  6 next
 14 reveal w1
 18 attack isolde adv rolled 6 11 6 13
 26 react isolde ward
  9 next
 11 attack wick rolled 16 3
  4 next
 15 use net on ana rolled 4
  8 next
 10 attack ana rolled 9 17 5
  5 next
 74 use "fan of flame" on g1,g2,g3 rolled 7 15 5 4 2 5
 21 next
 52 use benediction on ana,wick,brannoch
  9 log The captain whistles. Something answers from the reeds.
  6 next

 33 attack w1 with shortbow rolled 4 2
  5 next rolled 3
 24 use multiattack on isolde rolled 15 4 8 12 7 5
 19 next
 44 attack r1 with longsword rolled 18 11 3 6
 11 next rolled 14 2
 16 attack brannoch rolled 17 5 13 3 12 2
  8 next
 12 attack wick rolled 5
  4 next
 13 attack brannoch rolled 8
 17 undo
  8 attack ana rolled 15 4
  9 next rolled 6
 25 next
 58 use "mend wounds" on isolde rolled 3 4
  7 next rolled 5

 29 attack w1 with shortbow rolled 14 2 6
  6 next rolled 2
 21 use multiattack on brannoch rolled 3 20 6 4
 33 next
 39 attack g2 with longsword rolled 10 7
  5 next
 13 attack wick rolled 15 5 7
 10 next
  9 attack isolde rolled 4 8
  4 next
 66 clear isolde prone
 12 use "binding word" on r1 rolled 5
 17 next
 12 attack ana pack rolled 7 18 4
  3 next
 10 attack wick rolled 9
  6 next rolled 4
 30 next

 45 attack r1 with rapier sneak near rolled 20 7 4 3 6 2 4
 38 log The captain goes under. The rest drop their weapons and run, hounds and all.
 14 remove w1,g3,h1,h2
 20 check ana medicine 10 rolled 16
  8 stabilise brannoch
 15 end
"""


def record(path: Path) -> None:
    now = EVENING.timestamp()
    with patch("time.time", lambda: now):
        session = Session.from_encounter(open_encounter(f"sample:{NAME}"), path, seed=1)
        for line in filter(None, PLAY.splitlines()):
            seconds, command = line.split(maxsplit=1)
            now += int(seconds)
            session.submit(parse(command, Scene.at_head(session.timeline)))


if __name__ == "__main__":
    target = Path(sys.argv[1]) if sys.argv[1:] else bundled("sample_encounters") / f"{NAME}.jsonl"
    with tempfile.TemporaryDirectory() as folder:  # so that no lock file is left among the samples
        record(scratch := Path(folder) / "fight.jsonl")
        write_atomically(target, scratch.read_bytes())
