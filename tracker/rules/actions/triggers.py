"""Carrying out a trigger that has heard its moment."""

from functools import lru_cache
from operator import attrgetter

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.model import events as e
from tracker.model.action import Action, Damage, Save, walk
from tracker.model.amendments import Decide
from tracker.model.commands import NO_MODS
from tracker.model.element import BEFORE_THE_RESULT, CHOSEN_MOMENTS, FORESTALLING, Trigger
from tracker.model.state import ABIDING, REACTION, Combatant, Effect, slot_resource
from tracker.rules.actions.countering import countered
from tracker.rules.actions.dispelling import AFAR
from tracker.rules.actions.interpreter import run_steps
from tracker.rules.actions.options import is_choice
from tracker.rules.actions.resources import (
    AGAIN,
    Costs,
    costs_of,
    slot_for,
    spend,
    uses_slot,
    why_not_acting,
    why_short,
)
from tracker.rules.actions.run import ActionRun, SwingTargets, is_out_of_reach
from tracker.rules.amendments.reactions import announce_casting
from tracker.rules.context import Context
from tracker.rules.effects.areas import members_of
from tracker.rules.effects.lifecycle import begin_concentration, use_up
from tracker.rules.elements.audience import COVER
from tracker.rules.elements.facts import holds_effect
from tracker.rules.elements.index import Borne, index_of
from tracker.rules.elements.listening import Firing
from tracker.rules.elements.pools import remaining
from tracker.rules.elements.predicate import holds
from tracker.rules.elements.queries import forbidden_by, why_helpless
from tracker.rules.elements.situation import Occasion, Situation

MAX_CHAIN = 8  # triggers, each set off by the one before
MAX_CHAINED = 2_000  # in one command, that are set off by other triggers

_ID = attrgetter("id")
_CHAINED = ""  # the key under which `Context.fired` counts those
_STOPPED = "/"  # and that under which it notes that the GM has been told
_PAID_CHOICE = "/"  # in `Context.traits_used`
_OF_THE_LIVING = ("fight_start", "turn_start", "turn_end", "effect_begins", "effect_ends", "gains", "rests")
_OF_AN_AREA = ("effect_begins", "turn_start", "turn_end")  # when it does its work on a member


def fire(fight: Context, firing: Firing) -> None:
    bearer, borne, trigger = fight.state.creatures[firing.bearer], firing.borne, firing.trigger
    effect = borne.effect
    if trigger.offer and fight.audience and bearer.spent and _has_run_out(fight, bearer, borne, trigger):
        return  # as it would below, after more work
    # Many creatures may overhear one event with the same trait, and must not set each other off.
    # An action is paid for, so its copies may: one mage counters another's Counterspell.
    link = bearer.id if borne.action or trigger.whose in ("self", "source") else 0, borne.cause, trigger
    mark = (
        f"{borne.cause} of {effect.source if effect else 0}"
        if trigger.once_a_turn
        and fight.state.turn
        and (firing.moment == "effect_begins" or not trigger.only_entering)
        else ""
    )
    if (
        link in fight.chain
        or (borne.option and borne.option not in firing.occasion.options)  # an earlier swing has had it
        or (mark and (bearer.id, mark) in fight.state.this_turn)
        or not _is_still_borne(fight, firing)
    ):
        return
    # An offer that comes before a test is made after it, when its `when` can ask how the test went.
    offered = trigger.offer
    if offered and fight.audience:
        if (verdict := fight.audience.verdict_on(borne)) == "never" or _is_excess(fight, firing):
            return
        offered = verdict != "at once"
    named = trigger.offer and is_named(fight, firing)
    early = offered and not named and firing.moment in BEFORE_THE_RESULT and not firing.path
    if trigger.when and not early and not _holds(fight, firing, firing.occasion):
        if not _may_hold(fight, firing):
            return
        offered = True
    targets = _targets(fight, firing)
    if not targets or (fight.chain and _is_runaway(fight, firing)):
        return
    if effect and effect.inside and effect.spell and _is_outdone(bearer, effect, trigger):
        return
    if effect and effect.inside and firing.moment in _OF_AN_AREA and _is_sheltered(fight, firing, effect):
        return
    path = firing.path or _path(fight, firing)
    key = f"{path}/{bearer.id}/trigger"
    decided = fight.amended(Decide, key)[-1:] if fight.amendments else ()
    asked = decided[0].slot if decided else firing.occasion.slot if named else None
    slot, costs = _costs(bearer, borne, trigger, asked)
    if (costs or borne.action) and (reason := _why_unable(fight, bearer, borne, costs)):
        is_latest_word = decided and decided[0].fires and decided[0] is fight.amendments[-1]
        if is_latest_word or (named and not decided and not fight.chances):
            raise Refused(reason)
        return
    if named:
        fight.traits_used += ((bearer.id, borne.cause),)
    elif costs and trigger.offer and not offered:
        fight.traits_used += ((bearer.id, _PAID_CHOICE),)
    if not (decided[0].fires if decided else named or not offered):
        if early:
            fight.pending.append(replace(firing, path=path))
        else:
            fight.emit(
                e.Triggered(
                    key, bearer.id, borne.cause, offered=True, quiet=trigger.quiet, moment=firing.moment
                )
            )
        return
    fight.emit(e.Triggered(key, bearer.id, borne.cause, mark=mark, quiet=not trigger.steps))
    outer = fight.chain, fight.dice
    fight.chain += (link,)
    if firing.moment not in FORESTALLING:  # whose dice decide whether the command's next ones are rolled
        fight.dice = fight.later_dice
    owed = countered(fight, bearer.id, borne.action, slot, costs, path) if borne.action else None
    for resource, amount in costs if owed is None else owed:
        spend(fight, bearer.id, resource, amount, by=borne.cause)
    if owed is not None:
        fight.chain, fight.dice = outer
        return
    action = borne.action or _as_action(borne.cause, bool(slot or (effect and effect.magical)))
    if trigger.qualities:
        action = replace(action, qualities=(*action.qualities, *trigger.qualities))
    if slot:
        firing = replace(
            firing, occasion=replace(firing.occasion, slot=slot, level=action.level or trigger.slot)
        )
    if borne.action and action.level is not None:
        announce_casting(fight, bearer.id, action, slot)
    if action.concentration:
        begin_concentration(fight, bearer.id, action.name, action.lasts)
    slot = slot or (effect.slot if effect else None)
    run = ActionRun(fight, bearer.id, action, SwingTargets(targets, targets), NO_MODS, slot, firing=firing)
    run_steps(run, path, trigger.steps)
    if trigger.once:
        use_up(fight, bearer.id, (borne,))
    fight.settle()
    fight.chain, fight.dice = outer


