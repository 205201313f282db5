"""Playing a scenario to its end. Every change to the fight is a command that `resolve` carries out."""

from bisect import insort
from contextlib import suppress

from msgspec.structs import replace

from tracker.analysis.forecast.areas import arrivals
from tracker.analysis.forecast.offers import verdict_on
from tracker.analysis.forecast.plays import Play, Repertoire
from tracker.analysis.forecast.reactions import resolve_with_reactions
from tracker.analysis.forecast.scenario import Scenario
from tracker.analysis.forecast.tactics import Tactics, Team
from tracker.analysis.forecast.tally import Fate, Tally
from tracker.dice import RandomDice
from tracker.errors import Refused
from tracker.model import action as a
from tracker.model import commands as c
from tracker.model import events as e
from tracker.model.creature import Creature
from tracker.model.state import Combatant, State
from tracker.rules.actions.casting import acts_again
from tracker.rules.actions.resources import takes_slot
from tracker.rules.elements.audience import COVER, Audience
from tracker.rules.elements.index import index_of, triggers_of
from tracker.rules.elements.pools import remaining
from tracker.rules.elements.queries import why_helpless
from tracker.rules.elements.situation import Board
from tracker.rules.resolve import resolve
from tracker.rules.turns.victory import winner

MAX_ROUNDS = 100  # after which a fight is a stalemate
MAX_IDLE_ROUNDS = 12  # the same, when nobody finds anything to do: longer than a spell of a minute

_NEXT = c.NextTurn()
_UPHEAVALS = frozenset(
    (e.StatusChanged, e.Healed, e.CreatureJoined, e.CreatureLeft)
)  # who stands may have changed


