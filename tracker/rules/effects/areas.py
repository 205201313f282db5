"""Auras and lasting areas.

With no map, the GM says who is in one, and each member bears an effect of its name.
"""

from collections.abc import Sequence

from tracker.errors import Refused
from tracker.model import events as e
from tracker.model.commands import MarkArea
from tracker.model.element import Area, Trigger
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
    names: tuple[str, ...] = ()
    for effect in who.effects:
        if effect.inside and effect.name not in names:
            names += (effect.name,)
    return names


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
    if fight[owner].left or (who == owner and area.has_bearer):
        return
    if settled:
        _count_as_met(fight, who, owner, name, area)
    if any(is_inside(old, owner, name) for old in fight[who].effects):
        return
    situation = Situation(fight, fight[owner], fight[who])
    if not holds(area.when, situation):
        fight.emit(e.EffectResisted(who, name))
        return
    if area.capacity and len(members_of(fight.state, owner, name)) >= area.capacity:
        fight.emit(e.Noted(f"{fight[who].label} stays outside: {name} holds {area.capacity}.", owner))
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
        fight.pending[waiting:] = [each for each in fight.pending[waiting:] if each.moment != "effect_begins"]


def _count_as_met(fight: Context, who: int, owner: int, name: str, area: Area) -> None:
    """What the action has done is the area's one firing in this turn, unless only entering is limited."""
    limited = (each for each in area.inside if type(each) is Trigger and each.once_a_turn)
    if fight.state.turn and any(not trigger.only_entering for trigger in limited):
        fight.emit(e.Triggered(f"enter/{who}/trigger", who, name, mark=f"{name} of {owner}", quiet=True))


def not_yet_met(fight: Context, owner: int, name: str, targets: Sequence[int]) -> list[int]:
    """Those on whom the area can still act in this turn. The rest are only put inside it."""
    met = [who for who in targets if (who, f"{name} of {owner}") in fight.state.this_turn]
    for who in dict.fromkeys(met):
        fight.emit(e.Noted(f"{fight[who].label} has met {name} already in this turn.", owner))
        enter(fight, who, owner, name, settled=True)
    return [who for who in targets if who not in met]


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
