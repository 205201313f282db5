import random

import pytest

from tracker.analysis.forecast import fight, simulation
from tracker.analysis.forecast.scenario import of_encounter
from tracker.analysis.forecast.tally import Tally
from tracker.library.load import open_encounter
from tracker.library.lookup import find_creature
from tracker.model.state import Recruit
from tracker.rules.elements import audience

WITH_TRIGGERS = (
    *("troll", "zombie", "hydra", "fire elemental", "balor", "purple worm", "black pudding", "medusa"),
    *("remorhaz", "magmin", "lich", "vampire", "flesh golem", "ghast", "gelatinous cube", "werewolf"),
)


class Everyone(audience.Audience):
    def __init__(self, verdict_on):
        super().__init__(verdict_on)
        self.heard, self.unheard = dict(audience.EVERYTHING), set()

    def begin(self, state):
        pass


def played(scenario):
    fights, tally = simulation.Simulation(scenario), Tally()
    for number in range(6):
        fights.play(1, number, tally)
    return tally


@pytest.mark.parametrize("seed", range(4))
def test_skipping_what_nobody_listens_to_changes_no_fight(seed, monkeypatch):
    encounter = open_encounter("the-thing-in-the-cistern")
    party = [recruit for recruit in encounter.recruits if recruit.side == "party"]
    names = random.Random(0).sample(WITH_TRIGGERS, len(WITH_TRIGGERS))[4 * seed : 4 * seed + 4]
    monsters = [find_creature(encounter.rules, name) for name in names]
    sides = ("foe", "foe", "ally", "foe")
    scenario = of_encounter(
        encounter.rules, [*party, *map(lambda it, side: Recruit(it, 1, side), monsters, sides)]
    )
    skipping = played(scenario)
    monkeypatch.setattr(fight, "Audience", Everyone)
    assert played(scenario) == skipping
