"""The monsters of Foundry VTT's dnd5e system, which keep what their figures are worked out from."""

import re

from tracker.errors import Refused
from tracker.formats.rule_sets import load_rules
from tracker.importers.found import PrintedSpell
from tracker.importers.sources.foundry_items import Actor, Item
from tracker.importers.sources.spell_records import SCHOOLS
from tracker.importers.statblock import Passage, StatBlock
from tracker.importers.statblock.accounting import every_figure
from tracker.importers.statblock.figures import challenge_of, proficiency_at
from tracker.importers.values import (
    SLOT_LEVELS,
    Table,
    as_dice,
    as_list,
    as_number,
    as_table,
    as_text,
    at_path,
    figures,
    kind_of,
    named_lines,
    passage,
    size_named,
    tables_in,
)
from tracker.library.conversion import ABILITIES, fifth_edition
from tracker.library.spellbook import spellbook
from tracker.library.spells import spell_named
from tracker.rules.d20.stat_bonuses import score_modifier
from tracker.text import folded

_SKILLS = {
    "itm": "intimidation",
    "prc": "perception",
    "prf": "performance",
    "per": "persuasion",
    "slt": "sleight",
}
_SECTIONS = {"action": "actions", "bonus": "bonus", "reaction": "reactions", "lair": "lair"}
_SECTIONS |= {"legendary": "legendary", "mythic": "legendary"}
_METALS = {"sil": "silvered", "ada": "adamantine"}
_PERIODS = {"day": "Day", "lr": "Day", "dawn": "Day", "sr": "Short Rest", "turn": "Turn", "turnStart": "Turn"}
_WEAPONS = ("bludgeoning", "piercing", "slashing")


def system_of(record: object) -> Table:
    """Foundry called it `data` before version 10."""
    return as_table(as_table(record).get("system") or as_table(record).get("data"))


def is_actor(record: Table) -> bool:
    return "items" in record and "attributes" in system_of(record)


def is_folder(record: Table) -> bool:
    """Compendium Folders keeps each folder in a pack as an actor, and a deletion is a line too."""
    return record.get("name") == "#[CF_tempEntity]" or "$$deleted" in record


def read_actor(record: Table) -> StatBlock:
    system = system_of(record)
    if "saves" in system or "perception" in system:
        raise Refused("This is a Foundry actor of another game. Only the dnd5e system's monsters are read.")
    if record.get("type") != "npc":
        raise Refused(
            f'This is a Foundry actor of the type "{as_text(record.get("type"))}", and not a monster.'
        )
    scores = figures((key, at_path(system, f"abilities.{key}.value")) for key in ABILITIES)
    challenge = as_text(at_path(system, "details.cr"))
    records = tables_in(record.get("items"))
    actor = Actor(
        name=as_text(record.get("name")),
        system=system,
        modifiers={key: score_modifier(scores.get(key, 10)) for key in ABILITIES},
        proficiency=proficiency_at(challenge_of(challenge) or 0),
        item_names={as_text(item.get("_id")): as_text(item) for item in records},
    )
    items = [(as_text(item), Item(actor, as_text(item.get("type")), system_of(item))) for item in records]
    sections = _sections(actor, items)
    kind = at_path(system, "details.type")
    senses = as_table(at_path(system, "attributes.senses"))
    extra = actor.number(at_path(system, "attributes.init.bonus"))
    legendary = as_number(at_path(system, "resources.legact.max"))
    effects = [as_table(effect) for item in records for effect in as_list(item.get("effects"))]
    effects = [
        *tables_in(record.get("effects")),
        *(own for own in effects if own.get("transfer")),
    ]
    changes = [effect for effect in effects if effect.get("changes")]
    return StatBlock(
        name=actor.name,
        size=size_named(at_path(system, "traits.size")),
        type=kind_of(as_table(kind).get("value", kind), as_table(kind).get("subtype")),
        ac=_armour(actor, [item for _, item in items]),
        hp=as_number(at_path(system, "attributes.hp.max")) or None,
        hit_dice=as_dice(at_path(system, "attributes.hp.formula")),
        speed=named_lines(at_path(system, "attributes.movement"))
        or as_text([at_path(system, f"attributes.speed.{key}") for key in ("value", "special")]),
        scores=scores,
        saves=_trained(actor, "abilities", "proficient", "save"),
        skills={
            skill_named(key): bonus for key, bonus in _trained(actor, "skills", "value", "check").items()
        },
        initiative=actor.modifiers["dex"] + extra if extra else None,
        resistances=_defences(at_path(system, "traits.dr")),
        immunities=_defences(at_path(system, "traits.di")),
        vulnerabilities=_defences(at_path(system, "traits.dv")),
        condition_immunities=_defences(at_path(system, "traits.ci")),
        senses=named_lines(senses.get("ranges", senses)) or as_text(at_path(system, "traits.senses")),
        challenge=challenge,
        traits=tuple(sections.get("", ())),
        actions=tuple(sections.get("actions", ())),
        bonus_actions=tuple(sections.get("bonus", ())),
        reactions=tuple(sections.get("reactions", ())),
        legendary_actions=tuple(sections.get("legendary", ())),
        legendary_intro=f"Legendary Action Uses: {legendary}." if legendary else "",
        lair_actions=tuple(sections.get("lair", ())),
        doubts=tuple(
            f"{as_text(effect.get('name') or effect.get('label'))}: this active effect is not applied"
            for effect in changes
            if not effect.get("disabled")
        ),
    )


