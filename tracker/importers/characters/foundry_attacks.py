"""A Foundry character's weapons."""

import re
from collections.abc import Iterator

from tracker.characters.catalogue import options_of
from tracker.formats.rule_sets import load_rules
from tracker.importers.characters.foundry_actor import Character, Document
from tracker.importers.characters.reading import as_name, longest_within
from tracker.importers.characters.sheet import Extra, SheetAttack
from tracker.importers.values import Table, as_list, as_number, as_table, as_text, at_path
from tracker.library.conversion import fifth_edition

_OLD_ATTACKS = ("mwak", "rwak", "msak", "rsak")


def activities_of(item: Document) -> list[Table]:
    """Before version 4 of the system, an item was its own one activity."""
    return [as_table(activity) for activity in as_table(item.system.get("activities")).values()] or [
        item.system
    ]


def attacks_of(actor: Character) -> Iterator[SheetAttack]:
    """Those in hand come first."""
    for item in sorted(actor.of_kind("weapon"), key=lambda item: not item.system.get("equipped")):
        ways = activities_of(item)
        attacks = [
            way for way in ways if way.get("type") == "attack" or way.get("actionType") in _OLD_ATTACKS
        ]
        riders = [len(as_list(at_path(way, "damage.parts"))) for way in attacks]
        if len(set(riders)) > 1:
            actor.doubts.append(f"{item.name} has several ways to attack, and only the plainest runs.")
        if attacks or (ways == [item.system] and at_path(item.system, "damage.base")):
            yield _weapon(actor, item, attacks[riders.index(min(riders))] if attacks else {})


def _plain_weapon(item: Document) -> str:
    """Foundry writes it as one word."""
    key = as_text(item.raw("type.baseItem") or item.raw("baseItem")).lower()
    names = options_of(load_rules()).names("weapon")
    return next(
        (name for name in names if name.lower().replace(" ", "") == key), longest_within(item.name, names)
    )


