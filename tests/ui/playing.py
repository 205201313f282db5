"""The app without a terminal, driven by keys from plain test functions."""

import asyncio
import re
from random import Random

from textual import events

from tracker.commands import Scene, parse
from tracker.formats.rule_sets import load_rules
from tracker.session import Session
from tracker.ui.app import TrackerApp
from tracker.ui.keys import textual_keys
from tracker.ui.rows import width_of

PARTY = (
    "add Ana pc ac 16 hp 30 str 16 init 20, Bo pc ac 14 hp 24 init 14, Cy pc ac 12 hp 18 init 9, "
    "Di pc ac 15 hp 22 init 3"
)
FOES = (
    "add 4 Goblin ac 15 hp 40 init 12, Ogre ac 11 hp 59 init 5",
    "action g* Scimitar +4 1d6+2 slashing",
    "action ogre Club +6 2d8+4 bludgeoning",
)
SIZES = [(120, 40), (80, 24), (60, 16)]  # for the tests that press keys at random


def session_after(*commands, rules="d20", recruits=()):
    session = Session.begin(load_rules(rules), recruits, seed=7)
    for each in commands:
        session.submit(parse(each, Scene.at_head(session.timeline)))
    return session


def key_event(key):
    return events.Key(textual_keys([key]), " " if key == "space" else key if len(key) == 1 else None)


def keys_in(text):
    """`a b<enter>` is a, space, b and Enter."""
    return [named or {" ": "space"}.get(each, each) for named, each in re.findall(r"<([\w+]+)>|(.)", text)]


class Player:
    """Keys go through the app's own queue, in one burst as if typed ahead."""

    def __init__(self, first, size=(80, 24), **options):
        self._runner = asyncio.Runner()
        self.app = TrackerApp(first, **options)
        self._running = self.app.run_test(size=size)
        self.pilot = self._runner.run(self._running.__aenter__())
        self.strokes = 0
        self.send()

    def close(self):
        with self._runner:
            self._runner.run(self._running.__aexit__(None, None, None))

    @property
    def view(self):
        return self.app.pages[0]

    @property
    def dialog(self):
        return self.app.screen if self.app.screen.is_modal else None

    @property
    def rows(self):
        self.send()
        return self.app.cells.lines

    @property
    def text(self):
        return "\n".join(self.rows)

    @property
    def words(self):
        """For a snapshot. A large screen's dialog is cut out of it, as what is behind has its own."""
        rows = self.rows
        if self.dialog and len(rows) > 24:
            x, y, width, height = self.dialog.children[0].region
            rows = [row[x : x + width] for row in rows[y : y + height]]
        return "\n".join(row.rstrip() for row in rows)

    @property
    def latest(self):
        return self.view.entries[-1]

    def who(self, label):
        return next(each for each in self.view.state.creatures.values() if each.label == label)

    def ids(self, *labels):
        return tuple(self.who(each).id for each in labels)

    def send(self, *messages):
        async def deliver():
            for each in messages:
                self.app.post_message(each)
            done = asyncio.Event()
            if self.app.call_later(done.set):
                await asyncio.wait(
                    [asyncio.create_task(done.wait()), self.app._task], return_when="FIRST_COMPLETED"
                )
            await self.app.painted()

        self._runner.run(deliver())
        if self.app._exception:
            raise self.app._exception

    def press(self, text):
        keys = keys_in(text)
        self.strokes += len(keys)
        self.send(*(key_event(key) for key in keys))

    def point_at(self, label):
        for _ in self.view.order:
            if self.view.under_cursor.label != label:
                self.press("j")

    def mouse(self, words, kind=events.MouseDown, button=1):
        """Use the mouse on the first place where the screen has these words."""
        y, row = next((y, row) for y, row in enumerate(self.rows) if words in row)
        x = row.index(words)
        self.mouse_at(x, y, kind, button)
        if kind is events.MouseDown:
            self.mouse_at(x, y, events.MouseUp, button)

    def mouse_at(self, x, y, kind, button=1):
        self.send(kind(None, x, y, 0, 0, button, False, False, False))

    def assert_whole(self):
        """Every row of the screen fills its width."""
        assert {width_of(((row, ""),)) for row in self.rows} == {self.app.size.width}

    def wait(self, seconds=0.02):
        self._runner.run(asyncio.sleep(seconds))

    def resize(self, width, height):
        self._runner.run(self.pilot.resize_terminal(width, height))

    def svg(self):
        async def export():
            await self.app.painted()
            return self.app.export_screenshot(title="tracker", simplify=True)

        return self._runner.run(export())


def press_at_random(player, seed, count, keys):
    """Whatever the keys do, every row of the screen must fill its width."""
    chance = Random(seed)
    for _ in range(count):
        player.press(chance.choice(keys))
        player.assert_whole()
