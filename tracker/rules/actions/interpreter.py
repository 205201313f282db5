"""The one interpreter of steps, for play, triggers, exact odds and the forecast.

An attack, darts and a use of another action unfold into several beats. Any other step is one beat.
"""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.model import action as a
from tracker.model import events as e
from tracker.model.amendments import Adjust, Decide, Retarget
from tracker.model.base import MAX_EVENTS, MAX_SWINGS
from tracker.model.commands import NO_MODS
from tracker.rules.actions.afflictions import save_against
from tracker.rules.actions.attack_plans import attack_key
from tracker.rules.actions.attacks import strike
from tracker.rules.actions.countering import countered
from tracker.rules.actions.economy import count_attack
from tracker.rules.actions.needs import unmet
from tracker.rules.actions.options import with_own_way
from tracker.rules.actions.outcome_steps import OUTCOMES, rolled_amount
from tracker.rules.actions.particulars import is_incidental, needs_target
from tracker.rules.actions.resources import AGAIN, Costs, pay, why_short
from tracker.rules.actions.rollers import opposing_total, roller_of, with_rollers_extras
from tracker.rules.actions.run import ActionRun, SwingTargets
from tracker.rules.context import Context
from tracker.rules.d20.checks import make_check
from tracker.rules.d20.saves import force_saves
from tracker.rules.damage.dealing import deal, halves_at_worst, own_parts, roll_damage
from tracker.rules.damage.sharing import SHARED, as_it_came
from tracker.rules.effects.areas import not_yet_met
from tracker.rules.effects.lifecycle import begin_concentration
from tracker.rules.effects.summons import summon
from tracker.rules.elements.audience import COVER
from tracker.rules.elements.listening import listeners
from tracker.rules.elements.pools import remaining
from tracker.rules.elements.predicate import number
from tracker.rules.elements.queries import why_helpless
from tracker.rules.elements.situation import Occasion, Uncertain

SWINGS = frozenset((a.Attack, a.Use))


def run_action(run: ActionRun, steps: Sequence[a.Step]) -> None:
    """All the steps of an action that the GM has named, with a word on any target that it leaves alone."""
    fight, action, named = run.fight, run.action, run.targets.named
    if action.needs:
        _point_out_needs(run, action, named)
    for who in named if not fight.audience or fight.audience.is_warded(action.name) else ():
        if who in fight.heard["targeted"] or run.actor in fight.heard["aims"]:
            run.targets.named = reachable(fight, run.actor, named, run.occasion("targeted"))
            break
    if AGAIN in action.tags and steps and type(steps[-1]) is a.Enter:
        run.targets.named = not_yet_met(fight, run.actor, action.name, run.targets.named)
    if named and not run.targets.named and needs_target(fight[run.actor].creature, steps):
        return
    first = len(fight.events)
    run_steps(run, str(run.actor), steps)
    is_told = not (fight.chances or fight.audience)
    if is_told and any(step.when for step in steps) and not any(map(is_incidental, steps)):
        _point_out_unaffected(run, fight.events[first:])


def _point_out_unaffected(run: ActionRun, events: Sequence[e.Event]) -> None:
    reached = {getattr(event, field, None) for event in events for field in ("who", "against")}
    for who in dict.fromkeys(run.targets.named).keys() - reached - set(run.steeds(run.actor)):
        run.fight.emit(e.Noted(f"{run.fight[who].label} is not affected.", run.actor))


def _point_out_needs(run: ActionRun, action: a.Action, targets: Sequence[int]) -> None:
    if not run.fight.chances and (missed := unmet(action, map(run.situation, targets or [run.actor]))):
        run.fight.emit(e.NeedUnmet(run.actor, action.name, missed))


