"""A sheet's attacks as the library's weapons, or else as plain actions."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from tracker.characters.weapons import dice_plus
from tracker.dice import parse
from tracker.dice.rolling import average
from tracker.errors import Refused
from tracker.formats.builds import weapon_title
from tracker.grammar.amounts import read_damage, write_damage
from tracker.importers.characters.draft import Draft, part_names
from tracker.importers.characters.reading import longest_within, without_brackets
from tracker.importers.characters.sheet import SheetAttack, SheetSpell
from tracker.importers.characters.spells import spell_name, with_uses
from tracker.library.load import LIBRARY
from tracker.model.action import Action, Attack, DamagePart, Save
from tracker.model.creature import Build, Creature, Weapon
from tracker.model.element import Quality
from tracker.rules.d20.stat_bonuses import attribute_modifier, proficiency_bonus
from tracker.text import folded


def take_attacks(draft: Draft) -> list[SheetSpell]:
    """Return the spells that the sheet lists among them."""
    spells, seen = [], set()
    features = [name for name in part_names(draft.plain) if not draft.options.weapon_named(name)]
    mastered = _mastered(draft)
    for attack in draft.sheet.attacks:
        if attack in seen or not attack.name:
            continue
        seen.add(attack)
        is_library_weapon = bool(draft.options.weapon_named(without_brackets(attack.name)))
        if name := spell_name(draft, attack.name):
            spells.append(SheetSpell(name))
            continue
        if draft.runs(attack.name) and not is_library_weapon:
            continue
        if attack.finished and (feature := longest_within(attack.name.replace("Raging", "Rage"), features)):
            draft.doubts.append(
                f"{attack.name} may have {feature} in its figures, which the tracker adds too."
            )
        try:
            part = _weapon_or_action(draft, attack, mastered)
            if part in (*draft.build.weapons, *draft.own.actions):
                continue
            if (name := _free_name(draft, attack.name)) != attack.name:
                part = _weapon_or_action(draft, attack._replace(name=name), mastered)
        except Refused as error:
            draft.doubts.append(f"{attack.name} is not among its attacks. {error}")
            continue
        if isinstance(part, Weapon):
            draft.build = replace(draft.build, weapons=(*draft.build.weapons, part))
            draft.claim(weapon_title(part))
        else:
            draft.add(_as_listed_spell(draft, part))
            draft.claim(part.name)
    return spells


def _as_listed_spell(draft: Draft, action: Action) -> Action:
    """The figures of a spell that we lack may stand among the attacks."""
    for spell in draft.sheet.spells:
        if folded(spell.name) == folded(action.name):
            draft.doubts.append(f"{spell.name} rolls only what the sheet's row of attacks gives.")
            cast = replace(action, level=spell.level or 0, kind=spell.kind, qualities=("magical",))
            return with_uses(replace(cast, text=spell.text or action.text), spell)
    return action


def _free_name(draft: Draft, name: str) -> str:
    """Two attacks of one name differ in a figure, so the second gets a number."""
    carried = (*map(weapon_title, draft.build.weapons), *(action.name for action in draft.own.actions))
    taken, number = set(map(folded, carried)), 1
    while folded(free := name if number == 1 else f"{name} {number}") in taken:
        number += 1
    return free


def _mastered(draft: Draft) -> set[str]:
    """Sheets list a mastery as "Greataxe (Cleave)", or the other way round."""
    found = set()
    for feature in draft.sheet.features:
        first, _, second = feature.name.removesuffix(")").partition(" (")
        if draft.options.exact("mastery", first) or draft.options.exact("mastery", second):
            found |= {draft.options.weapon_named(first), draft.options.weapon_named(second)}
    return set(filter(None, found))


def _weapon_or_action(draft: Draft, attack: SheetAttack, mastered: Collection[str]) -> Weapon | Action:
    known = draft.options.weapon_named(attack.weapon)
    if attack.finished and not known:
        known = longest_within(attack.name, draft.options.names("weapon"))
    if not known or attack.save:
        if _lacks_modifier(attack):
            draft.doubts.append(f"{attack.name} has only dice for its damage, and no modifier is added.")
        return _action(draft, attack if attack.finished else _worked_out(draft, attack, None))
    entry = draft.options.find("weapon", known)
    weapon = Weapon(
        known,
        bonus=attack.magic,
        mastery=(attack.mastery or known in mastered) and "mastery" in entry.table,
        title=attack.name if attack.name != known else "",
        untrained=not attack.trained,
    )
    ours = _carrying(draft, weapon).steps[0]
    assert isinstance(ours, Attack)
    if attack.finished:
        attack = _completed(draft, attack, ours)
    else:
        attack = _worked_out(draft, attack, ours, has_class_die=_has_class_die(draft, weapon, ours))
    damage = attack.damage and write_damage(read_damage(draft.rules, attack.damage)[0], _qualities(attack))
    return replace(weapon, attack=attack.bonus, damage=damage)


def _lacks_modifier(attack: SheetAttack) -> bool:
    is_bare = attack.by_hand and not attack.save and re.fullmatch(r"[0-9]*d[0-9]+(?: [a-z]+)?", attack.damage)
    return bool(is_bare) and not re.search(r"(?i)\boff\b|offhand", attack.name)


def _completed(draft: Draft, attack: SheetAttack, ours: Attack) -> SheetAttack:
    """Players leave out of a row what they know by heart."""
    if attack.bonus is None:
        draft.doubts.append(f"{attack.name} has no bonus to hit in the sheet, so that is worked out.")
    if _lacks_modifier(attack) and (modifier := attribute_modifier(draft.rules, draft.plain, ours.attribute)):
        draft.doubts.append(f"{attack.name} has only dice for its damage, so {modifier:+} is added.")
        dice, _, kind = attack.damage.partition(" ")
        is_usual = ours.damage and _dice_of(ours.damage[0].dice) == dice and kind in ("", ours.damage[0].type)
        return attack._replace(damage="" if is_usual else f"{dice_plus(dice, modifier)} {kind}".strip())
    return attack


def _carrying(draft: Draft, weapon: Weapon) -> Action:
    """What our classes make of it."""
    armed = replace(draft.own, build=replace(draft.build, weapons=(weapon,), without=()))
    return LIBRARY.built(draft.rules, armed).actions_by_name[weapon_title(weapon)]


def _has_class_die(draft: Draft, weapon: Weapon, ours: Attack) -> bool:
    """Whether a feature such as Martial Arts gives it another die than it has in anyone's hands."""
    anyone = Creature("", 0, 1, build=Build(weapons=(weapon,), edition=draft.build.edition))
    plain = LIBRARY.built(draft.rules, anyone).actions_by_name[weapon_title(weapon)].steps[0]
    assert isinstance(plain, Attack)
    return [_dice_of(part.dice) for part in ours.damage] != [_dice_of(part.dice) for part in plain.damage]


