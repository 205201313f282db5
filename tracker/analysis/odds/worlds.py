"""What a command is likely to do, by running the rules' own interpreter over every way that it can go.

A hit may knock the target prone, use up a sneak attack or set off a trigger, and so change the next swing.
Each way that things may stand is a `_World`. For each beat of the command, each world is run once for each
result of each test, and like worlds are merged. Damage is not rolled but counted beside the worlds, so
nobody falls in them, and whatever hangs on its amount is either named as uncounted or leaves no figure.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tracker.analysis.odds.d20_chances import D20Chances, prospect, verdict_chances
from tracker.analysis.odds.damage_chances import Hurt, Part, Unrolled, hurt
from tracker.analysis.odds.distributions import (
    WITHIN_A_KEY,
    Chances,
    Unknowable,
    chances_of,
    gathered,
    mapped,
    summed,
)
from tracker.dice import Expression, Roll
from tracker.model import action as a
from tracker.model.element import FORESTALLING, Moment
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.rules.actions.triggers import fire, is_named
from tracker.rules.context import Arguments, Context
from tracker.rules.d20.setup import D20Test, Verdict
from tracker.rules.damage.arithmetic import Defences
from tracker.rules.elements.listening import Firing, listeners, wounded
from tracker.rules.elements.predicate import holds
from tracker.rules.elements.situation import Occasion, Situation, Uncertain

T = TypeVar("T")

_MOST_RUNS = 240  # of beats, for one outlook over all its worlds and targets


class Outlook(Struct):
    """None is a figure that cannot be given exactly."""

    attacks: list[D20Chances] = []
    saves: list[D20Chances] = []  # the action's own, not those that follow a hit
    harmful: bool = False  # it rolls damage, even if the target is immune to all of it
    damage: float | None = 0.0  # the mean over all targets, with every swing made even if a target falls
    drops: float | None = None  # how many targets go down, on average; for one, the chance that it does
    backlash: float = 0.0  # the mean damage to anyone else, such as the attacker
    uncounted: list[str] = []  # triggers that could change these figures, and are left out of them
    checks: list[D20Chances] = []  # that the user makes against a target


class Budget(Struct):
    runs: int = _MOST_RUNS
    work: int = 4 * WITHIN_A_KEY


class _World(NamedTuple):
    state: State
    traits_used: tuple[tuple[int, str], ...]
    taken: Chances  # the damage so far, up to what drops the target; they add up to this world's chance


class _Path(Struct):
    """One run of one beat."""

    script: tuple[int, ...]  # the choices to make before the first of each
    made: list[int] = []
    chance: float = 1.0
    hurts: list[tuple[int, Hurt]] = []
    changed: set[int] = set()
    doubts: set[str] = set()
    tests: list[tuple[D20Test, Occasion]] = []  # the command's own


class Reckoning(Context):
    def __init__(
        self,
        rules: RuleSet,
        state: State,
        targets: Collection[int],
        outlook: Outlook,
        budget: Budget,
        drops: bool,
    ) -> None:
        super().__init__(rules, state, _EveryTotal(self), (), _fire_if_certain)
        self.chances = self
        self.outlook, self.budget, self.targets, self.start = outlook, budget, targets, state
        self.worlds = [_World(state, (), {0: 1.0})]
        self.mean = self.backlash = 0.0
        self.path: _Path | None = None
        self.first: D20Test | None = None  # of the command's own
        self.read_hit_points = False
        self.scripts: list[tuple[int, ...]] = []
        self.changed: set[int] = set()  # whose hit points may no longer be what they were
        self.worst: dict[int, int] = {}  # the most damage that each may have taken
        self.doubts: set[str] = set()  # uncounted triggers that matter only if more is rolled
        target = state.creatures[next(iter(targets))]
        # It takes this much to drop the target. Zero when that is not asked, or not known.
        self.enough = target.hp + target.temp_hp if drops and len(targets) == 1 and not target.is_down else 0

    def drop_chance(self) -> float | None:
        if not self.enough:
            return None
        (target,) = self.targets
        standing = [world for world in self.worlds if not world.state.creatures[target].is_down]
        left = [chance for world in standing for taken, chance in world.taken.items() if taken < self.enough]
        if len(left) == sum(len(world.taken) for world in self.worlds):
            return 0.0
        return 1 - sum(left)

    # Worlds

    def beat(self, work: Callable[[*Arguments], object], *arguments: *Arguments) -> None:
        if self.path:
            work(*arguments)
            return
        after: list[tuple[_World, _Path]] = []
        for world in self.worlds:
            self.scripts = [()]
            while self.scripts:
                self.budget.runs -= 1
                if self.budget.runs < 0:
                    raise Unknowable("The action has too many parts.")
                path = self.path = _Path(self.scripts.pop())
                self.state, self.traits_used, self.events, self.fired = world.state, world.traits_used, [], {}
                work(*arguments)
                self.settle()
                after.append((_World(self.state, self.traits_used, world.taken), path))
        self.path, self.state = None, self.start
        self._record_tests(after)
        self.worlds = _merged(self._with_damage(world, path) for world, path in after)
        worst = [self._worst_after(path) for _, path in after if path.hurts]
        self.worst = {
            who: max(most.get(who, 0) for most in worst) for some in worst for who in some
        } or self.worst
        for _, path in after:
            self.changed |= path.changed
            self.doubts |= path.doubts

    def ask(self, question: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        if self.path:
            return question(*arguments)
        answers = []
        for world in self.worlds:
            self.state = world.state
            answers.append(question(*arguments))
        self.state = self.start
        if answers.count(answers[0]) < len(answers):
            raise Unknowable("What comes next depends on what came before.")
        return answers[0]

    def choose(self, options: Sequence[tuple[T, float]]) -> T:
        """One of these for this run, and each of the others for a later one."""
        path = self._under_way()
        if len(path.made) < len(path.script):
            index = path.script[len(path.made)]
        else:
            index = 0
            self.scripts += [(*path.made, other) for other in range(1, len(options))]
        path.made.append(index)
        path.chance *= options[index][1]
        return options[index][0]

    def _under_way(self) -> _Path:
        assert self.path is not None
        return self.path

    def _record_tests(self, after: list[tuple[_World, _Path]]) -> None:
        """Each of the command's own tests, over all the ways in which it was made."""
        made: dict[int | None, list[tuple[float, D20Test, Occasion]]] = {}
        for world, path in after:
            for test, occasion in path.tests:
                made.setdefault(test.who, []).append(
                    (sum(world.taken.values()) * path.chance, test, occasion)
                )
        for ways in made.values():
            won = [
                (chance, occasion.test)
                for chance, _, occasion in ways
                if occasion.test and occasion.test.success
            ]
            odds = D20Chances(
                sum(chance for chance, _ in won), sum(chance for chance, tested in won if tested.critical)
            )
            usual = prospect(ways[0][1])
            same = abs(usual.success - odds.success) + abs(usual.critical - odds.critical) < 1e-9
            kinds = {"attack": self.outlook.attacks, "check": self.outlook.checks}
            kinds.get(ways[0][1].kind, self.outlook.saves).append(usual if same else odds)

    def _with_damage(self, world: _World, path: _Path) -> _World:
        weight = sum(world.taken.values()) * path.chance
        for who, dealt in path.hurts:
            if who in self.targets:
                self.mean += weight * dealt.mean
            else:
                self.backlash += weight * dealt.mean
        if self.enough:
            with suppress(Unknowable):
                blows = [part for who, dealt in path.hurts if who in self.targets for part in dealt.parts]
                scaled = {taken: chance * path.chance for taken, chance in world.taken.items()}
                return world._replace(taken=self._added(scaled, blows))
            self.enough = 0
        return world._replace(taken={0: weight})

    def _added(self, total: Chances, amounts: Iterable[Chances]) -> Chances:
        for amount in amounts:
            self.budget.work -= len(total) * len(amount)
            if self.budget.work < 0:
                raise Unknowable("The damage has too many results.")
            total = mapped(summed(total, amount), partial(min, self.enough))
        return total

    def _worst_after(self, path: _Path) -> dict[int, int]:
        worst = dict(self.worst)
        for who, dealt in path.hurts:
            worst[who] = worst.get(who, 0) + dealt.most
        return worst

    # In place of the dice

    def verdict(self, test: D20Test, occasion: Occasion) -> Verdict:
        path = self._under_way()
        self._rolls_more()
        if test.again:
            raise Uncertain("A die is rolled anew.")
        if (
            not self.chain
            and (test.kind != "check" or test.against in self.targets)
            and (not path.tests or path.tests[0][1].path == occasion.path)
        ):
            path.tests.append((replace(test), occasion))
            self.first = self.first or path.tests[0][0]
        return self.choose(verdict_chances(test))

    def damage(self, dice: Sequence[Part], averaged: bool) -> Unrolled:
        self._rolls_more()
        return Unrolled(dice, averaged)

    def hurt(
        self, who: int, source: int | None, damage: Mapping[str, int], defences: Defences, occasion: Occasion
    ) -> None:
        assert isinstance(damage, Unrolled)
        path, dealt, target = self._under_way(), hurt(damage, defences), self[who]
        path.hurts.append((who, dealt))
        self.outlook.harmful |= who in self.targets
        if dealt.absorbs and (dealt.most or who in self.changed):
            self.unsettle(who)
        if dealt.most or dealt.absorbs:
            path.changed.add(who)
        if not dealt.most:
            return
        occasion.damage, occasion.types = None, dealt.types
        firings = wounded(self, who, source, occasion)
        if dealt.certain:
            self.pending += firings
        for firing in () if dealt.certain else firings:
            self.doubt(firing)
        if self._worst_after(path)[who] >= target.hp + target.temp_hp:
            self._may_fall(who, source, occasion)

    def _may_fall(self, who: int, source: int | None, occasion: Occasion) -> None:
        if who not in self.targets:
            self._under_way().doubts.add(f"that {self[who].label} may fall")
        moment: Moment = "drops" if self[who].hp else "damaged_at_zero"
        saving = listeners(self, moment, who, source, occasion) if self.enough else ()
        kills = listeners(self, "kills", source, who, occasion) if source else ()
        for firing in (*saving, *listeners(self, "dies", who, source, occasion), *kills):
            if _changes_hit_points(firing):
                self.doubt(firing)

    def unsettle(self, who: int) -> None:
        self._under_way().changed.add(who)
        if who in self.targets:
            self.enough = 0

    def known(self, who: Combatant) -> Combatant:
        if who.id in self.changed or (self.path and who.id in self.path.changed):
            raise Uncertain("It depends on hit points that may have changed by then.")
        self.read_hit_points = True
        return who

    # Saying what is left out

    def doubt(self, firing: Firing) -> None:
        if firing.trigger.quiet:
            return
        other = self[firing.other] if firing.other else None
        with suppress(Uncertain):
            if not holds(
                firing.trigger.when,
                Situation(self, self[firing.bearer], other, firing.occasion, firing.borne.effect),
            ):
                return
        if _changes_hit_points(firing):
            self.leave_out([firing.borne.cause])
        else:
            self._under_way().doubts.add(firing.borne.cause)

    def _rolls_more(self) -> None:
        if not self.chain and (doubts := self.doubts | self._under_way().doubts):
            self.leave_out(sorted(doubts))

    def leave_out(self, causes: Iterable[str]) -> None:
        self.outlook.uncounted += [cause for cause in causes if cause not in self.outlook.uncounted]


