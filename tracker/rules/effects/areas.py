"""Auras and lasting areas.

With no map, the GM says who is in one, and each member bears an effect of its name.
"""

from tracker.errors import Refused
from tracker.model import events as e
from tracker.model.commands import MarkArea
from tracker.model.element import Area
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, Effect, State
from tracker.rules.context import Context
from tracker.rules.effects.binding import bound
from tracker.rules.effects.lifecycle import add_effect, end_effects
from tracker.rules.elements.index import Borne, index_of
from tracker.rules.elements.predicate import holds
from tracker.rules.elements.situation import Situation


def areas_of(rules: RuleSet, who: Combatant) -> dict[str, Borne]:
    """By name."""
    return {
        borne.cause: borne
        for borne in index_of(rules, who).areas
        if who.status != "dead" or borne.cause in who.standing_areas
    }


def every_area(rules: RuleSet, state: State) -> list[tuple[Combatant, str]]:
    return [(owner, name) for owner in state.fighters() for name in areas_of(rules, owner)]


def areas_around(who: Combatant) -> tuple[str, ...]:
    return tuple(dict.fromkeys(effect.name for effect in who.effects if effect.inside))


def is_inside(effect: Effect, owner: int, area: str) -> bool:
    return effect.inside and effect.source == owner and effect.name == area


def members_of(state: State, owner: int, area: str) -> list[int]:
    return [
        who.id for who in state.fighters() if any(is_inside(effect, owner, area) for effect in who.effects)
    ]


def enter(fight: Context, who: int, owner: int, name: str, *, settled: bool = False) -> None:
    borne = areas_of(fight.rules, fight[owner]).get(name)
    if not borne or not isinstance(area := borne.element, Area):
        return
    if (who == owner and area.has_bearer) or any(is_inside(old, owner, name) for old in fight[who].effects):
        return
    situation = Situation(fight, fight[owner], fight[who])
    if not holds(area.when, situation):
        fight.emit(e.EffectResisted(who, name))
        return
    spell = borne.effect or Effect(0, name)
    member = Effect(
        0,
        name,
        elements=bound(area.inside, situation),
        source=owner,
        magical=spell.magical,
        secret=spell.secret,
        slot=spell.slot,
        needs_source="alive",
        inside=True,
        steadfast=spell.steadfast,
        spell=spell.spell,
        spell_level=spell.spell_level,
    )
    waiting = len(fight.pending)
    add_effect(fight, who, member)
    if settled:
        _pass_over_entering(fight, waiting)


def _pass_over_entering(fight: Context, first: int) -> None:
    """A trigger that is passed over still counts as the area's one firing in this turn."""
    for firing in fight.pending[first:]:
        if firing.moment == "effect_begins":
            fight.pending.remove(firing)
            if firing.trigger.once_a_turn and fight.state.turn and firing.borne.effect:
                cause = firing.borne.cause
                mark = f"{cause} of {firing.borne.effect.source}"
                fight.emit(
                    e.Triggered(f"enter/{firing.bearer}/trigger", firing.bearer, cause, mark=mark, quiet=True)
                )


def empty_area(fight: Context, owner: int, area: str, cause: str) -> None:
    for who in members_of(fight.state, owner, area):
        end_effects(fight, who, lambda effect: is_inside(effect, owner, area), cause)


def mark_area(fight: Context, command: MarkArea) -> None:
    owner = fight.present(command.owner)
    if command.area not in areas_of(fight.rules, owner):
        raise Refused(f'{owner.label} has no aura or area "{command.area}".')
    for who in fight.living(command.targets):
        if command.inside:
            enter(fight, who, owner.id, command.area)
        else:
            end_effects(fight, who, lambda effect: is_inside(effect, owner.id, command.area), "left it")
    if not fight.events:
        raise Refused(f"They are {'already' if command.inside else 'not'} in {command.area}.")
