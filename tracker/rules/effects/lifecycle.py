"""Conditions and effects beginning and ending, and the concentration that some hang on."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from operator import attrgetter

from msgspec.structs import replace

from tracker.model import events as e
from tracker.model.action import Action, TurnEdge
from tracker.model.ruleset import Condition, RuleSet
from tracker.model.state import ABIDING, HIGHEST, Beaten, Combatant, Effect
from tracker.rules.context import Context
from tracker.rules.effects.durations import after_rounds, next_turn_of
from tracker.rules.effects.max_hp import base_max_hp, follow_max_hp, set_max_hp
from tracker.rules.elements.index import Borne, index_of, triggers_of
from tracker.rules.elements.predicate import number
from tracker.rules.elements.queries import asks_who_set_it, forbidden_by, immunity_to
from tracker.rules.elements.situation import NO_OCCASION, Board, Occasion, Situation

_KEEPS_ITS_SPELL = ("dead", "concentration")  # a curse can move on from the dead
_NAME, _WHOSE, _DURING = attrgetter("name"), attrgetter("whose"), attrgetter("during")
_EFFECTS = attrgetter("effects")


def add_effect(
    fight: Context,
    who: int,
    effect: Effect,
    *,
    gained: int = 0,
    cause: str = "",
    action: Action | None = None,
) -> None:
    """Give the effect an id and put it on.

    Its `level` is set outright; without one, it gains `gained`, or one.
    """
    rules, bearer = fight.rules, fight.state.creatures[who]
    if bearer.status == "dead" and effect.during not in bearer.standing_areas and ABIDING not in effect.tags:
        return
    source = fight[effect.source] if effect.source else None
    if effect.name == rules.dying.track:
        effect = replace(effect, downed=True)
    if not effect.downed and (immunity := _immunity(fight, bearer, effect, source, action)):
        fight.emit(e.EffectResisted(who, effect.name))
        use_up(fight, who, (immunity,))
        return
    condition = rules.conditions.get(effect.name)
    if source and not condition and (source.hidden or source.alias):
        effect = replace(effect, secret=True)
    if condition and not (effect.expiries or effect.save):
        if condition.until_next_turn:
            effect = replace(effect, expiries=(next_turn_of(fight.state, who, "start"),))
        elif effect.name == rules.surprise:
            effect = replace(effect, expiries=(next_turn_of(fight.state, who, "end"),))
    leveled = bool(condition.levels if condition else gained or effect.level)
    old = None if HIGHEST in effect.tags else _taken_over(rules, bearer, effect, leveled)
    if leveled:
        effect = _at_its_level(old, effect, gained, condition)
    if condition and condition.replaces:
        end_effects(fight, who, partial(_is_one_of, condition.replaces), effect.name)
    watches = "source" in map(_WHOSE, triggers_of(rules, effect))
    effect = replace(effect, id=old.id if old else fight.state.effects_made + 1, watches=watches)
    fight.emit(e.EffectAdded(who, effect, cause))
    for name in condition.leaves if condition else ():
        if name not in map(_NAME, fight[who].effects):
            add_effect(fight, who, Effect(0, name))
    follow_change(fight, bearer)


def _immunity(
    board: Board, bearer: Combatant, effect: Effect, source: Combatant | None, action: Action | None
) -> Borne | None:
    if effect.name not in bearer.creature.immune and not index_of(board.rules, bearer).immunities:
        return None
    occasion = Occasion(action=action, qualities=("magical",) * effect.magical, slot=effect.slot)
    return immunity_to(board, bearer, effect.name, source, occasion)


def _is_one_of(names: Collection[str], effect: Effect) -> bool:
    return effect.name in names


def _taken_over(rules: RuleSet, bearer: Combatant, new: Effect, leveled: bool) -> Effect | None:
    """The effect whose place the new one takes."""
    for old in bearer.effects:
        if old.name == new.name:
            is_apart = leveled and new.name in rules.conditions and not rules.conditions[new.name].levels_add
            if is_apart and old.source != new.source and old.name in map(_DURING, bearer.effects):
                continue  # what hangs on it knows it by its source
            if _lasts_alike(old, new) if is_apart else leveled or _is_renewed(rules, bearer, old, new):
                return old
    return None


def _passes(effect: Effect) -> bool:
    return bool(effect.expiries or effect.save or effect.concentration)


def _lasts_alike(old: Effect, new: Effect) -> bool:
    """Levels that do not add up are kept apart, each with its own duration, and the highest holds."""
    return all(
        getattr(old, field) == getattr(new, field)
        for field in ("expiries", "save", "concentration", "during")
    )


def _at_its_level(old: Effect | None, new: Effect, gained: int, condition: Condition | None) -> Effect:
    """Levels that are gained for a while leave the lasting ones when they go."""
    if condition is None:
        return replace(new, level=new.level or gained)
    gained = gained or 1
    if old is None:
        return replace(new, level=min(new.level or gained, condition.levels))

    def raised(level: int) -> int:
        return min(level + gained if condition.levels_add else max(level, gained), condition.levels)

    level, lasting = (
        min(new.level, condition.levels) or raised(old.level),
        old.falls_to if _passes(old) else old.level,
    )
    if not condition.levels_add:
        return replace(new, level=level)
    if _passes(new):
        return replace(new, level=level, falls_to=lasting)
    if _passes(old) and not new.level:
        return replace(old, level=level, falls_to=raised(lasting))
    return replace(new, level=level)


def _needs_able_source(rules: RuleSet, effect: Effect) -> bool:
    return effect.needs_source == "able" or (
        effect.name in rules.conditions and rules.conditions[effect.name].held
    )


def _is_renewed(rules: RuleSet, bearer: Combatant, old: Effect, new: Effect) -> bool:
    """Otherwise both stay, each with its own duration, so that a short one never cuts a long one short."""
    if not _passes(old):
        tied = (
            old.during
            or old.needs_source
            or new.needs_source
            or old.watches
            or asks_who_set_it(rules, old)
            or old.name in map(_DURING, bearer.effects)
            or _needs_able_source(rules, old)
        )
        alike = (old.elements, old.downed, old.during) == (new.elements, new.downed, new.during)
        return (old.source == new.source or not tied) and alike and not _passes(new)
    return (
        len(old.expiries) == len(new.expiries)
        and all(
            (first.place, first.edge) == (second.place, second.edge) and first.round <= second.round
            for first, second in zip(old.expiries, new.expiries, strict=True)
        )
        and replace(old, id=0, expiries=new.expiries, watches=False) == replace(new, id=0, watches=False)
    )


def end_effects(fight: Context, who: int, which: Callable[[Effect], bool], cause: str) -> None:
    """`cause` is empty when the GM clears them."""
    before = fight.state.creatures[who]
    if not (before.effects and (ending := list(filter(which, before.effects)))):
        return
    if any(map(_DURING, before.effects)):
        ending = with_those_hanging(ending, before.effects)
    casters: dict[int | None, None] = {}
    for effect in ending:
        if effect.id >= 0:
            fight.emit(e.EffectEnded(who, effect.id, effect.name, cause))
            if effect.falls_to and cause not in ("", "dead"):
                fight.emit(e.EffectAdded(who, Effect(effect.id, effect.name, effect.falls_to)))
            if effect.concentration and effect.magical and cause not in _KEEPS_ITS_SPELL:
                casters[effect.source] = None
    if fight.state.creatures[who] is before:
        return
    for area in index_of(fight.rules, before).areas:
        if area.on(before).effect in ending:
            _empty_areas(fight, who, (area.cause,), cause)
    follow_change(fight, before)
    for source in casters:
        release_if_idle(fight, source)


def with_those_hanging(ending: list[Effect], borne: tuple[Effect, ...]) -> list[Effect]:
    found = ending.copy()
    while ending:
        anchors = {(effect.name, effect.source) for effect in ending if effect.id >= 0}
        ending = [
            effect for effect in borne if (effect.during, effect.source) in anchors and effect not in found
        ]
        found += ending
    return [effect for effect in borne if effect in found]


def _empty_areas(fight: Context, owner: int, names: Collection[str], cause: str) -> None:
    if names:
        _end_everywhere(fight, owner, lambda effect: effect.inside and effect.name in names, cause)


def _end_everywhere(fight: Context, source: int, which: Callable[[Effect], bool], cause: str) -> None:
    """Those of these effects that came from this source."""
    for bearer in filter(_EFFECTS, fight.state.creatures.values()) if fight.state.effects_made else ():
        for effect in bearer.effects:
            if effect.source == source and which(effect) and not bearer.left:
                end_effects(fight, bearer.id, partial(_is_from, source, which), cause)
                break


def _is_from(source: int, which: Callable[[Effect], bool], effect: Effect) -> bool:
    return effect.source == source and which(effect)


def ease(fight: Context, who: int, which: Callable[[Effect], bool], levels: int, cause: str) -> None:
    """Take levels off these effects, and end those that have no more."""
    for effect in fight[who].effects:
        if which(effect) and effect.level > levels:
            before, level = fight[who], effect.level - levels
            fight.emit(e.EffectAdded(who, replace(effect, level=level, falls_to=min(effect.falls_to, level))))
            follow_change(fight, before)
        elif which(effect):
            end_effects(fight, who, effect.__eq__, cause)


def use_up(fight: Context, who: int, used: Iterable[Borne]) -> None:
    """End the effects that were good for one use. A trait that was is switched off."""
    for borne in used:
        if getattr(borne.element, "once", False):
            if borne.effect:
                end_effects(fight, who, borne.effect.__eq__, "used")
            elif borne.cause not in fight[who].switched_off:
                fight.emit(e.Switched(who, borne.cause, on=False))


def follow_change(fight: Context, before: Combatant) -> None:
    """What comes of bearing other elements than before."""
    now = fight.state.creatures[before.id]
    if now.status == "dead":
        return
    index = index_of(fight.rules, now)
    if now.creature is not before.creature:  # an aura goes with the stat block that had it
        auras = {area.cause for area in index_of(fight.rules, before).areas if not area.effect}
        _empty_areas(fight, now.id, auras - {area.cause for area in index.areas}, "let go")
    if index.overhears and now.id not in fight.state.overhearing:
        fight.emit(e.BeganOverhearing(now.id))
    if "max_hp" in index.on or "max_hp" in index_of(fight.rules, before).on:
        follow_max_hp(fight, now, before)
    if "concentration" in index.forbidding:
        if stopped := forbidden_by(fight, now, "anything"):
            let_go(fight, now.id, stopped.cause)
        elif distracted := forbidden_by(fight, now, "concentration"):
            end_concentration(fight, now.id, distracted.cause)
    if fight.rules.dying.track and now.effects:
        _judge_dying(fight, fight[now.id])


def _judge_dying(fight: Context, who: Combatant) -> None:
    """It dies when the rule set's track reaches its limit, which may have come down to meet it."""
    dying = fight.rules.dying
    level = max((effect.level for effect in who.effects if effect.name == dying.track), default=0)
    limit = number(dying.track_limit, Situation(fight, who))
    if level < limit:
        return
    if limit > 1 and (spared := forbidden_by(fight, who, "death_saves")):
        ease(fight, who.id, lambda effect: effect.name == dying.track, level - limit + 1, spared.cause)
    else:
        die(fight, who.id, f"{dying.track} {level}" * bool(level))


