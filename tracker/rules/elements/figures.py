"""The figures of amounts and comparisons: words that stand for a number.

What one `needs`, `says` and `takes` is as for a fact.
"""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from tracker.dice import parse
from tracker.errors import Refused
from tracker.model.action import Dispel
from tracker.model.base import MAX_STAT
from tracker.model.state import Combatant
from tracker.rules.d20 import stat_bonuses
from tracker.rules.elements import inspections
from tracker.rules.elements.facts import (
    Need,
    Takes,
    damage_so_far,
    holds_effect,
    like_swings,
    swings_this_turn,
)
from tracker.rules.elements.situation import Situation, Uncertain


class Figure(Struct, frozen=True):
    needs: Need
    says: str
    value: Callable[[Situation, Combatant, str], int]
    takes: Takes = ""


def _save_bonus(situation: Situation, who: Combatant, name: str) -> int:
    rules = situation.board.rules
    save = name if name in rules.saves else rules.borrowed_saves.get(name)
    return stat_bonuses.total(stat_bonuses.save_terms(rules, who.creature, save)) if save else 0


def _remaining(situation: Situation, who: Combatant, name: str) -> int:
    from tracker.rules.elements.pools import pools_of, remaining  # the size of a pool is an amount

    rules = situation.board.rules
    return sum(remaining(rules, who, pool) for pool in pools_of(rules, who.creature) if pool.lower() == name)


def _size(situation: Situation, who: Combatant) -> int:
    return stat_bonuses.present_size(situation.board.rules, who, unknown="medium")


def _rolled(situation: Situation, field: str) -> int:
    test = situation.occasion.test
    if test is not None and test.decision is None and test.total is None:
        raise Uncertain("It depends on the roll itself.")
    value: int | None = getattr(test, field, 0)
    return value or 0


def _points(situation: Situation) -> int:
    occasion = situation.occasion
    if occasion.points is None and occasion.action and occasion.action.pool:
        raise Refused("Say how much of the pool it takes, such as: points 5")
    return occasion.points or 0


def _cost(situation: Situation) -> int:
    occasion = situation.occasion
    return occasion.points or (occasion.action.cost if occasion.action else 0)


def _challenge(who: Combatant) -> int:
    """A fraction is 0. A creature that has no rating is above any limit."""
    rating = who.creature.challenge
    return int(rating) if rating.isdecimal() else 0 if "/" in rating else MAX_STAT


def _own_level(situation: Situation) -> int:
    occasion = situation.occasion
    return occasion.level or (occasion.action.level if occasion.action else None) or 0


def _spell_level(situation: Situation) -> int:
    action = situation.occasion.action
    return (action.own_level if action else 0) or _own_level(situation)


def _slot(situation: Situation) -> int:
    own = situation.occasion.slot or _own_level(situation)
    return own or (situation.effect.slot if situation.effect else None) or 0


def _spell_dc(situation: Situation, who: Combatant, _: str) -> int:
    """The other's dispelling may have been cast with a DC that the command gave."""
    action = situation.occasion.action if who is situation.other else None
    given = next((step.dc for step in action.steps if type(step) is Dispel), 0) if action else 0
    return given or stat_bonuses.casting_of(situation.board.rules, who.creature).dc


def _holding(situation: Situation, who: Combatant, name: str) -> int:
    return sum(holds_effect(other, who.id, name) for other in situation.board.state.fighters())


def _taken(situation: Situation, who: Combatant, dealer: Combatant | None = None) -> int:
    wounds = situation.board.state.wounds
    who = situation.board.known(who)
    return sum(amount for whose, by, amount in wounds if whose == who.id and (not dealer or by == dealer.id))


def _drop(situation: Situation, who: Combatant, name: str) -> int:
    """What its modifier loses if the attribute is lower by the effect's level."""
    rules, lost = situation.board.rules, _value(situation, who, "")
    lowered = replace(who.creature, attributes={name: who.creature.attributes.get(name, 10) - lost})
    return stat_bonuses.attribute_modifier(rules, lowered, name) - stat_bonuses.attribute_modifier(
        rules, who.creature, name
    )


def _value(situation: Situation, who: Combatant, name: str) -> int:
    if not name:
        return max(situation.effect.level, 1) if situation.effect else 1
    return max((max(effect.level, 1) for effect in who.effects if effect.name.lower() == name), default=0)


def _lead(situation: Situation, who: Combatant) -> int:
    own = situation.effect
    if own is None:
        return 0
    others = (effect.level for effect in who.effects if effect.name == own.name and effect.id != own.id)
    return max(own.level - max(others, default=0), 0)


def _attack_modifier(situation: Situation, who: Combatant) -> int:
    rules, attack = situation.board.rules, situation.occasion.attack
    attribute = stat_bonuses.attribute_behind(rules, who.creature, attack) if attack else ""
    return stat_bonuses.attribute_modifier(rules, who.creature, attribute)


def _weapon_dice(situation: Situation) -> tuple[int, int]:
    """How many, and of how many sides."""
    attack = situation.occasion.attack
    dice = attack.damage[0].dice.partition("{")[0].rstrip("+-") if attack and attack.damage else ""
    pools = parse(dice).pools if dice else ()
    return (pools[0].count, pools[0].sides) if pools else (0, 0)


def _passive(situation: Situation, who: Combatant, name: str) -> int:
    from tracker.rules.d20.totals import passive_score  # which weighs elements in its turn

    return passive_score(situation.board.rules, who, name)


