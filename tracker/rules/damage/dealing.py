"""Rolling damage, and dealing it."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import partial
from operator import attrgetter

from msgspec.structs import replace

from tracker.dice import Roll, parse
from tracker.dice.notation import with_low_faces_helped
from tracker.dice.rolling import average
from tracker.model import events as e
from tracker.model.action import DamagePart, Fate
from tracker.model.amendments import Halve, Spare
from tracker.model.element import Bonus, DamageRule, DiceScope, Edge, Grant
from tracker.model.ruleset import CriticalDamage
from tracker.model.state import Combatant
from tracker.rules.amendments.reactions import take_reaction, with_forgotten_defences
from tracker.rules.context import Chances, Context
from tracker.rules.damage import arithmetic, hit_points
from tracker.rules.damage.arithmetic import Share, Sourced
from tracker.rules.damage.persistent import WithPersistent, persist
from tracker.rules.effects.lifecycle import follow_change, use_up
from tracker.rules.elements.audience import GRANTS
from tracker.rules.elements.index import Borne, Index, index_of
from tracker.rules.elements.predicate import filled, holds
from tracker.rules.elements.queries import bonuses_on, forbidden_by, holding, is_unknown
from tracker.rules.elements.remembering import recalled, remember
from tracker.rules.elements.situation import Occasion, Situation, Uncertain

_KEY = attrgetter("key")
_SPARES = Fate("stable", when=("other felled",))


def typed_parts(parts: Iterable[DamagePart]) -> list[Sourced]:
    return [("", part) for part in parts]


def own_parts(
    parts: Iterable[DamagePart], situation: Callable[[int], Situation], target: int
) -> list[Sourced]:
    """The parts of a step's damage that apply, with their figures filled in."""
    found = []
    for part in parts:
        if part.when is None or holds((part.when,), situation(target)):
            found.append(
                ("", replace(part, dice=filled(part.dice, situation(target))) if "{" in part.dice else part)
            )
    return found


def improved(
    fight: Context, scope: DiceScope, who: Combatant, other: Combatant, occasion: Occasion, dice: list[str]
) -> list[str]:
    """These dice, with the rerolls and least faces that the creature's elements give them."""
    found = holding(fight, index_of(fight.rules, who).on.get(scope, ()), who, other, occasion)
    for borne in found:
        if isinstance(edge := borne.element, Edge):
            dice = [with_low_faces_helped(text, edge.reroll, edge.least).text for text in dice]
            use_up(fight, who.id, (borne,))
    return dice


def retyped(
    fight: Context, attacker: Combatant, target: Combatant, occasion: Occasion, parts: list[Sourced]
) -> list[Sourced]:
    """The weapon's or the spell's own damage is the first part."""
    for borne in holding(fight, index_of(fight.rules, attacker).grants, attacker, target, occasion):
        if isinstance(grant := borne.element, Grant) and grant.damage_type:
            for at, (cause, part) in enumerate(parts):
                if not grant.replaces or part.type in grant.replaces:
                    return [*parts[:at], (cause, replace(part, type=grant.damage_type)), *parts[at + 1 :]]
    return parts


def with_first_roll_extras(
    fight: Context, who: int, target: int, occasion: Occasion, parts: list[Sourced]
) -> list[Sourced]:
    """With what the user's elements do for an action's damage. Bonuses go to its first roll only."""
    user = fight.state.creatures[who]
    index = index_of(fight.rules, user)
    if (
        index.grants
        and parts
        and not occasion.attack
        and occasion.action
        and occasion.action.level is not None
    ):
        parts = retyped(fight, user, fight[target], occasion, parts)
    return (
        _with_bonuses(fight, user, target, occasion, parts) if "damage_roll" in index.on and parts else parts
    )


def _with_bonuses(
    fight: Context, user: Combatant, target: int, occasion: Occasion, parts: list[Sourced]
) -> list[Sourced]:
    is_first = (user.id, "") not in fight.traits_used
    fight.traits_used += ((user.id, ""),) * is_first
    found = recalled(_improved_roll, fight, user, fight[target], occasion, tuple(parts), is_first)
    fight.unsteady += 1
    return found.copy()


def _improved_roll(
    fight: Context,
    user: Combatant,
    target: Combatant,
    occasion: Occasion,
    parts: Sequence[Sourced],
    is_first: bool,
) -> list[Sourced]:
    occasion = replace(occasion, types=tuple(part.type for _, part in parts))
    extras = bonuses_on(fight, "damage_roll", user, target, occasion) if is_first else []
    dice = improved(fight, "damage_roll", user, target, occasion, [part.dice for _, part in parts])
    use_up(fight, user.id, [borne for borne, _ in extras])
    own = [(source, replace(part, dice=text)) for (source, part), text in zip(parts, dice, strict=True)]
    return [*own, *(as_part(borne, amount, parts[0][1].type) for borne, amount in extras)]


def as_part(borne: Borne, amount: str, usual_type: str) -> Sourced:
    bonus = borne.element
    assert isinstance(bonus, Bonus)
    return borne.cause, DamagePart(amount, bonus.damage_type or usual_type, doubles=bonus.doubles)


