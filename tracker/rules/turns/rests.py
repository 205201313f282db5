"""Short and long rests."""

from msgspec.structs import replace

from tracker.model import events as e
from tracker.model.commands import Rest
from tracker.model.state import Effect
from tracker.rules.actions.resources import refresh
from tracker.rules.context import Context
from tracker.rules.damage import hit_points
from tracker.rules.effects.active import of_kind
from tracker.rules.effects.lifecycle import add_effect, end_concentration, end_effects

SHORT_REST = 600  # rounds


def rest(fight: Context, command: Rest) -> None:
    resting = fight.living(command.targets)
    fight.emit(e.Rested(tuple(resting), command.long))
    over_by = max(fight.state.round, 1) + SHORT_REST

    def runs_out(effect: Effect) -> bool:
        return bool(effect.save) or any(command.long or each.round <= over_by for each in effect.expiries)

    for who in resting:
        refresh(fight, who, ("round", "rest", "day") if command.long else ("round", "rest"), "rest")
        end_effects(fight, who, runs_out, "rest")
        if command.long:
            _sleep(fight, who)


def _sleep(fight: Context, who: int) -> None:
    rules = fight.rules
    end_concentration(fight, who, "rest")
    for effect in fight[who].effects:
        if effect.name in rules.conditions and rules.conditions[effect.name].eased_by_rest:
            if effect.level > 1:
                add_effect(fight, who, replace(effect, level=effect.level - 1))
            else:
                end_effects(fight, who, effect.__eq__, "rest")
    sleeper = fight[who]
    most = max(sleeper.creature.hp // 2, 1) if of_kind(rules, sleeper, "half_max_hp") else sleeper.creature.hp
    if most != sleeper.max_hp:
        fight.emit(e.MaxHpChanged(who, most - sleeper.max_hp, min(sleeper.hp, most), most, "rest"))
    if sleeper.temp_hp:
        fight.emit(e.TempHpGained(who, 0, 0))
    hit_points.set_hp(fight, who, most, "rest")
    hit_points.get_up(fight, who)
