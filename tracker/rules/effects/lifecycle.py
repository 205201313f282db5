"""Conditions and effects beginning and ending, and the concentration that some hang on."""

from collections.abc import Callable

from msgspec.structs import replace

from tracker.model import events as e
from tracker.model.action import Duration, Edge
from tracker.model.state import Combatant, Effect, Expiry, State
from tracker.rules.context import Context
from tracker.rules.effects.active import is_immune_to, of_kind


def next_turn_of(state: State, who: int, edge: Edge) -> Expiry:
    """An edge of the creature's next turn that has not begun yet."""
    begun = who == state.turn or who in state.delayed
    return Expiry(who, edge, state.round + 1 if begun else 0)


def rounds_until(state: State, expiry: Expiry) -> int:
    """A round that has begun counts as a whole one."""
    to_come = expiry.place in state.waiting and expiry.place not in state.delayed
    return max(expiry.round - max(state.round, 1) + to_come, 1)


def timed(state: State, effect: Effect, duration: Duration, whose: int) -> Effect:
    """The effect with a duration that starts now. `whose` is the creature that `until` means."""
    expiries = []
    if duration.rounds:
        expiries.append(Expiry(state.turn, "start", max(state.round, 1) + duration.rounds))
    if duration.until:
        expiries.append(next_turn_of(state, whose, duration.until))
    return replace(effect, expiries=tuple(expiries), save=duration.save, dc=duration.dc)


def add_effect(fight: Context, who: int, effect: Effect) -> None:
    """Give the effect an id and put it on. A `level` of 0 adds one to a condition that has levels."""
    rules, bearer = fight.rules, fight[who]
    if bearer.status == "dead":
        return
    if not effect.downed and is_immune_to(rules, bearer, effect.name):
        fight.emit(e.EffectResisted(who, effect.name))
        return
    condition = rules.conditions.get(effect.name)
    if effect.source and not condition and (fight[effect.source].hidden or fight[effect.source].alias):
        effect = replace(effect, secret=True)
    if condition and not (effect.expiries or effect.save):
        if condition.until_next_turn:
            effect = replace(effect, expiries=(next_turn_of(fight.state, who, "start"),))
        elif effect.name == rules.surprise:
            effect = replace(effect, expiries=(next_turn_of(fight.state, who, "end"),))
    leveled = bool(condition and condition.levels)
    held = bool(condition and condition.held)
    old = next((each for each in bearer.effects if _is_renewed(each, effect, leveled, held)), None)
    if condition and leveled:
        effect = _at_its_level(old, effect, condition.levels)
    if condition and condition.replaces:
        end_effects(fight, who, lambda each: each.name in condition.replaces, effect.name)
    fight.emit(e.EffectAdded(who, replace(effect, id=old.id if old else fight.state.effects_made + 1)))
    if condition:
        for name in condition.leaves:
            if all(each.name != name for each in fight[who].effects):
                add_effect(fight, who, Effect(0, name))
    _follow_change(fight, bearer)


def _passes(effect: Effect) -> bool:
    return bool(effect.expiries or effect.save or effect.concentration)


def _at_its_level(old: Effect | None, new: Effect, most: int) -> Effect:
    """Levels that are gained for a while leave the lasting ones when they go."""
    if old is None:
        return replace(new, level=min(new.level or 1, most))
    level, lasting = min(new.level or old.level + 1, most), old.falls_to if _passes(old) else old.level
    if _passes(new):
        return replace(new, level=level, falls_to=lasting)
    if _passes(old) and not new.level:
        return replace(old, level=level, falls_to=lasting + 1)
    return replace(new, level=level)


def _is_renewed(old: Effect, new: Effect, leveled: bool, held: bool) -> bool:
    """Otherwise both stay, each with its own duration, so that a short one never cuts a long one short."""
    if old.name != new.name or leveled:
        return old.name == new.name
    if not _passes(old):
        same_source = old.source == new.source or not (held or old.during)
        alike = (old.modifiers, old.downed, old.during) == (new.modifiers, new.downed, new.during)
        return same_source and alike and not _passes(new)
    same_clocks = [(each.place, each.edge) for each in old.expiries] == [
        (each.place, each.edge) for each in new.expiries
    ]
    return (
        same_clocks
        and all(first.round <= second.round for first, second in zip(old.expiries, new.expiries, strict=True))
        and replace(old, id=0, expiries=new.expiries) == replace(new, id=0)
    )