def halves_at_worst(fight: Context, who: int, occasion: Occasion) -> bool:
    user = fight.state.creatures[who]
    grants = index_of(fight.rules, user).grants
    return bool(grants) and any(
        isinstance(borne.element, Grant) and borne.element.half
        for borne in holding(fight, grants, user, None, occasion)
    )


def _merged(fight: Context, target: Combatant, parts: Sequence[Sourced]) -> list[Sourced]:
    """Damage of a merging type is more of the hit's first type, unless the target has a rule for it."""
    rules = [borne.element for borne in index_of(fight.rules, target).damage_rules]
    named = {kind for rule in rules if isinstance(rule, DamageRule) for kind in rule.only}
    merging = set(fight.rules.merging_types) - named - set(target.creature.immune)
    usual = parts[0][1].type
    return [(source, replace(part, type=usual) if part.type in merging else part) for source, part in parts]


def roll_damage(
    fight: Context,
    path: str,
    who: int | None,
    parts: Sequence[Sourced],
    *,
    critical: bool = False,
    averaged: bool = False,
    numbers_stand: bool = False,
    twice: bool = False,
    target: int | None = None,
) -> Mapping[str, int]:
    """Roll and log the damage, and return the amount of each type.

    With `numbers_stand`, a part without dice is a player's own result, which a critical hit has doubled
    already.
    """
    mode = None
    if critical and not (target and forbidden_by(fight, fight[target], "critical_damage")):
        mode = fight.rules.critical_damage
    if len(parts) > 1 and target and fight.rules.merging_types:
        parts = _merged(fight, fight[target], parts)
    if fight.chances:
        return _unrolled(fight.chances, parts, mode, averaged=averaged, twice=twice)
    amounts: dict[str, int] = {}
    rolled: tuple[e.RolledDamage, ...] = ()
    included: Collection[str] = ()
    for source, part in parts:
        if included and source in included and not parse(part.dice).pools:
            continue
        if part.persistent:
            amounts = WithPersistent.adding(amounts, part, doubled=bool(mode) and part.doubles)
            continue
        kind, doubling = part.type, mode if part.doubles else None
        expression = arithmetic.critical_dice(doubling, part.dice) if doubling else parse(part.dice)
        key = f"{path}/{who or 0}/{source or kind or 'plain'} damage"
        if rolled and key in map(_KEY, rolled):
            key += f"#{len(rolled)}"
        if averaged:
            roll = Roll(str(average(expression)), (), average(expression))
        elif not (roll := fight.dice.roll(expression, key, who)).faces:
            if who and not source and expression.pools:
                included = _known_bonuses(fight, who)
        elif twice and not source:
            other = fight.dice.roll(expression, f"{key}#again", who)
            roll = other if other.total > roll.total else roll
        amount = roll.total
        if doubling and (roll.faces or averaged or not (expression.pools or numbers_stand)):
            amount = arithmetic.critical_amount(doubling, expression, amount)
        amounts[kind] = amounts[kind] + amount if kind in amounts else amount
        rolled += (e.RolledDamage(kind, roll, amount, key, source),)
    if rolled or not parts:
        fight.events.append(e.DamageRolled(who, rolled, mode, averaged))
    return amounts


def _unrolled(
    chances: Chances, parts: Sequence[Sourced], mode: CriticalDamage | None, *, averaged: bool, twice: bool
) -> Mapping[str, int]:
    if twice:
        chances.leave_out(["the second roll of the damage"])
    chances.leave_out(f"persistent {part.type}" for _, part in parts if part.persistent)
    modes = ((part, mode if part.doubles else None) for _, part in parts if not part.persistent)
    return chances.damage(
        [(part.type, arithmetic.critical_dice(own, part.dice), own) for part, own in modes], averaged
    )


def _known_bonuses(fight: Context, who: int) -> set[str]:
    """The causes of what a player has added to the total that they give for a roll of damage."""
    on = index_of(fight.rules, fight[who]).on
    bonuses = (*on.get("damage", ()), *on.get("damage_roll", ()))
    return {borne.cause for borne in bonuses if borne.cause and not is_unknown(borne)}


def _reduction(fight: Context, who: int, path: str, rolled: dict[str, int], dice: str, cause: str) -> int:
    """A reduction is rolled once, however many types it meets."""
    fight.unsteady += 1
    if cause not in rolled:
        rolled[cause] = fight.roll(dice, f"{path}~{who}.{cause}", who, "roll", cause).total
    return rolled[cause]


def _defences(
    fight: Context,
    target: Combatant,
    index: Index,
    source: int | None,
    occasion: Occasion,
    types: tuple[str, ...],
    share: Share,
) -> tuple[arithmetic.Defences, list[Borne]]:
    if index.damage_rules or (source and target.creature.resist and source in fight.heard[GRANTS]):
        return recalled(_weighed, fight, target, fight[source] if source else None, occasion, types, share)
    key = types, share  # its stat block's lists ask nothing of who or what deals it
    known: dict[Hashable, tuple[arithmetic.Defences, list[Borne]]] = index.known
    return known.get(key) or remember(fight, known, key, _weighed, fight, target, None, occasion, *key)


