"""Reactions to being hit, which come as amendments."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.model.action import Action, Guard, Note
from tracker.model.amendments import React, Resist
from tracker.model.element import Bonus, DamageRule, Element
from tracker.model.events import NeedUnmet, Noted
from tracker.model.state import Combatant, Effect
from tracker.rules.actions.needs import unmet
from tracker.rules.actions.resources import costs_of, pay, why_unavailable
from tracker.rules.context import Context
from tracker.rules.effects.durations import next_turn_of
from tracker.rules.effects.lifecycle import add_effect
from tracker.rules.elements.situation import Occasion, Situation

ANY_REACTION = Action("reaction", (Guard(lasts=True),), "reaction")


def guard_of(action: Action) -> Guard | None:
    return next((step for step in action.steps if isinstance(step, Guard)), None)


def _reaction(fight: Context, who: int, name: str) -> Action:
    action = fight[who].creature.actions_by_name.get(name) if name else ANY_REACTION
    if action is None:
        raise Refused(f'{fight[who].label} has no reaction "{name}".')
    return action


def take_reaction(fight: Context, who: int, name: str) -> str:
    """Pay for the creature's own reaction, or for one that the GM makes up. Returns what to call it."""
    action = _reaction(fight, who, name)
    if reason := why_unavailable(fight.rules, fight[who], action):
        raise Refused(reason)
    pay(fight, who, costs_of(fight[who], action))
    if action.level is not None:
        announce_casting(fight, who, action, action.level)
    return action.name


def announce_casting(fight: Context, who: int, spell: Action, slot: int | None) -> None:
    """A spell that answers a moment is cast like any other, and so ends an invisibility."""
    fight.announce("acts", who, None, Occasion(action=spell, qualities=spell.qualities, slot=slot))


def guard_effect(name: str, defence: int, more: tuple[Element, ...] = ()) -> Effect:
    return Effect(0, name, elements=(Bonus(("defence",), str(defence)), *more))


def raise_guard(
    fight: Context,
    who: int,
    effect: Effect,
    action: Action,
    slot: int | None = None,
    also: Sequence[int] = (),
) -> None:
    """Until its next turn starts, for it and any who `also` share it. A spell's can be dispelled."""
    if action.level is not None:
        level = action.own_level or action.level
        effect = replace(
            effect, source=who, magical=True, slot=slot or action.level, spell=action.name, spell_level=level
        )
    for bearer in (who, *also):
        add_effect(fight, bearer, replace(effect, expiries=(next_turn_of(fight.state, who, "start"),)))


def react_to_attack(fight: Context, key: str, who: int, attacker: int | None) -> Combatant:
    """Take the target's reactions to this attack, and return the target as the attack finds it."""
    reactions = fight.amended(React, key)
    for reaction in reactions:
        if reaction.who != who:
            continue
        action = _reaction(fight, who, reaction.action)
        situation = Situation(fight, fight[who], fight[attacker] if attacker else None)
        if missed := unmet(action, (situation,)):
            fight.emit(NeedUnmet(who, action.name, missed))
    return guard_against(fight, who, reactions)


def guard_against(fight: Context, who: int, reactions: Iterable[React]) -> Combatant:
    passing: tuple[Effect, ...] = ()
    for reaction in reactions:
        if reaction.who == who:
            effect = guard_effect(take_reaction(fight, who, reaction.action), reaction.defence)
            action = _reaction(fight, who, reaction.action)
            for step in action.steps:
                if isinstance(step, Note):
                    fight.emit(Noted(step.text, who))
            guard = guard_of(action)
            if guard and guard.lasts:
                raise_guard(fight, who, guard_effect(effect.name, reaction.defence, guard.elements), action)
            else:
                passing += (effect,)
    return replace(fight[who], effects=fight[who].effects + passing) if passing else fight[who]


def with_forgotten_defences(fight: Context, target: Combatant, key: str) -> Combatant:
    """The target as the damage with this key finds it."""
    forgotten = tuple(
        DamageRule(amendment.change, amendment.only, amount=str(amendment.amount or ""))
        for amendment in (*fight.amended(Resist, ""), *fight.amended(Resist, key))
        if amendment.who == target.id
    )
    return (
        replace(target, effects=(*target.effects, Effect(0, "", elements=forgotten))) if forgotten else target
    )
