"""The recorded sample at both sizes. After a change that is meant: pytest tests/ui --snapshot-update."""

import pytest

from tracker.journal.file import Journal
from tracker.journal.recordings import find_journal
from tracker.ui.app import TrackerApp
from tracker.ui.screens.replay.screen import ReplayScreen

SIZES = pytest.mark.parametrize("size", [(80, 24), (120, 40)], ids=["80x24", "120x40"])
SCREENS = {
    "start": "",
    "critical": "mmm",
    "end": "G",
    "undone": "u/undone<enter>",
    "filter": "Fisolde<enter>r3<enter>",
    "statistics": "%",
    "chart": "%<end>",
    "branch": "r3<enter>b",
    "help": "?",
}


@SIZES
@pytest.mark.parametrize("screen", SCREENS)
def test_the_words(replay, snapshot, screen, size):
    player = replay(size=size)
    player.press(SCREENS[screen])
    assert player.text == snapshot


@SIZES
def test_the_colours(snap_compare, size):
    def first():
        view = ReplayScreen(Journal.read(find_journal("ambush-at-the-ford")))
        view.go(41)
        return view

    assert snap_compare(TrackerApp(first), terminal_size=size)
