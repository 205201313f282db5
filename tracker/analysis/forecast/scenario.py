"""What a forecast plays: a fight as it stands, and the GM's assumptions about it."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from tracker.analysis.forecast.plays import can_harm
from tracker.dice import RandomDice
from tracker.errors import Refused
from tracker.journal.timeline import Timeline
from tracker.model import events as e
from tracker.model.action import Action, Attack, DamagePart
from tracker.model.base import Record
from tracker.model.commands import Add, AnnounceHit, UseAction
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit, Side, State
from tracker.rules.d20.stat_bonuses import proficiency_bonus
from tracker.rules.resolve import resolve
from tracker.rules.turns.victory import winner

Targeting = Literal["focus", "spread", "random"]

STAND_IN = "Stand-in"


class Assumptions(Record):
    party: Targeting = "focus"
    foes: Targeting = "spread"
    area: int = 3  # how many enemies an area catches
    stand_ins: bool = False


class Scenario(Record):
    rules: RuleSet
    state: State
    recruits: tuple[Recruit, ...] = ()  # with rolled hit points, those whom each fight adds afresh
    acted: bool = False  # whoever's turn it is has taken its action
    assumptions: Assumptions = Assumptions()

    def members(self) -> list[tuple[Creature, Side]]:
        """Everyone who is alive in the fight or yet to arrive."""
        here = [
            (fighter.creature, fighter.side) for fighter in self.state.fighters() if fighter.status != "dead"
        ]
        return here + [
            (recruit.creature, recruit.side) for recruit in self.state.reserves for _ in range(recruit.count)
        ]

    def unarmed(self) -> list[Creature]:
        """The party members who have no action that deals damage."""
        return [creature for creature, side in self.members() if side == "party" and not can_harm(creature)]

    def usual_fights(self) -> int:
        """Fewer of a crowd, so that any forecast takes seconds or a few minutes."""
        return min(5_000, max(100, 500 // len(self.members()) * 100))

    def as_played(self) -> "Scenario":
        """With stand-ins for the unarmed, if the GM has asked for them."""
        if not self.assumptions.stand_ins:
            return self

        def armed(creature: Creature, side: Side) -> Creature:
            if side != "party" or can_harm(creature):
                return creature
            others = (action for action in creature.actions if action.name != STAND_IN)
            return replace(creature, actions=(*others, stand_in(self.rules, creature)))

        def all_armed(recruits: Iterable[Recruit]) -> tuple[Recruit, ...]:
            return tuple(
                replace(recruit, creature=armed(recruit.creature, recruit.side)) for recruit in recruits
            )

        creatures = {
            who: replace(fighter, creature=armed(fighter.creature, fighter.side))
            for who, fighter in self.state.creatures.items()
        }
        state = replace(self.state, creatures=creatures, reserves=all_armed(self.state.reserves))
        return replace(self, state=state, recruits=all_armed(self.recruits))


def stand_in(rules: RuleSet, creature: Creature) -> Action:
    """The attacks of a plain sword fighter of its level."""
    level = creature.level
    modifier, swings = 3 + (level >= 4) + (level >= 8), 1 + (level >= 5) + (level >= 11) + (level >= 20)
    # Where actions are counted, each attack takes one, so it is the dice that grow.
    dice, swings = (swings, 1) if rules.actions_a_turn else (1, swings)
    damage = DamagePart(f"{dice}d8+{modifier}", "slashing" if "slashing" in rules.damage_types else "")
    bonus = proficiency_bonus(rules, creature) + modifier
    return Action(STAND_IN, (Attack(bonus, damage=(damage,), times=swings),))


def of_encounter(rules: RuleSet, recruits: Iterable[Recruit]) -> Scenario:
    recruits = tuple(recruits)
    _, state = resolve(replace(rules, monster_hp="average"), State(), Add(recruits), RandomDice(0))
    return _checked(Scenario(rules, state, recruits if rules.monster_hp == "rolled" else ()))


def of_fight(timeline: Timeline) -> Scenario:
    return _checked(Scenario(timeline.rules, timeline.state, acted=_has_acted(timeline)))


def _has_acted(timeline: Timeline) -> bool:
    state = timeline.state
    for entry in reversed(timeline.line):
        command = entry.command
        if state.turn is None or any(type(event) is e.TurnStarted for event in entry.events):
            return False
        if isinstance(command, AnnounceHit) and command.actor == state.turn:
            return True
        if isinstance(command, UseAction) and state.turn in command.actors:
            action = command.spell or state.creatures[state.turn].creature.actions_by_name.get(command.action)
            if action is None or action.kind in ("action", "lair"):
                return True
    return False


def _checked(scenario: Scenario) -> Scenario:
    if scenario.state.ended or winner(scenario.state):
        raise Refused("The fight is over, so there is nothing to forecast.")
    sides = {side for _, side in scenario.members()}
    if "foe" not in sides:
        raise Refused("A forecast needs at least one foe.")
    if not any(fighter.side != "foe" and not fighter.is_down for fighter in scenario.state.fighters()):
        raise Refused("A forecast needs a party, with at least one member standing.")
    return scenario