def reachable(fight: Context, actor: int | None, targets: Sequence[int], occasion: Occasion) -> Sequence[int]:
    """Without those at whom a trigger, of theirs or of the user's, keeps an action from being aimed."""
    for who in dict.fromkeys(targets):
        if fight.chances:
            own = listeners(fight, "aims", actor, who, occasion) if actor else ()
            for firing in (*own, *listeners(fight, "targeted", who, actor, occasion)):
                fight.chances.doubt(firing)
        elif (actor and fight.heard["aims"] and fight.interrupt("aims", actor, who, occasion)) or (
            who in fight.heard["targeted"] and fight.interrupt("targeted", who, actor, occasion)
        ):
            targets = list(filter(who.__ne__, targets))
    return targets


def run_steps(run: ActionRun, path: str, steps: Sequence[a.Step]) -> None:
    """`path` places each step within the command, and so keys its dice."""
    fight = run.fight
    if len(fight.events) > MAX_EVENTS:
        raise Refused(f"One command may lead to at most {MAX_EVENTS:,} results. Name fewer creatures.")
    for index, step in enumerate(steps):
        if type(step) in _UNFOLDING:
            _UNFOLDING[type(step)](run, f"{path}.{index}", step)
        elif fight.chances:
            fight.beat(_take_step, run, f"{path}.{index}", step)
        else:  # only odds need to be told of a beat
            _take_step(run, f"{path}.{index}", step)


def _take_step(run: ActionRun, path: str, step: a.Step) -> None:
    _SINGLE[type(step)](run, path, step)
    if not run.attached:
        run.fight.settle()


def follow_degree(
    run: ActionRun, path: str, step: a.Attack | a.Save | a.Check, target: int, outcome: Occasion
) -> None:
    """Take the branch of the test's degree."""
    test = outcome.test
    if test is None:
        return
    if isinstance(step, a.Attack):
        name, steps = ("hit", step.hit) if test.success else ("miss", step.miss)
    else:
        name, steps = ("saved", step.success) if test.success else ("failed", step.failure)
    instead = None
    if test.critical or test.fumble:
        instead = {"critical success": step.critical, "critical failure": step.fumble}.get(test.degree or "")
    if steps := steps if instead is None else instead:
        run_steps(run.following(target, outcome), f"{path}.{name}.{target}", steps)


def _attack(run: ActionRun, path: str, step: a.Attack) -> None:
    fight, targets = run.fight, run.targets
    for swing in range(run.swing_count(step.times) if len(targets.named) > 1 else step.times):
        if (target := targets.swing(fight)) is None:
            continue
        if fight.chances:
            fight.beat(_swing, run, f"{path}.{swing}", step, target)
        else:
            _swing(run, f"{path}.{swing}", step, target)


def _swing(run: ActionRun, path: str, step: a.Attack, target: int) -> None:
    fight = run.fight
    if fight.fired and not (run.firing or run.attached) and fight[run.actor].is_down:
        return  # something that an earlier swing set off has dropped it
    if fight.amendments:
        step = _as_adjusted(run, attack_key(path, run.actor), step)
        for amendment in fight.amended(Retarget, attack_key(path, run.actor)):
            (target,) = fight.living([amendment.to])
    if (not step.when or run.applies(step, target)) and not (
        target in fight.heard[COVER] and run.is_covered(target)
    ):
        outcome = strike(run, path, step, target)
        if fight.rules.actions_a_turn:
            count_attack(fight, run.actor, target, outcome)
        if step.hit or step.miss or step.critical or step.fumble:
            follow_degree(run, path, step, target, outcome)
        if not run.attached:
            fight.settle()


def _as_adjusted(run: ActionRun, key: str, step: a.Attack) -> a.Attack:
    """An alternative that an amendment names is for that swing alone."""
    named = [name for amendment in run.fight.amended(Adjust, key) for name in amendment.mods.options]
    for way in reversed(run.action.alternatives):
        if way.name in named:
            usual = run.action.steps_for(*run.mods.options)
            attacks = [other for other in way.steps if isinstance(other, a.Attack)]
            if len(attacks) != 1 or [other for other in way.steps if other is not attacks[0]] != [
                other for other in usual if not isinstance(other, a.Attack)
            ]:
                raise Refused(
                    f"{way.name} changes more than one swing. Undo, and take {run.action.name} again."
                )
            both = run.action.combined((*run.mods.options, *named)) or ()
            return next((other for other in both if isinstance(other, a.Attack)), attacks[0])
    return step