def _most(situation: Situation, who: Combatant, name: str) -> int:
    from tracker.rules.elements.pools import pools_of

    pools = pools_of(situation.board.rules, who.creature)
    return sum(pool.most for known, pool in pools.items() if known.lower() == name)


def _dealt_to_source(situation: Situation, who: Combatant) -> int:
    source = situation.board.state.creatures.get((situation.effect and situation.effect.source) or 0)
    return _taken(situation, source, who) if source else 0


def _margin(situation: Situation) -> int:
    """A result that was only announced is by no margin."""
    total, test = _rolled(situation, "total"), situation.occasion.test
    return total - _rolled(situation, "target") if test and test.total is not None else 0


FIGURES: dict[str, Figure] = {
    "hp": Figure("creature", "hit points", lambda s, who, _: s.board.known(who).shown_hp),
    "temp_hp": Figure("creature", "temporary hit points", lambda s, who, _: s.board.known(who).temp_hp),
    "pool_hp": Figure("creature", "form's hit points left", lambda s, who, _: s.board.known(who).pool_hp),
    "max_hp": Figure("creature", "maximum hit points", lambda s, who, _: who.max_hp),
    "missing_hp": Figure("creature", "lost hit points", lambda s, who, _: who.max_hp - s.board.known(who).hp),
    "base_hp": Figure(
        "creature",
        "usual maximum",
        lambda s, who, _: who.max_hp if who.base_max_hp is None else who.base_max_hp,
    ),
    "form_hp": Figure("creature", "form's hit points", lambda s, who, _: who.creature.hp),
    "defence": Figure("creature", "own defence", lambda s, who, _: who.creature.defence),
    "healing": Figure("fight", "healing just received", lambda s, who, _: inspections.last_healing(s, who)),
    "level": Figure("creature", "level", lambda s, who, _: who.creature.level),
    "size": Figure("creature", "size", lambda s, who, _: _size(s, who)),
    "proficiency": Figure(
        "creature",
        "proficiency",
        lambda s, who, _: stat_bonuses.proficiency_bonus(s.board.rules, who.creature),
    ),
    "casting": Figure(
        "creature",
        "casting modifier",
        lambda s, who, _: stat_bonuses.casting_of(s.board.rules, who.creature).modifier,
    ),
    "spell_dc": Figure("creature", "spell DC", _spell_dc),
    "count": Figure("creature", "{name}", _remaining, "resource"),
    "value": Figure("creature", "level of {name}", _value, "effect"),
    "lead": Figure("fight", "lead over the others of its name", lambda s, who, _: _lead(s, who)),
    "score": Figure(
        "creature", "{name} score", lambda s, who, name: who.creature.attributes.get(name, 10), "test"
    ),
    "drop": Figure("creature", "loss of {name}", _drop, "test"),
    "holding": Figure("fight", "number of creatures that it has {name}", _holding, "effect"),
    "taken": Figure("fight", "damage taken this turn", lambda s, who, _: _taken(s, who)),
    "dealt_to_source": Figure(
        "fight", "damage that it dealt its source this turn", lambda s, who, _: _dealt_to_source(s, who)
    ),
    "round": Figure("fight", "round", lambda s, *_: s.board.state.round),
    "rounds_left": Figure("fight", "rounds left", lambda s, *_: inspections.rounds_left(s)),
    "rounds_dead": Figure(
        "fight", "rounds since it died", lambda s, who, _: s.board.state.round - who.died_in
    ),
    "slot": Figure("action", "slot level", lambda s, *_: _slot(s)),
    "spell_level": Figure("action", "spell's own level", lambda s, *_: _spell_level(s)),
    "upcast": Figure(
        "action",
        "slot levels above its own",
        lambda s, *_: _slot(s) - (_own_level(s) or _slot(s)),
    ),
    "cost": Figure("action", "points spent", lambda s, *_: _cost(s)),
    "save": Figure("creature", "{name} save", _save_bonus, "test"),
    "challenge": Figure("creature", "challenge rating", lambda s, who, _: _challenge(who)),
    "xp": Figure("creature", "XP value", lambda s, who, _: who.creature.xp),
    "excess": Figure("damage", "damage left over at 0 hit points", lambda s, *_: s.occasion.excess),
    "modifier": Figure("action", "the attack's modifier", lambda s, who, _: _attack_modifier(s, who)),
    "die": Figure("action", "the weapon's die", lambda s, *_: _weapon_dice(s)[1]),
    "dice": Figure("action", "number of the weapon's dice", lambda s, *_: _weapon_dice(s)[0]),
    "attacks": Figure(
        "fight", "number of its attacks this turn", lambda s, who, _: len(swings_this_turn(s, who))
    ),
    "repeats": Figure("action", "number of such attacks this turn", lambda s, *_: len(like_swings(s))),
    "passive": Figure("creature", "{name} DC", _passive, "test"),
    "most": Figure("creature", "full {name}", _most, "resource"),
    "points": Figure("action", "points spent", lambda s, *_: _points(s)),
    "natural": Figure("result", "natural roll", lambda s, *_: _rolled(s, "natural")),
    "total": Figure("result", "total", lambda s, *_: _rolled(s, "total")),
    "margin": Figure("result", "margin", lambda s, *_: _margin(s)),
    "shared": Figure("damage", "shared damage", lambda s, *_: s.occasion.shared),
    "damage": Figure("damage", "damage", lambda s, *_: damage_so_far(s)),
    "suffered": Figure("fight", "{name} damage", inspections.last_damage_of, "condition or type"),
}