class Simulation:
    """One scenario, to be played again and again."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario = scenario.as_played()
        self.rules = scenario.rules
        self.tactics = Tactics(self.rules, scenario.assumptions)
        self.party, self.foes = Team(scenario.assumptions.party), Team(scenario.assumptions.foes)
        self.party.rivals, self.foes.rivals = self.foes, self.party
        self.teams: dict[int, Team] = {}
        self.met: dict[int, Creature] = {}
        self.legends: list[int] = []
        self.reactive: set[int] = set()
        self.gone = {
            each.id for each in scenario.state.creatures.values() if each.left or each.status == "dead"
        }
        self.audience = Audience(verdict_on)
        for who in scenario.state.creatures.values():
            for shape in (who, replace(who, creature=who.true_form)):
                self.audience.admit(who.id, index_of(self.rules, shape))
        self.has_second_chances = self.audience.has_second_chances
        self._meet(scenario.state)

    def play(self, seed: int, number: int, tally: Tally) -> None:
        """Play the fight of this number, which has dice of its own, and add it to the tally."""
        scenario = self.scenario
        self.dice, self.tally, self.state = RandomDice(f"{seed}:{number}"), tally, scenario.state
        self.dropped: set[int] = set()
        self.audience.begin(self.state)
        self.audience.has_second_chances = self.has_second_chances  # so that no earlier fight shapes this one
        self.party.picks = self.foes.picks = number  # so that spreading starts with each enemy as often
        first_round = self.busy_round = max(self.state.round, 1)
        if scenario.recruits:
            _, self.state = resolve(
                self.rules, State(), c.Add(scenario.recruits), self.dice, (), self.audience
            )
        self._muster()
        for owner in sorted(self.audience.area_owners.intersection(self.state.creatures)):
            self._fill_areas(self.state.creatures[owner])
        if not self.state.round:
            self._do(c.Start())
        elif scenario.acted or self.state.turn is None:
            self._end_turn()
        last_round = first_round + MAX_ROUNDS - 1
        while not self.winner and (state := self.state).turn:
            if state.round > last_round or (
                state.round > self.busy_round + MAX_IDLE_ROUNDS and not state.reserves
            ):
                break
            self._take_turn(state.creatures[state.turn])
            if not self.winner:
                self._end_turn()
        self._count(self.winner, min(self.state.round, last_round) - first_round + 1)

    # Turns

    def _take_turn(self, actor: Combatant) -> None:
        if actor.status != "up":
            return
        if actor.id in self.audience.area_owners:
            self._fill_areas(actor)
        if actor.effects:
            if why_helpless(self.rules, actor):
                return
            actor = self._shake_off(actor)
            if self._struggles(actor):
                return
        team, repertoire = self.teams[actor.id], self.tactics.repertoire(actor)
        if not repertoire.is_plain:
            self._take_full_turn(actor, team, repertoire)
        elif not self.winner and (command := self._choose(actor, "lair" if actor.owner else "action")):
            self._act(actor, command)

    def _choose(
        self, actor: Combatant, kind: str, *, slots: bool = True, has_hit: bool = False
    ) -> c.UseAction | None:
        team, covered = self.teams[actor.id], bool(self.audience.heard[COVER])
        return self.tactics.choose(
            self.state, actor, team, kind, self.dice, slots=slots, has_hit=has_hit, covered=covered
        )

    def _take_full_turn(self, actor: Combatant, team: Team, repertoire: Repertoire) -> None:
        """Healing comes first. Only one of its actions may take a spell slot."""
        left, slots, has_hit = ["action", "bonus"], True, False
        if (team.fallen or actor.is_bloodied) and (cure := self._heal(actor, team, repertoire)):
            left.remove(cure.action.kind)
            slots = not cure.takes_slot
        for play in (*repertoire.openers, *repertoire.surges):
            takes, actor = play.action.kind, self.state.creatures[actor.id]
            if (takes == "trait" or takes in left) and self._gives(actor, play, [actor.id]):
                left = [other for other in left if other != takes] + ["action"] * (play in repertoire.surges)
        for kind in left:
            actor = self.state.creatures[actor.id]
            if self.winner or why_helpless(self.rules, actor):
                return
            command = kind in repertoire.plays and self._choose(actor, kind, slots=slots, has_hit=has_hit)
            if command:
                events = self._act(actor, command)
                has_hit = repertoire.follows_hits and any(
                    type(event) is e.Tested and event.kind == "attack" and event.success for event in events
                )
                action = actor.creature.actions_by_name[command.action]
                slots = slots and bool(not takes_slot(actor.creature, action) or acts_again(actor, action))
                continue
            for play in repertoire.gifts:
                if play.action.kind == kind and self._gives(actor, play, [*{*team.standing} - {actor.id}]):
                    break

    def _heal(self, actor: Combatant, team: Team, repertoire: Repertoire) -> Play | None:
        cures = [(play, team.fallen) for play in repertoire.cures if team.fallen]
        cures += [(play, [actor.id]) for play in repertoire.second_winds if actor.is_bloodied]
        creatures = self.state.creatures
        for play, patients in cures:
            if self.tactics.can_afford(actor, play):
                action = play.action
                worst_first = sorted(patients, key=lambda who: -creatures[who].death_failures)
                targets = tuple(worst_first[: self.tactics.area if play.sweeps else action.targets])
                mods = c.NO_MODS
                if any(isinstance(step, a.Heal) and "{points" in step.dice for step in action.steps):
                    half = max(creatures[targets[0]].max_hp // 2, 1)
                    mods = c.Mods(points=min(remaining(self.rules, actor, action.pool), half))
                if self._act(actor, c.UseAction((actor.id,), action.name, targets, mods)):
                    return play
        return None

    def _gives(self, actor: Combatant, play: Play, candidates: list[int]) -> bool:
        """Use it on the first who does not bear its effect yet."""
        name, creatures = play.action.name, self.state.creatures
        if not self.winner and self.tactics.can_afford(actor, play):
            for who in sorted(candidates):
                if all(effect.name != name for effect in creatures[who].effects):
                    return bool(self._act(actor, c.UseAction((actor.id,), name, (who,))))
        return False

    def _fill_areas(self, owner: Combatant) -> None:
        for command in arrivals(
            Board(self.rules, self.state), owner, self.teams[owner.id], self.tactics.area
        ):
            with suppress(Refused):  # entering the last area has killed them
                self._do(command)

    def _struggles(self, actor: Combatant) -> bool:
        """It spends its turn on escaping a hold that hurts. Any other, it fights on in."""
        for hold in actor.effects:
            if hold.escape is not None and any(
                getattr(step, "damage", ())
                for effect in actor.effects
                if effect is hold or effect.during == hold.name
                for trigger in triggers_of(self.rules, effect)
                for step in trigger.steps
            ):
                self._do(c.Escape(actor.id, hold.name))
                return True
        return False

    def _shake_off(self, actor: Combatant) -> Combatant:
        """It stands up, and slips from the grip of whoever has fallen. At the table the GM sees to both."""
        creatures, passing = self.state.creatures, self.tactics.appraiser.passing
        for name in dict.fromkeys(
            each.name
            for each in actor.effects
            if each.name in passing
            or (each.escape is not None and each.source and creatures[each.source].is_down)
        ):
            if any(each.name == name for each in self.state.creatures[actor.id].effects):
                self._do(c.ClearCondition((actor.id,), name))
        return self.state.creatures[actor.id]

    def _end_turn(self) -> None:
        for who in self.legends:
            legend = self.state.creatures.get(who)
            if legend and self.state.turn not in (who, None) and not (legend.left or self.winner):
                is_lair = self.state.turn and self.state.creatures[self.state.turn].owner
                if not (is_lair or why_helpless(self.rules, legend)) and (
                    command := self._choose(legend, "legendary")
                ):
                    self._act(legend, command)
        if not self.winner:
            self._do(_NEXT)

    # Commands

    def _act(self, actor: Combatant, command: c.UseAction) -> list[e.Event]:
        """Nothing happens if the rules refuse it, as they do what needs a choice by the GM."""
        try:
            if self.audience.has_second_chances or not self.reactive.isdisjoint(command.targets):
                events, self.state = resolve_with_reactions(
                    self.tactics, self.state, command, self.dice, self.audience
                )
            else:
                events, self.state = resolve(self.rules, self.state, command, self.dice, (), self.audience)
        except Refused:
            return []
        self.busy_round = self.state.round
        tally = self.tally
        tally.used.add((actor.creature.name, command.action))
        for event in events:
            if type(event) is e.Tested:
                if event.kind == "attack":
                    tally.attacks += 1
            elif type(event) in _UPHEAVALS:
                self._follow(event)
        return events

    def _do(self, command: c.Command) -> None:
        if self.audience.has_second_chances:
            events, self.state = resolve_with_reactions(
                self.tactics, self.state, command, self.dice, self.audience
            )
        else:
            events, self.state = resolve(self.rules, self.state, command, self.dice, (), self.audience)
        for event in events:
            if type(event) in _UPHEAVALS:
                self._follow(event)

    def _follow(self, event: e.Event) -> None:
        """Move one creature to where it now belongs among the standing and the fallen."""
        if isinstance(event, e.CreatureJoined | e.CreatureLeft):
            self.busy_round = self.state.round
            self._muster()
        elif isinstance(event, e.StatusChanged | e.Healed):
            who, team = self.state.creatures[event.who], self.teams[event.who]
            if isinstance(event, e.StatusChanged) and event.status != "up":
                self.dropped.add(who.id)
            for ids in (team.standing, team.fallen):
                if who.id in ids:
                    ids.remove(who.id)
            if who.status != "dead" and not who.left:
                insort(team.fallen if who.is_down else team.standing, who.id)
            self._judge()

    def _muster(self) -> None:
        state, party, foes = self.state, self.party, self.foes
        if len(state.creatures) > len(self.scenario.state.creatures):
            self._meet(state)
        party.standing, party.fallen, foes.standing, foes.fallen = [], [], [], []
        for each in state.creatures.values():
            if each.status != "dead" and not (each.left or each.owner):
                team = self.teams[each.id]
                (team.fallen if each.is_down else team.standing).append(each.id)
        self.dropped.update(party.fallen, foes.fallen)
        self._judge()

    def _judge(self) -> None:
        self.winner = None if self.party.standing and self.foes.standing else winner(self.state)

    def _meet(self, state: State) -> None:
        for each in state.creatures.values():
            known = self.met.get(each.id)  # a summons may have an id that another had in an earlier fight
            if known is not each.true_form:
                self.met[each.id] = each.true_form
                self.teams[each.id] = (
                    self.foes if state.creatures[each.owner or each.id].side == "foe" else self.party
                )
                self.tactics.meet(each)
                repertoire = self.tactics.figures[each.id].repertoire
                # Without a number of legendary actions, they would be free and endless.
                if (
                    each.creature.legendary_actions
                    and "legendary" in repertoire.plays
                    and each.id not in self.legends
                ):
                    self.legends.append(each.id)
                if repertoire.guards or each.creature.legendary_resistance:
                    self.reactive.add(each.id)

    # The end

    def _count(self, victor: str | None, rounds: int) -> None:
        tally, decided = self.tally, self.state
        if victor == "foes":
            self._leave_the_dying()
        tally.fights += 1
        tally.party_wins += victor == "party"
        tally.foes_win += victor == "foes"
        tally.stalemates += victor is None
        tally.rounds[rounds] = tally.rounds.get(rounds, 0) + 1
        members: list[tuple[bool, bool, bool]] = []
        allies: list[tuple[bool, bool, bool]] = []
        for who, each in decided.creatures.items():
            if each.owner or each.summoned or who in self.gone:
                continue
            if (fate := tally.fates.get(who)) is None:
                fate = tally.fates[who] = Fate(each.label, each.name, each.side)
            dead = (each if each.side == "foe" else self.state.creatures[who]).status == "dead"
            fate.fights += 1
            fate.down += who in self.dropped
            fate.dead += dead
            fate.hp += each.hp
            fate.hp_squared += each.hp * each.hp
            fate.max_hp += self.scenario.state.creatures.get(who, each).max_hp
            if each.side != "foe":
                (members if each.side == "party" else allies).append(
                    (who in self.dropped, each.is_down, dead)
                )
        dropped, down, died = zip(*members or allies, strict=True)
        tally.anyone_drops += any(dropped)
        tally.all_drop += all(down)
        tally.anyone_dies += any(died)
        tally.all_die += all(died)

    def _leave_the_dying(self) -> None:
        """Winners tend their fallen. A beaten party's make their death saves unaided, and unharmed."""
        dying, last_round = self.party.fallen, self.state.round + MAX_ROUNDS
        while self.state.round < last_round and any(
            self.state.creatures[who].status == "dying" for who in dying
        ):
            _, self.state = resolve(self.rules, self.state, _NEXT, self.dice, (), self.audience)
