"""Carrying out the steps of an action."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tracker.errors import Refused
from tracker.model import action as a
from tracker.model import events as e
from tracker.model.base import MAX_EVENTS
from tracker.model.commands import NO_MODS, Mods
from tracker.model.creature import Creature
from tracker.model.state import Combatant, Effect
from tracker.rules.actions.attacks import strike
from tracker.rules.actions.resources import pay, why_short
from tracker.rules.amendments.reactions import guard_effect, raise_guard
from tracker.rules.context import Context
from tracker.rules.d20.saves import force_saves
from tracker.rules.d20.stat_bonuses import why_spared
from tracker.rules.damage import hit_points
from tracker.rules.damage.arithmetic import takes_averages
from tracker.rules.damage.dealing import deal, roll_damage, settle, unsourced
from tracker.rules.effects.active import is_immune_to, why_helpless
from tracker.rules.effects.lifecycle import add_effect, begin_concentration, end_effects, timed


class SwingTargets:
    """Who the swings of one command go to: the targets in order, and the last of them takes the rest."""

    __slots__ = ("already_down", "held", "swings", "targets")

    def __init__(self, targets: Sequence[int], already_down: Sequence[int] = ()) -> None:
        self.targets = targets
        self.already_down = already_down
        self.swings = 0
        self.held = 0

    def standing(self, fight: Context) -> list[int]:
        return [who for who in dict.fromkeys(self.targets) if self._is_worth_hitting(fight, who)]

    def swing(self, fight: Context) -> int | None:
        """The next target. If it has fallen, another that the GM named; with none left, the swing is held."""
        who = self.targets[self.swings if self.swings < len(self.targets) else -1]
        self.swings += 1
        if self._is_worth_hitting(fight, who):
            return who
        others = self.standing(fight)
        self.held += not others
        return others[0] if others else None

    def _is_worth_hitting(self, fight: Context, who: int) -> bool:
        """Finishing off someone whom this very command has dropped is for the GM to ask for."""
        target = fight.state.creatures[who]
        return not target.is_down or (target.status != "dead" and who in self.already_down)


class ActionRun:
    """An action under way. `whole` is false for a part of another action, or for what follows a hit."""

    __slots__ = ("action", "actor", "aim", "attached", "fight", "mods", "slot", "whole")

    def __init__(
        self,
        fight: Context,
        actor: int,
        action: a.Action,
        aim: SwingTargets,
        mods: Mods,
        slot: int | None,
        whole: bool = True,
        attached: bool = False,
    ) -> None:
        self.fight, self.actor, self.action, self.aim = fight, actor, action, aim
        self.mods, self.slot, self.whole, self.attached = mods, slot, whole, attached

    def run(self, path: str, steps: Sequence[a.Step]) -> None:
        """`path` places each step within the command, and so keys its dice."""
        if len(self.fight.events) > MAX_EVENTS:
            raise Refused(f"One command may lead to at most {MAX_EVENTS:,} results. Name fewer creatures.")
        for index, step in enumerate(steps):
            _STEPS[type(step)](self, f"{path}.{index}", step)

    def following(self, target: int) -> "ActionRun":
        """For what hangs on one target's outcome. The GM's MODs were for the test before it."""
        mods = Mods(knock_out=True) if self.mods.knock_out else NO_MODS
        aim = SwingTargets((target,), (target,))
        return ActionRun(self.fight, self.actor, self.action, aim, mods, self.slot, False, True)

    def follow(self, path: str, steps: Sequence[a.Step], target: int) -> None:
        self.following(target).run(f"{path}.{target}", steps)

    def end_blow(self, path: str) -> None:
        if self.fight.blow and not self.attached:
            settle(self.fight, path)

    def swing_count(self, times: int) -> int:
        """A lone attack that is aimed at several creatures is made against each."""
        named = len(self.aim.targets) - self.aim.swings
        return named if self.whole and named > times else times

    def everyone(self, to: a.Recipient = "target") -> list[int]:
        if to == "self":
            return [self.fight[self.actor].owner or self.actor]
        if self.whole or self.attached:
            return [who for who in dict.fromkeys(self.aim.targets) if self.fight[who].status != "dead"]
        return self.aim.standing(self.fight)

    def affected(self, step: a.Save | a.AddEffect) -> list[int]:
        """Everyone, but for those of a size or a type that the step leaves alone."""
        reached = self.everyone(getattr(step, "to", "target"))
        if step.victims is None:
            return reached
        spared = {
            who: why_spared(self.fight.rules, self.fight[who].creature, step.victims) for who in reached
        }
        for who, reason in spared.items():
            if reason and not getattr(step, "during", ""):
                what = "makes no save" if isinstance(step, a.Save) else f"is not {step.name}"
                self.fight.emit(e.Noted(f"{self.fight[who].label} is {reason}, and {what}.", self.actor))
        return [who for who, reason in spared.items() if not reason]

    def darted(self, step: a.Damage) -> list[int]:
        """Whom the next of its darts strikes."""
        if step.times > 1 and step.to == "target":
            return [target] if (target := self.aim.swing(self.fight)) else []
        return self.everyone(step.to)

    def parts(self, step: a.Use) -> "Iterator[tuple[int, ActionRun, Sequence[a.Step]]]":
        """Each use of another action, with its number and its steps, once it is aimed and paid for."""
        fight, actor, aim = self.fight, self.actor, self.aim
        payer = fight[actor].owner or actor
        action = fight[payer].creature.actions_by_name[step.action]
        named = (step.alternative,) if step.alternative else self.mods.options
        steps = action.steps_for(*with_own_way(fight[payer], action, named))
        # A legendary action has paid for the spell that it casts, but a multiattack must pay for a breath.
        costs = [(action.resource, 1)] if action.recharge or (action.uses and action.level is None) else []
        aims_itself = (
            action.area or action.targets > 1 or any(type(each) in (a.Attack, a.Use) for each in steps)
        )
        for use in range(step.times):
            if why_helpless(fight.rules, fight[actor]):
                return
            if costs and why_short(fight[payer], costs):
                fight.emit(e.Noted(f"{action.name} is spent.", actor))
                return
            own_aim = aim
            if aim.targets and not aims_itself and needs_target(fight[payer].creature, steps):
                target = aim.swing(fight)
                if target is None:
                    continue
                own_aim = SwingTargets((target,), (target,))
            pay(fight, payer, costs)
            yield use, ActionRun(fight, actor, action, own_aim, self.mods, None, False, self.attached), steps


def _attack(doing: ActionRun, path: str, step: a.Attack) -> None:
    fight = doing.fight
    for swing in range(doing.swing_count(step.times)):
        target = doing.aim.swing(fight)
        if target is not None:
            here = f"{path}.{swing}"
            hit = strike(fight, here, doing.actor, doing.action, step, target, doing.mods, doing.slot)
            if after := step.hit if hit else step.miss:
                doing.follow(f"{here}.{'hit' if hit else 'miss'}", after, target)
            doing.end_blow(here)


def _save(doing: ActionRun, path: str, step: a.Save) -> None:
    fight, action = doing.fight, doing.action
    saved = force_saves(
        fight,
        path,
        doing.actor,
        step,
        doing.affected(step),
        doing.mods,
        action.qualities,
        cause=action.name,
        averaged=takes_averages(fight.rules, fight[doing.actor]),
    )
    for who, success in saved.items():
        if after := step.success if success else step.failure:
            doing.follow(f"{path}.{'saved' if success else 'failed'}", after, who)
    doing.end_blow(path)


def _damage(doing: ActionRun, path: str, step: a.Damage) -> None:
    fight = doing.fight
    for dart in range(step.times):
        here = f"{path}.{dart}"
        if targets := doing.darted(step):
            averaged = takes_averages(fight.rules, fight[doing.actor])
            amounts = roll_damage(
                fight, here, doing.actor, unsourced(step.damage), doing.mods.critical, averaged
            )
            for who in targets:
                deal(
                    fight, here, who, doing.actor, amounts, doing.action.qualities, spare=doing.mods.knock_out
                )
            doing.end_blow(here)


def _heal(doing: ActionRun, path: str, step: a.Heal) -> None:
    amount = doing.fight.roll(step.dice, path, doing.actor, "healing").total
    for who in doing.everyone(step.to):
        hit_points.heal(doing.fight, who, amount, doing.actor)


def _temp_hp(doing: ActionRun, path: str, step: a.TempHp) -> None:
    amount = doing.fight.roll(step.dice, path, doing.actor, "temporary hit points").total
    for who in doing.everyone(step.to):
        hit_points.give_temp_hp(doing.fight, who, amount)


def _drain(doing: ActionRun, _: str, step: a.Drain) -> None:
    fight, name = doing.fight, doing.action.name
    for who in dict.fromkeys(doing.aim.targets):
        harms = _harms_dealt(fight, doing.actor, who)
        amount = sum(harm.amount for harm in harms if step.type in ("", harm.type))
        if amount and step.max_hp and fight[who].status != "dead":
            hit_points.change_max_hp(fight, who, -amount, name, doing.actor)
        if amount and step.heals:
            (drinker,) = doing.everyone("self")
            hit_points.heal(fight, drinker, amount // 2 if step.heals == "half" else amount, drinker, name)


def _harms_dealt(fight: Context, actor: int, who: int) -> list[e.TypedDamage]:
    """Those of the blow under way or, for a step that stands after it, of the last damage."""
    taken = (
        fight.blow
        or [each for each in fight.events if isinstance(each, e.DamageTaken) and each.who == who][-1:]
    )
    return [harm for each in taken if each.who == who and each.source == actor for harm in each.harms]


def _add_effect(doing: ActionRun, _: str, step: a.AddEffect) -> None:
    fight, action = doing.fight, doing.action
    if action.concentration and fight[doing.actor].concentrating != action.name:
        return  # the caster has already lost the spell
    name = step.name.lower() if step.name.lower() in fight.rules.conditions else step.name
    # A lasting spell acts again without being cast, and what it does then hangs on it too.
    upheld = action.concentration or fight[doing.actor].concentrating == action.name
    # Whoever a spell knocks prone stays so when the spell ends.
    outlasts = any(name in each.leaves for each in fight.rules.conditions.values())
    effect = Effect(
        0,
        name,
        modifiers=step.modifiers,
        source=doing.actor,
        concentration=upheld and not outlasts,
        during=step.during,
        magical="magical" in action.qualities,
        note=step.note,
    )
    for who in doing.affected(step):
        if step.during and is_immune_to(fight.rules, fight[who], step.during):
            continue
        if not action.concentration or fight[doing.actor].concentrating:
            whose = doing.actor if step.duration.whose == "source" else who
            add_effect(fight, who, timed(fight.state, effect, step.duration, whose))


def _remove_effect(doing: ActionRun, _: str, step: a.RemoveEffect) -> None:
    def is_named(effect: Effect) -> bool:
        return effect.name.lower() == step.name.lower() and not effect.downed

    for who in doing.everyone(step.to):
        end_effects(doing.fight, who, is_named, doing.action.name)


def _use(doing: ActionRun, path: str, step: a.Use) -> None:
    for use, part, steps in doing.parts(step):
        if part.action.concentration:
            begin_concentration(doing.fight, doing.actor, part.action.name)
        part.run(f"{path}.{use}", steps)


def _guard(doing: ActionRun, _: str, step: a.Guard) -> None:
    if step.defence and step.lasts:
        raise_guard(doing.fight, doing.actor, guard_effect(doing.action.name, step.defence))
    else:
        doing.fight.emit(e.Noted(f"To turn {doing.action.name} against a hit, amend that hit.", doing.actor))


def _note(doing: ActionRun, _: str, step: a.Note) -> None:
    doing.fight.emit(e.Noted(step.text, doing.actor))


def with_own_way(who: Combatant, action: a.Action, options: tuple[str, ...]) -> tuple[str, ...]:
    """The options that were named, and the alternative that the creature's wounds call for."""
    ways = [each.name for each in action.alternatives]
    if a.BLOODIED in ways and who.is_bloodied and not any(each in ways for each in options):
        return (*options, a.BLOODIED)
    return options


def needs_target(creature: Creature, steps: Sequence[a.Step]) -> bool:
    for step in steps:
        if isinstance(step, a.Use):
            used = creature.actions_by_name.get(step.action)
            if used is None or needs_target(creature, used.steps_for(step.alternative)):
                return True
        elif not isinstance(step, a.Guard | a.Note) and getattr(step, "to", "target") == "target":
            return True
    return False


_STEPS: dict[type, Callable[[ActionRun, str, Any], None]] = {
    a.Attack: _attack,
    a.Save: _save,
    a.Damage: _damage,
    a.Heal: _heal,
    a.TempHp: _temp_hp,
    a.Drain: _drain,
    a.AddEffect: _add_effect,
    a.RemoveEffect: _remove_effect,
    a.Use: _use,
    a.Guard: _guard,
    a.Note: _note,
}