class _EveryTotal:
    """For a roll that decides between steps."""

    def __init__(self, reckoning: Reckoning) -> None:
        self._reckoning = reckoning

    def roll(self, expression: Expression, key: str, roller: int | None) -> Roll:
        return Roll(expression.text, (), self._reckoning.choose(list(chances_of(expression).items())))


def _fire_if_certain(fight: Context, firing: Firing) -> None:
    """A trigger is counted whole or not at all. One that is only offered is the GM's choice, and is named."""
    assert isinstance(fight, Reckoning) and fight.path
    waits = firing.trigger.offer and not is_named(fight, firing)
    if waits and firing.trigger.quiet:  # a choice after the roll, as a reaction is
        return
    before = fight.state, fight.chain, list(fight.pending), list(fight.path.hurts)
    try:
        if waits:
            raise Uncertain("It waits for the GM.")
        fire(fight, firing)
    except Uncertain:
        fight.state, fight.chain, fight.pending, fight.path.hurts = before
        fight.doubt(firing)


def _changes_hit_points(firing: Firing) -> bool:
    """Or may. Any other trigger matters only to what is rolled after it."""
    return firing.moment in FORESTALLING or any(
        getattr(step, "damage", ())
        or isinstance(step, a.Heal | a.TempHp | a.Use)
        or (
            isinstance(step, a.Fate)
            and (step.fate == "up") == (firing.moment in ("drops", "damaged_at_zero"))
        )
        for step in a.walk(firing.trigger.steps)
    )


def _merged(worlds: Iterable[_World]) -> list[_World]:
    merged: list[_World] = []
    for world in worlds:
        for index, other in enumerate(merged):
            if other.traits_used == world.traits_used and other.state == world.state:
                merged[index] = other._replace(taken=gathered((*other.taken.items(), *world.taken.items())))
                break
        else:
            merged.append(world)
    return merged
