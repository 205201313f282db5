"""A weapon of the library as an action, with its bonus, its damage and its mastery worked out."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tracker.characters.catalogue import HEADING, Entry, Options
from tracker.characters.features import Gains, WeaponChange
from tracker.characters.scales import at_rest, with_scales
from tracker.dice import parse
from tracker.dice.rolling import average
from tracker.errors import Misfit, Refused
from tracker.files.fields import Fields, within
from tracker.files.schema import key_of
from tracker.formats.action_steps import STEP_FIELDS, read_steps
from tracker.formats.actions import read_action
from tracker.formats.elements import read_element
from tracker.grammar.amounts import read_damage
from tracker.model.action import Action, Alternative, Attack, DamagePart, Step, Use
from tracker.model.creature import Build, Creature, Weapon
from tracker.model.element import Element, Quality
from tracker.model.ruleset import RuleSet
from tracker.rules.d20.stat_bonuses import attribute_modifier, proficiency_bonus, size_rank
from tracker.rules.elements.predicate import holds
from tracker.rules.elements.situation import Occasion
from tracker.rules.validation.words import OWN, check_when

EXTRA_ATTACK = "Extra Attack"
UNARMED = "Unarmed Strike"

_FIELDS = (*HEADING, "damage", "tags", "versatile", "range", "mastery", "hit", "text", "alternative")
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
            text=f"{entry.name}: {fields.text('text')}".strip(": "),
            hit=_steps(rules, fields, "hit"),
            miss=_steps(rules, fields, "miss"),
            second_attack=fields.text("second_attack"),
        )


def dice_plus(dice: str, more: int) -> str:
    return parse(f"{dice}{more:+}").text


class _Kind(NamedTuple):
    """A weapon that is nobody's yet."""

    entry: Entry
    tags: tuple[str, ...]
    damage: tuple[DamagePart, ...]
    qualities: tuple[Quality, ...]
    versatile: str | None
    mastery: Entry | None
    hit: tuple[Step, ...]
    range: str
    text: str


def _read_kind(rules: RuleSet, options: Options, name: str) -> _Kind:
    entry = options.find("weapon", name)
    with entry.at():
        table = {key: value for key, value in entry.table.items() if key_of(key) != "alternative"}
        fields = Fields(with_scales(table, entry.variant), _FIELDS, {})
        damage, qualities = fields.read("damage", lambda text: read_damage(rules, str(text))) or ((), ())
        return _Kind(
            entry=entry,
            tags=fields.words("tags"),
            damage=damage,
            qualities=qualities,
            versatile=fields.read("versatile", lambda text: parse(str(text)).text),
            mastery=fields.read("mastery", lambda name: options.find("mastery", str(name))),
            hit=_steps(rules, fields, "hit"),
            range=fields.text("range"),
            text=fields.text("text"),
        )


def melee_weapon(rules: RuleSet, options: Options, creature: Creature, build: Build) -> str:
    """The name of the action with which it strikes back."""
    for index, weapon in enumerate(build.weapons):
        with within("weapons", index):
            kind = _read_kind(rules, options, weapon.name)
        if "ranged" not in kind.tags:
            return weapon.title or kind.entry.name
    own = (action for action in creature.actions if is_weapon(action))
    return next((action.name for action in own if getattr(action.steps[0], "reach", "") == "melee"), UNARMED)