def _damage(run: ActionRun, path: str, step: a.Damage) -> None:
    """Each dart may go to another target."""
    for dart in range(step.times):
        if step.times == 1 or step.to == "self":
            run.fight.beat(_hurt, run, f"{path}.{dart}", step, None)
        elif target := run.targets.swing(run.fight):
            run.fight.beat(_hurt, run, f"{path}.{dart}", step, target)


def _hurt(run: ActionRun, path: str, step: a.Damage, darted: int | None) -> None:
    fight = run.fight
    targets = (
        run.recipients(step)
        if darted is None
        else [darted] * (run.applies(step, darted) and not run.is_covered(darted))
    )
    if targets and (parts := own_parts(step.damage, run.situation, targets[0])):
        roller, averaged = roller_of(run, targets)
        occasion = run.occasion(path)
        if run.firing and step.damage == (a.DamagePart(SHARED),):
            amounts = as_it_came(fight, run.actor, run.firing.occasion.shared)
            parts = [("", a.DamagePart(str(amount), kind)) for kind, amount in amounts.items()]
            occasion.qualities = run.firing.occasion.qualities
        parts = with_rollers_extras(run, roller, targets[0], occasion, parts)
        key = _key_for_all(path, step) if step.shared and run.attached else path
        damage = roll_damage(fight, key, roller, parts, critical=run.mods.critical, averaged=averaged)
        for who in targets:
            deal(
                fight,
                who,
                run.source,
                damage,
                replace(occasion),
                share="half" if step.half else "double" if step.double else "full",
                spare=run.mods.knock_out,
                cause=step.name or run.cause,
            )
    if not run.attached:
        fight.settle()


def _key_for_all(path: str, step: a.Damage) -> str:
    """After the save's own path come its result, the target, this step and the dart."""
    first = step.damage[0]
    return f"{path.rsplit('.', 4)[0]}.{first.dice}{first.type}"


def _save_occasion(run: ActionRun, path: str, step: a.Save) -> Occasion:
    """A save that would end the effect whose trigger it is counts as one against that effect."""
    occasion = run.occasion(path)
    occasion.save = step
    if (
        run.firing
        and run.effect
        and any(type(then) is a.RemoveEffect and not then.name for then in a.walk(step.success))
    ):
        occasion.effect = run.effect
    return occasion


def _save(run: ActionRun, path: str, step: a.Save) -> None:
    targets = run.recipients(step)
    if not targets:
        return
    roller, averaged, occasion = None, False, _save_occasion(run, path, step)
    if parts := own_parts(step.damage, run.situation, targets[0]):
        roller, averaged = roller_of(run, targets)
        parts = with_rollers_extras(run, roller, targets[0], occasion, parts)
        if not (step.half or run.firing) and halves_at_worst(run.fight, run.actor, occasion):
            step = replace(step, half=True)
    outcomes = force_saves(
        run.fight,
        step if isinstance(step.dc, int) else replace(step, dc=number(step.dc, run.situation(targets[0]))),
        targets,
        occasion,
        parts=parts,
        mods=run.mods,
        source=run.source,
        roller=roller,
        averaged=averaged,
        triggered=run.firing is not None,
    )
    if step.failure or step.success or step.critical or step.fumble:
        for who, outcome in outcomes.items():
            follow_degree(run, path, step, who, outcome)


