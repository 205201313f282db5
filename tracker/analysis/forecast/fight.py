"""A fight that a forecast plays. Every change to it is a command that the core carries out."""

from bisect import insort
from itertools import compress

from msgspec.structs import replace

from tracker.analysis.forecast.reactions import Reactions
from tracker.analysis.forecast.reminders import without_reminders
from tracker.analysis.forecast.scenario import Scenario
from tracker.analysis.forecast.second_chances import carry_out_with_second_chances
from tracker.analysis.forecast.tactics import Tactics, Team
from tracker.analysis.forecast.tally import Tally
from tracker.dice import RandomDice
from tracker.errors import Refused
from tracker.model import commands as c
from tracker.model import events as e
from tracker.model.creature import Creature
from tracker.model.state import Combatant, State
from tracker.rules.actions.triggers import fire
from tracker.rules.context import Context
from tracker.rules.elements.index import index_of
from tracker.rules.resolve import carry_out
from tracker.rules.turns.victory import winner

NEXT = c.NextTurn()
_NOTICED = frozenset((e.CreatureJoined, e.CreatureLeft, e.StatusChanged, e.Healed))


class SimulatedFight:
    """It lasts for many fights of one scenario, each of which sets `dice`, `tally`, `state` and the rest."""

    dice: RandomDice
    tally: Tally
    state: State
    dropped: set[int]
    busy_round: int  # the latest in which anyone found something to do

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario = without_reminders(scenario.as_played())
        self.rules = scenario.rules
        self.audience = Reactions()
        self.tactics = Tactics(self.rules, scenario.assumptions, self.audience)
        self.party, self.foes = Team(scenario.assumptions.party), Team(scenario.assumptions.foes)
        self.party.rivals, self.foes.rivals = self.foes, self.party
        self.teams: dict[int, Team] = {}
        self.met: dict[int, Creature] = {}
        self.legends: list[int] = []
        self.resisting: set[int] = set()  # who has Legendary Resistance
        self.gone = {
            creature.id
            for creature in scenario.state.creatures.values()
            if creature.left or creature.status == "dead"
        }
        for who in scenario.state.creatures.values():
            for shape in (who, replace(who, creature=who.true_form)):
                self.audience.admit(who.id, index_of(self.rules, shape))
        self.has_second_chances = self.audience.has_second_chances
        self.state = scenario.state
        for who in self.state.creatures.values():
            self._meet(who)

    def use_dice(self, dice: RandomDice) -> None:
        self.dice, self.context = dice, Context(self.rules, self.state, dice, (), fire, self.audience)

    def choose(
        self, actor: Combatant, kind: str, slots: bool = True, has_hit: bool = False
    ) -> c.UseAction | None:
        return self.tactics.choose(self.state, actor, self.teams[actor.id], kind, self.dice, slots, has_hit)

    def act(self, actor: Combatant, command: c.UseAction) -> list[e.Event]:
        """Nothing happens if the rules refuse it, as they do what needs a choice by the GM."""
        try:
            events = self.do(command, not self.resisting.isdisjoint(command.targets))
        except Refused:
            self.tally.attacks += self.context.attacks_made
            self.use_dice(self.dice)
            return []
        self.busy_round = self.state.round
        self.tally.used.add((actor.creature.name, command.action))
        return events

    def do(self, command: c.Command, may_be_resisted: bool = False) -> list[e.Event]:
        context = self.context
        context.go_on_from(self.state)
        if may_be_resisted or self.audience.has_second_chances:
            carry_out_with_second_chances(context, command, self.dice, may_be_resisted)
        else:
            carry_out(context, command)
        self.state = context.state
        if not _NOTICED.isdisjoint(map(type, context.events)):
            self._follow(context.events)
        return context.events

    def _follow(self, events: list[e.Event]) -> None:
        """Move creatures to where they now belong among the standing and the fallen."""
        for event in compress(events, map(_NOTICED.__contains__, map(type, events))):
            if type(event) is e.StatusChanged and event.status != "up":
                self.dropped.add(event.who)
            if type(event) is e.StatusChanged or type(event) is e.Healed:
                self._place(self.state.creatures[event.who])
            elif type(event) is e.CreatureJoined:
                self._meet(self.state.creatures[event.combatant.id])
                self._place(self.state.creatures[event.combatant.id])
                self.busy_round = self.state.round
            elif type(event) is e.CreatureLeft:
                self._place(self.state.creatures[event.who])
                self.busy_round = self.state.round
        self._judge()

    def _place(self, who: Combatant) -> None:
        team = self.teams[who.id]
        if who.id in team.standing:
            team.standing.remove(who.id)
        elif who.id in team.fallen:
            team.fallen.remove(who.id)
        if who.status == "dead" or who.left or who.owner:
            return
        if who.is_down:
            self.dropped.add(who.id)
            insort(team.fallen, who.id)
        else:
            insort(team.standing, who.id)

    def muster(self) -> None:
        self.party.standing, self.party.fallen, self.foes.standing, self.foes.fallen = [], [], [], []
        for who in self.state.creatures.values():
            self._place(who)
        self._judge()

    def _judge(self) -> None:
        self.winner = None if self.party.standing and self.foes.standing else winner(self.state)

    def _meet(self, who: Combatant) -> None:
        if (
            self.met.get(who.id) is who.true_form
        ):  # a summons may have an id that another had in an earlier fight
            return
        self.met[who.id] = who.true_form
        self.teams[who.id] = (
            self.foes if self.state.creatures[who.owner or who.id].side == "foe" else self.party
        )
        self.tactics.meet(who)
        repertoire = self.tactics.figures[who.id].repertoire
        # Without a number of legendary actions, they would be free and endless.
        if who.creature.legendary_actions and "legendary" in repertoire.plays and who.id not in self.legends:
            self.legends.append(who.id)
        if repertoire.has_guard:
            self.audience.guarded.add(who.id)
        if who.creature.legendary_resistance:
            self.resisting.add(who.id)
