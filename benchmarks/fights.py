"""Journals of any size, played through the real core."""

from contextlib import nullcontext
from pathlib import Path
from random import Random

from msgspec.structs import replace

from tracker.formats.rule_sets import load_rules
from tracker.journal.codec import encode_line
from tracker.library.lookup import find_creature
from tracker.model import commands as c
from tracker.model.action import Duration
from tracker.model.requests import Request
from tracker.model.state import Recruit
from tracker.session import Session

_PARTY = ("knight", "scout", "berserker", "spy")
_FOES = ("goblin warrior", "wolf", "ogre", "bandit", "skeleton", "ghoul", "giant spider", "bugbear warrior")


def record_fight(path: Path, creatures: int, entries: int) -> Path:
    """A third of them are the party. All have so many hit points that nobody drops."""
    rules, random = load_rules("srd-5.2"), Random(creatures)
    recruits = []
    for index in range(creatures):
        friendly = index % 3 == 0
        creature = find_creature(rules, random.choice(_PARTY if friendly else _FOES))
        attacks = tuple(each for each in creature.actions if each.name != "Multiattack")
        sturdy = replace(creature, hp=200 + 12 * entries // creatures, actions=attacks, immune=("paralyzed",))
        recruits.append(Recruit(sturdy, side="party" if friendly else "foe"))
    session = Session.begin(rules, recruits, title="Benchmark", path=path, seed=1)
    # Written in one go at the end: syncing each of 100,000 lines would only time the disk.
    session.journal.writing = nullcontext
    session.journal.append = session.timeline.add
    session.submit(Request(c.Start()))
    while len(session.timeline.entries) < entries:
        actor, target = session.state.turn, random.randint(1, creatures)
        chance = random.random()
        if chance < 0.45:
            command = c.NextTurn()
        elif chance < 0.92:
            command = c.UseAction((actor,), "", (target,))
        elif chance < 0.96:
            command = c.GiveHealing((target,), "2d4+2")
        else:
            command = c.AddCondition((target,), "poisoned", duration=Duration(1))
        session.submit(Request(command))
    path.write_bytes(b"".join(map(encode_line, [session.timeline.header, *session.timeline.records])))
    return path
