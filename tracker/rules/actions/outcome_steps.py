"""The steps that have no branches and deal no damage: healing, effects, counts and fates."""

from collections.abc import Callable
from typing import Any, Literal

from msgspec.structs import replace

from tracker.dice import Roll, parse
from tracker.errors import Refused
from tracker.model import action as a
from tracker.model import events as e
from tracker.model.commands import Details
from tracker.model.state import HIGHEST, Effect, slot_resource
from tracker.rules.actions.dispelling import dispel, overcomes
from tracker.rules.actions.resources import count, refresh
from tracker.rules.actions.run import ActionRun
from tracker.rules.amendments.reactions import guard_effect, raise_guard
from tracker.rules.d20.stat_bonuses import first_weapon
from tracker.rules.damage import hit_points
from tracker.rules.damage.dealing import improved
from tracker.rules.effects import lifecycle
from tracker.rules.effects.areas import enter
from tracker.rules.effects.binding import bound
from tracker.rules.effects.durations import timed
from tracker.rules.effects.forms import worn_form
from tracker.rules.effects.max_hp import base_max_hp, set_max_hp
from tracker.rules.effects.summons import sustain
from tracker.rules.elements.facts import holds_effect
from tracker.rules.elements.index import Borne, index_of
from tracker.rules.elements.predicate import holds, number
from tracker.rules.elements.queries import bonuses_on, forbidden_by, immunity_to

_CANCELS: dict[str, Literal["action", "attack", "hit", "damage", "spell"]] = {
    "beginning": "action",
    "casting": "spell",
    "aims": "action",
    "targeted": "action",
    "before_attacked": "attack",
    "hit": "hit",
    "before_damage": "damage",
}


def _heal(run: ActionRun, path: str, step: a.Heal) -> None:
    fight, targets = run.fight, run.recipients(step)
    if not targets:
        return
    dice = run.amount(step.dice, targets[0])
    if not run.firing and "healing" in index_of(fight.rules, healer := fight[run.actor]).on:
        patient, occasion = fight[targets[0]], run.occasion(path)
        extras = bonuses_on(fight, "healing", healer, patient, occasion)
        dice = "+".join((dice, *(amount for _, amount in extras))).replace("+-", "-")
        dice = improved(fight, "healing", healer, patient, occasion, [dice])[0]
        lifecycle.use_up(fight, run.actor, [borne for borne, _ in extras])
    roll = Roll("0", (), 0) if fight.chances else fight.roll(dice, path, run.actor, "healing")
    left = roll.total
    for who in targets:
        amount = hit_points.as_received(fight, who, roll)
        if step.up_to:
            amount = min(amount, max(number(step.up_to, run.situation(who)) - fight[who].hp, 0))
        if step.shared:
            amount = min(amount, left, fight[who].max_hp - fight[who].hp)
            left -= amount
        hit_points.heal(fight, who, amount, run.source or run.actor, run.cause)
    if not run.firing and (others := [who for who in targets if who != run.actor]):
        fight.announce("heals", run.actor, others[0], run.occasion(path))


def _temp_hp(run: ActionRun, path: str, step: a.TempHp) -> None:
    fight = run.fight
    if targets := run.recipients(step):
        others = run.targets.named if step.to == "self" and run.attached else targets
        dice = run.amount(step.dice, others[0])
        amount = 0 if fight.chances else fight.roll(dice, path, run.actor, "temporary hit points").total
        for who in targets:
            if step.pool:
                hit_points.set_pool(fight, who, amount, run.cause)
            elif not step.own or fight[who].temp_gift == run.action.name:
                hit_points.give_temp_hp(
                    fight, who, amount, replaces=step.replaces, cause=run.cause, gift=run.action.name
                )