def _weapon(actor: Character, item: Document, attack: Table) -> SheetAttack:
    category, plain = as_text(item.raw("type.value") or item.raw("weaponType")), _plain_weapon(item)
    ranged = (
        category.endswith("R")
        or attack.get("actionType") == "rwak"
        or at_path(attack, "attack.type.value") == "ranged"
    )
    properties, key = item.words("properties"), plain.lower().replace(" ", "")
    ability = as_text(at_path(attack, "attack.ability") or attack.get("ability"))
    ability = as_text(actor.raw("attributes.spellcasting")) if ability == "spellcasting" else ability
    usual = ("str", "dex") if "fin" in properties else ("dex" if ranged else "str",)
    attributes = (ability,) if ability in actor.modifiers else usual
    modifier = max(actor.modifiers[attribute] for attribute in attributes)
    magic = actor.number("magicalBonus", of=item) * item.is_attuned_enough
    stated, known = as_text(item.raw("proficient")), actor.words("traits.weaponProf.value")
    trained = item.flag("proficient") or (
        item.raw("proficient") is None and not stated and (category[:3] in (*known, "nat") or key in known)
    )
    if not trained and (category[:3] in known or key in known):
        actor.doubts.append(f"{item.name} is marked as untrained and rolls so, though its kind is trained.")
    threshold = at_path(attack, "attack.critical.threshold") or at_path(attack, "critical.threshold")
    if 0 < (face := as_number(threshold) or 0) < 20:
        actor.doubts.append(f"{item.name} is critical from {face} on the sheet, which is not applied.")
    to_hit = at_path(attack, "attack.bonus") or attack.get("attackBonus")
    own_bonus = int(actor.flat(to_hit, item.name, mod=modifier))
    if at_path(attack, "attack.flat") is True:
        own_bonus -= modifier + magic + actor.proficiency * trained
    extras = [Extra(item.name, attack=own_bonus)] if own_bonus else []

    (first, damage_type), *riders = _damage_parts(item, attack) or [("", "")]
    if riders and (uses := actor.amount(item.raw("uses.max"), f"The uses of {item.name}").flat):
        # A weapon's one use is for that damage, while charges are as often for its spells.
        more_damage = ", ".join(as_name(f"{formula} {kind}") for formula, kind in riders)
        actor.doubts.append(
            f"{item.name} has one use, so its {more_damage} is not added to every hit."
            if uses == 1
            else f"{item.name} adds {more_damage} to every hit, which may need one of its charges."
        )
        riders = [] if uses == 1 else riders
    doubts = len(actor.doubts)
    amount = actor.amount(first, item.name, mod=modifier)
    first = first if len(actor.doubts) == doubts else ""
    dice, left = "+".join(amount.dice[:1]), amount._replace(dice=amount.dice[1:])
    if dice:
        left = left._replace(flat=left.flat - modifier)  # which `attributes` stands for
    else:
        dice, left = (str(int(amount.flat) - modifier) if first else ""), left._replace(flat=0)
    extras += [Extra(item.name, damage=left.text)] if left.dice or left.flat else []
    more: list[tuple[str, object, str]] = [(item.name, formula, kind) for formula, kind in riders]
    more += [(item.name, change.value, "") for change in item.changes("damage.base.bonus")]
    group = "bonuses.rwak" if ranged else "bonuses.mwak"
    more += [(source, formula, "") for source, formula in _bonuses(actor, f"{group}.damage")]
    for source, formula, kind in more:
        tagged = re.search(r"\[(\w+)\]", str(formula))
        kind = tagged[1] if tagged and tagged[1] in fifth_edition().damage_types else kind
        if (text := actor.amount(formula, source, mod=modifier).text) != "0":
            extras.append(Extra(source, damage=f"{text} {kind}".strip()))
    for source, bonus in _bonuses(actor, f"{group}.attack"):
        extras.append(Extra(source, attack=int(actor.flat(bonus, source or "A bonus to hit"))))
    return SheetAttack(
        item.name,
        weapon=plain,
        ranged=ranged,
        mastery=bool(key) and key in actor.words("traits.weaponProf.mastery.value"),
        magic=magic,
        magical="mgc" in properties,
        finished=False,
        dice=dice,
        damage_type=damage_type,
        attributes=attributes,
        trained=trained,
        extras=tuple(extras),
    )


def _bonuses(actor: Character, key: str) -> Iterator[tuple[str, object]]:
    """One that was typed into the actor has no source of its own."""
    if own := at_path(actor.system, key):
        yield "", own
    yield from ((change.source, change.value) for change in actor.changes(key))


def _damage_parts(item: Document, attack: Table) -> list[tuple[str, str]]:
    """Each formula with its type. The first has `@mod` wherever Foundry would add the modifier."""
    parts = []
    if item.raw("damage.base") and at_path(attack, "damage.includeBase") is not False:
        base = as_table(item.raw("damage.base"))
        if item.changes("damage.base.custom.formula"):
            base = base | {"custom": {"enabled": True, "formula": item.raw("damage.base.custom.formula")}}
        formula, kind = _part(base)
        is_rolled = re.search(r"\dd\d|@scale", formula) and "@mod" not in formula
        parts += [(f"{formula} + @mod" if is_rolled else formula, kind)] if formula else []
    for part in as_list(at_path(attack, "damage.parts")):
        old = [*as_list(part), "", ""]
        parts.append(_part(part) if isinstance(part, dict) else (str(old[0]), as_text(old[1])))
    types = fifth_edition().damage_types
    return [(formula, kind if kind in types else "") for formula, kind in parts if formula]


def _part(part: Table) -> tuple[str, str]:
    kind = as_text(part.get("types"))  # with a choice of them, it is the plain weapon's
    if at_path(part, "custom.enabled") and at_path(part, "custom.formula"):
        return str(at_path(part, "custom.formula")), kind
    sides = as_number(part.get("denomination"))
    dice = f"{as_number(part.get('number')) or 1}d{sides}" if sides else ""
    return " + ".join(filter(None, (dice, str(part.get("bonus") or "")))), kind
