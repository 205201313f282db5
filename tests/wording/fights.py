"""Fights played from typed commands, with the journal in memory."""

from contextlib import contextmanager, suppress
from random import Random

from tracker.commands import Scene, parse
from tracker.errors import Refused
from tracker.formats.rule_sets import load_rules
from tracker.journal.codec import encode_line
from tracker.library.load import open_encounter
from tracker.model.action import Action, Attack, DamagePart
from tracker.session import Session
from tracker.wording.lines import plain
from tracker.wording.log import entry_lines


class Fight:
    def __init__(self, *commands, rules="srd-5.2", recruits=(), seed=1, **header):
        rules = load_rules(rules) if isinstance(rules, str) else rules
        self.session = Session.begin(rules, recruits, seed=seed, **header)
        self.rules, self.timeline = rules, self.session.timeline
        self.session.journal.writing = contextmanager(lambda: (yield))
        self.session.journal.append = self.timeline.add
        self.play(*commands)

    @classmethod
    def sample(cls, name, seed=1):
        found = open_encounter(name)
        return cls(
            rules=found.rules, recruits=found.recruits, seed=seed, title=found.title, notes=found.notes
        )

    @property
    def state(self):
        return self.timeline.state

    def __getitem__(self, label):
        return next(each for each in self.state.creatures.values() if each.label == label)

    def play(self, *commands):
        for text in commands:
            self.session.submit(parse(text, Scene.at_head(self.timeline)))
        return self

    def log(self, *commands):
        """The GM's log of the last of these commands."""
        self.play(*commands)
        return [plain(each) for each in entry_lines(self.rules, self.state, self.timeline.line[-1])]

    def save(self, path):
        path.write_bytes(b"".join(map(encode_line, [self.timeline.header, *self.timeline.records])))
        return path


def skirmish(*commands, rules="srd-5.2"):
    """Ana's turn in round 1, with Bo and three grunts to follow."""
    return Fight(
        "add Ana pc ac 16 hp 30 str 16 init 20",
        "add Bo pc ac 12 hp 20 init 15",
        "add 3 Grunt ac 13 hp 10 init 10",
        "action ana Sword melee 1d8+3 slashing",
        "action g* Scimitar +4 1d6+2 slashing",
        "start",
        *commands,
        rules=rules,
    )


def weapon(name, bonus, dice, damage="slashing", **more):
    return Action(name, (Attack(bonus, damage=(DamagePart(dice, damage),)),), **more)


def wander(fight, seed, count, *, revealing=True):
    """Play random commands, and yield after each that is accepted."""
    chance = Random(seed)
    for _ in range(count):
        one, other = (chance.choice(list(fight.state.creatures.values())) for _ in range(2))
        a, b, save = one.label, other.label, chance.choice(list(fight.rules.saves))
        action = chance.choice([each.name for each in one.creature.actions] or ["nothing"])
        commands = [
            *[f'use "{action}" on {b} by {a}', f'use "{action}" on {b},{a} by {a} adv', "next"] * 5,
            *["start", "undo", "undo", "redo", "delay", "wave", "roll 2d6", "rest short", "log A thought"],
            *[f"damage {a} 2d6 fire", f"heal {a} 1d8", f"temp {a} 3", f"maxhp {a} -2", f"knockout {a}"],
            *[f"cond {a} poisoned 2r", f"cond {a} stunned until end {b}", f"cond {a} prone save {save} 12"],
            *[f"save all {save} 13 1d6 cold half", f"secret check {a} stealth 12", f"passive {a} stealth"],
            *[f"contest {a} stealth {b} acrobatics", f"hit {a} 15 4 by {b}", f"move {a} after {b}"],
            *[f"overrule {a} success", f"react {a} +5", f"halve {a}", f"adjust {a} +1d4", f"spare {a}"],
            *[f"hide {a}", f"alias {a} Stranger", f"remove {a}", f"revive {a}", "add 2 Newt ac 9 hp 4"],
            *[f"reveal {a}", f"alias {a}"] * revealing,
        ]
        with suppress(Refused):
            fight.play(text := chance.choice(commands))
            yield text
