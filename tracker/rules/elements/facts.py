"""The facts of `when`: words that hold or do not.

Each says what it `needs` to be known, so that validation can refuse one that could never hold where it
stands, and how it reads, where `{it}` is the creature and `{name}` the word that follows it.
"""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from tracker.model import events as e
from tracker.model.action import AddEffect, walk
from tracker.model.state import Combatant, Swing
from tracker.rules.d20 import stat_bonuses
from tracker.rules.elements import inspections
from tracker.rules.elements.situation import Situation, Uncertain

MASSIVE_DAMAGE = "massive damage"  # the cause of such a death

Need = Literal["creature", "fight", "other", "action", "result", "damage"]
Takes = Literal["", "effect", "condition or type", "word", "test", "resource", "forbidden"]


class Fact(Struct, frozen=True):
    needs: Need  # a fact of a `creature` or of the `fight` can follow `other`
    says: str
    holds: Callable[[Situation, Combatant, str], object]
    takes: Takes = ""


def has(situation: Situation, who: Combatant, name: str) -> bool:
    rules, granted = situation.board.rules, situation.occasion.granted
    if granted and granted[0] == who.id and name in rules.included(granted[1]):
        return True
    for effect in who.effects:
        if effect.name.lower() == name or (
            effect.name in rules.conditions and name in rules.included(effect.name)
        ):
            return True
    return False


def _cannot(situation: Situation, who: Combatant, what: str) -> bool:
    from tracker.rules.elements.queries import forbidden_by  # restrictions have predicates of their own

    return forbidden_by(situation.board, who, what) is not None


def _is_immune(situation: Situation, who: Combatant, name: str) -> bool:
    from tracker.rules.elements.queries import immunity_to

    source = situation.own if who is situation.other else None
    return immunity_to(situation.board, who, name, source) is not None


def _resists(situation: Situation, who: Combatant, name: str) -> bool:
    """Only its stat block's lists count, and no effect."""
    return name in who.creature.resist or name in who.creature.immune


def _deals(situation: Situation, name: str) -> bool:
    """The save does or, before there is one, the action."""
    save, action = situation.occasion.save, situation.occasion.action
    steps = [save] if save else walk(action.steps_for(*situation.occasion.options) if action else ())
    return any(part.type == name for step in steps for part in getattr(step, "damage", ()))


def _is_source(situation: Situation) -> bool:
    return bool(situation.effect and situation.other and situation.effect.source == situation.other.id)


def _is_stranger(situation: Situation) -> bool:
    """What the same spell has summoned, such as a hand that grapples, stands for the source."""
    own, other = situation.effect, situation.other
    if not (own and own.source) or _is_source(situation):
        return False
    is_summons = own.spell and other and other.summoned and holds_effect(other, own.source, own.spell)
    return not is_summons


def _is_ally(situation: Situation) -> bool:
    return situation.other is not None and (situation.own.side == "foe") == (situation.other.side == "foe")


def _gives(situation: Situation, name: str) -> bool:
    """The effect that is gained, or one that the save is against."""
    occasion, rules = situation.occasion, situation.board.rules
    names = [occasion.effect.name] if occasion.effect else []
    if save := occasion.save:
        names += [
            step.name for step in walk((*save.failure, *(save.fumble or ()))) if type(step) is AddEffect
        ]
        names += inspections.shaken_off(situation)
    return any(
        name in (rules.included(given) if given in rules.conditions else (given.lower(),)) for given in names
    )


def _is_against_this(situation: Situation) -> bool:
    ending, own = situation.occasion.effect, situation.effect
    return bool(situation.occasion.save and ending and own and ending.id == own.id)


def _edge(situation: Situation) -> int:
    test = situation.occasion.test
    return bool(test.advantage) - bool(test.disadvantage) if test else 0


def _has_reach(situation: Situation, reach: str) -> bool:
    occasion = situation.occasion
    if occasion.announced:
        return occasion.distance == ("near" if reach == "melee" else "far")
    return occasion.attack is not None and occasion.attack.reach == reach


def _is_spell(situation: Situation) -> bool:
    """The attack of a spell with the tag `weapon` is a weapon's."""
    action = situation.occasion.action
    if action is None or action.level is None:
        return False
    return not ("weapon" in action.tags and (situation.occasion.attack or "again" in action.tags))


