"""A fight in memory, driven by the command language, for tests of the rules."""

from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from msgspec.structs import replace

from tracker.commands import Scene, parse
from tracker.errors import Refused
from tracker.formats.rule_sets import load_rules
from tracker.library.load import open_encounter
from tracker.model.state import Recruit
from tracker.rules.amendments.offers import offers, tests_in
from tracker.rules.elements.queries import conditions_of, defence_of
from tracker.session import Session
from tracker.wording.lines import plain
from tracker.wording.log import entry_lines


class Table:
    @classmethod
    def of_file(cls, path, *commands):
        encounter = open_encounter(path)
        return cls(encounter.rules, *commands, recruits=encounter.recruits)

    @classmethod
    def of_toml(cls, text, *commands, rules="srd-5.2"):
        with TemporaryDirectory() as folder:
            path = Path(folder, "fight.toml")
            path.write_text(f'rules = "{rules}"\n{text}', "utf-8")
            return cls.of_file(path, *commands)

    def __init__(self, rules="d20", *commands, recruits=(), seed=1, path=None, **house_rules):
        loaded = replace(load_rules(rules) if isinstance(rules, str) else rules, **house_rules)
        recruits = [each if isinstance(each, Recruit) else Recruit(each) for each in recruits]
        self.session = Session.begin(loaded, recruits, seed=seed, path=path or Path("unwritten.jsonl"))
        if path is None:
            self.session.journal.writing = nullcontext
            self.session.journal.append = self.session.timeline.add
        self.do(*commands)

    def do(self, *commands):
        for command in commands:
            self.session.submit(parse(command, self.scene))
        return self

    def refuses(self, command, because=""):
        before, records = self.state, len(self.session.timeline.records)
        with pytest.raises(Refused, match=because or None):
            self.do(command)
        assert (self.state, len(self.session.timeline.records)) == (before, records)

    def __getitem__(self, label):
        return self.scene.by_label[label.lower()]

    @property
    def scene(self):
        return Scene.at_head(self.session.timeline)

    @property
    def state(self):
        return self.session.state

    @property
    def entry(self):
        return self.session.timeline.line[-1]

    @property
    def tests(self):
        return tests_in(self.entry.events)

    @property
    def test(self):
        return self.tests[0]

    @property
    def turn(self):
        return self.state.creatures[self.state.turn].label

    @property
    def order(self):
        return " ".join(each.label for each in self.state.in_order())

    @property
    def log(self):
        return "\n".join(map(plain, entry_lines(self.session.rules, self.state, self.entry)))

    @property
    def offers(self):
        timeline = self.session.timeline
        return offers(timeline.rules, timeline.state_at(len(timeline.line) - 1), self.state, self.entry)

    def has(self, label):
        return conditions_of(self[label])

    def defence(self, label):
        return defence_of(self.session.rules, self[label])

    def turns(self, count):
        """Whose turn each of the next `count` is."""
        return " ".join(self.do("next").turn for _ in range(count))


def duel(rules="srd-5.2", ana="", oaf="", **house_rules):
    """Ana (+5 with a 1d8+3 sword or bow) has the first turn, against Oaf, O1 (+4, 1d6+2)."""
    return Table(
        rules,
        f"add Ana pc ac 15 hp 30 init 20 {ana}, Oaf ac 12 hp 60 init 10 {oaf}",
        "action ana sword +5 1d8+3 slashing",
        "action ana bow ranged +5 1d8+3 piercing",
        "action oaf club +4 1d6+2 bludgeoning",
        "start",
        **house_rules,
    )
