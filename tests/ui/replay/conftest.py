import pytest

from tracker.journal.file import Journal
from tracker.journal.recordings import find_journal
from tracker.ui.screens.replay.screen import ReplayScreen


@pytest.fixture
def replay(play):
    """Open a journal, or else the recorded sample."""

    def open_replay(journal=None, **options):
        journal = journal or Journal.read(find_journal("ambush-at-the-ford"))
        return play(lambda: ReplayScreen(journal), **options)

    return open_replay
