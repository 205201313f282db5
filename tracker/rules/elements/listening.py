"""Which moments an event is, and whose triggers listen to them. It is asked before the event is applied."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.model import events as e
from tracker.model.element import Moment, Trigger
from tracker.model.state import Effect
from tracker.rules.elements.index import Borne, effect_elements, index_of, triggers_of
from tracker.rules.elements.situation import Board, Occasion

_ORDER = attrgetter("trigger.order")


class Firing(Struct, gc=False):
    """A trigger that has heard its moment. Its `when` is weighed as it runs."""

    moment: Moment
    bearer: int
    other: int | None
    borne: Borne
    trigger: Trigger
    occasion: Occasion
    path: str = ""  # of an offer that has waited for the result of its test


def listeners(
    board: Board, moment: Moment, who: int, other: int | None, occasion: Occasion
) -> Sequence[Firing]:
    """Its own triggers, those of the effects that it has put on others, and then any who overhear."""
    if who not in board.heard[moment]:
        return ()
    subject = board.state.creatures[who]
    own = index_of(board.rules, subject).triggers
    if moment not in own and not (subject.watched_by or board.state.overhearing):
        return ()
    found = _firings(own.get(moment, ()), moment, who, other, occasion)
    for watcher in subject.watched_by:
        bearer = board.state.creatures[watcher]
        if bearer.effects and not bearer.left:
            theirs = index_of(board.rules, bearer).triggers.get(moment, ())
            from_it = [borne for borne in theirs if borne.effect and borne.effect.source == who]
            found += _firings(from_it, moment, watcher, who, occasion, "source")
    for hearer in board.state.overhearing:
        bearer = board.state.creatures[hearer]
        if hearer != who and bearer.status != "dead" and not bearer.left:
            theirs = index_of(board.rules, bearer).triggers.get(moment, ())
            side = "ally" if (bearer.side == "foe") == (subject.side == "foe") else "enemy"
            for whose in (side, "anyone") if theirs else ():
                found += _firings(theirs, moment, hearer, who, occasion, whose)
    return found


def casting_listeners(board: Board, who: int, occasion: Occasion) -> list[Firing]:
    """Everyone is asked, as spells are few. So a counterspell slows no other moment of the fight."""
    found = list(listeners(board, "casting", who, None, occasion))
    is_foe = board.state.creatures[who].side == "foe"
    for bearer in board.state.creatures.values():
        theirs = index_of(board.rules, bearer).triggers.get("casting")
        if theirs and bearer.id not in (who, *board.state.overhearing) and bearer.status != "dead":
            for whose in ("ally" if (bearer.side == "foe") == is_foe else "enemy", "anyone"):
                found += _firings(theirs, "casting", bearer.id, who, occasion, whose)
    return found


def _firings(
    candidates: Iterable[Borne],
    moment: Moment,
    bearer: int,
    other: int | None,
    occasion: Occasion,
    whose: str = "self",
) -> list[Firing]:
    """An effect that is there twice fires once, unless it is two creatures' areas."""
    found: dict[object, Firing] = {}
    for borne in candidates:
        trigger = borne.element
        if (
            type(trigger) is Trigger
            and trigger.whose == whose
            and moment in trigger.on
            and (not borne.option or borne.option in occasion.options)
        ):
            area = borne.effect.source if borne.effect and borne.effect.inside else None
            found.setdefault(
                (borne.cause, id(trigger), area), Firing(moment, bearer, other, borne, trigger, occasion)
            )
    return sorted(found.values(), key=_ORDER)


def merged(queued: list[Firing]) -> list[Firing]:
    """All the damage that one blow deals a creature is one moment."""
    if len(queued) == 1:
        return queued
    found: dict[object, Firing] = {}
    for place, firing in enumerate(queued):
        is_damage = firing.moment in ("damaged", "deals_damage")
        key = (
            (firing.moment, firing.bearer, firing.other, firing.borne.cause, id(firing.trigger))
            if is_damage
            else place
        )
        if first := found.get(key):
            one, more = first.occasion, firing.occasion
            damage = None if one.damage is None or more.damage is None else one.damage + more.damage
            both = replace(one, damage=damage, types=one.types + more.types, shared=one.shared + more.shared)
            firing = replace(first, occasion=both)
        found[key] = firing
    return list(found.values())


