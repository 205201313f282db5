"""Hit points coming back, dropping to 0, and death saves."""

from msgspec.structs import replace

from tracker.dice import Roll, parse
from tracker.model import events as e
from tracker.model.base import MAX_STAT
from tracker.model.commands import NO_MODS
from tracker.model.element import Edge
from tracker.model.state import Combatant, Effect, Status
from tracker.rules.context import Context
from tracker.rules.d20.rolling import adjusted, conclude, judge, own_test, throw
from tracker.rules.d20.setup import death_save_test
from tracker.rules.damage import dying_track
from tracker.rules.effects.lifecycle import add_effect, die, end_effects, let_go, use_up
from tracker.rules.effects.max_hp import base_max_hp, max_hp_from, set_max_hp
from tracker.rules.elements.facts import MASSIVE_DAMAGE
from tracker.rules.elements.index import index_of
from tracker.rules.elements.queries import bonuses, forbidden_by, holding
from tracker.rules.elements.situation import Occasion

_DOWN = "knocked out"  # the tag of a fallen creature in a game that has no condition for it


def heal(
    fight: Context,
    who: int,
    amount: int,
    source: int | None = None,
    cause: str = "",
    *,
    by_rule: bool = False,
) -> None:
    target = fight[who]
    if target.status == "dead":
        fight.emit(e.Noted(f"{target.label} is dead, and healing does not raise the dead. Use revive."))
        return
    if fight.chances:
        fight.chances.unsettle(who)
        return
    if blocked := forbidden_by(fight, target, "healing"):
        amount, cause = 0, blocked.cause
    if target.pool and amount > 0 and target.wears_pool:
        set_pool(fight, who, min(target.pool_hp + amount, target.creature.hp), cause or "healed")
        return
    hp = min(target.hp + max(amount, 0), target.max_hp)
    fight.emit(e.Healed(who, source, hp - target.hp, hp, target.max_hp, cause, set=by_rule and not blocked))
    if blocked:
        use_up(fight, who, (blocked,))
    if amount > 0:
        get_up(fight, who)


def as_received(fight: Context, who: int, roll: Roll) -> int:
    """Rolled healing, with each die at the least that the creature's elements allow."""
    patient = fight[who]
    if not (found := holding(fight, index_of(fight.rules, patient).on.get("healed", ()), patient)):
        return roll.total
    least = max((borne.element.least for borne in found if isinstance(borne.element, Edge)), default=0)
    dice = zip(roll.faces, parse(roll.dice).plain, strict=False)
    raised = sum(max(min(least, sides) - face, 0) for face, sides in dice)
    added = sum(parse(amount).flat for _, amount in bonuses(fight, found, patient))
    use_up(fight, who, found)
    return roll.total + raised + added


def get_up(fight: Context, who: int) -> None:
    if fight[who].status != "up":
        fight.emit(e.StatusChanged(who, "up", "healed"))
    end_effects(fight, who, lambda effect: effect.downed, "healed")


def set_pool(fight: Context, who: int, amount: int, cause: str) -> None:
    """The hit points of its form, which lie under its real temporary ones."""
    target = fight[who]
    if fight.chances:
        fight.chances.unsettle(who)
    elif amount or target.pool_hp:
        total = min(target.temp_hp - target.pool_hp + amount, MAX_STAT)
        fight.emit(e.TempHpGained(who, amount, total, cause, target.temp_gift, amount, to_pool=True))


def give_temp_hp(
    fight: Context, who: int, amount: int, *, replaces: bool = False, cause: str = "", gift: str = ""
) -> None:
    """The higher of the old and the new stays, unless the new `replaces` it."""
    if fight.chances:
        fight.chances.unsettle(who)
    elif amount > 0 and (blocked := forbidden_by(fight, fight[who], "temp_hp")):
        fight.emit(e.EffectResisted(who, "temporary hit points"))
        use_up(fight, who, (blocked,))
    else:
        target = fight[who]
        pool = target.pool_hp if target.wears_pool else 0
        kept = 0 if replaces else target.temp_hp - pool
        total = min(pool + max(amount, kept), MAX_STAT)
        fight.emit(
            e.TempHpGained(who, amount, total, cause, gift if amount > kept else target.temp_gift, pool)
        )
        if target.temp_hp and not total and not (gift and gift == target.temp_gift):
            fight.announce("loses_temp_hp", who)