def own_spells(record: Table) -> list[PrintedSpell]:
    """The spells that an actor carries with it, and that we lack."""
    ours = spellbook(load_rules("d20").libraries)
    nobody = Actor("", {}, dict.fromkeys(ABILITIES, 0), 0, {})
    return [
        _spell(as_text(item), system_of(item), nobody)
        for item in tables_in(record.get("items"))
        if item.get("type") == "spell" and as_text(item) and at_path(system_of(item), "description.value")
        if not spell_named(ours, folded(as_text(item).partition(" (")[0]))
    ]


def _spell(name: str, system: Table, nobody: Actor) -> PrintedSpell:
    def measure(key: str) -> str:
        units = as_text(at_path(system, f"{key}.units"))
        return as_text(
            [at_path(system, f"{key}.value") or None, {"inst": "Instantaneous"}.get(units, units)], " "
        )

    item = Item(nobody, "spell", system)
    held = at_path(system, "components.concentration") or "concentration" in as_list(system.get("properties"))
    return PrintedSpell(
        name=name,
        level=as_number(system.get("level")) or 0,
        school=next((own for own in SCHOOLS.values() if own[:2] == as_text(system.get("school"))[:2]), ""),
        time=f"1 {as_text(at_path(system, 'activation.type'))}",
        range=measure("range"),
        duration="Concentration, up to " * bool(held) + measure("duration"),
        text=item.description(),
    )


def skill_named(key: str) -> str:
    return next((name for name in fifth_edition().skills if name.startswith(_SKILLS.get(key, key))), key)


def _trained(actor: Actor, group: str, level: str, roll: str) -> dict[str, int]:
    totals = {}
    for key, own in as_table(actor.system.get(group)).items():
        written = as_text(at_path(own, level))
        halves = 1 if written == "0.5" else 2 * (as_number(written) or 0)
        if extra := actor.proficiency * halves // 2 + actor.number(at_path(own, f"bonuses.{roll}")):
            totals[key] = actor.modifiers.get(as_text(at_path(own, "ability")) or key, 0) + extra
    return totals


def dexterity_allowed(modifier: int, weight: object, most: int | None) -> int:
    """How much of its Dexterity a creature adds to this armor."""
    return 0 if weight == "heavy" else modifier if most is None else min(modifier, most)


def _armour(actor: Actor, items: list[Item]) -> int | str | None:
    own, dexterity = as_table(at_path(actor.system, "attributes.ac")), actor.modifiers["dex"]
    way, flat = own.get("calc"), as_number(own.get("flat") or own.get("value"))
    way = way or ("flat" if flat else "default")
    if way == "flat":
        return flat
    worn, shield = 10 + dexterity, 0
    for item in (item for item in items if item.kind == "equipment" and item.system.get("equipped")):
        armour = as_table(item.system.get("armor"))
        weight = at_path(item.system, "type.value") or armour.get("type")
        value = (as_number(armour.get("value")) or 0) + actor.number(armour.get("magicalBonus"))
        if weight == "shield":
            shield = value
        elif weight in ("light", "medium", "heavy", "natural") and value:
            worn = value + dexterity_allowed(dexterity, weight, as_number(armour.get("dex")))
    formula = str(own.get("formula") or "").replace("@attributes.ac.armor", str(worn - dexterity))
    custom = actor.formula(formula.replace("@attributes.ac.dex", str(dexterity)))
    bases = {
        "natural": flat,
        "default": worn,
        "mage": 13 + dexterity,
        "draconic": 13 + dexterity,
        "unarmoredMonk": 10 + dexterity + actor.modifiers["wis"],
        "unarmoredBarb": 10 + dexterity + actor.modifiers["con"],
        "custom": custom[1] if custom else None,
    }
    # An update kept an older monster's figure, and marked it to be worked out from armor that it lacks.
    if flat and way == "default" and "min" in own and worn == 10 + dexterity:
        return flat
    base = bases.get(as_text(way))
    return formula or as_text(way) if base is None else base + shield


