"""Turns and rounds, and all that happens by itself as they start and end."""

from tracker.errors import Refused
from tracker.model import events as e
from tracker.model.action import DamagePart, Edge
from tracker.model.commands import Delay, EndFight, NextTurn, Remove, Start
from tracker.rules.actions.resources import refresh, roll_recharges
from tracker.rules.context import Context
from tracker.rules.d20.rolling import make_save
from tracker.rules.damage import hit_points
from tracker.rules.damage.dealing import REGENERATION_STOPPED, deal, roll_damage, settle
from tracker.rules.effects.active import of_kind
from tracker.rules.effects.lifecycle import die, end_effects, expire, let_go
from tracker.rules.joining import bring_in_wave
from tracker.rules.turns.order import next_up, put_beside, roll_initiative, take_places, takes_turns


def start(fight: Context, _: Start) -> None:
    state = fight.state
    if state.round:
        raise Refused("The fight has already begun. Use next.")
    if next_up(state) is None:
        raise Refused("Nobody is here to fight. Add creatures first.")
    present = [each for each in state.creatures.values() if not each.left]
    roll_initiative(fight, [each.id for each in present])
    take_places(fight, [each.id for each in present if each.initiative is None])
    _advance(fight)


def next_turn(fight: Context, _: NextTurn) -> None:
    state = fight.state
    if not state.round:
        raise Refused("The fight has not begun. Use start.")
    if state.turn is not None:
        _end_turn(fight, state.turn)
    elif next_up(state) is None:
        raise Refused("Nobody is left to take a turn.")
    _advance(fight)


def delay(fight: Context, command: Delay) -> None:
    state = fight.state
    if state.turn is None:
        raise Refused("It is nobody's turn.")
    to_come = [who for who in state.waiting if takes_turns(state, fight[who])]
    if not to_come:
        raise Refused(f"{fight[state.turn].label} is the last to act in this round.")
    after = command.after or to_come[0]
    if after not in to_come:
        raise Refused(f"{fight.present(after).label} has no turn to come in this round.")
    fight.emit(e.TurnDelayed(state.turn, after))
    put_beside(fight, state.turn, after, True, to_act=True)
    _advance(fight)


def remove(fight: Context, command: Remove) -> None:
    named = dict.fromkeys(fight.present(who).id for who in command.targets)
    if not named:
        raise Refused("Name at least one creature.")
    lairs = [each.id for each in fight.state.in_order() if each.owner in named and each.id not in named]
    for who in (*named, *lairs):
        let_go(fight, who, "left")
        fight.emit(e.CreatureLeft(who))
    turn = fight.state.turn
    if turn is not None and fight[turn].left:
        expire(fight, turn, "end")
        _advance(fight)


def end_fight(fight: Context, _: EndFight) -> None:
    if fight.state.ended:
        raise Refused("The fight has already ended. Undo or next takes it up again.")
    fight.emit(e.FightEnded())


def _advance(fight: Context) -> None:
    while True:
        state = fight.state
        for place in state.waiting:
            if takes_turns(state, state.creatures[place]):
                _start_turn(fight, place)
                return
            if state.effects_made:
                expire(fight, place, "start", "end")
        if next_up(fight.state) is None:
            fight.emit(e.TurnStarted(None))
            return
        fight.emit(e.RoundStarted(state.round + 1))
        if state.effects_made:
            expire(fight, None, "start")
        if state.reserves:
            bring_in_wave(fight, state.round + 1)


def _start_turn(fight: Context, who: int) -> None:
    state = fight.state
    actor = state.creatures[who]
    if who in state.delayed:
        fight.emit(e.TurnStarted(who, resumed=True))
        return
    fight.emit(e.TurnStarted(who))
    if actor.spent:
        refresh(fight, who, ("round",), "turn")
    # Before expiry, so that an effect of N rounds works N times whoever's turn it began in.
    if (actor.effects or actor.creature.standing_modifiers) and of_kind(
        fight.rules, actor, "ongoing", "regenerate"
    ):
        _suffer_ongoing(fight, who, "start")
        _regenerate(fight, who)
    if state.effects_made:
        expire(fight, who, "start")
    if actor.spent and fight[who].status != "dead":
        roll_recharges(fight, who)
    if actor.status == "dying" and fight[who].status == "dying":
        if of_kind(fight.rules, actor, "undying"):
            die(fight, who, "did not regenerate")
        else:
            hit_points.death_save(fight, who)


def _end_turn(fight: Context, who: int) -> None:
    actor = fight.state.creatures[who]
    if actor.effects or actor.creature.standing_modifiers:
        _suffer_ongoing(fight, who, "end")
    if fight.state.effects_made:
        expire(fight, who, "end")
    for effect in actor.effects:
        if effect.save and effect in fight[who].effects:
            step = f"end.{effect.id}"
            if make_save(fight, step, who, effect.save, effect.dc, effect.name, magical=effect.magical):
                end_effects(fight, who, effect.__eq__, "saved")


def _suffer_ongoing(fight: Context, who: int, edge: Edge) -> None:
    for index, (cause, modifier) in enumerate(of_kind(fight.rules, fight[who], "ongoing")):
        if (modifier.when == "end") == (edge == "end") and fight[who].status != "dead":
            step = f"{edge}.{who}.ongoing{index}"
            source = next((each.source for each in fight[who].effects if each.name == cause), None)
            part = DamagePart(modifier.amount, modifier.only[0] if modifier.only else "")
            deal(fight, step, who, source, roll_damage(fight, step, None, [("", part)]), cause=cause)
            settle(fight, step)


def _regenerate(fight: Context, who: int) -> None:
    for index, (cause, modifier) in enumerate(of_kind(fight.rules, fight[who], "regenerate")):
        actor = fight[who]
        alive = actor.hp or (actor.status != "dead" and of_kind(fight.rules, actor, "undying"))
        stopped = modifier.unless and any(each.name == REGENERATION_STOPPED for each in actor.effects)
        if alive and actor.hp < actor.max_hp and not stopped:
            amount = fight.roll(modifier.amount, f"start.regenerate{index}", who, "healing").total
            hit_points.heal(fight, who, amount, who, cause or "regeneration")
