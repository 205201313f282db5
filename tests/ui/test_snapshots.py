"""Each screen at both sizes. After a change that is meant: pytest tests/ui --snapshot-update."""

import pytest

from tests.ui.playing import FOES, PARTY, session_after
from tracker.config.settings import remember_theme, settings_path

SIZES = pytest.mark.parametrize("size", [(80, 24), (200, 60)], ids=["80x24", "200x60"])
SO_FAR = (
    PARTY,
    *FOES,
    "start",
    "g3 19 40 slashing",
    "next",
    "cond ogre poisoned 2r",
    "next",
    "attack ana rolled 20 6 5",
)
SCREENS = {
    "pending": "v+ <tab> ",
    "bar": ":g* dex 15 8d6 f",
    "refused": ":g9 -4<enter>",
    "damage": "d9 fire",
    "heal": "h",
    "hit": "<enter>17 9 sl",
    "add": "A",
    "save": "sdex<enter>15<enter>8d6 fire",
    "check": "x",
    "contest": "X",
    "condition": "cpoi",
    "cure": "<left><left>jC",
    "initiatives": "I",
    "actions": "0",
    "options": "o",
    "amend": "m",
    "real-dice": "R3115",
    "stat-block": "i",
    "palette": "psave",
    "themes": "T",
    "help": "?",
    "export": "<ctrl+e><ctrl+u>/recap",
    "won": ":foes -99<enter>",
    "going-on": ":foes -99<enter>F",
    "look-up": "/fire",
    "article": "/fireb<enter>",
    "areas": ":cast spirit guardians dc 13 by bo<enter>:cast moonbeam dc 13 by cy<enter>Z",
    "correct": "B<up>",
}


@SIZES
@pytest.mark.parametrize("screen", SCREENS)
def test_the_words(play, snapshot, screen, size):
    player = play(session_after(*SO_FAR), size=size)
    player.press(SCREENS[screen])
    assert player.words == snapshot


@SIZES
@pytest.mark.parametrize(
    "commands",
    [(), (PARTY.replace(" ac ", " dodge ").replace("str 16", "agility 2"),)],
    ids=["empty", "party"],
)
def test_before_a_fight_under_dodge(play, snapshot, commands, size):
    assert play(session_after(*commands, rules="dodge"), size=size).words == snapshot


@pytest.mark.parametrize(
    ("theme", "size"), [("dark", (80, 24)), ("dark", (120, 40)), ("dark", (200, 60)), ("light", (80, 24))]
)
def test_the_colours(play, picture, theme, size):
    remember_theme(theme, settings_path())
    assert play(session_after(*SO_FAR), size=size).svg() == picture