def end_effects(fight: Context, who: int, which: Callable[[Effect], bool], cause: str) -> None:
    """`cause` is empty when the GM clears them."""
    before = fight[who]
    ending = [effect for effect in before.effects if which(effect)]
    if not ending:
        return
    names = {(each.name, each.source) for each in ending}
    for effect in before.effects:
        if effect in ending or (effect.during, effect.source) in names:
            fight.emit(e.EffectEnded(who, effect.id, effect.name, cause))
            if effect.falls_to and cause not in ("", "dead"):
                fight.emit(e.EffectAdded(who, Effect(effect.id, effect.name, effect.falls_to)))
    _follow_change(fight, before)
    if cause in ("expired", "saved"):
        for source in {each.source for each in ending if each.concentration and each.magical}:
            _release_if_idle(fight, source)


def _follow_change(fight: Context, before: Combatant) -> None:
    """What gaining or losing an effect sets off."""
    rules, now = fight.rules, fight[before.id]
    if now.status == "dead":
        return
    was_halved, halved = of_kind(rules, before, "half_max_hp"), of_kind(rules, now, "half_max_hp")
    if bool(halved) != bool(was_halved):
        most = (
            max(now.max_hp // 2, 1) if halved else now.max_hp + now.creature.hp - max(now.creature.hp // 2, 1)
        )
        fight.emit(
            e.MaxHpChanged(now.id, most - now.max_hp, min(now.hp, most), most, (halved or was_halved)[0][0])
        )
    if fatal := of_kind(rules, now, "death"):
        die(fight, now.id, fatal[0][0])
    elif stopped := of_kind(rules, now, "incapacitated"):
        let_go(fight, now.id, stopped[0][0])


def let_go(fight: Context, who: int, cause: str) -> None:
    """A creature that is incapacitated or gone keeps neither its concentration nor its grip on others."""
    end_concentration(fight, who, cause)
    conditions = fight.rules.conditions

    def is_held(effect: Effect) -> bool:
        return effect.source == who and effect.name in conditions and conditions[effect.name].held

    for bearer in fight.state.creatures.values() if fight.state.effects_made else ():
        if bearer.effects and not bearer.left:
            end_effects(fight, bearer.id, is_held, "let go")


def die(fight: Context, who: int, cause: str = "", by: int | None = None) -> None:
    """Here and not with the rules for dying, because an effect can kill, and death ends effects."""
    fight.emit(e.StatusChanged(who, "dead", cause, by))
    let_go(fight, who, "dead")
    if fight[who].effects:
        end_effects(fight, who, lambda _: True, "dead")


def expire(fight: Context, place: int | None, *edges: Edge) -> None:
    """End the effects that were waiting for this point in the order."""
    now = fight.state.round
    for bearer in fight.state.creatures.values():
        if bearer.effects and not bearer.left:
            due = []
            for effect in bearer.effects:
                for expiry in effect.expiries:
                    if expiry.place == place and expiry.edge in edges and expiry.round <= now:
                        due.append(effect)
            if due:
                end_effects(fight, bearer.id, due.__contains__, "expired")


def _release_if_idle(fight: Context, source: int | None) -> None:
    """A spell whose every effect has run its time or been thrown off no longer needs concentration."""
    effects = (effect for each in fight.state.fighters() for effect in each.effects)
    if source and not any(each.concentration and each.source == source for each in effects):
        end_concentration(fight, source, "expired")


def begin_concentration(fight: Context, who: int, name: str) -> None:
    end_concentration(fight, who, f"began {name}")
    fight.emit(e.ConcentrationBegan(who, name))


def end_concentration(fight: Context, who: int, cause: str = "") -> None:
    name = fight[who].concentrating
    if name is None:
        return
    fight.emit(e.ConcentrationEnded(who, name, cause))
    for bearer in fight.state.creatures.values():
        if bearer.effects and not bearer.left:
            end_effects(
                fight, bearer.id, lambda each: each.concentration and each.source == who, "concentration"
            )
