"""An action or a trigger under way: who acts, and whom each step reaches."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from tracker.model import action as a
from tracker.model import events as e
from tracker.model.commands import NO_MODS, Mods
from tracker.model.state import ABIDING, Effect
from tracker.rules.actions.resources import AGAIN
from tracker.rules.context import Context
from tracker.rules.d20.saves import is_immune
from tracker.rules.d20.stat_bonuses import why_spared
from tracker.rules.elements.audience import COVER
from tracker.rules.elements.listening import Firing
from tracker.rules.elements.predicate import filled, holds
from tracker.rules.elements.queries import forbidden_by
from tracker.rules.elements.situation import Occasion, Situation

SHARES_SPELLS = "shares spells"  # a tag
THROUGH_COVER = "through cover"  # the tag of an action that total cover does not keep out


class SwingTargets(Struct, gc=False):
    """Who the swings of one command go to: the targets in order, and the last of them takes the rest."""

    named: Sequence[int]
    already_down: Sequence[int] = ()
    swings: int = 0
    held: int = 0

    def standing(self, fight: Context) -> list[int]:
        return [who for who in dict.fromkeys(self.named) if self._is_worth_hitting(fight, who)]

    def swing(self, fight: Context) -> int | None:
        """The next target. If it has fallen, another that the GM named; with none left, the swing is held."""
        who = self.named[self.swings if self.swings < len(self.named) else -1]
        self.swings += 1
        target = fight.state.creatures[who]
        if (target.status == "up" and not target.effects) or self._is_worth_hitting(fight, who):
            return who
        others = self.standing(fight)
        self.held += not others
        return others[0] if others else None

    def not_yet_swung_at(self, fight: Context) -> "SwingTargets":
        """The first of those left who has been spared so far, or else nobody."""
        spared = [who for who in self.standing(fight) if who not in self.named[: self.swings]]
        return SwingTargets(spared[:1], self.already_down)

    def _is_worth_hitting(self, fight: Context, who: int) -> bool:
        """Finishing off someone whom this very command has dropped is for the GM to ask for."""
        target = fight.state.creatures[who]
        return not target.is_down or (target.status != "dead" and who in self.already_down)


def is_out_of_reach(fight: Context, actor: int | None, who: int) -> bool:
    """Total cover keeps out all but its own source. The log says so."""
    target = fight.state.creatures[who]
    if who == actor or not (cover := forbidden_by(fight, target, "being_targeted")):
        return False
    effect = cover.effect
    is_own = effect and effect.source == actor and effect.slot is None  # a spell shuts its caster out too
    if effect and is_own and (effect.needs_source or effect.during or effect.elements):
        return False
    fight.emit(e.Noted(f"{target.label} is out of reach: {cover.cause}.", actor))
    return True


class ActionRun(Struct, gc=False):
    fight: Context
    actor: int  # the user of the action, or the bearer of the trigger
    action: a.Action
    targets: SwingTargets
    mods: Mods
    slot: int | None
    whole: bool = True  # false for a part of another action, and for what follows a test
    attached: bool = False  # it follows a test, and belongs to the same blow
    firing: Firing | None = None
    outcome: Occasion | None = None  # of the test that it follows
    stopped: bool = False  # its spell was countered

    @property
    def effect(self) -> Effect | None:
        """The one whose trigger this is."""
        return self.firing.borne.effect if self.firing else None

    @property
    def cause(self) -> str:
        """What the log names beside each result of a trigger."""
        return self.action.name if self.firing else ""

    @property
    def source(self) -> int | None:
        """Who is behind it.

        What an effect does is its source's doing, and one without a source is nobody's.
        """
        effect = self.firing and self.firing.borne.effect
        return effect.source if effect else self.actor

    def is_upheld_by(self, user: int) -> bool:
        """A spell that acts again hangs on its concentration. A new casting that needs none does not."""
        action = self.action
        if self.fight[user].concentrating != action.name:
            return False
        return bool(action.concentration or self.firing or action.level is None or AGAIN in action.tags)

    def following(self, target: int, outcome: Occasion) -> "ActionRun":
        """For what hangs on one target's outcome. The GM's MODs were for the test before it."""
        mods = self.mods
        if mods is not NO_MODS:
            mods = Mods(knock_out=mods.knock_out, points=mods.points, form=mods.form, weapon=mods.weapon)
        targets = SwingTargets((target,), (target,))
        return ActionRun(
            self.fight, self.actor, self.action, targets, mods, self.slot, False, True, self.firing, outcome
        )

    def occasion(self, path: str) -> Occasion:
        """This action, as what it does meets others' elements."""
        return Occasion(
            path,
            self.action,
            None,
            self.mods.distance,
            self.action.qualities,
            (),
            self.slot,
            self.mods.points,
        )

    def situation(self, target: int | None = None) -> Situation:
        """For a step's own `when` and amounts. `other` is its target, or whoever else set the trigger off."""
        fight, firing = self.fight, self.firing
        if target is None:
            target = next(iter(self.targets.named), None)
        if firing and target == self.actor:
            target = firing.other
        if not firing:
            occasion = self.outcome or self.occasion("")
        elif self.outcome:
            occasion = replace(firing.occasion, test=self.outcome.test, critical=self.outcome.critical)
        else:
            occasion = firing.occasion
        creatures, effect = fight.state.creatures, firing.borne.effect if firing else None
        return Situation(
            fight, creatures[self.actor], creatures[target] if target else None, occasion, effect
        )

    def amount(self, text: str, target: int | None = None) -> str:
        return filled(text, self.situation(target)) if "{" in text else text

    def applies(self, step: a.Step, target: int | None = None) -> bool:
        return not step.when or holds(step.when, self.situation(target))

    def swing_count(self, times: int) -> int:
        """A lone attack that is aimed at several creatures is made against each."""
        named = len(self.targets.named) - self.targets.swings
        return named if self.whole and named > times else times

    def recipients(self, step: a.Step) -> list[int]:
        """Whom a step reaches. Of those that the GM named, the log says who is left alone."""
        fight = self.fight
        if getattr(step, "to", "target") == "self":
            user = fight[self.actor].owner or self.actor
            return (
                [user, *(self.steeds(user) if self.action.range == "self" else ())]
                if self.applies(step)
                and (fight[user].status != "dead" or type(step) is a.Fate or self._tends_area(step, user))
                else []
            )
        if self.whole or self.attached:
            reached, named, creatures = [], self.targets.named, fight.state.creatures
            for who in dict.fromkeys(named) if len(named) > 1 else named:
                if (
                    creatures[who].status != "dead"
                    or self._reaches_the_dead(step)
                    or self._tends_area(step, who)
                ):
                    reached.append(who)
        else:
            reached = self.targets.standing(fight)
        if step.when or fight.heard[COVER] or fight.rules.qualities or getattr(step, "victims", None):
            return self._without_the_spared(step, reached)
        return reached

    def _without_the_spared(self, step: a.Step, reached: list[int]) -> list[int]:
        fight = self.fight
        if fight.heard[COVER]:
            reached = [who for who in reached if not self.is_covered(who)]
        if step.when:
            reached = [who for who in reached if self.applies(step, who)]
        if fight.rules.qualities and self.outcome is None:
            reached = [who for who in reached if not self._is_immune(step, who)]
        if (type(step) is a.Save or type(step) is a.AddEffect) and step.victims:
            return [who for who in reached if not self._is_spared(step, step.victims, who)]
        return reached

    def _reaches_the_dead(self, step: a.Step) -> bool:
        """A blow that leaves its victim stable does so even to one that would die at 0 hit points."""
        if type(step) is a.Fate:
            spares = self.attached and step.fate == "stable" and "other felled" in step.when
            return bool(self.firing or step.remains or self.action.raises or spares)
        return self.action.raises and (type(step) in (a.Each, a.Save) or ABIDING in getattr(step, "tags", ()))

    def steeds(self, rider: int) -> list[int]:
        """Those among the named who share a spell that is cast on its caster alone."""
        action = self.action
        if action.range != "self" or self.firing or action.level is None or action.area:
            return []
        return [
            who
            for who in dict.fromkeys(self.targets.named)
            if who != rider
            and any(old.source == rider and SHARES_SPELLS in old.tags for old in self.fight[who].effects)
            and all(
                getattr(step, "to", None) == "self" or type(step) in (a.Note, a.Guard)
                for step in action.steps
            )
        ]

    def _tends_area(self, step: a.Step, who: int) -> bool:
        """An area that has outlived its caster still keeps its counts on the body."""
        return (
            who == self.actor
            and type(step) in (a.AddEffect, a.RemoveEffect)
            and (bool(self.fight[who].standing_areas) or ABIDING in getattr(step, "tags", ()))
        )

    def is_covered(self, who: int) -> bool:
        passes = self.attached or THROUGH_COVER in self.action.tags
        return not passes and is_out_of_reach(self.fight, self.actor, who)

    def _is_immune(self, step: a.Step, who: int) -> bool:
        """To one of the action's qualities, such as fear. Damage meets its own immunities later."""
        if isinstance(step, a.Save | a.Affliction | a.AddEffect | a.Check):
            return is_immune(self.fight, who, self.action.qualities)
        return False

    def _is_spared(self, step: a.Save | a.AddEffect, victims: a.Victims, who: int) -> bool:
        reason = why_spared(self.fight.rules, self.fight[who], victims, "magical" in self.action.qualities)
        if reason and (isinstance(step, a.Save) or not step.during):
            what = "makes no save" if isinstance(step, a.Save) else f"is not {step.name}"
            self.fight.emit(e.Noted(f"{self.fight[who].label} is {reason}, and {what}.", self.actor))
        return bool(reason)
