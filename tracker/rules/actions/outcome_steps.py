"""The steps that have no branches and deal no damage: healing, effects, counts and fates."""

from collections.abc import Callable
from typing import Any, Literal

from tracker.dice import parse
from tracker.model import action as a
from tracker.model import events as e
from tracker.model.state import Effect
from tracker.rules.actions.resources import count
from tracker.rules.actions.run import ActionRun
from tracker.rules.amendments.reactions import guard_effect, raise_guard
from tracker.rules.damage import hit_points
from tracker.rules.damage.dealing import improved
from tracker.rules.effects import lifecycle
from tracker.rules.effects.areas import enter
from tracker.rules.effects.binding import bound
from tracker.rules.effects.forms import worn_form
from tracker.rules.elements.predicate import number
from tracker.rules.elements.queries import bonuses_on, immunity_to

_CANCELS: dict[str, Literal["attack", "hit", "damage"]] = {
    "before_attacked": "attack",
    "hit": "hit",
    "before_damage": "damage",
}


def _heal(run: ActionRun, path: str, step: a.Heal) -> None:
    fight, targets = run.fight, run.recipients(step)
    if not targets:
        return
    dice = run.amount(step.dice, targets[0])
    if not run.firing:
        healer, patient, occasion = fight[run.actor], fight[targets[0]], run.occasion(path)
        extras = bonuses_on(fight, "healing", healer, patient, occasion)
        dice = "+".join((dice, *(amount for _, amount in extras))).replace("+-", "-")
        dice = improved(fight, "healing", healer, patient, occasion, [dice])[0]
        lifecycle.use_up(fight, run.actor, [borne for borne, _ in extras])
    amount = 0 if fight.chances and parse(dice).pools else fight.roll(dice, path, run.actor, "healing").total
    for who in targets:
        hit_points.heal(fight, who, amount, run.source or run.actor, run.cause)


def _temp_hp(run: ActionRun, path: str, step: a.TempHp) -> None:
    fight = run.fight
    if targets := run.recipients(step):
        dice = run.amount(step.dice, targets[0])
        amount = 0 if fight.chances else fight.roll(dice, path, run.actor, "temporary hit points").total
        for who in targets:
            hit_points.give_temp_hp(fight, who, amount, replaces=step.replaces, cause=run.cause)