def _action(draft: Draft, attack: SheetAttack) -> Action:
    damage = read_damage(draft.rules, attack.damage)[0] if attack.damage else ()
    if attack.save:
        step: Attack | Save = Save(attack.save, attack.dc, damage)
    elif attack.bonus is not None:
        step = Attack(attack.bonus, "ranged" if attack.ranged else "melee", damage)
    else:
        raise Refused("The sheet gives no bonus to hit.")
    tags = () if attack.save else ("finished attack", "finished damage")
    return Action(attack.name, (step,), qualities=_qualities(attack), text=attack.text, tags=tags)


def _worked_out(
    draft: Draft, attack: SheetAttack, ours: Attack | None, *, has_class_die: bool = False
) -> SheetAttack:
    """A figure is left open where our own weapon gives it, so that features add to it as usual."""
    rules, creature = draft.rules, draft.plain
    attributes = (*attack.attributes, *([ours.attribute] if ours else ()))
    modifier = max((attribute_modifier(rules, creature, key) for key in attributes), default=0)
    usual = ours is not None and modifier == attribute_modifier(rules, creature, ours.attribute)
    foreign = [extra for extra in attack.extras if not draft.runs(extra.source)]

    bonus = None
    if not usual or any(extra.attack for extra in foreign):
        bonus = modifier + attack.magic + proficiency_bonus(rules, creature) * attack.trained
        bonus += sum(extra.attack for extra in attack.extras)

    own = ours.damage[0] if ours and ours.damage else None
    choices = [attack.dice] if attack.dice else []
    if own and (has_class_die or not choices):
        choices.insert(0, dice_plus(own.dice, -modifier - attack.magic) if usual else _dice_of(own.dice))
    if not choices:
        return attack._replace(bonus=bonus)
    dice = max(choices, key=lambda text: average(parse(f"2+{text}+{text}".replace("+-", "-"))))
    parts = [
        DamagePart(dice_plus(dice, modifier + attack.magic), attack.damage_type or (own.type if own else ""))
    ]
    if (
        parts[0] == own
        and not any(extra.damage for extra in foreign)
        and (attack.magic or not attack.magical)
    ):
        return attack._replace(bonus=bonus)
    # Our features leave a finished figure alone where they would add a number, but still roll their dice.
    for extra in (extra for extra in attack.extras if extra.damage):
        amount, _, kind = extra.damage.partition(" ")
        if extra not in foreign and parse(amount).pools:
            continue
        if kind in ("", parts[0].type):
            parts[0] = replace(parts[0], dice=parse(f"{parts[0].dice}+{amount}".replace("+-", "-")).text)
        else:
            parts.append(DamagePart(amount, kind))
    return attack._replace(bonus=bonus, damage=write_damage(tuple(parts)))


def _qualities(attack: SheetAttack) -> tuple[Quality, ...]:
    return ("magical",) if attack.magical or attack.magic > 0 else ()


def _dice_of(amount: str) -> str:
    return dice_plus(amount, -parse(amount).flat) if parse(amount).pools else "1"