def _kind(situation: Situation) -> str:
    occasion = situation.occasion
    if occasion.is_attack:
        return "attack"
    if occasion.test:
        return occasion.test.kind
    return "save" if occasion.save else "attack" if occasion.attack or occasion.announced else ""


def damage_so_far(situation: Situation) -> int:
    if situation.occasion.damage is None:
        raise Uncertain("It depends on the damage.")
    return situation.occasion.damage


def holds_effect(who: Combatant, source: int, name: str) -> bool:
    return any(effect.source == source and effect.name.lower() == name.lower() for effect in who.effects)


def _is_inside(situation: Situation) -> bool:
    effects = situation.other.effects if situation.other else ()
    return any(effect.inside and effect.source == situation.own.id for effect in effects)


def _skills_used(situation: Situation) -> list[str]:
    attributes = situation.board.rules.attributes
    return [name for name in situation.occasion.uses if name and name not in (*attributes, "initiative")]


def _is_trained(situation: Situation, who: Combatant) -> bool:
    creature = who.creature
    known = (
        *creature.proficient,
        *creature.expert,
        *creature.half,
        *stat_bonuses.origin_skills(situation.board.rules, creature),
    )
    return any(name in known for name in _skills_used(situation))


def _is_counted(situation: Situation, who: Combatant) -> bool:
    """A whole total has the creature's own traits in it, but no effect."""
    creature, occasion = who.creature, situation.occasion
    if situation.effect:
        return False
    if occasion.attack:
        return occasion.attack.bonus is not None
    if occasion.save:
        return occasion.save.save in creature.saves
    if "initiative" in occasion.uses:
        return creature.initiative is not None
    return any(name in creature.skills for name in occasion.uses)


def _is_way(situation: Situation, name: str) -> bool:
    action, attack = situation.occasion.action, situation.occasion.attack
    ways = action.alternatives if action and attack else ()
    taken = [way for way in ways if attack in way.steps]
    combined = (way for way in ways if way.name in situation.occasion.options)
    return any(way.name.lower() == name for way in taken or combined)


def swings_this_turn(situation: Situation, who: Combatant) -> tuple[Swing, ...]:
    state = situation.board.state
    return state.attacks if state.turn == who.id else ()


def like_swings(situation: Situation) -> list[Swing]:
    """Those that it has made in this turn with the action that it is taking."""
    action = situation.occasion.action
    return [
        swing
        for swing in swings_this_turn(situation, situation.own)
        if action and swing.action == action.name
    ]


def _has_turned(situation: Situation) -> bool:
    other = situation.other
    return other is not None and any(swing.target != other.id for swing in like_swings(situation))


def _is_limited(situation: Situation) -> bool:
    action = situation.occasion.action
    return action is not None and bool(
        action.uses or action.recharge or (action.level and not action.at_will)
    )


def _bears(situation: Situation, who: Combatant, name: str) -> bool:
    source = situation.effect and situation.effect.source
    return any(effect.name.lower() == name and effect.source == source for effect in who.effects)


def _is_felled(situation: Situation, who: Combatant) -> bool:
    """The last damage that this command dealt it took it from above 0 to 0."""
    is_massive = False
    for event in reversed(getattr(situation.board, "events", ())):
        if type(event) is e.StatusChanged and event.who == who.id and event.status != "up":
            if not event.cause:
                return True
            is_massive = is_massive or event.cause == MASSIVE_DAMAGE
        if type(event) is e.DamageTaken and event.who == who.id and not event.set:
            # If it was at 0 already, the whole blow was left over.
            left_over: int = getattr(situation.board, "overkill", {}).get(who.id, 0)
            return is_massive and left_over < event.amount - event.absorbed
    return False


def _is_just_bloodied(situation: Situation, who: Combatant) -> bool:
    who = situation.board.known(who)
    return who.is_bloodied and 2 * (who.hp + damage_so_far(situation)) > who.max_hp


