"""What each of a creature's plays is worth against a target, in hit points, by the exact odds.

A ranking depends on nothing but the `Figure`s that it is asked about. So it can be remembered, and
every process ranks alike whichever fights it has played before.
"""

from collections.abc import Iterable
from functools import lru_cache, partial

from msgspec import Struct
from msgspec.structs import replace

from tracker.analysis.forecast.figures import ACTING, EITHER, TARGETED, Figure, in_role
from tracker.analysis.forecast.plays import Play, Repertoire
from tracker.analysis.forecast.regeneration import stoppers
from tracker.analysis.odds.actions import action_outlook
from tracker.analysis.odds.worlds import Outlook
from tracker.dice import RandomDice
from tracker.errors import Refused
from tracker.model import action as a
from tracker.model.commands import NO_MODS, Mods, UseAction
from tracker.model.creature import Trait
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, Effect, State, Swing
from tracker.rules.actions.options import fits
from tracker.rules.elements.queries import is_immune_to
from tracker.rules.elements.situation import Board
from tracker.rules.resolve import resolve

_REMEMBERED = 8192
_ROUNDS = 2.5  # that a lasting effect is expected to matter for
_ROUNDS_IF_SAVED_AGAINST = 1.5
_UNHARMED = 10**9
_TRIALS = 20
_MAINSTAYS = 2
_CONTENDS = 2 / 3  # of the best damage. An effect seldom makes a weaker play the best, so it is weighed bare
_LATER_ACTION = 0.5  # what one is worth beside a turn's first, since later attacks are worse


class Option(Struct):
    play: Play
    worth: float
    damage: float  # to one target
    mods: Mods = NO_MODS
    traits: tuple[Trait, ...] = ()  # those of `mods` that can run out
    friendly: bool = False  # it goes on the creature and its friends
    is_simple: bool = False  # it is always available, and takes one name
    for_free: float = -1.0  # the most damage of any option beside it that is not limited