def _weighed(
    fight: Context,
    target: Combatant,
    dealer: Combatant | None,
    occasion: Occasion,
    types: tuple[str, ...],
    share: Share,
) -> tuple[arithmetic.Defences, list[Borne]]:
    roll = partial(_reduction, fight, target.id, occasion.path, {})
    return arithmetic.defences_against(fight, target, dealer, types, occasion, share, roll)


def _halvings(fight: Context, who: int, key: str, occasion: Occasion, amount: int) -> list[str]:
    """The reactions that halve this damage. With no GM to amend it, its target takes one at once."""
    if fight.audience:
        return fight.audience.halvings(fight, who, occasion, amount)
    return [reaction.action for reaction in fight.amended(Halve, key)]


def deal(
    fight: Context,
    who: int,
    source: int | None,
    amounts: Mapping[str, int],
    occasion: Occasion,
    *,
    share: Share = "full",
    spare: bool = False,
    cause: str = "",
) -> None:
    """Deal damage as part of a blow, which ends with `Context.settle`.

    The `occasion` is this target's alone.
    """
    if type(amounts) is WithPersistent:
        if amounts:
            deal(fight, who, source, dict(amounts), occasion, share=share, spare=spare, cause=cause)
        persist(fight, who, source, amounts.parts, share)
        return
    target = fight.state.creatures[who]
    index = index_of(fight.rules, target)
    heard = bool(index.triggers or target.watched_by or fight.state.overhearing)
    types = tuple(amounts)
    if heard or index.damage_rules:
        occasion.damage = None if fight.chances else sum(amounts.values())
        occasion.types = types
        if heard and who in fight.heard["before_damage"]:
            if fight.interrupt("before_damage", who, source, occasion):
                return
            index = index_of(fight.rules, target := fight[who])
        occasion = replace(occasion)
    if target.status == "dead":
        return
    key = f"{occasion.path}/{who}/damage taken"
    if fight.amendments:
        index = index_of(fight.rules, target := with_forgotten_defences(fight, target, key))
    defences, used = _defences(fight, target, index, source, occasion, types, share)
    if fight.boosted:
        fight.end_boosts()
        target = fight[who]
    sharing = (
        [borne.cause for borne in used if getattr(borne.element, "change", "") == "share"] if used else ()
    )
    if fight.chances:
        if sharing:
            raise Uncertain("The damage is shared with another creature.")
        if "struck" in index.triggers:
            raise Uncertain("The blow sets something off.")
        fight.chances.hurt(who, source, amounts, defences, occasion)
        use_up(fight, who, used)
        return
    harm = arithmetic.harm_after(defences, amounts)
    if sharing:
        occasion.shared = harm.amount - harm.amount // 2
        harm = arithmetic.halved(harm, sharing[0])
    if fight.amendments or (fight.audience and who in fight.audience.guarded):
        for name in _halvings(fight, who, key, occasion, harm.amount):
            harm, target = arithmetic.halved(harm, take_reaction(fight, who, name)), fight[who]
        spare = spare or bool(fight.amendments and fight.amended(Spare, key))
    amount = occasion.damage = harm.amount
    occasion.types = harm.types
    off_temp = min(amount, target.temp_hp) if target.temp_hp else 0
    through = amount - off_temp
    hp = target.hp - through if target.hp > through else 0
    temp_hp = target.temp_hp - off_temp
    taken = e.DamageTaken(
        key, who, source, harm.parts, amount, hp, target.max_hp, temp_hp, off_temp, cause, False, heard
    )
    fight.emit(taken, occasion)
    fight.blow.append(taken)
    if heard and who in fight.heard["struck"]:
        fight.announce("struck", who, source, replace(occasion, types=types))
    if used:
        use_up(fight, who, used)
    if harm.absorbed:
        hit_points.heal(fight, who, harm.absorbed, who, "absorbed")
        hp = fight[who].hp
    if hp and "concentration" in index.forbidding:  # it may be unable only while it is bloodied
        follow_change(fight, fight[who])
    if hp or not amount:
        return
    occasion.excess = through - target.hp
    if spare and (target.hp or fight[who].is_down):
        hit_points.knock_out(fight, who, source)
    elif (
        not fight.interrupt("drops" if target.hp else "damaged_at_zero", who, source, occasion)
        and not fight[who].hp
    ):
        if target.hp and _leaves_stable(occasion):
            hit_points.fall(fight, who, "stable", "", source)
        else:
            hit_points.reach_zero(fight, target, through - target.hp, occasion, source)


def _leaves_stable(occasion: Occasion) -> bool:
    """A blow that spares whoever it fells does so in place of the rules for 0, so that none of them kills."""
    if save := occasion.save:
        return _SPARES in (save.success if occasion.test and occasion.test.success else save.failure)
    return occasion.attack is not None and _SPARES in occasion.attack.hit