def _tested(board: Board, test: e.Tested, occasion: Occasion, queue: list[Firing]) -> None:
    if test.kind == "attack":
        if test.who and test.who in board.heard["attacks"]:
            queue += listeners(board, "attacks", test.who, test.against, occasion)
        if test.against and test.against in board.heard["attacked"]:
            queue += listeners(board, "attacked", test.against, test.who, occasion)
    elif test.who and test.kind == "save":
        if test.who in board.heard["saves"]:
            queue += listeners(board, "saves", test.who, test.against, occasion)
    elif test.who and test.kind == "check":
        queue += listeners(board, "checks", test.who, test.against, occasion)


def wounded(board: Board, who: int, source: int | None, occasion: Occasion) -> Sequence[Firing]:
    own = listeners(board, "damaged", who, source, occasion)
    theirs = listeners(board, "deals_damage", source, who, occasion) if source else ()
    return [*own, *theirs] if theirs else own


def _damage_taken(board: Board, event: e.DamageTaken, occasion: Occasion, queue: list[Firing]) -> None:
    heard = event.who in board.heard["damaged"] or (event.source or 0) in board.heard["deals_damage"]
    if heard and event.amount and not event.set:
        queue += wounded(board, event.who, event.source, occasion)


def _healed(board: Board, event: e.Healed, occasion: Occasion, queue: list[Firing]) -> None:
    if event.amount and not event.set:
        queue += listeners(board, "healed", event.who, event.source, occasion)


def _status_changed(board: Board, event: e.StatusChanged, occasion: Occasion, queue: list[Firing]) -> None:
    if event.status == "dead":
        queue += listeners(board, "dies", event.who, event.by, occasion)
        if event.by:
            queue += listeners(board, "kills", event.by, event.who, occasion)


def _of_the_effect(board: Board, moment: Moment, who: int, effect: Effect) -> list[Firing]:
    if effect.name in board.state.creatures[who].switched_off or not triggers_of(board.rules, effect):
        return []
    occasion = Occasion(slot=effect.slot, effect=effect)
    return _firings(effect_elements(board.rules, effect), moment, who, effect.source, occasion)


def _effect_added(board: Board, event: e.EffectAdded, _: Occasion, queue: list[Firing]) -> None:
    queue += _of_the_effect(board, "effect_begins", event.who, event.effect)
    if event.who in board.heard["gains"]:
        queue += listeners(board, "gains", event.who, event.effect.source, Occasion(effect=event.effect))


def _effect_ended(board: Board, event: e.EffectEnded, _: Occasion, queue: list[Firing]) -> None:
    for effect in board.state.creatures[event.who].effects:
        if effect.id == event.effect:
            queue += _of_the_effect(board, "effect_ends", event.who, effect)


def _action_used(board: Board, event: e.ActionUsed, occasion: Occasion, queue: list[Firing]) -> None:
    if event.who in board.heard["acts"]:
        queue += listeners(board, "acts", event.who, event.targets[0] if event.targets else None, occasion)


def _turn_started(board: Board, event: e.TurnStarted, occasion: Occasion, queue: list[Firing]) -> None:
    if event.who and event.who in board.heard["turn_start"] and not event.resumed:
        queue += listeners(board, "turn_start", event.who, None, occasion)


def _round_started(board: Board, event: e.RoundStarted, occasion: Occasion, queue: list[Firing]) -> None:
    for who in board.state.places if event.round == 1 else ():
        queue += listeners(board, "fight_start", who, None, occasion)


def _rested(board: Board, event: e.Rested, _: Occasion, queue: list[Firing]) -> None:
    for who in event.who:
        queue += listeners(board, "rests", who, None, Occasion(long_rest=event.long))


MOMENTS: dict[type, Callable[[Board, Any, Occasion, list[Firing]], None]] = {
    e.Tested: _tested,
    e.DamageTaken: _damage_taken,
    e.Healed: _healed,
    e.StatusChanged: _status_changed,
    e.EffectAdded: _effect_added,
    e.EffectEnded: _effect_ended,
    e.ActionUsed: _action_used,
    e.TurnStarted: _turn_started,
    e.RoundStarted: _round_started,
    e.Rested: _rested,
}
