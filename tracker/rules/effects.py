"""Conditions and effects beginning and ending, and the concentration that some hang on."""

from collections.abc import Callable

from msgspec.structs import replace

from tracker.model import events as e
from tracker.model.action import Duration, Edge
from tracker.model.state import Combatant, Effect, Expiry, State
from tracker.rules.bearing import is_immune_to, of_kind
from tracker.rules.resolution import Resolution


def next_turn_of(state: State, who: int, edge: Edge) -> Expiry:
    """An edge of the creature's next turn that has not begun yet."""
    begun = who == state.turn or who in state.delayed
    return Expiry(who, edge, state.round + 1 if begun else 0)


def timed(state: State, effect: Effect, duration: Duration, whose: int) -> Effect:
    """The effect with a duration that starts now. `whose` is the creature that `until` means."""
    expiries = []
    if duration.rounds:
        expiries.append(Expiry(state.turn, "start", max(state.round, 1) + duration.rounds))
    if duration.until:
        expiries.append(next_turn_of(state, whose, duration.until))
    return replace(effect, expiries=tuple(expiries), save=duration.save, dc=duration.dc)


def add_effect(fight: Resolution, who: int, effect: Effect) -> None:
    """Give the effect an id and put it on. A `level` of 0 adds one to a condition that has levels."""
    rules, bearer = fight.rules, fight[who]
    if bearer.status == "dead":
        return
    if not effect.downed and is_immune_to(rules, bearer, effect.name):
        fight.emit(e.EffectResisted(who, effect.name))
        return
    condition = rules.conditions.get(effect.name)
    if condition and not (effect.expiries or effect.save):
        if condition.until_next_turn:
            effect = replace(effect, expiries=(next_turn_of(fight.state, who, "start"),))
        elif effect.name == rules.surprise:
            effect = replace(effect, expiries=(next_turn_of(fight.state, who, "end"),))
    leveled = bool(condition and condition.levels)
    old = next((each for each in bearer.effects if _is_renewed(each, effect, leveled)), None)
    if condition and leveled:
        effect = replace(effect, level=min(effect.level or (old.level if old else 0) + 1, condition.levels))
    if condition and condition.replaces:
        end_effects(fight, who, lambda each: each.name in condition.replaces, effect.name)
    fight.emit(e.EffectAdded(who, replace(effect, id=old.id if old else fight.state.effects_made + 1)))
    if condition:
        for name in condition.leaves:
            if all(each.name != name for each in fight[who].effects):
                add_effect(fight, who, Effect(0, name))
    _follow_change(fight, bearer)


def _is_renewed(old: Effect, new: Effect, leveled: bool) -> bool:
    """Otherwise both stay, each with its own duration, so that a short one never cuts a long one short."""
    if old.name != new.name or leveled:
        return old.name == new.name
    if not (old.expiries or old.save or old.concentration):
        return replace(old, id=0, source=new.source, note=new.note, magical=new.magical) == replace(new, id=0)
    same_clocks = [(each.place, each.edge) for each in old.expiries] == [
        (each.place, each.edge) for each in new.expiries
    ]
    return (
        same_clocks
        and all(first.round <= second.round for first, second in zip(old.expiries, new.expiries, strict=True))
        and replace(old, id=0, expiries=new.expiries) == replace(new, id=0)
    )


def end_effects(fight: Resolution, who: int, which: Callable[[Effect], bool], cause: str) -> None:
    before = fight[who]
    for effect in before.effects:
        if which(effect):
            fight.emit(e.EffectEnded(who, effect.id, effect.name, cause))
    if fight[who] is not before:
        _follow_change(fight, before)


def _follow_change(fight: Resolution, before: Combatant) -> None:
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
    elif now.concentrating and (stopped := of_kind(rules, now, "incapacitated")):
        end_concentration(fight, now.id, stopped[0][0])


def die(fight: Resolution, who: int, cause: str = "", by: int | None = None) -> None:
    """Here and not with the rules for dying, because an effect can kill, and death ends effects."""
    fight.emit(e.StatusChanged(who, "dead", cause, by))
    dead = fight[who]
    if dead.concentrating:
        end_concentration(fight, who, "dead")
    if dead.effects:
        end_effects(fight, who, lambda _: True, "dead")


def expire(fight: Resolution, place: int | None, *edges: Edge) -> None:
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
                for source in {each.source for each in due if each.concentration}:
                    _release_if_idle(fight, source)


def _release_if_idle(fight: Resolution, source: int | None) -> None:
    """A spell whose every effect has run its time no longer needs concentration."""
    effects = (effect for each in fight.state.fighters() for effect in each.effects)
    if source and not any(each.concentration and each.source == source for each in effects):
        end_concentration(fight, source, "expired")


def begin_concentration(fight: Resolution, who: int, name: str) -> None:
    end_concentration(fight, who, f"began {name}")
    fight.emit(e.ConcentrationBegan(who, name))


def end_concentration(fight: Resolution, who: int, cause: str = "") -> None:
    name = fight[who].concentrating
    if name is None:
        return
    fight.emit(e.ConcentrationEnded(who, name, cause))
    for bearer in fight.state.creatures.values():
        if bearer.effects and not bearer.left:
            end_effects(
                fight, bearer.id, lambda each: each.concentration and each.source == who, "concentration"
            )