@lru_cache(maxsize=256)
def _as_action(cause: str, magical: bool) -> Action:
    return Action(cause, qualities=("magical",) * magical)


def _is_outdone(bearer: Combatant, member: Effect, trigger: Trigger) -> bool:
    """Of two castings of a spell around a creature, only the higher strikes it, or else the later."""
    return any(
        other.inside
        and other.spell == member.spell
        and (other.slot or 0, other.id) > (member.slot or 0, member.id)
        for other in bearer.effects
    ) and any(type(step) in (Save, Damage) for step in walk(trigger.steps))


def _is_sheltered(fight: Context, firing: Firing, member: Effect) -> bool:
    """A spell's area meets total cover, suppression and `targeted` triggers as its casting would."""
    who = firing.bearer
    if member.steadfast or who == member.source:
        return False
    if not member.spell:
        return _wards_off(fight, firing, who, member.source)
    at_work = (borne.on(fight[who]).effect for borne in index_of(fight.rules, fight[who]).every)
    is_suppressed = not any(effect and effect.id == member.id for effect in at_work)
    if is_suppressed or (who in fight.heard[COVER] and is_out_of_reach(fight, member.source, who)):
        return True
    owner = member.source
    if fight.chances or not owner or not (who in fight.heard["targeted"] or owner in fight.heard["aims"]):
        return False
    # One that is around its caster comes from the caster, and so cannot get out of what shuts that one in.
    is_around = any(old.name == member.name and AFAR not in old.tags for old in fight[owner].effects)
    tags = (AGAIN, "lasting", *("around",) * is_around)
    spell = Action(member.spell, firing.trigger.steps, area=True, level=member.spell_level, tags=tags)
    occasion = Occasion(f"{firing.moment}.{owner}", spell, qualities=("magical",), slot=member.slot)
    is_kept_in = is_around and fight.interrupt("aims", owner, who, occasion)
    return is_kept_in or fight.interrupt("targeted", who, owner, occasion)


def _wards_off(fight: Context, firing: Firing, who: int, owner: int | None) -> bool:
    """An aura that is no spell meets `targeted` triggers too, so that it stays on its own plane."""
    if fight.chances or who == owner or who not in fight.heard["targeted"]:
        return False
    aura = Action(firing.borne.cause, kind="trait", area=True, tags=("lasting",))
    return fight.interrupt("targeted", who, owner, Occasion(f"{firing.moment}.{owner}.{who}", aura))


def _has_run_out(fight: Context, bearer: Combatant, borne: Borne, trigger: Trigger) -> bool:
    is_reaction = borne.action and borne.action.kind == "reaction"
    for resource in (REACTION,) if is_reaction else trigger.spends:
        if resource in bearer.spent and remaining(fight.rules, bearer, resource) < 1:
            return True
    return False


def _is_excess(fight: Context, firing: Firing) -> bool:
    """With no GM, a creature pays for one choice a command."""
    return firing.moment in ("hitting", "attacks") and (firing.bearer, _PAID_CHOICE) in fight.traits_used