def _check(run: ActionRun, path: str, step: a.Check) -> None:
    for who in run.recipients(step):
        dc = rolled_amount(run, f"{path}.{who}", str(step.dc), who, run.action.name)  # dice make it a contest
        dc += opposing_total(run, f"{path}.{who}", step) if step.opposed else 0
        by_user = step.by == "self"
        is_flat = a.FLAT in step.skills
        outcome = make_check(
            run.fight,
            run.actor if by_user else who,
            step.skills,
            dc if step.dc or step.opposed else None,
            f"{path}.{who}" if by_user and not step.shared else path,
            cause=run.action.name,
            action=run.action if by_user or is_flat else None,
            mods=run.mods if by_user else replace(NO_MODS, ruling=None if run.outcome else run.mods.ruling),
            against=who if by_user else None,
            is_attack=step.attack,
            graded=step.critical is not None or step.fumble is not None,
        )
        follow_degree(run, path, step, who, outcome)


def _affliction(run: ActionRun, path: str, step: a.Affliction) -> None:
    for who in run.recipients(step):
        if reached := save_against(run, path, step, who):
            stage, outcome = reached
            run_steps(run.following(who, outcome), f"{path}.stage.{who}", stage.steps)


def _budget(run: ActionRun, path: str, step: a.Budget) -> None:
    fight = run.fight
    if fight.chances:
        raise Uncertain("It depends on a total of hit points.")
    left = fight.roll(run.amount(step.dice), path, run.actor, "roll", run.action.name).total
    for who in sorted(run.recipients(step), key=lambda who: fight[who].shown_hp):
        if fight[who].shown_hp > left:
            fight.emit(
                e.Noted(f"{fight[who].label} has more hit points than the {left} that are left.", run.actor)
            )
        else:
            left -= fight[who].shown_hp
            run_steps(run.following(who, run.occasion(path)), f"{path}.{who}", step.steps)


def _each(run: ActionRun, path: str, step: a.Each) -> None:
    for who in run.recipients(step)[: 1 if step.first else None]:
        inner = replace(run.following(who, run.outcome or run.occasion(path)), mods=run.mods)
        run_steps(inner, f"{path}.{who}", step.steps)


def _offer(run: ActionRun, path: str, step: a.Offer) -> None:
    """With no GM to ask, as in the odds and the forecast, it is not taken."""
    fight, cause = run.fight, f"{run.action.name} ({step.terms})"
    for who in run.recipients(step):
        key = f"{path}/{who}/trigger"
        is_taken = any(decided.fires for decided in fight.amended(Decide, key)[-1:])
        if not (fight.chances or fight.audience):
            fight.emit(e.Triggered(key, who, cause, offered=not is_taken))
        inner = run if step.to == "self" else run.following(who, run.outcome or run.occasion(path))
        run_steps(inner, path, step.steps if is_taken else step.otherwise)


def _chance(run: ActionRun, path: str, step: a.Chance) -> None:
    if run.applies(step):
        total = run.fight.roll(run.amount(step.dice), path, run.actor, "roll", run.action.name).total
        if reached := [band for band in step.bands if band.least <= total]:
            band = max(reached, key=lambda band: band.least)
            # With targets of its own, because exact odds try each band in turn.
            targets = SwingTargets(run.targets.named, run.targets.already_down)
            run_steps(replace(run, targets=targets), f"{path}.{band.least}", band.steps)