def weapon_action(
    rules: RuleSet, options: Options, creature: Creature, weapon: Weapon, changes: Sequence[WeaponChange]
) -> Action:
    kind = _read_kind(rules, options, weapon.name)
    if weapon.mastery and not kind.mastery:
        raise Refused(f"{kind.entry.name} has no mastery property.")
    changes = [change for change in changes if change.reaches(kind.tags)]
    attribute = _best_attribute(rules, creature, kind.tags, changes)
    modifier, trained = attribute_modifier(rules, creature, attribute), proficiency_bonus(rules, creature)
    dc = 8 + trained + modifier

    def own_dice(dice: str) -> str:
        rivals = (dice, *(change.die for change in changes if change.die))
        return dice_plus(max(rivals, key=lambda die: average(parse(die))), modifier + weapon.bonus)

    damage, qualities = kind.damage, kind.qualities
    if weapon.damage:
        (first, *rest), more = read_damage(rules, weapon.damage)
        damage = (replace(first, type=first.type or (damage[0].type if damage else "")), *rest)
        qualities += more
    elif damage:
        damage = (replace(damage[0], dice=own_dice(damage[0].dice)), *damage[1:])
    bonus = weapon.attack
    if bonus is None and weapon.bonus:
        bonus = modifier + weapon.bonus + trained * (not weapon.untrained)
    plain = Attack(
        bonus=bonus,
        reach="ranged" if "ranged" in kind.tags else "melee",
        damage=damage,
        attribute=attribute,
        untrained=weapon.untrained,
        hit=kind.hit,
        elements=_handicaps(rules, options, creature, kind.tags),
    )

    def mastered(entry: Entry) -> tuple[_Mastery, Attack]:
        found = read_mastery(rules, entry, modifier, dc, damage[0].type if damage else "")
        return found, replace(plain, hit=plain.hit + found.hit, miss=found.miss)

    mastery, attack = mastered(kind.mastery) if weapon.mastery and kind.mastery else (_Mastery(), plain)
    ways = _other_ways(attack, kind.tags, modifier, mastery, changes)
    if kind.versatile and kind.damage:
        ways["two-handed"] = replace(attack, damage=_with_dice_of(damage, own_dice(kind.versatile)))
    for name in (name for change in changes for name in change.masteries if weapon.mastery):
        if (other := options.find("mastery", name)) is not kind.mastery:
            ways[other.name.lower()] = mastered(other)[1]
    magic: tuple[Quality, ...] = ("magical",) if weapon.bonus > 0 else ()
    # Features ask for these tags, so as not to add again what a sheet has added.
    finished = ("finished attack",) * (weapon.attack is not None) + ("finished damage",) * bool(weapon.damage)
    return Action(
        weapon.title or kind.entry.name,
        (attack,),
        alternatives=(
            *(Alternative(name, (step,)) for name, step in ways.items()),
            *_written_ways(rules, kind.entry, creature, dc),
        ),
        qualities=tuple(dict.fromkeys((*qualities, *magic))),
        range=kind.range,
        text=f"{kind.text} {mastery.text}".strip(),
        tags=(*kind.tags, *finished),
    )


def _handicaps(
    rules: RuleSet, options: Options, creature: Creature, tags: Sequence[str]
) -> tuple[Element, ...]:
    """What its properties do to this wielder's attacks."""
    elements: list[Element] = []
    for entry in filter(None, (options.exact("property", tag) for tag in tags)):
        with entry.at():
            fields = Fields(entry.table, (*HEADING, "case"), {})
            for case in fields.each("case", lambda table: Fields(table, ("when", "modifiers"), {})):
                when = case.given(Alternative, ["when"]).get("when", ())
                check_when(rules, when, OWN | {"action"}, ("case", "when"))
                occasion = Occasion(action=Action("", tags=tuple(tags)))
                if holds(when, replace(at_rest(rules, creature), occasion=occasion)):
                    elements += case.each("modifiers", lambda table: read_element(rules, table))
    return tuple(elements)


def _written_ways(rules: RuleSet, entry: Entry, creature: Creature, dc: int) -> tuple[Alternative, ...]:
    """They may name `$dc`, and `$larger`, which is the size above the wielder's."""
    larger = rules.sizes[size_rank(rules, creature.size, unknown="medium") :][:2]
    scales = {**entry.variant, "dc": str(dc), "larger": "".join(larger[-1:])}
    with entry.at():
        written = with_scales(Fields(entry.table, _FIELDS, {}).raw("alternative") or [], scales)
        return read_action(rules, {"name": entry.name, "alternative": written}, lambda _: None).alternatives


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
    return (
        replace(damage[0], dice=dice_plus(dice, parse(damage[0].dice).flat - parse(dice).flat)),
        *damage[1:],
    )


def _other_ways(
    attack: Attack, tags: tuple[str, ...], modifier: int, mastery: _Mastery, changes: Sequence[WeaponChange]
) -> dict[str, Attack]:
    ways = {"thrown": replace(attack, reach="ranged")} if "thrown" in tags and "ranged" not in tags else {}
    if not attack.damage:
        return ways
    first, *rest = attack.damage
    bare = replace(attack, damage=(replace(first, dice=dice_plus(first.dice, -max(modifier, 0))), *rest))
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


def extra_attack(weapons: Sequence[Action], gains: Sequence[Gains]) -> tuple[Action, ...]:
    """One action, with a way for each weapon."""
    routines = []
    for weapon in weapons:
        reaching = (gain for gain in gains if not gain.weapon or gain.weapon.reaches(weapon.tags))
        times = max((gain.attacks for gain in reaching), default=1)
        if times > 1 and "loading" not in weapon.tags:
            routines.append(Alternative(weapon.name, (Use(weapon.name, times),)))
    return (Action(EXTRA_ATTACK, routines[0].steps, alternatives=tuple(routines[1:])),) if routines else ()
