"""Poisons, diseases and whatever else goes by stages."""

from msgspec.structs import replace

from tracker.model.action import AddEffect, Affliction, Save, Stage
from tracker.model.element import DegreeName, Trigger
from tracker.model.events import Noted
from tracker.model.state import Effect, State
from tracker.rules.actions.run import ActionRun
from tracker.rules.d20.saves import force_saves
from tracker.rules.effects.durations import after_rounds
from tracker.rules.effects.lifecycle import add_effect, end_effects
from tracker.rules.elements.situation import Occasion

_WORSE_BY: dict[DegreeName | None, int] = {
    "critical failure": 2,
    "failure": 1,
    "success": -1,
    "critical success": -2,
}
_OUTLASTS_A_FIGHT = 100  # rounds


def save_against(run: ActionRun, path: str, step: Affliction, who: int) -> tuple[Stage, Occasion] | None:
    """Roll the save and move the affliction. Returns the stage that the creature has reached, if any."""
    fight = run.fight
    old = next((effect for effect in fight[who].effects if effect.name == step.name), None)
    if old and not (step.under_way or step.worsens):
        fight.emit(Noted(f"{fight[who].label} has {step.name} already.", run.actor))
        return None
    save = Save(step.save, step.dc, failure=(AddEffect(step.name),), elements=step.elements)
    outcome = force_saves(
        fight, save, [who], run.occasion(path), parts=(), mods=run.mods, source=run.source, roller=None
    )[who]
    change = _WORSE_BY[outcome.test.degree] if outcome.test else 0
    if change <= 0 and not step.under_way:
        return None
    rallied = step.virulent and change == -1 and not step.rallied
    if step.virulent and change < 0:
        change = 0 if rallied else -1
    level = min((old.level if old else 0) + change, len(step.stages))
    if level < 1 or (step.frail and change < 0):
        end_effects(fight, who, lambda effect: effect.name == step.name, "saved")
        return None
    end_effects(fight, who, lambda effect: effect.during == step.name, step.name)
    stage = step.stages[level - 1]
    again = _next_saves(fight.state, who, replace(step, under_way=True, rallied=rallied, when=()), stage)
    limit = (after_rounds(fight.state, step.rounds),) if step.rounds else ()
    effect = Effect(
        0,
        step.name,
        level,
        tuple(replace(trigger, qualities=run.action.qualities) for trigger in again),
        run.source,
        expiries=old.expiries if old else limit,
        tags=run.action.qualities,
    )
    add_effect(fight, who, effect)
    return stage, outcome


def _next_saves(state: State, who: int, step: Affliction, stage: Stage) -> tuple[Trigger, ...]:
    """The tracker keeps no time between fights, so after a rest it asks whether a long stage is over.

    A short one is over by the next fight, whose rounds are numbered anew.
    """
    says = f"{step.save.capitalize()} save DC {step.dc}"
    if stage.rounds >= _OUTLASTS_A_FIGHT:
        return (Trigger(("rests",), (step,), offer=True, says=f"{says} when this stage is over"),)
    if stage.rounds == 1:
        return (Trigger(("turn_end",), (step,), says=f"{says} as its turn ends"),)
    due = max(state.round, 1) + stage.rounds - (who in state.waiting)
    return (
        Trigger(("turn_end",), (step,), when=(f"round >= {due}",), says=f"{says} in round {due}"),
        Trigger(("rests", "fight_start") if state.round else ("rests",), (step,), says=""),
    )
