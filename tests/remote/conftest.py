from contextlib import ExitStack

import pytest

from tests.remote.programs import on_terminal
from tests.ui.playing import session_after
from tests.ui.watch.fights import SO_FAR


@pytest.fixture
def session():
    return session_after(*SO_FAR)


@pytest.fixture
def terminal():
    """Run a command on a terminal until the end of the test."""
    with ExitStack() as stack:
        yield lambda *command, **options: stack.enter_context(on_terminal(*command, **options))