def let_go(fight: Context, who: int, cause: str, *, gone: bool = False, but: Collection[str] = ()) -> None:
    """A creature that is incapacitated or gone keeps neither its concentration nor its grip on others.

    The members of the areas `but` stay in them.
    """
    if fight.state.creatures[who].concentrating is not None:
        end_concentration(fight, who, cause)
    _end_everywhere(fight, who, partial(_is_held, fight.rules, gone, but), "let go")


def _is_held(rules: RuleSet, gone: bool, but: Collection[str], effect: Effect) -> bool:
    if effect.inside and effect.name in but:
        return False
    return _needs_able_source(rules, effect) or (gone and effect.needs_source is not None)


def leave(fight: Context, who: int, beaten: Beaten | None = None) -> None:
    let_go(fight, who, "left", gone=True)
    fight.emit(e.CreatureLeft(who, beaten))


def _outlasting_death(rules: RuleSet, who: Combatant) -> tuple[tuple[str, ...], set[int], tuple[Effect, ...]]:
    """Its areas that stand, the ids of their effects, and the effects that it has again if it is raised."""
    areas = who.standing_areas
    standing = {effect.id for effect in who.effects if effect.name in areas or effect.during in areas}
    lasting = [
        effect
        for effect in who.effects
        if effect.id > 0
        and effect.id not in standing
        and not (
            effect.downed
            or effect.concentration
            or effect.needs_source
            or effect.form
            or _needs_able_source(rules, effect)
        )
    ]
    alone = [effect for effect in lasting if not effect.during]
    frames = {(effect.name, effect.source) for effect in alone}
    return areas, standing, (*alone, *(each for each in lasting if (each.during, each.source) in frames))