def _use(run: ActionRun, path: str, step: a.Use) -> None:
    fight, actor = run.fight, run.actor
    payer = fight.state.creatures[actor].owner or actor
    action = fight.state.creatures[payer].creature.actions_by_name.get(step.action)
    if action is None or (step.when and not fight.ask(run.applies, step)):  # it may be in another form by now
        return
    options = (step.alternative,) if step.alternative else run.mods.options
    if action.alternatives:
        options = fight.ask(with_own_way, fight, payer, action, options)
    steps = action.steps_for(*options) if options else action.steps
    # A legendary action has paid for the spell that it casts, but a multiattack must pay for a breath.
    costs = [(action.resource, 1)] if action.recharge or (action.uses and action.level is None) else []
    aims_itself = action.area or action.targets > 1 or not SWINGS.isdisjoint(map(type, steps))
    times = step.times * (fight.ask(_counted, fight, payer, step.for_each) if step.for_each else 1)
    for use in range(min(times, MAX_SWINGS)):
        if not fight.ask(_can_go_on, run, payer, action, costs):
            return
        targets = run.targets
        if step.elsewhere and not (targets := targets.not_yet_swung_at(fight)).named:
            fight.emit(e.Noted(f"{action.name} must go to another target: name one more.", actor))
            return
        # A part whose first step has its own `when` is passed over where it does not fit.
        if action.needs and not (use or run.firing or fight.audience or (steps and steps[0].when)):
            _point_out_needs(run, action, targets.named[targets.swings :][:1] or targets.named[-1:])
        if targets.named and not aims_itself and needs_target(fight[payer].creature, steps):
            if (target := targets.swing(fight)) is None:
                continue
            targets = SwingTargets((target,), (target,))
        if costs:
            fight.beat(pay, fight, payer, costs)
        if (
            action.level is not None
            and countered(fight, actor, action, None, [], f"{path}.{use}") is not None
        ):
            continue
        if action.concentration:
            fight.beat(begin_concentration, fight, actor, action.name, action.lasts)
        part = ActionRun(fight, actor, action, targets, run.mods, None, False, run.attached)
        if action.level is None or not fight.heard["targeted"] or _finds_a_target(part, f"{path}.{use}.aim"):
            run_steps(part, f"{path}.{use}", steps)


def _finds_a_target(part: ActionRun, path: str) -> bool:
    """A ward against spells knows nothing of the action that casts one, so it is asked again."""
    named = part.targets.named
    left = reachable(part.fight, part.actor, named, part.occasion(path))
    if len(left) < len(named):
        part.targets = SwingTargets(left, part.targets.already_down)
    return bool(left) or not named


def _cancel(run: ActionRun, path: str, step: a.Cancel) -> None:
    OUTCOMES[a.Cancel](run, path, step)
    firing = run.firing
    if step.reflects and firing and firing.other and (action := firing.occasion.action) and run.applies(step):
        attack, user = firing.occasion.attack, firing.other
        # Of an announced attack only the total is known, so its action's own is rolled.
        steps = action.steps if attack is None or firing.occasion.announced else (attack,)
        turned = [
            replace(part, times=1) if attack and isinstance(part, a.Attack) else part
            for part in steps
            if getattr(part, "to", "target") == "target"
        ]
        run.fight.emit(e.Noted(f"{action.name} turns on {run.fight[user].label}.", run.actor))
        aim = SwingTargets((user,), (user,))
        run_steps(ActionRun(run.fight, user, action, aim, NO_MODS, firing.occasion.slot), path, turned)


def _counted(fight: Context, who: int, resource: str) -> int:
    return remaining(fight.rules, fight[who], resource)


def _can_go_on(run: ActionRun, payer: int, action: a.Action, costs: Costs) -> bool:
    fight = run.fight
    if action.kind != "trait" and why_helpless(fight.rules, fight.state.creatures[run.actor]):
        return False
    if costs and why_short(fight.rules, fight[payer], costs):
        fight.emit(e.Noted(f"{action.name} is spent.", run.actor))
        return False
    return True


Handler = Callable[[ActionRun, str, Any], None]

_UNFOLDING: dict[type, Handler] = {a.Attack: _attack, a.Damage: _damage, a.Use: _use}
_SINGLE: dict[type, Handler] = {
    a.Save: _save,
    a.Check: _check,
    a.Affliction: _affliction,
    a.Budget: _budget,
    a.Each: _each,
    a.Offer: _offer,
    a.Chance: _chance,
    a.Summon: summon,
    **OUTCOMES,
    a.Cancel: _cancel,
}