def change_max_hp(fight: Context, who: int, change: int, cause: str = "", by: int | None = None) -> None:
    """A rise brings as many hit points with it. A maximum of 0 is death."""
    target = fight[who]
    base = min(max(base_max_hp(fight, target) + change, 0), MAX_STAT)
    set_max_hp(fight, who, base, cause, gained=max(max_hp_from(fight, target, base) - target.max_hp, 0))
    if not base:
        die(fight, who, "no hit points left to have", by)
    elif change > 0:
        get_up(fight, who)


def set_fate(
    fight: Context, who: int, fate: Status, hp: int, cause: str, by: int | None = None, *, awake: bool = False
) -> None:
    """By a rule or the GM's word. `hp` is what it has if it is `up`."""
    target = fight[who]
    if fate == "dead":
        if target.status != "dead":
            die(fight, who, cause, by)
        return
    if not target.max_hp:
        set_max_hp(fight, who, 1, cause)
    set_hp(fight, who, min(max(hp, 1), fight[who].max_hp) if fate == "up" else 0, cause)
    if fate == "up" and target.status != "up":
        fight.emit(e.StatusChanged(who, "up", cause))
        end_effects(fight, who, lambda effect: effect.downed, "healed")
    elif fate != target.status:
        fall(fight, who, fate, cause, by, awake=awake)
    for effect in target.lingering if target.status == "dead" else ():
        condition = fight.rules.conditions.get(effect.name)
        eased = bool(condition and condition.eased_by_rest and fight.rules.dying.revival_eases)
        fatal = bool(condition and condition.levels and effect.level == condition.levels)
        level = effect.level - (eased or fatal)
        if (level > 0 or not (eased or fatal)) and all(
            expiry.round > fight.state.round for expiry in effect.expiries
        ):
            add_effect(fight, who, replace(effect, level=level, falls_to=min(effect.falls_to, level)))
    if target.status == "dead":  # a raised maximum that comes back brings no hit points with it
        set_hp(fight, who, min(max(hp, 1), fight[who].max_hp) if fate == "up" else 0, cause)


def makes_death_saves(who: Combatant) -> bool:
    return who.side == "party" or who.death_saves


def fall(
    fight: Context,
    who: int,
    status: Status,
    cause: str = "",
    by: int | None = None,
    *,
    awake: bool = False,
    critical: bool = False,
) -> None:
    """Go down without dying."""
    fight.emit(e.StatusChanged(who, status, cause, by))
    let_go(fight, who, cause or status)
    condition = fight.rules.dying.condition or (_DOWN if status == "up" else "")
    track = fight.rules.dying.track
    is_out = any(effect.downed and effect.name != track for effect in fight[who].effects)
    if condition and not (awake or is_out):
        add_effect(fight, who, Effect(0, condition, downed=True))
    if track:
        dying_track.follow_status(fight, who, critical=critical)


def knock_out(fight: Context, who: int, by: int | None = None) -> None:
    if not fight[who].max_hp:
        set_max_hp(fight, who, 1, "knocked out")
    hp = min(fight.rules.dying.knocked_out_hp, fight[who].max_hp)
    set_hp(fight, who, hp, "knocked out")
    fall(fight, who, "up" if hp else "stable", "knocked out", by)


