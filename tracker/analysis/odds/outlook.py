"""What an action is likely to do, step by step.

A hit may knock the target prone or use up a sneak attack, and so change the next swing. Each way that
things may stand is therefore followed as a `_World`, whose effects are put on by the rules themselves.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tracker.analysis.odds.d20_chances import D20Chances, prospect
from tracker.analysis.odds.damage_chances import Hurt, hurt
from tracker.analysis.odds.distributions import WITHIN_A_KEY, Chances, Unknowable, gathered, mapped, summed
from tracker.dice import RandomDice
from tracker.model import action as a
from tracker.model.commands import Mods
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.rules.actions.attacks import attack_qualities, hit_damage, use_traits
from tracker.rules.actions.interpreter import ActionRun, SwingTargets, with_own_way
from tracker.rules.context import Context
from tracker.rules.d20.rolling import use_up
from tracker.rules.d20.setup import D20Test, attack_test, save_test
from tracker.rules.damage.arithmetic import share_after_save, takes_averages
from tracker.rules.damage.dealing import unsourced
from tracker.rules.effects.active import modifiers_of, of_kind
from tracker.rules.effects.lifecycle import begin_concentration

_MOST_TESTS = 60  # that one outlook sets up, over all its worlds and targets
_NO_DICE = RandomDice(0)  # the steps that are really carried out roll nothing


class Outlook(Struct):
    """None is a figure that cannot be given exactly."""

    attacks: list[D20Chances] = []
    saves: list[D20Chances] = []  # the action's own, not those that follow a hit
    harmful: bool = False  # it rolls damage, even if the target is immune to all of it
    damage: float | None = 0.0  # the mean over all targets, with every swing made even if a target falls
    drops: float | None = None  # how many targets go down, on average; for one, the chance that it does


class Budget(Struct):
    tests: int = _MOST_TESTS
    work: int = 4 * WITHIN_A_KEY


class _World(NamedTuple):
    state: State
    traits_used: tuple[tuple[int, str], ...]
    taken: Chances  # the damage so far, up to what drops the target; they add up to this world's chance

    @property
    def chance(self) -> float:
        return sum(self.taken.values())


class Reckoning:
    """Nobody falls in it: hit points stay as they are, and the damage is counted beside them."""

    def __init__(
        self,
        rules: RuleSet,
        state: State,
        actors: list[Combatant],
        targets: Sequence[int],
        outlook: Outlook,
        budget: Budget,
        drops: bool,
    ) -> None:
        involved = (*targets, *(who for each in actors for who in (each.id, each.owner) if who))
        state = replace(state, creatures={who: state.creatures[who] for who in involved}, places=())
        self.rules, self.outlook, self.budget, self.targets = rules, outlook, budget, targets
        self.fight = Context(rules, state, _NO_DICE, ())
        self.start = self.worlds = [_World(state, (), {0: 1.0})]
        self.damage = 0.0
        self.changed: set[int] = set()  # whose hit points may no longer be what they were
        self.shaken = False  # a spell that bears on somebody here may have been lost
        target = state.creatures[targets[0]]
        # It takes this much to drop the target. Zero when that is not asked, or not known.
        self.enough = 0
        if drops and len(set(targets)) == 1 and not (target.is_down or of_kind(rules, target, "fortitude")):
            self.enough = target.hp + target.temp_hp

    def drop_chance(self) -> float | None:
        if not self.enough:
            return None
        if all(set(world.taken) == {self.enough} for world in self.worlds):
            return 1.0
        return sum(world.taken.get(self.enough, 0.0) for world in self.worlds)

    def take(self, actor: int, action: a.Action, aim: SwingTargets, mods: Mods, slot: int | None) -> None:
        if action.concentration:
            self.worlds = self._concentrating(self.worlds, actor, action)
        doing = ActionRun(self.fight, actor, action, aim, mods, slot)
        options = with_own_way(self.fight[actor], action, mods.options)
        self.worlds = self._run(self.worlds, doing, action.steps_for(*options))

    def _run(self, worlds: list[_World], doing: ActionRun, steps: Sequence[a.Step]) -> list[_World]:
        for step in steps:
            if isinstance(step, a.Attack):
                for _ in range(doing.swing_count(step.times)):
                    if target := doing.aim.swing(self.fight):
                        worlds = self._attack(worlds, doing, step, target)
            elif isinstance(step, a.Save):
                for who in doing.affected(step):
                    qualities = doing.action.qualities
                    worlds = self.save(worlds, doing.actor, step, who, doing.mods, qualities, doing)
            elif isinstance(step, a.Damage):
                for _ in range(step.times):
                    for who in doing.darted(step):
                        worlds = self._damage(worlds, doing, step, who)
            elif isinstance(step, a.Use):
                for _, part, own_steps in doing.parts(step):
                    if part.action.concentration:
                        worlds = self._concentrating(worlds, doing.actor, part.action)
                    worlds = self._run(worlds, part, own_steps)
            elif isinstance(step, a.AddEffect | a.RemoveEffect):
                worlds = [self._after(world, partial(_carry_out, doing, step)) for world in worlds]
            elif isinstance(step, a.Heal | a.TempHp):
                self._unsettle(doing.everyone(step.to))
            elif isinstance(step, a.Drain):
                self.changed.add(doing.actor)
                if self.fight[self.targets[0]].temp_hp:
                    self.enough = 0
        return worlds

    def _attack(self, worlds: list[_World], doing: ActionRun, step: a.Attack, who: int) -> list[_World]:
        rules, mods, hits, misses, prospects = self.rules, doing.mods, [], [], []
        self._look_at(doing.actor, who, attached=doing.attached)
        for world in worlds:
            attacker, target = world.state.creatures[doing.actor], world.state.creatures[who]
            test = attack_test(rules, attacker, target, doing.action.name, step, mods)
            odds = self._counted(prospect(test))
            prospects.append((world.chance, odds))
            world = self._tested(world, test)
            if odds.success < 1:
                misses.append(self._hurt(self._paid(world, doing, False)[0], [(1 - odds.success, Hurt())]))
            if odds.success:
                world, paying = self._paid(world, doing, True)
                parts = [
                    part
                    for _, part in hit_damage(
                        rules, attacker, step, paying, test.edge > 0, doing.slot, target
                    )
                ]
                of_hit = partial(hurt, rules, target, parts, attack_qualities(rules, attacker, doing.action))
                ways = [
                    (chance, partial(of_hit, critical=critical, averaged=takes_averages(rules, attacker)))
                    for chance, critical in ((odds.success - odds.critical, False), (odds.critical, True))
                    if chance > 1e-12
                ]
                hits.append((world, ways))
        if not doing.attached:
            self.outlook.attacks.append(_overall(prospects))
        hit = [self._hurt(world, [(chance, way()) for chance, way in ways]) for world, ways in hits]
        if step.damage:
            self._wounded(who)
        return self._merged(
            self._follow(hit, doing, step.hit, who) + self._follow(misses, doing, step.miss, who)
        )

    def save(
        self,
        worlds: list[_World],
        actor: int | None,
        step: a.Save,
        who: int,
        mods: Mods,
        qualities: Sequence[str],
        doing: ActionRun | None = None,
    ) -> list[_World]:
        rules, attached = self.rules, bool(doing and doing.attached)
        self._look_at(who, attached=attached)
        averaged = bool(doing and takes_averages(rules, self.fight[doing.actor]))
        parts = [part for _, part in unsourced(step.damage)]
        magical = "magical" in qualities
        tests = [
            save_test(
                rules, each.state.creatures[who], step.save, step.dc, mods, magical=magical, against=actor
            )
            for each in worlds
        ]
        prospects = [
            (each.chance, self._counted(prospect(test))) for each, test in zip(worlds, tests, strict=True)
        ]
        if not attached:
            self.outlook.saves.append(_overall(prospects))
        sides: dict[bool, list[_World]] = {True: [], False: []}
        for world, test, (_, odds) in zip(worlds, tests, prospects, strict=True):
            world = self._tested(world, test)
            target = world.state.creatures[who]
            for saved, chance in ((True, odds.success), (False, 1 - odds.success)):
                if chance:
                    share = share_after_save(rules, target, step.save, step.half, saved)
                    dealt = hurt(rules, target, parts, qualities, share=share, averaged=averaged)
                    sides[saved].append(self._hurt(world, [(chance, dealt)]))
        if parts:
            self._wounded(who)
        if doing is None:
            self.worlds = sides[True] + sides[False]
            return self.worlds
        saved_worlds = self._follow(sides[True], doing, step.success, who)
        return self._merged(saved_worlds + self._follow(sides[False], doing, step.failure, who))

    def _damage(self, worlds: list[_World], doing: ActionRun, step: a.Damage, who: int) -> list[_World]:
        if step.to == "self":
            self._unsettle([who])
            return worlds
        self._look_at(who, attached=doing.attached)
        self._counted(D20Chances(1.0))
        parts = [part for _, part in unsourced(step.damage)]
        dealt = partial(
            hurt,
            parts=parts,
            qualities=doing.action.qualities,
            critical=doing.mods.critical,
            averaged=takes_averages(self.rules, self.fight[doing.actor]),
        )
        worlds = [self._hurt(each, [(1.0, dealt(self.rules, each.state.creatures[who]))]) for each in worlds]
        self._wounded(who)
        return worlds

    def _follow(
        self, worlds: list[_World], doing: ActionRun, steps: Sequence[a.Step], who: int
    ) -> list[_World]:
        return self._run(worlds, doing.following(who), steps) if steps and worlds else worlds

    # Worlds

    def _hurt(self, world: _World, ways: list[tuple[float, Hurt]]) -> _World:
        """The part of a world in which one of these happens, each with its chance."""
        weight = world.chance
        self.damage += weight * sum(chance * each.mean for chance, each in ways)
        if self.enough:
            with suppress(Unknowable):
                blow = gathered(
                    (amount, chance * its_chance)
                    for chance, each in ways
                    for amount, its_chance in self._added(each.by_type).items()
                )
                return _World(world.state, world.traits_used, self._added((world.taken, blow)))
            self.enough = 0
        return _World(world.state, world.traits_used, {0: weight * sum(chance for chance, _ in ways)})

    def _added(self, amounts: Iterable[Chances]) -> Chances:
        total: Chances = {0: 1.0}
        for each in amounts:
            self.budget.work -= len(total) * len(each)
            if self.budget.work < 0:
                raise Unknowable("The damage has too many results.")
            total = mapped(summed(total, each), partial(min, self.enough))
        return total

    def _after(self, world: _World, change: Callable[[Context], object]) -> _World:
        fight = Context(self.rules, world.state, _NO_DICE, ())
        fight.traits_used = world.traits_used
        change(fight)
        if any(fight[who].hp != each.hp for who, each in world.state.creatures.items()):
            raise Unknowable("An effect takes hit points.")
        return _World(fight.state, fight.traits_used, world.taken)

    def _tested(self, world: _World, test: D20Test) -> _World:
        """Without the effects that were good for one test."""
        if (
            test.fails_by
            or test.ruling is not None
            or not any(each.effects for each in world.state.creatures.values())
        ):
            return world
        bonuses = [cause for cause, _ in test.dice]
        return self._after(world, lambda fight: use_up(fight, test, bonuses))

    def _paid(self, world: _World, doing: ActionRun, hit: bool) -> tuple[_World, Mods]:
        if not doing.mods.options:
            return world, doing.mods
        paying: list[Mods] = []
        world = self._after(
            world,
            lambda fight: paying.append(use_traits(fight, fight[doing.actor], doing.mods, doing.slot, hit)),
        )
        return world, paying[0]

    def _concentrating(self, worlds: list[_World], actor: int, action: a.Action) -> list[_World]:
        return [
            self._after(each, lambda fight: begin_concentration(fight, actor, action.name)) for each in worlds
        ]

    @staticmethod
    def _merged(worlds: list[_World]) -> list[_World]:
        merged: list[_World] = []
        for world in worlds:
            for index, other in enumerate(merged):
                if other.traits_used == world.traits_used and other.state.creatures == world.state.creatures:
                    both = gathered((*other.taken.items(), *world.taken.items()))
                    merged[index] = _World(other.state, other.traits_used, both)
                    break
            else:
                merged.append(world)
        return merged

    # Knowing when to say nothing

    def _counted(self, odds: D20Chances) -> D20Chances:
        self.budget.tests -= 1
        if self.budget.tests < 0:
            raise Unknowable("The action has too many parts.")
        return odds

    def _unsettle(self, creatures: Sequence[int]) -> None:
        self.changed.update(creatures)
        if self.targets[0] in creatures:
            self.enough = 0

    def _wounded(self, who: int) -> None:
        self.changed.add(who)
        self.outlook.harmful = True
        if self.fight[who].concentrating:
            effects = (effect for each in self.fight.state.creatures.values() for effect in each.effects)
            self.shaken |= any(each.concentration and each.source == who for each in effects)

    def _look_at(self, *creatures: int, attached: bool) -> None:
        if self.shaken and not attached:
            raise Unknowable("It depends on a concentration save.")
        for who in self.changed.intersection(creatures):
            bloodied = [
                each for _, each in modifiers_of(self.rules, self.fight[who]) if each.when == "bloodied"
            ]
            # What a target gains on its own attacks is of no account here.
            if any(
                who not in self.targets or not (each.on == ("attack",) or each.kind == "damage")
                for each in bloodied
            ):
                raise Unknowable("It depends on whether a creature is bloodied by then.")


def _carry_out(doing: ActionRun, step: a.Step, fight: Context) -> None:
    ActionRun(fight, doing.actor, doing.action, doing.aim, doing.mods, None, doing.whole, doing.attached).run(
        "", (step,)
    )


def _overall(prospects: list[tuple[float, D20Chances]]) -> D20Chances:
    """One test, over the worlds in which it may be made."""
    if len({each for _, each in prospects}) == 1:
        return prospects[0][1]
    return D20Chances(
        sum(chance * each.success for chance, each in prospects),
        sum(chance * each.critical for chance, each in prospects),
    )
