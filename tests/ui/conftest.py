import re

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode
from textual.app import App

from tests.ui.playing import FOES, PARTY, Player, session_after
from tracker.ui.screens.fight.screen import FightScreen


@pytest.fixture(autouse=True)
def terminal_settings(monkeypatch):
    """The same colours whatever terminal the tests are run from."""
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr("locale.getencoding", lambda: "UTF-8")


@pytest.fixture(autouse=True)
def pictures_without_links(monkeypatch):
    """Rich's SVG names web fonts, which looking at a snapshot would fetch."""
    export = App.export_screenshot

    def unlinked(app, **options):
        svg = re.sub(r"(?s)\s*(@font-face \{.*?\}|<!--.*?-->)", "", export(app, **options))
        return re.sub(r"terminal-\d+", "terminal", svg)

    monkeypatch.setattr(App, "export_screenshot", unlinked)


class _Svg(SingleFileSnapshotExtension):
    _file_extension = file_extension = "svg"
    _write_mode = WriteMode.TEXT


@pytest.fixture
def picture(snapshot):
    return snapshot.use_extension(_Svg)


@pytest.fixture
def play():
    """Open the fight screen on a session, or any view that a function makes."""
    players = []

    def open_app(opening, **options):
        players.append(Player(opening if callable(opening) else lambda: FightScreen(opening), **options))
        return players[-1]

    yield open_app
    for each in reversed(players):
        each.close()


@pytest.fixture
def fight(play):
    """Four party members, four goblins and an ogre, on the first goblin's turn."""
    return play(session_after(PARTY, *FOES, "start", "next", "next"))