class Appraiser:
    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        # Such as prone, which a creature ends by moving.
        self.passing = rules.left_behind
        self.ranking = lru_cache(_REMEMBERED)(self._ranking)
        self._threat = lru_cache(_REMEMBERED)(self._best_damage)
        self._mainstays = lru_cache(_REMEMBERED)(self._best_plays)
        self.stoppers = lru_cache(_REMEMBERED)(lambda repertoire: stoppers(rules, repertoire.creature))
        self._summoned = lru_cache(_REMEMBERED)(
            lambda creature, side: Figure(Repertoire(rules, creature, side))
        )
        self._outlooks = lru_cache(_REMEMBERED)(self._reckoned)
        self._in_role = lru_cache(_REMEMBERED)(partial(in_role, rules))

    def figure(self, repertoire: Repertoire, effects: Iterable[Effect]) -> Figure:
        borne = frozenset((effect.name, effect.level, effect.elements) for effect in effects)
        return self._in_role(Figure(repertoire, borne), EITHER)

    def _outlook(self, actor: Figure, target: Figure, name: str, mods: Mods) -> Outlook:
        return self._outlooks(self._in_role(actor, ACTING), self._in_role(target, TARGETED), name, mods)

    def _ranking(self, actor: Figure, target: Figure, kind: str, caught: int, friends: bool) -> list[Option]:
        """Best first. `caught` is how many an area would catch, and `friends` whether any stand by."""
        options = [
            option
            for play in actor.repertoire.plays.get(kind, ())
            if play.harms or play.lingers or play.summons or friends
            for traits in self._trait_choices(actor.repertoire, play, friends)
            if (option := self._option(actor, target, play, traits, caught)).worth > 0
        ]
        for_free = max((option.damage for option in options if not option.play.limited), default=-1.0)
        for option in options:
            option.for_free = for_free
        return sorted(
            options, key=lambda option: (not _is_breath(option), -option.worth, option.play.limited)
        )

    def _trait_choices(self, repertoire: Repertoire, play: Play, friends: bool) -> list[tuple[Trait, ...]]:
        """With all that it could use, and then with only those that cost nothing."""
        usable = tuple(
            trait
            for trait in repertoire.traits
            if play.swings
            and play.action.level is None
            and fits(Board(self.rules), _combatant(Figure(repertoire), 1), trait, play.action, ())
            and (friends or trait.slot)
            and (play.action.kind == "action" or trait.name not in repertoire.damaging)
        )
        return list(
            dict.fromkeys(
                (
                    usable,
                    tuple(kept for kept in usable if not (kept.uses or kept.slot or kept.pool)),
                )
            )
        )

    def _option(
        self, actor: Figure, target: Figure, play: Play, traits: tuple[Trait, ...], caught: int
    ) -> Option:
        action = play.action
        mods = Mods(options=tuple(trait.name for trait in traits)) if traits else NO_MODS
        bare = Figure(actor.repertoire), Figure(target.repertoire)
        outlook = self._outlook(*bare, action.name, mods)
        is_minor = play.harms and not play.effects and action.kind == "action"
        if not (is_minor and (outlook.damage or 0) < _CONTENDS * self._threat(*bare)):
            outlook = self._outlook(actor, target, action.name, mods)
        damage = outlook.damage or 0.0
        lands = [prospect.success for prospect in outlook.attacks] + [
            1 - prospect.success for prospect in outlook.saves
        ]
        later = self._later(actor, play), self._later(target, play)
        boon = 0.0 if lands or play.harms else self._boon(*later, play)
        hindrance = 0.0 if boon > 0 else self._hindrance(*later, play) * (lands[0] if lands else 1)
        hindrance += play.lingers * _ROUNDS_IF_SAVED_AGAINST
        for creature in play.summons:
            hindrance += _ROUNDS * self._threat(self._summoned(creature, actor.repertoire.side), target)
        if boon > hindrance:
            return Option(play, boon * min(action.targets, 3), 0.0, friendly=True)
        reach = (
            caught if play.sweeps and not play.swings else 1 if play.swings else min(action.targets, caught)
        )
        worth = reach * (damage + hindrance) + (self._stopped(target, play) if damage else 0)
        costly = tuple(trait for trait in traits if trait.uses or trait.slot or trait.pool)
        is_simple = not (
            play.limited or costly or play.sweeps or action.needs or action.follows_hit
            or action.concentration or action.level or action.targets > 1 or play.swings > 1
            or action.kind == "legendary"
        )  # fmt: skip
        cost = max(action.cost, 1) if action.kind == "legendary" else 1
        if action.actions > 1:
            return Option(play, worth / (1 + _LATER_ACTION * (action.actions - 1)), damage, mods, costly)
        return Option(play, worth / cost, damage, mods, costly, is_simple=is_simple)

    def _later(self, figure: Figure, play: Play) -> Figure:
        """For the rounds to come, only conditions and the play's own effects are counted on."""
        own = {step.name for _, step in play.effects}
        kept = (effect for effect in figure.effects if effect[0] in self.rules.conditions or effect[0] in own)
        return replace(figure, effects=frozenset(kept))

    def _stopped(self, target: Figure, play: Play) -> int:
        """The regeneration that its damage prevents."""
        return max((self.stoppers(target.repertoire).get(kind, 0) for kind in play.harms), default=0)

    def _hindrance(self, actor: Figure, target: Figure, play: Play) -> float:
        """The damage that its effects keep the target from dealing, and let the actor deal."""
        worth = 0.0
        for chance, step in dict.fromkeys(play.effects):
            if step.to == "target" and (hindered := self._bearing(target, step)):
                spared = self._threat(target, actor) - self._threat(hindered, actor)
                gained = self._threat(actor, hindered) - self._threat(actor, target)
                worth = max(worth, chance * _rounds(step.duration) * (spared + gained))
        return worth

    def _boon(self, actor: Figure, target: Figure, play: Play) -> float:
        """It may not be the one attacked, so what it is spared counts for half."""
        worth = 0.0
        for _, step in play.effects:
            lasts = _rounds(step.duration) > 1 or play.action.kind != "action"
            if lasts and (helped := self._bearing(actor, step)):
                gained = self._threat(helped, target) - self._threat(actor, target)
                spared = self._threat(target, actor) - self._threat(target, helped)
                worth += _rounds(step.duration) * (gained + spared / 2)
        return worth

    def _bearing(self, figure: Figure, step: a.AddEffect) -> Figure | None:
        """The figure with the effect on it, or None if that would come to nothing."""
        name = step.name.lower() if step.name.lower() in self.rules.conditions else step.name
        condition = self.rules.conditions.get(name)
        if name in self.passing or not (condition or step.elements):
            return None
        if (condition and condition.until_next_turn) or is_immune_to(self.rules, _combatant(figure, 1), name):
            return None
        level = int(bool(condition and condition.levels))
        if condition and not condition.levels_add and isinstance(step.level, int):
            level = max(level, step.level)
        return Figure(figure.repertoire, figure.effects | {(name, level, step.elements)})

    def _best_damage(self, actor: Figure, target: Figure) -> float:
        """The most that it deals with an action that it can take every turn."""
        names = self._mainstays(actor.repertoire, target.repertoire)
        return max((self._outlook(actor, target, name, NO_MODS).damage or 0.0 for name in names), default=0.0)

    def _best_plays(self, actor: Repertoire, target: Repertoire) -> list[str]:
        """Those that deal most while neither has an effect."""
        plays = actor.plays.get("action") or actor.plays.get("lair", [])
        names = [play.action.name for play in plays if play.harms and not (play.limited or play.action.needs)]
        damage = {
            name: self._outlook(Figure(actor), Figure(target), name, NO_MODS).damage or 0 for name in names
        }
        best = sorted(names, key=lambda name: -damage[name])[:_MAINSTAYS]
        return [name for name in best if damage[name] >= _CONTENDS * damage[best[0]]]

    def _reckoned(self, actor: Figure, target: Figure, name: str, mods: Mods) -> Outlook:
        state = State(
            {1: _combatant(actor, 1), 2: _combatant(target, 2)},
            effects_made=len(actor.effects) + len(target.effects),
        )
        if self.rules.actions_a_turn:
            state = replace(state, turn=1, attacks=(Swing("", 2, hit=True),) * actor.attacks)
        command = UseAction((1,), name, (2,), mods)
        try:
            outlook = action_outlook(self.rules, state, command, drops=False)
            if outlook.damage is not None:
                return outlook
            # Too intricate for exact odds, so it is tried out instead.
            dice = RandomDice(0)
            left = sum(resolve(self.rules, state, command, dice)[1].creatures[2].hp for _ in range(_TRIALS))
        except Refused:  # it cannot act so, or needs a choice that only the GM can make, such as a form
            return Outlook()
        return replace(outlook, damage=_UNHARMED - left / _TRIALS)


def _combatant(figure: Figure, who: int) -> Combatant:
    """The figure as one of two combatants, whose effects all come from the other."""
    borne = enumerate(sorted(figure.effects, key=repr) if len(figure.effects) > 1 else figure.effects, 1)
    effects = tuple(
        Effect(number, name, level, elements, 3 - who) for number, (name, level, elements) in borne
    )
    creature, side = figure.repertoire.creature, figure.repertoire.side
    return Combatant(who, str(who), creature, side, _UNHARMED, _UNHARMED, effects=effects)


def _rounds(duration: a.Duration) -> float:
    if duration.until:
        return 1
    return min(duration.rounds or _ROUNDS, _ROUNDS_IF_SAVED_AGAINST if duration.save else _ROUNDS)


def _is_breath(option: Option) -> bool:
    return bool(option.play.action.recharge and option.play.sweeps and option.damage)