def die(
    fight: Context, who: int, cause: str = "", by: int | None = None, occasion: Occasion = NO_OCCASION
) -> None:
    """Here and not with the rules for dying, because death ends effects."""
    waiting, dying = len(fight.pending), fight.state.creatures[who]
    areas, standing, lingering = _outlasting_death(fight.rules, dying) if dying.effects else ((), set(), ())
    fight.emit(e.StatusChanged(who, "dead", cause, by, lingering), occasion)
    if len(fight.pending) > waiting:  # a burst still finds the members of its area
        outer, fight.pending = fight.pending[:waiting], fight.pending[waiting:]
        blow = fight.blow, fight.overkill
        made = fight.state.effects_made
        fight.settle()
        standing |= {effect.id for effect in fight[who].effects if effect.id > made}  # such as its remains
        fight.pending, (fight.blow, fight.overkill) = outer, blow
        if fight[who].status != "dead":
            return
    let_go(fight, who, "dead", gone=True, but=areas)
    if fight[who].effects:
        before = fight[who]
        end_effects(fight, who, lambda effect: effect.id not in standing, "dead")
        if "max_hp" in index_of(fight.rules, before).on:
            set_max_hp(fight, who, base_max_hp(fight, before), "dead")


def expire(fight: Context, place: int | None, edge: TurnEdge | None = None) -> None:
    """End the effects that were waiting for this point in the order. Without an `edge`, for either."""
    now = fight.state.round
    if (fight.audience and (place, edge, now) not in fight.audience.expiries) or not fight.state.effects_made:
        return
    edges = (edge,) if edge else ("start", "end")
    for bearer in fight.state.creatures.values():
        if bearer.effects and not bearer.left:
            due = []
            for effect in bearer.effects:
                for expiry in effect.expiries:
                    if expiry.place == place and expiry.edge in edges and expiry.round <= now:
                        due.append(effect)
            if due:
                end_effects(fight, bearer.id, due.__contains__, "expired")
        if (
            (ends := bearer.concentration_ends)
            and ends.place == place
            and ends.edge in edges
            and ends.round <= now
        ):
            end_concentration(fight, bearer.id, "expired")


def release_if_idle(fight: Context, source: int | None) -> None:
    """A spell none of whose effects is left no longer needs concentration."""
    for bearer in fight.state.creatures.values():
        for effect in bearer.effects:
            if effect.concentration and effect.source == source and not bearer.left:
                return
    if source:
        end_concentration(fight, source, "expired")


def begin_concentration(fight: Context, who: int, name: str, rounds: int | None = None) -> None:
    end_concentration(fight, who, f"began {name}")
    fight.emit(e.ConcentrationBegan(who, name, after_rounds(fight.state, rounds) if rounds else None))


def end_concentration(fight: Context, who: int, cause: str = "") -> None:
    name = fight[who].concentrating
    if name is not None:
        fight.emit(e.ConcentrationEnded(who, name, cause))
        _end_everywhere(fight, who, attrgetter("concentration"), "concentration")
