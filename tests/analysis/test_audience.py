import random

import pytest
from msgspec import json

from tracker.analysis.forecast import fight, simulation
from tracker.analysis.forecast.reactions import Reactions
from tracker.analysis.forecast.scenario import Scenario, of_encounter
from tracker.analysis.forecast.tally import Tally
from tracker.library.load import open_encounter
from tracker.library.lookup import find_creature
from tracker.model.state import Recruit
from tracker.rules.elements import audience, remembering
from tracker.rules.elements.listening import MOMENTS

WITH_TRIGGERS = (
    *("troll", "zombie", "hydra", "fire elemental", "balor", "purple worm", "black pudding", "medusa"),
    *("remorhaz", "magmin", "lich", "vampire", "flesh golem", "ghast", "gelatinous cube", "werewolf"),
)


class Always:
    def __contains__(self, _):
        return True

    def update(self, *_):
        pass

    clear = update


class Everyone(Reactions):
    def __init__(self):
        super().__init__()
        self.heard, self.events, self.expiries = dict(audience.EVERYTHING), set(MOMENTS), Always()

    def is_warded(self, action):
        return True


def played(scenario):
    fights, tally = simulation.Simulation(scenario), Tally()
    for number in range(6):
        fights.play(1, number, tally)
    return tally


def mixed_fight(seed):
    encounter = open_encounter(("the-thing-in-the-cistern", "the-observatory")[seed % 2])
    party = [recruit for recruit in encounter.recruits if recruit.side == "party"]
    names = random.Random(0).sample(WITH_TRIGGERS, len(WITH_TRIGGERS))[4 * seed : 4 * seed + 4]
    monsters = [find_creature(encounter.rules, name) for name in names]
    sides = ("foe", "foe", "ally", "foe")
    return of_encounter(
        encounter.rules, [*party, *map(lambda it, side: Recruit(it, 1, side), monsters, sides)]
    )


@pytest.mark.parametrize("seed", range(4))
def test_skipping_what_nobody_listens_to_changes_no_fight(seed, monkeypatch):
    skipping = played(mixed_fight(seed))
    monkeypatch.setattr(fight, "Reactions", Everyone)
    assert played(mixed_fight(seed)) == skipping


def forgetful(board, known, key, work, *arguments):
    return work(*arguments)


@pytest.mark.parametrize("seed", range(5))
def test_remembering_what_elements_come_to_changes_no_fight(seed, monkeypatch):
    def scenario():
        """With stat blocks of its own, since what is remembered is kept with those."""
        mill = open_encounter("the-flooded-mill")
        made = mixed_fight(seed) if seed < 4 else of_encounter(mill.rules, mill.recruits)
        return json.decode(json.encode(made), type=Scenario)

    remembered = played(scenario())
    monkeypatch.setattr(remembering.remember, "__code__", forgetful.__code__)  # for all who have imported it
    assert played(scenario()) == remembered