def is_named(fight: Context, firing: Firing) -> bool:
    """Whether the command has asked for this offer, and has not had it yet."""
    cause = firing.borne.cause
    return (
        cause in firing.occasion.options
        and firing.moment in CHOSEN_MOMENTS
        and is_choice(firing.trigger)
        and not firing.path
        and (firing.bearer, cause) not in fight.traits_used
    )


def _holds(fight: Context, firing: Firing, occasion: Occasion) -> bool:
    creatures = fight.state.creatures
    other = creatures[firing.other] if firing.other else None
    situation = Situation(fight, creatures[firing.bearer], other, occasion, firing.borne.effect)
    return holds(firing.trigger.when, situation)


def _may_hold(fight: Context, firing: Firing) -> bool:
    """Only the table knows from how far a player's announced hit came, so the GM is asked."""
    occasion = firing.occasion
    return (
        occasion.announced
        and not occasion.distance
        and any(_holds(fight, firing, replace(occasion, distance=distance)) for distance in ("near", "far"))
    )


def _costs(bearer: Combatant, borne: Borne, trigger: Trigger, asked: int | None) -> tuple[int | None, Costs]:
    """A creature without slots casts without them, as it does any spell."""
    if action := borne.action:
        slot = (
            slot_for(bearer, action.level, asked)
            if action.level and uses_slot(bearer, action, asked)
            else asked or action.level
        )
        return slot and max(slot, action.level or 0), costs_of(bearer, action, asked)
    if not trigger.spends:
        return None, []
    costs = [(name, trigger.spends.count(name)) for name in dict.fromkeys(trigger.spends) if name != "slot"]
    if "slot" not in trigger.spends:
        return None, costs
    slot = max(slot_for(bearer, trigger.slot, asked), trigger.slot)
    return slot, costs + [(slot_resource(slot), 1)] * bool(bearer.creature.slots)


def _why_unable(fight: Context, bearer: Combatant, borne: Borne, costs: Costs) -> str | None:
    if borne.action and (reason := why_not_acting(fight.rules, bearer, borne.action)):
        return reason
    if (REACTION, 1) in costs and (cause := why_helpless(fight.rules, bearer, "reactions")):
        return f"{bearer.label} is {cause}, and cannot react."
    return why_short(fight.rules, bearer, costs)


def _is_still_borne(fight: Context, firing: Firing) -> bool:
    """Whoever a blow has killed still answers that blow, though death has ended its effects."""
    bearer, effect = fight.state.creatures[firing.bearer], firing.borne.effect
    if bearer.left or firing.borne.cause in bearer.switched_off:
        return False
    if bearer.status == "dead":
        return firing.moment not in _OF_THE_LIVING or bool(effect and ABIDING in effect.tags)
    return (
        effect is None
        or effect.id < 0
        or firing.moment == "effect_ends"
        or effect.id in map(_ID, bearer.effects)
    )


def _is_shut_in(fight: Context, who: int, holder: int) -> bool:
    """The holder's actions reach through the cover that it gives, as to the swallowed. Its aura does not."""
    cover = forbidden_by(fight, fight[who], "being_targeted")
    return bool(cover and cover.effect and cover.effect.source == holder)


def _targets(fight: Context, firing: Firing) -> list[int]:
    to, effect = firing.trigger.to, firing.borne.effect
    if to in ("members", "held"):
        return _those_it_has(fight, firing)
    who = (
        firing.bearer
        if to == "self"
        else firing.other
        if to == "other"
        else effect.source
        if effect
        else None
    )
    if who is None or (target := fight[who]).left or target.side == "lair":
        return []
    return [who] if who == firing.bearer or target.status != "dead" else []


def _those_it_has(fight: Context, firing: Firing) -> list[int]:
    """In its area, or in its hold."""
    if firing.trigger.to == "members":
        members = members_of(fight.state, firing.bearer, firing.borne.cause)
        reached = (who for who in members if not _is_shut_in(fight, who, firing.bearer))
        return [who for who in reached if not _wards_off(fight, firing, who, firing.bearer)]
    return [
        who.id for who in fight.state.fighters() if holds_effect(who, firing.bearer, firing.trigger.held_by)
    ]


def _is_runaway(fight: Context, firing: Firing) -> bool:
    count = fight.fired[_CHAINED] = fight.fired.get(_CHAINED, 0) + 1
    if len(fight.chain) < MAX_CHAIN and count <= MAX_CHAINED:
        return False
    if _STOPPED not in fight.fired:
        fight.fired[_STOPPED] = 1
        text = f"{firing.borne.cause} is left to you: too many triggers have set each other off."
        fight.emit(e.Noted(text, firing.bearer))
    return True


def _path(fight: Context, firing: Firing) -> str:
    """It names no effect by its id, which a correction of an older entry could change."""
    path = f"{firing.occasion.path or firing.moment}~{firing.bearer}.{firing.borne.cause.replace('/', ' ')}"
    before = fight.fired.get(path, 0)
    fight.fired[path] = before + 1
    return f"{path}~{before}" if before else path
