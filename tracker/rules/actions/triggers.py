"""Carrying out a trigger that has heard its moment."""

from tracker.model import events as e
from tracker.model.action import Action
from tracker.model.commands import NO_MODS, Decide
from tracker.model.element import FORESTALLING
from tracker.rules.actions.interpreter import run_steps
from tracker.rules.actions.resources import spend
from tracker.rules.actions.run import ActionRun, SwingTargets
from tracker.rules.context import Context
from tracker.rules.effects.areas import members_of
from tracker.rules.effects.lifecycle import use_up
from tracker.rules.elements.listening import Firing
from tracker.rules.elements.pools import remaining
from tracker.rules.elements.predicate import holds
from tracker.rules.elements.situation import Situation

MAX_CHAIN = 8  # triggers, each set off by the one before
MAX_CHAINED = 2_000  # in one command, that are set off by other triggers

_CHAINED = ""  # the key under which `Context.fired` counts those
_OF_THE_LIVING = ("fight_start", "turn_start", "turn_end", "effect_begins", "effect_ends", "gains", "rests")


def fire(fight: Context, firing: Firing) -> None:
    bearer, borne, trigger = fight[firing.bearer], firing.borne, firing.trigger
    effect = borne.effect
    link = bearer.id, borne.cause, id(trigger)
    mark = (
        f"{borne.cause} of {effect.source if effect else 0}"
        if trigger.once_a_turn and fight.state.turn
        else ""
    )
    if (
        link in fight.chain
        or (mark and (bearer.id, mark) in fight.state.this_turn)
        or not _is_still_borne(fight, firing)
    ):
        return
    other = fight[firing.other] if firing.other else None
    if trigger.when and not holds(trigger.when, Situation(fight, bearer, other, firing.occasion, effect)):
        return
    targets = _targets(fight, firing)
    if not targets or (trigger.spends and remaining(fight.rules, bearer, trigger.spends) < 1):
        return
    if fight.chain and _is_runaway(fight, firing):
        return
    path = _path(fight, firing)
    key = f"{path}/{bearer.id}/trigger"
    decided = fight.amended(Decide, key) if fight.amendments else ()
    if not (decided[-1].fires if decided else not trigger.offer):
        fight.emit(e.Triggered(key, bearer.id, borne.cause, offered=True))
        return
    fight.emit(e.Triggered(key, bearer.id, borne.cause, mark=mark))
    outer = fight.chain, fight.dice
    fight.chain += (link,)
    if firing.moment not in FORESTALLING:  # whose dice decide whether the command's next ones are rolled
        fight.dice = fight.later_dice
    if trigger.spends:
        spend(fight, bearer.id, trigger.spends, by=borne.cause)
    action = Action(borne.cause, qualities=("magical",) if effect and effect.magical else ())
    run = ActionRun(
        fight,
        bearer.id,
        action,
        SwingTargets(targets, targets),
        NO_MODS,
        effect.slot if effect else None,
        firing=firing,
    )
    run_steps(run, path, trigger.steps)
    use_up(fight, bearer.id, (borne,))
    fight.settle()
    fight.chain, fight.dice = outer


def _is_still_borne(fight: Context, firing: Firing) -> bool:
    """Whoever a blow has killed still answers that blow, though death has ended its effects."""
    bearer, effect = fight[firing.bearer], firing.borne.effect
    if bearer.left or firing.borne.cause in bearer.switched_off:
        return False
    if bearer.status == "dead":
        return firing.moment not in _OF_THE_LIVING
    return (
        effect is None
        or firing.moment == "effect_ends"
        or any(kept.id == effect.id for kept in bearer.effects)
    )


def _targets(fight: Context, firing: Firing) -> list[int]:
    effect = firing.borne.effect
    if firing.trigger.to == "members":
        return members_of(fight.state, firing.bearer, firing.borne.cause)
    who = {"self": firing.bearer, "other": firing.other, "source": effect and effect.source}[
        firing.trigger.to
    ]
    if not isinstance(who, int) or fight[who].left or fight[who].side == "lair":
        return []
    return [who] if who == firing.bearer or fight[who].status != "dead" else []


def _is_runaway(fight: Context, firing: Firing) -> bool:
    count = fight.fired[_CHAINED] = fight.fired.get(_CHAINED, 0) + 1
    if len(fight.chain) < MAX_CHAIN and count <= MAX_CHAINED:
        return False
    if count <= MAX_CHAINED + 1:
        text = f"{firing.borne.cause} is left to you: too many triggers have set each other off."
        fight.emit(e.Noted(text, firing.bearer))
    return True


def _path(fight: Context, firing: Firing) -> str:
    """It names no effect by its id, which a correction of an older entry could change."""
    path = f"{firing.occasion.path or firing.moment}~{firing.bearer}.{firing.borne.cause.replace('/', ' ')}"
    before = fight.fired.get(path, 0)
    fight.fired[path] = before + 1
    return f"{path}~{before}" if before else path
