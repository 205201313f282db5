"""What a creature does with an action, and to whom."""

from collections.abc import Hashable, Sequence
from math import ceil

from msgspec.structs import replace

from tracker.analysis.forecast.appraisal import Appraiser, Option
from tracker.analysis.forecast.figures import Figure, as_met_by
from tracker.analysis.forecast.plays import Play, Repertoire
from tracker.analysis.forecast.regeneration import coming_healing
from tracker.analysis.forecast.scenario import Assumptions, Targeting
from tracker.dice import RandomDice
from tracker.model.commands import UseAction
from tracker.model.creature import Creature, Trait
from tracker.model.ruleset import RuleSet
from tracker.model.state import ACTIONS, Combatant, State
from tracker.rules.actions.casting import acts_again
from tracker.rules.actions.resources import can_pay, costs_of, trait_costs, why_not_acting
from tracker.rules.elements.audience import COVER, Audience
from tracker.rules.elements.index import index_of
from tracker.rules.elements.pools import remaining
from tracker.rules.elements.predicate import holds
from tracker.rules.elements.queries import forbidden_by
from tracker.rules.elements.situation import Board, Situation

_WORST_ATTACK = 2  # later ones in a turn are weighed as this one is


class Team:
    """One side of one fight."""

    __slots__ = ("fallen", "picks", "rivals", "standing", "targeting")
    rivals: "Team"

    def __init__(self, targeting: Targeting) -> None:
        self.targeting = targeting
        self.standing: list[int] = []
        self.fallen: list[int] = []  # down but alive
        self.picks = 0  # targets picked so far


