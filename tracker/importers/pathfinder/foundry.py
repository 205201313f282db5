"""An actor of Foundry's pf2e system."""

import re
from collections import Counter

from tracker.dice import parse
from tracker.dice.notation import added
from tracker.errors import Refused
from tracker.importers.pathfinder.block import Ability, AbilityKind, Block, Defence, Spell, Strike, our_word
from tracker.importers.pathfinder.foundry_rules import add_defences
from tracker.importers.pathfinder.foundry_strikes import granted_strikes
from tracker.importers.pathfinder.inline import printed, stock_name
from tracker.importers.values import (
    Table,
    as_list,
    as_number,
    as_table,
    as_text,
    at_path,
    number_at,
    size_named,
    tables_in,
)

_KINDS: dict[str, AbilityKind] = {"action": "action", "free": "free", "reaction": "reaction"}
_HEIGHTENED = re.compile(r"^Heightened \(\+?(\d{1,2})(\w{0,2})\)(.*)", re.MULTILINE)
_MOST_RANKS = 10


def _words(value: object, path: str) -> tuple[str, ...]:
    return tuple(as_text(word) for word in as_list(at_path(value, path)))


def read_actor(record: Table) -> Block:
    if record.get("type") != "npc":
        hint = " Import a character from Pathbuilder." * (record.get("type") == "character")
        raise Refused(f"This Pathfinder actor is a {as_text(record.get('type'))}, and not a creature.{hint}")
    system = as_table(record.get("system"))
    items = tables_in(record.get("items"))
    stats = as_table(system.get("attributes"))
    ac, hp = as_number(at_path(stats, "ac.value")), as_number(at_path(stats, "hp.max"))
    if ac is None or not hp:
        raise Refused("This Pathfinder creature has no AC or no hit points.")
    block = Block(
        as_text(record.get("name")),
        ac,
        hp,
        level=number_at(system, "details.level.value"),
        size=size_named(at_path(system, "traits.size.value")).lower(),
        traits=list(_words(system, "traits.value")),
        attributes={key: number_at(value, "mod") for key, value in as_table(system.get("abilities")).items()},
        saves={key: number_at(value, "value") for key, value in as_table(system.get("saves")).items()},
        skills=_skills(system, items),
        senses=", ".join(_sense(sense) for sense in as_list(at_path(system, "perception.senses"))),
        speed=_speed(stats.get("speed")),
        save_notes=as_text(at_path(stats, "allSaves.value")),
        hp_notes=as_text(at_path(stats, "hp.details")),
        hardness=number_at(stats, "hardness.value"),
        immunities=_defences(stats.get("immunities")),
        weaknesses=_defences(stats.get("weaknesses")),
        resistances=_defences(stats.get("resistances")),
        focus_points=number_at(system, "resources.focus.max"),
        template=as_text(stats.get("adjustment")),
    )
    block.initiative = block.skills.get(as_text(at_path(system, "initiative.statistic")))
    _read_items(block, items)
    block.strikes += granted_strikes(items)
    add_defences(block, items)
    return block


def _skills(system: Table, items: list[Table]) -> dict[str, int]:
    """Older exports keep every skill as an item, as lore still is, and Perception among the attributes."""
    skills = {key: number_at(value, "base") for key, value in as_table(system.get("skills")).items()}
    for item in items:
        if item.get("type") == "lore":
            skills[as_text(item.get("name")).lower()] = number_at(item, "system.mod.value")
    perception = number_at(system, "perception.mod") or number_at(system, "attributes.perception.value")
    return skills | {"perception": perception}


def _sense(sense: object) -> str:
    reach = number_at(sense, "range")
    return as_text(at_path(sense, "type")).replace("-", " ") + f" {reach} feet" * bool(reach)


def _speed(speed: object) -> str:
    others = (
        f"{as_text(at_path(way, 'type'))} {number_at(way, 'value')} feet"
        for way in as_list(at_path(speed, "otherSpeeds"))
    )
    return ", ".join([f"{number_at(speed, 'value')} feet"] * bool(number_at(speed, "value")) + list(others))


def _defences(written: object) -> list[Defence]:
    return [
        Defence(
            our_word(as_text(at_path(entry, "type"))),
            number_at(entry, "value"),
            tuple(our_word(as_text(word) or "something") for word in as_list(at_path(entry, "exceptions"))),
            "non-magical" in _words(entry, "doubleVs"),
        )
        for entry in as_list(written)
    ]


def _read_items(block: Block, items: list[Table]) -> None:
    names = {as_text(at_path(item, "system.slug")): as_text(item.get("name")) for item in items}
    for item in items:
        name, system = as_text(item.get("name")), as_table(item.get("system"))
        if item.get("type") == "melee":
            block.strikes.append(_strike(name, system, names))
        elif item.get("type") == "action":
            block.abilities.append(_ability(name, system))
        elif item.get("type") == "shield":
            block.shield = (
                number_at(system, "acBonus"),
                number_at(system, "hardness"),
                number_at(system, "hp.max"),
            )
        elif item.get("type") == "spellcastingEntry":
            own = [spell for spell in items if at_path(spell, "system.location.value") == item.get("_id")]
            _read_casting(block, system, [spell for spell in own if spell.get("type") == "spell"])


