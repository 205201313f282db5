"""A table of phones without sockets. Each knows only what it has been sent."""

import json

from tracker.commands import Scene, parse
from tracker.remote.web import control, messages
from tracker.remote.web.devices import Remembered
from tracker.remote.web.fight import ServedFight
from tracker.remote.web.outgoing import Copy, Scenery
from tracker.remote.web.table import Table
from tracker.session import Session


def play(session, *commands):
    for text in commands:
        session.submit(parse(text, Scene.at_head(session.timeline)))


def merged(old, patch):
    if not isinstance(patch, dict):
        return patch
    old = old if isinstance(old, dict) else {}
    kept = {name: value for name, value in old.items() if name not in patch}
    return kept | {name: merged(old.get(name), value) for name, value in patch.items() if value is not None}


class Phone:
    def __init__(self, room, token):
        self.room, self.device = room, room.table.join(token, "127.0.0.1")
        self.sees, self.log, self.received, self._copy = {}, [], [], Copy()

    def update(self, scenery):
        if message := self._copy.update(scenery.document_for(self.room.table, self.device), scenery.log):
            self.received.append(message)
            patch = json.loads(message)
            if log := patch.pop("log", None):
                self.log = [*log["before"], *self.log[log["skip"] :][: log["keep"]], *log["add"]]
            self.sees = merged(self.sees, patch)

    def wish(self, do, **fields):
        said = messages.decode(json.dumps({"do": do, "ticket": self.sees["ticket"], **fields}))
        self.room.table.hear(self.device, said)
        self.room.publish()

    def roll(self, *faces, **fields):
        said = {"do": "roll", "ask": self.sees["ask"]["id"], "faces": faces, **fields}
        self.room.table.rolled(self.device, messages.decode(json.dumps(said)))
        self.room.publish()

    @property
    def told(self):
        return self.sees["told"][1]


class Room:
    """`gm` is the GM's own session on the same journal."""

    def __init__(self, gm, fight=None):
        self.gm, self.phones, self.reports = gm, [], []
        fight = fight or ServedFight(Session.resume(gm.journal.path))
        self.table = Table(fight, Remembered.load(), self.reports.append)

    def publish(self):
        self.table.catch_up()
        self.table.settle()
        scenery = Scenery(self.table.fight.feed)
        for phone in self.phones:
            phone.update(scenery)

    def join(self, token):
        self.phones.append(Phone(self, token))
        self.publish()
        return self.phones[-1]

    def seat(self, player, label, verdict="accept"):
        phone = self.join(player)
        phone.wish("take", label=label, player=player)
        self.decide(verdict)
        return phone

    def decide(self, verdict):
        self.table.decide(self.status.waiting[0].id, verdict)
        self.publish()

    def play(self, *commands):
        self.gm.journal.catch_up()
        play(self.gm, *commands)
        self.publish()

    def be_busy(self, **fields):
        self.table.busy = control.Busy(**fields)
        self.publish()

    @property
    def status(self):
        return self.table.status("", control.LOOPBACK)

    @property
    def entries(self):
        return self.table.fight.session.timeline.line

    def __getitem__(self, label):
        return next(who for who in self.table.fight.session.state.fighters() if who.label == label)
