import pytest

from tracker.journal.file import Journal
from tracker.journal.recordings import find_journal
from tracker.ui.replay.view import ReplayView


@pytest.fixture
def replay(play):
    """Open a journal, or else the recorded sample."""

    def open_replay(journal=None, **options):
        journal = journal or Journal.read(find_journal("ambush-at-the-ford"))
        return play(lambda: ReplayView(journal), **options)

    return open_replay
