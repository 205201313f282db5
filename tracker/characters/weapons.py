"""A weapon of the library as an action, with its bonus, its damage and its mastery worked out."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tracker.characters.catalogue import HEADING, Entry, Options
from tracker.characters.features import WeaponChange
from tracker.characters.scales import with_scales
from tracker.dice import parse
from tracker.dice.rolling import average
from tracker.errors import Misfit, Refused
from tracker.files.fields import Fields
from tracker.formats.action_steps import STEP_FIELDS, read_steps
from tracker.formats.builds import weapon_title
from tracker.grammar.amounts import read_damage
from tracker.model.action import Action, Alternative, Attack, DamagePart, Step, Use
from tracker.model.creature import Creature, Weapon
from tracker.model.element import Quality
from tracker.model.ruleset import RuleSet
from tracker.rules.d20.stat_bonuses import attribute_modifier, proficiency_bonus

EXTRA_ATTACK = "Extra Attack"

_FIELDS = (*HEADING, "damage", "tags", "versatile", "range", "mastery", "hit", "text")
_MASTERY_FIELDS = (*HEADING, "text", "hit", "miss", "second_attack")


class _Mastery(NamedTuple):
    text: str = ""
    hit: tuple[Step, ...] = ()
    miss: tuple[Step, ...] = ()
    second_attack: str = ""  # the name of a way to attack that adds no modifier to the damage


def _steps(rules: RuleSet, fields: Fields, key: str) -> tuple[Step, ...]:
    try:
        return read_steps(rules, Fields({"steps": fields.raw(key)}, STEP_FIELDS, {}))[0]
    except Misfit as misfit:
        raise Misfit(str(misfit), (*fields.place(key), *misfit.place[1:])) from misfit


def read_mastery(rules: RuleSet, entry: Entry, modifier: int, dc: int, damage_type: str) -> _Mastery:
    with entry.at():
        scales = {"modifier": str(modifier), "dc": str(dc), "type": damage_type}
        fields = Fields(with_scales(entry.table, scales), _MASTERY_FIELDS, {})
        return _Mastery(
            text=f"{entry.name}. {fields.text('text')}".strip(),
            hit=_steps(rules, fields, "hit"),
            miss=_steps(rules, fields, "miss"),
            second_attack=fields.text("second_attack"),
        )


def _plus(dice: str, more: int) -> str:
    return parse(f"{dice}{more:+}").text


def weapon_action(
    rules: RuleSet, options: Options, creature: Creature, weapon: Weapon, changes: Sequence[WeaponChange]
) -> Action:
    entry = options.find("weapon", weapon.name)
    with entry.at():
        fields = Fields(with_scales(entry.table, entry.variant), _FIELDS, {})
        tags, on_hit = fields.words("tags"), _steps(rules, fields, "hit")
        parts, qualities = fields.read("damage", lambda text: read_damage(rules, str(text))) or ((), ())
        versatile = fields.read("versatile", lambda text: parse(str(text)).text)
        mastered = fields.read("mastery", lambda name: options.find("mastery", str(name)))
        distance, text = fields.text("range"), fields.text("text")
    if weapon.mastery and not mastered:
        raise Refused(f"{entry.name} has no mastery property.")
    changes = [change for change in changes if set(change.tags).intersection(tags)]
    attribute = _best_attribute(rules, creature, tags, changes)
    modifier = attribute_modifier(rules, creature, attribute)

    def own_damage(dice: str) -> tuple[DamagePart, ...]:
        best = max(
            [dice, *(change.die for change in changes if change.die)], key=lambda die: average(parse(die))
        )
        return (replace(parts[0], dice=_plus(best, modifier + weapon.bonus)), *parts[1:])

    damage = own_damage(parts[0].dice) if parts else ()
    if weapon.damage:
        damage, more = read_damage(rules, weapon.damage)
        damage = (replace(damage[0], type=damage[0].type or (parts[0].type if parts else "")), *damage[1:])
        qualities = (*qualities, *more)
    trained = proficiency_bonus(rules, creature)
    mastery = _Mastery()
    if weapon.mastery and mastered:
        mastery = read_mastery(
            rules, mastered, modifier, 8 + trained + modifier, damage[0].type if damage else ""
        )
    bonus = weapon.attack
    if bonus is None and weapon.bonus:
        bonus = modifier + weapon.bonus + trained * (not weapon.untrained)
    attack = Attack(
        bonus=bonus,
        reach="ranged" if "ranged" in tags else "melee",
        damage=damage,
        attribute=attribute,
        untrained=weapon.untrained,
        hit=on_hit + mastery.hit,
        miss=mastery.miss,
    )
    ways = _other_ways(attack, tags, modifier, mastery, changes)
    if versatile and damage and parts:
        ways["two-handed"] = replace(attack, damage=_with_dice_of(damage, own_damage(versatile)[0].dice))
    magic: tuple[Quality, ...] = ("magical",) if weapon.bonus > 0 else ()
    # Features ask for these tags, so as not to add again what a sheet has added.
    finished = ("finished attack",) * (weapon.attack is not None) + ("finished damage",) * bool(weapon.damage)
    return Action(
        weapon_title(replace(weapon, name=entry.name)),
        (attack,),
        alternatives=tuple(Alternative(name, (step,)) for name, step in ways.items()),
        qualities=tuple(dict.fromkeys((*qualities, *magic))),
        range=distance,
        text=f"{text} {mastery.text}".strip(),
        tags=(*tags, *finished),
    )


def _best_attribute(
    rules: RuleSet, creature: Creature, tags: tuple[str, ...], changes: Sequence[WeaponChange]
) -> str:
    allowed = [rules.ranged if "ranged" in tags else rules.melee]
    if "finesse" in tags:
        allowed += [rules.melee, rules.borrowed_attributes.get("dex", rules.ranged)]
    allowed += [change.attribute for change in changes if change.attribute]
    return max(allowed, key=lambda attribute: attribute_modifier(rules, creature, attribute))


def _with_dice_of(damage: tuple[DamagePart, ...], dice: str) -> tuple[DamagePart, ...]:
    """Other dice with the same flat part, which may be a sheet's."""
    return (replace(damage[0], dice=_plus(dice, parse(damage[0].dice).flat - parse(dice).flat)), *damage[1:])