def _drain(run: ActionRun, path: str, step: a.Drain) -> None:
    fight, name = run.fight, run.action.name
    for who in dict.fromkeys(run.targets.named):
        if not run.applies(step, who):
            continue
        if step.restores:
            base, whole = base_max_hp(fight, fight[who]), fight[who].true_form.hp
            if step.dice:
                whole = min(whole, base + rolled_amount(run, path, step.dice, who, name))
            set_max_hp(fight, who, max(base, whole), name)
            continue
        drinker = fight[run.actor].owner or run.actor
        if fight.chances:
            fight.chances.unsettle(who if fight[who].temp_hp or step.dice else drinker)
        # The damage of the blow under way or, for a step that stands after it, the last.
        taken = (
            fight.blow
            or [event for event in fight.events if type(event) is e.DamageTaken and event.who == who][-1:]
        )
        harms = [
            harm for event in taken if event.who == who and event.source == run.source for harm in event.harms
        ]
        amount = sum(harm.amount for harm in harms if step.type in ("", harm.type))
        if step.dice:
            amount = 0 if fight.chances else rolled_amount(run, path, step.dice, who, name)
        if step.hit_points and fight[who].status != "dead":
            hit_points.lose(fight, who, amount, name, run.occasion(path), run.source)
        if amount and step.max_hp and (ward := forbidden_by(fight, fight[who], "draining")):
            fight.emit(e.Noted(f"{ward.cause} keeps {fight[who].label}'s maximum whole.", who))
        elif amount and step.max_hp and fight[who].status != "dead":
            lost = min(amount, base_max_hp(fight, fight[who]) - 1) if step.spares else amount
            hit_points.change_max_hp(fight, who, -lost, name, run.actor)
        if amount and step.heals:
            hit_points.heal(fight, drinker, amount // 2 if step.heals == "half" else amount, drinker, name)


def _has_room(run: ActionRun, who: int, name: str, capacity: int) -> bool:
    fight, holder = run.fight, run.source or run.actor
    held = {other.id for other in fight.state.fighters() if holds_effect(other, holder, name)}
    if len(held | {who}) > capacity:
        fight.emit(
            e.Noted(f"{fight[who].label} is not {name}: {fight[holder].label} can hold no more.", holder)
        )
        return False
    return True


def _add_effect(run: ActionRun, path: str, step: a.AddEffect) -> None:
    """What the trigger of an effect puts on is a later stage of it, with the same source and spell."""
    fight, action, earlier = run.fight, run.action, run.effect
    source = run.source
    name = step.name.lower() if step.name.lower() in fight.rules.conditions else step.name
    upheld = (
        earlier.concentration
        or bool(earlier.inside and source and fight[source].concentrating == earlier.name)
        if earlier
        else action.concentration or run.is_upheld_by(run.actor)
    )
    # Whoever a spell knocks prone stays so when the spell ends.
    outlasts = name in fight.rules.left_behind
    if step.outlasts or (run.firing and run.firing.moment == "effect_ends"):
        upheld = False

    def is_earlier(old: Effect) -> bool:
        return (old.name, old.source) == (name, source) and not old.again

    for who in run.recipients(step):
        if upheld and not (source and fight[source].concentrating):
            return  # the caster has already lost the spell
        giver = fight[source] if source else None
        if step.during and immunity_to(fight, fight[who], step.during, giver, run.occasion(path)):
            continue
        if step.capacity and not _has_room(run, who, name, step.capacity):
            continue
        effect = Effect(
            0,
            name,
            elements=step.elements and bound(step.elements, run.situation(who)),
            source=source,
            concentration=upheld and not outlasts,
            during=step.during,
            magical="magical" in action.qualities,
            note=step.note or _shape_named(run, step),
            slot=run.slot or action.level,
            escape=None if step.escape is None else number(step.escape, run.situation(who)),
            again=step.again,
            form=worn_form(run, who, step.form) if step.form else None,
            escape_with=step.escape_with,
            tags=step.tags,
            steadfast=step.steadfast,
            pooled=bool(step.form and step.form.pooled),
            spell=earlier.spell if earlier else "" if action.level is None else action.name,
            spell_level=earlier.spell_level if earlier else action.own_level or action.level or 0,
        )
        if step.weapon and (weapon := run.mods.weapon or first_weapon(fight[who].creature, step.weapon)):
            effect = replace(effect, weapon=weapon, note=f"on its {weapon}")
        if step.cast_at:
            effect = replace(effect, magical=True, slot=step.cast_at, spell=name)
        whose = (source or run.actor) if step.duration.whose == "source" else who
        lasts = _at_the_dc_faced(run, step.duration)
        if lasts.dice and lasts.rounds and not fight.chances:
            times = rolled_amount(run, f"{path}.{who}.lasts", lasts.dice, who, f"how long it is {name}")
            lasts = replace(lasts, rounds=lasts.rounds * max(times, 1))
        effect = timed(fight, effect, lasts, whose)
        gained = (
            step.level if isinstance(step.level, int) else rolled_amount(run, path, step.level, who, name)
        )
        if step.adds and name not in fight.rules.conditions:
            gained += max((old.level for old in fight[who].effects if old.name == name), default=0)
        lifecycle.add_effect(fight, who, effect, gained=gained, cause=run.cause, action=action)
        if step.sustains:
            sustain(fight, who, effect)
        for other in fight.state.fighters() if step.moves else ():
            if other.effects and other.id not in run.targets.named:
                lifecycle.end_effects(fight, other.id, is_earlier, "moved")


def _at_the_dc_faced(run: ActionRun, duration: a.Duration) -> a.Duration:
    """What raised the DC of the first save raises that of those that repeat it."""
    first = run.outcome
    if duration.dc and first and first.save and first.test and first.save.dc == duration.dc:
        return replace(duration, dc=first.test.target or duration.dc)
    return duration


def _shape_named(run: ActionRun, step: a.AddEffect) -> str:
    """Its bearer keeps its own name, so nothing else says what the command has turned it into."""
    return f"as {run.mods.form.name}" if step.form and not step.form.name and run.mods.form else ""


def rolled_amount(run: ActionRun, path: str, amount: str, who: int, name: str) -> int:
    dice = parse(run.amount(amount, who))
    return run.fight.roll(dice.text, path, run.actor, "roll", name).total if dice.pools else dice.flat


def _boost(run: ActionRun, _: str, step: a.Boost) -> None:
    for who in run.recipients(step):
        run.fight.boost(
            who,
            Effect(0, run.action.name, elements=bound(step.elements, run.situation(who)), source=run.source),
            interrupting=True,
        )


def _dispel(run: ActionRun, path: str, step: a.Dispel) -> None:
    if not (run.firing and run.firing.moment == "casting"):
        dispel(run, path, step)
    elif overcomes(run, path, run.firing.occasion.cast_level, run.action.name):
        _cancel(run, path, a.Cancel(when=step.when))


def _remove_effect(run: ActionRun, _: str, step: a.RemoveEffect) -> None:
    own = run.effect

    def is_meant(effect: Effect) -> bool:
        if step.sources and effect.source:
            kind = run.fight[effect.source].creature.type.lower()
            if not any(word in kind for word in step.sources):
                return False
        if step.mundane and effect.magical:
            return False
        if step.everywhere and effect.source not in (run.actor, run.source):
            return False
        if step.tag:
            return step.tag in effect.tags
        if step.name:
            mine = not step.mine or effect.source in (run.actor, run.source)
            return effect.name.lower() == step.name.lower() and not effect.downed and mine
        if own and HIGHEST in own.tags:
            return effect.id == own.id
        return own is not None and (effect.name, effect.elements) == (own.name, own.elements)

    bearers = run.recipients(step)
    if step.everywhere and bearers:
        bearers = [bearer.id for bearer in run.fight.state.fighters()]
    for who in bearers:
        if step.levels:
            lifecycle.ease(run.fight, who, is_meant, step.levels, run.action.name)
        elif step.one:
            latest = [effect for effect in run.fight[who].effects if is_meant(effect)][-1:]
            lifecycle.end_effects(run.fight, who, latest.__contains__, run.action.name)
        else:
            lifecycle.end_effects(run.fight, who, is_meant, run.action.name)


def _end_concentration(run: ActionRun, _: str, step: a.EndConcentration) -> None:
    failed = run.outcome and run.outcome.save
    for who in run.recipients(step):
        lifecycle.end_concentration(run.fight, who, "failed save" if failed else run.action.name)


def _enter(run: ActionRun, _: str, step: a.Enter) -> None:
    for who in run.recipients(step):
        enter(run.fight, who, run.actor, step.area or run.action.name, settled=step.settled)


def _fate(run: ActionRun, path: str, step: a.Fate) -> None:
    fight, firing = run.fight, run.firing
    for who in run.recipients(step):
        by = run.source if run.source != who else firing.other if firing else None
        if step.fate == "gone":
            lifecycle.leave(fight, who)
        elif step.fate == "turned":
            fight.emit(e.DetailsChanged(who, Details(side="ally" if fight[who].side == "foe" else "foe")))
        elif step.fate == "down":
            hit_points.lose(fight, who, fight[who].hp, run.action.name, run.occasion(path), by)
        elif step.fate == "dead" and (ward := _ward_against_slaying(run, who)):
            fight.emit(e.Noted(f"{ward.cause} keeps {fight[who].label} alive.", who))
            lifecycle.use_up(fight, who, (ward,))
        elif step.fate != "up" or not run.action.raises or fight[who].status == "dead":
            hit_points.set_fate(
                fight,
                who,
                step.fate,
                number(step.hp, run.situation(who)),
                run.action.name,
                by,
                awake=step.awake,
            )
        else:
            fight.emit(e.Noted(f"{fight[who].label} is not dead.", run.actor))
        if step.remains and fight[who].status == "dead":
            fight.emit(e.EffectAdded(who, Effect(fight.state.effects_made + 1, step.remains, downed=True)))
        if firing and firing.moment in ("drops", "damaged_at_zero") and who == run.actor:
            fight.cancelled = True  # this takes the place of the usual rules for 0 hit points


def _ward_against_slaying(run: ActionRun, who: int) -> Borne | None:
    """No ward helps one whom this very action's damage has felled."""
    ward = forbidden_by(run.fight, run.fight[who], "slaying") if run.source not in (None, who) else None
    return ward if ward and not holds(("other felled",), run.situation(who)) else None


def _recover(run: ActionRun, _: str, step: a.Recover) -> None:
    fight = run.fight
    for who in run.recipients(step):
        if bar := forbidden_by(fight, fight[who], "rest") or forbidden_by(fight, fight[who], "short_rest"):
            fight.emit(e.Noted(f"{fight[who].label} gains nothing of a rest: {bar.cause}."))
        else:
            refresh(fight, who, ("rest",), "restored")
            fight.announce("rests", who)


def _count(run: ActionRun, path: str, step: a.Count) -> None:
    resource = step.resource
    if resource == "slot":
        slot = run.slot or (run.firing.occasion.slot if run.firing else None)
        if not (slot or run.firing):
            raise Refused("Say which slot, such as: slot 2")
        resource = slot_resource(slot or 0)
    for who in run.recipients(step):
        change = rolled_amount(run, path, step.change, who, resource)
        count(run.fight, who, resource, change, run.cause, strict=step.strict, beyond=step.beyond)


def _cancel(run: ActionRun, _: str, step: a.Cancel) -> None:
    if run.firing and run.firing.moment in _CANCELS and run.applies(step):
        run.fight.cancelled = True
        run.fight.emit(e.Cancelled(run.actor, _CANCELS[run.firing.moment], run.cause, step.refunds))


def _guard(run: ActionRun, _: str, step: a.Guard) -> None:
    if not run.applies(step):
        return
    if step.defence and step.lasts:
        effect = guard_effect(run.action.name, step.defence, step.elements)
        raise_guard(run.fight, run.actor, effect, run.action, run.slot, run.steeds(run.actor))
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
    a.Boost: _boost,
    a.Dispel: _dispel,
    a.Count: _count,
    a.Recover: _recover,
    a.Cancel: _cancel,
    a.Guard: _guard,
    a.Note: _note,
}
