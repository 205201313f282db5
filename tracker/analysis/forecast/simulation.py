"""Playing a scenario to its end, again and again."""

from tracker.analysis.forecast import turns
from tracker.analysis.forecast.fight import NEXT, SimulatedFight
from tracker.analysis.forecast.tally import Fate, Tally
from tracker.dice import RandomDice
from tracker.model import commands as c
from tracker.model.state import State
from tracker.rules.resolve import carry_out, resolve

MAX_ROUNDS = 100  # after which a fight is a stalemate
MAX_IDLE_ROUNDS = 12  # the same, when nobody finds anything to do: longer than a spell of a minute


class Simulation(SimulatedFight):
    def play(self, seed: int, number: int, tally: Tally) -> None:
        """Play the fight of this number, which has dice of its own, and add it to the tally."""
        scenario = self.scenario
        self.tally, self.state = tally, scenario.state
        self.use_dice(RandomDice(f"{seed}:{number}"))
        self.dropped = set()
        self.audience.begin(self.state)
        self.audience.has_second_chances = self.has_second_chances  # so that no earlier fight shapes this one
        self.party.picks = self.foes.picks = number  # so that spreading starts with each enemy as often
        first_round = self.busy_round = max(self.state.round, 1)
        if scenario.recruits:
            _, self.state = resolve(
                self.rules, State(), c.Add(scenario.recruits), self.dice, (), self.audience
            )
        self.muster()
        for owner in sorted(self.audience.area_owners.intersection(self.state.creatures)):
            turns.fill_areas(self, self.state.creatures[owner])
        if not self.state.round:
            self.do(c.Start())
        elif scenario.acted or self.state.turn is None:
            turns.end_turn(self)
        last_round = first_round + MAX_ROUNDS - 1
        while not self.winner and (state := self.state).turn:
            if state.round > last_round or (
                state.round > self.busy_round + MAX_IDLE_ROUNDS and not state.reserves
            ):
                break
            turns.take_turn(self, state.creatures[state.turn])
            if not self.winner:
                turns.end_turn(self)
        self._count(self.winner, min(self.state.round, last_round) - first_round + 1)

    def _count(self, victor: str | None, rounds: int) -> None:
        tally, decided = self.tally, self.state
        if victor == "foes":
            self._leave_the_dying()
        tally.fights += 1
        tally.attacks += self.context.attacks_made
        tally.party_wins += victor == "party"
        tally.foes_win += victor == "foes"
        tally.stalemates += victor is None
        tally.rounds[rounds] = tally.rounds.get(rounds, 0) + 1
        members: list[tuple[bool, bool, bool]] = []
        allies: list[tuple[bool, bool, bool]] = []
        at_first, fates = self.scenario.state.creatures, tally.fates
        for who, fighter in decided.creatures.items():
            if fighter.owner or fighter.summoned or who in self.gone:
                continue
            if (fate := fates.get(who)) is None:
                fate = fates[who] = Fate(fighter.label, fighter.name, fighter.side)
            is_foe, has_dropped, hp = fighter.side == "foe", who in self.dropped, fighter.hp
            dead = (fighter if is_foe else self.state.creatures[who]).status == "dead"
            fate.fights += 1
            fate.max_hp += at_first.get(who, fighter).max_hp
            if has_dropped or dead:
                fate.down += has_dropped
                fate.dead += dead
            if hp:
                fate.hp += hp
                fate.hp_squared += hp * hp
            if not is_foe:
                (members if fighter.side == "party" else allies).append((has_dropped, fighter.is_down, dead))
        dropped, down, died = zip(*members or allies, strict=True)
        tally.anyone_drops += any(dropped)
        tally.all_drop += all(down)
        tally.anyone_dies += any(died)
        tally.all_die += all(died)

    def _leave_the_dying(self) -> None:
        """Winners tend their fallen. A beaten party's make their death saves unaided, and unharmed."""
        dying, last_round = self.party.fallen, self.state.round + MAX_ROUNDS
        for who in dying:
            while self.state.creatures[who].status == "dying" and self.state.round < last_round:
                self.context.go_on_from(self.state)
                carry_out(self.context, NEXT)
                self.state = self.context.state
