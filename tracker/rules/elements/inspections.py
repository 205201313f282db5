"""Facts and figures that look inside a stat block, an action or the dice that have just fallen."""

from collections.abc import Iterator

from tracker.dice import Roll
from tracker.model.action import RemoveEffect, TurnEdge, walk
from tracker.model.events import DamageRolled, DamageTaken, EffectEnded, Healed, ResourceChanged, Rested
from tracker.model.state import REACTION, Combatant, Effect
from tracker.rules.elements.situation import Situation, Uncertain


def is_tagged(who: Combatant, tag: str) -> bool:
    return any(tag in effect.tags for effect in who.effects)


def is_within(who: Combatant, area: str) -> bool:
    return any(effect.inside and effect.name.lower() == area for effect in who.effects)


def is_together(situation: Situation) -> bool:
    """Whether the other creature is in the very area that this effect is of."""
    own, other = situation.effect, situation.other
    if not (own and other):
        return False
    return any(
        effect.inside and (effect.name, effect.source) == (own.name, own.source) for effect in other.effects
    )


def is_wielded(situation: Situation) -> bool:
    """Where the effect or an announced hit names no weapon, it is taken to be the one."""
    weapon, action = situation.effect and situation.effect.weapon, situation.occasion.action
    return not (weapon and action and action.steps) or action.name == weapon


def is_exposed(situation: Situation) -> bool:
    """Whether the other creature has put an effect with that tag on it."""
    other = situation.other
    return other is not None and any(
        effect.source == other.id and "exposed" in effect.tags for effect in situation.own.effects
    )


def has_sense(who: Combatant, sense: str) -> bool:
    """At any range, as there is no map. An effect gives one as a tag."""
    return sense in who.creature.senses.lower() or is_tagged(who, sense)


def has_trait(who: Combatant, name: str) -> bool:
    return any(trait.name.lower() == name for trait in who.creature.traits)


def does(situation: Situation, what: str) -> bool:
    """Whether the action has a step of this kind. An attack or a save that has damage does `damage`."""
    action = situation.occasion.action
    return action is not None and any(
        step.__struct_config__.tag == what or (what == "damage" and getattr(step, "damage", ()))
        for step in walk(action.steps_for(*situation.occasion.options))
    )


def expires_at(situation: Situation, edge: TurnEdge) -> bool:
    """Whether the effect is due to end at this edge of the present turn."""
    state = situation.board.state
    return situation.effect is not None and any(
        expiry.place == state.turn and expiry.edge == edge and expiry.round <= state.round
        for expiry in situation.effect.expiries
    )


def has_run_out(situation: Situation) -> bool:
    rested = any(type(event) is Rested for event in getattr(situation.board, "events", ()))
    ran_to_the_end = expires_at(situation, "end") and is_ended_by(situation, "expired")
    return rested or ran_to_the_end or expires_at(situation, "start")


def rounds_left(situation: Situation) -> int:
    expiries = situation.effect.expiries if situation.effect else ()
    return max(min((expiry.round for expiry in expiries), default=0) - max(situation.board.state.round, 1), 0)


def is_ended_by(situation: Situation, cause: str) -> bool:
    """An action's name, or "concentration"."""
    effect = situation.effect
    for event in reversed(getattr(situation.board, "events", ())):
        if type(event) is EffectEnded and effect and event.effect == effect.id:
            return event.cause.lower() == cause
    return False


def shaken_off(situation: Situation) -> Iterator[str]:
    """The effects that a success on this save would end."""
    save, own = situation.occasion.save, situation.occasion.effect
    for step in walk(save.success) if save else ():
        if type(step) is RemoveEffect:
            for effect in situation.own.effects:
                if step.tag in effect.tags or (own and not step.name and own.name == effect.during):
                    yield effect.name
            yield step.name


def sides_with_source(situation: Situation, who: Combatant) -> bool:
    source = situation.board.state.creatures.get((situation.effect and situation.effect.source) or 0)
    return source is not None and (source.side == "foe") == (who.side == "foe")


def has_just_reacted(situation: Situation, who: Combatant) -> bool:
    """It has spent its reaction in this command."""
    return any(
        type(event) is ResourceChanged
        and (event.who, event.resource, event.cause) == (who.id, REACTION, "used")
        for event in getattr(situation.board, "events", ())
    )


def last_healing(situation: Situation, who: Combatant) -> int:
    events = reversed(getattr(situation.board, "events", ()))
    return next((event.amount for event in events if type(event) is Healed and event.who == who.id), 0)


def last_damage_of(situation: Situation, who: Combatant, damage_type: str) -> int:
    """So much of the damage that it has just taken was of this type."""
    if getattr(situation.board, "chances", None):
        raise Uncertain("It depends on the damage.")
    events = reversed(getattr(situation.board, "events", ()))
    harms = next((event.harms for event in events if type(event) is DamageTaken and event.who == who.id), ())
    return sum(harm.amount for harm in harms if harm.type == damage_type)


def _damage_rolls(situation: Situation) -> Iterator[Roll]:
    """The user's own dice in this command, from the latest."""
    for event in reversed(getattr(situation.board, "events", ())):
        if type(event) is DamageRolled and event.who == situation.own.id:
            yield from (part.roll for part in event.parts if not part.source)


def shows_twins(situation: Situation) -> bool:
    if chances := getattr(situation.board, "chances", None):
        chances.leave_out(["matching dice"])
        return False
    roll = next(_damage_rolls(situation), None)
    return roll is not None and len(set(roll.faces)) < len(roll.faces)


def is_repeated(situation: Situation) -> bool:
    """Whether the save is to end a spell that came from the source of this effect."""
    ending, own = situation.occasion.effect, situation.effect
    return bool(situation.occasion.save and ending and own and _is_spell_from(ending, own.source))


def is_bespelled(situation: Situation, who: Combatant) -> bool:
    own = situation.effect
    return own is not None and any(_is_spell_from(effect, own.source) for effect in who.effects)


def is_under_a_spell(situation: Situation, who: Combatant) -> bool:
    """Other than this effect's own, and than one that it only acts again with or stands in."""
    own = situation.effect and situation.effect.spell
    return any(
        effect.spell not in ("", own) and not (effect.again or effect.inside or effect.steadfast)
        for effect in who.effects
    )


def _is_spell_from(effect: Effect, source: int | None) -> bool:
    return effect.source == source and effect.slot is not None
