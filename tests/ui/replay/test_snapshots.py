"""The recorded sample at both sizes. After a change that is meant: pytest tests/ui --snapshot-update."""

import pytest

SIZES = pytest.mark.parametrize("size", [(80, 24), (200, 60)], ids=["80x24", "200x60"])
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
    assert player.words == snapshot


@SIZES
def test_the_colours(replay, picture, size):
    player = replay(size=size)
    player.press("r3<enter>m")
    assert player.svg() == picture