def set_hp(fight: Context, who: int, hp: int, cause: str) -> None:
    """By a rule or the GM's word, and not as damage or healing."""
    target = fight[who]
    if fight.chances:
        fight.chances.unsettle(who)
    if hp > target.hp:
        fight.emit(e.Healed(who, None, hp - target.hp, hp, target.max_hp, cause, set=True))
    elif hp < target.hp:
        lost = target.hp - hp
        taken = e.DamageTaken(
            key=f"/{who}/{cause}",
            who=who,
            source=None,
            harms=(e.TypedDamage("", lost, lost),),
            amount=lost,
            hp=hp,
            max_hp=target.max_hp,
            temp_hp=target.temp_hp,
            cause=cause,
            set=True,
        )
        fight.emit(taken)


def lose(fight: Context, who: int, amount: int, cause: str, occasion: Occasion, by: int | None) -> None:
    """This is not damage: it meets no resistance or temporary hit points, and tests no concentration."""
    before, occasion = fight[who], replace(occasion, damage=0)
    if not before.hp:
        return
    set_hp(fight, who, max(before.hp - amount, 0), cause)
    if not (fight.chances or fight[who].hp or fight.interrupt("drops", who, by, occasion) or fight[who].hp):
        reach_zero(fight, before, 0, occasion, by)


def reach_zero(fight: Context, before: Combatant, left_over: int, occasion: Occasion, by: int | None) -> None:
    """Damage has brought a creature to 0, or has found it there."""
    who, dying = before.id, fight.rules.dying
    if fight[who].status == "dead":
        return
    is_tracked = dying.track and before.status == "dying"
    if not (makes_death_saves(before) or is_tracked or forbidden_by(fight, before, "death_at_zero")):
        die(fight, who, "", by, occasion)
        return
    same_blow = who in fight.overkill
    fight.overkill[who] = left_over = left_over + fight.overkill.get(who, 0)
    if dying.massive_damage and left_over >= before.max_hp:
        die(fight, who, MASSIVE_DAMAGE, by, occasion)
    elif dying.track:
        critical = occasion.critical or bool(occasion.save and occasion.test and occasion.test.fumble)
        if not is_tracked:
            fall(fight, who, "dying", "", by, critical=critical)
        elif not same_blow:
            dying_track.worsen(fight, who, critical=critical)
    elif before.hp:
        fall(fight, who, "dying" if dying.death_saves else "stable", "", by)
    elif dying.death_saves and not same_blow:
        if before.status == "stable":
            fight.emit(e.StatusChanged(who, "dying", "damage", by))
        _count(fight, who, 0, 2 if occasion.critical else 1, by)


def death_save(fight: Context, who: int) -> None:
    if fight.rules.dying.track or forbidden_by(fight, fight[who], "death_saves"):
        return
    key, occasion = f"start/{who}/death save", Occasion("start")
    fight.interrupt("before_test", who, None, occasion)
    test = own_test(death_save_test, fight, fight[who], adjusted(fight, key, NO_MODS))
    thrown = throw(fight, test, key, occasion)
    tested = judge(fight, thrown)
    if fight.rules.naturals.save == "nothing":  # they count here in every game, but have no name in this one
        tested = replace(tested, critical=False, fumble=False)
    tested = conclude(fight, thrown, tested)
    if tested.success and (tested.natural or 0) >= test.critical_from:
        heal(fight, who, 1, None, f"natural {tested.natural}", by_rule=True)
    if fight[who].status != "dying":
        return
    if tested.success:
        _count(fight, who, 1, 0)
    else:
        _count(fight, who, 0, 2 if tested.natural == 1 else 1)


def _count(fight: Context, who: int, successes: int, failures: int, by: int | None = None) -> None:
    dying, target = fight.rules.dying, fight[who]
    successes += target.death_successes
    failures = min(failures + target.death_failures, dying.failures)
    fight.emit(e.DeathSavesCounted(who, successes, failures))
    if failures >= dying.failures:
        die(fight, who, "failed death saves", by)
    elif successes >= dying.successes:
        fight.emit(e.StatusChanged(who, "stable", "death saves"))