def _other_ways(
    attack: Attack, tags: tuple[str, ...], modifier: int, mastery: _Mastery, changes: Sequence[WeaponChange]
) -> dict[str, Attack]:
    ways = {"thrown": replace(attack, reach="ranged")} if "thrown" in tags and "ranged" not in tags else {}
    if not attack.damage:
        return ways
    first, *rest = attack.damage
    bare = replace(attack, damage=(replace(first, dice=_plus(first.dice, -max(modifier, 0))), *rest))
    if "light" in tags:
        ways["off-hand"] = bare
    if mastery.second_attack:
        ways[mastery.second_attack] = replace(bare, hit=())
    for kind in (kind for change in changes for kind in change.types):
        ways[kind] = replace(attack, damage=(replace(first, type=kind), *rest))
    return ways


def is_weapon(action: Action) -> bool:
    """Whether it can be one of the attacks of the Attack action."""
    plain = (
        action.kind == "action"
        and action.level is None
        and not (action.uses or action.recharge or action.pool)
    )
    return plain and bool(action.steps) and isinstance(action.steps[0], Attack) and action.steps[0].times == 1


def extra_attack(weapons: Sequence[Action], attacks: dict[str, int]) -> tuple[Action, ...]:
    """`attacks` has the number with each tag, and under no tag that with any weapon."""
    routines = []
    for weapon in weapons:
        times = max(attacks.get(tag, 1) for tag in ("", *weapon.tags))
        if times > 1 and "loading" not in weapon.tags:
            routines.append(Alternative(weapon.name, (Use(weapon.name, times),)))
    return (Action(EXTRA_ATTACK, routines[0].steps, alternatives=tuple(routines[1:])),) if routines else ()