class Tactics:
    """Lasts for many fights of one scenario, in all of which an id is the same creature."""

    def __init__(self, rules: RuleSet, assumptions: Assumptions, audience: Audience) -> None:
        self.rules, self.area, self._heard = rules, assumptions.area, audience.heard
        self.appraiser = Appraiser(rules)
        self.figures: dict[int, Figure] = {}  # by id, without effects
        self._kinds: dict[str, list[Figure]] = {}

    def meet(self, who: Combatant) -> None:
        self.figures[who.id] = self._kind(who, who.true_form)

    def repertoire(self, who: Combatant) -> Repertoire:
        """What the creature can do in the form that it has now."""
        return (self._kind(who, who.creature) if who.own_creature else self.figures[who.id]).repertoire

    def _kind(self, who: Combatant, creature: Creature) -> Figure:
        """Like creatures share a repertoire, and so their rankings."""
        creature, kinds = replace(creature, hp=1), self._kinds.setdefault(who.name, [])
        alike = (
            kind for kind in kinds if (kind.repertoire.creature, kind.repertoire.side) == (creature, who.side)
        )
        if (figure := next(alike, None)) is None:
            kinds.append(figure := Figure(Repertoire(self.rules, creature, who.side)))
        return figure

    def _figure(self, who: Combatant, attacker: int = 0) -> Figure:
        """Of one who bears effects. Like bearers have one index, which keeps it."""
        known: dict[Hashable, Figure] = index_of(self.rules, who).known
        key = self.figures[who.id], attacker
        if (figure := known.get(key)) is None:
            effects = [as_met_by(self.rules, attacker, old) if attacker else old for old in who.effects]
            figure = known[key] = self.appraiser.figure(self.repertoire(who), effects)
        return figure

    def choose(
        self,
        state: State,
        actor: Combatant,
        team: Team,
        kind: str,
        dice: RandomDice,
        slots: bool = True,
        has_hit: bool = False,
    ) -> UseAction | None:
        """The best action of this kind that it can take now. Without `slots`, none that takes a slot."""
        creatures, rivals = state.creatures, team.rivals
        enemies = rivals.standing
        if rivals.fallen and (finishing := self._finish_off(state, actor, team, kind, slots)):
            return finishing
        if self._heard[COVER]:
            enemies = self._within_reach(state, actor, enemies)
        if not enemies:
            return None
        if team.targeting == "focus":
            first = creatures[enemies[0]]
            for who in enemies:
                if creatures[who].hp < first.hp:
                    first = creatures[who]
        elif team.targeting == "spread":
            first = creatures[enemies[team.picks % len(enemies)]]
            team.picks += 1
        else:
            first = creatures[enemies[dice.face(len(enemies)) - 1]]
        options = self._ranking(state, actor, first, team, kind)
        if not options and kind != "action" and team.targeting != "random":
            return None
        if options and options[0].is_simple and not (actor.effects and options[0].play.action.level == 0):
            return UseAction((actor.id,), options[0].play.action.name, (first.id,), options[0].mods)
        line_up = self._line_up(state, team, enemies, first.id, dice) if len(enemies) > 1 else enemies
        if command := self._first_usable(state, actor, team, options, line_up, slots, has_hit):
            return command
        # It can do nothing to that one, so it looks for another.
        for index in range(1, len(line_up) if kind == "action" else 0):
            options = self._ranking(state, actor, creatures[line_up[index]], team, kind)
            if options and (
                command := self._first_usable(state, actor, team, options, line_up[index:], slots, has_hit)
            ):
                return command
        return None

    def _within_reach(self, state: State, actor: Combatant, enemies: list[int]) -> list[int]:
        """The swallowed fight their swallower, and nobody else can get at them."""
        board = Board(self.rules, state)
        if (
            (own := forbidden_by(board, actor, "being_targeted"))
            and own.effect
            and own.effect.source in enemies
        ):
            return [own.effect.source]
        return [who for who in enemies if not forbidden_by(board, state.creatures[who], "being_targeted")]

    def _ranking(
        self, state: State, actor: Combatant, target: Combatant, team: Team, kind: str
    ) -> list[Option]:
        own = self._figure(actor) if actor.effects else self.figures[actor.id]
        other = self._figure(target, actor.id) if target.effects else self.figures[target.id]
        if state.attacks:
            own = replace(own, attacks=min(len(state.attacks), _WORST_ATTACK))
        if own.repertoire.counts_heads:
            enemies = len(team.rivals.standing)
            caught = self.area if enemies > self.area else enemies or 1
            options = self.appraiser.ranking(own, other, kind, caught, len(team.standing) > (kind != "lair"))
        else:
            options = self.appraiser.ranking(own, other, kind, 1, False)
        return self._in_time(actor, options) if self.rules.actions_a_turn else options

    def _in_time(self, actor: Combatant, options: list[Option]) -> list[Option]:
        left = remaining(self.rules, actor, ACTIONS)
        return [option for option in options if 0 < option.play.action.actions <= left]

    @staticmethod
    def _line_up(state: State, team: Team, enemies: list[int], first: int, dice: RandomDice) -> list[int]:
        """The enemies, in the order in which this action would reach them."""
        at = enemies.index(first)
        others = enemies[at + 1 :] + enemies[:at]
        if team.targeting == "focus" and len(others) > 1:
            others.sort(key=lambda who: state.creatures[who].hp)
        elif team.targeting == "random":
            others.sort(key=lambda _: dice.face(1 << 30))
        return [first, *others]

    def _first_usable(
        self,
        state: State,
        actor: Combatant,
        team: Team,
        options: Sequence[Option],
        line_up: list[int],
        slots: bool,
        has_hit: bool,
    ) -> UseAction | None:
        target = state.creatures[line_up[0]]
        for option in options:
            play, action = option.play, option.play.action
            if play.is_priced and not (
                (self.can_afford(actor, play, slots) and not self._is_wasteful(option, target, line_up))
                or (actor.effects and acts_again(actor, action))
            ):
                continue
            if action.follows_hit and not has_hit:
                continue
            if action.needs and not holds(action.needs, Situation(Board(self.rules, state), actor, target)):
                continue
            if actor.effects and why_not_acting(self.rules, actor, action):
                continue
            if option.traits and not self._can_use(actor, option.traits):
                continue
            if (
                targets := self._friends(actor, team, play)
                if option.friendly
                else self._targets(state, option, line_up)
            ):
                return UseAction((actor.id,), action.name, tuple(targets), option.mods)
        return None

    def _can_use(self, actor: Combatant, traits: Sequence[Trait]) -> bool:
        return can_pay(self.rules, actor, [cost for trait in traits for cost in trait_costs(actor, trait)])

    @staticmethod
    def _friends(actor: Combatant, team: Team, play: Play) -> list[int]:
        targets = [actor.id, *(who for who in team.standing if who != actor.id)][: play.action.targets]
        return [who for who in targets if who in team.standing]

    def can_afford(self, actor: Combatant, play: Play, slots: bool = True) -> bool:
        if (play.takes_slot and not slots) or (play.action.concentration and actor.concentrating):
            return False
        return can_pay(self.rules, actor, costs_of(actor, play.action) if play.costs is None else play.costs)

    @staticmethod
    def _is_wasteful(option: Option, target: Combatant, line_up: list[int]) -> bool:
        """A slot or a daily use is kept when the one creature that it would reach is nearly down anyway."""
        play = option.play
        if option.for_free < target.hp + target.temp_hp or not play.limited or play.action.recharge:
            return False
        reaches_more = len(line_up) > 1 and (play.sweeps or play.swings > 1 or play.action.targets > 1)
        return not (reaches_more or option.friendly)

    def _targets(self, state: State, option: Option, line_up: list[int]) -> list[int]:
        play = option.play
        if not play.swings:
            return line_up[: self.area if play.sweeps else play.action.targets]
        if play.unfolds:
            # The names after its swings are where they go if the first target falls.
            return line_up[:1] * play.swings + line_up[1 : self.area if play.sweeps else play.swings]
        if len(play.action.steps) > 1 or not option.damage:
            return line_up[:1]
        # Rays and darts are shared out beforehand: to each target as many as should drop it.
        targets: list[int] = []
        for who in line_up[: play.swings]:
            targets += [who] * min(
                ceil(max(state.creatures[who].hp, 1) * play.swings / option.damage), play.swings
            )
        return targets[: play.swings]

    def _finish_off(
        self, state: State, actor: Combatant, team: Team, kind: str, slots: bool
    ) -> UseAction | None:
        """The fallen are left alone, but for a foe that would get up again or keep the fight from ending."""
        for who in team.rivals.fallen:
            target = state.creatures[who]
            if target.side != "foe" or target.status != "dying":
                continue
            options = self._ranking(state, actor, target, team, kind)
            board = Board(self.rules, state)
            if forbidden_by(board, target, "death_saves"):
                if not coming_healing(board, who):
                    continue
                stoppers = self.appraiser.stoppers(self.figures[who].repertoire)
                options = [option for option in options if not option.play.harms.isdisjoint(stoppers)]
            elif team.rivals.standing:
                continue
            options = sorted(
                (option for option in options if option.damage), key=lambda option: option.play.limited
            )
            if command := self._first_usable(state, actor, team, options, [who], slots, False):
                return command
        return None