def _printed_damage(dice: object, category: object, kind: object) -> str:
    lasts = "persistent" if kind == "bleed" else as_text(category)
    return f"{as_text(dice).replace(' ', '')} {lasts} {our_word(as_text(kind)) * (lasts != 'precision')}"


def _strike(name: str, system: Table, names: dict[str, str]) -> Strike:
    traits = _words(system, "traits.value")
    reach = number_at(system, "range.increment") or number_at(system, "range.max")
    ranged = (
        bool(reach)
        or at_path(system, "weaponType.value") == "ranged"
        or any(trait.startswith(("range-", "thrown-")) for trait in traits)
    )
    rolls = (as_table(roll) for roll in as_table(system.get("damageRolls")).values())
    damage = [
        _printed_damage(roll.get("damage"), roll.get("category"), roll.get("damageType")) for roll in rolls
    ]
    effects = tuple(
        names.get(slug) or slug.replace("-", " ").title() for slug in _words(system, "attackEffects.value")
    )
    return Strike(
        name,
        number_at(system, "bonus.value"),
        ranged,
        traits,
        tuple(sorted(damage, key=lambda part: "persistent" in part or "splash" in part)),
        effects,
        f"{reach} feet" * bool(reach),
    )


def _description(system: Table) -> str:
    html = at_path(system, "description.value")
    return html if isinstance(html, str) else ""


def _ability(name: str, system: Table) -> Ability:
    return Ability(
        name,
        _KINDS.get(as_text(at_path(system, "actionType.value")), "passive"),
        printed(_description(system)),
        number_at(system, "actions.value") or 1,
        _words(system, "traits.value"),
        stock_name(_description(system)),
    )


def _read_casting(block: Block, entry: Table, spells: list[Table]) -> None:
    way = as_text(at_path(entry, "prepared.value"))
    slots = [as_table(at_path(entry, f"slots.slot{rank}")) for rank in range(_MOST_RANKS + 1)]
    if way == "spontaneous" and not block.slots:
        block.slots = [number_at(slot, "max") for slot in slots[1:]]
    prepared = Counter(
        (as_text(at_path(place, "id")), rank)
        for rank, slot in enumerate(slots)
        for place in as_list(slot.get("prepared"))
    )
    highest = number_at(entry, "autoHeightenLevel.value") or min(max((block.level + 1) // 2, 1), _MOST_RANKS)
    for item in spells:
        system, name = as_table(item.get("system")), as_text(item.get("name"))
        rank = number_at(system, "location.heightenedLevel") or number_at(system, "level.value")
        casting = Spell(name, rank, number_at(entry, "spelldc.dc"), number_at(entry, "spelldc.value"))
        if "cantrip" in _words(system, "traits.value"):
            castings = [casting._replace(rank=highest)]
        elif way == "focus":
            castings = [casting._replace(rank=highest, pool="focus points")]
        elif way == "prepared":
            own = ((rank, count) for (key, rank), count in prepared.items() if key == item.get("_id"))
            castings = [casting._replace(rank=rank, uses=count) for rank, count in own]
        elif way == "spontaneous":
            castings = [casting._replace(takes_slot=True)]
        else:
            is_endless = re.search(r"(?i)\((?:at.will|constant)", name)
            castings = [
                casting._replace(uses=None if is_endless else number_at(system, "location.uses.max") or 1)
            ]
        block.spells += [_spell(casting, system) for casting in castings]


def _spell(casting: Spell, system: Table) -> Spell:
    text, time = printed(_description(system)), as_text(at_path(system, "time.value"))
    own_rank = number_at(system, "level.value")
    gains = [
        found[3]
        for found in _HEIGHTENED.finditer(text)
        if casting.rank >= int(found[1]) + (0 if found[2] else own_rank)
    ]
    damage = _spell_damage(system, min(casting.rank, _MOST_RANKS) - own_rank)
    grows = at_path(system, "heightening.type") == "interval" and damage
    has_variants = bool(system.get("overlays")) or not (time.isdecimal() or time == "reaction")
    return casting._replace(
        actions=None if time == "reaction" else int(time) if time in ("1", "2", "3") else 2,
        traits=_words(system, "traits.value"),
        damage=() if has_variants else damage,
        save="" if has_variants else as_text(at_path(system, "defense.save.statistic")),
        basic=bool(at_path(system, "defense.save.basic")),
        area=f"{number_at(system, 'area.value')}-foot {as_text(at_path(system, 'area.type'))}"
        * bool(system.get("area")),
        duration="sustained " * bool(at_path(system, "duration.sustained"))
        + as_text(at_path(system, "duration.value")),
        text=text,
        changed=bool(gains) and not grows,
    )


def _spell_damage(system: Table, ranks_above: int) -> tuple[str, ...]:
    interval = number_at(system, "heightening.interval")
    parts = []
    for key, part in as_table(system.get("damage")).items():
        if "healing" in _words(part, "kinds") or at_path(part, "applyMod"):
            return ()
        try:
            more = parse(as_text(as_table(at_path(system, "heightening.damage")).get(key)) or "0")
            dice = added(
                parse(as_text(at_path(part, "formula"))),
                more,
                max(ranks_above, 0) // interval if interval else 0,
            )
        except Refused:  # a formula that only Foundry can work out
            return ()
        parts.append(_printed_damage(dice.text, at_path(part, "category"), at_path(part, "type")))
    return tuple(parts)