def _defences(written: object) -> str:
    own = as_table(written)
    types, passes = [as_text(kind) for kind in as_list(own.get("value"))], as_list(own.get("bypasses"))
    types = [kind for kind in types if kind != "custom"]
    if "physical" in types:  # as older versions wrote it
        types, passes = [kind for kind in types if kind != "physical"] + list(_WEAPONS), ["mgc"]
    weapons = [kind for kind in types if kind in _WEAPONS and passes]
    metals = " or ".join(name for key, name in _METALS.items() if key in passes)
    mundane = f"{', '.join(weapons)} from {'nonmagical ' * ('mgc' in passes)}attacks" if weapons else ""
    mundane += f" that aren't {metals}" if weapons and metals else ""
    return as_text(
        [", ".join(kind for kind in types if kind not in weapons), mundane, own.get("custom")], "; "
    )


def _sections(actor: Actor, items: list[tuple[str, Item]]) -> dict[str, list[Passage]]:
    sections: dict[str, list[Passage]] = {}
    for name, item in items:
        if not _is_a_passage(item) or name in ("Legendary Actions", "Lair Actions"):
            continue
        name = "" if name == "(Unnamed)" else name
        activation = as_table(item.activity("").get("activation"))
        trait = "trait" in as_list(item.system.get("properties"))
        section = "" if trait else _SECTIONS.get(as_text(activation.get("type")), "")
        cost = as_number(activation.get("value", activation.get("cost"))) or 1
        costs = f"Costs {cost} Actions" if section == "legendary" and cost > 1 else ""
        resists = as_number(at_path(actor.system, "resources.legres.max"))
        limit = f"{resists}/Day" if resists and name.startswith("Legendary Resistance") else _limit(item)
        prose = item.prose()
        if not name and (opening := re.match(r"([A-Z][\w' -]{1,40})\. ", prose)):
            name, prose = opening[1], prose[opening.end() :]
        sections.setdefault(section, []).append(passage(name, prose, limit, costs))
    for parts in sections.values():  # the options of an action are often items of their own as well
        offers = " ".join(part.text for part in parts if "of the following" in part.text)
        parts[:] = [
            part
            for part in parts
            if not (f"{part.name}. " in offers and part.text[-80:] in offers)
            or "of the following" in part.text
        ]
    words = " ".join(part.text for parts in sections.values() for part in parts).lower()
    if spells := [(name, item) for name, item in items if item.kind == "spell" and name.lower() not in words]:
        sections.setdefault("", []).append(_spell_list(actor, spells))
    return sections


def _is_a_passage(item: Item) -> bool:
    """Gear counts if it is used with a roll, as a potion or a wand is."""
    if item.kind in ("consumable", "equipment"):
        return bool(at_path(item.activity(""), "activation.type") and every_figure(item.prose()))
    return item.kind in ("feat", "weapon")


def _limit(item: Item) -> str:
    if least := as_number(at_path(item.system, "recharge.value")):
        return f"Recharge {least}"
    for uses in (as_table(item.system.get("uses")), as_table(item.activity("").get("uses"))):
        recovery = as_table(next(iter(as_list(uses.get("recovery"))), None))
        period, times = as_text(recovery.get("period") or uses.get("per")), item.actor.number(uses.get("max"))
        if period == "recharge":
            return f"Recharge {as_number(recovery.get('formula')) or 6}"
        if times and period in _PERIODS:
            return f"{times}/{_PERIODS[period]}"
    return ""


def _spell_list(actor: Actor, spells: list[tuple[str, Item]]) -> Passage:
    """For the spells that no trait lists."""
    groups: dict[str, list[str]] = {}
    for name, item in spells:
        level = as_number(item.system.get("level")) or 0
        own = as_table(at_path(actor.system, f"spells.spell{level}"))
        slots = as_number(own.get("override") or own.get("max") or own.get("value"))
        label = re.sub("^Recharge.*", "", _limit(item)).lower()
        if not label and slots and 0 < level <= len(SLOT_LEVELS):
            label = f"{SLOT_LEVELS[level - 1]} level ({slots} slots)"
        groups.setdefault(label or "At will", []).append(name)
    lines = [f"{label}: {', '.join(names)}" for label, names in groups.items()]
    intro = f"Its spellcasting ability is {actor.casting} (spell save DC {actor.dc('')})."
    return Passage("Spells", "\n".join((intro, *lines)))