def _drain(run: ActionRun, _: str, step: a.Drain) -> None:
    fight, name = run.fight, run.action.name
    for who in dict.fromkeys(run.targets.named):
        if not run.applies(step, who):
            continue
        drinker = fight[run.actor].owner or run.actor
        if fight.chances:
            fight.chances.unsettle(who if fight[who].temp_hp else drinker)
        # The damage of the blow under way or, for a step that stands after it, the last.
        taken = (
            fight.blow
            or [event for event in fight.events if type(event) is e.DamageTaken and event.who == who][-1:]
        )
        harms = [
            harm for event in taken if event.who == who and event.source == run.source for harm in event.harms
        ]
        amount = sum(harm.amount for harm in harms if step.type in ("", harm.type))
        if amount and step.max_hp and fight[who].status != "dead":
            hit_points.change_max_hp(fight, who, -amount, name, run.actor)
        if amount and step.heals:
            hit_points.heal(fight, drinker, amount // 2 if step.heals == "half" else amount, drinker, name)


def _add_effect(run: ActionRun, _: str, step: a.AddEffect) -> None:
    """What the trigger of an effect puts on is a later stage of it, with the same source and spell."""
    fight, action, earlier = run.fight, run.action, run.effect
    source = run.source
    name = step.name.lower() if step.name.lower() in fight.rules.conditions else step.name
    # A lasting spell acts again without being cast, and what it does then hangs on it too.
    upheld = (
        earlier.concentration
        if earlier
        else action.concentration or fight[run.actor].concentrating == action.name
    )
    # Whoever a spell knocks prone stays so when the spell ends.
    outlasts = any(name in condition.leaves for condition in fight.rules.conditions.values())
    if run.firing and run.firing.moment == "effect_ends":
        upheld = False
    for who in run.recipients(step):
        if upheld and not (source and fight[source].concentrating):
            return  # the caster has already lost the spell
        if step.during and immunity_to(fight, fight[who], step.during):
            continue
        situation = run.situation(who)
        effect = Effect(
            0,
            name,
            elements=bound(step.elements, situation),
            source=source,
            concentration=upheld and not outlasts,
            during=step.during,
            magical="magical" in action.qualities,
            note=step.note,
            slot=run.slot or action.level,
            escape=None if step.escape is None else number(step.escape, situation),
            again=step.again,
            form=worn_form(run, who, step.form) if step.form else None,
        )
        whose = (source or run.actor) if step.duration.whose == "source" else who
        effect = lifecycle.timed(fight.state, effect, step.duration, whose)
        lifecycle.add_effect(fight, who, effect, gained=number(step.level, situation), cause=run.cause)


def _remove_effect(run: ActionRun, _: str, step: a.RemoveEffect) -> None:
    own = run.effect

    def is_meant(effect: Effect) -> bool:
        if step.name:
            return effect.name.lower() == step.name.lower() and not effect.downed
        return own is not None and (effect.name, effect.elements) == (own.name, own.elements)

    for who in run.recipients(step):
        if step.levels:
            lifecycle.ease(run.fight, who, is_meant, step.levels, run.action.name)
        else:
            lifecycle.end_effects(run.fight, who, is_meant, run.action.name)


def _end_concentration(run: ActionRun, _: str, step: a.EndConcentration) -> None:
    failed = run.outcome and run.outcome.save
    for who in run.recipients(step):
        lifecycle.end_concentration(run.fight, who, "failed save" if failed else run.action.name)


def _enter(run: ActionRun, _: str, step: a.Enter) -> None:
    for who in run.recipients(step):
        enter(run.fight, who, run.actor, step.area or run.action.name)


def _fate(run: ActionRun, _: str, step: a.Fate) -> None:
    fight, firing = run.fight, run.firing
    for who in run.recipients(step):
        by = run.source if run.source != who else firing.other if firing else None
        hit_points.set_fate(fight, who, step.fate, number(step.hp, run.situation(who)), run.action.name, by)
        if firing and firing.moment in ("drops", "damaged_at_zero") and who == run.actor:
            fight.cancelled = True  # this takes the place of the usual rules for 0 hit points


def _count(run: ActionRun, path: str, step: a.Count) -> None:
    for who in run.recipients(step):
        change = parse(run.amount(step.change, who))
        amount = (
            run.fight.roll(change.text, path, run.actor, "roll", step.resource).total
            if change.pools
            else change.flat
        )
        count(run.fight, who, step.resource, amount, run.cause)


def _cancel(run: ActionRun, _: str, step: a.Cancel) -> None:
    if run.firing and run.firing.moment in _CANCELS and run.applies(step):
        run.fight.cancelled = True
        run.fight.emit(e.Cancelled(run.actor, _CANCELS[run.firing.moment], run.cause))


def _guard(run: ActionRun, _: str, step: a.Guard) -> None:
    if not run.applies(step):
        return
    if step.defence and step.lasts:
        raise_guard(run.fight, run.actor, guard_effect(run.action.name, step.defence))
    else:
        run.fight.emit(e.Noted(f"To turn {run.action.name} against a hit, amend that hit.", run.actor))


def _note(run: ActionRun, _: str, step: a.Note) -> None:
    if run.applies(step):
        run.fight.emit(e.Noted(f"{run.cause}: {step.text}" if run.cause else step.text, run.actor))


OUTCOMES: dict[type, Callable[[ActionRun, str, Any], None]] = {
    a.Heal: _heal,
    a.TempHp: _temp_hp,
    a.Drain: _drain,
    a.AddEffect: _add_effect,
    a.RemoveEffect: _remove_effect,
    a.EndConcentration: _end_concentration,
    a.Enter: _enter,
    a.Fate: _fate,
    a.Count: _count,
    a.Cancel: _cancel,
    a.Guard: _guard,
    a.Note: _note,
}
