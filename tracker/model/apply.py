"""`apply`: the state after some events. It knows no rules and rolls nothing."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import asdict, replace

from tracker.model import events as e
from tracker.model.base import MAX_STAT
from tracker.model.element import Grant
from tracker.model.state import Combatant, Effect, State, swing_mark


class _Draft(dict[int, Combatant]):
    """The creatures partway through many events. Nobody sees those states, so one copy serves them all."""

    def copy(self) -> "_Draft":
        return self


def apply(state: State, events: Iterable[e.Event]) -> State:
    events = tuple(events)
    if many := len(events) > 16:
        state = replace(state, creatures=_Draft(state.creatures))
    for event in events:
        if change := CHANGES.get(type(event)):
            state = change(state, event)
    return replace(state, creatures=dict(state.creatures)) if many else state


def _with(state: State, combatant: Combatant) -> State:
    creatures = state.creatures.copy()
    creatures[combatant.id] = combatant
    return replace(state, creatures=creatures)


def _set(state: State, who: int, **changes: object) -> State:
    return _with(state, replace(state.creatures[who], **changes))


def _damage_taken(state: State, event: e.DamageTaken) -> State:
    creatures = state.creatures.copy()
    creatures[event.who] = replace(creatures[event.who], hp=event.hp, temp_hp=event.temp_hp)
    wounds = (*state.wounds, (event.who, event.source, event.amount)) if event.heard else state.wounds
    return replace(state, creatures=creatures, wounds=wounds)


def _status_changed(state: State, event: e.StatusChanged) -> State:
    who = state.creatures[event.who]
    if event.status == "dead":
        who = replace(who, hp=0, temp_hp=0, lingering=event.lingering, died_in=state.round)
    return _with(state, replace(who, status=event.status, death_successes=0, death_failures=0))


def _changes_stat_block(effect: Effect) -> bool:
    return effect.form is not None or Grant in map(type, effect.elements)


def dressed(who: Combatant) -> Combatant:
    """With the form and the actions that its effects give it, so that readers need only `creature`."""
    own = who.true_form
    shapes = [effect for effect in reversed(who.effects) if effect.form]
    quelled = [old for old in shapes if (old.magical and who.quells_magic) or who.shuts_out(old)]
    worn = next((old.form for old in shapes if old.form and old not in quelled), own)
    grants = (element for effect in who.effects for element in effect.elements if type(element) is Grant)
    if granted := {action.name: action for grant in grants for action in grant.actions}:
        worn = replace(worn, actions=tuple((worn.actions_by_name | granted).values()))
    return replace(who, creature=worn, own_creature=None if worn is own and not quelled else own)


def _without(effects: tuple[Effect, ...], number: int) -> tuple[Effect, ...]:
    for place, effect in enumerate(effects):
        if effect.id == number:
            return effects[:place] + effects[place + 1 :]
    return effects


def _effect_added(state: State, event: e.EffectAdded) -> State:
    who, effect = state.creatures[event.who], event.effect
    if effect.id > state.effects_made:
        state = replace(state, effects_made=effect.id)
        who = replace(who, effects=who.effects + (effect,))  # noqa: RUF005 - it copies once, not twice
    else:
        who = replace(who, effects=(*_without(who.effects, effect.id), effect))
    state = _with(state, dressed(who) if who.own_creature or _changes_stat_block(effect) else who)
    if effect.watches and effect.source and who.id not in state.creatures[effect.source].watched_by:
        state = _set(state, effect.source, watched_by=(*state.creatures[effect.source].watched_by, who.id))
    return state


def _effect_ended(state: State, event: e.EffectEnded) -> State:
    who = state.creatures[event.who]
    who = replace(who, effects=_without(who.effects, event.effect))
    return _with(state, dressed(who) if who.own_creature else who)


def _creature_edited(state: State, event: e.CreatureEdited) -> State:
    return _with(
        state, dressed(replace(state.creatures[event.who], creature=event.creature, own_creature=None))
    )


def _concentration_began(state: State, event: e.ConcentrationBegan) -> State:
    if event.ends and not state.effects_made:  # until an effect has been made, nothing looks for expiries
        state = replace(state, effects_made=1)
    who = state.creatures[event.who]
    return _with(state, replace(who, concentrating=event.name, concentration_ends=event.ends))


def _resource_changed(state: State, event: e.ResourceChanged) -> State:
    who = state.creatures[event.who]
    spent = who.spent | {event.resource: event.spent}
    if not event.spent:
        del spent[event.resource]
    if event.this_turn:
        state = replace(state, this_turn=(*state.this_turn, (who.id, event.resource)))
    return _with(state, replace(who, spent=spent))


def _rested(state: State, _: e.Rested) -> State:
    """A rest moves no round, but it is far longer than any count of rounds since a death."""
    for who in state.fighters():
        if who.status == "dead":
            state = _with(state, replace(who, died_in=-MAX_STAT))
    return state


def _triggered(state: State, event: e.Triggered) -> State:
    return replace(state, this_turn=(*state.this_turn, (event.who, event.mark))) if event.mark else state


def _swings_left(state: State, event: e.SwingsLeft) -> State:
    mark = swing_mark(event.who, event.action)
    others = (other for other in state.this_turn if other != mark)
    return replace(state, this_turn=(*others, *[mark] * event.count))


def _switched(state: State, event: e.Switched) -> State:
    others = tuple(name for name in state.creatures[event.who].switched_off if name != event.name)
    return _set(state, event.who, switched_off=others if event.on else (*others, event.name))


def _creature_joined(state: State, event: e.CreatureJoined) -> State:
    who = event.combatant.id
    late = (*state.late, who) if state.round else ()
    return replace(_with(state, event.combatant), places=(*state.places, who), late=late)


def _details_changed(state: State, event: e.DetailsChanged) -> State:
    given = asdict(event.details) | {"public_label": event.public_label}
    return _set(state, event.who, **{name: value for name, value in given.items() if value is not None})


def _initiative_set(state: State, event: e.InitiativeSet) -> State:
    return _with(state, replace(state.creatures[event.who], initiative=event.initiative))


def _order_changed(state: State, event: e.OrderChanged) -> State:
    moving = {who for who, _ in event.moves}
    places = [place for place in state.places if place not in moving]
    for who, index in event.moves:
        places.insert(index, who)
    waiting = {*state.waiting, *event.acting}.difference(event.passed)
    return replace(
        state,
        places=tuple(places),
        waiting=tuple(filter(waiting.__contains__, places)),
        late=tuple(who for who in state.late if who not in waiting),
    )


def _round_started(state: State, event: e.RoundStarted) -> State:
    return replace(state, round=event.round, turn=None, waiting=state.places, late=(), delayed=())


def _turn_started(state: State, event: e.TurnStarted) -> State:
    if event.who is None:
        return replace(state, turn=None, waiting=())
    if event.resumed:
        state = replace(state, delayed=tuple(filter(event.who.__ne__, state.delayed)))
    waiting = state.waiting
    if event.who in waiting:  # it is not, in an extra turn
        waiting = waiting[waiting.index(event.who) + 1 :]
    if state.this_turn or state.wounds or state.attacks or state.ended:
        return replace(
            state, turn=event.who, waiting=waiting, ended=False, this_turn=(), wounds=(), attacks=()
        )
    return replace(state, turn=event.who, waiting=waiting)


# A dictionary, because `match` over this many types is some forty times slower.
CHANGES: dict[type, Callable[[State, Any], State]] = {
    e.DamageTaken: _damage_taken,
    e.Healed: lambda state, event: _set(state, event.who, hp=event.hp),
    e.TempHpGained: lambda state, event: _set(
        state, event.who, temp_hp=event.temp_hp, temp_gift=event.gift, pool=event.pool
    ),
    e.MaxHpChanged: lambda state, event: _set(
        state, event.who, hp=event.hp, max_hp=event.max_hp, base_max_hp=event.base
    ),
    e.StatusChanged: _status_changed,
    e.DeathSavesCounted: lambda state, event: _set(
        state, event.who, death_successes=event.successes, death_failures=event.failures
    ),
    e.EffectAdded: _effect_added,
    e.EffectEnded: _effect_ended,
    e.ConcentrationBegan: _concentration_began,
    e.ConcentrationEnded: lambda state, event: _set(
        state, event.who, concentrating=None, concentration_ends=None
    ),
    e.ResourceChanged: _resource_changed,
    e.Triggered: _triggered,
    e.Rested: _rested,
    e.BeganOverhearing: lambda state, event: replace(state, overhearing=(*state.overhearing, event.who)),
    e.Switched: _switched,
    e.CreatureJoined: _creature_joined,
    e.CreatureLeft: lambda state, event: _set(state, event.who, left=True, beaten=event.beaten),
    e.CreatureEdited: _creature_edited,
    e.DetailsChanged: _details_changed,
    e.ReservesChanged: lambda state, event: replace(state, reserves=event.reserves),
    e.InitiativeSet: _initiative_set,
    e.OrderChanged: _order_changed,
    e.RoundStarted: _round_started,
    e.TurnStarted: _turn_started,
    e.TurnDelayed: lambda state, event: replace(state, delayed=(*state.delayed, event.who)),
    e.TurnShared: lambda state, event: replace(state, delayed=(*state.delayed, event.who)),
    e.SwingsLeft: _swings_left,
    e.AttackCounted: lambda state, event: replace(state, attacks=(*state.attacks, event.swing)),
    e.Retitled: lambda state, event: replace(state, title=event.title),
    e.WentOn: lambda state, event: replace(state, ended=True),
    e.FightEnded: lambda state, event: replace(state, ended=True),
}
