"""Which moments an event is, and whose triggers listen to them. It is asked before the event is applied."""

from bisect import insort
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.model import events as e
from tracker.model.element import Moment, Trigger
from tracker.model.state import Combatant, Effect
from tracker.rules.elements.audience import COUNTERS
from tracker.rules.elements.index import Borne, index_of, triggers_of
from tracker.rules.elements.predicate import rules_out
from tracker.rules.elements.remembering import remember
from tracker.rules.elements.situation import Board, Occasion, Situation

_ORDER, _FIRING_ORDER = attrgetter("element.order"), attrgetter("trigger.order")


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
    state = board.state
    subject = state.creatures[who]
    found = _firings(board, moment, subject, other, occasion, "self")
    for watcher in subject.watched_by:
        bearer = state.creatures[watcher]
        if bearer.effects and not bearer.left:
            found += _firings(board, moment, bearer, who, occasion, "source")
    for hearer in state.overhearing:
        bearer = state.creatures[hearer]
        if hearer != who and bearer.status != "dead" and not bearer.left:
            found += _overheard(board, moment, bearer, subject, occasion)
    return found


def casting_listeners(board: Board, who: int, occasion: Occasion) -> list[Firing]:
    """Everyone is asked, as spells are few. So a counterspell slows no other moment of the fight."""
    found, state = list(listeners(board, "casting", who, None, occasion)), board.state
    for asked in filter(board.heard[COUNTERS].__contains__, state.creatures):
        if asked != who and asked not in state.overhearing and state.creatures[asked].status != "dead":
            found += _overheard(board, "casting", state.creatures[asked], state.creatures[who], occasion)
    return found


def _overheard(
    board: Board, moment: Moment, bearer: Combatant, subject: Combatant, occasion: Occasion
) -> Sequence[Firing]:
    side = "ally" if (bearer.side == "foe") == (subject.side == "foe") else "enemy"
    return _firings(board, moment, bearer, subject.id, occasion, side)


def _firings(
    board: Board, moment: Moment, bearer: Combatant, other: int | None, occasion: Occasion, whose: str
) -> list[Firing]:
    index = index_of(board.rules, bearer)
    if moment not in index.triggers:
        return []
    doing = occasion.action, occasion.attack, occasion.announced, occasion.options
    key = moment, whose, whose == "source" and other, doing, board.audience
    if (listening := index.known.get(key)) is None:
        listening = remember(
            board, index.known, key, _listening, board, moment, bearer, other, occasion, whose
        )
    found = []
    for borne in listening:
        found.append(Firing(moment, bearer.id, other, borne.on(bearer), borne.element, occasion))
    return found


def _listening(
    board: Board, moment: Moment, bearer: Combatant, other: int | None, occasion: Occasion, whose: str
) -> list[Borne]:
    """An effect that is there twice fires once, unless it is two creatures' areas."""
    found: dict[object, Borne] = {}
    for borne in index_of(board.rules, bearer).triggers[moment]:
        trigger, effect = borne.element, borne.effect
        if (
            type(trigger) is Trigger
            and trigger.whose in (whose, "anyone" if whose in ("ally", "enemy") else whose)
            and (whose != "source" or (effect and effect.source == other))
            and (not borne.option or borne.option in occasion.options)
            and not (
                trigger.offer
                and board.audience
                and board.audience.verdict_on(borne, occasion.action) == "never"
            )
            and not rules_out(trigger.when, Situation(board, bearer, None, occasion))
        ):
            area = effect.source if effect and effect.inside else None
            found.setdefault((borne.cause, id(trigger), area), borne)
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
    if source and source in board.heard["deals_damage"]:
        return [*own, *listeners(board, "deals_damage", source, who, occasion)]
    return own


def _damage_taken(board: Board, event: e.DamageTaken, occasion: Occasion, queue: list[Firing]) -> None:
    if not event.amount or event.set:
        return
    if (event.source or 0) in board.heard["deals_damage"]:
        queue += wounded(board, event.who, event.source, occasion)
    elif event.who in board.heard["damaged"]:
        queue += listeners(board, "damaged", event.who, event.source, occasion)


def _healed(board: Board, event: e.Healed, occasion: Occasion, queue: list[Firing]) -> None:
    if event.amount and not event.set:
        queue += listeners(board, "healed", event.who, event.source, occasion)


def _status_changed(board: Board, event: e.StatusChanged, occasion: Occasion, queue: list[Firing]) -> None:
    if event.status == "dead":
        queue += listeners(board, "dies", event.who, event.by, occasion)
        if event.by:
            queue += listeners(board, "kills", event.by, event.who, occasion)


def _of_the_effect(board: Board, moment: Moment, who: int, effect: Effect) -> list[Firing]:
    found: list[Firing] = []
    for trigger in triggers_of(board.rules, effect):
        if moment in trigger.on and trigger.whose == "self":
            occasion = Occasion(slot=effect.slot, effect=effect)
            firing = Firing(
                moment, who, effect.source, Borne(effect.name, trigger, effect), trigger, occasion
            )
            if firing not in found and effect.name not in board.state.creatures[who].switched_off:
                insort(found, firing, key=_FIRING_ORDER)
    return found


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
