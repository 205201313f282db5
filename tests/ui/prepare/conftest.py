import pytest

from tracker.ui.screens.prepare.start import StartScreen


@pytest.fixture
def start(play):
    """Open the start screen, once the test has made its files."""
    return lambda **options: play(lambda: StartScreen(7), **options)


@pytest.fixture
def builder(start):
    player = start()
    player.press("<ctrl+t><enter>")
    return player
