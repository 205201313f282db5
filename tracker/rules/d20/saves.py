"""A save by one creature or many, against damage that is rolled once."""

from collections.abc import Sequence

from msgspec.structs import replace

from tracker.model.action import AddEffect, Save
from tracker.model.commands import NO_MODS, Mods
from tracker.model.events import EffectResisted
from tracker.model.state import Combatant, Effect
from tracker.rules.context import Context
from tracker.rules.d20.rolling import RolledTest, adjusted, conclude, judge, throw
from tracker.rules.d20.setup import D20Test, save_test
from tracker.rules.d20.stat_bonuses import save_terms, total
from tracker.rules.damage.arithmetic import Sourced, share_after_save
from tracker.rules.damage.dealing import deal, roll_damage
from tracker.rules.elements.remembering import recalled
from tracker.rules.elements.situation import Occasion


def _throw_save(
    fight: Context,
    who: int,
    key: str,
    save: Save,
    occasion: Occasion,
    mods: Mods,
    against: int | None,
    cause: str,
) -> RolledTest:
    occasion = replace(occasion, save=save, uses=(save.save, fight.rules.saves.get(save.save, "")))
    if who in fight.heard["before_test"]:
        fight.interrupt("before_test", who, against, occasion)
    if save.elements:
        fight.boost(who, Effect(0, cause, elements=save.elements, source=against), interrupting=False)
    creatures = fight.state.creatures
    forcer = creatures[against] if against and against != who else None
    if fight.amendments:
        mods = adjusted(fight, key, mods)
    test = recalled(_test, fight, creatures[who], forcer, occasion, mods, cause)
    return throw(fight, replace(test, who=who, against=forcer and against), key, occasion)


def _test(
    fight: Context, who: Combatant, forcer: Combatant | None, occasion: Occasion, mods: Mods, cause: str
) -> D20Test:
    save = occasion.save
    assert save is not None and isinstance(save.dc, int)
    return save_test(fight, who, save.save, save.dc, occasion, mods, against=forcer, cause=cause)


def is_immune(fight: Context, who: int, qualities: Sequence[str]) -> bool:
    """Whether it is immune to one of these qualities, which the log then names."""
    for quality in qualities:
        if quality in fight[who].creature.immune:
            fight.emit(EffectResisted(who, quality))
            return True
    return False


def _better_save(fight: Context, who: int, save: Save) -> Save:
    creature = fight[who].creature
    best = max((save.save, save.or_save), key=lambda name: total(save_terms(fight.rules, creature, name)))
    return replace(save, save=best)


def force_saves(
    fight: Context,
    save: Save,
    targets: Sequence[int],
    occasion: Occasion,
    *,
    parts: Sequence[Sourced],
    mods: Mods,
    source: int | None,
    roller: int | None,
    averaged: bool = False,
    triggered: bool = False,
    damage_first: bool = False,
) -> dict[int, Occasion]:
    """Roll the saves and deal the damage. Returns how it went for each."""
    path = occasion.path
    cause = occasion.action.name if occasion.action else ""
    role = "concentration" if save.concentration else save.save
    if mods.options and occasion.action:  # those are the user's traits, and not the targets'
        mods = replace(mods, options=())
    throws, outcomes = [], {}
    for who in targets:
        own = _better_save(fight, who, save) if save.or_save else save
        throws.append(
            thrown := _throw_save(fight, who, f"{path}/{who}/{role} save", own, occasion, mods, source, cause)
        )
        outcomes[who] = thrown.occasion
    damage, rolled_early = None, []
    if damage_first and parts:
        damage = roll_damage(fight, path, roller, parts, averaged=averaged)
        rolled_early = [] if fight.chances else [fight.events.pop()]  # the log still gives the saves first
    for thrown in throws:
        conclude(fight, thrown)
    fight.events += rolled_early
    for who, outcome in outcomes.items() if parts else ():
        assert outcome.test is not None
        share = share_after_save(save, outcome.test)
        if share != "none" and fight.state.creatures[who].status != "dead":
            if damage is None:
                damage = roll_damage(fight, path, roller, parts, averaged=averaged)
            hit = replace(outcome, critical=False)
            deal(fight, who, source, damage, hit, share=share, spare=mods.knock_out, cause=cause * triggered)
    return outcomes


def save_to_end(fight: Context, who: int, effect: Effect, path: str) -> bool:
    """The save that a duration repeats."""
    save = Save(effect.save, effect.dc, failure=(AddEffect(effect.name),))
    qualities = ("magical",) if effect.magical else ()
    occasion = Occasion(path, qualities=qualities, slot=effect.slot, effect=effect)
    thrown = _throw_save(
        fight, who, f"{path}/{who}/{effect.name} save", save, occasion, NO_MODS, None, effect.name
    )
    return bool(conclude(fight, thrown, replace(judge(fight, thrown), ends=True)).success)