FACTS: dict[str, Fact] = {
    "bloodied": Fact("creature", "{it} is bloodied", lambda s, who, _: s.board.known(who).is_bloodied),
    "able": Fact("creature", "{it} is able to act", lambda s, who, _: not _cannot(s, who, "anything")),
    "down": Fact("creature", "{it} is down", lambda s, who, _: who.is_down),
    "dying": Fact("creature", "{it} is dying", lambda s, who, _: who.status == "dying"),
    "dead": Fact("creature", "{it} is dead", lambda s, who, _: who.status == "dead"),
    "party": Fact("creature", "{it} is in the party", lambda s, who, _: who.side == "party"),
    "concentrating": Fact("creature", "{it} is concentrating", lambda s, who, _: who.concentrating),
    "turn": Fact("fight", "{it} is taking its turn", lambda s, who, _: s.board.state.turn == who.id),
    "has": Fact("creature", "{it} has {name}", has, "effect"),
    "immune": Fact("creature", "{it} is immune to {name}", _is_immune, "condition or type"),
    "cannot": Fact("creature", "{it} is barred from {name}", _cannot, "forbidden"),
    "is": Fact(
        "creature",
        "{it} is {name}",
        lambda s, who, name: name in (who.creature.type.lower() or "humanoid"),
        "word",
    ),
    "senses": Fact(
        "creature",
        "{it} has {name}",
        lambda s, who, name: inspections.has_sense(who, name) and not _cannot(s, who, name),
        "word",
    ),
    "trait": Fact(
        "creature", "{it} has {name}", lambda s, who, name: inspections.has_trait(who, name), "word"
    ),
    "tagged": Fact(
        "creature", "{it} is under {name}", lambda s, who, name: inspections.is_tagged(who, name), "word"
    ),
    "within": Fact(
        "creature", "{it} is in {name}", lambda s, who, name: inspections.is_within(who, name), "effect"
    ),
    "with_source": Fact(
        "fight", "{it} is on its source's side", lambda s, who, _: inspections.sides_with_source(s, who)
    ),
    "ran_out": Fact("fight", "this has lasted in full", lambda s, *_: inspections.has_run_out(s)),
    "ended_by": Fact(
        "fight", "{name} has ended this", lambda s, _, name: inspections.is_ended_by(s, name), "word"
    ),
    "area": Fact("action", "it is an area", lambda s, *_: s.occasion.action and s.occasion.action.area),
    "does": Fact("action", "it has {name}", lambda s, _, name: inspections.does(s, name), "word"),
    "twins": Fact("result", "two damage dice match", lambda s, *_: inspections.shows_twins(s)),
    "held": Fact(
        "creature",
        "{it} has {name} from it",
        lambda s, who, name: holds_effect(who, s.own.id, name),
        "effect",
    ),
    "exposed": Fact("other", "the other knows where it is", lambda s, *_: inspections.is_exposed(s)),
    "inside": Fact("other", "the other is in its area", lambda s, *_: _is_inside(s)),
    "together": Fact("other", "the other is in this area too", lambda s, *_: inspections.is_together(s)),
    "wielded": Fact("action", "it is with that weapon", lambda s, *_: inspections.is_wielded(s)),
    "bears": Fact("creature", "{it} has {name} from the same source", _bears, "effect"),
    "bespelled": Fact(
        "creature",
        "{it} is under a spell from the same source",
        lambda s, who, _: inspections.is_bespelled(s, who),
    ),
    "under_spell": Fact(
        "creature", "{it} is under another spell", lambda s, who, _: inspections.is_under_a_spell(s, who)
    ),
    "repeated": Fact("action", "it is to end its source's spell", lambda s, *_: inspections.is_repeated(s)),
    "against_this": Fact("action", "it is to end this", lambda s, *_: _is_against_this(s)),
    "just_bloodied": Fact(
        "creature", "{it} is bloodied by this", lambda s, who, _: _is_just_bloodied(s, who)
    ),
    "reacted": Fact(
        "creature", "{it} has just reacted", lambda s, who, _: inspections.has_just_reacted(s, who)
    ),
    "felled": Fact("creature", "{it} drops to 0 by this", lambda s, who, _: _is_felled(s, who)),
    "expiring": Fact("fight", "this would end now", lambda s, *_: inspections.expires_at(s, "end")),
    "kind": Fact(
        "action",
        "its kind is {name}",
        lambda s, _, name: s.occasion.action and s.occasion.action.kind == name,
        "word",
    ),
    "source": Fact("other", "the other is its source", lambda s, *_: _is_source(s)),
    "others": Fact("other", "the other is not its source", lambda s, *_: _is_stranger(s)),
    "itself": Fact("other", "the other is itself", lambda s, *_: s.other and s.other.id == s.own.id),
    "ally": Fact("other", "the other is an ally", lambda s, *_: _is_ally(s)),
    "enemy": Fact("other", "the other is an enemy", lambda s, *_: s.other and not _is_ally(s)),
    "melee": Fact("action", "it is in melee", lambda s, *_: _has_reach(s, "melee")),
    "ranged": Fact("action", "it is at range", lambda s, *_: _has_reach(s, "ranged")),
    "near": Fact("action", "it is from within 5 feet", lambda s, *_: s.occasion.distance == "near"),
    "far": Fact("action", "it is from beyond 5 feet", lambda s, *_: s.occasion.distance == "far"),
    "magical": Fact("action", "it is magical", lambda s, *_: "magical" in s.occasion.qualities),
    "silvered": Fact("action", "it is silvered", lambda s, *_: "silvered" in s.occasion.qualities),
    "adamantine": Fact("action", "it is adamantine", lambda s, *_: "adamantine" in s.occasion.qualities),
    "spell": Fact("action", "it is a spell", lambda s, *_: _is_spell(s)),
    "weapon": Fact("action", "it is with a weapon", lambda s, *_: _kind(s) == "attack" and not _is_spell(s)),
    "attack": Fact("action", "it is an attack", lambda s, *_: _kind(s) == "attack"),
    "save": Fact("action", "it is a save", lambda s, *_: _kind(s) == "save"),
    "half": Fact(
        "action",
        "it is a save for half",
        lambda s, *_: s.occasion.save and (s.occasion.save.half or s.occasion.save.basic),
    ),
    "action": Fact(
        "action",
        "it is {name}",
        lambda s, _, name: s.occasion.action and s.occasion.action.name.lower() == name,
        "word",
    ),
    "tag": Fact(
        "action",
        "it is {name}",
        lambda s, _, name: s.occasion.action and name in s.occasion.action.tags,
        "word",
    ),
    "uses": Fact("action", "it is with {name}", lambda s, _, name: name in s.occasion.uses, "test"),
    "gives": Fact("action", "it is about being {name}", lambda s, _, name: _gives(s, name), "effect"),
    "way": Fact("action", "it is {name}", lambda s, _, name: _is_way(s, name), "word"),
    "skill": Fact("action", "it is with a skill", lambda s, *_: _skills_used(s)),
    "trained": Fact("action", "it is proficient in the skill", lambda s, who, _: _is_trained(s, who)),
    "counted": Fact("action", "it is in a stated total", lambda s, who, _: _is_counted(s, who)),
    "resists": Fact("creature", "{it} is resistant or immune to {name}", _resists, "condition or type"),
    "deals": Fact(
        "action", "it is against {name} damage", lambda s, _, name: _deals(s, name), "condition or type"
    ),
    "announced": Fact("action", "it is a player's own result", lambda s, *_: s.occasion.announced),
    "named": Fact(
        "action",
        "it is with {name}",
        lambda s, _, name: any(option.lower() == name for option in s.occasion.options),
        "word",
    ),
    "upholds": Fact(
        "creature",
        "{it} is concentrating on {name}",
        lambda s, who, name: (who.concentrating or "").lower() == name,
        "word",
    ),
    "timed": Fact("creature", "this has a duration", lambda s, *_: s.effect and s.effect.expiries),
    "limited": Fact("action", "it is of limited use", lambda s, *_: _is_limited(s)),
    "missed": Fact(
        "action",
        "its last such attack this turn missed",
        lambda s, *_: any(not swing.hit for swing in like_swings(s)[-1:]),
    ),
    "turned": Fact("action", "it has made such an attack on another this turn", lambda s, *_: _has_turned(s)),
    "long_rest": Fact("action", "it is a long rest", lambda s, *_: s.occasion.long_rest),
    "success": Fact("result", "it is a success", lambda s, *_: s.occasion.test and s.occasion.test.success),
    "failure": Fact(
        "result", "it is a failure", lambda s, *_: s.occasion.test and s.occasion.test.success is False
    ),
    "critical": Fact("result", "it is critical", lambda s, *_: s.occasion.critical),
    "fumble": Fact(
        "result",
        "it is a critical failure",
        lambda s, *_: s.occasion.test and s.occasion.test.degree == "critical failure",
    ),
    "advantage": Fact("result", "it is with advantage", lambda s, *_: _edge(s) > 0),
    "disadvantage": Fact("result", "it is with disadvantage", lambda s, *_: _edge(s) < 0),
}
